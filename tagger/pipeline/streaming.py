"""Tagging a stream: read a part, tokenise it, annotate it and pass it on, on several threads."""

import operator
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol

from tagger.errors import TaggerError
from tagger.formats import plain
from tagger.formats.batch import Batch, Part
from tagger.formats.opening import open_text
from tagger.formats.registry import Writing
from tagger.formats.source import BLOCK_BYTES, Block, Source
from tagger.formats.writer import layers_for
from tagger.pipeline.annotator import Annotator
from tagger.pipeline.language_check import LanguageCheck
from tagger.runtime.threads import run_in_order
from tagger.text.strings import SEPARATOR

type Advance = Callable[[int], object]
THE_TEXT = "the text"
SMALL_PART = 16_000  # Characters. Its time is spent in Python, where threads hinder each other.


@dataclass(frozen=True)
class Job:
    """With a source, all that decides what output it gets."""

    annotator: Annotator
    writing: Writing
    keep_tags: bool = False

    def __post_init__(self) -> None:
        self.annotator.require(self.writing.layers)

    def annotate(self, batch: Batch) -> Batch:
        layers = layers_for(self.writing, batch, self.annotator.layers)
        fixed = self.annotator.given_tags(batch) if self.keep_tags else None
        return self.annotator.annotate(
            batch, layers, confidence=self.writing.confidence, fixed=fixed
        )


class Sink[Prepared](Protocol):
    """Takes the results in order. For each source `begin`, some `write`s, and then `end`."""

    def prepare(self, batch: Batch) -> Prepared:
        """The work on a batch that need not wait for its turn. It is done on a worker thread."""

    def begin(self, source: int) -> None: ...

    def write(self, prepared: Prepared, /) -> None: ...

    def end(self) -> None: ...

    def fail(self, error: Exception) -> None:
        """At any point, in place of the source's other calls. It raises, to stop the run."""


class _Result(NamedTuple):
    source: int
    content: Batch | Exception | None  # None follows a source's last part.
    prepared: Any = None


def tag_sources(
    job: Job, sources: Sequence[Source], sink: Sink[Any], jobs: int | None, advance: Advance
) -> None:
    """Read, annotate and write each source in turn. The threads work across sources too.

    Args:
        sink: Is given each batch's output in order, and any error in the place of the rest.
        jobs: How many threads, or None for one on each core.
        advance: Is told how many characters each batch stood for.
    """
    language_check, begun, failed = LanguageCheck(job.annotator), -1, set[int]()
    has_pipe, last_size = any(source.is_pipe for source in sources), 0

    def tasks() -> Iterator[Callable[[], _Result]]:
        for number, source in enumerate(sources):
            try:
                for part in open_text(source, job.annotator.tokeniser):
                    if number in failed:
                        break
                    yield partial(work, number, part)
            except (TaggerError, OSError) as error:
                yield partial(_Result, number, error)
            yield partial(_Result, number, None)

    def work(number: int, part: Part) -> _Result:
        try:
            batch = job.annotate(part())
            return _Result(number, batch, sink.prepare(batch))
        except TaggerError as error:
            return _Result(number, error)

    def deliver(number: int, content: Batch | Exception | None, prepared: Any) -> None:
        nonlocal begun, last_size
        if isinstance(content, Exception):
            raise content
        if number != begun:
            sink.begin(begun := number)
        if content is None:
            sink.end()
            language_check.end(sources[number].name)
        else:
            sink.write(prepared)
            language_check.see(content, sources[number].name)
            advance(last_size := content.size)

    def consume(result: _Result) -> None:
        if result.source not in failed:
            try:
                deliver(*result)
            except (TaggerError, OSError) as error:
                failed.add(result.source)
                sink.fail(error)

    def is_conversation() -> bool:
        """Whoever sends us a little at a time may be waiting for the answer, or for an error."""
        return has_pipe and last_size < SMALL_PART

    run_in_order(operator.call, tasks(), consume, jobs, is_conversation)


def tag_string(
    annotator: Annotator,
    text: str,
    layers: Collection[str],
    confidence: bool,
    consume: Callable[[Batch], object],
    jobs: int | None,
) -> None:
    """Running text that is in memory, a batch at a time."""

    def work(part: Part) -> Batch:
        return annotator.annotate(part(), layers, confidence=confidence)

    text, tokeniser = text.replace(SEPARATOR, " "), annotator.tokeniser
    if len(text) <= BLOCK_BYTES:
        consume(work(partial(plain.read_text, Block(text, THE_TEXT), tokeniser)))
        return
    pieces = (text[start : start + BLOCK_BYTES] for start in range(0, len(text), BLOCK_BYTES))
    run_in_order(work, plain.text_parts(pieces, THE_TEXT, tokeniser), consume, jobs)
