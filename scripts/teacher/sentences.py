"""Splitting documents into the sentences that the teacher may be given."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import tagger
from scripts.held_out import HeldOut, fingerprint
from scripts.older_english import modernised
from scripts.open_text.books import COLLECTIONS
from scripts.open_text.document import Document

LONGEST_SENTENCE = 84  # Words. It keeps every sentence within the teacher's reach.


class Sentence(NamedTuple):
    document: str
    tokens: list[tagger.Token]  # With the built-in model's tags and confidence.

    @property
    def collection(self) -> str:
        return self.document.partition("/")[0]

    @property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens]

    @property
    def for_teacher(self) -> tuple[str, ...]:
        """Its words, in modern spelling if it is from a book."""
        return tuple(modernised(self.words) if self.collection in COLLECTIONS else self.words)


def sentences(documents: Iterable[Document], held_out: HeldOut) -> Iterator[Sentence]:
    model = tagger.load()
    for document in documents:
        found = [Sentence(document.name, tokens) for tokens in _cut(document, model)]
        keys = [fingerprint(sentence.words) for sentence in found]
        # The rest of such a document may be in a part of that corpus that we do not have.
        # A book is only quoted there.
        is_article = not document.by_line and document.name.partition("/")[0] not in COLLECTIONS
        if is_article and held_out.shares_a_source_with(keys):
            print(f"{document.name} is left out: it overlaps a held-out corpus")
            continue
        for sentence, key in zip(found, keys, strict=True):
            whole = "\ufffd" not in "".join(sentence.words)
            if whole and len(sentence.tokens) <= LONGEST_SENTENCE and not held_out.has(key):
                yield sentence


def _cut(document: Document, model: tagger.Tagger) -> Iterator[list[tagger.Token]]:
    if not document.by_line:
        yield from model.tag_text(document.text, confidence=True)
        return
    for line in re.finditer(r"\S.*", document.text):
        yield [
            token._replace(start=token.start + line.start(), end=token.end + line.start())
            for tokens in model.tag_text(line[0], confidence=True)
            for token in tokens
        ]
