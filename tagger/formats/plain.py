"""Untagged text: running prose, a sentence a line, or tokens already separated."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from tagger.errors import OverlongChunkError
from tagger.formats.batch import Batch, Part, Records
from tagger.formats.fields import check_lengths, lines_of
from tagger.formats.source import (
    BLANK_LINE,
    Block,
    Stream,
    after_last_blank_line,
    after_last_line,
    blocks,
)
from tagger.runtime.arrays import Ints, offsets, owners
from tagger.text.characters import is_space
from tagger.text.strings import SEPARATOR, Strings, runs
from tagger.text.tokens import JOINED, OPENS_PARAGRAPH, SPACED, Tokeniser, Tokens, flags_of

BETWEEN = "\n\n"  # No sentence runs across it.
TAIL = 2_000  # Characters in which to look for a sentence end before trying a whole block.


def prose(stream: Stream, tokeniser: Tokeniser) -> Iterator[Part]:
    return stream.parts(
        partial(after_last_sentence, tokeniser=tokeniser), partial(read_text, tokeniser=tokeniser)
    )


def lines(stream: Stream, tokeniser: Tokeniser) -> Iterator[Part]:
    return stream.parts(after_last_line, partial(_read_lines, tokeniser=tokeniser))


def tokens(stream: Stream) -> Iterator[Part]:
    return stream.parts(after_last_line, read_tokens)


def text_parts(pieces: Iterable[str], name: str, tokeniser: Tokeniser) -> Iterator[Part]:
    """As `prose`, for text that is already in memory."""
    found = blocks(pieces, name, partial(after_last_sentence, tokeniser=tokeniser))
    return (partial(read_text, block, tokeniser) for block in found)


def read_text(block: Block, tokeniser: Tokeniser) -> Batch:
    found = _tokenise(block, tokeniser)
    flags, spans = found.flags, found.spans
    # The tokeniser does not see past the block's ends.
    if flags is not None and len(flags):
        is_first = len(block.gap) == block.offset
        if not (is_first or BLANK_LINE.search(block.gap + block.text[: spans.starts[0]])):
            flags[0] ^= OPENS_PARAGRAPH
        if not block.is_last and spans.ends[-1] == len(block.text):
            last_token = slice(np.flatnonzero(flags & JOINED == 0)[-1], None)
            flags[last_token] &= ~np.uint8(SPACED)
    return Batch(found.sentences, spans, flags, block=block)


def read_texts(
    texts: Sequence[str],
    tokeniser: Tokeniser,
    source: str = "the texts",
    lines: Sequence[int] | None = None,
) -> Batch:
    """Many short texts as one batch, so that each costs no more than its words.

    `source` and each text's line in it are for messages.
    """
    starts = offsets(np.fromiter(map(len, texts), np.int64, len(texts)) + len(BETWEEN))
    pieces = (starts[:-1], np.array(lines or [0] * len(texts)))
    block = Block(BETWEEN.join(texts).replace(SEPARATOR, " "), source, pieces=pieces)
    batch = read_text(block, tokeniser)
    first_words = np.searchsorted(batch.spans.starts, starts)
    before = starts[owners(first_words)]
    batch.places = batch.spans.starts - before, batch.spans.ends - before
    batch.records = Records(np.searchsorted(batch.bounds, first_words))
    return batch


def _read_lines(block: Block, tokeniser: Tokeniser) -> Batch:
    found = _tokenise(block, tokeniser, by_line=True)
    sentences = found.sentences._replace(bounds=line_bounds(block, found.spans))
    flags = flags_of(found.joined, found.spaced, found.paragraphs[:0])
    return Batch(sentences, found.spans, flags, block=block)


def read_tokens(block: Block) -> Batch:
    words = spaced_items(block)
    return Batch.of_words(words, line_bounds(block, words), block=block)


def spaced_items(block: Block) -> Strings:
    items = runs(block.chars, is_space(block.chars))
    check_lengths(block, items)
    return items


def line_bounds(block: Block, spans: Strings) -> Ints:
    return np.append(np.searchsorted(spans.starts, lines_of(block).starts), len(spans))


def after_last_sentence(block: Block, tokeniser: Tokeniser) -> int:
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
