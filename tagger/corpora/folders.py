"""The texts in a folder. Whatever might be a text and is not read is reported."""

import logging
import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tagger.errors import InputError
from tagger.runtime.files import PARTIAL, Identity, PathLike, folders_above, identity
from tagger.runtime.guard import Manifest, is_output
lazy from tagger.corpora import named

# What programs leave behind. Nobody needs to be told of it.
CLUTTER = re.compile(
    rf"(\.git.*|\.hg|\.svn|\.DS_Store|\.ipynb_checkpoints|\._.*|{PARTIAL}.*|\.tagger-.*|~\$.*"
    r"|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini)",
    re.IGNORECASE,
)
# What describes a corpus. Where a name is an everyday word, only the customary spelling counts.
METADATA = re.compile(
    r"(?i:readme|licen[cs]e)(?i:\.txt|\.md|\.rst)?"
    r"|(COPYING|CONTENTS|CONTRIBUTING|CITATION|CHANGELOG|ChangeLog)(\.txt)?"
    r"|(?i:(contributing|changelog)\.(md|rst)|citation\.(bib|cff)|(stats|olac)\.xml|eval\.log)"
    r"|.+\.model"
)
# These may list a corpus's files, as Brown's does, or may be about cats.
PERHAPS_INDEX = re.compile(r"(cats|categories|contents)(\.txt)?", re.IGNORECASE)
INDEX_BYTES = 4096
NAMES_SHOWN = 8
OWN_OUTPUT = "the output of this run or an earlier one"

log = logging.getLogger("tagger")


@dataclass
class Listing:
    root: Path
    files: list[Path] = field(default_factory=list)
    folders: set[Identity] = field(default_factory=set)  # Those that were looked in.
    left_out: dict[Path, str] = field(default_factory=dict)  # With the reason for each.
    failures: list[InputError] = field(default_factory=list)

    def report(self) -> None:
        for reason in dict.fromkeys(self.left_out.values()):
            paths = sorted(path for path, why in self.left_out.items() if why == reason)
            names = ", ".join(str(path.relative_to(self.root)) for path in paths[:NAMES_SHOWN])
            more = f" and {len(paths) - NAMES_SHOWN:,} more" * (len(paths) > NAMES_SHOWN)
            log.warning(f"{self.root}: left out {names}{more} ({reason}).")


def files_in(path: Path) -> list[Path]:
    """A file itself, or the texts in a folder and its subfolders, in order of name."""
    listing = list_texts(path)
    listing.report()
    if listing.failures:
        raise listing.failures[0]
    return listing.files


def files_of(*corpora: PathLike | None) -> Iterator[Path]:
    """All that will be read for some files, folders and named corpora."""
    for name in (os.fspath(corpus) for corpus in corpora if corpus):
        if os.path.lexists(name):
            yield from list_texts(Path(name)).files
        elif name in named.NLTK_CORPORA:
            yield from list_texts(named.nltk_folder(name)).files
        else:
            yield from named.corpus_files(name) or []


def list_texts(root: Path, earlier: Manifest | None = None) -> Listing:
    """As `files_in`, but it says nothing and raises nothing. `earlier` has outputs to leave out."""
    listing = Listing(root)
    if os.path.isdir(root):
        for entry in _entries(listing):
            _sort_file(listing, entry, earlier)
        if earlier and not listing.files:  # If it holds nothing else, they are meant.
            return list_texts(root)
        listing.files.sort(key=lambda path: path.parts)
        if not listing.files and not listing.failures:
            listing.failures.append(InputError("the folder holds no text files", str(root)))
        return listing
    try:
        root.stat()
        listing.files.append(root)
    except OSError as error:
        listing.failures.append(_failure(root, error))
    return listing


def _entries(listing: Listing) -> Iterator[os.DirEntry[str]]:
    """All but the folders. Links come last, so that a folder is read under its real name."""
    above, folders = folders_above(listing.root), deque([listing.root])
    while folders:
        folder = folders.popleft()
        if (found := identity(folder)) in above or found in listing.folders:
            listing.left_out[folder] = "a link to a folder that is read already, or to one above"
            continue
        if found:
            listing.folders.add(found)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            listing.failures.append(_failure(folder, error))
            continue
        for entry in entries:
            if CLUTTER.fullmatch(entry.name):
                continue
            if entry.name.startswith("."):
                listing.left_out[Path(entry)] = "hidden"
            elif not os.path.isdir(entry):
                yield entry
            elif entry.is_symlink():
                folders.append(Path(entry))
            else:
                folders.appendleft(Path(entry))


def _sort_file(listing: Listing, entry: os.DirEntry[str], earlier: Manifest | None) -> None:
    path = Path(entry)
    try:
        entry.stat()
    except OSError as error:
        listing.failures.append(_failure(path, error))
        return
    if not entry.is_file():
        listing.left_out[path] = "a pipe, a socket or a device"
    elif METADATA.fullmatch(entry.name) or _is_index(path):
        listing.left_out[path] = "not part of the text; to read one, name it"
    elif is_output(path, earlier):
        listing.left_out[path] = OWN_OUTPUT
    else:
        listing.files.append(path)


def _is_index(path: Path) -> bool:
    """Most of its lines begin with the name of a file beside it."""
    if PERHAPS_INDEX.fullmatch(path.name):
        with suppress(OSError), path.open("rb") as stream:
            lines = stream.read(INDEX_BYTES).decode(errors="replace").splitlines()
            names = [line.split()[0] for line in lines if line.strip()]
            return 2 * sum(os.path.isfile(path.parent / name) for name in names) > len(names)
    return False


def _failure(path: Path, error: OSError) -> InputError:
    if not isinstance(error, FileNotFoundError):
        return InputError(str(error.strerror), str(path))
    cause = "a link that leads nowhere" if path.is_symlink() else "no such file or folder"
    return InputError(cause, str(path))
