"""Writing a token a row, as `csv` or `tsv`."""

import re
from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np

from tagger.errors import InputError
from tagger.formats.batch import Batch, Records
from tagger.formats.headings import FEW_ROWS, OUR_HEADING
from tagger.formats.quoting import Dialect, as_cell, distinct_names, quoted
from tagger.formats.records import listed
from tagger.formats.registry import ReadOptions
from tagger.formats.row_writer import PIECE, field, integers, joined, write_rows
from tagger.formats.sniffing import table_of
from tagger.formats.source import OPENING
from tagger.formats.word_table import TAB
from tagger.formats.writer import IN_ORDER, Pieces, Writer, annotations, words
from tagger.layers import BLANK, EXTRA_LAYERS, LEMMA, TAG
from tagger.runtime.arrays import owners
from tagger.text.strings import Strings

_FIRST_ROWS = re.compile(rf"(?:.+\n+){{,{FEW_ROWS}}}")


class CsvWriter(Writer):
    dialect = Dialect(",")

    def open(self) -> None:
        super().open()
        self.kept: dict[str, int] | None = None  # The records' columns, once there is a heading.

    def body(self, batch: Batch) -> Pieces:
        comma, escape = self.dialect.separator, self.dialect.cells
        records, bounds = batch.records.fields if batch.records else [{}], batch.record_bounds
        ending = annotations(batch, escape, quoted(BLANK), comma, ("\n", "\n"))
        cells = [words(batch, escape), *ending]
        sentences = owners(np.append(batch.firsts, len(batch)))
        yield IN_ORDER
        if self.kept is None:
            yield self._heading(batch.records)
        numbers = integers(np.arange(len(batch.firsts)) + self.sentences + 1, comma)
        template = [joined(numbers).with_ids(sentences), *cells]
        no_word = comma * (len(self._token_columns()) - 1) + "\n"
        step = max(1, PIECE // (1 + len(self.kept or ())))  # JSON may have thousands of keys.
        for first in range(0, len(records), step):
            starts = [*map(self._row_start, records[first : first + step])]
            edges = bounds[first : first + step + 1]
            places, rows = edges - edges[0], slice(edges[0], edges[-1])
            empty = np.flatnonzero(np.diff(places) == 0) if batch.records else ()
            lines = ((int(places[number]), starts[number] + no_word) for number in empty)
            start = field(Strings.of(starts), owners(places))
            yield from write_rows([start, *(part.take(rows) for part in template)], lines)

    def close(self) -> bytes:
        return self._heading(None) if self.kept is None else b""

    def _token_columns(self) -> list[str]:
        extras = [layer for layer in EXTRA_LAYERS if layer in self.writing.layers]
        return [*OUR_HEADING, *extras, *["confidence"] * self.writing.confidence]

    def _heading(self, records: Records | None) -> bytes:
        kept = tuple(dict.fromkeys(chain(records.names, *records.fields) if records else ()))
        self.kept = {name: place for place, name in enumerate(kept)}
        source, ours = ["source"] * self.several, self._token_columns()
        names = distinct_names(kept, (*source, *ours))
        heading = self.dialect.separator.join(map(self.dialect.cell, source + names + ours))
        # Without a byte-order mark, Excel reads a CSV file in the system's old code page.
        mark = "\ufeff" * (self.to_file and self.dialect.separator == ",")
        return f"{mark}{heading}\n".encode(errors="backslashreplace")

    def _row_start(self, fields: Mapping[str, Any]) -> str:
        """The cells that come before those of each of a record's words."""
        kept, cell = self.kept or {}, self.dialect.cell
        cells = [""] * (len(kept) + 1)
        for name, value in fields.items():
            if name not in kept:
                cause = f"the heading is written, and the first records had no {listed([name])}"
                raise InputError(
                    f"{cause}. List the keys with --keep, or use --to jsonl", self.source
                )
            cells[kept[name]] = cell(as_cell(value))
        return self.dialect.separator.join([cell(self.source), *cells] if self.several else cells)


class TsvWriter(CsvWriter):
    """Records need a heading and a number for each sentence, so they are written as for `csv`."""

    dialect = Dialect(TAB)

    def body(self, batch: Batch) -> Pieces:
        if batch.records:
            yield from super().body(batch)
            return
        ending = annotations(batch, self.dialect.cells, quoted(BLANK), TAB, ("\n", "\n\n"))
        pieces = write_rows([words(batch, self.dialect.cells), *ending])
        first = next(pieces)
        yield IN_ORDER
        if first and not self.sentences and not self._reads_back(first):
            # In quotes, it differs from any row of words.
            yield (TAB.join(map(quoted, self._token_columns()[1:])) + "\n").encode()
        yield from chain([first], pieces)

    def close(self) -> bytes:
        return b""

    def _reads_back(self, rows: memoryview) -> bool:
        """Rows need a heading if the first would be taken for one, as `word<TAB>POS` would."""
        opening = str(rows[: 4 * OPENING], "utf-8", "ignore")[:OPENING]
        if len(self._token_columns()) == len(OUR_HEADING):  # Then a few rows settle it.
            opening = next(_FIRST_ROWS.finditer(opening))[0]
        try:
            table = table_of(opening, "tsv", ReadOptions(separator=TAB))
        except InputError:
            return False
        lemma = 2 if LEMMA in self.writing.layers else None
        places = table.roles.word, table.roles.layers.get(TAG), table.roles.layers.get(LEMMA)
        return not table.heading and table.separator == TAB and places == (0, 1, lemma)
