"""The lemma of a contracted auxiliary, by the verb that follows: *'s* is *have* in "She's won".

The choice is a naive Bayes classifier, whose weights come with a model that has Penn tags.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from tagger.runtime.arrays import Ints
from tagger.text.normalising import APOSTROPHES
from tagger.text.tokens import Tokens

# [word with its tag, as "'s VBZ"][lemma][feature]
type Weights = Mapping[str, Mapping[str, Mapping[str, float]]]
REACH = 4  # Words, from an auxiliary to its verb.
NO_TAG = ""  # Outside the sentence.
_ADVERBS, _PRONOUN = ("RB", "RBR"), "PRP"


def verb_features(before: str, words: Sequence[str], tags: Sequence[str]) -> list[str]:
    """From the tag before an auxiliary, and the words after it. Empty if it governs no verb.

    The first is the verb's tag. The others cross that with the word, or with a tag beside them.
    """
    inverted = ""
    for place, tag in enumerate(tags[:REACH]):
        if tag.startswith("VB"):
            after = tags[place + 1] if place + 1 < len(tags) else NO_TAG
            verb = inverted + tag
            return [
                verb,
                f"{verb} <{before}",
                f"{verb} ={words[place].lower()}",
                f"{verb} >{after}",
            ]
        if tag == _PRONOUN and not place:  # A question: What's he done?
            inverted = f"{_PRONOUN}+"
        elif tag not in _ADVERBS:
            break
    return []


class Auxiliaries:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        words = {name.partition(" ")[0] for name in weights}
        self._typed = {form: word for word in words for form in _typed_forms(word)}

    def lemmas(self, tokens: Tokens, tags: Ints, names: Sequence[str]) -> Iterator[tuple[int, str]]:
        """Each contracted auxiliary that has a verb, with its lemma. `names` are the tags'."""
        (forms, ids), bounds = tokens.forms, tokens.sentences.bounds
        if self._typed.keys().isdisjoint(forms):
            return
        places = np.array([*map(self._typed.__contains__, forms)]).take(ids).nonzero()[0]
        following = np.asarray(bounds.searchsorted(places, "right")).tolist()
        for place, sentence in zip(places.tolist(), following, strict=True):
            word = self._typed[forms[ids.item(place)]]
            if lemmas := self._weights.get(f"{word} {names[tags.item(place)]}"):
                before = (
                    names[tags.item(place - 1)] if place > bounds.item(sentence - 1) else NO_TAG
                )
                after = slice(place + 1, min(place + REACH + 2, bounds.item(sentence)))
                words = [forms[number] for number in ids[after].tolist()]
                features = verb_features(
                    before, words, [names[tag] for tag in tags[after].tolist()]
                )
                scores = {
                    lemma: sum(weights.get(feature, 0.0) for feature in features)
                    for lemma, weights in lemmas.items()
                    if features and features[0] in weights
                }
                if scores:
                    yield place, max(scores, key=scores.__getitem__)


def _typed_forms(word: str) -> list[str]:
    forms = [word.replace("'", mark) for mark in f"'{APOSTROPHES}"]
    return [*forms, *map(str.upper, forms)]
