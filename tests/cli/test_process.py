import os
import signal
import subprocess
import time
from subprocess import PIPE

import pytest

from tests.conftest import TAGGER


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_pipe_answers_line_by_line_even_in_an_ascii_locale(jobs):
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [*TAGGER, "tag", "--from", "lines", "--jobs", jobs]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, env=ascii_locale, bufsize=0) as child:
        for line, answer in [("A café", "A/DT café/NN"), ("", ""), ("It ran", "It/PRP ran/VBD")]:
            child.stdin.write(f"{line}\n".encode())
            assert child.stdout.readline().decode() == f"{answer}\n"
    assert child.returncode == 0


def test_a_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "a.txt").write_text("It ran well.\n\n" * 200_000)
    with subprocess.Popen([*TAGGER, "tag", tmp_path / "a.txt"], stdout=PIPE, stderr=PIPE) as child:
        assert child.stdout.readline() == b"It/PRP ran/VBD well/RB ./.\n"
        child.stdout.close()
        assert [line for line in child.stderr if b"compiling" not in line] == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_the_old_output(tmp_path, stop):
    (output := tmp_path / "out.tsv").write_text("earlier")

    def hear_interrupts():  # A shell ignores them for a job in the background.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        [*TAGGER, "tag", "-o", output], stdin=PIPE, stderr=PIPE, preexec_fn=hear_interrupts
    ) as child:
        child.stdin.write(b"It ran.\n\n")
        child.stdin.flush()
        while child.poll() is None and not any(path.stat().st_size for path in tmp_path.glob(".*")):
            time.sleep(0.02)
        child.send_signal(stop)
        assert child.stderr.read() == b"Interrupted.\n"
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("out.tsv", "earlier")
    ]
