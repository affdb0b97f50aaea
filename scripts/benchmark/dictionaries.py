"""What a dictionary gains, beside Stanza's published figures; and what it costs."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

import tagger
from scripts.benchmark import data, first_use
from scripts.benchmark.languages import release_2_5
from scripts.benchmark.measuring import (
    TAGGER,
    best_of,
    is_trial,
    isolated,
    print_table,
    seconds,
    sized,
    timer,
)
from tagger.corpora import ud
from tagger.corpora.dictionaries import ready_made_for

# UPOS, features and lemmas from raw text, as published with Stanza 1.0's models for UD 2.5.
STANZA = {
    "French-Sequoia": (98.2, 97.6, 98.2),
    "Greek-GDT": (97.8, 94.9, 96.5),
    "Hungarian-Szeged": (96.0, 93.8, 94.2),
    "Russian-Taiga": (92.2, 85.8, 89.3),
    "Galician-TreeGal": (94.3, 93.4, 94.4),
    "Irish-IDT": (93.9, 78.2, 91.8),
    "Latin-Perseus": (90.6, 82.4, 83.1),
    "Slovenian-SST": (93.7, 88.1, 94.8),
}
POLISH_SENTENCES, POLISH_WORDS = 16_000, 2_000_000  # To train on; and in all.


def accuracy_rows() -> Iterator[list[str]]:
    def row(name: str, figures: np.ndarray) -> list[str]:
        return [name, *(f"{a:.2f} → {b:.2f} ({theirs:.1f})" for a, b, theirs in figures.T)]

    rows = []
    for name in islice(STANZA, 1 if is_trial() else None):
        train, test = (release_2_5(name, split) for split in ("train", "test"))
        if train and test:
            models = (tagger.train(train, dictionary=d) for d in (None, ready_made_for(name)))
            scores = (tagger.evaluate_raw(model, test, tagset="upos") for model in models)
            ours = np.array([[raw.tag_f1, raw.feats_f1, raw.lemma_f1] for raw in scores])
            rows.append(np.vstack([100 * ours, STANZA[name]]))
            yield row(name, rows[-1])
    if rows:
        yield row("Mean", np.mean(rows, axis=0))


def opening(model: Path) -> float:
    """In a new process, once the package has been imported."""
    tagger.Tagger  # noqa: B018
    return seconds(lambda: tagger.load(model))


def cost_row(name: str, code: str, train: Path, text: Path) -> list[str]:
    models = [data.scratch(f"{kind}.model") for kind in ("without", "with")]
    for model, dictionary in zip(models, (None, code), strict=True):
        tagger.train(train, dictionary=dictionary).save(model)
    cells = []
    for options in (("--tagset", "upos", "--to", "tsv"), ("--to", "conllu")):
        runs = (timer(*TAGGER, "tag", text, "-m", model, "--jobs", 1, *options) for model in models)
        without, with_one = best_of(3, *runs)
        cells.append(f"{without:.2f} → {with_one:.2f} s ({with_one / without - 1:+.0%})")
    (opens,) = best_of(3, lambda: isolated(opening, models[1]))
    sizes = " → ".join(f"{model.stat().st_size / 1e6:.1f}" for model in models)
    return [name, *cells, f"{opens:.3f} s", f"{sizes} MB"]


def cost_rows() -> Iterator[list[str]]:
    for code, name, megabytes in (("fr", "French-Sequoia", 20), ("hu", "Hungarian-Szeged", 5)):
        train, dev, test = (release_2_5(name, split) for split in ud.SPLITS)
        if train and dev and test:
            text, described = data.language_file(code, [dev, test], megabytes)
            yield cost_row(f"{name}, {described}", code, train, text)
    if files := [file for split in ud.SPLITS if (file := release_2_5("Russian-Taiga", split))]:
        train, rest = data.scratch("polish.conllu"), data.scratch("more.conllu")
        sentences = first_use.made_up(first_use.sentences_of(files), "pl", sized(POLISH_WORDS))
        first_use.write_treebank(islice(sentences, sized(POLISH_SENTENCES)), train)
        first_use.write_treebank(sentences, rest)
        lines = rest.read_text("utf-8").split("\n")
        running = "\n\n".join(line.partition("= ")[2] for line in lines if line.startswith("#"))
        size = (text := data.scratch("polish.txt")).write_bytes(running.encode())
        yield cost_row(f"Made-up Polish, {size / 1e6:.0f} MB", "pl", train, text)


def run() -> None:
    print_table(["Raw text, with a dictionary", "UPOS", "Features", "Lemmas"], accuracy_rows())
    print_table(["With a dictionary", "UPOS", "Full CoNLL-U", "Opens in", "File"], cost_rows())
