"""From a source to its parts, by the reader of its format."""

import re
from collections.abc import Iterator

from tagger.errors import TaggerError
from tagger.formats.batch import Part
from tagger.formats.registry import (
    CORPUS_FORMATS,
    EXTENSIONS,
    FOREIGN,
    FORMATS,
    INPUT_FORMATS,
    TABLE_FORMATS,
    code,
)
from tagger.formats.source import Source, Stream
from tagger.text.tokens import Tokeniser
lazy from tagger.formats import (
    delimited,
    headings,
    jsonl,
    mrg,
    records,
    slash,
    sniffing,
    word_table,
)

WITH_COLUMNS = ("tsv", "csv", "vertical", "slash", "underscore")
_SIGNS = {
    "conllu": re.compile(r"^\d+(\t[^\t\n]+){9}", re.MULTILINE),
    "mrg": re.compile(r"\A\s*\([\w-]*\s*\("),
    "jsonl": re.compile(r'\A\s*\{"'),
    "xml": re.compile(r"<(\w+:)?w\s[^<>]*>[^\n<]"),
}
_WORD_ROW = re.compile(r"[^\s<>]++( \S++){,3} *\t\s*[^\s<>][^\t]{,40}(\t[^\t]*+)*")


def open_text(source: Source, tokeniser: Tokeniser) -> Iterator[Part]:
    """What is to be tagged. It is running text, unless its name or the user says otherwise."""
    reading = source.reading
    stream = _stream(source, "tsv" if reading.columns else "text")
    format = FORMATS[stream.format or "text"]
    if reading.column is not None:
        if not format.records:
            kinds = ", ".join(TABLE_FORMATS)
            raise stream.error(f"--column is for a table. If this is one, add --from {kinds}")
        return records.record_parts(code(format.records)(stream), stream, tokeniser)
    if reading.keep is not None:
        raise TaggerError("--keep needs --column, to say which column holds the text")
    # The words of these have no place in the file for offsets to give.
    if stream.format == "csv":
        raise stream.error(records.column_needed(delimited.first_row(stream)))
    if stream.format == "jsonl":
        first = next(jsonl.records(stream), None)
        raise stream.error(records.column_needed(first.fields if first else []))
    return _parts(stream, tokeniser)


def open_corpus(
    source: Source, tokeniser: Tokeniser | None = None, notes: set[str] | None = None
) -> Iterator[Part]:
    """A tagged corpus; or, given a `tokeniser`, perhaps plain text. `notes` are as for `Stream`."""
    stream = _stream(source, None, notes)
    if not stream.format:
        stream.format = _format_of(stream, may_be_text=bool(tokeniser))
    if tokeniser is None and stream.format not in CORPUS_FORMATS:
        known = ", ".join(CORPUS_FORMATS)
        raise TaggerError(f"the format {stream.format} has no tags; a corpus is {known}")
    return _parts(stream, tokeniser)


def _stream(source: Source, usual: str | None, notes: set[str] | None = None) -> Stream:
    format, extension = source.reading.format, source.extension
    if format is not None and format not in INPUT_FORMATS:
        raise TaggerError(f"no format {format!r}; there are {', '.join(INPUT_FORMATS)}")
    stream = Stream(source, format or EXTENSIONS.get(extension, usual), notes)
    if format is None and extension in FOREIGN:
        raise stream.error(f"{extension} files are not read. Save it as plain text or as CSV")
    if format is None and stream.format == "xml":  # CQPweb's users often give it this name.
        rows = _rows(stream.opening())
        stream.format = "vertical" if rows and all(map(_WORD_ROW.fullmatch, rows)) else "xml"
    return stream


def _parts(stream: Stream, tokeniser: Tokeniser | None) -> Iterator[Part]:
    format, reading = FORMATS[stream.format or "text"], stream.reading
    if reading.columns and stream.format not in WITH_COLUMNS:
        raise stream.error(
            f"--columns is not for {stream.format}; if it is a table, add --from tsv"
        )
    if (reading.skip or reading.only) and stream.format not in ("xml", "html"):
        raise stream.error("--skip and --only are for markup; if this is, add --from xml or html")
    if format.text and tokeniser:
        yield from code(format.text)(stream, tokeniser)
    else:
        yield from code(format.words)(stream)


def _format_of(stream: Stream, may_be_text: bool) -> str:
    """For a name that does not tell: the first format whose shape all the first lines have."""
    opening = mrg.NOTICE.sub("", stream.opening())
    rows, lines = _rows(opening), opening.lstrip().split("\n")
    items = " ".join(rows).split()[: headings.SAMPLE]
    if not any("\t" in row.strip() for row in rows):
        for name, joiner in (("slash", "/"), ("underscore", "_")):
            if items and all(joiner in item[1:-1] for item in items):
                return name
    if stream.reading.columns:
        return "tsv"
    if name := next((name for name, sign in _SIGNS.items() if sign.search(opening)), ""):
        return name
    if slash.PENN_LAYOUT.search(opening):
        return "slash"
    table = "vertical" if word_table.MARKUP.fullmatch(lines[0].strip()) else "tsv"
    cells = [row.split() for row in rows]
    is_even = len(cells) > 1 and {*map(len, cells)} - {1} == {len(cells[-1])}
    capitals = ["".join(headings.column(cells, n)).isupper() for n in (1, 2, 3)]
    if may_be_text:
        if rows and all(map(_WORD_ROW.fullmatch, rows)):
            return table
        return "tsv" if is_even and capitals[0] and len(rows) >= headings.FEW_ROWS else "text"
    separator = sniffing.separator_of(lines, "tsv")
    if separator in word_table.CSV_SEPARATORS:
        return "csv"
    if separator == word_table.TAB and any("\t" in row.strip() for row in rows):
        return table
    is_headed = any(headings.names_columns(row) and len(row) == len(cells[-1]) for row in cells)
    if (is_headed and rows[1:]) or (is_even and (any(capitals) or len(cells[0]) == 2)):
        return "tsv"
    return "underscore" if opening.count("_") > opening.count("/") else "slash"


def _rows(opening: str) -> list[str]:
    """The first lines that hold words."""
    lines = opening.split("\n", headings.SAMPLE)[: headings.SAMPLE]
    rows = [line for line in lines if line.strip() and not word_table.is_apart(line.strip())]
    return rows[: headings.HEADING_WITHIN]
