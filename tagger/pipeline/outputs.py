"""The sinks that write tagged text: all to one stream, or each source to a file of its own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, Self

from tagger.errors import TaggerError
from tagger.formats.batch import Batch
from tagger.formats.registry import COMPRESSED, Writing
from tagger.formats.writer import open_writer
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

    def __init__(
        self,
        stream: IO[bytes],
        writing: Writing,
        names: Sequence[str],
        to_file: bool,
        ids: set[str] | None = None,
    ) -> None:
        self._stream, self._names = stream, names
        self._writer = open_writer(writing, len(names) > 1, to_file, ids)

    def begin(self, source: int) -> None:
        self._put(self._writer.begin(self._names[source]))

    def write(self, tagged: Batch) -> None:
        for piece in self._writer.write(tagged):
            self._put(piece)

    def end(self) -> None:
        self._put(self._writer.end())

    def fail(self, error: Exception) -> None:
        raise error

    def close(self) -> None:
        self._put(self._writer.close())

    def _put(self, data: bytes) -> None:
        if data:
            self._stream.write(data)
            self._stream.flush()  # A program at the other end of a pipe may be waiting for it.


class FileForEach:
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
        self._targets, self._writing, self._names = targets, writing, names
        self._finished, self._durable, self._open = finished, durable, ExitStack()
        self.failures: list[Exception] = []
        self._ids: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)

    def begin(self, source: int) -> None:
        self._target = self._targets[source]
        if not self._target.parent.is_dir():
            self._target.parent.mkdir(parents=True, exist_ok=True)
        stream = self._open.enter_context(output_file(self._target, self._durable))
        self._current = OneStream(stream, self._writing, [self._names[source]], True, self._ids)
        self._current.begin(0)

    def write(self, tagged: Batch) -> None:
        self._current.write(tagged)

    def end(self) -> None:
        self._current.end()
        self._current.close()
        self._open.close()
        self._finished(self._target)

    def fail(self, error: Exception) -> None:
        try:
            with self._open:  # Raised in here, it discards the file and gains that file's name.
                raise error
        except (TaggerError, OSError) as named:
            named.__traceback__ = named.__context__ = None  # They hold on to a batch.
            self.failures.append(named)
