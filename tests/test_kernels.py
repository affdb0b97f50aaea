from tests.conftest import python

JOB = """
from tagger.text.strings import Strings
print(len(Strings.of(["a", "b"] * 10**5).distinct()[0]))
"""


def test_compiling_is_announced_and_a_damaged_cache_is_replaced(tmp_path):
    def run():
        done = python(JOB, NUMBA_CACHE_DIR=str(tmp_path))
        assert done.stdout == "2\n"
        return "compiling" in done.stderr

    assert (run(), run()) == (True, False)
    for pattern in ("*.nbc", "*.nbi"):
        for path in tmp_path.rglob(pattern):
            path.write_bytes(path.read_bytes()[:40])
        assert (run(), run()) == (True, False)


def test_a_cached_kernel_loads_without_the_compiler(tmp_path):
    job = JOB + "import sys; print('numba.np.linalg' in sys.modules)"
    runs = [python(job, NUMBA_CACHE_DIR=str(tmp_path)).stdout.split() for _ in range(2)]
    assert runs == [["2", "True"], ["2", "False"]]


def test_with_nowhere_to_write_a_cache():
    read_only = (
        "import tempfile\ndef refuse(**_): raise PermissionError\ntempfile.TemporaryFile = refuse\n"
    )
    done = python(read_only + JOB)
    assert (done.stdout, "compiling" in done.stderr) == ("2\n", True)
