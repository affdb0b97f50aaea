"""Which line ends end a sentence: those round headings and the items of lists."""

from typing import NamedTuple

import numpy as np

from tagger.runtime.kernels import helper
from tagger.tokenise import kinds
from tagger.tokenise.kinds import is_letters, is_lower, is_stop, is_upper
from tagger.tokenise.lists import (
    FIRST_LETTER,
    FIRST_NUMBER,
    NO_LABEL,
    is_bullet,
    label_at,
    mark_items,
)
from tagger.tokenise.pretokens import Pretokens, first_character, length_of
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
_HASH = ord("#")


class Line(NamedTuple):
    first: int
    last: int


@helper
def mark_layout(pretokens: Pretokens, statistics: WordStatistics) -> None:
    """Make those gaps PARAGRAPH, and give labels their kind, in place."""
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
    has_bullet = is_bullet(pretokens, line.first)
    has_sign = has_bullet or _has_hash(pretokens, line)
    if has_sign:
        pretokens.kinds[line.first] = kinds.LABEL
    return mark_items(pretokens, line.first + has_sign, line.last, statistics) or has_bullet


@helper
def _is_item(pretokens: Pretokens, line: Line, in_list: bool) -> bool:
    """A dash or a number may also come first in a line of wrapped prose."""
    first = line.first
    is_expected = (
        in_list or pretokens.kinds[first - 1] == kinds.COLON or _has_stop(pretokens, first - 1)
    )
    if is_bullet(pretokens, first):
        has_sibling = pretokens.gaps[line.last] == kinds.LINE and is_bullet(
            pretokens, line.last + 1
        )
        is_dash = pretokens.kinds[first] == kinds.DASH and not is_upper(pretokens.kinds[first + 1])
        return bool(is_expected or has_sibling or not is_dash)
    place, end = label_at(pretokens, first)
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
def _is_small_word(pretokens: Pretokens, pretoken: int) -> bool:
    return (
        is_lower(pretokens.kinds[pretoken]) and length_of(pretokens, pretoken) <= LONGEST_SMALL_WORD
    )


@helper
def _is_in_title_case(pretokens: Pretokens, line: Line) -> bool:
    for pretoken in range(line.first, line.last):
        if is_lower(pretokens.kinds[pretoken]) and not _is_small_word(pretokens, pretoken):
            return False
    return is_upper(pretokens.kinds[line.first]) and not is_lower(pretokens.kinds[line.last])
