"""Leaving out of the lattice the tokens that cannot affect its best path.

Once a token's coarse tag is known, it mostly has one candidate. A step looks two tokens back, so a token
three or more from any choice multiplies every path alike. Stages with coarse tags have no bit of memory.
"""

from tagger.decode.columns import Columns
from tagger.model.states import tag_of
from tagger.runtime.arrays import Ints
from tagger.runtime.kernels import helper, signed

REACH, KEPT = 2, -1


@helper
def leave_out_settled(columns: Columns, length: int, settled: Ints) -> int:
    """Close up the columns, and return how many tokens remain. `settled` gets the others' tags."""
    bounds, candidates = columns.bounds, columns.candidates
    for token in range(length):
        first, last = max(token - REACH, 0) + 1, min(token + REACH + 1, length) + 1
        has_choice = signed(bounds[last]) - signed(bounds[first]) > last - first
        settled[token] = (
            KEPT if has_choice else tag_of(signed(candidates[bounds[token + 1]]["state"]))
        )
    count, size = 0, 1
    for token in range(length + 1):  # The last is the boundary.
        if token == length or settled[token] == KEPT:
            own, bounds[count + 1] = range(bounds[token + 1], bounds[token + 2]), size
            for candidate in own:
                candidates[size] = candidates[candidate]
                size += 1
            count += 1
    bounds[count + 1] = size
    return count - 1


@helper
def put_back_settled(settled: Ints, kept: int, tags: Ints) -> None:
    """`tags` starts with those of the tokens that were kept."""
    for token in range(len(tags) - 1, -1, -1):
        kept -= settled[token] == KEPT
        tags[token] = tags[kept] if settled[token] == KEPT else settled[token]
