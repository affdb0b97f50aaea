"""The first pass over a text: pre-tokens, rules and the boundary classifier."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tagger.model.spellings import Spellings, new_spellings
from tagger.runtime.arrays import Bytes, Chars, Ints
from tagger.runtime.kernels import helper, kernel
from tagger.text.characters import INVISIBLE_RANGES
from tagger.tokenise import kinds
from tagger.tokenise.boundary_classifier import Predictions, classify, splits_clitics
from tagger.tokenise.constraints import NO_WORDS, WholeWords, constrain, keep_whole
from tagger.tokenise.kinds import is_alphanumeric, kind_at
from tagger.tokenise.lines import drop_breaks, mark_dropped, mark_layout
from tagger.tokenise.model import Tables, TokeniserModel
from tagger.tokenise.pretokens import Pretokens, char_at, scan
from tagger.tokenise.punctuation import assign_roles
from tagger.tokenise.respelling import respelt, with_letter_keys
from tagger.tokenise.word_statistics import WordStatistics

# What is dropped from a text, in this order.
_ESCAPES, _FORMATS, _BREAKS = 1, 2, 3
LONGEST_ESCAPE = 64  # Characters of parameters.
_ESCAPE, _BRACKET, _PARENTHESIS, _B, _ZERO, _AT, _TILDE = map(ord, "\x1b[(B0@~")
_SOFT_HYPHEN, _NON_JOINER, _JOINER = map(ord, "\xad\u200c\u200d")


class Rows(NamedTuple):
    """The columns of a table of tokens, or of words, while it is being filled in."""

    starts: Ints
    ends: Ints
    flags: Bytes
    bounds: Ints


class Workspace(NamedTuple):
    """Room for tokenising a text of fewer characters than its arrays have items.

    It is for one thread at a time, and is kept, since making it takes longer than a sentence does.
    """

    starts: Ints  # These five are as in `Pretokens`.
    ends: Ints
    keys: Ints
    kinds: Bytes
    gaps: Bytes
    allowed: Bytes  # [pre-token] A bit for each label that the rules allow.
    dropped: Bytes  # [character]
    predictions: Predictions
    spellings: Spellings
    tokens: Rows  # These two are for `assemble`.
    pending: Ints


@dataclass(slots=True)  # It is quicker to make than a named tuple.
class FirstPass:
    """Its arrays are the workspace's, and so run on past what is counted here."""

    pretokens: Pretokens
    size: int  # How many pre-tokens there are,
    ambiguous: int  # and how many ambiguous boundaries.
    # If colour codes, format characters or the breaks in words were dropped, `pretokens.chars` is
    # what is left, and this is where each of those characters was.
    places: Ints | None
    spelt: Pretokens  # The same pre-tokens, as the models read them.


def new_workspace(characters: int) -> Workspace:
    size = characters + 1
    starts, ends, keys, ambiguous, token_starts, token_ends, bounds = np.empty((7, size), np.int64)
    pretoken_kinds, gaps, allowed, dropped, labels, flags = np.empty((6, size), np.uint8)
    predictions = Predictions(labels, ambiguous, np.empty((size, kinds.LABELS), np.float32))
    for_assembling = Rows(token_starts, token_ends, flags, bounds), np.empty(3 * size, np.int64)
    return Workspace(
        *(starts, ends, keys, pretoken_kinds, gaps, allowed, dropped),
        *(predictions, new_spellings(), *for_assembling),
    )


def first_pass(
    chars: Chars, model: TokeniserModel, by_line: bool, whole_words: WholeWords, room: Workspace
) -> FirstPass:
    """Find the pre-tokens of a text, and leave the classifier's predictions in `room`.

    With `by_line`, each line is a paragraph. None of `whole_words` is split.
    """
    places, dropped = None, 0
    typed = Pretokens(chars, room.starts, room.ends, room.keys, room.kinds, room.gaps)
    while (size := _find(typed, model.statistics, by_line, dropped, room.dropped)) < 0:
        kept, dropped = np.flatnonzero(room.dropped[: len(typed.chars)] == 0), -size
        typed = typed._replace(chars=typed.chars[kept])
        places = kept if places is None else places[kept]
    spelt = by_letters = typed
    if whole_words is not NO_WORDS:
        by_letters = with_letter_keys(typed, size, model.vocabulary.alphabet, room.spellings)
    if model.classifier.thresholds.uses_vocabulary:
        spelt = respelt(typed, size, model.vocabulary, model.statistics, room.spellings)
    ambiguous = _predict(
        spelt, size, model.tables, whole_words, by_letters, room.allowed, room.predictions
    )
    return FirstPass(typed, size, ambiguous, places, spelt)


