import json
import pickle
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tagger
from tagger import ModelError, limits
from tagger.model.stage import Stage
from tagger.model.tables import TABLES_VERSION, Tables
from tagger.runtime.named_tuples import assembled, flattened
from tagger.storage.file import BUILT_IN, FIRST, SECOND, from_bytes
from tagger.storage.packing import archive, compressed, members_of
from tests.conftest import DATA, tags_of, words_of

SENTENCE = ["Mara", "watches", "the", "lights", "."]


def edited(model, member, **changes):
    members = members_of(model.model.to_bytes())
    return archive(members | {member: json.dumps(json.loads(members[member]) | changes).encode()})


def with_array(model, part, path, change):
    stage = getattr(model.model, part)
    values = dict(flattened(stage.tables))
    tables = assembled(Tables, values | {path: change(values[path])})
    return model.model.replacing({part: replace(stage, tables=tables)}, {}).to_bytes()


def use_every_part(data):
    model = tagger.Tagger(from_bytes(data, "forged"))
    return model.tag_text("The cats slept.", lemmas=True, feats=True, confidence=True)


def test_the_same_data_gives_the_same_file(small, sample):
    assert tagger.Tagger.train(iter(sample)).model.to_bytes() == small.model.to_bytes()


def test_round_trip(small, sample, tmp_path):
    small.save(tmp_path / "a.model")
    for copy in (tagger.load(tmp_path / "a.model"), pickle.loads(pickle.dumps(small))):
        assert copy.posteriors(SENTENCE) == small.posteriors(SENTENCE)
        assert copy.tag_sents(words_of(sample)) == sample
        assert copy.info() == small.info()


def test_tables_of_another_version_are_rebuilt_from_the_counts(small):
    rebuilt = tagger.Tagger(from_bytes(edited(small, "first/stage.json", tables_version=0), "old"))
    assert rebuilt.log_probability(SENTENCE) == pytest.approx(small.log_probability(SENTENCE))


def test_a_file_of_format_1_opens_whole():
    """Never regenerate these files: they stand for those that users have saved."""
    model = tagger.load(DATA / "format_1.model")
    assert tags_of(model.tag(["The", "ferry", "leaves", "."])) == "DT NN VBZ ."
    assert model.model.first.counts().seen()[1:].sum() == model.info()["tokens"] == 119


def test_a_file_of_format_1_tags_as_the_release_that_wrote_it_did(tmp_path):
    model = tagger.load(DATA / "format_1_tagged.model")
    given = json.loads((DATA / "format_1_tagged.json").read_text())
    model.save(tmp_path / "new.model")
    for opened in (model, tagger.load(tmp_path / "new.model")):
        assert [[[t.text, t.tag] for t in s] for s in opened.tag_text(given["text"])] == given[
            "tagged"
        ]
        totals = [opened.log_probability(words) for words in words_of(given["tagged"])]
        assert totals == pytest.approx(given["log_probabilities"], rel=1e-6)
    assert tags_of(model.extend([[("Hush", "UH")]], new_tags=True).tag(["Hush"])) == "UH"


def test_a_file_of_format_2_opens_whole():
    """Never regenerate this file either."""
    words = tagger.load(DATA / "format_2.model").tag_text(
        "The cats slept.", lemmas=True, feats=True
    )
    assert [(word.tag, word.lemma, word.feats) for word in words[0][1:3]] == [
        ("NNS", "cat", "Number=Plur"),
        ("VBD", "sleep", "Tense=Past"),
    ]


@pytest.mark.parametrize(
    ("member", "changes", "message"),
    [
        ("header.json", {"version": 3}, "version 3.*Upgrade"),
        ("header.json", {"first": 3}, "damaged"),
        ("header.json", {"first": ["xpos", "upos"]}, "layers"),
        ("first/stage.json", {"tags": [["A"]]}, "damaged"),
        ("first/stage.json", {"given": 1}, "tags"),
        ("first/stage.json", {"settings": {"pruning": [2, 10, 0.01]}}, "out of range"),
    ],
)
def test_an_edited_header_is_refused(small, member, changes, message):
    with pytest.raises(ModelError, match=f"edited: .*{message}"):
        from_bytes(edited(small, member, **changes), "edited")


