"""Sentences to learn cutting from, where there are only a model's counts or a list of words."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import numpy as np

from tagger.model.counts import BOUNDARY, Counts
from tagger.runtime.arrays import Flags, Ints, offsets, sum_by_index
from tagger.text.strings import Strings

FEWEST_SENTENCES, MOST_SENTENCES = 300, 4_000
LONGEST_SENTENCE = 80
STOPS, OPENERS = (".", "!", "?"), ("(", "“")
WORDS_PER_HYPHEN = 25  # In a list of words, a lone hyphen outweighs compounds that are rarer.


class Sample(NamedTuple):
    words: Strings
    bounds: Ints
    tags: Strings
    weight: float


def sample_from(counts: Counts) -> Sample:
    """Sentences drawn word by word from the pairs that were counted. The draws are seeded."""
    windows, random = counts.windows, np.random.default_rng(0)
    firsts = np.searchsorted(windows.previous, np.arange(len(counts.entry_words) + 1))
    totals = np.append(0, np.cumsum(windows.counts))

    def following(entries: Ints) -> Ints:
        low, high = totals[firsts[entries]], totals[firsts[entries + 1]]
        drawn = np.searchsorted(totals, low + random.random(len(low)) * (high - low), "right") - 1
        return np.where(high > low, windows.current.take(drawn, mode="clip"), BOUNDARY)

    def having(test: Callable[[str], bool]) -> Flags:
        return np.array([*map(test, counts.words), False])[counts.entry_words]

    counted = counts.seen()[BOUNDARY]
    sentences = int(np.clip(2 * counted, FEWEST_SENTENCES, MOST_SENTENCES))
    # However rare an abbreviation or an elided word is, it begins a sentence.
    uses = dict(zip(counts.words, sum_by_index(counts.entry_words, counts.seen()), strict=False))
    rare = np.flatnonzero(having(lambda word: _is_short_form(word, uses)))
    steps = [np.append(following(np.full(sentences, BOUNDARY)), rare)]
    # Pairs alone do not know that a sentence is over once it has had its stop.
    is_stop, is_word = having(STOPS.__contains__), having(lambda word: word[:1].isalnum())
    opens = having(lambda word: word[:1].isupper() or word in OPENERS)
    stopped = np.zeros(len(steps[0]), bool)
    while len(steps) < LONGEST_SENTENCE:
        last, drawn = steps[-1], following(steps[-1])
        stopped = is_stop[last] | (stopped & ~is_word[last])
        steps.append(np.where((last == BOUNDARY) | (stopped & opens[drawn]), BOUNDARY, drawn))
    rows = np.transpose(steps)
    entries = rows[rows != BOUNDARY]
    return Sample(
        Strings.of(counts.words)[counts.entry_words[entries]],
        np.unique(offsets((rows != BOUNDARY).sum(axis=1))),
        Strings.of([tag[-1] for tag in counts.tags])[counts.entry_tags[entries]],
        min(counted / sentences, 1.0),
    )


def _is_short_form(word: str, uses: Mapping[str, float]) -> bool:
    return word[:1].isalpha() and word[-1] in ".'" and uses[word] >= uses.get(word[:-1], 0)


def frame(words: Collection[str]) -> Sample:
    """A sentence for each word with a mark in it, among words that have none."""
    plain = sorted(filter(str.isalpha, words)) or ["word"]
    marked = sorted(word for word in words if not word.isalnum())
    marked += ["-"] * ("-" in words) * (len(words) // WORDS_PER_HYPHEN)
    rows = np.random.default_rng(0).choice(np.array(plain, object), (len(marked), 5))
    rows[:, 1], rows[:, -1] = marked, "."
    framed = Strings.of(rows.ravel().tolist())
    return Sample(framed, np.arange(0, len(framed) + 1, 5), Strings.of(["X"] * len(framed)), 1.0)
