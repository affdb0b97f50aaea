"""Books in the public domain: older English, and novels."""

import re
from collections.abc import Iterator

from scripts.open_text import modern, readers
from scripts.open_text.document import Document, joined
from scripts.open_text.modern import Source
from tagger.corpora.named import nltk_folder

# Of NLTK's Gutenberg books. Its Shakespeare has the spelling of 1623, which few users bring.
GUTENBERG = {
    "scripture": ["bible-kjv"],
    "verse": ["blake-poems", "milton-paradise", "whitman-leaves"],
    "novels": [
        *("austen-emma", "austen-persuasion", "bryant-stories", "carroll-alice"),
        *("chesterton-brown", "edgeworth-parents", "melville-moby_dick"),
    ],
}
SOURCES = [
    Source(
        "drama",
        "karpathy/char-rnn",
        "6f9487a6fe5b420b7ca9afb0d7c078e37c1d1b4e",
        ["data/tinyshakespeare/input.txt"],
        readers.speeches,
    ),
    Source(
        "allegory",
        "standardebooks/john-bunyan_the-pilgrims-progress",
        "5910640b49edd6d4a58de49446381b46cb33926f",
        ["src/epub/text/part-*.xhtml"],
        readers.book_paragraphs,
    ),
]
COLLECTIONS = frozenset([*GUTENBERG, *(source.collection for source in SOURCES)])
_VERSE_NUMBER = re.compile(r"\d+:\d+ ?")


def documents() -> Iterator[Document]:
    for collection, names in GUTENBERG.items():
        for name in names:
            paragraphs = readers.wrapped(nltk_folder("gutenberg") / f"{name}.txt")
            text = joined(_VERSE_NUMBER.sub("", paragraph) for paragraph in paragraphs)
            yield Document(f"{collection}/{name}", text)
    yield from modern.documents(SOURCES)
