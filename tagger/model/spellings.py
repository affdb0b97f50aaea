"""The known words that a word may be another spelling of: *ΟΔΟΣ* of *οδός*, *weiss* of *weiß*.

First it is put into the corpus's characters. Then it stands for each known word with the same
letters, provided that it adds no accent to that word, and leaves one off only where people do.
"""

from typing import NamedTuple

import numpy as np

from tagger.model.dictionary import Dictionary, has_words
from tagger.model.vocabulary import Vocabulary, count_in_any_case, hash_folded
from tagger.runtime.arrays import Chars, Ints
from tagger.runtime.hashing import MISSING, SEED, find, hash_span
from tagger.runtime.kernels import helper
from tagger.text.alphabet import (
    MOST_LETTERS,
    Alphabet,
    CharMatrix,
    Decomposed,
    decompose,
    new_decomposed,
    substitute,
)
from tagger.text.automaton import LONGEST_WORD, Matches, find_words, new_matches
from tagger.text.characters import LOWER, UPPER, kind_of, lower_case, upper_case

MOST_SPELLINGS = 4
LONGEST_SPELLING = MOST_LETTERS * LONGEST_WORD
COMMON_COUNT = 10  # Such a word with its accents left off is likelier than a new word is.
NO_CAPITAL, ONE_CAPITAL, ALL_CAPITALS = range(3)
# How a typed word differs from a known one with its letters.
ALIKE, LACKS_ACCENTS, UNLIKE = range(3)


class Spellings(NamedTuple):
    """The spellings of one word, and the working space for finding them."""

    words: CharMatrix  # [spelling, character]
    lengths: Ints  # [spelling]
    keys: Ints  # [spelling] Its hash in lower case.
    typed: Decomposed
    known: Decomposed
    matches: Matches


def new_spellings() -> Spellings:
    words = np.empty((MOST_SPELLINGS, LONGEST_SPELLING), np.uint32)
    lengths, keys = np.empty((2, MOST_SPELLINGS), np.int64)
    room = new_decomposed(LONGEST_WORD), new_decomposed(LONGEST_SPELLING), new_matches()
    return Spellings(words, lengths, keys, *room)


@helper
def list_spellings(
    vocabulary: Vocabulary, dictionary: Dictionary, typed: Chars, out: Spellings
) -> range:
    """Fill in the spellings of a word, and return their rows.

    Row 0 is the word itself, in the corpus's characters. It is left out if it is unknown, and is
    surely one of the others. There are no rows if it is too long, or if the model has no alphabet.
    """
    if len(typed) > LONGEST_WORD or len(vocabulary.alphabet.rows) == 1:
        return range(0)
    alphabet, matches, word = vocabulary.alphabet, out.matches, out.words[0]
    size = substitute(alphabet, typed, word)
    key = hash_span(SEED, typed, 0, len(typed))
    is_changed = hash_span(SEED, word, 0, size) != key
    if is_changed and (not 0 < size <= LONGEST_WORD or find(vocabulary.words, key) != MISSING):
        size, is_changed = copy_word(typed, word), False
    out.lengths[0], out.keys[0] = size, hash_folded(SEED, word[:size])
    capitals = capitals_of(word[:size])
    letters = out.typed.letters[: find_letters(alphabet, word[:size], out)]
    found = find_words(vocabulary.marked_words, alphabet, letters, matches)
    asks_dictionary = has_words(dictionary) and (capitals != NO_CAPITAL or is_changed)
    if not (found or asks_dictionary) and hash_folded(SEED, letters) == out.keys[0]:
        return range(1)  # As for most words, so the vocabulary need not be read.
    is_known = find(vocabulary.variant_sets, out.keys[0]) != MISSING
    if is_known and capitals == NO_CAPITAL:
        return range(1)

    # A mark that the corpus hardly uses still tells its known words apart: rose and rosé.
    count, is_sure, marks = 1, False, -1 if is_known else alphabet.usual_marks
    # Where many words have the same letters, one more is likelier than accents left off.
    may_lack_accents = not is_known and _are_one_word(matches, found)
    for match in range(-1, found):  # The first is the word that is just these letters.
        known = letters if match < 0 else matches.words[match, : matches.lengths[match]]
        key = hash_folded(SEED, known)
        times = count_in_any_case(vocabulary, key) if key != out.keys[0] else 0.0
        likeness = likeness_of(alphabet, known, capitals, marks, out) if times else UNLIKE
        is_common = likeness == LACKS_ACCENTS and times >= COMMON_COUNT and may_lack_accents
        if likeness == ALIKE or is_common:
            count, is_sure = _add(known, key, capitals, count, out), is_sure or likeness == ALIKE
    if asks_dictionary and not (is_known or is_sure):
        for match in range(find_words(dictionary.forms, dictionary.alphabet, letters, matches)):
            known = matches.words[match, : matches.lengths[match]]
            key = hash_folded(SEED, known)
            is_known |= key == out.keys[0]
            if likeness_of(alphabet, known, capitals, marks, out) == ALIKE:
                count, is_sure = _add(known, key, capitals, count, out), True
    return range(1 if is_sure and not is_known else 0, count)


