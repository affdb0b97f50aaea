"""The second-order lattice of a sentence, and the one sweep over it that every algorithm shares.

A *node* is a candidate together with the one before it. Nodes are numbered as they are made, so
an edge always leads to a higher number, and node 0 is the start of the sentence.
"""

from typing import NamedTuple

import numpy as np

from tagger.arrays import Array, Ints
from tagger.kernels import helper, routine
from tagger.model.contexts import NO_LEXEME, Contexts, History, emission, history_of, transition
from tagger.model.lookup import Columns

NODE = np.dtype([("state", "<u4"), ("lexeme", "<u4"), ("best_source", "<i8"), ("score", "<f8")])
EDGE = np.dtype([("source", "<u4"), ("target", "<u4"), ("transition", "<f8"), ("emission", "<f8")])
LIVE = np.dtype([("node", "<i8"), ("trigram_row", "<i8"), ("word_row", "<i8"), ("score", "<f8")])
FULL = -1


class Lattice(NamedTuple):
    nodes: Array
    edges: Array  # Empty if they are not wanted.
    live: Array  # The nodes of one position that are within the beam.
    node_bounds: Ints  # The nodes of position `p`, the end of the sentence being the last position,
    edge_bounds: Ints  # are `node_bounds[p]:node_bounds[p + 1]`. Likewise the edges into them.


@routine
def new_lattice(columns: Columns, bounds: Ints, with_edges: bool) -> Lattice:
    """With room for the nodes of any one of these sentences. `sweep_with_edges` grows the edges."""
    longest, most_nodes, widest = 0, 0, 1
    for sentence in range(len(bounds) - 1):
        nodes, previous = 1, 1
        for token in range(bounds[sentence], bounds[sentence + 1]):
            width = int(columns.ends[token] - columns.starts[token])
            nodes, widest, previous = nodes + previous * width, max(widest, width), width
        longest = max(longest, int(bounds[sentence + 1] - bounds[sentence]))
        most_nodes = max(most_nodes, nodes + previous)
    return Lattice(
        np.empty(most_nodes, NODE),
        np.empty(2 * most_nodes if with_edges else 0, EDGE),
        np.empty(widest * widest, LIVE),
        np.empty(longest + 2, np.int64),
        np.empty(longest + 2, np.int64),
    )


@helper
def sweep(
    contexts: Contexts, columns: Columns, first: int, last: int, beam: float, lattice: Lattice
) -> int:
    """Viterbi over the tokens `first:last`. Returns the best final node, or FULL for want of edges.

    A node's score is the weight of the best path to it, against the best of the position before.
    """
    nodes, edges, live = lattice.nodes, lattice.edges, lattice.live
    boundary = len(contexts.bigrams) - 1
    nodes[0]["state"], nodes[0]["lexeme"] = boundary, NO_LEXEME
    nodes[0]["best_source"], nodes[0]["score"] = 0, 1.0
    layer, node_count, edge_count, best, best_node = 0, 1, 0, 1.0, 0
    for token in range(first, last + 1):
        lattice.node_bounds[token - first], lattice.edge_bounds[token - first] = (
            node_count,
            edge_count,
        )
        start, end = (
            (int(columns.starts[token]), int(columns.ends[token])) if token < last else (0, 1)
        )
        alive, scale = 0, 1 / best
        for node in range(layer, node_count):
            score = float(nodes[np.uint64(node)]["score"]) * scale
            live[np.uint64(alive)]["node"], live[np.uint64(alive)]["score"] = node, score
            alive += score >= beam
        if len(edges) and edge_count + alive * (end - start) > len(edges):
            return FULL
        layer = node_count
        if alive == 1 and end - start == 1 and token < last and not len(edges):
            # With no choice to make, Viterbi has no need of the weight.
            candidate = columns.candidates[start]
            _set_node(
                nodes,
                node_count,
                int(candidate["state"]),
                int(candidate["lexeme"]),
                int(live[0]["node"]),
                1.0,
            )
            node_count, best = node_count + 1, 1.0
            continue
        for index in range(alive):
            source = nodes[np.uint64(live[index]["node"])]
            earlier = int(nodes[np.uint64(source["best_source"])]["state"])
            history = history_of(contexts, earlier, int(source["state"]), int(source["lexeme"]))
            live[index]["trigram_row"], live[index]["word_row"] = history[2:]
        best = 0.0
        for place in range(start, end):
            state, lexeme, plain = boundary, NO_LEXEME, 1.0
            if token < last:
                candidate = columns.candidates[np.uint64(place)]
                state, lexeme = int(candidate["state"]), int(candidate["lexeme"])
                plain = float(candidate["emission"])
            # Live nodes with one state lie together, and their edges lead to one new node.
            index = 0
            while index < alive:
                history = _history(lattice, index)
                emitted = emission(contexts, history, state, lexeme, plain)
                previous_state, top, top_source = history.state, -1.0, 0
                while history.state == previous_state:
                    moved, source_node = (
                        transition(contexts, history, state),
                        int(live[index]["node"]),
                    )
                    score = float(live[index]["score"]) * moved
                    top_source = source_node if score > top else top_source
                    top = max(top, score)
                    if len(edges):
                        edge = edges[edge_count]
                        edge["source"], edge["target"] = source_node, node_count
                        edge["transition"], edge["emission"] = moved, emitted
                        edge_count += 1
                    index += 1
                    if index == alive:
                        break
                    history = _history(lattice, index)
                top *= emitted
                _set_node(nodes, node_count, state, lexeme, top_source, top)
                best_node = node_count if top > best or node_count == layer else best_node
                best = max(best, top)
                node_count += 1
    lattice.node_bounds[last - first + 1], lattice.edge_bounds[last - first + 1] = (
        node_count,
        edge_count,
    )
    return best_node


@helper
def _history(lattice: Lattice, index: int) -> History:
    live = lattice.live[np.uint64(index)]
    node = lattice.nodes[np.uint64(live["node"])]
    return History(
        int(node["state"]), int(node["lexeme"]), int(live["trigram_row"]), int(live["word_row"])
    )


@helper
def _set_node(
    nodes: Array, number: int, state: int, lexeme: int, source: int, score: float
) -> None:
    node = nodes[np.uint64(number)]
    node["state"], node["lexeme"], node["best_source"], node["score"] = state, lexeme, source, score


@helper
def trace_back(lattice: Lattice, final_node: int, first: int, last: int, tags: Ints) -> None:
    node = final_node
    for token in range(last - 1, first - 1, -1):
        node = int(lattice.nodes[np.uint64(node)]["best_source"])
        tags[token] = lattice.nodes[np.uint64(node)]["state"] >> 1
