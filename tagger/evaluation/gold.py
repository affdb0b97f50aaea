"""Gold data: which of its columns to score, and when a word's layer agrees with it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, product
from typing import NamedTuple

from tagger.errors import InputError
from tagger.formats.batch import Batch
from tagger.layers import BLANK, DESCRIPTIONS, FEATS, LEMMA, TAG, TAGSETS
from tagger.pipeline.annotator import Annotator

# Those that the CoNLL 2018 shared task scored, as UD's `udeval` still does.
UNIVERSAL_FEATURES = frozenset(
    """Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person
    Polarity Polite Poss PronType Reflex Tense VerbForm Voice""".split()
)
SAMPLE_WORDS = 1000


class Gold(NamedTuple):
    batches: Iterator[Batch]
    column: str  # The layer of theirs that holds the tags to score.
    annotator: Annotator  # With the tag set to score.

    @classmethod
    def of(cls, batches: Iterable[Batch], annotator: Annotator, tagset: str | None) -> Gold:
        """Without a `tagset`, the annotator's is scored, unless the tags fit its other better."""
        batches, model = iter(batches), annotator.model
        if (first := next(batches, None)) is None:
            raise InputError("there are no tagged sentences to score")
        columns = [column for column in (*TAGSETS, TAG) if column in first.given]
        columns = [tagset] if tagset in columns else columns
        # An induced model's numbered states can be scored against any tag set.
        is_free = tagset is None or model.header.is_induced

        def fitness(pair: tuple[str, str]) -> tuple[bool, bool, bool]:
            column, name = pair
            known = set(annotator.stages.having(name).names.get(name, ()))
            sample = first.given[column][:SAMPLE_WORDS].tolist()
            mostly_known = 2 * sum(tag in known for tag in sample) > len(sample)
            return mostly_known, column == name, name == annotator.tagset

        if is_free:
            column, tagset = max(product(columns, model.header.tagsets), key=fitness)
        else:
            column = columns[0]
        if tagset != annotator.tagset:
            annotator = Annotator(model, tagset, annotator.lexicon)
        return cls(chain([first], batches), column, annotator)

    def tags(self, batch: Batch) -> list[str]:
        if self.column not in batch.given and TAG not in batch.given:
            cause = f"it has no {DESCRIPTIONS.get(self.column, 'single column of tags')}"
            raise InputError(
                f"{cause}; choose a --tagset that all the files have", batch.block.source
            )
        return batch.given[self.column if self.column in batch.given else TAG].tolist()

    def details(self, batch: Batch) -> list[str]:
        """Those of features and lemmas that both the batch and the model have."""
        return [
            own for own in (FEATS, LEMMA) if own in batch.given and own in self.annotator.layers
        ]


def agrees(layer: str, gold: str, found: str) -> bool:
    """As `udeval` has it: any lemma is right where the gold has none."""
    if layer == FEATS:
        return _universal(gold) == _universal(found)
    return gold == found or (layer == LEMMA and gold == BLANK)


@lru_cache(maxsize=100_000)
def _universal(features: str) -> list[str]:
    return sorted(own for own in features.split("|") if own.partition("=")[0] in UNIVERSAL_FEATURES)
