"""A list of words as a minimal acyclic automaton, which is searched by their letters alone.

Words that end alike share states, so millions of inflected forms take a few megabytes. A word's
path ends with one arc for each number that it is listed with.
"""

from itertools import count
from typing import NamedTuple

import numpy as np

from tagger.runtime.arrays import Array, Chars, Indices, IntMatrix, Ints, frozen, offsets, ranges
from tagger.runtime.hashing import SEED, distinct, mixed
from tagger.runtime.kernels import helper, signed
from tagger.text.alphabet import MOST_LETTERS, Alphabet, CharMatrix, any_alphabet, letter_of
from tagger.text.characters import CASED_END, TO_LOWER
from tagger.text.strings import Strings

LONGEST_WORD = 64  # A longer one is never found.
FIRST_NUMBER = 0x110000  # Symbols from here on are numbers, and not characters.
MOST_MATCHES, MOST_STEPS = 12, 1_000  # These bound a search.


class Automaton(NamedTuple):
    """An arc leads to an earlier state, and the last state is the start."""

    bounds: Indices  # [state + 1], into the arcs
    symbols: Indices  # [arc] A state's are in order of their first letters, with numbers last.
    targets: Indices  # [arc]


class Matches(NamedTuple):
    """The words that a search finds, and its working space."""

    words: CharMatrix  # [match, character] One more row holds the path so far.
    lengths: Ints  # [match]
    states: Ints  # [match] Where it ends.
    pending: IntMatrix  # [item] An arc to follow, the letters that it uses up, and its depth.


NO_WORDS = Automaton(*(frozen(values, np.uint32) for values in ([0, 0], [], [])))


def new_matches() -> Matches:
    words = np.empty((MOST_MATCHES + 1, LONGEST_WORD), np.uint32)
    lengths, states = np.empty((2, MOST_MATCHES), np.int64)
    return Matches(words, lengths, states, np.empty((4 * LONGEST_WORD, 3), np.int64))


def build_automaton(words: Strings, numbers: Ints) -> Automaton:
    """Build a trie, and merge its equivalent states from the leaves up (Revuz, 1992).

    A state is known by a hash of its arcs, which depends on all that can follow it.
    """
    if not len(words):
        return NO_WORDS
    states, arcs = [np.zeros(1, np.int64)], []
    following = np.zeros(0, np.int64)  # [arc of the level above] The hash of its target.
    for parents, symbols in reversed(_trie(words, numbers)):
        targets = np.pad(following, (0, len(symbols) - len(following)))
        following = np.zeros(parents.max() + 1, np.int64)
        np.add.at(following, parents, _scrambled(_scrambled(mixed(targets, symbols))))
        firsts, _ = distinct(following)
        kept = np.isin(parents, firsts, kind="table")
        arcs.append(np.stack([following[parents[kept]], symbols[kept], targets[kept]]))
        states.append(following[firsts])
    sources, symbols, targets = np.concatenate(arcs, axis=1)
    firsts, numbered = distinct(np.concatenate([*states, sources, targets]))
    sources, targets = numbered[-2 * len(symbols) :].reshape(2, -1)
    order, _ = distinct(sources << 32 | symbols)
    order = order[np.lexsort((symbols[order], _initials(symbols[order]), sources[order]))]
    columns = (
        offsets(np.bincount(sources[order], None, len(firsts))),
        symbols[order],
        targets[order],
    )
    return Automaton(*(frozen(column, np.uint32) for column in columns))


