"""Files and pipes as blocks of text that each know where they came from."""

import codecs
import io
import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
lazy import webencodings

from tagger import limits
from tagger.errors import InputError
from tagger.formats.registry import BY_RULE, ReadOptions, extension_of
from tagger.runtime.arrays import Chars, Ints
from tagger.text.characters import code_points

type FindEnd = Callable[[Block], int]  # How much of a block is surely whole sentences.
BLANK_LINE = re.compile(r"\n[ \t\r\xa0]*+\n")
_TO_LAST_BLANK_LINE = re.compile(f".*{BLANK_LINE.pattern}", re.DOTALL)
BLOCK_BYTES = 1 << 18
OPENING = 50_000  # Characters from which a file's layout is told.
_BYTE_ORDER_MARKS = {  # UTF-32's begins as UTF-16's does, so it comes first.
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")
# The first pattern passes over a comment.
_META = re.compile(rb"""(?is)<!--.*?(?:-->|$)|<meta[^>]*charset\s*=\s*["']?([\w.:-]+)""")
DECLARED_WITHIN = 1024  # Bytes, by the HTML standard.
# All of bzip2's signature, since a text may start with "BZh".
_PACKED = re.compile(rb"\x1f\x8b|BZh[1-9](1AY&SY|\x17rE8P\x90)|\xfd7zXZ\0|\(\xb5/\xfd")
_LONE_RETURN = re.compile(r"\r(?=[^\n])")


@dataclass(frozen=True)
class Source:
    """A file; or `data`, standing in for its bytes; or, with neither, standard input."""

    path: Path | None = None
    reading: ReadOptions = BY_RULE
    data: bytes | None = None

    @property
    def name(self) -> str:
        return str(self.path or ("standard input" if self.data is None else "the text"))

    @property
    def extension(self) -> str:
        return extension_of(self.path) if self.path else ""

    @cached_property
    def is_pipe(self) -> bool:
        """Its writer may be waiting for our answer to what it has sent."""
        return self.data is None and not (self.path and self.path.is_file())

    def pieces(self, format: str | None = None) -> Iterator[str]:
        """The text, in whatever amounts are ready, so that a pipe is never waited on for more."""
        chunks, head = self._bytes(), b""
        for chunk in chunks:
            head += chunk
            if not any(mark.startswith(head) for mark in _BYTE_ORDER_MARKS):
                break
        marked = (name for mark, name in _BYTE_ORDER_MARKS.items() if head.startswith(mark))
        given = next(marked, self.reading.encoding)
        declared = None if given else _declared_encoding(head, format)
        encoding = given or declared or "utf-8"
        try:
            "a".encode(encoding)  # Also refuses codecs that are not for text, such as hex.
        except LookupError:
            raise InputError(f"there is no encoding called {encoding!r}", self.name) from None
        errors = "replace" if declared and format == "html" else "strict"  # As browsers do.
        yield from codecs.iterdecode(chain([head], chunks), encoding, errors)

    def _bytes(self) -> Iterator[bytes]:
        with ExitStack() as files:
            if self.data is not None:
                stream: Any = io.BytesIO(self.data)
            elif self.path is None:
                stream = sys.stdin.buffer
            else:
                stream = files.enter_context(self.path.open("rb"))
                if _PACKED.match(stream.peek()):
                    from xopen import xopen

                    stream = files.enter_context(xopen(stream, "rb", threads=0))
            read = stream.read1 if self.is_pipe else stream.read
            try:
                while data := read(BLOCK_BYTES):
                    yield data
            except Exception as error:  # Each decompressor raises a different kind.
                raise InputError(f"cut off or damaged ({error})", self.name) from None


def _declared_encoding(head: bytes, format: str | None) -> str | None:
    """A declaration counts only in markup, or in a corpus whose format is yet to be told."""
    head = head[:DECLARED_WITHIN]
    found = _XML_DECLARATION.match(head) if format in ("xml", "html", "vertical", None) else None
    label = found[1].decode() if found else ""
    if format == "html":
        label = next(filter(None, _META.findall(head)), b"").decode() or label
        known = webencodings.lookup(label)
        if not known or known.name not in ("replacement", "x-user-defined"):
            label = known.codec_info.name if known else ""
    return None if label.lower().startswith(("utf-16", "utf-32")) else label  # It was just ASCII.


@dataclass(frozen=True)
class Block:
    """Whole sentences of a source."""

    text: str
    source: str
    first_line: int = 1
    offset: int = 0  # Characters before it.
    gap: str = ""  # The white space at the end of those.
    is_last: bool = True
    # For text gathered from cells or from between tags: where each piece starts, and its line.
    pieces: tuple[Ints, Ints] | None = None

    @cached_property
    def chars(self) -> Chars:
        return code_points(self.text)

    def error(self, position: int, cause: str) -> InputError:
        if self.pieces is None:
            line = self.first_line + self.text.count("\n", 0, position)
        else:
            starts, lines = self.pieces
            line = int(lines[np.searchsorted(starts[1:], position, side="right")])
        return InputError(cause, self.source, line)

    def split(self, end: int) -> tuple[Block, Block]:
        head = self.text[:end]
        line, gap = self.first_line + head.count("\n"), head[len(head.rstrip()) :]
        if len(gap) == end:
            gap = (self.gap + gap)[-BLOCK_BYTES:]
        rest = Block(self.text[end:], self.source, line, self.offset + end, gap)
        return replace(self, text=head, is_last=False), rest


def blocks(
    pieces: Iterable[str], name: str, find_end: FindEnd, keep_returns: bool = False
) -> Iterator[Block]:
    """Regroup text. An old Macintosh line end becomes a line feed, unless `keep_returns`."""
    rest = Block("", name)
    try:
        for piece in pieces:
            text = rest.text + piece
            if "\r" in text and not keep_returns:
                text = _LONE_RETURN.sub("\n", text)
            rest = replace(rest, text=text)
            if "\0" in piece:
                raise rest.error(text.index("\0"), _not_text(text))
            if end := find_end(rest):
                block, rest = rest.split(end)
                yield block
            elif len(text) > limits.LINE_CHARACTERS:
                limit = f"{limits.LINE_CHARACTERS:,}"
                raise rest.error(0, f"a sentence of more than {limit} characters; is --from right?")
    except UnicodeDecodeError as error:
        before = rest.text + error.object[: error.start].decode(error.encoding, "replace")
        cause = (
            f"byte 0x{error.object[error.start]:02X} is not {error.encoding}. If this is text, "
            "name its encoding with --encoding, such as cp1252, latin-1 or mac-roman"
        )
        cause = _not_text(before) if "\0" in before else cause
        raise Block(before, name, rest.first_line).error(len(before), cause) from None
    except UnicodeError as error:
        raise InputError(f"{error}; check --encoding", name) from None
    if rest.text:
        yield rest


def after_last_line(block: Block) -> int:
    # A line feed may yet follow a return at the very end.
    return max(block.text.rfind("\n"), block.text.rfind("\r", 0, -1)) + 1


def after_last_blank_line(block: Block) -> int:
    found = _TO_LAST_BLANK_LINE.match(block.text)
    return found.end() if found else 0


def _not_text(text: str) -> str:
    if text.startswith("PK\x03\x04"):
        return "this is a zip archive, workbook or Word file; save it as plain text"
    return "a NUL character: not a text file, or UTF-16 that needs --encoding utf-16-le"


class Stream:
    """A source that is being read: a look at how it starts, and then its blocks."""

    def __init__(self, source: Source, format: str | None, notes: set[str] | None = None) -> None:
        """`notes` are those that other files of the same corpus have had, and are not repeated."""
        self.source, self.name, self.reading = source, source.name, source.reading
        self.format = format
        self._notes = set() if notes is None else notes
        self._pieces, self._held = source.pieces(format), ""
        self._failure: UnicodeError | None = None
        self.is_exhausted = False  # The opening is all that there is.

    def opening(self, to_sentence_end: bool = False) -> str:
        """Its first lines. A pipe is waited on for one line, or for one sentence, and no more."""
        self._hold_opening(to_sentence_end)
        if self._failure or "\0" in self._held:
            list(self.blocks(lambda _: 0))  # This raises the error, with its line.
        text = self._held[:OPENING].replace("\r\n", "\n").replace("\r", "\n")
        return text if self.is_exhausted else text[: text.rfind("\n") + 1] or text

    def _hold_opening(self, to_sentence_end: bool = False) -> None:
        while not (self._failure or self.is_exhausted or self._has_enough(to_sentence_end)):
            try:
                self._held += next(self._pieces)
            except StopIteration:
                self.is_exhausted = True
            except UnicodeError as error:  # It waits for `blocks`, which knows the line.
                self._failure = error

    def _has_enough(self, to_sentence_end: bool) -> bool:
        if len(self._held) >= OPENING or not self.source.is_pipe:
            return len(self._held) >= OPENING
        text = self._held.lstrip()
        return bool(BLANK_LINE.search(text) or "</s>" in text) if to_sentence_end else "\n" in text

    def blocks(self, find_end: FindEnd, keep_returns: bool = False) -> Iterator[Block]:
        """A short file is one block, since a folder may hold thousands and each has its cost."""
        if not self.source.is_pipe:
            self._hold_opening()
        find_end = (lambda _: 0) if self.is_exhausted else find_end
        return blocks(self._all_pieces(), self.name, find_end, keep_returns)

    def parts[T](self, find_end: FindEnd, read: Callable[[Block], T]) -> Iterator[Callable[[], T]]:
        return (partial(read, block) for block in self.blocks(find_end))

    def _all_pieces(self) -> Iterator[str]:
        if self._held:
            yield self._held
        if self._failure:
            raise self._failure
        yield from self._pieces

    def note(self, message: str) -> None:
        """Tell the user how the input was taken, where it could have been meant another way."""
        if message not in self._notes:
            self._notes.add(message)
            logging.getLogger("tagger").warning(f"{self.name}: {message}")

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.name, line)
