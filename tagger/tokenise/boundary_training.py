"""Estimating the boundary classifier from the counts of the rescoring HMM, by iterative scaling.

A label that a case never had, and that the default rules do not give it, stays impossible. This is
counting and dividing, so it has none of the noise that `log_linear`'s stochastic steps would add,
which loses sentence ends in English.
"""

import numpy as np

from tagger.model.counts import BOUNDARY, Counts
from tagger.runtime.arrays import (
    Flags,
    FloatMatrix,
    IntMatrix,
    Ints,
    normalise,
    sum_by_index,
    to_bfloat16,
)
from tagger.runtime.hashing import distinct, mixed
from tagger.runtime.kernels import kernel
from tagger.tokenise import kinds
from tagger.tokenise.boundary_classifier import (
    CASES,
    FEATURES,
    SECOND_WORD,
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
from tagger.tokenise.unpunctuated import second_word_factors, was_unpunctuated
from tagger.tokenise.word_statistics import WordStatistics

USUAL_WEIGHT = 1.0  # The usual label counts for as much as this many boundaries of its case.
FEATURE_WEIGHT = 0.4  # A feature is taken to have been met, and to have been expected, this often.
UNPUNCTUATED_FEATURE_WEIGHT = 2.0  # No word then settles a boundary by itself.
ROUNDS = 3


def learn_classifier(
    counts: Counts, vocabulary: Pretokens, statistics: WordStatistics, thresholds: Thresholds
) -> BoundaryClassifier:
    """`vocabulary` has a pre-token for each of the words of `counts`."""
    cases, features, met = _boundaries(counts, vocabulary, statistics)
    totals = _totals(cases, met, CASES)
    usual = USUAL_WEIGHT * _with_several(default_classifier().cases.astype(np.float64), totals)
    priors = normalise(totals + usual)
    varies = (priors.max(axis=1) < 1)[cases]  # Features make no difference to any other case.
    cases, features, met = cases[varies], features[:, varies], met[varies]
    firsts, numbers = zip(*map(distinct, features), strict=True)
    tables, shares = [np.ones((len(first), kinds.LABELS)) for first in firsts], priors[cases]
    is_unpunctuated = was_unpunctuated(counts)
    weight = UNPUNCTUATED_FEATURE_WEIGHT if is_unpunctuated else FEATURE_WEIGHT
    for _ in range(ROUNDS):
        for table, rows in zip(tables, numbers, strict=True):
            _scale(table, rows, met, shares, weight, weight * table)
        _scale(priors, cases, met, shares, usual, USUAL_WEIGHT * normalise(priors))
    keys = [hashes[first] for hashes, first in zip(features, firsts, strict=True)]
    if is_unpunctuated:
        tables.append(second_word_factors(counts))
        keys.append(mixed(vocabulary.keys, SECOND_WORD))
    factors = np.concatenate(tables)
    factors /= factors.max(axis=1, keepdims=True)
    kept = factors.min(axis=1) < TELLING_FACTOR
    return classifier_of(
        to_bfloat16(normalise(priors)),
        np.concatenate(keys)[kept],
        to_bfloat16(factors[kept]),
        thresholds,
    )


def _scale(
    table: FloatMatrix,
    rows: Ints,
    met: FloatMatrix,
    shares: FloatMatrix,
    prior_met: FloatMatrix | float,
    prior_expected: FloatMatrix,
) -> None:
    """Multiply each cell by how often its label was met, over how often it is expected.

    Boundary `i` uses the row `rows[i]`, and `shares[i]` is kept in proportion to its probabilities.
    """
    expected = shares * (met.sum(axis=1) / shares.sum(axis=1))[:, None]
    above = _totals(rows, met, len(table)) + prior_met
    below = _totals(rows, expected, len(table)) + prior_expected
    change = np.divide(above, below, out=np.ones_like(above), where=below > 0)
    table *= change
    shares *= change[rows]


def _totals(rows: Ints, values: FloatMatrix, size: int) -> FloatMatrix:
    return np.stack([sum_by_index(rows, column, size) for column in values.T], axis=1)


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
) -> tuple[Ints, IntMatrix, FloatMatrix]:
    """For each window: its case, its features [feature, window], and its count of each label."""
    windows, labels = counts.windows, labels_of(counts.tags)
    within = (windows.previous != BOUNDARY) & (windows.current != BOUNDARY)
    left, right = windows.previous[within], windows.current[within]
    tags, inside = counts.entry_tags[left], labels[windows.earlier_tags[within]] == kinds.NOTHING
    words = counts.entry_words[np.stack([left, right])]
    cases, features = np.empty(len(left), np.int64), np.empty((FEATURES, len(left)), np.int64)
    _describe(
        vocabulary, statistics, words, spacings_of(counts.tags)[tags], inside, cases, features
    )
    return cases, features, np.eye(kinds.LABELS)[labels[tags]] * windows.counts[within, None]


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
