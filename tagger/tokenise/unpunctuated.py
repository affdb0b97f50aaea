"""What a corpus with no punctuation needs, such as a transcript or an old text.

Only the words show where its sentences end. So the HMM's tags also say how far a sentence has got,
and the classifier looks one word further ahead.
"""

from typing import NamedTuple

import numpy as np
import regex

from tagger.model.counts import BOUNDARY, Counts
from tagger.runtime.arrays import FloatMatrix, Ints, sum_by_index
from tagger.text.characters import to_text
from tagger.text.strings import Strings
from tagger.tokenise import kinds
from tagger.tokenise.kinds import ends_sentence, has_phases, labels_of

# With fewer stops than this for each sentence, a corpus is unpunctuated. A transcript may still
# have question marks, and web text has stops in more than half of its sentences.
FEWEST_STOPS = 1 / 3
_ENDS_IN_STOP = regex.compile(r"\p{Sentence_Terminal}\p{Private_Use}?$").search

VERBS, SUBORDINATORS = ("VERB", "V", "v"), ("SCONJ",)  # As `word_class` names them.

SECOND_WORD_WEIGHT = 2.0  # A word is taken to have been met, and to have been expected, this often.


class Stops(NamedTuple):
    """How many tokens end in a stop, in how many sentences."""

    stops: float = 0.0
    sentences: float = 0.0

    @classmethod
    def in_counts(cls, counts: Counts) -> Stops:
        """`counts` are those of a rescoring HMM."""
        seen, labels = counts.seen()[1:], labels_of(counts.tags)[counts.entry_tags[1:]]
        is_stop = np.array([*map(_ENDS_IN_STOP, counts.words)], bool)[counts.entry_words[1:]]
        return cls(seen @ (is_stop & (labels != kinds.NOTHING)), seen @ ends_sentence(labels))

    def adding(self, words: Strings, bounds: Ints, weight: float) -> Stops:
        lasts, uses = np.unique(words.chars[words.ends[words.lengths > 0] - 1], return_counts=True)
        stops = uses @ np.array([*map(_ENDS_IN_STOP, to_text(lasts))], bool)
        return Stops(self.stops + weight * stops, self.sentences + weight * (len(bounds) - 1))

    @property
    def are_rare(self) -> bool:
        return self.stops < FEWEST_STOPS * self.sentences


def was_unpunctuated(counts: Counts) -> bool:
    """Whether the corpus of a rescoring HMM had few stops, and was counted as running text."""
    return has_phases(counts.tags) and Stops.in_counts(counts).are_rare


def phases_of(labels: Ints, classes: list[str], class_ids: Ints) -> Ints:
    """[pre-token] Which of PHASES its token is in.

    Args:
        labels: [pre-token] The label of the boundary after it.
        classes: The `word_class` of each tag.
        class_ids: [pre-token] Which of those its token has.
    """
    is_verb = np.isin(classes, VERBS)[class_ids] & ~ends_sentence(labels)
    begins_clause = np.isin(classes, SUBORDINATORS)[class_ids] | ends_sentence(labels)
    places, ends_token = np.arange(len(labels)), labels != kinds.NOTHING
    last_token, last_change = (
        np.maximum.accumulate(np.append(-1, np.where(flags, places, -1)[:-1]))
        for flags in (ends_token, ends_token & (is_verb | begins_clause))
    )
    # Before the first of either there is -1, the last pre-token, which ends a sentence.
    conditions = [ends_sentence(labels[last_token]), is_verb[last_change]]
    return np.select(conditions, [kinds.OPENING, kinds.AFTER_VERB], kinds.BEFORE_VERB)


def second_word_factors(counts: Counts) -> FloatMatrix:
    """[word, label] How much likelier a label is than usual, two pre-tokens before the word.

    Many languages put particles and clitics second in a sentence (Wackernagel's law). The
    factors are squared, since rescoring takes the root of the classifier's probabilities.
    """
    windows, size = counts.windows, len(counts.words)
    within = (windows.previous != BOUNDARY) & (windows.current != BOUNDARY)
    words, amounts = counts.entry_words[windows.current[within]], windows.counts[within]
    is_second = ends_sentence(labels_of(counts.tags))[windows.earlier_tags[within]]
    met = np.stack([sum_by_index(words, amounts * (is_second == it), size) for it in (0, 1)], 1)
    expected = met.sum(axis=1, keepdims=True) * met.sum(axis=0) / max(met.sum(), 1)
    ratios = (met + SECOND_WORD_WEIGHT) / (expected + SECOND_WORD_WEIGHT)
    factors: FloatMatrix = ratios[:, ends_sentence(np.arange(kinds.LABELS)).astype(int)] ** 2
    return factors
