"""The labels that users give states and symbols, and the numbers that the algorithms use."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from tagger.errors import ModelError, TaggerError
from tagger.hmm.parameters import UNKNOWN
from tagger.runtime.arrays import Int32s, Ints, frozen, offsets

_SIZED = (np.ndarray, list)


class Alphabet:
    """The labels of the states, or of the symbols, and their numbers."""

    def __init__(self, kind: str, labels: Iterable[Hashable] | None, size: int) -> None:
        self.kind = kind
        given = range(size) if labels is None else labels
        self.labels = tuple(item.item() if isinstance(item, np.generic) else item for item in given)
        if len(self.labels) != size:
            raise ModelError(f"{len(self.labels)} {kind}s are named, but the matrices have {size}")
        self._numbers: dict[Any, int] = {label: index for index, label in enumerate(self.labels)}
        if len(self._numbers) != size or None in self._numbers:
            raise ModelError(f"the {kind}s must differ from each other and from None")
        self._numbers[None] = UNKNOWN
        self._are_numbers = self.labels == tuple(range(size))

    def encode(self, items: Iterable[Any], where: str = "") -> Int32s:
        """None, or a masked item of a masked array, is UNKNOWN."""
        if isinstance(items, np.ndarray):
            if items.ndim == 2 and items.shape[1] == 1:  # A column, as hmmlearn has it.
                items = items[:, 0]
            if self._needs_no_lookup(items):
                return frozen(items, np.int32)
            items = items.tolist()
        items = items if isinstance(items, Sequence) else list(items)
        try:
            return frozen(np.fromiter(map(self._numbers.__getitem__, items), np.int32, len(items)))
        except KeyError, TypeError:
            position, stray = next(pair for pair in enumerate(items) if not self._has(pair[1]))
            raise TaggerError(
                f"the {self.kind} {stray!r} at position {position}{where} is not in the model"
            ) from None

    def encode_all(self, sequences: Iterable[Any]) -> tuple[Int32s, Ints]:
        """The numbers of all the sequences end to end, and the bounds between them."""
        try:
            rows = [row if isinstance(row, _SIZED) else list(row) for row in sequences]
        except TypeError:
            raise TypeError("expected a list of sequences; pass one as [sequence]") from None
        dtypes = {row.dtype if type(row) is np.ndarray else None for row in rows}
        packed = len(dtypes) == 1 and type(rows[0]) is np.ndarray
        try:
            numbers = self.encode(np.concatenate(rows) if packed else [*chain.from_iterable(rows)])
        except ValueError:  # One at a time, which also says where a fault is.
            parts = [self.encode(row, f" of sequence {index}") for index, row in enumerate(rows)]
            numbers = np.concatenate(parts)
        return numbers, offsets(np.fromiter(map(len, rows), np.int64, len(rows)))

    def decode(self, numbers: Ints) -> list[Any]:
        fits_bytes = len(self.labels) <= 256  # Listing bytes is twice as quick.
        plain: list[int] = (
            list(numbers.astype(np.uint8).tobytes()) if fits_bytes else numbers.tolist()
        )
        return plain if self._are_numbers else list(map(self.labels.__getitem__, plain))

    def _needs_no_lookup(self, items: Any) -> bool:
        is_plain = type(items) is np.ndarray and items.ndim == 1 and items.dtype.kind in "iu"
        if not (is_plain and self._are_numbers):
            return False
        return bool(items.min(initial=0) >= 0 and items.max(initial=0) < len(self.labels))

    def _has(self, item: Any) -> bool:
        return isinstance(item, Hashable) and item in self._numbers
