"""Where `tagger tag` writes: what `-o` means, and the name of each input's output."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tagger.errors import TaggerError
from tagger.formats.registry import COMPRESSED


class Destination(NamedTuple):
    """One file for everything, or a folder for a file to each input. Neither: standard output."""

    file: Path | None = None
    folder: Path | None = None

    @classmethod
    def of(cls, output: str | None, inputs: Sequence[Path]) -> Destination:
        if not output or output == "-":
            return cls()
        path = Path(output)
        many_inputs = len(inputs) > 1 or any(map(os.path.isdir, inputs))
        is_new_folder = many_inputs and not path.suffix and not os.path.exists(path)
        if is_new_folder or output.endswith(("/", os.sep)) or os.path.isdir(path):
            return cls(folder=path)
        return cls(file=path)


def targets_in(
    folder: Path, files: Sequence[Path], roots: Sequence[Path], extension: str
) -> list[Path]:
    """Mirror the files' places below their common folder: `a/b.txt.gz` becomes `a/b.tsv`.

    Files whose names differ only in their extensions or their case keep the whole name.
    """
    homes = [os.path.abspath(root if os.path.isdir(root) else root.parent) for root in roots]
    base = os.path.commonpath(homes)
    names = [os.path.relpath(file, base) for file in files]
    stems = [*map(_stem, names)]
    uses = Counter(map(str.lower, stems))
    targets = [
        folder / f"{name if uses[stem.lower()] > 1 else stem}{extension}"
        for name, stem in zip(names, stems, strict=True)
    ]
    writers: dict[str, Path] = {}
    for file, target in zip(files, targets, strict=True):
        if (other := writers.setdefault(os.path.realpath(target), file)) != file:
            raise TaggerError(f"{other} and {file} would both be written to {target}")
    return targets


def _stem(name: str) -> str:
    stem, extension = os.path.splitext(name)
    return os.path.splitext(stem)[0] if extension.lower() in COMPRESSED else stem
