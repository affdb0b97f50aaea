from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import v_measure_score

import tagger
from tagger.evaluation import scoring
from tagger.reports.text import evaluation_text

GOLD = [
    [("The", "DT"), ("ferry", "NN"), ("leaves", "VBZ"), (".", ".")],
    [("The", "DT"), ("leaves", "NNS"), ("fall", "VBP"), (".", ".")],
    [("A", "DT"), ("zorb", "FW"), ("follows", "VBZ"), (".", ".")],
]


def test_figures_worked_by_hand(small):
    scores = tagger.evaluate(small, GOLD)
    assert (scores.tokens, scores.accuracy, scores.sentence_accuracy) == (12, 11 / 12, 2 / 3)
    assert (scores.known_accuracy, scores.unknown_accuracy, scores.baseline_accuracy) == (
        1,
        0,
        10 / 12,
    )
    assert scores.per_tag["NN"] == (1, 0.5, 1, 2 / 3)
    assert scores.confusions == [("FW", "NN", 1, [("A", "zorb", "follows .")])]
    assert scores.missing_tags == {"FW": 1}
    assert scores.interval == (0.75, 1)
    assert sum(share.tokens for share in scores.calibration) == 12


def test_folds_never_score_what_they_trained_on():
    scores = tagger.cross_validate([[(word, word.upper())] for word in "aabbcc"], 3)
    assert (scores.tokens, scores.unknown_tokens, scores.fold_accuracies) == (6, 6, [0, 0, 0])


def test_the_gold_tags_choose_the_tag_set(english):
    scores = tagger.evaluate(english, [[("She", "PRON"), ("left", "VERB")]])
    assert (scores.tagset, scores.accuracy) == ("upos", 1)
    assert tagger.evaluate(english, [[("She", "PRON")]], tagset="xpos").missing_tags == {"PRON": 1}


def conllu(text, *words):
    """Each word is "form lemma UPOS XPOS feats"."""
    rows = ("\t".join([str(n), *word.split(), *"____"]) for n, word in enumerate(words, 1))
    return "\n".join([f"# text = {text}", *rows, "\n"])


TRAINING = conllu(
    "Dogs ran.", "Dogs dog NOUN NNS Number=Plur", "ran run VERB VBD Tense=Past", ". . PUNCT . _"
)


def test_features_and_lemmas_are_scored_from_a_file(tmp_path):
    (train := tmp_path / "train.conllu").write_text(TRAINING * 6)
    (gold := tmp_path / "gold.conllu").write_text(
        conllu(
            "Dogs ran.",
            "Dogs _ NOUN NNS Number=Plur|Typo=Yes",  # No lemma to miss; Typo is not universal.
            "ran ran VERB VBD Mood=Ind|Tense=Past",
            ". . PUNCT . Foreign=Yes",
        )
    )
    model = tagger.train(train)
    figures = tagger.evaluate(model, gold).as_dict()
    assert (figures["lemma_accuracy"], figures["feats_accuracy"]) == (2 / 3, 1 / 3)
    assert "Lemmas" in evaluation_text(tagger.evaluate(model, [gold, train]))
    assert "lemma_accuracy" not in tagger.evaluate(model, tagger.read_corpus(gold)).as_dict()
    assert tagger.cross_validate([train, gold, train], 13).lemma_accuracy == 38 / 39


def test_raw_scores_spans(english, tmp_path):
    (path := tmp_path / "a.conllu").write_text(
        conllu("We ran.", "We _ X PRP _", "ran _ X NN _", ". _ X . _")
        + conllu("It fell.", "It _ X PRP _", "fell. _ X VBD _")
    )
    scores = tagger.evaluate_raw(english, path)
    assert (scores.token_f1, scores.sentence_f1, scores.tag_f1) == (8 / 11, 1, 6 / 11)
    assert (scores.word_f1, scores.lemma_f1) == (8 / 11, None)


@given(arrays(int, st.tuples(st.integers(1, 5), st.integers(1, 5)), elements=st.integers(1, 20)))
def test_cluster_scores_equal_their_definitions(table):
    wide = table if len(table) <= table.shape[1] else table.T
    pairings = permutations(range(wide.shape[1]), len(wide))
    best = max(wide[range(len(wide)), pairing].sum() for pairing in pairings)
    assert scoring.one_to_one(table) == best / table.sum() <= scoring.many_to_one(table)
    labels = [np.repeat(indices.ravel(), table.ravel()) for indices in np.indices(table.shape)]
    assert scoring.v_measure(table) == pytest.approx(v_measure_score(*labels), abs=1e-9)
