"""Many sequences as one flat array: divided into shards, and packed to be stepped together."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagger.runtime.arrays import Int32s, Ints
from tagger.runtime.kernels import kernel

SHARD_STEPS = 100_000  # A shard is about this long or more, so that adding up its counts is cheap.
MOST_SHARDS = 32


class Sequences(NamedTuple):
    symbols: Int32s  # Sequence `i` is `symbols[bounds[i]:bounds[i + 1]]`.
    bounds: Ints
    labels: Int32s | None = None  # The state at each step, or UNKNOWN.
    first_number: int = 0  # Among all that the user gave, for messages.

    @classmethod
    def one(cls, symbols: Int32s) -> Sequences:
        return cls(symbols, np.array([0, len(symbols)]))

    def shards(self) -> list[Sequences]:
        """Pieces of work for threads or machines. They do not depend on how many there are."""
        return self.split(min(round(len(self.symbols) / SHARD_STEPS), MOST_SHARDS))

    def split(self, count: int) -> list[Sequences]:
        """Up to `count` batches of whole sequences, of about equal length."""
        cuts = np.searchsorted(self.bounds, np.arange(count) * len(self.symbols) // max(count, 1))
        edges = sorted({0, *cuts.tolist(), len(self.bounds) - 1})
        return [self.between(low, high) for low, high in pairwise(edges)]

    def between(self, low: int, high: int) -> Sequences:
        """The sequences `low:high`."""
        steps = slice(self.bounds[low], self.bounds[high])
        labels = None if self.labels is None else self.labels[steps]
        bounds = self.bounds[low : high + 1] - steps.start
        return Sequences(self.symbols[steps], bounds, labels, self.first_number + low)

    def packed(self) -> Packed:
        lengths = np.diff(self.bounds)
        order = np.argsort(-lengths, kind="stable")
        places = np.empty(len(self.symbols), np.int64)
        times = np.zeros(lengths.max() + 1, np.int64)
        _interleave(self.bounds[order], lengths[order], places, times)
        labels = None if self.labels is None else self.labels.take(places)
        return Packed(self, places, times, self.symbols.take(places), labels)


class Packed(NamedTuple):
    """Sequences in time-major order: a row for each first step, then for each second, and so on.

    The longest sequence comes first, so those that reach a time are the first of the time before.
    """

    sequences: Sequences
    places: Ints  # [row] Which step of `sequences` it is.
    times: Ints  # The rows of time `t` are `times[t]:times[t + 1]`.
    symbols: Int32s  # [row]
    labels: Int32s | None  # [row]

    @classmethod
    def one(cls, symbols: Int32s) -> Packed:
        times = np.arange(len(symbols) + 1)
        return cls(Sequences.one(symbols), times[:-1], times, symbols, None)


@kernel
def _interleave(starts: Ints, lengths: Ints, places: Ints, times: Ints) -> None:
    """Fill in `places` and `times` of `Packed`, for sequences that are in order of length."""
    row, width = 0, len(starts)
    for t in range(len(times) - 1):
        while lengths[width - 1] <= t:
            width -= 1
        for sequence in range(width):
            places[row + sequence] = starts[sequence] + t
        row += width
        times[t + 1] = row
