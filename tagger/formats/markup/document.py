"""The text of XML or HTML as a person would read it. A parser tells a `Document` what it meets."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from tagger.formats.batch import CLOSES, EMPTY, OPENS
from tagger.formats.markup import elements
from tagger.formats.markup.elements import GAPS, NOTES, RIVALS_IN, SENTENCES, Gap
from tagger.formats.plain import BETWEEN
from tagger.formats.registry import code
from tagger.formats.source import Stream

VERBATIM = -1
BLANKS = " \t\r\n"
FIRST_UNSPACED = "\u2e80"  # From Chinese on, the edge of an element says little about words.
_CHOOSING = frozenset([*RIVALS_IN, *elements.NOT_TEXT_IN, *elements.ONLY_TEXT_IN])
_HYPHENATED = re.compile(r"\w[-‐\xad]")
_WRAP = re.compile(r"[\r\n](?<!\w[-‐\xad].)(?<!\w[-‐\xad]\r.)", re.DOTALL)


@dataclass(slots=True)
class Element:
    name: str  # In lower case, and without a prefix.
    attributes: dict[str, str]
    line: int
    is_wanted: bool  # It is, or is in, one that --only names.
    keeps_lines: bool
    is_hidden: bool = False
    gap: Gap = Gap.NONE  # What its tags stand for.
    has_text: bool = False  # Directly in it, outside the elements that it holds.
    has_reading: bool = False  # One of its rival readings has been taken.
    interrupted: _Passage | None = None  # For a note in the middle of a paragraph.


# Text, where it starts in the file, where it ends (or VERBATIM, if it is as written), and its line.
type Text = tuple[str, int, int, int]
type Tag = tuple[int, Element]  # OPENS, CLOSES or EMPTY
type Event = Text | Tag | str  # White space needs no place, so it is just a string.
type Events = Iterable[list[Event]]  # In lists, as the file is read.


def events_of(stream: Stream) -> Events:
    """By the parser of its format, `xml` or `html`."""
    events: Events = code(f"markup.{stream.format}_parser:Parser")(stream).events()
    return events


class _Passage:
    """The main text, or that of a note."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.notes: list[Event] = []  # They wait for the end of the paragraph.
        self.last = ""  # The last two characters of the paragraph so far.
        self.gap = Gap.NONE  # Since those.

    def part(self, gap: Gap) -> None:
        if gap != Gap.BLOCK:
            self.gap = gap if gap > self.gap else self.gap
        elif self.last:
            self.events += [BETWEEN, *self.notes]
            self.last, self.notes = "", []

    def add(self, text: Text) -> None:
        if self.gap and self.last and (space := self._space_before(text[0][0])):
            self.events.append(space)
        self.events.append(text)
        self.last, self.gap = (self.last + text[0][-2:])[-2:], Gap.NONE

    def _space_before(self, first: str) -> str:
        gap, last = self.gap, self.last[-1]
        if gap == Gap.LINE or (gap >= Gap.WRAP and _HYPHENATED.match(self.last)):
            return "\n"  # The tokeniser decides whether the hyphen is part of the word.
        if gap >= Gap.SPACE:
            return "" if gap == Gap.JOIN else " "
        begins_word = first.isdigit() if gap == Gap.BEFORE_DIGIT else first.isalnum()
        ends_word = last.isalnum() or last in ".,;:!?)]"
        return " " if begins_word and ends_word and first < FIRST_UNSPACED else ""


