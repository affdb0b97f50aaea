import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagger
from tagger import TaggerError
from tagger.lemmas.counts import LemmaCounter
from tagger.lemmas.lemmatiser import Lemmatiser
from tagger.lemmas.tables import tag_keys
from tagger.storage.packing import decompressed, members_of
from tagger.text.strings import Strings
from tagger.text.word_types import intern_sentences

WORDS = st.text("abéAİΣς-", min_size=1, max_size=7)
STEMS = [a + b + c for a in "bdlmr" for b in "aeiu" for c in "chkz"]


def lemmas_after(rows, words, typos=(), dictionary=None):
    """`rows` and `typos` are (word, tag, lemma), and `words` are (word, tag)."""
    counter = LemmaCounter()
    counter.listed = dictionary or {}
    forms, tags, lemmas = map(Strings.of, zip(*rows, *typos, strict=True))
    feats = Strings.of(["_"] * len(rows) + ["Typo=Yes"] * len(typos))
    counter.add(forms, {"upos": tags, "lemma": lemmas, "feats": feats}, 1.0)
    keys = tag_keys([(tag, "_") for _, tag in words])
    forms = intern_sentences([[word] for word, _ in words])
    return Lemmatiser(counter.counts()).lemmas(forms, np.arange(len(keys)), keys).tolist()


@given(st.dictionaries(st.tuples(WORDS, st.sampled_from("NV")), WORDS, min_size=1))
def test_a_seen_word_gets_the_lemma_that_it_was_seen_with(lemmas):
    assert lemmas_after([(*key, lemma) for key, lemma in lemmas.items()], lemmas) == [
        *lemmas.values()
    ]


def test_the_commonest_lemma_wins():
    assert lemmas_after([("'s", "V", "have"), *[("'s", "V", "be")] * 2], [("'S", "V")]) == ["be"]


def test_an_unseen_word_takes_the_edits_of_its_like():
    rows = [(f"ge{stem}t", "V", f"{stem}en") for stem in STEMS]
    rows += [(f"{stem.title()}en", "N", stem.title()) for stem in STEMS]
    assert lemmas_after(rows, [("gesolt", "V"), ("Tonen", "N")]) == ["solen", "Ton"]


def test_a_typo_gives_no_lemma_unless_it_is_habitual():
    rows = [(f"{stem}ed", "V", stem) for stem in STEMS]
    typos = [("leaned", "V", "learn"), *[("wnet", "V", "go")] * 2]
    words = [("leaned", "V"), ("gleaned", "V"), ("wnet", "V")]
    assert lemmas_after(rows, words, typos) == ["lean", "glean", "go"]


def test_an_edit_that_gives_a_word_of_the_dictionary_wins():
    rows = [(f"{stem}ed", "V", stem + "e" * (n % 3 == 0)) for n, stem in enumerate(STEMS)]
    words = [("poked", "V"), ("soked", "V")]
    assert lemmas_after(rows, words, dictionary={"V": ["poke", "sok"]}) == ["poke", "sok"]
    assert lemmas_after(rows, words, dictionary={"V": ["pok", "soke"]}) == ["pok", "soke"]


def test_an_auxiliary_takes_no_verb_from_another_sentence(english):
    found = english.tag_text("I know who she's\n\nBeen there. She's been.", lemmas=True)
    assert [word.lemma for sentence in found for word in sentence if word.text == "'s"] == [
        "be",
        "have",
    ]


def test_a_lexicon_overrules_an_auxiliarys_verb(english):
    model = english.with_lexicon({"'s": {"VBZ": "is"}})
    assert model.lemmatise("She 's been ill".split())[1] == "is"


def test_contracted_auxiliaries_against_those_that_are_written_out(english, real_data):
    """Each "is" or "has" between a pronoun and a participle, in text that was not trained on."""
    outcomes = []
    for sentence in tagger.read_corpus("treebank") + tagger.read_corpus("ewt:dev"):
        words, tags = map(list, zip(*sentence, strict=True))
        for place in range(1, len(words) - 1):
            lemma = {"is": "be", "has": "have"}.get(words[place])
            if lemma and (tags[place - 1], tags[place + 1]) == ("PRP", "VBN"):
                contracted = [*words[:place], "'s", *words[place + 1 :]]
                outcomes.append(english.lemmatise(contracted)[place] == lemma)
    assert sum(outcomes) > 0.88 * len(outcomes) > 35


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("The mice were eating better cheeses", "the mouse be eat good cheese"),
        ("They saw that we saw logs", "they see that we see log"),
        ("Please saw the logs", "please saw the log"),
        ("Wombats unfriended the bloggers", "wombat unfriend the blogger"),
        ("She leaned over and I began to wonder", "she lean over and I begin to wonder"),
        ("Clean the lenses and count the calories", "clean the lens and count the calorie"),
        ("They tramped in , ashamed of the tidings", "they tramp in , ashamed of the tidings"),
        ("The Gentiles paid fines to sail the seas", "the Gentile pay fine to sail the sea"),
        ("I sha n't sell disposable RNA", "I shall not sell disposable RNA"),
        ("She 's been ill", "she have be ill"),
        ("He ’s never lost his keys", "he have never lose his key"),
        ("It 's made of wood , and he 's going", "it be make of wood , and he be go"),
        ("What 's he want ?", "what do he want ?"),
        ("I 'd never seen snow", "I have never see snow"),
        ("I 'd never sell it", "I would never sell it"),
        ("Thou knowest that he hath lov'd thee", "thou know that he have love thou"),
        ("'T is he that sitteth and crieth", "it be he that sit and cry"),
        ("So saith she o'er thine altar", "so say she over thy altar"),
        ("O’Hara paid 48,213 euros in the 1990s", "O’Hara pay 48,213 euro in the 1990s"),
        ("Mail Kim7@Example.org or http://a.org/Bs", "mail Kim7@Example.org or http://a.org/Bs"),
    ],
)
def test_english(english, text, lemmas):
    fixed = {1: "VB"} if text.startswith("Please") else None
    assert " ".join(english.lemmatise(text.split(), fixed=fixed)) == lemmas


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_accents_stay_as_they_were_typed(english, form):
    plural, singular = (unicodedata.normalize(form, word) for word in ("cafés", "café"))
    assert english.lemmatise(["Two", plural, "and", "a", singular])[1::3] == [singular] * 2


@given(st.lists(st.text(st.characters(), max_size=8), max_size=5))
def test_any_tokens_get_one_lemma_each(english, words):
    lemmas = english.lemmatise(words)
    digits = [["".join(filter(str.isdecimal, text)) for text in side] for side in (words, lemmas)]
    assert digits[0] == digits[1]


def test_no_address_or_number_reaches_the_file(layered):
    stored = decompressed(members_of(layered.model.to_bytes())["lemmas/counts.json.zst"]).lower()
    assert b"berries" in stored
    assert not [secret for secret in (b"example", b"kim", b"817", b"199") if secret in stored]


def test_a_lexicon_may_give_lemmas(english):
    model = english.with_lexicon({"kine": {"NNS": "cow"}, "lowed": {"VBD": None}})
    assert model.lemmatise(["The", "kine", "lowed"]) == ["the", "cow", "low"]


def test_asking_for_a_layer_that_is_not_there(small):
    with pytest.raises(TaggerError, match="no lemmas"):
        small.lemmatise(["It"])
    with pytest.raises(TaggerError, match="no features"):
        small.tag_text("", feats=True)
    assert tagger.load().tag_text("It ran")[0][1][-2:] == (None, None)
