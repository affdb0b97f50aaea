import gc
import pickle
import weakref

import pytest

import tagger

spacy = pytest.importorskip("spacy")

FRENCH = """# text = Il parle du vent
1 Il il PRON _ Number=Sing|Person=3
2 parle parler VERB _ Tense=Pres
3-4 du _ _ _ _
3 de de ADP _ _
4 le le DET _ Definite=Def
5 vent vent NOUN _ Number=Sing"""


def blank(language="en", **config):
    nlp = spacy.blank(language)
    nlp.add_pipe("hmm_tagger", config=config)
    return nlp


@pytest.fixture
def french(tmp_path, monkeypatch):
    """A made-up treebank where `lang="fr"` looks for one."""
    text, *rows = FRENCH.splitlines()
    lines = [text, *("\t".join([*row.split(), *"____"]) for row in rows), "\n"]
    path = tmp_path / "ud" / "UD_French-GSD" / "fr_gsd-ud-train.conllu"
    path.parent.mkdir(parents=True)
    path.write_text("\n".join(lines) * 5)
    monkeypatch.setenv("TAGGER_DATA", str(tmp_path))
    return path


def test_batches_give_what_single_docs_do():
    nlp, texts = blank(), ["She  has left.\n\nGo home", "", " ", "It ran", "\0"]
    docs = list(nlp.pipe(texts, batch_size=3))
    assert [token.pos_ for token in docs[0]] == "PRON SPACE AUX VERB PUNCT SPACE VERB ADV".split()
    assert [doc.to_json() for doc in docs] == [nlp(text).to_json() for text in texts]
    assert pickle.loads(pickle.dumps(nlp))(texts[0]).to_json() == docs[0].to_json()


def test_sentences_are_the_models_unless_the_pipeline_sets_them(english):
    text = "We met Dr. Long there. Book a room, please."
    expected = [token.tag for sentence in english.tag_text(text) for token in sentence]
    assert [token.tag_ for token in blank()(text)] == expected
    nlp, sentences = blank(), [["I", "will"], ["Water", "is", "wet"]]
    words, starts = [*sentences[0], *sentences[1]], [True, False, True, False, False]
    doc = nlp(spacy.tokens.Doc(nlp.vocab, words, sent_starts=starts))
    assert [token.tag_ for token in doc] == [t for s in english.tag_sents(sentences) for _, t in s]


def test_a_language_with_lemmas_features_and_multiword_tokens(french):
    doc = blank("fr", lang="fr")("Il parle du vent")
    assert [token.lemma_ for token in doc] == ["il", "parler", "de", "vent"]
    assert [token.pos_ for token in doc] == ["PRON", "VERB", "ADP", "NOUN"]
    assert (doc[0].morph.get("Person"), str(doc[2].morph)) == (["3"], "")
    plain = blank("fr", lang="fr", lemmas=False, feats=False)("Il parle")
    assert not plain.has_annotation("LEMMA")
    assert not plain.has_annotation("MORPH")


def test_labels_and_scores(french):
    nlp = blank("fr", lang="fr")
    assert nlp.pipe_labels["hmm_tagger"] == ["ADP", "DET", "NOUN", "PRON", "VERB", "_SP"]
    gold = {"tags": ["PRON", "NOUN"], "lemmas": ["il", "parler"], "morphs": ["A=B", "Tense=Pres"]}
    scores = nlp.evaluate([spacy.training.Example.from_dict(nlp.make_doc("Il parle"), gold)])
    assert (scores["tag_acc"], scores["lemma_acc"], scores["morph_acc"]) == (0.5, 1, 0.5)


@pytest.mark.parametrize("setting", ["model", "lang"])
def test_a_saved_pipeline_needs_nothing_else(french, tmp_path, setting, monkeypatch):
    tagger.train(french).save(path := tmp_path / "custom.model")
    blank("fr", **{setting: str(path) if setting == "model" else "fr"}).to_disk(tmp_path / "saved")
    path.unlink()
    monkeypatch.setenv("TAGGER_DATA", str(tmp_path / "empty"))
    monkeypatch.setattr("tagger.corpora.ud.download", lambda *_: pytest.fail("it downloads"))
    assert spacy.load(tmp_path / "saved")("Il parle")[1].lemma_ == "parler"


def test_in_place_of_spacys_tagger():
    nlp = spacy.blank("en")
    nlp.add_pipe("tagger")
    nlp.add_pipe("attribute_ruler").add([[{"TAG": "VBD"}]], {"LEMMA": "by rule"})
    nlp.replace_pipe("tagger", "hmm_tagger")
    assert nlp.pipe_names == ["tagger", "attribute_ruler"]
    assert [token.lemma_ for token in nlp("Ships sailed")] == ["ship", "by rule"]


def test_a_model_goes_with_its_pipeline(small, tmp_path):
    small.save(tmp_path / "custom.model")
    nlp = blank(model=str(tmp_path / "custom.model"))
    nlp("The tide turns")
    model = weakref.ref(nlp.get_pipe("hmm_tagger").annotator.model)
    del nlp
    gc.collect()
    assert model() is None
