"""What every reader makes of a block, and what every writer is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from tagger.arrays import Flags, Floats, Ints
from tagger.formats.source import Block
from tagger.text.strings import Strings
from tagger.text.tokeniser import Tokens


@dataclass(frozen=True)
class Batch:
    block: Block
    words: Strings
    bounds: Ints  # Sentence `i` is `words[bounds[i]:bounds[i + 1]]`. It may be empty.
    # The tags in the input, empty where a word has none: "xpos" and "upos", or else just "tag".
    tags: Mapping[str, Strings] = field(default_factory=dict)
    tokens: Tokens | None = None  # For running text.
    written: Strings | None = None  # The words as they stand in the block, if that differs.
    misc: Strings | None = None  # For CoNLL-U.

    @property
    def spans(self) -> Strings:
        return self.words if self.written is None else self.written

    def look_up_words(self) -> Strings:
        return self.words if self.tokens is None else self.tokens.with_directed_quotes()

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


@dataclass(frozen=True)
class Tagged:
    batch: Batch
    tags: Ints  # Indices into the lists of `names`.
    names: Mapping[str, list[str]]  # By tag set.
    tagset: str  # The one for formats that hold only one.
    guessed: Flags
    confidence: Floats | None = None
