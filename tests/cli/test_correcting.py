"""The loop of finding the least sure sentences, correcting them, and extending the model."""

import json
from pathlib import Path

import numpy as np
import pytest

import tagger
from tests.cli.conftest import make
from tests.conftest import CORPORA, words_of

SAMPLE = CORPORA / "sample.slash"


def test_the_least_sure_are_those_that_sorting_finds(cli, sample, small):
    small.save("m")
    random, words = np.random.default_rng(0), [w for row in words_of(sample) for w in row]
    lines = [" ".join(random.choice(words, random.integers(0, 30))) for _ in range(6000)]
    make({"d/a.txt": "\n".join(lines[:5000]), "d/b.txt": "\n".join(lines[3000:])})
    options = "d", "-m", "m", "--from", "tokens", "--to", "jsonl", "--confidence"

    def sentences(*more):
        rows = map(json.loads, cli("tag", *options, *more).splitlines())
        return [
            (" ".join(token["text"] for token in row["tokens"]), row["confidence"])
            for row in rows
            if row["tokens"]
        ]

    everything, chosen = dict(sentences()), sentences("--least-sure", 20)
    assert chosen == [pair for pair in everything.items() if pair in chosen]  # Once, and in order.
    assert sorted(dict(chosen).values()) == sorted(everything.values())[:20]


@pytest.mark.parametrize("name", ["check.tsv", "check.csv", "check.conllu", "check.slash"])
@pytest.mark.parametrize("shown", [[], ["--confidence"]])
def test_corrections_reach_the_model(cli, name, shown):
    cli("train", SAMPLE, "-o", "old")
    sure = " ".join(words_of(tagger.read_corpus(SAMPLE))[0])
    make({"text.txt": f"{sure}\n\nZorb quux blah\n\n{sure}"})
    cli("tag", "text.txt", "-m", "old", "--least-sure", 1, "-o", name, *shown)
    [[(word, wrong), *_]] = tagger.read_corpus(name)
    assert word == "Zorb"

    before, _, after = Path(name).read_text("utf-8").rpartition("Zorb")
    Path(name).write_text(f"{before}Zorb{after.replace(wrong, 'NEW', 1)}", "utf-8")
    assert "no tag 'NEW'" in cli("extend", name, "-m", "old", "-o", "new", fails=True)
    cli("extend", name, "-m", "old", "-o", "new", "--new-tags")
    assert "Zorb/NEW" in cli("tag", "text.txt", "-m", "new")


def test_the_options_of_extend(cli):
    cli("train", SAMPLE, "-o", "old")
    make({"more.dat": "Un/DT café/NN\n".encode("latin-1")})
    reading = "--from", "slash", "--encoding", "latin-1"
    cli("extend", "more.dat", "-m", "old", "-o", "new", "--weight", 1, "--tagset", "xpos", *reading)
    cli("train", SAMPLE, "more.dat", "-o", "both", *reading)
    assert cli("explain", "Un café leaves", "-m", "new") == cli(
        "explain", "Un café leaves", "-m", "both"
    )
    assert "weight" in cli("extend", SAMPLE, "-m", "old", "-o", "new", "--weight", 0, fails=True)
