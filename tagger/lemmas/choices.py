"""The edit scripts that an unseen word could take, each with its features for a log-linear model.

A *choice* is a change of case, a replacement of the word's start and a replacement of its end; or
else a lemma from the dictionary. Features are hashed to places in one table of weights, alike in
training and in tagging.
"""

from typing import Annotated, NamedTuple

import numpy as np

from tagger.lemmas.edits import KEEP_CASE, LONGEST_WORD, LOWER_CASE, TITLE_CASE
from tagger.lemmas.tables import (
    DETAILS,
    UNCHANGED,
    WORD_CLASS,
    KnownLemmas,
    LemmaTables,
    Replacements,
    make_edit,
)
from tagger.model.dictionary import (
    MOST_LEMMAS,
    NO_EDIT,
    Listing,
    has_words,
    inflection_class,
    look_up,
    new_listing,
    paradigm_of,
)
from tagger.model.vocabulary import hash_folded
from tagger.runtime.arrays import Array, Chars, Float32s, IntMatrix, Ints
from tagger.runtime.hashing import MISSING, SEED, find, hash_span, home_of, mix
from tagger.runtime.kernels import helper
from tagger.text.characters import DIGIT, LOWER, UPPER, kind_of, lower_case, lower_case_at

MOST_ENDS, MOST_STARTS, MOST_CHOICES = 96, 6, 512
ENDS_OF_ONE_TEXT, STARTS_OF_ONE_TEXT = 24, 3  # The most replacements to try for one old text.
# A short replacement fits very many words, so it must be commoner than annotation errors are.
WORDS_PER_ERROR = 10_000
LONGEST_AFFIX = 16
CONTEXT, CLASS_CONTEXT, LEMMA_ENDING = 6, 3, 4  # In letters.
END_FEATURES, OTHER_FEATURES = 4 + CONTEXT + CLASS_CONTEXT, 11 + LEMMA_ENDING
NO_CASE, MIXED_CASE = 3, 4  # Shapes of a word, beside LOWER_CASE and TITLE_CASE.
LISTED = 3  # In place of a case: the choice is one of the dictionary's lemmas.
LISTING_FEATURES = 10
UNLISTED, DIFFERENT, SAME_BUT_CASE, SAME = range(4)  # A lemma, against the dictionary's.
MARGIN, LISTED_MARGIN = 3.5, 2.0  # An ending that scores so far below the best is not tried.


class Choices(NamedTuple):
    """The choices of one word, as `list_choices` fills them in."""

    starts: Ints  # The replacements that fit its start,
    ends: Ints  # and those that fit its end.
    end_features: Annotated[Array, np.uint32, 2]  # [end, feature]
    end_scores: Float32s
    edits: IntMatrix  # [choice] Its case, its start, and its place among the `ends`.
    features: Annotated[Array, np.uint32, 2]  # [choice, feature] Those beyond its end's.
    listing_features: Annotated[Array, np.uint32, 2]  # [choice, feature] With a dictionary.
    scores: Float32s  # [choice]
    lemma_keys: Ints  # [choice] The hash of the lemma that it gives.
    endings: Ints  # [length] The hash of each ending of the word.
    lemma: Chars  # Working space for spelling one lemma.
    listing: Listing


class HeldOut(NamedTuple):
    """The row that is being trained on must not count as evidence for itself."""

    start: int
    end: int
    lemma_key: int


def new_choices(longest_growth: int) -> Choices:
    return Choices(
        np.empty(MOST_STARTS, np.int64),
        np.empty(MOST_ENDS + 1, np.int64),
        np.empty((MOST_ENDS + 1, END_FEATURES), np.uint32),
        np.empty(MOST_ENDS + 1, np.float32),
        np.empty((MOST_CHOICES, 3), np.int64),
        np.empty((MOST_CHOICES, OTHER_FEATURES), np.uint32),
        np.empty((MOST_CHOICES, LISTING_FEATURES), np.uint32),
        np.empty(MOST_CHOICES, np.float32),
        np.empty(MOST_CHOICES, np.int64),
        np.empty(LONGEST_WORD + 1, np.int64),
        np.empty(2 * LONGEST_WORD + longest_growth, np.uint32),
        new_listing(),
    )


