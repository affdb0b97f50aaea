"""Progress bars: on standard error, on a terminal only, and only once work has proved long."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread

TICK_SECONDS = 0.5


@contextmanager
def progress_bar(
    description: str, unit: str = "", total: int | None = None, *, show: bool = True
) -> Iterator[Callable[[int], object]]:
    """Yield a function to call with each amount of work done.

    The clock runs on between calls. For work that has no `unit`, it is all that is shown.
    """
    if not (show and sys.stderr and sys.stderr.isatty()):
        yield lambda _: None
        return
    from tqdm import tqdm

    bar = tqdm(
        desc=description,
        unit=unit,
        total=total,
        unit_scale=total is None or total > 1000,
        bar_format=None if unit else "{desc} [{elapsed}]",
        delay=TICK_SECONDS,
        miniters=0,  # An advance of nothing still redraws it.
        smoothing=0,  # The rate is the mean so far, which such advances do not disturb.
        leave=False,
    )
    lock, done = Lock(), Event()

    def advance(amount: int) -> None:
        with lock:
            bar.update(amount)

    def tick() -> None:
        while not done.wait(TICK_SECONDS):
            advance(0)

    (clock := Thread(target=tick, daemon=True)).start()
    try:
        yield advance
    finally:
        done.set()
        clock.join()
        bar.close()
