"""Counting tagged sentences."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from tagger.arrays import offsets
from tagger.errors import InputError, TaggerError
from tagger.formats.mrg import TRACE
from tagger.model.building import build
from tagger.model.counts import Counts, Tag, Tally
from tagger.model.file import Contents
from tagger.model.settings import Settings
from tagger.progress import progress_bar
from tagger.tagsets import UPOS
from tagger.text.batching import batched
from tagger.text.spelling import EMOJI, STAND_INS, spellings

BATCH_TOKENS = 200_000
SYMBOL_TAGS = ("NFP", "SYM")  # For emoji, where a corpus has these tags but no emoji.


def train(
    sentences: Iterable[Any], tagset: str | None, settings: Settings, progress: bool
) -> Contents:
    tally = Tally()
    count_sentences(tally, sentences, progress=progress)
    counts = finished_counts(tally)
    return build(counts, tagsets_of(counts.tags, tagset), settings, {"method": "supervised"})


def count_sentences(
    tally: Tally, sentences: Iterable[Any], weight: float = 1.0, progress: bool = False
) -> None:
    with progress_bar("Counting", " tokens", show=progress) as advance:
        for batch in batched(checked_sentences(sentences), BATCH_TOKENS):
            pairs = list(chain.from_iterable(batch))
            bounds = offsets([len(sentence) for sentence in batch])
            words, labels = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
            tags = {label: _tag(label) for label in dict.fromkeys(labels)}
            entries = tally.entries(spellings(words, bounds), map(tags.__getitem__, labels))
            tally.add_sentences(entries, bounds, weight)
            advance(len(pairs))


def checked_sentences(sentences: Iterable[Any]) -> Iterator[list[tuple[str, Any]]]:
    """Lists of (word, tag), without the Penn Treebank's traces, and none of them empty."""
    if isinstance(sentences, str):
        raise TypeError("expected tagged sentences; for a file or a name, use tagger.read_corpus")
    for number, sentence in enumerate(sentences, 1):
        try:
            items = list(sentence)
            pairs = [(word, tag) for word, tag in items if tag != TRACE]
            if str in set(map(type, items)):  # A word of two letters would pass for a pair.
                raise TypeError
        except (TypeError, ValueError):
            raise InputError(f"sentence {number} is not a list of (word, tag) pairs") from None
        if pairs:
            yield pairs


def finished_counts(tally: Tally) -> Counts:
    """The counts, with stand-ins for the punctuation that the corpus lacks."""
    counts = tally.counts()
    if len({len(tag) for tag in counts.tags}) > 1:
        raise InputError("some sentences have XPOS and UPOS and some only one; choose a --tagset")
    numbers, totals = (
        {word: number for number, word in enumerate(counts.words)},
        counts.seen() + counts.extra,
    )

    def profile(word: str) -> dict[Tag, float]:
        entries = np.flatnonzero(counts.entry_words == numbers[word])
        shares = totals[entries] / totals[entries].sum()
        return {
            counts.tags[tag]: share
            for tag, share in zip(counts.entry_tags[entries], shares, strict=True)
        }

    emoji_tags = [tag for tag in counts.tags if tag[0] in SYMBOL_TAGS]
    emoji_tags.sort(key=lambda tag: (tag[-1] != "SYM", tag))
    lent = {}
    for word, stand_ins in STAND_INS.items():
        symbols = [tag for tag in emoji_tags if word == EMOJI]
        if word not in numbers and symbols:
            lent[word] = {symbols[0]: 1.0}
        elif word not in numbers and (known := [other for other in stand_ins if other in numbers]):
            lent[word] = profile(known[0])
    tally.list_words(lent)
    return tally.counts()


def tagsets_of(tags: list[Tag], tagset: str | None = None) -> tuple[str, ...]:
    """Which CoNLL-U columns these tags belong in."""
    if len(tags[0]) == 2:
        return ("xpos", "upos")
    if tagset not in (None, "xpos", "upos"):
        raise TaggerError(f"single tags are xpos or upos, not {tagset!r}")
    return (tagset or ("upos" if all(name in UPOS for (name,) in tags) else "xpos"),)


def _tag(label: Any) -> Tag:
    tag = label if isinstance(label, tuple) else (label,)
    if len(tag) not in (1, 2) or not all(isinstance(name, str) and name for name in tag):
        raise InputError(f"{label!r} is not a tag: that is a string, or an (XPOS, UPOS) pair")
    return tuple(map(str, tag))
