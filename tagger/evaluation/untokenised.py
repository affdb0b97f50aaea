"""Scoring from untokenised text. The figures are those that UD's scorer, `udeval`, gives."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from tagger.errors import InputError
from tagger.evaluation.alignment import Word, align
from tagger.evaluation.figures import ratio
from tagger.evaluation.gold import Gold
from tagger.formats.batch import Batch
from tagger.layers import BLANK, EXTRA_LAYERS, FEATS, LAYERS, LEMMA, TAG
from tagger.pipeline.streaming import tag_string
from tagger.runtime.arrays import Ints, offsets


@dataclass(frozen=True)
class RawEvaluation:
    """A tag, a lemma or a set of features is right only if its word was tokenised rightly too."""

    tagset: str
    tokens: int  # The words of the gold data.
    sentences: int
    token_f1: float  # French "du" is one token,
    word_f1: float  # and two words.
    sentence_f1: float
    tag_f1: float
    feats_f1: float | None  # These two are None if the model or the gold data lacks the layer.
    lemma_f1: float | None
    known_accuracy: float  # These two are among the words that were tokenised rightly.
    unknown_accuracy: float

    @property
    def accuracy(self) -> float:
        return self.tag_f1

    def as_dict(self) -> dict[str, Any]:
        figures = {name: value for name, value in asdict(self).items() if value is not None}
        return figures | {"accuracy": self.accuracy}


class _Side:
    """One tokenisation of the text, with the layers of its words."""

    def __init__(self) -> None:
        self.words: list[Word] = []
        self.sentences: set[tuple[int, int]] = set()
        self.layers: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, batch: Batch, starts: Ints, layers: Mapping[str, list[str]]) -> None:
        ends, is_part = starts + batch.surface.lengths, batch.joined | np.roll(batch.joined, -1)
        forms = batch.words.tolist()
        self.words += map(
            Word, starts.tolist(), ends.tolist(), is_part.tolist(), forms, strict=True
        )
        spans = starts[batch.firsts].tolist(), ends[batch.lasts].tolist()
        self.sentences.update(zip(*spans, strict=True))
        for layer in (TAG, *EXTRA_LAYERS):
            self.layers[layer] += layers.get(layer) or [BLANK] * len(forms)

    def tokens(self) -> set[tuple[int, int]]:
        return {(word.start, word.end) for word in self.words}


def score_raw(gold: Gold) -> RawEvaluation:
    wanted, found, texts, length = _Side(), _Side(), [], 0
    for batch in gold.batches:
        text, starts = _as_written(batch)
        layers = {layer: batch.given[layer].tolist() for layer in gold.extra_layers(batch)}
        wanted.add(batch, starts + length, layers | {TAG: gold.tags(batch)})
        texts.append(text)
        length += len(text)
    extras = [layer for layer in EXTRA_LAYERS if set(wanted.layers[layer]) != {BLANK}]
    guessed: list[bool] = []

    def collect(batch: Batch) -> None:
        layers = {layer: batch.layers[layer].tolist() for layer in extras}
        starts = batch.surface.starts + batch.block.offset
        found.add(batch, starts, layers | {TAG: batch.tags.tolist()})
        guessed.extend(batch.guessed.tolist())

    tag_string(gold.annotator, "".join(texts), extras, False, collect, 1)
    pairs, words = list(align(wanted.words, found.words)), len(wanted.words) + len(found.words)
    right = {}
    for layer in (TAG, *extras):
        agrees = LAYERS.get(layer, LAYERS[gold.annotator.tagset]).agrees
        right[layer] = [agrees(wanted.layers[layer][g], found.layers[layer][f]) for g, f in pairs]
    f1 = {layer: 2 * sum(flags) / words for layer, flags in right.items()}
    outcomes = Counter(zip((guessed[f] for _, f in pairs), right[TAG], strict=True))
    known, unknown = (
        ratio(outcomes[kind, True], outcomes[kind, True] + outcomes[kind, False])
        for kind in (False, True)
    )
    return RawEvaluation(
        tagset=gold.annotator.tagset,
        tokens=len(wanted.words),
        sentences=len(wanted.sentences),
        token_f1=_f1(wanted.tokens(), found.tokens()),
        word_f1=2 * len(pairs) / words,
        sentence_f1=_f1(wanted.sentences, found.sentences),
        tag_f1=f1[TAG],
        feats_f1=f1.get(FEATS),
        lemma_f1=f1.get(LEMMA),
        known_accuracy=known,
        unknown_accuracy=unknown,
    )


def raw_text(batches: Iterable[Batch]) -> str:
    """What is scored: a space between sentences, and a blank line between paragraphs."""
    return "".join(_as_written(batch)[0] for batch in batches)


def _as_written(batch: Batch) -> tuple[str, Ints]:
    """The batch as running text, and where in it each word's token starts."""
    if batch.flags is None:
        cause = "--raw needs the untokenised text, which CoNLL-U has in # text lines"
        raise InputError(cause, batch.block.source)
    gaps = np.where(np.roll(batch.spaced, 1), " ", "").astype(object)  # Before each word.
    gaps[batch.firsts] = np.where(np.isin(batch.firsts, batch.paragraphs), "\n\n", " ")
    opens = ~batch.joined
    spans = batch.surface[opens]
    pieces = [*map(str.__add__, gaps[opens], spans.tolist(), strict=True)]
    starts = offsets([*map(len, pieces)])[1:] - spans.lengths
    return "".join(pieces), starts[np.cumsum(opens) - 1]


def _f1(gold: set[Any], found: set[Any]) -> float:
    return ratio(2 * len(gold & found), len(gold) + len(found))
