"""Writing CoNLL-U: afresh, or by filling in the CoNLL-U that was read."""

import re
from functools import partial
from unicodedata import is_normalized, normalize

import numpy as np
import regex

from tagger.formats.batch import Batch
from tagger.formats.conllu import FORM, MISC, NO_SPACE
from tagger.formats.fields import holding, rewritten
from tagger.formats.quoting import as_cell, distinct_names
from tagger.formats.row_writer import (
    Field,
    choice,
    constant,
    field,
    integers,
    joined,
    only_at,
    overlaid,
    probabilities,
    write_rows,
)
from tagger.formats.writer import IN_ORDER, Pieces, Writer, layer, word_types
from tagger.layers import BLANK, CONLLU_COLUMNS, TAGSETS
from tagger.text.characters import is_space, to_text
from tagger.text.strings import Strings

_OUR_KEYS = re.compile(r"(Confidence|Guessed)=")
_COMBINING = regex.compile(r"[\p{NFC_QC=Maybe}\P{ccc=0}]")  # NFC may join it to what precedes it.
_FIRST_COMBINING = 0x300
_NO_VALUE = "\t" + BLANK
_nfc = partial(normalize, "NFC")


class ConlluWriter(Writer):
    def open(self) -> None:
        super().open()
        self._is_new_source, self._tail = True, "\n\n"  # The end of what was last copied.

    def begin(self, source: str) -> bytes:
        """A file that was copied may lack the blank line that keeps it apart from the next."""
        missing = 2 - len(self._tail) + len(self._tail.rstrip("\n"))
        self._is_new_source, self._tail = True, "\n\n"
        return super().begin(source) + b"\n" * missing

    def body(self, batch: Batch) -> Pieces:
        _refuse_spaces_in_tags(batch)
        if batch.misc is not None:
            yield from _filled_in(batch, batch.misc)
            self._tail = (self._tail + batch.block.text[-4:].replace("\r", ""))[-2:]
            return
        firsts, documents = batch.firsts, self._documents(batch)
        rows, texts = _rows_and_texts(batch)
        is_paragraph = batch.flag(batch.paragraphs)[firsts]
        yield IN_ORDER
        comments = [
            *[documents] * bool(batch.records or self._is_new_source),
            choice(["# sent_id = ", "# newpar\n# sent_id = "], is_paragraph),
            *integers(np.arange(len(firsts)) + self.sentences + 1, "\n# text = "),
            texts,
        ]
        self._is_new_source &= not len(batch)
        yield from write_rows([only_at(firsts, joined(comments), len(batch)), *rows])

    def _documents(self, batch: Batch) -> Field:
        """[sentence] The comments of the record that it opens. Other input is as one record."""
        source = _on_one_line(batch.block.source)
        comments = [f"# newdoc id = {source}\n" if self.several else "# newdoc\n"]
        if batch.records:
            start = "# newdoc\n" + f"# meta::source = {source}\n" * self.several
            ours, comments = ("source",) * self.several, []
            for record in batch.records.fields:
                names = distinct_names(tuple(map(_on_one_line, record)), ours)
                pairs = zip(names, map(as_cell, record.values()), strict=True)
                lines = (f"# meta::{name} = {_on_one_line(cell)}\n" for name, cell in pairs)
                comments.append(start + "".join(lines))
        firsts, bounds = batch.firsts, batch.record_bounds
        numbers = bounds.searchsorted(firsts, "right")  # From 1.
        opens_record = bounds[numbers - 1] == firsts
        return field(_composed(Strings.of(["", *comments])), numbers * opens_record)


def _refuse_spaces_in_tags(batch: Batch) -> None:
    for names, ids in (batch.layers[tagset] for tagset in TAGSETS if tagset in batch.layers):
        spaced = holding(strings := Strings.of(names), is_space(strings.chars))
        if spaced.any() and len(words := np.flatnonzero(spaced[ids])):
            cause = f"the tag {names[ids[words[0]]]!r} holds a space, which CoNLL-U forbids"
            raise batch.error(int(words[0]), f"{cause}. Use --to tsv")


