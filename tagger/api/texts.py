"""Running text, or many texts, to `Token`s or to the columns of a table."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import chain, starmap
from numbers import Real
from typing import Any

import numpy as np

from tagger.api.objects import Token, as_tokens, collector_paused
from tagger.formats.batch import Batch
from tagger.formats.plain import read_texts
from tagger.formats.source import BLOCK_BYTES
from tagger.layers import EXTRA_LAYERS
from tagger.pipeline.annotator import Annotator
from tagger.pipeline.language_check import FEWEST_LETTERS, LanguageCheck
from tagger.pipeline.streaming import THE_TEXT, tag_string
from tagger.runtime.arrays import Array, Ints
from tagger.runtime.threads import run_in_order
from tagger.text.batching import grouped, split
from tagger.text.strings import SEPARATOR
from tagger.text.tokens import Column


def tag_text(
    annotator: Annotator, text: str, layers: Collection[str], confidence: bool, jobs: int | None
) -> list[list[Token]]:
    if not isinstance(text, str):
        cause = "for tokens use tag, and for many texts tag_texts"
        raise TypeError(f"expected a string, not {type(text).__name__}; {cause}")
    if len(text) < FEWEST_LETTERS:  # Too short to show its language, or to busy the collector.
        table = annotator.tokeniser.tokenise(text.replace(SEPARATOR, " "))
        annotator.annotate(table, layers, confidence=confidence)
        return as_tokens(table, table.forms, table.spans.starts, table.spans.ends)
    sentences: list[list[Token]] = []
    check = LanguageCheck(annotator)

    def collect(batch: Batch) -> None:
        sentences.extend(_sentences(batch))
        check.see(batch, THE_TEXT)
        tidy()

    with collector_paused() as tidy:
        tag_string(annotator, text, layers, confidence, collect, jobs)
    check.end(THE_TEXT)
    return sentences


def tag_texts(
    annotator: Annotator,
    texts: Iterable[Any],
    layers: Collection[str],
    confidence: bool,
    jobs: int | None,
) -> list[list[list[Token]]]:
    results: list[list[list[Token]]] = []

    def collect(batch: Batch) -> None:
        results.extend(split(_sentences(batch), _text_bounds(batch)))
        tidy()

    with collector_paused() as tidy:
        _tag_groups(annotator, texts, layers, confidence, collect, jobs)
    return results


def tag_table(
    annotator: Annotator,
    texts: Iterable[Any],
    layers: Collection[str],
    confidence: bool,
    jobs: int | None,
) -> dict[str, Any]:
    parts: list[dict[str, Array]] = []
    texts_done = 0

    def collect(batch: Batch) -> None:
        nonlocal texts_done
        parts.append(_columns(batch, texts_done))
        texts_done += len(_text_bounds(batch)) - 1

    _tag_groups(annotator, texts, layers, confidence, collect, jobs)
    table = {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}
    if not len(table["word"]):  # With no item to look at, polars would not take them for strings.
        table |= {
            name: column.astype(str) for name, column in table.items() if column.dtype == object
        }
    return table


def _sentences(batch: Batch) -> list[list[Token]]:
    return as_tokens(batch, batch.forms, batch.starts, batch.ends)


def _text_bounds(batch: Batch) -> Ints:
    assert batch.records is not None
    return batch.records.bounds


def _columns(batch: Batch, first_text: int) -> dict[str, Array]:
    def strings(column: Column) -> Array:
        return np.array(column.names, object)[column.ids]  # Equal ones share an object.

    text_bounds = _text_bounds(batch)
    texts = np.repeat(np.arange(len(text_bounds) - 1), np.diff(text_bounds))  # [sentence]
    sentences, lengths = np.arange(len(texts)) - text_bounds[texts], np.diff(batch.bounds)
    columns = {
        "text": np.repeat(first_text + texts, lengths),
        "sentence": np.repeat(sentences, lengths),
        "word": strings(batch.forms),
        "tag": strings(batch.tags),
        "start": batch.starts,
        "end": batch.ends,
    }
    columns |= {name: strings(batch.layers[name]) for name in EXTRA_LAYERS if name in batch.layers}
    return columns if batch.confidence is None else columns | {"confidence": batch.confidence}


def _tag_groups(
    annotator: Annotator,
    texts: Iterable[Any],
    layers: Collection[str],
    confidence: bool,
    consume: Callable[[Batch], object],
    jobs: int | None,
) -> None:
    check = LanguageCheck(annotator)

    def work(group: list[str]) -> Batch:
        batch = read_texts(group, annotator.tokeniser)
        return annotator.annotate(batch, layers, confidence=confidence)

    def collect(batch: Batch) -> None:
        consume(batch)
        check.see(batch, "these texts")

    run_in_order(work, _groups(texts), collect, jobs)
    check.end("these texts")


def _groups(texts: Iterable[Any]) -> Iterator[list[str]]:
    """Enough texts for a batch in each. There is always one, though it may be empty."""
    if isinstance(texts, str | bytes):
        raise TypeError("expected many texts, but got a string; for one, use tag_text")
    if isinstance(texts, Mapping) or hasattr(texts, "schema") or getattr(texts, "ndim", 1) > 1:
        raise TypeError(f"expected texts, but got a whole {type(texts).__name__}; give one column")
    groups = grouped(starmap(_as_text, enumerate(texts)), BLOCK_BYTES)
    return chain([next(groups, [])], groups)


def _as_text(number: int, value: object) -> str:
    if isinstance(value, str):
        return value
    if not _is_missing(value):
        raise TypeError(f"text {number} is {type(value).__name__}, not a string or None")
    return ""


def _is_missing(value: object) -> bool:
    """None, NaN, or one of pandas's marks, which are known by name so as not to import it."""
    is_nan = isinstance(value, Real) and value != value
    return value is None or bool(is_nan) or type(value).__name__ in ("NAType", "NaTType")
