"""The tokens that the built-in model splits, or keeps whole, by rule."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from scripts.open_text import books
from tagger.corpora.reading import TaggedSentence

# Spelt with no apostrophe, these are no words.
UNMARKED = {
    "nt": "do does did is are was were have has had could would should must ai",
    "ve": "i you we they could would should",
    "re": "you they",
    "ll": "you they it that",
    "d": "you they",
    "s": "he she that there here what where",
    "m": "i",
}
CONTRACTIONS = [
    *(f"{host} {clitic}" for clitic, hosts in UNMARKED.items() for host in hosts.split()),
    *("lem me", "gim me", "out ta", "lot ta", "a lot", "y' all", "d' you", "d' ye"),
    # A word processor takes the apostrophe for a quotation mark, and turns it round.
    *(f"{mark}t {verb}" for mark in "'‘" for verb in "is was were will would".split()),
    *(f"'t {verb} n't" for verb in "is was were wo would ai".split()),
    *(f"{host} 't" for host in "is was do on in to for of upon".split()),
    *(f"thou '{verb}" for verb in "rt lt st dst".split()),
    *"'em 'til 'cause 'bout 'n' 'twixt 'tween 'gainst 'mongst 'neath 'midst th' o' wi' ol'".split(),
    *"to-day to-night to-morrow".split(),
]


class LookAlike(NamedTuple):
    """A contraction that is a word if its apostrophe is left out."""

    tags: tuple[str, ...]  # Of the words after it that may show it to be the contraction.
    fewest_uses: int  # Of such a word after the contraction. It is more for a commoner look-alike.


LOOK_ALIKES = {
    ("it", "'s"): LookAlike(("DET", "ADP", "PRON", "AUX", "PART", "ADV", "VERB"), 30),
    ("let", "'s"): LookAlike(("VERB",), 10),
    ("ca", "n't"): LookAlike(("VERB", "AUX", "ADV"), 2),
    ("wo", "n't"): LookAlike(("VERB", "AUX", "ADV"), 2),
}
UNEDITED = ("masc", "comments", "reviews", "queries", "questions", "requests")  # They mix the two.
LEAST_ODDS = 60  # Few writers leave the apostrophe out, so the contraction must be far commoner.


def contractions(collections: Mapping[str, list[TaggedSentence]]) -> list[str]:
    """Beyond those of every English model, in the form that `Expander` takes."""
    return [*CONTRACTIONS, *_look_alikes(collections)]


def _look_alikes(collections: Mapping[str, list[TaggedSentence]]) -> Iterator[str]:
    """With each word that often follows the contraction, and hardly ever the word: "its a", say."""
    after_word, after_contraction = Counter[tuple[str, str]](), Counter[tuple[str, str, str]]()
    spellings = {"".join(words).replace("'", "") for words in LOOK_ALIKES}
    for book in books.documents():  # Far more of them is at hand than was labelled.
        after_word.update(re.findall(rf"\b({'|'.join(spellings)}) (\w+)", book.text.lower()))
    for name, sentences in collections.items():
        for sentence in sentences:
            words = ["", *(word.lower().replace("’", "'") for word, _ in sentence)]
            for place, (_, (_, upos)) in enumerate(sentence[1:]):
                host, last, word = words[place : place + 3]
                if last in spellings and name not in (*UNEDITED, *books.COLLECTIONS):
                    after_word[last, word] += 1
                elif (host, last) in LOOK_ALIKES and upos in LOOK_ALIKES[host, last].tags:
                    after_contraction[host, last, word] += word.isalpha()
    for (host, clitic, word), times in after_contraction.items():
        unmarked = clitic.replace("'", "")
        as_word = after_word[host + unmarked, word]
        if times >= max(LOOK_ALIKES[host, clitic].fewest_uses, LEAST_ODDS * as_word):
            yield f"{host} {unmarked}|{word}"
