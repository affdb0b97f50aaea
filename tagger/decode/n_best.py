"""The best taggings of one sentence, from its lattice.

Paths that differ only in what the user does not see (the other tag set, or the case of a word)
are one tagging, and its probability is the sum of theirs.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagger.decode.decoder import Analysis
from tagger.decode.lattice import START, Lattice, link_of, node_of
from tagger.hmm.ranking import Detours, check_count, ranked_paths
from tagger.model.states import tag_of
from tagger.runtime.arrays import Array, Floats, Ints

PATHS_PER_TAGGING = 20  # How many paths to look through for each tagging that is wanted.


class Tagging(NamedTuple):
    tags: Ints  # [token] Along its best path, as are the last two.
    probability: float
    transitions: Floats
    emissions: Floats


class _Graph:
    """Here a path has a node for each token, and one for the end."""

    def __init__(self, lattice: Lattice, length: int, labels: Ints, power: float) -> None:
        self.bounds = node_of(lattice.link_bounds[1 : length + 3], 0).astype(int)
        self.edge_bounds = lattice.edge_bounds[1 : length + 3]
        edges, count = lattice.edges[: self.edge_bounds[-1]], self.bounds[-1]
        links, scores = lattice.links[link_of(np.arange(count))], lattice.scores[:count]
        self.best_sources: list[int] = lattice.best_sources[:count].tolist()
        self.tags, self.emissions = tag_of(links["state"].astype(int)), links["emission"]
        self.labels = np.append(labels, -1)[self.tags]
        self.sources, self.targets = edges["source"].astype(int), edges["target"].astype(int)
        self.weights, self.tempered = edges["weight"], edges["weight"] ** power
        arriving, best = np.log(scores[self.sources] * self.weights), np.full(count, -np.inf)
        np.maximum.at(best, self.targets, arriving)
        self.losses = best[self.targets] - arriving
        self.finals = self.bounds[-2] + np.flatnonzero(scores[self.bounds[-2] :])
        self.final_losses = np.log(scores[self.finals].max() / scores[self.finals])

    def best_path_to(self, position: int, node: int) -> Ints:
        path = [node]
        for _ in range(position):
            path.append(self.best_sources[path[-1]])
        return np.array(path[::-1])

    def first_path(self) -> Ints:
        """Through each word's first candidate, which is where the decoder puts its best path."""
        path = [START]
        is_first = np.isin(link_of(self.targets), link_of(self.bounds))
        onward = dict(
            zip(self.sources[is_first].tolist(), self.targets[is_first].tolist(), strict=True)
        )
        while path[-1] in onward:
            path.append(onward[path[-1]])
        return np.array(path[1:])

    def on_path(self, path: Ints) -> Array:
        flags = np.zeros(len(self.labels), bool)
        flags[path] = flags[START] = True
        return flags

    def detours(self, path: Ints, before: int) -> Detours:
        taken = self.on_path(path)
        others = np.flatnonzero(taken[self.targets] & ~taken[self.sources])
        nodes = np.append(self.sources[others], self.finals[~taken[self.finals]])
        losses = np.append(self.losses[others], self.final_losses[~taken[self.finals]])
        positions = np.searchsorted(self.bounds, nodes, "right") - 1
        free = positions < before
        return Detours(positions[free], nodes[free], losses[free])

    def log_weights(self, shown: Ints) -> Floats:
        """Of all the paths that show each row of labels: the forward algorithm, for all at once."""
        alpha, totals, previous = np.ones((len(shown), 1)), np.zeros(len(shown)), START
        for position, (start, end) in enumerate(pairwise(self.edge_bounds.tolist())):
            low, high = self.bounds[position : position + 2]
            flows = alpha[:, self.sources[start:end] - previous] * self.tempered[start:end]
            alpha, previous = np.zeros((len(shown), high - low)), low
            np.add.at(alpha.T, self.targets[start:end] - low, flows.T)
            alpha *= self.labels[low:high] == shown[:, [position]]
            masses = alpha.sum(axis=1)
            alpha, totals = alpha / masses[:, None], totals + np.log(masses)
        return totals

    def tagging(self, path: Ints, probability: float) -> Tagging:
        taken, emissions = self.on_path(path), self.emissions[path[:-1]]
        weights = self.weights[taken[self.sources] & taken[self.targets]][:-1]
        return Tagging(self.tags[path[:-1]], probability, weights / emissions, emissions)


def n_best(
    analysis: Analysis, lattice: Lattice, labels: Ints, power: float, n: int
) -> list[Tagging]:
    """`labels` is what the user sees of each tag. The decoder's is first, then the likeliest."""
    check_count(n)
    length = len(analysis.tags)
    graph = _Graph(lattice, length, labels, power)
    best = graph.best_path_to(length, int(graph.finals[graph.final_losses.argmin()]))
    first = graph.first_path()
    paths = {graph.labels[first].tobytes(): first}
    for path, _ in ranked_paths(best, graph.best_path_to, graph.detours, n * PATHS_PER_TAGGING):
        if len(paths) == n + min(n - 1, 5):  # A few over, since summing can change the order.
            break
        paths.setdefault(graph.labels[path].tobytes(), path)
    shown = graph.labels[np.array(list(paths.values()))]
    probabilities = np.minimum(np.exp(graph.log_weights(shown) - analysis.log_weights[0]), 1)
    return in_order([*map(graph.tagging, paths.values(), probabilities.tolist(), strict=True)])[:n]


def in_order(taggings: list[Tagging]) -> list[Tagging]:
    """The first stays first."""
    return [taggings[0], *sorted(taggings[1:], key=lambda tagging: -tagging.probability)]
