"""Running text to sentences, tokens and words, with exact character offsets."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from tagger import limits
from tagger.cutting import kinds
from tagger.cutting.assembling import assemble
from tagger.cutting.atoms import Atoms, find_atoms
from tagger.cutting.clitics import split_clitics
from tagger.cutting.doubts import Arbiter
from tagger.cutting.first_look import first_look
from tagger.cutting.knowledge import Knowledge, no_knowledge
from tagger.cutting.layout import mark_layout
from tagger.cutting.mending import ESCAPE, drop_breaks, drop_escapes
from tagger.cutting.odds import splits_clitics
from tagger.cutting.roles import assign_roles
from tagger.cutting.whole_words import WholeWords, keep_whole, whole_words
from tagger.errors import InputError
from tagger.runtime.arrays import Chars, Ints
from tagger.text.characters import code_points
from tagger.text.strings import Strings
from tagger.text.tokens import Tokens


class OverlongChunkError(InputError):
    def __init__(self, start: int) -> None:
        super().__init__(
            f"more than {limits.TOKEN_CHARACTERS:,} characters without white space; is this text?"
        )
        self.start = start


class Tokeniser:
    """Threads can share one. With no knowledge, it cuts as most languages do."""

    def __init__(
        self, learn: Callable[[], Knowledge] = no_knowledge, whole: WholeWords | None = None
    ) -> None:
        """`learn` is not called until it is needed, since many models never cut any text."""
        self._learn, self._whole = learn, whole

    @cached_property
    def knowledge(self) -> Knowledge:
        return self._learn()

    @cached_property
    def _arbiter(self) -> Arbiter | None:
        return Arbiter(self.knowledge.stage) if self.knowledge.stage else None

    def keeping_whole(self, words: Iterable[str]) -> Tokeniser:
        """A tokeniser that never cuts any of these words."""
        return Tokeniser(lambda: self.knowledge, whole_words(words))

    def tokenise(self, text: str | Chars, *, by_line: bool = False) -> Tokens:
        """With `by_line`, sentences end at line ends and nowhere else."""
        chars = code_points(text) if isinstance(text, str) else text
        atoms, places = self._atoms(chars, by_line)
        _, habits, odds, expander = self.knowledge
        verdicts = first_look(atoms, odds, habits)
        if self._arbiter and len(verdicts.doubts):
            self._arbiter.settle(atoms, verdicts)
        if splits_clitics(odds):
            split_clitics(atoms, habits, expander.listed, verdicts.endings)
        if self._whole:
            keep_whole(atoms, self._whole, verdicts.endings)
        tokens = assemble(atoms, verdicts.endings, expander, by_line)
        if places is not None:
            spans = tokens.spans
            tokens = replace(
                tokens, spans=Strings(chars, places[spans.starts], places[spans.ends - 1] + 1)
            )
        if len(chars) > limits.TOKEN_CHARACTERS:
            overlong = tokens.spans.starts[tokens.spans.lengths > limits.TOKEN_CHARACTERS]
            if len(overlong):
                raise OverlongChunkError(int(overlong[0]))
        return tokens

    def _atoms(self, chars: Chars, by_line: bool) -> tuple[Atoms, Ints | None]:
        """The atoms of the mended text, and if anything was dropped, where its characters were."""
        places, dropped = None, np.zeros(len(chars), bool)
        if ESCAPE in chars:
            drop_escapes(chars, dropped)
            places = np.flatnonzero(~dropped)
            chars, dropped = chars[places], dropped[places]
        atoms = find_atoms(chars)
        if by_line:
            atoms.gaps[atoms.gaps == kinds.LINE] = kinds.PARAGRAPH
        elif drop_breaks(atoms, self.knowledge.habits, dropped):
            places = np.flatnonzero(~dropped) if places is None else places[~dropped]
            atoms = find_atoms(chars[~dropped])
        mark_layout(atoms, self.knowledge.habits)
        assign_roles(atoms)
        return atoms, places
