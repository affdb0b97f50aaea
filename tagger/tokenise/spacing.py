"""Running text for sentences whose corpus does not say where the spaces were."""

from collections.abc import Callable

import numpy as np
import regex

from tagger.runtime.arrays import Flags, Ints, offsets, ranges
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
