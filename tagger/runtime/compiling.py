"""Running the compiler: for a whole wheel, or for the kernels that a process finds missing.

It gets processes of its own, so that its settings never reach a user's own numba code.
"""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, PIPE

from tagger.errors import TaggerError
from tagger.runtime import machine_code
from tagger.runtime.threads import interrupted, job_count

MOST_PROCESSES = 4
PATIENCE = 0.1  # Seconds between looks for an interrupt.


def all_kernels() -> list[str]:
    root = machine_code.PACKAGE.parent
    return [
        f"{'.'.join(path.relative_to(root).with_suffix('').parts)}:{name}"
        for path in sorted(machine_code.PACKAGE.rglob("*.py"))
        for name in re.findall(r"^@kernel\ndef (\w+)", path.read_text("utf-8"), re.MULTILINE)
    ]


def write_all(folder: Path) -> None:
    """Leave in `folder` the machine code of every kernel, and no other."""
    found = {name: machine_code.find(name) for name in all_kernels()}
    made = compile_kernels([name for name in found if not found[name]], machine_code.processor())
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("*.bin"):
        old.unlink()
    for name, code in found.items():
        path = folder / machine_code.file_name(name)
        path.write_bytes(machine_code.with_checksum(code or made[name]))


def compile_kernels(names: Sequence[str], processor: str) -> dict[str, bytes]:
    from concurrent.futures import ThreadPoolExecutor

    groups = _shares(names, min(job_count(None), MOST_PROCESSES))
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
    processes = [start([*command, *own]) for own in groups]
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


def _shares(names: Sequence[str], processes: int) -> list[list[str]]:
    """The tagger's own kernels are half the work. They share helpers, so one process takes them."""
    own = [name for name in names if name.startswith(("tagger.decode.", "tagger.model."))]
    rest, others = [name for name in names if name not in own], processes - bool(own)
    shares = [own, *(rest[first::others] for first in range(others))] if others else [own + rest]
    return list(filter(None, shares))


def _output(process: subprocess.Popen[bytes]) -> str:
    while not interrupted.is_set():
        try:
            output, errors = process.communicate(timeout=PATIENCE)
        except subprocess.TimeoutExpired:
            continue
        if process.returncode:
            raise TaggerError(
                f"{errors.decode(errors='replace')}\nThe kernels could not be compiled. "
                "Install tagger again, with a numba that its pyproject.toml lists as tested"
            )
        return output.decode()
    raise KeyboardInterrupt