@helper
def look_up_lemmas(tables: LemmaTables, word: Chars, choices: Choices) -> tuple[int, int]:
    """Fill in the listing. Returns how the dictionary lists the word, and with how many lemmas."""
    how, listed = 0, 0
    if has_words(tables.dictionary):
        how, listed, _ = look_up(tables.dictionary, word, choices.listing)
        for char in word:  # Its lemma must keep the digits that normalising has changed.
            listed = 0 if kind_of(char) == DIGIT else listed
    return how, listed


@helper
def list_choices(
    tables: LemmaTables,
    weights: Float32s,
    word: Chars,
    tag: Ints,
    held_out: HeldOut,
    how: int,
    listed: int,
    choices: Choices,
) -> int:
    """Fill in and score a word's choices, and return how many there are.

    Args:
        weights: The hashed table, whose size is a power of 2.
        word: From 1 to LONGEST_WORD characters.
        tag: Its row of `tag_keys`.
        held_out: In training, the word's true replacements and lemma.
        how, listed: What `look_up_lemmas` has just returned for it.
    """
    starts, ends = tables.affixes
    # A listed word's lemma is nearly always the dictionary's, so fewer others are tried.
    most_starts, margin = (0, LISTED_MARGIN) if listed else (STARTS_OF_ONE_TEXT, MARGIN)
    start_count = _fitting(starts, word, False, most_starts, held_out.start, choices.starts)
    end_count = _fitting(ends, word, True, ENDS_OF_ONE_TEXT, held_out.end, choices.ends[:MOST_ENDS])
    choices.endings[0], best, count = SEED, np.float32(-np.inf), 0
    for size in range(len(word)):
        choices.endings[size + 1] = mix(
            choices.endings[size], lower_case_at(word, len(word) - 1 - size)
        )
    for place, end in enumerate(choices.ends[:end_count]):
        features, uses = choices.end_features[place], ends.counts[end] - (end == held_out.end)
        _describe_end(
            end,
            ends.old_lengths[end],
            uses,
            tag,
            choices.endings[: len(word) + 1],
            weights,
            features,
        )
        choices.end_scores[place] = _total(weights, features)
        best = max(best, choices.end_scores[place])
    shape = _shape(word)
    for place, end in enumerate(choices.ends[:end_count]):
        if choices.end_scores[place] < best - margin and end != UNCHANGED:
            continue
        for start in choices.starts[:start_count]:
            stem = len(word) - starts.old_lengths[start] - ends.old_lengths[end]
            for case in (KEEP_CASE, LOWER_CASE, TITLE_CASE):
                changes_nothing = case != KEEP_CASE and shape in (case, NO_CASE)
                if count < MOST_CHOICES - MOST_LEMMAS and stem > 0 and not changes_nothing:
                    edit = choices.edits[count]
                    edit[0], edit[1], edit[2] = case, start, place
                    _describe(tables, weights, word, tag, shape, stem, held_out, count, choices)
                    count += 1
    if has_words(tables.dictionary):
        count = _consult(
            tables, weights, word, tag, held_out, how, listed, end_count, count, choices
        )
    return count


@helper
def _consult(
    tables: LemmaTables,
    weights: Float32s,
    word: Chars,
    tag: Ints,
    held_out: HeldOut,
    how: int,
    listed: int,
    end_count: int,
    count: int,
    choices: Choices,
) -> int:
    """Add the dictionary's lemmas to the `count` choices, and score how each agrees with it.

    Returns how many choices there then are.
    """
    listing, shape = choices.listing, _shape(word)
    # The dictionary's lemmas are scored as if they had one more replacement of the word's end.
    end = choices.ends[end_count] = len(tables.affixes.ends.counts)
    features = choices.end_features[end_count]
    _describe_end(end, 0, 0, tag, choices.endings[: len(word) + 1], weights, features)
    choices.end_scores[end_count] = _total(weights, features)
    for number in range(listed):
        key, is_new = hash_span(SEED, listing.lemmas[number], 0, listing.lengths[number]), True
        for other in choices.lemma_keys[:count]:
            is_new &= other != key
        if is_new:
            edit = choices.edits[count]
            edit[0], edit[1], edit[2] = LISTED, number, end_count
            _describe(tables, weights, word, tag, shape, len(word), held_out, count, choices)
            count += 1
    for choice in range(count):
        _compare(tables, weights, word, tag, held_out, how, listed, choice, choices)
        choices.scores[choice] += _total(weights, choices.listing_features[choice])
    return count


