"""The tokeniser's part of a model file: an HMM, multiword tokens, and as a cache the first look."""

import json
import re
from typing import Any

import numpy as np

from tagger.cutting import kinds
from tagger.cutting.habits import Habits
from tagger.cutting.knowledge import TABLES_VERSION, Knowledge, knowledge_of
from tagger.cutting.multiword import Expander, Expansion
from tagger.cutting.odds import CASES, Leanings, Odds, odds_of
from tagger.cutting.states import are_atom_tags
from tagger.cutting.tally import CuttingTally
from tagger.cutting.tokeniser import Tokeniser
from tagger.model.counts import Counts
from tagger.model.stage import Stage
from tagger.runtime.arrays import Array
from tagger.storage import stages
from tagger.storage.packing import Members, by_planes, compressed, decompressed, from_planes

LARGEST_FACTOR = 1e8  # A few of them are multiplied, in 32 bits.


def pack(tokeniser: Tokeniser, level: int) -> Members:
    stage, habits, odds, expander = tokeniser.knowledge
    if stage is None:
        return {"cutting.json": json.dumps({"is_learnt": False}).encode()}
    arrays = {
        "habits": habits.habits,
        "cases": odds.cases,
        "clues": odds.clues.keys,
        "factors": odds.factors,
    }
    expansions = json.dumps([[count, *words] for words, count in expander.counts.items()])
    header = {"is_learnt": True, "leanings": odds.leanings, "tables_version": TABLES_VERSION}
    return {
        "cutting.json": json.dumps(header | {"contractions": expander.contractions}).encode(),
        "expansions.zst": compressed(expansions.encode(), level),
        **stages.pack(stage, level),
        **{f"odds/{name}.zst": compressed(by_planes(own), level) for name, own in arrays.items()},
    }


def unpack(members: Members) -> Tokeniser:
    """Raises one of DAMAGE unless it is sound."""
    header = json.loads(members["cutting.json"])
    if not header["is_learnt"]:
        return Tokeniser()
    stage = stages.unpack(members)
    if not are_atom_tags(stage.tags, stage.given):
        raise ValueError("its tags for cutting text are wrong")
    leanings = Leanings(*map(float, header["leanings"]))
    if not (
        0.5 < leanings.sure_share < 1 and all(1 / LARGEST_FACTOR < own <= 1 for own in leanings)
    ):
        raise ValueError("its settings for cutting text are wrong")
    expansions = _checked_expansions(json.loads(decompressed(members["expansions.zst"])))
    contractions = header.get("contractions", [])
    if not all(re.fullmatch(r"[\w'‘-]+(?: [\w']+)*(?:\|\w+)?", own) for own in contractions):
        raise ValueError("its contractions are wrong")
    expander = Expander(expansions, contractions)
    if header["tables_version"] == TABLES_VERSION:
        knowledge = Knowledge(stage, *_first_look(members, stage, leanings), expander)
    else:
        knowledge = knowledge_of(stage, expander, leanings)
    return Tokeniser(lambda: knowledge)


def from_format_1(counts: Counts) -> Tokeniser:
    """Its tokeniser followed conventions that were read off these counts."""
    return CuttingTally().tokeniser(counts)


def _first_look(members: Members, stage: Stage, leanings: Leanings) -> tuple[Habits, Odds]:
    def array(name: str, dtype: str) -> Array:
        return from_planes(decompressed(members[f"odds/{name}.zst"]), dtype)

    habits = Habits(stage.tables.words.vocabulary.words, array("habits", "u1"))
    clues = array("clues", "<i8")
    cases = array("cases", "<f4").reshape(CASES, kinds.ENDINGS)
    factors = array("factors", "<f4").reshape(len(clues), kinds.ENDINGS)
    if not (
        len(habits.habits) == len(habits.words.keys)
        and all(((own >= 0) & (own < LARGEST_FACTOR)).all() for own in (cases, factors))
    ):
        raise ValueError("its odds for cutting text are wrong")
    return habits, odds_of(cases, clues, factors, leanings)


def _checked_expansions(rows: list[list[Any]]) -> dict[Expansion, float]:
    for count, *words in rows:
        are_words = all(isinstance(word, str) and word and "\0" not in word for word in words)
        if not (are_words and len(words) > 2 and 0 < count < np.inf):
            raise ValueError("its multiword tokens are wrong")
    return {tuple(words): float(count) for count, *words in rows}
