"""P(state | the state before) from the tag features of the two, for fine tag sets.

A rare pair of fine tags has no counts to go by. But after a determiner with `Case=Dat`, any noun
with `Case=Dat` is likelier than one without. A logistic regression from the tag features of one
tag to those of the next learns that. As in `probabilities`, state `c` follows state `b`.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from tagger.model.counts import Counts
from tagger.model.log_linear import Examples, fit, in_bytes, with_common_features
from tagger.model.states import tag_of
from tagger.model.tag_features import MOST_TAG_FEATURES, TagSet, sum_of_tag_features
from tagger.runtime.arrays import (
    Array,
    Float32Matrix,
    Float32s,
    Floats,
    Indices,
    Ints,
    frozen,
    normalise,
    offsets,
    owners,
    ranges,
    sum_by_index,
    sum_by_key,
)
from tagger.runtime.hashing import SEED, build_index, mixed, positions
from tagger.runtime.kernels import helper

LEAST_LOG_PROBABILITY = -25.0
PENALTY = 3.0
UNSEEN_COUNT = 0.3  # It is added to the count of each tag.
COARSE_TAG_SMOOTHING = 5.0  # It is shared among all the coarse tags that may follow one.
ROWS_AT_ONCE = 512  # This keeps memory from being quadratic in the number of tags.


class Agreement(NamedTuple):
    """The sentence boundary is the last tag. It has no tag features, and a coarse tag to itself."""

    tags: TagSet
    coarse_tags: Indices  # [tag]
    # [b's tag, c's coarse tag, tag feature] It is empty if the tags have no tag features.
    scores: Annotated[Array, np.int8, 3]
    scale: float  # It turns the scores into natural logarithms.
    biases: Float32s  # [c]
    # [b's tag, c's coarse tag] They make a coarse tag's states sum to P(it | b's coarse tag).
    norms: Float32Matrix


@helper
def agreement(table: Agreement, b: int, c: int) -> np.float32:
    """P(c | b)"""
    coarse_tag = table.coarse_tags[tag_of(c)]
    score = sum_of_tag_features(table.tags, tag_of(c), table.scores[tag_of(b), coarse_tag])
    total = table.scale * score + table.biases[c] + table.norms[tag_of(b), coarse_tag]
    return np.float32(math.exp(min(max(total, LEAST_LOG_PROBABILITY), 0.0)))


def estimate_agreement(counts: Counts, tags: TagSet, state_counts: Floats) -> Agreement:
    """Each distinct pair of adjacent tags is an example. `state_counts` is [state]."""
    if not len(tags.feature_bounds):
        return Agreement(
            tags, tags.tag_features, np.zeros((0, 0, 0)), 1.0, np.zeros(0), np.zeros((0, 0))
        )
    size, windows = len(counts.tags) + 1, counts.windows
    tags = tags._replace(  # Add the sentence boundary.
        coarse_bounds=frozen(np.append(tags.coarse_bounds, size), np.uint32),
        feature_bounds=frozen(np.append(tags.feature_bounds, tags.feature_bounds[-1]), np.uint32),
    )
    coarse_tags, coarse_count = owners(tags.coarse_bounds), len(tags.coarse_bounds) - 1
    adjacent = counts.entry_tags[windows.previous] * size + counts.entry_tags[windows.current]
    pairs, times = sum_by_key(adjacent, windows.counts)
    b, c = np.divmod(pairs, size)
    biases = np.log(sum_by_index(c, np.sqrt(times), size) + UNSEEN_COUNT)
    bounds, features = _features(tags, coarse_tags, b, coarse_tags[c])
    values = np.ones(len(features), np.float32)
    examples = Examples(c, coarse_tags[c], np.sqrt(times), bounds, features, values)
    keys, examples = with_common_features(examples)
    weights = fit(examples, tags, biases, PENALTY, np.random.default_rng(0))
    scores, scale = in_bytes(_scores(tags, coarse_tags, keys, weights))

    moves = sum_by_index(coarse_tags[b] * coarse_count + coarse_tags[c], times, coarse_count**2)
    moves = moves.reshape(coarse_count, -1)
    moves = normalise(moves + COARSE_TAG_SMOOTHING * normalise(moves.sum(axis=0) + UNSEEN_COUNT))
    norms = np.log(moves[coarse_tags]) - _log_totals(tags, scores, scale, biases)
    state_tags = tag_of(np.arange(len(state_counts)))
    by_case = np.log(state_counts / sum_by_index(state_tags, state_counts)[state_tags])
    return Agreement(tags, coarse_tags, scores, scale, biases[state_tags] + by_case, norms)


def _features(tags: TagSet, coarse_tags: Ints, b: Ints, following: Ints) -> tuple[Ints, Ints]:
    """The bounds and the hashes of the features of tags `b` before coarse tags `following`.

    They are b's coarse tag, and each of b's tag features both with that and without. All are
    conjoined with the following coarse tag.
    """
    starts, any_coarse_tag = tags.feature_bounds[b].astype(np.int64), len(tags.coarse_bounds)
    lengths = tags.feature_bounds[b + 1] - starts
    holders, held = (
        np.repeat(np.arange(len(b)), lengths),
        tags.tag_features[ranges(starts, lengths)],
    )
    examples = np.concatenate([np.arange(len(b)), holders, holders])
    leading = np.concatenate(
        [coarse_tags[b], coarse_tags[b][holders], np.full(len(held), any_coarse_tag)]
    )
    tag_features = np.concatenate([np.full(len(b), MOST_TAG_FEATURES), held, held])
    keys = (leading * any_coarse_tag + following[examples]) * (MOST_TAG_FEATURES + 1) + tag_features
    return offsets(1 + 2 * lengths), mixed(keys[np.argsort(examples, kind="stable")], SEED)


def _scores(tags: TagSet, coarse_tags: Ints, keys: Ints, weights: Float32Matrix) -> Array:
    """[b's tag, c's coarse tag, tag feature] The sum of the rows of the pair's features."""
    size, index = len(coarse_tags), build_index(keys)
    weights = np.vstack([weights, np.zeros_like(weights[0])])  # A MISSING feature reads this row.
    scores = np.zeros((size, len(tags.coarse_bounds) - 1, weights.shape[1]), np.float32)
    for coarse_tag in np.flatnonzero(np.diff(tags.coarse_bounds) > 1):
        bounds, features = _features(tags, coarse_tags, np.arange(size), np.full(size, coarse_tag))
        scores[:, coarse_tag] = np.add.reduceat(weights[positions(index, features)], bounds[:-1])
    return scores


def _log_totals(tags: TagSet, scores: Array, scale: float, biases: Floats) -> Floats:
    """[b's tag, coarse tag] The logarithm of the softmax's denominator."""
    has_feature = np.zeros((len(biases), scores.shape[2]), np.float32)
    has_feature[owners(tags.feature_bounds), tags.tag_features] = 1
    totals = np.empty(scores.shape[:2])
    for coarse_tag in range(scores.shape[1]):
        members = slice(*tags.coarse_bounds[coarse_tag : coarse_tag + 2])
        for first in range(0, len(scores), ROWS_AT_ONCE):
            rows = slice(first, first + ROWS_AT_ONCE)
            # Sums of small whole numbers are exact, in whatever order BLAS's threads add them.
            sums = scores[rows, coarse_tag].astype(np.float32) @ has_feature[members].T
            weights = np.exp(sums * np.float64(scale) + biases[members])
            totals[rows, coarse_tag] = np.log(weights.sum(axis=1))
    return totals
