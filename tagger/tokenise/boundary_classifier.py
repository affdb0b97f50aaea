"""The boundary classifier: the probability of each label, from the two pre-tokens at a boundary.

It is a log-linear model. A label's probability is that in the boundary's *case*, which is the kinds
of the two pre-tokens and their spacing, times a factor for each *feature*, such as the word on the
left. Default rules give the label of a case that a corpus lacks.
"""

from math import prod
from typing import NamedTuple

import numpy as np

from tagger.runtime.arrays import Bytes, FlagMatrix, Float32Matrix, Float32s, Ints, frozen
from tagger.runtime.hashing import MISSING, SEED, Index, build_index, find, home_of, mix
from tagger.runtime.kernels import helper, kernel, select
from tagger.text.characters import lower_case
from tagger.tokenise import kinds
from tagger.tokenise.constraints import ANY_LABEL, NEAREST
from tagger.tokenise.kinds import (
    is_alphanumeric,
    is_letters,
    is_lower,
    is_mark,
    is_stop,
    is_upper,
    plain,
)
from tagger.tokenise.pretokens import Pretokens, first_character
from tagger.tokenise.word_statistics import STARTS, WordStatistics, is_whole, usage_of

_CASE_SHAPE = kinds.KIND_COUNT, kinds.KIND_COUNT, 2, 2  # Left, right, spaced, inside.
CASES = prod(_CASE_SHAPE)
# The features are the word on the left, its last letters, and the word on the right. The longest
# run of last letters may be all of a short word, and so is that word in any case.
_LAST_LETTERS = frozen([1, 3, 5, 7])
FEATURES = len(_LAST_LETTERS) + 2
LEFT_WORD, RIGHT_WORD = 0, FEATURES - 1
SECOND_WORD = FEATURES  # The next on the right. Only a model of an unpunctuated corpus has it.
TELLING_FACTOR = 0.75  # A feature tells against the labels whose factors are below this.
FILTER_MASK = 2**17 - 1
WHOLE_CLITIC_SHARE = 0.1  # A corpus that splits clitics leaves fewer than this whole, by mistake.
PLAIN_SHARE = 0.99  # With a label this likely in its case, only the words at a boundary count.
# The odds of a sentence with no stop, or of a token of several words, come out too low by this.
UNMARKED_FACTOR = 4.0
LONGEST_NOTE = 150  # Pre-tokens.
_CLOSING = (kinds.TRAILER, kinds.FINAL_TRAILER, kinds.ABBREVIATION_STOP, kinds.COLON, kinds.COMMA)
# These belong to the word before them if that is an abbreviation.
_MAY_BE_PARTS = (kinds.WEAK_STOP, kinds.NUMBERING_STOP)
NO_PRETOKEN = -1  # After a paragraph. It stands for any small word.

_NEVER_FIRST = (
    *(kinds.COMMA, kinds.COLON, kinds.ELLIPSIS, kinds.PAUSE, kinds.SPACED_DOT),
    *(kinds.STOP, kinds.EXCLAMATION, kinds.FINAL, kinds.TRAILER, kinds.FINAL_TRAILER),
)


class Thresholds(NamedTuple):
    """How a model uses its classifier."""

    sure_share: float = 0.95  # A boundary is ambiguous unless one label is this likely.
    # These are below 1 for a corpus that is more careless than most text. Outside notes, they
    # multiply the odds of a sentence with no stop, and of several words with no apostrophe.
    stopless: float = 1.0
    fused: float = 1.0
    # This is set for an unpunctuated corpus. A note is then any paragraph with fewer full stops
    # than this for each pre-token.
    fewest_stops: float = 0.0
    # Whether it reads a text in the corpus's spelling, and splits tokens into words that it knows.
    uses_vocabulary: bool = False


THRESHOLDS = Thresholds(uses_vocabulary=True)


class BoundaryClassifier(NamedTuple):
    cases: Float32Matrix  # [case, label]
    features: Index
    factors: Float32Matrix  # [feature, label] The largest in a row is 1.
    thresholds: Thresholds
    # These repeat the above, in a form that is quick to read.
    likeliest: Bytes  # [case] Its likeliest label.
    are_plain: FlagMatrix  # [in a note, case] It nearly always has that label.
    # [slot of a feature] A Bloom filter, with a bit for each label that the feature tells against.
    opposed: Bytes


