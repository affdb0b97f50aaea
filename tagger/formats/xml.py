"""XML, TEI among it. Expat parses it, and is never let open anything else."""

from collections.abc import Iterator
from dataclasses import dataclass
from html.entities import html5
from xml.parsers import expat

from tagger import limits
from tagger.errors import InputError
from tagger.formats.batch import CLOSES, EMPTY, OPENS, Part
from tagger.formats.elements import NOT_TEXT, PROSE, STYLING, WORD_BREAKS, XML_BLOCKS
from tagger.formats.markup import VERBATIM, Element, Events, Tag, Text, document_parts
from tagger.formats.stream import Stream
from tagger.formats.texts import BETWEEN
from tagger.formats.word_elements import corpus_parts
lazy from tagger.cutting.tokeniser import Tokeniser

AMPERSAND = ord("&")


def text(stream: Stream, tokeniser: Tokeniser) -> Iterator[Part]:
    return document_parts(_Parser(stream).events(), stream.name, tokeniser)


def corpus(stream: Stream) -> Iterator[Part]:
    return corpus_parts(_Parser(stream).events(), stream)


@dataclass(slots=True)
class _XmlElement(Element):
    local: str  # Its name without any prefix.
    parent: _XmlElement | None
    is_prose: bool  # It is, or is in, a paragraph or the like.
    is_hidden: bool
    has_text: bool = False  # Of its own, beside that of the elements in it.

    def gap(self) -> str:
        """An element that we do not know is inline if it stands among text."""
        name, parent = self.local, self.parent
        if name in WORD_BREAKS:
            return "" if self.attributes.get("break") == "no" else " "
        if name in STYLING:
            return ""
        is_inline = name not in XML_BLOCKS and parent and (parent.has_text or parent.is_prose)
        return "" if is_inline else BETWEEN


class _Parser:
    def __init__(self, stream: Stream) -> None:
        self._stream, self._events = stream, list[Text | Tag | str]()
        self._element = _XmlElement("", {}, 0, "", None, False, False)
        self._depth = self._nested_entities = self._expanded = 0
        self._in_cdata = False
        # Expat counts bytes, and we characters. These are the bytes that it may yet speak of,
        # the index of the first, and a place among them in bytes and in the file's characters.
        self._data, self._base, self._byte, self._character = b"", 0, 0, 0
        parser = self._expat = expat.ParserCreate("utf-8")
        parser.UseForeignDTD(True)  # So that an entity which is not declared comes to us.
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._toggle_cdata
        parser.EntityDeclHandler = self._declare
        parser.SkippedEntityHandler = self._undeclared
        parser.ExternalEntityRefHandler = self._external

    def events(self) -> Events:
        has_begun = False
        for block in self._stream.blocks(lambda block: len(block.text), keep_returns=True):
            data = block.text.encode()
            if not has_begun:  # Nothing may come before the declaration, but editors add a line.
                data = block.text.lstrip().encode()
                self._character += len(block.text) - len(block.text.lstrip())
            has_begun |= bool(data)
            yield self._parsed(data, False)
        if has_begun:
            yield self._parsed(b"", True)

    def _parsed(self, data: bytes, is_final: bool) -> list[Text | Tag | str]:
        self._data, self._base = self._data[self._byte :] + data, self._base + self._byte
        self._byte, self._events = 0, []
        try:
            self._expat.Parse(data, is_final)
        except expat.ExpatError as error:
            cause = f"not well-formed XML: {expat.ErrorString(error.code)}, at column"
            advice = "To read it leniently, use --from html"
            if "amplification" in cause:
                raise self._too_expansive() from None
            raise self._stream.error(
                f"{cause} {error.offset + 1}. {advice}", error.lineno
            ) from None
        if self._expat.CurrentByteIndex >= 0:
            self._position()
        if len(self._data) - self._byte > limits.LINE_CHARACTERS:
            raise self._error(f"a tag or comment of more than {limits.LINE_CHARACTERS:,} bytes")
        return self._events

    def _position(self) -> int:
        """Where the parser is, in characters."""
        byte = self._expat.CurrentByteIndex - self._base
        self._character += len(self._data[self._byte : byte].decode())
        self._byte = byte
        return self._character

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        parent, local = self._element, name.rpartition(":")[2]
        is_hidden = parent.is_hidden or (local in NOT_TEXT and self._depth > 0)
        is_prose = local in PROSE or (parent.is_prose and local not in XML_BLOCKS)
        line = self._expat.CurrentLineNumber
        self._element = _XmlElement(name, attributes, line, local, parent, is_prose, is_hidden)
        self._depth += 1
        if self._depth > limits.DEPTH:
            raise self._error(f"elements nested more than {limits.DEPTH:,} deep")
        if not is_hidden:
            self._events.append((OPENS, self._element))

    def _end(self, name: str) -> None:
        element, events = self._element, self._events
        assert element.parent
        self._element, self._depth = element.parent, self._depth - 1
        if element.is_hidden:
            events.append(" ")
        elif events and len(events[-1]) == 2 and events[-1][1] is element:
            events[-1] = (EMPTY, element)
        else:
            events.append((CLOSES, element))

    def _text(self, text: str) -> None:
        element, events = self._element, self._events
        if element.is_hidden:
            return
        if text == "\n":  # A line that held only a tag is not a blank line.
            follows_tag = events and not isinstance(events[-1], str) and len(events[-1]) == 2
            events.append(" " if element.is_prose or follows_tag else text)
            return
        start, end = self._position(), VERBATIM
        if self._data[self._byte] == AMPERSAND and not self._in_cdata:
            reference = self._data[self._byte : self._data.index(b";", self._byte) + 1]
            end = start + len(reference.decode())
            self._expanded += len(text)
            if self._expanded > limits.ENTITY_CHARACTERS + start:
                raise self._too_expansive()
        if text.isspace():
            events.append(text)
        else:
            element.has_text = True
            events.append((text, start, end, self._expat.CurrentLineNumber))

    def _toggle_cdata(self) -> None:
        self._in_cdata = not self._in_cdata

    def _declare(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        self._nested_entities += "&" in (value or "")
        if self._nested_entities > limits.NESTED_ENTITIES:
            raise self._error(
                f"more than {limits.NESTED_ENTITIES} entities refer to other entities"
            )

    def _undeclared(self, name: str, is_parameter: bool) -> None:
        """Most documents that have a DTD elsewhere use it for HTML's entities."""
        if is_parameter:
            return
        if f"{name};" not in html5:
            raise self._error(
                f"the entity &{name}; is not declared in the file, and no DTD is read"
            )
        self._text(html5[f"{name};"])

    def _external(
        self, context: str | None, base: str | None, address: str | None, _: object
    ) -> int:
        raise self._error(f"an entity refers to {address}, but nothing outside the file is read")

    def _too_expansive(self) -> InputError:
        limit = f"{limits.ENTITY_CHARACTERS:,} characters more than the file's own"
        return self._error(f"its entities expand to over {limit}")

    def _error(self, cause: str) -> InputError:
        return self._stream.error(cause, self._expat.CurrentLineNumber)
