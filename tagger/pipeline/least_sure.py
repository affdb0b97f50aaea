"""Choosing the sentences that are most worth correcting, without holding the others."""

import heapq
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from tagger.formats import conllu
from tagger.formats.batch import Batch, Records
from tagger.formats.source import BLANK_LINE, Block, Source, after_last_blank_line
from tagger.pipeline.streaming import Advance, Job, Sink, tag_sources
from tagger.text.strings import Strings
from tagger.text.tokens import OPENS_PARAGRAPH, Column
from tagger.text.word_types import one_sentence


def write_least_sure(
    n: int,
    job: Job,
    sources: Sequence[Source],
    output: Sink[Any],
    jobs: int | None,
    advance: Advance,
) -> None:
    """The `n` different sentences whose weakest tags are least probable, in the input's order."""
    chooser = _Chooser(n)
    with_confidence = replace(job, writing=job.writing._replace(confidence=True))
    tag_sources(with_confidence, sources, chooser, jobs, advance)
    chosen = sorted(chooser.heap, key=lambda candidate: candidate.place)
    for source, candidates in groupby(chosen, lambda candidate: candidate.source):
        output.begin(source)
        for *_, batch in candidates:
            shown = batch if job.writing.confidence else replace(batch, confidence=None)
            output.write(output.prepare(shown))
        output.end()


class _Candidate(NamedTuple):
    uncertainty: float  # One minus the probability of its least probable tag.
    place: int  # Among all the sentences.
    source: int
    words: str
    batch: Batch


class _Chooser:
    """A sink that keeps the `n` least sure sentences so far."""

    def __init__(self, n: int) -> None:
        self.heap: list[_Candidate] = []  # The surest is first.
        self._held: set[str] = set()
        self._n, self._source, self._sentences = n, 0, 0

    def prepare(self, batch: Batch) -> Batch:
        return batch

    def begin(self, source: int) -> None:
        self._source = source

    def write(self, batch: Batch) -> None:
        assert batch.confidence is not None
        heap = self.heap
        sentences = np.flatnonzero(np.diff(batch.bounds))
        uncertainties = 1 - np.minimum.reduceat(batch.confidence, batch.firsts)
        for rank in np.argsort(-uncertainties, kind="stable"):
            if len(heap) == self._n and uncertainties[rank] <= heap[0].uncertainty:
                break
            sentence = sentences[rank]
            words = batch.words[batch.bounds[sentence] : batch.bounds[sentence + 1]].terminated()
            if words not in self._held:
                self._held.add(words)
                place, alone = self._sentences + rank, _alone(batch, sentence)
                heapq.heappush(
                    heap, _Candidate(uncertainties[rank], place, self._source, words, alone)
                )
                if len(heap) > self._n:
                    self._held.remove(heapq.heappop(heap).words)
        self._sentences += len(sentences)

    def end(self) -> None:
        pass

    def fail(self, error: Exception) -> None:
        raise error


def _alone(batch: Batch, sentence: int) -> Batch:
    """A sentence, as a batch that holds on to nothing else. Any markup is left behind."""
    words = np.arange(batch.bounds[sentence], batch.bounds[sentence + 1])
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
            bounds, fields, names = batch.records
            record = fields[int(bounds.searchsorted(sentence, "right")) - 1]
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
