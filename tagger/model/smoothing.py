"""The one way in which counts become probabilities."""

from typing import NamedTuple

import numpy as np

from tagger.model.settings import Settings
from tagger.runtime.arrays import Floats, Ints, sum_by_index, to_bfloat16
from tagger.runtime.sparse import EMPTY, Sparse, pack

OUTCOME_BITS = 32


class Estimate(NamedTuple):
    """P(outcome | context) = share + backoff[context] · (a simpler estimate)"""

    contexts: Ints  # In order. Only the pairs that have a share.
    outcomes: Ints
    shares: Floats
    backoffs: Floats  # [context]
    pair_of: Ints  # For each event that was counted, its pair; or -1.

    def table(self, outcomes: int) -> tuple[Sparse, Ints]:
        """As a table, with the cell of each event that was counted."""
        table, cells = pack(self.contexts, self.outcomes, self.shares, self.backoffs, outcomes)
        return table, np.append(cells, EMPTY)[self.pair_of]


def witten_bell(
    contexts: Ints, outcomes: Ints, counts: Floats, size: int, k: float, settings: Settings
) -> Estimate:
    """share = (count - discount) / (n + k·u), for a context with n events and u outcomes."""
    pairs, inverse = np.unique(contexts << OUTCOME_BITS | outcomes, return_inverse=True)
    totals, owners = np.bincount(inverse, counts, len(pairs)), pairs >> OUTCOME_BITS
    # A fraction of a count is only that fraction of a new outcome.
    denominators = np.bincount(owners, totals + k * np.minimum(totals, 1), size)
    kept = totals >= settings.least_count
    shares = (totals[kept] - settings.discount) / denominators[owners[kept]]
    shares = to_bfloat16(shares)  # Those are plenty. What is cut off backs off.
    backoffs = 1 - sum_by_index(owners[kept], shares, size)
    pair_of = np.where(kept, np.cumsum(kept) - 1, -1)[inverse]
    return Estimate(owners[kept], pairs[kept] % 2**OUTCOME_BITS, shares, backoffs, pair_of)
