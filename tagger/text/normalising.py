"""The spelling under which a token is counted and looked up. Users never see it.

Typographic variants become one spelling. Addresses and numbers become their class, which helps
with unseen ones and keeps people's details out of model files.
"""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagger.runtime.arrays import Bytes, Chars, Ints, frozen, offsets
from tagger.runtime.hashing import SEED, hash_span, hash_text, mix
from tagger.runtime.kernels import helper, kernel
from tagger.text.addresses import MAIL, NO_ADDRESS, address_at
from tagger.text.characters import DIGIT, LETTER, NUL, SYMBOL, code_points, kind_of
from tagger.text.strings import SEPARATOR, Strings

URL, EMAIL, EMOJI, BULLET = "<url>", "<@>", "☺", "*"
OPENING_QUOTE, CLOSING_QUOTE = "“", "”"
APOSTROPHES = "’ʼ´"
BULLETS = "•‣⁃∙▪■□●○◦►▶➢➤✓✔"

CHARACTER_SPELLINGS = {
    **dict.fromkeys(APOSTROPHES, "'"),
    **dict.fromkeys("‐‑−", "-"),
    **dict.fromkeys("\xad\u200b\ufe0f\ufeff", ""),
    "\xa0": " ",
    "…": "...",
    "ﬀ": "ff",
    "ﬁ": "fi",
    "ﬂ": "fl",
    "ﬃ": "ffi",
}
TOKEN_SPELLINGS = {
    "``": OPENING_QUOTE,
    "''": CLOSING_QUOTE,
    "‘": "`",
    **dict.fromkeys(["―", "–"], "—"),
    **dict.fromkeys([*BULLETS, "·"], BULLET),
    **{f"&{name};": char for name, char in {"amp": "&", "lt": "<", "gt": ">", "#39": "'"}.items()},
    **dict.fromkeys(["<3", "</3", "&lt;3", "&lt;/3"], EMOJI),
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
}
EMOJI_RANGES = (0x231A, 0x231B), (0x23E9, 0x23FA), (0x2600, 0x2BFF), (0x1F000, 0x1FAFF)


_TEXTS = [*TOKEN_SPELLINGS.values(), URL, EMAIL, EMOJI, OPENING_QUOTE, CLOSING_QUOTE, "-"]
_AS_URL, _AS_EMAIL, _AS_EMOJI, _AS_OPENING, _AS_CLOSING, _AS_HYPHEN = range(
    len(TOKEN_SPELLINGS), len(_TEXTS)
)
_AS_WRITTEN = -1
_TEXT_CHARS = code_points("".join(_TEXTS))
_TEXT_BOUNDS = frozen(offsets([len(text) for text in _TEXTS]))
_VARIANT_KEYS = frozen([hash_text(variant) for variant in TOKEN_SPELLINGS])
_QUOTE, _BACKSLASH, _ZERO, _EN_DASH, _FULL_STOP, _COMMA = map(ord, '"\\0–.,')


class Spellings(NamedTuple):
    chars: Chars  # With NUL after each token.
    starts: Ints  # [token + 1]
    kinds: Bytes  # [token] The kinds of character in it.
    keys: Ints  # [token] Its hash.


def new_spellings(characters: int, tokens: int) -> Spellings:
    chars = np.empty(2 * characters, np.uint32)  # A token grows by one at the most.
    starts, keys = np.empty((2, tokens + 1), np.int64)
    return Spellings(chars, starts, np.empty(tokens, np.uint8), keys)


def join_tokens(tokens: Sequence[str]) -> str:
    """The tokens with SEPARATOR after each and nowhere else, as kernels take them."""
    try:
        text = SEPARATOR.join(tokens)
    except TypeError:
        stray = next(token for token in tokens if not isinstance(token, str))
        raise TypeError(f"a token must be a string, not {stray!r}") from None
    if text.count(SEPARATOR) >= len(tokens):
        return "".join(token.replace(SEPARATOR, " ") + SEPARATOR for token in tokens)
    return text + SEPARATOR


def join_sentences(sentences: Sequence[Sequence[str]], tokens: int) -> str:
    """As `join_tokens` for all their `tokens` tokens."""
    with suppress(TypeError):
        text = SEPARATOR.join(map(SEPARATOR.join, sentences)) + SEPARATOR
        if text.count(SEPARATOR) == tokens:
            return text
    return join_tokens(list(chain.from_iterable(sentences)))


