"""The three matrices of a discrete HMM."""

from typing import NamedTuple

import numpy as np

from tagger.hmm.sequences import Sequences
from tagger.runtime.arrays import FloatMatrix, Floats, frozen

UNKNOWN = -1  # The number of a missing observation, or of a missing label.


class Parameters(NamedTuple):
    start: Floats  # [state]
    transitions: FloatMatrix  # [from, to]
    # [symbol, state], so that one step reads one row. A last row of ones is for UNKNOWN.
    emissions: FloatMatrix

    @classmethod
    def of(cls, start: Floats, transitions: Floats, by_symbol: Floats) -> Parameters:
        emissions = np.vstack([by_symbol, np.ones(len(start))])
        return cls(*(frozen(table, np.float64) for table in (start, transitions, emissions)))

    def likelihoods(self, sequences: Sequences) -> FloatMatrix:
        """[t, state] P(the observation at t | state), or 0 where a label rules the state out."""
        likelihoods = self.emissions.take(sequences.symbols, axis=0)
        if sequences.labels is not None:
            labels = sequences.labels[:, None]
            likelihoods *= (labels == UNKNOWN) | (labels == np.arange(len(self.start)))
        return likelihoods


def log(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(probabilities, order="C")
