"""All that a tokeniser has learnt. The counts of the stage and of the expander are its source."""

from typing import NamedTuple

from tagger.cutting.atoms import atoms_spelt
from tagger.cutting.habits import NO_HABITS, Habits, learn_habits
from tagger.cutting.multiword import Expander
from tagger.cutting.odds import Leanings, Odds, usual_odds
from tagger.cutting.scaling import learn_odds
from tagger.model.settings import Pruning, Settings
from tagger.model.stage import Stage

# Raise this with any change to the habits or the odds. Older files then rebuild theirs.
TABLES_VERSION = 1
SETTINGS = Settings(
    bigram=20.0,
    trigram=8.0,
    after_word=2.0,
    emission_after_word=4.0,
    discount=0.25,
    guess_weight=10.0,
    temperature=0.8,
    # An atom has many tags for each ending, and a narrower search loses the rarer endings.
    pruning=Pruning(tag_ratio=0.001, most_tags=24, beam=0.002),
)


class Knowledge(NamedTuple):
    stage: Stage | None  # None if there was no corpus. Then nothing is ever in doubt.
    habits: Habits
    odds: Odds
    expander: Expander


def knowledge_of(stage: Stage, expander: Expander, leanings: Leanings) -> Knowledge:
    counts = stage.counts()
    vocabulary = atoms_spelt(counts.words)
    habits = Habits(stage.tables.words.vocabulary.words, learn_habits(counts, vocabulary))
    odds = learn_odds(counts, vocabulary, habits, leanings)
    return Knowledge(stage, habits, odds, expander)


def no_knowledge() -> Knowledge:
    return Knowledge(None, NO_HABITS, usual_odds(), Expander({}))
