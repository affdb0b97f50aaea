"""How likely one state is after another, from the tag features of their tags.

A rare pair of fine tags has no counts to go by. But after a determiner with `Case=Dat`, any noun
with `Case=Dat` is likelier than one without. That is a logistic regression from tag features to tag features.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from tagger.model.states import tag_of
from tagger.model.tag_features import TagSet, sum_of_tag_features
from tagger.runtime.arrays import Array, Float32Matrix, Float32s, Indices
from tagger.runtime.kernels import helper

FAINTEST, SUREST = -25.0, 0.0  # In logarithms.


class Agreement(NamedTuple):
    """The boundary counts as a last tag, with no tag features, in a coarse tag of its own."""

    tags: TagSet
    coarse_tags: Indices  # [tag]
    scores: Annotated[
        Array, np.int8, 3
    ]  # [b's tag, c's coarse tag, part] Empty without tag features.
    scale: float  # What one step of a score is worth.
    biases: Float32s  # [c]
    norms: Float32Matrix  # [b's tag, c's coarse tag] They make each coarse tag sum to P(coarse tag | b's coarse tag).


@helper
def agreement(table: Agreement, b: int, c: int) -> np.float32:
    """It sums to 1 over `c`."""
    coarse_tag = table.coarse_tags[tag_of(c)]
    score = sum_of_tag_features(table.tags, tag_of(c), table.scores[tag_of(b), coarse_tag])
    total = table.scale * score + table.biases[c] + table.norms[tag_of(b), coarse_tag]
    return np.float32(math.exp(min(max(total, FAINTEST), SUREST)))
