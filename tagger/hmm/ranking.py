"""The paths through any trellis in order of probability, given its best paths.

Read from its end, every path is an earlier one up to some time, then one detour, then the best
way back to the start. So each path found offers further detours, and a heap picks the cheapest.
"""

import heapq
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from tagger import limits
from tagger.errors import TaggerError
from tagger.runtime.arrays import Floats, Ints


class Detours(NamedTuple):
    times: Ints
    nodes: Ints  # Taken at that time, in place of the path's node.
    losses: Floats  # In log-probability.


def check_count(n: int) -> None:
    if not 1 <= n <= limits.N_BEST:
        raise TaggerError(f"the number of best paths must be from 1 to {limits.N_BEST:,}, not {n}")


def ranked_paths(
    best: Ints,
    best_path_to: Callable[[int, int], Ints],
    detours_before: Callable[[Ints, int], Detours],
    limit: int,
) -> Iterator[tuple[Ints, float]]:
    """Up to `limit` paths, each with how far its log-probability falls short of the best."""
    heap: list[tuple[float, int, Ints, int, int]] = []
    arrivals = count()
    path, loss, free_before = best, 0.0, len(best)
    for remaining in reversed(range(limit)):
        yield path, loss
        if not remaining:
            return
        times, nodes, losses = detours_before(path, free_before)
        many = len(losses) > remaining
        for index in np.argpartition(losses, remaining)[:remaining] if many else range(len(losses)):
            total = loss + max(float(losses[index]), 0.0)
            heapq.heappush(
                heap, (total, next(arrivals), path, int(times[index]), int(nodes[index]))
            )
        if not heap:
            return
        loss, _, parent, free_before, node = heapq.heappop(heap)
        path = np.concatenate([best_path_to(free_before, node), parent[free_before + 1 :]])
