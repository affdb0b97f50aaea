"""A whole model in memory: opened from a file or just trained, and ready to decode with."""

import io
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tagger import limits
from tagger.errors import ModelError
from tagger.files import PathLike, replacing
from tagger.model import file
from tagger.model.counts import Counts
from tagger.model.decoder import Decoder
from tagger.model.decoding import Workspace
from tagger.model.tables import tables_of

if TYPE_CHECKING:
    from tagger.text.tokeniser import Tokeniser

BUILT_IN = Path(__file__).parents[1] / "data" / "english.model"


class StoredModel:
    def __init__(self, contents: file.Contents, name: str = "the model", data: bytes = b"") -> None:
        self.header, arrays, self._counts = contents
        self.name, self._data = name, data
        if arrays is None:
            from tagger.model.building import table_arrays

            arrays = table_arrays(self.counts(), self.header.settings)
        self._arrays = arrays
        with _reading(name):
            self.tables = tables_of(arrays, len(self.header.tags), self.header.settings)
        self._idle: list[Workspace] = []

    @cached_property
    def tokeniser(self) -> "Tokeniser":
        from tagger.text.tokeniser import Tokeniser

        return Tokeniser(self.header.conventions)

    @cached_property
    def default_decoder(self) -> Decoder:
        return self.decoder()

    def decoder(
        self, tagset: str | None = None, lexicon: Mapping[str, Iterable[str]] | None = None
    ) -> Decoder:
        return Decoder(self.header, self.tables, self._idle, tagset, lexicon)

    def counts(self) -> Counts:
        if isinstance(self._counts, Counts):
            return self._counts
        with _reading(self.name):
            return file.unpack_counts(self._counts, self.header.tags)

    def to_bytes(self) -> bytes:
        if not self._data:
            self._data = file.write(file.Contents(self.header, self._arrays, self._counts))
        return self._data

    def save(self, path: PathLike) -> None:
        with replacing(path) as partial:
            partial.write_bytes(self.to_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        if self.name == str(BUILT_IN):
            return built_in, ()
        return _unpickled, (self.to_bytes(), self.name)


def open_model(path: PathLike) -> StoredModel:
    with open(path, "rb") as stream:
        opening = stream.read(4)
        if opening != b"PK\x03\x04":
            raise ModelError(f"{path}: not a tagger model; make one with `tagger train`")
        if Path(path).stat().st_size > limits.MODEL_BYTES:
            raise ModelError(f"{path}: larger than the limit of {limits.MODEL_BYTES:,} bytes")
        return from_bytes(opening + stream.read(), str(path))


@cache
def built_in() -> StoredModel:
    return open_model(BUILT_IN)


def from_bytes(data: bytes, name: str) -> StoredModel:
    with _reading(name):
        contents = file.read(io.BytesIO(data))
    return StoredModel(contents, name, data)


@lru_cache(maxsize=1)  # A process pool sends the model again with every task.
def _unpickled(data: bytes, name: str) -> StoredModel:
    return from_bytes(data, name)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise ModelError(f"{name}: {error}") from None
    except file.DAMAGE as error:
        raise ModelError(f"{name}: cut off, damaged or not a tagger model ({error})") from None
