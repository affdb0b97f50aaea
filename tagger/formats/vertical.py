"""Writing vertical text, for CQPweb and Sketch Engine: a word a line, between lines of markup."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import PurePath
from typing import Any

import numpy as np

from tagger.formats.batch import CLOSES, EMPTY, OPENS, Batch, Mark
from tagger.formats.fields import among, holding, rewritten
from tagger.formats.markup.elements import SENTENCES, TEI_ROOTS
from tagger.formats.quoting import as_cell, distinct_names
from tagger.formats.row_writer import choice, write_rows
from tagger.formats.writer import IN_ORDER, Pieces, Writer, annotations, words
from tagger.runtime.arrays import Flags
from tagger.text.strings import Strings
from tagger.text.tokens import Tokens
from tagger.text.word_types import one_sentence

LONGEST_ID = 200  # Characters
BLANK_TAG = "&#95;"
REOPENED = 8  # At most, or elements that are never closed would be repeated without end.
_OUR_SENTENCE = Mark(0, OPENS, "s")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ESCAPES |= {space: f"&#{ord(space)};" for space in "\t\n\r"}
_NOT_XML = "\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_NOT_IN_TEXT = re.compile(f"[&<>{_NOT_XML}]")
_NOT_IN_VALUE = re.compile(f'[&<>"\t\n\r{_NOT_XML}]')
_NOT_IN_NAME = re.compile(r"[^a-z0-9_à-öø-ͽΆ-\u1fff\u3041-\ud7a3]|^(?![^\W\d])")


class VerticalWriter(Writer):
    """CQPweb wants each word in just one <text>, whose id is a name that no other text has."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._ids, self._repeats = set[str](), Counter[str]()  # Of all the run's streams.

    def begin(self, source: str) -> bytes:
        """The <text> waits for the first batch, which may bring one."""
        self._nesting, self._is_new, self._depth, self._has_added = _Nesting(), True, 0, False
        return super().begin(source)

    def body(self, batch: Batch) -> Pieces:
        starts = _glued(batch).astype(np.intp)
        starts[batch.firsts] = 2 if batch.records else 0
        ends = ("\n", "\n</s>\n" if batch.records else "\n")
        template = [
            choice(["", "<g/>\n", "<s>\n"], starts),
            words(batch, _escaped),
            *annotations(batch, _escaped, BLANK_TAG, "\t", ends),
        ]
        marks = batch.markup()
        yield IN_ORDER
        yield from write_rows(template, self._markup(batch, marks))

    def end(self) -> bytes:
        empty = _start_tag(self._text(0, {})) + "</text>\n" if self._is_new else ""
        return (empty + self._nesting.close_all()).encode()

    def _markup(self, batch: Batch, marks: list[Mark]) -> Iterator[tuple[int, str]]:
        """Each word that has lines of markup before it, with those."""
        is_new, self._is_new = self._is_new, False
        if batch.records:
            tags = [_start_tag(self._text(0, record)) for record in batch.records.fields]
            lines = ["</text>\n" * (number > 0) + tag for number, tag in enumerate([*tags, ""])]
            return zip(batch.record_bounds.tolist(), lines, strict=True)
        if is_new and not any(mark.name in {"text", *TEI_ROOTS} for mark in marks):
            marks.insert(0, Mark(0, OPENS, "text"))
        bounds = [*batch.firsts.tolist(), len(batch)]
        return self._nesting.lines(self._in_texts(marks, len(batch)), bounds)

    def _in_texts(self, marks: Sequence[Mark], count: int) -> list[Mark]:
        """With a <text> round words that are in none, and one within another renamed."""
        result, edge, word, end = list[Mark](), 0, 0, Mark(count, EMPTY, "")
        for mark in (*marks, end):
            if not (mark.is_block and mark.name not in SENTENCES):
                result.append(mark)
                continue
            if mark.word > word and not (self._depth or self._has_added):
                result.insert(edge, self._text(word, {}))
                self._has_added = True
            if self._has_added and mark is not end:
                result.append(Mark(mark.word, CLOSES, "text"))
                self._has_added = False
            if mark.name == "text":
                self._depth = max(0, self._depth - (mark.kind == CLOSES))
                if self._depth:
                    mark = mark._replace(name="subtext")
                elif mark.kind != CLOSES:
                    mark = self._text(mark.word, mark.attributes)._replace(kind=mark.kind)
                self._depth += mark.kind == OPENS
            result.append(mark)
            edge, word = len(result), mark.word
        return result[:-1]

    def _text(self, word: int, fields: Mapping[str, Any]) -> Mark:
        """An id that had to be changed is kept as `record_id`."""
        names = distinct_names(tuple(map(_xml_name, fields)), ("source",) * self.several, "_")
        cells = dict(zip(names, map(as_cell, fields.values()), strict=True))
        given = cells.get("id") or cells.get("xml_id") or PurePath(self.source).stem
        name = stem = re.sub(r"\W", "_", given[:LONGEST_ID], flags=re.ASCII) or "text"
        if not given.isascii():  # Names in another script would be all alike.
            name = stem = f"{stem}_{zlib.crc32(given.encode(errors='replace')):08x}"
        while name in self._ids:
            self._repeats[stem] += 1
            name = f"{stem}__{self._repeats[stem] + 1}"
        self._ids.add(name)
        if cells.get("id", name) != name:
            cells = dict(zip(distinct_names((*cells,), ("id",), "_"), cells.values(), strict=True))
        source = {"source": self.source} if self.several else {}
        return Mark(word, OPENS, "text", {"id": name} | cells | source)


