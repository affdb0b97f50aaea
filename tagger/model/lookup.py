"""From tokens to the columns of the lattice: the candidates of each."""

from typing import NamedTuple

import numpy as np

from tagger.arrays import Array, Chars, Flags, Ints
from tagger.kernels import helper, routine
from tagger.model.candidates import CANDIDATE, Scratch, WordModel, add_candidates, new_scratch
from tagger.model.vocabulary import hash_folded, is_capitalised
from tagger.text.characters import LOWER, UPPER, lower_case, upper_case
from tagger.text.hashing import MISSING, SEED, find, hash_span, intern, slot_mask
from tagger.text.spelling import Spellings, respell

FREE = -1  # A token that may take any tag.
# In a sentence whose case says little, a word stands for all its spellings. The one written still
# counts for this many times as much: much in lower case, which is mostly right as it is.
TRUSTED, AS_LOWER, AS_UPPER, AS_HEADLINE = 0.0, 8.0, 1.0, 4.0
LONGEST_SMALL_WORD = 4  # Headlines leave words such as "with" in lower case.
SHORTEST_HEADLINE = 3
SETTLED_COUNT = 5.0  # A family seen this often has shown all its spellings.
RAREST_SPELLING = 0.003  # Against the likeliest.


class Lexicon(NamedTuple):
    """`add_candidates`, worked out beforehand for each word of the vocabulary."""

    model: WordModel
    bounds: Ints
    candidates: Array


class Constraints(NamedTuple):
    choices: Ints  # [token] A row of `allowed`, or FREE. Empty if every token is free.
    allowed: Flags  # [row, tag]


class Columns(NamedTuple):
    """The candidates of token `i` are `candidates[starts[i]:ends[i]]`."""

    starts: Ints
    ends: Ints
    candidates: Array
    guessed: Flags  # [token] The model has not seen it.


class _Memory(NamedTuple):
    """The words whose columns had to be worked out, so that none is worked out twice."""

    slots: Ints
    keys: Ints
    tokens: Ints


@routine
def look_up(lexicon: Lexicon, chars: Chars, bounds: Ints, constraints: Constraints) -> Columns:
    spellings, tokens = respell(chars, bounds), bounds[-1]
    columns = Columns(
        np.empty(tokens, np.int64),
        np.empty(tokens, np.int64),
        np.empty((3 * tokens + 1) * (lexicon.model.most_tags + 1), CANDIDATE),
        np.empty(tokens, np.bool_),
    )
    slots = np.full(slot_mask(tokens) + 1, MISSING, np.int32)
    memory = _Memory(slots, np.empty(tokens, np.int64), np.empty(tokens, np.int64))
    _fill(lexicon, spellings, bounds, constraints, columns, memory, new_scratch(lexicon.model))
    return columns


@helper
def _fill(
    lexicon: Lexicon,
    spellings: Spellings,
    bounds: Ints,
    constraints: Constraints,
    columns: Columns,
    memory: _Memory,
    scratch: Scratch,
) -> None:
    model, chars, candidates = lexicon.model, spellings.chars, columns.candidates
    size, remembered = 0, 0
    for sentence in range(len(bounds) - 1):
        first, last = int(bounds[sentence]), int(bounds[sentence + 1])
        as_written = _case_weight(spellings, first, last)
        for token in range(first, last):
            start, end = int(spellings.starts[token]), int(spellings.starts[token + 1]) - 1
            key = hash_span(SEED, chars, start, end)
            word = find(model.vocabulary.words, key)
            choice = int(constraints.choices[token]) if len(constraints.choices) else FREE
            any_case = as_written != TRUSTED and spellings.kinds[token] & (UPPER | LOWER) != 0
            columns.starts[token], columns.guessed[token] = size, word == MISSING
            if word != MISSING and choice == FREE and not any_case:
                for known in range(lexicon.bounds[word], lexicon.bounds[word + 1]):
                    candidates[np.uint64(size)] = lexicon.candidates[np.uint64(known)]
                    size += 1
                columns.ends[token] = size
                continue
            any_case = any_case and choice == FREE
            key ^= (choice + 1) << 8 | (int(as_written) if any_case else 0)
            place = intern(memory.slots, memory.keys, remembered, key)
            if place < remembered:
                twin = memory.tokens[place]
                columns.starts[token], columns.ends[token] = (
                    columns.starts[twin],
                    columns.ends[twin],
                )
                columns.guessed[token] = columns.guessed[twin]
                continue
            memory.tokens[place] = token
            remembered += 1
            column, unseen = size, 1 if word == MISSING else 0
            if any_case:
                size, unseen = _add_spellings(
                    lexicon, chars, start, end, word, candidates, size, as_written
                )
                columns.guessed[token] = size == column
            else:
                unseen = _AS_WRITTEN
            # Spellings for the guesser: as written, or in lower case and then with a capital.
            was_capitalised = is_capitalised(chars, start, end)
            for spelling in (_AS_WRITTEN, _IN_LOWER_CASE, _WITH_CAPITAL):
                if unseen & spelling:
                    if any_case:
                        _recase(chars, start, end, spelling == _WITH_CAPITAL)
                    allowed = constraints.allowed[max(choice, 0)]
                    allowed = allowed[: 0 if choice == FREE else len(allowed)]
                    known, before = MISSING if any_case else word, size
                    size = add_candidates(
                        model, scratch, chars, start, end, known, allowed, candidates, size
                    )
                    if any_case:
                        is_written = (spelling == _WITH_CAPITAL) == was_capitalised
                        weight = 1.0 if is_written else 1 / as_written
                        size = _fold(candidates, column, before, size, weight)
            columns.ends[token] = size


