"""A seen word takes its commonest edit script, and any other the one that scores best."""

import unicodedata
from functools import cached_property
from typing import Annotated, Any, NamedTuple

import numpy as np

from tagger.lemmas.auxiliaries import Auxiliaries
from tagger.lemmas.choices import (
    LISTED,
    Choices,
    HeldOut,
    list_choices,
    look_up_lemmas,
    make_lemma,
    new_choices,
)
from tagger.lemmas.counts import LemmaCounts
from tagger.lemmas.edits import KEEP_CASE, LONGEST_WORD
from tagger.lemmas.tables import (
    ANY_CASE,
    DETAILS,
    UNCHANGED,
    WORD_CLASS,
    LemmaTables,
    build_tables,
    kind_of_entry,
    longest_growth,
)
from tagger.model.dictionary import NO_DICTIONARY, Dictionary, look_up
from tagger.model.spellings import LONGEST_SPELLING, Spellings, list_spellings, new_spellings
from tagger.model.vocabulary import NO_VOCABULARY, Vocabulary, hash_folded
from tagger.runtime.arrays import Array, Chars, Float32s, IntMatrix, Ints
from tagger.runtime.hashing import MISSING, SEED, find, hash_span, mix
from tagger.runtime.kernels import helper, kernel
from tagger.text.alphabet import has_foreign_accent, letter_of
from tagger.text.characters import DIGIT, LETTER, NUL, kind_of
from tagger.text.normalising import APOSTROPHES, standard_characters
from tagger.text.strings import split_terminated
from tagger.text.tokens import Column
from tagger.text.word_cache import (
    FREE_SLOT,
    WordCache,
    clear,
    entry_for,
    is_full,
    new_cache,
    remember,
)
from tagger.text.word_types import Sentences

APOSTROPHE = "'"
WORD_BONUS = 1_000.0  # Far more than any two scores differ by.
NO_ROOM = AS_TYPED = -1
# Each distinct word type with a tag. Those of one type are a linked list.
PAIR = np.dtype([("type", "<i4"), ("tag", "<i4"), ("next", "<i4"), ("first_of_type", "<i4")])
KEPT_WORDS = 1_000  # A workspace has room for the pairs of so many.


class Workspace(NamedTuple):
    """For one thread at a time."""

    cache: WordCache
    choices: Choices
    spellings: Spellings
    pairs: Annotated[Array, PAIR]


class Lemmatiser:
    def __init__(
        self,
        counts: LemmaCounts,
        dictionary: Dictionary = NO_DICTIONARY,
        weights: Array | None = None,
    ) -> None:
        if weights is None:
            from tagger.lemmas.training import train_weights

            weights = train_weights(counts, dictionary)
        self.counts, self.dictionary, self.weights = counts, dictionary, weights
        self._idle: list[Workspace] = []

    @cached_property
    def auxiliaries(self) -> Auxiliaries | None:
        return Auxiliaries(self.counts.auxiliaries) if self.counts.auxiliaries else None

    @cached_property
    def _for_kernel(self) -> tuple[LemmaTables, Float32s, int]:
        tables, _ = build_tables(self.counts, self.dictionary)
        return tables, self.weights.astype(np.float32), longest_growth(tables.affixes)

    def lemmas(
        self,
        sentences: Sentences,
        tags: Ints,
        tag_keys: IntMatrix,
        vocabulary: Vocabulary = NO_VOCABULARY,
    ) -> Column:
        """`tags[word]` is a row of `tag_keys`. A type is lemmatised once with each tag.

        A word takes the lemma of any word of `vocabulary` that it is another spelling of.
        """
        (tables, weights, growth), count = self._for_kernel, len(tags)
        try:
            room = self._idle.pop()
        except IndexError:
            room = Workspace(
                new_cache(), new_choices(growth), new_spellings(), np.empty(KEPT_WORDS, PAIR)
            )
        pairs = room.pairs if count <= KEPT_WORDS else np.empty(count, PAIR)
        ids, found = np.empty(count, np.int64), NO_ROOM
        capacity = len(sentences.chars) + growth + LONGEST_SPELLING
        while found == NO_ROOM:
            output, capacity = np.empty(capacity, np.uint32), 2 * capacity
            found = _lemmatise(
                tables,
                weights,
                growth,
                vocabulary,
                room,
                sentences,
                tags,
                tag_keys,
                pairs,
                ids,
                output,
            )
        lemmas = split_terminated(output, found)
        if not sentences.is_standard:
            forms = sentences.forms()
            for pair, word_type in enumerate(pairs["type"][: len(lemmas)].tolist()):
                if not forms[word_type].isascii():
                    lemmas[pair] = _as_written(forms[word_type], lemmas[pair])
        self._idle.append(room)
        return Column(lemmas, ids)


def _as_written(word: str, lemma: str) -> str:
    """The lemma of a word in standard characters, with its apostrophes and accents as typed."""
    standard = standard_characters(word)
    if standard in (word, lemma):
        return lemma if standard == word else word
    typed = next((char for char in word if char in APOSTROPHES), APOSTROPHE)
    lemma = lemma.replace(APOSTROPHE, typed)
    return lemma if unicodedata.is_normalized("NFC", word) else unicodedata.normalize("NFD", lemma)


