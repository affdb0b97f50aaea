"""Arrays and archives as bytes, with a limit on what they may unpack to."""

import io
import zipfile
from collections.abc import Iterator
from compression import zstd
from contextlib import contextmanager
from typing import Any

import numpy as np

from tagger import limits
from tagger.errors import ModelError
from tagger.runtime.arrays import Array, frozen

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


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Whatever goes wrong becomes a ModelError that names the file."""
    try:
        yield
    except ModelError as error:
        raise ModelError(f"{name}: {error}") from None
    except DAMAGE as error:
        raise ModelError(f"{name}: cut off, damaged or not a tagger model ({error})") from None
