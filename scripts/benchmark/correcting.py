"""Correcting in rounds: `--least-sure` against random sentences, at equal tokens."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import tagger
from scripts.benchmark import data
from scripts.benchmark.languages import release_2_5
from scripts.benchmark.measuring import is_trial, print_table
from tagger.cli.main import main as command
from tagger.corpora.reading import TaggedSentence

TUNED_ON = ("French-Sequoia", "Greek-GDT", "Hungarian-Szeged")
OTHERS = ("Irish-IDT", "Korean-GSD", "Latin-Perseus", "Russian-Taiga", "Vietnamese-VTB")
FIRST_TOKENS, SENTENCES_A_ROUND, ROUNDS, SEEDS = 2_000, 100, 2, 5


def take(sentences: Iterator[TaggedSentence], tokens: int) -> list[TaggedSentence]:
    """The next ones, until there are at least so many tokens."""
    taken: list[TaggedSentence] = []
    while tokens > 0 and (sentence := next(sentences, None)):
        taken.append(sentence)
        tokens -= len(sentence)
    return taken


def least_sure(model: tagger.Tagger, pool: list[TaggedSentence]) -> list[TaggedSentence]:
    """Those that the command chooses, with their gold tags. It is given only the words."""
    saved, text, chosen = (data.scratch(name) for name in ("m.model", "pool.conllu", "out.jsonl"))
    model.save(saved)
    rows = (
        "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(words, 1)) + "\n"
        for words in data.words(pool)
    )
    text.write_text("".join(rows), "utf-8")
    arguments = ["tag", text, "-m", saved, "--least-sure", SENTENCES_A_ROUND, "-o", chosen]
    command([*map(str, arguments)], standalone_mode=False)
    gold = dict(zip(map(tuple, data.words(pool)), pool, strict=True))
    lines = map(json.loads, chosen.read_bytes().splitlines())
    return [gold[tuple(token["text"] for token in line["tokens"])] for line in lines]


def measure(train: list[TaggedSentence], test: list[TaggedSentence], seed: int) -> list[float]:
    """The tokens corrected; accuracy at the start; and after each round, random's and ours."""

    def accuracy(model: tagger.Tagger) -> float:
        return data.accuracy(model.tag_sents(data.words(test)), test)

    shuffled = iter(random.Random(seed).sample(train, len(train)))
    ours = theirs = tagger.train(take(shuffled, FIRST_TOKENS))
    pool = [*shuffled]
    at_random, tokens, figures = iter(pool), 0, [accuracy(ours)]
    for _ in range(ROUNDS):
        # As with a user's files, the sentences of earlier rounds are still in the input.
        chosen = least_sure(ours, pool)
        tokens += (size := sum(map(len, chosen)))
        ours = ours.extend(chosen, new_tags=True)
        theirs = theirs.extend(take(at_random, size), new_tags=True)
        figures += accuracy(theirs), accuracy(ours)
    return [tokens, *figures]


def row(name: str, train: Path, test: Path) -> list[str]:
    corpora = data.corpus(train, "upos"), data.corpus(test, "upos")
    runs = np.array([measure(*corpora, seed) for seed in range(1 if is_trial() else SEEDS)])
    (tokens, *figures), leads = runs.mean(0), runs[:, -1] - runs[:, -2]
    lead = f"{leads.mean():+.1f} ({leads.min():+.1f} to {leads.max():+.1f})"
    return [name, f"{tokens:,.0f}", *(f"{figure:.1f}" for figure in figures), lead]


def run() -> None:
    rounds = [f"Round {n + 1}: {way}" for n in range(ROUNDS) for way in ("random", "least sure")]
    files = (
        (name, release_2_5(name, "train"), release_2_5(name, "test")) for name in TUNED_ON + OTHERS
    )
    rows = (row(name, train, test) for name, train, test in files if train and test)
    print_table(["UPOS", "Tokens corrected", "Start", *rounds, "Lead (range)"], rows)
