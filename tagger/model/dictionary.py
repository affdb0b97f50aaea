"""A dictionary: words from outside the corpus, each with its lemmas and labels.

It assigns no tags. The guesser and the lemmatiser learn from the corpus what its entries mean, so
its labels and its choice of lemmas need not be the corpus's.
"""

from typing import Annotated, NamedTuple

import numpy as np

from tagger.model.vocabulary import hash_folded, is_capitalised
from tagger.runtime.arrays import Array, Chars, Indices, IntMatrix, Ints, frozen
from tagger.runtime.hashing import MISSING, NO_CHARACTER, SEED, Index, build_index, find, mix
from tagger.runtime.kernels import helper, kernel, signed
from tagger.text import alphabet, automaton
from tagger.text.alphabet import (
    NO_ALPHABET,
    Alphabet,
    CharMatrix,
    Decomposed,
    decompose,
    new_decomposed,
)
from tagger.text.automaton import (
    FIRST_NUMBER,
    LONGEST_WORD,
    NO_WORDS,
    Automaton,
    Matches,
    find_words,
    new_matches,
    numbers_after,
)
from tagger.text.strings import Strings

MOST_ANALYSES, MOST_LEMMAS = 8, 4  # Of one word. Any more are not used.
PARADIGM_EDITS, CLASS_EDITS = 8, 3
NO_EDIT = NO_LABEL = 0
# How a word is listed. They are bits.
IN_LOWER_CASE, WITH_CAPITAL, WITH_OTHER_MARKS = 1, 2, 4
# From a form to its lemma: cut characters off each end, and add `new_chars[first:middle]` to the
# start and `new_chars[middle:last]` to the end.
EDIT = np.dtype([(name, "<u4") for name in ("start_cut", "end_cut", "first", "middle", "last")])
ANALYSIS = np.dtype([("edit", "<u4"), ("label", "<u4")])


class Dictionary(NamedTuple):
    alphabet: Alphabet  # For the letters of its forms.
    forms: Automaton  # Each is listed with its analyses.
    analyses: Annotated[Array, ANALYSIS]
    edits: Annotated[Array, EDIT]  # The shortest come first.
    new_chars: Chars
    label_bounds: Indices  # [label + 1], into the next
    label_features: Indices  # A label's are itself and its pieces, such as `Case=Dat`.
    lemmas: Index  # By their hashes in lower case.
    lemma_paradigms: Indices  # [lemma]
    # [paradigm] The logarithm of its number of forms, and then the shortest of their edits.
    paradigms: Annotated[Array, np.uint32, 2]


NO_DICTIONARY = Dictionary(
    NO_ALPHABET,
    NO_WORDS,
    frozen([], ANALYSIS),
    frozen(np.zeros(1, EDIT)),
    frozen([], np.uint32),
    frozen([0, 0], np.uint32),
    frozen([], np.uint32),
    build_index(np.zeros(0, np.int64)),
    frozen([], np.uint32),
    frozen(np.zeros((0, 1 + PARADIGM_EDITS), np.uint32)),
)


class StoredDictionary(NamedTuple):
    """Its tables keep every entry, so that more can be added."""

    tables: Dictionary
    labels: list[str]  # The first is empty.


class Listing(NamedTuple):
    """What a dictionary says of one word, and the working space for finding that."""

    labels: Ints
    edits: Ints  # [lemma]
    lemmas: CharMatrix  # [lemma, character]
    lengths: Ints  # [lemma]
    keys: Ints  # [lemma] Its hash in lower case.
    word: Decomposed
    matches: Matches


def new_listing() -> Listing:
    edits, lengths, keys = np.empty((3, MOST_LEMMAS), np.int64)
    lemmas = np.empty((MOST_LEMMAS, 3 * LONGEST_WORD), np.uint32)
    room = new_decomposed(LONGEST_WORD), new_matches()
    return Listing(np.empty(MOST_ANALYSES, np.int64), edits, lemmas, lengths, keys, *room)


@helper
def has_words(dictionary: Dictionary) -> bool:
    return len(dictionary.analyses) > 0


