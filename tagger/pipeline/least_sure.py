"""Choosing the sentences that are most worth correcting, without holding all the others.

This is active learning, by uncertainty weighted by density. A token's *expected errors* are one
minus its tag's probability. Correcting it mends those, and helps the word's other tokens too.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from tagger.formats import conllu
from tagger.formats.batch import Batch, Records
from tagger.formats.source import BLANK_LINE, Block, Source, after_last_blank_line
from tagger.pipeline.streaming import Advance, Job, Sink, tag_sources
from tagger.runtime.arrays import Floats, Ints, offsets, owners, sum_by_index, sum_by_key
from tagger.text.strings import Strings
from tagger.text.tokens import OPENS_PARAGRAPH, Column
from tagger.text.word_types import one_sentence

SENTENCE_COST = 10  # In tokens, beyond its length. Without it, fragments would win.
# Input waits until there is this much, and is then cut down to a shortlist. That has sentences to
# spare, since later input changes what each is worth.
WAITING_CHARACTERS, SPARE_SENTENCES = 2_000_000, 1_000
SMALLEST_BATCH = 1_000  # However short, it takes the room of so many characters.
WORDS_KEPT = 200_000  # The totals of the words with the most expected errors are remembered.


def write_least_sure(
    n: int,
    job: Job,
    sources: Sequence[Source],
    output: Sink[Any],
    jobs: int | None,
    advance: Advance,
) -> None:
    """The `n` different sentences that `choose` finds, in the input's order."""
    chooser = _Chooser(n)
    with_confidence = replace(job, writing=job.writing._replace(confidence=True))
    tag_sources(with_confidence, sources, chooser, jobs, advance)
    chooser.keep_best(n)
    for source, sentences in groupby(chooser.kept, lambda sentence: sentence.source):
        output.begin(source)
        for _, batch, *_ in sentences:
            shown = batch if job.writing.confidence else replace(batch, confidence=None)
            output.write(output.prepare(shown))
        output.end()


