"""Where in a sentence each word of a corpus tends to stand.

As in Punkt (Kiss and Strunk, 2006), a frequent sentence starter is evidence of a boundary.
"""

from typing import NamedTuple

import numpy as np

from tagger.model.counts import BOUNDARY, Counts
from tagger.runtime.arrays import Bytes, sum_by_index
from tagger.runtime.hashing import MISSING, Index, build_index, find
from tagger.runtime.kernels import helper
from tagger.tokenise import kinds
from tagger.tokenise.kinds import ends_sentence, labels_of
from tagger.tokenise.pretokens import Pretokens

(
    UNKNOWN,
    ANYWHERE,
    LEADS_ON,  # Punctuation hardly ever follows it: the, of, and.
    STARTS,  # A sentence starter, whose capital shows that a sentence has begun: The, However.
    NAME,  # Its capital shows nothing: London, I.
) = range(5)
WHOLE = 8  # Added to the usage of a word that is common, and mostly a token by itself.
LEADING_SHARE = 0.05
STARTING_SHARE = 0.6
WHOLE_SHARE = 0.8
LOWER_CASE_WEIGHT = 0.1  # A use in lower case counts as this much of one at a sentence's start.


class WordStatistics(NamedTuple):
    words: Index
    statistics: Bytes  # [word]


@helper
def usage_of(statistics: WordStatistics, key: int) -> int:
    word = find(statistics.words, key)
    return UNKNOWN if word == MISSING else int(statistics.statistics[word]) % WHOLE


@helper
def is_whole(statistics: WordStatistics, key: int) -> bool:
    word = find(statistics.words, key)
    return bool(word != MISSING and statistics.statistics[word] >= WHOLE)


def learn_statistics(counts: Counts, vocabulary: Pretokens) -> Bytes:
    """The usage of each of the words of `counts`, whose pre-tokens are `vocabulary`."""
    windows, size = counts.windows, len(counts.words)
    left, right = counts.entry_words[windows.previous], counts.entry_words[windows.current]
    labels = labels_of(counts.tags)[counts.entry_tags]
    between_sentences = (windows.previous == BOUNDARY) | ends_sentence(labels[windows.previous])
    pauses = np.isin(
        np.append(vocabulary.kinds, kinds.STOP)[right],
        [kinds.STOP, kinds.EXCLAMATION, kinds.COMMA, kinds.COLON, kinds.FINAL],
    )
    totals, first, last, alone = (
        sum_by_index(words, windows.counts * where, size + 1)[:size]
        for words, where in [
            (right, 1),
            (right, between_sentences),
            (left, between_sentences | pauses),
            (left, labels[windows.previous] != kinds.NOTHING),
        ]
    )
    total_of = dict(zip(counts.words, totals.tolist(), strict=True))
    in_lower_case = np.array([total_of.get(word.lower(), 0) for word in counts.words])
    has_capital = np.isin(vocabulary.kinds, [kinds.CAPITALISED, kinds.INITIAL])
    hint = LOWER_CASE_WEIGHT * in_lower_case
    conditions = {
        STARTS: has_capital & (first + hint > STARTING_SHARE * (totals + hint + 1)),
        NAME: has_capital & (totals - first > np.maximum(in_lower_case, first)),
        LEADS_ON: last + 0.5 < LEADING_SHARE * (totals + 1),
    }
    statistics = np.select([*conditions.values()], [*conditions], ANYWHERE)
    return np.array(statistics + WHOLE * (alone > WHOLE_SHARE * (totals + 0.4)), np.uint8)


NO_STATISTICS = WordStatistics(build_index(np.zeros(0, np.int64)), np.zeros(0, np.uint8))
