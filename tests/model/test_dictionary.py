"""Dictionaries: the automaton against a plain search, and what a model learns from one."""

import pickle
import random
import unicodedata

import numpy as np
import pytest

import tagger
from tagger.model.dictionary import listed_lemmas
from tagger.model.dictionary_building import build_dictionary, entries_of
from tagger.model.vocabulary import word_keys
from tagger.storage.file import from_bytes
from tagger.text.automaton import build_automaton, listed_words
from tagger.text.strings import Strings, common_substring


def random_word(rng, letters, longest=6):
    return "".join(rng.choices(letters, k=rng.randint(1, longest)))


@pytest.mark.parametrize("seed", range(20))
def test_the_automaton_holds_just_its_words_in_the_fewest_arcs(seed):
    rng = random.Random(seed)
    rows = [(random_word(rng, "abéß"), rng.randrange(2)) for _ in range(rng.randint(1, 300))]
    automaton = build_automaton(Strings.of([w for w, _ in rows]), np.array([n for _, n in rows]))
    words, numbers = listed_words(automaton, 1000)
    assert sorted(zip(words.tolist(), numbers.tolist(), strict=True)) == sorted(set(rows))

    # By Myhill and Nerode, a state is a distinct set of what can follow some prefix.
    paths = {(*word, number) for word, number in rows}
    prefixes = {path[:size] for path in paths for size in range(len(path))}
    states = {
        frozenset(path[len(prefix) :] for path in paths if path[: len(prefix)] == prefix)
        for prefix in prefixes
    }
    assert len(automaton) - 1 == sum(len({rest[0] for rest in state}) for state in states)


@pytest.mark.parametrize("seed", range(10))
def test_a_form_is_found_with_its_lemma_whatever_its_case_and_marks(seed):

    def letters(word):
        parts = unicodedata.normalize("NFD", word).casefold()
        return "".join(char for char in parts if not unicodedata.combining(char))

    rng = random.Random(seed)
    alphabet = "aAéÉßsжх中\u05b8" + "".join(map(chr, range(0x4E00, 0x4E00 + 30 * (seed % 2))))
    forms = [unicodedata.normalize("NFC", random_word(rng, alphabet, 4)) for _ in range(300)]
    lemmas = {letters(form): (form, random_word(rng, "abs")) for form in forms}
    columns = zip(*lemmas.values(), strict=True)
    dictionary = build_dictionary(*columns, [""] * len(lemmas)).tables
    typed = [random_word(rng, alphabet + "eèSЖ\u200c", 4) for _ in range(600)]
    found, keys = listed_lemmas(dictionary, Strings.of(typed))
    wanted = [letters(word).replace("\u200c", "") for word in typed]
    assert found.tolist() == [place for place, key in enumerate(wanted) if key in lemmas]
    assert keys.tolist() == word_keys([lemmas[wanted[n]][1] for n in found]).folded.tolist()


@pytest.mark.parametrize("seed", range(10))
def test_the_tables_keep_every_entry(seed):
    rng = random.Random(seed)
    rows = [
        (
            random_word(rng, "abcÄ"),
            rng.choice(["", random_word(rng, "abcä")]),
            rng.choice(["", "N"]),
        )
        for _ in range(200)
    ]
    first = build_dictionary(*zip(*rows[:120], strict=True))
    both = build_dictionary(*zip(*rows[120:], strict=True), first)
    assert sorted(zip(*entries_of(both), strict=True)) == sorted(set(rows))


@pytest.mark.parametrize("seed", range(50))
def test_the_common_substring_is_the_longest_or_a_long_prefix(seed):
    rng = random.Random(seed)
    first, second = random_word(rng, "ab", 9), random_word(rng, "ab", 9)
    start, place, size = common_substring(first, second)
    assert first[start : start + size] == second[place : place + size]
    pieces = [first[i:j] for i in range(len(first)) for j in range(i, len(first) + 1)]
    is_long_prefix = start == place == 0 and 2 * size >= min(len(first), len(second))
    assert is_long_prefix or size == max(len(piece) for piece in pieces if piece in second)


class Language:
    """Nouns and verbs look alike and come in any order. Only a dictionary tells them apart."""

    def __init__(self):
        rng = random.Random(0)
        stems = list(dict.fromkeys(random_word(rng, "bdgklmnprt", 4) + "il" for _ in range(900)))
        self.rows = [
            (stem + "as", stem + ending, tag)
            for stem in stems
            for tag, ending in [rng.choice([("NOUN", "o"), ("VERB", "er")])]
        ]
        self.seen, self.unseen = self.rows[:-100], self.rows[-100:]

    def corpus(self, folder, rows=None):
        rows, path = rows or self.seen, folder / f"corpus{len(rows or ())}.conllu"
        lines = [
            f"{place % 4 + 1}\t{form}\t{lemma}\t{tag}\t_\t_\t_\t_\t_\t_\n" + "\n" * (place % 4 == 3)
            for place, (form, lemma, tag) in enumerate(rows)
        ]
        path.write_text("".join(lines) + "\n", "utf-8")
        return path

    def score(self, model):
        tokens = model.analyse([form for form, _, _ in self.unseen], lemmas=True)
        found = [(token.text, token.lemma, token.tag) for token in tokens]
        return np.mean([a == b for a, b in zip(found, self.unseen, strict=True)])


