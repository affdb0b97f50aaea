"""The rules that are sure. They narrow the labels that a boundary may take, before any model.

A set of labels is a byte, with a bit for each.
"""

from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from tagger.model.spellings import new_spellings
from tagger.model.vocabulary import Vocabulary, word_keys
from tagger.runtime.arrays import Bytes, Flags, Ints, frozen
from tagger.runtime.hashing import (
    MISSING,
    SEED,
    Index,
    build_index,
    distinct,
    find,
    hash_text,
    home_of,
    mix,
)
from tagger.runtime.kernels import helper, kernel
from tagger.text.addresses import spells
from tagger.text.characters import code_points, lower_case
from tagger.tokenise import kinds
from tagger.tokenise.kinds import (
    LABELS,
    NOTHING,
    SENTENCE,
    SEVERAL,
    TOKEN,
    ends_sentence,
    is_alphanumeric,
    is_letters,
    is_number,
    is_stop,
    plain,
)
from tagger.tokenise.pretokens import (
    Pretokens,
    find_pretokens,
    first_character,
    is_among,
    is_sign,
    kind_after,
    kind_before,
    length_of,
    letter_before,
)
from tagger.tokenise.respelling import with_letter_keys
from tagger.tokenise.word_lists import (
    AFTER_D,
    BEFORE_D,
    BEFORE_M,
    CLITIC,
    ListedWords,
    in_each_case,
    is_listed,
)
from tagger.tokenise.word_statistics import LEADS_ON, NAME, WordStatistics, usage_of

ANY_LABEL = (1 << LABELS) - 1
_JOINS = 1 << NOTHING
_ENDS_TOKEN = ANY_LABEL - _JOINS
_ENDS_WORDS = 1 << TOKEN + SEVERAL | 1 << SENTENCE + SEVERAL
_NOT_WORDS = ANY_LABEL - _ENDS_WORDS
_GOES_ON = ANY_LABEL - (1 << SENTENCE | 1 << SENTENCE + SEVERAL)
_D, _M, _S, _HYPHEN = map(ord, "dms-")
_S_KEY, _UND_KEY = map(hash_text, ["s", "und"])
# German gender-inclusive forms: Fahrer:innen, Fahrer*in, jede/r.
_GENDER_MARKS, _FEMININE_PLURAL = code_points(":*_/"), code_points("innen\0")
_GENDER_ENDINGS = frozen([*map(hash_text, ["in", "In", "IN", "e", "en", "n", "r"])])
SHORTEST_STEM = 3


def _nearest(allowed: int, label: int) -> int:
    """The allowed label that agrees best on whether a sentence ends, and then on several words."""
    return min(
        range(LABELS),
        key=lambda other: (
            not allowed >> other & 1,
            ends_sentence(other) != ends_sentence(label),
            (other > SENTENCE) != (label > SENTENCE),
            (other == NOTHING) != (label == NOTHING),
        ),
    )


# [set of labels, label] The label itself if it is allowed, or else the one that takes its share.
NEAREST = frozen(
    [[_nearest(allowed, label) for label in range(LABELS)] for allowed in range(ANY_LABEL + 1)],
    np.uint8,
)


@helper
def constrain(
    pretokens: Pretokens,
    statistics: WordStatistics,
    listed: ListedWords,
    splits_clitics: bool,
    contractions: WholeWords,
    allowed: Bytes,
) -> None:
    """Fill in `allowed` [pre-token], the set of labels of the boundary after each."""
    allowed[:] = ANY_LABEL
    for place in range(len(allowed)):
        if splits_clitics:
            _split_clitic(pretokens, statistics, listed, contractions, place, allowed)
        if pretokens.kinds[place] >= kinds.BULLET:
            _keep_in_sentence(pretokens, place, allowed)
        if pretokens.kinds[place] in (kinds.SYMBOL, kinds.COLON, kinds.INNER_MARK):
            _keep_gender_ending(pretokens, statistics, place, allowed)


@helper
def _narrow(allowed: Bytes, place: int, labels: int) -> None:
    """Of two rules that leave no label between them, the later holds."""
    both = allowed[place] & labels
    allowed[place] = both if both else labels


@helper
def _keep_in_sentence(pretokens: Pretokens, mark: int, allowed: Bytes) -> None:
    """No sentence is just a list's label or an abbreviation, or leaves its closing marks behind."""
    kind = pretokens.kinds[mark]
    if kind in kinds.TRAILER_KINDS:
        _narrow(allowed, mark - 1, _GOES_ON)
    elif kind in (kinds.LABEL, kinds.BULLET, kinds.SPACED_DOT):
        _narrow(allowed, mark, _GOES_ON)
    elif kind in (kinds.TITLE_STOP, kinds.ABBREVIATION_STOP):
        first = mark - 1
        while kind_before(pretokens, first) == kinds.INNER_STOP:
            first -= 2
        if _follows_sentence(pretokens, first):
            _narrow(allowed, mark, _GOES_ON)