def _rows_and_texts(batch: Batch) -> tuple[list[Field], Field]:
    """The template of the words' lines; and for each sentence, the rest of its `# text` line."""
    is_joined, is_spaced, is_last = batch.joined, batch.spaced, batch.flag(batch.lasts)
    goes_on = np.roll(is_joined, -1)  # The next word is in the same token.
    numbers = np.arange(1, len(batch) + 1) - np.repeat(batch.bounds[:-1], np.diff(batch.bounds))
    types = _composed(word_types(batch))
    forms = shown = field(types, batch.sentences.ids)
    rows = [*integers(numbers, "\t"), forms]
    if is_joined.any():
        opens, closes = np.flatnonzero(goes_on & ~is_joined), np.flatnonzero(is_joined & ~goes_on)
        distinct, ids = batch.surface[opens].distinct()
        tokens = field(Strings.of([*map(_nfc, map(_on_one_line, distinct.tolist()))]), ids)
        endings = [_NO_VALUE * (MISC - FORM - 1) + f"\t{misc}\n" for misc in (NO_SPACE, BLANK)]
        span = [*integers(numbers[opens], "-"), *integers(numbers[closes], "\t")]
        range_lines = joined([*span, tokens, choice(endings, is_spaced[closes])])
        rows.insert(0, only_at(opens, range_lines, len(batch)))
        parts = np.flatnonzero(is_joined)
        shown = overlaid(overlaid(forms, opens, tokens), parts, constant("", len(parts)))
    done = FORM
    for name, column in CONLLU_COLUMNS.items():
        if name in batch.layers:
            before = _NO_VALUE * (column - done - 1) + "\t"
            rows.append(layer(batch.layers[name], before, _composed))
            done = column
    rest, touches = _NO_VALUE * (MISC - done - 1) + "\t", ~(is_spaced | is_joined | goes_on)
    if batch.confidence is None:
        endings = [rest + misc + end for misc in (BLANK, NO_SPACE) for end in ("\n", "\n\n")]
        rows.append(choice(endings, 2 * touches + is_last))
    else:
        misc = choice([rest, f"{rest}{NO_SPACE}|"], touches)
        rows += [misc, *_confidence(batch), choice(["\n", "\n\n"], is_last)]
    gaps = choice(["", " ", "\n", "\n"], 2 * is_last + (is_spaced & ~goes_on))
    texts = joined([shown, gaps]).grouped(np.append(batch.firsts, len(batch)))
    initials = types.chars.take(types.starts[types.lengths > 0])
    if _COMBINING.search(to_text(initials[initials >= _FIRST_COMBINING])):
        texts = field(_composed(Strings.of(texts.tolist())))
    return rows, texts


def _filled_in(batch: Batch, misc: Strings) -> Pieces:
    """The input, changed only in the columns that we have something for."""
    changes = [
        (batch.given[name], [layer(batch.layers[name], "")])
        for name in CONLLU_COLUMNS
        if name in batch.layers
    ]
    if batch.confidence is not None:
        distinct, ids = misc.distinct()
        kept = field(rewritten(distinct, distinct.lengths > 0, _other_keys), ids)
        changes.append((misc, [kept, *_confidence(batch)]))
    copied_to = np.concatenate([[0], changes[-1][0].ends])
    template, start = [], copied_to[:-1]
    for old, new in changes:
        template += [field(Strings(old.chars, start, old.starts)), *new]
        start = old.ends
    yield from write_rows(template)
    yield batch.block.text[copied_to[-1] :].encode(errors="backslashreplace")


def _other_keys(misc: str) -> str:
    """What a MISC column keeps before a new confidence."""
    pairs = misc.split("|")
    return "".join(f"{pair}|" for pair in pairs if pair != BLANK and not _OUR_KEYS.match(pair))


def _confidence(batch: Batch) -> list[Field]:
    assert batch.confidence is not None
    guessed = choice(["", "|Guessed=Yes"], batch.guessed)
    return [probabilities(batch.confidence, "Confidence="), guessed]


def _composed(names: Strings) -> Strings:
    """In NFC, as UD requires. If their characters end to end are, then so is each."""
    if is_normalized("NFC", text := to_text(names.chars)):
        return names
    spans = map(slice, names.starts.tolist(), names.ends.tolist(), strict=True)
    return Strings.of([_nfc(text[span]) for span in spans])


def _on_one_line(text: str) -> str:
    return " ".join(text.split())
