"""Sentences in groups of about equal work, and a batch's words as sentences again."""

from collections.abc import Iterable, Iterator
from typing import Any

from tagger.runtime.arrays import Ints

NOT_TOKENS = "expected a list of tokens, but got a string; to tag running text, use tag_text"


def batched(sentences: Iterable[Iterable[Any]], tokens: int) -> Iterator[list[list[Any]]]:
    if isinstance(sentences, str):
        raise TypeError(NOT_TOKENS)
    batch, size, is_settled = [], 0, type(sentences) is list
    for sentence in sentences:
        if not (is_settled and type(sentence) is list):
            sentence = as_list(sentence)  # A copy: a generator may fill the same list again.
        batch.append(sentence)
        size += len(sentence) + 1
        if size >= tokens:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def as_list(tokens: Iterable[Any]) -> list[Any]:
    if isinstance(tokens, str | bytes):
        raise TypeError(NOT_TOKENS)
    return list(tokens)


def split[Item](items: list[Item], bounds: Ints) -> list[list[Item]]:
    """The run of items between each two bounds. It may be empty."""
    places = bounds.tolist()
    return [*map(items.__getitem__, map(slice, places, places[1:], strict=False))]
