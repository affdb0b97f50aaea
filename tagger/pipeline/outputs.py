"""The sinks that write tagged text: all to one stream, or each source to a separate file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, Self

from tagger.errors import TaggerError
from tagger.formats.batch import Batch
from tagger.formats.registry import COMPRESSED, Writing
from tagger.formats.writer import Pieces, Writer, open_writer
from tagger.runtime import files


@contextmanager
def output_file(path: Path, durable: bool = True) -> Iterator[IO[bytes]]:
    """Written atomically, and compressed if its name says so."""
    with files.writing(path, durable) as stream:
        if (ending := path.suffix.lower()) not in COMPRESSED:
            yield stream
            return
        from xopen import xopen

        with xopen(stream, "wb", threads=0, format=ending[1:]) as compressing:
            yield compressing


class OneStream:
    """`names` are the sources'. The first that is bad stops the run."""

    def __init__(self, stream: IO[bytes], writer: Writer, names: Sequence[str]) -> None:
        self._stream, self._writer, self._names = stream, writer, names

    def prepare(self, batch: Batch) -> Pieces:
        return self._writer.write(batch)

    def begin(self, source: int) -> None:
        self.write([self._writer.begin(self._names[source])])

    def write(self, pieces: Iterable[bytes | memoryview]) -> None:
        for piece in filter(None, pieces):
            self._stream.write(piece)
            self._stream.flush()  # A program at the other end of a pipe may be waiting for it.

    def end(self) -> None:
        self.write([self._writer.end()])

    def fail(self, error: Exception) -> None:
        raise error

    def close(self) -> None:
        self.write([self._writer.close()])


class FileForEach(OneStream):
    """A bad source does not stop the others. Leaving `with` discards an unfinished file.

    Files need be `durable` only if a later run will trust them. That is slow for small ones.
    """

    def __init__(
        self,
        targets: Sequence[Path],
        writing: Writing,
        names: Sequence[str],
        finished: Callable[[Path], object] = lambda _: None,
        durable: bool = False,
    ) -> None:
        self._targets, self._names = targets, names
        self._writer = open_writer(writing, to_file=True)
        self._finished, self._durable, self._open = finished, durable, ExitStack()
        self.failures: list[Exception] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)

    def begin(self, source: int) -> None:
        self._target = self._targets[source]
        if not self._target.parent.is_dir():
            self._target.parent.mkdir(parents=True, exist_ok=True)
        self._stream = self._open.enter_context(output_file(self._target, self._durable))
        self._writer.open()
        super().begin(source)

    def end(self) -> None:
        super().end()
        self.close()
        self._open.close()
        self._finished(self._target)

    def fail(self, error: Exception) -> None:
        try:
            with self._open:  # Raised in here, it discards the file and gains that file's name.
                raise error
        except (TaggerError, OSError) as named:
            named.__traceback__ = named.__context__ = None  # They hold on to a batch.
            self.failures.append(named)
