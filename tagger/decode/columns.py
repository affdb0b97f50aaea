"""From the words of a sentence to the *columns* of its lattice: the candidate states of each."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from tagger.decode.cases import (
    IN_LOWER_CASE,
    TRUSTED,
    WITH_CAPITAL,
    add_known_spellings,
    case_weight,
    fold,
    recase,
)
from tagger.model.candidates import CANDIDATE, Candidates, Scratch, add_candidates, new_scratch
from tagger.model.spellings import Spellings, list_spellings, new_spellings
from tagger.model.states import CLEARS, has_capital, tag_of
from tagger.model.tables import Tables
from tagger.model.vocabulary import NO_WORD_TAG, is_capitalised
from tagger.runtime.arrays import Array, Chars, FlagMatrix, Flags, Ints
from tagger.runtime.hashing import MISSING, NO_CHARACTER, SEED, find, hash_span, home_of, mix
from tagger.runtime.kernels import helper, prefetch, signed
from tagger.text.characters import LOWER, UPPER
from tagger.text.word_cache import (
    FREE_SLOT,
    WordCache,
    clear,
    entry_for,
    is_full,
    new_cache,
    prefetch_entry,
    remember,
)
from tagger.text.word_types import Sentences

FREE = -1  # For a word that may take any tag.
# Candidates come in blocks, padded with impossible ones. Most words need one block, so the
# processor can predict where a loop over blocks ends.
BLOCK = 4
STORED_CANDIDATES = 2**19
LONGEST_RECASED = 256  # A longer word keeps its case.
_AS_WRITTEN = 4  # Beside IN_LOWER_CASE and WITH_CAPITAL.
COLUMN = np.dtype([("key", "<i8"), ("first", "<u4"), ("width", "<u2"), ("guessed", "<u2")])


class Masks(NamedTuple):
    """Which tags each word may take."""

    coarse_tags: Ints  # [word] As an earlier stage gave them. Empty for a first stage.
    choices: Ints  # [word] A row of the next two, or FREE. Empty if every word is free.
    allowed: FlagMatrix  # [row, tag]
    keys: Ints  # [row] Its hash.


class Columns(NamedTuple):
    """Position `p` has the `width` candidates from `first`. The sentence boundary comes first and
    last, so word `i` is at position `i + 1`."""

    positions: Annotated[Array, COLUMN]
    candidates: Candidates  # The boundary's, and then those of every word in the cache.
    coarse_states: Annotated[Array, np.uint16]  # [candidate]
    lexicalised: Annotated[Array, np.uint16, 2]  # As in `pruning.CoarseModel`.
    cache: WordCache
    scratch: Scratch
    spellings: Spellings
    recased: Chars
    uncached: Ints  # The words of a sentence that are not in the cache.


def new_columns(tables: Tables, tokens: int, lexicalised: Array) -> Columns:
    """For sentences of up to `tokens` words."""
    widest = widest_column(tables.words.pruning.most_tags)
    candidates = np.zeros(STORED_CANDIDATES + (tokens + 2) * widest, CANDIDATE)
    candidates[0] = len(tables.contexts.unigrams) - 1, CLEARS, NO_WORD_TAG, 1.0
    coarse_states = np.zeros(len(candidates), np.uint16)
    coarse_states[0] = candidates[0]["state"]
    room = (
        new_cache(),
        new_scratch(tables.words),
        new_spellings(),
        np.empty(LONGEST_RECASED, np.uint32),
    )
    return Columns(
        np.zeros(tokens + 2, COLUMN),
        candidates,
        coarse_states,
        lexicalised,
        *room,
        np.empty(tokens, np.int64),
    )


@helper
def widest_column(most_tags: int) -> int:
    """It has the candidates of a word's known spellings, then those of two guesses, and padding."""
    return 3 * most_tags + most_tags // 2 + BLOCK


