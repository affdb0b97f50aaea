"""English clitics and contractions. They are closed classes, so a rule splits them.

A corpus decides only whether its language splits clitics at all. No word beside one has a say.
"""

import re

from tagger.runtime.arrays import Ints
from tagger.runtime.kernels import helper
from tagger.text.characters import lower_case
from tagger.tokenise import kinds
from tagger.tokenise.kinds import is_letters, is_lower, is_number
from tagger.tokenise.pretokens import Pretokens, is_among, keys_of, kind_after, kind_before
from tagger.tokenise.word_statistics import NAME, WordStatistics, usage_of

CLITICS = ("n't", "'s", "'re", "'ve", "'ll", "'d", "'m")
FUSED = ("can not", "gon na", "got ta", "wan na")  # Each is written with no space.
# 'd is a clitic after a name or one of the first words here, and before one of the second.
# Elsewhere it is the label of a verb, as in "lock'd".
_HOSTS_OF_D = """i you u he she it we they thou ye that this there here who what where when why how
    which one all someone somebody something anyone anybody anything everyone everybody everything
    nobody nothing"""
_AFTER_D = "have be been never better rather"


def in_each_case(word: str) -> list[str]:
    """As it is, with a capital, and in capitals."""
    return [word, re.sub(r"\w", lambda letter: letter[0].upper(), word, count=1), word.upper()]


def _keys(words: list[str]) -> Ints:
    return keys_of(" ".join(spelling for word in words for spelling in in_each_case(word)))


LAST_CLITIC = re.compile(f"(?<=.)(?:{'|'.join(CLITICS)}|(?<=s)')$")
FUSED_KEYS = _keys([word.replace(" ", "") for word in FUSED])
_AFTER_APOSTROPHE = _keys([clitic.partition("'")[2] for clitic in CLITICS])
_T, _D, _M, _I = (_keys([letter]) for letter in "tdmi")
_D_HOSTS, _D_FOLLOWERS = _keys(_HOSTS_OF_D.split()), keys_of(_AFTER_D)
_N, _ZERO = map(ord, "n0")
_NO_HOST = (kinds.OPENER, kinds.DASH, kinds.COMMA, kinds.COLON)


@helper
def begins_clitic(pretokens: Pretokens, apostrophe: int) -> bool:
    """Whether the letters that touch this apostrophe are spelt and placed as a clitic is."""
    letters, before = apostrophe + 1, kind_before(pretokens, apostrophe)
    if pretokens.gaps[apostrophe] != kinds.NO_GAP or not is_among(
        pretokens.keys[letters], _AFTER_APOSTROPHE
    ):
        return False
    last = 0 if before == kinds.BLANK else letter_before(pretokens, apostrophe)
    if is_among(pretokens.keys[letters], _T):
        return last == _N
    if is_number(before):
        return last != _ZERO  # A decade, such as the 1980's, is a plural.
    if is_letters(before) or before in (kinds.CLITIC, kinds.ABBREVIATION_STOP, kinds.ADDRESS):
        return True
    # After a space or a mark, the apostrophe may instead open a quotation: the letter 's'.
    is_quoted = kind_after(pretokens, letters) in (kinds.QUOTE, kinds.DASH)
    return is_lower(pretokens.kinds[letters]) and not is_quoted and before not in _NO_HOST


@helper
def letter_before(pretokens: Pretokens, pretoken: int) -> int:
    return lower_case(pretokens.chars[pretokens.starts[pretoken] - 1])


@helper
def has_host(pretokens: Pretokens, statistics: WordStatistics, host: int, clitic: int) -> bool:
    """Any word may have most clitics, but only some may have 'd, and only one 'm."""
    key = pretokens.keys[host]
    if is_among(pretokens.keys[clitic], _D):
        if pretokens.gaps[clitic] == kinds.SPACE and is_among(
            pretokens.keys[clitic + 1], _D_FOLLOWERS
        ):
            return True
        return is_among(key, _D_HOSTS) or usage_of(statistics, key) == NAME
    return is_among(key, _I) or not is_among(pretokens.keys[clitic], _M)
