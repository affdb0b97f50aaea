"""Nothing is lost on the way in or out, whatever the text. The standard library is the oracle."""

import csv
import io
import json
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tagger
from tagger import InputError, read_corpus
from tagger.corpora.places import data_folder
from tagger.formats import delimited, source
from tagger.formats.batch import Batch
from tagger.formats.opening import open_corpus, open_text
from tagger.formats.quoting import as_text
from tagger.formats.registry import FORMATS, OUTPUT_FORMATS, ReadOptions, Writing
from tagger.formats.source import Stream
from tagger.formats.writer import open_writer
from tagger.pipeline.outputs import OneStream
from tagger.storage.file import built_in
from tagger.text.tokens import Column

BITS = [*'"",;|\t\n \'=-5aé', "\r\n", "text", "It ran.", '5"']
CELLS = st.lists(st.sampled_from(BITS), max_size=5).map("".join)
TABLES = st.integers(1, 3).flatmap(
    lambda width: st.lists(st.lists(CELLS, min_size=width, max_size=width), min_size=1, max_size=6)
)


def records_of(text, format, column="text", **options):
    """Each with its text."""
    given = source.Source(None, ReadOptions(format, column=column, **options), text.encode())
    return [record.fields for record in delimited.records(Stream(given, format))]


def saved_by_a_spreadsheet(rows, separator, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def numbered(rows):
    names = ["id", "text", "b", "c"][: len(rows[0]) + 1]
    return [names, *([str(number), *row] for number, row in enumerate(rows))]


@settings(max_examples=400)
@given(
    TABLES.map(numbered),
    st.sampled_from([("csv", ","), ("csv", ";"), ("tsv", "\t"), ("csv", "\t"), ("tsv", ",")]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_a_spreadsheets_records_come_in_whole(rows, kind, quoting):
    text = saved_by_a_spreadsheet(rows, kind[1], quoting=quoting)
    expected = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    plain = [line.split("\t") for line in re.split(r"\r?\n", text.rstrip("\r\n"))]
    if kind[1] == "\t" and plain != rows and {*map(len, plain)} == {len(rows[0])}:
        # It is a sound file without quoting too, which only a doubled mark or an option settles.
        assert records_of(text, kind[0], quoting=True) == expected
        if quoting == csv.QUOTE_MINIMAL and '""' not in text:
            return
    assert records_of(text, kind[0]) == expected


@settings(max_examples=400)
@given(TABLES.map(numbered), st.booleans())
def test_so_do_those_between_bare_tabs(rows, has_heading):
    rows = [[re.sub(r'[\t\r\n]|"(?=")', "", cell) for cell in row] for row in rows]
    names = rows[0] if has_heading else "1234"
    text = "".join("\t".join(row) + "\n" for row in rows[not has_heading :])
    expected = [dict(zip(names, row, strict=False)) for row in rows[1:]]
    try:
        assert records_of(text, "tsv", names[1]) == expected
    except InputError as error:
        assert "--no-quoting" in str(error)
        assert records_of(text, "tsv", names[1], quoting=False) == expected


def test_a_treebanks_sentences_as_records(real_data):
    conllu = (data_folder() / "ud/UD_English-EWT/en_ewt-ud-train.conllu").read_text("utf-8")
    rows = [[str(n), text] for n, text in enumerate(re.findall(r"# text = (.*)", conllu))]
    for text in ("\n".join(map("\t".join, rows)), saved_by_a_spreadsheet(rows, "\t")):
        assert [[*record.values()] for record in records_of(text, "tsv", "2")] == rows


@given(TABLES.map(numbered), st.sampled_from([("csv", ","), ("tsv", "\t")]))
def test_each_record_goes_out_with_its_other_columns(rows, kind):
    annotator, writer = tagger.load().annotator, open_writer(Writing(kind[0]))
    data = "".join(json.dumps(dict(zip(rows[0], row, strict=True))) + "\n" for row in rows[1:])
    given = source.Source(None, ReadOptions("jsonl", column="text"), data.encode())
    batches = (annotator.annotate(part()) for part in open_text(given, annotator.tokeniser))
    text = b"".join(piece for batch in batches for piece in writer.write(batch)).decode()
    _, *found = csv.reader(io.StringIO(text, newline=""), delimiter=kind[1], strict=True)
    assert [*dict.fromkeys(tuple(row[:-3]) for row in found)] == [
        (row[0], *map(as_text, row[2:])) for row in rows[1:]
    ]


WORDS = """" "" "a" ' word text form 1 2 5 0.5 1/2 a/b / _ a_b # %% <s> &amp; ( { , ; . $ =A1 \\ é
    -DOCSTART- cat Cats""".split()
TAGS = """NN nn POS tag SENT word `` " , . $ CD O 5 _ / A/B A_B %2F 100% <x> \\ =A1""".split()
SENTENCES = st.lists(
    st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(TAGS)), min_size=1, max_size=9),
    min_size=1,
    max_size=3,
)


def written(sentences, format, lemmas=False, confidence=False):
    batch = Batch.of([[word for word, _ in sentence] for sentence in sentences])
    every = np.arange(len(batch.words))
    layers = {"xpos": Column([tag for sentence in sentences for _, tag in sentence], every)}
    layers |= {"lemma": batch.forms} if lemmas else {}
    shares = every * 0 + 0.984 if confidence else None
    batch = replace(batch, layers=layers, tagset="xpos", guessed=every < 0, confidence=shares)
    writer = open_writer(Writing(format, ("lemma",) * lemmas, confidence))
    return b"".join([writer.begin("a"), *writer.write(batch), writer.end(), writer.close()])


@pytest.mark.parametrize("format", [name for name in OUTPUT_FORMATS if name != "conllu"])
@settings(max_examples=300)
@given(SENTENCES, st.booleans(), st.booleans())
def test_what_is_written_is_read_back(format, sentences, lemmas, confidence):
    data = written(sentences, format, lemmas and bool(FORMATS[format].room), confidence)
    found = []
    for part in open_corpus(source.Source(None, ReadOptions(format), data)):
        batch = part()
        pairs = [*zip(batch.words.tolist(), batch.given["tag"].tolist(), strict=True)]
        found += [pairs[a : b + 1] for a, b in zip(batch.firsts, batch.lasts, strict=True)]
    assert found == sentences
    if format == "tsv":
        rows = [*filter(None, csv.reader(io.StringIO(data.decode()), "excel-tab", strict=True))]
        assert len(rows) - data.startswith(b'"word"') == sum(map(len, sentences))


def test_every_tag_of_every_treebank_is_read_back(real_data, tmp_path):
    files = sorted(data_folder().glob("ud*/*/*-dev.conllu"))
    for file in files:
        sentences = [
            [(w.replace(" ", "_"), tag) for w, tag in sentence] for sentence in read_corpus(file)
        ]
        for format in ("slash", "tsv"):
            (tmp_path / f"a.{format}").write_bytes(written(sentences, format))
            assert read_corpus(tmp_path / f"a.{format}") == sentences, file
    assert files


KEPT = "p div hi persName l note stage item sup unknown".split()
LEFT_OUT = "del fw rt teiHeader".split()
MARKUP = st.recursive(
    st.sampled_from(
        ["It ran. ", "We", " sat", "&lt;", "é", "7", "\n", "<lb/>", '<pb break="no"/>']
    ),
    lambda inner: st.tuples(st.sampled_from(KEPT + LEFT_OUT), st.lists(inner, max_size=5)).map(
        lambda pair: f"<{pair[0]}>{''.join(pair[1])}</{pair[0]}>"
    ),
    max_leaves=25,
)


@settings(max_examples=200)
@given(st.lists(MARKUP, max_size=4).map("".join), st.sampled_from([13, 10_000]))
def test_each_character_of_prose_is_in_one_token(body, size):
    text = f"<text>{body}</text>"
    root = ElementTree.fromstring(text)
    for element in [element for element in root.iter() if element.tag in LEFT_OUT]:
        element[:], element.text = [], ""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "BLOCK_BYTES", size)
        given = source.Source(None, ReadOptions("xml"), text.encode())
        batches = [part() for part in open_text(given, built_in().tokeniser)]
    tokens = sorted(
        pair
        for batch in batches
        for pair in zip(batch.starts.tolist(), batch.words.tolist(), strict=True)
    )
    # A note inside a word is read after it, so the order may differ.
    assert sorted("".join(word for _, word in tokens)) == sorted(
        "".join("".join(root.itertext()).split())
    )
    assert all(text[start] in (word[0], "&") for start, word in tokens)


@pytest.mark.parametrize("to", ["csv", "jsonl", "vertical"])
def test_output_far_larger_than_its_input_is_written_in_pieces(cli, monkeypatch, to):
    Path("a.csv").write_text(f"note,text\n{'x' * 500},{'It ran. ' * 300}\nb,\nc,Go\n")
    Path("a.xml").write_text(f"<p>A <hi n='{'x' * 500}'>{'It ran. ' * 300} and</hi> on</p>")
    arguments = ["a.xml"] if to == "vertical" else ["a.csv", "--column", "text"]
    whole, sizes = cli("tag", *arguments, "--to", to), []
    monkeypatch.setattr("tagger.formats.row_writer.PIECE", 2000)
    monkeypatch.setattr("tagger.formats.table_writer.PIECE", 2)
    write = OneStream.write

    def measured(sink, pieces):
        write(sink, (sizes.append(len(piece)) or piece for piece in pieces))

    monkeypatch.setattr(OneStream, "write", measured)
    assert cli("tag", *arguments, "--to", to) == whole
    assert max(sizes) < 4000 < len(whole) / 10
