"""Log-linear models over sparse features: the one trainer of the guesser, agreement and lemmas.

A feature has a row of weights. An example's rows, each times its feature's value, add up to scores,
and a softmax turns the scores of the example's classes into probabilities. Training minimises

    Σ importance · -ln P(a right class)  +  penalty / 2 · Σ weight²

by stochastic gradient descent with AdaGrad's step sizes (Duchi, Hazan and Singer, 2011).

`fit` trains on stored examples. Where the classes depend on the weights so far, as a word's edit
scripts do, a kernel scores them and calls `find_errors` and `update`, as `fit`'s kernel does.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from tagger.model.tag_features import TagSet, sum_of_tag_features, tag_feature_count
from tagger.runtime.arrays import (
    CACHE_LINE,
    Array,
    Float32Matrix,
    Float32s,
    Floats,
    Ints,
    frozen,
    offsets,
)
from tagger.runtime.hashing import distinct
from tagger.runtime.kernels import helper, kernel, prefetch
from tagger.runtime.named_tuples import side_by_side

# Rows are padded to a multiple of so many floats, or bytes, so that all adding is SIMD.
FLOAT_LANES, BYTE_LANES = 8, 32
# A table of exp(-x). It stops short of zero, so that any tag can be imposed on any word.
STEPS_PER_UNIT = 64
DECAY = frozen(np.exp(-np.arange(12 * STEPS_PER_UNIT) / STEPS_PER_UNIT), np.float32)

MOST_FEATURES = 30_000
EPOCHS, MOST_EPOCHS = 8, 100
LEAST_STEPS = 30_000  # A small corpus needs more epochs to converge.
# With tag features a step takes time for each tag that competes, so large corpora get fewer epochs.
MOST_STEPS, MOST_TAGS_SCORED = 400_000, 200_000_000
LEARNING_RATE = 0.4
FIRST_SQUARE = 0.1  # AdaGrad's sums start here, so that a tiny first gradient is a tiny step.
NEGLIGIBLE_ERROR = 1e-4


class Examples(NamedTuple):
    """The classes of an example are the tags of its coarse tag."""

    tags: Ints  # [example] The right one.
    coarse_tags: Ints  # [example]
    importances: Floats  # [example]
    bounds: Ints  # [example + 1], into the next two
    features: Ints
    values: Float32s


class Descent(NamedTuple):
    """The weights while they are being trained."""

    weights: Float32Matrix  # [feature, column]
    squares: Floats  # [feature] AdaGrad's sum of squared gradients.
    penalties: Floats  # [feature] The share of the L2 penalty that each of its updates applies.
    learning_rate: float  # At the first step.


def new_descent(penalties: Floats, width: int, learning_rate: float) -> Descent:
    # A row that straddles cache lines is slower to add, and this block is aligned.
    block = side_by_side({"weights": 4 * len(penalties) * width})["weights"]
    weights = block.view(np.float32).reshape(len(penalties), width)
    weights[:] = 0
    return Descent(weights, np.full(len(penalties), FIRST_SQUARE), penalties, learning_rate)


def padded(width: int, lanes: int = BYTE_LANES) -> int:
    return width + -width % lanes


def shuffled_epochs(size: int, fewest: int, most: int, random: np.random.Generator) -> Ints:
    """[step] The example to learn from. Few examples get more than the `fewest` epochs."""
    epochs = min(max(fewest, LEAST_STEPS // max(size, 1)), most)
    return np.concatenate([random.permutation(size) for _ in range(epochs)])


def with_common_features(examples: Examples) -> tuple[Ints, Examples]:
    """The hashes of the commonest features, and the examples with just those, numbered from 0."""
    hashes = examples.features[: examples.bounds[-1]]
    firsts, features = distinct(hashes)
    keys, frequencies = hashes[firsts], np.bincount(features)
    kept = np.lexsort((keys, -frequencies))[:MOST_FEATURES]
    kept = kept[frequencies[kept] >= min(2, int(frequencies.max()))]
    numbers = np.full(len(keys), -1)
    numbers[kept] = np.arange(len(kept))
    features = numbers[features]
    is_kept = features >= 0
    return keys[kept], examples._replace(
        bounds=offsets(is_kept)[examples.bounds],
        features=features[is_kept],
        values=examples.values[: len(hashes)][is_kept],
    )


def fit(
    examples: Examples,
    tags: TagSet,
    biases: Floats,
    penalty: float,
    random: np.random.Generator,
    learning_rate: float = LEARNING_RATE,
) -> Float32Matrix:
    """Multinomial logistic regression. Returns the weights [feature, tag feature].

    Args:
        examples: Their features are numbered from 0, and every number is used.
        tags: Which tags compete, and which tag features add up to the score of each.
        biases: [tag] Fixed terms of the scores, if the tags have tag features.
        penalty: The strength of the L2 penalty.
        random: For the order of the examples.
        learning_rate: At the first step.
    """
    order = shuffled_epochs(len(examples.tags), EPOCHS, MOST_EPOCHS, random)
    if len(tags.feature_bounds):
        scored = np.diff(tags.coarse_bounds)[examples.coarse_tags[order]].cumsum(dtype=np.int64)
        order = order[scored <= MOST_TAGS_SCORED][:MOST_STEPS]
    columns = tag_feature_count(tags)
    width = padded(columns, FLOAT_LANES)
    descent = new_descent(penalty / np.bincount(examples.features), width, learning_rate)
    errors = np.empty(width, np.float32), np.empty(len(biases), np.float32)
    _descend(descent, tags, biases.astype(np.float32), examples, order, *errors)
    return descent.weights[:, :columns]


def in_bytes(weights: Float32Matrix) -> tuple[Array, float]:
    """The weights as padded rows of bytes, and the scale to multiply those by."""
    scale = max(float(np.abs(weights).max()), 1e-6) / 127
    rounded = np.zeros((*weights.shape[:-1], padded(weights.shape[-1])), np.int8)
    rounded[..., : weights.shape[-1]] = np.rint(weights / scale)
    return rounded, scale


@helper
def add_row(scores: Float32s, row: Array, value: np.float32) -> None:
    for column in range(len(scores)):
        scores[column] += value * np.float32(row[column])


@helper
def score_tags(
    tags: TagSet, biases: Float32s, coarse_tag: int, scores: Float32s, out: Float32s
) -> None:
    """Fill `out` with the scores of a coarse tag's tags, from the `scores` of the tag features."""
    if len(tags.feature_bounds):
        for place in range(len(out)):
            tag = tags.coarse_bounds[coarse_tag] + place
            out[place] = biases[tag] + sum_of_tag_features(tags, tag, scores)
    else:
        for tag in range(len(out)):
            out[tag] = scores[tag]


