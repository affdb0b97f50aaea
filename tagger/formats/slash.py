"""`word/TAG` and `word_TAG`: a sentence a line, or spread over lines as in Penn `.pos` files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tagger.errors import InputError
from tagger.formats.batch import Batch, Part
from tagger.formats.fields import bounds_at, holding, refuse, rewritten
from tagger.formats.headings import FEW_ROWS, SAMPLE, WORD_AND_TAG, Roles, by_option, by_position
from tagger.formats.mrg import without_notice
from tagger.formats.plain import line_bounds, spaced_items
from tagger.formats.row_writer import Field, field, write_rows
from tagger.formats.source import Block, Stream, after_last_line
from tagger.formats.writer import Pieces, Writer, annotations, empty_texts, word_types
from tagger.layers import BLANK, LEMMA, TAG
from tagger.runtime.arrays import Ints
from tagger.text.characters import is_space
from tagger.text.strings import Strings

CONFIDENCE = "0.987"  # As we write it.
TELLING = 4  # So many items in a row do not all hold a second tag by chance.
PENN_LAYOUT = re.compile(r"^(\[ \S+/\S.* \]|={30,})[ \r]*$", re.MULTILINE)
# A blank line ends a sentence, but for a single one between two chunks.
_PENN_BREAK = re.compile(r"(?P<between>\] *\r?\n *\r?\n(?=\[))|\n *\r?\n|^={30,}", re.MULTILINE)
_PENN_MARKUP = re.compile(r"(?<!\S)(\[|\]|={30,})(?!\S)")
# Inside a tag, these are written as in a web address. Other programs can then still split an item.
_ESCAPES = {"/": "%2F", "_": "%5F", " ": "%20", "\xa0": "%A0", "%": "%25"}
_ESCAPE = re.compile("|".join(_ESCAPES.values()))


@dataclass(frozen=True)
class Shape:
    """The fields of an item. They are counted from its end, since a word may hold the joiner."""

    joiner: str
    joins: int = 1
    roles: Roles = WORD_AND_TAG

    def read(self, block: Block) -> Batch:
        items = spaced_items(block)
        return self.split(block, items, line_bounds(block, items))

    def split(self, block: Block, whole: Strings, bounds: Ints) -> Batch:
        """`whole` are the block's items, and `bounds` those of its sentences."""
        items, chars = self._without_confidence(whole), block.chars
        places = np.append(np.flatnonzero(chars == ord(self.joiner)), len(chars))
        first = np.searchsorted(places, items.starts + 1)
        count = np.maximum(np.searchsorted(places, items.ends - 1) - first, 0)
        spare = np.maximum(count - self.joins, 0)
        lemma = self.roles.layers.get(LEMMA, self.joins + 1)
        # A joiner in a word is in its lemma too.
        in_lemma = spare // 2 if LEMMA in self.roles.layers else 0

        def end_of(field: int) -> Ints:
            has_word, has_lemma = field >= self.roles.word, field >= lemma
            join = field + has_word * (spare - in_lemma) + has_lemma * in_lemma
            return np.where(join < count, places.take(first + join, mode="clip"), items.ends)

        def cells(field: int) -> Strings:
            starts = np.minimum(end_of(field - 1) + 1, items.ends) if field else items.starts
            return Strings(chars, starts, end_of(field))

        words = cells(self.roles.word)
        given = {layer: cells(field) for layer, field in self.roles.layers.items()}
        if TAG in given:
            self._refuse_more_fields(block, whole, bounds, spare, words, given[TAG])
            tags = rewritten(given[TAG], given[TAG].equal_to(BLANK), lambda _: "")
            given[TAG] = rewritten(tags, holding(tags, tags.chars == ord("%")), _unescaped)
        return Batch.of_words(words, bounds, block=block, given=given)

    def _without_confidence(self, items: Strings) -> Strings:
        """Item by item, since whoever corrects a tag may well delete its confidence."""
        ending = self.joiner + CONFIDENCE
        found = np.flatnonzero(items.lengths > len(ending))
        for back, expected in enumerate(reversed(ending), 1):
            chars = items.chars[items.ends[found] - back]
            found = found[chars - ord("0") < 10 if expected.isdigit() else chars == ord(expected)]
        if not len(found):
            return items
        shorter = Strings(items.chars, items.starts[found], items.ends[found] - len(ending))
        ends = items.ends.copy()
        ends[found[holding(shorter, items.chars == ord(self.joiner))]] -= len(ending)
        return Strings(items.chars, items.starts, ends)

    def _refuse_more_fields(
        self, block: Block, whole: Strings, bounds: Ints, spare: Ints, words: Strings, tags: Strings
    ) -> None:
        """A sentence whose every word ends in a tag is from a file of another shape."""
        lengths = np.diff(bounds)
        firsts = bounds[:-1][lengths > 0]
        if len(firsts):
            is_long = lengths[lengths > 0] >= TELLING
            firsts = firsts[is_long & (np.minimum.reduceat(spare, firsts) > 0)]
            known = set(tags.tolist()) if len(firsts) else set()
            wrong = [word.rpartition(self.joiner)[2] in known for word in words[firsts].tolist()]
            cause = "items such as {} have more fields than those that the file starts with"
            refuse(block, whole[firsts], np.array(wrong, bool), cause)


