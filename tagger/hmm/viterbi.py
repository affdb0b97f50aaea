"""The Viterbi algorithm, and the paths that come after its best. All numbers are logarithms."""

from collections.abc import Iterator

import numpy as np

from tagger.hmm.logarithmic import require_possible
from tagger.hmm.parameters import Parameters
from tagger.hmm.ranking import Detours, ranked_paths
from tagger.hmm.semirings import max_sum
from tagger.runtime.arrays import FloatMatrix, Floats, Int32s
from tagger.runtime.kernels import kernel, select


@kernel
def viterbi(logs: Parameters, symbols: Int32s, delta: FloatMatrix) -> None:
    """δ[t, j] = maxᵢ (δ[t - 1, i] + transitions[i, j]) + emissions[symbols[t], j]"""
    states = len(logs.start)
    for t in range(len(symbols)):
        if t == 0:
            for j in range(states):
                delta[t, j] = logs.start[j]
        else:
            max_sum(delta[t - 1], logs.transitions, delta[t])
        for j in range(states):
            delta[t, j] += logs.emissions[symbols[t], j]


@kernel
def trace_back(into: FloatMatrix, delta: FloatMatrix, path: Int32s) -> None:
    """Fill in `path` from its last state. Finding each back-pointer is cheaper than storing all."""
    state = np.uint32(path[-1])
    for t in range(len(path) - 2, -1, -1):
        best, source = delta[t, 0] + into[state, 0], 0
        for i in range(1, len(into)):
            score = delta[t, i] + into[state, i]
            best, source = max(score, best), select(score > best, i, source)
        path[t] = state = np.uint32(source)


def viterbi_cells(logs: Parameters, symbols: Int32s) -> Floats:
    """δ[t, j]: the log-probability of the best path that ends in state j at t."""
    delta = np.empty((len(symbols), len(logs.start)))
    viterbi(logs, symbols, delta)
    require_possible(delta)
    return delta


def best_paths(logs: Parameters, symbols: Int32s, limit: int) -> Iterator[tuple[Int32s, float]]:
    """Up to `limit` paths [t] with their joint log-probability, best first."""
    delta, into = viterbi_cells(logs, symbols), logs.transitions.T.copy()

    def best_path_to(time: int, state: int) -> Int32s:
        path = np.full(time + 1, state, np.int32)
        trace_back(into, delta, path)
        return path

    def detours(path: Int32s, before: int) -> Detours:
        onward = np.zeros((before, len(logs.start)))
        following = path[1 : before + 1]
        onward[: len(following)] = into[following]
        totals, taken = delta[:before] + onward, (np.arange(before), path[:before])
        losses = totals[taken][:, None] - totals
        losses[taken] = np.inf
        times, states = np.nonzero(losses < np.inf)
        return Detours(times, states, losses[times, states])

    best = best_path_to(len(symbols) - 1, int(delta[-1].argmax()))
    for path, loss in ranked_paths(best, best_path_to, detours, limit):
        yield path, float(delta[-1].max() - loss)
