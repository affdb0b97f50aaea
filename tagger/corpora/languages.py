"""The table of languages: each one's codes, and the UD treebank that its model is trained on."""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tagger.errors import TaggerError


class Language(NamedTuple):
    codes: tuple[str, ...]  # The usual one first.
    name: str
    treebank: str
    licence: str
    credit: str


@cache
def table() -> list[Language]:
    lines = Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines()
    rows = csv.reader(lines[1:], delimiter="\t")
    return [Language(tuple(codes.split()), *rest) for codes, *rest in rows]


def find(code: str) -> Language | None:
    """The language with this code, or with this name in English."""
    return _by_key().get(_plain(code))


def named(code: str) -> Language:
    """As `find`, but an unknown language is an error that suggests the nearest."""
    if language := find(code):
        return language
    from difflib import get_close_matches

    known = _by_key()
    near = get_close_matches(_plain(code), known, 1, 0.8) or [_plain(code).partition("-")[0]]
    guess = f" Is it {nearest.codes[0]}, {nearest.name}?" if (nearest := known.get(near[0])) else ""
    raise TaggerError(
        f"there is no language {code!r}.{guess} `tagger languages` lists them, "
        "and any UD treebank can be named instead, such as UD_Bambara-CRB"
    )


def _by_key() -> dict[str, Language]:
    return {key: each for each in table() for key in (*each.codes, _plain(each.name))}


def _plain(code: str) -> str:
    return code.strip().lower().replace("_", "-").replace(" ", "-")
