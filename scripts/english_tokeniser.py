"""The built-in tokeniser's training text: EWT train, and templates set in its sentences."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from scripts.english_contractions import contractions
from scripts.english_templates import LISTS, NOTES, OPENINGS, TEMPLATES, Template
from scripts.held_out import fingerprint, fingerprints
from tagger.corpora.reading import TaggedSentence, tagged_batches
from tagger.model.settings import Pruning
from tagger.runtime.arrays import offsets
from tagger.tagsets import UPOS
from tagger.text.batching import split
from tagger.text.english import english_words
from tagger.text.strings import Strings
from tagger.text.tokens import Tokens
from tagger.tokenise import model
from tagger.tokenise.boundary_classifier import Thresholds
from tagger.tokenise.training import BoundaryCounter
from tagger.tokenise.word_lists import WordLists

# Tuned on EWT dev and GUM dev, for a small file and few candidates.
SETTINGS = replace(
    model.SETTINGS,
    temperature=1.5,
    least_count=1.5,
    pruning=Pruning(0.005, 10, 0.02, 0.001),
    coarse_ratio=0.002,  # Few boundaries are rescored, so there is little time to save.
)
# EWT leaves out more stops than most English does.
THRESHOLDS = Thresholds(sure_share=0.87, stopless=0.2)
LONGEST_SETTING = 14  # Words, in a sentence that a template is set in.
CONSONANTS = "bcdfghjklmnpqrstvwxz"


class Word(NamedTuple):
    text: str
    tag: str
    joined: bool = False  # To the word before, in one token.
    spaced: bool = True


Sentence = list[Word]
Paragraph = list[Sentence]


def english_counter(collections: Mapping[str, list[TaggedSentence]]) -> BoundaryCounter:
    """`collections` are the open text, with (XPOS, UPOS) tags."""
    held_out = fingerprints(["ewt:dev", "ewt:test"])
    dictionary = _dictionary(chain.from_iterable(collections.values()))
    gold = _with_words_as_typed(_without(held_out, _gold_paragraphs()))
    templates = _without(held_out, Augmenter([*chain.from_iterable(gold)], dictionary).paragraphs())
    lists = WordLists(english_words(), {"contractions": contractions(collections)})
    counter = BoundaryCounter(settings=SETTINGS, thresholds=THRESHOLDS, lists=lists)
    _count(counter, gold + templates)
    return counter


def _dictionary(labelled: Iterable[TaggedSentence]) -> set[str]:
    """The words that the open text often has, in lower case."""
    uses = Counter(word for sentence in labelled for word, _ in sentence)
    return {
        word for word, times in uses.items() if times >= 5 and word.isalpha() and word.islower()
    }


def _gold_paragraphs() -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for batch in tagged_batches(["ewt:train"], "upos"):
        firsts_begin = np.isin(batch.bounds[:-1], batch.paragraphs)
        columns = batch.words, batch.given["upos"], batch.joined, batch.spaced
        words = [*map(Word, *(column.tolist() for column in columns), strict=True)]
        for sentence, begins in zip(split(words, batch.bounds), firsts_begin, strict=True):
            if begins:
                paragraphs.append([])
            paragraphs[-1].append(sentence)
    return paragraphs


def _without(held_out: set[str], paragraphs: Iterable[Paragraph]) -> list[Paragraph]:
    kept = (
        [
            sentence
            for sentence in paragraph
            if fingerprint(word.text for word in sentence) not in held_out
        ]
        for paragraph in paragraphs
    )
    return [*filter(None, kept)]


def _with_words_as_typed(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """EWT splits "cats" into "cat s" where that was what was meant, and a few codes such as "EB3".

    The model learns to split no run of letters. That is left to the rule for contractions.
    """
    for sentence in chain.from_iterable(paragraphs):
        for place in range(len(sentence) - 1, 0, -1):
            first, second = sentence[place - 1 : place + 1]
            whole = first.text + second.text
            is_code = first.text[-1].isalpha() and second.text[0].isdigit()
            if (second.joined or not first.spaced) and (whole.isalpha() or is_code):
                sentence[place - 1 : place + 1] = [first._replace(text=whole, spaced=second.spaced)]
    return paragraphs


def _count(counter: BoundaryCounter, paragraphs: Sequence[Paragraph]) -> None:
    sentences = [*chain.from_iterable(paragraphs)]
    texts, tags, joined, spaced = zip(*chain.from_iterable(sentences), strict=True)
    words, bounds = Strings.of(texts), offsets([*map(len, sentences)])
    begins = np.array([not place for paragraph in paragraphs for place in range(len(paragraph))])
    tokens = Tokens.written_out(words, bounds, np.array(joined), np.array(spaced), begins)
    counter.add(words, bounds, Strings.of(tags), tokens, 1.0)


class Augmenter:
    """Data augmentation: it sets each template in short, well-edited sentences.

    Each template has a separate seed, so that a change to one leaves the others as they were.
    """

    def __init__(self, sentences: Sequence[Sentence], dictionary: set[str]) -> None:
        self.random = random.Random(0)
        self.settings = [*filter(_is_well_edited, sentences)]
        self.lists = LISTS | _lists_from(sentences, dictionary)

    def paragraphs(self) -> Iterator[Paragraph]:
        for template in TEMPLATES:
            self.random.seed(template.phrase + template.where)
            places = [
                (sentence, place)
                for sentence in self.settings
                for place in range(len(sentence) - 1)
                if _fits(template, sentence, place)
            ]
            for sentence, place in self.random.choices(places, k=template.times):
                phrase, rest = self.phrase(template), sentence[place + 1 :]
                if template.where == "last" and phrase[-1].text.endswith("."):
                    rest = []  # One stop serves for both.
                phrase = _with_spacing(phrase, sentence[place].spaced or not rest)
                following = [self.random.choice(self.settings)] * (template.where == "last")
                yield [sentence[:place] + phrase + rest, *following]
        for opening, times in OPENINGS.items():
            self.random.seed(opening)
            for _ in range(times):
                first, second = self.random.choices(self.settings, k=2)
                start = second[0]._replace(text=second[0].text.lower())
                words = self.phrase(Template("NOUN", 1, opening)) if opening else [start]
                yield [first, *_sentences([*words, *second[1:]])]

        for note, times in NOTES.items():
            self.random.seed(note)
            for _ in range(times):
                yield [
                    self.random.choice(self.settings)
                    if part == "..."
                    else self.phrase(Template("NOUN", 1, part))
                    for part in note.split(" ¶ ")
                ]

    def phrase(self, template: Template) -> Sentence:
        words: Sentence = []
        for token, gap in re.findall(
            r"([^ |]+)([ |]?)", re.sub(r"\{(\w+)\}", self._drawn, template.phrase)
        ):
            for place, word in enumerate(re.split(r"\+(?=[\w'])", token)):
                text, _, tag = word.rpartition("/")
                text, tag = (text, tag) if tag in UPOS else (word, template.replaces)
                words.append(Word(text, tag, place > 0, gap != "|"))
        return words

    def _drawn(self, slot: re.Match[str]) -> str:
        word = self.random.choice(self.lists[slot[1].lower()])
        return word[0].upper() + word[1:] if slot[1].istitle() else word


def _sentences(words: Sentence) -> list[Sentence]:
    ends = [place + 1 for place, word in enumerate(words) if word.text == "."]
    return [words[start:end] for start, end in pairwise([0, *ends])]


def _is_well_edited(sentence: Sentence) -> bool:
    is_whole = (
        sentence[0].text.istitle() and sentence[-1].text == "." and not sentence[-2:][0].spaced
    )
    return is_whole and 3 < len(sentence) <= LONGEST_SETTING


def _fits(template: Template, sentence: Sentence, place: int) -> bool:
    before, word, after = sentence[place - 1], sentence[place], sentence[place + 1]
    if word.tag != template.replaces or word.joined or after.joined or not before.spaced:
        return False
    if template.where == "last":
        return place == len(sentence) - 2
    return (place == 0) == (template.where == "first") and word.spaced and after.text.islower()


def _with_spacing(phrase: Sentence, spaced: bool) -> Sentence:
    """After its last token."""
    first = max(place for place, word in enumerate(phrase) if not word.joined)
    return phrase[:first] + [word._replace(spaced=spaced) for word in phrase[first:]]


def _lists_from(sentences: Sequence[Sentence], dictionary: set[str]) -> dict[str, list[str]]:
    by_tag = defaultdict(set)
    for word in chain.from_iterable(sentences):
        if word.text.isalpha():
            by_tag[word.tag].add(word.text)
    nouns, adjectives, verbs = (
        sorted(filter(str.islower, by_tag[tag])) for tag in ("NOUN", "ADJ", "VERB")
    )
    known = {word.lower() for words in by_tag.values() for word in words}
    return {
        "noun": nouns,
        "adjective": adjectives,
        "verb": [verb[:-2] for verb in verbs if verb.endswith("ed") and verb[:-2] in known],
        "word": sorted(word for word in dictionary - known if len(word) > 3),
        "addressee": [
            sentence[0].text
            for sentence in sentences
            if sentence[0].tag == "PROPN" and sentence[0].text.isalpha()
        ],
        "surname": [word.title() for word in nouns + adjectives if len(word) < 7],
        "going": [verb[:-1] for verb in verbs if verb.endswith("ing")],
        "name": sorted(filter(str.istitle, by_tag["PROPN"])),
        "stub": sorted(
            {*chain.from_iterable(map(_stubs, nouns + adjectives))} - known - dictionary
        ),
        "n": [*map(str, range(1, 13))],
        "nn": [*map(str, range(10, 60))],
        "nnn": ["100"],
        "year": ["2000"],
    }


def _stubs(word: str) -> Iterator[str]:
    """What a long word might be abbreviated to: its start up to a consonant, or its consonants."""
    if len(word) > 6:
        yield from (word[:size] for size in (2, 3, 4, 5) if word[size - 1] in CONSONANTS)
        yield word[0] + "".join(filter(CONSONANTS.__contains__, word[1:]))[:3]
        yield from [word[:4]] * (word[3] in "ao")
