"""Lines and lists: which line ends close a sentence, and which fall inside a word."""

from typing import NamedTuple

import numpy as np

from tagger.runtime.arrays import Bytes, frozen
from tagger.runtime.hashing import hash_span, hash_text
from tagger.runtime.kernels import helper
from tagger.text.characters import lower_case
from tagger.tokenise import kinds
from tagger.tokenise.kinds import is_letters, is_lower, is_stop, is_upper
from tagger.tokenise.pretokens import (
    Pretokens,
    first_character,
    is_among,
    is_sign,
    kind_before,
    length_of,
)
from tagger.tokenise.word_statistics import (
    LEADS_ON,
    NAME,
    STARTS,
    UNKNOWN,
    WordStatistics,
    usage_of,
)

USUAL_WIDTH = 50  # Prose is seldom wrapped to fewer characters than this.
SHORT_LINE = 0.8  # Of the width. With the next word, a wrapped line would be longer.
LONGEST_SMALL_WORD = 3  # Such as "of" and "the".

# The place of a label in its list. Letters count on from FIRST_LETTER.
NO_LABEL, FIRST_NUMBER, ROMAN, FIRST_LETTER = 0, 1, 500, 1_000

_ROMAN_NUMERALS = frozen(
    [*map(hash_text, "ii iii iv vi vii viii ix II III IV VI VII VIII IX".split())]
)
_STOP, _OPEN, _CLOSE, _STAR, _PLUS, _HASH, _ZERO, _A = map(ord, ".()*+#0a")
_HYPHEN, _SOFT_HYPHEN = map(ord, "-\xad")
SHORTEST_PART = 3  # Of a compound. Shorter words are as often syllables.


class Line(NamedTuple):
    first: int
    last: int


@helper
def mark_layout(pretokens: Pretokens, statistics: WordStatistics) -> None:
    """Make the line ends round headings and items PARAGRAPH, and give labels their kind."""
    line, begins_sentence, in_list = _line_from(pretokens, 0), True, False
    while line.first < len(pretokens.kinds):
        if line.first == 0 or pretokens.gaps[line.first - 1] == kinds.PARAGRAPH:
            in_list |= _mark_labels(pretokens, line, statistics)
        following = _line_from(pretokens, line.last + 1)
        if pretokens.gaps[line.last] == kinds.PARAGRAPH:
            in_list = False
        elif (
            _stands_alone(pretokens, line)
            or _stands_alone(pretokens, following)
            or _is_item(pretokens, following, in_list)
            or (begins_sentence and _is_heading(pretokens, line, following, statistics))
        ):
            pretokens.gaps[line.last] = kinds.PARAGRAPH
        begins_sentence = pretokens.gaps[line.last] == kinds.PARAGRAPH or _has_stop(
            pretokens, line.last
        )
        line = following


@helper
def _line_from(pretokens: Pretokens, first: int) -> Line:
    last = first
    while last < len(pretokens.gaps) and pretokens.gaps[np.uint64(last)] < kinds.LINE:
        last += 1
    return Line(first, last)


@helper
def _width(pretokens: Pretokens, line: Line) -> int:
    return int(pretokens.ends[line.last] - pretokens.starts[line.first])


@helper
def _has_stop(pretokens: Pretokens, last: int) -> bool:
    is_closed = last > 0 and pretokens.kinds[last] in (kinds.QUOTE, kinds.CLOSER)
    return is_stop(pretokens.kinds[last - is_closed])


@helper
def _has_hash(pretokens: Pretokens, line: Line) -> bool:
    return bool(
        first_character(pretokens, line.first) == _HASH
        and pretokens.gaps[line.first] == kinds.SPACE
    )


@helper
def _stands_alone(pretokens: Pretokens, line: Line) -> bool:
    """A Markdown heading, or a rule such as -----."""
    is_rule = line.first == line.last and pretokens.kinds[line.first] in (kinds.DASH, kinds.SYMBOL)
    return _has_hash(pretokens, line) or (is_rule and _width(pretokens, line) > 2)


@helper
def _mark_labels(pretokens: Pretokens, line: Line, statistics: WordStatistics) -> bool:
    """Returns whether the line is an item."""
    has_bullet = _is_bullet(pretokens, line.first)
    has_sign = has_bullet or _has_hash(pretokens, line)
    if has_sign:
        pretokens.kinds[line.first] = kinds.LABEL
    return _mark_items(pretokens, line.first + has_sign, line.last, statistics) or has_bullet


