"""Characters as letters with marks on them, and which of them a corpus writes.

A word's *letters* are what is left without case, accents, compatibility forms, invisible
characters and the differences between look-alikes. They are the key to its other spellings.
"""

import sys
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import Annotated, NamedTuple

import numpy as np

from tagger.runtime.arrays import Array, Chars, Floats, Ints, frozen, offsets, sum_by_index
from tagger.runtime.kernels import helper, signed
from tagger.text.characters import FINAL_SIGMA, SIGMA, code_points, lower_case
from tagger.text.strings import Strings

MOST_LETTERS = 3  # Of one character, as in the ligature ffi.
# Where Unicode has letters with marks, presentation forms, and the "fonts" of social media.
BLOCKS = range(0x80, 0x2190), range(0xFB00, 0x10000), range(0x1D400, 0x1D7CC)
FULL_WIDTH = range(0xFF01, 0xFF5F)
ORDINALS = "ªº"  # They are more often typed for a degree sign than meant as letters.
STROKE, DOTLESS = "\u0335", "\u0307"
# What Unicode's decompositions leave out.
LOOK_ALIKES = {
    **dict.fromkeys("يى", "ی"),
    "ك": "ک",
    "ة": "ه" + STROKE,
    "ٱ": "ا",
    "ـ": "",
    "ı": "i" + DOTLESS,
    "ø": "o" + STROKE,
    "ł": "l" + STROKE,
    "æ": "ae",
    "œ": "oe",
    **dict.fromkeys("đð", "d" + STROKE),
    "\u0327": "\u0326",  # The cedilla and the comma below.
}
# These combining classes are parts of the script: kana's voicing, the virama, Thai's vowels.
SCRIPT_CLASSES = {8, 9, *range(84, 133)}
STAND_INS = "ji", "vu"  # Some editions of Latin write the second letter for both.
MARK_BITS = 61
# A mark belongs to a corpus's spelling if it occurs this often for each word.
USUAL_ACCENT, USUAL_SEPARATE_MARK = 0.001, 0.005
USUAL_LOOK_ALIKE, USUAL_LETTER = 0.05, 0.003  # Against its commonest look-alike; its stand-in.
_A, _E, _O, _U, _Y = map(ord, "aeouy")


def _bits(marks: str) -> int:
    return sum({1 << ord(mark) % MARK_BITS for mark in marks})


LENGTH_MARKS = _bits("\u0304\u0306")  # The macron and the breve of textbooks.
type CharMatrix = Annotated[Array, np.uint32, 2]


class Alphabet(NamedTuple):
    rows: Annotated[Array, np.uint16]  # [character] It is 0 for one that is just a letter.
    letters: CharMatrix  # [row] In lower case, and padded with zeros. A separate mark has none.
    marks: Ints  # [row] A bit for each mark that is on the letter.
    substitutes: CharMatrix  # [row] What the corpus would write for it.
    stand_ins: CharMatrix  # Each letter that the corpus does without, and the one that it uses.
    usual_marks: int


class Decomposed(NamedTuple):
    """Room for a word."""

    letters: Chars
    marks: Ints  # [letter]


def new_decomposed(characters: int) -> Decomposed:
    size = MOST_LETTERS * characters
    return Decomposed(np.empty(size, np.uint32), np.empty(size, np.int64))


def alphabet_of(words: Strings, counts: Floats) -> Alphabet:
    """`words` lie end to end, and `counts` is [word]."""
    per_word = sum_by_index(words.chars, np.repeat(counts / counts.sum(), words.lengths))
    rates, marks = Counter[str](), Counter[int]()
    for code in np.flatnonzero(per_word).tolist():
        rates[chr(code).lower()[0]] += per_word[code]
    parts = _decompositions()
    alike: dict[tuple[str, int], list[str]] = {}
    for char, rate in rates.most_common():
        letters, bits = parts.get(char, (char, 0))
        alike.setdefault((letters, bits), []).append(char)
        marks.update({1 << bit: rate for bit in range(bits.bit_length()) if bits >> bit & 1})
    usual = [
        char
        for (letters, _), chars in alike.items()
        for char in chars
        if rates[char] >= (USUAL_LOOK_ALIKE * rates[chars[0]] if letters else USUAL_SEPARATE_MARK)
        and (char in parts or len(chars) > 1)
    ]
    return _alphabet(
        "".join(usual),
        sum(bit for bit, rate in marks.items() if rate >= USUAL_ACCENT),
        tuple(pair for pair in STAND_INS if rates[pair[0]] < USUAL_LETTER * rates[pair[1]]),
    )