@kernel
def _find(
    room: Pretokens, statistics: WordStatistics, by_line: bool, dropped: int, marks: Bytes
) -> int:
    """Fill in the pre-tokens of `room.chars` and their layout, and return how many there are.

    If there is something to drop that comes later than `dropped`, it marks the characters instead,
    and returns minus what they are.
    """
    chars, marks = room.chars, marks[: len(room.chars) + 1]
    if dropped < _ESCAPES and _drop_escapes(chars, marks):
        return -_ESCAPES
    if dropped < _FORMATS and _drop_formats(chars, marks):
        return -_FORMATS
    size = scan(room)
    pretokens = _first(room, size)
    if by_line:
        for place in range(size):
            pretokens.gaps[place] += pretokens.gaps[place] == kinds.LINE
    elif dropped < _BREAKS and drop_breaks(pretokens, statistics, marks):
        return -_BREAKS
    mark_layout(pretokens, statistics)
    return size


@kernel
def _predict(
    spelt: Pretokens,
    size: int,
    tables: Tables,
    whole_words: WholeWords,
    by_letters: Pretokens,
    allowed: Bytes,
    predictions: Predictions,
) -> int:
    """Apply the rules and the classifier, and return the number of ambiguous boundaries."""
    statistics, classifier, listed, contractions = tables
    pretokens, allowed = _first(spelt, size), allowed[:size]
    assign_roles(pretokens, listed)
    constrain(pretokens, statistics, listed, splits_clitics(classifier), contractions, allowed)
    if len(whole_words.are_words):
        keep_whole(_first(by_letters, size), whole_words, allowed)
    return classify(pretokens, classifier, statistics, allowed, predictions)


@helper
def _first(room: Pretokens, size: int) -> Pretokens:
    chars, starts, ends, keys, pretoken_kinds, gaps = room
    return Pretokens(
        chars, starts[:size], ends[:size], keys[:size], pretoken_kinds[:size], gaps[:size]
    )


@helper
def _drop_escapes(chars: Chars, dropped: Bytes) -> bool:
    """Whether there is a terminal's escape sequence. If so, `dropped` [character] marks them."""
    is_present, count = False, 0
    for position in range(len(chars)):  # With no branch, this loop is vectorised.
        is_present |= chars[position] == _ESCAPE
    for position in range(len(chars) if is_present else 0):
        if chars[position] == _ESCAPE:
            count = mark_dropped(dropped, position, _escape_end(chars, position), count)
    return count > 0


@helper
def _drop_formats(chars: Chars, dropped: Bytes) -> bool:
    """Whether a format character is outside any word or emoji. If so, `dropped` marks them all."""
    is_present, count = False, 0
    for position in range(len(chars)):  # With no branch, this loop is vectorised.
        is_present |= _is_invisible(chars[position]) | _is_joiner(chars[position])
    before, end = kinds.BLANK, 0  # The kind of the last visible character, and where the next is.
    for position in range(len(chars) if is_present else 0):
        char, kind = chars[position], kind_at(chars, position)
        if _is_joiner(char):  # It changes how the character before it is drawn.
            is_kept = before <= kinds.KATAKANA or before == kinds.EMOJI or before == kinds.MODIFIER
        elif _is_invisible(char):
            end = max(end, position)
            while _is_invisible(char_at(chars, end)) or _is_joiner(char_at(chars, end)):
                end += 1
            is_kept = is_alphanumeric(before) and is_alphanumeric(kind_at(chars, end))
        else:
            modifies = kind == kinds.MODIFIER and before != kinds.BLANK
            before, is_kept = before if modifies else kind, True
        if not is_kept:
            count = mark_dropped(dropped, position, position + 1, count)
    return count > 0


@helper
def _is_invisible(char: int) -> bool:
    found = False
    for first, last in INVISIBLE_RANGES:
        found |= (first <= char) & (char <= last)
    return found


@helper
def _is_joiner(char: int) -> bool:
    return (char == _SOFT_HYPHEN) | (char == _NON_JOINER) | (char == _JOINER)


@helper
def _escape_end(chars: Chars, start: int) -> int:
    """Past a control sequence of ECMA-48, or the return to ASCII. It is `start` if neither."""
    opener, end = char_at(chars, start + 1), start + 2
    if opener == _PARENTHESIS and char_at(chars, end) == _B:
        return end + 1
    while end < start + 2 + LONGEST_ESCAPE and _ZERO <= char_at(chars, end) < _AT:
        end += 1
    return end + 1 if opener == _BRACKET and _AT <= char_at(chars, end) <= _TILDE else start
