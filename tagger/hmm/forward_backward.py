"""The forward-backward algorithm, with the scaling of Rabiner (1989).

α[t] is divided by its sum, `scales[t]`, and β by the same numbers, so that neither underflows.
`likelihoods[t, i]` is P(the observation at t | state i).

The sequences of a batch take each step together, as one matrix product in BLAS, so arrays have a
row for each step in the order of `Packed`. Once few sequences are left, a kernel finishes them.
"""

from typing import NamedTuple

import numpy as np

from tagger.hmm import logarithmic
from tagger.hmm.logarithmic import TINY
from tagger.hmm.parameters import Parameters
from tagger.hmm.semirings import dot, sum_product
from tagger.hmm.sequences import Packed, Sequences
from tagger.runtime.arrays import FloatMatrix, Floats, Int32s, Ints
from tagger.runtime.kernels import kernel

CHUNK_CELLS = 40_000  # Steps × states of one long sequence at a time, so that they stay in cache.
BLAS_PRODUCTS = 16_000  # A step with so many multiplications repays the calls from Python.


class Posteriors(NamedTuple):
    log_likelihood: float
    gamma: Floats  # [row, i] P(state i at that step | observations)
    xi_sum: Floats  # [i, j] The sum over t of P(state i at t and j at t + 1 | observations)


class Passes(NamedTuple):
    """What the two passes work on. The matrices are [row, state]."""

    times: Ints  # As in `Packed`.
    scales: Floats
    likelihoods: FloatMatrix
    alpha: FloatMatrix
    gamma: FloatMatrix  # A row holds β until it becomes γ = α · β.
    onward: FloatMatrix  # At t, it is likelihoods[t + 1] · β[t + 1].

    @classmethod
    def of(cls, model: Parameters, batch: Packed) -> Passes:
        # The allocator reuses one large block, where it would give small ones back to the system.
        matrices = np.empty((4, len(batch.symbols), len(model.start)))
        model.likelihoods(batch, out=matrices[0])
        return cls(batch.times, np.empty(len(batch.symbols)), *matrices)


def forward_backward(model: Parameters, batch: Packed) -> Posteriors:
    """The E-step's quantities for a batch. Raises ImpossibleSequenceError if one has no path."""
    _, scales, _, alpha, gamma, onward = passes = Passes.of(model, batch)
    forward(model, passes)
    huge = backward(model, passes)
    # Scaling cannot save a state that is far less likely than the others. But an α that
    # underflowed mattered only if its β is huge.
    if huge or not scales.min(initial=1) > TINY:
        total, gamma, xi_sum = logarithmic.posterior_sums(model, batch.sequences)
        return Posteriors(total, gamma[batch.places], xi_sum)
    # ξ[t, i, j] = α[t, i] · transitions[i, j] · onward[t, j], so its sum is one matrix product.
    xi_sum = model.transitions * (alpha.T @ onward)
    return Posteriors(float(np.log(scales).sum()), gamma, xi_sum)


