"""Leaving out of the lattice the words that cannot affect its best path.

After the coarse pass, or under a given coarse tag, most words have one candidate. A step looks two
words back, so a word that is three or more from any choice multiplies every path alike.
"""

import numpy as np

from tagger.decode.lattice import Lattice, close_columns
from tagger.model.states import CLEARS, KEEPS, SETS
from tagger.runtime.arrays import Ints
from tagger.runtime.kernels import helper, select, signed

REACH = 2
IN_LATTICE = -1
_EITHER = 1 << CLEARS | 1 << SETS


@helper
def leave_out_unambiguous(lattice: Lattice, length: int, states: Ints) -> int:
    """Take out the words that are beyond REACH of any choice.

    Returns how many remain. `states` gets IN_LATTICE for those, and each other word's one state.
    """
    bounds, candidates = lattice.column_bounds, lattice.candidates
    # Each value that the bit of memory may have is a bit of `may_be`.
    may_be, last_choice = 1 << CLEARS, -REACH - 1
    for word in range(length):
        first, end = signed(bounds[word + 1]), signed(bounds[word + 2])
        candidate = candidates[np.uint64(first)]
        effects = 1 << candidate["effect"] | 1 << candidates[np.uint64(end - 1)]["effect"]
        for middle in range(first + 1, end - 1):
            effects |= 1 << candidates[np.uint64(middle)]["effect"]
        may_be = effects & _EITHER | select(effects & 1 << KEEPS, may_be, 0)
        is_choice = (end - first > 1) | (may_be == _EITHER)
        # A word that stays may come after some that go, so it states the bit outright.
        candidate["effect"] = select(is_choice, candidate["effect"], may_be >> SETS)
        last_choice = select(is_choice, word, last_choice)
        ahead = min(word + REACH + 1, length)
        is_near = (word - last_choice <= REACH) | (bounds[ahead + 1] - first > ahead - word)
        states[word] = select(is_near, IN_LATTICE, signed(candidate["state"]))
    count, size = 0, 1
    for word in range(length):
        first, end, stays = bounds[word + 1], bounds[word + 2], states[word] == IN_LATTICE
        candidates[np.uint64(size)], bounds[count + 1] = candidates[first], size
        for other in range(1, signed(end - first)):
            candidates[np.uint64(size + other)] = candidates[np.uint64(first + other)]
        count, size = count + stays, size + select(stays, signed(end - first), 0)
    close_columns(lattice, count, size)
    return count


@helper
def put_back_unambiguous(path: Ints, states: Ints) -> None:
    """Complete `states` with the `path` through the lattice."""
    taken = 0
    for word in range(len(states)):
        stayed = states[word] == IN_LATTICE
        states[word], taken = select(stayed, path[np.uint64(taken)], states[word]), taken + stayed
