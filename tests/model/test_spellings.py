"""A known word in another spelling gets the tags and the lemma of the known one."""

import random

import pytest

import tagger

# Each line is a sentence of word/lemma/tag. The other words make the guesser expect a noun.
CORPORA = {
    "greek": "η/ο/DET οδός/οδός/NOUN ή/ή/CCONJ της/ο/DET πόλης/πόλη/NOUN είναι/είμαι/AUX",
    "persian": "این/این/DET کتاب/کتاب/NOUN یک/یک/NUM می\u200cرود/رفت/VERB",
    "romanian": "țara/țară/NOUN și/și/CCONJ orașul/oraș/NOUN își/sine/PRON",
    "russian": "она/она/PRON работает/работать/VERB дома/дом/NOUN",
    "hebrew": "היא/הוא/PRON גרה/גר/VERB עם/עם/ADP ילד/ילד/NOUN",
    "latin": "iam/iam/ADV rex/rex/NOUN pro/pro/ADP uita/uita/NOUN uenit/uenio/VERB",
    "german": "ich/ich/PRON weiß/wissen/VERB dass/dass/SCONJ Haus/Haus/NOUN",
    "french": "être/être/AUX à/à/ADP cœur/cœur/NOUN déjà/déjà/ADV",
    "vietnamese": "anh/anh/NOUN khỏe/khỏe/ADJ thì/thì/CCONJ thí/thí/VERB",
    "turkish": "ılık/ılık/ADJ için/için/ADP ev/ev/NOUN",
}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder, found = tmp_path_factory.mktemp("spellings"), {}
    for name, sentence in CORPORA.items():
        rows = [item.split("/") for item in sentence.split()]
        nouns = [[[f"x{a}{b}", f"x{a}{b}", "NOUN"]] for a in "cdfg" for b in "cdfg"]
        text = "".join(
            "".join("\t".join([str(n), *row, *"______"]) + "\n" for n, row in enumerate(each, 1))
            + "\n"
            for each in [rows] * 12 + nouns
        )
        (folder / "corpus.conllu").write_text(text, "utf-8")
        found[name] = tagger.train(folder / "corpus.conllu")
    return found


@pytest.mark.parametrize(
    ("language", "typed"),
    [
        ("greek", "Η ΟΔΟΣ Η ΤΗΣ ΠΟΛΗΣ ΕΙΝΑΙ"),
        ("greek", "η οδόσ ή τησ πόλησ είναι"),
        ("greek", "η οδος ή της πολης ειναι"),
        ("persian", "اين كتاب يك ميرود"),
        ("romanian", "ţara şi oraşul îşi"),
        ("russian", "она\u0301 рабо\u0301тает до\u0301ма"),
        ("hebrew", "הִיא גָּרָה עִם יֶלֶד"),
        ("latin", "Jam rēx prō vīta venit"),
        ("german", "ich weiss daß Haus"),
        ("french", "ETRE A COEUR DEJA"),
        ("french", "Etre à coeur déjà"),
        ("vietnamese", "anh khoẻ thì thí"),
        ("turkish", "ILIK İÇİN EV"),
        ("turkish", "Ilık için ev"),
    ],
)
def test_other_spellings_get_the_known_tags_and_lemmas(models, language, typed):
    tokens = models[language].analyse(typed.split(), lemmas=True)
    assert [token.text for token in tokens] == typed.split()
    wanted = [item.split("/")[1:] for item in CORPORA[language].split()]
    assert [[token.lemma, token.tag] for token in tokens] == wanted


