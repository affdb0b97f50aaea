"""Tables of texts in `csv` and `tsv`. A file's heading, separator and quoting are decided once."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile
from typing import Any

from tagger import limits
from tagger.formats.headings import HEADING_WITHIN, Sample, find_heading, sample_rows
from tagger.formats.quoting import distinct_names, unquoted
from tagger.formats.records import UNCLOSED_QUOTE, Record, matching, no_such_column
from tagger.formats.source import Block, Stream, after_last_line

SEPARATORS = ",;\t|"
TELLING = 3  # So many cells are not all in quotation marks by chance.
_QUOTED_CELL = re.compile(r'"((?:[^"]++|"")*+)"')
_WELL_QUOTED = re.compile(rf'(?:(?:{_QUOTED_CELL.pattern}|[^"\t\r\n]*+)(?:[\t\r\n]|\Z))*+')
_OPEN_CELL = re.compile(r'"(?:[^"]++|"")*+')


def records(stream: Stream) -> Iterator[Record]:
    column, samples = stream.reading.column or "", _samples(stream)
    if stream.is_exhausted and not stream.opening().strip():
        return
    is_number = column.isdecimal() and 0 < int(column[:9]) <= max(each.width for each in samples)
    sample, place = (
        (_unheaded(stream, samples, int(column)), 0)
        if is_number
        else _headed(stream, samples, column)
    )
    table, first = _Table(stream, sample.separator), 1 if is_number else sample.lines[place][0]
    rows = dropwhile(lambda _: table.line < first, table.rows(first))
    names: list[str] = []
    if not is_number:
        heading = [*map(unquoted, next(rows, []))]
        # A spreadsheet may add empty columns at the end.
        used = max(n for row in sample.rows[place:] for n, cell in enumerate(row, 1) if cell)
        while len(heading) > used and not heading[-1]:
            heading.pop()
        names = distinct_names(tuple(heading))
    width = len(names)
    for row in rows:
        if not width:  # With no heading, the first row that has the column gives the width.
            names = [str(number + 1) for number in range(max(len(row), int(column)))]
            width = len(row) * (len(row) >= int(column))
            row += [""] * (len(names) - len(row))
        elif len(row) != width:
            if "".join(row[width:]).strip():
                cause = f"a row of {len(row)} cells in a table of {width}; a cell that holds"
                raise stream.error(f"{cause} {table.separator!r} needs quotes round it", table.line)
            row = (row + [""] * width)[:width]
        if width == 1 or any(map(str.strip, row)):
            yield Record(dict(zip(names, row, strict=True)), table.line, table.size, table.is_last)


def first_row(stream: Stream) -> Sequence[str]:
    """The likeliest heading, for a message."""
    samples = _samples(stream)
    for place in range(HEADING_WITHIN):
        for rows in (sample.rows[place:] for sample in samples):
            if rows[1:] and len(rows[0]) == len(rows[1]) and len([*filter(None, rows[0])]) > 1:
                return rows[0]
    return next(iter(samples[0].rows), [])


def _samples(stream: Stream) -> list[Sample]:
    """The format's usual separator comes first."""
    opening, usual, samples = stream.opening(), "\t" if stream.format == "tsv" else ",", []
    for separator in dict.fromkeys(stream.reading.separator or usual + SEPARATORS):
        is_bare = separator == "\t" or stream.reading.quoting is False
        clean = (lambda row: [*map(unquoted, row)]) if is_bare else list[str]
        dialect = _dialect(separator, not is_bare, opening)
        samples.append(sample_rows(io.StringIO(opening), clean, **dialect))
    return samples


def _headed(stream: Stream, samples: list[Sample], column: str) -> tuple[Sample, int]:
    """The heading is the first row that names the column, by whichever separator."""
    found: list[tuple[int, int, int, Sample, int]] = []
    for sample in samples:
        rows = sample.rows
        place = find_heading(rows, lambda row: matching(row, column) is not None)
        if place is None:
            continue
        following = rows[place + 1] if rows[place + 1 :] else []
        # Under a title, only the next row can show that a line of prose is no heading.
        if sample is samples[0] or not place or len(following) == len(rows[place]):
            rank = sample.lines[place][0], -len(rows[place]), len(found)  # Earliest, then widest.
            name = matching(rows[place], column)
            is_title = [*filter(None, rows[place])] == [name] and len(following) > 1
            if is_title and matching(following, column) in (name, column):
                place += 1
            found.append((*rank, sample, place))
    if not found:
        raise stream.error(no_such_column("--column", column, first_row(stream)))
    return min(found)[3:]


