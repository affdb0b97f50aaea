"""A hidden-Markov part-of-speech tagger. Names are imported on first use, so this is quick."""

lazy from tagger.api.evaluating import cross_validate, evaluate, evaluate_raw
lazy from tagger.api.languages import languages
lazy from tagger.api.objects import Token
lazy from tagger.api.tagger import Tagger
lazy from tagger.api.training import induce, load, train
lazy from tagger.corpora.reading import read_corpus
lazy from tagger.errors import ImpossibleSequenceError, InputError, ModelError, TaggerError
lazy from tagger.formats.lexicon import read_lexicon
lazy from tagger.hmm.hmm import HMM
lazy from tagger.integrations.pos_tag import pos_tag, pos_tag_sents
lazy from tagger.model.settings import Pruning, Settings

__version__ = "0.1.0"

__all__ = [
    "HMM", "ImpossibleSequenceError", "InputError", "ModelError", "Pruning", "Settings", "Tagger",
    "TaggerError", "Token", "cross_validate", "evaluate", "evaluate_raw", "induce", "languages",
    "load", "pos_tag", "pos_tag_sents", "read_corpus", "read_lexicon", "train",
]  # fmt: skip
