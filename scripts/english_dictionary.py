"""The built-in model's dictionary: WordNet's words, those of the open text, and their forms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from scripts import older_english, wordnet
from tagger.corpora.reading import TaggedSentence

UNINFLECTED = {
    "NN": "NOUN", "NNP": "PROPN", "VB": "VERB", "VBP": "VERB", "JJ": "ADJ", "RB": "ADV", "CD": "NUM"
}  # fmt: skip
# The endings that begin with a vowel, with the tag that each gives.
ENDINGS = {
    "VERB": {"ed": "VBD", "ing": "VBG", "eth": "VBZ", "est": "VBP"},
    "ADJ": {"er": "JJR", "est": "JJS"},
}
WITH_S = {"NOUN": "NNS", "VERB": "VBZ"}
FEWEST_USES = 3  # Of a word that WordNet lacks. A rarer one is as often a typo.
LONGEST_GRADED = 7  # Letters, in an adjective that may take -er.
_WORD = re.compile(r"[A-Za-z]{2,}")


class Dictionary:
    def __init__(self, labelled: Sequence[TaggedSentence]) -> None:
        """`labelled` is the open text, with (XPOS, UPOS) tags."""
        # [word class] A sentence's first word is left out, since its capital may be no part of it.
        self.uses = defaultdict[str, Counter[str]](Counter)
        pairs = Counter(pair for sentence in labelled for pair in sentence[1:])
        for (word, (xpos, upos)), times in pairs.items():
            if UNINFLECTED.get(xpos) == upos and _WORD.fullmatch(word):
                self.uses[upos][word] += times
        self.words = {name: set(wordnet.senses(name)) for name in wordnet.WORD_CLASSES}
        self.words["PROPN"] = {word for word in self.words["NOUN"] if not word.islower()}
        self.words["NOUN"] -= self.words["PROPN"]
        self.words["NUM"] = set()
        for word_class, words in self.words.items():
            words.update([*self._new_words(word_class)])

    def regular_forms(self, word_class: str) -> dict[tuple[str, str], str]:
        """The lemma of each form with its tag. Of two, the commoner wins: *lens*, not *lense*.

        Of two nouns that are both in use, it is the one that only adds s: *corpse*, not *corps*.
        A form that is itself a word, such as *odds* or *feed*, needs a lemma that is in use.
        """
        words, uses = self.words[word_class], self.uses[word_class]
        senses = wordnet.senses(word_class)

        def rank(lemma: str) -> tuple[int, int, int, str]:
            is_noun_in_use = word_class == "NOUN" and uses[lemma] >= FEWEST_USES
            return len(lemma) * is_noun_in_use, uses[lemma], senses[lemma], lemma

        return {
            (form, tag): lemma
            for lemma in sorted(filter(str.islower, words), key=rank)
            for form, tag in _forms_of(lemma, word_class)
            if form not in words or form == lemma or uses[lemma] >= FEWEST_USES
        }

    def _new_words(self, word_class: str) -> Iterator[str]:
        """Those of the open text, each in the case that it mostly has there."""
        uses = self.uses[word_class]
        older = older_english.verb_forms() | older_english.ALL_IRREGULAR
        usual = {word.lower(): word for word, _ in reversed(uses.most_common())}
        for lower, word in usual.items():
            # A noun with a capital is mostly the label of a button, or the word of a heading.
            is_in_case = not word.islower() if word_class == "PROPN" else not word.istitle()
            is_adjective_of_name = word_class == "ADJ" and not uses[lower]
            if uses[word] >= FEWEST_USES and lower not in older:
                yield from [word] * (is_in_case or is_adjective_of_name)


def _forms_of(lemma: str, word_class: str) -> Iterator[tuple[str, str]]:
    if word_class == "VERB":
        yield from ((lemma, "VB"), (lemma, "VBP"))
    if word_class in WITH_S:
        yield wordnet.with_s(lemma), WITH_S[word_class]
    if word_class == "ADJ" and len(lemma) > LONGEST_GRADED:
        return
    for ending, tag in ENDINGS.get(word_class, {}).items():
        for form in wordnet.with_ending(lemma, ending):
            yield form, tag
            if ending == "ed":
                yield f"{form[:-2]}'d", tag
