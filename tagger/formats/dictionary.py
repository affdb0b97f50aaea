"""Dictionary files: a form a line, alone or with its lemma, labels in any tag set, or both."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, count, zip_longest
from pathlib import Path
from typing import NamedTuple

from tagger import limits, tagsets
from tagger.errors import InputError
from tagger.formats.headings import FEW_ROWS, WORD, Rows, called, column, find_heading
from tagger.formats.lexicon import NO_LEMMA, cells_by_line
from tagger.formats.registry import ReadOptions
from tagger.formats.source import Block, Source, Stream, after_last_line
from tagger.layers import BLANK, FEATS, LEMMA, TAG, TAGSETS
from tagger.runtime.files import PathLike

ADD_HEADING = "Name the columns in a heading on the first line, from form, lemma and tag"
SAMPLE = 5_000  # Rows, from all through the file, since a sorted one starts with its oddities.
LABEL_REPEATS = 10  # How often a label comes in the sample, on average and at least.
FORMS_A_LEMMA = 1.2  # So many distinct forms for each lemma show which column is which.
LABEL, PAIR, NUMBER, UNKNOWN = "label", "label and lemma", "number", "unknown"
_LABEL_HEADING = re.compile(r"(?i)labels|msd")  # Beyond those that a corpus's heading may have.
_LABEL_MARK = re.compile(r"[=;:+<|]")
_JOINED = re.compile(r' |^".')  # Cells apart by spaces, or one that runs on to the next line.
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?")
_PARTS_OF_SPEECH = {*tagsets.UPOS, "ADJECTIVE", "ADVERB", "N", "V"}

type Columns = tuple[list[str], list[str], list[str]]  # Forms, lemmas and labels.


class Layout(NamedTuple):
    """Columns are counted from 0. If the last holds labels, so do any cells beyond it."""

    width: int
    form: int = 0
    lemma: int | None = None
    labels: tuple[int, ...] = ()
    in_pairs: bool = False  # Each cell after the form is a label, a space and a lemma.
    heading_line: int = 0  # It is 0 if there is no heading.


def read_columns(path: PathLike, encoding: str | None = None) -> Columns:
    """The forms, lemmas and labels of a file, with "" for none. Labels are joined by tabs."""
    stream = Stream(Source(Path(path), ReadOptions(encoding=encoding)), "tsv")
    separator, blocks, lines = _separator(stream), list[Block](), 0
    for block in stream.blocks(after_last_line):
        blocks.append(block)
        lines = block.first_line + block.text.count("\n", 0, -1)
        if lines > limits.DICTIONARY_ROWS:
            cause = f"a dictionary may have at most {limits.DICTIONARY_ROWS:,} rows"
            raise stream.error(cause, limits.DICTIONARY_ROWS + 1)
    layout = _by_heading(stream, cells_by_line(blocks[0], separator)) if blocks else None
    layout = layout or _by_content(stream, _sample(blocks, separator))
    forms, lemmas, labels = list[str](), list[str](), list[str]()
    while blocks:  # Each is let go once it is read.
        new = _columns(blocks.pop(0), separator, layout)
        for whole, part in zip((forms, lemmas, labels), new, strict=True):
            whole += part
    if not forms:
        raise stream.error("it lists no words")
    if not layout.heading_line and layout.lemma and _lemma_is_first(stream, forms, lemmas):
        stream.note(f"column 1 is taken for lemmas, and column {layout.lemma + 1} for their forms")
        return [form or lemma for lemma, form in zip(forms, lemmas, strict=True)], forms, labels
    return forms, lemmas, labels


def _separator(stream: Stream) -> str:
    """A tab if there is one; or else the mark that most lines have."""
    if "\t" in (opening := stream.opening()):
        return "\t"
    lines = [*filter(None, opening.split("\n"))]
    having = {mark: sum(mark in line for line in lines) for mark in ",;"}
    # Labels may hold either mark, but the separator comes before them.
    marks = [mark for mark in having if 2 * having[mark] > len(lines)]
    usual = "," if stream.source.extension == ".csv" else "\t"
    return min(marks, key=lambda mark: (opening + mark).index(mark), default=usual)


def _by_heading(stream: Stream, rows: Rows) -> Layout | None:
    def named(row: Sequence[str]) -> tuple[list[int], list[int]]:
        labels = {place for role in (TAG, FEATS, *TAGSETS) for place in called(role, row)}
        labels.update(compress(count(), map(_LABEL_HEADING.fullmatch, row)))
        return called(LEMMA, row), sorted(labels)

    def is_heading(row: Sequence[str]) -> bool:
        # Without a name for another column, "word" may be an entry like any other.
        return bool(called(WORD, row)) and (any(named(row)) or (row is first and row[0] in alone))

    first = next(filter(any, rows), None)
    alone = ("form", "word") if first and len(first) == 1 == max(map(len, rows)) else ()
    if (place := find_heading(rows, is_heading)) is None:
        if first and called(LEMMA, first) and named(first)[1]:
            raise stream.error("its heading names no column `form`", rows.index(first) + 1)
        return None
    heading = rows[place]
    form, (lemmas, labels) = called(WORD, heading)[0], named(heading)
    read = {form, *lemmas[:1], *labels}
    if unread := [name for n, name in enumerate(heading) if name and n not in read]:
        stream.note(f"not read: {', '.join(unread)}. Head a column `tag` if it holds labels")
    lemma = next(iter(lemmas), None)
    return Layout(len(heading), form, lemma, tuple(labels), heading_line=place + 1)


def _sample(blocks: list[Block], separator: str) -> list[list[str]]:
    """Rows at even steps. Those with one cell tell nothing, unless they are all that there is."""
    has_cells, rows = any(separator in block.text for block in blocks), list[list[str]]()
    for block in blocks:
        lines = block.text.split("\n")
        step = len(lines) * len(blocks) // SAMPLE + 1
        places = [n for n, line in enumerate(lines) if separator in line or not has_cells]
        for n in places[:: step * len(places) // len(lines) + 1]:
            rows += cells_by_line(Block(lines[n], block.source, block.first_line + n), separator)
    return [row[: limits.DICTIONARY_COLUMNS] for row in rows if any(row)]


def _by_content(stream: Stream, rows: Rows) -> Layout:
    forms, width = column(rows, 0), max(map(len, rows), default=1)
    if width == 1 and 4 * sum(" " in form or "/" in form for form in forms) > len(forms):
        raise stream.error(
            "many lines hold spaces or slashes, and none a tab. Put tabs between the columns; "
            "or, if each line is one form, add the heading `form`"
        )
    if 2 * sum(map(bool, map(_NUMBER.fullmatch, forms))) > len(forms):
        raise stream.error(f"column 1 holds numbers, not forms. {ADD_HEADING}")
    kinds = {n: kind for n in range(1, width) if (kind := _column_kind(forms, column(rows, n)))}
    if kinds.get(1) == PAIR:
        return Layout(width, in_pairs=True)
    if kinds.get(1) == LABEL:  # Few words have many tags, so the last columns show little.
        is_rare = {n: sum(map(bool, column(rows, n))) < len(rows) / 2 for n in kinds}
        tags = {cell for n in kinds if kinds[n] == LABEL for cell in column(rows, n)}
        kinds |= {n: LABEL for n in kinds if is_rare[n] and tags.issuperset(column(rows, n))}
    lemmas = [n for n in kinds if kinds[n] == LEMMA]
    for n, kind in kinds.items():
        if kind == NUMBER:
            stream.note(f"column {n + 1} holds numbers, so it is not read")
        elif kind in (UNKNOWN, PAIR) or n in lemmas[1:]:
            example = next(filter(None, column(rows, n)))[:60]
            cause = f"cannot tell whether column {n + 1}, with {example!r}, holds lemmas or labels"
            raise stream.error(f"{cause}. {ADD_HEADING}")
    return Layout(width, 0, next(iter(lemmas), None), tuple(n for n in kinds if kinds[n] == LABEL))


def _column_kind(forms: Sequence[str], cells: Sequence[str]) -> str | None:
    """What most of its cells are; or None, if it is empty."""
    pairs = [(f, cell) for f, cell in zip(forms, cells, strict=True) if f and cell not in NO_LEMMA]
    if not pairs:
        return None
    kind, times = Counter(_cell_kind(*pair) for pair in pairs).most_common(1)[0]
    if kind != UNKNOWN and 2 * times > len(pairs):
        return kind
    return LABEL if len({cell for _, cell in pairs}) * LABEL_REPEATS <= len(pairs) else UNKNOWN


def _cell_kind(form: str, cell: str) -> str:
    label, _, rest = cell.partition(" ")
    if rest and _cell_kind(form, label) == LABEL:
        is_pair = rest in NO_LEMMA or rest.islower() or _cell_kind(form, rest[-60:]) == LEMMA
        return PAIR if is_pair else LABEL
    if cell != form and _NUMBER.fullmatch(cell):
        return NUMBER
    if _LABEL_MARK.search(cell) and not _LABEL_MARK.search(form):
        return LABEL
    word, other = form.casefold(), cell.casefold()
    if word == other or any(other[n : n + 3] in word for n in range(len(other[:60]) - 2)):
        return LEMMA
    if cell.isupper() or cell.upper() in _PARTS_OF_SPEECH:
        return LABEL
    return LEMMA if word[:1] == other[:1] else UNKNOWN


def _columns(block: Block, separator: str, layout: Layout) -> Columns:
    rows = cells_by_line(block, separator)[max(0, layout.heading_line + 1 - block.first_line) :]
    first_line = max(block.first_line, layout.heading_line + 1)

    def refuse(wrong: Iterator[object], cause: str) -> None:
        for n in compress(count(), wrong):
            found = separator.join(rows[n])[:60]
            raise InputError(f"{cause}: {found!r}", block.source, first_line + n)

    if max(map(len, rows), default=0) > (most := limits.DICTIONARY_COLUMNS):
        refuse((len(row) > most for row in rows), f"more than {most} columns")
    blank = ("",) * len(rows)
    cells = [*zip_longest(*rows, fillvalue=""), *[blank] * layout.width]
    beyond = [each for each in cells[layout.width :] if each is not blank]
    forms, lemmas = cells[layout.form], blank if layout.lemma is None else cells[layout.lemma]
    labels = [cells[n] for n in layout.labels]
    if layout.width - 1 in layout.labels:
        labels += beyond
    elif beyond and not layout.in_pairs:
        refuse(map(any, zip(*beyond, strict=True)), f"more cells than the {layout.width} expected")
    if not all(forms):
        refuse((any(row) and not form for row, form in zip(rows, forms, strict=True)), "no form")
    if (layout.labels or layout.lemma is not None) and min(map(len, rows), default=0) < 2:
        cause = f"expected {separator!r} between the form and the rest"
        refuse((len(row) == 1 and _JOINED.search(row[0]) for row in rows), cause)
    for each in cells if layout.in_pairs else (forms, lemmas):
        if max(map(len, each), default=0) > (most := limits.FORM_CHARACTERS):
            refuse((len(cell) > most for cell in each), f"a word of more than {most:,} characters")
    if layout.in_pairs:
        pairs = [(row[0], cell) for row in rows if row for cell in [*filter(None, row[1:])] or [""]]
        forms = tuple(form for form, _ in pairs)
        lemmas = tuple(cell.partition(" ")[2] for _, cell in pairs)
        labels, blank = [tuple(cell.partition(" ")[0] for _, cell in pairs)], ("",) * len(pairs)
    # Equal lemmas and labels become one string, which more than halves the memory.
    lemma_of = {lemma: lemma for lemma in lemmas} | dict.fromkeys((*NO_LEMMA, "<unknown>"), "")
    label_rows = [*zip(*labels or [blank], strict=True)]
    joined = {row: "\t".join(c for c in row if c not in ("", BLANK)) for row in set(label_rows)}
    return (
        [*filter(None, forms)],
        [*map(lemma_of.__getitem__, compress(lemmas, forms))],
        [*map(joined.__getitem__, compress(label_rows, forms))],
    )


def _lemma_is_first(stream: Stream, firsts: list[str], seconds: list[str]) -> bool:
    """Lemmas are fewer than their forms. Where they are as many, they seldom add an ending."""
    firsts, seconds = [*compress(firsts, seconds)], [*filter(None, seconds)]
    in_first, in_second = len(set(firsts)), len(set(seconds))
    if in_first >= FORMS_A_LEMMA * in_second:
        return False
    if in_second >= FORMS_A_LEMMA * in_first and len(firsts) >= FEW_ROWS:
        return True
    if sum(map(len, seconds)) > sum(map(len, firsts)):
        if 2 * sum(map(str.startswith, seconds, firsts, strict=True)) > len(firsts):
            raise stream.error(f"cannot tell whether column 1 holds forms or lemmas. {ADD_HEADING}")
        stream.note("column 1 is taken for forms; if it is not, name the columns in a heading")
    return False
