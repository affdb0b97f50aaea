from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

from tagger import Tagger
from tagger.decode.decoder import masked
from tagger.model.features import describe, new_features
from tagger.runtime import sparse
from tagger.text.characters import code_points
from tagger.text.word_types import intern_sentence
from tests.model.oracle import EDGE, EXACT, Definition, columns_of, corpora, edge, texts

WORDS = ["ka", "lo", "may", "Ka", "Nu", "."]
TAGS = ["MD", "NN", "VB"]


@settings(max_examples=25)
@given(corpora(WORDS, TAGS), texts(WORDS, 3))
def test_tables_equal_their_definition(corpus, words):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sparse, "HASHED_LOAD", 0.001)  # So that no cell is crowded out.
        stage = Tagger.train(corpus, settings=EXACT).model.first
    definition, columns = Definition(corpus, EXACT), columns_of(stage, words)
    states, spelt = 2 * len(stage.tags) + 1, [None, None, *words, None]

    def step(position, candidate):
        tag, capital = divmod(int(candidate["state"]), 2)
        return (
            (spelt[position].lower(), stage.tags[tag][0], bool(capital))
            if spelt[position]
            else EDGE
        )

    for first in range(len(words) + 1):
        for three in product(*columns[first : first + 3]):
            a, b, c = map(step, range(first, first + 3), three, strict=True)
            expected = (
                definition.transition(a, b, c, states),
                definition.emission(b, c, three[2]["emission"]),
                *(definition.tilt(b, c, waiting) for waiting in (False, True)),
            )
            assert edge(stage, *three) == pytest.approx(expected, rel=0.04)  # Shares have 8 bits.


def guessed(stage, word):
    """The guesser's softmax, from its features and its weights."""
    model, features, words = stage.tables.words, new_features(), stage.counts().words
    number = words.index(word) if word in words else -1
    with np.errstate(over="ignore"):
        describe(
            features,
            model.vocabulary,
            model.dictionary,
            model.tags,
            model.guesser.endings,
            code_points(word),
            number,
            0,
            -1,
        )
    rows = dict(zip(model.guesser.features.keys.tolist(), model.guesser.weights, strict=True))
    pairs = list(zip(features.keys.tolist(), features.values, strict=True))[: features.size[0]]
    scores = sum(rows[key][: len(stage.tags)] * value for key, value in pairs if key in rows)
    weights = np.exp(model.guesser.scale * (scores - scores.max()))
    return weights / weights.sum()


@settings(max_examples=25)
@given(corpora(WORDS, TAGS), texts(WORDS, 1))
def test_plain_emissions_follow_from_counts_and_the_guesser_by_bayes(corpus, words):
    stage = Tagger.train(corpus, settings=replace(EXACT, guess_weight=0.02)).model.first
    pairs, word = Counter(pair for sentence in corpus for pair in sentence), words[0]
    states = Counter((tag, form[0].isupper()) for form, tag in pairs.elements())
    count = sum(pairs[word, tag] for (tag,) in stage.tags)
    expected = {
        tag: (pairs[word, tag] + 0.02 * guess)
        / (count + 0.02)
        * (count or 0.5)
        / (states[tag, word[0].isupper()] + 0.5)
        for (tag,), guess in zip(stage.tags, guessed(stage, word), strict=True)
    }
    column = columns_of(stage, [word, "Mixed", "casing"])[2]
    found = {stage.tags[candidate["state"] // 2][0]: candidate["emission"] for candidate in column}
    assert found == pytest.approx(expected, rel=0.03, abs=1e-5)


def test_transitions_sum_to_one(english):
    words = ["Has", "not", "blorfed", "that"]
    coarse = english.annotator.stages.coarse_tags[
        english.annotator.best_tags(intern_sentence(words))
    ]
    for stage, held in [
        (english.model.first, masked()),
        (english.model.second, masked(coarse)),
    ]:
        columns = columns_of(stage, words, held)
        following = columns[0].copy()[0]
        for first in range(5):
            total = 0
            for following["state"] in range(2 * len(stage.tags) + 1):
                total += edge(stage, columns[first][-1], columns[first + 1][0], following)[0]
            assert total == pytest.approx(1, abs=1e-4)
