"""Teaching a trained model the new words of some raw text.

Plain Baum-Welch would raise the text's likelihood and ruin the tags. So the tagged counts stay as
they are, and the iterations re-estimate only P(tag | new word). The last one then adds the whole
text, as it is now tagged, with a small weight: that teaches the guesser, and new contexts.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tagger.hmm.iteration import iterate, placed
from tagger.model.counts import Counts, TagCounter
from tagger.model.guessing import guesses
from tagger.model.stage import Stage
from tagger.runtime.arrays import (
    Flags,
    Floats,
    Ints,
    normalise,
    sum_by_key,
)
from tagger.storage.file import FIRST, Model
from tagger.text.strings import Strings
from tagger.text.word_types import intern
from tagger.training.raw import Iteration, RawText, Report
from tagger.training.word_classes import adjacent_pairs, cluster, word_graph

CLASS_COUNTS = (32, 64, 128, 256)
SWEEPS = 8
CLASS_POWER = 0.8  # Word classes repeat some of what the guesser knows.
CLASS_SMOOTHING = 1.0
ITERATIONS = 2
PRIOR_WEIGHT = 0.3  # Against at most 2 for what the text says of a word.
NEW_WORD_COUNT = 0.5  # What all that is known of a new word weighs, in tagged tokens.
RAW_WEIGHT = 0.07  # Likewise, one token of the raw text.
FAINTEST_TAG = 0.01  # Against a new word's likeliest.
BATCH_SENTENCES = 2_000


@dataclass(frozen=True)
class SparseCounts:
    keys: Ints  # word · tags + tag
    counts: Floats

    def __add__(self, other: SparseCounts) -> SparseCounts:
        keys, counts = np.append(self.keys, other.keys), np.append(self.counts, other.counts)
        return SparseCounts(*sum_by_key(keys, counts))


class Statistics(NamedTuple):
    log_likelihood: float
    word_tags: SparseCounts  # Expected, for new words.
    best_tags: list[Ints]


class State(NamedTuple):
    """All that the E-step needs beside a shard."""

    model: Model
    words: Strings
    is_new: Flags


def adapt(
    original: Model,
    sentences: Iterable[Iterable[str]],
    judge: Callable[[Model], float] | None,
    seed: int,
    report: Report | None,
    jobs: int | None,
    scheduler: Any,
) -> Model:
    text, counts = RawText.of(sentences), original.first.counts()
    known = set(counts.words)
    is_new = np.array([word not in known for word in text.words])
    new, frequencies = np.flatnonzero(is_new), text.frequencies()
    best, best_accuracy, iteration = original, judge(original) if judge else 0.0, 0
    if report and judge:
        report(Iteration(0, None, best_accuracy))
    if not len(new):
        return original
    words = Strings.of(text.words)
    prior = guesses(original.first.tables.words, words[new])
    prior *= _class_evidence(counts, text, new, np.random.default_rng(seed))
    prior /= prior.sum(axis=1, keepdims=True)
    about = original.header.about | {"adapted_to_tokens": len(text.tokens)}

    def with_new_words(shares: Floats, labels: Ints | None = None) -> State:
        counter = TagCounter.resuming(counts)
        rows, tags = np.nonzero(shares > FAINTEST_TAG * shares.max(axis=1, keepdims=True))
        spelt = [text.words[word] for word in new[rows].tolist()]
        entries = counter.entries(spelt, [counts.tags[tag] for tag in tags.tolist()])
        counter.add_extra(entries, NEW_WORD_COUNT * shares[rows, tags])
        if labels is None:
            counter.closed.update(spelt)  # Their shares already hold the guesser's opinion.
        else:
            text.count_into(counter, labels, counts.tags, RAW_WEIGHT)
        stage = Stage.of(counter.counts(), original.first.settings)
        described = about | {"words": len(stage.counts().words)}
        return State(original.replacing({FIRST: stage}, described), words, is_new)

    def maximise(old: State, statistics: Statistics) -> State:
        nonlocal best, best_accuracy, iteration
        iteration += 1
        # Each model orders its tags by their frequency in it.
        renumbered = np.array([*map(counts.tags.index, old.model.first.tags)], np.int16)
        shares = PRIOR_WEIGHT * prior
        own, tags = np.divmod(statistics.word_tags.keys, prior.shape[1])
        shares[np.searchsorted(new, own), renumbered[tags]] += (
            2 * statistics.word_tags.counts / (frequencies[own] + 2)
        )
        shares /= shares.sum(axis=1, keepdims=True)
        labels = (
            renumbered[np.concatenate(statistics.best_tags)] if iteration == ITERATIONS else None
        )
        state = with_new_words(shares, labels)
        accuracy = judge(state.model) if judge else None
        if accuracy is None or accuracy > best_accuracy:
            best, best_accuracy = state.model, accuracy or 0.0
        if report:
            report(Iteration(iteration, float(statistics.log_likelihood), accuracy))
        return state

    with placed([(part.tokens, part.bounds) for part in text.parts()], jobs, scheduler) as shards:
        iterate(with_new_words(prior), shards, _expect, maximise, max_iterations=ITERATIONS)
    return best


def _expect(state: State, shard: tuple[Ints, Ints]) -> Statistics:
    decoder, (tokens, bounds) = state.model.decoder(FIRST), shard
    total, word_tags = 0.0, SparseCounts(np.zeros(0, np.int64), np.zeros(0))
    best_tags: list[Ints] = []
    for first in range(0, len(bounds) - 1, BATCH_SENTENCES):
        own = bounds[first : first + BATCH_SENTENCES + 1]
        words = tokens[own[0] : own[-1]]
        analysis = decoder.analyse(intern(state.words[words], own - own[0]), tempered=False)
        rows = analysis.posteriors[state.is_new[words[analysis.posteriors["token"]]]]
        keys = words[rows["token"]].astype(np.int64) * len(decoder.stage.tags) + rows["tag"]
        word_tags += SparseCounts(keys, rows["probability"])
        total += analysis.log_weights.sum()
        best_tags.append(analysis.tags.astype(np.int16))
    return Statistics(total, word_tags, best_tags)


def _class_evidence(
    counts: Counts, text: RawText, new: Ints, random: np.random.Generator
) -> Floats:
    """[new word, tag] How much likelier each tag is among the tagged words of its classes."""
    numbers = {word: number for number, word in enumerate(text.words)}
    for word in counts.words:
        numbers.setdefault(word, len(numbers))
    entry_words = np.array([*map(numbers.__getitem__, counts.words), len(numbers)])[
        counts.entry_words
    ]
    lefts, rights, times = adjacent_pairs(text)
    for side in (lefts, rights):
        side[side == len(text.words)] = len(numbers)
    graph = word_graph(
        list(numbers),
        np.append(lefts, entry_words[counts.windows.previous]),
        np.append(rights, entry_words[counts.windows.current]),
        np.append(times, counts.windows.counts),
    )
    seen, words, tags = counts.seen()[1:], entry_words[1:], counts.entry_tags[1:]
    shares = seen / np.maximum(np.bincount(words, seen)[words], 1e-9)  # Each type counts once.
    overall = normalise(np.bincount(tags, shares, len(counts.tags)) + 0.1)
    evidence = np.ones((len(new), len(counts.tags)), np.float32)
    for count in CLASS_COUNTS:
        classes = cluster(graph, count, [0.0] * SWEEPS, 1.0, random)
        table = np.tile(CLASS_SMOOTHING * overall, (count, 1))
        np.add.at(table, (classes[words], tags), shares)
        ratios = (normalise(table) / overall) ** (CLASS_POWER / len(CLASS_COUNTS))
        evidence *= ratios.astype(np.float32)[classes[new]]
    return evidence
