"""63-bit hashes of strings, and an index over them: a kernel's stand-in for `dict`.

Two strings with one hash count as the same. Among a million words, the chance that a given new
word does so is one in ten million million.
"""

from typing import NamedTuple

import numpy as np

from tagger.arrays import Chars, Ints, frozen
from tagger.kernels import helper, prefetch

SEED = 0x2545F4914F6CDD1D
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # The golden ratio, which spreads bits upwards.
SLOT_SHIFT = 31  # The high bits are the well-mixed ones.
ONE = np.uint64(1)
MISSING = -1
NO_CHARACTER = 1 << 32  # Sets whatever else is mixed into a string's hash apart from more string.


@helper
def mix(key: int, value: int) -> int:
    return int(np.int64((np.uint64(key ^ value) * MULTIPLIER) >> ONE))


@helper
def hash_span(key: int, chars: Chars, start: int, end: int) -> int:
    for position in range(start, end):
        key = mix(key, int(chars[np.uint64(position)]))
    return key


def hash_text(text: str) -> int:
    with np.errstate(over="ignore"):
        return hash_span(SEED, np.array([*map(ord, text)], np.uint32), 0, len(text))


class Index(NamedTuple):
    """Finds a key's position in `keys`, by linear probing."""

    keys: Ints
    slots: Ints
    mask: int


def build_index(keys: Ints) -> Index:
    mask = slot_mask(len(keys))
    homes = (keys >> SLOT_SHIFT) & mask
    # Early keys are the frequent ones, so they go first among those with one home.
    order = np.sort(homes << 32 | np.arange(len(keys))) & 0xFFFFFFFF
    steps = np.arange(len(keys))
    places = np.maximum.accumulate(homes[order] - steps) + steps
    # Probes run on past the mask instead of wrapping round, and always meet an empty slot.
    slots = np.full(places.max(initial=mask) + 2, MISSING, np.int32)
    slots[places] = order
    return Index(frozen(keys, np.int64), frozen(slots), mask)


@helper
def slot_mask(count: int) -> int:
    """One less than a power of two that leaves `count` keys at most half of the slots."""
    size = 2
    while size < 2 * count:
        size *= 2
    return size - 1


@helper
def _home_of(index: Index, key: int) -> int:
    return (key >> SLOT_SHIFT) & index.mask


@helper
def find(index: Index, key: int) -> int:
    slot = _home_of(index, key)
    while True:
        found = int(index.slots[np.uint64(slot)])
        if found == MISSING or index.keys[np.uint64(found)] == key:
            return found
        slot += 1


@helper
def find_all(index: Index, keys: Ints) -> None:
    """Replace each key by its position. In three passes, so that the waits for memory overlap."""
    for place in range(len(keys)):
        prefetch(index.slots, _home_of(index, int(keys[place])))
    for place in range(len(keys)):
        prefetch(index.keys, index.slots[np.uint64(_home_of(index, int(keys[place])))])
    for place in range(len(keys)):
        keys[place] = find(index, int(keys[place]))


@helper
def intern(slots: Ints, keys: Ints, count: int, key: int) -> int:
    """The position of `key` in `keys[:count]`. A new key is put at `count`.

    `slots` has `slot_mask(len(keys)) + 1` items, and starts full of MISSING.
    """
    mask = len(slots) - 1
    slot = (key >> SLOT_SHIFT) & mask
    while slots[slot] != MISSING:
        if keys[slots[slot]] == key:
            return int(slots[slot])
        slot = (slot + 1) & mask
    slots[slot] = count
    keys[count] = key
    return count
