"""The probability of each tag of each token, given the whole sentence."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from tagger.decode.lattice import START, Lattice, link_of, node_of
from tagger.model.states import tag_of
from tagger.runtime.arrays import Array, Floats
from tagger.runtime.kernels import helper, signed

POSTERIOR = np.dtype([("token", "<i4"), ("tag", "<i4"), ("probability", "<f8")])
Posteriors = Annotated[Array, POSTERIOR]


class Passes(NamedTuple):
    alpha: Floats  # [node] Scaled to sum to 1 at each position,
    beta: Floats  # and so that α · β is the node's posterior.
    weights: Floats  # [edge] Tempered, and scaled likewise.


@helper
def forward_backward(lattice: Lattice, length: int, power: float, passes: Passes) -> float:
    """Over the edges that Viterbi kept, each weight raised to `power`. Returns the log total."""
    edges, edge_bounds, (alpha, beta, weights) = lattice.edges, lattice.edge_bounds, passes
    finals, nodes = (
        node_of(lattice.link_bounds[length + 1], 0),
        node_of(lattice.link_bounds[length + 2], 0),
    )
    alpha[:nodes], beta[:finals], beta[finals:nodes] = 0.0, 0.0, 1.0
    alpha[START], total = 1.0, 0.0
    for position in range(1, length + 2):
        arriving, mass = range(edge_bounds[position], edge_bounds[position + 1]), 0.0
        for edge in arriving:
            weights[edge] = math.exp(power * math.log(edges[edge]["weight"]))
            mass += alpha[edges[edge]["source"]] * weights[edge]
        for edge in arriving:
            weights[edge] /= mass
            alpha[edges[edge]["target"]] += alpha[edges[edge]["source"]] * weights[edge]
        total += math.log(mass)
    for edge in range(edge_bounds[length + 2] - 1, -1, -1):
        beta[edges[edge]["source"]] += weights[edge] * beta[edges[edge]["target"]]
    return total


@helper
def add_posteriors(
    lattice: Lattice, first: int, length: int, passes: Passes, rows: Posteriors
) -> int:
    """A row for each candidate of the sentence whose first token is `first`. Returns how many."""
    bounds = lattice.column_bounds
    for position in range(1, length + 1):
        for candidate in range(bounds[position], bounds[position + 1]):
            row = rows[candidate - 1]
            row["token"], row["probability"] = first + position - 1, 0.0
            row["tag"] = tag_of(lattice.candidates[candidate]["state"])
    for node in range(node_of(1, 0), node_of(lattice.link_bounds[length + 1], 0)):
        row = rows[lattice.links[link_of(node)]["later"] - 1]
        row["probability"] += passes.alpha[node] * passes.beta[node]
    return signed(bounds[length + 1]) - 1
