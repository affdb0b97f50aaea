"""Forward and backward in logarithms: slower than scaling, but no state is ever too unlikely."""

import math
from typing import NamedTuple

import numpy as np

from tagger.errors import ImpossibleSequenceError
from tagger.hmm.parameters import Parameters, log
from tagger.hmm.semirings import sum_product
from tagger.hmm.sequences import Sequences
from tagger.runtime.arrays import FloatMatrix, Floats
from tagger.runtime.kernels import helper, kernel

TINY = 1e-100  # A product of three numbers above this does not underflow.
XI_CELLS = 1_000_000  # How much of ξ is in memory at once, when only its sum is wanted.


class Pass(NamedTuple):
    """Logarithms in two parts, so that a million steps cost no precision."""

    rows: Floats  # [t, state], each kept near 0
    shifts: Floats  # [t] What was taken off each row.

    def logs(self) -> Floats:
        return self.rows + self.shifts[:, None]

    def log_total(self) -> float:
        return float(self.shifts[-1] + np.logaddexp.reduce(self.rows[-1])) if len(self.rows) else 0


def forward(model: Parameters, likelihoods: Floats) -> Pass:
    """log α[t, j] = log P(observations up to and including t, state j at t)"""
    logs = log(likelihoods)
    rows, shifts = _arrivals(log(model.start), model.transitions, logs)
    return Pass(rows + logs, shifts)


def backward(model: Parameters, likelihoods: Floats) -> Pass:
    """log β[t, i] = log P(observations after t | state i at t)"""
    ends = np.zeros(len(model.start))
    rows, shifts = _arrivals(ends, model.transitions.T.copy(), log(likelihoods[::-1]))
    return Pass(rows[::-1], shifts[::-1])


def xi(model: Parameters, alpha: Floats, onward: Floats) -> Floats:
    """ξ[t, i, j], from log α[t] and from the log of likelihoods[t + 1] · β[t + 1]."""
    return distribution(alpha[:, :, None] + log(model.transitions) + onward[:, None, :], (1, 2))


def posterior_sums(model: Parameters, sequences: Sequences) -> tuple[float, Floats, Floats]:
    """The fields of `forward_backward.Posteriors`."""
    total, gammas, xi_sum = 0.0, [], np.zeros_like(model.transitions)
    for number in range(len(sequences.bounds) - 1):
        sequence = sequences.between(number, number + 1)
        likelihoods = model.likelihoods(sequence)
        alpha, beta = forward(model, likelihoods), backward(model, likelihoods)
        require_possible(alpha.rows, f" of sequence {sequence.first_number}")
        total += alpha.log_total()
        gammas.append(distribution(alpha.rows + beta.rows))
        before, onward = alpha.rows[:-1], (log(likelihoods) + beta.rows)[1:]
        step = XI_CELLS // xi_sum.size + 1
        for t in range(0, len(before), step):
            xi_sum += xi(model, before[t : t + step], onward[t : t + step]).sum(axis=0)
    return total, np.concatenate(gammas), xi_sum


def distribution(logs: Floats, axis: int | tuple[int, ...] = -1) -> Floats:
    """Log weights as probabilities that sum to 1."""
    weights = np.exp(logs - logs.max(axis=axis, keepdims=True))
    return np.asarray(weights / weights.sum(axis=axis, keepdims=True))


def require_possible(logs: Floats, where: str = "") -> None:
    """`logs` is [t, state], from a pass in which a row with no possible state stays so."""
    if len(logs) and logs[-1].max() == -np.inf:
        position = int((logs.max(axis=1) == -np.inf).argmax())
        raise ImpossibleSequenceError(
            f"no path can emit the observation at position {position}{where}"
        )


def _arrivals(first: Floats, moves: Floats, logs: Floats) -> Pass:
    """Each state's weight just before it emits: forwards in time α without that, backwards β."""
    rows, shifts = np.empty_like(logs), np.zeros(len(logs))
    rows[:1] = first
    _propagate(moves, log(moves.T), logs, rows, shifts, np.empty((2, len(first))))
    return Pass(rows, np.cumsum(shifts))


@kernel
def _propagate(
    moves: FloatMatrix,
    log_into: FloatMatrix,
    logs: FloatMatrix,
    rows: FloatMatrix,
    shifts: Floats,
    scratch: FloatMatrix,
) -> None:
    """rows[t, j] = log Σᵢ exp(rows[t - 1, i] + logs[t - 1, i] - shifts[t]) · moves[i, j]"""
    states, leaving, weights = len(moves), scratch[0], scratch[1]
    for t in range(1, len(rows)):
        peak = -math.inf
        for i in range(states):
            peak = max(peak, rows[t - 1, i] + logs[t - 1, i])
        shifts[t] = peak if peak > -math.inf else 0.0
        for i in range(states):
            leaving[i] = rows[t - 1, i] + logs[t - 1, i] - shifts[t]
            weights[i] = math.exp(leaving[i])
        sum_product(weights, moves, rows[t])
        for j in range(states):  # A tiny sum may have lost terms, so it is taken again.
            is_sound = rows[t, j] > TINY
            rows[t, j] = math.log(rows[t, j]) if is_sound else _log_dot(leaving, log_into[j])


@helper
def _log_dot(left: Floats, right: Floats) -> float:
    """log Σᵢ exp(left[i] + right[i])"""
    peak, total = -math.inf, 0.0
    for i in range(len(left)):
        peak = max(peak, left[i] + right[i])
    for i in range(len(left)):
        if left[i] + right[i] > -math.inf:
            total += math.exp(left[i] + right[i] - peak)
    return peak + math.log(total)
