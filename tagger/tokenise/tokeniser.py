"""Running text to sentences, tokens and words, with exact character offsets."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from tagger import limits
from tagger.errors import InputError
from tagger.runtime.arrays import Chars, Ints
from tagger.text.characters import code_points
from tagger.text.strings import Strings
from tagger.text.tokens import Tokens
from tagger.tokenise import kinds
from tagger.tokenise.assembling import assemble
from tagger.tokenise.boundary_classifier import splits_clitics
from tagger.tokenise.clitics import split_clitics
from tagger.tokenise.dehyphenation import ESCAPE, drop_breaks, drop_escapes
from tagger.tokenise.first_pass import first_pass
from tagger.tokenise.lines import mark_layout
from tagger.tokenise.model import TokeniserModel, no_model
from tagger.tokenise.pretokens import Pretokens, find_pretokens
from tagger.tokenise.punctuation import assign_roles
from tagger.tokenise.rescoring import Rescorer
from tagger.tokenise.whole_words import WholeWords, keep_whole, whole_words


class OverlongChunkError(InputError):
    def __init__(self, start: int) -> None:
        super().__init__(
            f"more than {limits.TOKEN_CHARACTERS:,} characters without white space; is this text?"
        )
        self.start = start


class Tokeniser:
    """Threads can share one. With no model, it cuts as most languages do."""

    def __init__(
        self, learn: Callable[[], TokeniserModel] = no_model, whole: WholeWords | None = None
    ) -> None:
        """`learn` is not called until it is needed, since many models never cut any text."""
        self._learn, self._whole = learn, whole

    @cached_property
    def model(self) -> TokeniserModel:
        return self._learn()

    @cached_property
    def _rescorer(self) -> Rescorer | None:
        return Rescorer(self.model.stage) if self.model.stage else None

    def keeping_whole(self, words: Iterable[str]) -> Tokeniser:
        """A tokeniser that never cuts any of these words."""
        return Tokeniser(lambda: self.model, whole_words(words))

    def tokenise(self, text: str | Chars, *, by_line: bool = False) -> Tokens:
        """With `by_line`, sentences end at line ends and nowhere else."""
        chars = code_points(text) if isinstance(text, str) else text
        pretokens, places = self._pretokens(chars, by_line)
        _, statistics, classifier, expander = self.model
        predictions = first_pass(pretokens, classifier, statistics)
        if self._rescorer and len(predictions.ambiguous):
            self._rescorer.settle(pretokens, predictions)
        if splits_clitics(classifier):
            split_clitics(pretokens, statistics, expander.listed, predictions.labels)
        if self._whole:
            keep_whole(pretokens, self._whole, predictions.labels)
        tokens = assemble(pretokens, predictions.labels, expander, by_line)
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

    def _pretokens(self, chars: Chars, by_line: bool) -> tuple[Pretokens, Ints | None]:
        """The pre-tokens of the mended text, and if anything was dropped, where its characters were."""
        places, dropped = None, np.zeros(len(chars), bool)
        if ESCAPE in chars:
            drop_escapes(chars, dropped)
            places = np.flatnonzero(~dropped)
            chars, dropped = chars[places], dropped[places]
        pretokens = find_pretokens(chars)
        if by_line:
            pretokens.gaps[pretokens.gaps == kinds.LINE] = kinds.PARAGRAPH
        elif drop_breaks(pretokens, self.model.statistics, dropped):
            places = np.flatnonzero(~dropped) if places is None else places[~dropped]
            pretokens = find_pretokens(chars[~dropped])
        mark_layout(pretokens, self.model.statistics)
        assign_roles(pretokens)
        return pretokens, places
