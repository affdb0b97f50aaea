"""Lines, fields and sentence bounds, found for a whole block at once."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from tagger import limits
from tagger.formats.source import Block
from tagger.runtime.arrays import Chars, Flags, Ints
from tagger.text.characters import NEWLINE, RETURN, is_space
from tagger.text.strings import Strings, runs

NO_BREAKS = "it marks no sentences, so they are taken to end at sentence-final tags or punctuation"
FINAL_TAGS = "SENT . $.".split()  # TreeTagger's, Penn's and STTS's.
FINAL_WORDS = ". ! ? 。 ！ ？ । ؟ ։ ።".split()
CLOSERS = "'' ) ] ” ’ » 」 』 -RRB-".split()  # As words or as tags.


def lines_of(block: Block, line_ends: Flags | None = None) -> Strings:
    """Without their line ends. Those are all the line feeds, unless some are chosen."""
    chars = block.chars
    ends = np.flatnonzero(chars == NEWLINE if line_ends is None else line_ends)
    if not len(ends) or ends[-1] < len(chars) - 1:
        ends = np.append(ends, len(chars))
    starts = np.concatenate([[0], ends[:-1] + 1])
    if "\r" in block.text:
        ends = ends - ((ends > starts) & (chars[ends - 1] == RETURN))
    return Strings(chars, starts, ends)


def stripped(strings: Strings) -> Strings:
    """Without white space at either end."""
    chars, starts, ends = strings.chars, strings.starts, strings.ends
    edges = is_space(chars.take(starts, mode="clip")) | is_space(chars.take(ends - 1, mode="clip"))
    padded = np.flatnonzero(edges & (starts < ends))
    if len(padded):
        solid = np.concatenate([[-1], np.flatnonzero(~is_space(chars)), [len(chars)]])
        starts, ends = starts.copy(), ends.copy()
        starts[padded] = np.minimum(solid[np.searchsorted(solid, starts[padded])], ends[padded])
        ends[padded] = np.maximum(
            solid[np.searchsorted(solid, ends[padded]) - 1] + 1, starts[padded]
        )
    return Strings(chars, starts, ends)


class Fields:
    """The fields of some lines. One that a line lacks is empty."""

    def __init__(self, lines: Strings, separators: Flags, in_runs: bool = False) -> None:
        """`separators[char]` include the line feeds. With `in_runs`, a run counts as one."""
        self.lines, end = lines, len(lines.chars)
        if in_runs:
            cells = runs(lines.chars, separators)
            self.starts, self.ends = np.append(cells.starts, end), np.append(cells.ends, end)
        else:
            self.ends = np.append(np.flatnonzero(separators), [end, end])
            self.starts = np.append(0, self.ends[:-1] + 1)
        self.first = np.searchsorted(self.starts, lines.starts)

    def counts(self) -> Ints:
        return np.searchsorted(self.starts, self.lines.ends, "right") - self.first

    def __getitem__(self, column: int) -> Strings:
        starts, ends = (
            np.minimum(edges.take(self.first + column, mode="clip"), self.lines.ends)
            for edges in (self.starts, self.ends)
        )
        return Strings(self.lines.chars, starts, ends)


def starting_with(strings: Strings, characters: str) -> Flags:
    initials = strings.chars.take(strings.starts, mode="clip")
    return among(initials, characters) & (strings.lengths > 0)


def among(chars: Chars, characters: str) -> Flags:
    """[char] It is one of these few."""
    return reduce(np.bitwise_or, (np.equal(chars, ord(mark)) for mark in characters))


def holding(strings: Strings, marked: Flags) -> Flags:
    """Which strings hold a character that is marked among their `chars`."""
    if not marked.any():
        return np.zeros(len(strings), bool)
    before = np.zeros(len(marked) + 1, np.int32)
    np.cumsum(marked, out=before[1:])
    return before[strings.ends] > before[strings.starts]


def rewritten(strings: Strings, chosen: Flags, rewrite: Callable[[str], str]) -> Strings:
    """With `rewrite` applied to those that are chosen: once to each, however often it comes."""
    if not chosen.any():
        return strings
    kinds, inverse = strings[chosen].distinct()
    new = Strings.of([*map(rewrite, kinds.tolist())])[inverse]
    return strings.merged(chosen, new)


def bounds_at(breaks: Ints, word_places: Ints) -> Ints:
    """The bounds of sentences that end at `breaks`, leaving out empty ones."""
    inner = np.searchsorted(word_places, breaks)
    return np.unique(np.concatenate([[0], inner, [len(word_places)]]))


def starts_by_punctuation(words: Strings, tags: Strings) -> Flags:
    """[word] It is the first after a full stop or the like, and what closes with that."""

    def any_of(strings: Strings, texts: list[str]) -> Flags:
        return np.isin(strings.keys(), Strings.of(texts).keys())

    is_final = any_of(tags, FINAL_TAGS) | any_of(words, FINAL_WORDS)
    telling = np.flatnonzero(is_final | ~(any_of(words, CLOSERS) | any_of(tags, CLOSERS)))
    starts = np.zeros(len(words), bool)
    starts[telling[1:]] = is_final[telling[:-1]] & ~is_final[telling[1:]]
    return starts


def refuse(block: Block, strings: Strings, wrong: Flags, cause: str) -> None:
    """Raise at the first string that is wrong. `{}` in the cause stands for its text."""
    if wrong.any():
        index = int(wrong.argmax())
        raise block.error(int(strings.starts[index]), cause.format(repr(strings.item(index)[:60])))


def check_lengths(block: Block, words: Strings) -> None:
    cause = f"a token of more than {limits.TOKEN_CHARACTERS:,} characters; is this text?"
    refuse(block, words, words.lengths > limits.TOKEN_CHARACTERS, cause)
