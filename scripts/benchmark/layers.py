"""What features, lemmas and a learnt tokeniser cost, to train and to tag; and UDPipe's speed."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import tagger
from scripts.benchmark import data
from scripts.benchmark.languages import release_2_5
from scripts.benchmark.measuring import (
    TAGGER,
    best_of,
    print_table,
    process,
    seconds,
    timer,
    versus,
)
from scripts.benchmark.peers import udpipe_seconds
from tagger.corpora import ud

OTHER_LANGUAGES = {"fr": "French-Sequoia", "hu": "Hungarian-Szeged", "ko": "Korean-GSD"}


def layer_row(name: str, text: Path, *options: object) -> list[str]:
    command = (*TAGGER, "tag", text, "--jobs", 1, "--to", "tsv", *options)
    tags, everything = best_of(2, timer(*command), timer(*command, "--lemmas", "--feats"))
    return [name, f"{tags:.2f} s", f"{everything:.2f} s", f"{everything / tags:.2f}×"]


def layer_rows() -> Iterator[list[str]]:
    yield layer_row("English, built in, 20 MB", data.prose_file(20))
    for code, name in OTHER_LANGUAGES.items():
        train, dev, test = (release_2_5(name, split) for split in ud.SPLITS)
        if train and dev and test:
            tagger.train(train).save(model := data.scratch("language.model"))
            path, described = data.language_file(code, [dev, test], 5)
            yield layer_row(f"{name}, {described}", path, "-m", model, "--tagset", "upos")
    tags, everything = best_of(
        1,
        partial(seconds, lambda: tagger.Tagger.train(tagger.read_corpus("ewt:train"))),
        partial(seconds, lambda: tagger.train("ewt:train")),
    )
    yield ["Training on EWT", f"{tags:.2f} s", f"{everything:.2f} s", f"{everything / tags:.2f}×"]


def udpipe_row(model: Path) -> list[str]:
    text = data.prose_file(20)
    ours, theirs = best_of(
        2,
        timer(*TAGGER, "tag", text, "-m", model, "--jobs", 1, "--to", "conllu"),
        partial(udpipe_seconds, ud.files(ud.EWT, "train")[0], text),
    )
    return versus("20 MB to full CoNLL-U, both trained on EWT", ours, "UDPipe 1", theirs)


def run() -> None:
    print_table(["One thread", "Tags", "With features and lemmas", "Ratio"], layer_rows())
    model = data.scratch("ewt.model")
    training = process(*TAGGER, "train", "ewt:train", "-o", model)
    print(f"`tagger train ewt:train`, 205,000 words, every layer: {training}.\n")
    print_table(["One thread", "Ours", "Against", "Theirs", "Speed-up"], [udpipe_row(model)])
