"""Recognising a sentence that also occurs in a dev or test set."""

from collections.abc import Iterable

from tagger.corpora.reading import tagged_sentences

# In letters. Anything shorter turns up in unrelated text by chance.
SHORTEST_PHRASE = 14
SHORTEST_QUOTATION = 60


def fingerprint(words: Iterable[str]) -> str:
    """The same however the sentence is tokenised, cased or punctuated."""
    text = "".join(word for word in words if not word.startswith(("-L", "-R"))).lower()
    return "".join(filter(str.isalnum, text)) or text


def fingerprints(corpora: Iterable[str]) -> set[str]:
    return {fingerprint(word for word, _ in sentence) for sentence in tagged_sentences(corpora)}


class HeldOut:
    """What must not be learnt: corpora, and examples that a longer sentence may hold."""

    def __init__(self, corpora: Iterable[str], examples: Iterable[str]) -> None:
        of_examples = {fingerprint([example]) for example in examples}
        self.sentences = fingerprints(corpora) | of_examples
        self.phrases = [phrase for phrase in of_examples if len(phrase) >= SHORTEST_PHRASE]

    def has(self, key: str) -> bool:
        return key in self.sentences or any(phrase in key for phrase in self.phrases)

    def shares_a_source_with(self, keys: Iterable[str]) -> bool:
        return any(len(key) >= SHORTEST_QUOTATION and key in self.sentences for key in keys)
