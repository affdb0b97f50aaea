"""Floors on real corpora. Dev splits, so that running the tests never tunes anything on test."""

import os
from collections import defaultdict

import pytest

import tagger
from scripts.benchmark.languages import release_2_5
from scripts.benchmark.spellings import respelt, without_accents
from tagger import Tagger, evaluate, read_corpus
from tests.conftest import tags_of, words_of

pytestmark = pytest.mark.usefixtures("real_data")


def test_splits():
    names = [
        f"{corpus}:{split}" for corpus in ("treebank", "ewt") for split in ("train", "dev", "test")
    ]
    sizes = [sum(map(len, read_corpus(name))) for name in names]
    assert sizes == [81_793, 6_327, 5_964, 204_577, 25_147, 25_094]


def test_trained_models(penn):
    assert evaluate(penn, read_corpus("treebank:dev")).accuracy > 0.965
    model = Tagger.train(read_corpus("ewt:train", tagset="both"))
    assert evaluate(model, read_corpus("ewt:dev")).accuracy > 0.947
    assert evaluate(model, read_corpus("ewt:dev", tagset="upos")).accuracy > 0.954


def test_built_in_model(english):
    scores, raw = evaluate(english, "ewt:dev"), tagger.evaluate_raw(english, "ewt:dev")
    assert scores.accuracy > 0.959
    assert scores.feats_accuracy > 0.96
    assert scores.lemma_accuracy > 0.973
    assert abs(scores.mean_confidence - scores.accuracy) < 0.015
    assert raw.token_f1 > 0.99
    assert raw.sentence_f1 > 0.885


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("I'd like a coffee.", "PRP MD VB DT NN ."),
        ("You'd better go.", "PRP VBD RBR VB ."),
        ("Do not stir it.", "VB RB VB PRP ."),
        ("Thou knowest that he loveth thee.", "PRP VBP IN PRP VBZ PRP ."),
        ("Lift up thine eyes, saith the king.", "VB RP PRP$ NNS , VBZ DT NN ."),
        ("Thanks <3", "NN NFP"),
    ],
)
def test_ordinary_and_older_english(english, text, tags):
    assert tags_of(english.tag_text(text)[0]) == tags


# Words, sentences, UPOS, features and lemmas: the F1 of each from raw text.
FLOORS = {
    "French-Sequoia": (0.990, 0.88, 0.969, 0.958, 0.976),
    "Gothic-PROIEL": (0.999, 0.32, 0.942, 0.875, 0.95),
    "Greek-GDT": (0.997, 0.93, 0.958, 0.912, 0.945),
    "Hungarian-Szeged": (0.996, 0.98, 0.947, 0.914, 0.941),
    "Irish-IDT": (0.993, 0.96, 0.903, 0.690, 0.922),
    "Vietnamese-VTB": (0.912, 0.96, 0.835, 0.911, 0.903),
}


@pytest.mark.parametrize("treebank", FLOORS)
def test_other_languages_in_every_layer(treebank):
    train, dev = (release_2_5(treebank, split) for split in ("train", "dev"))
    if not (train and dev):
        assert not os.environ.get("CI"), f"put release 2.5 of UD_{treebank} in TAGGER_DATA/ud-2.5"
        pytest.skip("UD 2.5 is not under TAGGER_DATA")
    raw = tagger.evaluate_raw(tagger.train(train), dev, tagset="upos")
    figures = raw.word_f1, raw.sentence_f1, raw.tag_f1, raw.feats_f1, raw.lemma_f1
    assert all(map(float.__gt__, figures, FLOORS[treebank], strict=True)), figures


def test_a_dictionary_and_capitals_in_greek():
    train, dev = (release_2_5("Greek-GDT", split) for split in ("train", "dev"))
    if not (train and dev):
        assert not os.environ.get("CI"), "put release 2.5 of UD_Greek-GDT in TAGGER_DATA/ud-2.5"
        pytest.skip("UD 2.5 is not under TAGGER_DATA")
    model = tagger.train(train, dictionary="el")
    written, in_capitals = (
        tagger.evaluate_raw(model, gold, tagset="upos")
        for gold in (dev, respelt(dev, lambda word: without_accents(word).upper()))
    )
    assert written.tag_f1 > 0.967 and written.lemma_f1 > 0.968
    assert in_capitals.tag_f1 > written.tag_f1 - 0.02


@pytest.mark.parametrize("recase", [str.upper, str.lower, str.capitalize])
def test_text_without_useful_case(penn, recase):
    gold = read_corpus("treebank:dev")
    recased = [[(recase(word), tag) for word, tag in sentence] for sentence in gold]
    assert evaluate(penn, gold).accuracy - evaluate(penn, recased).accuracy < 0.05


def test_induction():
    gold, dictionary = read_corpus("treebank"), defaultdict(set)
    for word, tag in (pair for sentence in gold for pair in sentence):
        dictionary[word].add(tag)
    assert evaluate(tagger.induce(words_of(gold), 45), gold).many_to_one > 0.755
    assert evaluate(tagger.induce(words_of(gold), dictionary=dictionary), gold).accuracy > 0.945


@pytest.mark.parametrize(("sentences", "gain"), [(100, 0.025), (4000, -0.002)])
def test_adapt(sentences, gain):
    train, dev = read_corpus("treebank:train"), read_corpus("treebank:dev")
    model = Tagger.train(train[:sentences])
    adapted = model.adapt(words_of(train + read_corpus("ewt:dev")))
    assert evaluate(adapted, dev).accuracy - evaluate(model, dev).accuracy > gain


def test_nltk_corpus_views_train_directly(penn):
    from nltk.corpus import treebank

    from tagger.corpora.named import nltk_folder

    nltk_folder("conll2000")  # Puts TAGGER_DATA on NLTK's path.
    model = Tagger.train(treebank.tagged_sents(treebank.fileids()[:159]))
    assert model.model.to_bytes() == penn.model.to_bytes()
