"""Other languages, on gold words and from raw text, beside UDPipe 1's published figures."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import tagger
from scripts.benchmark import data
from scripts.benchmark.measuring import is_trial, print_table
from tagger.corpora.places import data_folder


class Figures(NamedTuple):
    gold_words: Sequence[float]  # UPOS, features, lemmas
    raw_text: Sequence[float]  # The F1 of words, sentences and UPOS


# As published with UDPipe 1's models for UD 2.5. They are quoted, and not measured here.
PUBLISHED = {
    "Hungarian-Szeged": Figures((90.7, 88.2, 88.7), (99.8, 95.9, 90.6)),
    "French-Sequoia": Figures((97.1, 95.9, 97.8), (99.1, 87.5, 96.1)),
    "Greek-GDT": Figures((95.9, 90.5, 94.7), (99.9, 90.2, 95.7)),
    "Korean-GSD": Figures((93.7, 99.7, 87.2), (99.9, 93.9, 93.6)),
    "Tamil-TTB": Figures((85.7, 84.7, 88.3), (94.5, 97.5, 81.3)),
    "Vietnamese-VTB": Figures((87.6, 99.5, 98.9), (85.4, 93.5, 76.4)),
}
UNPUNCTUATED = {"Gothic-PROIEL": (31, 39.7), "Slovenian-SST": (23, 26.6)}  # UDPipe's, and Stanza's.
TRAINED_ON_DEV = ("Chinese-GSDSimp", "Japanese-GSD")


def release_2_5(treebank: str, split: str) -> Path | None:
    return next((data_folder() / "ud-2.5" / f"UD_{treebank}").glob(f"*-ud-{split}.conllu"), None)


def measure(train: Path, test: Path) -> Figures:
    model = tagger.train(train)
    gold = tagger.evaluate(model, test, tagset="upos")
    raw = tagger.evaluate_raw(model, test, tagset="upos")
    on_words = gold.accuracy, gold.feats_accuracy, gold.lemma_accuracy
    return Figures(
        [float("nan") if share is None else 100 * share for share in on_words],
        [100 * share for share in (raw.word_f1, raw.sentence_f1, raw.tag_f1)],
    )


def compared(ours: dict[str, Figures], kind: str) -> Iterator[list[str]]:
    """Each cell is ours, and then UDPipe's in brackets."""
    pairs = {
        name: list(zip(getattr(figures, kind), getattr(PUBLISHED[name], kind), strict=True))
        for name, figures in ours.items()
    }
    for name, row in pairs.items():
        yield [name, *(f"{figure:.2f} ({theirs})" for figure, theirs in row)]
    errors = (
        [sum(100 - figure for figure in side) for side in zip(*column, strict=True)]
        for column in zip(*pairs.values(), strict=True)
    )
    yield [
        "Errors summed, against UDPipe's",
        *(f"{total / theirs - 1:+.0%}" for total, theirs in errors),
    ]


def run() -> None:
    splits = ("dev" if is_trial() else "train", "test")
    ours = {}
    for name in PUBLISHED:
        train, test = (release_2_5(name, split) for split in splits)
        if train and test:
            ours[name] = measure(train, test)
    if ours:
        print_table(["Gold words", "UPOS", "Features", "Lemmas"], compared(ours, "gold_words"))
        print_table(["Raw text, F1", "Words", "Sentences", "UPOS"], compared(ours, "raw_text"))
    rows = []
    for name, published in UNPUNCTUATED.items():
        train, test = (release_2_5(name, split) for split in ("train", "test"))
        if train and test:
            rows.append([name, f"{measure(train, test).raw_text[1]:.1f}", *map(str, published)])
    print_table(["No punctuation, sentence F1", "tagger", "UDPipe 1", "Stanza 1.0"], rows)
    rows = []
    for name in TRAINED_ON_DEV:
        train, test = (data.ud_file(name, split) for split in ("dev", "test"))
        if train and test:
            rows.append([name, *(f"{figure:.2f}" for figure in measure(train, test).raw_text)])
    print_table(["Trained on dev, raw text, F1", "Words", "Sentences", "UPOS"], rows)