@helper
def _is_item(pretokens: Pretokens, line: Line, in_list: bool) -> bool:
    """A dash or a number may also come first in a line of wrapped prose."""
    first = line.first
    is_expected = (
        in_list or pretokens.kinds[first - 1] == kinds.COLON or _has_stop(pretokens, first - 1)
    )
    if _is_bullet(pretokens, first):
        has_sibling = pretokens.gaps[line.last] == kinds.LINE and _is_bullet(
            pretokens, line.last + 1
        )
        is_dash = pretokens.kinds[first] == kinds.DASH and not is_upper(pretokens.kinds[first + 1])
        return bool(is_expected or has_sibling or not is_dash)
    place, end = _label_at(pretokens, first)
    opens_list = place == FIRST_NUMBER or (place == FIRST_LETTER and is_upper(pretokens.kinds[end]))
    return bool(opens_list or (place != NO_LABEL and is_expected))


@helper
def _is_heading(
    pretokens: Pretokens, line: Line, following: Line, statistics: WordStatistics
) -> bool:
    """Whether a line that begins a sentence, and has no stop at its end, is all of one."""
    opening = following.first
    opening += opening < following.last and pretokens.kinds[opening] in (kinds.QUOTE, kinds.OPENER)
    kind = pretokens.kinds[opening]
    if (
        is_lower(kind)
        or kind > kinds.SYMBOL
        or not _may_end_heading(pretokens, line.last, statistics)
    ):
        return False
    usage = usage_of(statistics, pretokens.keys[opening])
    if usage == STARTS and opening == following.first:
        return True
    # Otherwise it must be too short to have been wrapped.
    width, needed = (
        _width(pretokens, following),
        _width(pretokens, line) + 1 + length_of(pretokens, opening),
    )
    last = following.last
    is_wrapped = pretokens.gaps[last] == kinds.LINE and is_lower(pretokens.kinds[last + 1])
    is_likely = (is_upper(kind) and usage != NAME) or pretokens.kinds[line.last] == kinds.COLON
    if not is_wrapped and (is_likely or _is_in_title_case(pretokens, line)):
        return needed < SHORT_LINE * max(width, USUAL_WIDTH)
    return bool(needed < SHORT_LINE * width and (is_likely or width > USUAL_WIDTH))


@helper
def _may_end_heading(pretokens: Pretokens, last: int, statistics: WordStatistics) -> bool:
    kind = pretokens.kinds[last]
    if not is_letters(kind):
        return not (kind in (kinds.COMMA, kinds.DASH, kinds.OPENER) or _has_stop(pretokens, last))
    usage = usage_of(statistics, pretokens.keys[last])
    return usage != LEADS_ON and not (usage == UNKNOWN and _is_small_word(pretokens, last))


@helper
def _is_small_word(pretokens: Pretokens, word: int) -> bool:
    return is_lower(pretokens.kinds[word]) and length_of(pretokens, word) <= LONGEST_SMALL_WORD


@helper
def _is_in_title_case(pretokens: Pretokens, line: Line) -> bool:
    for word in range(line.first, line.last):
        if is_lower(pretokens.kinds[word]) and not _is_small_word(pretokens, word):
            return False
    return is_upper(pretokens.kinds[line.first]) and not is_lower(pretokens.kinds[line.last])


@helper
def _is_bullet(pretokens: Pretokens, mark: int) -> bool:
    if pretokens.kinds[mark] == kinds.BULLET:
        return bool(pretokens.gaps[mark] < kinds.LINE)
    is_marker = pretokens.kinds[mark] == kinds.DASH or first_character(pretokens, mark) in (
        _STAR,
        _PLUS,
    )
    return bool(
        is_marker and length_of(pretokens, mark) == 1 and pretokens.gaps[mark] == kinds.SPACE
    )


