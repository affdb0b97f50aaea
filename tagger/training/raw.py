"""Untagged text as arrays of word numbers: four bytes a token."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from tagger.errors import InputError
from tagger.hmm.sequences import Sequences
from tagger.model.counts import Numbering, TagCounter
from tagger.model.states import Tag
from tagger.runtime.arrays import Ints, offsets
from tagger.text.batching import batched
from tagger.text.word_types import spellings

BATCH_TOKENS = 200_000
# Every word is counted, but contexts only in about this many tokens: more would add only size.
MOST_IN_CONTEXT = 3_000_000


class Iteration(NamedTuple):
    """What `induce` and `adapt` report as they go."""

    number: int
    log_likelihood: float | None  # Of the raw text, as the iteration began.
    accuracy: float | None = None  # On dev data, as it ended.


type Report = Callable[[Iteration], object]


@dataclass(frozen=True)
class RawText:
    words: list[str]  # Look-up spellings.
    tokens: Ints  # [token] Its word.
    bounds: Ints  # [sentence + 1], into the tokens. No sentence is empty.

    @classmethod
    def of(cls, sentences: Iterable[Iterable[str]]) -> RawText:
        numbers, tokens, lengths = Numbering[str](), [], []
        for batch in batched(sentences, BATCH_TOKENS):
            lengths.append(np.fromiter(filter(None, map(len, batch)), np.int64))
            words = spellings(list(chain.from_iterable(batch)), offsets(lengths[-1]))
            tokens.append(numbers.of(words).astype(np.int32))
        if not numbers:
            raise InputError("there is no text to learn from")
        return cls(list(numbers), np.concatenate(tokens), offsets(np.concatenate(lengths)))

    def frequencies(self) -> Ints:
        return np.bincount(self.tokens, minlength=len(self.words))

    def sequences(self) -> Sequences:
        return Sequences(self.tokens, self.bounds)

    def shards(self) -> list[RawText]:
        """Runs of whole sentences, as views."""
        return [RawText(self.words, run.symbols, run.bounds) for run in self.sequences().shards()]

    def count_into(
        self, counter: TagCounter, labels: Ints, tags: Sequence[Tag], weight: float = 1
    ) -> None:
        """Count the text as if each token were tagged `tags[label]`."""
        done, every = 0, math.ceil(len(self.tokens) / MOST_IN_CONTEXT)
        for number, shard in enumerate(self.shards()):
            keys = (
                shard.tokens.astype(np.int64) * len(tags) + labels[done : done + len(shard.tokens)]
            )
            pairs, inverse, times = np.unique(keys, return_inverse=True, return_counts=True)
            words, labelled = (column.tolist() for column in np.divmod(pairs, len(tags)))
            entries = counter.entries(
                map(self.words.__getitem__, words), map(tags.__getitem__, labelled)
            )
            if number % every == 0:
                counter.add_sentences(entries[inverse], shard.bounds, weight)
            else:
                counter.add_extra(entries, weight * times)
            done += len(keys)

    def without_initial_capitals(self) -> RawText:
        """With each first word in lower case, if that spelling is the commoner mid-sentence."""
        numbers, firsts = dict(zip(self.words, count())), self.bounds[:-1]
        lower = np.array([numbers.get(word.lower(), number) for word, number in numbers.items()])
        inside = self.frequencies() - np.bincount(self.tokens[firsts], minlength=len(self.words))
        normalised = np.where(inside[lower] > inside, lower, np.arange(len(self.words)))
        tokens = self.tokens.copy()
        tokens[firsts] = normalised[tokens[firsts]]
        return RawText(self.words, tokens, self.bounds)
