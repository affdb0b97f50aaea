"""The loop of finding the least sure sentences, correcting them, and extending the model."""

import json
import os
from collections import Counter
from itertools import chain
from pathlib import Path

import numpy as np
import pytest

import tagger
from scripts.benchmark.correcting import measure
from scripts.benchmark.languages import release_2_5
from tagger.pipeline import least_sure
from tests.cli.conftest import make
from tests.conftest import CORPORA, words_of

SAMPLE = CORPORA / "sample.slash"


def greedy(n, sentences):
    """The rule, one step at a time. A sentence is a tuple of (word, expected errors)."""
    totals, covered, chosen = Counter(), set(), []
    for word, errors in chain(*sentences):
        totals[word] += errors

    def gain(sentence):
        worth = {word: e * (1 + totals[word] - e) ** 0.5 for word, e in sorted(sentence)}
        return sum(worth[word] for word in worth.keys() - covered) / (len(sentence) + 10)

    left = [*dict.fromkeys(sentences)]
    for _ in range(n):
        chosen.append(best := max(left, key=gain))
        left.remove(best)
        covered.update(word for word, _ in best)
    return [[word for word, _ in sentence] for sentence in sorted(chosen, key=sentences.index)]


@pytest.fixture
def chosen(cli, small):
    small.save("m")

    def chosen(n, *inputs):
        options = "-m", "m", "--from", "tokens", "--to", "jsonl", "--least-sure", n
        rows = map(json.loads, cli("tag", *inputs, *options).splitlines())
        return [[token["text"] for token in row["tokens"]] for row in rows]

    return chosen


@pytest.mark.parametrize("waiting", [10**9, 1])
def test_the_choice_follows_the_rule(chosen, sample, small, monkeypatch, waiting):
    """With room on the shortlist, it is the same however often that is chosen."""
    monkeypatch.setattr(least_sure, "WAITING_CHARACTERS", waiting)
    random = np.random.default_rng(0)
    words = [word for row in words_of(sample) for word in row if word.isalpha()]
    words += ["".join(random.choice([*"abdeilns"], 6)) for _ in range(300)]
    rows = [random.choice(words, random.integers(0, 30)).tolist() for _ in range(600)]
    files = {"d/a.txt": rows[:500], "d/b.txt": rows[300:]}
    make({name: "\n".join(map(" ".join, some)) for name, some in files.items()})
    sentences = [
        tuple((token.text, 1 - token.confidence) for token in small.analyse(row))
        for row in filter(None, chain(*files.values()))
    ]
    assert chosen(20, "d") == greedy(20, sentences)


def test_a_frequent_word_is_chosen_once_though_its_sentences_are_let_go(chosen, monkeypatch):
    for name in ("WAITING_CHARACTERS", "SPARE_SENTENCES"):
        monkeypatch.setattr(least_sure, name, 1)
    monkeypatch.setattr(least_sure, "WORDS_KEPT", 5)
    files = {f"d/{n:02}.txt": "zorb" + " ." * n for n in range(1, 30)}
    make(files | {"d/00.txt": "blick .", "d/99.txt": "quux ."})
    firsts = [sentence[0] for sentence in chosen(2, "d")]
    assert len(firsts) == 2 and firsts.count("zorb") == 1


def test_fewer_sentences_than_are_asked_for(chosen):
    make({"a.txt": "a b\n\nb a\na b\n", "empty.txt": ""})
    assert chosen(5, "a.txt") == [["a", "b"], ["b", "a"]]
    assert chosen(5, "empty.txt") == []


def test_a_sentence_keeps_its_record(cli):
    make({"a.csv": "id,text\n1,It is. It is.\n2,\n3,Zorb quux blah\n4,It is.\n"})
    row = json.loads(cli("tag", "a.csv", "--column", "text", "--least-sure", 1, "--to", "jsonl"))
    assert (row["record"], row["tokens"][0]["text"]) == ({"id": "3"}, "Zorb")


def test_the_rounds_of_the_manual_run(shell, sample):
    recipe = (CORPORA.parent / "docs" / "recipes.md").read_text("utf-8")
    commands = recipe.partition("## Correcting in rounds")[2].split("```")[1].removeprefix("sh")
    table = "\n".join("".join(f"{word}\t{tag}\n" for word, tag in row) for row in sample)
    make({"first.tsv": table, "held-out.tsv": table, "reports/a.txt": "Zorb sat. It flew off."})
    shell(f"set -e; {commands}")
    assert "Zorb" in Path("check-2.tsv").read_text("utf-8")


def test_it_beats_random_sentences_at_equal_tokens():
    files = [release_2_5("Greek-GDT", split) for split in ("train", "dev")]
    if not all(files):
        assert not os.environ.get("CI"), "put release 2.5 of UD_Greek-GDT in TAGGER_DATA/ud-2.5"
        pytest.skip("UD 2.5 is not under TAGGER_DATA")
    corpora = (tagger.read_corpus(path, tagset="upos") for path in files)
    *_, at_random, ours = measure(*corpora, seed=0)
    assert ours > at_random + 0.5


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
