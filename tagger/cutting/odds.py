"""The odds of each ending at a joint, from just the two atoms beside it.

They are those of the joint's *case*, which is the kinds of the two atoms and their spacing, times
a factor for each of its *clues*, such as the word on the left.
"""

from typing import NamedTuple

import numpy as np

from tagger.cutting import kinds
from tagger.cutting.atoms import Atoms, first_character
from tagger.cutting.habits import STARTS, Habits, habit_of, is_whole
from tagger.cutting.kinds import is_letters, is_mark, plain
from tagger.cutting.usual import usual_ending
from tagger.model.vocabulary import hash_folded
from tagger.runtime.arrays import Bytes, Float32Matrix, Ints, frozen
from tagger.runtime.hashing import SEED, Index, build_index, home_of, mix
from tagger.runtime.kernels import helper, kernel

CASES = kinds.KIND_COUNT * kinds.KIND_COUNT * 2 * 2
# The clues are the word on the left, its last letters, and the word on the right. The longest
# run of last letters may be all of a short word, and so is that word in any case.
_LAST_LETTERS = frozen([1, 3, 5, 7])
CLUES = len(_LAST_LETTERS) + 2
LEFT_WORD, RIGHT_WORD = 0, CLUES - 1
TELLING_FACTOR = 0.75  # A clue tells against the endings whose factors are below this.
OBJECTION_MASK = 2**17 - 1
WHOLE_CLITIC_SHARE = 0.1  # A corpus that splits clitics leaves fewer than this whole, by mistake.


# These belong to the word before them if that is an abbreviation.
_MAY_BE_PARTS = (kinds.WEAK_STOP, kinds.NUMBERING_STOP)
NO_ATOM = -1  # After a paragraph. It stands for any small word.


class Leanings(NamedTuple):
    """How a model uses its odds."""

    sure_share: float = 0.95  # An ending that is less likely than this leaves its joint in doubt.
    # These are below 1 for a corpus that is more careless than most text. Outside notes, they
    # multiply the odds of a sentence with no stop, and of several words with no apostrophe.
    stopless: float = 1.0
    fused: float = 1.0


LEANINGS = Leanings()


class Odds(NamedTuple):
    cases: Float32Matrix  # [case, ending]
    clues: Index
    factors: Float32Matrix  # [clue, ending] The largest in a row is 1.
    leanings: Leanings
    # These repeat the above, in a form that is quick to read.
    favourites: Bytes  # [case] Its likeliest ending.
    objections: Bytes  # [slot of a clue] A bit for each ending that some such clue tells against.


def odds_of(cases: Float32Matrix, keys: Ints, factors: Float32Matrix, leanings: Leanings) -> Odds:
    objections = np.zeros(OBJECTION_MASK + 1, np.uint8)
    bits = np.packbits(factors < TELLING_FACTOR, axis=1, bitorder="little")[:, 0]
    np.bitwise_or.at(objections, home_of(keys, OBJECTION_MASK), bits)
    favourites = cases.argmax(axis=1).astype(np.uint8)
    return Odds(cases, build_index(keys), factors, leanings, favourites, objections)


class Joint(NamedTuple):
    left: int
    right: int  # Or NO_ATOM.
    spaced: bool
    inside: bool  # The atom on the left does not begin its token.


@helper
def case_of(atoms: Atoms, habits: Habits, joint: Joint) -> int:
    right = kinds.LOWER if joint.right == NO_ATOM else int(atoms.kinds[np.uint64(joint.right)])
    has_capital = right in (kinds.CAPITALISED, kinds.INITIAL)
    if has_capital and habit_of(habits, atoms.keys[joint.right]) == STARTS:
        right = kinds.STARTER
    left = int(atoms.kinds[np.uint64(joint.left)])
    if right in _MAY_BE_PARTS and is_letters(left) and is_whole(habits, atoms.keys[joint.left]):
        left = kinds.WHOLE_WORD
    return _case_number(left, right, joint.spaced, joint.inside)


def splits_clitics(odds: Odds) -> bool:
    """Whether the corpus makes several words of tokens such as *don't*, or has none of them."""
    as_one_word = odds.cases[_case_number(kinds.CLITIC, kinds.LOWER, True, True), kinds.TOKEN]
    return bool(as_one_word < WHOLE_CLITIC_SHARE)


@helper
def _case_number(left: int, right: int, spaced: bool, inside: bool) -> int:
    return ((left * kinds.KIND_COUNT + right) * 2 + spaced) * 2 + inside


@helper
def clue_key(atoms: Atoms, clue: int, joint: Joint) -> int:
    left, right, spaced, inside = joint
    if clue == RIGHT_WORD:
        key = SEED if right == NO_ATOM else int(atoms.keys[right])
        return mix(mix(key, _other_side(atoms, left, spaced)), clue)
    key = int(atoms.keys[np.uint64(left)])
    if clue != LEFT_WORD:
        start, end = atoms.ends[left] - _LAST_LETTERS[clue - 1], atoms.ends[left]
        is_wanted = start >= atoms.starts[left] or clue == len(_LAST_LETTERS)
        if not (is_wanted and is_letters(atoms.kinds[left])):
            return mix(SEED, clue)
        key = hash_folded(SEED, atoms.chars[max(start, atoms.starts[left]) : end])
    return mix(mix(key, _other_side(atoms, right, spaced)), CLUES * inside + clue)


@helper
def _other_side(atoms: Atoms, atom: int, spaced: bool) -> int:
    """What a clue knows of it: that there is a space, or a word, or which mark."""
    if spaced:
        return 0
    if atoms.kinds[atom] == kinds.NUMBERING_STOP:  # "No. 5" says nothing of "No. I won't."
        return 2
    is_spelt = is_mark(atoms.kinds[atom]) and atoms.keys[atom] != SEED
    return plain(first_character(atoms, atom)) if is_spelt else 1


def usual_odds() -> Odds:
    """With no corpus, every case is sure."""
    cases = np.zeros((CASES, kinds.ENDINGS), np.float32)
    _fill_usual(cases)
    return odds_of(cases, np.zeros(0, np.int64), cases[:0], LEANINGS)


@kernel
def _fill_usual(cases: Float32Matrix) -> None:
    for left in range(kinds.KIND_COUNT):
        for right in range(kinds.KIND_COUNT):
            for spaced in (False, True):
                for inside in (False, True):
                    ending = usual_ending(left, right, spaced, inside)
                    cases[_case_number(left, right, spaced, inside), ending] = 1
