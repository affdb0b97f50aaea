import csv
import json
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import conllu
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger import Tagger, TaggerError, read_corpus
from tagger.formats import source
from tagger.formats.batch import Batch, Row, parts_of
from tagger.formats.opening import open_corpus, open_text
from tagger.formats.registry import (
    FORMATS,
    INPUT_FORMATS,
    OUTPUT_FORMATS,
    TABLE_FORMATS,
    ReadOptions,
    Writing,
)
from tagger.formats.writer import open_writer
from tagger.pipeline.annotator import Annotator
from tagger.storage.file import built_in
from tagger.text.batching import split
from tagger.text.strings import Strings
from tagger.text.tokens import Tokens
from tests.conftest import words_of

TEXT = 'She said  "it\'s\r\nfine"\xa0👩\u200d👩\u200d👧 a\\b.\n\nWe left.'
CONLLU = (
    "# sent_id = 1\r\n1-2\tIt's\t_\t_\t_\t_\t_\t_\t_\t_\r\n"
    "1\tIt\tit\t{}\t{}\tCase=Nom\t3\tnsubj\t_\tA=b\r\n2\t's\tbe\t{}\t{}\t_\t3\tcop\t_\t_\r\n"
    "2.1\tx\t_\tX\tFW\t_\t_\t_\t_\t_\r\n3\t12 000\t_\t{}\t{}\t_\t0\troot\t_\t_"
)


def test_slash_and_tsv(cli):
    assert cli("tag", "--text", "It ran. We sat.") == "It/PRP ran/VBD ./.\nWe/PRP sat/VBD ./.\n"
    assert (
        cli("tag", "--text", "It ran", "--to", "tsv", "--tagset", "upos")
        == "It\tPRON\nran\tVERB\n\n"
    )
    rows = cli("tag", "--text", "It ran", "--to", "tsv", "--confidence").split()
    assert rows[:2] == ["It", "PRP"]
    assert 0.9 < float(rows[2]) <= 1


@pytest.mark.parametrize("options", [[], ["--confidence"]])
def test_jsonl_equals_the_python_api(cli, english, options):
    text = TEXT * 40
    lines = cli("tag", "--to", "jsonl", *options, input=text.encode()).splitlines()
    tokens = [token for line in lines for token in json.loads(line)["tokens"]]
    expected = [token for sentence in english.tag_text(text, confidence=True) for token in sentence]
    assert [tuple(token.values())[:5] for token in tokens] == [token[:5] for token in expected]
    if options:
        assert [t["confidence"] for t in tokens] == pytest.approx(
            [t.confidence for t in expected], abs=6e-4
        )


@pytest.mark.parametrize("options", [[], ["--confidence"]])
def test_new_conllu_loads(cli, options):
    first, second = conllu.parse(cli("tag", "--to", "conllu", *options, input=TEXT.encode()))
    assert first.metadata["text"] == 'She said "it\'s fine" 👩\u200d👩\u200d👧 a\\b.'
    assert [(t["id"], t["form"], t["upos"], t["xpos"]) for t in second] == [
        (1, "We", "PRON", "PRP"), (2, "left", "VERB", "VBD"), (3, ".", "PUNCT", "."),
    ]  # fmt: skip
    assert second[1]["misc"]["SpaceAfter"] == "No"


def test_conllu_is_kept_byte_for_byte(cli):
    Path("a.conllu").write_bytes(CONLLU.format(*"______").encode())
    assert cli("tag", "a.conllu", "--to", "conllu") == CONLLU.format(
        "PRON", "PRP", "AUX", "VBZ", "NUM", "CD"
    )
    assert len(conllu.parse(cli("tag", "a.conllu", "a.conllu", "--to", "conllu"))) == 2
    assert "\tA=b|Confidence=" in cli("tag", "a.conllu", "--to", "conllu", "--confidence")
    assert "line 6: '12 000' holds a space" in cli("tag", "a.conllu", fails=True)


def test_a_least_sure_sentence_keeps_its_line_for_errors(cli):
    given = "1\tGo" + "\t_" * 8 + "\n\n" + CONLLU.format(*"______")
    error = cli("tag", "--from", "conllu", "--least-sure", 2, input=given.encode(), fails=True)
    assert "line 8: '12 000' holds a space" in error


