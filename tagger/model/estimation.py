"""Counts to smoothed probabilities."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tagger.arrays import Array, Floats, Ints, sum_by_index
from tagger.model.counts import BOUNDARY, Counts
from tagger.model.settings import Settings
from tagger.model.sparse import EMPTY, Sparse, pack, pack_hashed

UNSEEN_STATE_COUNT = 0.5
OUTCOME_BITS = 32


class Estimate(NamedTuple):
    """P(outcome | context) = share + backoff[context] · (a simpler estimate)"""

    contexts: Ints  # In order. Only the pairs that have a share.
    outcomes: Ints
    shares: Floats
    backoffs: Floats  # [context]
    pair_of: Ints  # For each event that was counted, its pair; or -1.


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
    # Eight bits of each are plenty, and pack into half the file. What is cut off backs off.
    shares = (shares.astype(np.float32).view(np.uint32) & 0xFFFF0000).view(np.float32)
    backoffs = 1 - sum_by_index(owners[kept], shares, size)
    pair_of = np.where(kept, np.cumsum(kept) - 1, -1)[inverse]
    return Estimate(owners[kept], pairs[kept] % 2**OUTCOME_BITS, shares, backoffs, pair_of)


def context_arrays(
    counts: Counts, states: Ints, lexemes: Ints, settings: Settings
) -> dict[str, Array]:
    """The arrays of `Contexts`, given the state and the lexeme of each entry."""
    tag_count, state_count = len(counts.tags) + 1, 2 * len(counts.tags) + 1
    a, previous, current, weights = counts.windows
    b, c, v, w = states[previous], states[current], lexemes[previous], lexemes[current]

    def estimate(
        contexts: Ints, outcomes: Ints, size: int, k: float, where: Array | None = None
    ) -> Estimate:
        counted = weights if where is None else weights * where
        return witten_bell(contexts, outcomes, counted, size, k, settings)

    def packed(estimate: Estimate) -> tuple[Sparse, Ints]:
        table, places = pack(*estimate[:4], state_count)
        return table, np.append(places, EMPTY)[estimate.pair_of]

    state_counts = np.bincount(c, weights, state_count) + UNSEEN_STATE_COUNT
    bigram = estimate(b, c, state_count, settings.bigram)
    bigrams = np.outer(bigram.backoffs, state_counts / state_counts.sum())
    bigrams[bigram.contexts, bigram.outcomes] += bigram.shares
    rows = a * state_count + b
    trigrams, _ = packed(estimate(rows, c, tag_count * state_count, settings.trigram))
    follows_word, is_word = previous != BOUNDARY, current != BOUNDARY
    after_word, vbc_cells = packed(estimate(v, c, len(lexemes), settings.after_word, follows_word))

    tag_pairs = (b >> 1) * tag_count + (c >> 1)
    by_tag = estimate(tag_pairs, w, tag_count**2, settings.emission_after_tag, is_word)
    words_after_tag, cells_of = _packed_by_word(by_tag, len(lexemes), tag_count)
    avb_cells, bwc_cells = cells_of(v, a), cells_of(w, b >> 1)

    # The two richest contexts are numbered by their cells in the tables above.
    size, k = len(words_after_tag.cells), settings.after_tag_and_word
    after_tag_and_word, _ = packed(estimate(avb_cells, c, size, k, avb_cells != EMPTY))
    size, k = len(after_word.cells), settings.emission_after_word
    pairs = estimate(vbc_cells, bwc_cells, size, k, (vbc_cells != EMPTY) & (bwc_cells != EMPTY))
    worths = sum_by_index(pairs.pair_of + 1, weights, len(pairs.shares) + 1)[1:]
    word_pairs, kept = pack_hashed(pairs.contexts, pairs.outcomes, pairs.shares, worths)
    lost = np.bincount(pairs.contexts[~kept], pairs.shares[~kept], size)
    tables = {
        "trigrams": trigrams,
        "after_word": after_word,
        "after_tag_and_word": after_tag_and_word,
        "words_after_tag": words_after_tag,
    }
    return {
        "state_counts": state_counts,
        "bigrams": bigrams,
        "tag_pair_backoffs": by_tag.backoffs,
        "word_pairs": word_pairs,
        "word_pair_backoffs": pairs.backoffs + lost,
        **{f"{name}_rows": table.rows for name, table in tables.items()},
        **{f"{name}_cells": table.cells for name, table in tables.items()},
    }


def _packed_by_word(
    estimate: Estimate, lexemes: int, tag_count: int
) -> tuple[Sparse, Callable[[Ints, Ints], Ints]]:
    """P(w | b c) with a row for each word, to keep its cells close; and a way to find its cells."""
    order = np.argsort(estimate.outcomes, kind="stable")
    rows, columns = estimate.outcomes[order], estimate.contexts[order] // tag_count
    table, _ = pack(rows, columns, estimate.shares[order], np.ones(lexemes), tag_count)

    def cells_of(words: Ints, tags: Ints) -> Ints:
        places = table.rows["base"][words] + tags
        return np.where(table.cells["owner"][places] == words, places, EMPTY)

    return table, cells_of
