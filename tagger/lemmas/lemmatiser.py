"""A seen word takes its commonest edit, and any other the one that scores best."""

import unicodedata
from functools import cached_property
from typing import Annotated

import numpy as np

from tagger.lemmas.auxiliaries import Auxiliaries
from tagger.lemmas.choices import Choices, HeldOut, list_choices, new_choices
from tagger.lemmas.counts import LemmaCounts
from tagger.lemmas.edits import KEEP_CASE, LONGEST_WORD
from tagger.lemmas.tables import (
    ANY_CASE,
    DETAILS,
    UNCHANGED,
    WORD_CLASS,
    LemmaTables,
    build_tables,
    longest_growth,
    make_edit,
)
from tagger.model.vocabulary import hash_folded
from tagger.runtime.arrays import Array, Chars, Float32s, IntMatrix, Ints
from tagger.runtime.hashing import MISSING, SEED, find, hash_span, home_of, mix
from tagger.runtime.kernels import helper, kernel
from tagger.text.characters import DIGIT, LETTER, code_points, kind_of
from tagger.text.normalising import (
    APOSTROPHES,
    Spellings,
    new_spellings,
    normalise_sentence,
    standard_characters,
)
from tagger.text.strings import Strings

APOSTROPHE = "'"
WORD_BONUS = 1_000.0  # Far more than any two scores differ by.
RECENT_SLOTS = 2**17
RECENT = np.dtype([("key", "<i8"), ("case", "<i4"), ("start", "<i4"), ("end", "<i4")], align=True)
Recent = Annotated[Array, RECENT]  # The edits of unseen words, which are slow to choose again.


class Lemmatiser:
    def __init__(self, counts: LemmaCounts, weights: Array | None = None) -> None:
        if weights is None:
            from tagger.lemmas.training import train_weights

            weights = train_weights(counts)
        self.counts, self.weights = counts, weights
        self._idle: list[Recent] = []  # Each is for one thread at a time.

    @cached_property
    def auxiliaries(self) -> Auxiliaries | None:
        return Auxiliaries(self.counts.auxiliaries) if self.counts.auxiliaries else None

    @cached_property
    def _for_kernel(self) -> tuple[LemmaTables, Float32s, int]:
        tables, _ = build_tables(self.counts)
        return tables, self.weights.astype(np.float32), longest_growth(tables.affixes)

    def lemmas(self, words: Strings, tags: IntMatrix) -> Strings:
        """`tags` has each word's row of `tag_keys`."""
        (tables, weights, growth), text = self._for_kernel, words.terminated()
        standard = standard_characters(text)
        chars, bounds = code_points(standard), np.empty(len(words) + 1, np.int64)
        output = np.empty(len(chars) + growth * len(words), np.uint32)
        room = new_spellings(len(chars), 1), new_choices(growth)
        try:
            recent = self._idle.pop()
        except IndexError:
            recent = np.zeros(RECENT_SLOTS, RECENT)
        _lemmatise(tables, weights, chars, tags, *room, recent, output, bounds)
        self._idle.append(recent)
        lemmas = Strings(output[: bounds[-1]], bounds[:-1], bounds[1:])
        if standard == text:
            return lemmas
        changed = np.flatnonzero(Strings.of_terminated(standard).keys() != words.keys())
        own = (column[changed].tolist() for column in (words, lemmas))
        return lemmas.replacing(changed, [*map(_as_written, *own, strict=True)])


def _as_written(word: str, lemma: str) -> str:
    """The lemma of a word's standard spelling, with the word's own apostrophes and accents."""
    if lemma == standard_characters(word):
        return word
    typed = next((char for char in word if char in APOSTROPHES), APOSTROPHE)
    lemma = lemma.replace(APOSTROPHE, typed)
    return lemma if unicodedata.is_normalized("NFC", word) else unicodedata.normalize("NFD", lemma)


