"""Running kernels on several cores. They release the GIL, so threads are enough."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from tagger.errors import TaggerError

# Only the main thread hears Ctrl-C. This is set while it waits for the others to give up.
interrupted = threading.Event()


def job_count(jobs: int | None) -> int:
    """`jobs`, or for None every core that this process may use."""
    if jobs is None:
        affinity = getattr(os, "sched_getaffinity", None)
        return len(affinity(0)) if affinity else os.cpu_count() or 1
    if jobs < 1:
        raise TaggerError(f"jobs must be at least 1, or None for all cores, not {jobs}")
    return jobs


def run_in_order[Item, Result](
    work: Callable[[Item], Result],
    items: Iterable[Item],
    consume: Callable[[Result], object],
    jobs: int | None,
    in_step: Callable[[], bool] = lambda: False,
) -> None:
    """`consume(work(item))` for each item in order, with only a few items in memory.

    A result is consumed as soon as it is ready, even while `items` waits for a pipe. But a
    failure is raised only between items, so while `in_step()` each is finished before the next.
    """
    jobs = job_count(jobs)
    if jobs == 1:
        for item in items:
            consume(work(item))
        return

    from concurrent.futures import Future, ThreadPoolExecutor

    def deliver(result: Future[Result], previous: Future[Any] | None) -> None:
        if previous:
            previous.result()  # Nothing is consumed after a failure.
        consume(result.result())

    workers, consumer = ThreadPoolExecutor(jobs), ThreadPoolExecutor(1)
    deliveries: deque[Future[Any]] = deque()
    try:
        for item in items:
            previous = deliveries[-1] if deliveries else None
            deliveries.append(consumer.submit(deliver, workers.submit(work, item), previous))
            ahead = 0 if in_step() else 2 * jobs
            while deliveries and (len(deliveries) > ahead or deliveries[0].done()):
                deliveries.popleft().result()
    except KeyboardInterrupt:
        deliveries.clear()
        interrupted.set()
        raise
    finally:
        try:
            for delivery in deliveries:  # Even if `items` failed: a serial run got this far.
                delivery.result()
        except KeyboardInterrupt:
            interrupted.set()
            raise
        finally:
            workers.shutdown(cancel_futures=True)
            consumer.shutdown(cancel_futures=True)
            interrupted.clear()