def log_likelihood(model: Parameters, symbols: Int32s) -> float:
    """log P(observations) of one sequence, which needs only the forward pass."""
    total, resumed, steps = 0.0, model, max(CHUNK_CELLS // len(model.start), 400)
    for first in range(0, len(symbols), steps):
        passes = Passes.of(model, Packed.one(symbols[first : first + steps]))
        _, scales, likelihoods, alpha, _, _ = passes
        forward(resumed, passes)
        if any(map(_has_tiny, (resumed.start, model.transitions, likelihoods, alpha))):
            return logarithmic.forward(model, model.likelihoods(Sequences.one(symbols))).log_total()
        total += float(np.log(scales).sum())
        resumed = model._replace(start=alpha[-1] @ model.transitions)
    return total


def forward(model: Parameters, passes: Passes) -> None:
    """Fill in `alpha` and `scales`."""
    times, alpha = passes.times, passes.alpha
    wide = _wide_times(model, times)
    for t in range(wide):
        if t > 0:
            before, rows = _steps_into(t, times)
            np.matmul(alpha[before], model.transitions, out=alpha[rows])
        _forward(model, passes, t, t + 1, True)
    _forward(model, passes, wide, len(times) - 1, False)


def backward(model: Parameters, passes: Passes) -> bool:
    """Fill in `gamma` and `onward`. Returns whether any β was huge."""
    times, transposed = passes.times, model.transitions.T.copy()
    wide = _wide_times(model, times)
    huge = _backward(transposed, passes, wide, len(times) - 1, False)
    for t in reversed(range(wide)):
        if t + 2 < len(times):
            rows, _ = _steps_into(t + 1, times)
            np.matmul(passes.onward[rows], transposed, out=passes.gamma[rows])
        huge += _backward(transposed, passes, t, t + 1, True)
    return huge > 0


def _wide_times(model: Parameters, times: Ints) -> int:
    """How many of the first times have enough sequences for BLAS."""
    fewest, t = max(BLAS_PRODUCTS / model.transitions.size, 2), 0
    while t + 1 < len(times) and times[t + 1] - times[t] >= fewest:
        t += 1
    return t


def _steps_into(t: int, times: Ints) -> tuple[slice, slice]:
    """The rows at t - 1 of the sequences that reach t, and their rows at t."""
    before, first, end = times[t - 1 : t + 2].tolist()
    return slice(before, before + end - first), slice(first, end)


@kernel
def _forward(model: Parameters, passes: Passes, first: int, end: int, has_sums: bool) -> None:
    """α[t, j] = (Σᵢ α[t - 1, i] · transitions[i, j]) · likelihoods[t, j], for t in `first:end`.

    If `has_sums`, BLAS has already put each sum in `alpha`.
    """
    times, scales, likelihoods, alpha, _, _ = passes
    states = len(model.start)
    for t in range(first, end):
        for sequence in range(times[t + 1] - times[t]):
            row = np.uint64(times[t] + sequence)
            if t == 0:
                for j in range(states):
                    alpha[row, j] = model.start[j]
            elif not has_sums:
                before = np.uint64(times[t - 1] + sequence)
                sum_product(alpha[before], model.transitions, alpha[row])
            total = dot(alpha[row], likelihoods[row])
            for j in range(states):
                alpha[row, j] = alpha[row, j] * likelihoods[row, j] * (1 / total)
            scales[row] = total


@kernel
def _backward(transposed: FloatMatrix, passes: Passes, first: int, end: int, has_sums: bool) -> int:
    """β[t, i] = Σⱼ transitions[i, j] · onward[t, j], and then γ, for t in `first:end`.

    If `has_sums`, BLAS has already put each sum in `gamma`. Returns how many of β were huge.
    """
    times, scales, likelihoods, alpha, gamma, onward = passes
    states, huge = len(transposed), 0
    for t in range(end - 1, first - 1, -1):
        continuing = times[t + 2] - times[t + 1] if t + 2 < len(times) else 0
        for sequence in range(times[t + 1] - times[t]):
            row = np.uint64(times[t] + sequence)
            beta = gamma[row]
            if sequence >= continuing:
                for j in range(states):
                    beta[j], onward[row, j] = 1.0, 0.0
            elif not has_sums:
                sum_product(onward[row], transposed, beta)
            if t > 0:
                before, factor = np.uint64(times[t - 1] + sequence), 1 / scales[row]
                for j in range(states):
                    onward[before, j] = likelihoods[row, j] * factor * beta[j]
            for j in range(states):
                huge += not beta[j] < 1 / TINY
                gamma[row, j] = alpha[row, j] * beta[j]
    return huge


def _has_tiny(values: Floats) -> bool:
    """Whether any but an exact 0 is below TINY. NaN counts: it comes of dividing by a sum of 0."""
    return not values.min(initial=1) > TINY and not values.min(where=values != 0, initial=1) > TINY
