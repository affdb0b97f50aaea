"""Telling files apart, and writing one so that it is either whole or as it was before."""

import errno
import os
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

type PathLike = str | os.PathLike[str]
type Identity = tuple[int, int]

PARTIAL = ".partial-"  # Hidden, so that nobody takes half a file for a whole one.

_unfinished: set[Path] = set()


def identity(file: PathLike | IO[Any] | None) -> Identity | None:
    """The same for every name, link and stream that leads to one file, folder or pipe.

    None for what is absent or closed, and for a terminal or other device, which keeps no data.
    """
    if file is None:
        return None
    try:
        status = os.stat(file if isinstance(file, str | os.PathLike) else file.fileno())
    except OSError, ValueError, AttributeError:
        return None
    keeps_data = stat.S_IFMT(status.st_mode) in (stat.S_IFREG, stat.S_IFDIR, stat.S_IFIFO)
    return (status.st_dev, status.st_ino) if keeps_data and status.st_ino else None


def folders_above(path: PathLike) -> set[Identity]:
    """Those that really hold it, or will."""
    return {*filter(None, map(identity, Path(os.path.realpath(path)).parents))}


@contextmanager
def writing(path: PathLike, durable: bool = True) -> Iterator[IO[bytes]]:
    """A stream whose contents take the place of the file only if the block succeeds.

    A `durable` file also survives a power cut, but waits some milliseconds for the disk.
    """
    try:
        with _opened(path, durable) as stream:
            yield stream
    except OSError as error:
        if error.filename is None or Path(str(error.filename)).name.startswith(PARTIAL):
            error.filename, error.filename2 = os.fspath(path), None
        raise


def write_bytes(path: PathLike, data: bytes) -> None:
    with writing(path) as stream:
        stream.write(data)


def write_text(path: PathLike, text: str) -> None:
    write_bytes(path, text.encode())


def remove_unfinished() -> None:
    """Clear away what this process is writing, when it must end with no time to unwind."""
    for partial in list(_unfinished):
        with suppress(OSError):
            partial.unlink()


def remove_partials(paths: Iterable[Path]) -> None:
    """Clear away what killed processes had written for these files."""
    targets = [Path(os.path.realpath(path)) for path in paths]
    prefixes = {target.with_name(_partial_prefix(target)) for target in targets}
    for folder in {target.parent for target in targets}:
        with suppress(OSError):
            for partial in folder.glob(f"{PARTIAL}*"):
                if partial.with_suffix("") in prefixes:
                    partial.unlink()


def descriptor_of(path: PathLike) -> int | None:
    """The open stream that a name stands for: /dev/fd/3, a link to it, or where output goes."""
    if wanted := identity(path):
        for stream in (sys.stdout, sys.stderr):
            if identity(stream) == wanted:
                return stream.fileno()
    name, seen = os.fspath(path), set()
    while name not in seen:
        seen.add(name)
        folder, last = os.path.realpath(os.path.dirname(name)), os.path.basename(name)
        if last.isdecimal() and folder in ("/dev/fd", os.path.realpath("/proc/self/fd")):
            return int(last)
        if os.path.islink(name):
            name = os.path.join(folder, os.readlink(name))
    return None


def _opened(path: PathLike, durable: bool) -> AbstractContextManager[IO[bytes]]:
    if (descriptor := descriptor_of(path)) is not None:
        return open(descriptor, "wb", closefd=False)  # Opening it anew would erase a `>> log`.
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        return _in_place_of(path, None, durable)
    if not stat.S_ISREG(mode):
        return open(path, "wb")  # A device or a pipe has no old state to keep.
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    return _in_place_of(path, stat.S_IMODE(mode), durable)


@contextmanager
def _in_place_of(path: PathLike, permissions: int | None, durable: bool) -> Iterator[IO[bytes]]:
    target = Path(os.path.realpath(path))  # Write through a link, not over it.
    partial = target.with_name(f"{_partial_prefix(target)}.{os.urandom(4).hex()}")
    try:
        _unfinished.add(partial)
        with open(partial, "xb") as stream:
            if permissions is not None:
                partial.chmod(permissions)
            yield stream
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        partial.replace(target)
    except BaseException:
        with suppress(OSError):
            partial.unlink()
        raise
    finally:
        _unfinished.discard(partial)


def _partial_prefix(target: Path) -> str:
    return f"{PARTIAL}{zlib.crc32(os.fsencode(target.name)):08x}"
