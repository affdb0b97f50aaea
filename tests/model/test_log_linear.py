"""The trainer against a loss that is written out in plain NumPy, and shares no code with it."""

import numpy as np
import pytest

from tagger.model import log_linear
from tagger.model.log_linear import Examples, find_errors, fit, new_descent, update
from tagger.model.tag_features import TagSet
from tagger.runtime.arrays import offsets
from tagger.runtime.named_tuples import for_kernels

FEATURES = 5
# The tag features of each tag, and the bounds of the coarse tags.
TAG_SETS = {
    "whole tags": ([[0], [1], [2], [3]], [0, 4]),
    "tag features": ([[0], [0, 1], [2], [1, 3], [3], [0, 2]], [0, 3, 6]),
}
# The trainer looks up exp(x) at steps of 1/64, so it is exact for scores on that grid.
GRID = 1 / log_linear.STEPS_PER_UNIT


def class_loss(scores, right):
    return np.log(np.exp(scores).sum()) - np.log(np.exp(scores[right]).sum())


def finite_differences(loss, point, step=1e-5):
    nudges = step * np.eye(point.size).reshape(-1, *point.shape)
    slopes = [(loss(point + nudge) - loss(point - nudge)) / (2 * step) for nudge in nudges]
    return np.reshape(slopes, point.shape)


class Problem:
    def __init__(self, kind, size, seed):
        random, (self.features_of, self.bounds) = np.random.default_rng(seed), TAG_SETS[kind]
        count = len(self.features_of)
        self.biases = np.zeros(count)
        self.tags = TagSet(self.bounds, [], [])
        if kind == "tag features":
            self.biases = GRID * random.integers(-64, 64, count)
            lengths = [*map(len, self.features_of)]
            self.tags = TagSet(self.bounds, offsets(lengths), np.concatenate(self.features_of))
        self.tags = for_kernels(self.tags)
        self.inputs = random.integers(3, size=(size, FEATURES))
        self.inputs[:, 0] = 1
        self.right, self.importances = random.integers(count, size=size), random.uniform(1, 3, size)
        self.coarse_tags = np.searchsorted(self.bounds, self.right, "right") - 1
        self.examples = Examples(
            self.right,
            self.coarse_tags,
            self.importances,
            offsets(np.count_nonzero(self.inputs, axis=1)),
            self.inputs.nonzero()[1].copy(),
            self.inputs[self.inputs > 0].astype(np.float32),
        )

    def loss(self, weights, penalty=0.0):
        total = penalty / 2 * (weights**2).sum()
        for example, sums in enumerate(self.inputs @ weights):
            scores = self.biases + [sums[features].sum() for features in self.features_of]
            first, last = self.bounds[self.coarse_tags[example] :][:2]
            right = [self.right[example] - first]
            total += self.importances[example] * class_loss(scores[first:last], right)
        return total


def plain_descent(weights):
    """One whose step is just minus the gradient: beside such sums, AdaGrad's barely grow."""
    descent = new_descent(np.zeros(len(weights)), weights.shape[1], 1e6)
    descent.weights[:], descent.squares[:] = weights, 1e12
    return descent


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", TAG_SETS)
def test_a_step_follows_the_gradient(kind, seed):
    problem = Problem(kind, 1, seed)
    weights = GRID * np.random.default_rng(seed).integers(-24, 24, (FEATURES, 4))
    descent, biases = plain_descent(weights), problem.biases.astype(np.float32)
    scratch = np.empty(4, np.float32), np.empty(len(biases), np.float32)
    log_linear._descend(descent, problem.tags, biases, problem.examples, np.array([0]), *scratch)
    gradient = finite_differences(problem.loss, weights)
    assert np.abs(gradient).max() > 0.01
    np.testing.assert_allclose(weights - descent.weights, gradient, atol=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_the_gradient_where_each_class_has_features_and_several_are_right(seed):
    """This is how edit scripts are trained."""
    random, right = np.random.default_rng(seed), np.array([1, 4])
    weights, features = GRID * random.integers(-64, 64, (9, 1)), random.integers(9, size=(6, 3))
    descent, errors = plain_descent(weights), weights[features, 0].sum(axis=1).astype(np.float32)
    find_errors(errors, right, 0)
    for row, error in zip(features, errors[:, None], strict=True):
        update(descent, row, np.ones(3, np.float32), error, 1.0, 0.0)
    gradient = finite_differences(lambda w: class_loss(w[features, 0].sum(axis=1), right), weights)
    np.testing.assert_allclose(weights - descent.weights, gradient, atol=1e-5)


@pytest.mark.parametrize("penalty", [0.5, 5.0])
@pytest.mark.parametrize("kind", TAG_SETS)
def test_it_reaches_the_optimum_that_newtons_method_finds(kind, penalty, monkeypatch):
    """The usual number of epochs stops short of it, on so few examples."""
    for name in ("EPOCHS", "MOST_EPOCHS"):
        monkeypatch.setattr(log_linear, name, 10_000)
    problem = Problem(kind, 30, 0)

    def gradient(point):
        return finite_differences(lambda w: problem.loss(w.reshape(FEATURES, 4), penalty), point)

    best = np.zeros(FEATURES * 4)
    nudges = 1e-3 * np.eye(len(best))
    for _ in range(4):
        slope = gradient(best)
        best -= np.linalg.solve(
            [(gradient(best + nudge) - slope) / 1e-3 for nudge in nudges], slope
        )
    assert np.abs(gradient(best)).max() < 1e-3
    best = best.reshape(FEATURES, 4)
    found = fit(problem.examples, problem.tags, problem.biases, penalty, np.random.default_rng(0))
    np.testing.assert_allclose(found, best, atol=0.03)
    assert problem.loss(found, penalty) == pytest.approx(problem.loss(best, penalty), rel=1e-3)
