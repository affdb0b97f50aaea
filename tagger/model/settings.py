"""The constants of the model. They were tuned together on dev data in five corpora."""

import math
from dataclasses import astuple, dataclass
from typing import NamedTuple


class Pruning(NamedTuple):
    tag_ratio: float = 0.003  # A word keeps the tags within this ratio of its likeliest,
    most_tags: int = 10  # up to this many.
    beam: float = 0.005  # A path goes on only within this ratio of the best.
    seen_ratio: float = 0.002  # A tag that the word was really seen with stays down to this ratio.


@dataclass(frozen=True)
class Settings:
    # How much each context gives way to the simpler one beneath it: the k of `witten_bell`.
    bigram: float = 60.0
    trigram: float = 10.0
    after_word: float = 2.5
    after_tag_and_word: float = 9.0
    emission_after_tag: float = 8.0
    emission_after_word: float = 14.0
    discount: float = 0.5  # Taken off each count.
    least_count: float = 0.7  # A smaller count in a context is not stored.
    guess_weight: float = 7.0  # The guesser counts for as much as this many tokens of a word.
    # The HMM takes its evidence to be independent, and so is too sure. Probabilities over
    # taggings use its weights to the power 1 / temperature, which leaves their order as it is.
    temperature: float = 1.4
    pruning: Pruning = Pruning()  # noqa: RUF009
    # The first-order pass keeps a word's tags whose posteriors are within this ratio of its best.
    # There is no such pass if this or the beam is 0.
    coarse_ratio: float = 0.02
    rare_count: float = 50.0  # The guesser is trained on the words seen at most this often,
    learning_rate: float = 0.4  # starting at this rate.

    def __post_init__(self) -> None:
        *constants, (tag_ratio, most_tags, beam, seen_ratio), coarse_ratio, rare, rate = astuple(
            self
        )
        constants += [rare, rate]
        in_range = 0 <= tag_ratio < 0.3 and 0 <= beam < 0.5 and 1 <= most_tags < math.inf
        in_range = in_range and self.discount < self.least_count and seen_ratio >= 0
        in_range = in_range and 0 <= coarse_ratio < 0.5
        if not (in_range and all(1e-3 < constant < 1e6 for constant in constants)):
            raise ValueError(f"settings out of range: {self}")


# For a second stage, which has many tags and few examples of each.
FINE_SETTINGS = Settings(
    bigram=15,
    discount=0.65,
    guess_weight=3,
    pruning=Pruning(tag_ratio=0.005),
    coarse_ratio=0.05,
    learning_rate=0.2,  # A step moves the score of a tag once for each of its tag features.
)
