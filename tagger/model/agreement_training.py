"""Estimating `agreement` from the pairs of adjacent tags."""

import numpy as np

from tagger.model.agreement import Agreement
from tagger.model.counts import Counts
from tagger.model.parts import MOST_PARTS, TagSet
from tagger.model.regression import Examples, fit, in_bytes
from tagger.model.states import tag_of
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
GROUP_SMOOTHING = 5.0  # and for all the groups that may follow one.
ROWS_AT_ONCE = 512  # So that memory is not square in the tags.


def estimate_agreement(counts: Counts, tags: TagSet, state_counts: Floats) -> Agreement:
    if not len(tags.part_bounds):
        return Agreement(tags, tags.parts, np.zeros((0, 0, 0)), 1.0, np.zeros(0), np.zeros((0, 0)))
    size, windows = len(counts.tags) + 1, counts.windows
    tags = tags._replace(  # With the boundary.
        group_bounds=frozen(np.append(tags.group_bounds, size), np.uint32),
        part_bounds=frozen(np.append(tags.part_bounds, tags.part_bounds[-1]), np.uint32),
    )
    groups, group_count = owners(tags.group_bounds), len(tags.group_bounds) - 1
    adjacent = counts.entry_tags[windows.previous] * size + counts.entry_tags[windows.current]
    pairs, times = sum_by_key(adjacent, windows.counts)
    b, c = np.divmod(pairs, size)
    biases = np.log(sum_by_index(c, np.sqrt(times), size) + UNSEEN_COUNT)
    bounds, features = _features(tags, groups, b, groups[c])
    values = np.ones(len(features), np.float32)
    examples = Examples(c, groups[c], np.sqrt(times), bounds, features, values)
    keys, weights = fit(examples, tags, biases, PENALTY, np.random.default_rng(0))

    index, weights = build_index(keys), np.vstack([weights, np.zeros_like(weights[0])])
    scores = np.zeros((size, group_count, weights.shape[1]), np.float32)
    for group in np.flatnonzero(np.diff(tags.group_bounds) > 1):
        bounds, features = _features(tags, groups, np.arange(size), np.full(size, group))
        scores[:, group] = np.add.reduceat(weights[positions(index, features)], bounds[:-1])
    scores, step = in_bytes(scores)

    moves = sum_by_index(groups[b] * group_count + groups[c], times, group_count**2)
    moves = moves.reshape(group_count, -1)
    moves = normalise(moves + GROUP_SMOOTHING * normalise(moves.sum(axis=0) + UNSEEN_COUNT))
    norms = np.log(moves[groups]) - _log_totals(tags, scores, step, biases)
    own_tags = tag_of(np.arange(len(state_counts)))
    by_case = np.log(state_counts / sum_by_index(own_tags, state_counts)[own_tags])
    return Agreement(tags, groups, scores, step, biases[own_tags] + by_case, norms)


def _features(tags: TagSet, groups: Ints, b: Ints, following: Ints) -> tuple[Ints, Ints]:
    """b's group, and each of b's parts with that and without; all with the next group."""
    starts, any_group = tags.part_bounds[b].astype(np.int64), len(tags.group_bounds)
    lengths = tags.part_bounds[b + 1] - starts
    examples, parts = np.repeat(np.arange(len(b)), lengths), tags.parts[ranges(starts, lengths)]
    own = np.concatenate([np.arange(len(b)), examples, examples])
    leading = np.concatenate([groups[b], groups[b][examples], np.full(len(parts), any_group)])
    parts = np.concatenate([np.full(len(b), MOST_PARTS), parts, parts])
    keys = (leading * any_group + following[own]) * (MOST_PARTS + 1) + parts
    return offsets(1 + 2 * lengths), mixed(keys[np.argsort(own, kind="stable")], SEED)


def _log_totals(tags: TagSet, scores: Array, step: float, biases: Floats) -> Floats:
    """[b's tag, group] Of the softmax over the group's tags."""
    has_part = np.zeros((len(biases), scores.shape[2]), np.float32)
    has_part[owners(tags.part_bounds), tags.parts] = 1
    totals = np.empty(scores.shape[:2])
    for group in range(scores.shape[1]):
        own = slice(*tags.group_bounds[group : group + 2])
        for first in range(0, len(scores), ROWS_AT_ONCE):
            rows = slice(first, first + ROWS_AT_ONCE)
            # Sums of small whole numbers are exact, in whatever order BLAS's threads add them.
            sums = scores[rows, group].astype(np.float32) @ has_part[own].T
            weights = np.exp(sums * np.float64(step) + biases[own])
            totals[rows, group] = np.log(weights.sum(axis=1))
    return totals
