"""P(tag | word) from a word's spelling and relatives: a multinomial logistic regression."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from tagger.model.features import Endings, Features
from tagger.model.tag_features import TagSet, sum_of_tag_features
from tagger.runtime.arrays import CACHE_LINE, Array, Float32s, frozen
from tagger.runtime.hashing import MISSING, Index, find_all
from tagger.runtime.kernels import helper, prefetch

LANES = 32  # Rows of weights are padded to a multiple of this, so that all adding is SIMD.
# exp(-x), by steps. It stops short of zero, so that any tag can be imposed on any word.
STEPS_PER_UNIT = 64
DECAY = frozen(np.exp(-np.arange(12 * STEPS_PER_UNIT) / STEPS_PER_UNIT), np.float32)


class Guesser(NamedTuple):
    features: Index
    weights: Annotated[Array, np.int8, 2]  # [feature, part] Bytes are no less accurate.
    biases: Float32s  # [tag] If tags have tag features: not every combination of them is as likely.
    scale: float  # What one step of a weight is worth.
    endings: Endings


def padded(tag_feature_count: int) -> int:
    return -(-tag_feature_count // LANES) * LANES


@helper
def guess(
    guesser: Guesser,
    tags: TagSet,
    features: Features,
    coarse_tag: int,
    scores: Float32s,
    out: Float32s,
) -> None:
    """Fill `out` with P(tag | word) for the tags of a coarse tag. `scores` is room for a row."""
    scores[:] = 0
    rows = features.keys[: features.size[0]]
    find_all(guesser.features, rows)
    for row in rows:
        for part in range(0, len(scores), CACHE_LINE):
            prefetch(guesser.weights, row * len(scores) + part)
    for feature, row in enumerate(rows):
        if row != MISSING:
            add_row(scores, guesser.weights[row], features.values[feature])
    score_tags(tags, guesser.biases, coarse_tag, scores, out)
    softmax(out, guesser.scale)


@helper
def add_row(scores: Float32s, row: Array, value: np.float32) -> None:
    for part in range(len(scores)):
        scores[part] += value * np.float32(row[part])


@helper
def score_tags(
    tags: TagSet, biases: Float32s, coarse_tag: int, scores: Float32s, out: Float32s
) -> None:
    """From the `scores` of the tag features, those of a coarse tag's tags."""
    if len(tags.feature_bounds):
        for place in range(len(out)):
            tag = tags.coarse_bounds[coarse_tag] + place
            out[place] = biases[tag] + sum_of_tag_features(tags, tag, scores)
    else:
        for tag in range(len(out)):
            out[tag] = scores[tag]


@helper
def softmax(scores: Float32s, scale: float) -> None:
    best, steps, total = largest(scores), np.float32(scale * STEPS_PER_UNIT), np.float32(0)
    for tag in range(len(scores)):
        scores[tag] = DECAY[min(np.uint64((best - scores[tag]) * steps), np.uint64(len(DECAY) - 1))]
        total += scores[tag]
    share = np.float32(1) / total
    for tag in range(len(scores)):
        scores[tag] *= share


@helper
def largest(values: Float32s) -> Any:
    best = values[0]
    for place in range(len(values)):
        best = values[place] if values[place] > best else best
    return best
