"""One trained HMM. A model is a few of them: for tokenising, for tags, and for finer tags."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from tagger.model.counts import Counts
from tagger.model.dictionary import NO_DICTIONARY, Dictionary
from tagger.model.settings import Settings
from tagger.model.states import Tag
from tagger.model.tables import Tables
from tagger.model.tag_features import coarse_tags_of


@dataclass(frozen=True, eq=False)
class Stage:
    tags: list[Tag]
    given: int  # So many names at the start of each tag are known before decoding.
    settings: Settings
    tables: Tables
    counts: Callable[[], Counts]  # In a file they stay packed, since tagging never needs them.

    @classmethod
    def of(
        cls, counts: Counts, settings: Settings, dictionary: Dictionary = NO_DICTIONARY
    ) -> Stage:
        from tagger.model.building import build_tables

        tables = build_tables(counts, settings, dictionary)
        return cls(counts.tags, counts.given, settings, tables, lambda: counts)

    @cached_property
    def coarse_tags(self) -> dict[Tag, int]:
        """The number of each coarse tag, by its given names."""
        return {names: number for number, names in enumerate(coarse_tags_of(self.tags, self.given))}