@helper
def _keep_gender_ending(
    pretokens: Pretokens, statistics: WordStatistics, mark: int, allowed: Bytes
) -> None:
    """Treebanks are older than these forms. Only a German model takes the shorter endings."""
    has_stem = is_letters(kind_before(pretokens, mark)) and pretokens.gaps[mark] == kinds.NO_GAP
    if not has_stem or length_of(pretokens, mark - 1) < SHORTEST_STEM:
        return
    if length_of(pretokens, mark) > 1 or not is_among(
        first_character(pretokens, mark), _GENDER_MARKS
    ):
        return
    has_hyphen = is_sign(pretokens, mark + 1, _HYPHEN) and pretokens.gaps[mark + 1] == kinds.NO_GAP
    ending, chars = mark + 1 + has_hyphen, pretokens.chars
    if spells(chars, pretokens.starts[ending], len(chars), _FEMININE_PLURAL) or (
        is_among(pretokens.keys[ending], _GENDER_ENDINGS)
        and usage_of(statistics, _UND_KEY) == LEADS_ON
    ):
        allowed[mark - 1 : ending] = _JOINS
        _narrow(allowed, ending, _NOT_WORDS)


@helper
def _follows_sentence(pretokens: Pretokens, place: int) -> bool:
    if place == 0 or pretokens.gaps[place - 1] == kinds.PARAGRAPH:
        return True
    previous = pretokens.kinds[place - 1]
    return is_stop(previous) or previous in kinds.TRAILER_KINDS


@helper
def _split_clitic(
    pretokens: Pretokens,
    statistics: WordStatistics,
    listed: ListedWords,
    contractions: WholeWords,
    place: int,
    allowed: Bytes,
) -> None:
    """A clitic ends a token of several words, and so does a contraction that begins here."""
    kind = pretokens.kinds[place]
    if kind == kinds.CLITIC:
        first = place - 1 - (kind_before(pretokens, place - 1) != kinds.BLANK)
        if _has_host(pretokens, statistics, listed, first, place):
            _join_words(pretokens, first, place, allowed)
        else:
            allowed[first:place] = _JOINS
            _narrow(allowed, place, _NOT_WORDS)
    elif kind == kinds.LAST_APOSTROPHE and letter_before(pretokens, place) == _S:
        if is_listed(listed, _S_KEY, CLITIC):  # The possessive of a plural.
            _join_words(pretokens, place - 1, place, allowed)
    else:
        last = longest_match(pretokens, contractions, place)
        if last >= place and _stands_apart(pretokens, place, last):
            # After a space comes the word that the contraction must have after it.
            last = last if pretokens.gaps[place] == kinds.NO_GAP else place
            _join_words(pretokens, place, last, allowed)
            if place:
                _narrow(allowed, place - 1, _ENDS_TOKEN)


@helper
def _has_host(
    pretokens: Pretokens, statistics: WordStatistics, listed: ListedWords, host: int, clitic: int
) -> bool:
    """Any word may have most clitics, but only some may have 'd or 'm."""
    key, letter = pretokens.keys[host], lower_case(first_character(pretokens, clitic))
    if letter != _D:
        return letter != _M or is_listed(listed, key, BEFORE_M)
    is_spaced = pretokens.gaps[clitic] == kinds.SPACE
    if is_spaced and is_listed(listed, pretokens.keys[clitic + 1], AFTER_D):
        return True
    return is_listed(listed, key, BEFORE_D) or usage_of(statistics, key) == NAME


@helper
def _stands_apart(pretokens: Pretokens, first: int, last: int) -> bool:
    """Whether these pre-tokens are no part of a longer word, as *im* is of *im.txt*."""
    before, after = kind_before(pretokens, first), kind_after(pretokens, last)
    if is_letters(pretokens.kinds[first]) and (is_number(before) or before in kinds.INNER_KINDS):
        return False
    if after in kinds.INNER_KINDS:
        return kind_after(pretokens, last + 1) == kinds.CLITIC
    return not (is_alphanumeric(after) or after == kinds.CLITIC)


@helper
def _join_words(pretokens: Pretokens, first: int, last: int, allowed: Bytes) -> None:
    """Make one token of several words. Whether it ends a sentence is left to the model."""
    allowed[first:last] = _JOINS
    _narrow(allowed, last, _ENDS_WORDS)
    if kind_after(pretokens, last) == kinds.INNER_HYPHEN:
        allowed[last + 1] = 1 << TOKEN