def test_keep_tags(cli):
    keep = ("tag", "--keep-tags", "--from")
    assert cli(*keep, "slash", input="I saw her duck/VB") == "I/PRP saw/VBD her/PRP duck/VB\n"
    assert cli(*keep, "tsv", input="I\nsaw\nher\nduck\tVB") == "I/PRP saw/VBD her/PRP duck/VB\n"
    assert "line 2: 'b' has the tag 'Q'" in cli(*keep, "slash", input="a\nb/Q", fails=True)
    given = CONLLU.format("NOUN", "VBZ", "_", "VBZ", "NUM", "_")
    assert cli(*keep, "conllu", "--to", "conllu", input=given.encode()) == CONLLU.format(
        "NOUN", "VBZ", "AUX", "VBZ", "NUM", "CD"
    )


@pytest.mark.parametrize("name", ["lines", "tokens"])
def test_a_line_out_for_each_line_in(cli, name):
    assert (
        cli("tag", "--from", name, input="\nIt ran . We sat\n\n\nGo\n\n")
        == "\nIt/PRP ran/VBD ./. We/PRP sat/VBD\n\n\nGo/VB\n\n"
    )


@pytest.mark.parametrize("gap", [" ", "\n", "\r\n\r\n"])
@pytest.mark.parametrize("to", ["jsonl", "conllu", "csv", "vertical"])
def test_blocks_and_threads_do_not_change_the_output(cli, in_small_blocks, gap, to):
    text = gap.join(
        ["Mr. Oh left the U.S. in 1990.", "1. “Why?” she asked.", "See No. 5 now!"] * 150
    ).encode()
    whole = cli("tag", "--to", to, "--jobs", 1, input=text)
    in_small_blocks(211)
    assert cli("tag", "--to", to, "--jobs", 3, input=text) == whole


@pytest.mark.parametrize("to", OUTPUT_FORMATS)
@pytest.mark.parametrize("confidence", [[], ["--confidence"]])
@pytest.mark.parametrize("details", [[], ["--lemmas"], ["--feats"], ["--lemmas", "--feats"]])
def test_what_is_written_trains_back(cli, layers, layered, treebank, to, confidence, details):
    Path("in.conllu").write_text(treebank * 2)
    arguments = ["tag", "in.conllu", "-m", layered, "--to", to, *confidence, *details]
    if details and not FORMATS[to].room:
        assert "has no room for" in cli(*arguments, fails=True)
        return
    expected, text = layers("expected.conllu", treebank * 2), cli(*arguments)
    for name in ("out" + FORMATS[to].extension, "no_extension"):
        found = layers(name, text)
        assert found["word"] == expected["word"]
        assert found.get("tag", found.get("xpos")) == expected["xpos"]
        for layer, flag in [("lemma", "--lemmas"), ("feats", "--feats")]:
            is_written = flag in details or layer in FORMATS[to].wants
            assert found.get(layer) == (expected[layer] if is_written else None)
        assert [*map(len, read_corpus(name))] == [7, 7]


AWKWARD = (
    '" "hi" "" "a a,b a;b # %% _ a_b a/b / <s> &amp; NA 007 \' \'tis \\ - -5 =) @name -LRB- '
    "=SUM(A1:A9) '=SUM(A1) +cmd|'x'!A0 @SUM(1) -2+3 \"=1+1\""
).split()


@pytest.mark.parametrize("to", OUTPUT_FORMATS)
def test_awkward_words_come_back_whole(cli, to):
    path = "out" + FORMATS[to].extension
    cli("tag", "--from", "tokens", "--to", to, "-o", path, input="It ran\n" + " ".join(AWKWARD))
    assert words_of(read_corpus(path)) == [["It", "ran"], AWKWARD]


