"""Writing a token a row, as `csv` or `tsv`."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np

from tagger.errors import InputError
from tagger.formats.batch import Batch, Records
from tagger.formats.headings import FEW_ROWS, OUR_HEADING
from tagger.formats.quoting import Dialect, as_cell, distinct_names, quoted
from tagger.formats.records import listed
from tagger.formats.registry import DETAILS, ReadOptions
from tagger.formats.row_writer import PIECE, annotations, choose, integers, joined
from tagger.formats.sniffing import table_of
from tagger.formats.source import OPENING
from tagger.formats.word_table import TAB
from tagger.formats.writer import Writer
from tagger.layers import BLANK, LEMMA, TAG
from tagger.runtime.arrays import owners

_FIRST_ROWS = re.compile(rf"(?:.+\n+){{,{FEW_ROWS}}}")


class CsvWriter(Writer):
    dialect = Dialect(",")
    kept: dict[str, int] | None = None  # The records' columns, once the heading is written.

    def body(self, tagged: Batch) -> Iterator[str]:
        batch, comma = tagged, self.dialect.separator
        fields, bounds = batch.records.fields if batch.records else [{}], batch.record_bounds
        if self.kept is None:
            yield self._heading(batch.records)
        columns = [
            *integers(owners(np.unique(batch.bounds)) + self.sentences + 1, comma),
            self.dialect.cells(batch.words),
            *annotations(tagged, self.dialect.cells, quoted(BLANK), comma, ("\n", "\n")),
        ]
        no_word = comma * (len(self._own_columns()) - 1) + "\n"
        step = max(1, PIECE // (1 + len(self.kept or ())))  # JSON may have thousands of keys.
        for first in range(0, len(fields), step):
            starts = [*map(self._row_start, fields[first : first + step])]
            edges = bounds[first : first + step + 1]
            own, words = edges - edges[0], slice(edges[0], edges[-1])
            empty = np.flatnonzero(np.diff(own) == 0) if batch.records else ()
            yield from joined(
                [choose(starts, owners(own)), *(column[words] for column in columns)],
                ((int(own[number]), starts[number] + no_word) for number in empty),
            )

    def ending(self) -> str:
        return self._heading(None) if self.kept is None else ""

    def _own_columns(self) -> list[str]:
        details = [layer for layer in DETAILS if layer in self.writing.layers]
        return [*OUR_HEADING, *details, *["confidence"] * self.writing.confidence]

    def _heading(self, records: Records | None) -> str:
        kept = tuple(dict.fromkeys(chain(records.names, *records.fields) if records else ()))
        self.kept = {name: place for place, name in enumerate(kept)}
        source, own = ["source"] * self.several, self._own_columns()
        names = distinct_names(kept, (*source, *own))
        heading = self.dialect.separator.join(map(self.dialect.cell, source + names + own))
        # Without a byte-order mark, Excel reads a CSV file in the system's old code page.
        return "\ufeff" * (self.to_file and self.dialect.separator == ",") + heading + "\n"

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

    def body(self, tagged: Batch) -> Iterator[str]:
        if tagged.records:
            yield from super().body(tagged)
            return
        ending = annotations(tagged, self.dialect.cells, quoted(BLANK), TAB, ("\n", "\n\n"))
        pieces = joined([self.dialect.cells(tagged.words), *ending])
        first = next(pieces)
        if first and not self.sentences and not self._reads_back(first[:OPENING]):
            # In quotes, it differs from any row of words.
            yield TAB.join(map(quoted, self._own_columns()[1:])) + "\n"
        yield from chain([first], pieces)

    def ending(self) -> str:
        return ""

    def _reads_back(self, opening: str) -> bool:
        """Rows need a heading if the first would be taken for one, as `word<TAB>POS` would."""
        if len(self._own_columns()) == len(OUR_HEADING):  # Then a few rows settle it.
            opening = next(_FIRST_ROWS.finditer(opening))[0]
        try:
            table = table_of(opening, "tsv", ReadOptions(separator=TAB))
        except InputError:
            return False
        lemma = 2 if LEMMA in self.writing.layers else None
        places = table.roles.word, table.roles.layers.get(TAG), table.roles.layers.get(LEMMA)
        return not table.heading and table.separator == TAB and places == (0, 1, lemma)