def classifier_of(
    cases: Float32Matrix, keys: Ints, factors: Float32Matrix, thresholds: Thresholds
) -> BoundaryClassifier:
    opposed = np.zeros(FILTER_MASK + 1, np.uint8)
    bits = np.packbits(factors < TELLING_FACTOR, axis=1, bitorder="little")[:, 0]
    np.bitwise_or.at(opposed, home_of(keys, FILTER_MASK), bits)
    likeliest = cases.argmax(axis=1).astype(np.uint8)
    left, _, spaced, _ = np.unravel_index(np.arange(CASES), _CASE_SHAPE)
    is_stopless = (spaced == 1) & (left < kinds.ELLIPSIS) & (likeliest == kinds.TOKEN)
    others = (1 - cases.max(axis=1)) * np.where(is_stopless, [[thresholds.stopless], [1.0]], 1.0)
    are_plain = others <= 1 - PLAIN_SHARE
    index = build_index(keys)
    return BoundaryClassifier(cases, index, factors, thresholds, likeliest, are_plain, opposed)


class Boundary(NamedTuple):
    left: int
    right: int  # Or NO_PRETOKEN.
    spaced: bool
    inside: bool  # The pre-token on the left does not begin its token.


@helper
def case_of(pretokens: Pretokens, statistics: WordStatistics, boundary: Boundary) -> int:
    """The number of a boundary's case. The word statistics refine two of the kinds."""
    is_last = boundary.right == NO_PRETOKEN
    right = kinds.LOWER if is_last else int(pretokens.kinds[np.uint64(boundary.right)])
    has_capital = right in (kinds.CAPITALISED, kinds.INITIAL)
    if has_capital and usage_of(statistics, pretokens.keys[boundary.right]) == STARTS:
        right = kinds.STARTER
    left = int(pretokens.kinds[np.uint64(boundary.left)])
    may_be_abbreviation = right in _MAY_BE_PARTS and is_letters(left)
    if may_be_abbreviation and is_whole(statistics, pretokens.keys[boundary.left]):
        left = kinds.WHOLE_WORD
    return _case_number(left, right, boundary.spaced, boundary.inside)


@helper
def splits_clitics(classifier: BoundaryClassifier) -> bool:
    """Whether the corpus makes several words of tokens such as *don't*, or has none of them."""
    as_one_word = classifier.cases[_case_number(kinds.CLITIC, kinds.LOWER, True, True), kinds.TOKEN]
    return bool(as_one_word < WHOLE_CLITIC_SHARE)


@helper
def _case_number(left: int, right: int, spaced: bool, inside: bool) -> int:
    return ((left * kinds.KIND_COUNT + right) * 2 + spaced) * 2 + inside


@helper
def feature_key(pretokens: Pretokens, feature: int, boundary: Boundary) -> int:
    """The hash of one of the FEATURES features of a boundary."""
    left, right, spaced, inside = boundary
    if feature == RIGHT_WORD:
        key = SEED if right == NO_PRETOKEN else int(pretokens.keys[right])
        return mix(mix(key, _other_side(pretokens, left, spaced)), feature)
    key = int(pretokens.keys[np.uint64(left)])
    if feature != LEFT_WORD:
        if not is_letters(pretokens.kinds[left]):
            return mix(SEED, feature)
        size, start, end = _LAST_LETTERS[feature - 1], pretokens.starts[left], pretokens.ends[left]
        is_wanted = (end - size >= start) | (feature == len(_LAST_LETTERS))
        key = SEED
        for position in range(end - size, end):  # A loop of fixed length is easy to predict.
            char = pretokens.chars[np.uint64(max(position, start))]
            key = select(position < start, key, mix(key, lower_case(char)))
        key = mix(mix(key, _other_side(pretokens, right, spaced)), FEATURES * inside + feature)
        return select(is_wanted, key, mix(SEED, feature))
    return mix(mix(key, _other_side(pretokens, right, spaced)), FEATURES * inside + feature)