@helper
def keep_whole(pretokens: Pretokens, words: WholeWords, allowed: Bytes) -> None:
    """None of the words is split. Of two that overlap, the first wins."""
    first = 0
    while first < len(allowed):
        last = longest_match(pretokens, words, first)
        if last >= first:
            allowed[first:last] = _JOINS
            if last > first and kinds.IDEOGRAPH <= pretokens.kinds[first] <= kinds.KATAKANA:
                _narrow(allowed, last, _ENDS_TOKEN)  # Nothing else parts it from its neighbours.
                if first:
                    _narrow(allowed, first - 1, _ENDS_TOKEN)
            before = kind_before(pretokens, first)
            # The end of a longer token, as the t of don't is, says nothing of that token's words.
            if not (is_alphanumeric(before) or before in kinds.INNER_KINDS):
                _narrow(allowed, last, _NOT_WORDS)
        first = max(last, first) + 1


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
    """They are matched exactly."""
    return _indexed(_pretokens_of(words))


def lexicon_words(words: Iterable[str], vocabulary: Vocabulary) -> WholeWords:
    """They are matched `with_letter_keys`, and may have more capitals than they are listed with."""
    listed = {" ".join(word.split()) for word in words}
    # With both "no" and "no." listed, the stop is left to the model.
    kept = {word for word in listed if not (word[-1:] == "." and word[:-1] in listed)}
    cased = {form for word in kept for form in (*in_each_case(word), word.title())}
    # Capitals often go without their accents, but DU is the corpus's "du", and not "dû".
    bare = [*{_without_accents_on_capitals(form) for form in cased if not form.isascii()}]
    are_new = np.isin(word_keys(bare).folded, vocabulary.variant_sets.keys, invert=True)
    pretokens = _pretokens_of(cased.union(compress(bare, are_new)))
    size = len(pretokens.keys)
    return _indexed(with_letter_keys(pretokens, size, vocabulary.alphabet, new_spellings()))


def _without_accents_on_capitals(word: str) -> str:
    return "".join(normalize("NFD", char)[0] if char.isupper() else char for char in word)


def _pretokens_of(words: Iterable[str]) -> Pretokens:
    return find_pretokens(code_points("\n\n".join(sorted(words))))


def _indexed(pretokens: Pretokens) -> WholeWords:
    keys = np.empty(len(pretokens.keys), np.int64)
    openings = np.zeros(OPENING_MASK + 1, bool)
    _hash_beginnings(pretokens, keys, openings)
    firsts, beginnings = distinct(keys)
    are_words = np.zeros(len(firsts), bool)
    are_words[beginnings[pretokens.gaps == kinds.PARAGRAPH]] = True
    return WholeWords(build_index(keys[firsts]), are_words, openings)


@kernel
def _hash_beginnings(pretokens: Pretokens, keys: Ints, openings: Flags) -> None:
    key = SEED
    for place in range(len(keys)):
        if key == SEED:
            gap = pretokens.gaps[place]
            openings[_opening(pretokens, place, False)] |= gap != kinds.SPACE
            openings[_opening(pretokens, place, True)] |= gap != kinds.NO_GAP
        keys[place] = _with_pretoken(key, pretokens, place)
        key = (
            SEED
            if pretokens.gaps[place] == kinds.PARAGRAPH
            else _with_gap(keys[place], pretokens, place)
        )


@helper
def _opening(pretokens: Pretokens, place: int, spaced: bool) -> np.uint64:
    return np.uint64(home_of(pretokens.keys[np.uint64(place)], OPENING_MASK) ^ spaced)


@helper
def _with_pretoken(key: int, pretokens: Pretokens, place: int) -> int:
    kind = pretokens.kinds[place]
    if is_letters(kind) or kind == kinds.CLITIC:
        return mix(key, pretokens.keys[place])
    is_exact = is_number(kind)
    for char in pretokens.chars[pretokens.starts[place] : pretokens.ends[place]]:
        key = mix(key, int(char) if is_exact else plain(char))
    return key


@helper
def _with_gap(key: int, pretokens: Pretokens, place: int) -> int:
    return key if pretokens.gaps[place] == kinds.NO_GAP else mix(key, kinds.SPACE)


@helper
def longest_match(pretokens: Pretokens, words: WholeWords, first: int) -> int:
    """The last pre-token of the longest word that begins with the pre-token `first`, or MISSING."""
    if not words.openings[_opening(pretokens, first, pretokens.gaps[first] != kinds.NO_GAP)]:
        return MISSING
    key, last = SEED, MISSING
    for place in range(first, len(pretokens.gaps)):
        key = _with_pretoken(key, pretokens, place)
        beginning = find(words.beginnings, key)
        if beginning == MISSING:
            break
        last = place if words.are_words[beginning] else last
        if pretokens.gaps[place] == kinds.PARAGRAPH:
            break
        key = _with_gap(key, pretokens, place)
    return last
