"""The tokeniser's part of a model file: an HMM, multiword tokens and word lists.

The word statistics and the classifier are a cache. The file's keys keep the names that they had
in the first release of its format.
"""

import json
import re
from itertools import chain
from typing import Any

import numpy as np

from tagger.model.counts import Counts
from tagger.model.dictionary import NO_DICTIONARY, Dictionary
from tagger.model.stage import Stage
from tagger.runtime.arrays import Array
from tagger.storage import stages
from tagger.storage.packing import Members, by_planes, compressed, decompressed, from_planes
from tagger.tokenise import kinds
from tagger.tokenise.boundary_classifier import CASES, BoundaryClassifier, Thresholds, classifier_of
from tagger.tokenise.kinds import are_pretoken_tags
from tagger.tokenise.model import TABLES_VERSION, TokeniserModel, model_of
from tagger.tokenise.multiword import Expansion
from tagger.tokenise.tokeniser import Tokeniser
from tagger.tokenise.word_lists import WordLists, english_lists
from tagger.tokenise.word_statistics import WordStatistics
lazy from tagger.tokenise.training import BoundaryCounter

LEANINGS = 3  # So many of the thresholds are stored as one list.
LARGEST_FACTOR = 1e8  # A few of them are multiplied, in 32 bits.
_ENTRY = re.compile(r"[\w'‘-]+(?: [\w']+)*(?:\|\w+)?")


def pack(tokeniser: Tokeniser, level: int) -> Members:
    model = tokeniser.model
    stage, classifier = model.stage, model.classifier
    if stage is None:
        return {"cutting.json": json.dumps({"is_learnt": False}).encode()}
    arrays = {
        "habits": model.statistics.statistics,
        "cases": classifier.cases,
        "clues": classifier.features.keys,
        "factors": classifier.factors,
    }
    expansions = json.dumps([[count, *words] for words, count in model.expander.counts.items()])
    header = {
        "is_learnt": True,
        "leanings": classifier.thresholds[:LEANINGS],
        "fewest_stops": classifier.thresholds.fewest_stops,
        "uses_vocabulary": classifier.thresholds.uses_vocabulary,
        "uses_dictionary": len(stage.tables.words.dictionary.analyses) > 0,
        "tables_version": TABLES_VERSION,
        "word_lists": model.lists.entries,
    }
    return {
        "cutting.json": json.dumps(header).encode(),
        "expansions.zst": compressed(expansions.encode(), level),
        **stages.pack(stage, level),
        **{
            f"odds/{name}.zst": compressed(by_planes(array), level)
            for name, array in arrays.items()
        },
    }


def unpack(members: Members, dictionary: Dictionary = NO_DICTIONARY) -> Tokeniser:
    """Raises one of DAMAGE unless it is sound. `dictionary` is the model's."""
    header = json.loads(members["cutting.json"])
    if not header["is_learnt"]:
        return Tokeniser()
    stage = stages.unpack(members, dictionary if header.get("uses_dictionary") else NO_DICTIONARY)
    if not are_pretoken_tags(stage.tags, stage.given):
        raise ValueError("its tokeniser's tags are wrong")
    sure_share, stopless, fused = map(float, header["leanings"])
    later = float(header.get("fewest_stops", 0)), bool(header.get("uses_vocabulary"))
    thresholds = Thresholds(sure_share, stopless, fused, *later)
    if not (
        0.5 < thresholds.sure_share < 1
        and all(1 / LARGEST_FACTOR < value <= 1 for value in thresholds[:LEANINGS])
        and 0 <= thresholds.fewest_stops < 1
    ):
        raise ValueError("its tokeniser's thresholds are wrong")
    expansions = _checked_expansions(json.loads(decompressed(members["expansions.zst"])))
    lists = _checked_lists(header)
    if header["tables_version"] == TABLES_VERSION:
        tables = _cached_tables(members, stage, thresholds)
        model = TokeniserModel(stage, *tables, expansions, lists)
    else:
        model = model_of(stage, expansions, lists, thresholds)
    return Tokeniser(lambda: model)


def from_format_1(counts: Counts) -> Tokeniser:
    """Its tokeniser followed conventions that were read off these counts."""
    return BoundaryCounter(thresholds=Thresholds(), lists=english_lists()).tokeniser(counts)


def _cached_tables(
    members: Members, stage: Stage, thresholds: Thresholds
) -> tuple[WordStatistics, BoundaryClassifier]:
    def array(name: str, dtype: str) -> Array:
        return from_planes(decompressed(members[f"odds/{name}.zst"]), dtype)

    statistics = WordStatistics(stage.tables.words.vocabulary.words, array("habits", "u1"))
    features = array("clues", "<i8")
    cases = array("cases", "<f4").reshape(CASES, kinds.LABELS)
    factors = array("factors", "<f4").reshape(len(features), kinds.LABELS)
    if not (
        len(statistics.statistics) == len(statistics.words.keys)
        and all(((table >= 0) & (table < LARGEST_FACTOR)).all() for table in (cases, factors))
    ):
        raise ValueError("its tokeniser's tables are wrong")
    return statistics, classifier_of(cases, features, factors, thresholds)


def _checked_expansions(rows: list[list[Any]]) -> dict[Expansion, float]:
    for count, *words in rows:
        are_words = all(isinstance(word, str) and word and "\0" not in word for word in words)
        if not (are_words and len(words) > 2 and 0 < count < np.inf):
            raise ValueError("its multiword tokens are wrong")
    return {tuple(words): float(count) for count, *words in rows}


def _checked_lists(header: dict[str, Any]) -> WordLists:
    """An older file was trained with the English lists, and holds only its further contractions."""
    stored = dict(header.get("word_lists", english_lists().entries))
    lists = WordLists(stored, {"contractions": header.get("contractions", [])})
    if not all(map(_ENTRY.fullmatch, chain.from_iterable(lists.entries.values()))):
        raise ValueError("its word lists are wrong")
    return lists
