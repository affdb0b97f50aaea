"""From the entries of a dictionary to its tables, and back."""

import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from tagger import limits
from tagger.model.counts import Numbering
from tagger.model.dictionary import (
    ANALYSIS,
    EDIT,
    NO_EDIT,
    PARADIGM_EDITS,
    Dictionary,
    StoredDictionary,
)
from tagger.model.vocabulary import word_keys
from tagger.runtime.arrays import Array, Chars, IntMatrix, Ints, offsets, owners
from tagger.runtime.hashing import SEED, Index, build_index, distinct, hash_span, mix, mixed
from tagger.runtime.kernels import kernel
from tagger.runtime.named_tuples import for_kernels
from tagger.text.alphabet import any_alphabet
from tagger.text.automaton import LONGEST_WORD, build_automaton, listed_words
from tagger.text.characters import code_points
from tagger.text.normalising import standard_characters
from tagger.text.strings import SEPARATOR, Strings, common_substring, interleave

MOST_LABEL_FEATURES = 12
_PIECE = re.compile(r"[^\s|;,:.=]+(?:=[^\s|;]+)?")


def build_dictionary(
    forms: Sequence[str],
    lemmas: Sequence[str],
    labels: Sequence[str],
    earlier: StoredDictionary | None = None,
) -> StoredDictionary:
    """Those of an `earlier` one, and these entries. A lemma or a label may be empty."""
    if earlier:
        old = entries_of(earlier)
        forms, lemmas, labels = (
            [*a, *b] for a, b in zip(old, (forms, lemmas, labels), strict=True)
        )
    numbering = Numbering[str]({"": 0})
    label_numbers = numbering.of(labels)
    form_spans, lemma_spans = (
        Strings.of_terminated(standard_characters(SEPARATOR.join(column) + SEPARATOR))
        for column in (forms, lemmas)
    )
    fit = np.maximum(form_spans.lengths, lemma_spans.lengths) <= LONGEST_WORD
    form_spans, lemma_spans, label_numbers = form_spans[fit], lemma_spans[fit], label_numbers[fit]
    edits, new_chars, edit_numbers = _edits(form_spans, lemma_spans)
    keys, analysis_numbers = np.unique_inverse(edit_numbers << 32 | label_numbers)
    analyses = np.empty(len(keys), ANALYSIS)
    analyses["edit"], analyses["label"] = np.divmod(keys, 2**32)
    has_lemma = edit_numbers != NO_EDIT
    label_bounds, label_features = _label_features([*numbering])
    tables = Dictionary(
        any_alphabet(),
        build_automaton(form_spans, analysis_numbers),
        analyses,
        edits,
        new_chars,
        label_bounds,
        label_features,
        *_paradigms(word_keys(lemma_spans[has_lemma]).folded, edit_numbers[has_lemma]),
    )
    return StoredDictionary(for_kernels(tables), [*numbering])


def entries_of(stored: StoredDictionary) -> tuple[list[str], list[str], list[str]]:
    """The columns of forms, lemmas and labels."""
    tables = stored.tables
    forms, numbers = listed_words(tables.forms, 4 * limits.DICTIONARY_ROWS)
    analyses = tables.analyses[numbers]
    start_cut, end_cut, first, middle, last = (
        tables.edits[name].astype(np.int64)[analyses["edit"]] for name in EDIT.names or ()
    )
    starts = np.minimum(forms.starts + start_cut, forms.ends)
    ends = np.where(analyses["edit"] == NO_EDIT, starts, np.maximum(forms.ends - end_cut, starts))
    new = tables.new_chars
    parts = (
        Strings(new, first, middle),
        Strings(forms.chars, starts, ends),
        Strings(new, middle, last),
    )
    labels = [*map(stored.labels.__getitem__, analyses["label"].tolist())]
    return forms.tolist(), interleave(parts, gap=1).split(SEPARATOR)[:-1], labels


