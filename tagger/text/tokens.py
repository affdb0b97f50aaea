"""The token table: a row for each word, from the reader to the writer. Each layer adds a column.

A *token* is a stretch of text. Most are one word, but French *du* is the words *de* and *le*.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from tagger.runtime.arrays import Bytes, Chars, Flags, Floats, Ints, offsets
from tagger.text.characters import code_points
from tagger.text.strings import Strings, interleave
from tagger.text.word_types import Sentences, intern

# A word's flags, above those of `normalising.USES`.
JOINED = 16  # It is in the same token as the word before.
SPACED = 32  # White space, or the end of the text, follows its token.
OPENS_PARAGRAPH = 64
_NO_FLAGS, _NO_SPANS = np.zeros(0, bool), Strings.of([])


class Column(NamedTuple):
    """Few of its values differ, so each word has the id of one."""

    names: list[str]
    ids: Ints  # [word]

    def tolist(self) -> list[str]:
        return [*map(self.names.__getitem__, self.ids.tolist())]

    def strings(self) -> Strings:
        return Strings.of(self.names)[self.ids]


@dataclass
class Tokens:
    sentences: Sentences  # Each word's type, and where each sentence begins.
    # [word] Where it is written. One that is not, as *de* in *du*, has its token's span.
    spans: Strings = _NO_SPANS
    flags: Bytes | None = None  # [word] None if the input does not show how its words were spaced.
    token_forms: Strings | None = None  # [word] Only if its token is not written at its span.
    # The annotator fills in the rest.
    layers: dict[str, Column] = field(default_factory=dict)
    tagset: str = ""  # The layer for formats that hold only one tag.
    guessed: Flags = field(default_factory=lambda: _NO_FLAGS)  # [word] The model has never seen it.
    confidence: Floats | None = None  # [word] The probability of its tag.

    @classmethod
    def of_words(
        cls, words: Strings, bounds: Ints, spans: Strings | None = None, **columns: Any
    ) -> Self:
        return cls(intern(words, bounds), words if spans is None else spans, **columns)

    @classmethod
    def written_out(
        cls, words: Strings, bounds: Ints, joined: Flags, spaced: Flags, paragraphs: Flags
    ) -> Self:
        """Where each token is just its words end to end. It is spaced if its last word is."""
        places = offsets(words.lengths)
        spans = Strings(code_points(interleave([words])), places[:-1], places[1:])
        flags = flags_of(joined, spaced[_token_edges(joined)[1]], bounds[:-1][paragraphs])
        return cls.of_words(words, bounds, spans, flags=flags)

    def __len__(self) -> int:
        return len(self.sentences.ids)

    @property
    def bounds(self) -> Ints:
        """Sentence `i` has the words from `bounds[i]` to `bounds[i + 1]`. It may have none."""
        return self.sentences.bounds

    @property
    def firsts(self) -> Ints:
        """The first word of each sentence that has any."""
        return self.bounds[:-1][np.diff(self.bounds) > 0]

    @property
    def lasts(self) -> Ints:
        return self.bounds[1:][np.diff(self.bounds) > 0] - 1

    @cached_property
    def forms(self) -> Column:
        return Column(self.sentences.forms(), self.sentences.ids)

    @cached_property
    def words(self) -> Strings:
        """The same as `forms`, for work on whole arrays."""
        return self.sentences.strings("form")[self.sentences.ids]

    @property
    def tags(self) -> Column:
        return self.layers[self.tagset]

    @property
    def joined(self) -> Flags:
        return np.zeros(len(self), bool) if self.flags is None else self.flags & JOINED != 0

    @property
    def spaced(self) -> Flags:
        return np.ones(len(self), bool) if self.flags is None else self.flags & SPACED != 0

    @property
    def paragraphs(self) -> Ints:
        """The first word of each."""
        return np.flatnonzero([] if self.flags is None else self.flags & OPENS_PARAGRAPH)

    @cached_property
    def surface(self) -> Strings:
        """[word] The whole token that it is, or is part of."""
        if self.token_forms is not None:
            return self.token_forms
        firsts, lasts = _token_edges(self.joined)
        return Strings(self.spans.chars, self.spans.starts[firsts], self.spans.ends[lasts])


class Tokeniser(Protocol):
    """All that a reader of running text knows of a model."""

    def tokenise(self, text: str | Chars, *, by_line: bool = False) -> Tokens: ...


def flags_of(joined: Flags, spaced: Flags, paragraphs: Ints) -> Bytes:
    flags: Bytes = (JOINED * joined + SPACED * spaced).astype(np.uint8)
    flags[paragraphs] |= OPENS_PARAGRAPH
    return flags


def _token_edges(joined: Flags) -> tuple[Ints, Ints]:
    """[word] The first and the last word of its token."""
    edges, tokens = np.append(np.flatnonzero(~joined), len(joined)), np.cumsum(~joined)
    return edges[tokens - 1], edges[tokens] - 1
