"""A list of words as a minimal acyclic automaton, which is searched by their letters alone.

Words that end alike share states, so millions of inflected forms take a few megabytes. A word's
path ends with one arc for each number that it is listed with.
"""

from typing import Annotated, NamedTuple

import numpy as np

from tagger.runtime.arrays import Array, Chars, IntMatrix, Ints, frozen, offsets, ranges
from tagger.runtime.hashing import SEED, distinct, mixed
from tagger.runtime.kernels import helper, select, signed
from tagger.text.alphabet import MOST_LETTERS, Alphabet, CharMatrix, any_alphabet, letter_of
from tagger.text.characters import CASED_END, TO_LOWER
from tagger.text.strings import Strings

LONGEST_WORD = 64  # A longer one is never found.
FIRST_NUMBER = 0x110000  # Symbols from here on are numbers, and not characters.
MOST_MATCHES, MOST_STEPS = 12, 1_000  # These bound a search.


# An arc leads to the state whose arcs are `first:last`. Those are in order of `letter`, which is
# the first of their symbol's letters; so separate marks come first, and numbers last.
ARC = np.dtype([(name, "<u4") for name in ("letter", "symbol", "first", "last")])
type Automaton = Annotated[Array, ARC]  # Its last arc leads to the start.
WIDEST_SCAN = 16  # Among more arcs, a search is binary.


class Matches(NamedTuple):
    """The words that a search finds, and its working space."""

    words: CharMatrix  # [match, character] One more row holds the path so far.
    lengths: Ints  # [match]
    ends: Ints  # [match] Its last arc.
    pending: IntMatrix  # [item] An arc to follow, the letters that it uses up, and its depth.


NO_WORDS = frozen(np.zeros(1, ARC))


def new_matches() -> Matches:
    words = np.empty((MOST_MATCHES + 1, LONGEST_WORD), np.uint32)
    lengths, ends = np.empty((2, MOST_MATCHES), np.int64)
    return Matches(words, lengths, ends, np.empty((4 * LONGEST_WORD, 3), np.int64))


def build_automaton(words: Strings, numbers: Ints) -> Automaton:
    """Build a trie, and merge its equivalent states from the leaves up (Revuz, 1992).

    A state is known by a hash of its arcs, which depends on all that can follow it.
    """
    if not len(words):
        return NO_WORDS
    levels, places, arcs = _trie(words, numbers), [], []
    following = np.zeros(0, np.int64)  # [arc of the level above] The hash of its target.
    for depth, (parents, symbols, first_words) in reversed([*enumerate(levels)]):
        targets = np.pad(following, (0, len(symbols) - len(following)))
        following = np.zeros(parents.max() + 1, np.int64)
        np.add.at(following, parents, _scrambled(_scrambled(mixed(targets, symbols))))
        firsts, _ = distinct(following)
        kept = np.isin(parents, firsts, kind="table")
        arcs.append(np.stack([following[parents[kept]], symbols[kept], targets[kept]]))
        places.append(first_words[kept] * len(levels) + depth)
    # The states that a word adds lie side by side, so that a search seldom waits for memory.
    sources, symbols, targets = np.concatenate(arcs, axis=1)[:, np.argsort(np.concatenate(places))]
    firsts, numbered = distinct(np.concatenate([sources, targets]))
    sources, targets = numbered.reshape(2, -1)
    order, _ = distinct(sources << 32 | symbols)
    order = order[np.lexsort((symbols[order], _initials(symbols[order]), sources[order]))]
    bounds = offsets(np.bincount(sources[order], None, len(firsts)))
    targets, automaton = np.append(targets[order], 0), np.zeros(len(order) + 1, ARC)
    automaton["symbol"][:-1], automaton["letter"][:-1] = symbols[order], _initials(symbols[order])
    automaton["first"], automaton["last"] = bounds[targets], bounds[targets + 1]
    return frozen(automaton)


def _trie(words: Strings, numbers: Ints) -> list[tuple[Ints, Ints, Ints]]:
    """[depth] Its arcs: the place of the arc before each, its symbol, and its first word."""
    levels: list[tuple[Ints, Ints, Ints]] = []
    rows, parents = np.arange(len(words)), np.zeros(len(words), np.int64)
    while len(rows):
        places = words.starts[rows] + len(levels)
        goes_on = places < words.ends[rows]
        symbols = words.chars.take(places, mode="clip").astype(np.int64)
        symbols[~goes_on] = FIRST_NUMBER + numbers[rows[~goes_on]]
        firsts, arcs = distinct(parents << 32 | symbols)
        levels.append((parents[firsts], symbols[firsts], rows[firsts]))
        rows, parents = rows[goes_on], arcs[goes_on]
    return levels


def _scrambled(keys: Ints) -> Ints:
    """Sums of hashes collide unless their high bits also change their low ones."""
    return mixed(keys ^ keys >> 31, SEED)


