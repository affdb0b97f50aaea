"""Checks of English output that need no gold labels: python -m scripts.raw_checks [FILE...]

Each finds its cases in the text by a pattern, and judges them by WordNet or by Brown,
so none depends on the tokeniser's rules.
"""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import tagger
from scripts import raw_text, wordnet

PRONOUNS = "I|you|he|she|it|we|they|who|that|there"
FREQUENT = 20  # Uses in the Brown Corpus.
# These are in the dictionary, but treebanks make two words of each.
TWO_WORDS = frozenset(["cannot", "gonna", "gotta", "wanna"])
NO_VERBS = re.compile(r"teeth|\w+tieth")


class Tagged(NamedTuple):
    text: str
    words: list[tagger.Token]


class Score(NamedTuple):
    cases: int
    misses: Counter[str]

    @property
    def share(self) -> float:
        return 1 - self.misses.total() / self.cases


Check = Callable[[Tagged], Iterator[tuple[str, bool]]]  # Each case, and whether it is right.


def split_off(pattern: str, tagged: Tagged) -> Iterator[tuple[str, bool]]:
    """Whether the pattern's group is a word by itself."""
    spans = {(word.start, word.end) for word in tagged.words}
    for match in re.finditer(rf"(?i)(?<![\w@/])(?:{pattern})(?![\w'’])", tagged.text):
        yield match[0], match.span(1) in spans


def kept_whole(tagged: Tagged) -> Iterator[tuple[str, bool]]:
    """Whether a frequent word has no token begin inside it."""
    starts = {word.start for word in tagged.words}
    for match in re.finditer(r"(?<![\w'’])[A-Za-z]+(?![\w'’])", tagged.text):
        if match[0].lower() in _frequent_words():
            yield match[0], starts.isdisjoint(range(match.start() + 1, match.end()))


def real_lemmas(tagged: Tagged) -> Iterator[tuple[str, bool]]:
    """Whether a lemma that is not just its word is in WordNet or Brown, or in the text itself."""
    in_text = {word.text.lower() for word in tagged.words}
    for word in tagged.words:
        lemma = (word.lemma or "").lower()
        if lemma.isalpha() and lemma != word.text.lower():
            yield f"{word.text}/{word.tag} {word.lemma}", lemma in _words() or lemma in in_text


def modern_lemmas(tagged: Tagged) -> Iterator[tuple[str, bool]]:
    """Whether a word in *-eth* is tagged as a verb, and has one of its stem for its lemma."""
    for word in tagged.words:
        if re.fullmatch(r"[a-z]{2,}eth", word.text) and not NO_VERBS.fullmatch(word.text):
            stem = word.text[:-3]
            stems = stem, f"{stem}e", re.sub("i$", "y", stem), re.sub(r"(.)\1$", r"\1", stem)
            is_verb = word.tag == "VBZ" and (word.lemma or "") in wordnet.senses("VERB")
            yield f"{word.text}/{word.tag} {word.lemma}", is_verb and word.lemma in stems


CHECKS: dict[str, Check] = {
    "Pronoun + *'d* is split": partial(split_off, rf"(?:{PRONOUNS})(['’]d)"),
    "*'s* is split": partial(split_off, r"[a-z]+(['’]s)"),
    "Other clitics are split": partial(
        split_off, rf"(?:(?:{PRONOUNS})(?=['’])|[a-z]{{2,}}(?=n['’]t))(n['’]t|['’](?:re|ve|ll|m))"
    ),
    "A frequent word is not cut up": kept_whole,
    "A changed lemma is a word": real_lemmas,
    "A verb in *-eth* has its modern lemma": modern_lemmas,
}


def tag_all(model: tagger.Tagger, texts: Iterable[str]) -> list[Tagged]:
    return [
        Tagged(text, [word for sentence in model.tag_text(text, lemmas=True) for word in sentence])
        for text in texts
    ]


def score(check: Check, texts: Iterable[Tagged]) -> Score:
    outcomes = Counter(outcome for tagged in texts for outcome in check(tagged))
    misses = Counter({case: times for (case, right), times in outcomes.items() if not right})
    return Score(outcomes.total(), misses)


@cache
def _brown() -> Counter[str]:
    return Counter(word.lower() for sentence in tagger.read_corpus("brown") for word, _ in sentence)


@cache
def _frequent_words() -> set[str]:
    return {word for word, uses in _brown().items() if uses >= FREQUENT} - TWO_WORDS


@cache
def _words() -> set[str]:
    listed = (
        word.lower() for word_class in wordnet.WORD_CLASSES for word in wordnet.senses(word_class)
    )
    return {*listed, *_brown()}


def main(files: list[str]) -> None:
    """Print each check's commonest misses."""
    model = tagger.load()
    given = {name: [Path(name).read_text("utf-8")] for name in files}
    for kind, texts in (given or {name: read() for name, read in raw_text.KINDS.items()}).items():
        tagged = tag_all(model, texts)
        for name, check in CHECKS.items():
            if (found := score(check, tagged)).cases:
                misses = ", ".join(
                    f"{case} ×{times}" for case, times in found.misses.most_common(20)
                )
                print(f"{kind}: {name}: {found.share:.2%} of {found.cases:,}. {misses}")


if __name__ == "__main__":
    main(sys.argv[1:])
