"""What the writers share: their life cycle, and the fields that most formats have."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache

import numpy as np

from tagger.formats.batch import Batch
from tagger.formats.registry import FORMATS, Writing, code
from tagger.formats.row_writer import Field, choice, field, probabilities
from tagger.layers import BLANK, EXTRA_LAYERS
from tagger.runtime.arrays import Ints
from tagger.text.strings import Strings
from tagger.text.tokens import Column

type Escape = Callable[[Strings], Strings]
type Pieces = Iterator[bytes | memoryview]
IN_ORDER = b""  # What `Writer.body` yields before it uses anything from earlier batches.


class Writer:
    """Writes one stream after another. A format gives `body`, and overrides what else it needs.

    A stream's calls are `open`; for each source `begin`, some `write`s and `end`; and `close`.
    """

    def __init__(self, writing: Writing, several: bool, to_file: bool) -> None:
        """With `several` sources in a stream, a format that has room names each."""
        self.writing, self.several, self.to_file, self.source = writing, several, to_file, ""
        self.open()

    def open(self) -> None:
        self.sentences = 0  # Those with words that are written so far, from all sources.

    def begin(self, source: str) -> bytes:
        self.source = source
        return b""

    def body(self, batch: Batch) -> Pieces:
        """A batch's output, in pieces, since it may be far larger than its input.

        The first piece is made on a worker thread, perhaps before earlier batches are written, so
        it must not depend on them or on `begin`. The rest are made in the stream's order.
        """
        raise NotImplementedError

    def write(self, batch: Batch) -> Pieces:
        """Any thread may call this at any time. The results must be iterated in order."""
        pieces = self.body(batch)
        first = next(pieces, b"")

        def in_order() -> Pieces:
            yield first
            yield from pieces
            self.sentences += len(batch.firsts)

        return in_order()

    def end(self) -> bytes:
        return b""

    def close(self) -> bytes:
        return b""


def open_writer(writing: Writing, several: bool = False, to_file: bool = False) -> Writer:
    kind: type[Writer] = code(FORMATS[writing.format].writer)
    return kind(writing, several, to_file)


def layers_for(writing: Writing, batch: Batch, available: Collection[str]) -> list[str]:
    """What to annotate a batch with, from a model that has the `available` layers."""
    unasked = [layer for layer in FORMATS[writing.format].wants if layer in available]
    if writing.format == "conllu" and batch.misc is not None:  # The input's values are kept.
        unasked = [layer for layer in unasked if layer not in EXTRA_LAYERS]
    return list(dict.fromkeys([*unasked, *writing.layers]))


def word_types(batch: Batch) -> Strings:
    """[type] Its form. The characters hold nothing else, so that an escape scans no more."""
    forms = batch.sentences.strings("form")
    return Strings(forms.chars[: forms.ends.max(initial=0)], forms.starts, forms.ends)


def words(batch: Batch, escape: Escape = lambda forms: forms) -> Field:
    return field(escape(word_types(batch)), batch.sentences.ids)


def layer(column: Column, before: str, escape: Escape = lambda names: names) -> Field:
    return field(escape(Strings.of(column.names)), column.ids, before)


def extra_layers(batch: Batch) -> dict[str, Column]:
    return {name: batch.layers[name] for name in EXTRA_LAYERS if name in batch.layers}


def annotations(
    batch: Batch, escape: Escape, blank: str, joiner: str, ends: tuple[str, str]
) -> list[Field]:
    """What follows a word: its tag, any extra layers and any confidence.

    Args:
        escape: Applied to the names of every layer.
        blank: How the tag `_` is written. Some treebanks have it, but bare it means no tag.
        joiner: Goes before each of them.
        ends: What follows a word inside a sentence, and what follows the last.
    """
    names, ids = batch.tags
    extras = [layer(column, joiner, escape) for column in extra_layers(batch).values()]
    if batch.confidence is not None:
        extras.append(probabilities(batch.confidence, joiner))
    if extras:
        tags = _tags(tuple(names), escape, blank, joiner, ("",)).with_ids(ids)
        return [tags, *extras, choice(ends, batch.flag(batch.lasts))]
    ids = 2 * ids  # The commonest case is quicker as one field.
    ids[batch.lasts] += 1
    return [_tags(tuple(names), escape, blank, joiner, ends).with_ids(ids)]


@lru_cache(maxsize=16)
def _tags(
    names: tuple[str, ...], escape: Escape, blank: str, joiner: str, ends: tuple[str, ...]
) -> Field:
    """Each name with each end."""
    escaped = [blank if name == BLANK else name for name in escape(Strings.of(names)).tolist()]
    return field(Strings.of([name + end for name in escaped for end in ends]), before=joiner)


def empty_texts(batch: Batch) -> tuple[Ints, list[int]]:
    """The number of each empty record, or else line, and the word that it comes before."""
    bounds = batch.record_bounds if batch.records else batch.bounds
    numbers = np.flatnonzero(bounds[1:] == bounds[:-1])
    return numbers, bounds[numbers].tolist()