def _initials(symbols: Ints) -> Ints:
    """As `letter_of`, for an array."""
    alphabet = any_alphabet()
    rows = alphabet.rows.take(symbols, mode="clip")
    lower = np.where(symbols < CASED_END, TO_LOWER.take(symbols, mode="clip"), symbols)
    return np.where(rows, alphabet.letters[rows, 0], lower)


def listed_words(automaton: Automaton, most: int) -> tuple[Strings, Ints]:
    """Each word with each of its numbers. Raises ValueError if there are more than `most`."""
    arcs, paths = automaton[-1:], np.zeros((1, 0), np.uint32)
    chars, lengths, numbers = list[Array](), list[Array](), list[Array]()
    while len(arcs):
        firsts, depth = arcs["first"].astype(np.int64), paths.shape[1]
        widths = arcs["last"] - firsts
        if widths.sum() + sum(map(len, numbers)) > most or depth > LONGEST_WORD:
            raise ValueError("its dictionary is too large")
        arcs, before = automaton[ranges(firsts, widths)], np.repeat(np.arange(len(arcs)), widths)
        ends = arcs["symbol"] >= FIRST_NUMBER
        chars.append(paths[before[ends]].ravel())
        lengths.append(np.full(ends.sum(), depth))
        numbers.append(arcs["symbol"][ends] - FIRST_NUMBER)
        arcs = arcs[~ends]
        paths = np.column_stack([paths[before[~ends]], arcs["symbol"]])
    edges = offsets(np.concatenate(lengths))
    words = Strings(np.concatenate(chars), edges[:-1], edges[1:])
    return words, np.concatenate(numbers).astype(np.int64)


@helper
def find_words(automaton: Automaton, alphabet: Alphabet, letters: Chars, out: Matches) -> int:
    """Fill in the words that have these letters, depth first, and return how many there are."""
    pending, path = out.pending, out.words[MOST_MATCHES]
    followed, used, depth, waiting, found = len(automaton) - 1, 0, 0, 0, 0
    for _ in range(MOST_STEPS):
        state = automaton[np.uint64(followed)]
        arc, last, wanted = signed(state["first"]), signed(state["last"]), 0
        if used < len(letters):
            wanted = signed(letters[np.uint64(used)])
        elif arc < last and automaton[last - 1]["symbol"] >= FIRST_NUMBER and found < MOST_MATCHES:
            for place in range(depth):
                out.words[found, place] = path[place]
            out.lengths[found], out.ends[found], found = depth, followed, found + 1
        while arc < last and depth < LONGEST_WORD and waiting < len(pending):
            if automaton[np.uint64(arc)]["letter"]:  # A separate mark fits anywhere.
                arc = _first_with(automaton, arc, last, wanted)
                if arc == last or automaton[np.uint64(arc)]["letter"] != wanted:
                    break
            symbol, item = automaton[np.uint64(arc)]["symbol"], pending[np.uint64(waiting)]
            end = used + 1 if symbol == wanted else _after(alphabet, symbol, letters, used)
            item[0], item[1], item[2] = arc, end, depth
            waiting, arc = waiting + (end >= 0), arc + 1
        if not waiting:
            break
        waiting -= 1
        item = pending[np.uint64(waiting)]
        followed, used, depth = item[0], item[1], item[2] + 1
        path[np.uint64(depth - 1)] = automaton[np.uint64(followed)]["symbol"]
    return found


@helper
def _first_with(automaton: Automaton, low: int, high: int, letter: int) -> int:
    """The first of the arcs `low:high` whose letter does not come before this one, or `high`."""
    while high - low > WIDEST_SCAN:
        middle = (low + high) >> 1
        is_before = automaton[np.uint64(middle)]["letter"] < letter
        low, high = select(is_before, middle + 1, low), select(is_before, high, middle)
    while low < high and automaton[np.uint64(low)]["letter"] < letter:
        low += 1
    return low


@helper
def _after(alphabet: Alphabet, char: int, letters: Chars, used: int) -> int:
    """How many of `letters` are used up after a character, or -1 if it does not come next."""
    for place in range(MOST_LETTERS):
        letter = letter_of(alphabet, char, place)
        if not letter:
            break
        if used == len(letters) or letters[used] != letter:
            return -1
        used += 1
    return used


@helper
def numbers_after(automaton: Automaton, end: int) -> range:
    """The arcs that hold the numbers of the word whose last arc is `end`."""
    last = first = signed(automaton[end]["last"])
    while first > automaton[end]["first"] and automaton[first - 1]["symbol"] >= FIRST_NUMBER:
        first -= 1
    return range(first, last)


def is_sound(automaton: Automaton, numbers: int) -> bool:
    return bool(
        (automaton["first"] <= automaton["last"]).all()
        and automaton["last"].max() < len(automaton)
        and automaton["symbol"].max() < FIRST_NUMBER + numbers
        and (automaton["letter"] >= FIRST_NUMBER)[automaton["symbol"] >= FIRST_NUMBER].all()
    )
