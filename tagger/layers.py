"""What a model can say of a word: a row for each layer, which the rest of the package loops over.

Layers are named after CoNLL-U's columns. Nothing heavy is imported here, since `--help` needs it.
"""

import operator
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

XPOS, UPOS, FEATS, LEMMA = "xpos", "upos", "feats", "lemma"
TAG = "tag"  # The layer of an input that has one tag a word, and does not say of which set.
BLANK = "_"
# Those that the CoNLL 2018 shared task scored, as UD's `udeval` still does.
UNIVERSAL_FEATURES = frozenset(
    """Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender Mood NumType Number Person
    Polarity Polite Poss PronType Reflex Tense VerbForm Voice""".split()
)


class Layer(NamedTuple):
    description: str  # For messages.
    conllu_column: int  # Counted from 0.
    heading: str  # A pattern for the name of its column, in lower case and without punctuation.
    xml_attributes: tuple[str, ...]  # Those of a <w> that may hold it, the likeliest first.
    spacy_attribute: str
    is_tagset: bool = False
    option: str = ""  # The keyword, and the option of `tagger tag`, that asks for it.
    help: str = ""  # For that option.
    extra_column: int = 0  # Its place among the columns that are written after the tag, from 1.
    agrees: Callable[[str, str], bool] = operator.eq  # Compares a gold value with a predicted one.


@lru_cache(maxsize=100_000)
def _universal(features: str) -> list[str]:
    pairs = features.split("|")
    return sorted(pair for pair in pairs if pair.partition("=")[0] in UNIVERSAL_FEATURES)


LAYERS = {
    XPOS: Layer("xpos tags", 4, r"xpos(tags?)?", ("xpos",), "tag", is_tagset=True),
    UPOS: Layer("upos tags", 3, r"[uc]pos(tags?)?", ("upos",), "pos", is_tagset=True),
    FEATS: Layer(
        description="features",
        conllu_column=5,
        heading=r"feats|features|morph(ology)?",
        xml_attributes=("feats",),
        spacy_attribute="morph",
        option="feats",
        help="Add each word's morphological features.",
        extra_column=2,
        agrees=lambda gold, predicted: _universal(gold) == _universal(predicted),
    ),
    LEMMA: Layer(
        description="lemmas",
        conllu_column=2,
        heading=r"lemma(s|ta)?|lemme|lema",
        xml_attributes=("lemma", "hw"),
        spacy_attribute="lemma",
        option="lemmas",
        help="Add each word's lemma.",
        extra_column=1,
        agrees=lambda gold, predicted: gold in (predicted, BLANK),  # As `udeval` has it.
    ),
}
# A model's default tag set is the first of these that it has.
TAGSETS = tuple(name for name, layer in LAYERS.items() if layer.is_tagset)
EXTRA_LAYERS = tuple(sorted(LAYERS.keys() - TAGSETS, key=lambda name: LAYERS[name].extra_column))
DESCRIPTIONS = {name: layer.description for name, layer in LAYERS.items()}
_IN_CONLLU = sorted(LAYERS, key=lambda name: LAYERS[name].conllu_column)
CONLLU_COLUMNS = {name: LAYERS[name].conllu_column for name in _IN_CONLLU}  # From left to right.


@cache
def asked_for(**options: bool) -> tuple[str, ...]:
    """The layers whose options are set, as in `asked_for(lemmas=True, feats=False)`."""
    return tuple(name for name in EXTRA_LAYERS if options.get(LAYERS[name].option))
