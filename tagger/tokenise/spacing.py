"""Running text to train on, where a corpus has no spacing, or there are only counts or words."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import numpy as np
import regex

from tagger.model.counts import BOUNDARY, Counts
from tagger.runtime.arrays import Flags, Ints, offsets, ranges, sum_by_index
from tagger.text.english import english_words
from tagger.text.normalising import EMAIL, URL
from tagger.text.strings import Strings
from tagger.text.tokens import Tokens

EXAMPLES = {URL: "www.example.com", EMAIL: "name@example.com"}

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}ー\u3001-\u303f\uff01-\uff20]"
# Corpora of web text have n't with no apostrophe.
_CLITIC = f"(?i:nt|{'|'.join(english_words()['clitics'])})"
_STOP = r"[.!?;\u037e।؟。！？]+"
# A word touches the one before it, or the one after: always, or in some of its uses.
_ALWAYS_BEFORE = rf"{_STOP}|[,:%)\]}}”»'،]+|{_CLITIC}|{_UNSPACED}.*"
_ALWAYS_AFTER = rf"[(\[{{“«„`¿¡$£]|.*{_UNSPACED}"
_MAYBE_BEFORE, _MAYBE_AFTER = r"[-']\p{L}.*|[-/—]", r".*\p{L}[-']|[-/—]"

FEWEST_SENTENCES, MOST_SENTENCES = 300, 4_000
LONGEST_SENTENCE = 80
STOPS, OPENERS = (".", "!", "?"), ("(", "“")
WORDS_PER_HYPHEN = 25  # In a list of words, a lone hyphen outweighs compounds that are rarer.


def spaced_twice(words: Strings, bounds: Ints) -> tuple[Tokens, Ints]:
    """Each sentence twice over, and which of `words` each word is. They are look-up spellings.

    A word such as *-il* or *'n* touches its neighbour the first time, and not the second. As a
    sentence is followed by itself, what is learnt does not depend on the order of the corpus.
    """
    distinct, inverse = words.distinct()
    names = [EXAMPLES.get(word, word) for word in distinct.tolist()]
    marked = [(place, name) for place, name in enumerate(names) if not _is_plain(name)]

    def matching(pattern: str) -> Flags:
        flags, matches = np.zeros(len(names), bool), regex.compile(pattern).fullmatch
        flags[[place for place, name in marked if matches(name)]] = True
        return flags[inverse]

    order, doubled = _twice(bounds, _extra_stops(matching, bounds))
    is_first_time = np.repeat(np.arange(len(doubled) - 1) % 2 == 0, np.diff(doubled))
    before = matching(_ALWAYS_BEFORE)[order] | (matching(_MAYBE_BEFORE)[order] & is_first_time)
    after = matching(_ALWAYS_AFTER)[order] | (matching(_MAYBE_AFTER)[order] & is_first_time)
    spaced, lasts = ~(after | np.roll(before, -1)), doubled[1:] - 1
    spaced[lasts] = ~matching(_UNSPACED)[order[lasts]]
    joined = matching(_CLITIC)[order]
    joined[doubled[:-1]] = False
    # A sentence with no stop at its end was probably a whole line.
    is_stop, is_closer = matching(rf".*{_STOP}")[order], matching(r"\W")[order]
    paragraphs = np.ones(len(lasts), bool)
    paragraphs[1::2] = ~(is_stop | (is_closer & np.roll(is_stop, 1)))[lasts[::2]]
    written = Strings.of(names)[inverse[order]]
    return Tokens.written_out(written, doubled, joined, spaced, paragraphs), order


def _is_plain(word: str) -> bool:
    """No pattern matches such a word, and most are."""
    return word.isascii() and word.isalpha() and word.lower() != "nt"


def _extra_stops(matching: Callable[[str], Flags], bounds: Ints) -> Ints:
    """The Penn Treebank writes the stop of a sentence's last abbreviation twice."""
    lasts = bounds[1:][np.diff(bounds) > 1] - 1
    return np.compress(matching(r"\.")[lasts] & matching(r"\w.*\.")[lasts - 1], lasts)


