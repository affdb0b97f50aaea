"""`nltk.pos_tag` and `nltk.pos_tag_sents`, with our models and without NLTK."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from tagger.api.tagger import Tagger
from tagger.api.training import load
from tagger.errors import TaggerError
from tagger.layers import TAGSETS, UPOS, XPOS
from tagger.tagsets import PENN_TO_UNIVERSAL
lazy from tagger.integrations.whole_tokens import WholeTokens

UNIVERSAL = "universal"
PENN_NAMES = ("en-ptb", "wsj")  # NLTK's, for the tags that English has anyway.
# NLTK's twelve tags, for each of UD's.
UPOS_TO_UNIVERSAL = {
    tag: tag for tag in ("ADJ", "ADP", "ADV", "DET", "NOUN", "NUM", "PRON", "VERB")
}
UPOS_TO_UNIVERSAL |= {"AUX": "VERB", "CCONJ": "CONJ", "PART": "PRT", "PROPN": "NOUN"}
UPOS_TO_UNIVERSAL |= {"PUNCT": ".", "SCONJ": "CONJ"}


def pos_tag(
    tokens: Iterable[str], tagset: str | None = None, lang: str = "eng"
) -> list[tuple[str, str]]:
    """The (word, tag) pairs of one sentence.

    Args:
        tokens: Its words.
        tagset: "universal" for NLTK's twelve tags, or "upos" for Universal Dependencies' 17. The
            default is the model's, which for English is Penn's.
        lang: A code such as "eng", "rus" or "de", as in `tagger.load`.
    """
    choice = _choice(tagset, lang)
    return choice.renamed(choice.model.tag(tokens))


def pos_tag_sents(
    sentences: Iterable[Iterable[str]], tagset: str | None = None, lang: str = "eng"
) -> list[list[tuple[str, str]]]:
    """As `pos_tag` for each of the `sentences`, but faster."""
    choice = _choice(tagset, lang)
    return [*map(choice.renamed, choice.model.tag_sents(sentences))]


class _Choice(NamedTuple):
    model: Tagger | WholeTokens
    names: Mapping[str, str] | None = None  # For its tags.

    def renamed(self, pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
        names = self.names
        return [(word, names.get(tag, "X")) for word, tag in pairs] if names else pairs


@cache  # Users call `pos_tag` in a loop.
def _choice(tagset: str | None, lang: str) -> _Choice:
    from tagger.api.languages import is_english

    if tagset in PENN_NAMES and is_english(lang):
        tagset = XPOS
    if tagset not in (None, UNIVERSAL, *TAGSETS):
        raise TaggerError(f"tagset must be None, 'universal' or 'upos', not {tagset!r}")
    is_universal = tagset == UNIVERSAL
    if is_english(lang):  # NLTK's tokeniser splits "don't" as we do.
        return _Choice(load(), PENN_TO_UNIVERSAL) if is_universal else _Choice(load(tagset=tagset))
    model = WholeTokens(load(lang=lang, tagset=UPOS if is_universal else tagset))
    return _Choice(model, UPOS_TO_UNIVERSAL if is_universal else None)
