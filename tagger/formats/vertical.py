"""Writing vertical text, for CQPweb and Sketch Engine: a word a line, between lines of markup."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np

from tagger.formats.batch import CLOSES, EMPTY, OPENS, Batch, Mark
from tagger.formats.fields import among, holding, rewritten
from tagger.formats.markup.elements import SENTENCES, TEI_ROOTS
from tagger.formats.nesting import Nesting, as_xml, start_tag, xml_name
from tagger.formats.quoting import as_cell, distinct_names
from tagger.formats.row_writer import choice, write_rows
from tagger.formats.writer import IN_ORDER, Pieces, Writer, annotations, words
from tagger.runtime.arrays import Flags
from tagger.text.strings import Strings
from tagger.text.tokens import Tokens
from tagger.text.word_types import one_sentence

LONGEST_ID = 200  # Characters
BLANK_TAG = "&#95;"


class VerticalWriter(Writer):
    """CQPweb wants each word in just one <text>, whose id is a name that no other text has."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._ids, self._repeats = set[str](), Counter[str]()  # Of all the run's streams.

    def begin(self, source: str) -> bytes:
        """The <text> waits for the first batch, which may bring one."""
        self._nesting, self._is_new, self._depth, self._has_added = Nesting(), True, 0, False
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
        empty = start_tag(self._text(0, {})) + "</text>\n" if self._is_new else ""
        return (empty + self._nesting.close_all()).encode()

    def _markup(self, batch: Batch, marks: list[Mark]) -> Iterator[tuple[int, str]]:
        """Each word that has lines of markup before it, with those."""
        is_new, self._is_new = self._is_new, False
        if batch.records:
            tags = [start_tag(self._text(0, record)) for record in batch.records.fields]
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
        names = distinct_names(tuple(map(xml_name, fields)), ("source",) * self.several, "_")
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
    return rewritten(texts, holding(texts, special), as_xml)
