"""Training the weights that choose an unseen word's edit, on the rare words of a corpus."""

import math

import numpy as np

from tagger.lemmas.choices import Choices, HeldOut, list_choices, new_choices
from tagger.lemmas.counts import LemmaCounts
from tagger.lemmas.edits import LONGEST_WORD
from tagger.lemmas.tables import LemmaTables, Rows, build_tables, longest_growth
from tagger.runtime.arrays import Array, Float32s, Ints
from tagger.runtime.kernels import helper, kernel

RARE_COUNT = 20
EPOCHS, LEAST_STEPS, MOST_STEPS = 5, 30_000, 400_000
LEARNING_RATE = 0.3
WEIGHTS_A_WORD, FEWEST_BITS, MOST_BITS = 24, 16, 21
NEGLIGIBLE_ERROR = 1e-3


def train_weights(counts: LemmaCounts) -> Array:
    """In 16 bits, as the model file has them."""
    (tables, rows), random = build_tables(counts), np.random.default_rng(0)
    lengths = rows.ends - rows.starts
    is_rare = counts.regular() & (counts.counts <= RARE_COUNT)
    examples = np.flatnonzero(is_rare & (lengths > 0) & (lengths <= LONGEST_WORD))
    bits = min(max((WEIGHTS_A_WORD * len(examples)).bit_length(), FEWEST_BITS), MOST_BITS)
    epochs = min(max(EPOCHS, LEAST_STEPS // max(len(examples), 1)), 20)
    order = np.concatenate([random.permutation(examples) for _ in range(epochs)])[:MOST_STEPS]
    weights, squares = np.zeros(2**bits, np.float32), np.full(2**bits, 0.1, np.float32)
    _descend(tables, rows, order, weights, squares, new_choices(longest_growth(tables.affixes)))
    return np.asarray(np.rint(weights * 32) / 32, np.float16)  # Finer steps would only pack worse.


@kernel
def _descend(
    tables: LemmaTables,
    rows: Rows,
    order: Ints,
    weights: Float32s,
    squares: Float32s,
    room: Choices,
) -> None:
    """AdaGrad on the probability of all the choices that give the right lemma."""
    for step, row in enumerate(order):
        word, right = rows.chars[rows.starts[row] : rows.ends[row]], rows.lemma_keys[row]
        held_out = HeldOut(rows.edits[row, 1], rows.edits[row, 2], right)
        count = list_choices(tables, weights, word, rows.tags[row], held_out, room)
        total, right_total = 0.0, 0.0
        for choice in range(count):
            total += math.exp(room.scores[choice])
            right_total += math.exp(room.scores[choice]) * (room.lemma_keys[choice] == right)
        for choice in range(count if right_total else 0):
            share = (room.lemma_keys[choice] == right) / right_total
            error = math.exp(room.scores[choice]) * (1 / total - share)
            if abs(error) > NEGLIGIBLE_ERROR:
                rate = LEARNING_RATE * (1 - step / len(order))
                _step(weights, squares, room.end_features[room.edits[choice, 2]], error, rate)
                _step(weights, squares, room.features[choice], error, rate)


@helper
def _step(weights: Float32s, squares: Float32s, features: Array, error: float, rate: float) -> None:
    for feature in features:
        squares[feature] += error * error
        weights[feature] -= rate * error / math.sqrt(squares[feature])
