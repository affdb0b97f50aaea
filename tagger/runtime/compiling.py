"""Running the compiler: for a whole wheel, or for the kernels that a process finds missing.

It runs in separate processes, so that its settings never reach a user's numba code.
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from subprocess import DEVNULL, PIPE

from tagger.errors import TaggerError
from tagger.runtime.threads import interrupted, job_count

MOST_PROCESSES = 4
POLL_SECONDS = 0.1  # How often to check for an interrupt.


def compile_kernels(names: Sequence[str], processor: str) -> dict[str, bytes]:
    """The machine code of each `module:kernel`, for the processor that LLVM knows by this name."""
    groups = _groups(names, min(job_count(None), MOST_PROCESSES))
    # It takes our path as it is. While pip builds, `site` would drop an installed checkout.
    command = [sys.executable, "-P", "-S", "-m", "tagger.runtime.compiler"]
    settings = {name: value for name, value in os.environ.items() if "NUMBA_" not in name} | {
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        "NUMBA_BOUNDSCHECK": "1" if os.environ.get("NUMBA_BOUNDSCHECK") else "0",
        "NUMBA_CPU_NAME": processor,
        "NUMBA_CPU_FEATURES": "",
        "NUMBA_COLOR_SCHEME": "no_color",
        "NUMBA_OPT": "1",  # The whole kernel is optimised once, at the end.
        "NUMBA_LOOP_VECTORIZE": "0",
    }
    start = partial(subprocess.Popen, env=settings, stdin=DEVNULL, stdout=PIPE, stderr=PIPE)
    processes = [start([*command, *group]) for group in groups]
    with ThreadPoolExecutor(MOST_PROCESSES) as readers:
        try:
            outputs = list(readers.map(_output, processes))
        finally:
            for process in processes:
                process.kill()
    return {
        name: bytes.fromhex(line)
        for group, output in zip(groups, outputs, strict=True)
        for name, line in zip(group, output.split(), strict=True)
    }


def _groups(names: Sequence[str], processes: int) -> list[list[str]]:
    """The decoder's kernels are half the work. They share helpers, so one process takes them."""
    decoding = [name for name in names if name.startswith(("tagger.decode.", "tagger.model."))]
    rest, others = [name for name in names if name not in decoding], processes - bool(decoding)
    if not others:
        return [decoding + rest]
    return list(filter(None, [decoding, *(rest[first::others] for first in range(others))]))


def _output(process: subprocess.Popen[bytes]) -> str:
    while not interrupted.is_set():
        try:
            output, errors = process.communicate(timeout=POLL_SECONDS)
        except subprocess.TimeoutExpired:
            continue
        if process.returncode:
            raise TaggerError(
                f"{errors.decode(errors='replace')}\nThe kernels could not be compiled. "
                "Install tagger again, with a numba that its pyproject.toml lists as tested"
            )
        return output.decode()
    raise KeyboardInterrupt
