"""The flat arrays that a model file holds, checked and put together as kernels want them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tagger.arrays import CACHE_LINE, Array, frozen, offsets
from tagger.model.candidates import CANDIDATE, Lexicon, WordModel
from tagger.model.contexts import Contexts
from tagger.model.decoding import Tables
from tagger.model.features import LONGEST_ENDING
from tagger.model.guesser import Guesser, padded
from tagger.model.settings import Settings
from tagger.model.sparse import CELL, ROW, Sparse, is_sound
from tagger.model.vocabulary import Vocabulary
from tagger.text.hashing import build_index

# Raise this with any change to the arrays, hashes or features. Older files then rebuild theirs.
TABLES_VERSION = 1
HUGE_PAGE = 2**21
# A guesser trained on a handful of words must not overrule what was counted.
ENTRIES_PER_GUESS_WEIGHT = 100
SPARSE = ("trigrams", "after_word", "after_tag_and_word", "words_after_tag")
DTYPES: dict[str, Any] = {
    "word_keys": "<i8",
    "family_keys": "<i8",
    "family_bounds": "<u4",
    "profile_bounds": "<u4",
    "profile_tags": "<u2",
    "profile_counts": "<f4",
    "listed": "u1",
    "feature_keys": "<i8",
    "feature_weights": "i1",
    "feature_scale": "<f4",
    "endings": "<u4",
    "state_counts": "<f4",
    "candidate_bounds": "<u4",
    "candidates": CANDIDATE,
    "bigrams": "<f4",
    "tag_pair_backoffs": "<f4",
    "word_pairs": CELL,
    "word_pair_backoffs": "<f4",
    **{f"{name}_rows": ROW for name in SPARSE},
    **{f"{name}_cells": CELL for name in SPARSE},
}


def as_stored(arrays: Mapping[str, Any]) -> dict[str, Array]:
    typed = {name: frozen(array, DTYPES[name]).reshape(-1) for name, array in arrays.items()}
    rooms = side_by_side({name: array.nbytes for name, array in typed.items()})
    for name, array in typed.items():
        rooms[name][:] = array.view(np.uint8)
    return {name: frozen(room.view(DTYPES[name])) for name, room in rooms.items()}


def side_by_side(sizes: Mapping[str, int]) -> dict[str, Array]:
    """Room for arrays of these sizes in bytes, in one block.

    NumPy asks the system to back a large block with huge pages, and tagging is then a tenth faster.
    """
    bounds = offsets([-(-size // CACHE_LINE) * CACHE_LINE for size in sizes.values()]).tolist()
    block = np.empty(bounds[-1] + 2 * HUGE_PAGE, np.uint8)
    block = block[-block.ctypes.data % HUGE_PAGE :]
    return {name: block[start:][: sizes[name]] for name, start in zip(sizes, bounds, strict=False)}


def vocabulary_of(arrays: Mapping[str, Array]) -> Vocabulary:
    indices = build_index(arrays["word_keys"]), build_index(arrays["family_keys"])
    return Vocabulary(*indices, *(arrays[name] for name in Vocabulary._fields[2:]))


def word_model_of(arrays: Mapping[str, Array], settings: Settings) -> WordModel:
    tag_count = len(arrays["state_counts"]) // 2
    guesser = Guesser(
        build_index(arrays["feature_keys"]),
        arrays["feature_weights"].reshape(len(arrays["feature_keys"]), padded(tag_count)),
        arrays["feature_scale"].item(),
        arrays["endings"].reshape(-1, LONGEST_ENDING),
    )
    tag_ratio, most_tags, _ = settings.pruning
    return WordModel(
        vocabulary_of(arrays),
        guesser,
        arrays["state_counts"],
        float(min(settings.guess_weight, len(arrays["profile_tags"]) / ENTRIES_PER_GUESS_WEIGHT)),
        float(tag_ratio),
        min(int(most_tags), tag_count),
    )


def tables_of(arrays: Mapping[str, Array], tag_count: int, settings: Settings) -> Tables:
    """Raises ValueError unless every index that a kernel will follow is in bounds."""
    states = 2 * tag_count + 1
    trigrams, after_word, after_tag_and_word, words_after_tag = (
        Sparse(arrays[f"{name}_rows"], arrays[f"{name}_cells"]) for name in SPARSE
    )
    contexts = Contexts(
        arrays["bigrams"].reshape(states, states),
        trigrams,
        after_word,
        after_tag_and_word,
        words_after_tag,
        arrays["tag_pair_backoffs"].reshape(tag_count + 1, tag_count + 1),
        arrays["word_pairs"],
        arrays["word_pair_backoffs"],
    )
    lexicon = Lexicon(
        word_model_of(arrays, settings), arrays["candidate_bounds"], arrays["candidates"]
    )
    for name, sound in _checks(lexicon, contexts, tag_count).items():
        if not sound:
            raise ValueError(f"its {name} are wrong")
    return Tables(lexicon, contexts, float(settings.pruning.beam))


def _checks(lexicon: Lexicon, contexts: Contexts, tags: int) -> dict[str, Any]:
    model, vocabulary, candidates = lexicon.model, lexicon.model.vocabulary, lexicon.candidates
    words, entries, states = len(vocabulary.words.keys), len(vocabulary.profile_tags), 2 * tags + 1
    sparse = [getattr(contexts, name) for name in SPARSE]
    positive = [contexts.bigrams, contexts.tag_pair_backoffs, contexts.word_pair_backoffs]
    positive += [model.state_counts, candidates["emission"], vocabulary.profile_counts]
    positive += [table.rows["backoff"] for table in sparse]
    shares = [contexts.word_pairs["share"], *(table.cells["share"] for table in sparse)]
    return {
        "words": len(vocabulary.listed) == words
        and _are_bounds(vocabulary.family_bounds, len(vocabulary.families.keys), words)
        and _are_bounds(vocabulary.profile_bounds, words, entries, first=1)
        and len(vocabulary.profile_counts) == entries
        and vocabulary.profile_tags[1:].max() < tags,
        "candidates": _are_bounds(lexicon.bounds, words, len(candidates))
        and np.diff(lexicon.bounds).max() <= model.most_tags
        and candidates["state"].max() < states - 1
        and candidates["lexeme"].max() < entries
        and len(model.state_counts) == states,
        "contexts": is_sound(contexts.trigrams, (tags + 1) * states, states)
        and is_sound(contexts.after_word, entries, states)
        and is_sound(contexts.words_after_tag, entries, tags + 1)
        and is_sound(contexts.after_tag_and_word, len(contexts.words_after_tag.cells), states)
        and len(contexts.word_pair_backoffs) == len(contexts.after_word.cells)
        and len(contexts.word_pairs) >= 3,
        "probabilities": all(1e-30 < array.min() <= array.max() < 1e30 for array in positive)
        and all(0 <= array.min(initial=0) <= array.max(initial=0) <= 1 for array in shares)
        and 0 < model.guesser.scale < 1e30,
    }


def _are_bounds(bounds: Array, runs: int, items: int, first: int = 0) -> bool:
    """Of `runs` runs, none empty."""
    ends_fit = len(bounds) == runs + 1 and bounds[0] == first and bounds[-1] == items
    return bool(ends_fit and (bounds[1:] > bounds[:-1]).all())
