"""Which layers the first stage decodes, and which are left to a second.

A fine tag set that the corpus shows only thinly would blur the coarse tags if the two were decoded
together. So then UPOS goes first, alone.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tagger.layers import BLANK, TAGSETS, UPOS
from tagger.model.counts import Counts, TagCounter

# XPOS and UPOS are decoded together if they make few pairs, and the corpus is large for those.
MOST_PAIRS, TOKENS_A_PAIR = 150, 1_500


class Counted(NamedTuple):
    """Counts, with the layer of each name in their tags."""

    layers: tuple[str, ...]
    counts: Counts

    def projected(self, layers: Sequence[str], given: int = 0) -> Counted:
        """The counts of only these layers, in this order. A layer that was not counted is blank."""
        if (tuple(layers), given) == (self.layers, self.counts.given):
            return self
        named = (dict(zip(self.layers, tag, strict=True)) for tag in self.counts.tags)
        tags = [tuple(names.get(layer, BLANK) for layer in layers) for names in named]
        counter = TagCounter(given)
        counter.add_counts(self.counts, tags=tags)
        return Counted(tuple(layers), counter.counts())

    @property
    def tokens(self) -> float:
        return float(self.counts.seen()[1:].sum())


def arranged(tags: Counted, details: Counted | None) -> tuple[Counted, Counted | None]:
    """The counts of the first stage and of any second, from those of fewer and of more layers."""
    if details and set(TAGSETS) <= set(details.layers) and _is_projection(tags, details):
        tags = details.projected(TAGSETS)
    pairs = len(tags.counts.tags)
    if tags.layers == TAGSETS and (pairs > MOST_PAIRS or tags.tokens < TOKENS_A_PAIR * pairs):
        tags, details = tags.projected([UPOS]), details or tags
    added = [layer for layer in details.layers if layer not in tags.layers] if details else []
    if not (details and added):
        return tags, None
    second = details.projected([*tags.layers, *added], len(tags.layers))
    return tags, second._replace(counts=_with_every_coarse_tag(second.counts, tags.counts))


def _is_projection(tags: Counted, details: Counted) -> bool:
    """Whether `tags` counts just the tokens that `details` does."""
    return details.tokens == tags.tokens and not tags.counts.extra.any()


def _with_every_coarse_tag(second: Counts, first: Counts) -> Counts:
    """A coarse tag that never came with finer layers gets one fine tag, in which they are blank."""
    coarse_tags = {tag[: second.given] for tag in second.tags}
    lacking = [number for number, tag in enumerate(first.tags) if tag not in coarse_tags]
    if not lacking:
        return second
    blanks = (BLANK,) * (len(second.tags[0]) - second.given)
    words = [first.words[first.entry_words[(first.entry_tags == tag).argmax()]] for tag in lacking]
    counter = TagCounter.resuming(second)
    entries = counter.entries(words, [first.tags[tag] + blanks for tag in lacking])
    counter.add_extra(entries, np.ones(len(entries)))
    return counter.counts()


def without_blank_tags(second: Counts) -> Counts:
    """Undo `_with_every_coarse_tag`, before counting more sentences."""
    return replace(second, extra=np.zeros(len(second.extra)))
