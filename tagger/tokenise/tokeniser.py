"""Running text to sentences, tokens and words, with exact character offsets."""

from collections.abc import Callable, Iterable
from functools import cached_property

from tagger import limits
from tagger.errors import OverlongChunkError
from tagger.runtime.arrays import Chars
from tagger.text.characters import code_points
from tagger.text.strings import Strings
from tagger.text.tokens import Tokens
from tagger.tokenise.assembling import assemble
from tagger.tokenise.constraints import NO_WORDS, WholeWords, lexicon_words
from tagger.tokenise.first_pass import Workspace, first_pass, new_workspace
from tagger.tokenise.model import TokeniserModel, no_model
from tagger.tokenise.rescoring import Rescorer

LARGEST_KEPT_ROOM = 2**20  # Characters.


class Tokeniser:
    """Threads can share one. With no model, it splits text as most languages do."""

    def __init__(
        self, learn: Callable[[], TokeniserModel] = no_model, lexicon: Iterable[str] = ()
    ) -> None:
        """`learn` is not called until it is needed, since many models never tokenise any text."""
        self._learn, self._lexicon = learn, [*lexicon]
        self._idle: list[Workspace] = []

    @cached_property
    def model(self) -> TokeniserModel:
        return self._learn()

    @cached_property
    def _rescorer(self) -> Rescorer | None:
        return Rescorer(self.model.stage) if self.model.stage else None

    @cached_property
    def _whole(self) -> WholeWords:
        return lexicon_words(self._lexicon, self.model.vocabulary) if self._lexicon else NO_WORDS

    def keeping_whole(self, words: Iterable[str]) -> Tokeniser:
        """A tokeniser that never splits any of these words, in any of their spellings."""
        return Tokeniser(lambda: self.model, words)

    def tokenise(self, text: str | Chars, *, by_line: bool = False) -> Tokens:
        """With `by_line`, sentences end at line ends and nowhere else."""
        chars = code_points(text) if isinstance(text, str) else text
        model, room = self.model, self._workspace(len(chars))
        found = first_pass(chars, model, by_line, self._whole, room)
        if found.ambiguous and self._rescorer:
            self._rescorer.rescore(found.spelt, room.predictions, found.ambiguous)
        tokens = assemble(found.pretokens, found.size, model.expander, by_line, room)
        if len(room.keys) <= LARGEST_KEPT_ROOM:
            self._idle.append(room)
        if (places := found.places) is not None:
            spans = tokens.spans
            tokens.spans = Strings(chars, places[spans.starts], places[spans.ends - 1] + 1)
        if len(chars) > limits.TOKEN_CHARACTERS:
            overlong = tokens.spans.starts[tokens.spans.lengths > limits.TOKEN_CHARACTERS]
            if len(overlong):
                raise OverlongChunkError(int(overlong[0]))
        return tokens

    def _workspace(self, characters: int) -> Workspace:
        try:
            room = self._idle.pop()
        except IndexError:
            return new_workspace(characters)
        return room if characters < len(room.keys) else new_workspace(characters * 5 // 4)
