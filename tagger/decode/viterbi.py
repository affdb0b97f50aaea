"""The best path through a sentence's lattice."""

import numpy as np

from tagger.decode.lattice import START, Lattice, is_waiting, link_of, links_after, node_of
from tagger.model.probabilities import Contexts, edge_weight
from tagger.model.states import waiting_after
from tagger.runtime.arrays import Ints
from tagger.runtime.kernels import helper, select

RESCALE_BELOW = 1e-100


@helper
def viterbi(
    contexts: Contexts,
    length: int,
    beam: float,
    lattice: Lattice,
    keep_edges: bool,
) -> bool:
    """score[target] = max over sources of score[source] · transition · emission

    A source below `beam` times its position's best goes no further. If the edges are wanted, the
    path through each word's first candidate is always among them. False if they have no room.
    """
    _, _, links, link_bounds, scores, best_sources, edges, edge_bounds = lattice
    scores[: node_of(link_bounds[length + 2], 0)] = 0.0
    scores[START], best, edge_count, may_wait = 1.0, 1.0, 0, 0
    for position in range(1, length + 2):
        source, end = node_of(link_bounds[position - 1], 0), node_of(link_bounds[position], 0)
        first_link = link_bounds[position - 1]
        if best < RESCALE_BELOW:
            for node in range(source, end):
                scores[node] /= best
            best = 1.0
        floor, best, edge_bounds[position] = best * beam, 0.0, edge_count
        step, may_wait = 1 if may_wait else 2, 0  # Mostly, only every other node can be reached.
        while source < end:
            so_far, link, waiting = scores[source], links[link_of(source)], is_waiting(source)
            if so_far > floor or (keep_edges and so_far and link_of(source) == first_link):
                for following in links_after(lattice, position, link):
                    weight = edge_weight(contexts, link, links[following], waiting)
                    target = node_of(following, waiting_after(waiting, links[following]["effect"]))
                    score, old = so_far * weight, scores[target]
                    best_sources[target] = select(score > old, source, best_sources[target])
                    scores[target], best = select(score > old, score, old), max(best, score)
                    may_wait |= is_waiting(target)
                    if keep_edges:
                        if edge_count == len(edges):
                            return False
                        edge, edge_count = edges[edge_count], edge_count + 1
                        edge["source"], edge["target"], edge["weight"] = source, target, weight
            source = np.uint32(source + step)
    edge_bounds[length + 2] = edge_count
    return True


@helper
def trace_back(lattice: Lattice, states: Ints) -> None:
    """Fill in the states of the best path."""
    bounds, scores = lattice.link_bounds[len(states) + 1 :], lattice.scores
    node = node_of(bounds[0], 0)
    for final in range(node, node_of(bounds[1], 0)):
        node = final if scores[final] > scores[node] else node
    for token in range(len(states) - 1, -1, -1):
        node = lattice.best_sources[node]
        states[token] = lattice.links[link_of(node)]["state"]
