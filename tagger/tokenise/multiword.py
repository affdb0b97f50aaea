"""The words of a multiword token: *du* is *de le*, and *don't* is *do n't*."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from tagger.text.normalising import standard_characters
from tagger.tokenise.word_lists import WordLists

type Expansion = tuple[str, ...]  # A token and then its words, all as `folded` gives them.

LONGEST_AFFIX = 24
MOST_WORDS = 4
CONTEXT = 4  # Letters of the stem that a rule may look at.
LEAST_SHARE = 0.1  # A rule that is right less often than this is not used.
CACHED_TOKENS = 50_000


class Rule(NamedTuple):
    """Take `length` characters off one end, and put the first of `words` there in their place."""

    at_start: bool  # Then the token and the words are read backwards.
    length: int
    words: tuple[str, ...]


def folded(token: str) -> str:
    return standard_characters(token).replace("`", "'").replace("‘", "'").lower()


class Expander:
    """A token that training met goes as it most often did. Another goes by its likeliest rule."""

    def __init__(self, counts: Mapping[Expansion, float], lists: WordLists | None = None) -> None:
        """The clitics and contractions of `lists` are split whatever `counts` say.

        A contraction has a space between its words, as in "do nt". One that is also a word is split
        only before the word after its bar, as in "it s|a".
        """
        self.counts, entries = dict(sorted(counts.items())), (lists or WordLists()).entries
        self._seen = {row[0]: row[1:] for row in sorted(self.counts, key=self.counts.__getitem__)}
        listed = (entry.partition("|")[0].split() for entry in entries["contractions"])
        self._known = self._seen | {"".join(words): tuple(words) for words in listed}
        # The possessive of a plural is just its apostrophe.
        clitics = [*map(re.escape, entries["clitics"])] + ["(?<=s)'"] * ("'s" in entries["clitics"])
        self._last_clitic = re.compile(f"(?<=.)(?:{'|'.join(clitics) or '(?!)'})$").search
        self.words = lru_cache(CACHED_TOKENS)(self._words)

    def _words(self, token: str) -> tuple[str, ...]:
        """Where the words are written out in the token, they are pieces of it."""
        key = folded(token)
        words = self._known.get(key) or (None if self._last_clitic(key) else self._by_rule(key))
        words = words or (key,)
        # A word may have more than one clitic, as in "shouldn't've".
        while (clitic := self._last_clitic(words[0])) and len(words) < MOST_WORDS:
            words = (words[0][: clitic.start()], clitic[0], *words[1:])
        if len(words) == 1:
            return (token,)
        if "".join(words) == key:
            return _pieces(token, words)
        if token.isupper() and len(token) > 1:
            return tuple(map(str.upper, words))
        shared = _shared_length(key, words[0])
        first = standard_characters(token)[:shared] + words[0][shared:]
        return (first[0].upper() + first[1:] if token[0].isupper() else first, *words[1:])

    def _by_rule(self, key: str) -> tuple[str, ...] | None:
        found = [self._rules[affix] for affix in _affixes(key) if affix in self._rules]
        share, rule = max((pair for pair in found if pair[1].length < len(key)), default=(0, None))
        if rule is None or share < LEAST_SHARE:
            return None
        stem = (key[::-1] if rule.at_start else key)[: len(key) - rule.length]
        words = (stem + rule.words[0], *rule.words[1:])
        return _backwards(words) if rule.at_start else words

    @cached_property
    def _rules(self) -> dict[tuple[bool, str], tuple[float, Rule]]:
        """For each affix, its commonest rule, and the share of its tokens that follow it."""
        totals: Counter[tuple[bool, str]] = Counter()
        rules: dict[tuple[bool, str], Counter[Rule]] = defaultdict(Counter)
        for token, words in self._seen.items():
            fitted = [_rule(False, token, words), _rule(True, token[::-1], _backwards(words))]
            for at_start, affix in _affixes(token):
                totals[at_start, affix] += 1
                if 0 <= len(affix) - fitted[at_start].length <= CONTEXT:
                    rules[at_start, affix][fitted[at_start]] += 1
        best = {affix: uses.most_common(1)[0] for affix, uses in rules.items()}
        return {
            affix: (count / (totals[affix] + 0.5), rule) for affix, (rule, count) in best.items()
        }


def _affixes(token: str) -> Iterator[tuple[bool, str]]:
    for length in range(1, min(len(token), LONGEST_AFFIX + 1)):
        yield False, token[-length:]
        yield True, token[:length]


def _rule(at_start: bool, token: str, words: tuple[str, ...]) -> Rule:
    stem = _shared_length(token, words[0])
    return Rule(at_start, len(token) - stem, (words[0][stem:], *words[1:]))


def _shared_length(first: str, second: str) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, first, second, strict=False)))


def _backwards(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word[::-1] for word in reversed(words))


def _pieces(token: str, words: tuple[str, ...]) -> tuple[str, ...]:
    """The words as the token spells them. Folding can change a length, as it composes accents."""
    pieces: list[str] = []
    for word in words[:0:-1]:
        sizes = range(1, min(4 * len(word), len(token) - 1) + 1)
        size = next((size for size in sizes if folded(token[-size:]) == word), 0)
        if not size:
            break
        token, pieces = token[:-size], [token[-size:], *pieces]
    return (token, *pieces)
