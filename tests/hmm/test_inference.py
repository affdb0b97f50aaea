import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from tagger import HMM, ImpossibleSequenceError, ModelError, TaggerError
from tests.conftest import CORPORA
from tests.hmm.oracle import all_paths, cases, joint, marginal


@given(cases())
def test_evaluation_equals_enumeration(case):
    hmm, seen = case
    paths = all_paths(hmm, seen)
    assert math.exp(hmm.log_likelihood(seen)) == pytest.approx(sum(paths.values()))
    assert_allclose([math.exp(hmm.log_joint(seen, path)) for path in paths], list(paths.values()))
    alpha, beta = np.exp(hmm.forward(seen)), np.exp(hmm.backward(seen))
    for time in range(len(seen)):
        assert_allclose(alpha[time], marginal(hmm, all_paths(hmm, seen[: time + 1]), time))
        for state in hmm.states:
            from_here = HMM(np.eye(len(hmm.states))[state], hmm.transitions, hmm.emissions)
            rest = all_paths(from_here, [None, *seen[time + 1 :]])
            assert beta[time, state] == pytest.approx(sum(rest.values()))


@given(cases())
def test_beliefs_equal_enumeration(case):
    hmm, seen = case
    paths, belief = all_paths(hmm, seen), None
    total, (gamma, xi) = sum(paths.values()), hmm.expectations(seen)
    assert_allclose(hmm.posteriors(seen), gamma)
    for time, row in enumerate(hmm.filter(seen)):
        assert_allclose(gamma[time], marginal(hmm, paths, time) / total)
        past = marginal(hmm, all_paths(hmm, seen[: time + 1]), time)
        belief = hmm.update(belief, seen[time])
        assert_allclose(row, past / past.sum())
        assert_allclose(belief, row)
        if time:
            assert_allclose(xi[time - 1], marginal(hmm, paths, time - 1, time) / total)


@given(cases())
def test_best_paths_equal_enumeration(case):
    hmm, seen = case
    expected = sorted(filter(None, all_paths(hmm, seen).values()), reverse=True)[:12]
    found = hmm.n_best(seen, 12)
    assert_allclose([math.exp(score) for _, score in found], expected)
    assert_allclose([joint(hmm, seen, path) for path, _ in found], expected)
    assert len({tuple(path) for path, _ in found}) == len(found)
    assert hmm.viterbi(seen) == found[0]


@pytest.mark.parametrize("states", [2, 7, 8, 9, 45])
def test_agrees_with_hmmlearn(states):
    from scripts.benchmark.general_hmm import as_hmmlearn

    hmm = HMM.random(states, 5)
    seen = np.array(hmm.sample(10_000, seed=1).observations)
    peer = as_hmmlearn(hmm, "scaling")
    assert hmm.log_likelihood(seen) == pytest.approx(peer.score(seen[:, None]))
    assert hmm.viterbi(seen)[1] == pytest.approx(peer.decode(seen[:, None])[0])
    assert_allclose(hmm.posteriors(seen), peer.predict_proba(seen[:, None]), atol=1e-9)


def test_a_million_steps_do_not_underflow():
    hmm, seen = HMM([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], [[0.5, 0.5]] * 2), np.zeros(10**6, int)
    assert hmm.log_likelihood(seen) == pytest.approx(10**6 * math.log(0.5))
    assert_allclose(hmm.posteriors(seen), 0.5)
    assert math.isfinite(hmm.viterbi(seen)[1])


def test_a_state_that_all_but_vanished_can_come_back():
    hmm, seen = HMM([0.5, 0.5], np.eye(2), [[1, 0], [0.01, 0.99]]), [0] * 500 + [1]
    assert hmm.log_likelihood(seen) == pytest.approx(math.log(0.495) + 500 * math.log(0.01))
    assert_allclose(hmm.posteriors(seen)[:, 1], 1)


def test_impossible_sequence():
    hmm = HMM([1, 0], np.eye(2), np.eye(2))
    assert hmm.log_likelihood([0, 0, 1, 0]) == -math.inf
    assert not np.isnan(hmm.forward([0, 1, 0]) + hmm.backward([0, 1, 0])).any()
    for decode in (hmm.viterbi, hmm.posteriors, hmm.filter, lambda seen: hmm.fit([seen])):
        with pytest.raises(ImpossibleSequenceError, match="position 2"):
            decode([0, 0, 1, 0])


def test_empty_sequence():
    hmm = HMM.random(2, 2)
    assert (hmm.log_likelihood([]), hmm.viterbi([]), hmm.posteriors([]).shape) == (
        0,
        ([], 0),
        (0, 2),
    )


