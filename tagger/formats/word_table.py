"""A word a line, in columns: as in TnT's, TreeTagger's and CoNLL's files, and vertical text."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tagger.formats.batch import CLOSES, EMPTY, OPENS, Batch, Mark
from tagger.formats.fields import (
    Fields,
    among,
    check_lengths,
    holding,
    lines_of,
    refuse,
    rewritten,
    starting_with,
    starts_by_punctuation,
    stripped,
)
from tagger.formats.headings import Roles
from tagger.formats.markup.elements import XML_BLOCKS
from tagger.formats.quoting import read_cell
from tagger.formats.records import UNCLOSED_QUOTE
from tagger.formats.source import Block, after_last_blank_line, after_last_line
from tagger.layers import BLANK, LEMMA, TAG, TAGSETS
from tagger.runtime.arrays import Flags
from tagger.text.characters import NEWLINE, is_space
from tagger.text.strings import Strings

TAB, TABS, SPACES = "\t", "\t+", " "
CSV_SEPARATORS = ",;|"
PHRASE = 5  # A cell of so many words is running text.
UNKNOWN_LEMMAS = ("<unknown>", "@card@", "@ord@")  # TreeTagger's.
GLUE = "<g/>"
MARKUP = re.compile(r"<(/?)([^\s<>=\d/][^\s/>]*+)([^\t]*?)(/?)>")
# Between spaces, `# #` is a word and its tag.
NOTE = re.compile(r"(?!(#|%%) [^\sa-z]+( \S+){,2}$)(%%(?!\S*\t+\S)|# [^\t]*$)")
_DOCUMENT_START = re.compile(r"-DOCSTART-(\s+-X-| O)(?!\S)")
_ATTRIBUTE = re.compile(r"""(?<=\s)([^\s=]++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|(\S+))""")
_ENTITY = re.compile(r"&(amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")


class _Lines(NamedTuple):
    """A block's rows, sorted by kind."""

    lines: Strings
    fields: Fields
    is_word: Flags
    is_break: Flags
    is_glue: Flags
    marks: Callable[[], list[Mark]]