@helper
def make_lemma(
    tables: LemmaTables, listing: Listing, word: Chars, case: int, start: int, end: int, out: Chars
) -> int:
    """Write the lemma of a choice to `out`, and return its length. `listing` is the word's."""
    if case != LISTED:
        return make_edit(tables.affixes, word, case, start, end, out)
    for place in range(listing.lengths[start]):
        out[place] = listing.lemmas[start, place]
    return int(listing.lengths[start])


@helper
def _shape(word: Chars) -> int:
    later = 0
    for char in word[1:]:
        later |= kind_of(char)
    if later & (UPPER | DIGIT):
        return MIXED_CASE + (later << 4 | min(len(word), 5)) * 8  # As of an acronym or a code.
    if kind_of(word[0]) == UPPER:
        return TITLE_CASE
    return LOWER_CASE if kind_of(word[0]) == LOWER else NO_CASE


@helper
def _fitting(
    table: Replacements, word: Chars, from_end: bool, most: int, held_out: int, found: Ints
) -> int:
    """Fill in the replacements whose old text the word has, and return how many there are."""
    key, count, found[0] = SEED, 1, UNCHANGED
    noise = 1 + table.counts[UNCHANGED] // WORDS_PER_ERROR
    for size in range(min(len(word), LONGEST_AFFIX + 1)):
        old = find(table.olds, key) if size or from_end else MISSING
        if old != MISSING:
            first = table.bounds[old]
            for number in range(first, min(table.bounds[old + 1], first + most)):
                uses = table.counts[number] - (number == held_out)
                if count < len(found) and number != UNCHANGED and uses > (noise if size < 2 else 0):
                    found[count] = number
                    count += 1
        key = mix(key, lower_case_at(word, len(word) - 1 - size if from_end else size))
    return count


@helper
def _describe_end(
    end: int, cut: int, uses: int, tag: Ints, endings: Ints, weights: Float32s, out: Array
) -> None:
    """The features of an end's replacement: with the tag, the letters before it, and its count."""
    longest = len(endings) - 1
    _put(out, 0, weights, 0, end)
    _put(out, 1, weights, tag[WORD_CLASS], end)
    _put(out, 2, weights, tag[DETAILS], end)
    _put(out, 3, weights, min(cut, 4), _magnitude(uses))
    for size in range(CONTEXT):
        _put(out, 4 + size, weights, endings[min(cut + 1 + size, longest)], end)
    for size in range(CLASS_CONTEXT):
        context = endings[min(cut + 1 + size, longest)] ^ tag[WORD_CLASS]
        _put(out, 4 + CONTEXT + size, weights, context, end)


@helper
def _describe(
    tables: LemmaTables,
    weights: Float32s,
    word: Chars,
    tag: Ints,
    shape: int,
    stem: int,
    held_out: HeldOut,
    choice: int,
    choices: Choices,
) -> None:
    """Score a choice by its end, its case, its start, and whether its lemma looks like one."""
    edit = choices.edits[choice]
    case, start, end = edit[0], edit[1], choices.ends[edit[2]]
    size, out = (
        make_lemma(tables, choices.listing, word, case, start, end, choices.lemma),
        choices.features[choice],
    )
    start = UNCHANGED if case == LISTED else start
    choices.lemma_keys[choice] = key = hash_span(SEED, choices.lemma, 0, size)
    is_held_out = key == held_out.lemma_key
    known = _count(tables.lemmas, key) - is_held_out
    in_class = _count(tables.lemmas, mix(key, tag[WORD_CLASS])) - is_held_out if known > 0 else 0
    starts, is_known, elsewhere = tables.affixes.starts, known > 0, known > in_class
    cut, uses = starts.old_lengths[start], starts.counts[start] - (start == held_out.start)
    _put(out, 0, weights, tag[WORD_CLASS] ^ shape, case)
    _put(out, 1, weights, tag[DETAILS] ^ shape, case)
    _put(out, 2, weights, elsewhere, min(in_class, 3))
    _put(out, 3, weights, tag[WORD_CLASS] ^ elsewhere, in_class > 0)
    _put(out, 4, weights, is_known, end)
    _put(out, 5, weights, is_known, min(size, 7))
    _put(out, 6, weights, 0, start)
    _put(out, 7, weights, tag[WORD_CLASS], start)
    _put(out, 8, weights, min(cut, 4), _magnitude(uses))
    _put(out, 9, weights, lower_case(word[cut]) if start else 0, start)
    _put(out, 10, weights, start == UNCHANGED, min(stem, 4))
    key = tag[WORD_CLASS]
    for letters in range(LEMMA_ENDING):
        key = mix(key, choices.lemma[size - 1 - letters] if letters < size else 0)
        _put(out, 11 + letters, weights, key, 0)
    choices.scores[choice] = choices.end_scores[edit[2]] + _total(weights, out)


