"""The teacher's labels, kept apart from the text: checksums, offsets and tags."""

import hashlib
import json
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scripts.open_text import books, classic, informal, modern
from scripts.open_text.document import Document
from tagger.corpora.reading import TaggedSentence as TaggedSentence
from tagger.runtime.arrays import Ints, offsets
from tagger.runtime.files import writing
from tagger.storage.packing import by_planes, from_planes
from tagger.text.batching import split

CORPORA = Path(__file__).parents[1] / "corpora"


class Archive(NamedTuple):
    path: Path
    documents: Callable[[], Iterator[Document]]


ARCHIVES = {
    "classic": Archive(CORPORA / "model_labelled_english.zip", classic.documents),
    "modern": Archive(CORPORA / "model_labelled_english_modern.zip", modern.documents),
    "books": Archive(CORPORA / "model_labelled_english_books.zip", books.documents),
    "informal": Archive(CORPORA / "model_labelled_english_informal.zip", informal.documents),
}


class Labels(NamedTuple):
    gaps: Ints  # Characters between a token and the one before.
    lengths: Ints
    tags: Ints
    sentence_lengths: Ints

    @classmethod
    def of(cls, starts: Ints, ends: Ints, tags: Ints, sentence_lengths: Ints) -> Labels:
        return cls(starts - np.append(0, ends)[:-1], ends - starts, tags, sentence_lengths)

    def spans(self) -> tuple[Ints, Ints]:
        ends = np.cumsum(self.gaps + self.lengths, dtype=np.int64)
        return ends - self.lengths, ends


def checksum(document: Document) -> str:
    return hashlib.sha256(document.text.encode()).hexdigest()


def write_labels(
    output: Path, labelled: list[tuple[Document, Labels]], tags: list[list[str]]
) -> None:
    index = [
        [document.name, checksum(document), len(labels.sentence_lengths)]
        for document, labels in labelled
    ]
    members = {"index.json": json.dumps({"tags": tags, "documents": index}).encode()}
    for name in Labels._fields:
        column = np.concatenate([getattr(labels, name) for _, labels in labelled])
        members[name] = by_planes(column.astype("<u4"))
    with writing(output) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_LZMA)


def read_labels() -> Iterator[tuple[str, list[TaggedSentence]]]:
    """Each document's name, and its sentences with model-labelled (XPOS, UPOS) pairs."""
    for archive in ARCHIVES.values():
        yield from read_archive(archive)
    yield "written/everyday", written_sentences()


def written_sentences() -> list[TaggedSentence]:
    """Model-written for this project, so they are stored whole, as word/XPOS/UPOS."""
    lines = (CORPORA / "model_written_english.txt").read_text("utf-8").splitlines()
    rows = ([token.rsplit("/", 2) for token in line.split()] for line in lines)
    return [[(word, (xpos, upos)) for word, xpos, upos in row] for row in rows]


def read_archive(source: Archive) -> Iterator[tuple[str, list[TaggedSentence]]]:
    with zipfile.ZipFile(source.path) as archive:
        index = json.loads(archive.read("index.json"))
        labels = Labels(*(from_planes(archive.read(name), "<u4") for name in Labels._fields))
    tags = [tuple(tag) for tag in index["tags"]]
    texts = {document.name: document for document in source.documents()}
    bounds, sentence = offsets(labels.sentence_lengths), 0
    for name, expected, sentences in index["documents"]:
        if name not in texts or checksum(texts[name]) != expected:
            raise SystemExit(f"{name} is not the text that was labelled; fetch the corpus again")
        edges = bounds[sentence : sentence + sentences + 1]
        part = Labels(*(column[edges[0] : edges[-1]] for column in labels))
        rows = zip(*(column.tolist() for column in (*part.spans(), part.tags)), strict=True)
        pairs = [(texts[name].text[start:end], tags[tag]) for start, end, tag in rows]
        yield name, list(filter(None, split(pairs, edges - edges[0])))
        sentence += sentences
