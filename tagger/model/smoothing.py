"""Estimating the tables of `probabilities` from counts, by Witten-Bell smoothing.

No table is quadratic in the number of tags. The letters are those of `probabilities`: states
`a`, `b` and `c` come in that order, and `v` and `w` are the word-tag pairs at `b` and `c`.
"""

from typing import NamedTuple

import numpy as np

from tagger.model.agreement import estimate_agreement
from tagger.model.counts import BOUNDARY, Counts
from tagger.model.probabilities import Contexts
from tagger.model.settings import Settings
from tagger.model.states import state_count, state_of, tag_of
from tagger.model.tag_features import TagSet
from tagger.runtime.arrays import Array, Floats, Ints, sum_by_index, to_bfloat16
from tagger.runtime.hashing import distinct
from tagger.runtime.sparse import EMPTY, Sparse, cells_at, pack, pack_hashed

UNSEEN_STATE_COUNT = 0.5
WAITING_SMOOTHING = 10.0  # It is added to both the observed and the expected count of a tag pair.


class Estimate(NamedTuple):
    """P(outcome | context) = share + backoff[context] · (a simpler estimate)"""

    contexts: Ints  # [pair] In order. A pair of a context and an outcome is here if it has a share.
    outcomes: Ints  # [pair]
    shares: Floats  # [pair]
    backoffs: Floats  # [context]
    pair_of: Ints  # [event] Its pair, or -1.

    def table(self, outcomes: int) -> tuple[Sparse, Ints]:
        """As a table of this many columns, and the cell of each event."""
        table, cells = pack(self.contexts, self.outcomes, self.shares, self.backoffs, outcomes)
        return table, np.append(cells, EMPTY)[self.pair_of]


def witten_bell(
    contexts: Ints, outcomes: Ints, counts: Floats, size: int, k: float, settings: Settings
) -> Estimate:
    """share = (count - discount) / (n + k·u), for a context with n events and u outcomes.

    This is Witten-Bell smoothing (Witten and Bell, 1991) with an absolute discount.

    Args:
        contexts, outcomes, counts: [event] The same pair may come many times.
        size: The number of contexts.
        k: How much a context gives way to the simpler estimate.
        settings: For the discount, and the least count that is stored.
    """
    owners, columns, inverse = _distinct_pairs(contexts, outcomes)
    totals = np.bincount(inverse, counts)
    # A fraction of a count is only that fraction of a new outcome.
    denominators = np.bincount(owners, totals + k * np.minimum(totals, 1), size)
    kept = totals >= settings.least_count
    shares = (totals[kept] - settings.discount) / denominators[owners[kept]]
    shares = to_bfloat16(shares)  # What this cuts off goes to the backoff.
    backoffs = 1 - sum_by_index(owners[kept], shares, size)
    pair_of = np.where(kept, np.cumsum(kept) - 1, -1)[inverse]
    return Estimate(owners[kept], columns[kept], shares, backoffs, pair_of)


def _distinct_pairs(rows: Ints, columns: Ints) -> tuple[Ints, Ints, Ints]:
    """The row and the column of each distinct pair, in order, and which of them each pair is."""
    width = columns.max() + 1
    keys = rows * width + columns
    if keys.max() < 2 * len(keys):  # Pairs of tags are few, and a table is quicker than hashing.
        is_used = np.bincount(keys) > 0
        pairs, ranks, inverse = np.flatnonzero(is_used), np.cumsum(is_used) - 1, keys
    else:
        firsts, inverse = distinct(keys)
        order, ranks = np.argsort(keys[firsts]), np.empty_like(firsts)
        pairs, ranks[order] = keys[firsts[order]], np.arange(len(order))
    return pairs // width, pairs % width, ranks[inverse]


def state_counts(counts: Counts, states: Ints) -> Floats:
    """[state] Smoothed, from the state of each entry."""
    return sum_by_index(states, counts.seen(), state_count(len(counts.tags))) + UNSEEN_STATE_COUNT