@settings(max_examples=200)
@given(st.data())
def test_damage_is_refused_or_harmless(small, data):
    whole = bytearray(small.model.to_bytes())
    place = data.draw(st.integers(0, len(whole) - 1))
    with pytest.raises(ModelError):
        from_bytes(bytes(whole[:place]), "cut")
    whole[place] ^= data.draw(st.integers(1, 255))
    try:
        model = tagger.Tagger(from_bytes(bytes(whole), "changed"))
    except ModelError:
        return
    assert model.posteriors(SENTENCE) == small.posteriors(SENTENCE)


@pytest.mark.parametrize("part", [FIRST, SECOND])
def test_a_forged_table_is_refused_or_harmless(layered, part):
    changes = [
        lambda array: array[:-1],
        lambda array: np.full(array.nbytes, 255, np.uint8).view(array.dtype).reshape(array.shape),
        lambda array: np.full(array.nbytes, 126, np.uint8).view(array.dtype).reshape(array.shape),
        np.zeros_like,
    ]
    refused = 0
    for path, value in flattened(getattr(layered.model, part).tables):
        for change in changes if isinstance(value, np.ndarray) else [lambda _: -1, lambda _: 10**9]:
            try:
                words = use_every_part(with_array(layered, part, path, change))[0]
            except ModelError:
                refused += 1
            else:
                assert all(0 <= word.confidence <= 1 for word in words), path
    assert refused > 100


def test_huge_probabilities_are_refused(layered):
    for path in ("contexts.unigrams", "contexts.tag_pair_backoffs", "contexts.waiting_ratios"):
        with pytest.raises(ModelError, match="probabilities"):
            use_every_part(with_array(layered, FIRST, path, lambda array: array * 1e20))


def test_other_files_and_oversized_ones_are_refused(small, tmp_path, monkeypatch):
    (tmp_path / "pickle").write_bytes(pickle.dumps(small))
    with pytest.raises(ModelError, match="not a tagger model"):
        tagger.load(tmp_path / "pickle")
    members = members_of(small.model.to_bytes())
    monkeypatch.setattr(limits, "MODEL_BYTES", 2_000_000)
    for name, data in [
        ("padding", bytes(10**7)),
        ("first/tables/candidates.zst", compressed(bytes(10**7), 1)),
    ]:
        with pytest.raises(ModelError, match="limit"):
            from_bytes(archive(members | {name: data}), "large")


def test_the_built_in_model_is_small_and_holds_no_addresses(english):
    assert BUILT_IN.stat().st_size < 20e6
    model = english.model
    edits = [piece for edit in model.lemmatiser.counts.edits for piece in edit[1:]]
    words = [
        *model.first.counts().words,
        *model.second.counts().words,
        *model.lemmatiser.counts.words,
    ]
    assert not [w for w in words + edits if re.search(r"://|\w@\w", w)]
    assert not [w for w in words + edits if len(w) > 1 and set(w) & set("123456789")]


@pytest.mark.parametrize("part", [FIRST, SECOND])
def test_the_built_in_tables_are_those_of_its_counts(english, part):
    """If this fails, raise TABLES_VERSION and rebuild the model."""
    stage = getattr(english.model, part)
    header = json.loads(members_of(BUILT_IN.read_bytes())[f"{part}/stage.json"])
    assert header["tables_version"] == TABLES_VERSION
    rebuilt = dict(flattened(Stage.of(stage.counts(), stage.settings).tables))
    for path, value in flattened(stage.tables):
        assert np.shape(value) == np.shape(rebuilt[path]), path
        if path.endswith(("keys", "tags", "effects", "cells", "word_pairs")):
            assert np.array_equal(value, rebuilt[path]), path
    # Trained weights may differ in their last bit from one system to another.
    for old, new in [
        (stage.tables.candidates[field], rebuilt["candidates"][field])
        for field in ("emission", "state")
    ]:
        assert np.isclose(old, new, rtol=0.05).mean() > 0.999
