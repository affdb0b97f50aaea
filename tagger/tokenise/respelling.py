"""A text's words as the corpus would write them, for the rules and the models to read.

Vowel points and look-alike letters give way to the corpus's characters. Text in capitals is
*truecased*: each word takes its commonest spelling. The tokens themselves stay as they were typed.
"""

import numpy as np

from tagger.model.candidates import WordModel
from tagger.model.dictionary import (
    IN_LOWER_CASE,
    NO_DICTIONARY,
    WITH_CAPITAL,
    Dictionary,
    Listing,
    look_up,
    new_listing,
)
from tagger.model.spellings import (
    LONGEST_SPELLING,
    Spellings,
    capitals_of,
    copy_word,
    find_letters,
    list_spellings,
)
from tagger.model.vocabulary import Vocabulary, entries_of, hash_folded
from tagger.runtime.arrays import Chars, Ints
from tagger.runtime.hashing import MISSING, SEED, find, hash_span, mix
from tagger.runtime.kernels import helper, kernel
from tagger.text.alphabet import MOST_LETTERS, Alphabet, CharMatrix, substitute
from tagger.text.automaton import LONGEST_WORD
from tagger.text.characters import NUL, code_points, lower_case, to_text, upper_case
from tagger.text.normalising import standard_characters
from tagger.tokenise import kinds
from tagger.tokenise.kinds import is_letters, is_stop, is_upper
from tagger.tokenise.pretokens import Pretokens, kind_before, length_of, scan_letters, spell
from tagger.tokenise.word_statistics import WordStatistics, is_whole

SHORTEST_RUN = 4  # Fewer words in capitals than this may be acronyms, unless they are a paragraph.
_FIRST_ACCENT, _LAST_ACCENT = 0x300, 0x36F  # Unicode's Combining Diacritical Marks.


def respelt(
    pretokens: Pretokens,
    size: int,
    vocabulary: Vocabulary,
    statistics: WordStatistics,
    room: Spellings,
) -> Pretokens:
    """The first `size` pre-tokens over a copy of the text, in which words start where they did.

    Their keys and kinds are changed in place.
    """
    chars, starts, ends, keys, pretoken_kinds, gaps = pretokens
    copy = Pretokens(chars.copy(), starts, ends[:size].copy(), keys, pretoken_kinds, gaps)
    places = np.empty(size, np.int64)
    # An accent that stands apart from its letter would be taken for a stress mark, and dropped.
    if count := _find_separate_accents(copy, places):
        composed = standard_characters(spell(copy, places[:count]))
        _replace_all(copy, places[:count], code_points(composed))
    words = np.empty((2, LONGEST_SPELLING), np.uint32)
    _respell(copy, vocabulary, NO_DICTIONARY, statistics, room, words)
    return copy


@kernel
def _find_separate_accents(pretokens: Pretokens, places: Ints) -> int:
    """Fill in the words that have one, and return how many there are."""
    count, is_present = 0, False
    for position in range(len(pretokens.chars)):  # With no branch, this loop is vectorised.
        is_present |= _is_accent(pretokens.chars[position])
    for place in range(len(places) if is_present else 0):
        places[count], is_present = place, False
        for char in pretokens.chars[pretokens.starts[place] : pretokens.ends[place]]:
            is_present |= _is_accent(char)
        count += is_present and is_letters(pretokens.kinds[place])
    return count


@helper
def _is_accent(char: int) -> bool:
    return (char >= _FIRST_ACCENT) & (char <= _LAST_ACCENT)


@kernel
def _replace_all(pretokens: Pretokens, places: Ints, words: Chars) -> None:
    """`words` has NUL after each."""
    start = 0
    for place in places:
        end = start
        while words[end] != NUL:
            end += 1
        _replace(pretokens, place, words[start:end])
        start = end + 1


@kernel
def _respell(
    pretokens: Pretokens,
    vocabulary: Vocabulary,
    dictionary: Dictionary,
    statistics: WordStatistics,
    room: Spellings,
    words: CharMatrix,
) -> None:
    run_end, is_run, begins = 0, False, True  # `begins` says that a sentence seems to begin here.
    for place in range(len(pretokens.ends)):
        kind = pretokens.kinds[place]
        if is_letters(kind):
            if place >= run_end and (kind == kinds.CAPITALS or kind == kinds.INITIAL):
                run_end, is_run = _run_of_capitals(pretokens, place, begins)
            is_in_run = is_run and place < run_end and is_upper(kind)
            is_wanted = is_in_run or find(vocabulary.words, pretokens.keys[place]) == MISSING
            if is_wanted and length_of(pretokens, place) <= LONGEST_WORD:
                typed = pretokens.chars[pretokens.starts[place] : pretokens.ends[place]]
                if is_in_run or kind == kinds.CAPITALS:
                    size = _truecase(vocabulary, dictionary, typed, is_in_run, room, words)
                    words[0, 0] = upper_case(words[0, 0]) if begins else words[0, 0]
                else:
                    size = substitute(vocabulary.alphabet, typed, words[0])
                _replace(pretokens, place, words[0, :size])
            begins = False
        elif is_stop(kind):
            key = pretokens.keys[place - 1] if is_letters(kind_before(pretokens, place)) else SEED
            is_abbreviation = _count_of(vocabulary, key) > 1 and not is_whole(statistics, key)
            begins = not (kind == kinds.STOP and is_abbreviation)
        begins |= pretokens.gaps[place] == kinds.PARAGRAPH


