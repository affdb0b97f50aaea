"""The kernels that tag sentences: Viterbi alone, or with forward-backward on the same lattice."""

import math
from typing import NamedTuple

import numpy as np

from tagger.arrays import Array, Chars, Flags, Floats, Ints
from tagger.kernels import helper, kernel
from tagger.model.contexts import Contexts
from tagger.model.lattice import EDGE, FULL, Lattice, new_lattice, sweep, trace_back
from tagger.model.lookup import Constraints, Lexicon, look_up

POSTERIOR = np.dtype([("token", "<i8"), ("tag", "<i8"), ("probability", "<f8")])


class Tables(NamedTuple):
    lexicon: Lexicon
    contexts: Contexts
    beam: float


class Analysis(NamedTuple):
    tags: Ints
    guessed: Flags
    posteriors: Array  # In order of token. A tag may have two rows, for its two states.
    log_weights: Floats  # [sentence] Of all its paths together.
    lattice: Lattice  # The last sentence's.


@kernel
def best_tags(
    tables: Tables, chars: Chars, bounds: Ints, constraints: Constraints
) -> tuple[Ints, Flags]:
    """The Viterbi tag of each NUL-ended token, and whether the token was guessed."""
    columns = look_up(tables.lexicon, chars, bounds, constraints)
    lattice, tags = new_lattice(columns, bounds, False), np.empty(bounds[-1], np.int64)
    for sentence in range(len(bounds) - 1):
        first, last = int(bounds[sentence]), int(bounds[sentence + 1])
        final_node = sweep(tables.contexts, columns, first, last, tables.beam, lattice)
        trace_back(lattice, final_node, first, last, tags)
    return tags, columns.guessed


@kernel
def analyse(
    tables: Tables, chars: Chars, bounds: Ints, constraints: Constraints, power: float
) -> Analysis:
    """As `best_tags`, with probabilities. For those, each path's weight is raised to `power`."""
    columns = look_up(tables.lexicon, chars, bounds, constraints)
    lattice, tags = new_lattice(columns, bounds, True), np.empty(bounds[-1], np.int64)
    posteriors = np.empty((columns.ends - columns.starts).sum(), POSTERIOR)
    log_weights, size = np.empty(len(bounds) - 1), 0
    passes, weights = np.empty((2, len(lattice.nodes))), np.empty(len(lattice.edges))
    for sentence in range(len(bounds) - 1):
        first, last = int(bounds[sentence]), int(bounds[sentence + 1])
        while True:
            final_node = sweep(tables.contexts, columns, first, last, tables.beam, lattice)
            if final_node != FULL:
                break
            weights = np.empty(2 * len(weights))
            nodes, _, live, node_bounds, edge_bounds = lattice
            lattice = Lattice(nodes, np.empty(len(weights), EDGE), live, node_bounds, edge_bounds)
        trace_back(lattice, final_node, first, last, tags)
        log_weights[sentence] = _forward_backward(
            lattice, last - first, power, weights, passes[0], passes[1]
        )
        size = _add_posteriors(lattice, first, last, passes[0], passes[1], posteriors, size)
    return Analysis(tags, columns.guessed, posteriors[:size], log_weights, lattice)


@helper
def _forward_backward(
    lattice: Lattice, length: int, power: float, weights: Floats, alpha: Floats, beta: Floats
) -> float:
    """Fill in α and β for each node, scaled so that α · β is its posterior. Returns the log total."""
    edges, node_bounds, edge_bounds = lattice.edges, lattice.node_bounds, lattice.edge_bounds
    for node in range(node_bounds[length + 1]):
        alpha[node], beta[node] = 0.0, 1.0 if node >= node_bounds[length] else 0.0
    alpha[0], total = 1.0, 0.0
    for position in range(length + 1):
        mass = 0.0
        for edge in range(edge_bounds[position], edge_bounds[position + 1]):
            weights[edge] = (edges[edge]["transition"] * edges[edge]["emission"]) ** power
            mass += alpha[edges[edge]["source"]] * weights[edge]
        for edge in range(edge_bounds[position], edge_bounds[position + 1]):
            weights[edge] /= mass
            alpha[edges[edge]["target"]] += alpha[edges[edge]["source"]] * weights[edge]
        total += math.log(mass)
    for edge in range(edge_bounds[length + 1] - 1, -1, -1):
        beta[edges[edge]["source"]] += weights[edge] * beta[edges[edge]["target"]]
    return total


@helper
def _add_posteriors(
    lattice: Lattice, first: int, last: int, alpha: Floats, beta: Floats, rows: Array, size: int
) -> int:
    for token in range(first, last):
        state = -1
        for node in range(
            lattice.node_bounds[token - first], lattice.node_bounds[token - first + 1]
        ):
            if lattice.nodes[node]["state"] != state:
                state = int(lattice.nodes[node]["state"])
                rows[size]["token"], rows[size]["tag"], rows[size]["probability"] = (
                    token,
                    state >> 1,
                    0.0,
                )
                size += 1
            rows[size - 1]["probability"] += alpha[node] * beta[node]
    return size
