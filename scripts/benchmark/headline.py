"""The uses whose speed matters most: each against its peer, or against another revision of ours.

Our side goes through the command and the public names, in a new process each time.
"""

import json
import logging
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from scripts.benchmark import data, general_hmm, peers
from scripts.benchmark.builds import Build, trained
from scripts.benchmark.languages import release_2_5
from scripts.benchmark.measuring import best_of, duration, print_table, seconds, sized, versus
from tagger import HMM
from tagger.corpora import ud

SAMPLE = 40  # A slow peer gets one part in this many, and its time is scaled up.
SHORT_TEXTS = 20_000
FRENCH_MEGABYTES, UNSPACED_MEGABYTES = 20, 2
ADAPT_BYTES, EXTEND_SENTENCES = 200_000, 20

type Timer = Callable[[], float]


class Job(NamedTuple):
    title: str
    ours: Callable[[Build], float]  # Seconds
    peer: str = ""
    theirs: Timer | None = None  # None if there is no peer, or it is not installed.
    repeats: int = 3


def call(name: str, given: Path, *training: Any) -> Callable[[Build], float]:
    """One of `calls.py`, with the built-in model or one trained on a corpus with some options."""
    return lambda build: build.call(name, given, *([trained(build, *training)] if training else []))


def as_json(name: str, value: object) -> Path:
    (path := data.scratch(f"{name}.json")).write_text(json.dumps(value))
    return path


def sampled(work: Callable[[list[Any]], object], items: list[Any], share: int = SAMPLE) -> Timer:
    """The time of `work` on all the items, from that on one in every `share`."""
    sample = items[::share]

    def timer() -> float:
        work(sample[:1])  # It loads its model.
        return seconds(partial(work, sample)) * sum(map(len, items)) / sum(map(len, sample))

    return timer


def if_installed(module: str, timer: Timer) -> Timer | None:
    return timer if find_spec(module) else None


