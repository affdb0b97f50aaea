"""Arrays and archives as bytes, with a limit on what they may unpack to."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from compression import zstd
from contextlib import contextmanager
from typing import Any

import numpy as np

from tagger import limits
from tagger.errors import ModelError
from tagger.runtime.arrays import Array, declared, frozen
from tagger.runtime.named_tuples import side_by_side

ITEMS_IN_CACHE = 2**15
type Members = dict[str, bytes]  # The files of an archive, by name.
# What reading a file that is not what it claims to be can raise.
DAMAGE = (
    *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError, EOFError),
    *(OSError, zipfile.BadZipFile, zstd.ZstdError),
)


def archive(members: Members) -> bytes:
    """The same members always give the same bytes."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as written:
        for name, data in members.items():
            written.writestr(zipfile.ZipInfo(name), data)  # With no date.
    return stream.getvalue()


def members_of(data: bytes) -> Members:
    """Reading a member checks its checksum."""
    with zipfile.ZipFile(io.BytesIO(data)) as opened:
        members = opened.infolist()
        if any(member.compress_type != zipfile.ZIP_STORED for member in members):
            raise ValueError("it has been packed again")
        check_size(sum(member.file_size for member in members))
        return {member.filename: opened.read(member) for member in members}


def compressed(data: bytes, level: int) -> bytes:
    """`level` is Zstandard's."""
    return zstd.compress(data, level)


def decompressed(packed: bytes) -> bytes:
    check_size(unpacked_size(packed))
    return zstd.ZstdDecompressor().decompress(packed)  # One frame, so no more than it states.


def unpacked_size(packed: bytes) -> int:
    size = zstd.get_frame_info(packed).decompressed_size
    if size is None:
        raise ValueError("an array does not state its size")
    return size


def check_size(size: int) -> None:
    if size > limits.MODEL_BYTES:
        raise ModelError(f"it unpacks to {size:,} bytes; the limit is {limits.MODEL_BYTES:,}")


def by_planes(array: Array) -> bytes:
    """Every item's first byte, then every second byte, and so on: like bytes pack well together."""
    items = np.ascontiguousarray(array).reshape(-1)
    return items.view(np.uint8).reshape(len(items), items.itemsize).T.tobytes()


def from_planes(data: bytes, dtype: Any, buffer: Array | None = None) -> Array:
    planes = np.frombuffer(data, np.uint8).reshape(np.dtype(dtype).itemsize, -1)
    items = (np.empty(len(data), np.uint8) if buffer is None else buffer).reshape(
        planes.shape[::-1]
    )
    for first in range(0, len(items), ITEMS_IN_CACHE):
        block = slice(first, first + ITEMS_IN_CACHE)
        for byte, plane in enumerate(planes):
            items[block, byte] = plane[block]
    return frozen(items.reshape(-1).view(dtype))


def pack_leaves(values: Mapping[str, Any], level: int) -> tuple[dict[str, Any], Members]:
    """Each number and the shape of each array, for a header; and the arrays themselves."""
    arrays = {path: value for path, value in values.items() if isinstance(value, np.ndarray)}
    return (
        {**values, **{path: array.shape for path, array in arrays.items()}},
        {f"tables/{path}.zst": compressed(by_planes(arrays[path]), level) for path in arrays},
    )


def unpack_leaves(
    annotations: Mapping[str, Any], described: Mapping[str, Any], members: Members
) -> dict[str, Any]:
    """The opposite of `pack_leaves`, for the leaves that have these `annotations`."""
    kinds = {path: declared(annotation) for path, annotation in annotations.items()}
    packed = {path: members[f"tables/{path}.zst"] for path, kind in kinds.items() if kind}
    sizes = {path: unpacked_size(data) for path, data in packed.items()}
    check_size(sum(sizes.values()))
    buffers, values = side_by_side(sizes), {}
    for path, kind in kinds.items():
        if kind is None:
            values[path] = annotations[path](described[path])
        elif len(described[path]) == kind[1]:
            array = from_planes(decompressed(packed[path]), kind[0], buffers[path])
            values[path] = array.reshape(described[path])
        else:
            raise ValueError(f"its {path} have the wrong shape")
    return values


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Whatever goes wrong becomes a ModelError that names the file."""
    try:
        yield
    except ModelError as error:
        raise ModelError(f"{name}: {error}") from None
    except DAMAGE as error:
        raise ModelError(f"{name}: cut off, damaged or not a tagger model ({error})") from None
