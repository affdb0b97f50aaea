"""Pieces of output with one string a word, for `interleave` to put together."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from tagger.formats.batch import Batch
from tagger.formats.registry import DETAILS
from tagger.layers import BLANK
from tagger.runtime.arrays import Array, Floats, Ints, offsets
from tagger.text.characters import code_points
from tagger.text.strings import Strings, interleave
from tagger.text.tokens import Column

type Escape = Callable[[Strings], Strings]
PIECE = 2**22  # Characters of output that are held at once.


def choose(options: Sequence[str], choices: Array) -> Strings:
    return Strings.of(options)[choices.astype(np.intp, copy=False)]


def constant(text: str, count: int) -> Strings:
    return choose([text], np.zeros(count, np.intp))


def concatenated(columns: Sequence[Strings]) -> Strings:
    """Some columns as one."""
    bounds = offsets(sum(column.lengths for column in columns))
    return Strings(code_points(interleave(columns)), bounds[:-1], bounds[1:])


def only_at(strings: Strings, rows: Ints, count: int) -> Strings:
    """A column of `count` rows that is empty but for `rows`."""
    starts, ends = np.zeros(count, np.int64), np.zeros(count, np.int64)
    starts[rows], ends[rows] = strings.starts, strings.ends
    return Strings(strings.chars, starts, ends)


@cache
def _numerals(after: str) -> Strings:
    """0 to 999, then 000 to 999."""
    numbers = [*map(str, range(1000)), *map("{:03}".format, range(1000))]
    return Strings.of([number + after for number in numbers])


def integers(values: Ints, after: str) -> list[Strings]:
    """Two columns: the thousands, of which a block has few, and the rest."""
    thousands, units = np.divmod(values, 1000)
    least = int(thousands.min(initial=thousands.max(initial=0)))
    names = [str(number or "") for number in range(least, thousands.max(initial=0) + 1)]
    return [choose(names, thousands - least), _numerals(after)[units + 1000 * (thousands > 0)]]


@cache
def _fractions(before: str) -> Strings:
    return Strings.of([f"{before}{number / 1000:.3f}" for number in range(1001)])


def probabilities(values: Floats, before: str) -> Strings:
    return _fractions(before)[np.rint(values * 1000).astype(np.intp)]


def annotations(
    tagged: Batch, escape: Escape, blank: str, joiner: str, ends: tuple[str, str]
) -> list[Strings]:
    """What follows a word: its tag, any lemma, features and confidence, each after `joiner`; and
    then the first of `ends`, or after a sentence's last word the second.

    Some treebanks have `_` as a tag. It is written as `blank`, or it would be read as no tag.
    """
    is_last, tags = tagged.flag(tagged.lasts), tagged.tags
    names = [blank if name == BLANK else name for name in escape(Strings.of(tags.names)).tolist()]
    details = [tagged.layers[layer] for layer in DETAILS if layer in tagged.layers]
    if not details and tagged.confidence is None:  # The commonest case, in one column.
        endings = [joiner + name + end for name in names for end in ends]
        return [choose(endings, 2 * tags.ids + is_last)]
    columns = [choose([joiner + name for name in names], tags.ids)]
    columns += [after(joiner, own, escape) for own in details]
    if tagged.confidence is not None:
        columns.append(probabilities(tagged.confidence, joiner))
    return [*columns, choose(ends, is_last)]


def after(text: str, column: Column, escape: Escape | None = None) -> Strings:
    """A layer, with `text` before each word's value."""
    values = Strings.of(column.names)
    values = escape(values) if escape else values
    return concatenated([constant(text, len(values)), values])[column.ids]


def empty_texts(batch: Batch) -> tuple[Ints, Ints]:
    """The number of each empty record, or else line, and the word that it comes before."""
    bounds = batch.record_bounds if batch.records else batch.bounds
    numbers = np.flatnonzero(np.diff(bounds) == 0)
    return numbers, bounds[numbers]


def joined(columns: Sequence[Strings], insertions: Iterable[tuple[int, str]] = ()) -> Iterator[str]:
    """The rows end to end, in pieces of bounded size.

    Each insertion is a word and the text to put before it. They rise, and may be past the last.
    """
    done, size, words, texts = 0, 0, list[int](), list[str]()
    for word, text in insertions:
        words.append(word - done)
        texts.append(text)
        if (size := size + len(text)) > PIECE:
            yield from _pieces([own[done:word] for own in columns], words, texts)
            done, size, words, texts = word, 0, [], []
    yield from _pieces([own[done:] for own in columns], words, texts)


def _pieces(columns: list[Strings], words: list[int], texts: list[str]) -> Iterator[str]:
    count, last = len(columns[0]), ""
    if words:
        inserted = Strings.of(texts)
        bounds = offsets(inserted.lengths)[offsets(np.bincount(words, minlength=count + 1))]
        before = Strings(inserted.chars, bounds[:-1], bounds[1:])
        columns, last = [before[:count], *columns], before.item(count)
    if sum(int(own.ends.sum() - own.starts.sum()) for own in columns) <= PIECE:
        yield interleave(columns) + last
        return
    places = offsets(sum(own.lengths for own in columns))
    edges = np.searchsorted(places, range(0, places[-1], PIECE)).tolist()
    for first, end in pairwise([*edges, count]):
        yield interleave([own[first:end] for own in columns])
    yield last
