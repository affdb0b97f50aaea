"""The states that a word may be in, each with P(word | state) regardless of context."""

from typing import Annotated, NamedTuple

import numpy as np

from tagger.model.dictionary import Dictionary
from tagger.model.features import Features, describe, new_features
from tagger.model.guesser import Guesser, guess
from tagger.model.log_linear import largest
from tagger.model.settings import Pruning
from tagger.model.states import state_of
from tagger.model.tag_features import TagSet
from tagger.model.vocabulary import (
    NO_WORD_TAG,
    Vocabulary,
    entries_of,
    hash_folded,
    is_capitalised,
    word_tag_of,
)
from tagger.runtime.arrays import Array, Bytes, Chars, Flags, Float32s
from tagger.runtime.hashing import MISSING, SEED, find
from tagger.runtime.kernels import helper

CANDIDATE = np.dtype(
    [("state", "<u2"), ("effect", "<u2"), ("word_tag", "<u4"), ("emission", "<f4")]
)
Candidates = Annotated[Array, CANDIDATE]
UNSEEN_COUNT = 0.5  # An unseen word is taken to have occurred this often.
UNSEEN_PRUNING = 3.0  # An unseen word has many unlikely tags, and they seldom win.
IMPOSED_SHARE = 1e-6  # For a tag that a user imposes on a closed word.
REALLY_SEEN = 1.0  # A smaller count may be a slip of the model that labelled the text.


class WordModel(NamedTuple):
    vocabulary: Vocabulary
    tags: TagSet
    guesser: Guesser
    state_counts: Float32s  # [state]
    tag_effects: Bytes  # [tag] What it does to the bit of memory, with a word new to it.
    word_tag_effects: Bytes  # [entry] The same, with a word that it was seen with.
    guess_weight: float  # The guesser counts for as much as this many tokens of a word.
    pruning: Pruning
    dictionary: Dictionary  # The stages of a model share it.


class Scratch(NamedTuple):
    """Working space for one word at a time."""

    features: Features
    scores: Float32s  # [tag feature]
    probabilities: Float32s  # [tag]


def new_scratch(model: WordModel) -> Scratch:
    sizes = model.guesser.weights.shape[1], len(model.tag_effects)
    return Scratch(new_features(), *(np.empty(size, np.float32) for size in sizes))


@helper
def weigh_tags(
    model: WordModel, scratch: Scratch, chars: Chars, word: int, coarse_tag: int
) -> float:
    """Leave P(tag | word) in the scratch for the tags of a coarse tag, and return the word's count.

    The word's tag counts are smoothed with the guesser's distribution as a Dirichlet prior.
    `chars` is the word's spelling, and `word` its number in the vocabulary, or MISSING.
    """
    vocabulary, tags, probabilities = model.vocabulary, model.tags, scratch.probabilities
    first, last = tags.coarse_bounds[coarse_tag], tags.coarse_bounds[coarse_tag + 1]
    entries, count, weight = entries_of(vocabulary, word), 0.0, 0.0
    for entry in entries:
        if first <= vocabulary.entry_tags[entry] < last:
            count += vocabulary.entry_counts[entry]
    if last - first == 1 or (count and vocabulary.closed[word]):
        probabilities[first:last] = 0 if count else 1
    else:
        features, guesser, weight = scratch.features, model.guesser, model.guess_weight
        describe(
            features,
            vocabulary,
            model.dictionary,
            tags,
            guesser.endings,
            chars,
            word,
            coarse_tag,
            MISSING,
        )
        guess(guesser, tags, features, coarse_tag, scratch.scores, probabilities[first:last])
    if count:
        for tag in range(first, last):
            probabilities[tag] = probabilities[tag] * weight / (count + weight)
        for entry in entries:
            share = vocabulary.entry_counts[entry] / (count + weight)
            probabilities[vocabulary.entry_tags[entry]] += np.float32(share)
    return max(count, UNSEEN_COUNT)


@helper
def add_candidates(
    model: WordModel,
    scratch: Scratch,
    chars: Chars,
    word: int,
    coarse_tag: int,
    allowed: Flags,
    column: Candidates,
) -> int:
    """Put a word's candidates in `column`, likeliest first, and return how many there are.

    Args:
        chars: The word's look-up spelling.
        word: Its number in the vocabulary, or MISSING.
        coarse_tag: Only the tags of this one are candidates.
        allowed: [tag] Those to choose from, or empty for all.
        column: It has room for one more than `model.pruning.most_tags`.
    """
    count = weigh_tags(model, scratch, chars, word, coarse_tag)
    size = _choose_tags(model, scratch.probabilities, word, coarse_tag, allowed, column)
    capitalised = is_capitalised(chars)
    variants = find(model.vocabulary.variant_sets, hash_folded(SEED, chars))
    for candidate in column[:size]:
        tag = candidate["state"]
        state, word_tag = state_of(tag, capitalised), word_tag_of(model.vocabulary, variants, tag)
        candidate["state"], candidate["word_tag"] = state, word_tag
        is_new = word_tag == NO_WORD_TAG
        candidate["effect"] = model.tag_effects[tag] if is_new else model.word_tag_effects[word_tag]
        # Bayes: P(word | state) = P(state | word) · P(word) / P(state)
        candidate["emission"] = candidate["emission"] * count / model.state_counts[state]
    return size


@helper
def _choose_tags(
    model: WordModel,
    probabilities: Float32s,
    word: int,
    coarse_tag: int,
    allowed: Flags,
    column: Candidates,
) -> int:
    """Leave the tags that survive pruning in `column`, each with its probability."""
    vocabulary, pruning, size = model.vocabulary, model.pruning, 0
    first, last = model.tags.coarse_bounds[coarse_tag], model.tags.coarse_bounds[coarse_tag + 1]
    if len(allowed):
        for tag in range(first, last):
            probabilities[tag] = max(probabilities[tag], IMPOSED_SHARE) if allowed[tag] else 0.0
    best = largest(probabilities[first:last])
    least = best * pruning.tag_ratio * (UNSEEN_PRUNING if word == MISSING else 1.0)
    for tag in range(first, last):
        if probabilities[tag] > least:
            size = _insert(column, size, pruning.most_tags, tag, probabilities[tag])
    for entry in entries_of(vocabulary, word):
        seen = vocabulary.entry_tags[entry]
        is_real = first <= seen < last and vocabulary.entry_counts[entry] >= REALLY_SEEN
        if is_real and best * pruning.seen_ratio < probabilities[seen] <= least:
            size = _insert(column, size, pruning.most_tags, seen, probabilities[seen])
    return size


@helper
def _insert(column: Candidates, size: int, most: int, tag: int, share: float) -> int:
    """Keep `column[:size]` as the `most` likeliest tags so far, in order."""
    place = size
    while place > 0 and column[place - 1]["emission"] < share:
        column[place] = column[place - 1]
        place -= 1
    column[place]["state"], column[place]["emission"] = tag, share
    return min(size + 1, most)
