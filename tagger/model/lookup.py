"""From tokens to the columns of the lattice: the candidates of each."""

from typing import NamedTuple

import numpy as np

from tagger.arrays import Array, Chars, Flags, Ints
from tagger.kernels import helper, routine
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
from tagger.model.vocabulary import is_capitalised
from tagger.text.characters import LOWER, UPPER
from tagger.text.hashing import MISSING, find, intern, mix, slot_mask
from tagger.text.spelling import Spellings, respell

FREE = -1  # A token that may take any tag.
_AS_WRITTEN = 4  # Beside IN_LOWER_CASE and WITH_CAPITAL.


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
def look_up(lexicon: Lexicon, chars: Chars, bounds: Ints, constraints: Constraints) -> Columns:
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
    left = np.empty((tokens, 3), np.int32)
    size, count = _copy_known(lexicon, spellings, bounds, constraints, columns, left)
    if count:
        slots, keys = np.full(slot_mask(count) + 1, MISSING, np.int32), np.empty(count, np.int64)
        scratch = new_scratch(lexicon.model)
        _work_out(
            lexicon, spellings, constraints, columns, size, left[:count], slots, keys, scratch
        )
    return columns


@helper
def _copy_known(
    lexicon: Lexicon,
    spellings: Spellings,
    bounds: Ints,
    constraints: Constraints,
    columns: Columns,
    left: Ints,
) -> tuple[int, int]:
    """Fill the columns that the lexicon has ready. Returns the candidates used and the tokens left.

    Each of those gets a row of `left`: its place, its word and its sentence's `case_weight`.
    """
    # A loop to itself, so that its reads from the large tables overlap.
    for token in range(bounds[-1]):
        word = find(lexicon.model.vocabulary.words, int(spellings.keys[token]))
        left[token, 1], columns.guessed[token] = word, word == MISSING
        columns.starts[token] = lexicon.bounds[np.uint64(max(word, 0))]
        columns.ends[token] = lexicon.bounds[np.uint64(word + 1)]
    size, count = 1, 0
    for sentence in range(len(bounds) - 1):
        first, last = int(bounds[sentence]), int(bounds[sentence + 1])
        weight = case_weight(spellings, first, last)
        for token in range(first, last):
            place = np.uint64(token)
            any_case = weight != TRUSTED and spellings.kinds[place] & (UPPER | LOWER) != 0
            is_fixed = len(constraints.choices) and constraints.choices[place] != FREE
            if columns.guessed[place] or any_case or is_fixed:
                left[count, 0], left[count, 1] = token, left[token, 1]
                left[count, 2] = weight if any_case and not is_fixed else TRUSTED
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
def _work_out(
    lexicon: Lexicon,
    spellings: Spellings,
    constraints: Constraints,
    columns: Columns,
    size: int,
    left: Ints,
    slots: Ints,
    keys: Ints,
    scratch: Scratch,
) -> None:
    """Fill the other columns. Tokens that are alike share one."""
    chars, candidates, distinct = spellings.chars, columns.candidates, 0
    for row in range(len(left)):
        token, word, as_written = int(left[row, 0]), int(left[row, 1]), int(left[row, 2])
        choice = int(constraints.choices[token]) if len(constraints.choices) else FREE
        key = mix(int(spellings.keys[token]), (choice + 1) << 8 | as_written)
        place = intern(slots, keys, distinct, key)
        if place < distinct:
            twin = left[place, 0]
            columns.starts[token], columns.ends[token] = columns.starts[twin], columns.ends[twin]
            columns.guessed[token] = columns.guessed[twin]
            continue
        left[distinct, 0] = token  # The rows before this one are done with.
        distinct += 1
        start, end = int(spellings.starts[token]), int(spellings.starts[token + 1]) - 1
        column, wanted, capitalised = size, _AS_WRITTEN, is_capitalised(chars, start, end)
        if as_written != TRUSTED:
            size, wanted = add_known_spellings(
                lexicon, chars, start, end, word, candidates, size, as_written
            )
            columns.guessed[token], word = size == column, MISSING
        allowed = constraints.allowed[max(choice, 0)]
        allowed = allowed[: 0 if choice == FREE else len(allowed)]
        for spelling in (_AS_WRITTEN, IN_LOWER_CASE, WITH_CAPITAL):
            if wanted & spelling:
                weight = 1.0
                if spelling != _AS_WRITTEN:
                    recase(chars, start, end, spelling == WITH_CAPITAL)
                    weight = 1.0 if (spelling == WITH_CAPITAL) == capitalised else 1 / as_written
                grown = add_candidates(
                    lexicon.model, scratch, chars, start, end, word, allowed, candidates, size
                )
                size = fold(candidates, column, size, grown, weight)
        columns.starts[token], columns.ends[token] = column, size