@pytest.mark.parametrize(("to", "delimiter"), [("tsv", "\t"), ("csv", ",")])
def test_formulas_stay_text_and_harmless_words_stay_as_they_are(cli, to, delimiter):
    formulas, harmless = (
        "=SUM(A1:A9) =1+1 +A1 @SUM(1) -2+3 -(1+1) +a1 +Sheet2!B7 --1-1".split(),
        "- -5 =) @name = +1 -il".split(),
    )
    text = cli("tag", "--from", "tokens", "--to", to, input=" ".join(formulas + harmless))
    words = [row[-2] for row in csv.reader(text.splitlines(), delimiter=delimiter) if row]
    assert words[to == "csv" :] == ["'" + word for word in formulas] + harmless


def test_a_tag_that_conllu_forbids_is_refused(cli):
    Tagger.train([[("Ann", "a b")]]).save("m")
    tag = ("tag", "-m", "m", "--to")
    assert "line 2: the tag 'a b'" in cli(*tag, "conllu", input="\nAnn", fails=True)
    assert cli(*tag, "tsv", input="Ann") == "Ann\ta b\n\n"


def test_other_programs_can_split_an_item_whose_tag_holds_the_joiner(cli):
    Tagger.train([[("de", "PN|UTR/NEU")]]).save("m")
    assert cli("tag", "-m", "m", input="de") == "de/PN|UTR%2FNEU\n"


def test_new_conllu_is_composed(cli):
    assert "1\tcafé\tcafé\t" in cli("tag", "--to", "conllu", "--text", "cafe\u0301")


def test_a_text_line_is_composed_across_tokens():
    sentence, no = Strings.of(["か", "\u3099"]), np.zeros(2, bool)
    tokens = Tokens.written_out(sentence, np.array([0, 2]), no, no, no[:1])
    batch = Batch(tokens.sentences, tokens.spans, tokens.flags, block=source.Block("", "a"))
    assert "# text = が\n" in b"".join(open_writer(Writing("conllu")).write(batch)).decode()


@pytest.mark.parametrize("to", OUTPUT_FORMATS)
def test_batches_can_be_started_in_any_order(to):
    def written(order):
        writer, annotator = open_writer(Writing(to)), Annotator(built_in())
        batches = [annotator.annotate(Batch.of([words])) for words in (["It", "ran"], ["Go"])]
        started = {number: writer.write(batches[number]) for number in order}
        return b"".join([writer.begin("a"), *started[0], *started[1], writer.end()])

    assert written([1, 0]) == written([0, 1])


def test_confidence_replaces_an_earlier_one(cli):
    once = cli("tag", "--to", "conllu", "--confidence", input="It blorfed.")
    assert "Guessed=Yes" in once
    twice = cli("tag", "--from", "conllu", "--to", "conllu", "--confidence", input=once)
    assert twice == once


def test_a_users_lemmas_and_features_are_replaced_only_when_asked(cli, layered, treebank):
    edited = treebank.replace("\tsit\t", "\tSIT\t").replace("=Plur", "=Dual")
    retag = ("tag", "-m", layered, "--from", "conllu", "--to", "conllu")
    assert cli(*retag, input=edited) == edited
    assert cli(*retag, "--lemmas", input=edited) == treebank.replace("=Plur", "=Dual")
    assert cli(*retag, "--lemmas", "--feats", input=edited) == treebank


def test_multiword_tokens(cli, layered, treebank):
    tag = ("tag", "-m", layered, "--text", "Cats sat on du mat.", "--to")
    assert cli(*tag, "conllu") == "# newdoc\n# newpar\n# sent_id = 1\n" + treebank
    assert "on/IN de/IN le/DT mat/NN" in cli(*tag, "slash")
    tokens = json.loads(cli(*tag, "jsonl"))["tokens"]
    assert [(t["text"], t["start"], t["end"]) for t in tokens[3:5]] == [
        ("de", 12, 14),
        ("le", 12, 14),
    ]


