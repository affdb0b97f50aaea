"""What only a real process shows: its streams, its signals and what it imports."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from subprocess import PIPE

import pytest

from tests.cli.conftest import PATIENCE, contents, make
from tests.conftest import TAGGER, python

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def hear_signals():
    """A shell, or nohup, may have told the tests themselves to ignore these."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def wait_for_partial_output(child, folder):
    deadline = time.monotonic() + PATIENCE
    while not any(path.stat().st_size for path in folder.glob(".*")):
        assert child.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_pipe_answers_line_by_line_even_in_an_ascii_locale(jobs):
    command, environment = [*TAGGER, "tag", "--from", "lines"], os.environ | ASCII_LOCALE
    with subprocess.Popen(
        [*command, "--jobs", jobs], stdin=PIPE, stdout=PIPE, env=environment, bufsize=0
    ) as child:
        for line, answer in [(".", "./."), ("A café", "A/DT café/NN"), ("", "")]:
            child.stdin.write(f"{line}\n".encode())
            assert child.stdout.readline().decode() == f"{answer}\n"
    assert child.returncode == 0


def test_an_error_does_not_wait_for_more_input():
    command = [*TAGGER, "tag", "--from", "slash", "--keep-tags", "--jobs", "2"]
    with subprocess.Popen(command, stdin=PIPE, stderr=PIPE, bufsize=0) as child:
        child.stdin.write(b"It/NO-SUCH-TAG\n")
        assert child.wait(timeout=PATIENCE) == 1


@pytest.mark.parametrize("typed_in", ["utf-8", "latin-1"])
def test_text_is_as_typed_where_the_locale_cannot_decode_it(typed_in):
    command = [*TAGGER, "tag", "--text", "A café".encode(typed_in), "--encoding", "latin-1"]
    output = subprocess.check_output(command, env=os.environ | ASCII_LOCALE)
    assert output.decode() == "A/DT café/NN\n"


def test_a_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "a.txt").write_text("It ran well.\n\n" * 200_000)
    with subprocess.Popen([*TAGGER, "tag", tmp_path / "a.txt"], stdout=PIPE, stderr=PIPE) as child:
        assert child.stdout.readline() == b"It/PRP ran/VBD well/RB ./.\n"
        child.stdout.close()
        assert child.stderr.read() == b""


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tagger tag <&-", "standard input is closed"),
        ("tagger tag a.txt >&-", "standard output is closed"),
        ("tagger info >&-", "standard output is closed"),
        ("tagger tag a.txt -o /dev/stdout >&-", "/dev/stdout is closed"),
        ("tagger tag a.txt 1< /dev/null", "Bad file descriptor"),
        ("tagger --help 1< /dev/null", "Bad file descriptor"),
        ("ulimit -f 1; tagger tag a.txt -o old", "old: File too large"),
        ("ulimit -f 1; export PYTHONUNBUFFERED=1; tagger tag a.txt > new", "File too large"),
    ],
)
def test_a_stream_that_cannot_be_used_is_reported(shell, line, message):
    make({"a.txt": "It ran. " * 200, "old": "earlier", "new": ""})
    before = contents()
    assert message in shell(line, fails=True)
    assert contents() | {"new": ""} == before


def test_closed_streams_that_are_not_needed_do_no_harm(shell):
    make({"d/a.txt": "It ran", "d/README": "A notice is due for this."})
    shell("tagger tag d -o out <&- >&- 2>&-")
    assert contents("out") == {"a.slash": "It/PRP ran/VBD\n"}


def test_a_fault_of_our_own_shows_its_traceback():
    code = "from tagger.cli.process import run_as_process; run_as_process(lambda: 1 / 0)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert b"ZeroDivisionError" in done.stderr


def test_a_named_pipe_is_read_and_written(shell):
    shell(
        "mkfifo in out; echo It ran > in & cat out > got & tagger tag in -o out; wait",
    )
    assert Path("got").read_text() == "It/PRP ran/VBD\n"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_run_leaves_the_old_output(tmp_path, stop):
    (output := tmp_path / "out.tsv").write_text("earlier")
    command = [*TAGGER, "tag", "-o", output, "--jobs", "2"]
    with subprocess.Popen(command, stdin=PIPE, stderr=PIPE, preexec_fn=hear_signals) as child:
        child.stdin.write(b"It ran.\n\n")
        child.stdin.flush()
        wait_for_partial_output(child, tmp_path)
        child.send_signal(stop)
        assert child.stderr.read() == b"Interrupted.\n"
    assert child.returncode == 128 + stop
    assert contents(tmp_path) == {"out.tsv": "earlier"}


def test_under_nohup_a_hang_up_is_ignored(tmp_path):
    with subprocess.Popen(
        [*TAGGER, "tag", "-o", tmp_path / "out"],
        stdin=PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN),
    ) as child:
        child.stdin.write(b"It ran\n\n")
        child.stdin.flush()
        wait_for_partial_output(child, tmp_path)
        child.send_signal(signal.SIGHUP)
    assert contents(tmp_path) == {"out": "It/PRP ran/VBD\n"}


def test_ctrl_c_ends_a_run_whose_output_nobody_reads(tmp_path):
    (tmp_path / "a.txt").write_text("It ran well.\n\n" * 200_000)
    command = [*TAGGER, "tag", tmp_path / "a.txt", "--jobs", "2"]
    with subprocess.Popen(command, stdout=PIPE, preexec_fn=hear_signals) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.wait(timeout=10) == 130


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        (["tag", "--help"], ["numpy", "tagger.formats.source"]),
        (["tag", "--text", "Hi"], ["numba", "nltk", "xopen", "tqdm", "concurrent.futures"]),
    ],
)
def test_a_command_imports_only_what_it_needs(arguments, unneeded):
    code = f"""import sys; from tagger.cli.main import main
main({arguments}, standalone_mode=False); print(sys.modules.keys() & {unneeded})"""
    assert python(code).stdout.endswith("set()\n")


def test_a_reader_that_has_left_gets_no_traceback():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [*TAGGER, "tag", "--text", "It ran"], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")
