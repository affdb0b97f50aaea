"""Recent columns that the lexicon did not have ready, and that are slow to work out again."""

from typing import NamedTuple

import numpy as np

from tagger.arrays import Array
from tagger.kernels import helper, prefetch
from tagger.model.candidates import CANDIDATE
from tagger.text.hashing import SLOT_SHIFT

SLOTS, WIDEST = 2**16, 10  # 9 MB, and enough for the new words of some millions of tokens.
HEAD = np.dtype([("key", "<i8"), ("width", "<i4"), ("guessed", "?")], align=True)


class Memo(NamedTuple):
    """For one thread at a time. A key has one slot, and takes it from any other."""

    heads: Array  # [slot]
    candidates: Array  # WIDEST for each slot.


def new_memo() -> Memo:
    return Memo(np.zeros(SLOTS, HEAD), np.empty(SLOTS * WIDEST, CANDIDATE))


@helper
def expect(memo: Memo, key: int) -> None:
    prefetch(memo.heads, _slot(key))
    prefetch(memo.candidates, _slot(key) * WIDEST)


@helper
def recall(memo: Memo, key: int, column: Array) -> tuple[int, bool]:
    """Fill the column. Returns its width, which is 0 for a new key, and whether it was guessed."""
    head = memo.heads[_slot(key)]
    width = int(np.int64(head["width"])) if head["key"] == key else 0
    for place in range(width):
        column[place] = memo.candidates[_slot(key) * WIDEST + place]
    return width, bool(head["guessed"])


@helper
def remember(memo: Memo, key: int, column: Array, width: int, guessed: bool) -> None:
    if width <= WIDEST:
        head = memo.heads[_slot(key)]
        head["key"], head["width"], head["guessed"] = key, width, guessed
        for place in range(width):
            memo.candidates[_slot(key) * WIDEST + place] = column[place]


@helper
def _slot(key: int) -> int:
    return key >> SLOT_SHIFT & SLOTS - 1
