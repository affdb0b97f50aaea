import io
import json
import sys
import threading
from pathlib import Path

import pytest

import tagger
from tagger.corpora import ud
from tagger.model.dictionary_building import entries_of
from tagger.runtime.progress import progress_bar
from tagger.training.sentences import batches_from
from tagger.training.supervised import train
from tests.cli.conftest import PATIENCE, make
from tests.conftest import DATA

CORPUS = DATA / "layers.conllu"
FILES = {"birds.tsv": "geese\tgoose\tN;PL\nswam\tswim\tV;PST\n", "forms.txt": "wombats\n"}


def sources(cli, model):
    facts = json.loads(cli("info", "--json", "-m", model))
    return [about["source"] for about in facts["dictionaries"]]


def test_several_at_once_or_one_after_another(cli):
    make(FILES)
    cli("train", CORPUS, "--dictionary", "birds.tsv", "--dictionary", "forms.txt", "-o", "both")
    cli("train", CORPUS, "--dictionary", "birds.tsv", "-o", "one")
    cli("extend", "-m", "one", "--dictionary", "forms.txt", "-o", "two")
    cli("extend", "-m", "two", CORPUS, "--dictionary", "forms.txt", "-o", "again")
    for model in ("both", "two", "again"):
        assert sources(cli, model) == [*FILES]
        forms = entries_of(tagger.load(model).model.dictionary)[0]
        assert sorted(forms) == ["geese", "swam", "wombats"]


def test_a_ready_made_one_is_credited_and_fetches_nothing(cli, monkeypatch):
    monkeypatch.delattr(ud, "download")
    cli("train", CORPUS, "--dictionary", "UD_Indonesian-CSUI", "-o", "model")
    assert "Barbaresi" in cli("info", "-m", "model")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("pt_BR", "no ready-made dictionary has that code"),
        ("", "no such file"),
        ("long.txt", "long.txt: it lists no words of at most"),
        ("model", "also an input"),
    ],
)
def test_mistakes(cli, name, message):
    make({"long.txt": "a" * 300, "model": "cats\n"})
    assert message in cli("train", CORPUS, "--dictionary", name, "-o", "model", fails=True)
    assert Path("model").read_text() == "cats\n"


def test_threads_train_the_same_model():
    models = [
        train(batches_from(CORPUS), None, None, dictionary={"geese": "goose"}, jobs=jobs)
        for jobs in (1, 4)
    ]
    assert models[0].to_bytes() == models[1].to_bytes()


def test_a_bar_is_redrawn_while_no_work_is_reported(monkeypatch):
    drawn = threading.Event()

    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def write(self, text):
            if "Waiting" in text:
                drawn.set()

    monkeypatch.setattr("tqdm.tqdm.monitor_interval", 0)  # Its thread would outlive the test.
    monkeypatch.setattr(sys, "stderr", Terminal())
    with progress_bar("Waiting"):
        assert drawn.wait(PATIENCE)
