"""Names for array types, and the few array idioms that every layer needs."""

from typing import Annotated, Any, TypeAliasType

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
# A kernel takes exactly the item type that is named here, in one dimension unless more are named.
type Ints = Annotated[Array, np.int64]
type Int32s = Annotated[Array, np.int32]
type Indices = Annotated[Array, np.uint32]
type Chars = Annotated[Array, np.uint32]  # Code points: an index is a character offset.
type Bytes = Annotated[Array, np.uint8]
type Flags = Annotated[Array, np.bool_]
type Floats = Annotated[Array, np.float64]
type Float32s = Annotated[Array, np.float32]
type IntMatrix = Annotated[Array, np.int64, 2]
type FlagMatrix = Annotated[Array, np.bool_, 2]
type FloatMatrix = Annotated[Array, np.float64, 2]
type Float32Matrix = Annotated[Array, np.float32, 2]
CACHE_LINE = 64  # Bytes


def declared(annotation: Any) -> tuple[np.dtype[Any], int] | None:
    """The item type and the number of dimensions that an annotation names, if it is an array's."""
    if isinstance(annotation, TypeAliasType):
        return declared(annotation.__value__)
    if not hasattr(annotation, "__metadata__"):
        return None
    dtype, *dimensions = annotation.__metadata__
    return np.dtype(dtype), dimensions[0] if dimensions else 1


def offsets(lengths: Any) -> Ints:
    """Where each of consecutive runs starts, and last where they all end."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=bounds[1:])
    return bounds


def owners(bounds: Ints) -> Ints:
    """For each item, the run that it lies in."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each run, end to end."""
    bounds = offsets(lengths)
    return np.asarray(np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], lengths))


def sum_by_index(indices: Ints, weights: Array, size: int = 0) -> Floats:
    return np.bincount(indices, weights, size).astype(np.float64, copy=False)


def sum_by_key(keys: Ints, weights: Array) -> tuple[Ints, Floats]:
    """The distinct keys in order, and the total weight of each."""
    distinct, inverse = np.unique(keys, return_inverse=True)
    return distinct, sum_by_index(inverse, weights, len(distinct))


def normalise(counts: Array, fallback: Array | None = None) -> Floats:
    """Scale the last axis to sum to 1. An empty row is taken from `fallback`, or is uniform."""
    totals = counts.sum(axis=-1, keepdims=True)
    empty = 1 / counts.shape[-1] if fallback is None else fallback
    return np.where(totals > 0, counts / np.where(totals > 0, totals, 1), empty)


def to_bfloat16(values: Array) -> Array:
    """As 32-bit floats with only their first 8 significant bits, which pack into half the room."""
    return (values.astype(np.float32).view(np.uint32) & 0xFFFF0000).view(np.float32)


def frozen(array: Any, dtype: Any = None) -> Array:
    """A contiguous, read-only view. Models never change, and kernels take no other layout."""
    view = np.ascontiguousarray(array, dtype).view()
    view.setflags(write=False)
    return view
