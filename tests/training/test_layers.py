import random
import re

import pytest

import tagger
from tagger import InputError, Tagger, TaggerError
from tagger.training import layering
from tests.conftest import DATA, tags_of, words_of

CORPUS = DATA / "layers.conllu"
SENTENCES = CORPUS.read_text("utf-8").strip().split("\n\n")


def saved(path, sentences):
    path.write_text("\n\n".join(sentences) + "\n\n", "utf-8")
    return path


def without_details(sentence):
    return re.sub(r"(?m)^(\d+\t[^\t]+)\t[^\t]+(\t[^\t]+\t[^\t]+)\t[^\t]+", r"\1\t_\2\t_", sentence)


def details(model, text):
    return [
        (t.tag, t.lemma, t.feats) for s in model.tag_text(text, lemmas=True, feats=True) for t in s
    ]


def test_every_layer_is_learnt(layered):
    assert layered.layers == ("xpos", "upos", "feats", "lemma")
    assert details(layered, "The cherries jumped")[1:] == [
        ("NNS", "cherry", "Number=Plur"),
        ("VBD", "jump", "Tense=Past"),
    ]


def test_upos_is_the_same_whatever_else_is_learnt(layered):
    alone, words = (
        Tagger.train(tagger.read_corpus(CORPUS, tagset="upos")),
        ["A", "lights", "blorfs"],
    )
    assert layered.with_tagset("upos").posteriors(words) == alone.posteriors(words)


def test_blank_columns_are_no_layers(tmp_path):
    bare = saved(tmp_path / "bare.conllu", map(without_details, SENTENCES))
    assert tagger.train(bare).layers == ("xpos", "upos")
    assert details(tagger.train(bare, bare, CORPUS), "The cats")[1] == ("NNS", "cat", "Number=Plur")


def test_fixing_a_tag_of_the_second_stage_steers_the_first(layered):
    assert tags_of(layered.tag(["The", "lights"], fixed={1: "VBZ"})) == "DT VBZ"
    assert layered.with_lexicon({"cat": ["VBD"]}).posteriors(["cat"]) == [{"VBD": pytest.approx(1)}]


def test_features_agree_in_pairs_never_seen():
    forms = [(case, number) for case in "abcd" for number in "xy"]

    def phrase(case, number, article):
        tags = [
            (f"Case={case}|Number={number}|Kind={kind}", upos)
            for kind, upos in ((article, "DET"), ("n", "NOUN"))
        ]
        return list(zip([case + number + article, "thing"], tags, strict=True))

    corpus = [phrase(*form, article) for form in forms for article in "pqr"] * 3
    corpus = [sentence[:1] if sentence[0][0] == "cyr" else sentence for sentence in corpus]
    assert Tagger.train(corpus).tag(["cyr", "thing"])[1][1] == "Case=c|Number=y|Kind=n"


@pytest.mark.parametrize("with_upos", [False, True])
def test_thousands_of_tags(with_upos):
    draw = random.Random(0)

    def word():
        ending = "".join(draw.choices("aeiouklmnprstv", k=3))
        tag = ending.upper()
        return draw.choice(["bo", "di", "gu"]) + ending, (tag, tag[0]) if with_upos else tag

    model = Tagger.train([[word() for _ in range(10)] for _ in range(1200)])
    assert len(model.tags) > 2500
    assert tagger.evaluate(model, [[word() for _ in range(10)] for _ in range(30)]).accuracy > 0.9


def test_adapt_keeps_the_layers(layered):
    adapted = layered.adapt([["The", "zebras", "barked", "."]] * 3)
    assert adapted.layers == layered.layers
    assert details(adapted, "The zebras barked")[1] == ("NNS", "zebra", "Number=Plur")


@pytest.mark.parametrize("tokens_a_pair", [0, 3, 10**9])  # Together always, only at last, never.
def test_extending_at_weight_1_equals_training_on_both(tmp_path, monkeypatch, tokens_a_pair):
    monkeypatch.setattr(layering, "TOKENS_A_PAIR", tokens_a_pair)
    old, new = (
        saved(tmp_path / "a.conllu", SENTENCES[:4]),
        saved(tmp_path / "b.conllu", SENTENCES[4:]),
    )
    tagger.train(old).save(tmp_path / "old.model")
    extended = tagger.load(tmp_path / "old.model").extend(new, weight=1, new_tags=True)
    assert extended.model.to_bytes() == tagger.train(old, new).model.to_bytes()


def test_extending_plain_sentences_equals_training_on_both(small, sample):
    extended = Tagger.train(sample[:5]).extend(sample[5:], weight=1, new_tags=True)
    assert extended.model.to_bytes() == small.model.to_bytes()


@pytest.mark.parametrize(("tagset", "tags"), [("xpos", ["DT", "NEW"]), ("upos", ["DET", "INTJ"])])
def test_new_sentences_may_have_one_tag_set_and_new_tags(layered, tagset, tags):
    sentences = [list(zip(["The", "zing"], tags, strict=True))] * 3
    with pytest.raises(InputError, match=r"^the sentences: the model has no tag .*new_tags=True"):
        layered.extend(sentences)
    extended = layered.extend(sentences, new_tags=True)
    assert extended.with_tagset(tagset).tag_sents(words_of(sentences)) == sentences
    assert details(extended, "The cats slept.") == details(layered, "The cats slept.")


def test_extend_takes_tokens_and_refuses_nonsense(layered):
    assert (
        layered.extend(layered.tag_text("The cats slept.")).info()["tokens"]
        == layered.info()["tokens"] + 4
    )
    for sentences, weight in ([], None), ([[("a", "DT")]], 0), ([[("a", "DT")]], float("nan")):
        with pytest.raises(TaggerError):
            layered.extend(sentences, weight=weight)
