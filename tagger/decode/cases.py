"""Upper-case, lower-case and headline text, where a word stands for all its spellings.

States know whether their word is capitalised, so the HMM itself then decides which was meant.
"""

import numpy as np

from tagger.model.candidates import Candidates
from tagger.model.states import has_capital
from tagger.model.tables import Tables
from tagger.model.vocabulary import NO_WORD_TAG, entries_of, hash_folded, is_capitalised
from tagger.runtime.arrays import Chars, Ints
from tagger.runtime.hashing import MISSING, SEED, find
from tagger.runtime.kernels import helper, signed
from tagger.text.characters import LOWER, UPPER, lower_case_at, upper_case
from tagger.text.word_types import WordTypes

# The spelling that is written counts for this many times as much as the others: most in lower
# case, which is often right as it is.
AS_LOWER, AS_UPPER, AS_HEADLINE = 3, 1, 2
TRUSTED = 0
LONGEST_SMALL_WORD = 4  # Headlines leave words such as "with" in lower case.
SHORTEST_HEADLINE = 3
SETTLED_COUNT = 5.0  # A word that is seen this often, in any case, has shown all its spellings.
RAREST_SPELLING = 0.003  # Against the likeliest.
IN_LOWER_CASE, WITH_CAPITAL = 1, 2


@helper
def case_weight(types: WordTypes, ids: Ints) -> int:
    """TRUSTED, or how far to prefer the spellings that this sentence has."""
    kinds, capitalised, small, has_long_lower = 0, 0, 0, False
    for word_id in ids:
        word = types[np.uint64(word_id)]
        kinds |= word["kinds"]
        capitalised += word["kinds"] & UPPER != 0
        is_lower = word["kinds"] & (UPPER | LOWER) == LOWER
        small += is_lower
        letters = signed(word["spelling_end"] - word["spelling_start"])
        has_long_lower |= is_lower & (letters > LONGEST_SMALL_WORD)
    if not kinds & UPPER:
        return AS_LOWER
    if not kinds & LOWER:
        return AS_UPPER
    is_headline = capitalised >= max(SHORTEST_HEADLINE, small) and not has_long_lower
    return AS_HEADLINE if is_headline else TRUSTED


@helper
def add_known_spellings(
    tables: Tables, chars: Chars, written: int, column: Candidates, as_written: int
) -> tuple[int, int]:
    """Fill in the candidates of a word's known variants. Returns how many, and which it lacks."""
    vocabulary, most, size = tables.words.vocabulary, tables.words.pruning.most_tags, 0
    variants = find(vocabulary.variant_sets, hash_folded(SEED, chars))
    unseen, total, best = IN_LOWER_CASE | WITH_CAPITAL, 0.0, 0.0
    if variants == MISSING:
        return size, unseen
    bounds = vocabulary.variant_bounds
    for word in range(signed(bounds[variants]), bounds[variants + 1]):
        known = tables.candidates[tables.candidate_bounds[word] : tables.candidate_bounds[word + 1]]
        known, capital = known[:most], has_capital(known[0]["state"])
        weight, count = 1.0 if capital == is_capitalised(chars) else 1 / as_written, 0.0
        for entry in entries_of(vocabulary, word):
            count += vocabulary.entry_counts[entry]
        unseen &= ~(WITH_CAPITAL if capital else IN_LOWER_CASE)
        total, best = total + count, max(best, weight * count)
        if vocabulary.closed[word]:
            unseen = 0
        if size <= most // 2 and (word == written or weight * count > RAREST_SPELLING * best):
            for place in range(len(known)):
                column[size + place] = known[place]
            size = fold(column, size, size + len(known), weight)
    return size, unseen if total < SETTLED_COUNT else 0


@helper
def fold(column: Candidates, first_new: int, end: int, weight: float) -> int:
    """Weigh a column's new candidates, adding each to any old one with its state."""
    size = first_new
    for new in range(first_new, end):
        emission, place = weight * column[new]["emission"], 0
        while place < first_new and column[place]["state"] != column[new]["state"]:
            place += 1
        if place < first_new:
            if emission > column[place]["emission"] and column[new]["word_tag"] != NO_WORD_TAG:
                column[place]["word_tag"] = column[new]["word_tag"]
            column[place]["emission"] += emission
        else:
            column[size] = column[new]
            column[size]["emission"] = emission
            size += 1
    return size


@helper
def recase(chars: Chars, capital: bool, recased: Chars) -> None:
    for position in range(len(chars)):
        recased[position] = lower_case_at(chars, position)
    if capital and len(chars):
        recased[0] = upper_case(recased[0])
