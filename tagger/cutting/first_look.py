"""A first look at every joint, by its odds. It leaves the HMM only those that are in doubt."""

from typing import Any, NamedTuple

import numpy as np

from tagger.cutting import kinds
from tagger.cutting.atoms import Atoms
from tagger.cutting.habits import Habits
from tagger.cutting.kinds import is_stop
from tagger.cutting.odds import (
    CLUES,
    LEFT_WORD,
    NO_ATOM,
    OBJECTION_MASK,
    RIGHT_WORD,
    Joint,
    Leanings,
    Odds,
    case_of,
    clue_key,
)
from tagger.runtime.arrays import Bytes, Float32Matrix, Float32s, Ints
from tagger.runtime.hashing import MISSING, find, home_of
from tagger.runtime.kernels import helper, kernel

PLAIN_SHARE = 0.99
# The odds of a sentence with no stop, or of a token of several words, come out too low by this.
EAGERNESS = 4.0
LONGEST_NOTE = 150  # Atoms.
_CLOSING = (kinds.TRAILER, kinds.FINAL_TRAILER, kinds.ABBREVIATION_STOP, kinds.COLON, kinds.COMMA)


class Verdicts(NamedTuple):
    endings: Bytes  # [atom] The likeliest.
    doubts: Ints  # The atoms whose endings are in doubt,
    shares: Float32Matrix  # and for each of them the probability of each ending.


def first_look(atoms: Atoms, odds: Odds, habits: Habits) -> Verdicts:
    size = len(atoms.kinds)
    endings, doubts = np.empty(size, np.uint8), np.empty(size, np.int64)
    shares = np.empty((size + 1, kinds.ENDINGS), np.float32)
    count = _look(atoms, odds, habits, Verdicts(endings, doubts, shares))
    return Verdicts(endings, doubts[:count], shares[:count])


@kernel
def _look(atoms: Atoms, odds: Odds, habits: Habits, verdicts: Verdicts) -> int:
    count, first = 0, 0
    while first < len(atoms.gaps):
        last = first
        while atoms.gaps[np.uint64(last)] != kinds.PARAGRAPH:
            last += 1
        count = _look_at_paragraph(atoms, odds, habits, first, last, verdicts, count)
        first = last + 1
    return count


@helper
def _look_at_paragraph(
    atoms: Atoms, odds: Odds, habits: Habits, first: int, last: int, verdicts: Verdicts, count: int
) -> int:
    """Returns the new count of doubts."""
    sure = odds.leanings.sure_share
    leanings = Leanings(sure, 1.0, 1.0) if _is_note(atoms, first, last) else odds.leanings
    inside, may_differ = False, False  # The joint before this one may yet go the other way.
    for left in range(first, last + 1):
        spaced = atoms.gaps[np.uint64(left)] != kinds.NO_GAP
        joint = Joint(left, left + 1 if left < last else NO_ATOM, spaced, inside)
        case = np.uint64(case_of(atoms, habits, joint))
        if not may_differ and _is_plain(atoms, odds, case, joint, leanings.stopless):
            favourite = odds.favourites[case]
            verdicts.endings[np.uint64(left)], inside = favourite, favourite == kinds.NOTHING
            continue
        shares, others = verdicts.shares[count], verdicts.shares[count + 1]
        _weigh(atoms, odds, habits, joint, leanings, shares)
        if may_differ:
            _weigh(
                atoms, odds, habits, Joint(left, joint.right, spaced, not inside), leanings, others
            )
            for ending in range(kinds.ENDINGS):
                shares[ending] = (shares[ending] + others[ending]) / 2
        best = 0
        for ending in range(kinds.ENDINGS):
            best = ending if shares[ending] > shares[best] else best
        verdicts.endings[left], verdicts.doubts[count] = best, left
        count += shares[best] < sure and left < last
        inside = best == kinds.NOTHING
        may_differ = 1 - sure < shares[kinds.NOTHING] < sure
    return count


@helper
def _is_note(atoms: Atoms, first: int, last: int) -> bool:
    """A short paragraph with no punctuation at its end. Its writer may have left off others."""
    kind = atoms.kinds[last]
    return last - first < LONGEST_NOTE and not (is_stop(kind) or kind in _CLOSING)


@helper
def _is_plain(atoms: Atoms, odds: Odds, case: Any, joint: Joint, stopless: float) -> bool:
    """Whether its case nearly always goes one way, and the words beside it do not object."""
    favourite = odds.favourites[case]
    is_stopless = joint.spaced and atoms.kinds[np.uint64(joint.left)] < kinds.ELLIPSIS
    is_cautious = is_stopless and favourite == kinds.TOKEN
    if (1 - odds.cases[case, favourite]) * (stopless if is_cautious else 1.0) > 1 - PLAIN_SHARE:
        return False
    objections = _objections(atoms, odds, LEFT_WORD, joint)
    if not joint.spaced:
        objections |= _objections(atoms, odds, RIGHT_WORD, joint)
    return not objections >> favourite & 1


@helper
def _objections(atoms: Atoms, odds: Odds, clue: int, joint: Joint) -> int:
    return int(odds.objections[np.uint64(home_of(clue_key(atoms, clue, joint), OBJECTION_MASK))])


@helper
def _weigh(
    atoms: Atoms, odds: Odds, habits: Habits, joint: Joint, leanings: Leanings, shares: Float32s
) -> None:
    """Fill in the probability of each ending."""
    case = case_of(atoms, habits, joint)
    for ending in range(kinds.ENDINGS):
        shares[ending] = odds.cases[case, ending]
    if atoms.kinds[joint.left] < kinds.ELLIPSIS:
        shares[kinds.SENTENCE] *= EAGERNESS * leanings.stopless
        for ending in range(kinds.TOKEN + kinds.SEVERAL, kinds.ENDINGS):
            shares[ending] *= EAGERNESS * leanings.fused
    for clue in range(CLUES):
        row = find(odds.clues, clue_key(atoms, clue, joint))
        for ending in range(kinds.ENDINGS if row != MISSING else 0):
            shares[ending] *= odds.factors[row, ending]
    total = np.float32(0)
    for ending in range(kinds.ENDINGS):
        total += shares[ending]
    for ending in range(kinds.ENDINGS):
        shares[ending] /= total
