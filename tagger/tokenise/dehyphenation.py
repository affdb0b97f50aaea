"""Characters that are no part of any word: colour codes, and the line end inside a broken word."""

import re

from tagger.runtime.arrays import Chars, Flags
from tagger.runtime.hashing import hash_span
from tagger.runtime.kernels import helper, kernel
from tagger.text.characters import to_text
from tagger.tokenise import kinds
from tagger.tokenise.kinds import is_letters, plain
from tagger.tokenise.pretokens import Pretokens, first_character, kind_before, length_of
from tagger.tokenise.word_statistics import LEADS_ON, UNKNOWN, WordStatistics, usage_of

ESCAPE = 0x1B
_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]{0,64}[@-~]|\(B)")
_HYPHEN, _SOFT_HYPHEN = map(ord, "-\xad")
SHORTEST_PART = 3  # Of a compound. Shorter words are as often syllables.


def drop_escapes(chars: Chars, dropped: Flags) -> None:
    for match in _ESCAPE_SEQUENCE.finditer(to_text(chars)):
        dropped[match.start() : match.end()] = True


@kernel
def drop_breaks(pretokens: Pretokens, statistics: WordStatistics, dropped: Flags) -> int:
    """Mark the line ends inside words, with any hyphen that is there only for one. Counts them."""
    count = 0
    for pretoken in range(len(pretokens.gaps)):
        if pretokens.gaps[pretoken] == kinds.LINE and is_letters(pretokens.kinds[pretoken + 1]):
            start = _break_start(pretokens, pretoken, statistics)
            for position in range(start, pretokens.starts[pretoken + 1]):
                dropped[position] = True
            count += start < pretokens.starts[pretoken + 1]
    return count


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