@helper
def _run_of_capitals(pretokens: Pretokens, first: int, begins: bool) -> tuple[int, bool]:
    """Where the pre-tokens with no small letters end, and whether they are text in capitals."""
    words, place = 0, first
    while pretokens.kinds[place] > kinds.CAPITALISED:
        words, place = words + (pretokens.kinds[place] == kinds.CAPITALS), place + 1
        if pretokens.gaps[place - 1] == kinds.PARAGRAPH:
            return place, words >= (2 if begins else SHORTEST_RUN)
    return place, words >= SHORTEST_RUN


@helper
def _truecase(
    vocabulary: Vocabulary,
    dictionary: Dictionary,
    typed: Chars,
    is_in_run: bool,
    room: Spellings,
    words: CharMatrix,
) -> int:
    """Write the commonest spelling of a word in capitals in `words[0]`, and return its length.

    An unknown word goes into lower case if it is in a run of capitals. Otherwise the length is 0.
    """
    size, best, trial = 0, 0.0, words[1]
    for row in list_spellings(vocabulary, dictionary, typed, room):
        spelling = room.words[row, : room.lengths[row]]
        for capitals in (0, 1, len(spelling)):
            for place, char in enumerate(spelling):
                trial[place] = upper_case(char) if place < capitals else lower_case(char)
            count = _count_of(vocabulary, hash_span(SEED, trial, 0, len(spelling)))
            if count > best or (is_in_run and not size):
                size, best = copy_word(trial[: len(spelling)], words[0]), count
    return size


@helper
def _count_of(vocabulary: Vocabulary, key: int) -> float:
    count = 0.0
    for entry in entries_of(vocabulary, find(vocabulary.words, key)):
        count += vocabulary.entry_counts[entry]
    return count


@helper
def _replace(pretokens: Pretokens, place: int, word: Chars) -> None:
    """Nothing changes unless the word is letters, and fits. Its last letter fills what is left."""
    start, room = pretokens.starts[place], length_of(pretokens, place)
    kind, size, key = scan_letters(word, 0)
    if 0 < size == len(word) <= room:
        for offset in range(room):
            pretokens.chars[start + offset] = word[min(offset, size - 1)]
        pretokens.ends[place], pretokens.keys[place], pretokens.kinds[place] = (
            start + size,
            key,
            kind,
        )


def with_letter_keys(
    pretokens: Pretokens, size: int, alphabet: Alphabet, room: Spellings
) -> Pretokens:
    """The first `size` pre-tokens, with keys that a word shares with its other spellings.

    Such a key is of the word's letters, its capitals, and those of its marks that the corpus uses.
    """
    copy = pretokens._replace(keys=pretokens.keys[:size].copy())
    _hash_letters(copy, alphabet, room)
    return copy


@kernel
def _hash_letters(pretokens: Pretokens, alphabet: Alphabet, room: Spellings) -> None:
    for place in range(len(pretokens.keys)):
        word = pretokens.chars[pretokens.starts[place] : pretokens.ends[place]]
        if is_letters(pretokens.kinds[place]) and len(word) <= LONGEST_WORD:
            key = mix(SEED, capitals_of(word))
            for letter in range(find_letters(alphabet, word, room)):
                marks = room.typed.marks[letter] & alphabet.usual_marks
                key = mix(mix(key, room.typed.letters[letter]), marks)
            pretokens.keys[place] = key


def is_word(model: WordModel, word: str) -> bool:
    """Whether the corpus or the dictionary has it, in any case."""
    return bool(_is_word(model.vocabulary, model.dictionary, code_points(word), new_listing()))


@kernel
def _is_word(vocabulary: Vocabulary, dictionary: Dictionary, word: Chars, room: Listing) -> int:
    if find(vocabulary.variant_sets, hash_folded(SEED, word)) != MISSING:
        return 1
    return look_up(dictionary, word, room)[0] & (IN_LOWER_CASE | WITH_CAPITAL)


def substituted(alphabet: Alphabet, word: str) -> str:
    """The word in the characters that the corpus uses."""
    room = np.empty(MOST_LETTERS * len(word) + 1, np.uint32)
    return to_text(room[: _substitute(alphabet, code_points(word), room)])


@kernel
def _substitute(alphabet: Alphabet, word: Chars, out: Chars) -> int:
    return substitute(alphabet, word, out)
