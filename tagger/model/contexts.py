"""Transition and emission probabilities: the definitions, and the tables that they read.

A *state* is a tag and whether its word is capitalised: `2 * tag + capitalised`. A *lexeme* is a
word family with a tag, numbered as its first entry is. With `a, b, c` three states in a row and
`v, w` the words of the last two, each estimate below backs off to the one before it:

    transition  P(c)  P(c | b)  P(c | a b)  P(c | v b)  P(c | a v b)
    emission    P(w | c)  P(w | b c)  P(w | v b c)
"""

from typing import NamedTuple

import numpy as np

from tagger.arrays import Floats, Ints, frozen
from tagger.kernels import helper
from tagger.model.sparse import EMPTY, Sparse, cell_at, share_at, smoothed
from tagger.text.hashing import MISSING, MULTIPLIER, ONE, Index, build_index, find, mix

NO_LEXEME = 0  # For a word and tag never seen together. Its rows are empty.
LEXEME_BITS = 32


class Contexts(NamedTuple):
    bigrams: Floats  # [b, c]
    trigrams: Sparse  # [a's tag and b, c]
    after_word: Sparse  # [lexeme v b, c]
    after_tag_and_word: Sparse  # [cell of `words_after_tag` for a v b, c]
    words_after_tag: Sparse  # [lexeme w c, b's tag]
    tag_pair_backoffs: Floats  # [b's tag, c's tag]
    word_pairs: Index  # Of a cell of `after_word` and the lexeme w c.
    word_pair_shares: Floats
    word_pair_backoffs: Floats  # [cell of `after_word` for v b c]


class History(NamedTuple):
    """Where a path stands: what its next transition depends on."""

    state: int
    lexeme: int
    trigram_row: int
    tag_and_word_row: int


@helper
def history_of(contexts: Contexts, earlier_state: int, state: int, lexeme: int) -> History:
    earlier_tag = earlier_state >> 1
    trigram_row = earlier_tag * len(contexts.bigrams) + state
    return History(
        state, lexeme, trigram_row, cell_at(contexts.words_after_tag, lexeme, earlier_tag)
    )


@helper
def transition(contexts: Contexts, history: History, state: int) -> float:
    """It sums to 1 over `state`."""
    probability = float(contexts.bigrams[np.uint64(history.state), np.uint64(state)])
    probability = _refined(contexts.trigrams, history.trigram_row, state, probability)
    probability = _refined(contexts.after_word, history.lexeme, state, probability)
    return _refined(contexts.after_tag_and_word, history.tag_and_word_row, state, probability)


@helper
def emission(contexts: Contexts, history: History, state: int, lexeme: int, plain: float) -> float:
    """`plain` is P(word | state)."""
    previous_tag = history.state >> 1
    after_tag = cell_at(contexts.words_after_tag, lexeme, previous_tag)
    backoff = float(contexts.tag_pair_backoffs[np.uint64(previous_tag), np.uint64(state >> 1)])
    probability = share_at(contexts.words_after_tag, after_tag) + backoff * plain
    after_word = cell_at(contexts.after_word, history.lexeme, state)
    probability *= float(contexts.word_pair_backoffs[np.uint64(after_word)])
    if after_tag != EMPTY and after_word != EMPTY:
        pair = find(contexts.word_pairs, mix(0, after_word << LEXEME_BITS | lexeme))
        if pair != MISSING:
            probability += float(contexts.word_pair_shares[np.uint64(pair)])
    return probability


@helper
def _refined(table: Sparse, row: int, column: int, simpler: float) -> float:
    return smoothed(table, row, cell_at(table, row, column), simpler)


def index_pairs(cells: Ints, lexemes: Ints) -> Index:
    """`emission`'s keys, all at once."""
    pairs = cells.astype(np.uint64) << np.uint64(LEXEME_BITS) | lexemes.astype(np.uint64)
    return build_index(frozen(pairs * MULTIPLIER >> ONE).view(np.int64))
