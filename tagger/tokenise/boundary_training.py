"""Training the boundary classifier, a logistic regression, on the counts of the rescoring HMM.

A case's relative frequencies are its fixed biases. So a label that the case never had, and that
the default rules do not give it, stays impossible whatever the features say.
"""

from functools import reduce

import numpy as np

from tagger.model.counts import BOUNDARY, Counts
from tagger.model.log_linear import Examples, fit
from tagger.model.tag_features import TagSet
from tagger.runtime.arrays import (
    Flags,
    Float32Matrix,
    FloatMatrix,
    Floats,
    IntMatrix,
    Ints,
    normalise,
    offsets,
    sum_by_index,
    to_bfloat16,
)
from tagger.runtime.hashing import distinct, mixed
from tagger.runtime.kernels import kernel
from tagger.runtime.named_tuples import for_kernels
from tagger.tokenise import kinds
from tagger.tokenise.boundary_classifier import (
    CASES,
    FEATURES,
    TELLING_FACTOR,
    Boundary,
    BoundaryClassifier,
    Thresholds,
    case_of,
    classifier_of,
    default_classifier,
    feature_key,
)
from tagger.tokenise.kinds import labels_of, spacings_of
from tagger.tokenise.pretokens import Pretokens
from tagger.tokenise.word_statistics import WordStatistics

USUAL_WEIGHT = 1.0  # The usual label counts for as much as this many boundaries of its case.
PENALTY, LEARNING_RATE = 0.7, 1.0
CASE_VALUE = 3.0  # The case is a feature too. With a larger value, the penalty holds it back less.


def learn_classifier(
    counts: Counts, vocabulary: Pretokens, statistics: WordStatistics, thresholds: Thresholds
) -> BoundaryClassifier:
    """`vocabulary` has a pre-token for each of the words of `counts`."""
    cases, features, labels, times = _boundaries(counts, vocabulary, statistics)
    totals = sum_by_index(cases * kinds.LABELS + labels, times, CASES * kinds.LABELS)
    totals = totals.reshape(CASES, kinds.LABELS)
    usual = _with_several(default_classifier().cases.astype(np.float64), totals)
    priors = normalise(totals + USUAL_WEIGHT * usual)
    varies = (priors.max(axis=1) < 1)[cases]  # Features make no difference to any other case.
    hashes = np.vstack([features, cases]).T[varies]
    firsts, numbers = distinct(hashes.ravel())
    weights = _weights(
        priors, cases[varies], numbers.reshape(hashes.shape), labels[varies], times[varies]
    )
    keys, factors = hashes.ravel()[firsts], np.exp(weights - weights.max(axis=1, keepdims=True))
    is_case = firsts % (FEATURES + 1) == FEATURES
    priors[keys[is_case]] *= factors[is_case] ** CASE_VALUE
    kept = ~is_case & (factors.min(axis=1) < TELLING_FACTOR)
    return classifier_of(
        to_bfloat16(normalise(priors)), keys[kept], to_bfloat16(factors[kept]), thresholds
    )


def _weights(
    priors: FloatMatrix, cases: Ints, features: IntMatrix, labels: Ints, times: Floats
) -> Float32Matrix:
    """[feature, label] From `priors` [case, label], and a row of the others for each boundary.

    To the trainer, a case is a coarse tag. Its possible labels are its tags, and the one tag
    feature of each is the label.
    """
    possible = priors > 0
    tags = TagSet(
        offsets(possible.sum(axis=1)), np.arange(possible.sum() + 1), possible.nonzero()[1]
    )
    values = np.ones(features.shape, np.float32)
    values[:, FEATURES] = CASE_VALUE
    right = possible.cumsum()[cases * kinds.LABELS + labels] - 1
    bounds = np.arange(len(cases) + 1) * (FEATURES + 1)
    examples = Examples(right, cases, times, bounds, features.ravel(), values.ravel())
    biases, random = np.log(priors[possible]), np.random.default_rng(0)
    weights = fit(
        examples, for_kernels(tags), biases, PENALTY, random, LEARNING_RATE, most_steps=None
    )
    return np.pad(weights, [(0, 0), (0, kinds.LABELS - weights.shape[1])])


def _with_several(usual: FloatMatrix, totals: FloatMatrix) -> FloatMatrix:
    """The default labels [case, label], with the corpus's share of multiword tokens.

    That share depends on a token's last pre-token, whatever comes next.
    """
    single = np.array([kinds.TOKEN, kinds.SENTENCE])
    by_left = totals.reshape(kinds.KIND_COUNT, -1, kinds.LABELS).sum(axis=1)
    shares = by_left[:, single + kinds.SEVERAL].sum(axis=1) / (by_left.sum(axis=1) + 1)
    moved = usual[:, single] * np.repeat(shares, CASES // kinds.KIND_COUNT)[:, None]
    usual[:, single] -= moved
    usual[:, single + kinds.SEVERAL] += moved
    return usual


def _boundaries(
    counts: Counts, vocabulary: Pretokens, statistics: WordStatistics
) -> tuple[Ints, IntMatrix, Ints, Floats]:
    """The case, features [feature, boundary], label and importance of each example."""
    windows, labels = counts.windows, labels_of(counts.tags)
    within = (windows.previous != BOUNDARY) & (windows.current != BOUNDARY)
    left, right = windows.previous[within], windows.current[within]
    tags, inside = counts.entry_tags[left], labels[windows.earlier_tags[within]] == kinds.NOTHING
    words = counts.entry_words[np.stack([left, right])]
    cases, features = np.empty(len(left), np.int64), np.empty((FEATURES, len(left)), np.int64)
    _describe(
        vocabulary, statistics, words, spacings_of(counts.tags)[tags], inside, cases, features
    )
    firsts, inverse = distinct(reduce(mixed, [*features, cases, labels[tags]]))
    times = sum_by_index(inverse, windows.counts[within])
    # One step for all of a common boundary's tokens would be noisy, so they take several.
    copies = np.ceil(np.sqrt(times)).astype(np.int64)
    firsts = firsts.repeat(copies)
    return cases[firsts], features[:, firsts], labels[tags[firsts]], (times / copies).repeat(copies)


@kernel
def _describe(
    vocabulary: Pretokens,
    statistics: WordStatistics,
    words: IntMatrix,
    spaced: Flags,
    inside: Flags,
    cases: Ints,
    features: IntMatrix,
) -> None:
    for place in range(len(cases)):
        boundary = Boundary(words[0, place], words[1, place], spaced[place], inside[place])
        cases[place] = case_of(vocabulary, statistics, boundary)
        for feature in range(FEATURES):
            features[feature, place] = feature_key(vocabulary, feature, boundary)