@helper
def softmax(scores: Float32s, scale: float) -> None:
    """Replace the scores by probabilities in proportion to exp(scale · score)."""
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


@helper
def find_errors(scores: Float32s, right: Ints, first: int) -> None:
    """Replace each class's score by the derivative of -ln P(one of the `right` classes) by it.

    That is the class's probability, less its probability among the right classes alone. The
    classes are numbered from `first`.
    """
    softmax(scores, 1.0)
    total = np.float32(0)
    for number in right:
        total += scores[number - first]
    for number in right:
        scores[number - first] -= scores[number - first] / total


@helper
def update(
    descent: Descent,
    features: Array,
    values: Float32s,
    errors: Float32s,
    importance: float,
    progress: float,
) -> None:
    """Take one AdaGrad step for an example, at a learning rate that falls to 0.

    Args:
        features, values: The example's. There may be more values than features.
        errors: [column] The gradient of its loss by the sum of those features' rows.
        importance: What its loss is multiplied by.
        progress: The share of all the steps that have been taken.
    """
    square, learning_rate = 0.0, descent.learning_rate * (1 - progress)
    for error in errors:
        square += error * error
    for place, feature in enumerate(features):
        value, row = values[place] * importance, descent.weights[feature]
        descent.squares[feature] += square * value * value
        rate = learning_rate / math.sqrt(descent.squares[feature])
        pull = np.float32(rate * value)
        # This is the penalty's proximal step, which cannot overshoot zero.
        shrink = np.float32(1 / (1 + rate * descent.penalties[feature]))
        for column in range(len(errors)):
            row[column] = (row[column] - pull * errors[column]) * shrink


@kernel
def _descend(
    descent: Descent,
    tags: TagSet,
    biases: Float32s,
    examples: Examples,
    order: Ints,
    errors: Float32s,
    tag_errors: Float32s,
) -> None:
    """Take a step for each example of `order`. The last two arguments are working space."""
    for step, example in enumerate(order):
        _prefetch_examples(descent, examples, order[step + 1 :])
        start, end = examples.bounds[example], examples.bounds[example + 1]
        features, values = examples.features[start:end], examples.values[start:end]
        coarse_tag = examples.coarse_tags[example]
        first, last = tags.coarse_bounds[coarse_tag], tags.coarse_bounds[coarse_tag + 1]
        errors[:] = 0
        for place, feature in enumerate(features):
            add_row(errors, descent.weights[feature], values[place])
        score_tags(tags, biases, coarse_tag, errors, tag_errors[first:last])
        find_errors(tag_errors[first:last], examples.tags[example : example + 1], first)
        _pass_back(tags, first, tag_errors[first:last], errors)
        update(descent, features, values, errors, examples.importances[example], step / len(order))


@helper
def _pass_back(tags: TagSet, first: int, tag_errors: Float32s, errors: Float32s) -> None:
    """Give each tag feature the errors of the tags that have it. Those start at tag `first`."""
    errors[:] = 0
    if len(tags.feature_bounds):
        bounds = tags.feature_bounds[first:]
        for place, error in enumerate(tag_errors):
            if abs(error) > NEGLIGIBLE_ERROR:
                for tag_feature in tags.tag_features[bounds[place] : bounds[place + 1]]:
                    errors[tag_feature] += error
    else:
        for tag in range(len(tag_errors)):
            errors[tag] = tag_errors[tag]


@helper
def _prefetch_examples(descent: Descent, examples: Examples, coming: Ints) -> None:
    """Shuffled examples miss the cache. Each read needs the one before, so they come in turn."""
    if len(coming) > 2:
        bounds, width = examples.bounds, descent.weights.shape[1]
        prefetch(bounds, coming[2])
        prefetch(examples.tags, coming[2])
        prefetch(examples.coarse_tags, coming[2])
        prefetch(examples.importances, coming[2])
        for place in range(bounds[coming[1]], bounds[coming[1] + 1], CACHE_LINE // 8):
            prefetch(examples.features, place)
            prefetch(examples.values, place)
        for feature in examples.features[bounds[coming[0]] : bounds[coming[0] + 1]]:
            prefetch(descent.squares, feature)
            prefetch(descent.penalties, feature)
            for column in range(0, width, CACHE_LINE // 4):
                prefetch(descent.weights, feature * width + column)