def test_new_conllu_passes_the_validator_of_ud(cli):
    validator = pytest.importorskip("udtools.validator")
    Path("a.txt").write_text(TEXT, "utf-8"), Path("b b.txt").write_text("It's his.\n\nGo!")
    text = cli("tag", "a.txt", "b b.txt", "--to", "conllu", "--confidence")
    sentences = conllu.parse(text)
    assert [sentence.metadata["sent_id"] for sentence in sentences] == list("1234")
    assert [sentence.metadata.get("newdoc id") for sentence in sentences] == [
        "a.txt",
        None,
        "b b.txt",
        None,
    ]
    assert text.count("# newpar\n") == 4
    for sentence in sentences:  # We leave heads empty, and it wants a tree.
        for word in sentence.filter(id=lambda number: isinstance(number, int)):
            word["head"], word["deprel"] = (0, "root") if word["id"] == 1 else (1, "dep")
    Path("out.conllu").write_text("".join(sentence.serialize() for sentence in sentences), "utf-8")
    state = validator.Validator(lang="en", level=2, output=sys.stdout).validate_files(
        ["out.conllu"]
    )
    assert state.passed()


@pytest.mark.parametrize(
    ("to", "named"),
    [("csv", "\nb.txt,2,Go,"), ("jsonl", '{"source": "b.txt"'), ("vertical", 'source="b.txt"')],
)
def test_several_sources_are_named(cli, to, named):
    Path("a.txt").write_text("It ran."), Path("b.txt").write_text("Go!")
    assert named in cli("tag", "a.txt", "b.txt", "--to", to)


def test_a_reader_can_give_plain_rows():
    sentences = [[Row("It", {}, line=4), Row("ran", {}, line=5)], [Row("Go", {}, line=7)]]
    (part,) = parts_of(sentences, "mine")
    batch = Annotator(built_in()).annotate(part(), ["upos"])
    assert split(batch.forms.tolist(), batch.bounds) == [["It", "ran"], ["Go"]]
    assert batch.layers["upos"].tolist() == ["PRON", "VERB", "VERB"]
    assert str(batch.error(2, "why")) == "mine, line 7: why"


BITS = [
    *"\t\n\r ()/#\"\\[]_1-.aé\x0b,;<>&{}=%'",
    *["\n\n", "(NN a)", "a/NN", "1\ta\t_\tX\tNN\t_\t_\t_\t_\t_\n", "1-2", '""""', "=" * 38],
    *["<s>", "</s>", "<p>", "</p>", "<![", "&amp;", "word", "tag", '{"a": "b"}', "\t0.5"],
]


@settings(max_examples=600)
@given(
    st.lists(st.sampled_from(BITS), max_size=14).map(lambda bits: "".join(bits).encode())
    | st.binary(),
    st.sampled_from(INPUT_FORMATS),
    st.sampled_from(OUTPUT_FORMATS),
    st.booleans(),
    st.sampled_from([None, None, "a", "1"]),
)
def test_any_input_gives_a_result_or_a_tagger_error(data, given_as, to, confidence, column):
    annotator = Annotator(built_in())
    with suppress(TaggerError):
        [
            part()
            for part in open_corpus(
                source.Source(None, ReadOptions(None if column else given_as), data)
            )
        ]
    with suppress(TaggerError):
        writer = open_writer(Writing(to, (), confidence))
        column = column if given_as in TABLE_FORMATS else None
        written = writer.begin("a")
        given = source.Source(None, ReadOptions(given_as, column=column), data)
        for part in open_text(given, annotator.tokeniser):
            written += b"".join(writer.write(annotator.annotate(part(), confidence=confidence)))
        written += writer.end() + writer.close()
        if to == "jsonl":
            assert all("tokens" in json.loads(line) for line in written.splitlines())
        if to == "vertical":
            assert ElementTree.fromstring(b"<all>" + written + b"</all>").tag == "all"


@pytest.mark.parametrize(
    ("name", "sent"), [("lines", b"a\n"), ("tsv", b"a\tNN\n\n"), ("vertical", b"<s>\na\n</s>\n")]
)
def test_a_pipe_is_answered_without_waiting_for_more(monkeypatch, name, sent):
    chunks = iter([sent])
    pipe = SimpleNamespace(read1=lambda _: next(chunks))  # Reading on is an error.
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=pipe))
    part = next(open_text(source.Source(None, ReadOptions(name)), built_in().tokeniser))
    assert part().words.tolist() == ["a"]
