"""The one rule that keeps a command's files apart: no file is both an input and an output.

An output that is met in a folder is left out of the inputs, and any other clash is refused. Files
are compared by identity, so no link, second name or standard stream gets round it.
"""

import json
import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any
lazy import hashlib

from tagger.errors import TaggerError
from tagger.runtime.files import PathLike, descriptor_of, identity

type Input = PathLike | IO[Any] | None
OUTPUTS = ".tagger-outputs"  # The checksum of each output that lies among the inputs.
RECIPES = ".tagger-recipes"  # What each of a cluster's outputs was made from.


class Manifest:
    """What one run tells the next about its files, in a hidden file of JSON Lines in each folder.

    Lines are only ever added, so a run that is killed loses none but its last.
    """

    def __init__(self, name: str) -> None:
        self._name, self._marks = name, cache(self._read)
        # A folder's marks come first, and then those of the folders above it.
        self._lineage = cache(
            lambda folder: [(home, self._marks(home)) for home in (folder, *folder.parents)]
        )

    def get(self, file: Path) -> str | None:
        for folder, marks in self._lineage(file.parent):
            if marks and (key := os.path.relpath(file, folder)) in marks:
                return marks[key]
        return None

    def set(self, file: Path, mark: str | None) -> None:
        if mark != self.get(file):
            self._marks(file.parent)[file.name] = mark
            with (file.parent / self._name).open("a", encoding="ascii") as lines:
                print(json.dumps([file.name, mark]), file=lines)

    def _read(self, folder: Path) -> dict[str, str | None]:
        marks: dict[str, str | None] = {}
        with suppress(OSError), (folder / self._name).open("rb") as lines:
            for line in lines:
                with suppress(ValueError, TypeError):
                    marks.update([json.loads(line)])
        return marks


def checksum(path: PathLike) -> str:
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def is_output(file: Path, earlier: Manifest | None = None) -> bool:
    """Whether the shell sends us there, or an earlier run wrote it and nobody has edited it since.

    Standard output that adds to a file with text in it is for `check_output` to refuse.
    """
    with suppress(OSError):
        if found := identity(file):
            if found == identity(sys.stderr) or (
                found == identity(sys.stdout) and not file.stat().st_size
            ):
                return True
            mark = earlier.get(file) if earlier else None
            return mark is not None and mark == checksum(file)
    return False


def check_output(output: Path | None, inputs: Iterable[Input], *, prints: bool = False) -> None:
    """Fail before the work, not after it. A command that `prints` has standard output too."""
    if output is not None:
        _check_place(output)
    if prints and sys.stdout is None:
        raise TaggerError("standard output is closed")
    keep_inputs([output] if output else [], inputs, prints=prints)


def check_folder(folder: Path) -> None:
    """That outputs can be put in it, once it has been made."""
    nearest = next(filter(os.path.lexists, (folder, *folder.absolute().parents)))
    if not stat.S_ISDIR(nearest.stat().st_mode):
        raise TaggerError(f"{nearest} is a file, so -o cannot be the folder {folder}")


def keep_inputs(outputs: Iterable[Path], inputs: Iterable[Input], *, prints: bool = False) -> None:
    names = {identity(output): str(output) for output in outputs}
    if prints:
        names.setdefault(identity(sys.stdout), "standard output")
    names.pop(None, None)
    for file in inputs if names else ():
        if name := names.get(identity(file)):
            other = os.fspath(file) if isinstance(file, str | os.PathLike) else "standard input"
            known_as = "" if other == name else f" ({other})"
            raise TaggerError(f"{name} is also an input{known_as}; write to another file")


def _check_place(output: Path) -> None:
    try:
        mode = output.stat().st_mode
    except FileNotFoundError:
        if descriptor_of(output) is not None:
            raise TaggerError(f"{output} is closed") from None
        mode = stat.S_IFREG
    if stat.S_ISDIR(mode):
        raise TaggerError(f"{output} is a folder; name a file")
    if stat.S_ISREG(mode) and descriptor_of(output) is None:
        folder = Path(os.path.realpath(output)).parent if output.is_symlink() else output.parent
        if not folder.is_dir():
            raise TaggerError(f"{output}: there is no folder {folder}")
        if not os.access(folder, os.W_OK):
            raise TaggerError(f"{output}: the folder {folder} cannot be written to")
