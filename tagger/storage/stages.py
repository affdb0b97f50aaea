"""One HMM's part of a model file: its tags, settings and counts, and as a cache its tables."""

import json
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from tagger import limits
from tagger.model.counts import Counts
from tagger.model.settings import Pruning, Settings
from tagger.model.stage import Stage
from tagger.model.states import Tag
from tagger.model.tables import TABLES_VERSION, Tables, check
from tagger.model.tag_features import coarse_tags_of
from tagger.runtime.arrays import declared
from tagger.runtime.named_tuples import assembled, flattened, leaves, side_by_side
from tagger.storage.counts import pack_counts, unpack_counts
from tagger.storage.packing import (
    Members,
    by_planes,
    check_size,
    compressed,
    decompressed,
    from_planes,
    reading,
    unpacked_size,
)

NO_RARE_TAGS = 1.0  # Format 1's pruning made no exception for a tag that a word was seen with.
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
    values = {_stored(path): value for path, value in flattened(stage.tables)}
    arrays = {path: value for path, value in values.items() if isinstance(value, np.ndarray)}
    header = {
        "tags": stage.tags,
        "given": stage.given,
        "settings": asdict(stage.settings),
        "tables_version": TABLES_VERSION,
        "tables": values | {path: array.shape for path, array in arrays.items()},
    }
    return {
        "stage.json": json.dumps(header).encode(),
        "counts.zst": pack_counts(stage.counts(), level),
        **{f"tables/{path}.zst": compressed(by_planes(arrays[path]), level) for path in arrays},
    }


def unpack(members: Members) -> Stage:
    """Raises one of DAMAGE unless it is sound."""
    header = json.loads(members["stage.json"])
    given, settings = int(header["given"]), checked_settings(header["settings"])
    tags = checked_tags(header["tags"], given)
    read_counts = partial(unpack_counts, members["counts.zst"], tags, given)
    if header["tables_version"] == TABLES_VERSION:
        tables = _tables(members, header["tables"])
    else:
        tables = Stage.of(read_counts(), settings).tables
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
    """A file that was saved with no coarse pass gets none, and so gives the tags that it gave."""
    fields = {"coarse_ratio": 0.0} | fields | {"pruning": Pruning(*fields["pruning"])}
    return Settings(**fields)


def _stored(path: str) -> str:
    return ".".join(STORED_NAMES.get(name, name) for name in path.split("."))


def _tables(members: Members, described: dict[str, Any]) -> Tables:
    """`described` has each number, and the shape of each array."""
    kinds = {path: declared(annotation) for path, annotation in leaves(Tables).items()}
    packed = {path: members[f"tables/{_stored(path)}.zst"] for path, kind in kinds.items() if kind}
    sizes = {path: unpacked_size(data) for path, data in packed.items()}
    check_size(sum(sizes.values()))
    described = {path: described[_stored(path)] for path in kinds}
    buffers, values = side_by_side(sizes), {}
    for path, kind in kinds.items():
        if kind is None:
            values[path] = leaves(Tables)[path](described[path])
        elif len(described[path]) == kind[1]:
            array = from_planes(decompressed(packed[path]), kind[0], buffers[path])
            values[path] = array.reshape(described[path])
    return assembled(Tables, values)
