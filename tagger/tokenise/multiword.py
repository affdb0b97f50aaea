"""The words of a multiword token: *du* is *de le*, and *don't* is *do n't*."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple
from unicodedata import normalize

from tagger.model.candidates import WordModel
from tagger.text.automaton import LONGEST_WORD
from tagger.text.normalising import standard_characters
from tagger.tokenise.respelling import is_word, substituted
from tagger.tokenise.word_lists import WordLists

type Expansion = tuple[str, ...]  # A token and then its words, all as `folded` gives them.

LONGEST_AFFIX = 24
MOST_WORDS = 4
CONTEXT = 4  # Letters of the stem that a rule may look at.
LEAST_SHARE = 0.1  # A rule that is right less often than this is not used.
UNKNOWN_WORD_FACTOR = 0.25  # For the share of a rule that gives a word which is not known.
CACHED_TOKENS = 50_000
_STRESS = re.compile("[\u0300\u0301]")


class Rule(NamedTuple):
    """Take `length` characters off one end, and put the first of `words` there in their place."""

    at_start: bool  # Then the token and the words are read backwards.
    length: int
    words: tuple[str, ...]


def folded(token: str) -> str:
    return standard_characters(token).replace("`", "'").replace("‘", "'").lower()


class Expander:
    """A token that training met goes as it most often did. Another goes by its likeliest rule."""

    def __init__(
        self,
        counts: Mapping[Expansion, float],
        lists: WordLists | None = None,
        known: WordModel | None = None,
    ) -> None:
        """The clitics and contractions of `lists` are split whatever `counts` say.

        A contraction has a space between its words, as in "do nt". One that is also a word is split
        only before the word after its bar, as in "it s|a". `known` has the corpus's alphabet and
        words, and the dictionary.
        """
        self.counts, entries = dict(sorted(counts.items())), (lists or WordLists()).entries
        self._seen = {row[0]: row[1:] for row in sorted(self.counts, key=self.counts.__getitem__)}
        listed = (entry.partition("|")[0].split() for entry in entries["contractions"])
        self._known = self._seen | {"".join(words): tuple(words) for words in listed}
        # The possessive of a plural is just its apostrophe.
        clitics = [*map(re.escape, entries["clitics"])] + ["(?<=s)'"] * ("'s" in entries["clitics"])
        self._last_clitic = re.compile(f"(?<=.)(?:{'|'.join(clitics) or '(?!)'})$").search
        self._model, self._parts = known, {word for row in counts for word in row[1:]}
        self.words = lru_cache(CACHED_TOKENS)(self._words)

    def _words(self, token: str) -> tuple[str, ...]:
        """Where the words are written out in the token, they are pieces of it."""
        if self._model and len(token) <= LONGEST_WORD and folded(token) not in self._known:
            spelt = self._spelt(self._model, token)
            if spelt and folded(spelt) != folded(token):
                # A mark has no length in the corpus's spelling, and so stays with its letter.
                ends = range(len(token) + 1)
                cuts = {len(self._spelt(self._model, token[:end])): end for end in ends}
                return _as_typed(self._split(spelt), spelt, token, cuts | {0: 0})
        return self._split(token)

    @staticmethod
    def _spelt(model: WordModel, token: str) -> str:
        return substituted(model.vocabulary.alphabet, standard_characters(token))

    def _split(self, token: str) -> tuple[str, ...]:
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
        """The likeliest rule's words. A rule is likelier if its words are known."""
        best, best_score, tried = None, 0.0, set()
        found = filter(None, map(self._rules.get, _affixes(key)))
        for share, rule in sorted(found, reverse=True):
            if share < LEAST_SHARE or share <= best_score:
                break
            if rule.length < len(key) and rule not in tried:
                tried.add(rule)
                stem = (key[::-1] if rule.at_start else key)[: len(key) - rule.length]
                words = (stem + rule.words[0], *rule.words[1:])
                words = _backwards(words) if rule.at_start else words
                if known := self._as_known(words):
                    return known
                if best is None:
                    best, best_score = words, share * UNKNOWN_WORD_FACTOR
        return best

    def _as_known(self, words: tuple[str, ...]) -> tuple[str, ...] | None:
        """The words, if all are known. The first may lose an accent, as *dándole* gives *dando*."""
        first, *others = words
        if all(map(self._is_word, others)):
            unstressed = normalize("NFC", _STRESS.sub("", normalize("NFD", first)))
            for spelling in dict.fromkeys([first, unstressed]):
                if self._is_word(spelling):
                    return spelling, *others
        return None

    def _is_word(self, word: str) -> bool:
        return self._model is not None and (word in self._parts or is_word(self._model, word))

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


def _as_typed(
    words: tuple[str, ...], spelt: str, token: str, cuts: Mapping[int, int]
) -> tuple[str, ...]:
    """Put back the typed characters, in the words that either end of a token spells out.

    `words` are those of `spelt`, and `cuts` maps places in that to places in `token`.
    """
    typed, first, last, start, end = [*words], 0, len(words) - 1, 0, len(spelt)
    while first <= last and (size := _shared_length(words[first], spelt[start:end])):
        if start + size not in cuts or (size < len(words[first]) and first):
            break
        typed[first] = token[cuts[start] : cuts[start + size]] + words[first][size:]
        first, start = first + 1, start + size
    while first <= last and spelt.endswith(words[last], start, end):
        if (middle := end - len(words[last])) not in cuts:
            break
        typed[last], last, end = token[cuts[middle] : cuts[end]], last - 1, middle
    return tuple(typed)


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
