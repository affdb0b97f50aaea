"""All that decoding reads, and the checks that make it safe to give to a kernel."""

from typing import Any, NamedTuple

import numpy as np

from tagger.model.candidates import Candidates, WordModel
from tagger.model.dictionary import Dictionary
from tagger.model.log_linear import padded
from tagger.model.probabilities import Contexts
from tagger.model.states import KEEPS, state_count
from tagger.model.tag_features import tag_feature_count
from tagger.runtime.arrays import Array, Indices
from tagger.runtime.sparse import Sparse, is_sound
from tagger.text import alphabet, automaton

# Raise this with any change to the arrays, hashes or features. Older files then rebuild theirs.
TABLES_VERSION = 5
SMALLEST, LARGEST = 1e-15, 1e9  # A step multiplies several of these, in 32 bits.


class Tables(NamedTuple):
    words: WordModel
    # The candidates of each known word, worked out beforehand for each of its coarse tags.
    candidate_bounds: Indices
    candidates: Candidates
    contexts: Contexts


def with_dictionary(tables: Tables, dictionary: Dictionary) -> Tables:
    return tables._replace(words=tables.words._replace(dictionary=dictionary))


def check(tables: Tables, tags: int, coarse_tags: int) -> None:
    """Raises ValueError unless every index that a kernel will follow is in bounds."""
    checks = {
        "words": _words_are_sound,
        "spellings": _spellings_are_sound,
        "guesses": _guesser_is_sound,
        "candidates": _candidates_are_sound,
        "contexts": _contexts_are_sound,
        "agreements": _agreement_is_sound,
        "probabilities": _numbers_are_sound,
    }
    if not _are_bounds(tables.words.tags.coarse_bounds, coarse_tags, tags):
        raise ValueError("its groups of tags are wrong")
    for name, is_right in checks.items():
        if not is_right(tables, tags):
            raise ValueError(f"its {name} are wrong")


def _words_are_sound(tables: Tables, tags: int) -> Any:
    model, vocabulary = tables.words, tables.words.vocabulary
    words, entries = len(vocabulary.words.keys), len(vocabulary.entry_tags)
    return (
        len(vocabulary.closed) == words
        and _are_bounds(vocabulary.variant_bounds, len(vocabulary.variant_sets.keys), words)
        and _are_bounds(vocabulary.entry_bounds, words, entries, first=1)
        and len(vocabulary.entry_counts) == len(model.word_tag_effects) == entries
        and vocabulary.entry_tags[1:].max() < tags == len(model.tag_effects)
        and max(model.tag_effects.max(), model.word_tag_effects.max()) <= KEEPS
        and len(model.state_counts) == state_count(tags)
        and 1 <= model.pruning.most_tags <= tags
        and all(0 <= ratio < 0.3 for ratio in (model.pruning.tag_ratio, model.pruning.beam / 2))
    )


def _spellings_are_sound(tables: Tables, _: int) -> Any:
    vocabulary = tables.words.vocabulary
    lemmas, words = len(vocabulary.lemmas.keys), vocabulary.lemma_words
    return (
        alphabet.is_sound(vocabulary.alphabet)
        and automaton.is_sound(vocabulary.marked_words, 1)
        and _are_bounds(vocabulary.lemma_bounds, lemmas, len(words))
        and words.max(initial=0) < len(vocabulary.closed)
    )


def _guesser_is_sound(tables: Tables, tags: int) -> Any:
    guesser, tag_set = tables.words.guesser, tables.words.tags
    bounds, has_coarse_tags = tag_set.feature_bounds, len(tag_set.coarse_bounds) > 2
    return (
        guesser.weights.shape == (len(guesser.features.keys), padded(tag_feature_count(tag_set)))
        and len(guesser.biases) == tags
        and np.abs(guesser.biases).max() < LARGEST
        and (len(bounds) == tags + 1 if len(bounds) else not has_coarse_tags)
    )


def _candidates_are_sound(tables: Tables, tags: int) -> Any:
    vocabulary, candidates = tables.words.vocabulary, tables.candidates
    return (
        _are_bounds(tables.candidate_bounds, len(vocabulary.closed), len(candidates))
        and candidates["state"].max() < state_count(tags) - 1
        and candidates["word_tag"].max() < len(vocabulary.entry_tags)
        and candidates["effect"].max() <= KEEPS
    )


def _contexts_are_sound(tables: Tables, tags: int) -> Any:
    contexts, states = tables.contexts, state_count(tags)
    entries, pairs = len(tables.words.vocabulary.entry_tags), len(contexts.tag_pairs.cells)
    return (
        len(contexts.unigrams) == states
        and is_sound(contexts.bigrams, states, states)
        and is_sound(contexts.tag_pairs, tags + 1, states)
        and is_sound(contexts.trigrams, pairs, states)
        and is_sound(contexts.after_word, entries, states)
        and is_sound(contexts.words_after_tag, entries, tags + 1)
        and is_sound(contexts.after_tag_and_word, len(contexts.words_after_tag.cells), states)
        and contexts.waiting_ratios.shape == (pairs, 2)
        and len(contexts.tag_pair_backoffs) == pairs
        and len(contexts.word_pair_backoffs) == len(contexts.after_word.cells)
        and len(contexts.word_pairs) >= 3
    )


def _agreement_is_sound(tables: Tables, tags: int) -> Any:
    agreement = tables.contexts.agreement
    if not len(agreement.scores):
        return True
    coarse_tags, bounds = agreement.scores.shape[1], agreement.tags.feature_bounds
    return (
        agreement.scores.shape[0] == len(agreement.coarse_tags) == len(bounds) - 1 == tags + 1
        and agreement.norms.shape == agreement.scores.shape[:2]
        and len(agreement.biases) == state_count(tags)
        and agreement.coarse_tags.max() < coarse_tags
        and agreement.tags.tag_features.max(initial=0) < agreement.scores.shape[2]
        and all(
            np.abs(numbers).max() < LARGEST
            for numbers in (agreement.norms, agreement.biases, agreement.scale)
        )
    )


def _numbers_are_sound(tables: Tables, _: int) -> Any:
    model, contexts = tables.words, tables.contexts
    sparse = [table for table in contexts if isinstance(table, Sparse)]
    fractions = [contexts.unigrams, contexts.tag_pair_backoffs, contexts.word_pair_backoffs]
    fractions += [table.rows["backoff"] for table in sparse]
    amounts = [model.state_counts, model.vocabulary.entry_counts, tables.candidates["emission"]]
    amounts += [contexts.waiting_ratios, np.array([model.guesser.scale, model.guess_weight])]
    shares = [contexts.word_pairs["share"], *(table.cells["share"] for table in sparse)]
    return (
        all(1 / LARGEST < array.min() <= array.max() < 1.001 for array in fractions)
        and all(SMALLEST < array.min() <= array.max() < LARGEST for array in amounts)
        and all(0 <= array.min() <= array.max() <= 1 for array in shares)
    )


def _are_bounds(bounds: Array, runs: int, items: int, first: int = 0) -> bool:
    """Of `runs` runs, none empty."""
    ends_fit = len(bounds) == runs + 1 and bounds[0] == first and bounds[-1] == items
    return bool(ends_fit and (bounds[1:] > bounds[:-1]).all())
