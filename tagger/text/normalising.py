"""Normalisation: the *spelling* under which a word is counted and looked up. Users never see it.

Typographic variants become one spelling. Addresses and numbers become their class, which helps
with unseen ones and keeps people's details out of model files.
"""

import unicodedata

from tagger.runtime.arrays import Chars, frozen, offsets
from tagger.runtime.hashing import SEED, hash_span, hash_text, mix
from tagger.runtime.kernels import helper
from tagger.text.addresses import MAIL, NO_ADDRESS, address_at
from tagger.text.characters import DIGIT, INVISIBLE, LETTER, SYMBOL, code_points, kind_of

URL, EMAIL, EMOJI, BULLET = "<url>", "<@>", "☺", "*"
OPENING_QUOTE, CLOSING_QUOTE = "“", "”"
APOSTROPHES = "’ʼ´"
BULLETS = "•‣⁃∙▪■□●○◦►▶➢➤✓✔"

CHARACTER_SPELLINGS = {
    **dict.fromkeys(APOSTROPHES, "'"),
    **dict.fromkeys("‐‑−", "-"),
    **dict.fromkeys(f"\xad\u200b\ufe0f\ufeff{INVISIBLE}", ""),
    "׳": "'",  # Hebrew's geresh and gershayim, for which most corpora have the ASCII marks.
    "״": '"',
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


# What the context shows of a mark in a word, which may be any of these bits.
OPENS_QUOTE, CLOSES_QUOTE = 1, 2
HAS_APOSTROPHE = 4  # It is typed as ` or ‘.
IS_RANGE = 8  # The dash of 1914–18.
USES = OPENS_QUOTE | CLOSES_QUOTE | HAS_APOSTROPHE | IS_RANGE

_REPLACEMENTS = [*TOKEN_SPELLINGS.values(), URL, EMAIL, EMOJI]
_AS_URL, _AS_EMAIL, _AS_EMOJI = range(len(TOKEN_SPELLINGS), len(_REPLACEMENTS))
_AS_WRITTEN = -1
_REPLACEMENT_CHARS = code_points("".join(_REPLACEMENTS))
_REPLACEMENT_BOUNDS = frozen(offsets([*map(len, _REPLACEMENTS)]))
_VARIANT_KEYS = frozen([*map(hash_text, TOKEN_SPELLINGS)])
_STRAIGHT, _OPENING, _CLOSING = map(ord, f'"{OPENING_QUOTE}{CLOSING_QUOTE}')
_APOSTROPHE, _BACKTICK, _TURNED, _BACKSLASH, _ZERO, _HYPHEN = map(ord, "'`‘\\0-")


def standard_characters(text: str) -> str:
    """The first step: Unicode's NFC, and one character for each set of look-alikes."""
    if text.isascii():
        return text
    for variant, standard in CHARACTER_SPELLINGS.items():
        if variant in text:
            text = text.replace(variant, standard)
    return unicodedata.normalize("NFC", text)


@helper
def normalise(word: Chars, use: int, spelling: Chars) -> tuple[int, int, int]:
    """Write the spelling of a word in standard characters. It is longer by one at the most.

    Returns its length, its hash, and the kinds of character in it.
    """
    size, kinds, key = len(word), 0, SEED
    for place in range(size):
        char = _as_used(word[place], use, size) if use else int(word[place])
        spelling[place], kinds, key = char, kinds | kind_of(char), mix(key, char)
    if not kinds & (DIGIT | SYMBOL):
        return size, key, kinds
    replacement = _class_of(spelling, size, kinds, key) if kinds & SYMBOL else _AS_WRITTEN
    if replacement != _AS_WRITTEN:
        first, kinds = _REPLACEMENT_BOUNDS[replacement], SYMBOL
        size = _REPLACEMENT_BOUNDS[replacement + 1] - first
        for place in range(size):
            spelling[place] = _REPLACEMENT_CHARS[first + place]
    elif size > 1:
        size = 0
        for char in spelling[: len(word)]:
            spelling[size] = _ZERO if kind_of(char) == DIGIT else char
            size += char != _BACKSLASH  # The Penn Treebank escapes some marks with it.
    return size, hash_span(SEED, spelling, 0, size), kinds


@helper
def _as_used(char: int, use: int, length: int) -> int:
    if char == _STRAIGHT and use & (OPENS_QUOTE | CLOSES_QUOTE):
        return _OPENING if use & OPENS_QUOTE else _CLOSING
    if (char == _BACKTICK or char == _TURNED) and use & HAS_APOSTROPHE:
        return _APOSTROPHE
    if char == _APOSTROPHE and use & OPENS_QUOTE and length == 1:
        return _BACKTICK
    return _HYPHEN if use & IS_RANGE else int(char)


@helper
def _class_of(chars: Chars, size: int, kinds: int, key: int) -> int:
    """Which of _REPLACEMENTS spells a word that holds a symbol."""
    for variant in range(len(_VARIANT_KEYS)):
        if _VARIANT_KEYS[variant] == key:
            return variant
    for first, last in EMOJI_RANGES:
        if first <= chars[0] <= last:
            return _AS_EMOJI
    for position in range(size - 2 if kinds & LETTER else 0):
        if position == 0 or kind_of(chars[position - 1]) == SYMBOL:
            kind, _ = address_at(chars, position, size)
            if kind != NO_ADDRESS:
                return _AS_EMAIL if kind == MAIL else _AS_URL
    return _AS_WRITTEN
