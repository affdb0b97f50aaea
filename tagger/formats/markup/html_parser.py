"""HTML, as loosely as people write it."""

import html
import re
from collections import Counter
from html.parser import HTMLParser

from tagger import limits
from tagger.formats.markup.document import VERBATIM, Document, Events
from tagger.formats.markup.elements import HTML_BLOCKS
from tagger.formats.source import Block, Stream

VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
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


class Parser(HTMLParser):
    def __init__(self, stream: Stream) -> None:
        super().__init__()
        self._stream, self._document = stream, Document(stream, is_html=True)
        self._open: list[str] = []
        self._blocks: list[str] = []  # Those of `_open` that are blocks.
        self._counts = Counter[str]()  # Of `_open`.
        self._position, self._line = 0, 1

    def events(self) -> Events:
        for block in self._stream.blocks(_before_last_reference):
            self.feed(block.text.replace("&", MASK))
            if len(self.rawdata) > limits.LINE_CHARACTERS:
                limit = f"{limits.LINE_CHARACTERS:,} characters"
                raise self._stream.error(f"a tag, comment or script of over {limit}", self._line)
            yield self._document.take()
        self.close()
        while self._open:
            self._close_innermost()
        yield self._document.end()

    def updatepos(self, i: int, j: int) -> int:
        """The parser calls this for each stretch that it has dealt with."""
        if i < j:
            self._position += j - i
            self._line += self.rawdata.count("\n", i, j)
        return j

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while self._blocks and self._blocks[-1] in ENDS.get(tag, ()):
            self.handle_endtag(self._blocks[-1])
        # Browsers too put an element that would be too deep beside the one before.
        if len(self._open) >= limits.DEPTH or (tag == "rb" and self._open[-1:] == ["rt"]):
            self._close_innermost()
        attributes: dict[str, str] = {}
        for name, value in attrs:
            attributes.setdefault(name, _attribute(value or ""))
        self._document.open(tag, attributes, self._line)
        self._open.append(tag)
        self._counts[tag] += 1
        if tag in HTML_BLOCKS:
            self._blocks.append(tag)
        if tag in VOID:
            self._close_innermost()

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag not in VOID:
            self._close_innermost()

    def handle_endtag(self, tag: str) -> None:
        if self._counts[tag]:
            while self._close_innermost() != tag:
                pass
        elif tag in HTML_BLOCKS or tag == "br":  # A stray </p> still parts what is round it.
            self.handle_startendtag(tag, [])

    def handle_data(self, data: str) -> None:
        add, start, line, done = self._document.text, self._position, self._line, 0
        for found in _REFERENCE.finditer(data) if MASK in data else ():
            written = "&" + found[0][1:]
            if (meant := html.unescape(written)) != written:
                # Of "&copy2024", only "&copy" is a reference.
                rest = 0 if written.endswith(";") and len(meant) < 3 else len(meant[1:])
                end = found.end() - rest
                add(data[done : found.start()].replace(MASK, "&"), start + done, VERBATIM, line)
                add(meant[: len(meant) - rest], start + found.start(), start + end, line)
                done = end
        add(data[done:].replace(MASK, "&"), start + done, VERBATIM, line)

    def _close_innermost(self) -> str:
        tag = self._open.pop()
        self._counts[tag] -= 1
        if tag in HTML_BLOCKS:
            self._blocks.pop()
        self._document.close(tag)
        return tag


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
