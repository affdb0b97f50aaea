"""Keeping the words of a lexicon whole."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tagger.cutting import kinds
from tagger.cutting.atoms import Atoms, find_atoms
from tagger.cutting.kinds import is_letters, is_number, plain
from tagger.runtime.arrays import Bytes, Flags, Ints
from tagger.runtime.hashing import MISSING, SEED, Index, build_index, find, mix
from tagger.runtime.kernels import helper, kernel
from tagger.text.characters import code_points


class WholeWords(NamedTuple):
    beginnings: Index  # Each word up to the end of each of its atoms.
    are_words: Flags  # [beginning]


def whole_words(words: Iterable[str]) -> WholeWords:
    listed = {" ".join(word.split()) for word in words}
    # With both "no" and "no." listed, the stop is left to the model.
    kept = sorted(word for word in listed if not (word[-1:] == "." and word[:-1] in listed))
    atoms = find_atoms(code_points("\n\n".join(kept)))
    keys = np.empty(len(atoms.keys), np.int64)
    _hash_beginnings(atoms, keys)
    beginnings = np.unique(keys)
    return WholeWords(
        build_index(beginnings), np.isin(beginnings, keys[atoms.gaps == kinds.PARAGRAPH])
    )


@kernel
def _hash_beginnings(atoms: Atoms, keys: Ints) -> None:
    key = SEED
    for atom in range(len(keys)):
        keys[atom] = _with_atom(key, atoms, atom)
        key = SEED if atoms.gaps[atom] == kinds.PARAGRAPH else _with_gap(keys[atom], atoms, atom)


@helper
def _with_atom(key: int, atoms: Atoms, atom: int) -> int:
    kind = atoms.kinds[atom]
    if is_letters(kind) or kind in (kinds.CLITIC, kinds.FUSED):
        return mix(key, atoms.keys[atom])
    is_exact = is_number(kind)
    for char in atoms.chars[atoms.starts[atom] : atoms.ends[atom]]:
        key = mix(key, int(char) if is_exact else plain(char))
    return key


@helper
def _with_gap(key: int, atoms: Atoms, atom: int) -> int:
    return key if atoms.gaps[atom] == kinds.NO_GAP else mix(key, kinds.SPACE)


@kernel
def keep_whole(atoms: Atoms, words: WholeWords, endings: Bytes) -> None:
    """Change `endings` so that none of the words is cut. Of two that overlap, the first wins."""
    first = 0
    while first < len(endings):
        last = longest_match(atoms, words, first)
        if last >= first:
            is_unspaced = last > first and kinds.IDEOGRAPH <= atoms.kinds[first] <= kinds.KATAKANA
            for atom in range(first, last):
                endings[atom] = kinds.NOTHING
            if is_unspaced:  # Nothing else parts it from its neighbours.
                endings[last] = max(endings[last], kinds.TOKEN)
                if first:
                    endings[first - 1] = max(endings[first - 1], kinds.TOKEN)
            if endings[last] > kinds.SENTENCE and (
                first == 0 or endings[first - 1] != kinds.NOTHING
            ):
                endings[last] -= kinds.SEVERAL
        first = max(last, first) + 1


@helper
def longest_match(atoms: Atoms, words: WholeWords, first: int) -> int:
    """The last atom of the longest word that begins with the atom `first`, or MISSING."""
    key, last = SEED, MISSING
    for atom in range(first, len(atoms.gaps)):
        key = _with_atom(key, atoms, atom)
        beginning = find(words.beginnings, key)
        if beginning == MISSING:
            break
        last = atom if words.are_words[beginning] else last
        if atoms.gaps[atom] == kinds.PARAGRAPH:
            break
        key = _with_gap(key, atoms, atom)
    return last
