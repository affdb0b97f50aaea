"""The guesser: P(tag | word) from a word's spelling and related words, by logistic regression.

It is trained on the rare words, since they are the ones that unseen words resemble.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from tagger.model.counts import Counts
from tagger.model.dictionary import Dictionary
from tagger.model.features import (
    LONGEST_ENDING,
    MOST_FEATURES,
    SHORTEST_STEM,
    Endings,
    Features,
    describe,
    new_features,
)
from tagger.model.log_linear import (
    Examples,
    add_row,
    fit,
    in_bytes,
    score_tags,
    softmax,
    with_common_features,
)
from tagger.model.settings import Settings
from tagger.model.tag_features import TagSet
from tagger.model.vocabulary import Vocabulary
from tagger.runtime.arrays import CACHE_LINE, Array, Chars, Float32s, Floats, Ints, frozen, owners
from tagger.runtime.hashing import MISSING, Index, build_index, find_all
from tagger.runtime.kernels import helper, kernel, prefetch
from tagger.text.strings import Strings

MOST_EXAMPLES = 150_000
ENDINGS, WORDS_FOR_ENDINGS = 4, 20_000
PENALTY = 1.0
SHARPNESS = 1.1  # The penalty leaves the guesser less sure than it has reason to be.
# A tag's bias is BIAS_POWER · ln(the number of rare words that have it + UNSEEN_TYPES).
BIAS_POWER, UNSEEN_TYPES = 0.7, 0.3


class Guesser(NamedTuple):
    features: Index
    weights: Annotated[Array, np.int8, 2]  # [feature, tag feature] Bytes are no less accurate.
    biases: Float32s  # [tag] Not every combination of tag features is equally likely.
    scale: float  # It turns the weights and biases into natural logarithms.
    endings: Endings


@helper
def guess(
    guesser: Guesser,
    tags: TagSet,
    features: Features,
    coarse_tag: int,
    scores: Float32s,
    out: Float32s,
) -> None:
    """Fill `out` with P(tag | word) for the tags of a coarse tag.

    `features` are the word's, and are overwritten. `scores` [tag feature] is scratch space.
    """
    scores[:] = 0
    rows = features.keys[: features.size[0]]
    find_all(guesser.features, rows)
    for row in rows:
        for column in range(0, len(scores), CACHE_LINE):
            prefetch(guesser.weights, row * len(scores) + column)
    for feature, row in enumerate(rows):
        if row != MISSING:
            add_row(scores, guesser.weights[row], features.values[feature])
    score_tags(tags, guesser.biases, coarse_tag, scores, out)
    softmax(out, guesser.scale)


def train_guesser(
    counts: Counts,
    vocabulary: Vocabulary,
    dictionary: Dictionary,
    tags: TagSet,
    words: Strings,
    settings: Settings,
) -> Guesser:
    """Each entry of a rare word is an example. `vocabulary` and `words` are those of `counts`."""
    random, endings, seen = np.random.default_rng(0), _common_endings(counts.words), counts.seen()
    rare = _rare_entries(counts, seen, tags, settings.rare_count)
    entries = np.sort(random.permutation(rare)[:MOST_EXAMPLES])
    right = counts.entry_tags[entries]
    examples = Examples(
        right,
        owners(tags.coarse_bounds)[right],
        np.sqrt(seen[entries]),  # This is between counting types and counting tokens.
        np.zeros(len(entries) + 1, np.int64),
        np.empty(len(entries) * MOST_FEATURES, np.int64),
        np.empty(len(entries) * MOST_FEATURES, np.float32),
    )
    spelt = words.chars, words.starts, words.ends, counts.entry_words
    _describe_all(vocabulary, dictionary, tags, endings, *spelt, entries, new_features(), examples)
    keys, examples = with_common_features(examples)
    biases = BIAS_POWER * np.log(np.bincount(right, minlength=len(counts.tags)) + UNSEEN_TYPES)
    weights, scale = in_bytes(fit(examples, tags, biases, PENALTY, random, settings.learning_rate))
    sharpened = float(np.float32(scale * SHARPNESS))
    return Guesser(build_index(keys), weights, biases / scale, sharpened, endings)


def _rare_entries(counts: Counts, seen: Floats, tags: TagSet, most: float) -> Ints:
    """A tag that is alone in its coarse tag has nothing to teach, so its entries are left out."""
    totals = np.bincount(counts.entry_words, seen)[counts.entry_words]
    usable = (seen > 0) & (counts.entry_tags < len(counts.tags))
    sizes = np.diff(tags.coarse_bounds)
    contested = usable & np.append(np.repeat(sizes, sizes) > 1, False)[counts.entry_tags]
    usable = contested if contested.any() else usable
    return np.flatnonzero(usable & (totals <= max(most, totals[usable].min())))


def _common_endings(words: Sequence[str]) -> Endings:
    """The endings that most often make one known word of another: in English s, ing, ed and d."""
    known = dict.fromkeys(map(str.lower, words[:WORDS_FOR_ENDINGS]))
    endings = Counter(
        word[-size:]
        for size in range(1, LONGEST_ENDING + 1)
        for word in known
        if word[:-size] in known and len(word) - size >= SHORTEST_STEM
    )
    text = "".join(ending.ljust(LONGEST_ENDING, "\0") for ending, _ in endings.most_common(ENDINGS))
    return frozen([*map(ord, text)], np.uint32).reshape(-1, LONGEST_ENDING)


@kernel
def _describe_all(
    vocabulary: Vocabulary,
    dictionary: Dictionary,
    tags: TagSet,
    endings: Endings,
    chars: Chars,
    starts: Ints,
    ends: Ints,
    entry_words: Ints,
    entries: Ints,
    features: Features,
    examples: Examples,
) -> None:
    """Fill in the bounds, features and values of `examples`, one for each of `entries`."""
    for example, entry in enumerate(entries):
        word, coarse_tag = entry_words[entry], examples.coarse_tags[example]
        spelling = chars[starts[word] : ends[word]]
        describe(features, vocabulary, dictionary, tags, endings, spelling, word, coarse_tag, entry)
        size = examples.bounds[example]
        for feature in range(features.size[0]):
            examples.features[size + feature] = features.keys[feature]
            examples.values[size + feature] = features.values[feature]
        examples.bounds[example + 1] = size + features.size[0]
