"""The three matrices of a discrete HMM: reading their rows, and sampling from them."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from tagger.hmm.sequences import Packed, Sequences
from tagger.runtime.arrays import CACHE_LINE, FloatMatrix, Floats, Int32s, Ints, frozen
from tagger.runtime.kernels import helper, kernel, prefetch

UNKNOWN = -1  # The number of a missing observation, or of a missing label.
PREFETCH_STEPS = 6
LINE_FLOATS = CACHE_LINE // 8


class Parameters(NamedTuple):
    start: Floats  # [state]
    transitions: FloatMatrix  # [from, to]
    # [symbol, state], so that one step reads one row. A last row of ones is for UNKNOWN.
    emissions: FloatMatrix

    @classmethod
    def of(cls, start: Floats, transitions: Floats, by_symbol: Floats) -> Parameters:
        emissions = np.vstack([by_symbol, np.ones(len(start))])
        return cls(*(frozen(table, np.float64) for table in (start, transitions, emissions)))

    def likelihoods(self, sequences: Sequences | Packed, out: Floats | None = None) -> FloatMatrix:
        """[t, state] P(the observation at t | state), or 0 where a label rules the state out."""
        shape = len(sequences.symbols), len(self.start)
        likelihoods = np.empty(shape) if out is None else out
        _take_rows(self.emissions, sequences.symbols, likelihoods)
        if sequences.labels is not None:
            labels = sequences.labels[:, None]
            likelihoods *= (labels == UNKNOWN) | (labels == np.arange(len(self.start)))
        return likelihoods


def log(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(probabilities, order="C")


def sample(model: Parameters, length: int, random: np.random.Generator) -> tuple[Ints, Ints]:
    """Draw a path of `length` states, and the symbols that it emits."""
    moves = _cumulative(np.vstack([model.transitions, model.start])).tolist()
    draws, states = random.random((length, 2)), np.empty(length, np.int64)
    state = -1  # The last row of `moves` is the start.
    for t, draw in enumerate(draws[:, 0].tolist()):
        states[t] = state = bisect_right(moves[state], draw)
    symbols = np.empty(length, np.int64)
    for state in np.unique(states):
        emissions, there = _cumulative(model.emissions[:-1, state]), states == state
        symbols[there] = np.searchsorted(emissions, draws[there, 1], side="right")
    return states, symbols


def _cumulative(rows: Floats) -> Floats:
    sums = np.cumsum(rows, axis=-1)
    return np.asarray(sums / sums[..., -1:])  # Exactly 1 at the end, so that no draw runs over.


@helper
def prefetch_row(table: FloatMatrix, indices: Int32s, t: int) -> None:
    """Ask for the row that is needed a few steps after `t`. A table of emissions is large."""
    states = table.shape[1]
    if states >= LINE_FLOATS and t + PREFETCH_STEPS < len(indices):
        for j in range(0, states, LINE_FLOATS):
            prefetch(table, indices[t + PREFETCH_STEPS] * states + j)


@kernel
def _take_rows(table: FloatMatrix, indices: Int32s, rows: FloatMatrix) -> None:
    """`rows[:] = table[indices]`, without waiting for memory."""
    for t in range(len(indices)):
        prefetch_row(table, indices, t)
        source, row = table[indices[t]], rows[t]
        for j in range(len(row)):
            row[j] = source[j]
