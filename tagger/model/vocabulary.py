"""The words of a model and the tags that each was seen with, in a form that kernels can search.

*Spelling variants* are words that differ only in case. They lie side by side, and the frequent
ones come first, where they stay in the processor's cache. An *entry* is a word with a tag. A
*word-tag pair* is the same regardless of case, and has the number of its first entry.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from tagger.runtime.arrays import Array, Chars, Flags, Float32s, Indices, Ints, frozen
from tagger.runtime.hashing import MISSING, SEED, Index, build_index, find, mix
from tagger.runtime.kernels import helper, kernel, signed
from tagger.text.alphabet import NO_ALPHABET, Alphabet
from tagger.text.automaton import NO_WORDS, Automaton
from tagger.text.characters import UPPER, kind_of, lower_case
from tagger.text.strings import Strings

NO_WORD_TAG = 0  # For a word and a tag never seen together. Its rows in the tables are empty.


class Vocabulary(NamedTuple):
    words: Index
    variant_sets: Index  # By the hash of their spelling in lower case.
    variant_bounds: Indices  # [variant set + 1], into the words
    entry_bounds: Indices  # [word + 1], into the next two
    entry_tags: Annotated[Array, np.uint16]
    entry_counts: Float32s
    closed: Flags  # [word] It takes only the tags of its entries, and is never guessed at.
    alphabet: Alphabet
    marked_words: Automaton  # Those that are more than their letters and their case.
    # The words that have each of the dictionary's lemmas, by its hash in lower case.
    lemmas: Index
    lemma_bounds: Indices  # [lemma + 1], into the next
    lemma_words: Indices


_NO_INDEX, _NONE = build_index(np.zeros(0, np.int64)), frozen([], np.uint32)
_NO_RUNS = frozen([0], np.uint32)
NO_VOCABULARY = Vocabulary(
    _NO_INDEX, _NO_INDEX, _NO_RUNS, _NO_RUNS, frozen([], np.uint16), frozen([], np.float32),
    frozen([], bool), NO_ALPHABET, NO_WORDS, _NO_INDEX, _NO_RUNS, _NONE,
)  # fmt: skip


class WordKeys(NamedTuple):
    exact: Ints  # [word] Its hash.
    folded: Ints  # [word] Its hash in lower case.
    capitalised: Ints  # [word] 0 or 1.


def word_keys(words: Sequence[str] | Strings) -> WordKeys:
    strings = words if isinstance(words, Strings) else Strings.of(words)
    keys = WordKeys(strings.keys(), *np.empty((2, len(strings)), np.int64))
    _fold_words(*strings.contiguous(), keys)
    return keys


@kernel
def _fold_words(chars: Chars, starts: Ints, ends: Ints, keys: WordKeys) -> None:
    for word in range(len(starts)):
        spelling = chars[starts[word] : ends[word]]
        keys.folded[word] = hash_folded(SEED, spelling)
        keys.capitalised[word] = is_capitalised(spelling)


@helper
def entries_of(vocabulary: Vocabulary, word: int) -> range:
    """The range is empty for a MISSING word."""
    return range(vocabulary.entry_bounds[max(word, 0)], vocabulary.entry_bounds[word + 1])


@helper
def count_in_any_case(vocabulary: Vocabulary, key: int) -> float:
    """That of the words with this hash in lower case."""
    variants, total = find(vocabulary.variant_sets, key), 0.0
    if variants != MISSING:
        words, entries = vocabulary.variant_bounds, vocabulary.entry_bounds
        for entry in range(entries[words[variants]], entries[words[variants + 1]]):
            total += vocabulary.entry_counts[entry]
    return total


@helper
def word_tag_of(vocabulary: Vocabulary, variants: int, tag: int) -> int:
    if variants != MISSING:
        words, entries = vocabulary.variant_bounds, vocabulary.entry_bounds
        for entry in range(entries[words[variants]], entries[words[variants + 1]]):
            if vocabulary.entry_tags[entry] == tag:
                return signed(entry)
    return NO_WORD_TAG


@helper
def hash_folded(key: int, chars: Chars) -> int:
    for char in chars:
        key = mix(key, lower_case(char))
    return key


@helper
def is_capitalised(chars: Chars) -> int:
    return 1 if len(chars) and kind_of(chars[0]) == UPPER else 0
