"""Many sequences as one flat array, and ways to divide them."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagger.runtime.arrays import Int32s, Ints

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

    def starts(self) -> Ints:
        """The first step of each sequence that has any."""
        return self.bounds[:-1][self.bounds[:-1] < self.bounds[1:]]

    def shards(self) -> list[Sequences]:
        """Pieces of work for threads or machines. They do not depend on how many there are."""
        return self.split(min(round(len(self.symbols) / SHARD_STEPS), MOST_SHARDS))

    def split(self, count: int) -> list[Sequences]:
        """Up to `count` runs of whole sequences, of about equal length."""
        cuts = np.searchsorted(self.bounds, np.arange(count) * len(self.symbols) // max(count, 1))
        edges = sorted({0, *cuts.tolist(), len(self.bounds) - 1})
        return [self.run(low, high) for low, high in pairwise(edges)]

    def run(self, low: int, high: int) -> Sequences:
        """The sequences `low:high`."""
        steps = slice(self.bounds[low], self.bounds[high])
        labels = None if self.labels is None else self.labels[steps]
        bounds = self.bounds[low : high + 1] - steps.start
        return Sequences(self.symbols[steps], bounds, labels, self.first_number + low)