def _glued(batch: Batch) -> Flags:
    """[word] It touches the word before. Words that are not written out, as in *du*, do not."""
    if batch.flags is None:
        return np.zeros(len(batch), bool) if batch.glued is None else batch.glued
    joined, glued = batch.joined, ~np.roll(batch.spaced, 1)
    parts = np.flatnonzero(joined | np.roll(joined, -1))
    spelt_out = Tokens.written_out(
        batch.words[parts],
        one_sentence(len(parts)),
        joined[parts],
        joined[parts],
        np.zeros(1, bool),
    )
    is_written = spelt_out.surface.keys() == batch.surface[parts].keys()
    glued[parts] = np.where(joined[parts], is_written, glued[parts])
    return glued


def _escaped(texts: Strings) -> Strings:
    chars = texts.chars
    special = among(chars, "&<>\ufffe\uffff") | ((chars < ord(" ")) & ~among(chars, "\t\r\n"))
    return rewritten(texts, holding(texts, special), partial(_NOT_IN_TEXT.sub, _reference))


class _Nesting:
    """Fits our sentences among the input's elements, unless those mark sentences themselves.

    An element that crosses a sentence's end is closed there and opened again in the next.
    """

    def __init__(self) -> None:
        self._open: list[Mark] = []
        self._sentence: int | None = None  # Where among those our sentence is, if one is open.
        self._names = Counter[str]()  # Of the input's elements that are open.
        self._suspended: list[Mark] = []  # To be opened again in the next sentence.
        self._written: list[str] = []

    def lines(self, marks: Sequence[Mark], bounds: list[int]) -> Iterator[tuple[int, str]]:
        """Each word that has markup before it, with that. It may be past the last."""
        sentence_ends = dict(zip(bounds, [*bounds[1:], None], strict=True))
        closings, done = _closings(marks), 0
        words = [*(mark.word for mark in marks), -1]
        for word in sorted({*bounds, *words[:-1]}):
            is_innermost = self._sentence == len(self._open) - 1
            if words[done] != word and is_innermost and sentence_ends[word]:
                yield word, "</s>\n<s>\n"  # The commonest case, which changes nothing.
                continue
            first = inside = done
            while words[done] == word:
                done += 1
            if word in sentence_ends:
                self._end_sentence()
                if (end := sentence_ends[word]) is not None:
                    inside = _first_inside(marks, closings, range(first, done), end, sentence_ends)
                    self._add(marks[first:inside])
                    self._start_sentence()
            self._add(marks[inside:done])
            yield word, "".join(self._written)
            self._written = []

    def close_all(self) -> str:
        self._close_from(0)
        text, self._written, self._suspended = "".join(self._written), [], []
        return text

    def _end_sentence(self) -> None:
        if self._sentence is not None:
            self._suspended = self._close_from(self._sentence)[1:][-REOPENED:]

    def _start_sentence(self) -> None:
        if not any(map(self._names.get, SENTENCES)):
            self._sentence = len(self._open)
            self._open.append(_OUR_SENTENCE)
            self._written.append("<s>\n")
        suspended, self._suspended = self._suspended, []
        self._add(suspended)

    def _add(self, marks: Sequence[Mark]) -> None:
        for mark in marks:
            if mark is _OUR_SENTENCE:
                self._start_sentence()
            elif mark.kind != CLOSES:
                self._written.append(_start_tag(mark))
                if mark.kind == OPENS:
                    self._open.append(mark)
                    self._names[mark.name] += 1
            elif self._suspended and (place := _last(self._suspended, mark.name)) is not None:
                del self._suspended[place]
            elif self._names[mark.name] and (place := _last(self._open, mark.name)) is not None:
                self._add(self._close_from(place)[1:][-REOPENED:])  # Vertical input may overlap.

    def _close_from(self, depth: int) -> list[Mark]:
        closed = self._open[depth:]
        del self._open[depth:]
        for mark in reversed(closed):
            self._written.append(f"</{_xml_name(mark.name)}>\n")
            if mark is _OUR_SENTENCE:
                self._sentence = None
            else:
                self._names[mark.name] -= 1
        return closed


