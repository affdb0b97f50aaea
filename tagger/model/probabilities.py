"""The HMM's transition and emission probabilities, and the tables that they read.

With `a, b, c` three states in a row, and `v, w` the words of the last two, each estimate is
smoothed with the one before it:

    transition  P(c)  P(c | b)  P(c | a b)  P(c | v b)  P(c | a v b)
    emission    P(w | c)  P(w | b c)  P(w | v b c)

P(w | c) comes with the word's candidates. Where tags have tag features, `agreement` replaces P(c).
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from tagger.model.agreement import Agreement, agreement
from tagger.model.states import tag_of
from tagger.model.vocabulary import NO_WORD_TAG
from tagger.runtime.arrays import Array, Float32Matrix, Float32s
from tagger.runtime.kernels import helper, prefetch, select, signed
from tagger.runtime.sparse import (
    Cells,
    Sparse,
    cell_at,
    hashed_share,
    prefetch_cell,
    prefetch_hashed,
    share_at,
    smoothed,
)

# Two candidates in a row, `v b` and `w c`, with all that can be known without the state before.
LINK = np.dtype(
    [
        ("earlier", "<u4"),  # Where the two are among the sentence's candidates.
        ("later", "<u4"),
        ("onward", "<u4"),  # Where those of the next token begin.
        ("is_common", "<u4"),  # Every path takes it, and only their order is wanted.
        ("state", "<u4"),  # c
        ("word_tag", "<u4"),  # w c
        ("effect", "<u4"),  # Of `w c` on the bit of memory.
        ("tag_pair", "<u4"),  # The context `b c`, as its cell of `tag_pairs`;
        ("tag_and_word", "<u4"),  # `b w c`, as its cell of `words_after_tag`;
        ("word_and_state", "<u4"),  # and `v b c`, as its cell of `after_word`.
        ("bigram", "<f4"),  # P(c | b)
        ("emission", "<f4"),  # P(w | v b c)
    ]
)
Links = Annotated[Array, LINK]


class Contexts(NamedTuple):
    unigrams: Float32s  # [c]
    agreement: Agreement
    bigrams: Sparse  # [b, c]
    tag_pairs: Sparse  # [b's tag, c] It only numbers the pairs, for the tables that go by them.
    trigrams: Sparse  # [tag pair `a b`, c]
    after_word: Sparse  # [word-tag pair `v b`, c]
    after_tag_and_word: Sparse  # [`a v b`, c]
    waiting_ratios: Float32Matrix  # [tag pair `b c`, bit] P(c | b, bit) / P(c | b)
    words_after_tag: Sparse  # [word-tag pair `w c`, b's tag] By word, to keep a word's cells close.
    tag_pair_backoffs: Float32s  # [tag pair `b c`]
    word_pairs: Cells  # [`v b c`, `b w c`] Hashed.
    word_pair_backoffs: Float32s  # [`v b c`]


@helper
def transition(contexts: Contexts, source: Any, target: Any) -> Any:
    """P(c | a v b), from the link `a b` to the link `b c`. It sums to 1 over `c`."""
    c = target["state"]
    probability = smoothed(contexts.trigrams, source["tag_pair"], c, target["bigram"])
    probability = smoothed(contexts.after_word, source["word_tag"], c, probability)
    return smoothed(contexts.after_tag_and_word, source["tag_and_word"], c, probability)


@helper
def emission(contexts: Contexts, link: Any, candidate: Any) -> Any:
    """P(w | v b c), for a link and its later candidate."""
    probability = candidate["emission"]
    share = share_at(contexts.words_after_tag.cells, link["tag_and_word"])
    probability = share + contexts.tag_pair_backoffs[link["tag_pair"]] * probability
    share = hashed_share(contexts.word_pairs, link["word_and_state"], link["tag_and_word"])
    return share + contexts.word_pair_backoffs[link["word_and_state"]] * probability


@helper
def edge_weight(contexts: Contexts, source: Any, target: Any, waiting: int) -> float:
    """One step of a path. The bit of memory tilts the transition."""
    tilt = contexts.waiting_ratios[target["tag_pair"], waiting]
    return np.float64(transition(contexts, source, target) * tilt) * np.float64(target["emission"])


@helper
def locate(contexts: Contexts, bigrams: Float32Matrix, link: Any, earlier: Any, later: Any) -> None:
    """Fill in a link, all but its emission. `bigrams` is a dense table of P(c | b), or is empty."""
    b, c = earlier["state"], later["state"]
    link["state"], link["word_tag"], link["effect"] = c, later["word_tag"], later["effect"]
    link["tag_pair"] = cell_at(contexts.tag_pairs, tag_of(b), c)
    link["tag_and_word"] = cell_at(contexts.words_after_tag, later["word_tag"], tag_of(b))
    # An emission that multiplies every path alike need not be read from the largest table.
    word_tag = select(link["is_common"], NO_WORD_TAG, signed(earlier["word_tag"]))
    link["word_and_state"] = cell_at(contexts.after_word, word_tag, c)
    link["bigram"] = bigrams[b, c] if len(bigrams) else bigram(contexts, b, c)


@helper
def bigram(contexts: Contexts, b: int, c: int) -> Any:
    """P(c | b)"""
    by_tag_features = len(contexts.agreement.scores) > 0
    simplest = agreement(contexts.agreement, b, c) if by_tag_features else contexts.unigrams[c]
    return smoothed(contexts.bigrams, b, c, simplest)


# The tables are larger than the processor's cache. These ask for what will soon be read, which
# hides some of the wait and changes no result.


@helper
def prefetch_candidate(contexts: Contexts, candidate: Any) -> None:
    prefetch(contexts.words_after_tag.rows, candidate["word_tag"])
    prefetch(contexts.after_word.rows, candidate["word_tag"])


@helper
def prefetch_locate(contexts: Contexts, earlier: Any, later: Any) -> None:
    prefetch_cell(contexts.words_after_tag, later["word_tag"], tag_of(earlier["state"]))
    prefetch_cell(contexts.after_word, earlier["word_tag"], later["state"])


@helper
def prefetch_emission(contexts: Contexts, link: Any) -> None:
    prefetch_hashed(contexts.word_pairs, link["word_and_state"], link["tag_and_word"])
    prefetch(contexts.word_pair_backoffs, link["word_and_state"])
    prefetch(contexts.after_tag_and_word.rows, link["tag_and_word"])


@helper
def prefetch_transition(contexts: Contexts, source: Any, following: Any) -> None:
    prefetch_cell(contexts.trigrams, source["tag_pair"], following["state"])
    prefetch_cell(contexts.after_tag_and_word, source["tag_and_word"], following["state"])
