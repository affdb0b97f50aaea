"""P(tag | word) from a word's spelling and relatives: a multinomial logistic regression."""

from typing import Any, NamedTuple

import numpy as np

from tagger.arrays import CACHE_LINE, Array, Floats, Ints, frozen
from tagger.kernels import helper, prefetch
from tagger.model.features import Features
from tagger.text.hashing import MISSING, Index, find_all

LANES = 32  # Rows of weights are padded to a multiple of this, so that all adding is SIMD.
# exp(-x), by steps. It stops short of zero, so that any tag can be imposed on any word.
STEPS_PER_UNIT = 64
DECAY = frozen(np.exp(-np.arange(12 * STEPS_PER_UNIT) / STEPS_PER_UNIT), np.float32)


class Guesser(NamedTuple):
    features: Index
    weights: Array  # [feature, tag] In bytes: a quarter of the memory, and no less accurate.
    scale: float  # What one step of a weight is worth.
    endings: Ints  # [ending, letter] The language's commonest, padded with zeros.


def padded(tag_count: int) -> int:
    return -(-tag_count // LANES) * LANES


@helper
def guess(guesser: Guesser, features: Features, scores: Floats, tag_count: int) -> None:
    """Leave the probabilities in `scores[:tag_count]`. It is as long as a row of weights."""
    for tag in range(len(scores)):
        scores[tag] = 0.0
    rows = features.keys[: features.size[0]]
    find_all(guesser.features, rows)
    for feature in range(len(rows)):
        for tag in range(0, len(scores), CACHE_LINE):
            prefetch(guesser.weights, rows[feature] * len(scores) + tag)
    for feature in range(len(rows)):
        if rows[feature] != MISSING:
            add_row(scores, guesser.weights[rows[feature]], features.values[feature])
    softmax(scores[:tag_count], guesser.scale)


@helper
def add_row(scores: Floats, row: Array, value: np.float32) -> None:
    for tag in range(len(scores)):
        scores[tag] += value * np.float32(row[tag])


@helper
def softmax(scores: Floats, scale: float) -> None:
    best, steps, total = largest(scores), np.float32(scale * STEPS_PER_UNIT), np.float32(0)
    for tag in range(len(scores)):
        scores[tag] = DECAY[min(np.uint64((best - scores[tag]) * steps), np.uint64(len(DECAY) - 1))]
        total += scores[tag]
    share = np.float32(1) / total
    for tag in range(len(scores)):
        scores[tag] *= share


@helper
def largest(values: Floats) -> Any:
    best = values[0]
    for place in range(len(values)):
        best = values[place] if values[place] > best else best
    return best
