"""Teaching a trained model the new words of some raw text.

Plain Baum-Welch would raise the text's likelihood and ruin the tags (Merialdo, 1994). So the tagged
counts stay as they are, and the iterations re-estimate only P(tag | new word), starting from the
guesser and from word classes. The last one then adds the whole text, as it is now tagged, with a
small weight. That self-training teaches the guesser, and new contexts.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from tagger.hmm.iteration import iterate, placed
from tagger.model.building import build_tables
from tagger.model.candidates import Scratch, WordModel, new_scratch, weigh_tags
from tagger.model.counts import Counts, Numbering, TagCounter
from tagger.runtime.arrays import Chars, Flags, Float32Matrix, Floats, Ints, normalise, sum_by_key
from tagger.runtime.hashing import MISSING
from tagger.runtime.kernels import kernel
from tagger.storage.file import FIRST, Model
from tagger.text.strings import Strings
from tagger.text.word_types import intern
from tagger.training.raw import Iteration, RawText, Report
from tagger.training.word_classes import WordGraph, adjacent_pairs, cluster, word_graph

CLASS_COUNTS = (32, 64, 128, 256)
SWEEPS = 8
# With more windows than this, sweeps are slow, and the guesser leaves the classes little to add.
LARGE_CORPUS, LARGE_CORPUS_SWEEPS = 1_000_000, 3
# Of the model's words that the text lacks, this many are clustered with those that it has.
MOST_OTHER_WORDS = 10_000
CLASS_POWER = 0.8  # Word classes repeat some of what the guesser knows.
CLASS_SMOOTHING = 1.0
ITERATIONS = 2
PRIOR_WEIGHT = 0.3  # What the text says of a word weighs at most 2.
NEW_WORD_COUNT = 0.5  # All that is known of a new word counts for this many tagged tokens,
RAW_WEIGHT = 0.07  # and one token of the raw text for this many.
LEAST_RATIO = 0.01  # A new word keeps the tags within this ratio of its likeliest.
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
    word_tags: SparseCounts  # The expected counts of the new words.
    best_tags: list[Ints]  # Those of the Viterbi paths, in batches.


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
    """A model whose first stage also knows the words of `sentences`.

    `judge` gives a model's accuracy on dev data. With it, the result is whichever of the original
    and the iterations scores best. The other arguments are those of `Tagger.adapt`.
    """
    text, stage = RawText.of(sentences), original.first
    counts = stage.counts()
    known = set(counts.words)
    is_new = np.array([word not in known for word in text.words])
    new, frequencies = np.flatnonzero(is_new), text.frequencies()
    best, best_accuracy, iteration = original, judge(original) if judge else 0.0, 0
    if report and judge:
        report(Iteration(0, None, best_accuracy))
    if not len(new):
        return original
    words = Strings.of(text.words)
    prior = _guesses(stage.tables.words, words[new])
    prior *= _class_evidence(counts, text, new, np.random.default_rng(seed))
    prior /= prior.sum(axis=1, keepdims=True)
    about = original.header.about | {"adapted_to_tokens": len(text.tokens)}

    def counted(shares: Floats, labels: Ints | None) -> Counts:
        counter = TagCounter.resuming(counts)
        rows, tags = np.nonzero(shares > LEAST_RATIO * shares.max(axis=1, keepdims=True))
        spelt = [text.words[word] for word in new[rows].tolist()]
        entries = counter.entries(spelt, [counts.tags[tag] for tag in tags.tolist()])
        counter.add_extra(entries, NEW_WORD_COUNT * shares[rows, tags])
        if labels is None:
            counter.closed.update(spelt)  # Their shares already hold the guesser's opinion.
        else:
            text.count_into(counter, labels, counts.tags, RAW_WEIGHT)
        return counter.counts(counts.tags)

    def with_new_words(shares: Floats, labels: Ints | None = None) -> State:
        """`shares` [new word, tag] is P(tag | word), and `labels` [token] the text's tags."""
        # The tags keep their numbers, so the old guesser serves until there is more to train on.
        adapted, earlier = counted(shares, labels), stage.tables.words if labels is None else None
        tables = build_tables(adapted, stage.settings, stage.tables.words.dictionary, earlier)
        parts = {FIRST: replace(stage, tables=tables, counts=lambda: adapted)}
        return State(
            original.replacing(parts, about | {"words": len(adapted.words)}), words, is_new
        )

    def maximise(_: State, statistics: Statistics) -> State:
        nonlocal best, best_accuracy, iteration
        iteration += 1
        shares, expected = PRIOR_WEIGHT * prior, statistics.word_tags
        types, tags = np.divmod(expected.keys, prior.shape[1])
        shares[np.searchsorted(new, types), tags] += 2 * expected.counts / (frequencies[types] + 2)
        shares /= shares.sum(axis=1, keepdims=True)
        is_last = iteration == ITERATIONS
        state = with_new_words(shares, np.concatenate(statistics.best_tags) if is_last else None)
        accuracy = judge(state.model) if judge else None
        if accuracy is None or accuracy > best_accuracy:
            best, best_accuracy = state.model, accuracy or 0.0
        if report:
            report(Iteration(iteration, float(statistics.log_likelihood), accuracy))
        return state

    with placed([(run.tokens, run.bounds) for run in text.shards()], jobs, scheduler) as shards:
        iterate(with_new_words(prior), shards, _expect, maximise, max_iterations=ITERATIONS)
    return best


