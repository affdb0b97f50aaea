"""Tagged sentences as users pass them, checked and made into batches."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from tagger.corpora.reading import tagged_batches
from tagger.errors import InputError
from tagger.formats.batch import Batch
from tagger.formats.mrg import TRACE
from tagger.formats.registry import BY_RULE, ReadOptions
from tagger.layers import TAG, TAGSETS
from tagger.text.batching import batched
from tagger.text.strings import Strings

BATCH_TOKENS = 200_000
MIXED_TAGS = "some sentences have XPOS and UPOS and some only one; choose a --tagset"


def batches_from(
    *corpora: Any, tagset: str | None = None, reading: ReadOptions = BY_RULE
) -> Iterator[Batch]:
    """Each corpus is a file, a folder or a name, or an iterable of those or of sentences."""
    for corpus in corpora:
        items = iter([corpus] if isinstance(corpus, str | os.PathLike) else corpus)
        opening = list(islice(items, 1))
        if opening and isinstance(opening[0], str | os.PathLike):
            yield from tagged_batches(chain(opening, items), tagset or "all", reading)
        else:
            yield from batches_of(chain(opening, items))


def batches_of(sentences: Iterable[Any]) -> Iterator[Batch]:
    """From lists of (word, tag), where each tag is a string or each is an (XPOS, UPOS) pair."""
    for run in batched(checked_sentences(sentences), BATCH_TOKENS):
        labels = [label for sentence in run for _, label in sentence]
        try:
            numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
        except TypeError:
            raise _not_a_tag(next(x for x in labels if not isinstance(x, str | tuple))) from None
        tags = [*map(_tag, numbers)]
        if len({*map(len, tags)}) > 1:
            raise InputError(MIXED_TAGS)
        choices = [*map(numbers.__getitem__, labels)]
        layers = TAGSETS if len(tags[0]) == 2 else (TAG,)
        columns = (Strings.of(names)[choices] for names in zip(*tags, strict=True))
        batch = Batch.of([[word for word, _ in sentence] for sentence in run])
        yield replace(batch, given=dict(zip(layers, columns, strict=True)))


def checked_sentences(sentences: Iterable[Any]) -> Iterator[list[tuple[str, Any]]]:
    """Lists of (word, tag), without the Penn Treebank's traces, and none of them empty."""
    if isinstance(sentences, str):
        raise TypeError("expected tagged sentences; for a file or a name, use tagger.read_corpus")
    for number, sentence in enumerate(sentences, 1):
        try:
            items = list(sentence)
            kinds = set(map(type, items))
            if str in kinds:  # A word of two letters would pass for a pair.
                raise TypeError
            if any(hasattr(kind, "tag") for kind in kinds):  # As `tag_text` gives them.
                items = [(item.text, item.tag) if hasattr(item, "tag") else item for item in items]
            pairs = [(word, tag) for word, tag in items if tag != TRACE]
        except TypeError, ValueError, AttributeError:
            raise InputError(f"sentence {number} is not a list of (word, tag) pairs") from None
        if pairs:
            yield pairs


def _tag(label: Any) -> tuple[str, ...]:
    tag = label if isinstance(label, tuple) else (label,)
    if len(tag) not in (1, 2) or not all(isinstance(name, str) and name for name in tag):
        raise _not_a_tag(label)
    return tuple(map(str, tag))


def _not_a_tag(label: Any) -> InputError:
    return InputError(f"{label!r} is not a tag: that is a string, or an (XPOS, UPOS) pair")