def _edits(forms: Strings, lemmas: Strings) -> tuple[Array, Chars, Ints]:
    """The distinct edits from the shortest, the characters that they add, and each entry's."""
    stems, keys = np.empty((len(forms), 3), np.int64), np.empty(len(forms), np.int64)
    _align(*forms.contiguous(), *lemmas.contiguous(), stems, keys)
    firsts, inverse = distinct(keys)
    (start, place, size), lengths = stems[firsts].T, forms.lengths[firsts]
    order = np.lexsort((keys[firsts], lengths + lemmas.lengths[firsts] - 2 * size))
    numbers = np.empty(len(order), np.int64)
    numbers[order] = 1 + np.arange(len(order))
    lemma = lemmas[firsts[order]]
    new_starts = Strings(lemma.chars, lemma.starts, lemma.starts + place[order])
    new_ends = Strings(lemma.chars, new_starts.ends + size[order], lemma.ends)
    bounds = offsets(new_starts.lengths + new_ends.lengths)
    edits = np.zeros(1 + len(order), EDIT)
    rest = edits[1:]
    rest["start_cut"], rest["end_cut"] = start[order], (lengths - start - size)[order]
    rest["first"], rest["middle"], rest["last"] = (
        bounds[:-1],
        bounds[:-1] + new_starts.lengths,
        bounds[1:],
    )
    new_chars = code_points(interleave([new_starts, new_ends]))
    return edits, new_chars, np.where(lemmas.lengths, numbers[inverse], NO_EDIT)


@kernel
def _align(
    forms: Chars,
    form_starts: Ints,
    form_ends: Ints,
    lemmas: Chars,
    lemma_starts: Ints,
    lemma_ends: Ints,
    stems: IntMatrix,
    keys: Ints,
) -> None:
    """Fill in each entry's `common_substring`, and the hash of all that is outside it."""
    for entry in range(len(keys)):
        form = forms[form_starts[entry] : form_ends[entry]]
        lemma = lemmas[lemma_starts[entry] : lemma_ends[entry]]
        start, place, size = common_substring(form, lemma)
        stems[entry, 0], stems[entry, 1], stems[entry, 2] = start, place, size
        key = mix(SEED, len(lemma) > 0)
        if len(lemma):
            key = hash_span(mix(hash_span(key, form, 0, start), -1), form, start + size, len(form))
            key = hash_span(mix(key, -1), lemma, 0, place)
            key = hash_span(mix(key, -1), lemma, place + size, len(lemma))
        keys[entry] = key


def _label_features(labels: list[str]) -> tuple[Ints, Ints]:
    """A label of one piece, such as `Ncmsn`, is taken to have a feature at each position."""
    rows = []
    for label in labels:
        pieces: list[object] = [*_PIECE.findall(label)]
        if len(pieces) == 1:
            pieces = [(label[0], *position) for position in enumerate(label)]
        rows.append([(label,), *pieces][:MOST_LABEL_FEATURES])
    return offsets([*map(len, rows)]), Numbering[object]().of(chain.from_iterable(rows))


def _paradigms(lemma_keys: Ints, edits: Ints) -> tuple[Index, Ints, IntMatrix]:
    """The index of lemmas, the paradigm of each, and those. The arguments are [entry]."""
    firsts, lemmas = distinct(lemma_keys)
    # With counts, NumPy sorts. Its hashing is many times slower.
    lemmas, edits = np.divmod(np.unique(lemmas << 32 | edits, return_counts=True)[0], 2**32)
    sizes = np.bincount(lemmas)
    bounds = offsets(sizes)
    ranks = np.arange(len(lemmas)) - bounds[owners(bounds)]
    rows, kept = np.zeros((len(sizes), 1 + PARADIGM_EDITS), np.int64), ranks < PARADIGM_EDITS
    rows[:, 0], rows[lemmas[kept], 1 + ranks[kept]] = np.rint(2 * np.log2(sizes)), edits[kept]
    keys = np.full(len(rows), SEED)
    for column in rows.T:
        keys = mixed(keys, column)
    different, paradigms = distinct(keys)
    return build_index(lemma_keys[firsts]), paradigms, rows[different]
