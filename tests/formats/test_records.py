"""Tables whose text is in one column."""

import csv
import io
import json
from pathlib import Path
from xml.etree import ElementTree

import conllu
import pandas as pd
import pytest

from tagger import read_corpus
from tagger.formats import source
from tests.conftest import words_of

ROWS = [
    ["id", "review", "tag"],
    ["007", 'It ran.\r\nWe said "go", twice.', "a,b"],
    ["008", "", 'two\nlines\t"x"'],
    ["1.10", "Café", ""],
]
WORDS = [["It", "ran", "."], ["We", "said", '"', "go", '"', ",", "twice", "."], ["Café"]]


def table(delimiter=",", rows=ROWS, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


SAVED = {
    "a.csv": table(),
    "quoted.csv": table(quoting=csv.QUOTE_ALL),
    "semicolons.csv": "sep=;\n" + table(";"),
    "titled.csv": "\ufeffReviews, 2024\n\n"
    + table(rows=[[*row, ""] for row in ROWS])
    + ",,,\n  \n",
    "a.tsv": table("\t"),
    "a.jsonl": "".join(
        json.dumps(dict(zip(ROWS[0], row, strict=True))) + "\n\n" for row in ROWS[1:]
    ),
}


def tag(cli, name, *options, text=None, fails=False):
    Path(name).write_bytes((SAVED[name] if text is None else text).encode())
    return cli("tag", name, *options, fails=fails)


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("size", [source.BLOCK_BYTES, 9])
def test_records_go_with_their_tokens(cli, in_small_blocks, name, size):
    in_small_blocks(size)
    lines = [*map(json.loads, tag(cli, name, "--column", "review", "--to", "jsonl").splitlines())]
    assert [line["record"] for line in lines] == [
        {"id": ROWS[n][0], "tag": ROWS[n][2]} for n in (1, 1, 2, 3)
    ]
    texts = {row[0]: row[1] for row in ROWS}
    cut = [[texts[o["record"]["id"]][t["start"] : t["end"]] for t in o["tokens"]] for o in lines]
    assert cut == [*WORDS[:2], [], WORDS[2]]


@pytest.mark.parametrize(("output", "delimiter"), [("o.csv", ","), ("o.tsv", "\t")])
def test_a_table_out_opens_in_pandas_and_trains_back(cli, output, delimiter):
    tag(cli, "a.csv", "--column", "review", "--confidence", "-o", output)
    frame = pd.read_csv(output, sep=delimiter, dtype=str, keep_default_na=False)
    assert list(frame) == ["id", "record_tag", "sentence", "word", "tag", "confidence"]
    records = frame[["id", "record_tag"]].drop_duplicates().to_numpy().tolist()
    assert records == [[row[0], row[2]] for row in ROWS[1:]]
    sentences = frame.groupby("sentence", sort=False)["word"].agg(list).to_dict()
    assert sentences == {"1": WORDS[0], "2": WORDS[1], "": [""], "3": WORDS[2]}
    assert words_of(read_corpus(output)) == WORDS
    assert Path(output).read_bytes().startswith("\ufeff".encode()) == (delimiter == ",")


def test_the_other_formats(cli):
    options = ("--column", "review", "--to")
    texts = ElementTree.fromstring(f"<a>{tag(cli, 'a.csv', *options, 'vertical')}</a>")
    assert [(text.attrib, len(text)) for text in texts] == [
        ({"id": "007", "tag": ROWS[1][2]}, 2),
        ({"id": "008", "tag": ROWS[2][2]}, 0),
        ({"id": "1_10", "record_id": "1.10", "tag": ""}, 1),
    ]
    sentences = conllu.parse(tag(cli, "a.csv", *options, "conllu"))
    assert [sentence.metadata.get("meta::id") for sentence in sentences] == ["007", None, "1.10"]
    assert tag(cli, "a.csv", *options, "slash").splitlines()[2] == ""


def test_keep(cli):
    text = tag(cli, "a.csv", "--column", "Review", "--keep", "review,id")
    assert text.startswith("review,id,sentence,word,tag\n")
    assert text.splitlines()[-1].startswith("Café,1.10,3,Café,")


def test_json_values_stay_as_written(cli):
    kept = '"n": 1.10, "big": 1e999, "more": [true, null, {"a": "é\\ud83d"}]'
    text = f'{{{kept}, "t": "Go"}}\n{{"t": null}}\n{{"t": NaN}}'
    lines = tag(cli, "a.jsonl", "--column", "t", "--to", "jsonl", text=text).splitlines()
    assert lines[0].startswith(f'{{"record": {{{kept}}}, "tokens": [{{"text": "Go"')
    assert lines[1:] == ['{"record": {}, "tokens": []}'] * 2


def test_tabs_with_no_quoting_and_no_heading(cli):
    text = '1\t"Great" phone\n2\t"Bad\n3\tA 5" screen\n4\tOk\n'
    lines = tag(cli, "a.tsv", "--column", "2", "--to", "jsonl", text=text).splitlines()
    found = [(o["record"], "".join(t["text"] for t in o["tokens"])) for o in map(json.loads, lines)]
    expected = ['"Great"phone', '"Bad', 'A5"screen', "Ok"]
    assert found == [({"1": str(n)}, found_text) for n, found_text in enumerate(expected, 1)]


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        *((name, None, [], "'id', 'review', 'tag'") for name in SAVED),
        ("a.tsv", "1\tGreat phone, bad battery.\n", [], "--column"),
        ("a.tsv", "r1\tGreat\nr2\tAwful\nr3\t很好\n", [], "--column"),
        ("a.tsv", "text\tlabel\nGreat phone\tpos\nBad battery\tneg\n", [], "'text', 'label'"),
        (
            "a.csv",
            None,
            ["--column", "body"],
            "no column 'body' for --column; its columns are 'id'",
        ),
        ("a.jsonl", None, ["--column", "body"], "no column 'body'"),
        ("a.csv", None, ["--column", "id", "--keep", "stars"], "no column 'stars' for --keep"),
        ("a.csv", "n,t\n1,Hi\n2,Hi, you\n", ["--column", "t"], "line 3: a row of 3 cells"),
        ("a.csv", 'n,t\n1,"Hi\n2,Ho\n', ["--column", "t"], "line 2: a cell opens with"),
        ("a.csv", f"n,t\n1,a\n2,{'x' * 100_001}\n", ["--column", "t"], "line 3: "),
        ("a.jsonl", '{"t": "a"}\n{"t": ["a"]}', ["--column", "t"], "line 2: 't' holds"),
        ("a.jsonl", '{"t": "a"}\n{}', ["--column", "t"], "line 2: no column 't'"),
        ("a.jsonl", '{"t": "a"}', ["--column", "t", "--keep", "n"], "no column 'n' for --keep"),
        ("a.jsonl", '{"t": "a"}\n{"t": ', ["--column", "t"], "line 2: not JSON"),
        ("a.jsonl", '{"t": ' + "[" * 200 + "]" * 200 + "}", ["--column", "t"], "100 deep"),
        ("a.jsonl", "[" * 100_000, ["--column", "t"], "100 deep"),
        ("a.txt", "Hi", ["--column", "t"], "--column is for a table"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_errors(cli, name, text, options, message):
    assert message in tag(cli, name, *options, text=text, fails=True)


def outputs(cli, name, text, *options):
    lines = tag(cli, name, *options, "--to", "jsonl", text=text).splitlines()
    return [(o["record"], " ".join(t["text"] for t in o["tokens"])) for o in map(json.loads, lines)]


@pytest.mark.parametrize(
    ("name", "text", "column", "texts"),
    [
        (
            "a.tsv",
            '1\t"Best phone\n2\tIt broke\n3\tIs 5"',
            "2",
            ['" Best phone', "It broke", 'Is 5 "'],
        ),
        ("a.tsv", '1\t"Best"\n2\tOk\n', "2", ['" Best "', "Ok"]),
        ("a.csv", "1,I like it,5\n2,,3\n3,Bad thing,1", "2", ["I like it", "", "Bad thing"]),
        ("a.csv", "1;Good, cheap\n2;Bad, dear\n", "2", ["Good , cheap", "Bad , dear"]),
        ("a.tsv", "Great phone, bad battery\n", "1", ["Great phone , bad battery"]),
        ("a.tsv", "text\nCall, text, or email us\n", "text", ["Call , text , or email us"]),
        ("a.csv", "review\n\nid,review\n1,Good\n", "review", ["Good"]),
        ("a.csv", "review;\nid;review\n1;Good\n", "review", ["Good"]),
        ("a.csv", 'id,t\n1, "Hi, there"\n', "t", ["Hi , there"]),
    ],
)
def test_headings_separators_and_quotes(cli, name, text, column, texts):
    assert [found_text for _, found_text in outputs(cli, name, text, "--column", column)] == texts


@pytest.mark.parametrize(
    ("name", "text", "option", "texts"),
    [
        ("a.csv", "1,5;a\n2,5;b\n", "--separator=;", ["1,5", "2,5"]),
        ("a.tsv", '"Good\nand cheap"\nBad\n', "--quoting", ["Good and cheap", "Bad"]),
        ("a.tsv", '"Good, cheap"\nBad\n', "--no-quoting", ['" Good , cheap "', "Bad"]),
    ],
)
def test_where_a_table_is_ambiguous_an_option_settles_it(cli, name, text, option, texts):
    assert option.split("=")[0] in tag(cli, name, "--column", "1", text=text, fails=True)
    assert [
        found_text for _, found_text in outputs(cli, name, text, "--column", "1", option)
    ] == texts


def test_no_column_is_lost_to_another_of_its_name(cli):
    text = "a,a,a.1,a b,a_b,tag,record_tag,t,\n1,2,3,4,5,6,7,Go,8\n"
    heading, row = tag(cli, "a.csv", "--column", "t", text=text).splitlines()
    assert heading == "a,a.2,a.1,a b,a_b,record_tag.1,record_tag,,sentence,word,tag"
    assert row.startswith("1,2,3,4,5,6,7,8,1,Go,")
    vertical = ElementTree.fromstring(cli("tag", "a.csv", "--column", "t", "--to", "vertical"))
    assert [*vertical.attrib.values()] == ["a", *"12345678"]


def test_a_key_that_comes_late_can_be_kept(cli, in_small_blocks):
    in_small_blocks(20)
    text = '{"t": "Go"}\n' * 30 + '{"t": "Stop", "late": 1}\n'
    assert "--keep" in tag(cli, "a.jsonl", "--column", "t", text=text, fails=True)
    assert "\n1,31,Stop," in cli("tag", "a.jsonl", "--column", "t", "--keep", "late")
