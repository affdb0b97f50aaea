"""Opening a file of format 1: one HMM, and the conventions of a tokeniser made of rules."""

from typing import Any

from tagger.model.stage import Stage
from tagger.model.tables import check
from tagger.storage import tokeniser
from tagger.storage.counts import unpack_counts
from tagger.storage.model import FIRST, TOKENISER, Header, Model
from tagger.storage.packing import Members
from tagger.storage.stages import checked_settings, checked_tags

NO_RARE_TAGS = 1.0  # Its pruning made no exception for a tag that a word was really seen with.


def migrated(fields: dict[str, Any], members: Members, name: str) -> Model:
    """Its counts never have the bit of memory set, so the rebuilt tables are what they were."""
    header = Header(tuple(fields["tagsets"]), (), False, dict(fields["about"]))
    counts = unpack_counts(members["counts.zst"], checked_tags(fields["tags"], 0), 0)
    if len(counts.tags[0]) != len(header.first):
        raise ValueError("its tags do not fit its layers")
    pruning = [*fields["settings"]["pruning"], NO_RARE_TAGS]
    stage = Stage.of(counts, checked_settings(fields["settings"] | {"pruning": pruning}))
    check(stage.tables, len(stage.tags), 1)
    parts = {FIRST: stage, TOKENISER: tokeniser.from_format_1(counts)}
    return Model(header, parts, name=name)