@helper
def find_letters(alphabet: Alphabet, typed: Chars, room: Spellings) -> int:
    """Fill in `room.typed` with the letters to search by, and return how many there are."""
    letters = room.typed.letters[: decompose(alphabet, typed, room.typed)]
    for place in range(len(letters)):
        for pair in alphabet.stand_ins:
            letters[place] = pair[1] if letters[place] == pair[0] else letters[place]
    return len(letters)


@helper
def _are_one_word(matches: Matches, found: int) -> bool:
    """Whether they differ only in case."""
    key = 0
    for match in range(found):
        previous, key = key, hash_folded(SEED, matches.words[match, : matches.lengths[match]])
        if match and key != previous:
            return False
    return True


@helper
def capitals_of(word: Chars) -> int:
    kinds = 0
    for char in word:
        kinds |= kind_of(char)
    if not (len(word) and kind_of(word[0]) == UPPER):
        return NO_CAPITAL
    return ONE_CAPITAL if kinds & LOWER else ALL_CAPITALS


@helper
def likeness_of(
    alphabet: Alphabet, known: Chars, capitals: int, telling: int, room: Spellings
) -> int:
    """Only the `telling` marks count, and those may be left off capitals.

    A word in capitals that has some accent shows that its writer does not leave that one off.
    """
    typed, added, lost, lost_on_capitals = 0, 0, 0, 0
    for place in range(min(decompose(alphabet, known, room.known), len(room.typed.marks))):
        marks, wanted = room.typed.marks[place], room.known.marks[place]
        typed, added = typed | marks, added | (marks & ~wanted)
        if capitals == ALL_CAPITALS or (capitals and not place):
            lost_on_capitals |= wanted & ~marks
        else:
            lost |= wanted & ~marks
    if capitals == ALL_CAPITALS and typed & lost_on_capitals:
        lost = lost_on_capitals
    if not (added | lost) & telling:
        return ALIKE
    return UNLIKE if typed else LACKS_ACCENTS


@helper
def _add(known: Chars, key: int, capitals: int, count: int, out: Spellings) -> int:
    """Add a spelling if it is new. It takes the word's case, unless that is all capitals."""
    for other in range(count):
        if out.keys[other] == key:
            return count
    if count == MOST_SPELLINGS or not 0 < len(known) <= LONGEST_WORD:
        return count
    word = out.words[count]
    out.lengths[count], out.keys[count] = copy_word(known, word), key
    for place in range(len(known) if capitals != ALL_CAPITALS else 0):
        word[place] = lower_case(word[place])
    word[0] = upper_case(word[0]) if capitals == ONE_CAPITAL else word[0]
    return count + 1


@helper
def copy_word(word: Chars, out: Chars) -> int:
    for place in range(len(word)):
        out[place] = word[place]
    return len(word)