@helper
def _other_side(pretokens: Pretokens, pretoken: int, spaced: bool) -> int:
    """What a feature knows of it: that there is a space, or a word, or which mark."""
    if spaced:
        return 0
    if pretokens.kinds[pretoken] == kinds.NUMBERING_STOP:  # "No. 5" says nothing of "No. I won't."
        return 2
    is_spelt = is_mark(pretokens.kinds[pretoken]) and pretokens.keys[pretoken] != SEED
    return plain(first_character(pretokens, pretoken)) if is_spelt else 1


def default_classifier() -> BoundaryClassifier:
    """That of the default rules alone. Every case is sure."""
    cases = np.zeros((CASES, kinds.LABELS), np.float32)
    _fill_defaults(cases)
    return classifier_of(cases, np.zeros(0, np.int64), cases[:0], Thresholds())


@kernel
def _fill_defaults(cases: Float32Matrix) -> None:
    for left in range(kinds.KIND_COUNT):
        for right in range(kinds.KIND_COUNT):
            for spaced in (False, True):
                for inside in (False, True):
                    label = _default_label(left, right, spaced, inside)
                    cases[_case_number(left, right, spaced, inside), label] = 1


class Predictions(NamedTuple):
    labels: Bytes  # [pre-token] The likeliest label of the boundary after it.
    ambiguous: Ints  # The pre-tokens whose likeliest labels are not sure,
    shares: Float32Matrix  # and for each of them the probability of each label.


@helper
def classify(
    pretokens: Pretokens,
    classifier: BoundaryClassifier,
    statistics: WordStatistics,
    allowed: Bytes,
    predictions: Predictions,
) -> int:
    """Fill in `predictions`, and return the number of ambiguous boundaries.

    `allowed` [pre-token] has a bit for each label that the rules leave to the boundary after it.
    `predictions` has room for every pre-token, and a spare row of `shares`.
    """
    count, last, sure = 0, -1, classifier.thresholds.sure_share
    thresholds, are_plain = classifier.thresholds, classifier.are_plain[0]
    inside, is_open = False, False  # The boundary before this one may yet go the other way.
    for left in range(len(allowed)):
        if left > last:
            last, inside, is_open = left, False, False
            while pretokens.gaps[np.uint64(last)] != kinds.PARAGRAPH:
                last += 1
            is_note = _is_note(pretokens, left, last, classifier.thresholds.fewest_stops)
            thresholds = (
                Thresholds(sure, 1.0, 1.0, 0.0, False) if is_note else classifier.thresholds
            )
            are_plain = classifier.are_plain[int(is_note)]
        place = np.uint64(left)
        spaced, choices = pretokens.gaps[place] != kinds.NO_GAP, allowed[place]
        boundary = Boundary(left, left + 1 if left < last else NO_PRETOKEN, spaced, inside)
        case = np.uint64(case_of(pretokens, statistics, boundary))
        best, is_decided = int(classifier.likeliest[case]), choices & (choices - 1) == 0
        is_plain = are_plain[case] and not is_open
        if (is_plain and not _is_opposed(pretokens, classifier, boundary, best)) or is_decided:
            if choices != ANY_LABEL:
                best = int(NEAREST[choices, best])
            predictions.labels[place], inside = best, best == kinds.NOTHING
            is_open = False
            continue
        shares, others = predictions.shares[count], predictions.shares[count + 1]
        _probabilities(pretokens, classifier, statistics, boundary, thresholds, shares)
        if is_open:
            flipped = Boundary(left, boundary.right, spaced, not inside)
            _probabilities(pretokens, classifier, statistics, flipped, thresholds, others)
            for label in range(kinds.LABELS):
                shares[label] = (shares[label] + others[label]) / 2
        # A label that the rules exclude passes its share to the nearest that they allow.
        for label in range(kinds.LABELS if choices != ANY_LABEL else 0):
            share, shares[label] = shares[label], 0
            shares[NEAREST[choices, label]] += share
        best = 0
        for label in range(kinds.LABELS):
            best = label if shares[label] > shares[best] else best
        predictions.labels[left], predictions.ambiguous[count] = best, left
        count += shares[best] < sure and left < last
        inside = best == kinds.NOTHING
        is_open = 1 - sure < shares[kinds.NOTHING] < sure
    return count


