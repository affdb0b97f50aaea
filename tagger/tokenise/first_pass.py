"""A first look at every boundary, by its classifier. It leaves the HMM only those that are in doubt."""

from typing import Any, NamedTuple

import numpy as np

from tagger.runtime.arrays import Bytes, Float32Matrix, Float32s, Ints
from tagger.runtime.hashing import MISSING, find, home_of
from tagger.runtime.kernels import helper, kernel
from tagger.tokenise import kinds
from tagger.tokenise.boundary_classifier import (
    FEATURES,
    LEFT_WORD,
    NO_PRETOKEN,
    OBJECTION_MASK,
    RIGHT_WORD,
    Boundary,
    BoundaryClassifier,
    Thresholds,
    case_of,
    feature_key,
)
from tagger.tokenise.kinds import is_stop
from tagger.tokenise.pretokens import Pretokens
from tagger.tokenise.word_statistics import WordStatistics

PLAIN_SHARE = 0.99
# The classifier of a sentence with no stop, or of a token of several words, come out too low by this.
EAGERNESS = 4.0
LONGEST_NOTE = 150  # Pretokens.
_CLOSING = (kinds.TRAILER, kinds.FINAL_TRAILER, kinds.ABBREVIATION_STOP, kinds.COLON, kinds.COMMA)


class Predictions(NamedTuple):
    labels: Bytes  # [pre-token] The likeliest.
    ambiguous: Ints  # The pre-tokens whose labels are in doubt,
    shares: Float32Matrix  # and for each of them the probability of each label.


def first_pass(
    pretokens: Pretokens, classifier: BoundaryClassifier, statistics: WordStatistics
) -> Predictions:
    size = len(pretokens.kinds)
    labels, ambiguous = np.empty(size, np.uint8), np.empty(size, np.int64)
    shares = np.empty((size + 1, kinds.LABELS), np.float32)
    count = _look(pretokens, classifier, statistics, Predictions(labels, ambiguous, shares))
    return Predictions(labels, ambiguous[:count], shares[:count])


@kernel
def _look(
    pretokens: Pretokens,
    classifier: BoundaryClassifier,
    statistics: WordStatistics,
    predictions: Predictions,
) -> int:
    count, first = 0, 0
    while first < len(pretokens.gaps):
        last = first
        while pretokens.gaps[np.uint64(last)] != kinds.PARAGRAPH:
            last += 1
        count = _look_at_paragraph(
            pretokens, classifier, statistics, first, last, predictions, count
        )
        first = last + 1
    return count


@helper
def _look_at_paragraph(
    pretokens: Pretokens,
    classifier: BoundaryClassifier,
    statistics: WordStatistics,
    first: int,
    last: int,
    predictions: Predictions,
    count: int,
) -> int:
    """Returns the new count of ambiguous boundaries."""
    sure = classifier.thresholds.sure_share
    thresholds = (
        Thresholds(sure, 1.0, 1.0) if _is_note(pretokens, first, last) else classifier.thresholds
    )
    inside, may_differ = False, False  # The boundary before this one may yet go the other way.
    for left in range(first, last + 1):
        spaced = pretokens.gaps[np.uint64(left)] != kinds.NO_GAP
        boundary = Boundary(left, left + 1 if left < last else NO_PRETOKEN, spaced, inside)
        case = np.uint64(case_of(pretokens, statistics, boundary))
        if not may_differ and _is_plain(pretokens, classifier, case, boundary, thresholds.stopless):
            favourite = classifier.favourites[case]
            predictions.labels[np.uint64(left)], inside = favourite, favourite == kinds.NOTHING
            continue
        shares, others = predictions.shares[count], predictions.shares[count + 1]
        _weigh(pretokens, classifier, statistics, boundary, thresholds, shares)
        if may_differ:
            _weigh(
                pretokens,
                classifier,
                statistics,
                Boundary(left, boundary.right, spaced, not inside),
                thresholds,
                others,
            )
            for label in range(kinds.LABELS):
                shares[label] = (shares[label] + others[label]) / 2
        best = 0
        for label in range(kinds.LABELS):
            best = label if shares[label] > shares[best] else best
        predictions.labels[left], predictions.ambiguous[count] = best, left
        count += shares[best] < sure and left < last
        inside = best == kinds.NOTHING
        may_differ = 1 - sure < shares[kinds.NOTHING] < sure
    return count


@helper
def _is_note(pretokens: Pretokens, first: int, last: int) -> bool:
    """A short paragraph with no punctuation at its end. Its writer may have left off others."""
    kind = pretokens.kinds[last]
    return last - first < LONGEST_NOTE and not (is_stop(kind) or kind in _CLOSING)


@helper
def _is_plain(
    pretokens: Pretokens,
    classifier: BoundaryClassifier,
    case: Any,
    boundary: Boundary,
    stopless: float,
) -> bool:
    """Whether its case nearly always goes one way, and the words beside it do not object."""
    favourite = classifier.favourites[case]
    is_stopless = boundary.spaced and pretokens.kinds[np.uint64(boundary.left)] < kinds.ELLIPSIS
    is_cautious = is_stopless and favourite == kinds.TOKEN
    if (1 - classifier.cases[case, favourite]) * (
        stopless if is_cautious else 1.0
    ) > 1 - PLAIN_SHARE:
        return False
    objections = _objections(pretokens, classifier, LEFT_WORD, boundary)
    if not boundary.spaced:
        objections |= _objections(pretokens, classifier, RIGHT_WORD, boundary)
    return not objections >> favourite & 1


@helper
def _objections(
    pretokens: Pretokens, classifier: BoundaryClassifier, feature: int, boundary: Boundary
) -> int:
    return int(
        classifier.objections[
            np.uint64(home_of(feature_key(pretokens, feature, boundary), OBJECTION_MASK))
        ]
    )


@helper
def _weigh(
    pretokens: Pretokens,
    classifier: BoundaryClassifier,
    statistics: WordStatistics,
    boundary: Boundary,
    thresholds: Thresholds,
    shares: Float32s,
) -> None:
    """Fill in the probability of each label."""
    case = case_of(pretokens, statistics, boundary)
    for label in range(kinds.LABELS):
        shares[label] = classifier.cases[case, label]
    if pretokens.kinds[boundary.left] < kinds.ELLIPSIS:
        shares[kinds.SENTENCE] *= EAGERNESS * thresholds.stopless
        for label in range(kinds.TOKEN + kinds.SEVERAL, kinds.LABELS):
            shares[label] *= EAGERNESS * thresholds.fused
    for feature in range(FEATURES):
        row = find(classifier.features, feature_key(pretokens, feature, boundary))
        for label in range(kinds.LABELS if row != MISSING else 0):
            shares[label] *= classifier.factors[row, label]
    total = np.float32(0)
    for label in range(kinds.LABELS):
        total += shares[label]
    for label in range(kinds.LABELS):
        shares[label] /= total
