import numpy as np
import pytest

import tagger
from tagger import InputError, Tagger, TaggerError
from tagger.model.counts import TagCounter
from tagger.training import sentences
from tests.conftest import CORPORA, tags_of


def test_counts_do_not_depend_on_batches(small, sample, monkeypatch):
    monkeypatch.setattr(sentences, "BATCH_TOKENS", 10)
    assert Tagger.train(sample).model.to_bytes() == small.model.to_bytes()


def test_resuming_keeps_every_count(small):
    old = small.model.first.counts()
    new = TagCounter.resuming(old).counts()
    assert (new.words, new.tags) == (old.words, old.tags)
    np.testing.assert_array_equal(new.windows, old.windows)
    np.testing.assert_array_equal([new.extra, new.entry_tags], [old.extra, old.entry_tags])


def test_the_guesser_learns_endings_in_any_alphabet():
    stems = [a + b + c for a in "бвгдж" for b in "аоуи" for c in "клмн"]
    model = Tagger.train(
        [(stem + end, tag)] for stem in stems for end, tag in [("ать", "V"), ("ый", "A")]
    )
    assert [tags_of(model.tag([word])) for word in ("шепать", "шепый")] == ["V", "A"]


def test_the_least_corpus():
    assert Tagger.train([[], [("a", "X"), ("*", "-NONE-")]]).tag(["b", "a"]) == [
        ("b", "X"),
        ("a", "X"),
    ]


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        ([], "no tagged sentences"),
        ([["to", "be"]], "sentence 1 is not a list of"),
        ([("word", "TAG")], "sentence 1 is not a list of"),
        ([[("a", ["X"])]], "is not a tag"),
        ([[("a", "X"), ("b", ("X", "Y"))]], "some only one"),
        ([[("a", None)]], "None is not a tag"),
        ([[("a", str(n)) for n in range(16_001)]], "more than 16,000 different tags"),
    ],
)
def test_refusals(corpus, message):
    with pytest.raises(InputError, match=message):
        Tagger.train(corpus)


def test_training_an_existing_tagger_says_what_to_do(small, sample):
    with pytest.raises(TaggerError, match="extend"):
        small.train(sample)


def test_train_takes_files_lists_of_them_and_sentences(small, sample):
    path = CORPORA / "sample.slash"
    for corpus in (path, str(path), [path], sample, iter(sample)):
        assert tagger.train(corpus).model.to_bytes() == small.model.to_bytes()
