"""The model's definitions in plain dictionaries, and its lattice as a list of all paths."""

from collections import Counter, defaultdict
from itertools import pairwise, product

import numpy as np
from hypothesis import strategies as st

from tagger import Pruning, Settings
from tagger.decode.decoder import UNMASKED, Decoder
from tagger.model.probabilities import LINK, emission, locate, transition
from tagger.text.word_types import intern_sentence

EXACT = Settings(pruning=Pruning(tag_ratio=0, most_tags=99, beam=0))
EDGE = (None, None, False)  # A step is a word in lower case, a tag, and whether it had a capital.


def corpora(words, tags):
    sentence = st.lists(
        st.tuples(st.sampled_from(words), st.sampled_from(tags)), min_size=1, max_size=6
    )
    return st.lists(sentence, min_size=1, max_size=8)


def texts(words, longest):
    return st.lists(st.sampled_from([*words, "new", "New"]), min_size=1, max_size=longest)


def waits_after(waiting, word, tag):
    """For the words and tags of these tests."""
    return (word, tag) == ("may", "MD") or (waiting and tag not in ("VB", None))


class Definition:
    def __init__(self, sentences, settings):
        self.settings, self.counts = settings, defaultdict(Counter)
        for sentence in sentences:
            steps = [EDGE, EDGE, *((w.lower(), t, w[0].isupper()) for w, t in sentence), EDGE]
            waiting = False
            for a, b, c in zip(steps, steps[1:], steps[2:], strict=False):
                waiting = waits_after(waiting, *b[:2])
                self.counts["bit", b[1]][waiting] += 1
                self.counts["bit", b[1], c[1]][waiting] += 1
                self.counts["unigram"][c[1:]] += 1
                for context, _ in self._transition_contexts(a, b):
                    self.counts[context][c[1:]] += 1
                for context, _ in self._emission_contexts(b, c):
                    self.counts[context][c[0]] += 1

    def _transition_contexts(self, a, b):
        yield ("b", b[1:]), self.settings.bigram
        yield ("ab", a[1], b[1:]), self.settings.trigram
        if b != EDGE:
            yield ("vb", b[:2]), self.settings.after_word
            yield ("avb", a[1], b[:2]), self.settings.after_tag_and_word

    def _emission_contexts(self, b, c):
        if c != EDGE:
            yield ("bc", b[1], c[1]), self.settings.emission_after_tag
            if b != EDGE:
                yield ("vbc", b[:2], c[1:]), self.settings.emission_after_word

    def _smoothed(self, probability, outcome, contexts):
        for context, k in contexts:
            if counts := self.counts.get(context):
                discount, spare = self.settings.discount, (k + self.settings.discount) * len(counts)
                kept = max(counts[outcome] - discount, 0)
                probability = (kept + spare * probability) / (counts.total() + k * len(counts))
        return probability

    def transition(self, a, b, c, states):
        unigram = (self.counts["unigram"][c[1:]] + 0.5) / (
            self.counts["unigram"].total() + states / 2
        )
        return self._smoothed(unigram, c[1:], self._transition_contexts(a, b))

    def emission(self, b, c, plain):
        return self._smoothed(plain, c[0], self._emission_contexts(b, c))

    def tilt(self, b, c, waiting):
        after, pair = self.counts["bit", b[1]], self.counts["bit", b[1], c[1]]
        return (pair[waiting] + 10) / (pair.total() * after[waiting] / max(after.total(), 1) + 10)


def columns_of(stage, words, masks=UNMASKED):
    """Each word's candidates, with the boundary's before, before again, and after."""
    with Decoder(stage).lattice(intern_sentence(words), masks) as (_, lattice):
        bounds, candidates = lattice.column_bounds[: len(words) + 3], lattice.candidates
    return [candidates[:1], *(candidates[start:end] for start, end in pairwise(bounds))]


def edge(stage, a, b, c):
    """The transition and the emission of one step, and its tilt without and with the bit."""
    contexts, links = stage.tables.contexts, np.zeros(2, LINK)
    with np.errstate(over="ignore"):
        for link, pair in zip(links, [(a, b), (b, c)], strict=True):
            locate(contexts, (), link, *pair)
        moved, emitted = transition(contexts, *links), emission(contexts, links[1], c)
    return float(moved), float(emitted), *contexts.waiting_ratios[links[1]["tag_pair"]].tolist()


def all_paths(stage, words, masks=UNMASKED):
    """(tags, weight) for each path."""
    columns = columns_of(stage, words, masks)
    steps = [
        {
            places: edge(stage, *(column[i] for column, i in zip(three, places, strict=True)))
            for places in product(*map(range, map(len, three)))
        }
        for three in zip(columns, columns[1:], columns[2:], strict=False)
    ]
    for path in product(*map(range, map(len, columns))):
        chosen = [column[place] for column, place in zip(columns, path, strict=True)][2:-1]
        tags, weight, waiting = (
            [stage.tags[candidate["state"] // 2] for candidate in chosen],
            1.0,
            False,
        )
        for step, edges in enumerate(steps):
            moved, emitted, *tilts = edges[path[step : step + 3]]
            weight *= moved * emitted * tilts[waiting]
            if step < len(words):
                was_seen = words[step].lower() if chosen[step]["word_tag"] else ""
                waiting = waits_after(waiting, was_seen, tags[step][0])
        yield tuple(tags), weight
