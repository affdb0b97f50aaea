"""The model file: a zip archive of JSON and plain arrays. docs/model.md describes it."""

import io
import json
import sys
import zipfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import IO, Any, NamedTuple

import numpy as np

from tagger import limits
from tagger.arrays import Array, frozen
from tagger.errors import ModelError
from tagger.model.counts import TAG_BITS, Counts, Tag, pack_windows, unpack_windows
from tagger.model.settings import Pruning, Settings
from tagger.model.tables import DTYPES, TABLES_VERSION, side_by_side
from tagger.text.conventions import Conventions

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

FORMAT, VERSION = "hmm-tagger", 1
# What reading a file that is not what it claims to be can raise.
DAMAGE = (
    *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError, EOFError),
    *(OSError, zipfile.BadZipFile, zstd.ZstdError),
)


@dataclass(frozen=True)
class Header:
    tagsets: tuple[str, ...]  # "xpos", "upos", or both in that order.
    tags: list[Tag]
    settings: Settings
    conventions: Conventions
    about: dict[str, Any]  # How it was made, from how much, and any credit. For people.

    @property
    def is_induced(self) -> bool:
        """Its tags are numbered states, with no meaning outside it."""
        return "typical_words" in self.about


class Contents(NamedTuple):
    header: Header
    arrays: Mapping[str, Array] | None  # None if they must be rebuilt from the counts.
    counts: Counts | bytes  # Left packed until they are needed, which for tagging is never.


def write(contents: Contents, level: int = 3) -> bytes:
    """The same model always gives the same bytes. `level` is Zstandard's."""
    header, arrays, counts = contents
    versions = {"format": FORMAT, "version": VERSION, "tables_version": TABLES_VERSION}
    members = {
        "header.json": json.dumps(versions | asdict(header), indent=1).encode(),
        "counts.zst": counts if isinstance(counts, bytes) else pack_counts(counts, level),
        **{
            f"tables/{name}.zst": zstd.compress(_by_planes(array), level)
            for name, array in sorted((arrays or {}).items())
        },
    }
    return _archive(members)


def read(stream: IO[bytes]) -> Contents:
    """Raises one of DAMAGE for anything but a model file."""
    with zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
        if any(member.compress_type != zipfile.ZIP_STORED for member in members):
            raise ValueError("it has been packed again")
        _check_size(sum(member.file_size for member in members))
        fields = json.loads(archive.read("header.json"))
        if fields["format"] != FORMAT:
            raise ValueError("it is some other archive")
        if fields["version"] != VERSION:
            raise ModelError(
                f"its format is version {fields['version']}, and this release reads up to "
                f"{VERSION}. Upgrade tagger"
            )
        arrays = None
        if fields["tables_version"] == TABLES_VERSION:
            packed = {name: archive.read(f"tables/{name}.zst") for name in DTYPES}
            sizes = {name: _unpacked_size(data) for name, data in packed.items()}
            _check_size(sum(sizes.values()))
            arrays = {
                name: _from_planes(_unpacked(packed[name]), DTYPES[name], room)
                for name, room in side_by_side(sizes).items()
            }
        return Contents(_header(fields), arrays, archive.read("counts.zst"))


def pack_counts(counts: Counts, level: int) -> bytes:
    keys = pack_windows(*counts.windows[:3])
    members = {
        "words": json.dumps(counts.words).encode(),
        "entry_words": _by_planes(counts.entry_words.astype("<u4")),
        "entry_tags": _by_planes(counts.entry_tags.astype("<u4")),
        "extra": _by_planes(counts.extra.astype("<f4")),
        "listed": counts.listed.tobytes(),
        "earlier_tags": _by_planes(counts.windows.earlier_tags.astype("<u4")),
        "pair_steps": _by_planes(np.diff(keys >> TAG_BITS, prepend=0).astype("<i8")),
        "window_counts": counts.windows.counts.astype("<f4").tobytes(),
    }
    return zstd.compress(_archive(members), level)


