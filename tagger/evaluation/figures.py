"""What an evaluation counts, and the figures that follow. Counts add up across folds."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from tagger.layers import FEATS, LEMMA
from tagger.runtime.arrays import Floats

CALIBRATION_BINS = 10
EXAMPLES = 3
RESAMPLES = 2_000


class TagScore(NamedTuple):
    tokens: int  # In the gold data.
    precision: float
    recall: float
    f1: float


class Example(NamedTuple):
    before: str
    word: str
    after: str


class Confusion(NamedTuple):
    gold: str
    predicted: str
    tokens: int
    examples: list[Example]


class Bin(NamedTuple):
    tokens: int
    confidence: float
    accuracy: float


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


@dataclass
class Evaluation:
    """Shares are fractions. A word is unknown if the model has not seen it."""

    tagset: str
    seed: int = 0
    model_tags: set[str] = field(default_factory=set)
    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)  # (gold, predicted)
    sentence_results: Counter[tuple[int, int]] = field(default_factory=Counter)  # (right, length)
    examples: dict[tuple[str, str], list[Example]] = field(default_factory=dict, repr=False)
    unknown_tokens: int = 0
    unknown_right: int = 0
    baseline_right: int = 0
    # For features and for lemmas: the words scored, those right, and whether the gold has any.
    detail_words: Counter[str] = field(default_factory=Counter)
    details_right: Counter[str] = field(default_factory=Counter)
    filled_details: set[str] = field(default_factory=set)
    # [bin] Tokens, the sum of their confidence, and how many were right.
    bins: Floats = field(default_factory=lambda: np.zeros((CALIBRATION_BINS, 3)), repr=False)
    fold_accuracies: list[float] = field(default_factory=list)
    # For induced states, whose other figures read each state as its commonest gold tag.
    many_to_one: float | None = None
    one_to_one: float | None = None
    v_measure: float | None = None

    def __repr__(self) -> str:
        return f"<Evaluation: accuracy {self.accuracy:.2%} on {self.tokens:,} tokens>"

    @property
    def tokens(self) -> int:
        return self.pairs.total()

    @property
    def sentences(self) -> int:
        return self.sentence_results.total()

    @property
    def right(self) -> int:
        return sum(count for (gold, predicted), count in self.pairs.items() if gold == predicted)

    @property
    def accuracy(self) -> float:
        return ratio(self.right, self.tokens)

    @property
    def feats_accuracy(self) -> float | None:
        """Of a word's universal features together. None if the model or the gold data has none."""
        return self._detail_accuracy(FEATS)

    @property
    def lemma_accuracy(self) -> float | None:
        """None if the model or the gold data has no lemmas."""
        return self._detail_accuracy(LEMMA)

    @property
    def known_accuracy(self) -> float:
        return ratio(self.right - self.unknown_right, self.tokens - self.unknown_tokens)

    @property
    def unknown_accuracy(self) -> float:
        return ratio(self.unknown_right, self.unknown_tokens)

    @property
    def sentence_accuracy(self) -> float:
        results = self.sentence_results
        return ratio(sum(results[key] for key in results if key[0] == key[1]), self.sentences)

    @property
    def baseline_accuracy(self) -> float:
        """Of giving each word its most frequent tag, and unknown words the most frequent of all."""
        return ratio(self.baseline_right, self.tokens)

    @property
    def mean_confidence(self) -> float:
        return ratio(float(self.bins[:, 1].sum()), self.tokens)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% bootstrap interval of the accuracy, resampling sentences."""
        kinds = sorted(self.sentence_results)
        shares = [self.sentence_results[kind] / self.sentences for kind in kinds]
        draws = np.random.default_rng(self.seed).multinomial(self.sentences, shares, RESAMPLES)
        right, length = (draws @ np.array(kinds)).T
        low, high = np.quantile(right / length, [0.025, 0.975]).tolist()
        return low, high

    @property
    def per_tag(self) -> dict[str, TagScore]:
        """Commonest first."""
        gold: Counter[str] = Counter()
        predicted: Counter[str] = Counter()
        for (right, given), count in sorted(self.pairs.items()):
            gold.update({right: count, given: 0} if right != given else {right: count})
            predicted[given] += count
        return {
            tag: TagScore(
                count,
                ratio(self.pairs[tag, tag], predicted[tag]),
                ratio(self.pairs[tag, tag], count),
                ratio(2 * self.pairs[tag, tag], count + predicted[tag]),
            )
            for tag, count in gold.most_common()
        }

    @property
    def confusions(self) -> list[Confusion]:
        """Commonest first."""
        wrong = (item for item in self.pairs.most_common() if item[0][0] != item[0][1])
        return [Confusion(*pair, count, self.examples.get(pair, [])) for pair, count in wrong]

    @property
    def calibration(self) -> list[Bin]:
        rows = self.bins.tolist()
        return [
            Bin(round(count), total / count, right / count) for count, total, right in rows if count
        ]

    @property
    def missing_tags(self) -> dict[str, int]:
        """The gold tags that the model can never give, with their counts."""
        scores = {} if self.many_to_one is not None else self.per_tag
        return {tag: score.tokens for tag, score in scores.items() if tag not in self.model_tags}

    def as_dict(self) -> dict[str, Any]:
        names = """tagset tokens sentences accuracy interval seed known_accuracy unknown_accuracy
            unknown_tokens sentence_accuracy baseline_accuracy mean_confidence missing_tags"""
        optional = "feats_accuracy lemma_accuracy fold_accuracies many_to_one one_to_one v_measure"
        return {
            **{name: getattr(self, name) for name in names.split()},
            **{
                name: getattr(self, name)
                for name in optional.split()
                if getattr(self, name) not in (None, [])
            },
            "per_tag": {tag: score._asdict() for tag, score in self.per_tag.items()},
            "confusions": [
                confusion._asdict()
                | {"examples": [example._asdict() for example in confusion.examples]}
                for confusion in self.confusions
            ],
            "calibration": [row._asdict() for row in self.calibration],
        }

    def _detail_accuracy(self, layer: str) -> float | None:
        is_scored = layer in self.filled_details
        return self.details_right[layer] / self.detail_words[layer] if is_scored else None