def _closings(marks: Sequence[Mark]) -> list[int | None]:
    """[mark] The word before which its element closes, if it opens one that these also close."""
    opened: dict[str, list[int]] = defaultdict(list)
    closings: list[int | None] = [None] * len(marks)
    for place, (word, kind, name, _, _) in enumerate(marks):
        if kind == OPENS:
            opened[name].append(place)
        elif kind == CLOSES and opened[name]:
            closings[opened[name].pop()] = word
    return closings


def _first_inside(
    marks: Sequence[Mark],
    closings: list[int | None],
    places: range,
    end: int,
    bounds: Container[int],
) -> int:
    """Of the marks before a sentence that lasts to `end`, the first that goes inside it: an inline
    one that does not hold several whole sentences."""
    inside = places.stop
    for place in reversed(places):
        mark, closing = marks[place], closings[place]
        if mark.is_block:
            break
        if closing and closing > mark.word and (closing <= end or closing not in bounds):
            inside = place
    return inside


def _last(marks: Sequence[Mark], name: str) -> int | None:
    for place in range(len(marks) - 1, -1, -1):
        if marks[place].name == name and marks[place] is not _OUR_SENTENCE:
            return place
    return None


def _start_tag(mark: Mark) -> str:
    attributes = ""
    if mark.attributes:
        names = distinct_names(tuple(map(_xml_name, mark.attributes)), joiner="_")
        for name, value in zip(names, mark.attributes.values(), strict=True):
            if name != "xmlns":  # It would put the elements that we add in a namespace.
                attributes += f' {name}="{_NOT_IN_VALUE.sub(_reference, value)}"'
    return f"<{_xml_name(mark.name)}{attributes}{'/' * (mark.kind == EMPTY)}>\n"


def _reference(found: re.Match[str]) -> str:
    return _ESCAPES.get(found[0], "\ufffd")


@lru_cache(maxsize=1024)
def _xml_name(name: str) -> str:
    """CQPweb takes names only in lower case, and with no punctuation."""
    return _NOT_IN_NAME.sub("_", name.lower())
