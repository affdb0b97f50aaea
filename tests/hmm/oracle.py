"""Every quantity of an HMM, by listing all its paths."""

from itertools import pairwise, product

import numpy as np
from hypothesis import strategies as st

from tagger import HMM


def joint(hmm, seen, path):
    moves = [hmm.start[path[0]], *(hmm.transitions[pair] for pair in pairwise(path))]
    emitted = [1 if x is None else hmm.emissions[s, x] for s, x in zip(path, seen, strict=True)]
    return np.prod(moves) * np.prod(emitted)


def all_paths(hmm, seen):
    return {path: joint(hmm, seen, path) for path in product(hmm.states, repeat=len(seen))}


def marginal(hmm, paths, *times):
    table = np.zeros((len(hmm.states),) * len(times))
    for path, weight in paths.items():
        table[tuple(path[time] for time in times)] += weight
    return table


@st.composite
def models(draw, zeros=True):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    states, symbols = draw(st.sampled_from([2, 3, 5])), draw(st.integers(1, 4))

    def rows(count, width):
        weights = random.random((count, width)) * (random.random((count, width)) > 0.25 * zeros)
        weights[np.arange(count), random.integers(width, size=count)] += 0.1
        return weights / weights.sum(axis=1, keepdims=True)

    return HMM(rows(1, states)[0], rows(states, states), rows(states, symbols))


@st.composite
def cases(draw):
    """A model, and a sequence that it can emit with some observations missing."""
    hmm = draw(models())
    seen = hmm.sample(draw(st.integers(1, 4)), seed=draw(st.integers(0, 999))).observations
    return hmm, [None if draw(st.integers(0, 5)) == 5 else symbol for symbol in seen]
