"""How a corpus in columns is laid out. That is decided once, from the start of its file."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence

from tagger.errors import InputError
from tagger.formats import headings
from tagger.formats.batch import Part
from tagger.formats.fields import NO_BREAKS
from tagger.formats.headings import FEW_ROWS, SAMPLE, Rows, Sample, column, is_upper
from tagger.formats.markup.elements import SENTENCES
from tagger.formats.quoting import read_cell
from tagger.formats.records import column_needed
from tagger.formats.registry import ReadOptions
from tagger.formats.source import Block, Stream
from tagger.formats.word_table import (
    CSV_SEPARATORS,
    PHRASE,
    SPACES,
    TAB,
    TABS,
    WordTable,
    is_apart,
)
from tagger.layers import TAG

TELLING = 6  # Rows, from which on the look of a column is a reason to refuse it.
_LINES_IN_CELL = re.compile(r'\t"[^\t"\n]++\n[^\t"]*+"[\t\n]')
_SENTENCE_TAG = re.compile(rf"</?({'|'.join(SENTENCES)})[ >]")


def read(stream: Stream) -> Iterator[Part]:
    opening = stream.opening(to_sentence_end=True)
    try:
        table = table_of(opening, stream.format or "tsv", stream.reading)
    except InputError as error:
        raise stream.error(str(error)) from None
    if table.roles.unread:
        stream.note(table.roles.note)
    if not table.has_breaks and table.finds_sentences(Block(opening, stream.name)):
        stream.note(NO_BREAKS)
    return stream.parts(table.find_end, table.read)


def table_of(opening: str, format: str, reading: ReadOptions) -> WordTable:
    """The layout of a file that starts so, by the rules in docs/formats.md."""
    lines, is_vertical = opening.split("\n"), format == "vertical"
    separator = reading.separator or (TAB if is_vertical else separator_of(lines, format))
    _, rows, places, _ = _sample(lines, separator)
    heading, above = list[str](), 0
    place = None if is_vertical else headings.find_heading(rows, headings.names_columns)
    if place is not None:
        heading, above = rows[place], places[place][1]
        rows = [row for row in rows[place + 1 :] if row != heading]
    if separator == TAB and not (heading or is_vertical) and _has_runs_of_tabs(rows):
        separator, rows = TABS, [[*filter(None, row)] for row in rows]
    if reading.columns:
        roles = headings.by_option(reading.columns, rows)[0]
    elif heading:
        roles = headings.by_name(heading, rows)
        if heading[roles.word].lower() == "text" and _has_texts(rows, [roles.word]):
            raise InputError(column_needed(heading))
    elif rows and not is_vertical and _objection(rows[:FEW_ROWS]) and (cause := _objection(rows)):
        raise InputError(cause)
    else:
        roles = headings.by_position(rows, not is_vertical, is_vertical)
    # Between tabs a lone quotation mark is often a word, so it opens a cell only given a sign.
    has_long_cells = headings.our_columns_start(heading) > 0 or bool(
        heading and _LINES_IN_CELL.search(opening)
    )
    is_numbered = roles.sentence or roles.counter is not None
    return WordTable(
        roles,
        separator,
        lines[above - 1].strip() if heading else "",
        above,
        is_quoted=separator in CSV_SEPARATORS or has_long_cells,
        is_vertical=is_vertical,
        has_markup=is_vertical or all(len(row) > 1 for row in rows),  # Or <b> may be a word.
        has_breaks=bool(not rows or is_numbered or _has_breaks(lines[above:], separator)),
    )


def separator_of(lines: Sequence[str], format: str) -> str:
    """The one that gives a heading; or a tab, if there is any; or one that is in every row."""
    separators = dict.fromkeys([*"," * (format == "csv"), TAB, *CSV_SEPARATORS, SPACES])
    lines, samples = lines[: headings.HEADING_WITHIN], {}
    for separator in separators:
        rows = samples[separator] = _sample(lines, separator).rows
        is_headed = headings.find_heading(rows, headings.names_columns) is not None
        if is_headed or (separator == TAB and any(len(row) > 1 for row in rows)):
            return separator
    in_every_row = (mark for mark, rows in samples.items() if all(len(row) > 1 for row in rows))
    return next(in_every_row, next(iter(separators)))


def _sample(lines: Sequence[str], separator: str) -> Sample:
    """Markup and notes are passed over."""
    kept = ("" if is_apart(line.strip()) else line for line in lines)
    return headings.sample_rows(
        (" ".join(line.split()) for line in kept) if separator == SPACES else kept,
        _cells,
        delimiter=separator,
        skipinitialspace=separator in CSV_SEPARATORS,
        quoting=csv.QUOTE_MINIMAL if separator in CSV_SEPARATORS else csv.QUOTE_NONE,
    )


def _cells(row: list[str]) -> list[str]:
    cells = [*map(read_cell, row)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _has_runs_of_tabs(rows: Rows) -> bool:
    """TnT lines its tags up with as many tabs as it takes."""
    filled = {len([*filter(None, row)]) for row in rows}
    return len(filled - {1}) == 1 and any("" in row and row[0] for row in rows)


def _has_breaks(lines: Sequence[str], separator: str) -> bool:
    """Blank lines at the end of a file part nothing, but one may follow a single sentence."""
    is_empty = re.compile(rf'(?:\s|""|[{separator[0]}])*+').fullmatch
    outline = "".join("-" if is_empty(line) else "w" for line in lines[: 2 * SAMPLE])
    if re.search(f"w-+w|^w{{1,{SAMPLE}}}--$", outline) or any(map(_SENTENCE_TAG.match, lines)):
        return True
    return any(map(is_empty, lines[2 * SAMPLE : -SAMPLE]))


def _objection(rows: Rows) -> str | None:
    """Why rows with no heading are plainly not words and then their tags."""
    words, tags = column(rows, 0), column(rows, 1)
    are_ids = all(re.search(r"\d", word) for word in words[len(words) > 2 :])
    is_pair = len(rows[0]) == 2
    if (
        any(" " in cell and cell[-1] in ".!?" for cell in tags)
        or _has_texts(rows, range(len(rows[0])))
        or (is_pair and are_ids and len(set(tags)) == len(tags) and not is_upper(tags))
    ):
        return column_needed(rows[0])
    if headings.called(TAG, rows[0]) and headings.called(headings.SENTENCE, rows[0]):
        return f"the heading {' '.join(rows[0])!r} names no column of words"
    if len(rows) <= TELLING or not all(tags) or are_ids:
        return None
    if is_upper(tags[1:]) and not is_upper(tags[:1]):
        cause = f"the first row, {' '.join(rows[0])!r}, looks like a heading of unknown names"
        return f"{cause}. Call them word and tag; or if it is data, use --columns"
    variety = len(set(tags)) / len(set(words))
    if (variety > 1 and is_upper(words) > is_upper(tags)) or variety > TELLING / 2:
        return "the first column looks like tags, and the second like words. See --columns"
    return None


def _has_texts(rows: Rows, places: Iterable[int]) -> bool:
    """Some languages have words of several syllables, but few are long and most are not."""
    for cells in (column(rows, place) for place in places):
        spaced = [cell for cell in cells if " " in cell]
        phrases = sum(cell[-1] in ".!?" or cell.count(" ") + 1 >= PHRASE for cell in spaced)
        if phrases >= len(cells) / PHRASE > 0 or len(set(spaced)) > max(1, len(cells) / 2):
            return True
    return False
