"""Labelled sentences with one word normalised, for spellings that the open text seldom has."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from scripts import wordnet
from scripts.older_english import IRREGULAR
from tagger.corpora.reading import TaggedSentence
from tagger.model.states import Tag
from tagger.tokenise.word_lists import in_each_case

CONTRACTED_SENTENCES, SENTENCES_WITH_HANDLES, SENTENCES_WITH_THOU = 1_000, 600, 300
BORROWED_COUNT, RAREST_BORROWED = 4.0, 0.05
RARE_PLURAL = 6  # Uses.
HANDLE_TAG = ("ADD", "PROPN")  # As in EWT.
# By the modern word and its case.
_SECOND_PERSON = {
    ("you", "Case=Nom"): "thou",
    ("you", "Case=Acc"): "thee",
    ("your", "Case=Gen"): "thy",
    ("yours", "Person=2"): "thine",
    ("yourself", "Case=Acc"): "thyself",
}


def respelt_sentences(labelled: Sequence[TaggedSentence]) -> list[TaggedSentence]:
    return with_had_contracted(labelled) + with_plural_first(labelled) + with_handles(labelled)


def with_had_contracted(labelled: Sequence[TaggedSentence]) -> list[TaggedSentence]:
    """*'d* is mostly *would*, so there are too few examples of it as *had*."""
    found = [
        [*sentence[:place], ("'d", tag), *sentence[place + 1 :]]
        for sentence in labelled
        for place, (word, tag) in enumerate(sentence)
        if (word, tag) == ("had", ("VBD", "AUX")) and place and sentence[place - 1][1][0] == "PRP"
    ]
    return random.Random(0).sample(found, min(CONTRACTED_SENTENCES, len(found)))


def with_plural_first(labelled: Sequence[TaggedSentence]) -> list[TaggedSentence]:
    """Clauses from their subject on. Otherwise nearly every rare word with a capital is a name."""
    uses = Counter(word.lower() for sentence in labelled for word, _ in sentence)
    return [
        [(word.title(), tag), *sentence[place + 1 : place + 4]]
        for sentence in labelled
        for place, (word, tag) in enumerate(sentence[:-3])
        if tag[0] == "NNS" and word.isalpha() and word.islower() and uses[word] <= RARE_PLURAL
        if sentence[place + 1][1][0] in ("VBD", "VBP", "MD")
    ]


def with_handles(labelled: Sequence[TaggedSentence]) -> list[TaggedSentence]:
    """A name such as @otters or #otters may end as any word does, and is still a name."""
    draw, found = random.Random(0), []
    words = sorted({word for sentence in labelled for word, _ in sentence if word.isalpha()})
    for sentence in draw.sample(labelled, len(labelled)):
        names = [place for place, (_, tag) in enumerate(sentence) if tag[1] == "PROPN"]
        if len(names) == 1 and len(sentence) < 12:
            handle = "".join(map(draw.choice, ("@#", words, ["", "", "_", "00"], words)))
            found.append([*sentence[: names[0]], (handle, HANDLE_TAG), *sentence[names[0] + 1 :]])
    return found[:SENTENCES_WITH_HANDLES]


def with_thou(gold: Iterable[TaggedSentence]) -> list[TaggedSentence]:
    """For the features of *thee* and its like. The tags are (XPOS, UPOS, features)."""
    found = defaultdict[str, list[TaggedSentence]](list)
    for sentence in gold:
        older = [*_in_second_person_singular(sentence)]
        for word in {word for word, _ in older} & {*_SECOND_PERSON.values()}:
            found[word].append(older)
    most = SENTENCES_WITH_THOU // len(_SECOND_PERSON)
    return [sentence for word in sorted(found) for sentence in found[word][:most]]


def _in_second_person_singular(sentence: TaggedSentence) -> Iterator[tuple[str, Tag]]:
    for word, (xpos, upos, feats) in sentence:
        features = feats.split("|")
        if older := _SECOND_PERSON.get((word.lower(), features[0])):
            kept = [feature for feature in features if not feature.startswith("Number=")]
            word, feats = older, "|".join(sorted([*kept, "Number=Sing", "Style=Arch"]))
        yield word, (xpos, upos, feats)


def borrowed_tags(labelled: Sequence[TaggedSentence]) -> dict[tuple[str, Tag], float]:
    """Counts for irregular forms, which have no ending for the guesser to go by.

    An older form borrows the tags of its modern word, and "Geese" those of "geese".
    """
    tags = defaultdict[str, Counter[Tag]](Counter)
    for (word, tag), times in Counter(chain.from_iterable(labelled)).items():
        tags[word][tag] = times
    lenders = {
        form.title(): form
        for word_class in ("NOUN", "VERB")
        for form, _ in wordnet.irregular_forms(word_class)
        if form.title() not in tags and not form.endswith(("s", "ed", "ing"))
    }
    for word, older in IRREGULAR.items():
        lenders |= dict.fromkeys(in_each_case(word)[:2], older.modern)
    return {
        (word, tag): BORROWED_COUNT * times / tags[lender].total()
        for word, lender in lenders.items()
        for tag, times in tags[lender].items()
        if times > max(1, RAREST_BORROWED * tags[lender].total())
    }
