"""Estimating `agreement` from the pairs of adjacent tags."""

import numpy as np

from tagger.model.agreement import Agreement
from tagger.model.counts import Counts
from tagger.model.regression import Examples, fit, in_bytes
from tagger.model.states import tag_of
from tagger.model.tag_features import MOST_TAG_FEATURES, TagSet
from tagger.runtime.arrays import (
    Array,
    Floats,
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

PENALTY = 3.0
UNSEEN_COUNT = 0.3  # For each tag,
COARSE_TAG_SMOOTHING = 5.0  # and for all the coarse tags that may follow one.
ROWS_AT_ONCE = 512  # So that memory is not square in the tags.


def estimate_agreement(counts: Counts, tags: TagSet, state_counts: Floats) -> Agreement:
    if not len(tags.feature_bounds):
        return Agreement(
            tags, tags.tag_features, np.zeros((0, 0, 0)), 1.0, np.zeros(0), np.zeros((0, 0))
        )
    size, windows = len(counts.tags) + 1, counts.windows
    tags = tags._replace(  # With the boundary.
        coarse_bounds=frozen(np.append(tags.coarse_bounds, size), np.uint32),
        feature_bounds=frozen(np.append(tags.feature_bounds, tags.feature_bounds[-1]), np.uint32),
    )
    coarse_tags, coarse_tag_count = owners(tags.coarse_bounds), len(tags.coarse_bounds) - 1
    adjacent = counts.entry_tags[windows.previous] * size + counts.entry_tags[windows.current]
    pairs, times = sum_by_key(adjacent, windows.counts)
    b, c = np.divmod(pairs, size)
    biases = np.log(sum_by_index(c, np.sqrt(times), size) + UNSEEN_COUNT)
    bounds, features = _features(tags, coarse_tags, b, coarse_tags[c])
    values = np.ones(len(features), np.float32)
    examples = Examples(c, coarse_tags[c], np.sqrt(times), bounds, features, values)
    keys, weights = fit(examples, tags, biases, PENALTY, np.random.default_rng(0))

    index, weights = build_index(keys), np.vstack([weights, np.zeros_like(weights[0])])
    scores = np.zeros((size, coarse_tag_count, weights.shape[1]), np.float32)
    for coarse_tag in np.flatnonzero(np.diff(tags.coarse_bounds) > 1):
        bounds, features = _features(tags, coarse_tags, np.arange(size), np.full(size, coarse_tag))
        scores[:, coarse_tag] = np.add.reduceat(weights[positions(index, features)], bounds[:-1])
    scores, step = in_bytes(scores)

    moves = sum_by_index(
        coarse_tags[b] * coarse_tag_count + coarse_tags[c], times, coarse_tag_count**2
    )
    moves = moves.reshape(coarse_tag_count, -1)
    moves = normalise(moves + COARSE_TAG_SMOOTHING * normalise(moves.sum(axis=0) + UNSEEN_COUNT))
    norms = np.log(moves[coarse_tags]) - _log_totals(tags, scores, step, biases)
    own_tags = tag_of(np.arange(len(state_counts)))
    by_case = np.log(state_counts / sum_by_index(own_tags, state_counts)[own_tags])
    return Agreement(tags, coarse_tags, scores, step, biases[own_tags] + by_case, norms)


def _features(tags: TagSet, coarse_tags: Ints, b: Ints, following: Ints) -> tuple[Ints, Ints]:
    """b's coarse tag, and each of b's tag features with that and without; all with the next coarse tag."""
    starts, any_coarse_tag = tags.feature_bounds[b].astype(np.int64), len(tags.coarse_bounds)
    lengths = tags.feature_bounds[b + 1] - starts
    examples, tag_features = (
        np.repeat(np.arange(len(b)), lengths),
        tags.tag_features[ranges(starts, lengths)],
    )
    own = np.concatenate([np.arange(len(b)), examples, examples])
    leading = np.concatenate(
        [coarse_tags[b], coarse_tags[b][examples], np.full(len(tag_features), any_coarse_tag)]
    )
    tag_features = np.concatenate([np.full(len(b), MOST_TAG_FEATURES), tag_features, tag_features])
    keys = (leading * any_coarse_tag + following[own]) * (MOST_TAG_FEATURES + 1) + tag_features
    return offsets(1 + 2 * lengths), mixed(keys[np.argsort(own, kind="stable")], SEED)


def _log_totals(tags: TagSet, scores: Array, step: float, biases: Floats) -> Floats:
    """[b's tag, coarse tag] Of the softmax over the coarse tag's tags."""
    has_part = np.zeros((len(biases), scores.shape[2]), np.float32)
    has_part[owners(tags.feature_bounds), tags.tag_features] = 1
    totals = np.empty(scores.shape[:2])
    for coarse_tag in range(scores.shape[1]):
        own = slice(*tags.coarse_bounds[coarse_tag : coarse_tag + 2])
        for first in range(0, len(scores), ROWS_AT_ONCE):
            rows = slice(first, first + ROWS_AT_ONCE)
            # Sums of small whole numbers are exact, in whatever order BLAS's threads add them.
            sums = scores[rows, coarse_tag].astype(np.float32) @ has_part[own].T
            weights = np.exp(sums * np.float64(step) + biases[own])
            totals[rows, coarse_tag] = np.log(weights.sum(axis=1))
    return totals
