import json
from pathlib import Path

import conllu
import pytest

from tagger.formats import plain, source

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
    expected = [token for own in english.tag_text(text, confidence=True) for token in own]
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
def test_blocks_and_threads_do_not_change_the_output(cli, monkeypatch, gap):
    text = gap.join(
        ["Mr. Oh left the U.S. in 1990.", "1. “Why?” she asked.", "See No. 5 now!"] * 150
    ).encode()
    whole = cli("tag", "--to", "jsonl", "--jobs", 1, input=text)
    monkeypatch.setattr(source, "BLOCK_BYTES", 211)
    monkeypatch.setattr(plain, "TAIL", 90)
    assert cli("tag", "--to", "jsonl", "--jobs", 3, input=text) == whole
