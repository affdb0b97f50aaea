"""From pre-tokens and the labels of their boundaries, to the table of tokens."""

from itertools import batched

import numpy as np

from tagger.runtime.arrays import Bytes, Chars, Ints
from tagger.runtime.kernels import helper, kernel
from tagger.text.characters import NUL, code_points, to_text
from tagger.text.normalising import CLOSES_QUOTE, HAS_APOSTROPHE, OPENS_QUOTE, USES
from tagger.text.strings import SEPARATOR, Strings
from tagger.text.tokens import JOINED, OPENS_PARAGRAPH, SPACED, Tokens
from tagger.text.word_types import intern_spans
from tagger.tokenise import kinds
from tagger.tokenise.first_pass import Rows, Workspace
from tagger.tokenise.kinds import ends_sentence
from tagger.tokenise.multiword import Expander
from tagger.tokenise.pretokens import Pretokens, gap_at, kind_before

LONGEST_SENTENCE = 50_000  # Tokens. Text with no punctuation is cut here, to bound the memory.
_SPACE, _BACKTICK, _TURNED_QUOTE, _STRAIGHT_QUOTE, _GERSHAYIM = map(ord, ' `‘"״')
_BETWEEN_WORDS = "\x01"  # No token holds a control character.
_NEXT_WORD = ord(_BETWEEN_WORDS)


def assemble(
    pretokens: Pretokens, size: int, expander: Expander, by_line: bool, room: Workspace
) -> Tokens:
    """The table for `size` pre-tokens, whose labels are in `room`.

    With `by_line`, sentences end where paragraphs do, and nowhere else.
    """
    tokens, pending, chars = room.tokens, room.pending, pretokens.chars
    sentences = _join_pretokens(pretokens, size, room.predictions.labels, by_line, tokens, pending)
    count, form_starts, form_ends = tokens.bounds.item(sentences), room.starts, room.ends
    if items := pending.item(0):
        expansions = _expansions(to_text(chars), pending[1 : 1 + items].tolist(), expander)
        count += expansions.count(_BETWEEN_WORDS)
        chars = np.concatenate([chars, code_points(expansions)])
        if count > len(form_starts):
            form_starts, form_ends = np.empty((2, count), np.int64)
    starts, ends = np.empty(count, np.int64), np.empty(count, np.int64)
    flags, bounds = np.empty(count, np.uint8), np.empty(sentences + 1, np.int64)
    words = Rows(starts, ends, flags, bounds)
    _expand(tokens, pending, chars, len(pretokens.chars), words, form_starts, form_ends)
    interned = intern_spans(chars, form_starts, form_ends, bounds, flags, len(chars) + count)
    return Tokens(interned, Strings(pretokens.chars, starts, ends), flags)


@kernel
def _join_pretokens(
    pretokens: Pretokens, size: int, labels: Bytes, by_line: bool, rows: Rows, pending: Ints
) -> int:
    """Fill in a row for each token, and return the number of sentences.

    `pending` gets its length, and then three numbers for each token whose words are not just its
    text: 2 · token, plus 1 if it is several words and not one with odd white space; and its span.
    """
    tokens, sentences, first, flags, is_ragged = 0, 0, 0, OPENS_PARAGRAPH, False
    rows.bounds[0], pending[0] = 0, 0
    for last in range(size):
        label, gap = labels[last], pretokens.gaps[last]
        if pretokens.kinds[last] >= kinds.OPENER:
            flags |= _use_of_mark(pretokens, last, label)
        if label == kinds.NOTHING and gap != kinds.PARAGRAPH:
            is_ragged |= gap != kinds.NO_GAP and not _is_one_space(pretokens, last)
            continue
        row = np.uint64(tokens)
        rows.starts[row], rows.ends[row] = pretokens.starts[np.uint64(first)], pretokens.ends[last]
        rows.flags[row] = flags | SPACED * (gap != kinds.NO_GAP)
        if is_ragged | (label > kinds.SENTENCE):
            place, pending[0] = pending[0] + 1, pending[0] + 3
            pending[place] = 2 * tokens + (label > kinds.SENTENCE)
            pending[place + 1], pending[place + 2] = rows.starts[row], rows.ends[row]
        tokens, first, flags, is_ragged = tokens + 1, last + 1, 0, False
        length = tokens - rows.bounds[np.uint64(sentences)]
        is_last = length >= LONGEST_SENTENCE or ends_sentence(label)
        if gap == kinds.PARAGRAPH or (is_last and not by_line):
            sentences += 1
            rows.bounds[sentences] = tokens
            flags = OPENS_PARAGRAPH * _is_blank_line(pretokens, last)
    return sentences


