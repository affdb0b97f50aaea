"""Gold data: which of its columns to score, against which of the model's tag sets."""

from collections.abc import Iterable, Iterator
from itertools import chain, product
from typing import NamedTuple

from tagger.errors import InputError
from tagger.formats.batch import Batch
from tagger.layers import DESCRIPTIONS, EXTRA_LAYERS, TAG, TAGSETS
from tagger.pipeline.annotator import Annotator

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

    def extra_layers(self, batch: Batch) -> list[str]:
        """Those beside the tags that both the batch and the model have."""
        shared = batch.given.keys() & self.annotator.layers
        return [layer for layer in EXTRA_LAYERS if layer in shared]
