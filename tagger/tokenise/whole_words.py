"""Keeping the words of a lexicon whole."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tagger.runtime.arrays import Flags, Ints
from tagger.runtime.hashing import MISSING, SEED, Index, build_index, find, home_of, mix
from tagger.runtime.kernels import helper, kernel
from tagger.text.characters import code_points
from tagger.tokenise import kinds
from tagger.tokenise.kinds import is_letters, is_number, plain
from tagger.tokenise.pretokens import Pretokens, find_pretokens


class WholeWords(NamedTuple):
    beginnings: Index  # Each word up to the end of each of its pre-tokens.
    are_words: Flags  # [beginning]
    # [slot] A Bloom filter with one hash, of the first pre-tokens. It spares most words the search.
    openings: Flags


OPENING_MASK = 2**15 - 1
NO_WORDS = WholeWords(
    build_index(np.zeros(0, np.int64)), np.zeros(0, bool), np.zeros(OPENING_MASK + 1, bool)
)


def whole_words(words: Iterable[str]) -> WholeWords:
    listed = {" ".join(word.split()) for word in words}
    # With both "no" and "no." listed, the stop is left to the model.
    kept = sorted(word for word in listed if not (word[-1:] == "." and word[:-1] in listed))
    pretokens = find_pretokens(code_points("\n\n".join(kept)))
    keys = np.empty(len(pretokens.keys), np.int64)
    openings = np.zeros(OPENING_MASK + 1, bool)
    _hash_beginnings(pretokens, keys, openings)
    beginnings = np.unique(keys)
    return WholeWords(
        build_index(beginnings),
        np.isin(beginnings, keys[pretokens.gaps == kinds.PARAGRAPH]),
        openings,
    )


@kernel
def _hash_beginnings(pretokens: Pretokens, keys: Ints, openings: Flags) -> None:
    key = SEED
    for pretoken in range(len(keys)):
        if key == SEED:
            gap = pretokens.gaps[pretoken]
            openings[_opening(pretokens, pretoken, False)] |= gap != kinds.SPACE
            openings[_opening(pretokens, pretoken, True)] |= gap != kinds.NO_GAP
        keys[pretoken] = _with_pretoken(key, pretokens, pretoken)
        key = (
            SEED
            if pretokens.gaps[pretoken] == kinds.PARAGRAPH
            else _with_gap(keys[pretoken], pretokens, pretoken)
        )


@helper
def _opening(pretokens: Pretokens, pretoken: int, spaced: bool) -> np.uint64:
    return np.uint64(home_of(pretokens.keys[np.uint64(pretoken)], OPENING_MASK) ^ spaced)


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


@helper
def longest_match(pretokens: Pretokens, words: WholeWords, first: int) -> int:
    """The last pre-token of the longest word that begins with the pre-token `first`, or MISSING."""
    if not words.openings[_opening(pretokens, first, pretokens.gaps[first] != kinds.NO_GAP)]:
        return MISSING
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
