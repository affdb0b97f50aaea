"""Multinomial logistic regression from sparse features to the tags of a coarse tag."""

import math
from typing import NamedTuple

import numpy as np

from tagger.model.guesser import add_row, padded, score_tags, softmax
from tagger.model.tag_features import TagSet, tag_feature_count
from tagger.runtime.arrays import Float32Matrix, Float32s, Floats, Ints
from tagger.runtime.kernels import helper, kernel

KEPT_FEATURES = 30_000
EPOCHS, LEAST_STEPS = 8, 30_000  # A small corpus needs more passes to converge.
LEARNING_RATE = 0.4
# With tag features, a step takes time for each tag of its coarse tag, and a large corpus needs fewer passes.
MOST_STEPS, MOST_TAGS_WEIGHED = 400_000, 200_000_000
NEGLIGIBLE_ERROR = 1e-4


class Examples(NamedTuple):
    tags: Ints
    coarse_tags: Ints
    importances: Floats
    bounds: Ints  # Into the next two.
    features: Ints
    values: Float32s


class _Descent(NamedTuple):
    weights: Float32Matrix  # [feature, part]
    biases: Float32s  # [tag]
    decays: Floats  # [feature] Its share of the L2 penalty at each step.
    squares: Floats  # [feature] AdaGrad's sum of squared gradients.
    tag_feature_errors: Float32s
    tag_errors: Float32s


def fit(
    examples: Examples, tags: TagSet, biases: Floats, penalty: float, random: np.random.Generator
) -> tuple[Ints, Float32Matrix]:
    """The commonest features, and the weight of each for each part. The `biases` stay fixed."""
    keys, features, frequencies = np.unique(
        examples.features[: examples.bounds[-1]], return_inverse=True, return_counts=True
    )
    kept = np.argsort(-frequencies, kind="stable")[:KEPT_FEATURES]
    kept = kept[frequencies[kept] >= min(2, int(frequencies.max()))]
    rows = np.full(len(keys), -1)
    rows[kept] = np.arange(len(kept))
    size, width = len(examples.tags), padded(tag_feature_count(tags))
    epochs = min(max(EPOCHS, LEAST_STEPS // size), 100)
    order = np.concatenate([random.permutation(size) for _ in range(epochs)])
    if len(tags.feature_bounds):
        weighed = np.cumsum(
            np.diff(tags.coarse_bounds)[examples.coarse_tags[order]], dtype=np.int64
        )
        order = order[weighed <= MOST_TAGS_WEIGHED][:MOST_STEPS]
    descent = _Descent(
        np.zeros((len(kept), width), np.float32),
        biases.astype(np.float32),
        penalty / frequencies[kept],
        np.full(len(kept), 0.1),
        np.empty(width, np.float32),
        np.empty(len(biases), np.float32),
    )
    _descend(descent, tags, examples._replace(features=rows[features]), order)
    return keys[kept], descent.weights


def in_bytes(weights: Float32Matrix) -> tuple[Float32Matrix, float]:
    """As whole numbers that fit a byte, and what one step of those is worth."""
    step = max(float(np.abs(weights).max()), 1e-6) / 127
    return np.rint(weights / step), step


@kernel
def _descend(descent: _Descent, tags: TagSet, examples: Examples, order: Ints) -> None:
    """Stochastic gradient descent, with AdaGrad's step size for each feature, falling to 0."""
    weights, errors = descent.weights, descent.tag_feature_errors
    for step, example in enumerate(order):
        _find_errors(descent, tags, examples, example)
        square = 0.0
        for error in errors:
            square += error * error
        for feature in range(examples.bounds[example], examples.bounds[example + 1]):
            row = examples.features[feature]
            value = examples.values[feature] * examples.importances[example]
            if row >= 0:
                descent.squares[row] += square * value * value
                rate = LEARNING_RATE * (1 - step / len(order)) / math.sqrt(descent.squares[row])
                pull = np.float32(rate * value)
                shrink = np.float32(1 / (1 + rate * descent.decays[row]))
                for part in range(len(errors)):
                    weights[row, part] = (weights[row, part] - pull * errors[part]) * shrink


@helper
def _find_errors(descent: _Descent, tags: TagSet, examples: Examples, example: int) -> None:
    """For each part, its probability as guessed now, less 1 if the right tag has it."""
    errors, coarse_tag = descent.tag_feature_errors, examples.coarse_tags[example]
    first, last = tags.coarse_bounds[coarse_tag], tags.coarse_bounds[coarse_tag + 1]
    errors[:] = 0
    for feature in range(examples.bounds[example], examples.bounds[example + 1]):
        if examples.features[feature] >= 0:
            add_row(errors, descent.weights[examples.features[feature]], examples.values[feature])
    score_tags(tags, descent.biases, coarse_tag, errors, descent.tag_errors[first:last])
    softmax(descent.tag_errors[first:last], 1.0)
    descent.tag_errors[examples.tags[example]] -= 1
    errors[:] = 0
    for tag in range(first, last):
        if not len(tags.feature_bounds):
            errors[tag] = descent.tag_errors[tag]
        elif abs(descent.tag_errors[tag]) > NEGLIGIBLE_ERROR:
            for part in tags.tag_features[tags.feature_bounds[tag] : tags.feature_bounds[tag + 1]]:
                errors[part] += descent.tag_errors[tag]
