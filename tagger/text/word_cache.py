"""What a thread has lately worked out about words: their candidate tags, or their lemmas' edits.

It is a hash table with linear probing, which is emptied when it fills. No result depends on it.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from tagger.runtime.arrays import Array, Ints
from tagger.runtime.hashing import home_of
from tagger.runtime.kernels import helper, prefetch

SLOTS = 2**18  # Half of them hold the words of some millions of tokens.
FREE_SLOT = 0  # As a key. Real keys are made odd.
ENTRY = np.dtype([("key", "<i8"), ("value", "<i8")])


class WordCache(NamedTuple):
    """For one thread at a time."""

    entries: Annotated[Array, ENTRY]
    used: Ints  # How many entries are; and how much of any array that their values point into.


def new_cache() -> WordCache:
    return WordCache(np.zeros(SLOTS, ENTRY), np.zeros(2, np.int64))


@helper
def entry_for(cache: WordCache, key: int) -> Any:
    """The entry that has this key; or else a free one, which is for `remember`."""
    slot = np.uint64(home_of(key, SLOTS - 1))
    while cache.entries[slot]["key"] != key | 1 and cache.entries[slot]["key"] != FREE_SLOT:
        slot = (slot + np.uint64(1)) & np.uint64(SLOTS - 1)
    return cache.entries[slot]


@helper
def prefetch_entry(cache: WordCache, key: int) -> None:
    prefetch(cache.entries, home_of(key, SLOTS - 1))


@helper
def remember(cache: WordCache, entry: Any, key: int, value: int) -> None:
    if cache.used[0] < SLOTS * 3 // 4:  # A search ends only at a free entry.
        entry["key"], entry["value"] = key | 1, value
        cache.used[0] += 1


@helper
def is_full(cache: WordCache) -> bool:
    return bool(cache.used[0] > SLOTS // 2)


@helper
def clear(cache: WordCache) -> None:
    for entry in cache.entries:
        entry["key"] = FREE_SLOT
    cache.used[:] = 0
