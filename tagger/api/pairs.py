"""Lists of (word, tag), which can take as long to make as the tags take to find."""

from functools import cache
from itertools import pairwise
from typing import Any

from tagger.arrays import Ints
from tagger.kernels import Kernel
from tagger.model.decoding import best_tags


def pair_up(
    sentences: list[list[str]], bounds: Ints, names: list[str], tags: Ints
) -> list[list[tuple[str, str]]]:
    """`bounds` says which of the `tags` are each sentence's."""
    # The kernel is twice as fast as `zip`, whose pairs the garbage collector has to look at.
    if best_tags.is_loaded:
        results: list[Any] = [None] * len(sentences)
        if _kernel().compiled(id(results), id(sentences), bounds, id(names), tags):
            return results
    return [
        [(word, names[tag]) for word, tag in zip(words, tags[first:last].tolist(), strict=False)]
        for words, (first, last) in zip(sentences, pairwise(bounds.tolist()), strict=True)
    ]


@cache
def _kernel() -> Kernel[..., bool]:
    from tagger.compiling.objects import fill_with_pairs

    return Kernel(fill_with_pairs, one_signature=True, nogil=False)
