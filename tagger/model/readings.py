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
    edges: Array  # Of its best path, into each token.


class _Graph:
    def __init__(self, analysis: Analysis, labels: Ints, power: float) -> None:
        self.length = length = len(analysis.tags)
        self.node_bounds = analysis.lattice.node_bounds[: length + 2]
        self.edge_bounds = analysis.lattice.edge_bounds[: length + 2]
        self.edges = analysis.lattice.edges[: self.edge_bounds[-1]]
        nodes = analysis.lattice.nodes[: self.node_bounds[-1]]
        self.best_sources: list[int] = nodes["best_source"].tolist()
        self.labels = np.append(labels, -1)[nodes["state"] >> 1]
        self.sources, self.targets = (
            self.edges["source"].astype(int),
            self.edges["target"].astype(int),
        )
        self.weights = self.edges["transition"] * self.edges["emission"]
        self.tempered = self.weights**power
        # Scores are relative to the best of the position before, alike for all edges into a node.
        arriving = np.log(nodes["score"][self.sources] * self.weights)
        firsts = np.flatnonzero(np.diff(self.targets, prepend=0))
        self.losses = np.maximum.reduceat(arriving, firsts)[self.targets - 1] - arriving
        self.final_scores = np.log(nodes["score"][self.node_bounds[-2] :])

    def best_path_to(self, position: int, node: int) -> Ints:
        path = [node]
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
        nodes, losses = self.sources[others], self.losses[others]
        finals = np.arange(self.node_bounds[-2], self.node_bounds[-1])
        nodes = np.append(nodes, finals[~taken[finals]])
        losses = np.append(losses, (self.final_scores.max() - self.final_scores)[~taken[finals]])
        positions = np.searchsorted(self.node_bounds, nodes, "right") - 1
        free = positions < before
        return Detours(positions[free], nodes[free], losses[free])

    def log_weights(self, readings: Ints) -> Array:
        """Of all the paths that show each row of labels: the forward algorithm, for all at once."""
        alpha, totals = np.ones((len(readings), 1)), np.zeros(len(readings))
        for position, (start, end) in enumerate(pairwise(self.edge_bounds.tolist())):
            sources = self.sources[start:end] - (self.node_bounds[position - 1] if position else 0)
            firsts = np.flatnonzero(np.diff(self.targets[start:end], prepend=0))
            alpha = np.add.reduceat(alpha[:, sources] * self.tempered[start:end], firsts, axis=1)
            alpha *= self.labels[self.targets[start:end][firsts]] == readings[:, [position]]
            masses = alpha.sum(axis=1)
            alpha, totals = alpha / masses[:, None], totals + np.log(masses)
        return totals


def best_readings(analysis: Analysis, labels: Ints, power: float, n: int) -> list[Reading]:
    """`labels` gives what the user sees of each tag. The Viterbi reading is first, then the rest by probability."""
    check_count(n)
    graph = _Graph(analysis, labels, power)
    final_node = int(graph.node_bounds[-2] + graph.final_scores.argmax())
    best = graph.best_path_to(graph.length, final_node)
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
        edges = graph.edges[taken[graph.sources] & taken[graph.targets]]
        readings.append(Reading(row[:-1], probability, edges[:-1]))
    return [readings[0], *sorted(readings[1:], key=lambda reading: -reading.probability)][:n]
