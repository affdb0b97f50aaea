"""List the commonest differences between two builds: python -m scripts.differences REVISION

Gold test sets are too small to show a fault that touches one word in a thousand. This tags
millions of tokens of raw text with the checkout and with a git revision, for a person to read.
"""

import pickle
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import click

from scripts.raw_text import every_kind

CHECKOUT = Path(__file__).parents[1]
CONTEXT = 35  # Characters on each side.
# This runs inside the other build, so it keeps to what every release's `Tagger` has.
TAG_TEXTS = """
import inspect, pickle, sys, tagger
model = tagger.load(*sys.argv[1:])
options = {"lemmas": True} if "lemmas" in inspect.signature(model.tag_text).parameters else {}
for text in pickle.load(sys.stdin.buffer):
    words = [
        (word.start, word.end, word.text, word.tag, getattr(word, "lemma", None), not place)
        for sentence in model.tag_text(text, **options)
        for place, word in enumerate(sentence)
    ]
    pickle.dump(words, sys.stdout.buffer)
"""


class Word(NamedTuple):
    start: int
    end: int
    text: str
    tag: str
    lemma: str | None  # None from a build that has no lemmas.
    begins_sentence: bool


class Difference(NamedTuple):
    layer: str
    old: str
    new: str


def tagged(folder: Path, texts_file: Path, model: Path | None) -> Iterator[list[Word]]:
    """The words of each text, by the package in `folder`."""
    command = [sys.executable, "-c", TAG_TEXTS, *([str(model.absolute())] if model else [])]
    with (
        texts_file.open("rb") as texts,
        subprocess.Popen(command, cwd=folder, stdin=texts, stdout=subprocess.PIPE) as build,
    ):
        assert build.stdout is not None
        while build.stdout.peek(1):  # type: ignore[attr-defined]
            yield [*map(Word._make, pickle.load(build.stdout))]
    if build.returncode:
        raise click.ClickException(f"the build in {folder} failed")


def aligned(old: Sequence[Word], new: Sequence[Word]) -> Iterator[tuple[list[Word], list[Word]]]:
    """The shortest runs of words that cover the same characters in both."""
    merged = sorted([(word, 0) for word in old] + [(word, 1) for word in new], key=_start)
    runs: tuple[list[Word], list[Word]] = [], []
    end = 0
    for word, side in merged:
        if word.start >= end and any(runs):
            yield runs
            runs = [], []
        runs[side].append(word)
        end = max(end, word.end)
    if any(runs):
        yield runs


def _start(pair: tuple[Word, int]) -> int:
    return pair[0].start


def differences(old: Sequence[Word], new: Sequence[Word]) -> Iterator[tuple[Difference, int]]:
    """Each with its place in the text. A lemma is compared only where the tags agree."""
    previous = ""
    for before, after in aligned(old, new):
        if not (before and after):
            continue
        place = after[0].start
        texts = [" ".join(word.text for word in side) for side in (before, after)]
        if before[0].begins_sentence != after[0].begins_sentence:
            marks = (" | " if side[0].begins_sentence else " " for side in (before, after))
            ends = [f"{previous}{mark}{_shape(after[0].text)}" for mark in marks]
            yield Difference("sentence ends", *ends), place
        previous = re.sub(r"\d+", "0", after[-1].text)
        if texts[0] != texts[1]:
            yield Difference("tokens", *texts), place
            continue
        for one, other in zip(before, after, strict=False):
            if one.tag != other.tag:
                yield Difference("tags", f"{one.text}/{one.tag}", other.tag), place
            elif one.lemma and other.lemma and one.lemma != other.lemma:
                yield Difference("lemmas", f"{one.text}/{one.tag} {one.lemma}", other.lemma), place


def _shape(word: str) -> str:
    """Sentence ends are grouped by the kind of word that follows, or few would be alike."""
    first = word[0]
    return "A" if first.isupper() else "a" if first.islower() else "0" if first.isdigit() else first


@click.command(help=__doc__)
@click.argument("revision")
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--top", default=200, show_default=True, help="Differences to list in each layer.")
@click.option("--model", type=click.Path(exists=True, path_type=Path), help="For the checkout.")
def main(revision: str, files: tuple[Path, ...], top: int, model: Path | None) -> None:
    texts = [path.read_text("utf-8") for path in files] or every_kind()
    counts, contexts, tokens = Counter[Difference](), dict[Difference, str](), 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for command in (
            ["git", "-C", str(CHECKOUT), "archive", "-o", f"{name}/old.tar", revision, "tagger"],
            ["tar", "-C", name, "-xf", f"{name}/old.tar"],
        ):
            subprocess.run(command, check=True)
        texts_file = folder / "texts.pickle"
        texts_file.write_bytes(pickle.dumps(texts))
        builds = tagged(folder, texts_file, None), tagged(CHECKOUT, texts_file, model)
        for text, old, new in zip(texts, *builds, strict=True):
            tokens += len(new)
            for difference, place in differences(old, new):
                counts[difference] += 1
                around = text[max(place - CONTEXT, 0) : place + CONTEXT]
                contexts.setdefault(difference, " ".join(around.split()))
    print(f"{tokens:,} tokens")
    ranked = sorted(counts, key=lambda difference: (difference.layer, -counts[difference]))
    for layer, group in groupby(ranked, key=lambda difference: difference.layer):
        found = list(group)
        print(f"\n## {layer}: {sum(map(counts.__getitem__, found)):,}\n")
        for difference in found[:top]:
            _, old_text, new_text = difference
            print(f"{counts[difference]}\t{old_text} -> {new_text}\t{contexts[difference]}")


if __name__ == "__main__":
    main()