_AS_WRITTEN, _IN_LOWER_CASE, _WITH_CAPITAL = 1, 2, 4


@helper
def _case_weight(spellings: Spellings, first: int, last: int) -> float:
    """TRUSTED, or how far to prefer the spellings that this sentence has."""
    kinds, capitalised, small, has_long_lower = 0, 0, 0, False
    for token in range(first, last):
        own = int(spellings.kinds[token])
        kinds |= own
        capitalised += own & UPPER != 0
        is_lower = own & (UPPER | LOWER) == LOWER
        small += is_lower
        length = spellings.starts[token + 1] - spellings.starts[token] - 1
        has_long_lower |= is_lower & (length > LONGEST_SMALL_WORD)
    if not kinds & UPPER:
        return AS_LOWER
    if not kinds & LOWER:
        return AS_UPPER
    is_headline = capitalised >= max(SHORTEST_HEADLINE, small) and not has_long_lower
    return AS_HEADLINE if is_headline else TRUSTED


@helper
def _add_spellings(
    lexicon: Lexicon,
    chars: Chars,
    start: int,
    end: int,
    written: int,
    candidates: Array,
    size: int,
    as_written: float,
) -> tuple[int, int]:
    """Append the candidates of a word's whole family. Also returns which spellings it lacks."""
    vocabulary, column = lexicon.model.vocabulary, size
    family = find(vocabulary.families, hash_folded(SEED, chars, start, end))
    unseen, total, best = _IN_LOWER_CASE | _WITH_CAPITAL, 0.0, 0.0
    if family == MISSING:
        return size, unseen
    capitalised = is_capitalised(chars, start, end)
    for word in range(vocabulary.family_bounds[family], vocabulary.family_bounds[family + 1]):
        first, last = int(lexicon.bounds[word]), int(lexicon.bounds[word + 1])
        has_capital = int(lexicon.candidates[first]["state"]) & 1
        weight, count = 1.0 if has_capital == capitalised else 1 / as_written, 0.0
        for entry in range(vocabulary.profile_bounds[word], vocabulary.profile_bounds[word + 1]):
            count += float(vocabulary.profile_counts[entry])
        unseen &= ~(_WITH_CAPITAL if has_capital else _IN_LOWER_CASE)
        total, best = total + count, max(best, weight * count)
        if vocabulary.listed[word]:
            unseen = 0
        has_room = size - column <= lexicon.model.most_tags // 2 or size == column
        if has_room and (word == written or weight * count > RAREST_SPELLING * best):
            for known in range(first, last):
                candidates[size + known - first] = lexicon.candidates[known]
            size = _fold(candidates, column, size, size + last - first, weight)
    return size, unseen if total < SETTLED_COUNT else 0


@helper
def _fold(candidates: Array, column: int, first_new: int, end: int, weight: float) -> int:
    """Weigh a column's new candidates, adding each to any old one with its state."""
    size = first_new
    for new in range(first_new, end):
        emission, place = weight * float(candidates[new]["emission"]), column
        while place < first_new and candidates[place]["state"] != candidates[new]["state"]:
            place += 1
        if place < first_new:
            candidates[place]["emission"] = float(candidates[place]["emission"]) + emission
        else:
            candidates[size] = candidates[new]
            candidates[size]["emission"] = emission
            size += 1
    return size


@helper
def _recase(chars: Chars, start: int, end: int, capital: bool) -> None:
    for position in range(start, end):
        chars[position] = lower_case(int(chars[position]))
    if capital:
        chars[start] = upper_case(int(chars[start]))
