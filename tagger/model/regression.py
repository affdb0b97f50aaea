"""Training the guesser, on the rare words: they are the ones that unseen words resemble."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from tagger.arrays import Array, Chars, Floats, Ints, frozen
from tagger.kernels import kernel
from tagger.model.counts import Counts
from tagger.model.features import (
    LONGEST_ENDING,
    MOST_FEATURES,
    SHORTEST_STEM,
    describe,
    new_features,
)
from tagger.model.guesser import add_row, padded, softmax
from tagger.model.vocabulary import Vocabulary
from tagger.text.strings import Strings

RARE_COUNT = 20
MOST_EXAMPLES = 150_000
KEPT_FEATURES = 30_000
ENDINGS = 4
EPOCHS, LEAST_STEPS = 8, 30_000  # A small corpus needs more passes to converge.
LEARNING_RATE, L2 = 0.4, 1.0
SHARPNESS = 1.1  # Regularisation leaves the guesser less sure than it has reason to be.


def guesser_arrays(counts: Counts, vocabulary: Vocabulary, words: Strings) -> dict[str, Array]:
    seen, random = counts.seen(), np.random.default_rng(0)
    totals = np.bincount(counts.entry_words, seen)[counts.entry_words]
    seen[0] = 0  # The boundary is no word.
    examples = np.flatnonzero((seen > 0) & (totals <= max(RARE_COUNT, totals[seen > 0].min())))
    examples = np.sort(random.permutation(examples)[:MOST_EXAMPLES])
    owners = counts.entry_words[examples]
    endings = _common_endings(counts.words)
    bounds, keys, values = _describe_all(
        vocabulary,
        endings,
        frozen(words.chars),
        words.starts[owners],
        words.ends[owners],
        owners,
        examples,
    )
    distinct, features, frequencies = np.unique(keys, return_inverse=True, return_counts=True)
    kept = np.argsort(-frequencies, kind="stable")[:KEPT_FEATURES]
    kept = kept[frequencies[kept] >= min(2, frequencies.max())]
    rows = np.full(len(distinct), -1)
    rows[kept] = np.arange(len(kept))
    epochs = min(max(EPOCHS, LEAST_STEPS // len(examples)), 100)
    weights = np.zeros((len(kept), padded(len(counts.tags))), np.float32)
    _descend(
        weights,
        len(counts.tags),
        L2 / frequencies[kept],
        bounds,
        rows[features],
        values,
        counts.entry_tags[examples],
        np.sqrt(seen[examples]),  # Between counting types and counting tokens.
        np.concatenate([random.permutation(len(examples)) for _ in range(epochs)]),
    )
    step = max(float(np.abs(weights).max()), 1e-6) / 127
    return {
        "feature_keys": distinct[kept],
        "feature_weights": np.rint(weights / step),
        "feature_scale": np.array([step * SHARPNESS]),
        "endings": endings,
    }


def _common_endings(words: Sequence[str]) -> Ints:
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
    endings: Ints,
    chars: Chars,
    starts: Ints,
    ends: Ints,
    words: Ints,
    entries: Ints,
) -> tuple[Ints, Ints, Floats]:
    features, bounds = new_features(), np.zeros(len(words) + 1, np.int64)
    keys = np.empty(len(words) * MOST_FEATURES, np.int64)
    values = np.empty(len(keys), np.float32)
    for example in range(len(words)):
        start, end, size = starts[example], ends[example], bounds[example]
        describe(features, vocabulary, endings, chars, start, end, words[example], entries[example])
        for feature in range(features.size[0]):
            keys[size + feature] = features.keys[feature]
            values[size + feature] = features.values[feature]
        bounds[example + 1] = size + features.size[0]
    return bounds, keys[: bounds[-1]], values[: bounds[-1]]


@kernel
def _descend(
    weights: Floats,
    tag_count: int,
    decays: Floats,
    bounds: Ints,
    rows: Ints,
    values: Floats,
    tags: Ints,
    importances: Floats,
    order: Ints,
) -> None:
    """Stochastic gradient descent, with AdaGrad's step size for each feature, falling to 0."""
    squares, errors = np.full(len(weights), 0.1), np.empty(weights.shape[1], np.float32)
    for step, example in enumerate(order):
        errors[:] = 0
        for feature in range(bounds[example], bounds[example + 1]):
            if rows[feature] >= 0:
                add_row(errors, weights[rows[feature]], values[feature])
        softmax(errors[:tag_count], 1.0)
        errors[tags[example]] -= 1
        square = 0.0
        for tag in range(len(errors)):
            square += errors[tag] * errors[tag]
        for feature in range(bounds[example], bounds[example + 1]):
            row, value = rows[feature], values[feature] * importances[example]
            if row >= 0:
                squares[row] += square * value * value
                rate = LEARNING_RATE * (1 - step / len(order)) / math.sqrt(squares[row])
                pull, shrink = np.float32(rate * value), np.float32(1 / (1 + rate * decays[row]))
                for tag in range(len(errors)):
                    weights[row, tag] = (weights[row, tag] - pull * errors[tag]) * shrink
