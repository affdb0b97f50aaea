"""What features, lemmas and learnt cutting cost, to train and to tag; and UDPipe's speed."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from platformdirs import user_cache_path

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
from tagger.corpora import ud
from tagger.corpora.reading import tagged_batches
from tagger.evaluation.untokenised import raw_text

OTHER_LANGUAGES = ("French-Sequoia", "Hungarian-Szeged", "Korean-GSD")
UDPIPE_SAMPLE = 100  # It gets one part in this many, and its time is scaled up.


def layer_row(name: str, text: Path, *options: object) -> list[str]:
    command = (*TAGGER, "tag", text, "--jobs", 1, "--to", "tsv", *options)
    tags, everything = best_of(2, timer(*command), timer(*command, "--lemmas", "--feats"))
    return [name, f"{tags:.2f} s", f"{everything:.2f} s", f"{everything / tags:.2f}×"]


def layer_rows() -> Iterator[list[str]]:
    yield layer_row("English, built in, 20 MB", data.prose_file(20))
    for name in OTHER_LANGUAGES:
        train, dev, test = (release_2_5(name, split) for split in ud.SPLITS)
        if train and dev and test:
            tagger.train(train).save(model := data.scratch("language.model"))
            text = raw_text(tagged_batches([dev, test], "upos"))
            path = data.write_repeated(data.scratch("language.txt"), text, 5)
            yield layer_row(f"{name}, 5 MB that repeats", path, "-m", model, "--tagset", "upos")
    tags, everything = best_of(
        1,
        partial(seconds, lambda: tagger.Tagger.train(tagger.read_corpus("ewt:train"))),
        partial(seconds, lambda: tagger.train("ewt:train")),
    )
    yield ["Training on EWT", f"{tags:.2f} s", f"{everything:.2f} s", f"{everything / tags:.2f}×"]


def udpipe_row(model: Path) -> list[str]:
    from scripts.benchmark.udpipe import trained_on

    kept = user_cache_path("hmm-tagger") / "benchmark" / "ewt.udpipe"
    theirs = trained_on(ud.files(ud.EWT, "train")[0], kept)
    text, sample = data.prose_file(20), data.prose_sample(UDPIPE_SAMPLE)
    (empty := data.scratch("one-word.txt")).write_text("Start")
    udpipe = partial(timer, sys.executable, "-m", "scripts.benchmark.udpipe", theirs)
    ours = timer(*TAGGER, "tag", text, "-m", model, "--jobs", 1, "--to", "conllu")
    own, start, peer = best_of(2, ours, udpipe(empty), udpipe(sample))
    peer = start + (peer - start) * text.stat().st_size / sample.stat().st_size
    return versus("20 MB to full CoNLL-U, both trained on EWT", own, "UDPipe 1", peer)


def run() -> None:
    print_table(["One thread", "Tags", "With features and lemmas", "Ratio"], layer_rows())
    model = data.scratch("ewt.model")
    training = process(*TAGGER, "train", "ewt:train", "-o", model)
    print(f"`tagger train ewt:train`, 205,000 words, every layer: {training}.\n")
    print_table(["One thread", "Ours", "Against", "Theirs", "Speed-up"], [udpipe_row(model)])
