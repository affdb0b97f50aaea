import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from tagger.runtime import machine_code
from tagger.text.strings import _hash_spans
from tests.conftest import python

KERNEL = "tagger.runtime.hashing:_intern"
JOB = """
import sys, numpy as np
from tagger.runtime.hashing import distinct
print(len(distinct(np.array([5, 7, 5]))[0]), "numba" in sys.modules)
"""
DONE = "2 False\n"


@pytest.fixture
def installed(tmp_path):
    """A copy of the package, with the machine code of JOB's kernels and an empty cache."""
    package = tmp_path / "tagger"
    shutil.copytree(
        machine_code.PACKAGE, package, ignore=shutil.ignore_patterns("data", "compiled")
    )
    (package / "runtime" / "compiled").mkdir()
    for name in machine_code.all_kernels():
        if not name.startswith("tagger.runtime.hashing"):
            continue
        machine_code.load(name, None, [name])
        data = machine_code.with_checksum(machine_code.find(name))
        (package / "runtime" / "compiled" / machine_code.file_name(name)).write_bytes(data)
    return package


def settings(package, **more):
    return {
        "PYTHONPATH": str(package.parent),
        "PYTHONSAFEPATH": "1",
        "NUMBA_CACHE_DIR": str(package.parent / "cache"),
    } | more


def compiles(package, code=JOB, **more):
    done = python(code, **settings(package, **more))
    assert done.stdout == DONE
    return "compiling" in done.stderr


def damage(folder):
    (path,) = folder.rglob(machine_code.file_name(KERNEL))
    data = path.read_bytes()
    path.write_bytes(data[:200] + bytes(400) + data[600:])


def test_installed_code_needs_nothing_of_numba(installed):
    assert not compiles(
        installed, "import sys; sys.modules['numba.core'] = None" + JOB, NUMBA_DISABLE_JIT="1"
    )
    assert not (installed.parent / "cache").exists()


def test_damage_is_noticed_and_mended_once(installed):
    damage(installed)
    assert (compiles(installed, NUMBA_DISABLE_JIT="1"), compiles(installed)) == (True, False)
    damage(installed.parent / "cache")
    assert compiles(installed)


def test_edited_source_is_compiled_again_even_with_nowhere_to_keep_it(installed):
    with (installed / "runtime" / "arrays.py").open("a") as source:
        source.write("# Changed\n")
    assert compiles(installed, NUMBA_CACHE_DIR=os.devnull)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_forking_while_another_thread_compiles(installed):
    damage(installed)
    code = """
import os, sys, threading, time, numpy as np
from tagger.runtime.hashing import distinct
threading.Thread(target=distinct, args=[np.array([1])]).start()
time.sleep(0.3)
if os.fork():
    sys.exit(os.wait()[1])
"""
    assert compiles(installed, code + JOB)


@pytest.mark.skipif(os.name != "posix", reason="signals differ")
def test_an_interrupt_stops_a_thread_that_is_compiling(installed):
    damage(installed)
    (installed / "runtime" / "compiler" / "__main__.py").write_text("import time; time.sleep(600)")
    code = """
import numpy as np, signal
from tagger.runtime.hashing import distinct
from tagger.runtime.threads import run_in_order
signal.signal(signal.SIGINT, signal.default_int_handler)
run_in_order(distinct, [np.array([1])] * 3, print, 2)
"""
    with subprocess.Popen(
        [sys.executable, "-c", code], env=os.environ | settings(installed), stderr=subprocess.PIPE
    ) as process:
        assert b"compiling" in process.stderr.readline()
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in process.communicate(timeout=60)[1]


def test_bounds_can_be_checked(installed):
    code = """
import numpy as np
from tagger.runtime.hashing import _intern
_intern(np.arange(3), np.full(8, -1, np.int32), *np.empty((2, 3), np.int64)[:, :2].copy())
"""
    checked = os.environ | settings(installed, NUMBA_BOUNDSCHECK="1")
    assert subprocess.run(
        [sys.executable, "-c", code], env=checked, capture_output=True
    ).returncode in (-signal.SIGABRT, 3)


@pytest.mark.parametrize(
    "wrong",
    [
        [0],
        np.zeros(1),
        np.zeros(1, np.int32),
        np.zeros((1, 1), np.int64),
        np.zeros(4, np.int64)[::2],
        None,
    ],
)
def test_a_wrong_argument_never_reaches_a_kernel(wrong):
    right = np.zeros(1, np.int64)
    with pytest.raises(TypeError, match="ends is not a contiguous"):
        _hash_spans(np.zeros(1, np.uint32), right, wrong, right)