def _unheaded(stream: Stream, samples: list[Sample], number: int) -> Sample:
    """The separator is the one that is in every row. In prose, a space follows punctuation."""

    def is_in_every_row(sample: Sample) -> bool:
        rows = [*dropwhile(lambda row: len(row) < number, sample.rows)]
        is_prose = sample.separator != "\t" and all(row[1:] and row[1][:1] == " " for row in rows)
        return bool(rows) and all(len(row) > 1 for row in rows) and not is_prose

    usual = samples[0]
    has_column = usual.width >= number
    fitting = [] if has_column and usual.separator == "\t" else [*filter(is_in_every_row, samples)]
    fitting = [sample for sample in fitting if sample.separator == "\t"] or fitting
    if len(fitting) > 1 or not (fitting or has_column):
        marks = " or ".join(repr(sample.separator) for sample in fitting or samples)
        raise stream.error(f"its cells may be apart by {marks}. Say which with --separator")
    return (fitting or samples)[0]


class _Table:
    """The rows of a stream. While one is in hand, the attributes say where it is."""

    def __init__(self, stream: Stream, separator: str) -> None:
        self.stream, self.separator = stream, separator
        self.line, self.size, self.is_last, self._lines_taken = 1, 0, False, 0
        csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))

    def rows(self, first_line: int) -> Iterator[list[str]]:
        """Between tabs, quoting is decided where the first quotation mark comes."""
        blocks = self.stream.blocks(after_last_line, keep_returns=True)
        quoting = self.stream.reading.quoting
        if quoting is None and self.separator == "\t":
            for block in blocks:
                if '"' in block.text:
                    ahead, text = self._ahead(block, blocks)
                    title = max(0, first_line - self._lines_taken - 1)
                    quoting = self._is_quoted(text.split("\n", title)[-1], ahead[-1].is_last)
                    blocks = chain(ahead, blocks)
                    break
                yield from self._parsed([block], False)
        yield from self._parsed(blocks, quoting is not False)

    def _ahead(self, first: Block, blocks: Iterator[Block]) -> tuple[list[Block], str]:
        """A pipe is waited on only for the end of a cell."""
        ahead, text = [first], first.text
        while len(text) < limits.LINE_CHARACTERS:
            if self.stream.source.is_pipe and not _OPEN_CELL.fullmatch(_ill_quoted(text)):
                break
            if not (block := next(blocks, None)):
                return [*ahead, Block("", first.source)], text
            ahead.append(block)
            text += block.text
        return ahead, text

    def _is_quoted(self, text: str, is_whole: bool) -> bool:
        """Whether a spreadsheet would have written just these quotation marks."""
        if (rest := _ill_quoted(text)) and (is_whole or not _OPEN_CELL.fullmatch(rest)):
            return False
        cells, bare = _QUOTED_CELL.findall(text), _QUOTED_CELL.sub("", text)
        if any('"' in cell for cell in cells):
            return True
        if any(re.search(r"[\t\r\n]", cell) for cell in cells):
            tabs = {line.count("\t") for line in re.findall(r"[^\r\n]+", text)}
            if tabs != {0}:
                return len(tabs) > 1  # If each line is a whole row, the marks pair up by chance.
        elif text.startswith('"') and not re.search(r"[^\s\d.-]", bare):
            return True
        elif "," in bare or not all("," in cell for cell in cells if cell):
            return False
        elif not any(cells) or len(cells) >= TELLING:
            return True
        cause = "its quotation marks may be a spreadsheet's, or part of the text"
        line = self._lines_taken + text.count("\n", 0, text.find('"')) + 1
        raise self.stream.error(f"{cause}. Say which with --quoting or --no-quoting", line)

    def _parsed(self, blocks: Iterable[Block], quoting: bool) -> Iterator[list[str]]:
        dialect = _dialect(self.separator, quoting, self.stream.opening())
        self.line, self.size = self._lines_taken + 1, 0
        try:
            for row in csv.reader(self._lines(blocks), strict=True, **dialect):
                yield row
                self.line, self.size = self._lines_taken + 1, 0
        except csv.Error:
            advice = "If the marks are part of the text, use --no-quoting"
            raise self.stream.error(f"{UNCLOSED_QUOTE}. {advice}", self.line) from None

    def _lines(self, blocks: Iterable[Block]) -> Iterator[str]:
        for block in blocks:
            lines = io.StringIO(block.text, newline="").readlines()
            for number, line in enumerate(lines, 1 - len(lines)):
                self._lines_taken += 1
                self.size += len(line)
                self.is_last = number == 0
                yield line


def _dialect(separator: str, quoting: bool, opening: str) -> dict[str, Any]:
    # Some people type a space before the quotation mark that opens a cell.
    is_spaced = quoting and re.search(rf'[{separator}] +"[^"{separator}\n]', opening) is not None
    quotes = csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE
    return {"delimiter": separator, "quoting": quotes, "skipinitialspace": is_spaced}


def _ill_quoted(text: str) -> str:
    """From the first cell on that is not as `excel-tab` has it."""
    found = _WELL_QUOTED.match(text)
    return text[found.end() :] if found else text