def unpack_counts(packed: bytes, tags: list[Tag]) -> Counts:
    _check_size(_unpacked_size(packed))
    with zipfile.ZipFile(io.BytesIO(_unpacked(packed))) as archive:
        members = {
            member.filename: archive.read(member)
            for member in archive.infolist()
            if not member.compress_type
        }
    words = json.loads(members["words"])
    entry_words, entry_tags, earlier = (
        _from_planes(members[name], "<u4").astype(np.int64)
        for name in ("entry_words", "entry_tags", "earlier_tags")
    )
    keys = np.cumsum(_from_planes(members["pair_steps"], "<i8")) << TAG_BITS | earlier
    windows = unpack_windows(keys, np.frombuffer(members["window_counts"], "<f4").astype(float))
    extra = _from_planes(members["extra"], "<f4").astype(float)
    counts = Counts(
        words,
        tags,
        entry_words,
        entry_tags,
        windows,
        extra,
        np.frombuffer(members["listed"], "u1") > 0,
    )
    steps = np.diff(entry_words[1:], prepend=-1, append=len(words))
    if not (
        all(isinstance(word, str) for word in words)
        and len(counts.listed) == len(words) == entry_words[0]
        and len(entry_tags) == len(extra) == len(entry_words)
        and steps[0] == steps[-1] == steps.max() == 1
        and steps.min() >= 0
        and entry_tags[1:].max() < entry_tags[0] == len(tags) >= earlier.max()
        and keys.min() >= 0
        and max(windows.previous.max(), windows.current.max()) < len(entry_words)
        and len(windows.counts) == len(keys)
        and 0 < windows.counts.min() <= windows.counts.max() < np.inf
        and 0 <= extra.min() <= extra.max() < np.inf
    ):
        raise ValueError("its counts are wrong")
    return counts


def _header(fields: dict[str, Any]) -> Header:
    tagsets, tags = tuple(fields["tagsets"]), [tuple(tag) for tag in fields["tags"]]
    conventions: dict[str, Any] = {
        name: tuple(map(str, value)) if isinstance(value, list) else value
        for name, value in fields["conventions"].items()
    }
    defaults = asdict(Conventions())
    if not (
        tagsets in (("xpos",), ("upos",), ("xpos", "upos"))
        and 0 < len(tags) <= limits.TAGS
        and all(len(tag) == len(tagsets) for tag in tags)
        and all(isinstance(name, str) for tag in tags for name in tag)
        and all(type(value) is type(defaults[name]) for name, value in conventions.items())
    ):
        raise ValueError("its header is wrong")
    settings = fields["settings"] | {"pruning": Pruning(*fields["settings"]["pruning"])}
    return Header(
        tagsets, tags, Settings(**settings), Conventions(**conventions), dict(fields["about"])
    )


def _archive(members: Mapping[str, bytes]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data)  # With no date.
    return stream.getvalue()


def _by_planes(array: Array) -> bytes:
    """Every item's first byte, then every second byte, and so on: like bytes pack well together."""
    return (
        np.ascontiguousarray(array).view(np.uint8).reshape(len(array), array.itemsize).T.tobytes()
    )


def _from_planes(data: bytes, dtype: Any, room: Array | None = None) -> Array:
    planes = np.frombuffer(data, np.uint8).reshape(np.dtype(dtype).itemsize, -1)
    items = (np.empty(len(data), np.uint8) if room is None else room).reshape(planes.shape[::-1])
    for byte, plane in enumerate(planes):
        items[:, byte] = plane
    return frozen(items.reshape(-1).view(dtype))


def _unpacked_size(packed: bytes) -> int:
    size = zstd.get_frame_info(packed).decompressed_size
    if size is None:
        raise ValueError("an array does not state its size")
    return size


def _unpacked(packed: bytes) -> bytes:
    return zstd.ZstdDecompressor().decompress(packed)  # One frame, so no more than it states.


def _check_size(size: int) -> None:
    if size > limits.MODEL_BYTES:
        raise ModelError(f"it unpacks to {size:,} bytes; the limit is {limits.MODEL_BYTES:,}")
