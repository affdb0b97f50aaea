"""Timing, peak memory and tables."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

TAGGER = [sys.executable, "-m", "tagger"]
TRIAL = "TAGGER_BENCHMARK_TRIAL"  # In the environment, so that child processes see it.
# A child's peak memory starts at its parent's, so a bare interpreter does the starting.
LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(status and 1)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def is_trial() -> bool:
    return TRIAL in os.environ


def sized(size: int) -> int:
    """The size of an input, which in a trial is far smaller."""
    return size // 100 if is_trial() else size


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    result = work()  # Freeing it is not part of the job.
    elapsed = time.perf_counter() - start
    del result
    return elapsed


def best_of(repeats: int, *works: Callable[[], float]) -> list[float]:
    """The least that each returns. They take turns, so that a noisy minute hits them all."""
    rounds = [[work() for work in works] for _ in range(1 if is_trial() else repeats)]
    return [min(column) for column in zip(*rounds, strict=True)]


def process(*command: object, env: dict[str, str] | None = None) -> Cost:
    """Of a whole process, from start to exit."""
    arguments = [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
    done = subprocess.run(arguments, capture_output=True, text=True, env=os.environ | (env or {}))
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    elapsed, peak = map(float, done.stdout.split())
    return Cost(elapsed, peak / (2**20 if sys.platform == "darwin" else 2**10))


def timer(*command: object, env: dict[str, str] | None = None) -> Callable[[], float]:
    """A process, as work for `best_of`."""
    return lambda: process(*command, env=env).seconds


def isolated[Result](function: Callable[..., Result], *arguments: Any) -> Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def peak_megabytes() -> float:
    """Of this process. NaN on systems other than Linux."""
    status = Path("/proc/self/status")
    if not status.exists():
        return float("nan")
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 2**10


def duration(time: float) -> str:
    return f"{time:.2f} s" if time >= 0.2 else f"{1000 * time:.0f} ms"


def versus(job: str, ours: float, peer: str, theirs: float) -> list[str]:
    """A row that compares two times."""
    return [job, duration(ours), peer, duration(theirs), f"{theirs / ours:.2f}×"]


def print_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("| " + " | ".join(heading) + " |\n" + "|---" * len(heading) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
