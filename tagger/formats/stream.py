"""A source that is being read: a look at how it starts, and then its parts."""

import logging
from collections.abc import Callable, Iterator
from functools import partial

from tagger.errors import InputError
from tagger.formats.batch import Batch, Part
from tagger.formats.fields import BLANK_LINE
from tagger.formats.source import OPENING, Block, Source, blocks

log = logging.getLogger("tagger")


class Stream:
    def __init__(self, source: Source, format: str | None, said: set[str] | None = None) -> None:
        """`said` are the notes that other files of the same corpus have had."""
        self.source, self.name, self.reading = source, source.name, source.reading
        self.format = format
        self._said = set() if said is None else said
        self._pieces, self._held = source.pieces(format), ""
        self._failure: UnicodeError | None = None
        self.is_exhausted = False  # The opening is all that there is.

    def opening(self, to_sentence_end: bool = False) -> str:
        """Its first lines. A pipe is waited on for one line, or for one sentence, and no more."""
        self._hold_opening(to_sentence_end)
        if self._failure or "\0" in self._held:
            list(self.blocks(_nowhere))
        text = self._held[:OPENING].replace("\r\n", "\n").replace("\r", "\n")
        return text if self.is_exhausted else text[: text.rfind("\n") + 1] or text

    def _hold_opening(self, to_sentence_end: bool = False) -> None:
        while not (self._failure or self.is_exhausted or self._has_enough(to_sentence_end)):
            try:
                self._held += next(self._pieces)
            except StopIteration:
                self.is_exhausted = True
            except UnicodeError as error:  # It waits for `blocks`, which knows the line.
                self._failure = error

    def _has_enough(self, to_sentence_end: bool) -> bool:
        if len(self._held) >= OPENING or not self.source.is_pipe:
            return len(self._held) >= OPENING
        text = self._held.lstrip()
        return bool(BLANK_LINE.search(text) or "</s>" in text) if to_sentence_end else "\n" in text

    def blocks(
        self, find_end: Callable[[Block], int], keep_returns: bool = False
    ) -> Iterator[Block]:
        """A short file is one block, since a folder may hold thousands and each has its cost."""
        if not self.source.is_pipe:
            self._hold_opening()
        find_end = _nowhere if self.is_exhausted else find_end
        return blocks(self._all_pieces(), self.name, find_end, keep_returns)

    def parts(
        self, find_end: Callable[[Block], int], read: Callable[[Block], Batch]
    ) -> Iterator[Part]:
        return (partial(read, block) for block in self.blocks(find_end))

    def _all_pieces(self) -> Iterator[str]:
        if self._held:
            yield self._held
        if self._failure:
            raise self._failure
        yield from self._pieces

    def note(self, message: str) -> None:
        """Tell the user how the input was taken, where it could have been meant another way."""
        if message not in self._said:
            self._said.add(message)
            log.warning(f"{self.name}: {message}")

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.name, line)


def _nowhere(block: Block) -> int:
    return 0
