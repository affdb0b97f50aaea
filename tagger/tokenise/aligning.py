"""A corpus's tokens as pre-tokens, each with the label that the corpus gives it."""

from typing import NamedTuple

import numpy as np

from tagger.runtime.arrays import Ints, offsets
from tagger.runtime.kernels import kernel
from tagger.text.characters import code_points
from tagger.text.strings import Strings, interleave
from tagger.text.tokens import Tokens
from tagger.tokenise import kinds
from tagger.tokenise.lines import mark_layout
from tagger.tokenise.pretokens import Pretokens, find_pretokens
from tagger.tokenise.punctuation import assign_roles
from tagger.tokenise.word_lists import ListedWords
from tagger.tokenise.word_statistics import NO_STATISTICS, WordStatistics

_GAPS = Strings.of(["", " ", "\n", "\n\n"])  # [gap]


class Aligned(NamedTuple):
    pretokens: Pretokens
    labels: Ints  # [pre-token]
    places: Ints  # [pre-token] How many of its token's pre-tokens come before it.
    words: Ints  # [pre-token] The word whose tag it takes.
    multiword: list[tuple[str, int, int]]  # Such tokens, each with the bounds of its words.


def align(tokens: Tokens, listed: ListedWords) -> Aligned:
    """Tokens that meet inside a pre-token count as the words of one token."""
    pretokens, word_ends = _running_text(tokens, listed)
    done = np.searchsorted(
        word_ends, pretokens.ends, side="right"
    )  # [pre-token] Words that have ended.
    ends_paragraph = pretokens.gaps == kinds.PARAGRAPH
    ends_word = word_ends[done - 1] == pretokens.ends
    ends_token = ends_word | ends_paragraph
    labels = np.where(ends_token, kinds.TOKEN, kinds.NOTHING)
    labels[ends_paragraph | (ends_word & np.isin(done, tokens.bounds))] = kinds.SENTENCE

    begins = np.append(True, ends_token)[:-1]
    firsts, lasts = np.flatnonzero(begins), np.flatnonzero(ends_token)
    word_bounds = np.append(0, done[lasts])
    # The rules are sure of addresses and numbers, even where the corpus cuts one up.
    addresses = np.diff(offsets(pretokens.kinds == kinds.ADDRESS)[np.append(0, lasts + 1)])
    is_number = (firsts == lasts) & np.isin(
        pretokens.kinds[lasts], [kinds.SMALL_NUMBER, kinds.NUMBER]
    )
    several = np.flatnonzero((np.diff(word_bounds) > 1) & (addresses == 0) & ~is_number)
    labels[lasts[several]] += kinds.SEVERAL
    texts = Strings(
        pretokens.chars, pretokens.starts[firsts[several]], pretokens.ends[lasts[several]]
    )
    bounds = word_bounds[several].tolist(), word_bounds[several + 1].tolist()

    owners = np.cumsum(begins) - 1
    places = np.arange(len(owners)) - firsts[owners]
    words = np.where(ends_token & ~begins, done - 1, word_bounds[owners])
    words = np.clip(words, 0, len(word_ends) - 1)
    return Aligned(pretokens, labels, places, words, [*zip(texts.tolist(), *bounds, strict=True)])


def _running_text(tokens: Tokens, listed: ListedWords) -> tuple[Pretokens, Ints]:
    """Also returns where each word's token ends."""
    spans, is_last = tokens.surface, np.append(~tokens.joined[1:], True)
    written = Strings(spans.chars, spans.starts, np.where(is_last, spans.ends, spans.starts))
    gaps = np.where(tokens.spaced & is_last, kinds.SPACE, kinds.NO_GAP)
    gaps[tokens.paragraphs - 1] = kinds.PARAGRAPH
    after = _GAPS[gaps]
    pretokens = find_pretokens(code_points(interleave([written, after])))
    _refine(pretokens, NO_STATISTICS, listed)
    ends = np.cumsum(written.lengths + after.lengths) - after.lengths
    return pretokens, ends[is_last][np.cumsum(is_last) - is_last]


@kernel
def _refine(pretokens: Pretokens, statistics: WordStatistics, listed: ListedWords) -> None:
    """The gaps and the kinds, as the first pass refines them."""
    mark_layout(pretokens, statistics)
    assign_roles(pretokens, listed)
