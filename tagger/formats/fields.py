"""Lines, fields and sentence bounds, found for a whole block at once."""

from collections.abc import Callable

import numpy as np
import regex

from tagger import limits
from tagger.formats.source import Block
from tagger.runtime.arrays import Chars, Flags, Ints
from tagger.text.characters import NEWLINE, RETURN, TAB, code_points, is_space
from tagger.text.strings import Strings, runs

BLANK_LINE = regex.compile(r"\n[ \t\r\xa0]*\n")
_LAST_BLANK_LINE = regex.compile(BLANK_LINE.pattern, regex.REVERSE)


def after_last_line(block: Block) -> int:
    # A line feed may yet follow a return at the very end.
    return max(block.text.rfind("\n"), block.text.rfind("\r", 0, -1)) + 1


def after_last_blank_line(block: Block) -> int:
    found = _LAST_BLANK_LINE.search(block.text)
    return found.end() if found else 0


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
    """The fields of some lines, between tabs or other separators. One that is lacking is empty."""

    def __init__(self, lines: Strings, separators: Flags | None = None) -> None:
        self.lines, separators = lines, lines.chars == TAB if separators is None else separators
        self.tabs = np.append(np.flatnonzero(separators), len(lines.chars))
        self.first_tab = np.searchsorted(self.tabs, lines.starts)

    def counts(self) -> Ints:
        return np.searchsorted(self.tabs, self.lines.ends) - self.first_tab + 1

    def __getitem__(self, column: int) -> Strings:
        ends = self.lines.ends
        starts = np.minimum(self._tab(column - 1) + 1, ends) if column else self.lines.starts
        return Strings(self.lines.chars, starts, np.minimum(self._tab(column), ends))

    def _tab(self, number: int) -> Ints:
        return self.tabs.take(self.first_tab + number, mode="clip")


class SpacedFields:
    """As `Fields`, where any run of `separators`, which include line ends, stands between two."""

    def __init__(self, lines: Strings, separators: Flags) -> None:
        self.lines = lines
        cells, end = runs(lines.chars, separators), len(lines.chars)
        self.starts, self.ends = np.append(cells.starts, end), np.append(cells.ends, end)
        self.first = np.searchsorted(self.starts, lines.starts)

    def __getitem__(self, column: int) -> Strings:
        starts, ends = (
            np.minimum(edges.take(self.first + column, mode="clip"), self.lines.ends)
            for edges in (self.starts, self.ends)
        )
        return Strings(self.lines.chars, starts, ends)


def starting_with(strings: Strings, characters: str) -> Flags:
    return among(strings.chars.take(strings.starts, mode="clip"), characters) & (
        strings.lengths > 0
    )


def among(chars: Chars, characters: str) -> Flags:
    return np.isin(chars, code_points(characters), kind="sort")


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


def refuse(block: Block, strings: Strings, wrong: Flags, cause: str) -> None:
    """Raise at the first string that is wrong. `{}` in the cause stands for its text."""
    if wrong.any():
        index = int(wrong.argmax())
        raise block.error(int(strings.starts[index]), cause.format(repr(strings.item(index)[:60])))


def check_lengths(block: Block, words: Strings) -> None:
    cause = f"a token of more than {limits.TOKEN_CHARACTERS:,} characters; is this text?"
    refuse(block, words, words.lengths > limits.TOKEN_CHARACTERS, cause)
