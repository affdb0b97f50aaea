"""Word classes by exchange clustering (Kneser and Ney, 1993), for any language.

Each word in turn moves to the class that makes the text likeliest under a class bigram model. As
in Clark (2003), words also prefer classes whose words are spelt like them.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagger.model.counts import Numbering
from tagger.runtime.arrays import Array, Floats, Int32s, IntMatrix, Ints, offsets, sum_by_key
from tagger.runtime.hashing import distinct
from tagger.runtime.kernels import helper, kernel
from tagger.runtime.progress import progress_bar
from tagger.training.raw import RawText

SIZE_WEIGHT = 1.5  # A class with many words is a likelier home for one more.
TABLE_SIZE = 1 << 16  # Below this, x·ln(x) is looked up.
LEAST_LENGTHS = {1: 4, 2: 4, 3: 5}  # How long a word must be for a suffix of each length to count.


class Neighbours(NamedTuple):
    """The words on one side of each word, with counts. The sentence boundary is the last word."""

    bounds: Ints  # [word + 1], into the next two
    words: Int32s
    counts: Ints


class WordGraph(NamedTuple):
    before: Neighbours
    after: Neighbours
    frequencies: Ints  # [word]
    features: IntMatrix  # [word, feature] Numbered so that no two features share a value.
    value_counts: Ints  # [feature]


class _Classes(NamedTuple):
    of_word: Ints
    pairs: IntMatrix  # [class, next class] The boundary is the last class.
    reversed_pairs: IntMatrix
    tokens: Ints  # [class]
    types: Ints  # [class]
    values: IntMatrix  # [feature value, class] How many of its types have that value.


class _Scratch(NamedTuple):
    before: Ints  # [class] How often the word in hand comes after one of its words,
    after: Ints  # and before one.
    scores: Floats  # [class] The log-likelihood with the word in it, up to a constant.
    size_scores: Floats  # [class] The term of that which depends only on its number of types.


def spelling_features(words: Sequence[str]) -> Ints:
    """[word, feature] Its shape, and its shape with each of its last one, two and three letters."""
    shapes, numbers = [*map(_shape, words)], Numbering[tuple[int, str, str]]()
    columns = [numbers.of((0, shape, "") for shape in shapes)]
    for size, least in LEAST_LENGTHS.items():
        values = (
            (size, shape, word[-size:] if shape == "lower" and len(word) >= least else "")
            for word, shape in zip(words, shapes, strict=True)
        )
        columns.append(numbers.of(values))
    return np.stack(columns, axis=1)


def _shape(word: str) -> str:
    has_letter, has_digit = any(map(str.isalpha, word)), any(map(str.isdigit, word))
    if not has_letter:
        return "number" if has_digit else "punctuation"
    case = "upper" if word.isupper() else "capitalised" if word[0].isupper() else "lower"
    return ("mixed" if has_digit else case) + "-" * ("-" in word)


def adjacent_pairs(text: RawText) -> tuple[Ints, Ints, Floats]:
    """Each distinct word and next word, with its count. The boundary is word `len(text.words)`."""
    size = len(text.words) + 1
    keys, counts = sum_by_key(np.zeros(0, np.int64), np.zeros(0))
    for shard in text.shards():
        padded = np.insert(shard.tokens.astype(np.int64), shard.bounds, size - 1)
        pairs, times = np.unique(padded[:-1] * size + padded[1:], return_counts=True)
        keys, counts = sum_by_key(np.append(keys, pairs), np.append(counts, times))
    return keys // size, keys % size, counts


def word_graph(words: Sequence[str], lefts: Ints, rights: Ints, counts: Floats) -> WordGraph:
    """From pairs of adjacent words, which may repeat. The boundary is word `len(words)`."""
    firsts, pairs = distinct(lefts * (len(words) + 1) + rights)
    lefts, rights = lefts[firsts], rights[firsts]
    whole = np.bincount(pairs, np.ceil(counts)).astype(np.int64)

    def neighbours(centres: Ints, others: Ints) -> Neighbours:
        order = np.argsort(centres)
        bounds = offsets(np.bincount(centres, minlength=len(words) + 1))
        return Neighbours(bounds, others[order].astype(np.int32), whole[order])

    features = spelling_features(words)
    return WordGraph(
        neighbours(rights, lefts),
        neighbours(lefts, rights),
        np.bincount(lefts, whole, len(words) + 1).astype(np.int64),
        features,
        np.array([len(np.unique(column)) for column in features.T]),
    )


def cluster(
    graph: WordGraph,
    count: int,
    temperatures: Sequence[float],
    feature_weight: float,
    random: np.random.Generator,
) -> Ints:
    """[word] Its class, from a random start.

    Args:
        count: The number of classes.
        temperatures: One for each sweep. At 0 a word takes its best class, and above 0 it samples.
        feature_weight: What the words' spelling counts for, beside their neighbours.
    """
    of_word = np.append(random.integers(count, size=len(graph.features)), count)
    order = np.argsort(-graph.frequencies[:-1], kind="stable")
    order = order[: np.count_nonzero(graph.frequencies[:-1])]
    lefts = np.repeat(of_word, np.diff(graph.after.bounds))
    pairs = _table(lefts, of_word[graph.after.words], graph.after.counts, (count + 1, count + 1))
    features = graph.features[order]
    owners = np.repeat(of_word[order], features.shape[1])
    values = _table(features.ravel(), owners, None, (graph.features.max() + 1, count))
    types = np.bincount(of_word[order], minlength=count)
    classes = _Classes(of_word, pairs, pairs.T.copy(), pairs.sum(axis=1), types, values)
    numbers = np.arange(TABLE_SIZE)
    tables: tuple[Array, Array] = (
        numbers * np.log(np.maximum(numbers, 1)),
        np.log(np.arange(len(order) + 1) + 0.5),
    )
    scratch = _Scratch(*np.zeros((2, count + 1), np.int64), *np.empty((2, count)))
    with progress_bar(f"{count} word classes", " sweeps", len(temperatures)) as advance:
        for temperature in temperatures:
            draws = random.random(len(order))
            _sweep(graph, classes, scratch, order, draws, temperature, feature_weight, *tables)
            advance(1)
    return of_word[:-1]


def _table(rows: Ints, columns: Ints, weights: Array | None, shape: tuple[int, int]) -> Ints:
    cells = np.bincount(rows * shape[1] + columns, weights, shape[0] * shape[1])
    return cells.astype(np.int64).reshape(shape)


@kernel
def _sweep(
    graph: WordGraph,
    classes: _Classes,
    scratch: _Scratch,
    order: Ints,
    draws: Floats,
    temperature: float,
    feature_weight: float,
    x_log_x: Floats,
    log_and_a_half: Floats,
) -> None:
    """Take each word out of its class, and put it back where the text becomes likeliest."""
    count, (before, after, scores, size_scores) = len(classes.types), scratch
    for candidate in range(count):
        size_scores[candidate] = _size_score(graph, classes.types[candidate], feature_weight)
    for step, word in enumerate(order):
        repeats = _gather(graph.before, classes.of_word, word, before)
        _gather(graph.after, classes.of_word, word, after)
        old = classes.of_word[word]
        _move(graph, classes, word, old, before, after, repeats, -1)
        size_scores[old] = _size_score(graph, classes.types[old], feature_weight)
        for candidate in range(count):
            # Its pairs with itself are one cell, which the two loops below would count separately.
            left, right = before[candidate], after[candidate]
            diagonal = classes.pairs[candidate, candidate]
            score = size_scores[candidate]
            if repeats or (left and right):
                score += _gain(x_log_x, diagonal, left + right + repeats)
                score -= _gain(x_log_x, diagonal, left) + _gain(x_log_x, diagonal, right)
            for value in graph.features[word]:
                score += feature_weight * log_and_a_half[classes.values[value, candidate]]
            growth = _gain(x_log_x, classes.tokens[candidate], graph.frequencies[word])
            scores[candidate] = score - 2 * growth
        for side, pairs in ((before, classes.pairs), (after, classes.reversed_pairs)):
            for other in range(count + 1):
                if side[other]:
                    for candidate in range(count):
                        scores[candidate] += _gain(x_log_x, pairs[other, candidate], side[other])
        new = _draw(scores, temperature, draws[step])
        _move(graph, classes, word, new, before, after, repeats, 1)
        size_scores[new] = _size_score(graph, classes.types[new], feature_weight)
        classes.of_word[word] = new


@helper
def _draw(scores: Floats, temperature: float, chance: float) -> int:
    """The best class; or, above a temperature of 0, one at random in proportion to its weight."""
    best = 0
    for candidate in range(len(scores)):
        best = candidate if scores[candidate] > scores[best] else best
    if not temperature:
        return best
    peak, total = scores[best], 0.0
    for candidate in range(len(scores)):
        total += math.exp((scores[candidate] - peak) / temperature)
        scores[candidate] = total
    drawn = 0
    while drawn < len(scores) - 1 and scores[drawn] < chance * total:
        drawn += 1
    return drawn


@helper
def _gain(x_log_x: Floats, count: int, more: int) -> float:
    """How much x·ln(x) grows as x goes from `count` to `count + more`."""
    if count + more < len(x_log_x):
        return float(x_log_x[np.uint64(count + more)] - x_log_x[np.uint64(count)])
    return (count + more) * math.log(count + more) - count * math.log(max(count, 1))


@helper
def _size_score(graph: WordGraph, types: int, feature_weight: float) -> float:
    score = SIZE_WEIGHT * math.log(types + 1)
    for values in graph.value_counts:
        score -= feature_weight * math.log(types + 0.5 * values)
    return score


@helper
def _gather(side: Neighbours, class_of: Ints, word: int, counts: Ints) -> int:
    """Count the word's neighbours by class. Returns how often it follows itself."""
    repeats = 0
    for other in range(len(counts)):
        counts[other] = 0
    for place in range(side.bounds[word], side.bounds[word + 1]):
        if side.words[place] == word:
            repeats += side.counts[place]
        else:
            counts[class_of[side.words[place]]] += side.counts[place]
    return repeats


@helper
def _move(
    graph: WordGraph,
    classes: _Classes,
    word: int,
    home: int,
    before: Ints,
    after: Ints,
    repeats: int,
    sign: int,
) -> None:
    """Add the word to a class, or with a sign of -1 take it out."""
    for other in range(len(before)):
        if before[other] or after[other]:
            classes.pairs[other, home] += sign * before[other]
            classes.reversed_pairs[home, other] += sign * before[other]
            classes.pairs[home, other] += sign * after[other]
            classes.reversed_pairs[other, home] += sign * after[other]
    classes.pairs[home, home] += sign * repeats
    classes.reversed_pairs[home, home] += sign * repeats
    classes.tokens[home] += sign * graph.frequencies[word]
    classes.types[home] += sign
    for value in graph.features[word]:
        classes.values[value, home] += sign
