"""`induce` and `adapt`, each beside plain Baum-Welch on the same text."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import mean

import numpy as np

import tagger
from scripts.benchmark import data
from scripts.benchmark.measuring import print_table
from scripts.held_out import fingerprint, fingerprints
from tagger.corpora.reading import TaggedSentence
from tagger.runtime.arrays import normalise

SEEDS = (0, 1, 2)
PLAIN_ITERATIONS = {"random": 50, "dictionary": 30, "trained": 10}


def plain(
    start: tagger.HMM, raw: data.Sentences, gold: list[TaggedSentence], kind: str
) -> list[TaggedSentence]:
    """`gold`'s words, tagged after textbook Baum-Welch. Words it never met count as missing."""
    hmm = start.fit(raw, PLAIN_ITERATIONS[kind], smoothing=1e-9 * (kind == "trained")).model
    known = {word for sentence in raw for word in sentence}
    paths = (hmm.viterbi([w if w in known else None for w in s])[0] for s in data.words(gold))
    return [[("", state) for state in path] for path in paths]


def vocabulary(sentences: data.Sentences) -> list[str]:
    return sorted({word for sentence in sentences for word in sentence})


def from_nothing(gold: list[TaggedSentence], states: int) -> tuple[float, float]:
    raw = data.words(gold)
    ours = mean(
        tagger.evaluate(tagger.induce(raw, states, seed=seed), gold).accuracy for seed in SEEDS
    )
    tagged = plain(tagger.HMM.random(states, vocabulary(raw)), raw, gold, "random")
    found = defaultdict[int, Counter[str]](Counter)
    for path, sentence in zip(tagged, gold, strict=True):
        for (_, state), (_, tag) in zip(path, sentence, strict=True):
            found[state][tag] += 1
    return 100 * ours, 100 * sum(max(tags.values()) for tags in found.values()) / sum(map(len, raw))


def from_dictionary(gold: list[TaggedSentence]) -> tuple[float, float]:
    raw, dictionary = data.words(gold), defaultdict[str, set[str]](set)
    for word, tag in {pair for sentence in gold for pair in sentence}:
        dictionary[word].add(tag)
    ours = tagger.evaluate(tagger.induce(raw, dictionary=dictionary), gold).accuracy
    tags, words = sorted(set().union(*dictionary.values())), vocabulary(raw)
    allowed = np.array([[tag in dictionary[word] for word in words] for tag in tags], float)
    even = normalise(np.ones((len(tags), len(tags))))
    start = tagger.HMM(even[0], even, normalise(allowed), tags, words)
    return 100 * ours, data.accuracy(plain(start, raw, gold, "dictionary"), gold)


def counted_hmm(train: list[TaggedSentence], words: list[str]) -> tagger.HMM:
    """First-order, with each unseen word taking the tags of the words seen once."""
    tags = sorted({tag for sentence in train for _, tag in sentence})
    rows, columns = ({name: n for n, name in enumerate(names)} for names in (tags, words))
    moves, emissions = np.full((len(tags) + 1, len(tags)), 0.1), np.zeros((len(tags), len(words)))
    for sentence in train:
        for before, after in pairwise([-1, *(rows[tag] for _, tag in sentence)]):
            moves[before, after] += 1
        for word, tag in sentence:
            emissions[rows[tag], columns[word]] += 1
    totals = emissions.sum(axis=0)
    once = emissions[:, totals == 1].sum(axis=1, keepdims=True)
    emissions[:, totals == 0] = once / max((totals == 0).sum(), 1)
    return tagger.HMM(
        normalise(moves[-1]), normalise(moves[:-1]), normalise(emissions + 1e-9), tags, words
    )


def adapted(
    train: list[TaggedSentence], raw: data.Sentences, test: list[TaggedSentence]
) -> list[str]:
    model, start = tagger.Tagger.train(train), counted_hmm(train, vocabulary(raw))
    before, after = (
        100 * tagger.evaluate(version, test).accuracy for version in (model, model.adapt(raw))
    )
    known = set(start.symbols)
    paths = (start.viterbi([w if w in known else None for w in s])[0] for s in data.words(test))
    plain_before = data.accuracy(([("", tag) for tag in path] for path in paths), test)
    plain_after = data.accuracy(plain(start, raw, test, "trained"), test)
    return [f"{old:.2f} → {new:.2f}" for old, new in ((before, after), (plain_before, plain_after))]


def rows() -> Iterator[list[str]]:
    penn, train, test = map(data.corpus, ("treebank", "treebank:train", "treebank:test"))
    for name, figures in {
        "No tags, Penn sample, 45 states": lambda: from_nothing(penn, 45),
        "No tags, EWT train, 17 states": lambda: from_nothing(
            data.corpus("ewt:train", tagset="upos"), 17
        ),
        "Dictionary, Penn sample": lambda: from_dictionary(penn),
    }.items():
        yield [name, *(f"{figure:.2f}" for figure in figures())]  # type: ignore[no-untyped-call]
    held_out = fingerprints(["treebank:dev", "treebank:test"])
    more = [s for s in data.words(data.corpus("conll2000")) if fingerprint(s) not in held_out]
    for count in (100, 500, len(train)):
        yield [
            f"`adapt`, {count:,} Penn sentences",
            *adapted(train[:count], data.words(train) + more, test),
        ]
    for treebank in ("Hungarian-Szeged", "Vietnamese-VTB"):
        paths = [data.ud_file(treebank, split) for split in ("train", "dev", "test")]
        if all(paths):
            train, dev, test = (data.corpus(str(path), tagset="upos") for path in paths)
            yield [f"`adapt`, all {treebank}", *adapted(train, data.words(train + dev), test)]
    model, test = tagger.load(), data.corpus("ewt:test")
    changed = model.adapt(data.words(data.corpus("ewt:dev")) + more)
    before, after = (100 * tagger.evaluate(version, test).accuracy for version in (model, changed))
    yield ["`adapt`, built-in model", f"{before:.2f} → {after:.2f}", ""]


def run() -> None:
    print_table(["Accuracy", "tagger", "Plain Baum-Welch"], rows())
