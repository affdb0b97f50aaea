"""Setting up the process for a command, which a library must not do: its streams and signals."""

import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import NoReturn, TextIO

STOP_SIGNALS = [
    number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")
]
GRACE_SECONDS = 1  # To unwind in. A write to a pipe that nobody reads would never end.


def run_as_process(command: Callable[[], object]) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # --jobs decides how many cores are used.
    sys.setswitchinterval(0.0002)  # A thread needs the GIL only briefly, between two kernels.
    gc.set_threshold(100_000)  # Reading markup or JSON makes many objects, and no cycles.
    sys.stdout = sys.stdout and _in_utf_8(sys.stdout.fileno())
    sys.stderr = _in_utf_8(sys.stderr.fileno()) if sys.stderr else io.StringIO()
    streams = sys.stdout, sys.stderr  # On a broken pipe, Click hides them behind wrappers.
    stopped_by: list[int] = []

    def stop(number: int, _: object) -> None:
        """Unwind as from Ctrl-C, which removes partial files. A second signal must not cut in."""
        stopped_by.append(number)
        if len(stopped_by) == 1:
            threading.Timer(GRACE_SECONDS, _end_now, [number]).start()
            raise KeyboardInterrupt

    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # As SIGHUP is under nohup.
            signal.signal(number, stop)
    try:
        command()
    finally:
        if stopped_by:
            _end_now(stopped_by[0])
        for stream in filter(None, streams):
            _flush_or_drop(stream)
        gc.freeze()  # As Python ends, it would otherwise search every module for cycles.


def _in_utf_8(descriptor: int) -> TextIO:
    """Always with a buffer: under `python -u`, half a write to a full disk would pass unseen."""
    return open(descriptor, "w", 1, "utf-8", "backslashreplace", closefd=False)


def _flush_or_drop(stream: TextIO) -> None:
    """A failure to write has been reported. As Python ends, it would report it again."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _end_now(signal_number: int) -> NoReturn:
    from tagger.runtime.files import remove_unfinished

    remove_unfinished()
    os._exit(128 + signal_number)
