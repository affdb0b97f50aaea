"""Training the guesser, on the rare words: they are the ones that unseen words resemble."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tagger.model.counts import Counts
from tagger.model.features import (
    LONGEST_ENDING,
    MOST_FEATURES,
    SHORTEST_STEM,
    Endings,
    Features,
    describe,
    new_features,
)
from tagger.model.guesser import Guesser
from tagger.model.regression import Examples, fit, in_bytes
from tagger.model.tag_features import TagSet
from tagger.model.vocabulary import Vocabulary
from tagger.runtime.arrays import Chars, Floats, Ints, frozen, owners
from tagger.runtime.hashing import build_index
from tagger.runtime.kernels import kernel
from tagger.text.strings import Strings

RARE_COUNT = 20
MOST_EXAMPLES = 150_000
ENDINGS = 4
PENALTY = 1.0
SHARPNESS = 1.1  # The penalty leaves the guesser less sure than it has reason to be.
# Where tags have tag features, one starts from this power of how many rare words have it, plus a little.
BIAS_POWER, UNSEEN_TYPES = 0.7, 0.3


def train_guesser(counts: Counts, vocabulary: Vocabulary, tags: TagSet, words: Strings) -> Guesser:
    random, endings, seen = np.random.default_rng(0), _common_endings(counts.words), counts.seen()
    coarse_tags = owners(tags.coarse_bounds)
    entries = np.sort(random.permutation(_rare_entries(counts, seen, tags))[:MOST_EXAMPLES])
    own_words, own_tags = counts.entry_words[entries], counts.entry_tags[entries]
    examples = Examples(
        own_tags,
        coarse_tags[own_tags],
        np.sqrt(seen[entries]),  # Between counting types and counting tokens.
        np.zeros(len(entries) + 1, np.int64),
        np.empty(len(entries) * MOST_FEATURES, np.int64),
        np.empty(len(entries) * MOST_FEATURES, np.float32),
    )
    spelt = words.chars, words.starts, words.ends
    _describe_all(vocabulary, tags, endings, *spelt, own_words, entries, new_features(), examples)
    biases = BIAS_POWER * np.log(np.bincount(own_tags, minlength=len(counts.tags)) + UNSEEN_TYPES)
    keys, weights = fit(examples, tags, biases, PENALTY, random)
    steps, step = in_bytes(weights)
    scale = float(np.float32(step * SHARPNESS))
    return Guesser(build_index(keys), steps, biases / step, scale, endings)


def _rare_entries(counts: Counts, seen: Floats, tags: TagSet) -> Ints:
    """Without those that are alone in their coarse tag, which have nothing to teach."""
    totals = np.bincount(counts.entry_words, seen)[counts.entry_words]
    usable = (seen > 0) & (counts.entry_tags < len(counts.tags))
    sizes = np.diff(tags.coarse_bounds)
    contested = usable & np.append(np.repeat(sizes, sizes) > 1, False)[counts.entry_tags]
    usable = contested if contested.any() else usable
    return np.flatnonzero(usable & (totals <= max(RARE_COUNT, totals[usable].min())))


def _common_endings(words: Sequence[str]) -> Endings:
    """Those that most often make one known word of another: for English, s, ing, ed and d."""
    known = dict.fromkeys(map(str.lower, words[:20_000]))
    endings = Counter(
        word[-size:]
        for size in range(1, LONGEST_ENDING + 1)
        for word in known
        if word[:-size] in known and len(word) - size >= SHORTEST_STEM
    )
    padded = "".join(
        ending.ljust(LONGEST_ENDING, "\0") for ending, _ in endings.most_common(ENDINGS)
    )
    return frozen([*map(ord, padded)], np.uint32).reshape(-1, LONGEST_ENDING)


@kernel
def _describe_all(
    vocabulary: Vocabulary,
    tags: TagSet,
    endings: Endings,
    chars: Chars,
    starts: Ints,
    ends: Ints,
    words: Ints,
    entries: Ints,
    features: Features,
    examples: Examples,
) -> None:
    for example, word in enumerate(words):
        own, coarse_tag = chars[starts[word] : ends[word]], examples.coarse_tags[example]
        describe(features, vocabulary, tags, endings, own, word, coarse_tag, entries[example])
        size = examples.bounds[example]
        for feature in range(features.size[0]):
            examples.features[size + feature] = features.keys[feature]
            examples.values[size + feature] = features.values[feature]
        examples.bounds[example + 1] = size + features.size[0]
