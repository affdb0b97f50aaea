"""All that a tokeniser has learnt. The counts of the stage and of the expander are its source."""

from typing import NamedTuple

from tagger.model.settings import Pruning, Settings
from tagger.model.stage import Stage
from tagger.tokenise.boundary_classifier import BoundaryClassifier, Thresholds, usual_classifier
from tagger.tokenise.boundary_training import learn_classifier
from tagger.tokenise.multiword import Expander
from tagger.tokenise.pretokens import pretokens_spelt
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
    temperature=0.8,
    # A pre-token has many tags for each label, and a narrower search loses the rarer labels.
    pruning=Pruning(tag_ratio=0.001, most_tags=24, beam=0.002),
)


class TokeniserModel(NamedTuple):
    stage: Stage | None  # None if there was no corpus. Then nothing is ever in doubt.
    statistics: WordStatistics
    classifier: BoundaryClassifier
    expander: Expander


def model_of(stage: Stage, expander: Expander, thresholds: Thresholds) -> TokeniserModel:
    counts = stage.counts()
    vocabulary = pretokens_spelt(counts.words)
    statistics = WordStatistics(
        stage.tables.words.vocabulary.words, learn_statistics(counts, vocabulary)
    )
    classifier = learn_classifier(counts, vocabulary, statistics, thresholds)
    return TokeniserModel(stage, statistics, classifier, expander)


def no_model() -> TokeniserModel:
    return TokeniserModel(None, NO_STATISTICS, usual_classifier(), Expander({}))
