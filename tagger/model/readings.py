"""The best taggings of one sentence, from its lattice.

Paths that differ only in what the user does not see (the other tag set, or the case of a word)
are one reading, and its probability is the sum of theirs.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagger.arrays import Array, Ints
from tagger.hmm.ranking import Detours, check_count, ranked_paths
from tagger.model.decoding import Analysis

PATHS_PER_READING = 20  # How many paths to look through for each reading that is wanted.


class Reading(NamedTuple):
    labels: Ints  # [token]
    probability: float
    transitions: Array  # [token] Along its best path.
    emissions: Array


class _Graph:
    def __init__(self, analysis: Analysis, labels: Ints, power: float) -> None:
        self.length, lattice = len(analysis.tags), analysis.lattice
        self.link_bounds = lattice.link_bounds[: self.length + 2]
        self.edge_bounds = lattice.edge_bounds[: self.length + 2]
        edges, count = lattice.edges[: self.edge_bounds[-1]], self.link_bounds[-1]
        links, scores = lattice.links[:count], lattice.scores[:count]
        self.best_sources: list[int] = lattice.best_sources[:count].tolist()
        self.labels = np.append(labels, -1)[links["state"] >> 1]
        self.sources, self.targets = edges["source"].astype(int), edges["target"].astype(int)
        self.transitions, self.emissions = edges["transition"], links["emission"][self.targets]
        self.tempered = (self.transitions * self.emissions) ** power
        arriving, best = np.log(scores[self.sources] * self.transitions), np.full(count, -np.inf)
        np.maximum.at(best, self.targets, arriving)
        self.losses = best[self.targets] - arriving
        self.finals = self.link_bounds[-2] + np.flatnonzero(scores[self.link_bounds[-2] :])
        self.final_losses = np.log(scores[self.finals].max() / scores[self.finals])

    def best_path_to(self, position: int, link: int) -> Ints:
        path = [link]
        for _ in range(position):
            path.append(self.best_sources[path[-1]])
        return np.array(path[::-1])

    def on_path(self, path: Ints) -> Array:
        flags = np.zeros(len(self.labels), bool)
        flags[path] = flags[0] = True
        return flags

    def detours(self, path: Ints, before: int) -> Detours:
        taken = self.on_path(path)
        others = np.flatnonzero(taken[self.targets] & ~taken[self.sources])
        links, losses = self.sources[others], self.losses[others]
        links = np.append(links, self.finals[~taken[self.finals]])
        losses = np.append(losses, self.final_losses[~taken[self.finals]])
        positions = np.searchsorted(self.link_bounds, links, "right") - 1
        free = positions < before
        return Detours(positions[free], links[free], losses[free])

    def log_weights(self, readings: Ints) -> Array:
        """Of all the paths that show each row of labels: the forward algorithm, for all at once."""
        alpha, totals, previous = np.ones((len(readings), 1)), np.zeros(len(readings)), 0
        for position, (start, end) in enumerate(pairwise(self.edge_bounds.tolist())):
            low, high = self.link_bounds[position : position + 2]
            flows = alpha[:, self.sources[start:end] - previous] * self.tempered[start:end]
            alpha, previous = np.zeros((len(readings), high - low)), low
            np.add.at(alpha.T, self.targets[start:end] - low, flows.T)
            alpha *= self.labels[low:high] == readings[:, [position]]
            masses = alpha.sum(axis=1)
            alpha, totals = alpha / masses[:, None], totals + np.log(masses)
        return totals


def best_readings(analysis: Analysis, labels: Ints, power: float, n: int) -> list[Reading]:
    """`labels` is what the user sees of each tag. Viterbi's is first, then the likeliest."""
    check_count(n)
    graph = _Graph(analysis, labels, power)
    best = graph.best_path_to(graph.length, int(graph.finals[graph.final_losses.argmin()]))
    paths: dict[bytes, Ints] = {}
    for path, _ in ranked_paths(best, graph.best_path_to, graph.detours, n * PATHS_PER_READING):
        paths.setdefault(graph.labels[path].tobytes(), path)
        if len(paths) == n + min(n - 1, 5):  # A few over, since summing can change the order.
            break
    shown = graph.labels[np.array(list(paths.values()))]
    probabilities = np.minimum(np.exp(graph.log_weights(shown) - analysis.log_weights[0]), 1)
    readings = []
    for row, path, probability in zip(shown, paths.values(), probabilities.tolist(), strict=True):
        taken = graph.on_path(path)
        edges = np.flatnonzero(taken[graph.sources] & taken[graph.targets])[:-1]
        readings.append(
            Reading(row[:-1], probability, graph.transitions[edges], graph.emissions[edges])
        )
    return [readings[0], *sorted(readings[1:], key=lambda reading: -reading.probability)][:n]
