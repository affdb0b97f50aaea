"""From pre-tokens and what each of them ends, to sentences, tokens and words."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from tagger.runtime.arrays import Bytes, Chars, Flags, Ints, offsets, ranges
from tagger.runtime.hashing import distinct
from tagger.runtime.kernels import helper, kernel
from tagger.text.normalising import CLOSING_QUOTE, OPENING_QUOTE
from tagger.text.strings import Strings
from tagger.text.tokens import Tokens
from tagger.tokenise import kinds
from tagger.tokenise.kinds import ends_sentence
from tagger.tokenise.multiword import Expander
from tagger.tokenise.pretokens import Pretokens, gap_at, length_of

LONGEST_SENTENCE = 50_000  # Tokens. Text with no punctuation is cut here, to bound the memory.
_SPACE, _BACKTICK, _APOSTROPHE, _STRAIGHT, _OPENING, _CLOSING = map(
    ord, f" `'\"{OPENING_QUOTE}{CLOSING_QUOTE}"
)


class _Cuts(NamedTuple):
    """Room for the results. They are for tokens, before any is expanded."""

    starts: Ints
    ends: Ints
    spaced: Flags
    to_expand: Flags  # It is several words, or has white space in it other than one space.
    several: Flags
    bounds: Ints
    paragraphs: Flags
    spelt: Chars  # The text, with the way that each straight quote faces.


def assemble(pretokens: Pretokens, labels: Bytes, expander: Expander, by_line: bool) -> Tokens:
    """With `by_line`, sentences end where paragraphs do, and nowhere else."""
    starts, ends, bounds = np.empty((3, len(labels) + 1), np.int64)
    spaced, to_expand, several, paragraphs = np.empty((4, len(labels) + 1), bool)
    cuts = _Cuts(
        starts, ends, spaced, to_expand, several, bounds, paragraphs, pretokens.chars.copy()
    )
    sentences = _cut(pretokens, labels, by_line, cuts)
    size = bounds[sentences]
    spans = Strings(pretokens.chars, starts[:size], ends[:size])
    spelt = Strings(cuts.spelt, spans.starts, spans.ends)
    tokens = Tokens(
        spans,
        bounds[: sentences + 1],
        spans,
        np.zeros(size, bool),
        spaced[:size],
        paragraphs[:sentences],
        spelt,
    )
    chosen = np.flatnonzero(to_expand[:size])
    return _expanded(tokens, chosen, several[chosen], expander) if len(chosen) else tokens


@kernel
def _cut(pretokens: Pretokens, labels: Bytes, by_line: bool, cuts: _Cuts) -> int:
    """Returns the number of sentences."""
    tokens, sentences, first, is_ragged = 0, 0, 0, False
    cuts.bounds[0], cuts.paragraphs[0] = 0, True
    for pretoken in range(len(labels)):
        label, gap, kind = labels[pretoken], pretokens.gaps[pretoken], pretokens.kinds[pretoken]
        if kind >= kinds.OPENER:
            is_alone = label != kinds.NOTHING and length_of(pretokens, pretoken) == 1
            _direct_quote(pretokens, pretoken, is_alone, cuts.spelt)
        if label == kinds.NOTHING and gap != kinds.PARAGRAPH:
            is_ragged |= gap != kinds.NO_GAP and not _is_one_space(pretokens, pretoken)
            continue
        place = np.uint64(tokens)
        cuts.starts[place], cuts.ends[place] = (
            pretokens.starts[np.uint64(first)],
            pretokens.ends[pretoken],
        )
        cuts.spaced[place], cuts.several[place] = gap != kinds.NO_GAP, label > kinds.SENTENCE
        cuts.to_expand[place] = is_ragged | (label > kinds.SENTENCE)
        tokens += 1
        is_full = tokens - cuts.bounds[np.uint64(sentences)] >= LONGEST_SENTENCE
        is_last = is_full or ends_sentence(label)
        if gap == kinds.PARAGRAPH or (is_last and not by_line):
            sentences += 1
            cuts.bounds[sentences], cuts.paragraphs[sentences] = (
                tokens,
                _is_blank_line(pretokens, pretoken),
            )
        first, is_ragged = pretoken + 1, False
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
def _direct_quote(pretokens: Pretokens, pretoken: int, is_alone: bool, spelt: Chars) -> None:
    start, kind = pretokens.starts[pretoken], pretokens.kinds[pretoken]
    if spelt[start] == _STRAIGHT:
        spelt[start] = _OPENING if kind == kinds.OPENER else _CLOSING
    elif kind == kinds.INNER_APOSTROPHE:
        spelt[start] = _APOSTROPHE
    elif kind == kinds.OPENER and is_alone and spelt[start] == _APOSTROPHE:
        spelt[start] = _BACKTICK


def _expanded(tokens: Tokens, chosen: Ints, several: Flags, expander: Expander) -> Tokens:
    """With the words of each chosen token in its place. Each distinct token is worked out once."""
    firsts, inverse = distinct(tokens.spans[chosen].keys() ^ several)
    texts = tokens.spans[chosen[firsts]].tolist()
    found = [
        expander.words(" ".join(text.split())) if splits else (" ".join(text.split()),)
        for text, splits in zip(texts, several[firsts].tolist(), strict=True)
    ]
    new, new_bounds = Strings.of([*chain.from_iterable(found)]), offsets([*map(len, found)])
    are_pieces = np.array(
        ["".join(words) == text for text, words in zip(texts, found, strict=True)]
    )
    counts, sizes = np.diff(new_bounds)[inverse], np.ones(len(tokens.spans), np.int64)
    sizes[chosen] = counts
    token_bounds, owners = offsets(sizes), np.repeat(np.arange(len(sizes)), sizes)
    places, sources = ranges(token_bounds[chosen], counts), ranges(new_bounds[inverse], counts)
    # A word that is a piece of its token is found there. The others go after the end of the text.
    spans = tokens.spans[owners]
    shifts = np.where(
        are_pieces[inverse],
        tokens.spans.starts[chosen] - new.starts[new_bounds[inverse]],
        len(spans.chars),
    )
    starts, ends, joined = spans.starts.copy(), spans.ends.copy(), np.zeros(len(owners), bool)
    starts[places], ends[places] = (
        own[sources] + np.repeat(shifts, counts) for own in (new.starts, new.ends)
    )
    joined[places] = owners[places] == owners[places - 1]
    joined[0] = False
    words, spelt = (
        Strings(
            own.chars if are_pieces.all() else np.concatenate([own.chars, new.chars]), starts, ends
        )
        for own in (spans, tokens.spelt)
    )
    return Tokens(
        words,
        token_bounds[tokens.bounds],
        spans,
        joined,
        tokens.spaced[owners],
        tokens.paragraphs,
        spelt,
    )
