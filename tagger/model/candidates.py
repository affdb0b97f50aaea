"""The states that a word may be in, each with P(word | state)."""

from typing import NamedTuple

import numpy as np

from tagger.arrays import Array, Chars, Flags, Floats, Ints
from tagger.kernels import helper, routine
from tagger.model.contexts import NO_LEXEME
from tagger.model.features import Features, describe, new_features
from tagger.model.guesser import Guesser, guess, largest
from tagger.model.vocabulary import Vocabulary, hash_folded, is_capitalised
from tagger.text.hashing import MISSING, SEED, find

CANDIDATE = np.dtype([("state", "<u4"), ("lexeme", "<u4"), ("emission", "<f4")])
UNSEEN_COUNT = 0.5  # How often a word never seen is taken to have occurred.
UNSEEN_PRUNING = 3.0  # An unseen word has many faint tags, and they seldom win.
IMPOSED_SHARE = 1e-6  # For a tag that a user imposes on a listed word.


class WordModel(NamedTuple):
    vocabulary: Vocabulary
    guesser: Guesser
    state_counts: Floats
    guess_weight: float
    tag_ratio: float
    most_tags: int


class Lexicon(NamedTuple):
    """`add_candidates`, worked out beforehand for each word of the vocabulary."""

    model: WordModel
    bounds: Ints
    candidates: Array


class Scratch(NamedTuple):
    features: Features
    scores: Floats
    probabilities: Floats  # [tag] The start of `scores`.


@routine
def new_scratch(model: WordModel) -> Scratch:
    scores = np.empty(model.guesser.weights.shape[1], np.float32)
    return Scratch(new_features(), scores, scores[: len(model.state_counts) // 2])


@helper
def weigh_tags(
    model: WordModel, scratch: Scratch, chars: Chars, start: int, end: int, word: int
) -> float:
    """Leave P(tag | word) in the scratch, and return the word's count."""
    vocabulary, probabilities = model.vocabulary, scratch.probabilities
    weight = 0.0
    if word == MISSING or not vocabulary.listed[word]:
        endings = model.guesser.endings
        describe(scratch.features, vocabulary, endings, chars, start, end, word, MISSING)
        guess(model.guesser, scratch.features, scratch.scores, len(probabilities))
        weight = model.guess_weight
    if word == MISSING:
        return UNSEEN_COUNT
    entries = range(vocabulary.profile_bounds[word], vocabulary.profile_bounds[word + 1])
    count = 0.0
    for entry in entries:
        count += np.float64(vocabulary.profile_counts[entry])
    for tag in range(len(probabilities)):
        probabilities[tag] = (
            np.float64(probabilities[tag]) * weight / (count + weight) if weight else 0.0
        )
    for entry in entries:
        share = np.float64(vocabulary.profile_counts[entry]) / (count + weight)
        probabilities[vocabulary.profile_tags[entry]] += np.float32(share)
    return max(count, UNSEEN_COUNT)


@helper
def add_candidates(
    model: WordModel,
    scratch: Scratch,
    chars: Chars,
    start: int,
    end: int,
    word: int,
    allowed: Flags,
    candidates: Array,
    size: int,
) -> int:
    """Append a word's candidates to `candidates[:size]`, likeliest first; return the new size.

    `allowed` marks the tags to choose from, or is empty for all.
    """
    count = weigh_tags(model, scratch, chars, start, end, word)
    probabilities, first = scratch.probabilities, size
    for tag in range(len(allowed)):
        probabilities[tag] = (
            max(np.float64(probabilities[tag]), IMPOSED_SHARE) if allowed[tag] else 0.0
        )
    best = np.float64(largest(probabilities))
    least = best * model.tag_ratio * (UNSEEN_PRUNING if word == MISSING else 1.0)
    for tag in range(len(probabilities)):
        if np.float64(probabilities[tag]) > least:
            size = _insert(
                candidates, first, size, model.most_tags, tag, np.float64(probabilities[tag])
            )
    capitalised = is_capitalised(chars, start, end)
    family = find(model.vocabulary.families, hash_folded(SEED, chars, start, end))
    for place in range(first, size):
        tag = int(candidates[place]["state"])
        state = 2 * tag + capitalised
        candidates[place]["state"] = state
        candidates[place]["lexeme"] = _lexeme(model.vocabulary, family, tag)
        # Bayes: P(word | state) = P(state | word) · P(word) / P(state)
        emission = (
            np.float64(candidates[place]["emission"])
            * count
            / np.float64(model.state_counts[state])
        )
        candidates[place]["emission"] = emission
    return size


@helper
def _insert(candidates: Array, first: int, size: int, most: int, tag: int, share: float) -> int:
    """Keep `candidates[first:size]` as the `most` likeliest tags so far, in order."""
    place = size
    while place > first and np.float64(candidates[place - 1]["emission"]) < share:
        candidates[place] = candidates[place - 1]
        place -= 1
    candidates[place]["state"], candidates[place]["emission"] = tag, share
    return min(size + 1, first + most)


@helper
def _lexeme(vocabulary: Vocabulary, family: int, tag: int) -> int:
    if family != MISSING:
        words, entries = vocabulary.family_bounds, vocabulary.profile_bounds
        for entry in range(entries[words[family]], entries[words[family + 1]]):
            if vocabulary.profile_tags[entry] == tag:
                return entry
    return NO_LEXEME
