"""From counts to everything that a model file holds."""

from typing import Any

import numpy as np

from tagger.arrays import Array, Chars, Flags, Ints, frozen, offsets
from tagger.kernels import kernel
from tagger.model.candidates import CANDIDATE, WordModel, add_candidates, new_scratch
from tagger.model.counts import BOUNDARY, Counts
from tagger.model.estimation import context_arrays
from tagger.model.file import Contents, Header
from tagger.model.regression import guesser_arrays
from tagger.model.settings import Settings
from tagger.model.tables import as_stored, vocabulary_of, word_model_of
from tagger.model.vocabulary import word_keys
from tagger.text.conventions import Conventions, learn_conventions
from tagger.text.strings import Strings


def build(
    counts: Counts,
    tagsets: tuple[str, ...],
    settings: Settings,
    about: dict[str, Any],
    conventions: Conventions | None = None,
) -> Contents:
    seen = counts.seen()
    sizes = {
        "sentences": round(seen[BOUNDARY]),
        "tokens": round(seen[1:].sum()),
    }
    header = Header(
        tagsets,
        counts.tags,
        settings,
        conventions or _conventions(counts),
        sizes | about | {"words": len(counts.words)},
    )
    return Contents(header, table_arrays(counts, settings), counts)


def table_arrays(counts: Counts, settings: Settings) -> dict[str, Array]:
    keys, words, tag_count = word_keys(counts.words), Strings.of(counts.words), len(counts.tags)
    starts_family = np.concatenate([[True], keys.folded[1:] != keys.folded[:-1]])
    families = np.append(np.cumsum(starts_family), 0)[counts.entry_words]
    _, firsts, alike = np.unique(families * (tag_count + 1) + counts.entry_tags, True, True)
    states = 2 * counts.entry_tags + np.append(keys.capitalised, 0)[counts.entry_words]
    arrays = as_stored(
        {
            "word_keys": keys.exact,
            "family_keys": keys.folded[starts_family],
            "family_bounds": np.append(np.flatnonzero(starts_family), len(words)),
            "profile_bounds": 1 + offsets(np.bincount(counts.entry_words[1:])),
            "profile_tags": counts.entry_tags,
            "profile_counts": counts.seen() + counts.extra,
            "listed": counts.listed,
            **context_arrays(counts, states, firsts[alike], settings),
        }
    )
    arrays |= as_stored(guesser_arrays(counts, vocabulary_of(arrays), words))
    bounds, candidates = _all_candidates(
        word_model_of(arrays, settings),
        frozen(words.chars),
        words.starts,
        words.ends,
        np.zeros(0, bool),
    )
    return as_stored(arrays | {"candidate_bounds": bounds, "candidates": candidates})


def _conventions(counts: Counts) -> Conventions:
    def by_word(weights: Array) -> dict[str, float]:
        totals = np.bincount(counts.entry_words[counts.windows.current], weights)
        return {word: n for word, n in zip(counts.words, totals.tolist(), strict=False) if n}

    weights = counts.windows.counts
    return learn_conventions(
        by_word(weights), by_word(weights * (counts.windows.previous == BOUNDARY))
    )


@kernel
def _all_candidates(
    model: WordModel, chars: Chars, starts: Ints, ends: Ints, free: Flags
) -> tuple[Ints, Array]:
    bounds, scratch = np.zeros(len(starts) + 1, np.int64), new_scratch(model)
    candidates = np.empty(len(starts) * model.most_tags + 1, CANDIDATE)
    for word in range(len(starts)):
        bounds[word + 1] = add_candidates(
            model, scratch, chars, starts[word], ends[word], word, free, candidates, bounds[word]
        )
    return bounds, candidates[: bounds[-1]]
