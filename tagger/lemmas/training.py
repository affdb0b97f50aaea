"""Training the weights that choose an unseen word's edit script, on the rare words of a corpus.

The classes of an example are its word's choices. Several of them may give the right lemma, and
training raises their total probability, so it need not be told which script is the true one.
"""

import numpy as np

from tagger.lemmas.choices import (
    MOST_CHOICES,
    Choices,
    HeldOut,
    list_choices,
    look_up_lemmas,
    new_choices,
)
from tagger.lemmas.counts import LemmaCounts
from tagger.lemmas.edits import LONGEST_WORD
from tagger.lemmas.tables import LemmaTables, Rows, build_tables, longest_growth
from tagger.model.dictionary import Dictionary, has_words
from tagger.model.log_linear import (
    MOST_STEPS,
    Descent,
    find_errors,
    new_descent,
    shuffled_epochs,
    update,
)
from tagger.runtime.arrays import Array, Float32s, Ints
from tagger.runtime.kernels import kernel

RARE_COUNT = 20
EPOCHS, MOST_EPOCHS = 5, 20
LEARNING_RATE = 0.3
WEIGHTS_PER_EXAMPLE, FEWEST_BITS, MOST_BITS = 24, 16, 21  # For the size of the hashed table.
NEGLIGIBLE_ERROR = 1e-3
STEPS_PER_UNIT = 32  # Finer weights would only compress worse.


def train_weights(counts: LemmaCounts, dictionary: Dictionary) -> Array:
    """The hashed table of weights, in 16 bits as the model file has it."""
    (tables, rows), random = build_tables(counts, dictionary), np.random.default_rng(0)
    lengths = rows.ends - rows.starts
    is_rare = counts.regular() & (counts.counts <= RARE_COUNT)
    examples = np.flatnonzero(is_rare & (lengths > 0) & (lengths <= LONGEST_WORD))
    bits = min(max((WEIGHTS_PER_EXAMPLE * len(examples)).bit_length(), FEWEST_BITS), MOST_BITS)
    order = examples[shuffled_epochs(len(examples), EPOCHS, MOST_EPOCHS, random)[:MOST_STEPS]]
    descent = new_descent(np.zeros(2**bits), 1, LEARNING_RATE)
    choices = new_choices(longest_growth(tables.affixes))
    weights, ones = descent.weights.ravel(), np.ones(MOST_CHOICES, np.float32)
    _descend(descent, weights, tables, rows, order, choices, ones, np.empty(MOST_CHOICES, np.int64))
    return np.asarray(np.rint(weights * STEPS_PER_UNIT) / STEPS_PER_UNIT, np.float16)


@kernel
def _descend(
    descent: Descent,
    weights: Float32s,
    tables: LemmaTables,
    rows: Rows,
    order: Ints,
    choices: Choices,
    ones: Float32s,
    right: Ints,
) -> None:
    """Take a step for each row of `order`. `weights` is a flat view of those of `descent`."""
    for step, row in enumerate(order):
        word, lemma = rows.chars[rows.starts[row] : rows.ends[row]], rows.lemma_keys[row]
        held_out = HeldOut(rows.edits[row, 1], rows.edits[row, 2], lemma)
        (how, listed), found = look_up_lemmas(tables, word, choices), 0
        count = list_choices(tables, weights, word, rows.tags[row], held_out, how, listed, choices)
        for choice in range(count):
            right[found] = choice
            found += choices.lemma_keys[choice] == lemma
        if not found:
            continue
        find_errors(choices.scores[:count], right[:found], 0)
        for choice in range(count):
            error, end = choices.scores[choice : choice + 1], choices.edits[choice, 2]
            if abs(error[0]) > NEGLIGIBLE_ERROR:
                update(descent, choices.end_features[end], ones, error, 1.0, step / len(order))
                update(descent, choices.features[choice], ones, error, 1.0, step / len(order))
                if has_words(tables.dictionary):
                    update(
                        descent,
                        choices.listing_features[choice],
                        ones,
                        error,
                        1.0,
                        step / len(order),
                    )
