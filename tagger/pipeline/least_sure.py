"""Choosing the sentences that are most worth correcting, without holding the others."""

import heapq
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from tagger.formats.batch import Batch
from tagger.formats.selection import only
from tagger.formats.source import Source
from tagger.pipeline.streaming import Advance, Job, Sink, tag_sources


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
                place, alone = self._sentences + rank, only(batch, np.array([sentence]))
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
