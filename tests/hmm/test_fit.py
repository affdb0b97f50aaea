import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

from tagger import HMM, TaggerError
from tagger.hmm.baum_welch import expect, likeliest_states
from tagger.hmm.sequences import Sequences
from tagger.runtime.arrays import offsets
from tests.hmm.oracle import all_paths, cases, marginal, models


def sampled(hmm, lengths):
    return [hmm.sample(length, seed=seed).observations for seed, length in enumerate(lengths)]


@given(cases())
def test_one_iteration_equals_enumeration(case):
    hmm, seen = case
    paths, new = all_paths(hmm, seen), hmm.fit([seen], 1).model
    moves = sum((marginal(hmm, paths, t - 1, t) for t in range(1, len(seen))), 0 * hmm.transitions)
    emitted = 0 * hmm.emissions
    for time, symbol in enumerate(seen):
        if symbol is not None:
            emitted[:, symbol] += marginal(hmm, paths, time)
    assert_allclose(new.start, marginal(hmm, paths, 0) / sum(paths.values()))
    for name, counts in (("transitions", moves), ("emissions", emitted)):
        for row, old, expected in zip(getattr(new, name), getattr(hmm, name), counts, strict=True):
            assert_allclose(row, expected / expected.sum() if expected.any() else old, atol=1e-12)


@given(models())
def test_likelihood_never_falls_and_zeros_stay(hmm):
    result = hmm.fit(sampled(hmm, [1, 9, 30, 0, 4]), 25, tolerance=0)
    assert np.diff(result.log_likelihoods).min() > -1e-9
    assert not result.converged
    assert not result.model.transitions[hmm.transitions == 0].any()
    assert_allclose(result.model.emissions.sum(axis=1), 1)


@pytest.mark.parametrize("states", [2, 45])  # Stepped by the kernel alone, and through BLAS.
def test_agrees_with_hmmlearn(states):
    from scripts.benchmark.general_hmm import as_hmmlearn

    hmm, lengths = HMM.random(states, 8), np.random.default_rng(0).integers(1, 40, 600)
    sequences = sampled(HMM.random(3, 8, seed=5), lengths)
    peer = as_hmmlearn(hmm, "scaling")
    peer.n_iter = peer.monitor_.n_iter = 3
    peer.fit(np.concatenate(sequences)[:, None], lengths)
    result = hmm.fit(sequences, 3)
    assert_allclose(result.log_likelihoods, peer.monitor_.history)
    assert_allclose(result.model.transitions, peer.transmat_)
    assert_allclose(result.model.emissions, peer.emissionprob_)
    assert_allclose(result.model.start, peer.startprob_)


def test_recovers_the_model_that_a_sample_came_from():
    truth = HMM([0.5, 0.5], [[0.9, 0.1], [0.2, 0.8]], [[0.8, 0.15, 0.05], [0.1, 0.2, 0.7]])
    result = HMM.random(2, 3).fit(sampled(truth, [500] * 60), 500, restarts=2)
    order = np.argsort(-result.model.emissions[:, 0])
    assert result.converged
    assert_allclose(result.model.emissions[order], truth.emissions, atol=0.02)
    assert_allclose(result.model.transitions[np.ix_(order, order)], truth.transitions, atol=0.02)


def test_full_labels_are_plain_counting_and_smoothing_is_additive():
    fit = HMM.random("AB", "xy").fit
    new = fit(["xyy", "xx"], 1, labels=["ABB", "AB"]).model
    assert_allclose(
        [new.start, *new.transitions, *new.emissions],
        [[1, 0], [0, 1], [0, 1], [1, 0], [1 / 3, 2 / 3]],
    )
    assert_allclose(
        fit(["xyy", "xx"], 1, smoothing=1, labels=["ABB", "AB"]).model.start, [0.75, 0.25]
    )


def test_partial_labels_pin_the_ends_and_infer_the_middle():
    hmm = HMM.random("AB", "xy")
    new = hmm.fit(["xyy"], 1, labels=[["A", None, "B"]]).model
    as_a, as_b = (np.exp(hmm.log_joint("xyy", path)) for path in ("AAB", "ABB"))
    share = as_a / (as_a + as_b)
    assert_allclose(new.start, [1, 0])
    assert_allclose(new.transitions[0], np.array([share, 1]) / (1 + share))
    with pytest.raises(TaggerError, match="sequence 0 and its labels"):
        hmm.fit(["xyy"], labels=["AB"])


def test_a_state_that_all_but_vanished_is_still_counted():
    hmm, seen = HMM([0.5, 0.5], np.eye(2), [[1, 0], [0.01, 0.99]]), [0] * 500 + [1]
    result = hmm.fit([[], seen], 1)
    assert result.log_likelihoods == [pytest.approx(hmm.log_likelihood(seen))]
    assert_allclose(result.model.start, [0, 1])
    assert_allclose(result.model.emissions[1], [500 / 501, 1 / 501])


def test_stepping_sequences_together_equals_taking_them_one_by_one():
    hmm, random = HMM.random(45, 8), np.random.default_rng(0)
    lengths = random.integers(0, 30, 300)
    symbols = random.integers(8, size=lengths.sum(), dtype=np.int32)
    labels = np.where(random.random(len(symbols)) < 0.1, symbols, np.int32(-1))
    model, together = hmm._parameters, Sequences(symbols, offsets(lengths), labels)
    apart = [together.between(number, number + 1) for number in np.flatnonzero(lengths)]
    sums = map(sum, zip(*(expect(model, one) for one in apart), strict=True))
    for counts, total in zip(expect(model, together), sums, strict=True):
        assert_allclose(counts, total)
    paths = [likeliest_states(model, one) for one in apart]
    assert_array_equal(likeliest_states(model, together), np.concatenate(paths))


def test_the_logarithmic_fallback_keeps_each_sequence_in_its_place():
    hmm = HMM([0.5, 0.5], np.eye(2), [[1, 0], [0.01, 0.99]])
    sequences = Sequences(np.array([0] * 503 + [1], np.int32), np.array([0, 3, 504]))
    assert likeliest_states(hmm._parameters, sequences).tolist() == [0] * 3 + [1] * 501


def test_the_impossible_sequence_is_named_among_many():
    sequences = [[0] * 50] * 5000 + [[0, 1]]
    with pytest.raises(TaggerError, match="position 1 of sequence 5000"):
        HMM([1, 0], np.eye(2), np.eye(2)).fit(sequences)


def test_threads_give_the_serial_result():
    hmm = HMM.random(3, 4)
    sequences = np.random.default_rng(0).integers(4, size=(3000, 100))
    serial, threaded = (hmm.fit(sequences, 2, jobs=jobs).model for jobs in (1, 3))
    assert_array_equal(serial.emissions, threaded.emissions)
