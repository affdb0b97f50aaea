"""Penn Treebank brackets. Only the leaves are read."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tagger import limits
from tagger.formats.batch import Batch, Part
from tagger.formats.fields import bounds_at, check_lengths, refuse
from tagger.formats.source import Block, Stream
from tagger.layers import TAG
from tagger.runtime.arrays import Ints
from tagger.text.characters import is_space
from tagger.text.strings import runs

TRACE = "-NONE-"
OPEN, CLOSE = map(ord, "()")
# Treebank 3 puts its copyright in a frame of these, in both its `.mrg` and its `.pos` files.
NOTICE = re.compile(r"^[ \t]*\*x\*.*", re.MULTILINE)


def read(stream: Stream) -> Iterator[Part]:
    return stream.parts(lambda block: _after_last_tree(without_notice(block)), _leaves)


def without_notice(block: Block) -> Block:
    if "*x*" not in block.text:
        return block
    return replace(block, text=NOTICE.sub(lambda found: " " * len(found[0]), block.text))


def _brackets(block: Block) -> tuple[Ints, Ints]:
    """Where each bracket is, and the depth after it."""
    chars = block.chars
    places = np.flatnonzero((chars == OPEN) | (chars == CLOSE))
    depths = np.cumsum(np.where(chars[places] == OPEN, 1, -1))
    for wrong, cause in [
        (depths < 0, "a ) that closes nothing"),
        (depths > limits.DEPTH, f"brackets more than {limits.DEPTH:,} deep"),
    ]:
        if wrong.any():
            raise block.error(int(places[wrong.argmax()]), cause)
    return places, depths


def _after_last_tree(block: Block) -> int:
    places, depths = _brackets(block)
    return int(places[depths == 0].max(initial=-1)) + 1


def _leaves(block: Block) -> Batch:
    block = without_notice(block)
    places, depths = _brackets(block)
    if len(depths) and depths[-1]:
        raise block.error(
            int(places[places >= _after_last_tree(block)][0]), "a ( that is never closed"
        )
    separators = is_space(block.chars)
    separators[places] = True
    atoms = runs(block.chars, separators)
    gaps = np.searchsorted(places, atoms.starts)  # How many brackets come before each.
    outside = np.concatenate([[0], depths])[gaps] == 0
    refuse(block, atoms, outside, "{} is outside any tree")
    is_word = np.diff(gaps, prepend=-1) == 0  # The second atom between two brackets.
    opened, closed = block.chars[places[gaps - 1]] == OPEN, block.chars[places[gaps]] == CLOSE
    wrong = ~opened | (is_word & (~closed | np.roll(is_word, 1)))
    wrong |= ~is_word & ~np.roll(is_word, -1) & closed
    refuse(block, atoms, wrong, "{} is not in a leaf of the form (TAG word)")
    leaves = np.flatnonzero(is_word)
    leaves = leaves[~atoms[leaves - 1].equal_to(TRACE)]
    words = atoms[leaves]
    check_lengths(block, words)
    bounds = bounds_at(places[depths == 0], words.starts)
    return Batch.of_words(words, bounds, block=block, given={TAG: atoms[leaves - 1]})
