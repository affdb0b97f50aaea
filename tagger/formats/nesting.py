"""Lines of markup that fit sentences among the input's elements."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from tagger.formats.batch import CLOSES, EMPTY, OPENS, Mark
from tagger.formats.markup.elements import SENTENCES
from tagger.formats.quoting import distinct_names

REOPENED = 8  # At most, or elements that are never closed would be repeated without end.
_OUR_SENTENCE = Mark(0, OPENS, "s")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ESCAPES |= {space: f"&#{ord(space)};" for space in "\t\n\r"}
_NOT_XML = "\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_NOT_IN_TEXT = re.compile(f"[&<>{_NOT_XML}]")
_NOT_IN_VALUE = re.compile(f'[&<>"\t\n\r{_NOT_XML}]')
_NOT_IN_NAME = re.compile(r"[^a-z0-9_à-öø-ͽΆ-\u1fff\u3041-\ud7a3]|^(?![^\W\d])")


class Nesting:
    """An element that crosses the end of a sentence is closed there and opened again in the next,
    so that the whole is well formed. Where the input marks sentences, those are used."""

    def __init__(self) -> None:
        self._open: list[Mark] = []
        self._sentence: int | None = None  # Where among those our sentence is, if one is open.
        self._names = Counter[str]()  # Of the input's elements that are open.
        self._suspended: list[Mark] = []  # To be opened again in the next sentence.
        self._written: list[str] = []

    def lines(self, marks: Sequence[Mark], bounds: list[int]) -> Iterator[tuple[int, str]]:
        """Each word that has markup before it, with that. It may be past the last."""
        sentence_ends = dict(zip(bounds, [*bounds[1:], None], strict=True))
        closings, done = _closings(marks), 0
        words = [*(mark.word for mark in marks), -1]
        for word in sorted({*bounds, *words[:-1]}):
            if (
                words[done] != word
                and self._sentence == len(self._open) - 1
                and sentence_ends[word]
            ):
                yield word, "</s>\n<s>\n"  # The commonest case, which changes nothing.
                continue
            first = inside = done
            while words[done] == word:
                done += 1
            if word in sentence_ends:
                self._end_sentence()
                if (end := sentence_ends[word]) is not None:
                    inside = _first_inside(marks, closings, range(first, done), end, sentence_ends)
                    self._add(marks[first:inside])
                    self._start_sentence()
            self._add(marks[inside:done])
            yield word, "".join(self._written)
            self._written = []

    def close_all(self) -> str:
        self._close_from(0)
        text, self._written, self._suspended = "".join(self._written), [], []
        return text

    def _end_sentence(self) -> None:
        if self._sentence is not None:
            self._suspended = self._close_from(self._sentence)[1:][-REOPENED:]

    def _start_sentence(self) -> None:
        if not any(map(self._names.get, SENTENCES)):
            self._sentence = len(self._open)
            self._open.append(_OUR_SENTENCE)
            self._written.append("<s>\n")
        suspended, self._suspended = self._suspended, []
        self._add(suspended)

    def _add(self, marks: Sequence[Mark]) -> None:
        for mark in marks:
            if mark is _OUR_SENTENCE:
                self._start_sentence()
            elif mark.kind != CLOSES:
                self._written.append(start_tag(mark))
                if mark.kind == OPENS:
                    self._open.append(mark)
                    self._names[mark.name] += 1
            elif self._suspended and (place := _last(self._suspended, mark.name)) is not None:
                del self._suspended[place]
            elif self._names[mark.name] and (place := _last(self._open, mark.name)) is not None:
                self._add(self._close_from(place)[1:][-REOPENED:])  # Vertical input may overlap.

    def _close_from(self, depth: int) -> list[Mark]:
        closed = self._open[depth:]
        del self._open[depth:]
        for mark in reversed(closed):
            self._written.append(f"</{xml_name(mark.name)}>\n")
            if mark is _OUR_SENTENCE:
                self._sentence = None
            else:
                self._names[mark.name] -= 1
        return closed


def _closings(marks: Sequence[Mark]) -> list[int | None]:
    """[mark] The word before which its element closes, if it opens one that these also close."""
    opened: dict[str, list[int]] = defaultdict(list)
    closings: list[int | None] = [None] * len(marks)
    for place, (word, kind, name, _, _) in enumerate(marks):
        if kind == OPENS:
            opened[name].append(place)
        elif kind == CLOSES and opened[name]:
            closings[opened[name].pop()] = word
    return closings


def _first_inside(
    marks: Sequence[Mark],
    closings: list[int | None],
    places: range,
    end: int,
    bounds: Container[int],
) -> int:
    """Of the marks before a sentence that lasts to `end`, the first that goes inside it: an inline
    one that does not hold several whole sentences."""
    inside = places.stop
    for place in reversed(places):
        mark, closing = marks[place], closings[place]
        if mark.is_block:
            break
        if (
            closing is not None
            and closing > mark.word
            and (closing <= end or closing not in bounds)
        ):
            inside = place
    return inside


def _last(marks: Sequence[Mark], name: str) -> int | None:
    for place in range(len(marks) - 1, -1, -1):
        if marks[place].name == name and marks[place] is not _OUR_SENTENCE:
            return place
    return None


def start_tag(mark: Mark) -> str:
    attributes = ""
    if mark.attributes:
        names = distinct_names(tuple(map(xml_name, mark.attributes)), joiner="_")
        for name, value in zip(names, mark.attributes.values(), strict=True):
            if name != "xmlns":  # It would put the elements that we add in a namespace.
                attributes += f' {name}="{_NOT_IN_VALUE.sub(_escape, value)}"'
    return f"<{xml_name(mark.name)}{attributes}{'/' * (mark.kind == EMPTY)}>\n"


def as_xml(text: str) -> str:
    return _NOT_IN_TEXT.sub(_escape, text)


def _escape(found: re.Match[str]) -> str:
    return _ESCAPES.get(found[0], "\ufffd")


@lru_cache(maxsize=1024)
def xml_name(name: str) -> str:
    """CQPweb takes names only in lower case, and with no punctuation."""
    return _NOT_IN_NAME.sub("_", name.lower())
