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
from tagger.formats.row_writer import annotations, choose, joined
from tagger.formats.writer import Writer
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
        self._nesting, self._repeats = Nesting(), Counter[str]()

    def header(self) -> str:
        """The <text> waits for the first batch, which may bring its own."""
        self._is_new, self._depth, self._has_added = True, 0, False
        return ""

    def body(self, tagged: Batch) -> Iterator[str]:
        batch = tagged
        is_new, self._is_new = self._is_new, False
        starts = _glued(batch).astype(np.intp)
        starts[batch.firsts] = 2 if batch.records else 0
        ends = ("\n", "\n</s>\n" if batch.records else "\n")
        columns = [
            choose(["", "<g/>\n", "<s>\n"], starts),
            _escaped(batch.words),
            *annotations(tagged, _escaped, BLANK_TAG, "\t", ends),
        ]
        if batch.records:
            texts = [start_tag(self._text(0, own)) for own in batch.records.fields]
            lines = ["</text>\n" * (n > 0) + own for n, own in enumerate([*texts, ""])]
            return joined(columns, zip(batch.record_bounds.tolist(), lines, strict=True))
        marks = batch.markup()
        if is_new and not any(mark.name in {"text", *TEI_ROOTS} for mark in marks):
            marks.insert(0, Mark(0, OPENS, "text"))
        marks = self._in_texts(marks, len(batch.words))
        return joined(columns, self._nesting.lines(marks, np.unique(batch.bounds).tolist()))

    def footer(self) -> str:
        empty = start_tag(self._text(0, {})) + "</text>\n" if self._is_new else ""
        return empty + self._nesting.close_all()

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
        own = dict(zip(names, map(as_cell, fields.values()), strict=True))
        given = own.get("id") or own.get("xml_id") or PurePath(self.source).stem
        name = stem = re.sub(r"\W", "_", given[:LONGEST_ID], flags=re.ASCII) or "text"
        if not given.isascii():  # Names in another script would be all alike.
            name = stem = f"{stem}_{zlib.crc32(given.encode(errors='replace')):08x}"
        while name in self.ids:
            self._repeats[stem] += 1
            name = f"{stem}__{self._repeats[stem] + 1}"
        self.ids.add(name)
        if own.get("id", name) != name:
            own = dict(zip(distinct_names((*own,), ("id",), "_"), own.values(), strict=True))
        source = {"source": self.source} if self.several else {}
        return Mark(word, OPENS, "text", {"id": name} | own | source)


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
