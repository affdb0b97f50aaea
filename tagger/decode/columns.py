"""From the tokens of a sentence to the *columns* of its lattice: the candidates of each."""

from typing import NamedTuple

import numpy as np

from tagger.decode.cache import WIDEST, Memo, expect, recall, remember
from tagger.decode.cases import (
    IN_LOWER_CASE,
    TRUSTED,
    WITH_CAPITAL,
    add_known_spellings,
    case_weight,
    fold,
    recase,
)
from tagger.model.candidates import CANDIDATE, Candidates, Scratch, add_candidates
from tagger.model.states import CLEARS, tag_of
from tagger.model.tables import Tables
from tagger.model.vocabulary import NO_WORD_TAG, is_capitalised
from tagger.runtime.arrays import Chars, FlagMatrix, Flags, Indices, Ints
from tagger.runtime.hashing import MISSING, NO_CHARACTER, find_all, mix
from tagger.runtime.kernels import helper, prefetch
from tagger.text.characters import LOWER, UPPER
from tagger.text.normalising import Spellings

FREE = -1  # A token that may take any tag.
_AS_WRITTEN = 4  # Beside IN_LOWER_CASE and WITH_CAPITAL.


class Constraints(NamedTuple):
    coarse_tags: (
        Ints  # [token] The coarse tag that its tag is in. Empty if tags have no coarse tags.
    )
    choices: Ints  # [token] A row of the next two, or FREE. Empty if every token is free.
    allowed: FlagMatrix  # [row, tag]
    keys: Ints  # [row] Its hash.


class Columns(NamedTuple):
    """Column `i` is `candidates[bounds[i]:bounds[i + 1]]`. The first and last are the boundary."""

    bounds: Indices
    candidates: Candidates
    words: Ints  # [token] In the vocabulary, or MISSING.
    guessed: Flags  # [token] The model has not seen it.


def new_columns(tokens: int, candidates: int) -> Columns:
    by_token = np.empty(tokens, np.int64), np.empty(tokens, bool)
    return Columns(np.empty(tokens + 3, np.uint32), np.empty(candidates, CANDIDATE), *by_token)


@helper
def widest_column(most_tags: int) -> int:
    """It has the candidates of a word's known spellings, and then those of two guesses."""
    return max(3 * most_tags + most_tags // 2 + 1, WIDEST)


@helper
def look_up(
    tables: Tables,
    memo: Memo,
    scratch: Scratch,
    spellings: Spellings,
    constraints: Constraints,
    first: int,
    length: int,
    columns: Columns,
) -> bool:
    """For a sentence whose constraints start at `first`. False if the columns are too small."""
    words, coarse_tags, choices = (
        columns.words[:length],
        constraints.coarse_tags,
        constraints.choices,
    )
    _find_words(tables, memo, spellings, words)
    sentence_case = TRUSTED if len(coarse_tags) else case_weight(spellings, length)
    room = len(columns.candidates) - widest_column(tables.words.pruning.most_tags) - 3
    size = _add_boundary(tables, columns, 0, 0)
    for token, word in enumerate(words):
        if size > room:
            return False
        coarse_tag = coarse_tags[first + token] if len(coarse_tags) else 0
        choice = choices[first + token] if len(choices) else FREE
        has_case = choice == FREE and spellings.kinds[token] & (UPPER | LOWER)
        as_written = sentence_case if has_case else TRUSTED
        column, width, guessed = columns.candidates[size:], 0, False
        if word != MISSING and choice == FREE and as_written == TRUSTED:
            width = _copy_known(tables, word, coarse_tag, column)
        if not width:
            key = _memo_key(spellings.keys[token], coarse_tag, as_written)
            key = key if choice == FREE else mix(key, constraints.keys[choice])
            width, guessed = recall(memo, key, column)
            if not width:
                allowed = constraints.allowed[max(choice, 0)]
                allowed = allowed[: 0 if choice == FREE else len(allowed)]
                chars = spellings.chars[spellings.starts[token] : spellings.starts[token + 1] - 1]
                width, guessed = _work_out(
                    tables, scratch, chars, word, coarse_tag, allowed, as_written, column
                )
                remember(memo, key, column[:width], guessed)
        columns.bounds[token + 1], columns.guessed[token] = size, guessed
        size += width
    columns.bounds[length + 2] = _add_boundary(tables, columns, length + 1, size)
    return True


@helper
def _find_words(tables: Tables, memo: Memo, spellings: Spellings, words: Ints) -> None:
    for token in range(len(words)):
        words[token] = spellings.keys[token]
    find_all(tables.words.vocabulary.words, words)
    for token, word in enumerate(words):
        if word == MISSING:
            expect(memo, _memo_key(spellings.keys[token], 0, TRUSTED))
        else:
            prefetch(tables.candidates, tables.candidate_bounds[word])


@helper
def _memo_key(spelling: int, coarse_tag: int, as_written: int) -> int:
    return mix(spelling, NO_CHARACTER | coarse_tag << 8 | as_written)


@helper
def _add_boundary(tables: Tables, columns: Columns, column: int, size: int) -> int:
    boundary = columns.candidates[size]
    boundary["state"], boundary["word_tag"] = len(tables.contexts.unigrams) - 1, NO_WORD_TAG
    boundary["emission"], boundary["effect"] = 1.0, CLEARS
    columns.bounds[column] = size
    return size + 1


@helper
def _copy_known(tables: Tables, word: int, coarse_tag: int, column: Candidates) -> int:
    """Returns the width, which is 0 if the word was never seen in this coarse tag."""
    first, last = (
        tables.words.tags.coarse_bounds[coarse_tag],
        tables.words.tags.coarse_bounds[coarse_tag + 1],
    )
    width = 0
    for known in range(tables.candidate_bounds[word], tables.candidate_bounds[word + 1]):
        column[np.uint32(width)] = tables.candidates[known]
        is_in_coarse_tag = first <= tag_of(tables.candidates[known]["state"]) < last
        width += is_in_coarse_tag & (width < tables.words.pruning.most_tags)
    return width


@helper
def _work_out(
    tables: Tables,
    scratch: Scratch,
    chars: Chars,
    word: int,
    coarse_tag: int,
    allowed: Flags,
    as_written: int,
    column: Candidates,
) -> tuple[int, bool]:
    """Fill a column. Returns its width, and whether the model has never seen the word."""
    width, wanted, guessed = 0, _AS_WRITTEN, word == MISSING
    if as_written != TRUSTED:
        width, wanted = add_known_spellings(tables, chars, word, column, as_written)
        guessed, word = width == 0, MISSING
    capitalised = is_capitalised(chars)
    for spelling in (_AS_WRITTEN, IN_LOWER_CASE, WITH_CAPITAL):
        if wanted & spelling:
            weight = 1.0
            if spelling != _AS_WRITTEN:
                recase(chars, spelling == WITH_CAPITAL)
                weight = 1.0 if (spelling == WITH_CAPITAL) == capitalised else 1 / as_written
            added = add_candidates(
                tables.words, scratch, chars, word, coarse_tag, allowed, column[width:]
            )
            width = fold(column, width, width + added, weight)
    return width, guessed
