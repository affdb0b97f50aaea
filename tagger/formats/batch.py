"""What every reader makes of a block, and what every writer is given."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from tagger.formats.source import Block
from tagger.runtime.arrays import Flags, Floats, Ints, offsets, owners
from tagger.text.normalising import join_tokens
from tagger.text.strings import Strings
from tagger.text.tokens import Tokens

OPENS, CLOSES, EMPTY = range(3)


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


@dataclass(frozen=True)
class Batch:
    block: Block
    words: Strings
    bounds: Ints  # Sentence `i` is `words[bounds[i]:bounds[i + 1]]`. It may be empty.
    # The layers that the input has, by their names in `layers`. A word's cell may be empty.
    given: Mapping[str, Strings] = field(default_factory=dict)
    tokens: Tokens | None = None  # For running text, and corpora that record their spacing.
    written: Strings | None = None  # The words as they stand in the block, if that differs.
    misc: Strings | None = None  # For CoNLL-U.
    places: tuple[Ints, Ints] | None = None  # `starts` and `ends`, if the block is not the input.
    records: Records | None = None
    markup: Callable[[], list[Mark]] = list  # Made on demand, as few formats have room for it.
    glued: Flags | None = None  # [word] In vertical text, it touches the word before.
    consumed: int | None = None  # `size`, if the block is not the input.

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]], source: str = "the sentences") -> Batch:
        words = Strings.of_terminated(join_tokens(list(chain.from_iterable(sentences))))
        bounds = offsets([*map(len, sentences)])
        return cls(Block("", source, first_line=0), words[: bounds[-1]], bounds)

    @property
    def spans(self) -> Strings:
        return self.words if self.written is None else self.written

    @property
    def pieces(self) -> Strings:
        """As `spans`, but a word that is written out inside its token has its own."""
        is_running = self.tokens is not None and self.written is self.tokens.spans
        return self.tokens.pieces if self.tokens and is_running else self.spans

    @property
    def starts(self) -> Ints:
        """[word] Where it is, in characters of the input or of its own record's text."""
        return self.places[0] if self.places else self.pieces.starts + self.block.offset

    @property
    def ends(self) -> Ints:
        return self.places[1] if self.places else self.pieces.ends + self.block.offset

    @property
    def size(self) -> int:
        """How many characters of the input it stands for."""
        return len(self.block.text) if self.consumed is None else self.consumed

    @property
    def spelt(self) -> Strings:
        """The words as a model should see them."""
        return self.words if self.tokens is None else self.tokens.spelt

    def error(self, word: int, cause: str) -> Exception:
        return self.block.error(int(self.spans.starts[word]), cause)

    def flag(self, indices: Ints) -> Flags:
        flags = np.zeros(len(self.words), bool)
        flags[indices] = True
        return flags

    @property
    def firsts(self) -> Ints:
        """The first word of each sentence that has any."""
        return self.bounds[:-1][np.diff(self.bounds) > 0]

    @property
    def lasts(self) -> Ints:
        return self.bounds[1:][np.diff(self.bounds) > 0] - 1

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


@dataclass(frozen=True)
class Column:
    """One layer of a batch. Few of its values differ, so each word has an index of them."""

    values: Strings
    choices: Ints  # [word]

    @property
    def names(self) -> list[str]:
        return self.values.objects.tolist()  # type: ignore[no-any-return]

    def strings(self) -> Strings:
        return self.values[self.choices]

    def tolist(self) -> list[str]:
        return self.values.objects[self.choices].tolist()  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Tagged:
    batch: Batch
    layers: Mapping[str, Column]  # Those that were asked for.
    tagset: str  # The layer for formats that hold only one tag.
    guessed: Flags
    confidence: Floats | None = None

    @property
    def tags(self) -> Column:
        return self.layers[self.tagset]