@helper
def _is_blank_line(pretokens: Pretokens, pretoken: int) -> bool:
    """Whether the text itself has a new paragraph after a pre-token. Layout makes others."""
    return (
        pretokens.gaps[pretoken] == kinds.PARAGRAPH
        and gap_at(pretokens.chars, pretokens.ends[pretoken])[0] == kinds.PARAGRAPH
    )


@helper
def _is_one_space(pretokens: Pretokens, pretoken: int) -> bool:
    end = pretokens.ends[pretoken]
    return bool(pretokens.starts[pretoken + 1] == end + 1 and pretokens.chars[end] == _SPACE)


@helper
def _use_of_mark(pretokens: Pretokens, mark: int, label: int) -> int:
    """What normalising must know of a quotation mark or an apostrophe, from its kind."""
    char, kind = pretokens.chars[pretokens.starts[mark]], pretokens.kinds[mark]
    if char == _STRAIGHT_QUOTE or char == _GERSHAYIM:
        if label == kinds.NOTHING and kind_before(pretokens, mark) == kinds.UNCASED:
            return 0  # It marks a Hebrew acronym, and quotes nothing.
        return OPENS_QUOTE if kind == kinds.OPENER else CLOSES_QUOTE
    if kind == kinds.INNER_APOSTROPHE:
        return HAS_APOSTROPHE if char == _BACKTICK or char == _TURNED_QUOTE else 0
    return OPENS_QUOTE if kind == kinds.OPENER and label != kinds.NOTHING else 0


def _expansions(text: str, pending: list[int], expander: Expander) -> str:
    """The words of each pending token, and then a SEPARATOR."""
    found = []
    for item, start, end in batched(pending, 3, strict=True):
        token = " ".join(
            text[start:end].replace(_BETWEEN_WORDS, " ").replace(SEPARATOR, " ").split()
        )
        found.append(_BETWEEN_WORDS.join(expander.words(token)) if item & 1 else token)
    return SEPARATOR.join(found) + SEPARATOR


@kernel
def _expand(
    tokens: Rows,
    pending: Ints,
    chars: Chars,
    start: int,
    words: Rows,
    form_starts: Ints,
    form_ends: Ints,
) -> None:
    """Fill in a row for each word, and where in `chars` its form is.

    The `_expansions` of the pending tokens are at `chars[start:]`.
    """
    word, token, taken, words.bounds[0] = 0, 0, 1, 0
    for sentence in range(1, len(words.bounds)):
        while token < tokens.bounds[sentence]:
            left, right, flags = tokens.starts[token], tokens.ends[token], tokens.flags[token]
            if taken < pending[0] and pending[taken] >> 1 == token:
                are_pieces, is_more, taken = _spells(chars, start, left, right), True, taken + 3
                while is_more:
                    end = start
                    while chars[end] > _NEXT_WORD:
                        end += 1
                    form_starts[word], form_ends[word], words.flags[word] = start, end, flags
                    words.starts[word] = left
                    words.ends[word] = left + end - start if are_pieces else right
                    left += (end - start) * are_pieces
                    flags, is_more = flags & (USES | SPACED) | JOINED, chars[end] != NUL
                    word, start = word + 1, end + 1
            else:
                words.starts[word], words.ends[word], words.flags[word] = left, right, flags
                form_starts[word], form_ends[word], word = left, right, word + 1
            token += 1
        words.bounds[sentence] = word


@helper
def _spells(chars: Chars, start: int, left: int, right: int) -> bool:
    """Whether the expansion at `start` is just `chars[left:right]` cut into pieces."""
    while chars[start] != NUL:
        if chars[start] != _NEXT_WORD:
            if left == right or chars[left] != chars[start]:
                return False
            left += 1
        start += 1
    return left == right
