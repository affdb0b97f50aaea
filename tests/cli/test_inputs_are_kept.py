"""No command writes over what it reads, or reads what it writes."""

import os
from pathlib import Path

import pytest

from tagger.storage.file import BUILT_IN
from tests.cli.conftest import contents, make

CORPUS = "It\tPRP\nran\tVBD\n\nWe\tPRP\nsat\tVBD\n\n"
TAGGED = "It/PRP ran/VBD\n"


@pytest.fixture
def files(cli, small):
    make({"c/a.tsv": CORPUS, "c/deep/b.tsv": CORPUS, "a.txt": "It ran", "words": "ran\tVBD\n"})
    small.save("m")
    Path("soft").symlink_to("c/deep/b.tsv")
    Path("door").symlink_to("c")
    os.link("c/a.tsv", "hard")
    return contents()


@pytest.mark.parametrize(
    "arguments",
    [
        "train c -o c/a.tsv",
        "train c -o soft",
        "train door -o hard",
        "extend c -m m -o c/deep/b.tsv",
        "extend c -m m -o m",
        "adapt c -m m -o door/a.tsv",
        "adapt a.txt -m m -o ./m",
        "adapt a.txt -m m --dev c -o hard",
        "induce c --states 2 -o c/a.tsv",
        "induce a.txt --dictionary words -o words",
        "evaluate c --html c/a.tsv",
        "evaluate c --folds 2 --html soft",
        "evaluate c -m m --html m",
        "explain ran -m m --html m",
        "tag c -o c/deep/../a.tsv",
        "tag a.txt -m m -o m",
        "tag a.txt --lexicon words -o words",
        "tag c -o c --to tsv",
        "tag a.txt -o . --to underscore",
        "tag a.txt -o c/ --to tsv --lexicon c/a.tsv",
    ],
)
def test_an_input_is_no_output(cli, files, arguments):
    assert "also an input" in cli(*arguments.split(), fails=True)
    assert contents() == files


@pytest.mark.parametrize(
    "line",
    [
        "tag -o a.txt < a.txt",
        "tag < a.txt >> a.txt",
        "tag a.txt -o /dev/stdout >> a.txt",
        "tag c >> c/a.tsv",
        "train /dev/stdin --from tsv -o hard < c/a.tsv",
        "evaluate c >> soft",
        "info -m m >> m",
    ],
)
def test_nor_by_way_of_a_standard_stream(shell, files, line):
    assert "also an input" in shell(f"tagger {line}", fails=True)
    assert contents() == files


def test_the_built_in_model_is_an_input(cli, monkeypatch):
    monkeypatch.setattr("tagger.Tagger.save", lambda *_: pytest.fail("it was to be replaced"))
    make({"a.tsv": CORPUS})
    assert "also an input" in cli("extend", "a.tsv", "-o", BUILT_IN, fails=True)


def test_so_are_the_files_of_a_named_corpus(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("TAGGER_DATA", str(tmp_path))
    file = "ud/UD_English-EWT/en_ewt-ud-dev.conllu"
    make({file: "1\tHi\thi\tINTJ\tUH\t_\t_\t_\t_\t_\n"})
    assert "also an input" in cli("train", "ewt:dev", "-o", file, fails=True)


@pytest.mark.parametrize("ending", ["> d/z.txt", "| tee d/z.txt", "-o /dev/stdout > d/z.txt"])
def test_output_sent_into_the_input_folder_is_not_read(shell, ending):
    make({"d/a.txt": "It ran\n\n" * 100_000})
    shell(f": > d/z.txt; ulimit -f 20000; tagger tag d {ending}")
    assert Path("d/z.txt").read_text() == TAGGED * 100_000


def test_nor_is_a_log_there(shell):
    make({"d/a.txt": "It ran", "d/log": "Earlier messages"})
    shell("tagger tag d > out 2>> d/log")
    assert Path("out").read_text() == TAGGED


@pytest.mark.parametrize(
    ("output", "written"),
    [
        ("d", ["a.slash", "sub/b.slash"]),
        ("d/sub/", ["sub/a.slash", "sub/sub/b.slash"]),
        ("d/new", ["new/a.slash", "new/sub/b.slash"]),
    ],
)
def test_an_earlier_run_s_outputs_are_not_read_but_texts_beside_them_are(cli, output, written):
    texts = {"a.txt": "It ran", "sub/b.txt": "It ran"}
    make({f"d/{name}": text for name, text in texts.items()})
    for _ in range(3):
        cli("tag", "d", "-o", output)
        assert contents("d", hidden=False) == texts | dict.fromkeys(written, TAGGED)
    Path("d").rename("moved")
    assert cli("tag", "moved") == 2 * TAGGED


def test_nor_are_they_read_for_matching_a_wildcard(cli):
    make({"d/a.txt": "It ran"})
    for _ in range(3):
        cli("tag", *Path("d").glob("[!.]*"), "-o", "d")
    assert contents("d", hidden=False) == {"a.txt": "It ran", "a.slash": TAGGED}
    cli("tag", "d/a.slash", "-o", "d", "--to", "tsv")
    assert Path("d/a.tsv").exists()


def test_one_output_among_the_inputs_is_replaced_until_it_is_edited(cli):
    make({"d/a.txt": "It ran"})
    for _ in range(2):
        cli("tag", "d", "-o", "d/all.slash")
        assert Path("d/all.slash").read_text() == TAGGED
    make({"d/all.slash": "It/PRP ran/VBN\n"})
    assert "also an input" in cli("tag", "d", "-o", "d/all.slash", fails=True)


def test_a_user_s_file_with_an_output_s_name_survives(cli):
    make({"d/a.txt": "It ran", "d/a.tsv": CORPUS})
    cli("tag", "d", "-o", "d", "--to", "tsv")
    assert Path("d/a.tsv").read_text() == CORPUS
    assert Path("d/a.txt.tsv").read_text() == "It\tPRP\nran\tVBD\n\n"


def test_a_model_may_be_kept_in_its_corpus_s_folder(cli):
    make({"c/a.tsv": CORPUS})
    for _ in range(2):
        cli("train", "c", "-o", "c/my.model")
    assert cli("tag", "--text", "It ran", "-m", "c/my.model") == TAGGED


def test_outputs_in_a_subfolder_are_known_from_above(cli):
    make({"p/q/a.txt": "It ran"})
    cli("tag", "p/q", "-o", "p/q")
    assert cli("tag", "p") == TAGGED