class Document:
    def __init__(self, stream: Stream, is_html: bool) -> None:
        self._stream, self._is_html, self._is_tei = stream, is_html, False
        self._skip = {*map(_plain, stream.reading.skip)}
        self._only = {*map(_plain, stream.reading.only)}
        self._unmet = set(self._only)
        self._open = [Element("", {}, 0, not self._only, not is_html, gap=Gap.BLOCK)]
        self._main = self._passage = _Passage()
        self._line_ends = 0  # In a row. A line that holds only a tag is no blank line.

    @property
    def depth(self) -> int:
        return len(self._open) - 1

    def take(self) -> list[Event]:
        events, self._main.events = self._main.events, []
        return events

    def end(self) -> list[Event]:
        if self._unmet:
            self._stream.note(f"it has no {', '.join(sorted(self._unmet))} for --only")
        self._main.part(Gap.BLOCK)
        return self.take()

    def open(self, name: str, attributes: dict[str, str], line: int) -> None:
        name, parent = _plain(name), self._open[-1]
        if len(self._open) == 1:
            self._is_html |= name == "html"
            self._is_tei = name in elements.TEI_ROOTS
        element = Element(name, attributes, line, parent.is_wanted, parent.keeps_lines)
        self._open.append(element)
        if parent.is_hidden:
            element.is_hidden = True
            return
        element.gap = gap = self._gap_of(element, parent)
        if name in self._only:
            element.is_wanted = True
            self._unmet.discard(name)
        elif name in self._skip or self._is_left_out(name, parent):
            element.is_hidden = True
            is_in_sentence = name not in self._skip or name in NOTES
            self._passage.part(min(gap, Gap.WORD) if is_in_sentence else gap)
            return
        if self._is_html:
            element.keeps_lines = name == "pre" or (parent.keeps_lines and name != "html")
        elif gap == Gap.BLOCK or name in elements.PROSE:
            element.keeps_lines = name not in elements.PROSE
            if name in NOTES and self._passage.last:
                element.interrupted, self._passage = self._passage, _Passage()
            if name in elements.VERSE:  # The file's line ends between verses mean nothing.
                parent.keeps_lines = False
        if name == "br":
            self._end_lines(1)
        else:
            self._line_ends = 0
        if gap:
            self._passage.part(gap)
        self._passage.events.append((OPENS, element))

    def close(self, name: str) -> None:
        element, passage = self._open.pop(), self._passage
        if element.is_hidden:
            return
        if passage.notes and element.name not in SENTENCES:  # They go inside their paragraph.
            passage.part(element.gap)
        last = passage.events[-1] if passage.events else ""
        if not isinstance(last, str) and last[1] is element:
            passage.events[-1] = (EMPTY, element)
        else:
            passage.events.append((CLOSES, element))
        if gap := element.gap:
            passage.part(Gap.WORD if gap == Gap.BEFORE_DIGIT else gap)
        if element.interrupted:
            self._passage = element.interrupted
            self._passage.notes += passage.events
            self._passage.part(Gap.WORD)

    def text(self, text: str, start: int, end: int, line: int) -> None:
        element, words = self._open[-1], text.strip(BLANKS)
        if not words:
            self.space(text)
        elif not element.is_wanted:
            self._passage.part(Gap.NONE if element.is_hidden else Gap.BLOCK)
        elif not element.is_hidden:
            if before := text.index(words[0]):
                self.space(text[:before])
            if not element.keeps_lines and ("\n" in words or "\r" in words):
                words = _WRAP.sub(" ", words)
            element.has_text, self._line_ends = True, 0
            self._passage.add((words, start + before * (end == VERBATIM), end, line))
            if after := text[before + len(words) :]:
                self.space(after)

    def space(self, text: str) -> None:
        element = self._open[-1]
        is_between_rivals = element.name in RIVALS_IN and not (element.gap or element.has_text)
        if text and self._passage.last and not (element.is_hidden or is_between_rivals):
            if "\n" in text and element.keeps_lines:
                self._end_lines(text.count("\n"))
            else:
                self._passage.part(Gap.WRAP if "\n" in text else Gap.SPACE)

    def _end_lines(self, count: int) -> None:
        self._line_ends += count
        self._passage.part(Gap.BLOCK if self._line_ends > 1 else Gap.LINE)

    def _gap_of(self, element: Element, parent: Element) -> Gap:
        """An element that we do not know is inline if it stands among text."""
        name = element.name
        if name in (elements.HTML_BLOCKS if self._is_html else elements.XML_BLOCKS):
            return Gap.BLOCK
        if element.attributes.get("break") == "no":
            return Gap.JOIN
        if name == "seg" and "rend" in element.attributes:  # Such as a decorated initial.
            return Gap.NONE
        is_inline = self._is_html or parent.has_text or not parent.keeps_lines
        if name in elements.EDITORIAL and (is_inline or self._is_tei or parent.gap == Gap.NONE):
            return Gap.NONE
        return GAPS.get(name, Gap.WORD if is_inline else Gap.BLOCK)

    def _is_left_out(self, name: str, parent: Element) -> bool:
        if self._is_html:
            return name in elements.NOT_HTML_TEXT
        if parent.name not in _CHOOSING:
            return name in elements.NOT_XML_TEXT and bool(parent.name)  # The root is always read.
        if name in RIVALS_IN.get(parent.name, ()):
            had_one, parent.has_reading = parent.has_reading, True
            return had_one
        return (
            name in elements.NOT_XML_TEXT
            or name in elements.NOT_TEXT_IN.get(parent.name, ())
            or name not in elements.ONLY_TEXT_IN.get(parent.name, (name,))
        )


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    return name.rpartition(":")[2].lower()
