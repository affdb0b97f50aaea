"""What a table's first rows show: which is its heading, and which column is the word or the tag."""

import csv
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any, NamedTuple

from tagger import tagsets
from tagger.errors import InputError, TaggerError
from tagger.layers import BLANK, CONLLU_COLUMNS, FEATS, LAYERS, LEMMA, TAG, TAGSETS, UPOS, XPOS

SAMPLE = 300  # Rows
FEW_ROWS = 20  # Too few to show what a column holds.
HEADING_WITHIN = 30  # Rows, of which those above it are a title or notes.
WORD, SENTENCE, GROUP, IDLE = "word", "sentence", "group", "idle"
OUR_HEADING = ["sentence", "word", "tag"]  # In the tables that we write, a record's come first.
# Names in lower case and without punctuation. Of several for one role, the earlier is the likelier.
NAMES = {
    WORD: [r"word(s|form)?", r"tokens?|forms?|orth|wort|mot|palabra", r"text|terms?"],
    **{name: [layer.heading] for name, layer in LAYERS.items()},
    TAG: [r"(gold)?pos(tags?|labels?)?|partofspeech|wordclass|wortart", r"(gold)?tags?",
          r"(gold)?labels?"],
    SENTENCE: [r"(sent(ence)?|s)(id|no|nr|num|number|idx|index)|sent(ence)?"],
    GROUP: [r"(doc(ument)?|text|file|par(agraph)?)(id|no|nr|num|number)|doc(ument)?|file|source"],
    IDLE: [r"|(word|token)?(id|no|index)"],
}  # fmt: skip
USE_COLUMNS = "Name the columns in a heading, or with --columns, such as word,lemma,tag"
_FEATURES = re.compile(r"_|[^\s=|]+=[^\s=|]+(\|[^\s=|]+=[^\s=|]+)*")
_CONFIDENCE = re.compile(r"[01]([.,]\d+)?")
_NUMBER = re.compile(r"\d{1,9}")
_CHUNK = re.compile(r"O|[BIESLU]-\S+")

type Rows = Sequence[Sequence[str]]


class Roles(NamedTuple):
    """Columns are counted from 0."""

    word: int
    layers: Mapping[str, int]
    sentence: tuple[int, ...] = ()  # Where one of these changes, a sentence starts.
    counter: int | None = None  # It numbers the words of each sentence.
    unread: tuple[int, ...] = ()  # Those that might have been the tag.

    @property
    def note(self) -> str:
        tag = next(self.layers[layer] for layer in (TAG, *TAGSETS) if layer in self.layers)
        others = ", ".join(str(place + 1) for place in self.unread)
        return f"the tag is taken from column {tag + 1}; not read: column {others}"


WORD_AND_TAG = Roles(0, {TAG: 1})
CONLL_X = Roles(1, CONLLU_COLUMNS, counter=0)


class Sample(NamedTuple):
    """The first rows that hold anything, as one separator splits them."""

    separator: str
    rows: list[list[str]]
    lines: list[tuple[int, int]]  # [row] Its first line and its last, from 1.
    width: int  # The most cells in a row, even one that holds nothing.


def sample_rows(
    lines: Iterable[str], clean: Callable[[list[str]], list[str]], **dialect: Any
) -> Sample:
    """`clean` is applied to each row, and `dialect` is as for `csv.reader`."""
    reader, rows, places, done, width = csv.reader(lines, **dialect), [], [], 0, 0
    for row in islice(reader, 2 * SAMPLE):
        if any(cells := clean(row)):
            rows.append(cells)
            places.append((done + 1, reader.line_num))
        done, width = reader.line_num, max(width, len(row))
        if len(rows) == SAMPLE:
            break
    return Sample(reader.dialect.delimiter, rows, places, width)


def find_heading(rows: Rows, is_heading: Callable[[Sequence[str]], object]) -> int | None:
    """The first row that passes. A row above it with as many cells filled would be data."""
    most = 0
    for place, row in enumerate(rows[:HEADING_WITHIN]):
        filled = sum(bool(cell.strip()) for cell in row)
        if is_heading(row):
            return place if most < max(2, filled) else None
        most = max(most, filled)
    return None


def names_columns(row: Sequence[str]) -> bool:
    """Whether it is a corpus's heading."""
    return bool(called(WORD, row)) and any(
        called(role, row) for role in NAMES.keys() - {WORD, IDLE}
    )


def called(role: str, heading: Sequence[str]) -> list[int]:
    """The columns whose names give them this role, the likeliest first."""
    ranked = ((_rank(role, name), place) for place, name in enumerate(heading))
    return [place for _, place in sorted(pair for pair in ranked if pair[0] >= 0)]


@lru_cache(maxsize=4096)
def _rank(role: str, name: str) -> int:
    plain = re.sub(r"[\s_.#:-]", "", name.lower())
    return next(
        (rank for rank, pattern in enumerate(NAMES[role]) if re.fullmatch(pattern, plain)), -1
    )


def our_columns_start(heading: Sequence[str]) -> int:
    size = len(OUR_HEADING)
    return next((n for n in range(len(heading)) if list(heading[n : n + size]) == OUR_HEADING), 0)


