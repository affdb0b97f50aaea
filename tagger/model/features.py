"""The features by which the guesser knows a word, both in training and in tagging.

A feature is a hash and a value. Some describe the word's spelling, and some its entry in any
dictionary. The others pass on the tag counts of the word itself and of related words: its other
cases, its stem, the parts of a compound, the other forms of its lemma.
"""

from typing import Annotated, NamedTuple

import numpy as np

from tagger.model.dictionary import (
    NO_EDIT,
    Dictionary,
    Listing,
    has_words,
    inflection_class,
    look_up,
    new_listing,
    paradigm_of,
)
from tagger.model.tag_features import TagSet
from tagger.model.vocabulary import Vocabulary, entries_of, hash_folded, is_capitalised
from tagger.runtime.arrays import Array, Chars, Float32s, Ints
from tagger.runtime.hashing import MISSING, NO_CHARACTER, SEED, find, mix
from tagger.runtime.kernels import helper, signed
from tagger.text.alphabet import Alphabet, decompose
from tagger.text.characters import SPACE, SYMBOL, kind_of, lower_case

MOST_FEATURES = 256
LONGEST_SUFFIX, LONGEST_PREFIX = 5, 3
LONGEST_ENDING = 3  # So many letters are removed to find a stem.
SHORTEST_STEM = 3
LONGEST_WORD = 40  # Related words are not sought for longer ones.
MOST_RELATED = 32  # Words whose tags make one feature. The commonest come first.
MOST_FORMS = 3  # The same, for the other forms of a lemma.
LEAST_VALUE = 0.04  # A related word's rarer tags are not worth their time.
LONGEST_HEAD, SHORTEST_HEAD = 12, 4  # Of the last part of a compound with no hyphen.

(
    BIAS, SUFFIX, CASED_SUFFIX, PREFIX, SHAPE, LENGTH, HAS,
    ITSELF, CASES, STEM, FAR_STEM, LONGER, LAST_PART, FIRST_PART, HEAD,
    LISTED, EDIT, LEMMA_CASE, LEMMA_ENDING, PARADIGM_SIZE, PARADIGM_EDIT,
    SAME_LEMMA, LABEL,
) = range(1, 24)  # fmt: skip
HYPHEN = ord("-")
# [ending, letter] The language's commonest endings, padded with zeros.
Endings = Annotated[Array, np.uint32, 2]


class Features(NamedTuple):
    """The features of one word are the first `size[0]` keys and values."""

    keys: Ints
    values: Float32s
    size: Ints
    stems: Ints  # [length] The hash of each prefix of the word, in lower case.
    related: Ints  # Words whose tags are passed on.
    listing: Listing


def new_features() -> Features:
    sizes = MOST_FEATURES, 1, LONGEST_WORD + 1, MOST_RELATED
    keys, size, stems, related = (np.empty(items, np.int64) for items in sizes)
    return Features(keys, np.empty(MOST_FEATURES, np.float32), size, stems, related, new_listing())


@helper
def describe(
    features: Features,
    vocabulary: Vocabulary,
    dictionary: Dictionary,
    tags: TagSet,
    endings: Endings,
    chars: Chars,
    word: int,
    coarse_tag: int,
    held_out: int,
) -> None:
    """Fill in the features of `chars`, which is `word` of the vocabulary, or MISSING.

    `held_out` is the entry that is being trained on, or MISSING. One of its tokens is left out of
    the word's tag counts, which teaches the guesser how rare words change tag.
    """
    features.size[0] = 0
    last_break, first_break = _describe_spelling(features, chars)
    _describe_letters(features, vocabulary.alphabet, chars[-LONGEST_WORD:])
    if len(tags.coarse_bounds) > 2:  # An ending may mean one thing in nouns, another in verbs.
        for key in features.keys[: features.size[0]]:
            _add(features, mix(key, NO_CHARACTER | coarse_tag), 1.0)
    if word != MISSING:
        features.related[0] = word
        _add_tag_counts(features, vocabulary, tags, mix(SEED, ITSELF), 1, held_out)
    if has_words(dictionary):
        for lemma in range(_describe_listing(features, dictionary, chars)):
            _add_same_lemma(features, vocabulary, tags, lemma, word)
    if len(chars) <= LONGEST_WORD:
        _describe_related(features, vocabulary, tags, endings, chars, word)
        _describe_compound(features, vocabulary, tags, chars, first_break, last_break)


