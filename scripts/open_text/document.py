"""The unit of text that is checksummed and labelled."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Document(NamedTuple):
    name: str  # Starts with its collection and a slash.
    text: str
    by_line: bool = False  # Each line is a sentence.


def joined(paragraphs: Iterable[str]) -> str:
    return "".join(" ".join(words) + "\n\n" for words in map(str.split, paragraphs) if words)


def read(path: Path) -> str:
    # Some files are UTF-8 and some Latin-1. Sentences with a lost character are left out later.
    return path.read_bytes().decode("utf-8", "replace")
