"""`HMM`: checks and converts what users pass, and leaves the arithmetic to its neighbours."""

import json
from collections.abc import Hashable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tagger.drawing.trellis import Cells, Reading, Step, Trellis
from tagger.errors import ImpossibleSequenceError, ModelError, TaggerError
from tagger.hmm import logarithmic, validation
from tagger.hmm.baum_welch import baum_welch
from tagger.hmm.forward_backward import forward_backward, log_likelihood
from tagger.hmm.iteration import Fit, OnIteration, placed
from tagger.hmm.parameters import UNKNOWN, Parameters, log, sample
from tagger.hmm.ranking import check_count
from tagger.hmm.sequences import Packed, Sequences
from tagger.hmm.viterbi import best_paths, viterbi_cells
from tagger.runtime.arrays import Floats
from tagger.runtime.files import PathLike, write_text

FORMAT, VERSION = "tagger-hmm", 1
type Observations = Iterable[Any]  # Symbols, with None for one that is missing.
type Seed = int | np.random.Generator | None


class Expectations(NamedTuple):
    gamma: Floats  # [t, i] P(state i at t | observations)
    xi: Floats  # [t, i, j] P(state i at t and j at t + 1 | observations)


class Sample(NamedTuple):
    states: list[Any]
    observations: list[Any]


