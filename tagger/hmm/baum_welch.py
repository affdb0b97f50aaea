"""The two steps of textbook Baum-Welch, for dense matrices.

The passes are scaled, not logarithmic, and leave ξ in two factors, so that its sum over time is
one matrix product:  ξ[t, i, j] = alpha[t, i] · transitions[i, j] · onward[t, j]
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tagger.arrays import Floats, Ints, frozen, normalise
from tagger.errors import ImpossibleSequenceError
from tagger.hmm.inference import multiply
from tagger.hmm.parameters import UNKNOWN, Parameters
from tagger.hmm.sequences import Block, Sequences
from tagger.kernels import vector_kernel

NEGLIGIBLE = 1e-290  # A belief below this is dropped, since its β could overflow.
# A step with this many multiplications is worth a call to BLAS. Smaller ones stay in the kernel.
BLAS_PRODUCTS, BLAS_STATES = 20_000, 8


class Statistics(NamedTuple):
    """Expected counts, shaped as the parameters are."""

    log_likelihood: float
    start: Floats
    transitions: Floats
    emissions: Floats


class Passes(NamedTuple):
    alpha: Floats  # [step, state], each row summing to 1
    beta: Floats  # Scaled so that alpha · beta is γ.
    onward: Floats
    masses: Floats  # [step] P(observation | those before it)


def expect(model: Parameters, shard: list[Block]) -> Statistics:
    start, emissions = np.zeros(len(model.start)), np.zeros(model.emissions.shape)
    pairs, total = np.zeros(model.transitions.shape), 0.0
    for block, passes in _forward_backward(model, shard, emissions):
        first = slice(block.times[1])
        start += np.einsum("ti,ti->i", passes.alpha[first], passes.beta[first])
        pairs += passes.alpha.T @ passes.onward
        total += np.log(passes.masses).sum()
    return Statistics(total, start, pairs * model.transitions, emissions)


def maximise(model: Parameters, counts: Statistics, smoothing: float = 0.0) -> Parameters:
    """A state that was never visited keeps its old rows."""
    emissions = counts.emissions + smoothing
    totals = emissions[:-1].sum(axis=0)
    emissions /= np.where(totals > 0, totals, 1)
    emissions[:, totals == 0] = model.emissions[:, totals == 0]
    emissions[-1] = 1
    return Parameters(
        frozen(normalise(counts.start + smoothing, model.start)),
        frozen(normalise(counts.transitions + smoothing, model.transitions)),
        frozen(emissions),
    )


def likeliest_states(model: Parameters, sequences: Sequences, shards: list[list[Block]]) -> Ints:
    """The state with the highest posterior at each step."""
    states = np.empty(len(sequences.symbols), np.int16)
    blocks = [block for shard in shards for block in shard]
    for block, passes in _forward_backward(model, blocks, np.zeros(model.emissions.shape)):
        states[sequences.places(block.sequences)[0]] = (passes.alpha * passes.beta).argmax(axis=1)
    return states


def _forward_backward(
    model: Parameters, blocks: list[Block], emission_counts: Floats
) -> Iterator[tuple[Block, Passes]]:
    """Each block with its passes, which last until the next. γ is added to `emission_counts`."""
    states, model = len(model.start), model.unrolled()
    reverse = frozen(model.transitions.T)
    microseconds = sum(len(block.symbols) for block in blocks) * (states + 3) ** 2
    forward, backward = _forward.sized(microseconds), _backward.sized(microseconds)
    room = np.zeros((3, max((len(block.symbols) for block in blocks), default=0), states))
    for block in blocks:
        block = Block(*map(frozen, block))
        alpha, beta, onward = room[:, : len(block.symbols)]
        passes = Passes(alpha, beta, onward, np.empty(len(block.symbols)))
        length = len(block.times) - 1
        is_wide = np.diff(block.times) * states**2 >= BLAS_PRODUCTS
        wide = int(is_wide.sum()) if states >= BLAS_STATES else 0
        times = block.times[: wide + 1].tolist()
        for time in range(wide):
            start, end = times[time : time + 2]
            if time:
                previous = alpha[times[time - 1] :][: end - start]
                np.matmul(previous, model.transitions, out=alpha[start:end])
            forward(model, block, passes, time, time + 1, False)
        forward(model, block, passes, wide, length, True)
        if passes.masses.min() < NEGLIGIBLE:
            raise _impossible(block, int((passes.masses < NEGLIGIBLE).argmax()))
        backward(model, reverse, block, passes, emission_counts, wide, length, True)
        for time in reversed(range(wide)):
            start, end = times[time : time + 2]
            if time + 1 < length:
                np.matmul(onward[start:end], reverse, out=beta[start:end])
            backward(model, reverse, block, passes, emission_counts, time, time + 1, False)
        yield block, passes


def _impossible(block: Block, step: int) -> ImpossibleSequenceError:
    time = int(np.searchsorted(block.times, step, "right")) - 1
    sequence = block.sequences[step - block.times[time]]
    return ImpossibleSequenceError(f"no path can emit position {time} of sequence {sequence}")


@vector_kernel
def _forward(
    model: Parameters, block: Block, passes: Passes, first: int, end: int, with_product: bool
) -> None:
    """α for the times `first:end`. Without `with_product`, it already holds α[t - 1] @ A."""
    states, times, alpha = len(model.start), block.times, passes.alpha
    for time in range(first, end):
        for step in range(times[time], times[time + 1]):
            if time == 0:
                for state in range(states):
                    alpha[step, state] = model.start[state]
            elif with_product:
                multiply(
                    alpha[step - times[time] + times[time - 1]],
                    model.transitions,
                    alpha[step],
                    states,
                )
            if len(block.labels) and block.labels[step] != UNKNOWN:
                for state in range(states):
                    alpha[step, state] *= state == block.labels[step]
            symbol, mass = block.symbols[step], 0.0
            for state in range(states):
                alpha[step, state] *= model.emissions[symbol, state]
                mass += alpha[step, state]
            passes.masses[step] = mass
            scale = 1 / max(mass, NEGLIGIBLE)
            for state in range(states):
                belief = alpha[step, state] * scale
                alpha[step, state] = belief if belief > NEGLIGIBLE else 0.0


@vector_kernel
def _backward(
    model: Parameters,
    reverse: Floats,
    block: Block,
    passes: Passes,
    emission_counts: Floats,
    first: int,
    end: int,
    with_product: bool,
) -> None:
    """β for the times `first:end`. Without `with_product`, it already holds A @ onward[t]."""
    states, times = len(model.start), block.times
    alpha, beta, onward, masses = passes
    for time in range(end - 1, first - 1, -1):
        going_on = times[time + 2] - times[time + 1] if time + 2 < len(times) else 0
        for step in range(times[time], times[time + 1]):
            if step - times[time] >= going_on:
                for state in range(states):
                    beta[step, state], onward[step, state] = 1.0, 0.0
            elif with_product:
                multiply(onward[step], reverse, beta[step], states)
            symbol = block.symbols[step]
            for state in range(states):
                emission_counts[symbol, state] += alpha[step, state] * beta[step, state]
            if time:
                before, scale = step - times[time] + times[time - 1], 1 / masses[step]
                for state in range(states):
                    weight = beta[step, state] * model.emissions[symbol, state] * scale
                    onward[before, state] = weight if alpha[step, state] > 0 else 0.0
