"""The weights that tell *'s* for *has* from *'s* for *is*, learnt where they are written out."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from tagger.corpora.reading import TaggedSentence
from tagger.lemmas.auxiliaries import NO_TAG, Weights, verb_features

LEMMAS = {
    form: lemma
    for lemma, forms in {
        "be": "am is are was were",
        "have": "have has had",
        "do": "do does did",
    }.items()
    for form in forms.split()
}
# What each contraction may stand for.
FULL_FORMS = {
    "'s VBZ": ("is", "has", "does"),
    "s VBZ": ("is", "has", "does"),
    "'d VBD": ("had", "did"),
    "ai VBZ": ("is", "has"),
    "ai VBP": ("are", "have"),
}
HOSTS = ("PRP", "EX", "WP", "WRB", "DT")  # The tags that a contraction mostly follows.
SMOOTHING = 3.0  # Examples of a feature that are shared out among the lemmas as its verb's tag is.
FAINTEST_WEIGHT = 0.4


def auxiliary_weights(labelled: Iterable[TaggedSentence]) -> Weights:
    by_form, by_lemma = (
        defaultdict[str, Counter[str]](Counter),
        defaultdict[str, Counter[str]](Counter),
    )
    for sentence in labelled:
        words, tags = [word for word, _ in sentence], [tag[0] for _, tag in sentence]
        for place, word in enumerate(map(str.lower, words)):
            if word not in LEMMAS:
                continue
            before = tags[place - 1] if place else NO_TAG
            features = verb_features(before, words[place + 1 :], tags[place + 1 :])
            # Only the "do" of a question is ever contracted: What's he want?
            if features and (LEMMAS[word] != "do" or (before[:1], features[0]) == ("W", "PRP+VB")):
                by_lemma[LEMMAS[word]].update(features)
                by_form[word][features[0]] += before in HOSTS
    return {
        name: {
            LEMMAS[form]: _weights(
                +by_form[form], by_lemma[LEMMAS[form]], by_lemma[LEMMAS[forms[0]]]
            )
            for form in forms
        }
        for name, forms in FULL_FORMS.items()
    }


def _weights(
    priors: Counter[str], with_lemma: Counter[str], usual: Counter[str]
) -> dict[str, float]:
    """The log count of each verb tag, and the other features' log odds against the usual lemma."""
    weights = {tag: round(math.log(count), 1) for tag, count in priors.items()}
    for feature in sorted({*with_lemma, *usual}):
        tag, _, detail = feature.partition(" ")
        if detail and with_lemma[tag] and usual[tag]:
            shares = [
                counts[feature] / counts[tag] + SMOOTHING / (with_lemma[tag] + usual[tag])
                for counts in (with_lemma, usual)
            ]
            if abs(weight := math.log(shares[0] / shares[1])) > FAINTEST_WEIGHT:
                weights[feature] = round(weight, 1)
    return weights