@lru_cache(maxsize=4)
def _alphabet(usual: str, usual_marks: int, stand_ins: tuple[str, ...]) -> Alphabet:
    """Among look-alikes, `usual` has the commonest first."""
    parts = _decompositions()
    written = {parts.get(char, (char, 0)): char for char in reversed(usual)}

    def substitute(char: str) -> str:
        (letters, marks), small = parts[char], char.lower()[0]
        if not letters:
            return char if char in usual else ""
        if (small in usual and not marks & ~usual_marks) or small in "ßæœ":
            return char
        found = written.get((letters, marks & usual_marks), letters)
        if found == letters and marks & usual_marks:  # The corpus has its mark, on other letters.
            return char
        return found.capitalize() if unicodedata.normalize("NFKC", char)[0].isupper() else found

    codes = code_points("".join(parts))
    rows = np.zeros(codes.max() + 2, np.uint16)
    rows[codes] = 1 + np.arange(len(codes))
    return Alphabet(
        rows,
        _padded(["", *(letters for letters, _ in parts.values())], MOST_LETTERS),
        frozen([0, *(marks for _, marks in parts.values())], np.int64),
        _padded(["", *map(substitute, parts)], MOST_LETTERS),
        _padded(stand_ins, 2),
        usual_marks,
    )


def any_alphabet() -> Alphabet:
    """For finding words' letters, which do not depend on a corpus."""
    return _alphabet("", 0, ())


def _padded(texts: Sequence[str], width: int) -> CharMatrix:
    return frozen(np.array(texts, f"U{width}").view(np.uint32).reshape(-1, width))


# It leaves every character as it is.
NO_ALPHABET = Alphabet(
    frozen([0], np.uint16),
    _padded([""], MOST_LETTERS),
    offsets([]),
    _padded([""], MOST_LETTERS),
    _padded([], 2),
    0,
)


@cache
def _decompositions() -> dict[str, tuple[str, int]]:
    """The letters and the marks of each character that is not just a letter."""
    parts, look_alikes = {}, str.maketrans(LOOK_ALIKES)
    for char in map(chr, chain(*BLOCKS)):
        category = unicodedata.category(char)
        if category == "Cf":
            parts[char] = "", 0
        elif (category[0] in "LM" and char not in ORDINALS) or ord(char) in FULL_WIDTH:
            text = unicodedata.normalize("NFKD", char)
            marks = "".join(filter(_is_mark, text))  # Folding case makes a letter of one mark.
            text = "".join(each for each in text if not _is_mark(each))
            text = (text.casefold() + marks).translate(look_alikes)
            marks = "".join(filter(_is_mark, text))
            letters = unicodedata.normalize("NFC", text.translate(dict.fromkeys(map(ord, marks))))
            is_plain = letters == chr(lower_case(ord(char)))
            if not is_plain and len(letters) <= MOST_LETTERS and " " not in letters:
                parts[char] = letters, _bits(marks) if letters else 0
    return parts


def _is_mark(char: str) -> bool:
    return unicodedata.combining(char) not in (0, *SCRIPT_CLASSES)


@helper
def row_of(alphabet: Alphabet, char: int) -> int:
    return signed(alphabet.rows[min(np.uint64(char), np.uint64(len(alphabet.rows) - 1))])


@helper
def letter_of(alphabet: Alphabet, char: int, place: int) -> int:
    """One of a character's letters, or 0 if it has no more."""
    row = row_of(alphabet, char)
    if row:
        return signed(alphabet.letters[row, place])
    return 0 if place else signed(lower_case(char))


@helper
def decompose(alphabet: Alphabet, word: Chars, out: Decomposed) -> int:
    """Write a word's letters and their marks, and return how many there are."""
    (letters, marks), size = out, 0
    for char in word:
        row = row_of(alphabet, char)
        for place in range(MOST_LETTERS if row else 1):
            letters[size], marks[size] = letter_of(alphabet, char, place), alphabet.marks[row]
            size += letters[size] != 0
    for place in range(1, size):
        # Vietnamese puts a tone on either vowel of oa, oe and uy.
        before, letter = letters[place - 1], letters[place]
        if marks[place - 1] and (
            (before == _O and (letter == _A or letter == _E)) or (before == _U and letter == _Y)
        ):
            marks[place], marks[place - 1] = marks[place] | marks[place - 1], 0
    return size


@helper
def substitute(alphabet: Alphabet, word: Chars, out: Chars) -> int:
    """Write the word in the characters that the corpus uses, and return its length."""
    size = 0
    for char in word:
        row = row_of(alphabet, char)
        for place in range(MOST_LETTERS if row else 1):
            out[size] = alphabet.substitutes[row, place] if row else char
            size += out[size] != 0
    if size > 1 and out[size - 1] == SIGMA and row_of(alphabet, FINAL_SIGMA):
        out[size - 1] = alphabet.substitutes[row_of(alphabet, FINAL_SIGMA), 0]
    return size


@helper
def has_foreign_accent(alphabet: Alphabet, word: Chars) -> bool:
    """Whether it has one that the corpus lacks and that is no aid to reading, as in "café"."""
    marks = 0
    for char in word:
        marks |= alphabet.marks[row_of(alphabet, char)]
    return marks & ~alphabet.usual_marks & ~LENGTH_MARKS != 0


def is_sound(alphabet: Alphabet) -> bool:
    shape = len(alphabet.marks), MOST_LETTERS
    tables = alphabet.letters, alphabet.substitutes, alphabet.stand_ins
    return bool(
        alphabet.rows.max() < len(alphabet.marks)
        and alphabet.rows[-1] == 0
        and alphabet.letters.shape == alphabet.substitutes.shape == shape
        and alphabet.stand_ins.shape[1] == 2
        and max(table.max(initial=0) for table in tables) <= sys.maxunicode
    )
