"""Sentences in groups of about equal work, and a batch's words as sentences again."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from tagger.runtime.arrays import Ints

NOT_TOKENS = "expected a list of tokens, but got a string; to tag running text, use tag_text"


def grouped[Item](
    items: Iterable[Item], limit: int, size: Callable[[Any], int] = len
) -> Iterator[list[Item]]:
    """A group ends as soon as it reaches the `limit`, without waiting for the next item.

    Each item counts for one more than its `size`, so that empty ones cannot pile up.
    """
    group, total = [], 0
    for item in items:
        group.append(item)
        total += size(item) + 1
        if total >= limit:
            yield group
            group, total = [], 0
    if group:
        yield group


def batched(sentences: Iterable[Iterable[Any]], tokens: int) -> Iterator[list[list[Any]]]:
    if isinstance(sentences, str):
        raise TypeError(NOT_TOKENS)
    if type(sentences) is list and {*map(type, sentences)} == {list}:
        return grouped(sentences, tokens)
    return grouped(map(as_list, sentences), tokens)  # Copies: a generator may refill one list.


def as_list(tokens: Iterable[Any]) -> list[Any]:
    if isinstance(tokens, str | bytes):
        raise TypeError(NOT_TOKENS)
    return list(tokens)


def split[Item](items: list[Item], bounds: Ints) -> list[list[Item]]:
    """The run of items between each two bounds. It may be empty."""
    places = bounds.tolist()
    return [*map(items.__getitem__, map(slice, places, places[1:], strict=False))]
