"""Text in other spellings than its corpus's, and multiword tokens that the corpus lacks."""

import json
import unicodedata
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagger
from tagger.storage import tokeniser as stored
from tests.tokenise.corpora import cut, write_conllu

GREEK = [
    "Ο/DET κ./NOUN Νίκος/PROPN πάει/VERB στην=σ/ADP+την/DET πόλη/NOUN|./PUNCT",
    "Η/DET πόλη/NOUN μιλά/VERB στους=σ/ADP+τους/DET νέους/NOUN|./PUNCT",
    "Ο/DET Νίκος/PROPN έχει/VERB δύο/NUM εκατ./NOUN ευρώ/NOUN|./PUNCT",
]
HEBREW = [
    "היא/PRON גרה/VERB עם/ADP הילד=ה/DET+ילד/NOUN|./PUNCT",
    "הוא/PRON גר/VERB בבית=ב/ADP+ה/DET+בית/NOUN|./PUNCT",
]
FRENCH = [
    "Il/PRON a/AUX dû/VERB voir/VERB le/DET grand/ADJ|-/PUNCT|père/NOUN|./PUNCT",
    "Le/DET prix/NOUN du=de/ADP+le/DET thé/NOUN des=de/ADP+les/DET îles/NOUN monte/VERB|./PUNCT",
    "Il/PRON lance/VERB les/DET dés/NOUN|./PUNCT",
]
SPANISH = [
    f"Ella/PRON sigue/VERB {token}={verb}/VERB+le/PRON café/NOUN|./PUNCT"
    for token, verb in [("dándole", "dando"), *((f"{c}erle", f"{c}er") for c in ascii_lowercase)]
]


@pytest.fixture
def trained(tmp_path):
    def train(sentences, **options):
        return tagger.train(write_conllu(tmp_path / "train.conllu", *sentences), **options)

    return train


def test_capitals_without_accents_are_split_as_small_letters_are(trained):
    tokeniser = trained(GREEK).model.tokeniser
    text = "Ο Κ. ΝΙΚΟΣ ΕΧΕΙ ΔΥΟ ΕΚΑΤ. ΕΥΡΩ. Η ΠΟΛΗ ΜΙΛΑ ΣΤΟΥΣ ΝΕΟΥΣ."
    expected = "Ο Κ. ΝΙΚΟΣ ΕΧΕΙ ΔΥΟ ΕΚΑΤ. ΕΥΡΩ . | Η ΠΟΛΗ ΜΙΛΑ Σ ΤΟΥΣ ΝΕΟΥΣ ."
    assert cut(tokeniser, text) == expected
    assert cut(tokeniser, "Ο Νίκος πάει ΣΤΗΝ πόλη.") == "Ο Νίκος πάει Σ ΤΗΝ πόλη ."


def test_the_words_of_a_pointed_token_are_pieces_of_it(trained):
    text = "הִיא גָּרָה עִם הַיֶּלֶד."
    (tokens,) = trained(HEBREW).tag_text(text)
    assert [token.text for token in tokens][3:5] == ["הַ", "יֶּלֶד"]
    assert [token.text for token in tokens] == [text[token.start : token.end] for token in tokens]


def test_a_word_that_is_not_written_out_takes_no_points_from_the_others(trained):
    assert cut(trained(HEBREW).model.tokeniser, "הוּא גָּר בַּבַּיִת.").split()[2:5] == ["בַּ", "ה", "בַּיִת"]


def test_a_decomposed_accent_is_not_dropped(trained):
    tokeniser, text = trained(FRENCH).model.tokeniser, "Il a dû voir les dés. Il a du thé."
    found = cut(tokeniser, unicodedata.normalize("NFD", text))
    assert found == unicodedata.normalize("NFD", "Il a dû voir les dés . | Il a de le thé .")


@pytest.mark.parametrize("word", ["été indien", "Eté indien", "Été Indien", "ETE INDIEN"])
def test_a_lexicon_word_stays_whole_with_capitals(trained, word):
    tokeniser, text = trained(FRENCH).model.tokeniser, f"Il lance le {word}."
    assert word not in tokeniser.tokenise(text).words.tolist()
    assert word in tokeniser.keeping_whole(["été indien"]).tokenise(text).words.tolist()


def test_a_lexicon_word_stays_whole_with_points(trained):
    assert cut(trained(HEBREW).model.tokeniser.keeping_whole(["הילד"]), "עִם הַיֶּלֶד") == "עִם הַיֶּלֶד"


def test_a_lexicon_word_does_not_claim_another_that_the_corpus_knows(trained):
    tokeniser = trained(FRENCH).model.tokeniser.keeping_whole(["dû", "Grand-père"])
    assert cut(tokeniser, "Le prix du thé monte.") == "Le prix de le thé monte ."
    assert cut(tokeniser, "LE PRIX DU THE MONTE.") == "LE PRIX DE LE THE MONTE ."
    assert cut(tokeniser, "Il lance le grand-père.") == "Il lance le grand - père ."


def test_a_stem_loses_its_accent_if_the_dictionary_lists_it_so(trained, tmp_path):
    (words := tmp_path / "words.tsv").write_text("vendiendo\tvender\ndando\tdar\n", "utf-8")
    trained(SPANISH, dictionary=words).save(tmp_path / "es.model")
    expander = tagger.load(tmp_path / "es.model").model.tokeniser.model.expander
    assert expander.words("vendiéndole") == ("vendiendo", "le")


def test_an_older_file_reads_text_as_it_is_typed(trained):
    members = stored.pack(trained(HEBREW).model.tokeniser, 3)
    assert stored.unpack(members).model.expander.words("הַיֶּלֶד")[0] == "הַ"
    header = json.loads(members["cutting.json"])
    del header["uses_vocabulary"], header["uses_dictionary"]
    older = stored.unpack(members | {"cutting.json": json.dumps(header).encode()})
    assert older.model.expander.words("הַיֶּלֶד")[0] == "ה"


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    path = tmp_path_factory.mktemp("mixed") / "train.conllu"
    return tagger.train(write_conllu(path, *GREEK, *HEBREW, *FRENCH)).model.tokeniser


PIECES = [*" .\n-'@ΣΑﬃİßǰŉ\u0301\u05b7\u05bc\u200d\u2060ـ", "ΣΤΗΝ ", "DU ", "הַיֶּלֶד", "É" * 63]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_the_spans_of_any_text_cover_its_letters(mixed, text):
    spans = mixed.keeping_whole(["ﬃ-ß", "הילד"]).tokenise(text).spans
    pairs = zip(spans.starts, spans.ends, strict=True)
    covered = {place for start, end in pairs for place in range(start, end)}
    assert all(place in covered for place, char in enumerate(text) if char.isalpha())
