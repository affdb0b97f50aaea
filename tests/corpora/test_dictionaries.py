import gzip
import subprocess
import sys
from pathlib import Path

import pytest
from simplemma.strategies import DefaultDictionaryFactory
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from tagger import InputError, TaggerError, limits
from tagger.corpora import languages
from tagger.corpora.dictionaries import CODES, read_dictionary, ready_made_for
from tagger.formats import source

FULL = [("geese", "goose", "NNS"), ("saw", "see", "VBD"), ("saw", "saw", "NN"), ("ok", "", "UH")]
VERBS = "walk jump look play open help kick lift pull push".split()
INFLECTED = [(verb + ending, verb) for verb in VERBS for ending in ("s", "ed", "ing")]


@pytest.fixture
def rows(tmp_path):
    def rows(data, name="words.tsv", **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        entries = read_dictionary(tmp_path / name, **options)
        assert entries.about == {"source": name}
        return [*zip(*entries[:3], strict=True)]

    return rows


def lines(pattern, entries=FULL):
    return "".join(pattern.format(*entry) + "\n" for entry in entries)


@pytest.mark.parametrize(
    "text",
    [
        lines("{0}\t{1}\t{2}"),
        lines("{0}\t{2}\t{1}"),
        lines("{0},{1},{2}"),
        lines('"{0}";"{1}";"{2}"'),
        "\ufeff# Birds\n\n" + lines(" {0} \t{1}\t{2}\t\r"),
        "My words\nPOS\tLemma\tWord\n" + lines("{2}\t{1}\t{0}"),
        "id,lemma,form,msd,count\n" + lines("1,{1},{0},{2},7"),
        "geese\tNNS goose\nsaw\tVBD see\tNN saw\nok\tUH -\n",
    ],
)
def test_layouts(rows, text):
    assert rows(text) == FULL


def test_packed_and_in_another_encoding(rows):
    data = gzip.compress('form,lemma\n"cafés, thés",café\n'.encode("latin-1"))
    assert rows(data, "a.csv.gz", encoding="latin-1") == [("cafés, thés", "café", "")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('cat\n\n"\n#\ndog', [(form, "", "") for form in ("cat", '"', "#", "dog")]),
        ("form\nNew York\n", [("New York", "", "")]),
        ("word\tNN\n", [("word", "", "NN")]),
        ("saw\tNN\tVBD\ncat\tNN\n", [("saw", "", "NN\tVBD"), ("cat", "", "NN")]),
        ("word\ttags\nsaw\tnn\t_\tvbd\n", [("saw", "", "nn\tvbd")]),
        ("night\tnoun\n", [("night", "", "noun")]),
        ("watoto\tmtoto\n", [("watoto", "mtoto", "")]),
        ("kota\tkot\tsubst:sg:gen\n", [("kota", "kot", "subst:sg:gen")]),
        ("cats,cat,N;PL\n", [("cats", "cat", "N;PL")]),
        ("cats\t412\n", [("cats", "", "")]),
    ],
)
def test_small_files(rows, text, expected):
    assert rows(text) == expected


def test_labels_in_small_letters_are_known_by_their_repeats(rows):
    assert rows(lines("{0}\tvblex", INFLECTED)) == [(form, "", "vblex") for form, _ in INFLECTED]


