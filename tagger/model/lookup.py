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
    spellings, tokens, most = respell(chars, bounds), bounds[-1], lexicon.model.most_tags
    words, pending = spellings.keys.copy(), np.empty(tokens, PENDING)
    find_all(lexicon.model.vocabulary.words, words)
    starts, ends = np.empty(tokens, np.uint32), np.empty(tokens, np.uint32)
    known = Columns(starts, ends, lexicon.candidates, np.empty(tokens, np.bool_))
    size = _point_into_lexicon(lexicon, words, known) + 1
    count = _set_aside(spellings, words, bounds, constraints, known, pending)
    # At the widest, a token has its known spellings' candidates and then a guess's.
    candidates = np.empty(size + count * (2 * most + most // 2) + 1, CANDIDATE)
    boundary = candidates[0]
    boundary["state"], boundary["lexeme"] = len(lexicon.model.state_counts) - 1, NO_LEXEME
    boundary["emission"] = 1.0
    columns = Columns(starts, ends, candidates, known.guessed)
    _copy_from_lexicon(lexicon, columns)
    if count:
        scratch, pending = new_scratch(lexicon.model), pending[:count]
        _fill_pending(lexicon, memo, spellings, constraints, columns, size, pending, scratch)
    return columns


@helper
def _point_into_lexicon(lexicon: Lexicon, words: Ints, known: Columns) -> int:
    """Returns the total width."""
    size = 0
    for token in range(len(words)):
        word = int(words[token])
        known.guessed[token] = word == MISSING
        known.starts[token] = lexicon.bounds[np.uint64(max(word, 0))]
        known.ends[token] = lexicon.bounds[np.uint64(word + 1)]
        prefetch(lexicon.candidates, known.starts[token])
        size += width_of(known, token)
    return size


@helper
def _set_aside(
    spellings: Spellings,
    words: Ints,
    bounds: Ints,
    constraints: Constraints,
    known: Columns,
    pending: Array,
) -> int:
    """List the tokens that the lexicon's columns will not do for. Returns how many there are."""
    count = 0
    for sentence in range(len(bounds) - 1):
        first, last = int(bounds[sentence]), int(bounds[sentence + 1])
        weight = case_weight(spellings, first, last)
        for token in range(first, last):
            place = np.uint64(token)
            any_case = weight != TRUSTED and spellings.kinds[place] & (UPPER | LOWER) != 0
            choice = int(constraints.choices[place]) if len(constraints.choices) else FREE
            if known.guessed[place] or any_case or choice != FREE:
                own = pending[count]
                own["token"], own["word"], own["choice"] = token, words[place], choice
                own["case_weight"] = weight if any_case and choice == FREE else TRUSTED
                count += 1
    return count


@helper
def _copy_from_lexicon(lexicon: Lexicon, columns: Columns) -> None:
    size = 1
    for token in range(len(columns.starts)):
        known, end = int(np.int64(columns.starts[token])), int(np.int64(columns.ends[token]))
        columns.starts[token] = size
        while known < end:
            columns.candidates[np.uint64(size)] = lexicon.candidates[np.uint64(known)]
            size, known = size + 1, known + 1
        columns.ends[token] = size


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
