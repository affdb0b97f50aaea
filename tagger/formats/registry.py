"""The one list of formats. It only names their code, so that `--help` need import none of it."""

from collections.abc import Collection, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from tagger.errors import TaggerError
from tagger.layers import DESCRIPTIONS, EXTRA_LAYERS, LAYERS, LEMMA


class Format(NamedTuple):
    """Code is named as `module:name` within this package, and is "" where there is none."""

    extensions: tuple[str, ...] = ()
    text: str = ""  # Reads running text: (stream, tokeniser) -> parts.
    words: str = ""  # Reads words that are already apart, with any tags: (stream) -> parts.
    records: str = ""  # Reads a table for --column: (stream) -> records.
    writer: str = ""  # A subclass of `Writer`.
    has_tags: bool = True  # So `words` reads a corpus.
    # The layers that it can hold beside one tag. With any, it holds a table's other columns too.
    room: tuple[str, ...] = ()
    wants: tuple[str, ...] = ()  # The layers that it gets unasked, if the model has them.

    @property
    def extension(self) -> str:
        return self.extensions[0] if self.extensions else ".txt"


_TABLE = Format(words="sniffing:read", records="delimited:records", room=EXTRA_LAYERS)
_MARKUP = Format(text="markup.prose:read", words="markup.corpus:read")
FORMATS = {
    "text": Format(text="plain:prose"),
    "lines": Format(text="plain:lines"),
    "tokens": Format(words="plain:tokens", has_tags=False),
    "slash": Format((".slash", ".pos"), words="slash:slash", writer="slash:SlashWriter"),
    "underscore": Format(words="slash:underscore", writer="slash:UnderscoreWriter"),
    "tsv": _TABLE._replace(extensions=(".tsv", ".tab", ".tt"), writer="table_writer:TsvWriter"),
    "csv": _TABLE._replace(extensions=(".csv",), writer="table_writer:CsvWriter"),
    "jsonl": Format(
        (".jsonl", ".ndjson"),
        words="jsonl:read",
        records="jsonl:records",
        writer="jsonl:JsonlWriter",
        room=EXTRA_LAYERS,
    ),
    "conllu": Format(
        (".conllu",),
        words="conllu:read",
        writer="conllu_writer:ConlluWriter",
        room=tuple(LAYERS),
        wants=tuple(LAYERS),
    ),
    "vertical": Format(
        (".vrt", ".vert"),
        words="sniffing:read",
        writer="vertical:VerticalWriter",
        room=EXTRA_LAYERS,
        wants=(LEMMA,),
    ),
    "mrg": Format((".mrg",), words="mrg:read"),
    "xml": _MARKUP._replace(extensions=(".xml", ".tei")),
    "html": _MARKUP._replace(extensions=(".html", ".htm", ".xhtml")),
}
INPUT_FORMATS = [name for name, kind in FORMATS.items() if kind.text or kind.words]
CORPUS_FORMATS = [name for name, kind in FORMATS.items() if kind.words and kind.has_tags]
TABLE_FORMATS = [name for name, kind in FORMATS.items() if kind.records]
OUTPUT_FORMATS = [name for name, kind in FORMATS.items() if kind.writer]
EXTENSIONS = {extension: name for name, kind in FORMATS.items() for extension in kind.extensions}
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
# Other programs' files, which we neither read nor write.
FOREIGN = (".xls", ".xlsx", ".ods", ".doc", ".docx", ".odt", ".rtf", ".pdf", ".parquet", ".zip")


class ReadOptions(NamedTuple):
    """What the user has said of how to read the inputs. Each is an option of the commands."""

    format: str | None = None
    encoding: str | None = None
    columns: str | Sequence[str] | None = None
    column: str | None = None
    keep: Sequence[str] | None = None
    separator: str | None = None
    quoting: bool | None = None
    skip: Sequence[str] = ()
    only: Sequence[str] = ()


BY_RULE = ReadOptions()  # The user has said nothing.


class Writing(NamedTuple):
    format: str = "slash"
    layers: tuple[str, ...] = ()  # Those that the user asked for, beside the tag.
    confidence: bool = False


def code(name: str) -> Any:
    return resolve_name(f"{__package__}.{name}")


def extension_of(path: Path) -> str:
    """In lower case, and looking past a compression ending."""
    name = Path(path.name.lower())
    return Path(name.stem).suffix if name.suffix in COMPRESSED else name.suffix


def choose_writing(
    to: str | None,
    path: Path | None,
    *,
    layers: Collection[str] = (),
    confidence: bool = False,
    column: str | None = None,
    keep: Collection[str] | None = None,
) -> Writing:
    """The format is `to`; else what `path` is named for; else the plainest with room for all."""
    name = to or (path and _named_by(path)) or ("csv" if column else "tsv" if layers else "slash")
    for layer in layers:
        if layer not in FORMATS[name].room:
            roomy = [other for other, kind in FORMATS.items() if layer in kind.room]
            raise _no_room(name, DESCRIPTIONS[layer], roomy)
    if keep and not FORMATS[name].room:
        roomy = [other for other, kind in FORMATS.items() if kind.room]
        raise _no_room(name, "the columns of --keep", roomy)
    return Writing(name, tuple(layers), confidence)


def _named_by(path: Path) -> str | None:
    extension = extension_of(path)
    name = EXTENSIONS.get(extension)
    if extension in (*FOREIGN, ".json") or (name and name not in OUTPUT_FORMATS):
        written = ", ".join(FORMATS[kind].extension for kind in OUTPUT_FORMATS)
        raise TaggerError(
            f"{path}: {extension} files are not written. "
            f"End the name in one of {written}, or choose a format with --to"
        )
    return name


def _no_room(name: str, what: str, roomy: list[str]) -> TaggerError:
    return TaggerError(f"the format {name} has no room for {what}; use --to {', '.join(roomy)}")
