"""Upper-case, lower-case and headline text, where a word stands for all its spellings.

States know whether their word is capitalised, so the HMM itself then decides which was meant.
"""

import numpy as np

from tagger.arrays import Array, Chars
from tagger.kernels import helper
from tagger.model.candidates import Lexicon
from tagger.model.vocabulary import hash_folded, is_capitalised
from tagger.text.characters import LOWER, UPPER, lower_case, upper_case
from tagger.text.hashing import MISSING, SEED, find
from tagger.text.spelling import Spellings

# The spelling that is written counts for this many times as much as the others: most in lower
# case, which is often right as it is.
AS_LOWER, AS_UPPER, AS_HEADLINE = 3, 1, 2
TRUSTED = 0
LONGEST_SMALL_WORD = 4  # Headlines leave words such as "with" in lower case.
SHORTEST_HEADLINE = 3
SETTLED_COUNT = 5.0  # A family seen this often has shown all its spellings.
RAREST_SPELLING = 0.003  # Against the likeliest.
IN_LOWER_CASE, WITH_CAPITAL = 1, 2


@helper
def case_weight(spellings: Spellings, first: int, last: int) -> int:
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
def add_known_spellings(
    lexicon: Lexicon,
    chars: Chars,
    start: int,
    end: int,
    written: int,
    candidates: Array,
    as_written: int,
) -> tuple[int, int]:
    """Fill in the candidates of a word's family. Returns how many, and the spellings it lacks."""
    vocabulary, size = lexicon.model.vocabulary, 0
    family = find(vocabulary.families, hash_folded(SEED, chars, start, end))
    unseen, total, best = IN_LOWER_CASE | WITH_CAPITAL, 0.0, 0.0
    if family == MISSING:
        return size, unseen
    capitalised = is_capitalised(chars, start, end)
    for word in range(vocabulary.family_bounds[family], vocabulary.family_bounds[family + 1]):
        first, last = int(lexicon.bounds[word]), int(lexicon.bounds[word + 1])
        has_capital = int(lexicon.candidates[first]["state"]) & 1
        weight, count = 1.0 if has_capital == capitalised else 1 / as_written, 0.0
        for entry in range(vocabulary.profile_bounds[word], vocabulary.profile_bounds[word + 1]):
            count += np.float64(vocabulary.profile_counts[entry])
        unseen &= ~(WITH_CAPITAL if has_capital else IN_LOWER_CASE)
        total, best = total + count, max(best, weight * count)
        if vocabulary.listed[word]:
            unseen = 0
        has_room = size <= lexicon.model.most_tags // 2
        if has_room and (word == written or weight * count > RAREST_SPELLING * best):
            for known in range(first, last):
                candidates[size + known - first] = lexicon.candidates[known]
            size = fold(candidates, size, size + last - first, weight)
    return size, unseen if total < SETTLED_COUNT else 0


@helper
def fold(candidates: Array, first_new: int, end: int, weight: float) -> int:
    """Weigh a column's new candidates, adding each to any old one with its state."""
    size = first_new
    for new in range(first_new, end):
        emission, place = weight * np.float64(candidates[new]["emission"]), 0
        while place < first_new and candidates[place]["state"] != candidates[new]["state"]:
            place += 1
        if place < first_new:
            candidates[place]["emission"] = np.float64(candidates[place]["emission"]) + emission
        else:
            candidates[size] = candidates[new]
            candidates[size]["emission"] = emission
            size += 1
    return size


@helper
def recase(chars: Chars, start: int, end: int, capital: bool) -> None:
    for position in range(start, end):
        chars[position] = lower_case(int(chars[position]))
    if capital:
        chars[start] = upper_case(int(chars[start]))