@helper
def look_up(
    tables: Tables, sentences: Sentences, masks: Masks, first: int, length: int, columns: Columns
) -> None:
    """Fill in the positions of the sentence whose words are `first:first + length`."""
    positions, cache, ids = columns.positions, columns.cache, sentences.ids[first : first + length]
    if is_full(cache) or cache.used[1] > STORED_CANDIDATES:
        clear(cache)
    sentence_case = TRUSTED if len(masks.coarse_tags) else case_weight(sentences.types, ids)
    for word in range(length):
        word_type = sentences.types[np.uint64(ids[word])]
        coarse_tag, choice, case = _context(masks, first + word, word_type, sentence_case)
        key = mix(word_type["key"], NO_CHARACTER | coarse_tag << 8 | case)
        positions[word + 1]["key"] = key if choice == FREE else mix(key, masks.keys[choice])
        prefetch_entry(cache, positions[word + 1]["key"])
    count, vocabulary = 0, tables.words.vocabulary.words
    for word in range(length):
        column = positions[word + 1]
        entry = entry_for(cache, column["key"])
        if entry["key"] == FREE_SLOT:
            home = home_of(sentences.types[ids[word]]["key"], vocabulary.mask)
            prefetch(vocabulary.slots, home)
            column["first"], columns.uncached[count], count = home, word, count + 1
        else:
            _unpack(entry["value"], column, columns)
    # These loops only ask for memory, so that the waits for several words overlap.
    for word in columns.uncached[:count]:
        likeliest = max(vocabulary.slots[positions[word + 1]["first"]], 0)
        prefetch(vocabulary.keys, likeliest)
        prefetch(tables.candidate_bounds, likeliest)
    for word in columns.uncached[:count]:
        likeliest = max(vocabulary.slots[positions[word + 1]["first"]], 0)
        prefetch(tables.candidates, tables.candidate_bounds[likeliest])
    for word in columns.uncached[:count]:
        column = positions[word + 1]
        entry = entry_for(cache, column["key"])
        value = entry["value"]
        if entry["key"] == FREE_SLOT:
            word_type = sentences.types[ids[word]]
            coarse_tag, choice, case = _context(masks, first + word, word_type, sentence_case)
            allowed = masks.allowed[max(choice, 0)]
            allowed = allowed[: 0 if choice == FREE else len(allowed)]
            value = _store(tables, sentences, word_type, coarse_tag, allowed, case, columns)
            remember(cache, entry, column["key"], value)
        _unpack(value, column, columns)
    for position in (0, length + 1):
        positions[position]["first"], positions[position]["width"] = 0, 1


@helper
def _unpack(value: int, column: Any, columns: Columns) -> None:
    """From what `_store` returns."""
    column["first"], column["width"], column["guessed"] = value >> 32, value >> 1, value & 1
    prefetch(columns.candidates, value >> 32)
    prefetch(columns.coarse_states, value >> 32)
    prefetch(columns.candidates, (value >> 32) + BLOCK - 1)


@helper
def _context(masks: Masks, word: int, word_type: Any, sentence_case: int) -> tuple[int, int, int]:
    """All that a word's candidates depend on, beside its spelling."""
    coarse_tag = masks.coarse_tags[word] if len(masks.coarse_tags) else 0
    choice = masks.choices[word] if len(masks.choices) else FREE
    if sentence_case == TRUSTED or choice != FREE:
        return coarse_tag, choice, TRUSTED
    is_short = signed(word_type["spelling_end"] - word_type["spelling_start"]) <= LONGEST_RECASED
    has_case = is_short and word_type["kinds"] & (UPPER | LOWER)
    return coarse_tag, choice, sentence_case if has_case else TRUSTED