def standard_characters(text: str) -> str:
    if text.isascii():
        return text
    for variant, standard in CHARACTER_SPELLINGS.items():
        text = text.replace(variant, standard)
    return unicodedata.normalize("NFC", text)


def spellings(tokens: Sequence[str], bounds: Ints | None = None) -> list[str]:
    """The look-up spelling of each token. Without sentence `bounds`, each stands alone."""
    return normalised(
        join_tokens(tokens), np.arange(len(tokens) + 1) if bounds is None else bounds
    ).tolist()


def normalised(text: str, bounds: Ints) -> Strings:
    """The look-up spellings of tokens that are as `join_tokens` gives them."""
    chars = code_points(standard_characters(text))
    own = new_spellings(len(chars), int(bounds[-1]))
    own.starts[0] = 0
    _respell_all(chars, frozen(bounds, np.int64), own)
    return Strings(own.chars, own.starts[:-1], own.starts[1:] - 1)


@kernel
def _respell_all(chars: Chars, bounds: Ints, spellings: Spellings) -> None:
    start = 0
    for sentence in range(len(bounds) - 1):
        start = normalise_sentence(chars, start, bounds[sentence], bounds[sentence + 1], spellings)


@helper
def normalise_sentence(
    chars: Chars, start: int, first: int, last: int, spellings: Spellings
) -> int:
    """Respell the sentence at `chars[start:]` as the tokens `first:last`. Returns where it ends."""
    output, starts, all_kinds, keys = spellings
    size, quote_is_open, after_number = starts[first], False, False
    for token in range(first, last):
        end, kinds, key = start, 0, SEED
        while chars[np.uint64(end)] != NUL:
            char = chars[np.uint64(end)]
            kinds, key = kinds | kind_of(char), mix(key, char)
            output[np.uint64(size + end - start)] = char
            end += 1
        mark, spelling = chars[start] if end - start == 1 else NUL, _AS_WRITTEN
        if mark == _FULL_STOP or mark == _COMMA:
            kinds = 0  # Too common to be worth the tests below.
        elif mark == _QUOTE:
            closes = quote_is_open or token == last - 1
            spelling, quote_is_open = _AS_CLOSING if closes else _AS_OPENING, not closes
        elif mark == _EN_DASH and after_number:
            spelling = _AS_HYPHEN  # A range, as in 1914–18.
        elif kinds & SYMBOL:
            spelling = _class_of(chars, start, end, kinds, key)
        if spelling != _AS_WRITTEN:
            for char in _TEXT_CHARS[_TEXT_BOUNDS[spelling] : _TEXT_BOUNDS[spelling + 1]]:
                output[size] = char
                size += 1
            key = hash_span(SEED, output, starts[token], size)
        elif kinds & (DIGIT | SYMBOL) and end - start > 1:
            for char in chars[start:end]:
                if char != _BACKSLASH:  # The Penn Treebank's escape.
                    output[size] = _ZERO if kind_of(char) == DIGIT else char
                    size += 1
            key = hash_span(SEED, output, starts[token], size)
        else:
            size += end - start
        output[size], keys[token] = NUL, key
        size += 1
        starts[token + 1], all_kinds[token] = size, kinds if spelling == _AS_WRITTEN else SYMBOL
        start, after_number = end + 1, kinds == DIGIT
    return start


@helper
def _class_of(chars: Chars, start: int, end: int, kinds: int, key: int) -> int:
    """Which of _TEXTS spells this token, which holds a symbol."""
    for variant in range(len(_VARIANT_KEYS)):
        if _VARIANT_KEYS[variant] == key:
            return variant
    for first, last in EMOJI_RANGES:
        if first <= chars[start] <= last:
            return _AS_EMOJI
    if not kinds & LETTER:
        return _AS_WRITTEN
    for position in range(start, end - 2):
        if position == start or kind_of(chars[position - 1]) == SYMBOL:
            kind, _ = address_at(chars, position, end)
            if kind != NO_ADDRESS:
                return _AS_EMAIL if kind == MAIL else _AS_URL
    return _AS_WRITTEN
