"""The speed of tables, of spaCy's component and of a large file. Models are freshly loaded."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, cycle, islice

import tagger
from scripts.benchmark import data
from scripts.benchmark.measuring import (
    TAGGER,
    best_of,
    print_table,
    seconds,
    sized,
    timer,
    versus,
)
from scripts.benchmark.peers import NLTK_FILE, file_seconds
from tagger.storage.file import BUILT_IN

SAMPLE = 40  # Slow peers get one part in this many, and their time is scaled up.
TEXTS, TEXT_TOKENS = 100_000, 20


def fresh(job: Callable[[tagger.Tagger], object]) -> float:
    return seconds(partial(job, tagger.load(BUILT_IN)))


def text_rows() -> Iterator[list[str]]:
    import nltk

    nltk.pos_tag(["Start"])
    stream = cycle(chain.from_iterable(data.unseen_sentences()))
    texts = [" ".join(islice(stream, TEXT_TOKENS)) for _ in range(sized(TEXTS))]
    joined, some = "\n\n".join(texts), texts[::SAMPLE]
    table, whole, peer = best_of(
        2,
        partial(fresh, lambda model: model.tag_table(texts)),
        partial(fresh, lambda model: model.tag_text(joined)),
        partial(seconds, lambda: [nltk.pos_tag(nltk.word_tokenize(text)) for text in some]),
    )
    job = f"`tag_table`, {len(texts):,} texts of {TEXT_TOKENS} tokens"
    yield versus(job, table, "`nltk.pos_tag` and its tokeniser", peer * len(texts) / len(some))
    yield versus("The same", table, "`tag_text` of them joined", whole)


def command_rows() -> Iterator[list[str]]:
    path = data.prose_file(200)
    command = (*TAGGER, "tag", path, "--to", "tsv")
    ours = timer(*command)()
    theirs = file_seconds([sys.executable, "-c", NLTK_FILE], path, 10 * SAMPLE)
    yield versus("`tagger tag FILE --to tsv`, 200 MB", ours, "NLTK: split, tokenise, tag", theirs)
    yield versus("The same", ours, "`--jobs 1`", timer(*command, "--jobs", 1)())


def spacy_rows() -> Iterator[list[str]]:
    import spacy

    sentences = data.unseen_sentences()[::4]
    texts = [" ".join(map(" ".join, sentences[n : n + 10])) for n in range(0, len(sentences), 10)]
    nlp, small = spacy.blank("en"), spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    docs, component = list(nlp.pipe(texts)), nlp.add_pipe("hmm_tagger")
    some = [*map(small.make_doc, texts[::SAMPLE])]
    ours, theirs = best_of(
        2,
        partial(seconds, lambda: list(component.pipe(docs))),
        partial(seconds, lambda: list(small.pipe(some))),
    )
    theirs *= sum(map(len, docs)) / sum(map(len, some))
    yield versus("The spaCy component, every layer", ours, "spaCy's small tagger", theirs)


def run() -> None:
    rows = chain(text_rows(), spacy_rows(), command_rows())
    print_table(["Job", "Ours", "Against", "Theirs", "Speed-up"], rows)
    (opening,) = best_of(5, partial(seconds, partial(tagger.load, BUILT_IN)))
    megabytes = BUILT_IN.stat().st_size / 1e6
    print(f"The built-in model is {megabytes:.1f} MB, and opens in {opening:.3f} s.\n")
