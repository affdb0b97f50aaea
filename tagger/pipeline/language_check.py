"""Noticing that a text is not in the model's language.

Words count by their length, since a short one is often known by chance: the English model knows
half the words of French text, but they hold only a third of its letters.
"""

import logging
from weakref import WeakSet

import numpy as np

from tagger.formats.batch import Batch
from tagger.model.candidates import REALLY_SEEN
from tagger.pipeline.annotator import Annotator
from tagger.runtime.arrays import Flags, Ints
from tagger.runtime.hashing import MISSING, positions
from tagger.storage.file import Model
from tagger.text.strings import Strings

FEWEST_LETTERS = 600  # About 130 English words. Less is too little to judge.
ENOUGH_LETTERS = 50_000  # The rest of a longer text is not looked at.
COMMON = 5  # Times that a word was seen.
MOSTLY_KNOWN = 0.7  # Text with this share of known letters needs no closer look.
LONGEST_WORD = 30  # An address or a checksum counts for no more.
NOTICE = (
    "Most words of %s are unknown to the model. If that is another language, name it with --lang "
    "or, in Python, load(lang=); `tagger languages` lists them."
)

_warned: WeakSet[Annotator] = WeakSet()


class LanguageCheck:
    """Takes texts a batch at a time. Short texts are judged together, and long ones each alone."""

    def __init__(self, annotator: Annotator) -> None:
        self._annotator, self._letters, self._known = annotator, 0, 0
        self._is_judged = False  # Of the text that is being read.

    def see(self, batch: Batch, name: str) -> None:
        if self._is_judged or self._annotator in _warned:
            return
        letters = _letters(batch.words)
        total, known = int(letters.sum()), int(letters @ ~batch.guessed)
        if known < MOSTLY_KNOWN * total:
            known -= int(letters @ _barely_seen(self._annotator.model, batch.words))
        self._letters, self._known = self._letters + total, self._known + known
        if self._letters >= ENOUGH_LETTERS:
            self.end(name)
            self._is_judged = True

    def end(self, name: str) -> None:
        """One text is over."""
        self._is_judged = False
        if self._letters >= FEWEST_LETTERS:
            known, self._letters, self._known = self._known / self._letters, 0, 0
            if known < 1 / 2 and known < _least_known(self._annotator.model):
                _warned.add(self._annotator)
                logging.getLogger("tagger").warning(NOTICE, name)


def _letters(words: Strings) -> Ints:
    """[word] Its length; or 0 for a number or punctuation, which belong to no language."""
    initials = words.chars.take(words.starts, mode="clip").view("U1")
    return np.minimum(words.lengths, LONGEST_WORD) * np.strings.isalpha(initials)


def _barely_seen(model: Model, words: Strings) -> Flags:
    """[word] A large model has met many foreign words once, in a quotation."""
    vocabulary = model.first.tables.words.vocabulary
    found = positions(vocabulary.words, words.keys())
    first, last = vocabulary.entry_bounds[found], vocabulary.entry_bounds[found + 1]
    counts = vocabulary.entry_counts.take(first, mode="clip")
    return np.asarray((found != MISSING) & (last == first + 1) & (counts < REALLY_SEEN))


def _least_known(model: Model) -> float:
    """The share of its language's letters that a model knows, even on a far subject.

    That follows how much of its training text was common words, which is little for a small model
    or a richly inflected language. The bar is about 0.4 for English, and 0.1 for Tamil.
    """
    vocabulary = model.first.tables.words.vocabulary
    counts = np.add.reduceat(vocabulary.entry_counts, vocabulary.entry_bounds[:-1], dtype=float)
    common_share = counts[counts >= COMMON].sum() / counts.sum()
    return float(common_share**2 / 2)
