"""WordNet's word lists and irregular forms, and the regular spellings of English endings."""

import re
from collections import Counter
from functools import cache

from tagger.corpora.named import nltk_folder

WORD_CLASSES = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj", "ADV": "adv"}
PLAIN_WORD = re.compile(r"[A-Za-z][a-z]+")
_SHORT_VOWEL = re.compile(r"(?:[^aeiou]|qu|^)[aeiou][^aeiouwxy]$")
_ONE_SYLLABLE = re.compile(r"(?:[^aeiouy]*|s?qu)[aeiou][^aeiou]")


@cache
def senses(word_class: str) -> Counter[str]:
    """The plain words of a class, each with how many senses it has."""
    rows = map(str.split, _lines(f"data.{WORD_CLASSES[word_class]}"))
    words = (word for fields in rows for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2])
    return Counter(filter(PLAIN_WORD.fullmatch, (word.partition("(")[0] for word in words)))


@cache
def irregular_forms(word_class: str) -> list[tuple[str, str]]:
    """Each with its lemma."""
    rows = map(str.split, _lines(f"{WORD_CLASSES[word_class]}.exc"))
    return [
        (form, lemma)
        for form, lemma, *_ in rows
        if PLAIN_WORD.fullmatch(form) and lemma.islower() and lemma in senses(word_class)
    ]


def with_s(lemma: str) -> str:
    if re.search(r"[^aeiou]y$", lemma):
        return f"{lemma[:-1]}ies"
    return f"{lemma}es" if re.search(r"(?:[sxz]|[cs]h)$", lemma) else f"{lemma}s"


def with_ending(lemma: str, ending: str) -> list[str]:
    """The ways to spell an ending that begins with a vowel, such as *ed*, *eth* or *ing*."""
    if ending == "ing" and lemma.endswith(("ee", "ie", "oe", "ye")):
        return [re.sub("ie$", "y", lemma) + ending]
    if lemma.endswith("e"):
        return [lemma[:-1] + ending]
    if ending != "ing" and re.search(r"[^aeiou]y$", lemma):
        return [f"{lemma[:-1]}i{ending}"]
    if not _SHORT_VOWEL.search(lemma):
        return [lemma + ending]
    # A longer word doubles its last letter or not by its stress, which spelling does not show.
    doubled = [lemma + lemma[-1] + ending]
    return doubled if _ONE_SYLLABLE.fullmatch(lemma) else [lemma + ending, *doubled]


def _lines(name: str) -> list[str]:
    """Without the licence, which is indented."""
    lines = (nltk_folder("wordnet") / name).read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith(" ")]
