"""The kernels that tag sentences: Viterbi alone, or with forward-backward on the same lattice."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from tagger.arrays import Array, Flags, Floats, Ints
from tagger.kernels import Pinned, fixed_kernel, helper
from tagger.model.candidates import Lexicon
from tagger.model.contexts import Contexts
from tagger.model.lattice import EDGE, FULL, Lattice, new_lattice, set_links, sweep, trace_back
from tagger.model.lookup import Columns, Constraints, look_up, width_of
from tagger.model.memo import Memo

POSTERIOR = np.dtype([("token", "<i8"), ("tag", "<i8"), ("probability", "<f8")])


class Tables(NamedTuple):
    lexicon: Lexicon
    contexts: Contexts
    beam: float


Workspace: TypeAlias = Pinned[tuple[Tables, Memo]]  # For one thread at a time.


class Analysis(NamedTuple):
    tags: Ints
    guessed: Flags
    posteriors: Array  # In order of token. A tag may have two rows, for its two states.
    log_weights: Floats  # [sentence] Of all its paths together.
    lattice: Lattice  # The last sentence's.


@fixed_kernel
def best_tags(
    workspace: Workspace,
    text: bytes,
    bounds: Ints,
    constraints: Constraints,
    tags: Ints,
    guessed: Flags,
) -> None:
    """Fill in the Viterbi tag of each NUL-ended token of UTF-32 text, and whether it was guessed.

    `guessed` may be empty. Returning an array would cost as much as tagging two tokens.
    """
    (lexicon, contexts, beam), memo = workspace.contents
    columns = look_up(lexicon, memo, np.frombuffer(text, np.uint32), bounds, constraints)
    lattice = new_lattice(columns, bounds, False)
    for sentence in range(len(bounds) - 1):
        first, last = int(bounds[sentence]), int(bounds[sentence + 1])
        set_links(contexts, columns, first, last, lattice)
        final_link = sweep(contexts, columns, first, last, beam, lattice)
        trace_back(lattice, final_link, first, last, tags)
    for token in range(len(guessed)):
        guessed[token] = columns.guessed[token]


@fixed_kernel
def analyse(
    workspace: Workspace, text: bytes, bounds: Ints, constraints: Constraints, power: float
) -> Analysis:
    """As `best_tags`, with probabilities. For those, each path's weight is raised to `power`."""
    (lexicon, contexts, beam), memo = workspace.contents
    columns = look_up(lexicon, memo, np.frombuffer(text, np.uint32), bounds, constraints)
    lattice, tags = new_lattice(columns, bounds, True), np.empty(bounds[-1], np.int64)
    posteriors = np.empty(int(np.int64((columns.ends - columns.starts).sum())), POSTERIOR)
    log_weights, size = np.empty(len(bounds) - 1), 0
    passes, weights = np.empty((2, len(lattice.links))), np.empty(len(lattice.edges))
    for sentence in range(len(bounds) - 1):
        first, last = int(bounds[sentence]), int(bounds[sentence + 1])
        while True:
            set_links(contexts, columns, first, last, lattice)
            final_link = sweep(contexts, columns, first, last, beam, lattice)
            if final_link != FULL:
                break
            weights = np.empty(2 * len(weights))
            links, scores, sources, _, link_bounds, edge_bounds = lattice
            edges = np.empty(len(weights), EDGE)
            lattice = Lattice(links, scores, sources, edges, link_bounds, edge_bounds)
        trace_back(lattice, final_link, first, last, tags)
        log_weights[sentence] = _forward_backward(
            lattice, last - first, power, weights, passes[0], passes[1]
        )
        size = _add_posteriors(
            lattice, columns, first, last, passes[0], passes[1], posteriors, size
        )
    return Analysis(tags, columns.guessed, posteriors[:size], log_weights, lattice)


@helper
def _forward_backward(
    lattice: Lattice, length: int, power: float, weights: Floats, alpha: Floats, beta: Floats
) -> float:
    """Fill in α and β for each link, so that α · β is its posterior. Returns the log total."""
    edges, link_bounds, edge_bounds = lattice.edges, lattice.link_bounds, lattice.edge_bounds
    for link in range(link_bounds[length + 1]):
        alpha[link], beta[link] = 0.0, 1.0 if link >= link_bounds[length] else 0.0
    alpha[0], total = 1.0, 0.0
    for position in range(length + 1):
        mass = 0.0
        for edge in range(edge_bounds[position], edge_bounds[position + 1]):
            emission = np.float64(lattice.links[edges[edge]["target"]]["emission"])
            weights[edge] = math.exp(power * math.log(edges[edge]["transition"] * emission))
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
    lattice: Lattice,
    columns: Columns,
    first: int,
    last: int,
    alpha: Floats,
    beta: Floats,
    rows: Array,
    size: int,
) -> int:
    for token in range(first, last):
        start, end = lattice.link_bounds[token - first], lattice.link_bounds[token - first + 1]
        width = width_of(columns, token)
        for first_link in range(start, start + width):
            row, total = rows[size], 0.0
            for link in range(first_link, end, width):
                total += alpha[link] * beta[link]
            row["token"], row["probability"] = token, total
            row["tag"] = lattice.links[first_link]["state"] >> 1
            size += int(total > 0)
    return size
