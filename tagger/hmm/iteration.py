"""The expectation-maximisation loop that `HMM.fit`, `induce` and `adapt` share."""

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from tagger.errors import TaggerError
from tagger.runtime import dask
from tagger.runtime.progress import progress_bar
from tagger.runtime.threads import run_in_order

# Gives `consume` the result of `expect(model, shard)` for each shard, in order.
type ShardMap = Callable[[Callable[[Any, Any], Any], Any, Callable[[Any], None]], None]
# Told the number of each iteration, and the log-likelihood of the model that it started from.
type OnIteration = Callable[[int, float], object]


@dataclass(frozen=True)
class Fit[Model]:
    model: Model
    log_likelihoods: list[float]  # Of the model that each iteration started from.
    converged: bool  # False if the iterations ran out first.


@contextmanager
def placed(shards: Sequence[Any], jobs: int | None, scheduler: Any) -> Iterator[ShardMap]:
    """Put the shards where the E-step will run: on local threads, or with Dask's workers."""
    if scheduler is None:
        yield lambda expect, model, consume: run_in_order(
            partial(expect, model), shards, consume, jobs if len(shards) > 1 else 1
        )
        return
    with dask.connected(scheduler) as client:
        remote_shards = [dask.send(client, shard) for shard in shards]

        def on_cluster(expect: Any, model: Any, consume: Callable[[Any], None]) -> None:
            remote = dask.send(client, model)
            results = [client.submit(expect, remote, shard, pure=False) for shard in remote_shards]
            while results:
                consume(results.pop(0).result())

        yield on_cluster


def expected[Model, Statistics: tuple[Any, ...]](
    expect: Callable[[Model, Any], Statistics], model: Model, shards: ShardMap
) -> Statistics:
    """The E-step. Shards are added in order, so the sum is the same wherever they ran.

    `expect` gives a named tuple of things that add up. Its first is the log-likelihood.
    """
    total: Any = None
    with progress_bar("E-step", " shards") as advance:

        def add(part: Any) -> None:
            nonlocal total
            total = (
                part if total is None else type(part)(*map(operator.add, total, part, strict=True))
            )
            advance(1)

        shards(expect, model, add)
    return total  # type: ignore[no-any-return]


def iterate[Model, Statistics: tuple[Any, ...]](
    model: Model,
    shards: ShardMap,
    expect: Callable[[Model, Any], Statistics],
    maximise: Callable[[Model, Statistics], Model],
    *,
    max_iterations: int,
    tolerance: float = 0.0,
    report: OnIteration | None = None,
) -> Fit[Model]:
    """Improve `model` until an iteration changes the log-likelihood by less than `tolerance`."""
    if max_iterations < 0 or not tolerance >= 0:
        raise TaggerError("the number of iterations and the tolerance must not be negative")
    history: list[float] = []
    for iteration in range(1, max_iterations + 1):
        statistics = expected(expect, model, shards)
        history.append(float(statistics[0]))
        if report:
            report(iteration, history[-1])
        model = maximise(model, statistics)
        if iteration > 1 and abs(history[-1] - history[-2]) < tolerance:
            return Fit(model, history, True)
    return Fit(model, history, False)
