"""Floors for the built-in model on millions of tokens of raw text, with no gold labels."""

import pytest

from scripts import raw_checks, raw_text
from scripts.raw_checks import CHECKS, Tagged, score
from tagger import Token

# Web text has "its" for "it's", and more words that no dictionary has.
FLOORS = {
    "Pronoun + *'d* is split": (0.997, 0.997, 0.997),
    "*'s* is split": (0.998, 0.998, 0.998),
    "Other clitics are split": (0.999, 0.999, 0.999),
    "A frequent word is not cut up": (0.999_99, 0.999_99, 0.999_7),
    "A changed lemma is a word": (0.996, 0.998, 0.996),
}


@pytest.fixture(scope="module")
def tagged(english, real_data):
    return {kind: raw_checks.tag_all(english, read()) for kind, read in raw_text.KINDS.items()}


@pytest.mark.parametrize("check", FLOORS)
def test_floors(tagged, check):
    for (kind, texts), floor in zip(tagged.items(), FLOORS[check], strict=True):
        found = score(CHECKS[check], texts)
        assert found.share >= floor, (kind, found.misses.most_common(10))


def test_verbs_in_eth(tagged):
    found = score(raw_checks.modern_lemmas, tagged["Books"])
    assert found.cases > 4_500
    assert found.share > 0.97, found.misses.most_common(10)


@pytest.mark.parametrize(
    ("check", "text", "words"),
    [
        ("Pronoun + *'d* is split", "I'd", [("I'd", "I'd")]),
        ("*'s* is split", "dog's", [("dog", "dog"), ("'", "'"), ("s", "s")]),
        ("Other clitics are split", "can't", [("can", "can"), ("'t", "not")]),
        ("A frequent word is not cut up", "its", [("it", "it"), ("s", "be")]),
        ("A changed lemma is a word", "cookies", [("cookies", "cookiy")]),
        ("A verb in *-eth* has its modern lemma", "loveth", [("loveth", "loveth")]),
    ],
)
def test_each_check_sees_its_fault(real_data, check, text, words):
    tokens, start = [], 0
    for word, lemma in words:
        tokens.append(Token(word, "VBZ", start, start + len(word), False, None, lemma, None))
        start += len(word)
    assert score(CHECKS[check], [Tagged(text, tokens)]).share == 0
