"""The text that comes from NLTK's data: MASC, speeches and WordNet's examples."""

import re
from collections.abc import Iterator

from scripts.open_text.document import Document, read
from tagger.corpora.named import nltk_folder

GLOSSES_PER_DOCUMENT = 2_000


def documents() -> Iterator[Document]:
    for path in sorted(nltk_folder("masc_tagged").glob("*/*.txt")):
        if not path.name.startswith("wsj_"):  # These articles are in the Penn Treebank.
            # MASC's tags are automatic, and follow other conventions.
            yield Document(f"masc/{path.stem}", re.sub(r"_[^\s_]+(?!\S)", "", read(path)), True)
    for path in sorted(nltk_folder("state_union").glob("*.txt")):
        yield Document(f"speeches/{path.stem}", read(path).replace("\n", "\n\n"))
    yield from _wordnet()


def _wordnet() -> Iterator[Document]:
    """Short, but they use a far wider vocabulary than the same amount of any other text."""
    for kind in ("noun", "verb", "adj", "adv"):
        lines = read(nltk_folder("wordnet") / f"data.{kind}").splitlines()
        glosses = [line.partition(" | ")[2].strip() for line in lines if line[0] != " "]
        for part in range(0, len(glosses), GLOSSES_PER_DOCUMENT):
            some = glosses[part : part + GLOSSES_PER_DOCUMENT]
            examples = [example for gloss in some for example in re.findall('"([^"]+)"', gloss)]
            yield Document(f"examples/{kind}-{part}", "\n".join(examples), True)
