"""A model's stages by the names of their tags, and holding words to some of those names."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagger.decode.columns import FREE, Constraints
from tagger.decode.decoder import UNCONSTRAINED, Decoder, constrained
from tagger.runtime.arrays import Flags, IntMatrix, Ints
from tagger.storage.file import FIRST, SECOND, Model
from tagger.text.strings import Strings

type Demand = Mapping[str, Collection[str]]  # For some layers, the names to choose from.


class Demands(NamedTuple):
    choices: Ints  # [word] One of the `rows`, or FREE.
    rows: Sequence[Demand]


class NamedStage:
    def __init__(self, decoder: Decoder, layers: Sequence[str]) -> None:
        self.decoder = decoder
        columns = map(list, zip(*decoder.stage.tags, strict=True))
        self.names: dict[str, list[str]] = dict(zip(layers, columns, strict=True))  # [tag]

    @cached_property
    def strings(self) -> dict[str, Strings]:
        return {layer: Strings.of(names) for layer, names in self.names.items()}

    @cached_property
    def labels(self) -> dict[str, Ints]:
        """[tag] A number that the tags with one name in a layer share."""
        return {layer: strings.distinct()[1] for layer, strings in self.strings.items()}

    def labels_in(self, tagset: str) -> Ints:
        """As `labels`. If the tag set is a later stage's, every tag here counts as different."""
        return self.labels.get(tagset, np.arange(len(self.decoder.stage.tags)))

    @cached_property
    def lemma_tags(self) -> IntMatrix:
        """[tag] What the lemmatiser is told of it."""
        from tagger.lemmas.counts import lemma_tag
        from tagger.lemmas.tables import tag_keys

        named = (dict(zip(self.names, tag, strict=True)) for tag in self.decoder.stage.tags)
        return tag_keys([*map(lemma_tag, named)])

    def allowed(self, demand: Demand) -> Flags:
        """The tags that meet it; or, if none has those names together, as much of it as can be."""
        allowed = np.ones(len(self.decoder.stage.tags), bool)
        for layer, names in demand.items():
            both = allowed & np.array([name in names for name in self.names[layer]])
            allowed = both if both.any() else allowed
        return allowed


class Stages:
    """The first stage decodes freely. A second chooses among the finer tags of the first's."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.first = NamedStage(model.decoder(FIRST), model.header.first)

    @cached_property
    def second(self) -> NamedStage:
        return NamedStage(
            self.model.decoder(SECOND), self.model.header.first + self.model.header.second
        )

    @cached_property
    def coarse_tags(self) -> Ints:
        """[first stage's tag] Its coarse tag in the second."""
        return np.array([self.model.second.coarse_tags[tag] for tag in self.model.first.tags])

    def having(self, layer: str) -> NamedStage:
        return self.first if layer in self.first.names else self.second

    def first_constraints(self, demands: Demands | None) -> Constraints:
        if demands is None:
            return UNCONSTRAINED
        used, choices = _in_use(demands.choices)
        return constrained(None, choices, self._first_masks(demands.rows, used))

    def second_constraints(self, demands: Demands | None, first_tags: Ints) -> Constraints:
        coarse_tags = self.coarse_tags[first_tags]
        if demands is None:
            return constrained(coarse_tags)
        used, choices = _in_use(demands.choices)
        is_fine = [self._is_fine(demands.rows[row]) for row in used]
        if not any(is_fine):
            return constrained(coarse_tags)
        choices = np.where(np.append(is_fine, False)[choices], choices, FREE)
        return constrained(
            coarse_tags, choices, np.array([self.second.allowed(demands.rows[row]) for row in used])
        )

    def _first_masks(self, rows: Sequence[Demand], used: list[int]) -> Flags | None:
        return np.array([self._first_mask(rows[row]) for row in used]) if used else None

    def _first_mask(self, demand: Demand) -> Flags:
        if not self._is_fine(demand):
            return self.first.allowed(demand)
        starts = self.model.second.tables.words.tags.coarse_bounds[:-1]
        return np.logical_or.reduceat(self.second.allowed(demand), starts)[self.coarse_tags]

    def _is_fine(self, demand: Demand) -> bool:
        return not demand.keys() <= self.first.names.keys()


def _in_use(choices: Ints) -> tuple[list[int], Ints]:
    """A lexicon may have thousands of rows, of which a sentence needs few."""
    used, renumbered = np.unique(np.append(choices, FREE), return_inverse=True)
    return used[1:].tolist(), renumbered[:-1] - 1
