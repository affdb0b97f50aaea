"""The words of a model and the tags that each was seen with, in a form that kernels can search.

A *family* is the spellings that differ only in case. Its words lie side by side, and frequent
families come first, where they stay in the processor's cache.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagger.arrays import Chars, Flags, Floats, Ints
from tagger.kernels import helper, kernel
from tagger.text.characters import UPPER, kind_of, lower_case
from tagger.text.hashing import SEED, Index, hash_span, mix
from tagger.text.strings import Strings


class Vocabulary(NamedTuple):
    words: Index
    families: Index
    family_bounds: Ints  # [family + 1], into words
    profile_bounds: Ints  # [word + 1], into the next two
    profile_tags: Ints
    profile_counts: Floats
    listed: Flags  # [word] Its profile is final: the guesser adds nothing.


class WordKeys(NamedTuple):
    exact: Ints
    folded: Ints
    capitalised: Ints


def word_keys(words: Sequence[str]) -> WordKeys:
    strings = Strings.of(words)
    return WordKeys(*_word_keys.sized(20 * len(words))(strings.chars, strings.starts, strings.ends))


@kernel
def _word_keys(chars: Chars, starts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
    exact, folded = np.empty(len(starts), np.int64), np.empty(len(starts), np.int64)
    capitalised = np.empty(len(starts), np.int64)
    for word in range(len(starts)):
        start, end = int(starts[word]), int(ends[word])
        exact[word] = hash_span(SEED, chars, start, end)
        folded[word] = hash_folded(SEED, chars, start, end)
        capitalised[word] = is_capitalised(chars, start, end)
    return exact, folded, capitalised


@helper
def hash_folded(key: int, chars: Chars, start: int, end: int) -> int:
    for position in range(start, end):
        key = mix(key, lower_case(int(chars[position])))
    return key


@helper
def is_capitalised(chars: Chars, start: int, end: int) -> int:
    return 1 if start < end and kind_of(int(chars[start])) == UPPER else 0
