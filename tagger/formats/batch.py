"""What every reader makes of a block, and what every writer is given."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from tagger.formats.fields import check_lengths
from tagger.formats.source import Block
from tagger.layers import TAG
from tagger.runtime.arrays import Flags, Ints, offsets, owners
from tagger.text.batching import batched
from tagger.text.strings import SEPARATOR, Strings
from tagger.text.tokens import Tokens
from tagger.text.word_types import intern_sentences

OPENS, CLOSES, EMPTY = range(3)
BATCH_WORDS = 50_000


class Mark(NamedTuple):
    """A tag of the input's markup."""

    word: int  # The one that it comes before.
    kind: int  # OPENS, CLOSES or EMPTY
    name: str
    attributes: Mapping[str, str] = {}
    is_block: bool = True  # No sentence runs across it.


class Records(NamedTuple):
    """The separate texts of a batch, such as the cells of a column."""

    bounds: Ints  # Text `i` has the sentences from `bounds[i]` to `bounds[i + 1]`, if any.
    fields: Sequence[Mapping[str, Any]] = ()  # [text] The other columns that are kept,
    names: Sequence[str] = ()  # and those that the user named, which a record of JSON may lack.


@dataclass(kw_only=True)
class Batch(Tokens):
    """The table of tokens for a block of input, with all else that the input holds."""

    block: Block
    # The layers that the input has, by their names in `layers`. A word's cell may be empty.
    given: Mapping[str, Strings] = field(default_factory=dict)
    misc: Strings | None = None  # For CoNLL-U.
    places: tuple[Ints, Ints] | None = None  # `starts` and `ends`, if the block is not the input.
    records: Records | None = None
    markup: Callable[[], list[Mark]] = list  # Made on demand, as few formats have room for it.
    glued: Flags | None = None  # [word] In vertical text, it touches the word before.
    consumed: int | None = None  # `size`, if the block is not the input.

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]], source: str = "the sentences") -> Batch:
        interned, block = intern_sentences(sentences), Block("", source, first_line=0)
        return cls(interned, interned.strings("form")[interned.ids], block=block)

    @property
    def starts(self) -> Ints:
        """[word] Where it is, in characters of the input or of its record's text."""
        return self.places[0] if self.places else self.spans.starts + self.block.offset

    @property
    def ends(self) -> Ints:
        return self.places[1] if self.places else self.spans.ends + self.block.offset

    @property
    def size(self) -> int:
        """How many characters of the input it stands for."""
        return len(self.block.text) if self.consumed is None else self.consumed

    def error(self, word: int, cause: str) -> Exception:
        return self.block.error(int(self.spans.starts[word]), cause)

    def flag(self, indices: Ints) -> Flags:
        flags = np.zeros(len(self), bool)
        flags[indices] = True
        return flags

    @property
    def record_bounds(self) -> Ints:
        """As `Records.bounds`, but in words. Input that has no records is as one."""
        return self.bounds[self.records.bounds if self.records else [0, -1]]

    @property
    def record_numbers(self) -> Ints:
        """[word] The record that it is in."""
        return owners(self.record_bounds)


# A stretch of input that is yet to be made a batch, which any thread may do.
type Part = Callable[[], Batch]


class Row(NamedTuple):
    """A word, for a reader that takes them one at a time."""

    word: str
    layers: Mapping[str, str]  # By their names in `layers`. TAG is the one tag of most formats.
    line: int = 0  # In the input, for messages.


def parts_of(sentences: Iterable[Iterable[Row]], source: str) -> Iterator[Part]:
    """A reader need only yield its sentences, and pass them through this."""
    return (partial(_batch_of_rows, group, source) for group in batched(sentences, BATCH_WORDS))


def _batch_of_rows(sentences: list[list[Row]], source: str) -> Batch:
    rows = [row for sentence in sentences for row in sentence]
    texts = [row.word for row in rows]
    words = Strings.of(texts)
    lines = np.array([row.line for row in rows])
    block = Block("".join(texts), source, pieces=(words.starts, lines))
    if SEPARATOR in block.text:
        raise block.error(block.text.index(SEPARATOR), "a word holds a NUL character")
    check_lengths(block, words)
    layers = dict.fromkeys(layer for row in rows for layer in row.layers) or [TAG]
    given = {layer: Strings.of([row.layers.get(layer, "") for row in rows]) for layer in layers}
    return Batch.of_words(words, offsets([*map(len, sentences)]), block=block, given=given)