@helper
def _compare(
    tables: LemmaTables,
    weights: Float32s,
    word: Chars,
    tag: Ints,
    held_out: HeldOut,
    how: int,
    listed: int,
    choice: int,
    choices: Choices,
) -> None:
    """The features of a choice's lemma beside the nearest of the word's `listed` lemmas.

    From them the weights learn where the corpus's conventions are not the dictionary's.
    """
    dictionary, listing, out = tables.dictionary, choices.listing, choices.listing_features[choice]
    case, start, place = (
        choices.edits[choice, 0],
        choices.edits[choice, 1],
        choices.edits[choice, 2],
    )
    end, key, word_class = choices.ends[place], choices.lemma_keys[choice], tag[WORD_CLASS]
    lemma = choices.lemma[: make_lemma(tables, listing, word, case, start, end, choices.lemma)]
    folded, nearest = hash_folded(SEED, lemma), 0
    for number in range(listed):
        nearest = number if listing.keys[number] == folded else nearest
    match, paired, edit, ending = UNLISTED, 0, NO_EDIT, SEED
    if listed:
        given, edit = listing.lemmas[nearest, : listing.lengths[nearest]], listing.edits[nearest]
        match = SAME_BUT_CASE if listing.keys[nearest] == folded else DIFFERENT
        match = SAME if hash_span(SEED, given, 0, len(given)) == key else match
        paired = _count(tables.lemmas, mix(key, listing.keys[nearest])) - (
            key == held_out.lemma_key
        )
        ending = hash_folded(SEED, given[-2:])
    paradigm = paradigm_of(dictionary, folded)
    inflection = SEED if paradigm == MISSING else inflection_class(dictionary, paradigm)
    _put(out, 0, weights, how, match)
    _put(out, 1, weights, word_class, match)
    _put(out, 2, weights, tag[DETAILS], match)
    _put(out, 3, weights, word_class ^ match, paradigm != MISSING)
    _put(out, 4, weights, match, min(max(paired, 0), 2))
    _put(out, 5, weights, mix(word_class, edit), end)
    _put(out, 6, weights, mix(word_class, edit), match)
    _put(out, 7, weights, mix(word_class, ending), match)
    _put(out, 8, weights, mix(word_class, inflection), 0)
    _put(out, 9, weights, mix(hash_folded(ending, lemma[-2:]), word_class), match > DIFFERENT)


@helper
def _put(features: Array, kind: int, weights: Float32s, context: int, outcome: int) -> None:
    """Hash a feature. The outcomes of one context adjoin, so that they share a cache line."""
    mask = len(weights) - 1
    home = home_of(mix(mix(SEED, len(features) << 8 | kind), context), mask)
    features[kind] = (home + outcome) & mask


@helper
def _total(weights: Float32s, features: Array) -> np.float32:
    total = np.float32(0)
    for feature in features:
        total += weights[feature]
    return total


@helper
def _count(known: KnownLemmas, key: int) -> int:
    place = find(known.keys, key)
    return 0 if place == MISSING else known.counts[place]


@helper
def _magnitude(count: int) -> int:
    """The number of its binary digits, up to 7."""
    digits = 0
    while count >> digits and digits < 7:
        digits += 1
    return digits
