"""Text as arrays of code points, and what kernels need to know about a character."""

import codecs
import unicodedata

import numpy as np

from tagger.runtime.arrays import Chars, Flags, frozen
from tagger.runtime.kernels import helper, signed

# Kinds of character. They are bits, so that those of a token can be gathered in one number.
SPACE, UPPER, LOWER, UNCASED, DIGIT, SYMBOL = 1, 2, 4, 8, 16, 32
LETTER = UPPER | LOWER | UNCASED

NUL, TAB, NEWLINE, RETURN = 0, 9, 10, 13
# Format characters that are no part of a spelling: direction marks, the word joiner and the like.
INVISIBLE_RANGES = (0x61C, 0x61C), (0x200E, 0x200F), (0x202A, 0x202E), (0x2060, 0x206F)
INVISIBLE = "".join(
    chr(code) for first, last in INVISIBLE_RANGES for code in range(first, last + 1)
)
CASED_END = 0x2000  # Latin, Greek, Cyrillic, Armenian and Georgian all lie below.
LAST_KIND = 0xFFFF  # Stands for everything above it too.
_CAPITAL_SIGMA, SIGMA, FINAL_SIGMA = map(ord, "Σσς")
_CODE_POINT = np.dtype(np.uint32)


def code_points(text: str) -> Chars:
    return np.frombuffer(codecs.utf_32_le_encode(text, "surrogatepass")[0], _CODE_POINT)


def to_text(chars: Chars) -> str:
    return codecs.utf_32_le_decode(chars.data, "surrogatepass", True)[0]


def _tables() -> tuple[Chars, Chars, Chars]:
    characters = np.arange(LAST_KIND + 1, dtype=np.uint32).view("U1")
    kinds = np.full(len(characters), SYMBOL, np.uint8)
    kinds[np.strings.isalpha(characters)] = UNCASED
    # Vowel signs and accents are parts of words, though Python does not call them letters.
    marks = [code for code in range(0x300, 0x1E00) if unicodedata.category(chr(code))[0] == "M"]
    kinds[marks] = UNCASED
    kinds[np.strings.isdecimal(characters)] = DIGIT
    kinds[np.strings.isspace(characters)] = SPACE
    kinds[[*range(32), 127, 0x200B, 0xFEFF]] = SPACE  # Controls and zero-width spaces.
    lower, upper = np.arange(CASED_END, dtype=np.uint16), np.arange(CASED_END, dtype=np.uint16)
    kinds[:CASED_END][np.strings.islower(characters[:CASED_END])] = LOWER
    for code in np.flatnonzero(np.strings.isupper(characters[:CASED_END])).tolist()[::-1]:
        kinds[code] = UPPER
        small = ord(chr(code).lower()[0])
        if small < CASED_END:
            lower[code], upper[small] = small, code
    return frozen(kinds), frozen(lower), frozen(upper)


KINDS, TO_LOWER, TO_UPPER = _tables()


@helper
def kind_of(char: int) -> int:
    return signed(KINDS[min(np.uint32(char), np.uint32(LAST_KIND))])


@helper
def lower_case(char: int) -> int:
    return int(TO_LOWER[char]) if char < CASED_END else char


@helper
def lower_case_at(word: Chars, place: int) -> int:
    """Greek's sigma has another small letter at the end of a word."""
    is_final = word[place] == _CAPITAL_SIGMA and 0 < place == len(word) - 1
    return FINAL_SIGMA if is_final else signed(lower_case(word[place]))


@helper
def upper_case(char: int) -> int:
    return int(TO_UPPER[char]) if char < CASED_END else char


def is_space(chars: Chars) -> Flags:
    return np.equal(KINDS.take(chars, mode="clip"), SPACE)
