"""Lexicons: a word a line, then its possible tags, separated by tabs."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import compress, count
from pathlib import Path
from typing import Any

from tagger.errors import InputError
from tagger.formats.headings import by_name, find_heading, is_upper, names_columns
from tagger.formats.quoting import read_cell
from tagger.formats.records import UNCLOSED_QUOTE
from tagger.formats.registry import ReadOptions
from tagger.formats.source import Block, Source, Stream, after_last_line
from tagger.layers import BLANK, LEMMA, TAG, TAGSETS
from tagger.runtime.files import PathLike

NO_LEMMA = ("", "-", BLANK)
_UNUSUAL = re.compile(r"""["'% \r\xa0\u2000-\u200a\u202f\u3000]""")
type Entry = tuple[str, str, str]  # A word, its tags, and a lemma or whatever comes after those.


def read_lexicon(
    path: PathLike, encoding: str | None = None, tags: Collection[str] = ()
) -> dict[str, Any]:
    """`{word: [tag, ...]}`; or, if the file gives lemmas, `{word: {tag: lemma or None}}`.

    A word on several lines has the tags of them all. `encoding` is that of the file at `path`. A
    model's `tags` help to tell a lemma from one more tag.
    """
    stream = Stream(Source(Path(path), ReadOptions(encoding=encoding)), "tsv")
    lines, heading, has_lemmas = dict(_rows(stream)), list[str](), False
    if (place := find_heading([*lines.values()], names_columns)) is not None:
        heading, lines = [*lines.values()][place], dict([*lines.items()][place + 1 :])
        roles = by_name(heading, [])
        tag = next((roles.layers[name] for name in (TAG, *TAGSETS) if name in roles.layers), 1)
        if (has_lemmas := LEMMA in roles.layers) or (roles.word, tag) != (0, 1):
            order = [roles.word, tag, *([roles.layers[LEMMA]] if has_lemmas else [])]
            lines = {n: [(row + [""] * len(heading))[k] for k in order] for n, row in lines.items()}
    for line, cells in lines.items():
        if not (cells[0] and any(cells[1:])):
            found = "\t".join(cells).strip()[:60]
            raise stream.error(f"expected a word, a tab and its tags, but found {found!r}", line)
    if not (rows := [*lines.values()]):
        raise stream.error("it lists no words")
    in_columns = [(row[0], row[1], "".join(row[2:])) for row in rows if len(row) <= 3]
    in_cells = [(row[0], *cell.partition(" ")[::2]) for row in rows for cell in row[1:] if cell]
    if has_lemmas or _end_in_words(in_cells, tags):
        return _with_lemmas(in_columns if has_lemmas else in_cells)
    if len(in_columns) == len(rows) and _end_in_words(in_columns, tags):
        if len(heading) < 3 and all(last.count(" ") <= w.count(" ") for w, _, last in in_columns):
            if not any(_is_stem(last, word) for word, _, last in in_columns):
                stream.note("column 3 is taken for lemmas; if it is not, name it in a heading")
            return _with_lemmas(in_columns)
        stream.note("column 3 holds neither tags nor lemmas, so it is not read")
        rows = [row[:2] for row in rows]
    listed = _with_lemmas((row[0], " ".join(row[1:]), "") for row in rows)
    return {word: list(entry) for word, entry in listed.items()}


def cells_by_line(block: Block, separator: str = "\t") -> list[list[str]]:
    """The cells of each line, without quotes or stray spaces. A comment has none."""
    text = block.text.replace("\r\n", "\n").removesuffix("\n")
    lines = text.split("\n")
    clean: Callable[[str], str]
    if separator == "\t" or '"' not in text:
        rows, clean = [line.split(separator) for line in lines], read_cell
    else:
        quoted = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows, clean = [*quoted], str.strip
        if len(rows) < len(lines) or lines[-1].count('"') % 2:
            line = next((n for n, each in enumerate(lines) if each.count('"') % 2), 0)
            raise InputError(UNCLOSED_QUOTE, block.source, block.first_line + line)
    # A dictionary may have millions of lines, and few of them need more than splitting.
    for n in compress(count(), map(_UNUSUAL.search, lines)):
        is_comment = lines[n].startswith(("# ", "%%")) and "\t" not in lines[n].rstrip()
        rows[n] = [] if is_comment else [*map(clean, rows[n])]
    return rows


def _rows(stream: Stream) -> Iterator[tuple[int, list[str]]]:
    for block in stream.blocks(after_last_line):
        for number, cells in enumerate(cells_by_line(block), block.first_line):
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield number, cells


def _end_in_words(entries: list[Entry], tags: Collection[str]) -> bool:
    """Whether most end in their word's stem, or in small letters where tags have none."""
    known = {*tags, *(tag for _, tag, _ in entries)}
    are_capitals = is_upper([*known])
    are_words = [
        last not in known and (_is_stem(last, word) or (are_capitals and not is_upper([last])))
        for word, _, last in entries
        if any(map(str.isalpha, last))
    ]
    return 2 * sum(are_words) > len(are_words)


def _is_stem(lemma: str, word: str) -> bool:
    return lemma == word or (len(lemma) > 2 and word.startswith(lemma))


def _with_lemmas(entries: Iterable[Entry]) -> dict[str, dict[str, str | None]]:
    """Where a word and tag have several lemmas, the first is kept."""
    lexicon: dict[str, dict[str, str | None]] = {}
    for word, tags, lemma in entries:
        entry = lexicon.setdefault(word, {})
        for tag in tags.split():
            entry[tag] = entry.get(tag) or (None if lemma in NO_LEMMA else lemma)
    return lexicon