@dataclass(frozen=True)
class WordTable:
    """How one file is laid out. It reads each of the file's blocks."""

    roles: Roles
    separator: str
    heading: str  # As it is written.
    above: int  # Lines, down to the heading.
    is_quoted: bool  # A cell in quotation marks may hold separators and line ends.
    is_vertical: bool
    has_markup: bool
    has_breaks: bool  # Or else sentences are found by their punctuation.

    def finds_sentences(self, block: Block) -> bool:
        return bool(self._sentence_starts(self._sorted(block, is_whole=False)).sum() > 1)

    def find_end(self, block: Block) -> int:
        if not (self.is_quoted or self._has_sentence_ids):
            if end := after_last_blank_line(block):
                return end
            if self.has_markup and (end := block.text.rfind("\n</s>\n") + 1):
                return end + len("</s>\n")
        if not (end := after_last_line(block)):
            return 0
        found = self._sorted(replace(block, text=block.text[:end]), is_whole=False)
        starts = np.flatnonzero(found.is_word)[self._sentence_starts(found)][1:]
        lines = np.append(starts, np.flatnonzero(found.is_break) + 1)
        whole = len(found.lines) - 2 * self.is_quoted  # The last row may end inside quotes.
        return int(np.append(found.lines.starts, end)[lines[lines <= whole].max(initial=0)])

    def read(self, block: Block) -> Batch:
        found = self._sorted(block, is_whole=True)
        written, lines = self._cells(found, self.roles.word), found.lines[found.is_word]
        refuse(block, lines, written.lengths == 0, "no word in {}")
        check_lengths(block, written)
        given = {layer: self._cells(found, place) for layer, place in self.roles.layers.items()}
        for tags in (given[layer] for layer in (TAG, *TAGSETS) if layer in given):
            _refuse_as_tags(block, written, tags)
        for layer, blanks in ((TAG, [BLANK]), (LEMMA, UNKNOWN_LEMMAS)):
            if layer in given:
                is_blank = np.logical_or.reduce([*map(given[layer].equal_to, blanks)])
                given[layer] = _emptied(given[layer], is_blank)
        bounds = np.append(np.flatnonzero(self._sentence_starts(found)), len(written))
        glued = np.diff(np.cumsum(found.is_glue)[found.is_word], prepend=0) > 0
        given = {layer: self._decoded(cells) for layer, cells in given.items()}
        words = self._decoded(written)
        return Batch.of_words(
            words, bounds, written, block=block, given=given, markup=found.marks, glued=glued
        )

    def _decoded(self, cells: Strings) -> Strings:
        if self.is_vertical:
            return rewritten(cells, holding(cells, cells.chars == ord("&")), _unescaped)
        is_quoted = starting_with(cells, "\"'") & (cells.lengths > 2)
        return rewritten(cells, is_quoted, lambda cell: re.sub(r"[\t\r\n]", " ", read_cell(cell)))

    def _cells(self, found: _Lines, place: int) -> Strings:
        cells = stripped(found.fields[place][found.is_word])
        is_as_written = place == self.roles.word or self.is_vertical
        return cells if is_as_written else _emptied(cells, cells.equal_to('""'))

    def _sorted(self, block: Block, is_whole: bool) -> _Lines:
        lines, fields = self._split(block, is_whole)
        whole = stripped(lines)
        is_empty = whole.lengths == 0
        # Under a heading, a row may name a record or a sentence and yet have no word.
        maybe = np.flatnonzero(
            ~is_empty if self.heading else starting_with(whole, f'"{CSV_SEPARATORS}')
        )
        for place in (self.roles.word, *self.roles.layers.values()):
            cells = stripped(fields[place][maybe])
            maybe = maybe[(cells.lengths == 0) | cells.equal_to('""')] if len(maybe) else maybe
        is_empty[maybe] = not self.is_vertical
        is_glue = whole.equal_to(GLUE) & self.has_markup
        is_word, is_break = ~is_empty & ~is_glue, is_empty & (not self._has_sentence_ids)
        if (above := self.above - block.first_line + 1) > 0:
            rest = "".join(block.text.split("\n", above)[above:])
            is_word &= lines.starts >= len(block.text) - len(rest)
        if self.heading:  # Files that were joined end to end have it again.
            again = whole.equal_to(self.heading) | whole.equal_to(f"\ufeff{self.heading}")
            is_word, is_break = is_word & ~again, is_break | again
        marked = np.flatnonzero(is_word & starting_with(whole, "%#-" + "<" * self.has_markup))
        distinct, choices = whole[marked].distinct()
        texts = distinct.tolist()
        marks = [*map(_mark_of, texts)]
        is_word[marked] = ~np.array([*map(is_apart, texts)], bool)[choices]
        breaks = [
            mark.is_block if mark else bool(_DOCUMENT_START.match(text))
            for text, mark in zip(texts, marks, strict=True)
        ]
        is_break[marked] = np.array(breaks, bool)[choices]

        def placed() -> list[Mark]:
            pairs = zip(np.cumsum(is_word)[marked].tolist(), choices.tolist(), strict=True)
            return [Mark(word, *mark[1:]) for word, n in pairs if (mark := marks[n])]

        return _Lines(lines, fields, is_word, is_break, is_glue, placed)

    @property
    def _has_sentence_ids(self) -> bool:
        return bool(self.heading and self.roles.sentence)

    def _split(self, block: Block, is_whole: bool) -> tuple[Strings, Fields]:
        chars, separator = block.chars, self.separator
        if separator in (TABS, SPACES):
            lines = lines_of(block)
            return lines, Fields(lines, among(chars, "\t\r\n" + separator.strip("+")), in_runs=True)
        is_bare: Flags | bool = True
        if self.is_quoted:
            is_bare = np.ones(len(chars), bool)
            cell = rf'"(?<![^{separator}\n ]")(?:[^"]|"")*+("(?= *+(?:[{separator}\r\n]|\Z)))?'
            for found in re.finditer(cell, block.text):
                if is_whole and not found[1]:
                    raise block.error(found.start(), UNCLOSED_QUOTE)
                is_bare[found.start() : found.end()] = False
        lines = lines_of(block, (chars == NEWLINE) & is_bare)
        return lines, Fields(lines, among(chars, separator + "\n") & is_bare)

    def _sentence_starts(self, found: _Lines) -> Flags:
        """[word]"""
        starts = np.diff(np.cumsum(found.is_break)[found.is_word], prepend=-1) > 0
        for place in self.roles.sentence:
            # Some fill it in only on a sentence's first row.
            cells = self._cells(found, place)
            filled = np.flatnonzero(cells.lengths)
            starts[filled[np.diff(cells[filled].keys(), prepend=0) != 0]] = True
        if self.roles.counter is not None:
            cells = self._decoded(self._cells(found, self.roles.counter))
            is_zero = cells.equal_to("0")
            starts |= is_zero | (cells.equal_to("1") & ~np.append(False, is_zero)[:-1])
        if not self.has_breaks:
            places = self.roles.word, self.roles.layers.get(TAG, self.roles.word)
            starts |= starts_by_punctuation(*(self._decoded(self._cells(found, n)) for n in places))
        return starts


def is_apart(line: str) -> bool:
    """Whether it is markup or a note."""
    return bool(MARKUP.fullmatch(line) or NOTE.match(line) or _DOCUMENT_START.match(line))


def _mark_of(line: str) -> Mark | None:
    """None, unless it is a tag. A comment or a declaration is none."""
    if not (found := MARKUP.fullmatch(line)) or found[2][0] in "!?":
        return None
    closes, name, written, is_empty = found.groups()
    attributes = {key: _unescaped("".join(value)) for key, *value in _ATTRIBUTE.findall(written)}
    kind = CLOSES if closes else EMPTY if is_empty else OPENS
    return Mark(0, kind, name.lower(), attributes, name.lower() in XML_BLOCKS)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text)


def _emptied(cells: Strings, chosen: Flags) -> Strings:
    return Strings(cells.chars, cells.starts, np.where(chosen, cells.starts, cells.ends))


def _refuse_as_tags(block: Block, words: Strings, tags: Strings) -> None:
    long = tags[tags.lengths > 2 * PHRASE]
    long = long[holding(long, is_space(long.chars))] if len(long) else long
    is_phrase = np.array([len(cell.split()) >= PHRASE for cell in long.tolist()], bool)
    refuse(block, long, is_phrase, "{} is running text, not a tag; see --column")
    # A spreadsheet puts quotes round a cell that holds a tab.
    rows = np.flatnonzero(starting_with(words, '"') & (words.lengths > 1))
    pairs = zip(words[rows].tolist(), tags[rows].tolist(), strict=True)
    wrong = [word[-1] != '"' and tag.endswith('"') and tag[0] != '"' for word, tag in pairs]
    refuse(block, words[rows], np.array(wrong, bool), "the word that starts {} holds a tab")
