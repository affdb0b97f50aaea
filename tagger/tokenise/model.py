"""All that a tokeniser has learnt. Its source is its counts and its word lists."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from tagger.model.settings import Pruning, Settings
from tagger.model.stage import Stage
from tagger.model.vocabulary import NO_VOCABULARY, Vocabulary
from tagger.tokenise.boundary_classifier import (
    THRESHOLDS,
    BoundaryClassifier,
    Thresholds,
    default_classifier,
)
from tagger.tokenise.boundary_training import learn_classifier
from tagger.tokenise.constraints import WholeWords, whole_words
from tagger.tokenise.multiword import Expander, Expansion
from tagger.tokenise.pretokens import pretokens_spelt
from tagger.tokenise.word_lists import ListedWords, WordLists, english_lists, in_each_case
from tagger.tokenise.word_statistics import NO_STATISTICS, WordStatistics, learn_statistics

# Raise this with any change to the word statistics or the classifier. Older files rebuild theirs.
TABLES_VERSION = 1
SETTINGS = Settings(
    bigram=20.0,
    trigram=8.0,
    after_word=2.0,
    emission_after_word=4.0,
    discount=0.25,
    guess_weight=10.0,
    rare_count=20.0,
    temperature=0.8,
    # A pre-token has many tags for each label, and a narrower search loses the rarer labels.
    pruning=Pruning(tag_ratio=0.001, most_tags=24, beam=0.002),
    coarse_ratio=0.03,
)
# In unpunctuated text a sentence may end almost anywhere, and the evidence for each end is weak.
# So few boundaries are sure, the counts are smoothed more, and the search is wider.
UNPUNCTUATED_SETTINGS = replace(
    SETTINGS,
    after_word=5.0,
    emission_after_word=14.0,
    discount=0.5,
    temperature=1.5,
    pruning=SETTINGS.pruning._replace(beam=0.0002),
    coarse_ratio=0.01,
)
# Text that does have full stops is split at those.
UNPUNCTUATED_THRESHOLDS = THRESHOLDS._replace(sure_share=0.999, stopless=1e-6, fewest_stops=1 / 50)


class Tables(NamedTuple):
    """All that the first pass reads."""

    statistics: WordStatistics
    classifier: BoundaryClassifier
    listed: ListedWords
    contractions: WholeWords


@dataclass(frozen=True)
class TokeniserModel:
    stage: (
        Stage | None
    )  # The rescoring HMM. With no corpus there is none, and nothing is ambiguous.
    statistics: WordStatistics
    classifier: BoundaryClassifier
    expansions: Mapping[Expansion, float]
    lists: WordLists

    @property
    def vocabulary(self) -> Vocabulary:
        """The pre-tokens of its corpus."""
        return self.stage.tables.words.vocabulary if self.stage else NO_VOCABULARY

    @cached_property
    def expander(self) -> Expander:
        stage = self.stage if self.classifier.thresholds.uses_vocabulary else None
        return Expander(self.expansions, self.lists, stage.tables.words if stage else None)

    @cached_property
    def tables(self) -> Tables:
        entries = self.lists.entries["contractions"]
        written = (entry.replace(" ", "").replace("|", " ") for entry in entries)
        spellings = chain.from_iterable(map(in_each_case, written))
        # A short word in capitals, such as IM, is more often an acronym.
        listed = whole_words(word for word in spellings if len(word) > 3 or not word.isupper())
        return Tables(self.statistics, self.classifier, self.lists.index, listed)


def model_of(
    stage: Stage, expansions: Mapping[Expansion, float], lists: WordLists, thresholds: Thresholds
) -> TokeniserModel:
    """Work out the word statistics and the classifier from the counts of `stage`."""
    counts = stage.counts()
    vocabulary = pretokens_spelt(counts.words)
    words = stage.tables.words.vocabulary.words
    statistics = WordStatistics(words, learn_statistics(counts, vocabulary))
    classifier = learn_classifier(counts, vocabulary, statistics, thresholds)
    return TokeniserModel(stage, statistics, classifier, dict(expansions), lists)


def no_model() -> TokeniserModel:
    """Only the default rules, and the English lists."""
    lists = english_lists()
    return TokeniserModel(None, NO_STATISTICS, default_classifier(), {}, lists)
