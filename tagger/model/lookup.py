"""From tokens to the columns of the lattice: the candidates of each."""

from typing import Any, NamedTuple

import numpy as np

from tagger.arrays import Array, Chars, Flags, Ints
from tagger.kernels import helper, prefetch, routine
from tagger.model.candidates import CANDIDATE, Lexicon, Scratch, add_candidates, new_scratch
from tagger.model.cases import (
    IN_LOWER_CASE,
    TRUSTED,
    WITH_CAPITAL,
    add_known_spellings,
    case_weight,
    fold,
    recase,
)
from tagger.model.contexts import NO_LEXEME
from tagger.model.memo import Memo, expect, recall, remember
from tagger.model.vocabulary import is_capitalised
from tagger.text.characters import LOWER, UPPER
from tagger.text.hashing import MISSING, NO_CHARACTER, find_all, mix
from tagger.text.spelling import Spellings, respell

FREE = -1  # A token that may take any tag.
_AS_WRITTEN = 4  # Beside IN_LOWER_CASE and WITH_CAPITAL.
# A token whose column the lexicon does not have ready.
PENDING = np.dtype([(name, "<i8") for name in ("token", "word", "choice", "case_weight", "key")])


class Constraints(NamedTuple):
    choices: Ints  # [token] A row of `allowed`, or FREE. Empty if every token is free.
    allowed: Flags  # [row, tag]


class Columns(NamedTuple):
    """The candidates of token `i` are `candidates[starts[i]:ends[i]]`. The boundary is first."""

    starts: Ints
    ends: Ints
    candidates: Array
    guessed: Flags  # [token] The model has not seen it.


@helper
def width_of(columns: Columns, token: int) -> int:
    return int(np.int64(columns.ends[np.uint64(token)] - columns.starts[np.uint64(token)]))


@routine
def look_up(
    lexicon: Lexicon, memo: Memo, chars: Chars, bounds: Ints, constraints: Constraints
) -> Columns:
    spellings, tokens = respell(chars, bounds), bounds[-1]
    most = lexicon.model.most_tags
    columns = Columns(
        np.empty(tokens, np.uint32),
        np.empty(tokens, np.uint32),
        # At the widest, a token has its known spellings' candidates and then a guess's.
        np.empty(tokens * (2 * most + most // 2) + 2, CANDIDATE),
        np.empty(tokens, np.bool_),
    )
    boundary = columns.candidates[0]
    boundary["state"], boundary["lexeme"] = len(lexicon.model.state_counts) - 1, NO_LEXEME
    boundary["emission"] = 1.0
    words, pending = spellings.keys.copy(), np.empty(tokens, PENDING)
    find_all(lexicon.model.vocabulary.words, words)
    size, count = _copy_known(lexicon, spellings, words, bounds, constraints, columns, pending)
    if count:
        scratch = new_scratch(lexicon.model)
        _fill_pending(
            lexicon, memo, spellings, constraints, columns, size, pending[:count], scratch
        )
    return columns


@helper
def _copy_known(
    lexicon: Lexicon,
    spellings: Spellings,
    words: Ints,
    bounds: Ints,
    constraints: Constraints,
    columns: Columns,
    pending: Array,
) -> tuple[int, int]:
    """Fill the columns that the lexicon has ready. Returns the candidates and `pending` used."""
    for token in range(len(words)):  # A loop to itself, so that its waits for memory overlap.
        word = int(words[token])
        columns.guessed[token] = word == MISSING
        columns.starts[token] = lexicon.bounds[np.uint64(max(word, 0))]
        columns.ends[token] = lexicon.bounds[np.uint64(word + 1)]
        prefetch(lexicon.candidates, columns.starts[token])
    size, count = 1, 0
    for sentence in range(len(bounds) - 1):
        first, last = int(bounds[sentence]), int(bounds[sentence + 1])
        weight = case_weight(spellings, first, last)
        for token in range(first, last):
            place = np.uint64(token)
            any_case = weight != TRUSTED and spellings.kinds[place] & (UPPER | LOWER) != 0
            choice = int(constraints.choices[place]) if len(constraints.choices) else FREE
            if columns.guessed[place] or any_case or choice != FREE:
                own = pending[count]
                own["token"], own["word"], own["choice"] = token, words[place], choice
                own["case_weight"] = weight if any_case and choice == FREE else TRUSTED
                count += 1
                continue
            known, end = int(np.int64(columns.starts[place])), int(np.int64(columns.ends[place]))
            columns.starts[place] = size
            while known < end:
                columns.candidates[np.uint64(size)] = lexicon.candidates[np.uint64(known)]
                size, known = size + 1, known + 1
            columns.ends[place] = size
    return size, count


@helper
def _fill_pending(
    lexicon: Lexicon,
    memo: Memo,
    spellings: Spellings,
    constraints: Constraints,
    columns: Columns,
    size: int,
    pending: Array,
    scratch: Scratch,
) -> None:
    for row in range(len(pending)):
        own = pending[row]
        key = mix(int(spellings.keys[own["token"]]), NO_CHARACTER | int(own["case_weight"]))
        for tag in range(0 if own["choice"] == FREE else constraints.allowed.shape[1]):
            if constraints.allowed[own["choice"], tag]:
                key = mix(key, NO_CHARACTER | tag)
        own["key"] = key
        expect(memo, key)
    for row in range(len(pending)):
        own, column = pending[row], columns.candidates[size:]
        token, key = int(own["token"]), int(own["key"])
        width, guessed = recall(memo, key, column)
        if not width:
            allowed = constraints.allowed[max(own["choice"], 0)]
            allowed = allowed[: 0 if own["choice"] == FREE else len(allowed)]
            width, guessed = _work_out(lexicon, spellings, own, allowed, scratch, column)
            remember(memo, key, column, width, guessed)
        columns.starts[token], columns.ends[token] = size, size + width
        columns.guessed[token], size = guessed, size + width


@helper
def _work_out(
    lexicon: Lexicon,
    spellings: Spellings,
    pending: Any,
    allowed: Flags,
    scratch: Scratch,
    column: Array,
) -> tuple[int, bool]:
    """Fill a column. Returns its width, and whether the model has never seen the word."""
    chars, token = spellings.chars, int(pending["token"])
    word, as_written = int(pending["word"]), int(pending["case_weight"])
    start, end = int(spellings.starts[token]), int(spellings.starts[token + 1]) - 1
    width, wanted, guessed = 0, _AS_WRITTEN, word == MISSING
    if as_written != TRUSTED:
        width, wanted = add_known_spellings(lexicon, chars, start, end, word, column, as_written)
        guessed, word = width == 0, MISSING
    capitalised = is_capitalised(chars, start, end)
    for spelling in (_AS_WRITTEN, IN_LOWER_CASE, WITH_CAPITAL):
        if wanted & spelling:
            weight = 1.0
            if spelling != _AS_WRITTEN:
                recase(chars, start, end, spelling == WITH_CAPITAL)
                weight = 1.0 if (spelling == WITH_CAPITAL) == capitalised else 1 / as_written
            grown = add_candidates(
                lexicon.model, scratch, chars, start, end, word, allowed, column, width
            )
            width = fold(column, width, grown, weight)
    return width, guessed
