"""Which column of a corpus is the word, which the tag, and so on: by its name, or else by what
it holds."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from tagger.layers import BLANK, FEATS, LEMMA, TAG, TAGSETS, UPOS, XPOS

SAMPLE = 300  # Rows
HEADING_WITHIN = 30  # Lines, of which those above it are a title or notes.
MOSTLY = 0.9
WORD, SENTENCE, GROUP, IDLE = "word", "sentence", "group", "idle"
OUR_HEADING = ["sentence", "word", "tag"]  # In our own tables, a user's columns come before these.
# Names in lower case and without punctuation. Of several for one role, the earlier is the likelier.
NAMES = {
    WORD: [r"word(s|form)?", r"tokens?|forms?|orth|wort|mot|palabra", r"text|terms?"],
    XPOS: [r"xpos(tags?)?"],
    UPOS: [r"upos(tags?)?"],
    TAG: [r"(gold)?pos(tags?|labels?)?|partofspeech|wordclass|wortart", r"(gold)?tags?",
          r"(gold)?labels?"],
    LEMMA: [r"lemma(s|ta)?|lemme|lema"],
    FEATS: [r"feats|features|morph(ology)?"],
    SENTENCE: [r"(sent(ence)?|s)(id|no|nr|num|number|idx|index)|sent(ence)?"],
    GROUP: [r"(doc(ument)?|text|file|par(agraph)?)(id|no|nr|num|number)|doc(ument)?|file|source"],
    IDLE: [r"|(word|token)?(id|no|index)|confidence|start|end"],
}  # fmt: skip
_PATTERNS = {role: [*map(re.compile, own)] for role, own in NAMES.items()}
_FEATURES = re.compile(r"_|[\w\[\]]+=[\w,]+(\|[\w\[\]]+=[\w,]+)*")
_FRACTION = re.compile(r"[01]([.,]\d+)?")

type Sample = Sequence[Sequence[str]]


class Roles(NamedTuple):
    """Columns are counted from 0."""

    word: int
    layers: Mapping[str, int]
    sentence: tuple[int, ...] = ()  # Where one of these changes, a sentence starts.
    counter: int | None = None  # It numbers the words of each sentence.
    unread: tuple[int, ...] = ()  # Those that hold something else, of which the user is told.


WORD_AND_TAG = Roles(0, {TAG: 1})


def names_columns(row: Sequence[str]) -> bool:
    """Is it a corpus's heading?"""
    named = roles_named(row)
    return WORD in named and len(named) > 1


def roles_named(row: Sequence[str]) -> set[str]:
    return {role for role in NAMES if role != IDLE and _called(role, row)}


def by_name(heading: Sequence[str], rows: Sample) -> Roles:
    start = our_columns_start(heading) or 0
    names = ["?"] * start + list(heading[start:])
    found = {role: _called(role, names) for role in NAMES}
    # "pos" may stand for "position".
    found[TAG].sort(key=lambda place: _all(str.isdecimal, column(rows, place)))
    layers = {layer: found[layer][0] for layer in (*TAGSETS, LEMMA, FEATS) if found[layer]}
    if found[TAG] and XPOS not in layers:
        layers[XPOS if UPOS in layers else TAG] = found[TAG][0]
    sentence = (found[SENTENCE][0], *found[GROUP]) if found[SENTENCE] else ()
    read = {found[WORD][0], *layers.values(), *found[SENTENCE], *found[GROUP], *found[IDLE]}
    # Any other column is named for what it is, but a second column of tags leaves a doubt.
    unread = tuple(place for place in found[TAG] if place not in read)
    counters = (place for place in found[IDLE] if _counts_words(column(rows, place)))
    return Roles(found[WORD][0], layers, sentence, next(counters, None), unread)


def our_columns_start(heading: Sequence[str]) -> int | None:
    size = len(OUR_HEADING)
    starts = (n for n in range(len(heading)) if list(heading[n : n + size]) == OUR_HEADING)
    return next(starts, None)


def by_content(rows: Sample, word: int | None = None) -> Roles:
    """The word comes first, after any numbers. Its tag is the next column that is nothing else."""
    columns = [column(rows, place) for place in range(max(map(len, rows), default=0))]
    numeric = [place for place, own in enumerate(columns) if _all(str.isdecimal, own)]
    if word is None:
        others = [place for place, own in enumerate(columns) if any(own) and place not in numeric]
        word = others[0] if len(others) > 1 else 0
    places = [place for place, own in enumerate(columns) if place != word and any(own)]
    if len(places) < 2:
        return Roles(word, {TAG: places[0] if places else word + 1})
    layers: dict[str, int] = {}
    sentence, counter, rest = list[int](), None, list[int]()
    for place in places:
        own = columns[place]
        if place in numeric and _counts_words(own):
            counter = place
        elif place in numeric and (place < word or rest):
            sentence += [place] if _counts_sentences(own) else []
        elif _all(_FRACTION.fullmatch, own):
            pass  # A confidence.
        elif rest and FEATS not in layers and _all(_FEATURES.fullmatch, own):
            layers |= {FEATS: place} if set(own) - {BLANK, ""} else {}
        elif LEMMA not in layers and are_lemmas(columns[word], own):
            layers[LEMMA] = place
        else:
            rest.append(place)
    layers[TAG] = rest[0] if rest else layers.pop(LEMMA, word + 1)
    return Roles(word, layers, tuple(sentence), counter, tuple(rest[1:]))


def describe_unread(roles: Roles, noun: str = "column") -> str:
    tag = next(roles.layers[layer] for layer in (TAG, *TAGSETS) if layer in roles.layers)
    others = ", ".join(str(place + 1) for place in roles.unread)
    return f"the tag is taken from {noun} {tag + 1}; not read: {noun} {others}"


def column(rows: Sample, place: int) -> list[str]:
    return [row[place] if place < len(row) else "" for row in rows]


def are_lemmas(words: Sequence[str], cells: Sequence[str]) -> bool:
    """Lemmas mostly start as their words do. Punctuation is no guide: it is often its own tag."""
    pairs = [
        (word.casefold(), cell.casefold())
        for word, cell in zip(words, cells, strict=True)
        if word[:1].isalpha() and cell not in ("", BLANK, "<unknown>")
    ]
    return 2 * sum(word[:2] == cell[:2] for word, cell in pairs) > len(pairs) or (
        len(pairs) > 2 and 5 * sum(word[0] == cell[0] for word, cell in pairs) > 3 * len(pairs)
    )


def _called(role: str, heading: Sequence[str]) -> list[int]:
    names = [re.sub(r"[\s_.#:-]", "", name.lower()) for name in heading]
    return [n for own in _PATTERNS[role] for n, name in enumerate(names) if own.fullmatch(name)]


def _counts_words(cells: Sequence[str]) -> bool:
    """1, 2, 3, 1, 2: it rises by one, and starts again at least once."""
    if not _all(_is_small_number, cells):
        return False
    numbers = [int(cell) for cell in cells if cell]
    restarts = [new for old, new in pairwise(numbers) if new != old + 1]
    return set(restarts) == {numbers[0]} and numbers[0] < 2 and 2 * len(restarts) < len(numbers)


def _counts_sentences(cells: Sequence[str]) -> bool:
    """1, 1, 1, 2, 2: it comes in runs, and no number has two."""
    changes = sum(old != new for old, new in pairwise(filter(None, cells)))
    return changes < len(set(cells) - {""}) and 2 * changes < len(cells)


def _is_small_number(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 10


def _all(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    """Of the cells that are filled, if any are."""
    return any(cells) and all(map(test, filter(None, cells)))