def _expect(state: State, shard: tuple[Ints, Ints]) -> Statistics:
    decoder, (tokens, bounds) = state.model.decoder(FIRST), shard
    total, word_tags = 0.0, SparseCounts(np.zeros(0, np.int64), np.zeros(0))
    best_tags: list[Ints] = []
    for first in range(0, len(bounds) - 1, BATCH_SENTENCES):
        batch = bounds[first : first + BATCH_SENTENCES + 1]
        words = tokens[batch[0] : batch[-1]]
        analysis = decoder.analyse(intern(state.words[words], batch - batch[0]), tempered=False)
        rows = analysis.posteriors[state.is_new[words[analysis.posteriors["token"]]]]
        keys = words[rows["token"]].astype(np.int64) * len(decoder.stage.tags) + rows["tag"]
        word_tags += SparseCounts(keys, rows["probability"])
        total += analysis.log_weights.sum()
        best_tags.append(analysis.tags.astype(np.int16))
    return Statistics(total, word_tags, best_tags)


def _guesses(model: WordModel, words: Strings) -> Float32Matrix:
    """[word, tag] The guesser's P(tag | word), with no tag pruned."""
    rows = np.empty((len(words), len(model.tag_effects)), np.float32)
    _guess_all(model, new_scratch(model), words.chars, words.starts, words.ends, rows)
    return rows


@kernel
def _guess_all(
    model: WordModel, scratch: Scratch, chars: Chars, starts: Ints, ends: Ints, rows: Float32Matrix
) -> None:
    for word in range(len(starts)):
        weigh_tags(model, scratch, chars[starts[word] : ends[word]], MISSING, 0)
        for tag, probability in enumerate(scratch.probabilities):
            rows[word, tag] = probability


def _joint_graph(
    counts: Counts, text: RawText, random: np.random.Generator
) -> tuple[WordGraph, Ints]:
    """The bigrams of both the text and the tagged corpus, and the graph's word for each entry.

    The text's words keep their numbers. Clustering takes time for each word, so of the model's
    other words only a sample is kept. The rest count as the sentence boundary, which has no class.
    """
    numbers = Numbering[str]()
    numbers.of(text.words)
    others = [word for word in counts.words if word not in numbers]
    numbers.of(compress(others, random.permutation(len(others)) < MOST_OTHER_WORDS))
    boundary, windows = len(numbers), counts.windows
    words = np.array([*(numbers.get(word, boundary) for word in counts.words), boundary])
    entry_words, in_text = words[counts.entry_words], np.append(range(len(text.words)), boundary)
    lefts, rights, times = adjacent_pairs(text)
    lefts = np.append(in_text[lefts], entry_words[windows.previous])
    rights = np.append(in_text[rights], entry_words[windows.current])
    return word_graph(list(numbers), lefts, rights, np.append(times, windows.counts)), entry_words


def _class_evidence(
    counts: Counts, text: RawText, new: Ints, random: np.random.Generator
) -> Floats:
    """[new word, tag] How much likelier each tag is among the tagged words of its classes."""
    graph, entry_words = _joint_graph(counts, text, random)
    kept = entry_words < len(graph.features)
    seen, words, tags = counts.seen()[kept], entry_words[kept], counts.entry_tags[kept]
    shares = seen / np.maximum(np.bincount(words, seen)[words], 1e-9)  # Each type counts once.
    overall = normalise(np.bincount(tags, shares, len(counts.tags)) + 0.1)
    evidence = np.ones((len(new), len(counts.tags)), np.float32)
    sweeps = LARGE_CORPUS_SWEEPS if len(counts.windows.counts) > LARGE_CORPUS else SWEEPS
    for count in CLASS_COUNTS:
        classes = cluster(graph, count, [0.0] * sweeps, 1.0, random)
        table = np.tile(CLASS_SMOOTHING * overall, (count, 1))
        np.add.at(table, (classes[words], tags), shares)
        ratios = (normalise(table) / overall) ** (CLASS_POWER / len(CLASS_COUNTS))
        evidence *= ratios.astype(np.float32)[classes[new]]
    return evidence