def by_option(columns: str | Sequence[str], rows: Rows) -> tuple[Roles, int]:
    """From --columns; and how many it names."""
    given = columns.split(",") if isinstance(columns, str) else columns
    names, allowed = [name.strip().lower() for name in given], [WORD, TAG, *LAYERS, SENTENCE, BLANK]
    named = [name for name in names if name != BLANK]
    if WORD not in names or len(set(named) & set(allowed)) < len(named):
        cause = f"must name the word, and each column once, from {', '.join(allowed)}"
        raise TaggerError(f"--columns {cause}; not {','.join(given)}")
    return by_name(names, rows), len(names)


def by_name(heading: Sequence[str], rows: Rows) -> Roles:
    start = our_columns_start(heading)
    found = {role: [n + start for n in called(role, heading[start:])] for role in NAMES}
    layers = {layer: found[layer][0] for layer in LAYERS if found[layer]}
    # "pos" may stand for "position".
    tags = sorted(found[TAG], key=lambda place: _all(_NUMBER, column(rows, place)))
    if len(tags) > 1 and layers.keys().isdisjoint(TAGSETS):  # As spaCy's pos_ and tag_.
        coarse, fine = column(rows, tags[0]), column(rows, tags[1])
        is_coarse = set(coarse) <= {*tagsets.UPOS, "SPACE", ""}
        if is_coarse and any(fine) and not (_all(_CHUNK, fine) or _all(_NUMBER, fine)):
            layers[UPOS] = tags.pop(0)
    if tags and not layers.keys() >= {*TAGSETS}:
        layers[XPOS if UPOS in layers else UPOS if XPOS in layers else TAG] = tags.pop(0)
    sentence = (found[SENTENCE][0], *found[GROUP]) if found[SENTENCE] else ()
    counters = (place for place in found[IDLE] if _counts_words(column(rows, place)))
    return Roles(found[WORD][0], layers, sentence, next(counters, None), tuple(tags))


def by_position(rows: Rows, may_be_numbered: bool = True, is_vertical: bool = False) -> Roles:
    """`word tag [lemma]`, once numbers, confidences and features are set aside by their form."""
    cells = [column(rows, place) for place in range(max([2, *map(len, rows)]))]
    if may_be_numbered and len(cells) in (8, 10) and _all(_NUMBER, cells[0]):
        return CONLL_X
    layers, places, numbers = dict[str, int](), [0, 1], list[int]()
    for place, values in enumerate(cells[2:], 2):
        if values == cells[0]:  # The lemmas of a text that is all numbers or marks.
            places.append(place)
        elif _all(_NUMBER, values):
            numbers.append(place)
        elif set(values) <= {"", BLANK} or _all(_CONFIDENCE, values):
            continue
        elif _all(_FEATURES, values):
            layers.setdefault(FEATS, place)
        else:
            places.append(place)
    while may_be_numbered and len(places) > 2 and _all(_NUMBER, cells[places[0]]):
        if cells[places[0]] == cells[places[2]]:
            break
        numbers.append(places.pop(0))
    word, tag, *unread = places
    if unread and not _all(_CHUNK, third := cells[unread[0]]):
        as_second, as_third = (_likeness(cells[word], values) for values in (cells[tag], third))
        is_short = len(rows) < FEW_ROWS and (is_vertical or is_upper(cells[tag]))
        if as_second > max(1 / 2, as_third) and is_upper(cells[tag]) <= is_upper(cells[word]):
            layers[LEMMA], tag = tag, unread.pop(0)
        elif as_third >= 1 / 3 or (is_short and all(third) and not "".join(third).isupper()):
            layers[LEMMA] = unread.pop(0)
        elif all(third):  # If only some rows have one, they are remarks.
            cause = f"column {unread[0] + 1} does not look like the lemmas of its words"
            raise InputError(f"{cause}. {USE_COLUMNS} or word,tag,_")
    counter = next((place for place in numbers if _counts_words(cells[place])), None)
    sentence = tuple(place for place in numbers if _counts_sentences(cells[place]))
    return Roles(word, {TAG: tag} | layers, sentence, counter, tuple(unread))


def column(rows: Rows, place: int) -> list[str]:
    return [row[place] if place < len(row) else "" for row in rows]


def is_upper(cells: Sequence[str]) -> bool:
    """Whether they have no small letters."""
    return not any(map(str.islower, "".join(cells)))


def _likeness(words: Sequence[str], cells: Sequence[str]) -> float:
    """The share of cells that begin as their words do. Punctuation is often its tag too."""
    pairs = zip(words, cells, strict=True)
    alike = [
        word[0].casefold() == cell[:1].casefold()
        for word, cell in pairs
        if word[:1].isalpha() and cell not in (BLANK, "<unknown>")
    ]
    return sum(alike) / len(alike) if alike else 1.0


def _counts_words(cells: Sequence[str]) -> bool:
    """1, 2, 3, 1, 2: it rises by one, or starts again."""
    numbers = [int(cell) for cell in cells if cell] if _all(_NUMBER, cells) else []
    steps = [(old, new) for old, new in pairwise(numbers) if new != old + 1]
    return any(old > new for old, new in steps) and {new for _, new in steps} <= {0, 1}


def _counts_sentences(cells: Sequence[str]) -> bool:
    """1, 1, 1, 2, 2: it comes in runs, and no number has two."""
    changes = sum(old != new for old, new in pairwise(filter(None, cells)))
    return 0 < changes < min(len(set(cells) - {""}), len(cells) / 2)


def _all(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    """Of the cells that are filled, if any are."""
    return any(cells) and all(map(pattern.fullmatch, filter(None, cells)))
