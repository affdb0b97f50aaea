"""Nested named tuples of arrays, as kernels take them, to and from a flat list of their leaves."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, get_type_hints

import numpy as np

from tagger.runtime.arrays import CACHE_LINE, Array, declared, frozen, offsets
from tagger.runtime.hashing import Index, build_index

HUGE_PAGE = 2**21


@cache
def leaves(kind: Any, path: str = "") -> dict[str, Any]:
    """The annotation of each array and number, by its dotted path. An index is just its keys."""
    if kind is Index:
        return {f"{path}keys": _fields(kind)["keys"]}
    found: dict[str, Any] = {}
    for name, annotation in _fields(kind).items():
        is_nested = hasattr(annotation, "_fields")
        found |= leaves(annotation, f"{path}{name}.") if is_nested else {path + name: annotation}
    return found


def flattened[Record: tuple[Any, ...]](record: Record) -> Iterator[tuple[str, Any]]:
    """Each leaf, converted to the type that it is annotated with."""
    for path, annotation in leaves(type(record)).items():
        value: Any = record
        for name in path.split("."):
            value = getattr(value, name)
        array = declared(annotation)
        yield path, frozen(value, array[0]) if array else annotation(value)


def assembled[Record: tuple[Any, ...]](
    kind: type[Record], values: Mapping[str, Any], path: str = ""
) -> Record:
    if kind is Index:
        return build_index(values[f"{path}keys"])  # type: ignore[return-value]
    return kind(
        *(
            assembled(annotation, values, f"{path}{name}.")
            if hasattr(annotation, "_fields")
            else values[path + name]
            for name, annotation in _fields(kind).items()
        )
    )


def for_kernels[Record: tuple[Any, ...]](record: Record) -> Record:
    """A read-only copy, with exactly the annotated types."""
    values = dict(flattened(record))
    arrays = {path: value for path, value in values.items() if isinstance(value, np.ndarray)}
    for path, buffer in side_by_side(
        {path: array.nbytes for path, array in arrays.items()}
    ).items():
        copy = buffer.view(arrays[path].dtype).reshape(arrays[path].shape)
        copy[...] = arrays[path]
        values[path] = frozen(copy)
    return assembled(type(record), values)


def side_by_side(sizes: Mapping[str, int]) -> dict[str, Array]:
    """Buffers for arrays of these sizes in bytes, in one block.

    NumPy asks the system to back a large block with huge pages, and tagging is then a tenth faster.
    """
    bounds = offsets([-(-size // CACHE_LINE) * CACHE_LINE for size in sizes.values()]).tolist()
    alignment = HUGE_PAGE if bounds[-1] > HUGE_PAGE else CACHE_LINE
    block = np.empty(bounds[-1] + 2 * alignment, np.uint8)
    block = block[-block.ctypes.data % alignment :]
    return {name: block[start:][: sizes[name]] for name, start in zip(sizes, bounds, strict=False)}


@cache
def _fields(kind: Any) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)
