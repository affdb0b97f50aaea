"""Untagged text: running prose, a sentence a line, or tokens already separated."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from tagger.formats.batch import Batch, Part
from tagger.formats.layout import (
    BLANK_LINE,
    after_last_blank_line,
    after_last_line,
    check_lengths,
    lines_of,
)
from tagger.formats.source import Block, blocks
from tagger.formats.stream import Stream
from tagger.runtime.arrays import Ints
from tagger.text.characters import is_space
from tagger.text.strings import Strings, runs
from tagger.text.tokens import Tokens
from tagger.tokenise.tokeniser import OverlongChunkError, Tokeniser

TAIL = 2_000  # Characters in which to look for a sentence end before trying a whole block.


def prose(stream: Stream, tokeniser: Tokeniser) -> Iterator[Part]:
    return stream.parts(
        partial(cut_text, tokeniser=tokeniser), partial(read_text, tokeniser=tokeniser)
    )


def lines(stream: Stream, tokeniser: Tokeniser) -> Iterator[Part]:
    return stream.parts(after_last_line, partial(_read_lines, tokeniser=tokeniser))


def tokens(stream: Stream) -> Iterator[Part]:
    return stream.parts(after_last_line, read_tokens)


def text_parts(pieces: Iterable[str], name: str, tokeniser: Tokeniser) -> Iterator[Part]:
    """As `prose`, for text that is already in memory."""
    own = blocks(pieces, name, partial(cut_text, tokeniser=tokeniser))
    return (partial(read_text, block, tokeniser) for block in own)


def read_text(block: Block, tokeniser: Tokeniser) -> Batch:
    found = _tokenise(block, tokeniser)
    if len(found.words):  # The tokeniser does not see past the block's ends.
        before = block.gap + block.text[: found.spans.starts[0]]
        found.paragraphs[0] = len(block.gap) == block.offset or bool(BLANK_LINE.search(before))
        if not block.is_last:
            found.spaced[found.spans.ends == len(block.text)] = False
    return Batch(block, found.words, found.bounds, tokens=found, written=found.spans)


def _read_lines(block: Block, tokeniser: Tokeniser) -> Batch:
    found = _tokenise(block, tokeniser, by_line=True)
    found = replace(found, paragraphs=np.zeros_like(found.paragraphs))
    bounds = _line_bounds(block, found.spans)
    return Batch(block, found.words, bounds, tokens=found, written=found.spans)


def read_tokens(block: Block) -> Batch:
    words = runs(block.chars, is_space(block.chars))
    check_lengths(block, words)
    return Batch(block, words, _line_bounds(block, words))


def _line_bounds(block: Block, spans: Strings) -> Ints:
    return np.append(np.searchsorted(spans.starts, lines_of(block).starts), len(spans))


def cut_text(block: Block, tokeniser: Tokeniser) -> int:
    if end := after_last_blank_line(block):
        return end
    if len(block.text) < 2 * TAIL:
        return 0
    for start in (len(block.text) - TAIL, 0):
        found = _tokenise(block, tokeniser, start=start)
        # The text at either end may be half a word, so the sentences there are not to be trusted.
        starts = found.spans.starts[found.bounds[2:-2]] + start
        after_space = starts[is_space(block.chars[starts - 1])]
        if len(starts):
            return int((after_space if len(after_space) else starts)[-1])
    return 0


def _tokenise(block: Block, tokeniser: Tokeniser, start: int = 0, by_line: bool = False) -> Tokens:
    try:
        return tokeniser.tokenise(block.chars[start:], by_line=by_line)
    except OverlongChunkError as error:
        raise block.error(start + error.start, str(error)) from None
