"""Choosing the sentences that teach most for their length."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from scripts.held_out import fingerprint
from scripts.open_text.books import COLLECTIONS
from scripts.teacher.sentences import Sentence

# Tokens to take from each collection.
BUDGETS = {
    "recipes": 100_000,
    "manuals": 350_000,
    "commands": 80_000,
    "everyday": 400_000,
    "questions": 125_000,
    "requests": 50_000,
    "news": 400_000,
    "encyclopedia": 700_000,
    "textbooks": 400_000,
    "science": 300_000,
    "reports": 75_000,
    "travel": 150_000,
    "essays": 100_000,
    "talk": 300_000,
    "scripture": 80_000,
    "verse": 50_000,
    "drama": 60_000,
    "allegory": 25_000,
    "novels": 130_000,
    "comments": 450_000,
    "reviews": 100_000,
    "queries": 80_000,
}
FEWEST_USES = 3  # A word that the whole pool has less often is not worth its room in the model.
MOOD_BONUS = 0.5  # For a question or an imperative, which other text has few of.
OVERHEAD = 5  # Tokens added to each length, or else fragments would always win.


def choose(pool: Sequence[Sentence], seen: Counter[str]) -> Iterator[Sentence]:
    """Each collection's best sentences, best first. `seen` counts the words already labelled."""
    collections = defaultdict(list)
    for sentence in _distinct_prose(pool):
        collections[sentence.collection].append(sentence)
    uses = Counter(
        word for sentences in collections.values() for each in sentences for word in each.words
    )
    seen = seen.copy()

    def value(sentence: Sentence) -> float:
        words, tokens = sentence.words, sentence.tokens
        # The names in one book, such as those of a genealogy, say little about any other.
        counted = filter(str.islower, words) if sentence.collection in COLLECTIONS else words
        novelty = sum(1 / (1 + seen[word]) for word in set(counted) if uses[word] >= FEWEST_USES)
        doubt = sum(1 - (token.confidence or 0) for token in tokens if not token.guessed)
        mood = words[-1] == "?" or tokens[0].tag == "VB"
        return (novelty + doubt + MOOD_BONUS * mood) / (len(words) + OVERHEAD)

    for name, budget in BUDGETS.items():
        sentences = collections[name]
        # A value only falls as words are seen, so only the best needs to be worked out again.
        heap = sorted((-value(sentence), index) for index, sentence in enumerate(sentences))
        while heap and budget > 0:
            _, index = heapq.heappop(heap)
            current = (-value(sentences[index]), index)
            if heap and current > heap[0]:
                heapq.heappush(heap, current)
                continue
            seen.update(sentences[index].words)
            budget -= len(sentences[index].tokens)
            yield sentences[index]


def _distinct_prose(pool: Iterable[Sentence]) -> Iterator[Sentence]:
    """Without repeats, or the tables, formulae and leftover markup that look doubtful."""
    keys = set()
    for sentence in pool:
        words, key = sentence.words, fingerprint(sentence.words)
        text = "".join(words)
        prose = len(words) >= 3 and sum(map(str.isalpha, text)) >= 0.7 * len(text)
        if prose and set(text).isdisjoint("_|{}<>=[]#*•") and key not in keys:
            keys.add(key)
            yield sentence
