"""The dictionary's part of a model file. Its tables hold every entry, and so are no mere cache."""

import json

from tagger.model.dictionary import Dictionary, StoredDictionary, check
from tagger.runtime.named_tuples import assembled, flattened, leaves
from tagger.storage.packing import Members, compressed, decompressed, pack_leaves, unpack_leaves


def pack(dictionary: StoredDictionary, level: int) -> Members:
    described, arrays = pack_leaves(dict(flattened(dictionary.tables)), level)
    labels = compressed(json.dumps(dictionary.labels).encode(), level)
    return {"dictionary.json": json.dumps(described).encode(), "labels.zst": labels, **arrays}


def unpack(members: Members) -> StoredDictionary:
    """Raises one of DAMAGE unless it is sound."""
    described = json.loads(members["dictionary.json"])
    tables = assembled(Dictionary, unpack_leaves(leaves(Dictionary), described, members))
    labels = [*map(str, json.loads(decompressed(members["labels.zst"])))]
    check(tables, len(labels))
    return StoredDictionary(tables, labels)
