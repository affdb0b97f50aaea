"""The lemma of a contracted auxiliary, by the verb that follows: *'s* is *have* in "She's won".

The choice is a naive Bayes classifier, whose weights come with a model that has Penn tags.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from tagger.runtime.arrays import Flags, Ints
from tagger.runtime.hashing import MISSING, build_index, positions
from tagger.text.normalising import APOSTROPHES, standard_characters
from tagger.text.strings import Strings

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
        typed = {word.replace("'", mark) for word in words for mark in f"'{APOSTROPHES}"}
        self._typed = build_index(Strings.of(sorted({*typed, *map(str.upper, typed)})).keys())

    def among(self, words: Strings) -> Flags:
        """Which of the words may be one."""
        return np.not_equal(positions(self._typed, words.keys()), MISSING)

    def lemmas(
        self, places: Ints, words: Strings, bounds: Ints, tags: Ints, names: Sequence[str]
    ) -> Iterator[tuple[int, str]]:
        """Those of `places` that have a verb, each with its lemma. `names` are the tags'."""
        sentences = np.searchsorted(bounds, places, "right")
        windows = np.minimum(places[:, None] + np.arange(-1, REACH + 2), len(tags) - 1)
        texts = words[windows.ravel()].tolist()
        spans = places.tolist(), bounds[sentences - 1].tolist(), bounds[sentences].tolist()
        for number, (place, first, end) in enumerate(zip(*spans, strict=True)):
            start, size = number * windows.shape[1], min(end - place + 1, windows.shape[1])
            _, word, *after = texts[start : start + size]
            before, tag, *tags_after = map(names.__getitem__, tags[windows[number, :size]].tolist())
            lemmas = self._weights.get(f"{standard_characters(word).lower()} {tag}", {})
            features = verb_features(before if place > first else NO_TAG, after, tags_after)
            scores = {
                lemma: sum(weights.get(feature, 0.0) for feature in features)
                for lemma, weights in lemmas.items()
                if features and features[0] in weights
            }
            if scores:
                yield place, max(scores, key=scores.__getitem__)
