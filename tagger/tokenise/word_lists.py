"""The closed classes of words that a tokeniser's rules use. A model carries its lists."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagger.model.counts import Counts
from tagger.runtime.arrays import Ints, sum_by_index
from tagger.runtime.hashing import MISSING, Index, build_index, find
from tagger.runtime.kernels import helper
from tagger.text.english import english_words
from tagger.text.strings import Strings
from tagger.tokenise import kinds
from tagger.tokenise.pretokens import sign_of

# A bit for each list that kernels read. data/english_words.txt says what the lists are.
_AS_LISTED = ("titles", "ranks", "journals", "abbreviations", "sentence starters")
_IN_EACH_CASE = ("clitics", "before 'd", "after 'd", "before 'm")
TITLE, RANK, JOURNAL, ABBREVIATION, STARTER, CLITIC, BEFORE_D, AFTER_D, BEFORE_M = (
    1 << bit for bit in range(len(_AS_LISTED + _IN_EACH_CASE))
)
NAMES = (*_AS_LISTED, *_IN_EACH_CASE, "contractions")

# A corpus of this many distinct pre-tokens shows its language. In English, most of the sentence
# starters are common words, in one case or another. Other languages share only a few of them.
FEWEST_TYPES, FEWEST_STARTERS, COMMON_SHARE = 1_000, 8, 0.0005


class ListedWords(NamedTuple):
    words: Index  # Of pre-tokens, so a clitic is the letters after its apostrophe.
    lists: Ints  # [word] A bit for each list that holds it.


class WordLists:
    def __init__(self, *sources: Mapping[str, Iterable[str]]) -> None:
        """Each list has the entries that any of `sources` has under its name."""
        self.entries = {
            name: sorted({entry for source in sources for entry in source.get(name, ())})
            for name in NAMES
        }

    @cached_property
    def index(self) -> ListedWords:
        bits: dict[str, int] = {}
        for bit, name in enumerate(_AS_LISTED + _IN_EACH_CASE):
            words = [*map(_letters, self.entries[name])]
            for word in words if name in _AS_LISTED else chain(*map(in_each_case, words)):
                bits[word] = bits.get(word, 0) | 1 << bit
        keys = Strings.of([*bits]).keys()
        return ListedWords(build_index(keys), np.array([*bits.values()], np.int64))

    def for_corpus(self, counts: Counts) -> WordLists:
        """These lists, unless the corpus whose pre-tokens were counted is plainly not English.

        Such a corpus keeps the international abbreviations. It also keeps the entries that it has,
        since they gave its marks the kinds that were counted.
        """
        if len(counts.words) < FEWEST_TYPES or _is_english(counts):
            return self
        met = {*counts.words, *english_words()["international"]}
        kept = {name: met.intersection(self.entries[name]) for name in _AS_LISTED}
        # The HMM knows a clitic by the letters after its apostrophe, and the sign of its kind.
        clitics = {word[:-1].lower() for word in met if word.endswith(sign_of(kinds.CLITIC))}
        kept["clitics"] = {entry for entry in self.entries["clitics"] if _letters(entry) in clitics}
        return WordLists(kept)


@cache
def english_lists() -> WordLists:
    return WordLists(english_words())


@helper
def is_listed(listed: ListedWords, key: int, lists: int) -> bool:
    """Whether the pre-token with this key is in any of `lists`."""
    word = find(listed.words, key)
    return bool(word != MISSING and listed.lists[word] & lists != 0)


def in_each_case(word: str) -> list[str]:
    """As it is, with a capital, and in capitals."""
    return [word, re.sub(r"\w", lambda letter: letter[0].upper(), word, count=1), word.upper()]


def _letters(entry: str) -> str:
    return entry.rpartition("'")[2]


def _is_english(counts: Counts) -> bool:
    uses = sum_by_index(counts.entry_words, counts.seen()).tolist()
    starters = dict.fromkeys(map(str.lower, english_words()["sentence starters"]), 0.0)
    for word, times in zip(map(str.lower, counts.words), uses, strict=False):
        if word in starters:
            starters[word] += times
    common = COMMON_SHARE * sum(uses)
    return sum(times > common for times in starters.values()) >= FEWEST_STARTERS
