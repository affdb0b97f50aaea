"""From the events of a document to batches of words, each with its place in the file."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from tagger.formats import source
from tagger.formats.batch import CLOSES, OPENS, Batch, Mark, Part
from tagger.formats.markup.document import VERBATIM, Events, Tag, Text, events_of
from tagger.formats.markup.elements import SENTENCES, Gap
from tagger.formats.plain import BETWEEN, after_last_sentence, read_text
from tagger.formats.source import Block, Stream, after_last_blank_line, blocks
from tagger.runtime.arrays import Ints
from tagger.text.tokens import Tokeniser, flags_of

MANY_TAGS = 10_000  # So many with no text among them end a sentence, or they would pile up.
# In vertical text these names mean a sentence and glue.
_INLINE_NAMES = {"s": "del", "g": "glyph"}


class _Stretch(NamedTuple):
    """What the text of a block was made of, each with its offset in the text of the whole."""

    pieces: list[Text]
    piece_offsets: list[int]
    tags: list[Tag]
    tag_offsets: list[int]

    def take(self, end: int) -> _Stretch:
        """Those before `end`. The last piece may run on past it, so it also stays."""
        pieces, tags = bisect_right(self.piece_offsets, end), bisect_left(self.tag_offsets, end)
        taken = _Stretch(
            self.pieces[:pieces],
            self.piece_offsets[:pieces],
            self.tags[:tags],
            self.tag_offsets[:tags],
        )
        del self.pieces[: pieces - 1], self.piece_offsets[: pieces - 1]
        del self.tags[:tags], self.tag_offsets[:tags]
        return taken

    def placed(self, block: Block) -> Block:
        """With the lines of the file, for messages."""
        lines = np.array([piece[3] for piece in self.pieces])
        return replace(block, pieces=(np.array(self.piece_offsets) - block.offset, lines))


def read(stream: Stream, tokeniser: Tokeniser) -> Iterator[Part]:
    waiting, consumed = _Stretch([("", 0, VERBATIM, 1)], [0], [], []), 0

    def find_end(block: Block) -> int:
        if len(block.text) < source.BLOCK_BYTES // 4 and len(waiting.tags) < MANY_TAGS:
            return 0  # A short document is one block.
        return after_last_blank_line(block) or after_last_sentence(waiting.placed(block), tokeniser)

    for block in blocks(_text_of(events_of(stream), waiting), stream.name, find_end):
        stretch = waiting.take(block.offset + len(block.text))
        reached = max(stretch.pieces[-1][1], consumed)
        yield partial(_batch, block, stretch, reached - consumed, tokeniser)
        consumed = reached


def _text_of(events: Events, waiting: _Stretch) -> Iterator[str]:
    """The document's text. Where its pieces and tags lie is added to `waiting`."""
    pieces, piece_offsets, tags, tag_offsets = waiting
    offset = 0
    for ready in events:
        texts = []
        for event in ready:
            if isinstance(event, str):
                text = event
            elif len(event) == 2:
                tags.append(event)
                tag_offsets.append(offset)
                continue
            else:
                text = event[0]
                pieces.append(event)
                piece_offsets.append(offset)
            texts.append(text)
            offset += len(text)
        if len(tags) - bisect_right(tag_offsets, piece_offsets[-1]) >= MANY_TAGS:
            texts.append(BETWEEN)
            offset += len(BETWEEN)
        yield "".join(texts)
    yield " "  # So that a block comes after the last tag.


def _batch(block: Block, stretch: _Stretch, size: int, tokeniser: Tokeniser) -> Batch:
    batch = read_text(stretch.placed(block), tokeniser)
    word_starts, word_ends = batch.starts, batch.ends
    offsets = np.array(stretch.piece_offsets)
    starts, ends = (np.array([piece[n] for piece in stretch.pieces]) for n in (1, 2))
    first, last = (
        np.searchsorted(offsets, edges, "right") - 1 for edges in (word_starts, word_ends - 1)
    )
    shifts, is_verbatim = starts - offsets, ends == VERBATIM
    places = (
        np.where(is_verbatim[first], word_starts + shifts[first], starts[first]),
        np.where(is_verbatim[last], word_ends + shifts[last], ends[last]),
    )
    marks = partial(_marks, stretch, word_starts, word_ends)
    batch = replace(batch, places=places, markup=marks, consumed=size)
    has_sentences = any(element.name in SENTENCES for _, element in stretch.tags)
    return _with_marked_sentences(batch, marks()) if has_sentences else batch


def _marks(stretch: _Stretch, starts: Ints, ends: Ints) -> list[Mark]:
    """An element that starts or ends inside a word is widened to hold it, where order allows."""
    offsets = np.array(stretch.tag_offsets, np.int64)
    opens = np.array([kind for kind, _ in stretch.tags]) == OPENS
    words = np.where(
        opens, np.searchsorted(ends, offsets, "right"), np.searchsorted(starts, offsets)
    )
    pairs = zip(np.maximum.accumulate(words).tolist(), stretch.tags, strict=True)
    return [
        Mark(word, kind, element.name, element.attributes, True)
        if element.gap == Gap.BLOCK
        else Mark(
            word, kind, _INLINE_NAMES.get(element.name, element.name), element.attributes, False
        )
        for word, (kind, element) in pairs
    ]


def _with_marked_sentences(batch: Batch, marks: list[Mark]) -> Batch:
    """What the document marks as one sentence is not split again."""
    sentence_tags = [mark for mark in marks if mark.name in SENTENCES and mark.is_block]
    if not sentence_tags:
        return batch
    edges = np.array([mark.word for mark in marks if mark.is_block])
    depths = np.cumsum(
        [0, *((mark.kind == OPENS) - (mark.kind == CLOSES) for mark in sentence_tags)]
    )
    inside = (
        depths[np.searchsorted([mark.word for mark in sentence_tags], batch.bounds, "right")] > 0
    )
    kept = ~inside | np.isin(batch.bounds, edges)
    kept[[0, -1]] = True
    sentences, paragraphs = batch.sentences._replace(bounds=batch.bounds[kept]), batch.paragraphs
    # The tags of a sentence stand for a blank line, but only those round it make a paragraph.
    others = [mark.word for mark in marks if mark.is_block and mark.name not in SENTENCES]
    is_paragraph = np.isin(paragraphs, others) | ~np.isin(paragraphs, edges)
    paragraphs = np.intersect1d(paragraphs[is_paragraph], sentences.bounds)
    flags = flags_of(batch.joined, batch.spaced, paragraphs)
    return replace(batch, sentences=sentences, flags=flags)