@helper
def look_up(dictionary: Dictionary, word: Chars, out: Listing) -> tuple[int, int, int]:
    """Fill in the analyses of the listed form that is most like a word.

    Returns how the word is listed, which is 0 if it is not; and its numbers of lemmas and labels.
    """
    if len(word) > LONGEST_WORD:
        return 0, 0, 0
    alphabet, matches, key = dictionary.alphabet, out.matches, hash_folded(SEED, word)
    letters = out.word.letters[: decompose(alphabet, word, out.word)]
    how, best, best_rank = 0, 0, -1
    for match in range(find_words(dictionary.forms, alphabet, letters, matches)):
        form = matches.words[match, : matches.lengths[match]]
        is_same = hash_folded(SEED, form) == key
        how |= (WITH_CAPITAL if is_capitalised(form) else IN_LOWER_CASE) if is_same else 0
        rank = 2 * is_same + (is_capitalised(form) == is_capitalised(word))
        best, best_rank = (match, rank) if rank > best_rank else (best, best_rank)
    if best_rank < 0:
        return 0, 0, 0
    lemmas, labels, form = 0, 0, matches.words[best, : matches.lengths[best]]
    for arc in numbers_after(dictionary.forms, matches.ends[best]):
        analysis = dictionary.analyses[dictionary.forms[arc]["symbol"] - FIRST_NUMBER]
        if analysis["label"] != NO_LABEL and labels < MOST_ANALYSES:
            out.labels[labels], labels = analysis["label"], labels + 1
        edit = signed(analysis["edit"])
        if (
            edit != NO_EDIT
            and lemmas < MOST_LEMMAS
            and not (lemmas and out.edits[lemmas - 1] == edit)
        ):
            size = _make_lemma(dictionary, form, edit, out.lemmas[lemmas])
            out.edits[lemmas], out.lengths[lemmas] = edit, size
            out.keys[lemmas], lemmas = hash_folded(SEED, out.lemmas[lemmas, :size]), lemmas + 1
    return how if how else WITH_OTHER_MARKS, lemmas, labels


@helper
def _make_lemma(dictionary: Dictionary, form: Chars, number: int, out: Chars) -> int:
    edit, size = dictionary.edits[number], 0
    for char in dictionary.new_chars[edit["first"] : edit["middle"]]:
        out[size], size = char, size + 1
    for place in range(signed(edit["start_cut"]), len(form) - signed(edit["end_cut"])):
        out[size], size = form[place], size + 1
    for char in dictionary.new_chars[edit["middle"] : edit["last"]]:
        out[size], size = char, size + 1
    return size


@helper
def paradigm_of(dictionary: Dictionary, key: int) -> int:
    """That of the lemma with this hash in lower case, or MISSING if there is no such lemma."""
    lemma = find(dictionary.lemmas, key)
    return MISSING if lemma == MISSING else signed(dictionary.lemma_paradigms[lemma])


@helper
def inflection_class(dictionary: Dictionary, paradigm: int) -> int:
    """A hash of a paradigm's few shortest edits, which many paradigms share."""
    key = SEED
    for edit in dictionary.paradigms[paradigm, 1 : 1 + CLASS_EDITS]:
        key = mix(key, NO_CHARACTER | edit)
    return key


def listed_lemmas(dictionary: Dictionary, words: Strings) -> tuple[Ints, Ints]:
    """For each lemma of each of the words: which word it is, and its hash in lower case."""
    keys = np.full((len(words) * has_words(dictionary), MOST_LEMMAS), MISSING)
    if len(keys):
        _look_up_all(dictionary, *words.contiguous(), new_listing(), keys)
    return np.nonzero(keys != MISSING)[0], keys[keys != MISSING]


@kernel
def _look_up_all(
    dictionary: Dictionary,
    chars: Chars,
    starts: Ints,
    ends: Ints,
    listing: Listing,
    keys: IntMatrix,
) -> None:
    for word in range(len(starts)):
        _, lemmas, _ = look_up(dictionary, chars[starts[word] : ends[word]], listing)
        for lemma in range(lemmas):
            keys[word, lemma] = listing.keys[lemma]


def check(dictionary: Dictionary, labels: int) -> None:
    """Raises ValueError unless every index that a kernel will follow is in bounds."""
    analyses, edits, bounds = dictionary.analyses, dictionary.edits, dictionary.label_bounds
    pieces = np.diff([edits[edge].astype(np.int64) for edge in ("first", "middle", "last")], axis=0)
    if not (
        alphabet.is_sound(dictionary.alphabet)
        and automaton.is_sound(dictionary.forms, len(analyses))
        and analyses["edit"].max() < len(edits)
        and analyses["label"].max() < len(bounds) - 1 == labels
        and 0 <= pieces.min() <= pieces.max() <= LONGEST_WORD
        and edits["last"].max() <= len(dictionary.new_chars)
        and dictionary.new_chars.max(initial=0) < FIRST_NUMBER
        and bounds.max() <= len(dictionary.label_features)
        and len(dictionary.lemma_paradigms) == len(dictionary.lemmas.keys)
        and (dictionary.lemma_paradigms < len(dictionary.paradigms)).all()
        and dictionary.paradigms.shape[1] == 1 + PARADIGM_EDITS
    ):
        raise ValueError("its dictionary is wrong")
