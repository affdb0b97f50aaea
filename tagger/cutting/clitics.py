"""English clitics and contractions. They are closed classes, so a rule splits them.

A corpus decides only whether its language splits clitics at all. No word beside one has a say.
"""

import re

from tagger.cutting import kinds
from tagger.cutting.atoms import Atoms, is_among, keys_of, kind_after, kind_before
from tagger.cutting.habits import NAME, Habits, habit_of
from tagger.cutting.kinds import is_alphanumeric, is_letters, is_lower, is_number
from tagger.cutting.whole_words import WholeWords, longest_match
from tagger.runtime.arrays import Bytes, Ints
from tagger.runtime.kernels import helper, kernel
from tagger.text.characters import lower_case

CLITICS = ("n't", "'s", "'re", "'ve", "'ll", "'d", "'m")
FUSED = ("can not", "gon na", "got ta", "wan na")  # Each is written with no space.
# 'd is a clitic after a name or one of the first words here, and before one of the second.
# Elsewhere it is the ending of a verb, as in "lock'd".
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
_N, _S, _ZERO = map(ord, "ns0")
_INNER = (kinds.INNER_APOSTROPHE, kinds.INNER_HYPHEN, kinds.INNER_MARK, kinds.INNER_STOP)
_NO_HOST = (kinds.OPENER, kinds.DASH, kinds.COMMA, kinds.COLON)


@helper
def begins_clitic(atoms: Atoms, apostrophe: int) -> bool:
    """Whether the letters that touch this apostrophe are spelt and placed as a clitic is."""
    letters, before = apostrophe + 1, kind_before(atoms, apostrophe)
    if atoms.gaps[apostrophe] != kinds.NO_GAP or not is_among(
        atoms.keys[letters], _AFTER_APOSTROPHE
    ):
        return False
    last = 0 if before == kinds.BLANK else _letter_before(atoms, apostrophe)
    if is_among(atoms.keys[letters], _T):
        return last == _N
    if is_number(before):
        return last != _ZERO  # A decade, such as the 1980's, is a plural.
    if is_letters(before) or before in (kinds.CLITIC, kinds.ABBREVIATION_STOP, kinds.ADDRESS):
        return True
    # After a space or a mark, the apostrophe may instead open a quotation: the letter 's'.
    is_quoted = kind_after(atoms, letters) in (kinds.QUOTE, kinds.DASH)
    return is_lower(atoms.kinds[letters]) and not is_quoted and before not in _NO_HOST


@helper
def _letter_before(atoms: Atoms, atom: int) -> int:
    return lower_case(atoms.chars[atoms.starts[atom] - 1])


@kernel
def split_clitics(atoms: Atoms, habits: Habits, contractions: WholeWords, endings: Bytes) -> None:
    """Change `endings` so that each clitic ends a token of several words, as does a contraction."""
    for atom in range(len(endings)):
        kind = atoms.kinds[atom]
        if kind == kinds.CLITIC:
            first = atom - 1 - (kind_before(atoms, atom - 1) != kinds.BLANK)
            if _has_host(atoms, habits, first, atom):
                _join(atoms, first, atom, endings)
            else:
                endings[first:atom] = kinds.NOTHING
                endings[atom] -= kinds.SEVERAL * (endings[atom] > kinds.SENTENCE)
        elif kind == kinds.LAST_APOSTROPHE and _letter_before(atoms, atom) == _S:
            _join(atoms, atom - 1, atom, endings)  # The possessive of a plural.
        else:
            last = longest_match(atoms, contractions, atom)
            if last >= atom and _stands_apart(atoms, atom, last):
                # After a space comes the word that the contraction must have after it.
                _join(atoms, atom, last if atoms.gaps[atom] == kinds.NO_GAP else atom, endings)
                if atom:
                    endings[atom - 1] = max(endings[atom - 1], kinds.TOKEN)


@helper
def _has_host(atoms: Atoms, habits: Habits, host: int, clitic: int) -> bool:
    """Any word may have most clitics, but only some may have 'd, and only one 'm."""
    key = atoms.keys[host]
    if is_among(atoms.keys[clitic], _D):
        if atoms.gaps[clitic] == kinds.SPACE and is_among(atoms.keys[clitic + 1], _D_FOLLOWERS):
            return True
        return is_among(key, _D_HOSTS) or habit_of(habits, key) == NAME
    return is_among(key, _I) or not is_among(atoms.keys[clitic], _M)


@helper
def _stands_apart(atoms: Atoms, first: int, last: int) -> bool:
    """Whether these atoms are no part of a longer word, as *im* is of *im.txt*."""
    before, after = kind_before(atoms, first), kind_after(atoms, last)
    if is_letters(atoms.kinds[first]) and (is_number(before) or before in _INNER):
        return False
    if after in _INNER:
        return kind_after(atoms, last + 1) == kinds.CLITIC
    return not (is_alphanumeric(after) or after == kinds.CLITIC)


@helper
def _join(atoms: Atoms, first: int, last: int, endings: Bytes) -> None:
    """Whether the token also ends a sentence is still the model's decision."""
    endings[first:last] = kinds.NOTHING
    if endings[last] <= kinds.SENTENCE:
        endings[last] = max(endings[last], kinds.TOKEN) + kinds.SEVERAL
    if kind_after(atoms, last) == kinds.INNER_HYPHEN:
        endings[last + 1] = kinds.TOKEN
