"""Untagged English of many kinds, for checks that need no gold labels."""

from collections import defaultdict
from itertools import chain

from scripts.open_text import informal, modern
from tagger.corpora.named import nltk_folder
from tagger.corpora.reading import tagged_batches
from tagger.evaluation.untokenised import raw_text

CHARACTERS_A_COLLECTION = 1_200_000


def nltk_texts(corpus: str, pattern: str = "*.txt") -> list[str]:
    return [path.read_text("latin-1") for path in sorted(nltk_folder(corpus).glob(pattern))]


def books() -> list[str]:
    """Novels, verse, plays and the King James Bible."""
    return nltk_texts("gutenberg")


def news_and_speeches() -> list[str]:
    return ["\n\n".join(nltk_texts("treebank", "raw/wsj_*")), *nltk_texts("state_union")]


def web() -> list[str]:
    """Blogs, e-mail, newsgroups, questions and reviews."""
    return [raw_text(tagged_batches(["ewt:train", "ewt:dev"], "xpos"))]


KINDS = {"Books": books, "News and speeches": news_and_speeches, "Web": web}


def every_kind() -> list[str]:
    """Those above, and the start of each collection of the English model's open text."""
    collections = defaultdict[str, str](str)
    for document in chain(modern.documents(), informal.documents()):
        name = document.name.partition("/")[0]
        collections[name] += document.text[: CHARACTERS_A_COLLECTION - len(collections[name])]
    return [text for read in KINDS.values() for text in read()] + [*collections.values()]