@helper
def _is_note(pretokens: Pretokens, first: int, last: int, fewest_stops: float) -> bool:
    """A short paragraph with no punctuation at its end. Its writer may have left off others."""
    if fewest_stops:
        stops = 0
        for place in range(first, last + 1):
            stops += pretokens.kinds[place] in (kinds.STOP, kinds.FINAL)
        return stops < fewest_stops * (last + 1 - first)
    kind = pretokens.kinds[last]
    return last - first < LONGEST_NOTE and not (is_stop(kind) or kind in _CLOSING)


@helper
def _is_opposed(
    pretokens: Pretokens, classifier: BoundaryClassifier, boundary: Boundary, label: int
) -> bool:
    """Whether a word beside the boundary may tell against a label."""
    opposed = _opposed_by(classifier, feature_key(pretokens, LEFT_WORD, boundary))
    if not boundary.spaced:
        opposed |= _opposed_by(classifier, feature_key(pretokens, RIGHT_WORD, boundary))
    return opposed >> label & 1 != 0


@helper
def _opposed_by(classifier: BoundaryClassifier, key: int) -> int:
    return int(classifier.opposed[np.uint64(home_of(key, FILTER_MASK))])


@helper
def _probabilities(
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
        shares[kinds.SENTENCE] *= UNMARKED_FACTOR * thresholds.stopless
        for label in range(kinds.TOKEN + kinds.SEVERAL, kinds.LABELS):
            shares[label] *= UNMARKED_FACTOR * thresholds.fused
    right, looks_ahead = boundary.right, classifier.thresholds.fewest_stops > 0
    has_second = looks_ahead and right != NO_PRETOKEN and pretokens.gaps[right] != kinds.PARAGRAPH
    for feature in range(FEATURES + has_second):
        if feature == SECOND_WORD:
            key = mix(pretokens.keys[right + 1], SECOND_WORD)
        else:
            key = feature_key(pretokens, feature, boundary)
        row = find(classifier.features, key) if _opposed_by(classifier, key) else MISSING
        for label in range(kinds.LABELS if row != MISSING else 0):
            shares[label] *= classifier.factors[row, label]
    total = np.float32(0)
    for label in range(kinds.LABELS):
        total += shares[label]
    for label in range(kinds.LABELS):
        shares[label] /= total


@helper
def _default_label(left: int, right: int, spaced: bool, inside: bool) -> int:
    """The label of a case in most languages. It stands until a corpus shows otherwise."""
    if not spaced and _binds(left, right):
        return kinds.NOTHING
    if left == kinds.CLITIC and inside:
        return kinds.TOKEN + kinds.SEVERAL
    if right in _NEVER_FIRST:
        return kinds.TOKEN
    ends_sentence = _parts_sentences(left, right, inside) if spaced else _parts_anyway(left, right)
    return kinds.SENTENCE if ends_sentence else kinds.TOKEN


@helper
def _binds(left: int, right: int) -> bool:
    if left in kinds.INNER_KINDS or right in kinds.INNER_KINDS or left == kinds.PREFIX:
        return True
    if right in (kinds.WEAK_STOP, kinds.NUMBERING_STOP):
        return is_letters(left)
    if right in (kinds.TITLE_STOP, kinds.ABBREVIATION_STOP):
        return True
    return is_alphanumeric(left) and is_alphanumeric(right)


@helper
def _parts_anyway(left: int, right: int) -> bool:
    """Even with no space between the sentences."""
    is_final = left in (kinds.FINAL, kinds.FINAL_TRAILER, kinds.TIGHT_STOP)
    return is_final or (left == kinds.EXCLAMATION and is_upper(right))


@helper
def _parts_sentences(left: int, right: int, inside: bool) -> bool:
    if left == kinds.FINAL_TRAILER or right == kinds.BULLET:
        return True
    if left == kinds.TRAILER:  # “Why?” she asked.
        return not is_lower(right) and right != kinds.DASH
    if left == kinds.EMOJI:
        return is_upper(right)
    if left in (kinds.ELLIPSIS, kinds.ABBREVIATION_STOP) or (inside and left == kinds.STOP):
        return right == kinds.STARTER
    if left in (kinds.SERIES_STOP, kinds.NUMBERING_STOP, kinds.WEAK_STOP):
        return not inside
    return is_stop(left) and right != kinds.EMOJI
