"""The kernel that takes each sentence through the steps, and the room that it works in."""

from typing import NamedTuple

import numpy as np

from tagger.decode.cache import Memo
from tagger.decode.columns import Columns, Constraints, look_up, new_columns, widest_column
from tagger.decode.forward_backward import Passes, Posteriors, add_posteriors, forward_backward
from tagger.decode.lattice import Lattice, new_lattice, set_links
from tagger.decode.unambiguous import leave_out_settled, put_back_settled
from tagger.decode.viterbi import beam_for, trace_back, viterbi
from tagger.model.candidates import Scratch, new_scratch
from tagger.model.tables import Tables
from tagger.runtime.arrays import Chars, Flags, Floats, Ints
from tagger.runtime.kernels import kernel
from tagger.text.normalising import Spellings, new_spellings, normalise_sentence

NO_ROOM = -1
CANDIDATES, LINKS, EDGES = 8, 32, 64  # For each token. Memory that is not touched costs nothing.


class Workspace(NamedTuple):
    """For one thread at a time. After a call it holds the last sentence's lattice."""

    memo: Memo
    scratch: Scratch
    spellings: Spellings
    columns: Columns
    settled: Ints
    lattice: Lattice
    passes: Passes


def new_workspace(tables: Tables, memo: Memo, characters: int, tokens: int) -> Workspace:
    candidates = CANDIDATES * tokens + widest_column(tables.words.pruning.most_tags)
    lattice = new_lattice(tokens, LINKS * tokens, EDGES * tokens)
    return Workspace(
        memo,
        new_scratch(tables.words),
        new_spellings(characters, tokens),
        new_columns(tokens, candidates),
        np.empty(tokens, np.int64),
        lattice,
        Passes(*(np.empty(len(own)) for own in (lattice.scores, lattice.scores, lattice.edges))),
    )


@kernel
def decode(
    tables: Tables,
    workspace: Workspace,
    text: Chars,
    bounds: Ints,
    constraints: Constraints,
    tags: Ints,
    guessed: Flags,
    posteriors: Posteriors,
    log_weights: Floats,
    power: float,
) -> int:
    """Fill in the tag of each NUL-ended token, and those of the other results that are not empty.

    Returns how many posteriors there are, or NO_ROOM.
    """
    memo, scratch, spellings, columns, settled, lattice, passes = workspace
    contexts, with_probabilities = tables.contexts, len(log_weights) > 0
    may_leave_out = len(constraints.coarse_tags) > 0 and not with_probabilities
    start, rows, spellings.starts[0] = 0, 0, 0
    for sentence in range(len(bounds) - 1):
        first, length = bounds[sentence], bounds[sentence + 1] - bounds[sentence]
        if length > len(columns.words) or 2 * len(text) > len(spellings.chars):
            return NO_ROOM
        start = normalise_sentence(text, start, 0, length, spellings)
        if not look_up(tables, memo, scratch, spellings, constraints, first, length, columns):
            return NO_ROOM
        kept = leave_out_settled(columns, length, settled) if may_leave_out else length
        beam = beam_for(length, tables.words.pruning.beam)
        if not (
            set_links(contexts, columns, kept, lattice)
            and viterbi(contexts, columns, kept, beam, lattice, with_probabilities)
        ):
            return NO_ROOM
        trace_back(lattice, tags[first : first + kept])
        if may_leave_out:
            put_back_settled(settled, kept, tags[first : first + length])
        for token in range(length if len(guessed) else 0):
            guessed[first + token] = columns.guessed[token]
        if with_probabilities:
            log_weights[sentence] = forward_backward(lattice, length, power, passes)
            rows += add_posteriors(lattice, columns, first, length, passes, posteriors[rows:])
    return rows
