"""The package as it is in the checkout or at a git revision, run and timed in child processes."""

import compileall
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from scripts.benchmark import data
from scripts.benchmark.measuring import TAGGER

CHECKOUT = Path(__file__).parents[2]
COMPILING = "does not fit or is damaged; compiling"  # In the notice that kernels were missing.


@dataclass(frozen=True)
class Build:
    name: str
    folder: Path  # It holds `tagger/`.

    @classmethod
    def of_checkout(cls) -> Build:
        return cls("Ours", CHECKOUT)

    @classmethod
    def of_revision(cls, revision: str) -> Build:
        folder, archive = data.scratch("revision"), data.scratch("revision.tar")
        folder.mkdir()
        git = ["git", "-C", str(CHECKOUT), "archive", "-o", str(archive), revision, "tagger"]
        if subprocess.run(git).returncode:
            raise SystemExit(f"there is no package at the revision {revision}")
        subprocess.run(["tar", "-C", folder, "-xf", archive], check=True)
        write_bytecode(folder)
        return cls(revision, folder)

    def command(self, *arguments: object) -> float:
        """The seconds that `tagger` takes with these arguments, from start to exit."""
        return self._run([*TAGGER, *arguments], subprocess.DEVNULL)[0]

    def call(self, name: str, given: Path, *model: Path) -> float:
        """The seconds of one of the calls of `calls.py`, on the JSON in `given`."""
        script = Path(__file__).with_name("calls.py")
        return float(self._run([sys.executable, script, name, given, *model], subprocess.PIPE)[1])

    def _run(self, command: list[object], output: int) -> tuple[float, bytes]:
        """A run that had to compile kernels is not the one to time, so it is repeated."""
        settings = os.environ | {"PYTHONPATH": str(self.folder), "PYTHONSAFEPATH": "1"}
        for _ in range(2):
            start = time.perf_counter()
            done = subprocess.run(
                [*map(str, command)], stdout=output, stderr=subprocess.PIPE, env=settings
            )
            elapsed, errors = time.perf_counter() - start, done.stderr.decode(errors="replace")
            if done.returncode:
                raise SystemExit(f"{command} failed in {self.folder}:\n{errors}")
            if COMPILING not in errors:
                return elapsed, done.stdout
        raise SystemExit("compiled kernels are not kept; set NUMBA_CACHE_DIR to a writable folder")


@cache
def trained(build: Build, corpus: Path, *options: str) -> Path:
    """Each build trains its models, since another's may be out of date for it."""
    model = data.scratch(f"trained-{trained.cache_info().misses}.model")
    build.command("train", corpus, *options, "-o", model)
    return model


def write_bytecode(folder: Path) -> None:
    """An installed package has bytecode, so compiling the source is no part of what we time."""
    compileall.compile_dir(folder / "tagger", quiet=2)
