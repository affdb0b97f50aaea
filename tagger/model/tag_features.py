"""What tags have in common, so that evidence for `Case=Nom` counts for every tag that has it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from tagger.model.states import Tag
from tagger.runtime.arrays import Array, Floats, Indices, offsets
from tagger.runtime.kernels import helper

MOST_WHOLE_TAGS = (
    2_000  # A larger tag set is learnt by tag features, even if it has no coarse tags.
)
MOST_TAG_FEATURES, MOST_BUNDLES = 192, 64
_PIECE = re.compile(r"[^|=]+=[^|]*|[^\W_]+")


class TagSet(NamedTuple):
    coarse_bounds: (
        Indices  # The tags of coarse tag `g` are `coarse_bounds[g]:coarse_bounds[g + 1]`.
    )
    feature_bounds: (
        Indices  # [tag + 1], into `tag_features`. Empty if each tag is its own one part.
    )
    tag_features: Indices


def coarse_tags_of(tags: Sequence[Tag], given: int) -> list[Tag]:
    return sorted({tag[:given] for tag in tags})


def tag_set(tags: Sequence[Tag], given: int, uses: Floats) -> TagSet:
    """`uses` is how many words have each tag."""
    coarse_tags = offsets([len(list(own)) for _, own in groupby(tags, lambda tag: tag[:given])])
    if not given and len(tags) <= MOST_WHOLE_TAGS:
        return TagSet(coarse_tags, coarse_tags[:0], coarse_tags[:0])
    bundles, pieces = Counter[object](), Counter[object]()
    is_positional = [len({*map(len, names)}) == 1 for names in zip(*tags, strict=True)]
    found = [list(dict.fromkeys(_pieces(tag, given, is_positional))) for tag in tags]
    for tag, own, count in zip(tags, found, uses.tolist(), strict=True):
        bundles[tag[given:]] += count
        pieces.update(dict.fromkeys(own, count))
    kept = bundles.most_common(MOST_BUNDLES)
    kept += pieces.most_common(MOST_TAG_FEATURES - len(kept))
    numbers = {part: number for number, (part, _) in enumerate(kept)}
    tag_features = [
        [numbers[part] for part in (tag[given:], *own) if part in numbers]
        for tag, own in zip(tags, found, strict=True)
    ]
    flat = np.array([part for own in tag_features for part in own], np.int64)
    return TagSet(coarse_tags, offsets([*map(len, tag_features)]), flat)


def _pieces(tag: Tag, given: int, is_positional: list[bool]) -> Iterator[object]:
    """A name is features, or codes with marks between them, or a letter for each category."""
    for layer in range(given, len(tag)):
        by_letter = is_positional[layer] and "=" not in tag[layer]
        pieces = enumerate(tag[layer]) if by_letter else _PIECE.findall(tag[layer])
        yield from ((layer, piece) for piece in pieces)


def tag_feature_count(tags: TagSet) -> int:
    return (
        int(tags.tag_features.max(initial=0)) + 1
        if len(tags.feature_bounds)
        else int(tags.coarse_bounds[-1])
    )


@helper
def sum_of_tag_features(tags: TagSet, tag: int, scores: Array) -> np.float32:
    total = np.float32(0)
    for part in tags.tag_features[tags.feature_bounds[tag] : tags.feature_bounds[tag + 1]]:
        total += np.float32(scores[part])
    return total
