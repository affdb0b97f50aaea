"""Recent columns that the tables did not have ready, and that are slow to work out again."""

from typing import Annotated, NamedTuple

import numpy as np

from tagger.model.candidates import CANDIDATE, Candidates
from tagger.runtime.arrays import Array
from tagger.runtime.hashing import home_of
from tagger.runtime.kernels import helper, prefetch

SLOTS, WIDEST = 2**16, 10  # 9 MB, and enough for the new words of some millions of tokens.
HEAD = np.dtype([("key", "<i8"), ("width", "<i4"), ("guessed", "?")], align=True)


class Memo(NamedTuple):
    """For one thread at a time. A key has one slot, and takes it from any other."""

    heads: Annotated[Array, HEAD]  # [slot]
    candidates: Candidates  # WIDEST for each slot.


def new_memo() -> Memo:
    return Memo(np.zeros(SLOTS, HEAD), np.empty(SLOTS * WIDEST, CANDIDATE))


@helper
def expect(memo: Memo, key: int) -> None:
    slot = home_of(key, SLOTS - 1)
    prefetch(memo.heads, slot)
    prefetch(memo.candidates, slot * WIDEST)


@helper
def recall(memo: Memo, key: int, column: Candidates) -> tuple[int, bool]:
    """Fill the column. Returns its width, which is 0 for a new key, and whether it was guessed."""
    slot = home_of(key, SLOTS - 1)
    head = memo.heads[slot]
    width = head["width"] if head["key"] == key else 0
    for place in range(width):
        column[place] = memo.candidates[slot * WIDEST + place]
    return width, head["guessed"]


@helper
def remember(memo: Memo, key: int, column: Candidates, guessed: bool) -> None:
    if len(column) <= WIDEST:
        slot = home_of(key, SLOTS - 1)
        head = memo.heads[slot]
        head["key"], head["width"], head["guessed"] = key, len(column), guessed
        for place in range(len(column)):
            memo.candidates[slot * WIDEST + place] = column[place]