@helper
def _describe_spelling(features: Features, chars: Chars) -> tuple[int, int]:
    """Add affixes, shape and length. Return where the last and first hyphen or space are, or 0."""
    capitalised, length = is_capitalised(chars), len(chars)
    _add(features, mix(mix(SEED, BIAS), capitalised), 1.0)
    key = mix(SEED, SUFFIX)
    for size in range(1, min(length, LONGEST_SUFFIX) + 1):
        key = mix(key, lower_case(chars[length - size]))
        _add(features, key, 1.0)
        if size <= 3:
            _add(features, mix(mix(key, CASED_SUFFIX), capitalised), 1.0)
    key = mix(SEED, PREFIX)
    for char in chars[:LONGEST_PREFIX]:
        key = mix(key, lower_case(char))
        _add(features, key, 1.0)
    shape, previous, kinds = mix(SEED, SHAPE), 0, 0
    first_break, last_break = 0, 0
    for position, char in enumerate(chars):
        kind = kind_of(char)
        kinds |= kind
        symbol = char << 8 if kind == SYMBOL else kind
        if symbol != previous:
            shape, previous = mix(shape, symbol), symbol
        if (char == HYPHEN or kind == SPACE) and position < length - 1:
            first_break, last_break = first_break or position, position
    _add(features, shape, 1.0)
    _add(features, mix(mix(SEED, HAS), kinds), 1.0)
    _add(features, mix(mix(SEED, LENGTH), min(length, 12)), 1.0)
    if last_break:
        _add(features, mix(mix(SEED, HAS), HYPHEN << 8), 1.0)
    return last_break, first_break


@helper
def _describe_letters(features: Features, alphabet: Alphabet, chars: Chars) -> None:
    """Add each suffix without its marks, as it would be in a text that leaves them off."""
    letters = features.listing.word.letters[: decompose(alphabet, chars, features.listing.word)]
    key = written = mix(SEED, SUFFIX)
    for size in range(1, min(len(letters), len(chars), LONGEST_SUFFIX) + 1):
        key = mix(key, letters[len(letters) - size])
        written = mix(written, lower_case(chars[len(chars) - size]))
        if key != written:
            _add(features, key, 1.0)


@helper
def _describe_listing(features: Features, dictionary: Dictionary, chars: Chars) -> int:
    """Add what the dictionary says of the word, and return how many lemmas it gives."""
    listing, key, capitalised = features.listing, hash_folded(SEED, chars), is_capitalised(chars)
    how, lemmas, labels = look_up(dictionary, chars, listing)
    is_lemma = (lemmas > 0 and listing.keys[0] == key) or paradigm_of(dictionary, key) != MISSING
    _add(features, mix(mix(SEED, LISTED), how << 2 | is_lemma << 1 | capitalised), 1.0)
    for lemma in range(lemmas):
        cases = is_capitalised(listing.lemmas[lemma]) << 2 | capitalised << 1
        _add(features, mix(mix(SEED, LEMMA_CASE), cases | (listing.keys[lemma] == key)), 1 / lemmas)
    for lemma in range(lemmas):
        _describe_lemma(features, dictionary, lemma, 1 / lemmas)
    for label in listing.labels[:labels]:
        first, last = dictionary.label_bounds[label], dictionary.label_bounds[label + 1]
        for feature in dictionary.label_features[first:last]:
            _add(features, mix(mix(SEED, LABEL), feature), 1 / np.sqrt(labels))
    return lemmas


@helper
def _describe_lemma(features: Features, dictionary: Dictionary, number: int, value: float) -> None:
    """Add the edit to one of the listing's lemmas, that lemma's ending, and its paradigm."""
    listing = features.listing
    edit, lemma = listing.edits[number], listing.lemmas[number, : listing.lengths[number]]
    _add(features, mix(mix(SEED, EDIT), edit), value)
    _add(features, hash_folded(mix(SEED, LEMMA_ENDING), lemma[-2:]), value)
    paradigm = paradigm_of(dictionary, listing.keys[number])
    if paradigm != MISSING:
        row = dictionary.paradigms[paradigm]
        _add(features, mix(mix(SEED, PARADIGM_SIZE), row[0]), value)
        _add(features, mix(inflection_class(dictionary, paradigm), edit), value)
        for other in row[1:]:
            if other != NO_EDIT:
                _add(features, mix(mix(SEED, PARADIGM_EDIT), other), value)