def _twice(bounds: Ints, dropped: Ints) -> tuple[Ints, Ints]:
    """The words of each sentence twice over, and the new bounds."""
    kept = np.delete(np.arange(bounds[-1]), dropped)
    bounds = np.searchsorted(kept, bounds)
    lengths = np.repeat(np.diff(bounds), 2)
    return kept[ranges(np.repeat(bounds[:-1], 2), lengths)], offsets(lengths)


class Sample(NamedTuple):
    words: Strings
    bounds: Ints
    tags: Strings
    weight: float


def sample_from(counts: Counts) -> Sample:
    """Sentences drawn word by word from the pairs that were counted. The draws are seeded."""
    windows, random = counts.windows, np.random.default_rng(0)
    firsts = np.searchsorted(windows.previous, np.arange(len(counts.entry_words) + 1))
    totals = np.append(0, np.cumsum(windows.counts))

    def following(entries: Ints) -> Ints:
        low, high = totals[firsts[entries]], totals[firsts[entries + 1]]
        drawn = np.searchsorted(totals, low + random.random(len(low)) * (high - low), "right") - 1
        return np.where(high > low, windows.current.take(drawn, mode="clip"), BOUNDARY)

    def having(test: Callable[[str], bool]) -> Flags:
        return np.array([*map(test, counts.words), False])[counts.entry_words]

    counted = counts.seen()[BOUNDARY]
    sentences = int(np.clip(2 * counted, FEWEST_SENTENCES, MOST_SENTENCES))
    # However rare an abbreviation or an elided word is, it begins a sentence.
    uses = dict(zip(counts.words, sum_by_index(counts.entry_words, counts.seen()), strict=False))
    rare = np.flatnonzero(having(lambda word: _is_short_form(word, uses)))
    steps = [np.append(following(np.full(sentences, BOUNDARY)), rare)]
    # Pairs alone do not know that a sentence is over once it has had its stop.
    is_stop, is_word = having(STOPS.__contains__), having(lambda word: word[:1].isalnum())
    opens = having(lambda word: word[:1].isupper() or word in OPENERS)
    stopped = np.zeros(len(steps[0]), bool)
    while len(steps) < LONGEST_SENTENCE:
        last, drawn = steps[-1], following(steps[-1])
        stopped = is_stop[last] | (stopped & ~is_word[last])
        steps.append(np.where((last == BOUNDARY) | (stopped & opens[drawn]), BOUNDARY, drawn))
    rows = np.transpose(steps)
    entries = rows[rows != BOUNDARY]
    return Sample(
        Strings.of(counts.words)[counts.entry_words[entries]],
        np.unique(offsets((rows != BOUNDARY).sum(axis=1))),
        Strings.of([tag[-1] for tag in counts.tags])[counts.entry_tags[entries]],
        min(counted / sentences, 1.0),
    )


def _is_short_form(word: str, uses: Mapping[str, float]) -> bool:
    return word[:1].isalpha() and word[-1] in ".'" and uses[word] >= uses.get(word[:-1], 0)


def frame(words: Collection[str]) -> Sample:
    """A sentence for each word with a mark in it, among words that have none."""
    plain = sorted(filter(str.isalpha, words)) or ["word"]
    marked = sorted(word for word in words if not word.isalnum())
    marked += ["-"] * ("-" in words) * (len(words) // WORDS_PER_HYPHEN)
    rows = np.random.default_rng(0).choice(np.array(plain, object), (len(marked), 5))
    rows[:, 1], rows[:, -1] = marked, "."
    framed = Strings.of(rows.ravel().tolist())
    return Sample(framed, np.arange(0, len(framed) + 1, 5), Strings.of(["X"] * len(framed)), 1.0)
