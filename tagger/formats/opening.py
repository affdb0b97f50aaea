"""From a source to its parts, by the reader of its format."""

from collections.abc import Iterator, Sequence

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
from tagger.formats.source import Source
from tagger.formats.stream import Stream
lazy from tagger.cutting.tokeniser import Tokeniser


def open_text(
    source: Source,
    tokeniser: Tokeniser,
    format: str | None = None,
    column: str | None = None,
    keep: Sequence[str] | None = None,
) -> Iterator[Part]:
    """What is to be tagged. It is running text, unless `format` or its name says otherwise.

    In a table the text is in `column`, and `keep` are the other columns to carry (default: all).
    """
    stream = Stream(source)
    name = _named(stream, format)
    if column is not None:
        from tagger.formats.records import record_parts

        if not (name and FORMATS[name].records):
            kinds = ", ".join(TABLE_FORMATS)
            raise stream.error(f"--column is for a table. If this is one, add --from {kinds}")
        records = code(FORMATS[name].records)(stream, column)
        return record_parts(records, stream, tokeniser, column, keep)
    if keep is not None:
        raise TaggerError("--keep needs --column, to say which column holds the text")
    if name in ("csv", "jsonl"):  # Their words have no place in the file for offsets to give.
        raise code(f"{name}:needs_column")(stream)
    return _parts(stream, name or "text", tokeniser)


def open_corpus(
    source: Source,
    format: str | None = None,
    tokeniser: Tokeniser | None = None,
    said: set[str] | None = None,
) -> Iterator[Part]:
    """A tagged corpus; or, given a `tokeniser`, perhaps plain text. It is what it looks like,
    unless `format` or its name says otherwise. `said` is as for `Stream`."""
    from tagger.formats.recognising import format_of

    stream = Stream(source, said)
    name = _named(stream, format) or format_of(stream.opening(), may_be_text=bool(tokeniser))
    if tokeniser is None and name not in CORPUS_FORMATS:
        raise TaggerError(f"the format {name} has no tags; a corpus is {', '.join(CORPUS_FORMATS)}")
    return _parts(stream, name, tokeniser)


def _named(stream: Stream, format: str | None) -> str | None:
    if format is not None and format not in INPUT_FORMATS:
        raise TaggerError(f"no format {format!r}; there are {', '.join(INPUT_FORMATS)}")
    extension = stream.source.extension
    if format is None and extension in FOREIGN:
        raise stream.error(f"{extension} files are not read. Save it as plain text or as CSV")
    return format or EXTENSIONS.get(extension)


def _parts(stream: Stream, name: str, tokeniser: Tokeniser | None) -> Iterator[Part]:
    format = FORMATS[name]
    if format.text and tokeniser:
        yield from code(format.text)(stream, tokeniser)
    else:
        yield from code(format.words)(stream)