class HMM:
    """A discrete hidden Markov model. It never changes once made. Logarithms are natural.

    Each table is an array, nested lists, or dictionaries by label in which what is left out is 0.
    The methods take `observations` as symbols, with None for one that is missing.

    Args:
        start: [state] P(first state)
        transitions: [from, to] P(next state | state)
        emissions: [state, symbol] P(symbol | state)
        states: Their labels, in order. By default the dictionaries' keys, or else 0, 1, ...
        symbols: Likewise.
    """

    def __init__(
        self,
        start: Any,
        transitions: Any,
        emissions: Any,
        states: Iterable[Hashable] | None = None,
        symbols: Iterable[Hashable] | None = None,
    ) -> None:
        self._parameters, self._states, self._symbols = validation.read(
            start, transitions, emissions, states, symbols
        )

    @classmethod
    def random(
        cls, states: int | Iterable[Hashable], symbols: int | Iterable[Hashable], *, seed: Seed = 0
    ) -> HMM:
        """A starting point for `fit`. Give a number of states and symbols, or their labels."""
        states, symbols = (
            list(range(given) if isinstance(given, int | np.integer) else given)
            for given in (states, symbols)
        )
        draw = np.random.default_rng(seed).dirichlet
        moves = draw(np.ones(len(states)), len(states) + 1)
        return cls(moves[0], moves[1:], draw(np.ones(len(symbols)), len(states)), states, symbols)

    @property
    def start(self) -> Floats:
        return self._parameters.start

    @property
    def transitions(self) -> Floats:
        return self._parameters.transitions

    @property
    def emissions(self) -> Floats:
        return self._parameters.emissions[:-1].T

    @property
    def states(self) -> tuple[Any, ...]:
        return self._states.labels

    @property
    def symbols(self) -> tuple[Any, ...]:
        return self._symbols.labels

    # Evaluation

    def log_likelihood(self, observations: Observations) -> float:
        """log P(observations), which is -inf if no path can emit them."""
        return log_likelihood(self._parameters, self._symbols.encode(observations))

    def log_joint(self, observations: Observations, path: Iterable[Hashable]) -> float:
        """log P(observations, path)"""
        symbols, states = self._symbols.encode(observations), self._states.encode(path)
        if len(symbols) != len(states) or UNKNOWN in states:
            raise TaggerError(f"the path needs a state for each of {len(symbols)} observations")
        logs = self._logs
        moves = logs.start[states[:1]].sum() + logs.transitions[states[:-1], states[1:]].sum()
        return float(moves + logs.emissions[symbols, states].sum())

    def forward(self, observations: Observations) -> Floats:
        """[time, state] log α: log P(observations up to and including t, state at t)"""
        return logarithmic.forward(self._parameters, self._likelihoods(observations)).logs()

    def backward(self, observations: Observations) -> Floats:
        """[time, state] log β: log P(observations after t | state at t)"""
        return logarithmic.backward(self._parameters, self._likelihoods(observations)).logs()

    # Decoding

    def viterbi(self, observations: Observations) -> tuple[list[Any], float]:
        """The best path, and log P(observations, path)."""
        return self.n_best(observations, 1)[0]

    def n_best(self, observations: Observations, n: int) -> list[tuple[list[Any], float]]:
        """The `n` best paths, or all that are possible, each as `viterbi` gives the first."""
        check_count(n)
        symbols = self._symbols.encode(observations)
        if not len(symbols):
            return [([], 0.0)]
        paths = best_paths(self._logs, symbols, n)
        return [(self._states.decode(path), score) for path, score in paths]

    def posteriors(self, observations: Observations) -> Floats:
        """[time, state] P(state at t | all the observations)"""
        sequence = Packed.one(self._symbols.encode(observations))
        return forward_backward(self._parameters, sequence).gamma

    def filter(self, observations: Observations) -> Floats:
        """[time, state] P(state at t | observations up to and including t)"""
        alpha = logarithmic.forward(self._parameters, self._likelihoods(observations)).rows
        logarithmic.require_possible(alpha)
        return logarithmic.distribution(alpha)

    def update(self, belief: Any, observation: Hashable) -> Floats:
        """The row of `filter` that follows `belief`, which is None before any observation."""
        predicted = self.start
        if belief is not None:
            predicted = (
                validation.distributions("belief", belief, self.start.shape) @ self.transitions
            )
        weights = predicted * self._likelihoods([observation])[0]
        if not weights.any():
            raise ImpossibleSequenceError(f"no path can emit {observation!r} next")
        return np.asarray(weights / weights.sum())

    def explain(self, observations: Observations, best: int = 3) -> Trellis:
        """The `best` paths, the posteriors, and every forward and Viterbi cell.

        It prints as tables, and displays in Jupyter.
        """
        symbols = self._symbols.encode(observations)
        labels = [*self.symbols, None]  # UNKNOWN indexes the last.
        seen = [labels[symbol] for symbol in symbols.tolist()]
        total = self.log_likelihood(seen)
        readings = []
        for path, score in self.n_best(seen, best):
            states = self._states.encode(path)
            moves = [*self.start[states[:1]], *self.transitions[states[:-1], states[1:]]]
            emitted = self._parameters.emissions[symbols, states]
            steps = [*map(Step, map(str, path), moves, emitted, strict=True)]
            readings.append(Reading(steps, float(np.exp(score - total))))
        names = [*map(str, self.states)]
        posteriors = [dict(zip(names, row, strict=True)) for row in self.posteriors(seen).tolist()]
        delta = viterbi_cells(self._logs, symbols)
        sources = [(row + self._logs.transitions.T).argmax(axis=1).tolist() for row in delta[:-1]]
        cells = Cells(names, self.forward(seen).tolist(), delta.tolist(), sources, total)
        shown = ["?" if item is None else str(item) for item in seen]
        return Trellis(shown, posteriors, readings, cells=cells)

    # Learning

    def expectations(self, observations: Observations) -> Expectations:
        """γ and ξ, the quantities that Baum-Welch sums."""
        model, likelihoods = self._parameters, self._likelihoods(observations)
        alpha = logarithmic.forward(model, likelihoods).rows
        logarithmic.require_possible(alpha)
        beta = logarithmic.backward(model, likelihoods).rows
        xi = logarithmic.xi(model, alpha[:-1], (log(likelihoods) + beta)[1:])
        return Expectations(logarithmic.distribution(alpha + beta), xi)

    def fit(
        self,
        sequences: Iterable[Observations],
        max_iterations: int = 100,
        tolerance: float = 1e-4,
        smoothing: float = 0.0,
        *,
        labels: Iterable[Iterable[Hashable] | None] | None = None,
        restarts: int = 0,
        seed: Seed = 0,
        report: OnIteration | None = None,
        jobs: int | None = 1,
        scheduler: Any = None,
    ) -> Fit[HMM]:
        """Baum-Welch, starting from this model. The result has the new `model`.

        Args:
            sequences: Each one's observations.
            max_iterations: The most to run.
            tolerance: Stop once an iteration changes the log-likelihood by less than this.
            smoothing: Added to every expected count.
            labels: Each sequence's states, with None for a state or a sequence that is not known.
            restarts: How many random models to start from as well. The likeliest result wins.
            seed: For those.
            report: A function to tell each iteration's number and log-likelihood.
            jobs: Threads, or None for one a core.
            scheduler: A Dask cluster to work on: its address, or a `Client`.
        """
        if not 0 <= smoothing < np.inf or restarts < 0:
            raise TaggerError("smoothing and restarts must not be negative")
        random = np.random.default_rng(seed)
        starts = [
            self,
            *(HMM.random(self.states, self.symbols, seed=random) for _ in range(restarts)),
        ]
        with placed(self._sequences(sequences, labels).shards(), jobs, scheduler) as shards:
            fits = [
                baum_welch(start._parameters, shards, max_iterations, tolerance, smoothing, report)
                for start in starts
            ]
        best = max(fits, key=lambda fit: fit.log_likelihoods[-1:])
        model = object.__new__(HMM)  # Its rows sum to 1 already, and its labels are ours.
        model._parameters, model._states, model._symbols = best.model, self._states, self._symbols
        return Fit(model, best.log_likelihoods, best.converged)

    def sample(self, length: int, *, seed: Seed = None) -> Sample:
        """A path of `length` states drawn from the model, and what it emitted."""
        states, symbols = sample(self._parameters, length, np.random.default_rng(seed))
        return Sample(self._states.decode(states), self._symbols.decode(symbols))

    # Files

    def save(self, path: PathLike) -> None:
        """As JSON, with a matrix row on each line."""

        def rows(matrix: Floats) -> str:
            return "[\n    " + ",\n    ".join(map(json.dumps, matrix.tolist())) + "\n  ]"

        plain = {"format": FORMAT, "version": VERSION, "states": self.states}
        plain |= {"symbols": self.symbols, "start": self.start.tolist()}
        try:
            fields = {name: json.dumps(value, ensure_ascii=False) for name, value in plain.items()}
        except TypeError as error:
            raise ModelError(f"only labels that JSON has can be saved: {error}") from None
        fields |= {"transitions": rows(self.transitions), "emissions": rows(self.emissions)}
        lines = ",\n".join(f'  "{name}": {value}' for name, value in fields.items())
        write_text(path, f"{{\n{lines}\n}}\n")

    @classmethod
    def load(cls, path: PathLike) -> HMM:
        """What `save` wrote, or JSON written by hand with the same three tables."""
        try:
            data = json.loads(Path(path).read_bytes())
            if data.get("version", VERSION) != VERSION:
                raise ModelError(f"its format is version {data['version']}; upgrade tagger")
            states, symbols = _hashable(data.get("states")), _hashable(data.get("symbols"))
            return cls(data["start"], data["transitions"], data["emissions"], states, symbols)
        except KeyError as error:
            raise ModelError(f"{path}: not an HMM file: it lacks {error}") from None
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            raise ModelError(f"{path}: not an HMM file: {error}") from None

    def __reduce__(self) -> tuple[Any, ...]:
        return HMM, (self.start, self.transitions, self.emissions, self.states, self.symbols)

    def __repr__(self) -> str:
        return f"<HMM: {len(self.states)} states, {len(self.symbols)} symbols>"

    @cached_property
    def _logs(self) -> Parameters:
        return Parameters(*map(log, self._parameters))

    def _likelihoods(self, observations: Observations) -> Floats:
        return self._parameters.likelihoods(Sequences.one(self._symbols.encode(observations)))

    def _sequences(self, sequences: Iterable[Any], labels: Any) -> Sequences:
        symbols, bounds = self._symbols.encode_all(sequences)
        if not len(symbols):
            raise TaggerError("there are no observations to fit")
        if labels is None:
            return Sequences(symbols, bounds)
        labels, lengths = list(labels), np.diff(bounds).tolist()
        if len(labels) != len(lengths):
            raise TaggerError(f"{len(lengths)} sequences, but labels for {len(labels)}")
        pairs = zip(labels, lengths, strict=True)
        states, label_bounds = self._states.encode_all(
            [None] * n if row is None else row for row, n in pairs
        )
        for number in np.flatnonzero(label_bounds != bounds)[:1]:
            raise TaggerError(f"sequence {number - 1} and its labels differ in length")
        return Sequences(symbols, bounds, states)


def _hashable(value: Any) -> Any:
    """JSON turns tuples into lists."""
    return tuple(map(_hashable, value)) if isinstance(value, list) else value