def slash(stream: Stream) -> Iterator[Part]:
    if PENN_LAYOUT.search(stream.opening()):
        return stream.parts(_after_last_penn_sentence, _read_penn)
    return _read(stream, "/")


def underscore(stream: Stream) -> Iterator[Part]:
    return _read(stream, "_")


def _read(stream: Stream, joiner: str) -> Iterator[Part]:
    shape = _shape(stream, joiner)
    return stream.parts(after_last_line, shape.read)


def _shape(stream: Stream, joiner: str) -> Shape:
    """A word and a tag, unless every item has more: a lemma, a chunk or an entity."""
    if names := stream.reading.columns:
        roles, width = by_option(names, [])
        return Shape(joiner, width - 1, roles)
    sample = " ".join(stream.opening().split(None, SAMPLE)[:SAMPLE])
    items = re.sub(rf"{joiner}\d\.\d{{3}}(?!\S)", "", sample).split()
    joins = min((item[1:-1].count(joiner) for item in items), default=1)
    rows = [row for item in items if len(row := item.split(joiner)) == joins + 1 and row[0]]
    if joins < 2 or len(rows) < 2:
        return Shape(joiner)
    try:
        roles = by_position(rows, may_be_numbered=False)
    except InputError as error:
        if len(rows) >= FEW_ROWS and "".join(row[1] for row in rows).isupper():
            raise stream.error(str(error)) from None
        return Shape(joiner)  # Every word holds the joiner, as in a list of dates or addresses.
    tags = "".join(row[roles.layers[TAG]] for row in rows)
    if not (
        tags.isupper() or (tags.islower() and (LEMMA in roles.layers or len(rows) > 2 * TELLING))
    ):
        return Shape(joiner)
    if roles.unread:
        stream.note(roles.note)
    return Shape(joiner, joins, roles)


def _read_penn(block: Block) -> Batch:
    block = without_notice(block)
    found = spaced_items(block)
    markup = [match.start() for match in _PENN_MARKUP.finditer(block.text)]
    found = found[~np.isin(found.starts, markup)]
    breaks = [match.start() for match in _PENN_BREAK.finditer(block.text) if not match["between"]]
    bounds = bounds_at(np.array(breaks, np.int64), found.starts)
    return Shape("/").split(block, found, bounds)


def _after_last_penn_sentence(block: Block) -> int:
    # The last break may yet turn out to lie between two chunks.
    ends = [match.end() for match in _PENN_BREAK.finditer(block.text) if not match["between"]]
    return ends[-2] if len(ends) > 1 else 0


def _unescaped(tag: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[0][1:], 16)), tag)


class SlashWriter(Writer):
    joiner = "/"

    def body(self, batch: Batch) -> Pieces:
        ending = annotations(batch, self._escaped, _ESCAPES[BLANK], self.joiner, (" ", "\n"))
        _, places = empty_texts(batch)  # Each gets a line, so that lines stay in step.
        return write_rows([self._words(batch), *ending], ((place, "\n") for place in places))

    def _escaped(self, tags: Strings) -> Strings:
        special = f"[{self.joiner} \xa0]|(?={_ESCAPE.pattern})%"
        text = re.sub(special, lambda found: _ESCAPES[found[0]], tags.terminated())
        return Strings.of_terminated(text)

    def _words(self, batch: Batch) -> Field:
        """Words of several syllables that the tokeniser found are joined, as is usual."""
        forms, ids = word_types(batch), batch.sentences.ids
        spaced = holding(forms, is_space(forms.chars))
        if spaced.any() and (batch.flags is None or batch.misc is not None):
            word = int(spaced[ids].argmax())
            cause = f"holds a space, so as word{self.joiner}TAG it would read as two words"
            raise batch.error(word, f"{forms.item(ids[word])!r} {cause}. Use --to tsv or conllu")
        return field(rewritten(forms, spaced, lambda form: "_".join(form.split())), ids)


class UnderscoreWriter(SlashWriter):
    joiner = "_"