def _trie(words: Strings, numbers: Ints) -> list[tuple[Ints, Ints]]:
    """[depth] The arcs, each with its symbol and the place of the arc before it."""
    levels, places, ends = [], words.starts, words.ends
    parents = np.zeros(len(words), np.int64)
    while len(places):
        goes_on = places < ends
        symbols = np.where(goes_on, words.chars.take(places, mode="clip"), FIRST_NUMBER + numbers)
        firsts, arcs = distinct(parents << 32 | symbols)
        levels.append((parents[firsts], symbols[firsts]))
        parents, places, ends, numbers = (
            column[goes_on] for column in (arcs, places + 1, ends, numbers)
        )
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
    bounds = automaton.bounds.astype(np.int64)
    states, paths = np.array([len(bounds) - 2]), np.zeros((1, 0), np.uint32)
    chars, lengths, numbers = list[Array](), list[Array](), list[Array]()
    for depth in count():
        widths = bounds[states + 1] - bounds[states]
        if widths.sum() + sum(map(len, numbers)) > most or (depth > LONGEST_WORD and len(states)):
            raise ValueError("its dictionary is too large")
        arcs, before = ranges(bounds[states], widths), np.repeat(np.arange(len(states)), widths)
        symbols = automaton.symbols[arcs]
        ends = symbols >= FIRST_NUMBER
        chars.append(paths[before[ends]].ravel())
        lengths.append(np.full(ends.sum(), depth))
        numbers.append(symbols[ends] - FIRST_NUMBER)
        if ends.all():
            break
        paths = np.column_stack([paths[before[~ends]], symbols[~ends]])
        states = automaton.targets[arcs[~ends]].astype(np.int64)
    edges = offsets(np.concatenate(lengths))
    words = Strings(np.concatenate(chars), edges[:-1], edges[1:])
    return words, np.concatenate(numbers).astype(np.int64)


@helper
def find_words(automaton: Automaton, alphabet: Alphabet, letters: Chars, out: Matches) -> int:
    """Fill in the words that have these letters, depth first, and return how many there are."""
    (bounds, symbols, targets), pending, path = automaton, out.pending, out.words[MOST_MATCHES]
    state, used, depth, waiting, found = len(bounds) - 2, 0, 0, 0, 0
    for _ in range(MOST_STEPS):
        first, last = signed(bounds[state]), signed(bounds[state + 1])
        is_done = used == len(letters)
        if is_done and first < last and symbols[last - 1] >= FIRST_NUMBER and found < MOST_MATCHES:
            for place in range(depth):
                out.words[found, place] = path[place]
            out.lengths[found], out.states[found], found = depth, state, found + 1
        arc, wanted = first, signed(letters[used]) if used < len(letters) else 0
        while arc < last and depth < LONGEST_WORD and waiting < len(pending):
            initial = letter_of(alphabet, symbols[arc], 0)
            if initial > wanted:
                break
            if 0 < initial < wanted:  # The separate marks, which fit anywhere, have been passed.
                arc = _first_with(alphabet, symbols, arc + 1, last, wanted)
                continue
            end = _after(alphabet, symbols[arc], letters, used)
            pending[waiting, 0], pending[waiting, 1], pending[waiting, 2] = arc, end, depth
            waiting, arc = waiting + (end >= 0), arc + 1
        if not waiting:
            break
        waiting -= 1
        arc, used, depth = pending[waiting, 0], pending[waiting, 1], pending[waiting, 2] + 1
        state, path[depth - 1] = signed(targets[arc]), symbols[arc]
    return found


@helper
def _first_with(alphabet: Alphabet, symbols: Indices, low: int, high: int, letter: int) -> int:
    """By binary search, the first arc whose letter does not come before this one."""
    while low < high:
        middle = (low + high) >> 1
        is_before = letter_of(alphabet, symbols[np.uint64(middle)], 0) < letter
        low, high = (middle + 1, high) if is_before else (low, middle)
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
def numbers_at(automaton: Automaton, state: int) -> range:
    """The arcs that hold the numbers of the word that ends there."""
    last = first = signed(automaton.bounds[state + 1])
    while first > automaton.bounds[state] and automaton.symbols[first - 1] >= FIRST_NUMBER:
        first -= 1
    return range(first, last)


def is_sound(automaton: Automaton, numbers: int) -> bool:
    bounds, symbols, targets = automaton
    return bool(
        len(bounds) > 1
        and (bounds[0], bounds[-1]) == (0, len(symbols))
        and (bounds[1:] >= bounds[:-1]).all()
        and len(targets) == len(symbols)
        and targets.max(initial=0) < len(bounds) - 1
        and symbols.max(initial=0) < FIRST_NUMBER + numbers
    )
