"""Batches from and to plain rows: the easy way to read or write a format."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from tagger.formats.batch import Batch, Part
from tagger.formats.fields import check_lengths
from tagger.formats.source import Block
from tagger.layers import TAG
from tagger.runtime.arrays import offsets
from tagger.text.batching import batched, split
from tagger.text.strings import SEPARATOR, Strings

BATCH_WORDS = 50_000


class Row(NamedTuple):
    word: str
    layers: Mapping[str, str]  # By their names in `layers`. TAG is the one tag of most formats.
    line: int = 0  # In the input, for messages.
    confidence: float | None = None


def parts_of(sentences: Iterable[Iterable[Row]], source: str) -> Iterator[Part]:
    """A reader need only yield its sentences, and pass them through this."""
    return (partial(_batch, own, source) for own in batched(sentences, BATCH_WORDS))


def sentences_of(tagged: Batch) -> Iterator[list[Row]]:
    """A writer need only loop over these."""
    columns = {TAG: tagged.tags, **tagged.layers}
    names = zip(*(column.tolist() for column in columns.values()), strict=True)
    layers = (dict(zip(columns, own, strict=True)) for own in names)
    confidence = repeat(None) if tagged.confidence is None else tagged.confidence.tolist()
    rows = [*map(Row, tagged.words.tolist(), layers, repeat(0), confidence)]
    return iter(split(rows, tagged.bounds))


def _batch(sentences: list[list[Row]], source: str) -> Batch:
    rows = [row for sentence in sentences for row in sentence]
    texts = [row.word for row in rows]
    words = Strings.of(texts)
    lines = np.array([row.line for row in rows])
    block = Block("".join(texts), source, pieces=(words.starts, lines))
    if SEPARATOR in block.text:
        raise block.error(block.text.index(SEPARATOR), "a word holds a NUL character")
    check_lengths(block, words)
    layers = dict.fromkeys(layer for row in rows for layer in row.layers) or [TAG]
    given = {layer: Strings.of([row.layers.get(layer, "") for row in rows]) for layer in layers}
    return Batch.of_words(words, offsets([*map(len, sentences)]), block=block, given=given)
