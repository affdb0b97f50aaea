"""The corpora and the texts that are measured on."""

import random
import re
from collections.abc import Iterable
from functools import cache
from itertools import batched, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.benchmark.measuring import is_trial, sized
from tagger.corpora import ud
from tagger.corpora.named import nltk_folder
from tagger.corpora.places import data_folder
from tagger.corpora.reading import TaggedSentence, tagged_sentences
from tagger.runtime.files import PathLike

Sentences = list[list[str]]
NOVEL_SHARE = 0.005  # Of the words in repeated text; real text brings new ones about as often.
TRIAL_SENTENCES = 300


def scratch(name: str) -> Path:
    """A path in a folder that lasts as long as the run."""
    return Path(_scratch_folder().name, name)


def ud_file(treebank: str, split: str) -> Path | None:
    """Nothing is downloaded: a row whose treebank is absent is left out."""
    return next(iter(ud.local_files(f"UD_{treebank}", split)), None)


def corpus(name: PathLike, tagset: str | None = None) -> list[TaggedSentence]:
    sentences = tagged_sentences([name], tagset=tagset)
    return list(islice(sentences, TRIAL_SENTENCES if is_trial() else None))


def words(sentences: Iterable[TaggedSentence]) -> Sentences:
    return [[word for word, _ in sentence] for sentence in sentences]


def accuracy(tagged: Iterable[TaggedSentence], gold: Iterable[TaggedSentence]) -> float:
    pairs = (pair for both in zip(tagged, gold, strict=True) for pair in zip(*both, strict=True))
    right = [given[1] == wanted[1] for given, wanted in pairs]
    return 100 * sum(right) / len(right)


@cache
def unseen_sentences() -> Sentences:
    """Brown: 1.16M tokens that no model here was trained on."""
    return words(corpus("brown"))


def running_text(sentence: list[str]) -> str:
    return re.sub(r" ([,.;:?!])", r"\1", " ".join(sentence))


@cache
def prose() -> str:
    """20 MB that does not repeat: Brown as running text, Gutenberg, and State of the Union."""
    lines = map(running_text, unseen_sentences())
    files = [
        path
        for name in ("gutenberg", "state_union")
        for path in sorted(nltk_folder(name).glob("*.txt"))
    ]
    return "\n\n".join(["\n".join(lines), *(path.read_text("latin-1") for path in files)])


@cache
def prose_file(megabytes: int) -> Path:
    return write_repeated(scratch(f"{megabytes}.txt"), prose(), megabytes)


def sample_of(text: Path, share: int) -> Path:
    """One part in `share`, from all over a file, for peers too slow for the whole."""
    lines, path = text.read_text("utf-8").split("\n"), scratch("sample.txt")
    runs = range(0, len(lines), 20 * share)
    path.write_text("\n".join(line for run in runs for line in lines[run : run + 20]), "utf-8")
    return path


def language_file(code: str, treebank: Iterable[Path], megabytes: int) -> tuple[Path, str]:
    """Raw text and its description: `benchmark/CODE.txt` of the data folder, if that is there.

    Otherwise it is the text of these CoNLL-U files, repeated.
    """
    supplied, path = data_folder() / "benchmark" / f"{code}.txt", scratch(f"{code}.txt")
    if supplied.exists():
        size = path.write_bytes(_cut(supplied.read_text("utf-8"), sized(megabytes * 10**6)))
        return path, f"{size / 1e6:.0f} MB"
    conllu = "".join(file.read_text("utf-8") for file in treebank)
    sentences = re.findall(r"^# text = (.*)", conllu, re.MULTILINE)
    text = "".join(" ".join(some) + "\n\n" for some in batched(sentences, 5, strict=False))
    return write_repeated(path, text, megabytes), f"{megabytes} MB that repeats"


def write_repeated(path: Path, text: str, megabytes: int) -> Path:
    """Where the text has to repeat, each copy has some words replaced by new ones."""
    draw, left, copy = random.Random(0), sized(megabytes * 10**6), text
    original = text.split(" ")
    with path.open("wb") as stream:
        while (left := left - stream.write(_cut(copy, left))) > 3:
            chunks = original.copy()
            for place in draw.sample(range(len(chunks)), int(NOVEL_SHARE * len(chunks))):
                chunks[place] = "".join(draw.choices("aeioubdklmnprst", k=4)) + chunks[place]
            copy = " ".join(chunks)
    return path


def _cut(text: str, size: int) -> bytes:
    """At most `size` bytes, of whole characters."""
    return text.encode()[:size].decode(errors="ignore").encode()


@cache
def _scratch_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory()