def test_lemmas_may_come_first(rows, caplog):
    assert rows(lines("{1}\t{0}\tV;X", INFLECTED)) == [(*pair, "V;X") for pair in INFLECTED]
    assert "column 1 is taken for lemmas" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "went\tgo\n",
        "chat\tnom\n",
        "cat\tcats\ndog\tdogs\n",
        "NN\tcat\nVB\tgo\n",
        "1\tcat\tNN\n2\tgo\tVB\n",
        "walk\twalked\twalking\n",
        "cats\tcat\tsmall furry animals\n",
        "cats cat NNS\n",
    ],
)
def test_a_doubt_asks_for_a_heading(rows, text):
    with pytest.raises(InputError, match=r"words\.tsv: .* heading"):
        rows(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no words"),
        ("form\tlemma\n", "no words"),
        ("cats\tcat\n\n\tdog\n", "line 3: no form"),
        ("lemma\ttag\ncat\tNN\n", "line 1: its heading names no column"),
        ('form\tlemma\n"cats\nmore"\tcat\n', "line 2: expected"),
        ("cats\tcat\ndogs dog\n", "line 2: expected"),
        ("form\tlemma\ncats\tcat\tNNS\n", "line 2: more cells"),
        ('form,lemma\n"cats,cat\ndogs,dog\n', "line 2: .*quot"),
        ("cat\n" + "a" * 1001, "line 2: a word of more than 1,000"),
        ("cat\tNN\ndog" + "\tNN" * 100, "line 2: more than 100 columns"),
        (b"cat\ncaf\xe9s\n", "line 2: .*--encoding"),
    ],
)
def test_errors(rows, text, message):
    with pytest.raises(InputError, match=message):
        rows(text)


def test_many_blocks(rows, monkeypatch):
    monkeypatch.setattr(source, "BLOCK_BYTES", 50)
    monkeypatch.setattr(source, "OPENING", 50)
    text = "lemma\tform\n" + lines("{1}\t{0}", INFLECTED)
    assert rows(text) == [(*pair, "") for pair in INFLECTED]
    with pytest.raises(InputError, match="line 32: no form"):
        rows(text + "be\t\n")
    monkeypatch.setattr(limits, "DICTIONARY_ROWS", 20)
    with pytest.raises(InputError, match=r"line 21: .* at most 20 rows"):
        rows(text)


def test_a_mapping():
    assert read_dictionary({"went": "go", "ok": None})[:3] == (["went", "ok"], ["go", ""], ["", ""])
    for wrong in ({}, {"saw": ["NN"]}, {"": "a"}, {1: "a"}):
        with pytest.raises(InputError, match="a dictionary"):
            read_dictionary(wrong)


@pytest.mark.parametrize("name", ["id", "IND", "Indonesian", "UD_Indonesian-CSUI"])
def test_ready_made(name):
    forms, lemmas, labels, about = read_dictionary(name)
    expected = DefaultDictionaryFactory().get_dictionary("id")
    assert dict(zip(forms, lemmas, strict=True)) == dict(expected)
    assert labels == [""] * len(forms)
    assert about["source"].endswith(", id") and "Měchura" in about["credit"]


def test_infinitives_may_be_longer_than_their_forms(rows, caplog):
    assert rows("spielt\tspielen\n") == [("spielt", "spielen", "")]
    assert "column 1 is taken for forms" in caplog.text


def test_a_file_that_is_named_for_a_language(rows, tmp_path, monkeypatch, caplog):
    rows("cats\tcat\n", "ind")
    monkeypatch.chdir(tmp_path)
    assert read_dictionary("./ind").forms == ["cats"]
    assert "simplemma" in read_dictionary("ind").about["source"]
    assert "say ./ind" in caplog.text


def test_names_that_are_no_dictionary(tmp_path):
    with pytest.raises(TaggerError, match="no ready-made dictionary for Japanese"):
        read_dictionary("ja")
    for name in ("xx", "words.tsv", Path("ru")):
        with pytest.raises(InputError, match="no such file"):
            read_dictionary(name)
    with pytest.raises(InputError, match="folder"):
        read_dictionary(tmp_path)


def test_each_treebank_gets_its_language():
    assert set(CODES.values()) == SUPPORTED_LANGUAGES
    for language in languages.table():
        codes = {"hbs"} if language.codes[0] in ("hr", "sr") else set(language.codes)
        assert ready_made_for(language.treebank) == min(codes & SUPPORTED_LANGUAGES, default=None)
    assert ready_made_for("UD_Norwegian-NynorskLIA") == "nn"
    assert ready_made_for("UD_Old_French-SRCMF") is None
    assert ready_made_for("UD_Swedish_Sign_Language-SSLC") is None


def test_simplemma_is_imported_only_when_used():
    code = "import sys, tagger.corpora.dictionaries; sys.exit('simplemma' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
