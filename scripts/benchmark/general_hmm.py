"""`HMM` against the faster of hmmlearn's two implementations."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from scripts.benchmark.measuring import best_of, print_table, seconds, sized
from tagger import HMM
from tagger.runtime.arrays import Ints

SIZES = [(2, 6, 1_000_000), (45, 10_000, 100_000), (256, 10_000, 20_000)]  # States, symbols, steps.
SEQUENCE_LENGTH = 25  # For Baum-Welch. Viterbi and forward get one long sequence.


def as_hmmlearn(hmm: HMM, implementation: str) -> Any:
    from hmmlearn.hmm import CategoricalHMM

    shape = {"n_components": len(hmm.states), "n_features": len(hmm.symbols)}
    peer = CategoricalHMM(**shape, n_iter=1, init_params="", implementation=implementation)
    peer.startprob_, peer.transmat_ = hmm.start.copy(), hmm.transitions.copy()
    peer.emissionprob_ = hmm.emissions.copy()
    return peer


def observations(hmm: HMM, steps: int) -> Ints:
    return np.array(hmm.sample(sized(steps), seed=0).observations)


def fit_hmmlearn(peer: Any, sequences: Ints) -> object:
    """One iteration, on the rows of `sequences`."""
    return peer.fit(sequences.reshape(-1, 1), [sequences.shape[1]] * len(sequences))


def speed_ups(states: int, symbols: int, steps: int) -> Iterator[str]:
    hmm = HMM.random(states, symbols)
    seen = observations(hmm, steps)
    sequences, column = list(seen.reshape(-1, SEQUENCE_LENGTH)), seen[:, None]
    jobs: list[tuple[Callable[[], object], Callable[[Any], object]]] = [
        (lambda: hmm.viterbi(seen), lambda peer: peer.decode(column)),
        (lambda: hmm.log_likelihood(seen), lambda peer: peer.score(column)),
        (
            lambda: hmm.fit(sequences, 1),
            lambda peer: fit_hmmlearn(peer, seen.reshape(-1, SEQUENCE_LENGTH)),
        ),
    ]

    def time_peer(job: Callable[[Any], object], implementation: str) -> float:
        return seconds(partial(job, as_hmmlearn(hmm, implementation)))

    for ours, theirs in jobs:
        ours()
        # With many states, "log" is several times slower at everything but Viterbi, where they tie.
        kinds = ("scaling", "log") if states < 10 else ("scaling",)
        elapsed, *peers = best_of(
            3, partial(seconds, ours), *(partial(time_peer, theirs, k) for k in kinds)
        )
        yield f"{min(peers) / elapsed:.1f}× ({1000 * elapsed:.0f} ms)"


def run() -> None:
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    print_table(
        ["States", "Steps", "Viterbi", "Forward", "One Baum-Welch iteration"],
        ([size[0], f"{size[2]:,}", *speed_ups(*size)] for size in SIZES),
    )