@helper
def _label_at(pretokens: Pretokens, first: int) -> tuple[int, int]:
    """The place of a label such as 2. or (b), or NO_LABEL; and the pre-token after it."""
    first += first_character(pretokens, first) == _OPEN and pretokens.gaps[first] == kinds.NO_GAP
    kind, place, end = pretokens.kinds[first], NO_LABEL, first + 1
    if kind == kinds.SMALL_NUMBER:
        for char in pretokens.chars[pretokens.starts[first] : pretokens.ends[first]]:
            place = 10 * place + (char - _ZERO) % 16
    elif kind in (kinds.SMALL_LETTER, kinds.INITIAL):
        place = FIRST_LETTER + lower_case(first_character(pretokens, first)) - _A
    elif is_among(pretokens.keys[first], _ROMAN_NUMERALS):
        place = ROMAN
    for char in (_STOP, _CLOSE):
        touches = pretokens.gaps[end - 1] == kinds.NO_GAP
        end += touches and is_sign(pretokens, end, char)
    return (place if end > first + 1 and pretokens.gaps[end - 1] == kinds.SPACE else NO_LABEL), end


@helper
def _mark_items(pretokens: Pretokens, first: int, last: int, statistics: WordStatistics) -> bool:
    """Whether these pre-tokens begin with a label. Any further items among them are parted."""
    place, end = _label_at(pretokens, first)
    if place == NO_LABEL:
        return False
    _mark_stop(pretokens, end)
    closing = pretokens.keys[end - 1]
    for item in range(end + 1, last if is_upper(pretokens.kinds[end]) else 0):
        if pretokens.gaps[item - 1] != kinds.SPACE:
            continue
        other, end = _label_at(pretokens, item)
        is_next = other == place + 1 or (other == ROMAN and place >= ROMAN)
        is_alike = is_next and pretokens.keys[end - 1] == closing and is_upper(pretokens.kinds[end])
        if is_alike and usage_of(statistics, pretokens.keys[item - 1]) != LEADS_ON:
            pretokens.gaps[item - 1], place = kinds.PARAGRAPH, other
            _mark_stop(pretokens, end)
    return True


@helper
def _mark_stop(pretokens: Pretokens, end: int) -> None:
    """Of the label before `end`. A letter keeps its stop, since it may be someone's initial."""
    for mark in range(max(end - 2, 1), end):
        if pretokens.kinds[mark] == kinds.STOP:
            is_letter = (
                is_letters(pretokens.kinds[mark - 1]) and length_of(pretokens, mark - 1) == 1
            )
            pretokens.kinds[mark] = kinds.TITLE_STOP if is_letter else kinds.LABEL


@helper
def drop_breaks(pretokens: Pretokens, statistics: WordStatistics, dropped: Bytes) -> bool:
    """Whether a word is broken over two lines. If so, `dropped` [character] marks such breaks."""
    count = 0
    for last in range(len(pretokens.gaps)):
        if pretokens.gaps[last] == kinds.LINE and is_letters(pretokens.kinds[last + 1]):
            start = _break_start(pretokens, last, statistics)
            count = mark_dropped(dropped, start, pretokens.starts[last + 1], count)
    return count > 0


@helper
def mark_dropped(dropped: Bytes, start: int, end: int, count: int) -> int:
    """Returns the new count of characters. Most texts have none, and never clear `dropped`."""
    if start < end and not count:
        dropped[:] = 0
    dropped[start:end] = 1
    return count + end - start


@helper
def _break_start(pretokens: Pretokens, last: int, statistics: WordStatistics) -> int:
    """Where the characters to drop begin, for the last pre-token of a line."""
    chars, following = pretokens.chars, last + 1
    end, next_start = int(pretokens.ends[last]), int(pretokens.starts[following])
    if chars[end - 1] == _SOFT_HYPHEN and is_letters(pretokens.kinds[last]):
        return end - 1
    if not (is_sign(pretokens, last, _HYPHEN) and is_letters(kind_before(pretokens, last))):
        return next_start
    whole = hash_span(pretokens.keys[last - 1], chars, next_start, pretokens.ends[following])
    if usage_of(statistics, whole) != UNKNOWN:
        return end - 1
    left = usage_of(statistics, pretokens.keys[last - 1])
    right = usage_of(statistics, pretokens.keys[following])
    if right == LEADS_ON and pretokens.gaps[following] == kinds.SPACE and left != UNKNOWN:
        return next_start  # pre- and post-war
    is_long = min(length_of(pretokens, last - 1), length_of(pretokens, following)) >= SHORTEST_PART
    is_compound = pretokens.kinds[following] == kinds.CAPITALISED or (
        is_long and left != UNKNOWN and right != UNKNOWN
    )
    return end if is_compound else end - 1