@kernel
def _lemmatise(
    tables: LemmaTables,
    weights: Float32s,
    growth: int,
    vocabulary: Vocabulary,
    room: Workspace,
    sentences: Sentences,
    tags: Ints,
    tag_keys: IntMatrix,
    pairs: Annotated[Array, PAIR],
    ids: Ints,
    output: Chars,
) -> int:
    """Write each pair's lemma and a NUL to `output`, and each word's pair to `ids`.

    Returns how many pairs there are, or NO_ROOM. An edit lengthens a word by `growth` at the most.
    """
    count, size = 0, 0
    for word_type in range(len(sentences.types)):
        pairs[word_type]["first_of_type"] = MISSING
    for word, tag in enumerate(tags):
        head = pairs[np.uint64(sentences.ids[word])]
        pair = int(head["first_of_type"])
        while pair != MISSING and pairs[np.uint64(pair)]["tag"] != tag:
            pair = int(pairs[np.uint64(pair)]["next"])
        if pair == MISSING:
            pair, count, new = count, count + 1, pairs[count]
            new["type"], new["tag"], new["next"] = sentences.ids[word], tag, head["first_of_type"]
            head["first_of_type"] = pair
        ids[word] = pair
    for new in pairs[:count]:
        row = sentences.types[new["type"]]
        form = sentences.chars[row["standard_start"] : row["standard_end"]]
        if size + len(form) + growth + LONGEST_SPELLING >= len(output):
            return NO_ROOM
        edit = _edit_of(
            tables, weights, vocabulary, room, sentences.chars, row, tag_keys[new["tag"]]
        )
        case, spelling, start, end = (
            edit & 3,
            (edit >> 2 & 7) - 1,
            edit >> 5 & 2**27 - 1,
            edit >> 32,
        )
        if spelling != AS_TYPED:
            list_spellings(vocabulary, tables.dictionary, form, room.spellings)
            form = room.spellings.words[spelling, : room.spellings.lengths[spelling]]
        if case == LISTED:
            look_up(tables.dictionary, form, room.choices.listing)
        size += make_lemma(tables, room.choices.listing, form, case, start, end, output[size:]) + 1
        output[size - 1] = NUL
    return count


@helper
def _edit_of(
    tables: LemmaTables,
    weights: Float32s,
    vocabulary: Vocabulary,
    room: Workspace,
    chars: Chars,
    word_type: Any,
    tag: Ints,
) -> int:
    """Its case, start and end, and which of its other spellings they are for, in one number.

    It is chosen for the normalised word, but will be made to the word itself, digits and all.
    """
    form = chars[word_type["standard_start"] : word_type["standard_end"]]
    word, key = chars[word_type["spelling_start"] : word_type["spelling_end"]], word_type["key"]
    if not _has_letter_or_digit(form):  # Normalising makes unlike marks alike.
        word, key = form, hash_span(SEED, form, 0, len(form))
    case, start, end, spelling = KEEP_CASE, UNCHANGED, UNCHANGED, AS_TYPED
    if not 0 < len(word) == len(form) <= LONGEST_WORD:
        return _packed(case, start, end, spelling)
    if is_full(room.cache):
        clear(room.cache)
    entry = entry_for(room.cache, mix(key, tag[DETAILS]))
    if entry["key"] != FREE_SLOT:
        return int(entry["value"])
    # Unicode's mathematical letters count as symbols until they are decomposed.
    kinds = word_type["kinds"] | kind_of(letter_of(vocabulary.alphabet, form[0], 0))
    seen, has_letters = _find_seen(tables, word, tag), kinds & LETTER
    if seen == MISSING and has_letters and _may_be_respelt(vocabulary, form, key):
        spellings = room.spellings
        for row in list_spellings(vocabulary, tables.dictionary, form, spellings):
            other = spellings.words[row, : spellings.lengths[row]]
            if seen == MISSING and not has_foreign_accent(vocabulary.alphabet, other):
                seen = _find_seen(tables, other, tag)
                if seen != MISSING or spelling == AS_TYPED:
                    word, spelling = other, row
        spelling = AS_TYPED if hash_span(SEED, word, 0, len(word)) == key else spelling
    if seen != MISSING:
        edit = tables.seen_edits[seen]
        case, start, end = edit[0], edit[1], edit[2]
    elif has_letters:
        case, start, end = _best_edit(tables, weights, word, tag, room.choices)
    remember(room.cache, entry, mix(key, tag[DETAILS]), _packed(case, start, end, spelling))
    return _packed(case, start, end, spelling)


@helper
def _may_be_respelt(vocabulary: Vocabulary, form: Chars, key: int) -> bool:
    """A loanword keeps its accents. A word that normalising changes keeps its digits."""
    is_normal = hash_span(SEED, form, 0, len(form)) == key
    return is_normal and not has_foreign_accent(vocabulary.alphabet, form)


@helper
def _packed(case: int, start: int, end: int, spelling: int) -> int:
    return case | spelling + 1 << 2 | start << 5 | end << 32


@helper
def _has_letter_or_digit(word: Chars) -> bool:
    for char in word:  # noqa: SIM110
        if kind_of(char) & (LETTER | DIGIT):
            return True
    return False


@helper
def _find_seen(tables: LemmaTables, word: Chars, tag: Ints) -> int:
    """With its whole tag if that was seen, or else its word class; as written, or in any case."""
    key = hash_span(SEED, word, 0, len(word))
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
    how, listed = look_up_lemmas(tables, word, room)
    if find(tables.trusted, kind_of_entry(room.listing, how, listed, word, tag)) != MISSING:
        return LISTED, 0, UNCHANGED  # That saves scoring all the others.
    count = list_choices(tables, weights, word, tag, HeldOut(-1, -1, -1), how, listed, room)
    best = _best_choice(room, count)
    if tables.lists_lemmas:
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
