"""Many strings as spans of one array, so that text is read and written without an object a word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tagger.runtime.arrays import Chars, Flags, Ints, frozen, offsets
from tagger.runtime.hashing import SEED, distinct, hash_span
from tagger.runtime.kernels import CFunction, helper, kernel
from tagger.text.characters import code_points, to_text

SEPARATOR = "\0"  # Text files never hold it.
_new_string = CFunction("PyUnicode_FromKindAndData", 3)
_give_to_list = CFunction("PyList_SetItem", 3)
_ROW_MULTIPLIER = 0x5851F42D4C957F2D


@dataclass(slots=True, eq=False)
class Strings:
    """String `i` is `chars[starts[i]:ends[i]]`."""

    chars: Chars
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, strings: Sequence[str]) -> Strings:
        bounds = offsets(np.fromiter(map(len, strings), np.int64, len(strings)))
        return cls(code_points("".join(strings)), bounds[:-1], bounds[1:])

    @classmethod
    def of_terminated(cls, text: str) -> Strings:
        """The opposite of `terminated`."""
        chars = code_points(text)
        ends = np.flatnonzero(chars == ord(SEPARATOR))
        return cls(chars, np.append(0, ends[:-1] + 1)[: len(ends)], ends)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, selection: Any) -> Strings:
        selection = np.asarray(selection, np.intp) if isinstance(selection, list) else selection
        return Strings(self.chars, self.starts[selection], self.ends[selection])

    @property
    def lengths(self) -> Ints:
        return self.ends - self.starts

    def item(self, index: int) -> str:
        return to_text(self.chars[self.starts[index] : self.ends[index]])

    def terminated(self) -> str:
        """All the strings, with SEPARATOR after each."""
        return interleave([self], gap=1)

    def tolist(self) -> list[str]:
        return self.terminated().split(SEPARATOR)[:-1]

    def equal_to(self, text: str) -> Flags:
        matches = np.flatnonzero(self.lengths == len(text))
        for position, character in enumerate(text):
            matches = matches[self.chars[self.starts[matches] + position] == ord(character)]
        flags = np.zeros(len(self), bool)
        flags[matches] = True
        return flags

    def replacing(self, indices: Ints, strings: Sequence[str]) -> Strings:
        return self.merged(indices, Strings.of(strings)) if len(indices) else self

    def merged(self, chosen: Flags | Ints, new: Strings) -> Strings:
        """With `new` in the places of those that are chosen."""
        shift = 0 if new.chars is self.chars else len(self.chars)
        starts, ends = self.starts.copy(), self.ends.copy()
        starts[chosen], ends[chosen] = new.starts + shift, new.ends + shift
        chars = self.chars if new.chars is self.chars else np.append(self.chars, new.chars)
        return Strings(chars, starts, ends)

    def distinct(self) -> tuple[Strings, Ints]:
        """Each string once, in order of appearance, and where among those each of `self` is."""
        firsts, inverse = distinct(self.keys())
        return self[firsts], inverse

    def keys(self) -> Ints:
        """The hash of each."""
        keys = np.empty(len(self), np.int64)
        _hash_spans(*self.contiguous(), keys)
        return keys

    def contiguous(self) -> tuple[Chars, Ints, Ints]:
        """The three arrays, as kernels take them."""
        return frozen(self.chars), frozen(self.starts, np.int64), frozen(self.ends, np.int64)


def split_terminated(chars: Chars, count: int) -> list[str]:
    """The first `count` strings of `chars`, which has NUL after each."""
    strings = [""] * count
    _fill_with_strings(strings, count, chars)
    return strings


@kernel
def _fill_with_strings(strings: object, count: int, chars: Chars) -> None:
    """If memory runs out, Python's error is raised on return."""
    start = 0
    for place in range(count):
        end = start
        while chars[np.uint64(end)]:
            end += 1
        string = _new_string(chars.itemsize, chars[start:].ctypes.data, end - start)
        if not string:
            return
        _give_to_list(strings, place, string)
        start = end + 1


def distinct_rows(columns: Sequence[Strings], numbers: Ints | None = None) -> tuple[Ints, Ints]:
    """As `hashing.distinct`, for the rows of some columns and of any column of numbers."""
    keys = np.zeros(len(columns[0]), np.int64) if numbers is None else numbers
    for column in columns:
        keys = keys * _ROW_MULTIPLIER + column.keys()
    return distinct(keys)


def interleave(columns: Sequence[Strings], gap: int = 0) -> str:
    """Row by row, the strings of the columns end to end, with `gap` SEPARATORs after each row."""
    bounds = offsets(sum(column.lengths for column in columns) + gap)
    output = np.zeros(bounds[-1], np.uint32)
    for column in columns:
        _copy_spans(*column.contiguous(), output, bounds)
    return to_text(output)


@kernel
def _copy_spans(chars: Chars, starts: Ints, ends: Ints, output: Chars, places: Ints) -> None:
    """Copy each span to its place in `output`, and move that place on."""
    for index in range(len(starts)):
        source, place = starts[index], places[index]
        while source < ends[index]:
            output[np.uint64(place)] = chars[np.uint64(source)]
            source += 1
            place += 1
        places[index] = place


@kernel
def _hash_spans(chars: Chars, starts: Ints, ends: Ints, keys: Ints) -> None:
    for index in range(len(starts)):
        keys[index] = hash_span(SEED, chars, starts[index], ends[index])


@helper
def common_substring(first: Any, second: Any) -> tuple[int, int, int]:
    """Where the longest common substring of strings or arrays starts in each, and its length."""
    start, place, longest, shorter = 0, 0, 0, min(len(first), len(second))
    for i in range(len(first)):
        for j in range(len(second)):
            size, most = 0, min(len(first) - i, len(second) - j)
            while size < most and first[i + size] == second[j + size]:
                size += 1
            if size > longest:
                start, place, longest = i, j, size
            if i == j == 0 and 2 * size >= shorter:  # A shared prefix nearly always does.
                return 0, 0, size
    return start, place, longest


def runs(chars: Chars, separators: Flags) -> Strings:
    """The stretches of `chars` between separators."""
    padded = np.concatenate([[True], separators, [True]])
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    return Strings(chars, edges[0::2].copy(), edges[1::2].copy())
