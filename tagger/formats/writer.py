"""What the writers share. Each writes one stream, and is called in the stream's order."""

from collections.abc import Collection, Iterator

from tagger.formats.batch import Batch
from tagger.formats.registry import DETAILS, FORMATS, Writing, code


class Writer:
    """A format gives `body`, and whichever of the other three texts it has."""

    def __init__(self, writing: Writing, several: bool, to_file: bool, ids: set[str]) -> None:
        self.writing, self.several, self.to_file, self.ids = writing, several, to_file, ids
        self.source = ""
        self.sentences = 0  # Those with words that are written so far, from all sources.

    def header(self) -> str:
        """Before each source."""
        return ""

    def body(self, tagged: Batch) -> Iterator[str]:
        """In pieces, since a batch's output may be far larger than its input."""
        raise NotImplementedError

    def footer(self) -> str:
        """After each source."""
        return ""

    def ending(self) -> str:
        """After them all."""
        return ""

    def begin(self, source: str) -> bytes:
        self.source = source
        return _encoded(self.header())

    def write(self, tagged: Batch) -> Iterator[bytes]:
        yield from map(_encoded, self.body(tagged))
        self.sentences += len(tagged.firsts)

    def end(self) -> bytes:
        return _encoded(self.footer())

    def close(self) -> bytes:
        return _encoded(self.ending())


def open_writer(
    writing: Writing, several: bool = False, to_file: bool = False, ids: set[str] | None = None
) -> Writer:
    """With `several` sources in the stream, a format that has room names each.

    `ids` are those that texts have been given in the run's other streams.
    """
    kind: type[Writer] = code(FORMATS[writing.format].writer)
    return kind(writing, several, to_file, set() if ids is None else ids)


def layers_for(writing: Writing, batch: Batch, available: Collection[str]) -> list[str]:
    """What to annotate a batch with, from a model that has the `available` layers."""
    unasked = [layer for layer in FORMATS[writing.format].wants if layer in available]
    if writing.format == "conllu" and batch.misc is not None:  # The user's own are kept.
        unasked = [layer for layer in unasked if layer not in DETAILS]
    return list(dict.fromkeys([*unasked, *writing.layers]))


def _encoded(text: str) -> bytes:
    """A file's name, or a JSON string, may hold half of a surrogate pair."""
    return text.encode(errors="backslashreplace")