def estimate_contexts(
    counts: Counts, tag_set: TagSet, states: Ints, word_tags: Ints, settings: Settings
) -> Contexts:
    """The transitions, and the emissions in context. `states` and `word_tags` are [entry]."""
    tags, width = len(counts.tags) + 1, state_count(len(counts.tags))
    previous, current, a, waiting, weights = counts.windows
    b, c, v, w = states[previous], states[current], word_tags[previous], word_tags[current]

    def estimate(contexts: Ints, outcomes: Ints, size: int, k: float, where: Array) -> Estimate:
        return witten_bell(contexts, outcomes, weights * where, size, k, settings)

    always, follows_word, is_word = np.array(True), previous != BOUNDARY, current != BOUNDARY
    tag_pairs = _number_pairs(np.append(a, tag_of(b)), tag_of(np.append(b, c)), tags, width)
    pairs = len(tag_pairs.cells)
    ab, bc = cells_at(tag_pairs, a, b), cells_at(tag_pairs, tag_of(b), state_of(tag_of(c), 0))
    # Emissions and the bit of memory ignore capitals, so they use a pair's lower-case cell.
    owners = np.maximum(tag_pairs.cells["owner"], 0)
    columns = np.arange(pairs) - tag_pairs.rows["base"][owners]
    uncased = np.where(tag_pairs.cells["owner"] < 0, EMPTY, np.arange(pairs) - columns % 2)

    bigrams, _ = estimate(b, c, width, settings.bigram, always).table(width)
    trigrams, _ = estimate(ab, c, pairs, settings.trigram, always).table(width)
    after_word, vbc = estimate(v, c, len(word_tags), settings.after_word, follows_word).table(width)
    by_tag = estimate(bc, w, pairs, settings.emission_after_tag, is_word)
    order = np.lexsort((owners[by_tag.contexts], by_tag.outcomes))
    words_after_tag, _ = pack(
        by_tag.outcomes[order],
        owners[by_tag.contexts[order]],
        by_tag.shares[order],
        np.ones(len(word_tags)),
        tags,
    )
    avb, bwc = cells_at(words_after_tag, v, a), cells_at(words_after_tag, w, tag_of(b))

    size, k = len(words_after_tag.cells), settings.after_tag_and_word
    after_tag_and_word, _ = estimate(avb, c, size, k, avb != EMPTY).table(width)
    size, k = len(after_word.cells), settings.emission_after_word
    by_word = estimate(vbc, bwc, size, k, (vbc != EMPTY) & (bwc != EMPTY))
    pair_counts = sum_by_index(by_word.pair_of + 1, weights, len(by_word.shares) + 1)[1:]
    word_pairs, kept = pack_hashed(by_word.contexts, by_word.outcomes, by_word.shares, pair_counts)
    lost = sum_by_index(by_word.contexts[~kept], by_word.shares[~kept], size)

    unigrams = state_counts(counts, states)
    return Contexts(
        unigrams / unigrams.sum(),
        estimate_agreement(counts, tag_set, unigrams),
        bigrams,
        tag_pairs,
        trigrams,
        after_word,
        after_tag_and_word,
        _waiting_ratios(bc, owners, waiting * (not counts.given), weights)[uncased],
        words_after_tag,
        by_tag.backoffs[uncased],
        word_pairs,
        by_word.backoffs + lost,
    )


def _number_pairs(firsts: Ints, seconds: Ints, tags: int, width: int) -> Sparse:
    """A cell for each pair of tags, with the second both with a capital and without."""
    rows, columns = np.repeat(_distinct_pairs(firsts, seconds)[:2], 2, axis=1)
    states = state_of(columns, np.arange(len(columns)) % 2)
    return pack(rows, states, np.zeros(len(rows)), np.ones(tags), width + 1)[0]


def _waiting_ratios(pairs: Ints, first_tags: Ints, waiting: Ints, weights: Floats) -> Floats:
    """[tag pair, bit] How often it came with the bit, over how often it would have by chance."""
    seen = sum_by_index(2 * pairs + waiting, weights, 2 * len(first_tags)).reshape(-1, 2)
    by_first = np.stack([sum_by_index(first_tags, column) for column in seen.T], axis=1)[first_tags]
    chances = by_first / np.maximum(by_first.sum(axis=1, keepdims=True), 1e-9)
    expected = seen.sum(axis=1, keepdims=True) * chances
    return np.asarray((seen + WAITING_SMOOTHING) / (expected + WAITING_SMOOTHING))
