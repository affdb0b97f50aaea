"""What the guesser sees of a word. Training and tagging both come here.

A feature is a hash and a value. Those of the spelling have the value 1. The others pass on the
tags of the word's known relatives: its other tokens and cases, its stem, its last part.
"""

from typing import NamedTuple

import numpy as np

from tagger.arrays import Chars, Floats, Ints
from tagger.kernels import helper, routine
from tagger.model.vocabulary import Vocabulary, hash_folded, is_capitalised
from tagger.text.characters import SPACE, SYMBOL, kind_of, lower_case
from tagger.text.hashing import MISSING, SEED, find, mix

MOST_FEATURES = 128
LONGEST_SUFFIX, LONGEST_PREFIX = 5, 3
LONGEST_ENDING = 3  # Removed to find a stem.
SHORTEST_STEM = 3
LONGEST_WORD = 40  # Relatives are not sought for longer ones.
FAINTEST_TAG = 0.04  # A relative's rarer tags are not worth their time.
LONGEST_HEAD, SHORTEST_HEAD = 12, 4  # The last part of a compound written as one word.

(
    BIAS, SUFFIX, CASED_SUFFIX, PREFIX, SHAPE, LENGTH, HAS,
    OWN, CASES, STEM, FAR_STEM, LONGER, LAST_PART, FIRST_PART, HEAD,
) = range(1, 16)  # fmt: skip
HYPHEN = ord("-")


class Features(NamedTuple):
    """Room for one word's features. `size[0]` of them are in use."""

    keys: Ints
    values: Floats
    size: Ints
    stems: Ints  # The hash of each beginning of the word, in lower case.


@routine
def new_features() -> Features:
    room = np.empty(MOST_FEATURES + 1 + LONGEST_WORD + 1, np.int64)
    size = room[MOST_FEATURES : MOST_FEATURES + 1]
    return Features(room, np.empty(MOST_FEATURES, np.float32), size, room[MOST_FEATURES + 1 :])


@helper
def describe(
    features: Features,
    vocabulary: Vocabulary,
    endings: Ints,
    chars: Chars,
    start: int,
    end: int,
    word: int,
    held_out: int,
) -> None:
    """Fill in the features of `chars[start:end]`, which is `word` of the vocabulary, or MISSING.

    `held_out` is the entry of its profile that is being trained on, or MISSING. Leaving one such
    token out is what teaches the guesser how rare words change tag.
    """
    features.size[0] = 0
    capitalised = is_capitalised(chars, start, end)
    last_break, first_break = _describe_spelling(features, chars, start, end, capitalised)
    if word != MISSING:
        _add_profile(features, vocabulary, mix(SEED, OWN), word, word + 1, MISSING, held_out)
    length = end - start
    if length > LONGEST_WORD:
        return
    stems = features.stems
    stems[0] = SEED
    for size in range(length):
        stems[size + 1] = mix(int(stems[size]), lower_case(int(chars[start + size])))
    whole = int(stems[length])
    _add_family(features, vocabulary, mix(mix(SEED, CASES), capitalised), whole, word)
    found = False
    for size in range(length - 1, SHORTEST_STEM - 1, -1):
        stem = int(stems[size])
        if length - size <= LONGEST_ENDING:
            key = hash_folded(mix(SEED, STEM), chars, start + size, end)
            found |= _add_family(features, vocabulary, key, stem, MISSING)
        elif found or _add_family(features, vocabulary, mix(SEED, FAR_STEM), stem, MISSING):
            break
    for ending in range(len(endings)):
        longer = whole
        for char in endings[ending]:
            if char:
                longer = mix(longer, int(char))
        _add_family(features, vocabulary, mix(mix(SEED, LONGER), ending), longer, MISSING)
    if last_break > start:
        last_part = hash_folded(SEED, chars, last_break + 1, end)
        _add_family(features, vocabulary, mix(SEED, LAST_PART), last_part, MISSING)
        first_part = int(stems[first_break - start])
        _add_family(features, vocabulary, mix(SEED, FIRST_PART), first_part, MISSING)
        _add(features, mix(last_part, LAST_PART), 1.0)
        _add(features, mix(first_part, FIRST_PART), 1.0)
    else:
        for head in range(max(start + 2, end - LONGEST_HEAD), end - SHORTEST_HEAD + 1):
            if _add_family(
                features, vocabulary, mix(SEED, HEAD), hash_folded(SEED, chars, head, end), MISSING
            ):
                break


@helper
def _describe_spelling(
    features: Features, chars: Chars, start: int, end: int, capitalised: int
) -> tuple[int, int]:
    """Also returns where the last and the first hyphen or space are, or `start`."""
    _add(features, mix(mix(SEED, BIAS), capitalised), 1.0)
    key = mix(SEED, SUFFIX)
    for size in range(1, min(end - start, LONGEST_SUFFIX) + 1):
        key = mix(key, lower_case(int(chars[end - size])))
        _add(features, key, 1.0)
        if size <= 3:
            _add(features, mix(mix(key, CASED_SUFFIX), capitalised), 1.0)
    key = mix(SEED, PREFIX)
    for size in range(min(end - start, LONGEST_PREFIX)):
        key = mix(key, lower_case(int(chars[start + size])))
        _add(features, key, 1.0)
    shape, previous, kinds = mix(SEED, SHAPE), 0, 0
    first_break, last_break = start, start
    for position in range(start, end):
        char = int(chars[position])
        kind = kind_of(char)
        kinds |= kind
        symbol = char << 8 if kind == SYMBOL else kind
        if symbol != previous:
            shape, previous = mix(shape, symbol), symbol
        if (char == HYPHEN or kind == SPACE) and position < end - 1:
            last_break = position
            if first_break == start:
                first_break = position
    _add(features, shape, 1.0)
    _add(features, mix(mix(SEED, HAS), kinds), 1.0)
    _add(features, mix(mix(SEED, LENGTH), min(end - start, 12)), 1.0)
    if last_break > start:
        _add(features, mix(mix(SEED, HAS), HYPHEN << 8), 1.0)
    return last_break, first_break


@helper
def _add(features: Features, key: int, value: float) -> None:
    size = features.size[0]
    if size < MOST_FEATURES:
        features.keys[size], features.values[size] = key, value
        features.size[0] = size + 1


@helper
def _add_family(
    features: Features, vocabulary: Vocabulary, key: int, spelling: int, but: int
) -> bool:
    """Add the tags of the family with this lower-case spelling, if there is one."""
    family = find(vocabulary.families, spelling)
    if family != MISSING:
        first, last = vocabulary.family_bounds[family], vocabulary.family_bounds[family + 1]
        _add_profile(features, vocabulary, key, int(first), int(last), but, MISSING)
    return family != MISSING


@helper
def _add_profile(
    features: Features,
    vocabulary: Vocabulary,
    key: int,
    first: int,
    last: int,
    but: int,
    held_out: int,
) -> None:
    """Add the tags of the words `first:last`, but one."""
    bounds, counts = vocabulary.profile_bounds, vocabulary.profile_counts
    total = 0.0
    for word in range(first, last):
        if word != but:
            for entry in range(bounds[word], bounds[word + 1]):
                total += max(np.float64(counts[entry]) - (entry == held_out), 0.0)
    for word in range(first, last):
        if word != but:
            for entry in range(bounds[word], bounds[word + 1]):
                value = 2 * (np.float64(counts[entry]) - (entry == held_out)) / (total + 1)
                if value > FAINTEST_TAG:
                    _add(features, mix(key, int(vocabulary.profile_tags[entry])), value)
