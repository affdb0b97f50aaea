"""Sentences without punctuation, learnt from a corpus that has none."""

import random

import numpy as np
import pytest

import tagger
from tagger.storage import tokeniser as stored
from tagger.tokenise import kinds
from tagger.tokenise.model import SETTINGS
from tagger.tokenise.unpunctuated import phases_of
from tests.tokenise.corpora import cut, write_conllu

NOUNS, VERBS = ["dog", "cat", "bird", "fish", "horse"], ["sees", "hears", "bites", "follows"]


def clauses(count, seed=0, stop=""):
    """Each is a subject, a verb and perhaps an object, so no one word shows where it ends."""
    choose = random.Random(seed).choice
    return [
        f"the/DET {choose(NOUNS)}/NOUN {choose(VERBS)}/VERB"
        + choose(["", f" the/DET {choose(NOUNS)}/NOUN"])
        + stop
        for _ in range(count)
    ]


def written(path, sentences):
    return write_conllu(path, *sentences, times=1, with_text=True)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return tagger.train(written(tmp_path_factory.mktemp("plain") / "c.conllu", clauses(300)))


def test_sentences_are_found_from_their_words(model, tmp_path):
    unseen = written(tmp_path / "c.conllu", clauses(100, seed=1))
    assert tagger.evaluate_raw(model, unseen).sentence_f1 > 0.95


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the dog sees the cat bites the fish", "the dog sees | the cat bites the fish"),
        ("the dog sees\n\nthe cat", "the dog sees | the cat"),
        ("the dog sees the cat. The fish bites!", "the dog sees the cat . | The fish bites !"),
        ("the dog, the cat", "the dog , the cat"),
    ],
)
def test_punctuation_and_layout_still_count(model, text, expected):
    assert cut(model.model.tokeniser, text) == expected
    assert cut(stored.unpack(stored.pack(model.model.tokeniser, 1)), text) == expected


def test_lines_are_not_split(model):
    text = "the dog sees the cat bites"
    assert cut(model.model.tokeniser, text, by_line=True) == text


def test_a_long_line_streams(model, tmp_path, cli):
    model.save(tmp_path / "m")
    (tmp_path / "in.txt").write_text("the dog sees the cat the fish bites " * 40_000, "utf-8")
    lines = cli("tag", "in.txt", "-m", "m").splitlines()
    assert set(lines) == {
        "the/DET dog/NOUN sees/VERB the/DET cat/NOUN",
        "the/DET fish/NOUN bites/VERB",
    }
    assert len(lines) == 80_000


@pytest.mark.parametrize("stops", [("", ""), ("", "|./PUNCT"), ("|./PUNCT", "")])
def test_extending_equals_training_on_both(tmp_path, stops):
    files = [
        written(tmp_path / f"{seed}.conllu", clauses(30, seed, stop))
        for seed, stop in enumerate(stops)
    ]
    tagger.train(files[0]).save(tmp_path / "m")
    extended = tagger.load(tmp_path / "m").extend(files[1], weight=1, new_tags=True)
    both = tagger.train(files)
    assert stored.pack(extended.model.tokeniser, 1) == stored.pack(both.model.tokeniser, 1)
    assert (both.model.tokeniser.model.stage.settings == SETTINGS) == any(stops)


def test_phases_go_by_whole_tokens():
    classes = ["NOUN", "VERB", "SCONJ"]
    joins, token, sentence = kinds.NOTHING, kinds.TOKEN, kinds.SENTENCE
    rows = [
        (0, joins, kinds.OPENING),
        (0, token, kinds.OPENING),
        (1, joins, kinds.BEFORE_VERB),
        (1, token, kinds.BEFORE_VERB),
        (2, token, kinds.AFTER_VERB),
        (1, sentence, kinds.BEFORE_VERB),
        (0, token, kinds.OPENING),
        (0, sentence, kinds.BEFORE_VERB),
    ]
    class_ids, labels, expected = np.transpose(rows)
    assert phases_of(labels, classes, class_ids).tolist() == expected.tolist()
