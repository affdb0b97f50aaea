"""The classifier of each label at a boundary, from just the two pre-tokens beside it.

They are those of the boundary's *case*, which is the kinds of the two pre-tokens and their spacing, times
a factor for each of its *features*, such as the word on the left.
"""

from typing import NamedTuple

import numpy as np

from tagger.model.vocabulary import hash_folded
from tagger.runtime.arrays import Bytes, Float32Matrix, Ints, frozen
from tagger.runtime.hashing import SEED, Index, build_index, home_of, mix
from tagger.runtime.kernels import helper, kernel
from tagger.tokenise import kinds
from tagger.tokenise.default_rules import usual_label
from tagger.tokenise.kinds import is_letters, is_mark, plain
from tagger.tokenise.pretokens import Pretokens, first_character
from tagger.tokenise.word_statistics import STARTS, WordStatistics, is_whole, usage_of

CASES = kinds.KIND_COUNT * kinds.KIND_COUNT * 2 * 2
# The features are the word on the left, its last letters, and the word on the right. The longest
# run of last letters may be all of a short word, and so is that word in any case.
_LAST_LETTERS = frozen([1, 3, 5, 7])
FEATURES = len(_LAST_LETTERS) + 2
LEFT_WORD, RIGHT_WORD = 0, FEATURES - 1
TELLING_FACTOR = 0.75  # A feature tells against the labels whose factors are below this.
OBJECTION_MASK = 2**17 - 1
WHOLE_CLITIC_SHARE = 0.1  # A corpus that splits clitics leaves fewer than this whole, by mistake.


# These belong to the word before them if that is an abbreviation.
_MAY_BE_PARTS = (kinds.WEAK_STOP, kinds.NUMBERING_STOP)
NO_PRETOKEN = -1  # After a paragraph. It stands for any small word.


class Thresholds(NamedTuple):
    """How a model uses its classifier."""

    sure_share: float = 0.95  # A label that is less likely than this leaves its boundary in doubt.
    # These are below 1 for a corpus that is more careless than most text. Outside notes, they
    # multiply the classifier of a sentence with no stop, and of several words with no apostrophe.
    stopless: float = 1.0
    fused: float = 1.0


THRESHOLDS = Thresholds()


class BoundaryClassifier(NamedTuple):
    cases: Float32Matrix  # [case, label]
    features: Index
    factors: Float32Matrix  # [feature, label] The largest in a row is 1.
    thresholds: Thresholds
    # These repeat the above, in a form that is quick to read.
    favourites: Bytes  # [case] Its likeliest label.
    objections: (
        Bytes  # [slot of a feature] A bit for each label that some such feature tells against.
    )


def classifier_of(
    cases: Float32Matrix, keys: Ints, factors: Float32Matrix, thresholds: Thresholds
) -> BoundaryClassifier:
    objections = np.zeros(OBJECTION_MASK + 1, np.uint8)
    bits = np.packbits(factors < TELLING_FACTOR, axis=1, bitorder="little")[:, 0]
    np.bitwise_or.at(objections, home_of(keys, OBJECTION_MASK), bits)
    favourites = cases.argmax(axis=1).astype(np.uint8)
    return BoundaryClassifier(cases, build_index(keys), factors, thresholds, favourites, objections)


class Boundary(NamedTuple):
    left: int
    right: int  # Or NO_ATOM.
    spaced: bool
    inside: bool  # The pre-token on the left does not begin its token.


@helper
def case_of(pretokens: Pretokens, statistics: WordStatistics, boundary: Boundary) -> int:
    right = (
        kinds.LOWER
        if boundary.right == NO_PRETOKEN
        else int(pretokens.kinds[np.uint64(boundary.right)])
    )
    has_capital = right in (kinds.CAPITALISED, kinds.INITIAL)
    if has_capital and usage_of(statistics, pretokens.keys[boundary.right]) == STARTS:
        right = kinds.STARTER
    left = int(pretokens.kinds[np.uint64(boundary.left)])
    if (
        right in _MAY_BE_PARTS
        and is_letters(left)
        and is_whole(statistics, pretokens.keys[boundary.left])
    ):
        left = kinds.WHOLE_WORD
    return _case_number(left, right, boundary.spaced, boundary.inside)


def splits_clitics(classifier: BoundaryClassifier) -> bool:
    """Whether the corpus makes several words of tokens such as *don't*, or has none of them."""
    as_one_word = classifier.cases[_case_number(kinds.CLITIC, kinds.LOWER, True, True), kinds.TOKEN]
    return bool(as_one_word < WHOLE_CLITIC_SHARE)


@helper
def _case_number(left: int, right: int, spaced: bool, inside: bool) -> int:
    return ((left * kinds.KIND_COUNT + right) * 2 + spaced) * 2 + inside


@helper
def feature_key(pretokens: Pretokens, feature: int, boundary: Boundary) -> int:
    left, right, spaced, inside = boundary
    if feature == RIGHT_WORD:
        key = SEED if right == NO_PRETOKEN else int(pretokens.keys[right])
        return mix(mix(key, _other_side(pretokens, left, spaced)), feature)
    key = int(pretokens.keys[np.uint64(left)])
    if feature != LEFT_WORD:
        start, end = pretokens.ends[left] - _LAST_LETTERS[feature - 1], pretokens.ends[left]
        is_wanted = start >= pretokens.starts[left] or feature == len(_LAST_LETTERS)
        if not (is_wanted and is_letters(pretokens.kinds[left])):
            return mix(SEED, feature)
        key = hash_folded(SEED, pretokens.chars[max(start, pretokens.starts[left]) : end])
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


def usual_classifier() -> BoundaryClassifier:
    """With no corpus, every case is sure."""
    cases = np.zeros((CASES, kinds.LABELS), np.float32)
    _fill_usual(cases)
    return classifier_of(cases, np.zeros(0, np.int64), cases[:0], THRESHOLDS)


@kernel
def _fill_usual(cases: Float32Matrix) -> None:
    for left in range(kinds.KIND_COUNT):
        for right in range(kinds.KIND_COUNT):
            for spaced in (False, True):
                for inside in (False, True):
                    label = usual_label(left, right, spaced, inside)
                    cases[_case_number(left, right, spaced, inside), label] = 1
