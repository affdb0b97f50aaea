"""Keeping the words of a lexicon whole."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tagger.runtime.arrays import Bytes, Flags, Ints
from tagger.runtime.hashing import MISSING, SEED, Index, build_index, find, mix
from tagger.runtime.kernels import helper, kernel
from tagger.text.characters import code_points
from tagger.tokenise import kinds
from tagger.tokenise.kinds import is_letters, is_number, plain
from tagger.tokenise.pretokens import Pretokens, find_pretokens


class WholeWords(NamedTuple):
    beginnings: Index  # Each word up to the end of each of its pre-tokens.
    are_words: Flags  # [beginning]


def whole_words(words: Iterable[str]) -> WholeWords:
    listed = {" ".join(word.split()) for word in words}
    # With both "no" and "no." listed, the stop is left to the model.
    kept = sorted(word for word in listed if not (word[-1:] == "." and word[:-1] in listed))
    pretokens = find_pretokens(code_points("\n\n".join(kept)))
    keys = np.empty(len(pretokens.keys), np.int64)
    _hash_beginnings(pretokens, keys)
    beginnings = np.unique(keys)
    return WholeWords(
        build_index(beginnings), np.isin(beginnings, keys[pretokens.gaps == kinds.PARAGRAPH])
    )


@kernel
def _hash_beginnings(pretokens: Pretokens, keys: Ints) -> None:
    key = SEED
    for pretoken in range(len(keys)):
        keys[pretoken] = _with_pretoken(key, pretokens, pretoken)
        key = (
            SEED
            if pretokens.gaps[pretoken] == kinds.PARAGRAPH
            else _with_gap(keys[pretoken], pretokens, pretoken)
        )


@helper
def _with_pretoken(key: int, pretokens: Pretokens, pretoken: int) -> int:
    kind = pretokens.kinds[pretoken]
    if is_letters(kind) or kind in (kinds.CLITIC, kinds.FUSED):
        return mix(key, pretokens.keys[pretoken])
    is_exact = is_number(kind)
    for char in pretokens.chars[pretokens.starts[pretoken] : pretokens.ends[pretoken]]:
        key = mix(key, int(char) if is_exact else plain(char))
    return key


@helper
def _with_gap(key: int, pretokens: Pretokens, pretoken: int) -> int:
    return key if pretokens.gaps[pretoken] == kinds.NO_GAP else mix(key, kinds.SPACE)


@kernel
def keep_whole(pretokens: Pretokens, words: WholeWords, labels: Bytes) -> None:
    """Change `labels` so that none of the words is cut. Of two that overlap, the first wins."""
    first = 0
    while first < len(labels):
        last = longest_match(pretokens, words, first)
        if last >= first:
            is_unspaced = (
                last > first and kinds.IDEOGRAPH <= pretokens.kinds[first] <= kinds.KATAKANA
            )
            for pretoken in range(first, last):
                labels[pretoken] = kinds.NOTHING
            if is_unspaced:  # Nothing else parts it from its neighbours.
                labels[last] = max(labels[last], kinds.TOKEN)
                if first:
                    labels[first - 1] = max(labels[first - 1], kinds.TOKEN)
            if labels[last] > kinds.SENTENCE and (first == 0 or labels[first - 1] != kinds.NOTHING):
                labels[last] -= kinds.SEVERAL
        first = max(last, first) + 1


@helper
def longest_match(pretokens: Pretokens, words: WholeWords, first: int) -> int:
    """The last pre-token of the longest word that begins with the pre-token `first`, or MISSING."""
    key, last = SEED, MISSING
    for pretoken in range(first, len(pretokens.gaps)):
        key = _with_pretoken(key, pretokens, pretoken)
        beginning = find(words.beginnings, key)
        if beginning == MISSING:
            break
        last = pretoken if words.are_words[beginning] else last
        if pretokens.gaps[pretoken] == kinds.PARAGRAPH:
            break
        key = _with_gap(key, pretokens, pretoken)
    return last
