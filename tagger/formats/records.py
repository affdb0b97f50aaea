"""Tables in which one column is running text, whatever file they come in."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from tagger import limits
from tagger.errors import InputError
from tagger.formats import source
from tagger.formats.batch import Batch, Part, Records
from tagger.formats.plain import read_texts
from tagger.formats.quoting import Number
from tagger.formats.source import Stream
from tagger.text.batching import grouped
from tagger.text.tokens import Tokeniser

NAMES_SHOWN = 40
LEAST_SIZE = 50  # Characters that a record counts for, since it takes more memory than its text.
UNCLOSED_QUOTE = (
    "a cell opens with a quotation mark, and does not close with one within "
    f'{limits.LINE_CHARACTERS:,} characters. Inside such a cell, write ""'
)


class Record(NamedTuple):
    fields: dict[str, Any]
    line: int
    size: int  # Characters of input.
    is_last_ready: bool  # More input is needed for the next, which a pipe may not have yet.


def record_parts(records: Iterable[Record], stream: Stream, tokeniser: Tokeniser) -> Iterator[Part]:
    column, keep = stream.reading.column or "", stream.reading.keep
    names: dict[str, None] = {}

    def check_kept() -> None:
        for name in keep or ():
            if names and name not in names:
                raise stream.error(no_such_column("--keep", name, names))

    for number, group in enumerate(_groups(records)):
        if keep or not number:
            names |= {name: None for record in group for name in record.fields}
        if not number:
            column = matching(names, column) or column
            keep = keep and [matching(names, name) or name for name in keep]
        if stream.format != "jsonl":  # There, a key may first come in the last record.
            check_kept()
        yield partial(_batch, group, stream.name, tokeniser, column, keep)
    check_kept()


def matching(names: Iterable[str], wanted: str) -> str | None:
    """The name as given; or else in another letter case, or with stray spaces."""
    names, folded = list(names), wanted.strip().casefold()
    alike = (name for name in names if name.strip().casefold() == folded)
    return wanted if wanted in names else next(alike, None)


def listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:NAMES_SHOWN]) for name in list(names)[:NAMES_SHOWN])


def no_such_column(option: str, wanted: str, names: Iterable[str]) -> str:
    return f"no column {wanted!r} for {option}; its columns are {listed(names) or 'none'}"


def column_needed(names: Iterable[str]) -> str:
    return (
        f"this is a table, with the columns {listed(names)}. To tag the text in one of them, give "
        "`tagger tag` its name with --column; or, if there is no heading, its number"
    )


def _groups(records: Iterable[Record]) -> Iterator[list[Record]]:
    limit = 4 * source.BLOCK_BYTES
    return grouped(records, limit, lambda r: limit if r.is_last_ready else max(r.size, LEAST_SIZE))


def _batch(
    records: list[Record], name: str, tokeniser: Tokeniser, column: str, keep: Sequence[str] | None
) -> Batch:
    fields, lines, sizes, _ = zip(*records, strict=True)
    texts = []
    for record, line in zip(fields, lines, strict=True):
        if column not in record:
            raise InputError(no_such_column("--column", column, record), name, line)
        text = record[column] if keep is not None else record.pop(column)
        if type(text) is not str:
            if text is None or text == "NaN":  # As pandas writes a missing value.
                text = ""
            elif not isinstance(text, Number):
                raise InputError(f"{column!r} holds {text!r:.60}, not text", name, line)
        texts.append(text)
    if keep is not None:
        fields = tuple({key: record[key] for key in keep if key in record} for record in fields)
    batch = read_texts(texts, tokeniser, name, lines)
    assert batch.records
    batch.records, batch.consumed = Records(batch.records.bounds, fields, keep or ()), sum(sizes)
    return batch
