"""The hidden state of a word: its tag, whether it is capitalised, and one bit of memory.

The bit says that an auxiliary is waiting for its verb, as *does* is all through "Does the old
bridge creak?". It follows from the path so far, so the lattice keeps it and state numbers do not.
"""

from typing import Any

import numpy as np

from tagger.runtime.arrays import Flags, Ints
from tagger.runtime.kernels import helper
from tagger.text.english import english_words

type Tag = tuple[str, ...]  # A name in each of some layers.

CLEARS, SETS, KEEPS = 0, 1, 2  # What a word with a tag does to the bit.
AUXILIARIES = frozenset(english_words()["auxiliaries"])
AUXILIARY_TAGS = frozenset(["MD", "VBD", "VBP", "VBZ"])
IMPERATIVE_DO = ("VB", "AUX")  # As in "Do not stir".
AWAITED_TAGS = frozenset(["VB", "VBD", "VBN", "VBP", "VBZ"])
VERB_TAGS = AUXILIARY_TAGS | AWAITED_TAGS


@helper
def state_of(tag: Any, capitalised: Any) -> Any:
    return 2 * tag + capitalised


@helper
def tag_of(state: Any) -> Any:
    return state >> 1


@helper
def has_capital(state: Any) -> Any:
    return state & 1


def state_count(tag_count: int) -> int:
    """The last state is the boundary between sentences."""
    return int(state_of(tag_count, 0)) + 1


def effect_of(word: str, tag: Tag) -> int:
    """It takes English words and Penn tags to set the bit, so other languages never do."""
    if word.lower() == "'d" and "VBD" in tag:  # It is "had", which takes a participle.
        return CLEARS
    is_finite = not AUXILIARY_TAGS.isdisjoint(tag) and "VERB" not in tag
    if (is_finite or tag == IMPERATIVE_DO) and word.lower() in AUXILIARIES:
        return SETS
    return KEEPS if AWAITED_TAGS.isdisjoint(tag) else CLEARS


@helper
def waiting_after(waiting: int, effect: int) -> int:
    return waiting if effect == KEEPS else effect


def waiting_along(effects: Ints) -> Flags:
    """The bit after each of a run of effects, the first of which does not keep it."""
    last_change = np.maximum.accumulate(np.where(effects == KEEPS, 0, np.arange(len(effects))))
    return np.equal(effects[last_change], SETS)
