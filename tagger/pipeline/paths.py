"""The files of `tagger tag`: what it reads, less its earlier outputs; and where `-o` sends each."""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from tagger.corpora.folders import OWN_OUTPUT, Listing, list_texts
from tagger.errors import InputError, TaggerError
from tagger.formats.registry import COMPRESSED, ReadOptions
from tagger.formats.source import Source
from tagger.runtime.files import Identity, folders_above, identity
from tagger.runtime.guard import OUTPUTS, Input, Manifest, checksum, is_output

STANDARD_INPUT = Path("-")


class Inputs:
    """Some text, or else files and folders, or else standard input."""

    def __init__(
        self, paths: Sequence[Path], reading: ReadOptions, text: str | None, folder: Path | None
    ) -> None:
        """`folder` is where the outputs go, if each input has one."""
        self.roots, self._earlier = paths, Manifest(OUTPUTS)
        self.sources: list[Source] = []
        self.failures: list[Exception] = []  # What could not even be listed.
        self._folders: set[Identity | None] = set()  # Those that hold inputs.
        self._folders_round = cache(lambda folder: {identity(folder), *folders_above(folder)})
        if text is not None:
            self.sources.append(Source(None, reading._replace(encoding="utf-8"), text.encode()))
            return
        # Files that are named there may come from a wildcard, as in `tag d/* -o d` run again.
        there = identity(folder)
        beside = [path for path in paths if there and identity(path.parent) == there]
        outputs = {path: OWN_OUTPUT for path in beside if is_output(path, self._earlier)}
        if folder and any(map(os.path.isfile, beside)) and len(outputs) < len(paths):
            self._folders.add(there)
            Listing(folder, left_out={folder / path.name: OWN_OUTPUT for path in outputs}).report()
            paths = [path for path in paths if path not in outputs]
        for path in paths or [STANDARD_INPUT]:
            if path != STANDARD_INPUT:
                self._add(list_texts(path, self._earlier), reading)
            elif sys.stdin is None:
                raise InputError("standard input is closed; name a file, or use --text")
            else:
                self.sources.append(Source(None, reading))

    @property
    def files(self) -> list[Input]:
        return [
            source.path or (sys.stdin if source.data is None else None) for source in self.sources
        ]

    @cached_property
    def size(self) -> int | None:
        """In bytes, where that says how much text there is."""
        paths = [source.path for source in self.sources]
        plain = [path for path in paths if path and path.suffix.lower() not in COMPRESSED]
        sizes = [path.stat().st_size for path in plain if path.is_file()]
        return sum(sizes) if len(sizes) == len(paths) else None

    def remember(self, output: Path) -> None:
        """If this finished output lies among the inputs, keep later runs from reading it."""
        if self._folders & self._folders_round(output.parent) and output.is_file():
            with suppress(OSError):  # The output is no worse for a read-only folder.
                self._earlier.set(output, checksum(output))

    def _add(self, listing: Listing, reading: ReadOptions) -> None:
        listing.report()
        self.failures += listing.failures
        self._folders |= listing.folders
        for file in listing.files:
            # A folder's empty file stays so for us, even if `| tee` fills it with our output.
            is_empty = listing.folders and not file.stat().st_size
            self.sources.append(Source(file, reading, b"" if is_empty else None))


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