@pytest.mark.parametrize(
    ("language", "word"),
    [("vietnamese", "thi"), ("vietnamese", "ánh"), ("french", "étre"), ("greek", "όδος")],
)
def test_a_word_with_other_accents_is_another_word(models, language, word):
    (token,) = models[language].analyse([word], lemmas=True)
    assert token.guessed


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("He ſaid that ſhe was ill.", "He said that she was ill."),
        ("Ｔｈｅ ｓｈｏｐ ｉｓ ｏｐｅｎ.", "The shop is open."),
        ("They 𝐰𝐞𝐫𝐞 𝑣𝑒𝑟𝑦 kind.", "They were very kind."),
        ("We wai\u2060ted for \u200ethem.", "We waited for them."),
    ],
)
def test_compatibility_forms_in_english(english, typed, plain):
    tokens, wanted = (english.tag_text(text, lemmas=True)[0] for text in (typed, plain))
    assert [(t.tag, t.lemma) for t in tokens] == [(t.tag, t.lemma) for t in wanted]
    assert all(typed[token.start : token.end] == token.text for token in tokens)


def test_a_loanword_keeps_its_accents_in_its_lemma(english):
    assert english.lemmatise(["Zoë", "likes", "dïners"]) == ["Zoë", "like", "dïner"]
    assert english.lemmatise(["Eulalia", "left"]) == ["Eulalia", "leave"]


@pytest.mark.parametrize(
    ("sentence", "tag"),
    [
        ("Table it now", "FW"),
        ('" Table it now', "FW"),
        ("PLEASE TABLE IT", "FW"),
        ("Please 𝐭𝐚𝐛𝐥𝐞 these papers", "FW"),
        ("They climbed Table Mountain", "NNP"),
    ],
)
def test_a_lexicon_matches_capitals_where_case_says_nothing(english, sentence, tag):
    tagged = english.with_lexicon({"table": ["FW"]}).tag(sentence.split())
    assert [found for word, found in tagged if word[1:] in ("able", "ABLE", "𝐚𝐛𝐥𝐞")] == [tag]


def test_a_lexicon_matches_other_spellings_but_never_drops_a_capital(models, english):
    model = models["greek"].with_lexicon({"νόμος": {"AUX": "νομ"}})
    for typed in ("ΝΟΜΟΣ", "νόμοσ", "Νόμος"):
        (token,) = model.analyse([typed], lemmas=True)
        assert (token.text, token.tag, token.lemma) == (typed, "AUX", "νομ")
    assert model.lemmatise(["νομός"]) != ["νομ"]
    assert english.with_lexicon({"Bill": ["NNP"]}).tag(["the", "bill"])[1] == ("bill", "NN")


@pytest.mark.parametrize(
    ("listed", "tagset", "tag"), [("VB", "upos", "VERB"), ("VERB", "xpos", "VB")]
)
def test_a_lexicon_may_be_in_either_tag_set(english, listed, tagset, tag):
    model = english.with_tagset(tagset).with_lexicon({"table": {listed: "tabulate"}})
    token = model.analyse(["Please", "table", "it"], lemmas=True)[1]
    assert (token.tag, token.lemma) == (tag, "tabulate")


@pytest.mark.parametrize("seed", range(5))
def test_any_mixture_of_marks_and_ligatures_is_tagged_as_typed(seed, tmp_path):
    rng, letters = random.Random(seed), "aAsSßéÉ\u0301\u200cﬄσΣςıIİ𝐚يœ"

    def word():
        return "".join(rng.choices(letters[: rng.randint(1, 18)], k=rng.choice([1, 2, 3, 63, 65])))

    rows = [
        f"1\t{word()}\t{word()}\t{rng.choice('XY')}\t_\tA={n % 3}\t_\t_\t_\t_\n\n"
        for n in range(200)
    ]
    (tmp_path / "corpus.conllu").write_text("".join(rows), "utf-8")
    model = tagger.train(
        tmp_path / "corpus.conllu", dictionary={word(): word() for _ in range(300)}
    )
    model = model.with_lexicon({word(): {"X": word()} for _ in range(20)})
    words = [case(word()) for _ in range(300) for case in (str, str.upper)]
    for sentence in (words, words[1::2]):
        tokens = model.analyse(sentence, lemmas=True, feats=True)
        assert [token.text for token in tokens] == sentence
        assert [(token.text, token.tag) for token in tokens] == model.tag(sentence)
    text = " ".join(words)
    assert all(t.text in text for sentence in model.tag_text(text, lemmas=True) for t in sentence)
