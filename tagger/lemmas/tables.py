"""Lemma counts in a form that kernels can search, and applying an edit script to a word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagger.lemmas.counts import LemmaCounts, LemmaTag
from tagger.lemmas.edits import KEEP_CASE, LOWER_CASE, TITLE_CASE
from tagger.model.counts import Numbering
from tagger.model.dictionary import (
    Dictionary,
    Listing,
    has_words,
    listed_lemmas,
    look_up,
    new_listing,
)
from tagger.model.vocabulary import is_capitalised, word_keys
from tagger.runtime.arrays import Chars, Flags, Floats, IntMatrix, Ints, offsets
from tagger.runtime.hashing import (
    MISSING,
    SEED,
    Index,
    build_index,
    distinct,
    hash_span,
    mix,
    mixed,
)
from tagger.runtime.kernels import helper, kernel
from tagger.text.characters import kind_of, lower_case_at, upper_case
from tagger.text.strings import Strings

UNCHANGED = 0  # The replacement of nothing by nothing.
WORD_CLASS, DETAILS = 0, 1  # The two hashes of a tag.
ANY_CASE = 1  # Mixed into the hash of a word in lower case, when it stands for all its spellings.
HABITUAL_TYPO = 2  # A misspelling that is this common, such as "recieve", keeps its lemma.
TRUSTED_SHARE, DOUBT = 0.9, 0.2  # The doubt counts as so many words that disagree.


class Replacements(NamedTuple):
    """Replacements of words' starts, or ends. Those of one old text adjoin, the commonest first."""

    olds: Index  # In lower case, and an ending backwards.
    bounds: Ints  # [old + 1]
    counts: Ints  # [replacement] How many words and tags take it.
    old_lengths: Ints  # [replacement]
    new_bounds: Ints  # [replacement + 1], into `new_chars`
    new_chars: Chars


class Affixes(NamedTuple):
    starts: Replacements
    ends: Replacements


class KnownLemmas(NamedTuple):
    keys: Index
    counts: Ints


class LemmaTables(NamedTuple):
    affixes: Affixes
    seen: Index  # Words with tags, hashed together,
    seen_edits: IntMatrix  # and the commonest edit of each: its case, start and end.
    # How many words have each lemma: in all, in each word class, and with each listed lemma.
    lemmas: KnownLemmas
    lists_lemmas: bool  # Then a lemma that is not known is probably no word.
    dictionary: Dictionary
    trusted: Index  # The kinds of entry whose lemmas the corpus nearly always agrees with.


class Rows(NamedTuple):
    """The rows of `LemmaCounts`, for kernels."""

    chars: Chars
    starts: Ints
    ends: Ints
    tags: IntMatrix  # [row, WORD_CLASS or DETAILS]
    edits: IntMatrix  # [row] Its case, start and end.
    lemma_keys: Ints  # [row] The hash of its lemma.


def tag_keys(tags: Sequence[LemmaTag]) -> IntMatrix:
    """[tag, WORD_CLASS or DETAILS] The hash of its word class, and that of all of it."""
    classes, details = (Strings.of(names).keys() for names in zip(*tags, strict=True))
    return np.stack([classes, mixed(classes, details)], axis=1)


def build_tables(counts: LemmaCounts, dictionary: Dictionary) -> tuple[LemmaTables, Rows]:
    """What the lemmatiser searches, and the rows that its weights are trained on."""
    uses = np.bincount(counts.row_edits, counts.regular(), len(counts.edits))
    starts, start_of = _replacements([edit[1:3] for edit in counts.edits], uses, 1)
    ends, end_of = _replacements([edit[3:5] for edit in counts.edits], uses, -1)
    edits = np.stack([[edit.case for edit in counts.edits], start_of, end_of], axis=1)
    words, affixes = Strings.of(counts.words), Affixes(starts, ends)
    tags, lemma_keys = tag_keys(counts.tags)[counts.row_tags], np.empty(len(words), np.int64)
    rows = Rows(words.chars, words.starts, words.ends, tags, edits[counts.row_edits], lemma_keys)
    _hash_lemmas(affixes, rows, np.empty(words.lengths.max() + longest_growth(affixes), np.uint32))
    keys = word_keys(counts.words)
    seen = _seen(counts, rows, keys.exact, keys.folded)
    known = _known_lemmas(counts, rows, keys.folded, dictionary)
    trusted = _trusted_kinds(counts, rows, dictionary)
    return LemmaTables(affixes, *seen, known, bool(counts.listed), dictionary, trusted), rows


def longest_growth(affixes: Affixes) -> int:
    """The most characters that a script can add to a word."""
    return sum(int(np.diff(side.new_bounds).max()) for side in affixes)


def _replacements(
    pairs: list[tuple[str, ...]], uses: Floats, step: int
) -> tuple[Replacements, Ints]:
    """The table of these pairs of an old and a new text, and the number of each pair in it.

    `uses` is [pair]. `step` is 1 for starts, and -1 for ends, which are read backwards.
    """
    numbers = Numbering[tuple[str, ...]]({("", ""): UNCHANGED})
    pair_numbers = numbers.of(pairs)
    totals = np.bincount(pair_numbers, uses, len(numbers)).astype(np.int64)
    totals[UNCHANGED] = totals.sum() + 1
    olds, news = zip(*numbers, strict=True)
    keys = word_keys([old[::step] for old in olds]).folded
    firsts, old_numbers = distinct(keys)
    order = np.lexsort((-totals, old_numbers))
    new = Strings.of([news[number] for number in order.tolist()])
    lengths = np.array([*map(len, olds)])[order]
    by_old = build_index(keys[firsts]), offsets(np.bincount(old_numbers))
    table = Replacements(*by_old, totals[order], lengths, offsets(new.lengths), new.chars)
    return table, np.argsort(order)[pair_numbers]


