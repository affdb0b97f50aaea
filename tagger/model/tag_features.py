"""What tags have in common, so that evidence for `Case=Nom` counts for every tag that has it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from tagger.model.states import Tag
from tagger.runtime.arrays import Array, Floats, Indices, offsets
from tagger.runtime.kernels import helper

# A larger tag set is learnt through its tag features, even if it has no coarse tags.
MOST_WHOLE_TAGS = 2_000
MOST_TAG_FEATURES = 192
MOST_BUNDLES = 64  # The commonest whole sets of tag features count as tag features too.
_TAG_FEATURE = re.compile(r"[^|=]+=[^|]*|[^\W_]+")


class TagSet(NamedTuple):
    coarse_bounds: Indices  # [coarse tag + 1], into the tags
    # [tag + 1], into `tag_features`. It is empty if the tag features are just the tags themselves.
    feature_bounds: Indices
    tag_features: Indices


def coarse_tags_of(tags: Sequence[Tag], given: int) -> list[Tag]:
    return sorted({tag[:given] for tag in tags})


def tag_set(tags: Sequence[Tag], given: int, uses: Floats) -> TagSet:
    """Group the tags by coarse tag, and find their commonest tag features.

    Args:
        tags: In order of coarse tag.
        given: So many names at the start of each tag are its coarse tag.
        uses: [tag] How many words have it.
    """
    coarse_bounds = offsets([len(list(run)) for _, run in groupby(tags, lambda tag: tag[:given])])
    if not given and len(tags) <= MOST_WHOLE_TAGS:
        return TagSet(coarse_bounds, coarse_bounds[:0], coarse_bounds[:0])
    bundles, singles = Counter[object](), Counter[object]()
    is_positional = [len({*map(len, names)}) == 1 for names in zip(*tags, strict=True)]
    found = [list(dict.fromkeys(_split(tag, given, is_positional))) for tag in tags]
    for tag, features, count in zip(tags, found, uses.tolist(), strict=True):
        bundles[tag[given:]] += count
        singles.update(dict.fromkeys(features, count))
    kept = bundles.most_common(MOST_BUNDLES)
    kept += singles.most_common(MOST_TAG_FEATURES - len(kept))
    numbers = {feature: number for number, (feature, _) in enumerate(kept)}
    rows = [
        [numbers[feature] for feature in (tag[given:], *features) if feature in numbers]
        for tag, features in zip(tags, found, strict=True)
    ]
    return TagSet(coarse_bounds, offsets([*map(len, rows)]), np.fromiter(chain(*rows), np.int64))


def _split(tag: Tag, given: int, is_positional: list[bool]) -> Iterator[object]:
    """A name is `Feature=Value` pairs, or codes with marks between them, or a positional tag."""
    for layer in range(given, len(tag)):
        by_letter = is_positional[layer] and "=" not in tag[layer]
        pieces = enumerate(tag[layer]) if by_letter else _TAG_FEATURE.findall(tag[layer])
        yield from ((layer, piece) for piece in pieces)


def tag_feature_count(tags: TagSet) -> int:
    if len(tags.feature_bounds):
        return int(tags.tag_features.max(initial=0)) + 1
    return int(tags.coarse_bounds[-1])


@helper
def sum_of_tag_features(tags: TagSet, tag: int, scores: Array) -> np.float32:
    total = np.float32(0)
    for feature in tags.tag_features[tags.feature_bounds[tag] : tags.feature_bounds[tag + 1]]:
        total += np.float32(scores[feature])
    return total
