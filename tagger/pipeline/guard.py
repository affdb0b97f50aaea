"""The one check, for every command, that its outputs can be written and are none of its inputs.

Files are compared by identity, so no link, second name, folder or standard stream gets round it.
"""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from tagger.corpora.folders import list_texts
from tagger.errors import TaggerError
from tagger.runtime.files import PathLike, descriptor_of, identity

type Input = PathLike | IO[Any] | None


def check_output(output: Path | None, inputs: Iterable[Input], *, prints: bool = False) -> None:
    """Fail before the work, not after it. A command that `prints` has standard output too."""
    if output is not None:
        _check_place(output)
    if prints and sys.stdout is None:
        raise TaggerError("standard output is closed")
    keep_inputs([output] if output else [], inputs, prints=prints)


def check_folder(folder: Path) -> None:
    """That outputs can be put in it, once it has been made."""
    nearest = next(own for own in (folder, *folder.absolute().parents) if os.path.lexists(own))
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


def files_of(*corpora: PathLike | None) -> Iterator[Path]:
    """All that will be read for some files, folders and named corpora."""
    for corpus in filter(None, corpora):
        if os.path.lexists(corpus):
            yield from list_texts(Path(corpus)).files
        else:
            yield from _named_files(os.fspath(corpus))


def _named_files(name: str) -> list[Path]:
    from tagger.corpora import named, nltk_data

    if name in nltk_data.CORPORA:
        return list_texts(nltk_data.folder(name)).files
    return named.corpus_files(name) or []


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