@pytest.fixture(scope="module")
def language():
    return Language()


@pytest.fixture(scope="module")
def lemmas(language):
    return {form: lemma for form, lemma, _ in language.rows}


def test_lemmas_are_evidence_for_tags(language, lemmas, tmp_path):
    corpus = language.corpus(tmp_path)
    assert language.score(tagger.train(corpus)) < 0.7
    assert language.score(tagger.train(corpus, dictionary=lemmas)) > 0.97


def test_labels_may_be_in_any_tag_set(language, tmp_path):
    names, path = {"NOUN": "subst:pl", "VERB": "fin:sg"}, tmp_path / "words.tsv"
    path.write_text("".join(f"{form}\t{names[tag]}\n" for form, _, tag in language.rows), "utf-8")
    model = tagger.train(language.corpus(tmp_path), dictionary=path)
    assert language.score(model) > 0.97
    assert model.tags == ["NOUN", "VERB"]


def test_the_corpus_decides_the_form_of_lemmas(language, tmp_path):
    theirs = {form: form[:-2] + {"NOUN": "us", "VERB": "eo"}[tag] for form, _, tag in language.rows}
    assert language.score(tagger.train(language.corpus(tmp_path), dictionary=theirs)) > 0.97


def test_a_lemma_that_no_edit_gives_comes_from_the_dictionary(language, tmp_path):
    rng = random.Random(1)
    rows = [(form, random_word(rng, "xyz", 9), tag) for form, _, tag in language.rows]
    dictionary = {form: lemma for form, lemma, _ in rows}
    model = tagger.train(language.corpus(tmp_path, rows[:-20]), dictionary=dictionary)
    assert model.lemmatise([row[0] for row in rows[-20:]]) == [row[1] for row in rows[-20:]]


def test_the_file_holds_the_dictionary_and_names_its_source(language, lemmas, tmp_path):
    path = tmp_path / "words.tsv"
    path.write_text("".join(f"{form}\t{lemma}\n" for form, lemma in lemmas.items()), "utf-8")
    tagger.train(language.corpus(tmp_path), dictionary=path).save(tmp_path / "a.model")
    path.unlink()
    model = tagger.load(tmp_path / "a.model")
    assert model.info()["dictionaries"] == [{"source": "words.tsv"}]
    adapted = model.adapt([[form] for form, _, _ in language.unseen[:10]])
    for each in (model, pickle.loads(pickle.dumps(model)), pickle.loads(pickle.dumps(adapted))):
        assert language.score(each) > 0.97


def test_extending_equals_retraining(language, lemmas, tmp_path):
    old, new = (
        language.corpus(tmp_path, rows) for rows in (language.seen[:400], language.seen[400:])
    )
    whole = tagger.train(old, new, dictionary=lemmas).model.to_bytes()
    saved = tagger.Tagger(from_bytes(tagger.train(old, dictionary=lemmas).model.to_bytes(), "old"))
    assert saved.extend(new, weight=1).model.to_bytes() == whole
    assert tagger.train(old).extend(new, weight=1, dictionary=lemmas).model.to_bytes() == whole


def test_a_second_dictionary_adds_to_the_first(language, lemmas, tmp_path):
    late = {form: lemma for form, lemma, _ in language.unseen[50:]}
    early = {form: lemma for form, lemma in lemmas.items() if form not in late}
    model = tagger.train(language.corpus(tmp_path), dictionary=early)
    assert language.score(model) < 0.9
    assert language.score(model.extend(dictionary=late)) > 0.97


@pytest.mark.parametrize(
    ("table", "field"),
    [
        ("forms", "last"),
        ("forms", "symbol"),
        ("analyses", "edit"),
        ("analyses", "label"),
        ("edits", "last"),
        ("lemma_paradigms", ...),
        ("label_bounds", ...),
    ],
)
def test_a_damaged_dictionary_is_refused(language, lemmas, tmp_path, table, field):
    model = tagger.train(language.corpus(tmp_path), dictionary=lemmas).model
    array = getattr(model.dictionary.tables, table).copy()
    array[field][0] = 10**9
    damaged = model.dictionary._replace(tables=model.dictionary.tables._replace(**{table: array}))
    with pytest.raises(tagger.ModelError, match=r"bad\.model.*dictionary is wrong"):
        from_bytes(model.replacing({"dictionary": damaged}, {}).to_bytes(), "bad.model")
