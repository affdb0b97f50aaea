import gzip
import json
from pathlib import Path

import pytest

from tests.conftest import CORPORA

SAMPLE = CORPORA / "sample.slash"


def test_train_evaluate_info(cli):
    cli("train", SAMPLE, "-o", "a.model")
    assert json.loads(cli("evaluate", SAMPLE, "-m", "a.model", "--json"))["accuracy"] == 1
    assert "Mean of 3 folds" in cli("evaluate", SAMPLE, "--folds", 3)
    assert json.loads(cli("info", "-m", "a.model", "--json"))["tokens"] == 119
    assert "CC BY-SA 4.0" in cli("info")


def test_every_command_takes_an_induced_or_adapted_model(cli):
    Path("raw.txt").write_text("The ferry leaves. A zorb follows the ferry.\n" * 20)
    Path("words.tsv").write_text("the\tDT\nThe\tDT\nA\tDT\nferry\tNN\nleaves\tNNS\tVBZ\n.\t.\n")
    assert "Typical words" in cli("induce", "raw.txt", "--states", 4, "-o", "states.model")
    cli("induce", "raw.txt", "--dictionary", "words.tsv", "-o", "listed.model")
    cli("adapt", SAMPLE, "-m", "listed.model", "-o", "adapted.model")
    cli("adapt", SAMPLE, "-m", "states.model", "--dev", SAMPLE, "-o", "best.model")
    assert "V-measure" in cli("evaluate", SAMPLE, "-m", "states.model", "--html", "a.html")
    for name in ("states", "listed", "adapted", "best"):
        for command in (["tag", "raw.txt"], ["explain", "A ferry"], ["evaluate", SAMPLE], ["info"]):
            assert cli(*command, "-m", f"{name}.model")


def test_a_folder_goes_on_past_a_bad_file(cli):
    Path("in/sub").mkdir(parents=True)
    Path("in/a.TXT").write_text("It ran")
    Path("in/bad.txt").write_bytes(b"Fine\n\n" * 10**5 + b"\xd5")
    Path("in/empty.txt").touch()
    Path("in/sub/a.txt.gz").write_bytes(gzip.compress(b"We sat"))
    for _ in range(2):  # The second run must not take the first's output for input.
        message = cli("tag", "in", "-o", "in/out", "--to", "tsv", fails=True)
        assert "bad.txt, line 200001" in message
        assert "3 of 4 files" in message
    written = {str(path): path.read_text() for path in Path("in/out").rglob("*") if path.is_file()}
    assert written == {
        "in/out/a.tsv": "It\tPRP\nran\tVBD\n\n",
        "in/out/empty.tsv": "",
        "in/out/sub/a.tsv": "We\tPRP\nsat\tVBD\n\n",
    }


def test_options_of_tag(cli):
    Path("a.txt").write_bytes("The café table".encode("cp1252"))
    Path("lexicon").write_text("table\tVB\n")
    cli("tag", "a.txt", "--encoding", "cp1252", "--lexicon", "lexicon", "-o", "a.tsv.gz")
    assert (
        gzip.decompress(Path("a.tsv.gz").read_bytes()).decode()
        == "The\tDT\ncafé\tNN\ntable\tVB\n\n"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tag a.txt -o ./a.txt", "also an input"),
        ("tag a.txt -o link", "also an input"),
        ("train a.txt -o a.txt", "also an input"),
        ("tag bad.txt -o old", "bad.txt, line 2"),
        ("tag missing.txt", "no such file"),
        ("tag a.txt -o no/where.tsv", "there is no folder"),
        ("tag a.txt -o /dev/full", "No space left"),
        ("tag a.txt -m a.txt", "not a tagger model"),
        ("tag a.txt -m missing", "missing: No such file"),
        ("tag a.txt --encoding nope", "no encoding called"),
        ("tag a.txt --keep-tags", "needs input with tags"),
        ("train a.txt -o old", "has no tag"),
        ("induce a.txt -o old", "--states or --dictionary"),
        (f"evaluate {SAMPLE} --raw", "CoNLL-U"),
    ],
)
def test_mistakes_get_a_message_and_harm_no_file(cli, arguments, message):
    if "/dev/full" in arguments and not Path("/dev/full").exists():
        pytest.skip("no such device here")
    files = {"a.txt": b"It ran", "bad.txt": b"Fine.\n\xd5 no", "old": b"earlier"}
    for name, data in files.items():
        Path(name).write_bytes(data)
    Path("link").symlink_to("a.txt")
    assert message in cli(*arguments.split(), fails=True)
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == files | {
        "link": b"It ran"
    }
