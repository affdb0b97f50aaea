"""Writing CoNLL-U: afresh, or by filling in the CoNLL-U that was read."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from tagger.formats.batch import Batch
from tagger.formats.conllu import LAYER_COLUMNS, NO_SPACE
from tagger.formats.fields import holding, rewritten
from tagger.formats.quoting import as_cell, distinct_names
from tagger.formats.row_writer import (
    after,
    choose,
    concatenated,
    constant,
    integers,
    joined,
    only_at,
    probabilities,
)
from tagger.formats.writer import Writer
from tagger.layers import BLANK, TAGSETS
from tagger.runtime.arrays import Ints, owners
from tagger.text.characters import is_space
from tagger.text.strings import Strings, interleave

_OUR_KEYS = re.compile(r"(Confidence|Guessed)=")


class ConlluWriter(Writer):
    is_new_source = True
    _tail = "\n\n"  # The end of what was last copied.

    def header(self) -> str:
        """A file that was copied may lack the blank line that keeps it apart from the next."""
        missing = 2 - len(self._tail) + len(self._tail.rstrip("\n"))
        self.is_new_source, self._tail = True, "\n\n"
        return "\n" * missing

    def body(self, tagged: Batch) -> Iterator[str]:
        batch = tagged
        for column in (tagged.layers[layer] for layer in TAGSETS if layer in tagged.layers):
            spaced = holding(names := Strings.of(column.names), is_space(names.chars))
            if spaced.any() and len(words := np.flatnonzero(spaced[column.ids])):
                name = column.names[column.ids[words[0]]]
                cause = f"the tag {name!r} holds a space, which CoNLL-U forbids. Use --to tsv"
                raise batch.error(int(words[0]), cause)
        if batch.misc is not None:
            text = _filled_in(tagged, batch.misc)
            self._tail = (self._tail + text[-4:].replace("\r", ""))[-2:]
            yield text
            return
        spelling = _Spelling(batch)
        columns = [
            only_at(self._comments(batch, spelling), batch.firsts, len(batch.words)),
            *_rows(tagged, spelling),
        ]
        self.is_new_source &= not len(batch.words)
        yield from (unicodedata.normalize("NFC", own) for own in joined(columns))

    def _comments(self, batch: Batch, spelling: _Spelling) -> Strings:
        """[sentence]"""
        firsts = batch.firsts
        documents = self._documents(batch)
        opens = batch.record_bounds[:-1] if batch.records or self.is_new_source else firsts[:0]
        is_paragraph = np.isin(firsts, batch.paragraphs)
        return concatenated(
            [
                choose(
                    ["", *documents], np.isin(firsts, opens) * (batch.record_numbers[firsts] + 1)
                ),
                choose(["# sent_id = ", "# newpar\n# sent_id = "], is_paragraph),
                *integers(np.arange(len(firsts)) + self.sentences + 1, "\n# text = "),
                spelling.texts(),
            ]
        )

    def _documents(self, batch: Batch) -> list[str]:
        """[record] The comments that open it. Input that has no records is one document."""
        source = _on_one_line(self.source)
        if not batch.records:
            return [f"# newdoc id = {source}\n" if self.several else "# newdoc\n"]
        start = "# newdoc\n" + f"# meta::source = {source}\n" * self.several
        ours, documents = ("source",) * self.several, []
        for fields in batch.records.fields:
            names = distinct_names(tuple(map(_on_one_line, fields)), ours)
            pairs = zip(names, map(as_cell, fields.values()), strict=True)
            documents.append(
                start + "".join(f"# meta::{k} = {_on_one_line(v)}\n" for k, v in pairs)
            )
        return documents


class _Spelling:
    """How the words of a batch stand in its text."""

    def __init__(self, batch: Batch) -> None:
        self.batch, count = batch, len(batch.words)
        self.joined = batch.joined
        self.spaced = batch.spaced
        self.opens_range = np.append(self.joined[1:], False)[:count] & ~self.joined
        self.forms = batch.words  # [word] Its token, for the first word of each.
        if self.opens_range.any():
            spans = concatenated([batch.surface[self.opens_range]])
            spans = rewritten(spans, holding(spans, is_space(spans.chars)), _on_one_line)
            self.forms = batch.words.merged(self.opens_range, spans)

    def texts(self) -> Strings:
        """[sentence] Its tokens, with single spaces where it had white space, and a line end."""
        batch, forms = self.batch, self.forms
        shown = Strings(forms.chars, forms.starts, np.where(self.joined, forms.starts, forms.ends))
        is_spaced = self.spaced & ~np.append(self.joined[1:], False)[: len(forms)]
        gaps = choose(["", " ", "\n"], np.where(batch.flag(batch.lasts), 2, is_spaced))
        words = concatenated([shown, gaps])
        return Strings(words.chars, words.starts[batch.firsts], words.ends[batch.lasts])


def _rows(tagged: Batch, spelling: _Spelling) -> list[Strings]:
    batch, count = tagged, len(tagged.words)
    numbers = np.arange(count) - batch.bounds[owners(batch.bounds)] + 1
    columns = [*integers(numbers, "\t"), batch.words]
    if spelling.opens_range.any():
        columns.insert(0, _range_lines(spelling, numbers))
    for layer in LAYER_COLUMNS:
        found = tagged.layers.get(layer)
        columns.append(after("\t", found) if found else constant("\t" + BLANK, count))
    touches = ~spelling.spaced & ~spelling.joined & ~spelling.opens_range
    unparsed, is_last = f"\t{BLANK}" * 3 + "\t", batch.flag(batch.lasts)
    if tagged.confidence is None:
        endings = [unparsed + misc + end for misc in (BLANK, NO_SPACE) for end in ("\n", "\n\n")]
        return [*columns, choose(endings, 2 * touches + is_last)]
    misc = choose([unparsed, f"{unparsed}{NO_SPACE}|"], touches)
    return [*columns, misc, *_doubt(tagged), choose(["\n", "\n\n"], is_last)]


def _range_lines(spelling: _Spelling, numbers: Ints) -> Strings:
    """[word] The line of the multiword token that it opens, if it does."""
    firsts = np.flatnonzero(spelling.opens_range)
    token_starts = np.append(np.flatnonzero(~spelling.joined), len(numbers))
    lasts = token_starts[np.searchsorted(token_starts, firsts, side="right")] - 1
    endings = [f"\t{BLANK}" * 7 + f"\t{misc}\n" for misc in (NO_SPACE, BLANK)]
    lines = [
        *integers(numbers[firsts], "-"),
        *integers(numbers[lasts], "\t"),
        spelling.forms[firsts],
        choose(endings, spelling.spaced[lasts]),
    ]
    return only_at(concatenated(lines), firsts, len(numbers))


def _filled_in(tagged: Batch, misc: Strings) -> str:
    """The input, changed only in the columns that we have something for."""
    batch = tagged
    changes = [
        (batch.given[layer], [tagged.layers[layer].strings()])
        for layer in LAYER_COLUMNS
        if layer in tagged.layers
    ]
    if tagged.confidence is not None:
        changes.append((misc, [rewritten(misc, misc.lengths > 0, _other_keys), *_doubt(tagged)]))
    copied_to = np.concatenate([[0], changes[-1][0].ends])
    columns, start = [], copied_to[:-1]
    for old, new in changes:
        columns += [Strings(old.chars, start, old.starts), *new]
        start = old.ends
    return interleave(columns) + batch.block.text[copied_to[-1] :]


def _other_keys(misc: str) -> str:
    """What a MISC column keeps before a new confidence."""
    return "".join(
        f"{own}|" for own in misc.split("|") if own != BLANK and not _OUR_KEYS.match(own)
    )


def _doubt(tagged: Batch) -> list[Strings]:
    assert tagged.confidence is not None
    guessed = choose(["", "|Guessed=Yes"], tagged.guessed)
    return [probabilities(tagged.confidence, "Confidence="), guessed]


def _on_one_line(text: str) -> str:
    return " ".join(text.split())