def _seen(counts: LemmaCounts, rows: Rows, exact: Ints, folded: Ints) -> tuple[Index, IntMatrix]:
    """The commonest script of each word: as spelt or in any case, with its tag or word class."""
    # A script that keeps the case of one spelling must give that case to the others.
    kept = [
        LOWER_CASE if w.islower() else TITLE_CASE if w.istitle() else KEEP_CASE
        for w in counts.words
    ]
    for_any_case = rows.edits.copy()
    for_any_case[:, 0] = np.where(rows.edits[:, 0] == KEEP_CASE, kept, rows.edits[:, 0])
    spellings = exact, mixed(folded, ANY_CASE)
    keys = np.concatenate([mixed(word, tag) for tag in rows.tags.T for word in spellings])
    edits = np.concatenate([rows.edits, for_any_case] * 2)
    trusted = np.tile(~_rare_typos(counts, folded, rows.lemma_keys), 4)
    keys, edits, weights = keys[trusted], edits[trusted], np.tile(counts.counts, 4)[trusted]
    firsts, choices = distinct(mixed(mixed(mixed(keys, edits[:, 0]), edits[:, 1]), edits[:, 2]))
    ranked = firsts[np.argsort(-np.bincount(choices, weights), kind="stable")]
    best = ranked[distinct(keys[ranked])[0]]
    return build_index(keys[best]), edits[best]


def _rare_typos(counts: LemmaCounts, words: Ints, lemmas: Ints) -> Flags:
    """[row] Whether it is a one-off typo. What its writer meant says nothing of the word."""
    _, pairs = distinct(mixed(words, lemmas))
    return counts.typos() & (np.bincount(pairs, counts.counts)[pairs] < HABITUAL_TYPO)


def _known_lemmas(
    counts: LemmaCounts, rows: Rows, folded: Ints, dictionary: Dictionary
) -> KnownLemmas:
    lemmas, classes = rows.lemma_keys, rows.tags[:, WORD_CLASS]
    types, _ = distinct(mixed(mixed(folded, lemmas), classes))
    keys = [lemmas[types], mixed(lemmas, classes)[types]]
    listed, listed_keys = listed_lemmas(
        dictionary, Strings(rows.chars, rows.starts, rows.ends)[types]
    )
    keys.append(mixed(lemmas[types][listed], listed_keys))
    for word_class, words in counts.listed.items():
        hashes = Strings.of(words).keys()
        keys += [hashes, mixed(hashes, tag_keys([(word_class, "")])[0, WORD_CLASS])]
    firsts, inverse = distinct(every := np.concatenate(keys))
    return KnownLemmas(build_index(every[firsts]), np.bincount(inverse))


def _trusted_kinds(counts: LemmaCounts, rows: Rows, dictionary: Dictionary) -> Index:
    kinds, agrees = np.full(len(rows.starts), MISSING), np.zeros(len(rows.starts), bool)
    if has_words(dictionary):
        _compare_lemmas(dictionary, rows, new_listing(), kinds, agrees)
    used = (kinds != MISSING) & counts.regular()
    firsts, inverse = distinct(kinds[used])
    shares = np.bincount(inverse, agrees[used]) / (np.bincount(inverse) + DOUBT)
    return build_index(kinds[used][firsts][shares >= TRUSTED_SHARE])


@kernel
def _compare_lemmas(
    dictionary: Dictionary, rows: Rows, listing: Listing, kinds: Ints, agrees: Flags
) -> None:
    for row in range(len(kinds)):
        word = rows.chars[rows.starts[row] : rows.ends[row]]
        how, listed, _ = look_up(dictionary, word, listing)
        kinds[row] = kind_of_entry(listing, how, listed, word, rows.tags[row])
        if kinds[row] != MISSING:
            key = hash_span(SEED, listing.lemmas[0], 0, listing.lengths[0])
            agrees[row] = key == rows.lemma_keys[row]


@helper
def kind_of_entry(listing: Listing, how: int, listed: int, word: Chars, tag: Ints) -> int:
    """A hash of a listed word's class, edit and capitals; or MISSING, unless it has one lemma."""
    if listed != 1:
        return MISSING
    kinds = 0
    for char in word[1:]:
        kinds |= kind_of(char)
    cases = is_capitalised(word) << 1 | is_capitalised(listing.lemmas[0])
    return mix(mix(tag[WORD_CLASS], listing.edits[0]), (kinds << 3 | how) << 2 | cases)


@kernel
def _hash_lemmas(affixes: Affixes, rows: Rows, lemma: Chars) -> None:
    for row, edit in enumerate(rows.edits):
        word = rows.chars[rows.starts[row] : rows.ends[row]]
        size = make_edit(affixes, word, edit[0], edit[1], edit[2], lemma)
        rows.lemma_keys[row] = hash_span(SEED, lemma, 0, size)


@helper
def make_edit(affixes: Affixes, word: Chars, case: int, start: int, end: int, out: Chars) -> int:
    """Write the lemma to `out`, and return its length."""
    size = _append(affixes.starts, start, out, 0)
    first, last = affixes.starts.old_lengths[start], len(word) - affixes.ends.old_lengths[end]
    for place in range(first, last):
        char = word[place] if case == KEEP_CASE else lower_case_at(word, place)
        out[size] = upper_case(char) if case == TITLE_CASE and not place else char
        size += 1
    return _append(affixes.ends, end, out, size)


@helper
def _append(table: Replacements, replacement: int, out: Chars, size: int) -> int:
    for place in range(table.new_bounds[replacement], table.new_bounds[replacement + 1]):
        out[size] = table.new_chars[place]
        size += 1
    return size
