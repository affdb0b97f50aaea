"""P(tag | word) from a word's spelling and relatives: a multinomial logistic regression."""

import math
from typing import NamedTuple

import numpy as np

from tagger.arrays import Array, Floats, Ints
from tagger.kernels import helper
from tagger.model.features import Features
from tagger.text.hashing import MISSING, Index, find

FLOOR = -10.0  # No tag's score falls further below the best, so any tag can be imposed on a word.
LEAST = math.exp(FLOOR)


class Guesser(NamedTuple):
    features: Index
    weights: Array  # [feature, tag] In bytes: a quarter of the memory, and no less accurate.
    scale: float  # What one step of a weight is worth.
    endings: Ints  # [ending, letter] The language's commonest, padded with zeros.


@helper
def guess(guesser: Guesser, features: Features, probabilities: Floats) -> None:
    """Fill in `probabilities`, which has a place for each column of the weights."""
    for tag in range(len(probabilities)):
        probabilities[tag] = 0.0
    for feature in range(features.size[0]):
        row = find(guesser.features, int(features.keys[feature]))
        if row != MISSING:
            add_row(probabilities, guesser.weights[row], features.values[feature])
    softmax(probabilities, guesser.scale)


@helper
def add_row(scores: Floats, row: Array, value: np.float32) -> None:
    for tag in range(len(scores)):
        scores[tag] += value * np.float32(row[tag])


@helper
def softmax(scores: Floats, scale: float) -> None:
    best = float(scores[0])
    for tag in range(len(scores)):
        best = max(best, float(scores[tag]))
    total = 0.0
    for tag in range(len(scores)):
        score = (float(scores[tag]) - best) * scale
        scores[tag] = math.exp(score) if score > FLOOR else LEAST
        total += float(scores[tag])
    share = np.float32(1 / total)
    for tag in range(len(scores)):
        scores[tag] *= share
