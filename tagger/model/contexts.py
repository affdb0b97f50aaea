"""Transition and emission probabilities: the definitions, and the tables that they read.

A *state* is a tag and whether its word is capitalised: `2 * tag + capitalised`. A *lexeme* is a
word family with a tag, numbered as its first entry is. With `a, b, c` three states in a row and
`v, w` the words of the last two, each estimate below backs off to the one before it:

    transition  P(c)  P(c | b)  P(c | a b)  P(c | v b)  P(c | a v b)
    emission    P(w | c)  P(w | b c)  P(w | v b c)
"""

from typing import Any, NamedTuple

import numpy as np

from tagger.arrays import Array, Floats
from tagger.kernels import helper, prefetch
from tagger.model.sparse import (
    Sparse,
    cell_at,
    cell_from,
    expect_cell,
    hashed_cell,
    hashed_home,
    share_at,
)

NO_LEXEME = 0  # For a word and tag never seen together. Its rows are empty.

# Two candidates in a row, b and c, with all that can be known without the state before them.
LINK = np.dtype(
    [
        ("earlier", "<u4"),  # Where they are among the candidates.
        ("later", "<u4"),
        ("emission", "<f4"),  # P(w | v b c)
        ("bigram", "<f4"),  # P(c | b)
        ("word_share", "<f4"),  # P(c | v b) = word_share + word_backoff · P(c | a b)
        ("word_backoff", "<f4"),
        ("state", "<u4"),  # c
        ("after_tag", "<u4"),  # Its cells in `words_after_tag` and `after_word`.
        ("after_word", "<u4"),
        ("pair_home", "<u4"),  # Where to look in `word_pairs`, and what for.
        ("pair_check", "<i4"),
        ("trigram_row", "<u4"),  # For the transition after it: its row of `trigrams`,
        ("next_base", "<u4"),  # and the head of its row of `after_tag_and_word`.
        ("next_backoff", "<f4"),
    ],
    align=True,
)


class Contexts(NamedTuple):
    bigrams: Floats  # [b, c]
    trigrams: Sparse  # [a's tag and b, c]
    after_word: Sparse  # [lexeme v b, c]
    after_tag_and_word: Sparse  # [cell of `words_after_tag` for a v b, c]
    words_after_tag: Sparse  # [lexeme w c, b's tag]
    tag_pair_backoffs: Floats  # [b's tag, c's tag]
    word_pairs: Array  # Hashed by its cells in `after_word` and `words_after_tag`.
    word_pair_backoffs: Floats  # [cell of `after_word`]


# The tables are larger than the cache, so a link is made in steps. Each step asks for what
# the next will read, and is taken for all of a sentence's links in turn.


@helper
def expect_rows(contexts: Contexts, candidate: Any) -> None:
    prefetch(contexts.words_after_tag.rows, candidate["lexeme"])
    prefetch(contexts.after_word.rows, candidate["lexeme"])


@helper
def expect_cells(contexts: Contexts, earlier: Any, later: Any) -> None:
    b, c = int(np.int64(earlier["state"])), int(np.int64(later["state"]))
    expect_cell(contexts.words_after_tag, later["lexeme"], b >> 1)
    expect_cell(contexts.after_word, earlier["lexeme"], c)


@helper
def locate(link: Any, contexts: Contexts, earlier: Any, later: Any) -> None:
    b, v_lexeme = int(np.int64(earlier["state"])), int(np.int64(earlier["lexeme"]))
    c, w_lexeme = int(np.int64(later["state"])), int(np.int64(later["lexeme"]))
    after_tag = cell_at(contexts.words_after_tag, w_lexeme, b >> 1)
    after_word = cell_at(contexts.after_word, v_lexeme, c)
    pair_home, pair_check = hashed_home(contexts.word_pairs, after_word, after_tag)
    prefetch(contexts.word_pairs, pair_home)
    prefetch(contexts.word_pair_backoffs, after_word)
    prefetch(contexts.after_tag_and_word.rows, after_tag)
    backoff = contexts.tag_pair_backoffs[np.uint64(b >> 1), np.uint64(c >> 1)]
    share = share_at(contexts.words_after_tag.cells, after_tag)
    link["emission"] = share + backoff * later["emission"]
    link["bigram"] = contexts.bigrams[np.uint64(b), np.uint64(c)]
    link["word_share"] = share_at(contexts.after_word.cells, after_word)
    link["word_backoff"] = contexts.after_word.rows[np.uint64(v_lexeme)]["backoff"]
    link["state"], link["trigram_row"] = c, (b >> 1) * len(contexts.bigrams) + c
    link["after_tag"], link["after_word"] = after_tag, after_word
    link["pair_home"], link["pair_check"] = pair_home, pair_check


@helper
def weigh(link: Any, contexts: Contexts) -> None:
    pair = hashed_cell(contexts.word_pairs, int(np.int64(link["pair_home"])), link["pair_check"])
    backoff = contexts.word_pair_backoffs[link["after_word"]]
    link["emission"] = share_at(contexts.word_pairs, pair) + backoff * link["emission"]
    row = contexts.after_tag_and_word.rows[link["after_tag"]]
    link["next_base"], link["next_backoff"] = row["base"], row["backoff"]
    prefetch(contexts.after_tag_and_word.cells, row["base"])


@helper
def transition(contexts: Contexts, source: Any, target: Any) -> Any:
    """P(c | a v b), from the link `a b` to the link `b c`. It sums to 1 over `c`.

    The weight of that edge is this times the target's emission.
    """
    c, row = int(np.int64(target["state"])), int(np.int64(source["trigram_row"]))
    share = share_at(contexts.trigrams.cells, cell_at(contexts.trigrams, row, c))
    probability = share + contexts.trigrams.rows[np.uint64(row)]["backoff"] * target["bigram"]
    probability = target["word_share"] + target["word_backoff"] * probability
    row, base = int(np.int64(source["after_tag"])), int(np.int64(source["next_base"]))
    cell = cell_from(contexts.after_tag_and_word, row, base, c)
    return share_at(contexts.after_tag_and_word.cells, cell) + source["next_backoff"] * probability
