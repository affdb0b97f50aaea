"""The rules that are sure. They narrow the labels that a boundary may take, before any model.

A set of labels is a byte, with a bit for each.
"""

import numpy as np

from tagger.runtime.arrays import Bytes, frozen
from tagger.runtime.kernels import helper
from tagger.tokenise import kinds
from tagger.tokenise.clitics import has_host, letter_before
from tagger.tokenise.kinds import (
    LABELS,
    NOTHING,
    SENTENCE,
    SEVERAL,
    TOKEN,
    ends_sentence,
    is_alphanumeric,
    is_letters,
    is_number,
    is_stop,
)
from tagger.tokenise.pretokens import Pretokens, kind_after, kind_before
from tagger.tokenise.whole_words import WholeWords, longest_match
from tagger.tokenise.word_statistics import WordStatistics

ANY_LABEL = (1 << LABELS) - 1
_JOINS = 1 << NOTHING
_ENDS_TOKEN = ANY_LABEL - _JOINS
_ENDS_WORDS = 1 << TOKEN + SEVERAL | 1 << SENTENCE + SEVERAL
_NOT_WORDS = ANY_LABEL - _ENDS_WORDS
_GOES_ON = ANY_LABEL - (1 << SENTENCE | 1 << SENTENCE + SEVERAL)
_INNER = (kinds.INNER_APOSTROPHE, kinds.INNER_HYPHEN, kinds.INNER_MARK, kinds.INNER_STOP)
_S = ord("s")


def _nearest(allowed: int, label: int) -> int:
    """The allowed label that agrees best on whether a sentence ends, and then on several words."""
    return min(
        range(LABELS),
        key=lambda other: (
            not allowed >> other & 1,
            ends_sentence(other) != ends_sentence(label),
            (other > SENTENCE) != (label > SENTENCE),
            (other == NOTHING) != (label == NOTHING),
        ),
    )


# [set of labels, label] The label itself if it is allowed, or else the one that takes its share.
NEAREST = frozen(
    [[_nearest(allowed, label) for label in range(LABELS)] for allowed in range(ANY_LABEL + 1)],
    np.uint8,
)


@helper
def constrain(
    pretokens: Pretokens,
    statistics: WordStatistics,
    splits_clitics: bool,
    contractions: WholeWords,
    whole_words: WholeWords,
    allowed: Bytes,
) -> None:
    """Fill in `allowed` [pre-token], the set of labels of the boundary after each."""
    allowed[:] = ANY_LABEL
    for pretoken in range(len(allowed)):
        if splits_clitics:
            _split_clitic(pretokens, statistics, contractions, pretoken, allowed)
        if pretokens.kinds[pretoken] >= kinds.BULLET:
            _keep_in_sentence(pretokens, pretoken, allowed)
    if len(whole_words.are_words):
        _keep_whole(pretokens, whole_words, allowed)


@helper
def _narrow(allowed: Bytes, pretoken: int, labels: int) -> None:
    """Of two rules that leave no label between them, the later holds."""
    both = allowed[pretoken] & labels
    allowed[pretoken] = both if both else labels


@helper
def _keep_in_sentence(pretokens: Pretokens, mark: int, allowed: Bytes) -> None:
    """No sentence is just a list's label or an abbreviation, or leaves its closing marks behind."""
    kind = pretokens.kinds[mark]
    if kind in (kinds.TRAILER, kinds.FINAL_TRAILER):
        _narrow(allowed, mark - 1, _GOES_ON)
    elif kind in (kinds.LABEL, kinds.BULLET, kinds.SPACED_DOT):
        _narrow(allowed, mark, _GOES_ON)
    elif kind in (kinds.TITLE_STOP, kinds.ABBREVIATION_STOP):
        first = mark - 1
        while kind_before(pretokens, first) == kinds.INNER_STOP:
            first -= 2
        if _follows_sentence(pretokens, first):
            _narrow(allowed, mark, _GOES_ON)


@helper
def _follows_sentence(pretokens: Pretokens, pretoken: int) -> bool:
    if pretoken == 0 or pretokens.gaps[pretoken - 1] == kinds.PARAGRAPH:
        return True
    previous = pretokens.kinds[pretoken - 1]
    return is_stop(previous) or previous in (kinds.TRAILER, kinds.FINAL_TRAILER)


@helper
def _split_clitic(
    pretokens: Pretokens,
    statistics: WordStatistics,
    contractions: WholeWords,
    pretoken: int,
    allowed: Bytes,
) -> None:
    """A clitic ends a token of several words, and so does a contraction that begins here."""
    kind = pretokens.kinds[pretoken]
    if kind == kinds.CLITIC:
        first = pretoken - 1 - (kind_before(pretokens, pretoken - 1) != kinds.BLANK)
        if has_host(pretokens, statistics, first, pretoken):
            _join_words(pretokens, first, pretoken, allowed)
        else:
            allowed[first:pretoken] = _JOINS
            _narrow(allowed, pretoken, _NOT_WORDS)
    elif kind == kinds.LAST_APOSTROPHE and letter_before(pretokens, pretoken) == _S:
        _join_words(pretokens, pretoken - 1, pretoken, allowed)  # The possessive of a plural.
    else:
        last = longest_match(pretokens, contractions, pretoken)
        if last >= pretoken and _stands_apart(pretokens, pretoken, last):
            # After a space comes the word that the contraction must have after it.
            last = last if pretokens.gaps[pretoken] == kinds.NO_GAP else pretoken
            _join_words(pretokens, pretoken, last, allowed)
            if pretoken:
                _narrow(allowed, pretoken - 1, _ENDS_TOKEN)


@helper
def _stands_apart(pretokens: Pretokens, first: int, last: int) -> bool:
    """Whether these pre-tokens are no part of a longer word, as *im* is of *im.txt*."""
    before, after = kind_before(pretokens, first), kind_after(pretokens, last)
    if is_letters(pretokens.kinds[first]) and (is_number(before) or before in _INNER):
        return False
    if after in _INNER:
        return kind_after(pretokens, last + 1) == kinds.CLITIC
    return not (is_alphanumeric(after) or after == kinds.CLITIC)


@helper
def _join_words(pretokens: Pretokens, first: int, last: int, allowed: Bytes) -> None:
    """Make one token of several words. Whether it ends a sentence is left to the model."""
    allowed[first:last] = _JOINS
    _narrow(allowed, last, _ENDS_WORDS)
    if kind_after(pretokens, last) == kinds.INNER_HYPHEN:
        allowed[last + 1] = 1 << TOKEN


@helper
def _keep_whole(pretokens: Pretokens, words: WholeWords, allowed: Bytes) -> None:
    """None of the words is split. Of two that overlap, the first wins."""
    first = 0
    while first < len(allowed):
        last = longest_match(pretokens, words, first)
        if last >= first:
            allowed[first:last] = _JOINS
            if last > first and kinds.IDEOGRAPH <= pretokens.kinds[first] <= kinds.KATAKANA:
                _narrow(allowed, last, _ENDS_TOKEN)  # Nothing else parts it from its neighbours.
                if first:
                    _narrow(allowed, first - 1, _ENDS_TOKEN)
            before = kind_before(pretokens, first)
            if not (is_alphanumeric(before) or before in _INNER):  # It is not the t of don't.
                _narrow(allowed, last, _NOT_WORDS)
        first = max(last, first) + 1
