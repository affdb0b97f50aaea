"""The one way that output is made: a row of UTF-8 for each word, from a template.

A template is a list of fields. A field has a few *names*, which are escaped and encoded once, and
for each row the id of one. So no work in Python is done for each token.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from tagger.runtime.arrays import Array, Bytes, Chars, Floats, IntMatrix, Ints, offsets
from tagger.runtime.kernels import helper, kernel, signed
from tagger.text.strings import Strings

type Template = Sequence[Field]
PIECE = 2**22  # Bytes of output that are held at once.
CHUNK = 16  # Bytes are copied so many at a time, which may run past the end of a name.
LONGEST_CHARACTER = len(r"\ud800")
_PADDING, _DIGITS = np.zeros(CHUNK, np.uint8), np.frombuffer(b"0123456789abcdef", np.uint8)
_BACKSLASH, _U = b"\\u"


class Field(NamedTuple):
    """Row `i` has the name `ids[i]`, and name `n` is `data[bounds[n]:bounds[n + 1]]`."""

    data: Bytes
    bounds: Ints
    ids: Array  # [row] Whole numbers, or flags for a choice of two.

    def with_ids(self, ids: Array) -> Self:
        return self._replace(ids=ids)

    def take(self, rows: Ints | slice) -> Self:
        return self.with_ids(self.ids[rows])

    def grouped(self, edges: Ints) -> Field:
        """A row for each run of names between two `edges`."""
        return Field(self.data, self.bounds[edges], np.arange(len(edges) - 1))

    def tolist(self) -> list[str]:
        """Its names."""
        spans = pairwise(self.bounds.tolist())
        return [self.data[start:end].tobytes().decode() for start, end in spans]


def field(names: Strings, ids: Array | None = None, before: str = "") -> Field:
    """`before` goes in front of each name. Without `ids`, there is a row for each name."""
    prefix = np.frombuffer(before.encode(), np.uint8)
    size = LONGEST_CHARACTER * int(names.ends.sum() - names.starts.sum()) + len(prefix) * len(names)
    data, bounds = np.empty(size, np.uint8), np.zeros(len(names) + 1, np.int64)
    _encode(*names.contiguous(), prefix, data, bounds)
    return Field(data[: bounds[-1]], bounds, np.arange(len(names)) if ids is None else ids)


def choice(names: Sequence[str], ids: Array) -> Field:
    """A field of short names that every batch has, such as line ends."""
    return _remembered(tuple(names)).with_ids(ids)


@lru_cache(maxsize=64)
def _remembered(names: tuple[str, ...]) -> Field:
    return field(Strings.of(names))


def constant(text: str, rows: int) -> Field:
    return choice([text], np.zeros(rows, bool))


def integers(values: Ints, after: str = "") -> list[Field]:
    """Numbers from 0 up, as a field for the thousands, of which a batch has few, and the rest."""
    if (most := values.max(initial=0)) < 1000:
        return [_numerals(after).with_ids(values)]
    thousands = values // 1000
    least, rest = thousands.min(), values - 1000 * thousands + 1000 * (thousands > 0)
    names = Strings.of([str(number or "") for number in range(least, most // 1000 + 1)])
    return [field(names, thousands - least), _numerals(after).with_ids(rest)]


@cache
def _numerals(after: str) -> Field:
    """0 to 999, then 000 to 999."""
    return field(Strings.of([f"{n:0{width}}{after}" for width in (1, 3) for n in range(1000)]))


def probabilities(values: Floats, before: str = "") -> Field:
    """To three decimal places."""
    return _fractions(before).with_ids(np.rint(values * 1000).astype(np.int64))


@cache
def _fractions(before: str) -> Field:
    return field(Strings.of([f"{number / 1000:.3f}" for number in range(1001)]), before=before)


def overlaid(base: Field, rows: Ints, top: Field) -> Field:
    """`base`, with the rows of `top` in the place of some."""
    ids = base.ids.astype(np.int64)
    ids[rows] = top.ids + (len(base.bounds) - 1)
    bounds = np.concatenate([base.bounds[:-1], top.bounds + base.bounds[-1]])
    return Field(np.concatenate([base.data[: base.bounds[-1]], top.data]), bounds, ids)


def only_at(rows: Ints, top: Field, count: int) -> Field:
    """A field of `count` rows that is empty but for `rows`, such as those that open a sentence."""
    return overlaid(constant("", count), rows, top)


def joined(template: Template) -> Field:
    """The template as one field, with a name for each row."""
    rows = _Rows.of(template)
    count = len(rows.places) - 1
    return Field(rows.write(0, count), rows.places, np.arange(count))


def write_rows(
    template: Template, insertions: Iterable[tuple[int, str]] = ()
) -> Iterator[memoryview]:
    """The rows end to end, in pieces of about PIECE bytes at most.

    Args:
        template: Fields that all have the same number of rows.
        insertions: Each is a row and the text to put before it. They rise, and may be past the
            last row. They are taken a few at a time, so they need not all fit in memory.
    """
    done, size, rows, texts = 0, 0, list[int](), list[str]()
    for row, text in insertions:
        rows.append(row - done)
        texts.append(text)
        if (size := size + len(text)) > PIECE:
            yield from _pieces([each.take(slice(done, row)) for each in template], rows, texts)
            done, size, rows, texts = row, 0, [], []
    yield from _pieces([each.take(slice(done, None)) for each in template], rows, texts)


def _pieces(template: Template, places: list[int], texts: list[str]) -> Iterator[memoryview]:
    count, last = len(template[0].ids), _PADDING[:0]
    if places:
        edges = offsets(np.bincount(places, minlength=count + 1))
        before = field(Strings.of(texts)).grouped(edges)
        template, last = [before.take(slice(count)), *template], before.data[before.bounds[count] :]
    rows = _Rows.of(template)
    firsts = rows.places.searchsorted(range(0, rows.places[-1], PIECE)).tolist()
    for first, end in pairwise([*firsts, count]):
        yield rows.write(first, end).data
    yield last.data


class _Rows(NamedTuple):
    """A template as the kernels take it, with the names of all its fields numbered together."""

    data: Bytes
    bounds: Ints
    ids: IntMatrix  # [field, row]
    places: Ints  # [row] Where it starts in the output, and last where they all end.

    @classmethod
    def of(cls, template: Template) -> Self:
        count, names, size, bounds = len(template[0].ids), 0, 0, []
        ids = np.empty((len(template), count), np.int64)
        for row, each in zip(ids, template, strict=True):
            np.add(each.ids, names, out=row)
            bounds.append(each.bounds + size)
            names, size = names + len(each.bounds), size + len(each.data)
        data = np.concatenate([*(each.data for each in template), _PADDING])
        rows = cls(data, np.concatenate(bounds), ids, np.zeros(count + 1, np.int64))
        if not _measure(rows):
            raise IndexError("a field has an id that is not that of a name")
        return rows

    def write(self, first: int, end: int) -> Bytes:
        size = self.places[end] - self.places[first]
        output = np.empty(size + CHUNK, np.uint8)
        _write(self, first, end, output)
        return output[:size]


@kernel
def _measure(rows: _Rows) -> int:
    """Fill in `places`. Returns 0 if an id would lead `_write` out of bounds."""
    bounds, places, names = rows.bounds, rows.places[1:], np.uint64(len(rows.bounds) - 1)
    for number in range(len(rows.ids)):
        for row in range(len(places)):
            name = np.uint64(rows.ids[number, row])
            if name >= names:
                return 0
            places[row] += bounds[name + np.uint64(1)] - bounds[name]
    total = 0
    for row in range(len(places)):
        total += places[row]
        places[row] = total
    return 1


@kernel
def _write(rows: _Rows, first: int, end: int, output: Bytes) -> None:
    place = 0
    for row in range(first, end):
        for number in range(len(rows.ids)):
            name = rows.ids[number, np.uint64(row)]
            start, stop = rows.bounds[np.uint64(name)], rows.bounds[np.uint64(name + 1)]
            _copy_chunk(rows.data, start, output, place)
            while stop - start > CHUNK:
                start, place = start + CHUNK, place + CHUNK
                _copy_chunk(rows.data, start, output, place)
            place += stop - start


@helper
def _copy_chunk(data: Bytes, start: int, output: Bytes, place: int) -> None:
    """LLVM makes one load and one store of each eight bytes, if all are read before any is written.

    A loop over a name's length would be slower, since its end cannot be predicted.
    """
    for half in range(0, CHUNK, 8):
        word = np.uint64(0)
        for byte in range(8):
            word |= np.uint64(data[np.uint64(start + half + byte)]) << np.uint64(8 * byte)
        for byte in range(8):
            output[np.uint64(place + half + byte)] = word >> np.uint64(8 * byte)


@kernel
def _encode(
    chars: Chars, starts: Ints, ends: Ints, prefix: Bytes, data: Bytes, bounds: Ints
) -> None:
    size = 0
    for name in range(len(starts)):
        for byte in prefix:
            data[np.uint64(size)], size = byte, size + 1
        for place in range(starts[name], ends[name]):
            size = _encode_character(signed(chars[np.uint64(place)]), data, size)
        bounds[name + 1] = size


@helper
def _encode_character(char: int, data: Bytes, size: int) -> int:
    """As UTF-8 with Python's `backslashreplace`. Returns the new size of `data`."""
    if char < 0x80:
        data[np.uint64(size)] = char
        return size + 1
    if 0xD800 <= char < 0xE000:  # A file's name, or a JSON string, may hold half a surrogate pair.
        data[size], data[size + 1] = _BACKSLASH, _U
        for digit in range(4):
            data[size + 5 - digit] = _DIGITS[char >> 4 * digit & 15]
        return size + LONGEST_CHARACTER
    more = 1 + (char >= 0x800) + (char >= 0x10000)
    data[size] = 0xFF80 >> more | char >> 6 * more
    for byte in range(more):
        data[size + more - byte] = 0x80 | char >> 6 * byte & 0x3F
    return size + more + 1