@helper
def _add_same_lemma(
    features: Features, vocabulary: Vocabulary, tags: TagSet, number: int, word: int
) -> None:
    """Add the tags of the corpus's other words that have this one of the listing's lemmas."""
    lemma = find(vocabulary.lemmas, features.listing.keys[number])
    if lemma != MISSING:
        first, last = vocabulary.lemma_bounds[lemma], vocabulary.lemma_bounds[lemma + 1]
        count = 0
        for other in vocabulary.lemma_words[first:last][:MOST_FORMS]:
            features.related[count] = other
            count += other != word
        _add_tag_counts(features, vocabulary, tags, mix(SEED, SAME_LEMMA), count, MISSING)


@helper
def _describe_related(
    features: Features,
    vocabulary: Vocabulary,
    tags: TagSet,
    endings: Endings,
    chars: Chars,
    word: int,
) -> None:
    """Add the tags of the word's other cases, its stems, and itself with each common ending."""
    stems, length = features.stems, len(chars)
    stems[0] = SEED
    for size, char in enumerate(chars):
        stems[size + 1] = mix(stems[size], lower_case(char))
    key = mix(mix(SEED, CASES), is_capitalised(chars))
    _add_variants(features, vocabulary, tags, key, stems[length], word)
    found = False
    for size in range(length - 1, SHORTEST_STEM - 1, -1):
        is_far = length - size > LONGEST_ENDING
        if is_far and found:
            break
        key = mix(SEED, FAR_STEM) if is_far else hash_folded(mix(SEED, STEM), chars[size:])
        found |= _add_variants(features, vocabulary, tags, key, stems[size], MISSING)
    for ending in range(len(endings)):
        longer = stems[length]
        for char in endings[ending]:
            if char:
                longer = mix(longer, char)
        _add_variants(features, vocabulary, tags, mix(mix(SEED, LONGER), ending), longer, MISSING)


@helper
def _describe_compound(
    features: Features,
    vocabulary: Vocabulary,
    tags: TagSet,
    chars: Chars,
    first_break: int,
    last_break: int,
) -> None:
    """Add the first and last parts of a hyphenated word, or else its longest known last part."""
    if last_break:
        last_part = hash_folded(SEED, chars[last_break + 1 :])
        parts = (last_part, LAST_PART), (features.stems[first_break], FIRST_PART)
        for part, kind in parts:
            _add_variants(features, vocabulary, tags, mix(SEED, kind), part, MISSING)
        for part, kind in parts:
            _add(features, mix(part, kind), 1.0)
    else:
        for start in range(max(2, len(chars) - LONGEST_HEAD), len(chars) - SHORTEST_HEAD + 1):
            head = hash_folded(SEED, chars[start:])
            if _add_variants(features, vocabulary, tags, mix(SEED, HEAD), head, MISSING):
                break


@helper
def _add(features: Features, key: int, value: float) -> None:
    size = features.size[0]
    if size < MOST_FEATURES:
        features.keys[size], features.values[size] = key, value
        features.size[0] = size + 1


@helper
def _add_variants(
    features: Features, vocabulary: Vocabulary, tags: TagSet, key: int, spelling: int, but: int
) -> bool:
    """Add the tags of the words whose lower-case hash is `spelling`. False if there are none."""
    variants = find(vocabulary.variant_sets, spelling)
    if variants != MISSING:
        first, last = vocabulary.variant_bounds[variants], vocabulary.variant_bounds[variants + 1]
        count = 0
        for word in range(signed(first), min(signed(last), signed(first) + MOST_RELATED)):
            features.related[count] = word
            count += word != but
        _add_tag_counts(features, vocabulary, tags, key, count, MISSING)
    return variants != MISSING


@helper
def _add_tag_counts(
    features: Features,
    vocabulary: Vocabulary,
    tags: TagSet,
    key: int,
    count: int,
    held_out: int,
) -> None:
    """Add the tags and tag features of the first `count` of the `related` words."""
    counts, total = vocabulary.entry_counts, 0.0
    for word in features.related[:count]:
        for entry in entries_of(vocabulary, word):
            total += max(np.float64(counts[entry]) - (entry == held_out), 0.0)
    for word in features.related[:count]:
        for entry in entries_of(vocabulary, word):
            value = 2 * (np.float64(counts[entry]) - (entry == held_out)) / (total + 1)
            if value > LEAST_VALUE:
                tag = vocabulary.entry_tags[entry]
                _add(features, mix(key, tag), value)
                if len(tags.feature_bounds):
                    start, end = tags.feature_bounds[tag], tags.feature_bounds[tag + 1]
                    for tag_feature in tags.tag_features[start:end]:
                        _add(features, mix(key, NO_CHARACTER | tag_feature), value)