def choose(n: int, words: Ints, worth: Floats, bounds: Ints) -> Ints:
    """Up to `n` different sentences, in order, by the greedy method for maximum coverage.

    Each step takes the one with most worth for its cost. A word counts once in a sentence, and
    not at all if it is in one that has been taken.

    Args:
        words: [token] The key of its word.
        worth: [token] The gain from correcting it.
        bounds: [sentence + 1] Where each starts. None is empty.
    """
    sentences, costs = owners(bounds), np.diff(bounds) + SENTENCE_COST
    odd_numbers = 2 * (np.arange(len(words)) - bounds[sentences]) + 1
    distinct = np.unique(np.add.reduceat(words * odd_numbers, bounds[:-1]), return_index=True)[1]
    if len(distinct) <= n:
        return np.sort(distinct)
    # An inverted index: for each word, the sentences that have it, and its worth in each.
    ids = np.unique(words, return_inverse=True)[1]
    pairs, pair_of = np.unique(ids * len(costs) + sentences, return_inverse=True)
    shares, holders = np.zeros(len(pairs)), pairs % len(costs)
    np.maximum.at(shares, pair_of, worth / costs[sentences])
    starts, covered = offsets(np.bincount(pairs // len(costs))), set[int]()
    gains, chosen = np.full(len(costs), -np.inf), []
    gains[distinct] = sum_by_index(holders, shares)[distinct]
    for _ in range(n):
        chosen.append(best := gains.argmax())
        gains[best] = -np.inf
        for word in ids[bounds[best] : bounds[best + 1]].tolist():
            if word not in covered:
                covered.add(word)
                span = slice(starts[word], starts[word + 1])
                gains[holders[span]] -= shares[span]
    return np.sort(chosen)


class _Held(NamedTuple):
    """A batch as it came, or one sentence of the shortlist."""

    source: int
    batch: Batch
    words: Ints  # [token] The key of its spelling.
    errors: Floats  # [token] Those that are expected.
    lengths: Ints  # [sentence] Empty sentences are left out.

    def sentence(self, number: int) -> _Held:
        start, lengths = self.batch.firsts[number], self.lengths[[number]]
        tokens = np.arange(start, start + lengths[0])
        alone = _alone(self.batch, tokens)
        return _Held(self.source, alone, self.words[tokens], self.errors[tokens], lengths)


class _Chooser:
    """A sink that keeps a shortlist of sentences, and each word's expected errors so far."""

    def __init__(self, n: int) -> None:
        self.kept: list[_Held] = []  # In the input's order.
        self._waiting: list[_Held] = []
        self._words, self._totals = np.zeros(0, np.int64), np.zeros(0)  # Sorted by key.
        self._n, self._source, self._characters = n, 0, 0

    def prepare(self, batch: Batch) -> Batch:
        return batch

    def begin(self, source: int) -> None:
        self._source = source

    def write(self, batch: Batch) -> None:
        assert batch.confidence is not None
        if len(batch):
            words, lengths = (
                batch.sentences.types["key"][batch.sentences.ids],
                np.diff(batch.bounds),
            )
            errors = np.maximum(1 - batch.confidence, 0)
            self._waiting.append(_Held(self._source, batch, words, errors, lengths[lengths > 0]))
            self._characters += max(batch.size, SMALLEST_BATCH)
        # A long shortlist is slow to choose, so it is chosen less often.
        if self._characters > max(WAITING_CHARACTERS, SMALLEST_BATCH * self._n):
            self.keep_best(self._n + SPARE_SENTENCES)

    def end(self) -> None:
        pass

    def fail(self, error: Exception) -> None:
        raise error

    def keep_best(self, n: int) -> None:
        """Of the sentences that are kept or waiting, keep `n`."""
        if not (held := self.kept + self._waiting):
            return
        columns = zip(*((each.words, each.errors, each.lengths) for each in held), strict=True)
        words, errors, lengths = map(np.concatenate, columns)
        elsewhere = self._add_to_totals(words, errors) - errors
        chosen = choose(n, words, errors * np.sqrt(1 + elsewhere), offsets(lengths))
        firsts = offsets([len(each.lengths) for each in held])
        self.kept = [
            held[k] if k < len(self.kept) else held[k].sentence(sentence - firsts[k])
            for sentence, k in zip(chosen, owners(firsts)[chosen], strict=True)
        ]
        self._waiting, self._characters = [], 0

    def _add_to_totals(self, words: Ints, errors: Floats) -> Floats:
        """Returns, for each of these tokens, the expected errors of its word in all the input."""
        new_errors = errors.copy()
        new_errors[: sum(len(each.words) for each in self.kept)] = 0  # Those are counted already.
        keys, totals = sum_by_key(
            np.append(self._words, words), np.append(self._totals, new_errors)
        )
        remembered = np.sort(np.argsort(-totals, kind="stable")[:WORDS_KEPT])
        self._words, self._totals = keys[remembered], totals[remembered]
        return np.maximum(totals[keys.searchsorted(words)], errors)


def _alone(batch: Batch, words: Ints) -> Batch:
    """The sentence of these words, as a batch that holds on to nothing else, such as markup."""
    if batch.misc is not None:
        alone = conllu.read_block(_lines_round(batch.spans.starts[words[0]], batch.block))
    else:
        forms, surface = (Strings.of(each[words].tolist()) for each in (batch.words, batch.surface))
        no_line = np.zeros(1, np.int64)
        block = Block("", batch.block.source, pieces=(no_line, no_line))
        alone = Batch.of_words(forms, one_sentence(len(words)), token_forms=surface, block=block)
        if batch.flags is not None:
            alone.flags = batch.flags[words] & ~np.uint8(OPENS_PARAGRAPH)
        if batch.records:
            _, fields, names = batch.records
            record = fields[int(batch.record_bounds.searchsorted(words[0], "right")) - 1]
            alone.records = Records(np.arange(2), [record], names)
    for layer, (values, ids) in batch.layers.items():
        alone.layers[layer] = Column(Column(values, ids[words]).tolist(), words - words[0])
    alone.places, alone.tagset = (batch.starts[words], batch.ends[words]), batch.tagset
    alone.guessed = batch.guessed[words]
    alone.confidence = None if batch.confidence is None else batch.confidence[words]
    return alone


def _lines_round(position: int, block: Block) -> Block:
    """The sentence of CoNLL-U that is there, with its comments and a blank line."""
    text = block.text
    start = after_last_blank_line(replace(block, text=text[:position]))
    end = found.end() if (found := BLANK_LINE.search(text, position)) else len(text)
    line = block.first_line + text.count("\n", 0, start)
    return Block(text[start:end].strip("\r\n") + "\n\n", block.source, line)
