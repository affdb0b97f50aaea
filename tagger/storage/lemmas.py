"""The lemmatiser's part of a model file: its counts, and as a cache its weights."""

import json
from itertools import chain
from typing import Any

import numpy as np

from tagger.lemmas.counts import LemmaCounts
from tagger.lemmas.edits import KEEP_CASE, LONGEST_WORD, TITLE_CASE, Edit
from tagger.lemmas.lemmatiser import Lemmatiser
from tagger.model.dictionary import Dictionary
from tagger.storage.packing import Members, by_planes, compressed, decompressed, from_planes

WEIGHTS = "weights-2.zst"  # Rename it with any change to the features. Older files then retrain.


def pack(lemmatiser: Lemmatiser, level: int) -> Members:
    counts = json.dumps(vars(lemmatiser.counts), default=np.ndarray.tolist, separators=(",", ":"))
    return {
        "counts.json.zst": compressed(counts.encode(), level),
        WEIGHTS: compressed(by_planes(lemmatiser.weights.astype("<f2")), level),
    }


def unpack(members: Members, dictionary: Dictionary) -> Lemmatiser:
    fields = json.loads(decompressed(members["counts.json.zst"]))
    weights = from_planes(decompressed(members[WEIGHTS]), "<f2") if WEIGHTS in members else None
    counts = LemmaCounts(
        [(str(word_class), str(rest)) for word_class, rest in fields["tags"]],
        [Edit(int(case), *map(str, pieces)) for case, *pieces in fields["edits"]],
        list(fields["words"]),
        np.array(fields["row_tags"], np.int64),
        np.array(fields["row_edits"], np.int64),
        np.array(fields["counts"], float),
        dict(fields["listed"]),
        {
            word: {lemma: _numbers(weights) for lemma, weights in dict(lemmas).items()}
            for word, lemmas in dict(fields.get("auxiliaries", {})).items()
        },
    )
    columns = (counts.row_tags, counts.row_edits, counts.counts)
    if not (
        all(column.shape == (len(counts.words),) and column.min() >= 0 for column in columns)
        and (weights is None or len(weights).bit_count() == 1)
        and {*map(type, chain(counts.words, *counts.listed.values()))} == {str}
        and counts.row_tags.max() < len(counts.tags)
        and counts.row_edits.max() < len(counts.edits)
        and all(KEEP_CASE <= edit.case <= TITLE_CASE for edit in counts.edits)
        and all(len(piece) <= LONGEST_WORD for edit in counts.edits for piece in edit[1:])
    ):
        raise ValueError("its lemmas are wrong")
    return Lemmatiser(counts, dictionary, weights)


def _numbers(weights: Any) -> dict[str, float]:
    return {feature: float(weight) for feature, weight in dict(weights).items()}
