"""The second-order lattice of a sentence, and the one sweep over it that every algorithm shares.

Its nodes are *links*: a candidate with one of the token before. Link 0 is the start of the
sentence, the last position is its end, and an edge always leads to a higher link.
"""

from typing import NamedTuple

import numpy as np

from tagger.arrays import Array, Floats, Ints
from tagger.kernels import helper, routine, select
from tagger.model.contexts import (
    LINK,
    Contexts,
    expect_cells,
    expect_rows,
    locate,
    transition,
    weigh,
)
from tagger.model.lookup import Columns, width_of

EDGE = np.dtype([("source", "<u4"), ("target", "<u4"), ("transition", "<f8")])
FULL = -1
RESCALE_BELOW = 1e-100
SHORT_SENTENCE = 10  # It has few readings, and can afford to keep the unlikely ones.


class Lattice(NamedTuple):
    links: Array
    scores: Floats  # [link] Its best path's weight, on a scale that its position shares.
    best_sources: Ints  # [link]
    edges: Array  # Empty if they are not wanted.
    link_bounds: Ints  # The links of position `p` are `link_bounds[p]:link_bounds[p + 1]`.
    edge_bounds: Ints  # Likewise the edges into them.


@routine
def new_lattice(columns: Columns, bounds: Ints, with_edges: bool) -> Lattice:
    """With room for the links of any one of these sentences. The edges may have to grow."""
    longest, most_links = 0, 0
    for sentence in range(len(bounds) - 1):
        links, previous = 1, 1
        for token in range(bounds[sentence], bounds[sentence + 1]):
            width = width_of(columns, token)
            links, previous = links + previous * width, width
        longest = max(longest, int(bounds[sentence + 1] - bounds[sentence]))
        most_links = max(most_links, links + previous)
    return Lattice(
        np.empty(most_links, LINK),
        np.empty(most_links),
        np.empty(most_links, np.int64),
        np.empty(2 * most_links if with_edges else 0, EDGE),
        np.empty(longest + 2, np.int64),
        np.empty(longest + 2, np.int64),
    )


@helper
def set_links(
    contexts: Contexts, columns: Columns, first: int, last: int, lattice: Lattice
) -> None:
    """For the tokens `first:last`. Those of a position are in order of the earlier candidate."""
    candidates, links = columns.candidates, lattice.links
    for token in range(first, last):
        expect_rows(contexts, candidates[columns.starts[np.uint64(token)]])
    links[0]["earlier"], links[0]["later"] = 0, 0
    count, before, before_end = 1, 0, 1
    for token in range(first, last + 1):
        lattice.link_bounds[np.uint64(token - first)] = count
        start, end = 0, 1  # Candidate 0 is the boundary.
        if token < last:
            start = int(np.int64(columns.starts[np.uint64(token)]))
            end = start + width_of(columns, token)
        # One loop, not two: each loop of changing length costs a mispredicted branch.
        later = start
        while before < before_end:
            links[np.uint64(count)]["earlier"], links[np.uint64(count)]["later"] = before, later
            expect_cells(contexts, candidates[np.uint64(before)], candidates[np.uint64(later)])
            count += 1
            wraps = later + 1 == end
            before, later = before + wraps, select(wraps, start, later + 1)
        before, before_end = start, end
    lattice.link_bounds[last - first + 1] = count
    for number in range(count):
        link = links[np.uint64(number)]
        locate(link, contexts, candidates[link["earlier"]], candidates[link["later"]])
    for number in range(count):
        weigh(links[np.uint64(number)], contexts)
        lattice.scores[np.uint64(number)], lattice.best_sources[np.uint64(number)] = 0.0, 0


@helper
def sweep(
    contexts: Contexts, columns: Columns, first: int, last: int, beam: float, lattice: Lattice
) -> int:
    """Viterbi over the links. Returns the best final one, or FULL for want of room for edges."""
    links, scores, best_sources, edges, link_bounds, edge_bounds = lattice
    scores[0], best = 1.0, 1.0
    beam = beam * beam if last - first <= SHORT_SENTENCE else beam
    layer, edge_count, previous_width = 0, 0, 1
    for token in range(first, last + 1):
        position = np.uint64(token - first)
        start, width = int(link_bounds[position]), 1
        if token < last:
            width = width_of(columns, token)
        if best < RESCALE_BELOW:
            for source in range(layer, start):
                scores[source] /= best
            best = 1.0
        edge_bounds[position] = edge_count
        if len(edges) and edge_count + (start - layer) * width > len(edges):
            return FULL
        floor, best, candidate = best * beam, 0.0, 0
        for source in range(layer, start):
            so_far, target = scores[np.uint64(source)], start + candidate * width
            candidate = select(candidate + 1 < previous_width, candidate + 1, 0)
            if not so_far > floor:
                continue
            end = target + width
            while target < end:
                link, old = links[np.uint64(target)], scores[np.uint64(target)]
                moved = transition(contexts, links[np.uint64(source)], link)
                score = so_far * (np.float64(moved) * np.float64(link["emission"]))
                old_source = best_sources[np.uint64(target)]
                best_sources[np.uint64(target)] = select(score > old, source, old_source)
                scores[np.uint64(target)] = score if score > old else old
                best = score if score > best else best
                if len(edges):
                    edge = edges[edge_count]
                    edge["source"], edge["target"], edge["transition"] = source, target, moved
                    edge_count += 1
                target += 1
        layer, previous_width = start, width
    edge_bounds[last - first + 1] = edge_count
    final = layer
    for link_number in range(layer, link_bounds[last - first + 1]):
        final = link_number if scores[link_number] > scores[final] else final
    return final


@helper
def trace_back(lattice: Lattice, final_link: int, first: int, last: int, tags: Ints) -> None:
    link = final_link
    for token in range(last - 1, first - 1, -1):
        link = int(lattice.best_sources[np.uint64(link)])
        tags[token] = lattice.links[np.uint64(link)]["state"] >> 1
