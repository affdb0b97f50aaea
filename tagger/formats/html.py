"""HTML, as loosely as people write it."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser

from tagger import limits
from tagger.formats.batch import CLOSES, EMPTY, OPENS, Part
from tagger.formats.elements import HTML_BLOCKS, NOT_TEXT
from tagger.formats.markup import VERBATIM, Element, Events, Tag, Text, document_parts
from tagger.formats.source import Block
from tagger.formats.stream import Stream
from tagger.formats.texts import BETWEEN
from tagger.formats.word_elements import corpus_parts
lazy from tagger.cutting.tokeniser import Tokeniser

VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
GAPS = dict.fromkeys(HTML_BLOCKS, BETWEEN) | {"br": "\n", "img": " ", "input": " "}
# An end tag may be left out: each start tag here ends these elements, if one is the nearest block.
ENDS = {name: {"p"} for name in HTML_BLOCKS - {"button", "select", "textarea", "noscript"}} | {
    "body": {"head"},
    "li": {"p", "li"},
    "option": {"option"},
    "tr": {"p", "td", "th", "tr"},
    **{name: {"p", "dd", "dt"} for name in ("dd", "dt")},
    **{name: {"p", "td", "th"} for name in ("td", "th")},
}
# The parser would decode entities without saying where they were, so it sees this for each "&".
MASK = "\0"
_REFERENCE = re.compile(r"\0(#[xX][\da-fA-F]{1,8}|#\d{1,8}|[a-zA-Z]\w{0,31});?")
_UNFINISHED = re.compile(r"<[a-zA-Z/!?]")


def text(stream: Stream, tokeniser: Tokeniser) -> Iterator[Part]:
    return document_parts(_Parser(stream).events(), stream.name, tokeniser)


def corpus(stream: Stream) -> Iterator[Part]:
    return corpus_parts(_Parser(stream, is_corpus=True).events(), stream)


@dataclass(slots=True)
class _HtmlElement(Element):
    tag: str  # As it is written, where `name` is as XML and vertical text can have it.

    def gap(self) -> str:
        return GAPS.get(self.tag, "")


class _Parser(HTMLParser):
    def __init__(self, stream: Stream, is_corpus: bool = False) -> None:
        super().__init__()
        self._stream, self._events = stream, list[Text | Tag | str]()
        self._renamed = {} if is_corpus else {"s": "del"}  # In HTML, <s> strikes words out.
        self._open: list[_HtmlElement] = []
        self._blocks: list[_HtmlElement] = []  # Those of `_open` that are blocks.
        self._counts: dict[str, int] = defaultdict(int)  # Of their tags.
        self._is_hidden = False
        self._position, self._line = 0, 1

    def events(self) -> Events:
        for block in self._stream.blocks(_before_last_reference):
            self._events = []
            try:
                self.feed(block.text.replace("&", MASK))
            except AssertionError as error:  # Its answer to a declaration that it does not know.
                raise self._stream.error(f"not HTML ({error})", self._line) from None
            if len(self.rawdata) > limits.LINE_CHARACTERS:
                limit = f"{limits.LINE_CHARACTERS:,} characters"
                raise self._stream.error(f"a tag, comment or script of over {limit}", self._line)
            yield self._events
        if _UNFINISHED.match(self.rawdata) or self._is_hidden:
            raise self._stream.error("a tag, comment or script that is never closed", self._line)
        self._events = []
        self.close()
        while self._open:
            self._close_innermost()
        yield self._events

    def updatepos(self, i: int, j: int) -> int:
        """The parser calls this for each stretch that it has dealt with."""
        if i < j:
            self._position += j - i
            self._line += self.rawdata.count("\n", i, j)
        return j

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in NOT_TEXT:
            self._is_hidden = True
        else:
            self._start(tag, attrs, tag in VOID)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag not in NOT_TEXT:
            self._start(tag, attrs, True)

    def handle_endtag(self, tag: str) -> None:
        if tag in NOT_TEXT:
            self._is_hidden = False
            self._events.append(" ")
        elif self._counts.get(tag):
            while self._close_innermost().tag != tag:
                pass
        elif tag in GAPS:  # A stray </p> still parts what is on either side.
            self._events.append(GAPS[tag])

    def handle_data(self, data: str) -> None:
        if self._is_hidden:
            return
        if not self._counts["pre"]:
            data = data.replace("\n", " ").replace("\r", " ")
        if data.isspace():
            self._events.append(data)
            return
        start, line, done = self._position, self._line, 0
        for found in _REFERENCE.finditer(data) if MASK in data else ():
            written = "&" + found[0][1:]
            if (meant := html.unescape(written)) != written:
                # Of "&copy2024", only "&copy" is a reference.
                rest = 0 if written.endswith(";") and len(meant) < 3 else len(meant[1:])
                end = found.end() - rest
                before = data[done : found.start()].replace(MASK, "&")
                self._events.append((before, start + done, VERBATIM, line))
                meant = meant[: len(meant) - rest]
                self._events.append((meant, start + found.start(), start + end, line))
                done = end
        self._events.append((data[done:].replace(MASK, "&"), start + done, VERBATIM, line))

    def _start(self, tag: str, attrs: list[tuple[str, str | None]], is_empty: bool) -> None:
        while self._blocks and self._blocks[-1].tag in ENDS.get(tag, ()):
            self.handle_endtag(self._blocks[-1].tag)
        attributes: dict[str, str] = {}
        for name, value in attrs:
            attributes.setdefault(_without_prefix(name), _attribute(value or ""))
        name = self._renamed.get(tag) or _without_prefix(tag)
        element = _HtmlElement(name, attributes, self._line, tag)
        self._events.append((EMPTY if is_empty else OPENS, element))
        if is_empty:
            return
        self._open.append(element)
        self._counts[tag] += 1
        if tag in HTML_BLOCKS:
            self._blocks.append(element)
        if len(self._open) > limits.DEPTH:
            raise self._stream.error(f"elements nested more than {limits.DEPTH:,} deep", self._line)

    def _close_innermost(self) -> _HtmlElement:
        element = self._open.pop()
        self._counts[element.tag] -= 1
        if element.tag in HTML_BLOCKS:
            self._blocks.pop()
        self._events.append((CLOSES, element))
        return element


def _before_last_reference(block: Block) -> int:
    """The end of what has come so far may be half of one."""
    last = block.text.rfind("&", -40)
    return len(block.text) - block.text.endswith("\r") if last < 0 else last


def _attribute(value: str) -> str:
    """In an address such as ?a=1&copy=2, only what ends in a semicolon is a reference."""
    if MASK not in value:
        return value
    value = _REFERENCE.sub(
        lambda found: html.unescape("&" + found[0][1:]) if found[0][-1] == ";" else found[0], value
    )
    return value.replace(MASK, "&")


def _without_prefix(name: str) -> str:
    """HTML does not declare its namespaces, as XML must."""
    return name.replace(":", "_") if ":" in name and not name.startswith("xml:") else name