def short_text_jobs() -> Iterator[Job]:
    import nltk

    def with_nltk(texts: list[str]) -> object:
        return [nltk.pos_tag(nltk.word_tokenize(text)) for text in texts]

    every = data.unseen_sentences()
    sentences = every[:: max(len(every) // SHORT_TEXTS, 1)][:SHORT_TEXTS]
    texts = [*map(data.running_text, sentences)]
    given, peer = as_json("texts", texts), ("NLTK: tokenise, tag", sampled(with_nltk, texts))
    yield Job("`tag_text`, one sentence a call", call("tag_text", given), *peer, repeats=2)
    yield Job("The same, with lemmas", call("tag_text, lemmas", given), *peer, repeats=2)
    given = as_json("some-sentences", sentences)
    tag = partial(call("tag", given), Build.of_checkout())
    yield Job("`lemmatise`, one sentence a call", call("lemmatise", given), "Our `tag`", tag, 2)


def token_jobs() -> Iterator[Job]:
    import nltk

    @cache
    def rustling(tagset: str) -> peers.TagSents:
        return peers.rustling_hmm(data.corpus("ewt:train", tagset))

    def time_rustling(tagset: str) -> float:
        return seconds(partial(rustling(tagset), sentences))

    sentences = data.unseen_sentences()
    given = as_json("sentences", sentences)
    peer = "`nltk.pos_tag_sents`", sampled(nltk.pos_tag_sents, sentences)
    yield Job("`tag_sents`", call("tag_sents", given), *peer)
    yield Job("`tag`, sentence by sentence", call("tag", given), *peer)
    yield Job("The same, keeping every result", call("tag, kept", given), *peer)
    for tagset, count in (("upos", 17), ("xpos", 49)):
        ours = call("tag_sents", given, ud.files(ud.EWT, "train")[0], "--tagset", tagset)
        theirs = if_installed("rustling", partial(time_rustling, tagset))
        yield Job(f"`tag_sents`, EWT's {count} tags", ours, "rustling", theirs)


def file_jobs() -> Iterator[Job]:
    english = data.prose_file(20)
    yield Job(
        "`tagger tag FILE --to tsv`, 20 MB, every core",
        lambda build: build.command("tag", english, "--to", "tsv"),
        "NLTK: split, tokenise, tag",
        partial(peers.file_seconds, [sys.executable, "-c", peers.NLTK_FILE], english, SAMPLE),
    )
    if train := release_2_5("French-Sequoia", "train"):
        held_out = [path for path in train.parent.glob("*.conllu") if path != train]
        french, described = data.language_file("fr", sorted(held_out), FRENCH_MEGABYTES)
        options = "--jobs", 1, "--to", "conllu"
        yield Job(
            f"French to full CoNLL-U, {described}",
            lambda build: build.command("tag", french, "-m", trained(build, train), *options),
            "UDPipe 1",
            if_installed("ufal", partial(peers.udpipe_seconds, train, french)),
            repeats=2,
        )


def unspaced_jobs() -> Iterator[Job]:
    """Ours are trained on the dev sets. The peers come with their dictionaries."""
    for code, treebank, peer, module, make, share in (
        ("ja", "Japanese-GSD", "MeCab, through fugashi", "fugashi", peers.mecab, 1),
        ("zh", "Chinese-GSDSimp", "`jieba.posseg`", "jieba", peers.jieba_posseg, 10),
    ):
        dev, test = (data.ud_file(treebank, split) for split in ("dev", "test"))
        if dev and test:
            path, described = data.language_file(code, [test], UNSPACED_MEGABYTES)
            text = path.read_text("utf-8")
            ours = call("tag_text, whole", as_json(code, text), dev)
            theirs = sampled(make(), text.split("\n\n"), share) if find_spec(module) else None
            title = f"`tag_text` of {treebank.partition('-')[0]}, {described}"
            yield Job(title, ours, peer, theirs, repeats=2)


def learning_jobs() -> Iterator[Job]:
    states, symbols, steps = general_hmm.SIZES[1]
    hmm = HMM.random(states, symbols)
    sequences = general_hmm.observations(hmm, steps).reshape(-1, general_hmm.SEQUENCE_LENGTH)
    given = {"states": states, "symbols": symbols, "sequences": sequences.tolist()}

    def time_hmmlearn() -> float:
        peer = general_hmm.as_hmmlearn(hmm, "scaling")
        return seconds(partial(general_hmm.fit_hmmlearn, peer, sequences))

    yield Job(
        f"One Baum-Welch iteration, {states} states",
        call("fit", as_json("sequences", given)),
        "hmmlearn",
        if_installed("hmmlearn", time_hmmlearn),
        repeats=5,
    )
    raw, tagged, model = map(data.scratch, ("adapt.txt", "extend.tsv", "changed.model"))
    raw.write_text(data.prose()[: sized(ADAPT_BYTES)], "utf-8")
    sentences = data.corpus("treebank:train")[:EXTEND_SENTENCES]
    rows = ("".join(f"{word}\t{tag}\n" for word, tag in sentence) for sentence in sentences)
    tagged.write_text("\n".join(rows), "utf-8")
    yield Job(
        f"`tagger extend` of the built-in model, {EXTEND_SENTENCES} sentences",
        lambda build: build.command("extend", tagged, "-o", model),
        repeats=1,
    )
    yield Job(
        f"`tagger adapt` of the built-in model, {ADAPT_BYTES // 1000} KB",
        lambda build: build.command("adapt", raw, "-o", model),
        repeats=1,
    )


def row(job: Job, other: Build | None) -> list[str]:
    ours = partial(job.ours, Build.of_checkout())
    peer, theirs = (other.name, partial(job.ours, other)) if other else (job.peer, job.theirs)
    if theirs is None:
        absent = f"{peer}: not installed" if peer else ""
        return [job.title, duration(*best_of(job.repeats, ours)), absent, "", ""]
    our_time, their_time = best_of(job.repeats, ours, theirs)
    return versus(job.title, our_time, peer, their_time)


def run(revision: str | None = None) -> None:
    """With a git `revision`, that takes the place of every peer."""
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    other = Build.of_revision(revision) if revision else None
    jobs = chain(short_text_jobs(), token_jobs(), file_jobs(), unspaced_jobs(), learning_jobs())
    print_table(["Job", "Ours", "Against", "Theirs", "Speed-up"], (row(job, other) for job in jobs))
