"""Baum-Welch: count what the model expects to have happened, and make that the next model."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from tagger.hmm.forward_backward import forward_backward
from tagger.hmm.iteration import Fit, OnIteration, ShardMap, iterate
from tagger.hmm.parameters import UNKNOWN, Parameters, prefetch_row
from tagger.hmm.sequences import Packed, Sequences
from tagger.runtime.arrays import FloatMatrix, Floats, Int32s, Ints, frozen, normalise
from tagger.runtime.kernels import kernel

# A batch has enough sequences for BLAS, and few enough steps for the processor's cache.
BATCH_CELLS, FEWEST_BATCH_STEPS = 350_000, 3_000


class Statistics(NamedTuple):
    """Expected counts, shaped as the parameters are."""

    log_likelihood: float
    start: Floats
    transitions: Floats
    emissions: Floats


def baum_welch(
    model: Parameters,
    shards: ShardMap,
    max_iterations: int,
    tolerance: float,
    smoothing: float,
    report: OnIteration | None,
) -> Fit[Parameters]:
    """Expectation-maximisation from `model`. The other parameters are those of `HMM.fit`."""
    return iterate(
        model,
        shards,
        expect,
        partial(maximise, smoothing=smoothing),
        max_iterations=max_iterations,
        tolerance=tolerance,
        report=report,
    )


def expect(model: Parameters, sequences: Sequences) -> Statistics:
    """The E-step: the counts that `model` expects of one shard."""
    total, (start, transitions, emissions) = 0.0, (np.zeros(table.shape) for table in model)
    for batch in _batches(model, sequences):
        log_likelihood, gamma, xi_sum = forward_backward(model, batch)
        total += log_likelihood
        start += gamma[: batch.times[1]].sum(axis=0)
        transitions += xi_sum
        _add_rows(emissions, batch.symbols, gamma)
        del gamma  # The next batch then gets the same memory, which is still in the cache.
    return Statistics(total, start, transitions, emissions)


def maximise(model: Parameters, counts: Statistics, smoothing: float = 0.0) -> Parameters:
    """The M-step. A state that was never visited keeps its old rows."""
    emissions = counts.emissions + smoothing
    unvisited = ~emissions[:-1].any(axis=0)
    emissions[:, unvisited] = model.emissions[:, unvisited]
    emissions /= emissions[:-1].sum(axis=0)
    emissions[UNKNOWN] = 1
    return Parameters(
        frozen(normalise(counts.start + smoothing, model.start)),
        frozen(normalise(counts.transitions + smoothing, model.transitions)),
        frozen(emissions),
    )


def likeliest_states(model: Parameters, sequences: Sequences) -> Ints:
    """The state with the highest posterior at each step."""
    parts = []
    for batch in _batches(model, sequences):
        states = np.empty(len(batch.places), np.int16)
        states[batch.places] = forward_backward(model, batch).gamma.argmax(axis=1)
        parts.append(states)
    return np.concatenate(parts)


def _batches(model: Parameters, sequences: Sequences) -> Iterator[Packed]:
    steps = max(BATCH_CELLS // len(model.start), FEWEST_BATCH_STEPS)
    parts = sequences.split(len(sequences.symbols) // steps)
    return (part.packed() for part in parts if len(part.symbols))


@kernel
def _add_rows(table: FloatMatrix, indices: Int32s, rows: FloatMatrix) -> None:
    """`np.add.at(table, indices, rows)`, at a tenth of its cost."""
    for t in range(len(indices)):
        prefetch_row(table, indices, t)
        sums, row = table[indices[t]], rows[t]
        for j in range(len(row)):
            sums[j] += row[j]