@kernel
def _lemmatise(
    tables: LemmaTables,
    weights: Float32s,
    text: Chars,
    tags: IntMatrix,
    spellings: Spellings,
    room: Choices,
    recent: Recent,
    output: Chars,
    bounds: Ints,
) -> None:
    """The edit is chosen for a word's look-up spelling, and made to the word, digits and all."""
    position, bounds[0], spellings.starts[0] = 0, 0, 0
    for number, tag in enumerate(tags):
        following = normalise_sentence(text, position, 0, 1, spellings)
        word, spelt = text[position : following - 1], spellings.chars[: spellings.starts[1] - 1]
        case, start, end = KEEP_CASE, UNCHANGED, UNCHANGED
        if len(word) and not _has_letter_or_digit(word):
            spelt, spellings.keys[0] = word, hash_span(SEED, word, 0, len(word))
        if 0 < len(spelt) == len(word) <= LONGEST_WORD:
            seen = _find_seen(tables, spellings.keys[0], spelt, tag)
            if seen != MISSING:
                edit = tables.seen_edits[seen]
                case, start, end = edit[0], edit[1], edit[2]
            elif spellings.kinds[0] & LETTER:
                key = mix(spellings.keys[0], tag[DETAILS])
                own = recent[home_of(key, len(recent) - 1)]
                if own["key"] != key:
                    own["key"] = key
                    own["case"], own["start"], own["end"] = _best_edit(
                        tables, weights, spelt, tag, room
                    )
                case, start, end = own["case"], own["start"], own["end"]
        size = make_edit(tables.affixes, word, case, start, end, output[bounds[number] :])
        position, bounds[number + 1] = following, bounds[number] + size


@helper
def _has_letter_or_digit(word: Chars) -> bool:
    for char in word:  # noqa: SIM110
        if kind_of(char) & (LETTER | DIGIT):
            return True
    return False


@helper
def _find_seen(tables: LemmaTables, key: int, word: Chars, tag: Ints) -> int:
    """With its whole tag if that was seen, or else its word class; as written, or in any case."""
    for level in (DETAILS, WORD_CLASS):
        seen = find(tables.seen, mix(key, tag[level]))
        if seen == MISSING:
            seen = find(tables.seen, mix(mix(hash_folded(SEED, word), ANY_CASE), tag[level]))
        if seen != MISSING:
            return seen
    return MISSING


@helper
def _best_edit(
    tables: LemmaTables, weights: Float32s, word: Chars, tag: Ints, room: Choices
) -> tuple[int, int, int]:
    count = list_choices(tables, weights, word, tag, HeldOut(-1, -1, -1), room)
    best = _best_choice(room, count)
    if tables.has_dictionary:
        _favour_words(tables, word, tag, room, count, room.ends[room.edits[best, 2]] != UNCHANGED)
        best = _best_choice(room, count)
    return room.edits[best, 0], room.edits[best, 1], room.ends[room.edits[best, 2]]


@helper
def _best_choice(room: Choices, count: int) -> int:
    best = 0
    for choice in range(count):
        best = choice if room.scores[choice] > room.scores[best] else best
    return best


@helper
def _favour_words(
    tables: LemmaTables, word: Chars, tag: Ints, room: Choices, count: int, is_inflected: bool
) -> None:
    """Raise the scores of the edits that give a word of the tag's class above all others.

    Next comes a word of another class that is left as it is, such as "ashamed". A word that does
    not look inflected may only change its case, since some edit makes a word of almost anything.
    """
    for choice in range(count):
        key, start = room.lemma_keys[choice], room.edits[choice, 1]
        if start != UNCHANGED or (
            room.ends[room.edits[choice, 2]] != UNCHANGED and not is_inflected
        ):
            continue
        if find(tables.lemmas.keys, mix(key, tag[WORD_CLASS])) != MISSING:
            room.scores[choice] += 2 * WORD_BONUS
        elif is_inflected and key == hash_span(SEED, word, 0, len(word)):
            room.scores[choice] += WORD_BONUS * (find(tables.lemmas.keys, key) != MISSING)