@helper
def _store(
    tables: Tables,
    sentences: Sentences,
    word_type: Any,
    coarse_tag: int,
    allowed: Flags,
    case: int,
    columns: Columns,
) -> int:
    """Add a word's candidates. Returns their place, their number and `guessed`, in one number."""
    first = BLOCK + columns.cache.used[1]
    column, coarse_states = columns.candidates[first:], columns.coarse_states[first:]
    vocabulary, spellings = tables.words.vocabulary, columns.spellings
    chars = sentences.chars[word_type["spelling_start"] : word_type["spelling_end"]]
    word, rows = find(vocabulary.words, word_type["key"]), range(0)
    if word == MISSING or word_type["kinds"] & UPPER:
        rows = list_spellings(vocabulary, tables.words.dictionary, chars, spellings)
    width, guessed, most = 0, True, widest_column(tables.words.pruning.most_tags) - BLOCK
    is_later_stage = len(tables.words.tags.coarse_bounds) > 2
    is_in_capitals = word_type["kinds"] & (UPPER | LOWER) == UPPER and len(chars) > 1
    ignores_case = is_later_stage and is_in_capitals
    for row in rows if len(rows) else range(-1, 0):
        if row >= 0:
            chars = spellings.words[row, : spellings.lengths[row]]
            word = find(vocabulary.words, hash_span(SEED, chars, 0, len(chars)))
        added, is_unseen = 0, False
        if row >= 0 and ignores_case and not len(allowed):
            added = _copy_variant(tables, spellings.keys[row], coarse_tag, column[width:])
        elif word != MISSING and not len(allowed) and case == TRUSTED:
            added = _copy_known(tables, word, coarse_tag, column[width:])
        if not added:
            added, is_unseen = _estimate(
                tables, chars, word, coarse_tag, allowed, case, columns, column[width:]
            )
        width = min(fold(column, width, width + added, 1.0), most) if width else added
        guessed &= is_unseen
    for place, candidate in enumerate(column[:width]):
        known = columns.lexicalised
        row = min(signed(candidate["word_tag"]), len(known) - 1)
        coarse_state = known[row, has_capital(candidate["state"])]
        coarse_states[place] = coarse_state if coarse_state else candidate["state"]
    for padding in range(width, width + BLOCK - 1):
        coarse_states[padding], column[padding]["emission"] = 0, 0.0
    columns.cache.used[1] += padded_width(width)
    return signed(first << 32 | width << 1 | guessed)


@helper
def padded_width(width: int) -> int:
    return (signed(width) + BLOCK - 1) & -BLOCK


@helper
def _copy_known(tables: Tables, word: int, coarse_tag: int, column: Candidates) -> int:
    """Returns the width, which is 0 if the word was never seen with this coarse tag."""
    tag_bounds, width = tables.words.tags.coarse_bounds, 0
    for known in range(tables.candidate_bounds[word], tables.candidate_bounds[word + 1]):
        column[width], tag = tables.candidates[known], tag_of(tables.candidates[known]["state"])
        fits = tag_bounds[coarse_tag] <= tag < tag_bounds[coarse_tag + 1]
        width += fits & (width < tables.words.pruning.most_tags)
    return width


@helper
def _copy_variant(tables: Tables, key: int, coarse_tag: int, column: Candidates) -> int:
    """As `_copy_known`, from the commonest word with the coarse tag and this lower-case hash.

    Once its coarse tag is settled, a word's being in capitals says nothing more about it.
    """
    bounds = tables.words.vocabulary.variant_bounds
    variants, width = find(tables.words.vocabulary.variant_sets, key), 0
    for word in range(bounds[max(variants, 0)], bounds[variants + 1]):
        width = width if width else _copy_known(tables, signed(word), coarse_tag, column)
    return width


@helper
def _estimate(
    tables: Tables,
    spelling: Chars,
    word: int,
    coarse_tag: int,
    allowed: Flags,
    case: int,
    columns: Columns,
    column: Candidates,
) -> tuple[int, bool]:
    """Fill a column that the tables lack. Returns its width, and whether the word is unseen."""
    width, wanted, guessed = 0, _AS_WRITTEN, word == MISSING
    if case != TRUSTED:
        width, wanted = add_known_spellings(tables, spelling, word, column, case)
        guessed, word = width == 0, MISSING
    for variant in (_AS_WRITTEN, IN_LOWER_CASE, WITH_CAPITAL):
        if wanted & variant:
            chars, weight = spelling, 1.0
            if variant != _AS_WRITTEN:
                chars = columns.recased[: len(spelling)]
                recase(spelling, variant == WITH_CAPITAL, chars)
                weight = 1.0 if (variant == WITH_CAPITAL) == is_capitalised(spelling) else 1 / case
            added = add_candidates(
                tables.words, columns.scratch, chars, word, coarse_tag, allowed, column[width:]
            )
            width = fold(column, width, width + added, weight)
    return width, guessed
