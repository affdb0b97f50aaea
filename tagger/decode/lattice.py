"""The lattice of a sentence, which makes the second-order HMM a first-order one.

A *link* is a candidate together with one of the token before, and a *node* is a link together with
the bit of memory. Position 0 is the start of the sentence, position `i` its `i`th token, and the
last is its end. An edge leads from a node of one position to a node of the next.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from tagger.decode.columns import BLOCK, Columns, padded_width
from tagger.model.candidates import CANDIDATE, Candidates
from tagger.model.probabilities import (
    LINK,
    Contexts,
    Links,
    emission,
    locate,
    prefetch_emission,
    prefetch_locate,
    prefetch_transition,
)
from tagger.runtime.arrays import Array, Float32Matrix, Floats, Indices, Ints
from tagger.runtime.kernels import helper, select, signed

EDGE = np.dtype([("source", "<u4"), ("target", "<u4"), ("weight", "<f8")])
START = 0  # The node that every path begins at.


class Lattice(NamedTuple):
    candidates: Candidates
    column_bounds: Indices  # Those of position `p` are `column_bounds[p]:column_bounds[p + 1]`.
    links: Links  # Those of a position are in order of their earlier candidate.
    link_bounds: Indices  # The links of position `p` are `link_bounds[p]:link_bounds[p + 1]`.
    scores: Floats  # [node] Its best path's weight, on a scale that its position shares.
    best_sources: Indices  # [node]
    edges: Annotated[Array, EDGE]  # Those that pruning left. Only probabilities need them.
    edge_bounds: Indices  # Of the edges into each position.


def new_lattice(tokens: int, candidates: int, links: int, edges: int) -> Lattice:
    column_bounds, link_bounds, edge_bounds = np.empty((3, tokens + 3), np.uint32)
    by_column = np.zeros(candidates, CANDIDATE), column_bounds
    by_node = np.empty(2 * links), np.empty(2 * links, np.uint32)
    return Lattice(
        *by_column, np.empty(links, LINK), link_bounds, *by_node, np.empty(edges, EDGE), edge_bounds
    )


@helper
def node_of(link: Any, waiting: Any) -> Any:
    return np.uint32(2 * link + waiting)


@helper
def link_of(node: Any) -> Any:
    return node >> np.uint32(1)


@helper
def is_waiting(node: Any) -> Any:
    return node & np.uint32(1)


@helper
def links_after(lattice: Lattice, position: int, link: Any) -> range:
    """The links of `position` that go on from a link of the position before."""
    bounds = lattice.column_bounds
    width = signed(bounds[position + 1] - bounds[position])
    first = lattice.link_bounds[position] + signed(link["later"] - bounds[position - 1]) * width
    return range(np.uint32(first), np.uint32(first + width))


@helper
def keep_all(columns: Columns, length: int, lattice: Lattice) -> None:
    """Give the lattice every candidate of each word."""
    size = 0
    for position in range(length + 1):
        column, lattice.column_bounds[position] = columns.positions[position], size
        _copy_blocks(columns.candidates, column["first"], column["width"], lattice.candidates, size)
        size += column["width"]
    close_columns(lattice, length, size)


@helper
def _copy_blocks(source: Candidates, first: int, width: int, target: Candidates, to: int) -> None:
    for block in range(0, padded_width(width), BLOCK):
        for lane in range(BLOCK):
            target[np.uint64(to + block + lane)] = source[np.uint64(first + block + lane)]


@helper
def close_columns(lattice: Lattice, length: int, size: int) -> None:
    """End the columns with the sentence boundary, as they began."""
    lattice.candidates[size] = lattice.candidates[0]
    lattice.column_bounds[length + 1], lattice.column_bounds[length + 2] = size, size + 1


@helper
def put_first(lattice: Lattice, states: Ints) -> None:
    """Make each word's candidate with this state the first of its column."""
    candidates, bounds = lattice.candidates, lattice.column_bounds
    spare = bounds[len(states) + 2]
    for word, state in enumerate(states):
        first = chosen = signed(bounds[word + 1])
        while candidates[chosen]["state"] != state:
            chosen += 1
        candidates[spare] = candidates[chosen]
        candidates[chosen] = candidates[first]
        candidates[first] = candidates[spare]


@helper
def set_links(
    contexts: Contexts, bigrams: Float32Matrix, length: int, lattice: Lattice, summing: bool
) -> bool:
    """False if the lattice is too small. Each loop asks for the memory that the next one reads.

    Unless the paths are for `summing`, their weights may all be off by one factor.
    """
    candidates, bounds, links = lattice.candidates, lattice.column_bounds, lattice.links
    links[0]["earlier"], links[0]["later"], links[0]["onward"] = 0, 0, 1
    lattice.link_bounds[0], count = 0, 1
    for position in range(1, length + 2):
        earlier, start, end = bounds[position - 1], bounds[position], bounds[position + 1]
        lattice.link_bounds[position], later = count, start
        if count + signed((start - earlier) * (end - start)) > len(links):
            return False
        is_common = (end - earlier == 2) & (not summing)
        while earlier < start:  # One loop, not two: the processor mispredicts the end of each.
            link = links[np.uint32(count)]
            link["earlier"], link["later"], link["onward"] = earlier, later, end
            link["is_common"] = is_common
            prefetch_locate(contexts, candidates[earlier], candidates[later])
            count, wraps = count + 1, later + 1 == end
            earlier, later = np.uint32(earlier + wraps), select(wraps, start, np.uint32(later + 1))
    lattice.link_bounds[length + 2] = count
    for link in links[:count]:
        locate(contexts, bigrams, link, candidates[link["earlier"]], candidates[link["later"]])
        prefetch_emission(contexts, link)
    for link in links[:count]:
        link["emission"] = emission(contexts, link, candidates[link["later"]])
        for likeliest in range(2):
            prefetch_transition(contexts, link, candidates[link["onward"] + likeliest])
    return True
