import math
from collections import Counter
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tagger
from tagger import Tagger
from tagger.decode import decoder
from tagger.decode.coarse_pass import coarse_model
from tagger.decode.decoder import Decoder, masked
from tagger.decode.viterbi import trace_back
from tagger.model.settings import Pruning
from tagger.text.word_types import intern_sentence, intern_sentences
from tagger.training import layering, supervised
from tests.conftest import words_of
from tests.model.oracle import EXACT, all_paths, columns_of, corpora, texts

WORDS = ["ka", "lo", "may", "Ka", "Nu", "."]
PAIRS = [("MD", "X"), ("MD", "Y"), ("VB", "Y")]


def trained(corpus, together):
    """With XPOS and UPOS decoded together, or one after the other."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layering, "TOKENS_A_PAIR", 0 if together else 10**9)
        patch.setattr(supervised, "FINE_SETTINGS", EXACT)
        return Tagger.train(corpus, settings=EXACT)


def tempered(paths):
    weights = {
        number: weight ** (1 / EXACT.temperature) for number, (_, weight) in enumerate(paths)
    }
    return [
        (paths[number][0], weight / sum(weights.values())) for number, weight in weights.items()
    ]


@settings(max_examples=40)
@given(corpora(WORDS, PAIRS), texts(WORDS, 4))
def test_every_algorithm_equals_enumeration(corpus, words):
    model = trained(corpus, together=True)
    paths = [
        (tuple(xpos for xpos, _ in tags), w) for tags, w in all_paths(model.model.first, words)
    ]
    shares, best = Counter(), tuple(tag for _, tag in model.tag(words))
    for tags, share in tempered(paths):
        shares[tags] += share
    weights = [weight for _, weight in paths]
    assert max(w for tags, w in paths if tags == best) == pytest.approx(max(weights), rel=1e-5)
    assert math.exp(model.log_probability(words)) == pytest.approx(sum(weights), rel=1e-5)
    readings = model.n_best(words, 1000)
    assert {tuple(tags): p for tags, p in readings} == pytest.approx(shares, rel=1e-5)
    assert tuple(readings[0][0]) == best
    assert [p for _, p in readings[1:]] == sorted((p for _, p in readings[1:]), reverse=True)
    for place, (row, token) in enumerate(
        zip(model.posteriors(words), model.analyse(words), strict=True)
    ):
        expected = {
            tag: sum(w for tags, w in shares.items() if tags[place] == tag) for tag in model.tags
        }
        assert row == pytest.approx(expected, rel=1e-5)
        assert token.confidence == pytest.approx(row[token.tag])


@settings(max_examples=20)
@given(corpora(WORDS[:2], [("A", "X"), ("B", "X"), ("C", "Y"), ("A", "Y")]), texts(WORDS, 3))
def test_two_stages_equal_enumeration(corpus, words):
    model, expected = trained(corpus, together=False), Counter()
    first, second = model.model.first, model.model.second
    for coarse, share in tempered(list(all_paths(first, words))):
        groups = masked(np.array([second.coarse_tags[tag] for tag in coarse]))
        for fine, part in tempered(list(all_paths(second, words, groups))):
            assert tuple(tag[:1] for tag in fine) == coarse
            expected[tuple(xpos for _, xpos in fine)] += share * part
    readings = model.n_best(words, 1000)
    assert {tuple(tags): p for tags, p in readings} == pytest.approx(expected, rel=1e-4)
    assert readings[0][0] == [tag for _, tag in model.tag(words)]
    assert [sum(row.values()) for row in model.posteriors(words)] == pytest.approx([1] * len(words))


def test_default_pruning_hardly_changes_what_exact_decoding_gives(penn):
    gold = tagger.read_corpus("treebank:dev")[:80]
    exact = Tagger.train(tagger.read_corpus("treebank:train"), settings=EXACT)
    pairs = [
        (one, other)
        for words in words_of(gold)
        for one, other in zip(penn.analyse(words), exact.analyse(words), strict=True)
    ]
    assert np.mean([one.tag == other.tag for one, other in pairs]) > 0.997
    assert np.mean([abs(one.confidence - other.confidence) for one, other in pairs]) < 0.015


@pytest.mark.parametrize("layer", ["xpos", "feats"])
def test_leaving_out_unambiguous_words_changes_no_result(english, real_data, layer):
    sentences = words_of(tagger.read_corpus("ewt:dev"))
    stages = english.annotator.stages
    stage = stages.having(layer).decoder.stage
    tables = stage.tables
    unpruned = tables.words._replace(pruning=tables.words.pruning._replace(beam=0.0))
    settings = replace(stage.settings, coarse_ratio=0)
    exact = Decoder(replace(stage, settings=settings, tables=tables._replace(words=unpruned)))
    for sentence in map(intern_sentence, sentences):
        first_tags = stages.first.decoder.best(sentence).tags if stage.given else None
        with exact.lattice(sentence, stages.masks(None, first_tags)) as (analysis, lattice):
            whole = np.empty(len(sentence.ids), np.int64)
            trace_back(lattice, whole)
        assert analysis.tags.tolist() == (whole // 2).tolist()


@settings(max_examples=40)
@given(corpora(WORDS, list("ABCDEF")), texts(WORDS, 4), st.sampled_from([0.02, 0.2, 0.45]))
def test_the_coarse_pass_prunes_by_first_order_posteriors(corpus, words, ratio):
    pruning = EXACT.pruning._replace(beam=1e-30)
    model = Tagger.train(corpus, settings=replace(EXACT, pruning=pruning, coarse_ratio=ratio))
    stage, posteriors = model.model.first, [Counter() for _ in words]
    weights, lexicalised = coarse_model(stage.tables)

    def state(candidate):
        row = min(int(candidate["word_tag"]), len(lexicalised) - 1)
        return lexicalised[row, candidate["state"] % 2] or candidate["state"]

    for path in product(*columns_of(stage, words)[1:]):
        steps = (float(weights[state(b), state(c)]) * c["emission"] for b, c in pairwise(path))
        weight = math.prod(steps)
        for shares, candidate in zip(posteriors, path[1:], strict=False):
            shares[int(candidate["state"])] += weight
    rows = Decoder(stage).posteriors(intern_sentence(words), masked())
    for word, shares in enumerate(posteriors):
        kept, least = set(rows["tag"][rows["token"] == word]), ratio * max(shares.values())
        surely, maybe = (
            {state // 2 for state in shares if shares[state] > least * margin}
            for margin in (1.001, 0.999)
        )
        assert surely <= kept <= maybe
    # However much was pruned, the probabilities are of the same path that `tag` gives.
    tags = [tag for _, tag in model.tag(words)]
    assert model.n_best(words, 3)[0][0] == tags == [token.tag for token in model.analyse(words)]


def test_the_coarse_pass_keeps_the_rare_uses_of_common_words(english, real_data):
    sentences = intern_sentences(words_of(tagger.read_corpus("treebank:train")))
    stage = english.model.first
    unpruned = replace(stage, settings=replace(stage.settings, coarse_ratio=0))
    pruned_tags, tags = (Decoder(each).best(sentences).tags for each in (stage, unpruned))
    changed = sentences.ids[pruned_tags != tags]
    assert 0 < len(changed) < 0.001 * len(tags)
    assert np.bincount(changed).max() < 0.0001 * len(tags)


def test_a_rare_tag_that_was_really_seen_survives_pruning():
    corpus = [[("can", "MD"), ("go", "VB")]] * 900 + [[("a", "DT"), ("can", "NN")]]
    corpus += [[("a", "DT"), ("pot", "NN")]] * 900
    pruning = Pruning(tag_ratio=0.01, seen_ratio=0.0005)
    model = Tagger.train(corpus, settings=replace(EXACT, pruning=pruning))
    assert model.tag(["a", "can"])[1] == ("can", "NN")


def test_the_bit_carries_an_auxiliary_past_its_subject():
    subject = [("the", "DT"), ("old", "JJ"), ("mill", "NN")]
    corpus = [[("did", "VBD"), *subject, ("turn", "VB")]] * 20
    corpus += [[("saw", "VBD"), *subject, ("turn", "NN")]] * 20
    model = Tagger.train(corpus)
    assert model.tag_sents(words_of([corpus[0], corpus[-1]])) == [corpus[0], corpus[-1]]


def test_a_huge_sentence_goes_in_pieces(english, monkeypatch):
    words = ["The", "dog", "ran", "home", "."] * 300
    whole = english.tag(words)
    monkeypatch.setattr(decoder, "LONGEST_LATTICE", 100)
    assert (
        english.tag(words) == whole == [(token.text, token.tag) for token in english.analyse(words)]
    )


@settings(max_examples=10)
@given(
    st.lists(
        st.tuples(
            st.lists(st.sampled_from(["blorfs", "Blorfs", "BLORFS", "runs", "The"]), min_size=1),
            st.sampled_from([None, {0: "VBZ"}, {0: "NNS"}]),
        ),
        max_size=6,
    )
)
def test_earlier_calls_change_no_result(english, calls):
    for words, fixed in calls:
        forgetful = Tagger(english.model.replacing({}, {}))
        results = (model.analyse(words, fixed=fixed, feats=True) for model in (english, forgetful))
        assert next(results) == next(results)
