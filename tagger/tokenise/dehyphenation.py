"""Characters that are no part of any word: colour codes, and the line end inside a broken word."""

from tagger.runtime.arrays import Bytes, Chars
from tagger.runtime.hashing import hash_span
from tagger.runtime.kernels import helper
from tagger.tokenise import kinds
from tagger.tokenise.kinds import is_letters, plain
from tagger.tokenise.pretokens import Pretokens, char_at, first_character, kind_before, length_of
from tagger.tokenise.word_statistics import LEADS_ON, UNKNOWN, WordStatistics, usage_of

LONGEST_ESCAPE = 64  # Characters of parameters.
_ESCAPE, _BRACKET, _PARENTHESIS, _B, _ZERO, _AT, _TILDE = map(ord, "\x1b[(B0@~")
_HYPHEN, _SOFT_HYPHEN = map(ord, "-\xad")
SHORTEST_PART = 3  # Of a compound. Shorter words are as often syllables.


@helper
def drop_escapes(chars: Chars, dropped: Bytes) -> bool:
    """Whether there is a terminal's escape sequence. If so, `dropped` [character] marks them."""
    is_present, count = False, 0
    for position in range(len(chars)):  # With no branch, this loop is vectorised.
        is_present |= chars[position] == _ESCAPE
    for position in range(len(chars) if is_present else 0):
        if chars[position] == _ESCAPE:
            count = _drop(dropped, position, _escape_end(chars, position), count)
    return count > 0


@helper
def _escape_end(chars: Chars, start: int) -> int:
    """Past a control sequence of ECMA-48, or the return to ASCII. It is `start` if neither."""
    opener, end = char_at(chars, start + 1), start + 2
    if opener == _PARENTHESIS and char_at(chars, end) == _B:
        return end + 1
    while end < start + 2 + LONGEST_ESCAPE and _ZERO <= char_at(chars, end) < _AT:
        end += 1
    return end + 1 if opener == _BRACKET and _AT <= char_at(chars, end) <= _TILDE else start


@helper
def drop_breaks(pretokens: Pretokens, statistics: WordStatistics, dropped: Bytes) -> bool:
    """Whether a word is broken over two lines. If so, `dropped` [character] marks such breaks."""
    count = 0
    for pretoken in range(len(pretokens.gaps)):
        if pretokens.gaps[pretoken] == kinds.LINE and is_letters(pretokens.kinds[pretoken + 1]):
            start = _break_start(pretokens, pretoken, statistics)
            count = _drop(dropped, start, pretokens.starts[pretoken + 1], count)
    return count > 0


@helper
def _drop(dropped: Bytes, start: int, end: int, count: int) -> int:
    """Returns the new count of characters. Most texts have none, and never clear `dropped`."""
    if start < end and not count:
        dropped[:] = 0
    dropped[start:end] = 1
    return count + end - start


@helper
def _break_start(pretokens: Pretokens, pretoken: int, statistics: WordStatistics) -> int:
    """Where the characters to drop begin, for the last pre-token of a line."""
    chars, following = pretokens.chars, pretoken + 1
    end, next_start = int(pretokens.ends[pretoken]), int(pretokens.starts[following])
    if chars[end - 1] == _SOFT_HYPHEN and is_letters(pretokens.kinds[pretoken]):
        return end - 1
    is_hyphen = (
        length_of(pretokens, pretoken) == 1
        and plain(first_character(pretokens, pretoken)) == _HYPHEN
    )
    if not (is_hyphen and is_letters(kind_before(pretokens, pretoken))):
        return next_start
    whole = hash_span(pretokens.keys[pretoken - 1], chars, next_start, pretokens.ends[following])
    if usage_of(statistics, whole) != UNKNOWN:
        return end - 1
    left, right = (
        usage_of(statistics, pretokens.keys[pretoken - 1]),
        usage_of(statistics, pretokens.keys[following]),
    )
    if (
        right == LEADS_ON and pretokens.gaps[following] == kinds.SPACE and left != UNKNOWN
    ):  # pre- and post-war
        return next_start
    is_long = (
        min(length_of(pretokens, pretoken - 1), length_of(pretokens, following)) >= SHORTEST_PART
    )
    is_compound = pretokens.kinds[following] == kinds.CAPITALISED or (
        is_long and left != UNKNOWN and right != UNKNOWN
    )
    return end if is_compound else end - 1