@pytest.mark.parametrize("seen", [[0, 7], np.array([0, 7]), np.array([0, -1]), [0, [1]], [0, 0.5]])
def test_unknown_symbol_is_named(seen):
    with pytest.raises(TaggerError, match=r"the symbol .+ at position 1"):
        HMM.random(2, 3).log_likelihood(seen)


@pytest.mark.parametrize(
    ("transitions", "message"),
    [
        ([[1, 0], [0.5, 0.6]], "transitions row 1 sums to 1.1"),
        ([[1, 0], [-0.5, 1.5]], "transitions row 1 holds -0.5"),
        ([[math.nan, 1], [0, 1]], "transitions row 0 holds nan"),
        ([[1, 0]], r"transitions has shape \(1, 2\)"),
        ([[1, 0], [1]], "transitions must be numbers"),
    ],
)
def test_bad_matrices_are_named(transitions, message):
    with pytest.raises(ModelError, match=message):
        HMM([1, 0], transitions, [[1], [1]])


def test_save_load_and_pickle(tmp_path):
    hmm = HMM.random([("a", 1), "é"], np.array([3, 5]))
    hmm.save(tmp_path / "hmm.json")
    for copy in (HMM.load(tmp_path / "hmm.json"), pickle.loads(pickle.dumps(hmm))):
        assert (copy.states, copy.n_best([3, 5], 4)) == (hmm.states, hmm.n_best([3, 5], 4))
        assert not copy.transitions.flags.writeable
    with pytest.raises(ModelError, match=r"sample\.slash: not an HMM"):
        HMM.load(CORPORA / "sample.slash")


def test_a_masked_observation_is_a_missing_one():
    hmm, seen = HMM.random(2, 3), np.ma.array([0, 2, 1], mask=[0, 1, 0])
    assert hmm.viterbi(seen) == hmm.viterbi([0, None, 1])
    assert (
        hmm.fit([seen, seen], 2).log_likelihoods == hmm.fit([[0, None, 1]] * 2, 2).log_likelihoods
    )
    assert HMM(np.ma.array([1.0]), np.ma.array([[1.0]]), [[1]]).log_likelihood([0]) == 0
    with pytest.raises(ModelError, match="start holds nan"):
        HMM(np.ma.array([1.0, 0.0], mask=[0, 1]), np.eye(2), np.eye(2))


DIARY = {
    "start": {"hot": 0.8, "cold": 0.2},
    "transitions": {"cold": {"cold": 0.5, "hot": 0.5}, "hot": {"hot": 0.6, "cold": 0.4}},
    "emissions": {"hot": {1: 0.2, 2: 0.4, 3: 0.4}, "cold": {3: 0.1, 2: 0.4, 1: 0.5}},
}


def test_tables_as_dictionaries():
    hmm = HMM(**DIARY)
    assert (hmm.states, hmm.symbols) == (("hot", "cold"), (1, 2, 3))
    assert_allclose(hmm.transitions, [[0.6, 0.4], [0.5, 0.5]])
    assert_allclose(hmm.emissions, [[0.2, 0.4, 0.4], [0.5, 0.4, 0.1]])
    assert_allclose(HMM(**DIARY, states=["cold", "hot"]).start, [0.2, 0.8])
    sparse = HMM({"a": 1}, {"a": {"b": 1}, "b": [0, 1]}, {"a": {"x": 1}, "b": {"y": 1}})
    assert sparse.viterbi("xyy") == (["a", "b", "b"], 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"transitions": {"hot": {"hot": 1}}}, r"transitions row 1 \('cold'\) sums to 0"),
        ({"transitions": {"hot": {"hto": 1}}}, "transitions has the key 'hto'"),
        ({"start": {"hot": "most"}}, "start must be numbers"),
        ({"symbols": [1, 2]}, "emissions has the key 3"),
    ],
)
def test_bad_dictionaries_are_named(change, message):
    with pytest.raises(ModelError, match=message):
        HMM(**DIARY | change)


def test_explain_gives_the_cells_of_an_exercise():
    rows = [" ".join(line.split()) for line in repr(HMM(**DIARY).explain([3, 1])).splitlines()]
    assert "1 0.0404 0.069" in rows  # 0.2 · (0.32 · 0.6 + 0.02 · 0.5), and likewise for cold
    assert "1 0.0384 ← hot 0.064 ← hot" in rows
    assert "P(observations) = 0.1094" in rows
    assert "P(observations) = 8.70981e-603" in repr(
        HMM([1], [[1]], [[0.5] * 2]).explain([0] * 2000)
    )
