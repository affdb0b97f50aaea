"""Reading CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from tagger.formats.batch import Batch, Part
from tagger.formats.fields import (
    Fields,
    among,
    bounds_at,
    check_lengths,
    lines_of,
    refuse,
    starting_with,
    stripped,
)
from tagger.formats.source import Block, Stream, after_last_blank_line
from tagger.layers import CONLLU_COLUMNS
from tagger.runtime.arrays import Flags, Ints
from tagger.text.strings import Strings
from tagger.text.tokens import flags_of

ID, FORM, MISC = 0, 1, 9
COLUMNS = 10
LONGEST_ID = 15
NO_SPACE = "SpaceAfter=No"
_PARAGRAPH = re.compile(r"#\s*new(doc|par)\b")
_TEXT = re.compile(r"#\s*text\s*=(.*)")


def read(stream: Stream) -> Iterator[Part]:
    return stream.parts(after_last_blank_line, read_block)


def read_block(block: Block) -> Batch:
    lines = lines_of(block)
    blank, is_comment = stripped(lines).lengths == 0, starting_with(lines, "#")
    rows = lines[~blank & ~is_comment]
    fields = Fields(rows, among(block.chars, "\t\n"))
    refuse(block, rows, fields.counts() < COLUMNS, "{} has fewer than CoNLL-U's 10 columns")
    extra = stripped(Strings(block.chars, fields[MISC].ends, rows.ends)).lengths > 0
    refuse(block, rows, extra, "{} has more than CoNLL-U's 10 columns")
    ids = fields[ID]
    is_word, is_range = _kinds_of_row(block, ids)
    words = fields[FORM][is_word]
    refuse(block, words, words.lengths == 0, "the FORM column is empty")
    check_lengths(block, words)
    bounds = bounds_at(lines.starts[blank], words.starts)
    restarts = ids[is_word].equal_to("1")
    restarts[bounds[:-1]] = False
    refuse(block, words, restarts, "{} starts a sentence, but no blank line comes before it")
    given = {layer: stripped(fields[place][is_word]) for layer, place in CONLLU_COLUMNS.items()}
    token_rows = _token_rows(block, ids, is_word, is_range, bounds)
    spacing = _spacing(block, fields, token_rows, words, bounds, lines[is_comment])
    return Batch.of_words(
        words, bounds, block=block, given=given, misc=fields[MISC][is_word], **spacing
    )


def _kinds_of_row(block: Block, ids: Strings) -> tuple[Flags, Flags]:
    """Which are words, such as 1, and which ranges, such as 1-2. The rest are empty nodes."""
    is_range, is_node = np.zeros((2, len(ids)), bool)
    wrong = (ids.lengths == 0) | (ids.lengths > LONGEST_ID)
    for place in range(min(ids.lengths.max(initial=0), LONGEST_ID)):
        char, inside = block.chars.take(ids.starts + place, mode="clip"), place < ids.lengths
        may_join = (0 < place < LONGEST_ID) & (place < ids.lengths - 1) & ~is_range & ~is_node
        dash, dot = may_join & (char == ord("-")), may_join & (char == ord("."))
        is_range, is_node = is_range | dash, is_node | dot
        wrong |= inside & ~dash & ~dot & (char - ord("0") > 9)
    refuse(block, ids, wrong, "{} is not a word's number")
    return ~is_range & ~is_node, is_range


def _token_rows(block: Block, ids: Strings, is_word: Flags, is_range: Flags, bounds: Ints) -> Ints:
    """[word] The row of the range that it is in, or else the word's row."""
    rows, ranges = np.flatnonzero(is_word), np.flatnonzero(is_range)
    ends = np.array([span.split("-") for span in ids[ranges].tolist()], np.int64).reshape(-1, 2)
    firsts, sizes = np.searchsorted(rows, ranges), ends[:, 1] - ends[:, 0] + 1
    room = bounds.take(np.searchsorted(bounds, firsts, side="right"), mode="clip") - firsts
    cause = "the range {} is not followed by its words"
    refuse(block, ids[ranges], (sizes < 1) | (sizes > room), cause)
    for place in range(sizes.max(initial=0)):
        rows[firsts[place < sizes] + place] = ranges[place < sizes]
    return rows


def _spacing(
    block: Block, fields: Fields, rows: Ints, words: Strings, bounds: Ints, comments: Strings
) -> dict[str, Any]:
    """The token table's columns for spacing; or none, if nothing in the block tells it."""
    spans, misc = fields[FORM][rows], fields[MISC][rows]
    joined = np.diff(rows, prepend=-1) == 0
    paragraphs, texts = np.zeros(len(bounds), bool), dict[int, str]()
    paragraphs[0] = block.offset == 0
    sentences = np.searchsorted(words.starts[bounds[:-1]], comments.starts).tolist()
    for sentence, comment in zip(sentences, comments.tolist(), strict=True):
        if _PARAGRAPH.match(comment):
            paragraphs[sentence] = True
        elif found := _TEXT.match(comment):
            texts[sentence] = found[1].strip()
    spaced, maybe = np.ones(len(words), bool), np.flatnonzero(misc.lengths >= len(NO_SPACE))
    spaced[maybe] = [NO_SPACE not in cell for cell in misc[maybe].tolist()]
    if spaced.all():
        if not texts and not joined.any():
            return {}
        spaced = _spacing_in(texts, spans, joined, bounds)
    return {"flags": flags_of(joined, spaced, bounds[:-1][paragraphs[:-1]]), "token_forms": spans}


def _spacing_in(texts: dict[int, str], spans: Strings, joined: Flags, bounds: Ints) -> Flags:
    """From each sentence's `# text`, as far as its tokens follow that."""
    spaced, forms, is_joined = [True] * len(spans), spans.tolist(), joined.tolist()
    for sentence in range(len(bounds) - 1):
        text, end = texts.get(sentence, ""), 0
        for word in range(bounds[sentence], bounds[sentence + 1]):
            if not is_joined[word]:
                start = text.find(forms[word], end)
                if start < 0 or text[end:start].strip():
                    break
                end = start + len(forms[word])
            spaced[word] = not text[end : end + 1].strip()
    return np.array(spaced, bool)
