"""Sentences as the ids of *word types*, so that each distinct word is worked out only once.

A type has three versions: its *form*, as it is written; that in *standard* characters; and its
*spelling*, which is what a model knows it by. See `normalising`.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import Annotated, NamedTuple

import numpy as np

from tagger.runtime.arrays import Array, Bytes, Chars, Ints, frozen, offsets
from tagger.runtime.hashing import NO_CHARACTER, SEED, home_of, mix
from tagger.runtime.kernels import helper, kernel, signed
from tagger.text.characters import DIGIT, NUL, code_points, kind_of, to_text
from tagger.text.normalising import (
    CLOSES_QUOTE,
    IS_RANGE,
    OPENS_QUOTE,
    USES,
    normalise,
    standard_characters,
)
from tagger.text.strings import SEPARATOR, Strings, split_terminated

WORD_TYPE = np.dtype(
    [
        ("key", "<i8"),  # The hash of its spelling.
        *((f"{version}_{edge}", "<u4") for version in ("form", "standard", "spelling")
          for edge in ("start", "end")),
        ("kinds", "<u4"),  # Of the characters in it.
        ("use", "<u4"),  # Of its marks. An opening quote and a closing one are two types.
    ]
)  # fmt: skip
WordTypes = Annotated[Array, WORD_TYPE]
_NO_FLAGS, _NO_SPANS = np.zeros(0, np.uint8), np.zeros(0, np.int64)
_STRAIGHT_QUOTE, _EN_DASH = map(ord, '"–')
_LAST_ASCII = 127


class Sentences(NamedTuple):
    """What decoding takes. Sentence `i` is `ids[bounds[i]:bounds[i + 1]]`, and may be empty."""

    ids: Ints  # [word] Its type.
    bounds: Ints
    types: WordTypes
    chars: Chars  # It begins with the forms, each followed by NUL.
    is_standard: bool  # Every form is in standard characters.

    def forms(self) -> list[str]:
        """[type]"""
        return split_terminated(self.chars, len(self.types))

    def strings(self, version: str) -> Strings:
        """[type] Its "form", "standard" or "spelling"."""
        starts, ends = (self.types[f"{version}_{edge}"] for edge in ("start", "end"))
        return Strings(self.chars, starts.astype(np.int64), ends.astype(np.int64))

    def spellings(self) -> Strings:
        """[word]"""
        return self.strings("spelling")[self.ids]


def intern(words: Strings, bounds: Ints) -> Sentences:
    size = int(words.lengths.sum()) + len(words)
    return intern_spans(*words.contiguous(), frozen(bounds, np.int64), _NO_FLAGS, size)


def intern_sentence(words: Sequence[str]) -> Sentences:
    return intern_terminated(code_points(join_tokens(words)), one_sentence(len(words)))


def intern_sentences(sentences: Sequence[Sequence[str]]) -> Sentences:
    bounds = offsets(np.fromiter(map(len, sentences), np.int64, len(sentences)))
    with suppress(TypeError):
        text = SEPARATOR.join(map(SEPARATOR.join, sentences)) + SEPARATOR
        if text.count(SEPARATOR) == bounds[-1]:
            return intern_terminated(code_points(text), bounds)
    text = join_tokens(list(chain.from_iterable(sentences)))
    return intern_terminated(code_points(text), bounds)


def intern_terminated(text: Chars, bounds: Ints) -> Sentences:
    """`text` has NUL after each word, and nowhere else."""
    return intern_spans(text, _NO_SPANS, _NO_SPANS, bounds, _NO_FLAGS, len(text))


def intern_spans(
    text: Chars, starts: Ints, ends: Ints, bounds: Ints, flags: Bytes, size: int
) -> Sentences:
    """`size` is at least the words' total length, plus one for each.

    `flags` are the words', if a tokeniser has found how their marks are used; or else empty.
    """
    count = bounds.item(-1)
    ids, types = np.empty(count, np.int64), np.empty(count, WORD_TYPE)
    chars = np.empty(2 * size + 3 * count + 1, np.uint32)
    found = _intern(text, starts, ends, flags, bounds, ids, types, chars)
    if found >= 0:
        return Sentences(ids, bounds, types[:found], chars, True)
    types = types[:-found]
    forms = to_text(chars[: types["form_end"].item(-1) + 1])
    standard = standard_characters(forms)
    first = 0 if standard == forms else len(forms)
    if first:
        room = np.empty(len(standard), np.uint32)
        chars = np.concatenate([chars[:first], code_points(standard), room])
    _normalise_standard(types, chars, first, first + len(standard))
    return Sentences(ids, bounds, types, chars, not first)


def spellings(tokens: Sequence[str], bounds: Ints | None = None) -> list[str]:
    """The spelling of each token. Without sentence `bounds`, each stands alone."""
    bounds = np.arange(len(tokens) + 1) if bounds is None else frozen(bounds, np.int64)
    sentences = intern_terminated(code_points(join_tokens(tokens)), bounds)
    return [*map(sentences.strings("spelling").tolist().__getitem__, sentences.ids.tolist())]


def join_tokens(tokens: Sequence[str]) -> str:
    """The tokens with SEPARATOR after each and nowhere else."""
    try:
        text = SEPARATOR.join(tokens)
    except TypeError:
        stray = next(token for token in tokens if not isinstance(token, str))
        raise TypeError(f"a token must be a string, not {stray!r}") from None
    if text.count(SEPARATOR) >= len(tokens):
        return "".join(token.replace(SEPARATOR, " ") + SEPARATOR for token in tokens)
    return text + SEPARATOR


@lru_cache(maxsize=256)
def one_sentence(length: int) -> Ints:
    """Its bounds."""
    return frozen([0, length], np.int64)


@kernel
def _intern(
    text: Chars,
    starts: Ints,
    ends: Ints,
    flags: Bytes,
    bounds: Ints,
    ids: Ints,
    types: WordTypes,
    chars: Chars,
) -> int:
    """Fill in `ids`, `types` and `chars`. With no `starts`, a NUL follows each word of `text`.

    Returns the number of types. That is negated if any is not ASCII: their spellings must then
    wait for `standard_characters`.
    """
    size = 1
    while size <= len(ids) * 5 // 4:
        size *= 2
    # The end of `chars` is lent to the hash table, which has fewer than three slots for each word.
    slots = chars[len(chars) - size :]
    slots[:] = 0
    count, size, widest, start, end = 0, 0, 0, 0, -1
    for sentence in range(len(bounds) - 1):
        first, last, is_quoting = bounds[sentence], bounds[sentence + 1] - 1, False
        for word in range(first, last + 1):
            start, limit = (starts[word], ends[word]) if len(starts) else (end + 1, len(text))
            end, key = start, SEED
            while end < limit and text[np.uint64(end)] != NUL:
                char = text[np.uint64(end)]
                chars[np.uint64(size + end - start)], key = char, mix(key, char)
                end, widest = end + 1, widest | char
            use = flags[word] & USES if len(flags) else 0
            mark = chars[size] if end - start == 1 else NUL
            if mark == _STRAIGHT_QUOTE and not use:
                is_quoting = not is_quoting and word < last
                use = OPENS_QUOTE if is_quoting else CLOSES_QUOTE
            elif mark == _EN_DASH and word > first and _is_number(types[ids[word - 1]], chars):
                use = IS_RANGE
            key = mix(key, NO_CHARACTER | use)
            slot = _slot_of(key, types, slots)
            if not slots[slot]:
                new, count, slots[slot] = types[count], count + 1, count + 1
                new["key"], new["use"], new["form_start"] = key, use, size
                size += end - start + 1
                new["form_end"], chars[size - 1] = size - 1, NUL
            ids[word] = signed(slots[slot]) - 1
    if widest > _LAST_ASCII:
        return -count
    _normalise_types(types[:count], chars, 0, size)
    return count


@helper
def _slot_of(key: int, types: WordTypes, slots: Chars) -> int:
    """By linear probing. A slot holds one more than a type's id, or 0 if it is free."""
    slot = home_of(key, len(slots) - 1)
    while slots[np.uint64(slot)] and types[np.uint32(slots[np.uint64(slot)] - 1)]["key"] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return signed(slot)


@helper
def _is_number(word_type: Array, chars: Chars) -> bool:
    kinds = 0
    for char in chars[word_type["form_start"] : word_type["form_end"]]:
        kinds |= kind_of(char)
    return kinds == DIGIT


@kernel
def _normalise_standard(types: WordTypes, chars: Chars, start: int, end: int) -> None:
    _normalise_types(types, chars, start, end)


@helper
def _normalise_types(types: WordTypes, chars: Chars, start: int, size: int) -> None:
    """`chars[start:size]` are the types in standard characters. Their spellings go after."""
    are_forms = start == 0
    for word_type in types:
        end = signed(word_type["form_end"]) if are_forms else start
        while chars[np.uint64(end)] != NUL:
            end += 1
        length, key, kinds = normalise(chars[start:end], word_type["use"], chars[size:])
        word_type["key"], word_type["kinds"] = key, kinds
        word_type["standard_start"], word_type["standard_end"] = start, end
        word_type["spelling_start"], word_type["spelling_end"] = size, size + length
        start, size = end + 1, size + length
