"""The chain of a model's stages, by the names of their tags; and holding words to some names.

The first stage decodes freely. A second chooses among the finer tags of each of the first's.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagger.decode.columns import FREE, Masks
from tagger.decode.decoder import UNMASKED, Analysis, Decoder, masked
from tagger.errors import TaggerError
from tagger.runtime.arrays import Flags, IntMatrix, Ints
from tagger.storage.file import FIRST, SECOND, Model
from tagger.text.word_types import Sentences

type Constraint = Mapping[str, Collection[str]]  # For some layers, the names to choose from.
NAMES_SHOWN = 60


class Constraints(NamedTuple):
    choices: Ints  # [word] One of the `rows`, or FREE.
    rows: Sequence[Constraint]


class NamedStage:
    def __init__(self, decoder: Decoder, layers: Sequence[str]) -> None:
        self.decoder = decoder
        columns = map(list, zip(*decoder.stage.tags, strict=True))
        self.names: dict[str, list[str]] = dict(zip(layers, columns, strict=True))  # [tag]

    @cached_property
    def _labels(self) -> dict[str, Ints]:
        return {layer: np.unique_inverse(names)[1] for layer, names in self.names.items()}

    def labels_in(self, tagset: str) -> Ints:
        """[tag] A number that the tags with one name share. If the tag set is a later stage's,
        every tag here counts as different."""
        return self._labels.get(tagset, np.arange(len(self.decoder.stage.tags)))

    @cached_property
    def lemma_tags(self) -> IntMatrix:
        """[tag] What the lemmatiser is told of it."""
        from tagger.lemmas.counts import lemma_tag
        from tagger.lemmas.tables import tag_keys

        named = (dict(zip(self.names, tag, strict=True)) for tag in self.decoder.stage.tags)
        return tag_keys([*map(lemma_tag, named)])

    def allowed(self, constraint: Constraint) -> Flags:
        """The tags that meet it; or, if none has those names together, as much of it as can be."""
        allowed = np.ones(len(self.decoder.stage.tags), bool)
        for layer, names in constraint.items():
            both = allowed & np.array([name in names for name in self.names[layer]])
            allowed = both if both.any() else allowed
        return allowed


class Stages:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.first = NamedStage(model.decoder(FIRST), model.header.first)

    @cached_property
    def second(self) -> NamedStage:
        header = self.model.header
        return NamedStage(self.model.decoder(SECOND), header.first + header.second)

    @cached_property
    def coarse_tags(self) -> Ints:
        """[first stage's tag] Its number as a coarse tag of the second."""
        return np.array([self.model.second.coarse_tags[tag] for tag in self.model.first.tags])

    def having(self, layer: str) -> NamedStage:
        """The earliest stage that gives a layer. Lemmas go by the tags of the last."""
        return (
            self.first if layer in self.first.names or not self.model.header.second else self.second
        )

    def constraint(self, names: Collection[str], tagset: str, who: str) -> Constraint:
        """That a word have one of these names, which the model must know."""
        known = self.having(tagset).names[tagset]
        for name in names:
            if name not in known:
                some = " ".join(sorted(set(known))[:NAMES_SHOWN])
                raise TaggerError(f"{who} the tag {name!r}, which the model lacks. It has {some}")
        if not names:
            raise TaggerError(f"{who} no tags")
        return {tagset: frozenset(names)}

    def decode(
        self,
        sentences: Sentences,
        constraints: Constraints | None,
        last: NamedStage,
        with_probabilities: Collection[NamedStage] = (),
    ) -> list[Analysis]:
        """The analysis by each stage, from the first to `last`."""
        first, masks = self.first, UNMASKED if constraints is None else self.masks(constraints)
        run = first.decoder.analyse if first in with_probabilities else first.decoder.best
        coarse = run(sentences, masks)
        if last is first:
            return [coarse]
        run = last.decoder.analyse if last in with_probabilities else last.decoder.best
        return [coarse, run(sentences, self.masks(constraints, coarse.tags))]

    def masks(self, constraints: Constraints | None, first_tags: Ints | None = None) -> Masks:
        """For the first stage; or, given its tags, for the second."""
        coarse_tags = None if first_tags is None else self.coarse_tags.take(first_tags)
        if constraints is None:
            return UNMASKED if coarse_tags is None else masked(coarse_tags)
        # A lexicon may have thousands of rows, of which a sentence needs few.
        used, renumbered = np.unique_inverse(np.append(constraints.choices, FREE))
        rows, choices = [constraints.rows[row] for row in used[1:]], renumbered[:-1] - 1
        if coarse_tags is None:
            allowed = [*map(self._first_mask, rows)]
        else:
            allowed = [*map(self.second.allowed, rows)]
            choices = np.where(np.array([*map(self._is_fine, rows), False])[choices], choices, FREE)
        return masked(coarse_tags, choices, np.array(allowed) if rows else None)

    def _first_mask(self, constraint: Constraint) -> Flags:
        if not self._is_fine(constraint):
            return self.first.allowed(constraint)
        starts = self.model.second.tables.words.tags.coarse_bounds[:-1]
        return np.logical_or.reduceat(self.second.allowed(constraint), starts)[self.coarse_tags]

    def _is_fine(self, constraint: Constraint) -> bool:
        return not constraint.keys() <= self.first.names.keys()
