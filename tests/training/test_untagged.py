import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import tagger
from tagger.training import raw, word_classes
from tests.conftest import tags_of, words_of

CLASSES = {
    "D": ["the", "a"],
    "N": ["cat", "dog", "fox", "hen", "owl", "duck"],
    "V": ["sees", "bites", "hears", "duck"],
    "P": ["."],
}


@pytest.fixture(scope="module")
def gold():
    draw = random.Random(0).choice
    return [[(draw(CLASSES[tag]), tag) for tag in draw(["DNVDNP", "DNVP"])] for _ in range(300)]


def test_induced_states_match_the_tags_and_repeat(gold):
    reports = []
    model = tagger.induce(words_of(gold), states=4, seed=1, report=reports.append)
    assert tagger.evaluate(model, gold).many_to_one > 0.93
    assert {"the", "a"} in map(set, model.info()["typical_words"].values())
    assert [report.number for report in reports] == list(range(1, 16))
    assert tagger.induce(words_of(gold), 4, seed=1).model.to_bytes() == model.model.to_bytes()


def test_dictionary(gold):
    dictionary = {
        w: [t for t in CLASSES if w in CLASSES[t]] for members in CLASSES.values() for w in members
    }
    del dictionary["owl"]
    model = tagger.induce(words_of(gold), dictionary=dictionary | {"unmet": ["V"]})
    assert tagger.evaluate(model, gold).accuracy == 1
    assert tags_of(model.tag(["the", "unmet", "the"])) == "D V D"


def test_words_beyond_the_counted_contexts_still_count(gold, monkeypatch):
    monkeypatch.setattr("tagger.hmm.sequences.SHARD_STEPS", 100)
    monkeypatch.setattr(raw, "MOST_IN_CONTEXT", 400)
    counts = tagger.induce(words_of(gold), 4).model.first.counts()
    learnt = ~np.append(counts.closed, True)[counts.entry_words]
    assert (
        (counts.seen() + counts.extra)[learnt].sum()
        == sum(map(len, gold))
        > 3 * counts.seen()[1:].sum()
    )


def test_a_greedy_sweep_ends_where_no_move_helps(gold, monkeypatch):
    monkeypatch.setattr(word_classes, "SIZE_WEIGHT", 0.0)
    monkeypatch.setattr(word_classes, "_sweep", word_classes._sweep.function)
    text = raw.RawText.of([*words_of(gold), ["dog", "dog", "dog"]])
    graph = word_classes.word_graph(text.words, *word_classes.adjacent_pairs(text))
    found = word_classes.cluster(graph, 3, [0.0] * 6, 0.0, np.random.default_rng(0))

    def likelihood(classes):
        stream = np.insert(classes[text.tokens], text.bounds, -1).tolist()
        pairs, singles = Counter(pairwise(stream)), Counter(stream[1:])
        return sum(n * np.log(n) for n in pairs.values()) - 2 * sum(
            n * np.log(n) for n in singles.values()
        )

    for word in range(len(found)):
        for other in range(3):
            moved = np.where(np.arange(len(found)) == word, other, found)
            assert likelihood(moved) <= likelihood(found) + 1e-9


def test_adapt_learns_new_words_and_keeps_the_tagged_counts(small, sample):
    text = [["The", "zorb", "leaves", "."], ["She", "saw", "a", "zorb", "."]] * 20
    adapted = small.adapt(text)
    assert adapted.analyse(["zorb"])[0][1:5:3] == ("NN", False)
    assert small.analyse(["zorb"])[0].guessed
    assert adapted.tag_sents(words_of(sample)) == sample
    assert small.adapt(text, dev=sample).model is small.model  # Nothing can beat it there.


@pytest.mark.parametrize(
    "options", [{}, {"states": 1}, {"states": 2, "dictionary": {"a": "X"}}, {"dictionary": {}}]
)
def test_refusals(options):
    with pytest.raises(tagger.TaggerError):
        tagger.induce([["a"]], **options)
