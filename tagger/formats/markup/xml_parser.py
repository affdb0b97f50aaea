"""XML, TEI among it. Expat parses it, and is never let open anything else."""

from html.entities import html5
from xml.parsers import expat

from tagger import limits
from tagger.errors import InputError
from tagger.formats.markup.document import VERBATIM, Document, Events
from tagger.formats.source import Stream

AMPERSAND = ord("&")


class Parser:
    def __init__(self, stream: Stream) -> None:
        self._stream, self._document = stream, Document(stream, is_html=False)
        self._nested_entities = self._expanded = 0
        self._in_cdata = False
        # Expat counts bytes, and we characters. These are the bytes that it may yet speak of,
        # the index of the first, and a place among them in bytes and in the file's characters.
        self._data, self._base, self._byte, self._character = b"", 0, 0, 0
        parser = self._expat = expat.ParserCreate("utf-8")
        parser.UseForeignDTD(True)  # So that an entity which is not declared comes to us.
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._document.close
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
            self._parse(data, False)
            yield self._document.take()
        if has_begun:
            self._parse(b"", True)
        yield self._document.end()

    def _parse(self, data: bytes, is_final: bool) -> None:
        self._data, self._base = self._data[self._byte :] + data, self._base + self._byte
        self._byte = 0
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

    def _position(self) -> int:
        """Where the parser is, in characters."""
        byte = self._expat.CurrentByteIndex - self._base
        self._character += len(self._data[self._byte : byte].decode())
        self._byte = byte
        return self._character

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._document.open(name, attributes, self._expat.CurrentLineNumber)
        if self._document.depth > limits.DEPTH:
            raise self._error(f"elements nested more than {limits.DEPTH:,} deep")

    def _text(self, text: str) -> None:
        if text == "\n":
            self._document.space(text)
            return
        start, end = self._position(), VERBATIM
        if self._data[self._byte] == AMPERSAND and not self._in_cdata:
            reference = self._data[self._byte : self._data.index(b";", self._byte) + 1]
            end = start + len(reference.decode())
            self._expanded += len(text)
            if self._expanded > limits.ENTITY_CHARACTERS + start:
                raise self._too_expansive()
        self._document.text(text, start, end, self._expat.CurrentLineNumber)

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
        limit = f"{limits.ENTITY_CHARACTERS:,} characters more than the file has"
        return self._error(f"its entities expand to over {limit}")

    def _error(self, cause: str) -> InputError:
        return self._stream.error(cause, self._expat.CurrentLineNumber)
