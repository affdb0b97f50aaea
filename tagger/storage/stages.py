"""One HMM's part of a model file: its tags, settings and counts, and as a cache its tables."""

import json
from dataclasses import asdict
from functools import partial
from typing import Any

from tagger import limits
from tagger.model.counts import Counts
from tagger.model.dictionary import NO_DICTIONARY, Dictionary
from tagger.model.settings import Pruning, Settings
from tagger.model.stage import Stage
from tagger.model.states import Tag
from tagger.model.tables import TABLES_VERSION, Tables, check, with_dictionary
from tagger.model.tag_features import coarse_tags_of
from tagger.model.vocabulary import NO_VOCABULARY
from tagger.runtime.named_tuples import assembled, flattened, leaves
from tagger.storage.counts import pack_counts, unpack_counts
from tagger.storage.packing import (
    Members,
    pack_leaves,
    reading,
    unpack_leaves,
)

NO_RARE_TAGS = 1.0  # Format 1's pruning made no exception for a tag that a word was seen with.
# A file that names none of these was made with them, and needs them to give the tags that it gave.
EARLIER_SETTINGS = {"coarse_ratio": 0.0, "rare_count": 20.0, "learning_rate": 0.4}
WITHOUT_SPELLINGS = 4  # These tables serve as they are, with no alphabet and no dictionary.
_SHARED = "words.dictionary."  # It is a part of the file by itself.
# What the file calls some of the tables' fields. Keeping these saves older files a rebuild.
STORED_NAMES = {
    "variant_sets": "families",
    "variant_bounds": "family_bounds",
    "entry_bounds": "profile_bounds",
    "entry_tags": "profile_tags",
    "entry_counts": "profile_counts",
    "closed": "listed",
    "word_tag_effects": "lexeme_effects",
    "coarse_bounds": "group_bounds",
    "coarse_tags": "groups",
    "feature_bounds": "part_bounds",
    "tag_features": "parts",
}


def pack(stage: Stage, level: int) -> Members:
    values = {
        _stored(path): value
        for path, value in flattened(stage.tables)
        if not path.startswith(_SHARED)
    }
    described, arrays = pack_leaves(values, level)
    header = {
        "tags": stage.tags,
        "given": stage.given,
        "settings": asdict(stage.settings),
        "tables_version": TABLES_VERSION,
        "tables": described,
    }
    counts = pack_counts(stage.counts(), level)
    return {"stage.json": json.dumps(header).encode(), "counts.zst": counts, **arrays}


def unpack(members: Members, dictionary: Dictionary = NO_DICTIONARY) -> Stage:
    """Raises one of DAMAGE unless it is sound. `dictionary` is the one that it was trained with."""
    header = json.loads(members["stage.json"])
    given, settings = int(header["given"]), checked_settings(header["settings"])
    tags = checked_tags(header["tags"], given)
    read_counts = partial(unpack_counts, members["counts.zst"], tags, given)
    if header["tables_version"] in (TABLES_VERSION, WITHOUT_SPELLINGS):
        tables = with_dictionary(_tables(members, header), dictionary)
    else:
        tables = Stage.of(read_counts(), settings, dictionary).tables
    check(tables, len(tags), len(coarse_tags_of(tags, given)))

    def counts() -> Counts:
        with reading("the model"):
            return read_counts()

    return Stage(tags, given, settings, tables, counts)


def from_format_1(header: dict[str, Any], members: Members) -> Stage:
    """Its counts never have the bit of memory set, so the rebuilt tables are what they were."""
    counts = unpack_counts(members["counts.zst"], checked_tags(header["tags"], 0), 0)
    pruning = [*header["settings"]["pruning"], NO_RARE_TAGS]
    stage = Stage.of(counts, checked_settings(header["settings"] | {"pruning": pruning}))
    check(stage.tables, len(stage.tags), 1)
    return stage


def checked_tags(names: list[list[str]], given: int) -> list[Tag]:
    tags = [tuple(tag) for tag in names]
    coarse_tags = [tag[:given] for tag in tags]
    if not (
        0 < len(tags) <= limits.TAGS
        and len({*map(len, tags)}) == 1
        and 0 <= given < len(tags[0])
        and all(isinstance(name, str) for tag in tags for name in tag)
        and coarse_tags == sorted(coarse_tags)
    ):
        raise ValueError("its tags are wrong")
    return tags


def checked_settings(fields: dict[str, Any]) -> Settings:
    fields = EARLIER_SETTINGS | fields | {"pruning": Pruning(*fields["pruning"])}
    return Settings(**fields)


def _stored(path: str) -> str:
    return ".".join(STORED_NAMES.get(name, name) for name in path.split("."))


def _tables(members: Members, header: dict[str, Any]) -> Tables:
    values = {_SHARED + path: value for path, value in flattened(NO_DICTIONARY)}
    if header["tables_version"] == WITHOUT_SPELLINGS:
        empty = {f"words.vocabulary.{path}": value for path, value in flattened(NO_VOCABULARY)}
        values |= {path: empty[path] for path in empty if _stored(path) not in header["tables"]}
    kinds = {_stored(path): kind for path, kind in leaves(Tables).items() if path not in values}
    stored = unpack_leaves(kinds, header["tables"], members)
    return assembled(Tables, {path: stored.get(_stored(path)) for path in leaves(Tables)} | values)
