"""A tagger from raw text, alone or with a dictionary.

Baum-Welch trains a first-order HMM, with an M-step that keeps it from wandering. That HMM labels
the text, and the labels are counted as a tagged corpus is, so the result is an ordinary model.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from tagger import limits
from tagger.errors import TaggerError
from tagger.hmm import baum_welch
from tagger.hmm.baum_welch import Statistics
from tagger.hmm.iteration import iterate, placed
from tagger.hmm.parameters import Parameters
from tagger.model.counts import TagCounter
from tagger.model.settings import Settings
from tagger.model.stage import Stage
from tagger.runtime.arrays import Flags, Floats, Ints, normalise
from tagger.storage.file import FIRST, TOKENISER, Header, Model
from tagger.text.normalising import CLOSING_QUOTE, OPENING_QUOTE
from tagger.text.word_types import spellings
from tagger.tokenise.training import BoundaryCounter
from tagger.training.raw import Iteration, RawText, Report
from tagger.training.stand_ins import with_stand_ins
from tagger.training.supervised import described, tagsets_of
from tagger.training.word_classes import adjacent_pairs, cluster, word_graph

TRANSITION_SMOOTHING = 0.1
# These are for inducing with no dictionary,
TEMPERATURES = (*np.geomspace(2, 0.5, 30), *[0.0] * 5)
FEATURE_WEIGHT = 0.6
STATE_ITERATIONS = 15
PRIOR_WEIGHT = 2.0  # The states of words with the same ending count for this many tokens.
SHARPENING = 1.5  # Real words have few tags, which likelihood alone does not know.
TYPICAL_WORDS = 8
# and these with one.
DICTIONARY_ITERATIONS = 8  # Accuracy falls after about this many, though likelihood goes on rising.
ALLOWED_COUNT = 2.0
OPEN_CLASS_SHARE = 0.01  # A tag is open if it has this share of the dictionary's words.
LEXICON_COUNT = 0.1  # For each tag that the dictionary allows, beside those counted in the text.


def induce(
    sentences: Iterable[Iterable[str]],
    states: int | None,
    dictionary: Mapping[str, Iterable[str]] | None,
    seed: int,
    report: Report | None,
    jobs: int | None,
    scheduler: Any,
) -> Model:
    """The arguments are those of `tagger.induce`."""
    if (states is None) == (dictionary is None):
        raise TaggerError("give either a number of states or a dictionary")
    if states is not None and not 2 <= states <= limits.INDUCED_STATES:
        raise TaggerError(f"the number of states must be from 2 to {limits.INDUCED_STATES}")
    text, counter = RawText.of(sentences), TagCounter()
    label = partial(_baum_welch_labels, report=report, jobs=jobs, scheduler=scheduler)
    about: dict[str, Any] = {"method": "induced from raw text and a dictionary"}
    if dictionary is not None:
        lexicon = _by_spelling(dictionary)
        names = sorted({tag for tags in lexicon.values() for tag in tags})
        counter.close_words(
            {w: {(tag,): LEXICON_COUNT for tag in tags} for w, tags in lexicon.items()}
        )
        labels = label(text, *_dictionary_start(text, lexicon, names), DICTIONARY_ITERATIONS)
    else:
        assert states is not None
        plain = text.without_initial_capitals()
        start = _cluster_start(plain, states, np.random.default_rng(seed))
        labels = label(plain, *start, STATE_ITERATIONS)
        ranks = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
        labels = ranks.astype(np.int16)[labels]
        names = [f"S{state + 1}" for state in range(states)]  # The commonest first.
        typical = _typical_words(plain, labels, names)
        about = {"method": "induced from raw text", "seed": seed, "typical_words": typical}
    text.count_into(counter, labels, [(name,) for name in names])
    counts = with_stand_ins(counter.counts())
    parts = {FIRST: Stage.of(counts, Settings()), TOKENISER: BoundaryCounter().tokeniser(counts)}
    return Model(Header(tagsets_of(counts.tags), (), False, described(counts, about)), parts)


def _baum_welch_labels(
    text: RawText,
    start: Parameters,
    word_states: Callable[[Floats], Floats],
    iterations: int,
    report: Report | None,
    jobs: int | None,
    scheduler: Any,
) -> Ints:
    """[token] Its likeliest state, after Baum-Welch from `start`.

    `word_states` turns expected counts [word, state] into weights for P(state | word).
    """
    sequences, frequencies = text.sequences(), text.frequencies()

    def maximise(_: Parameters, counts: Statistics) -> Parameters:
        weights = word_states(counts.emissions[:-1])
        return _parameters(counts.start, counts.transitions, weights, frequencies)

    with placed(sequences.shards(), jobs, scheduler) as shards:
        fit = iterate(
            start,
            shards,
            baum_welch.expect,
            maximise,
            max_iterations=iterations,
            report=report and (lambda number, total: report(Iteration(number, total))),
        )
    return baum_welch.likeliest_states(fit.model, sequences)


def _parameters(start: Floats, pairs: Floats, weights: Floats, frequencies: Ints) -> Parameters:
    """Each word keeps its frequency, and shares it among the states by `weights`."""
    counts = weights * (frequencies / weights.sum(axis=1))[:, None]
    counts /= np.maximum(counts.sum(axis=0), 1e-300)
    return _smoothed(start, pairs, counts)


def _smoothed(start: Floats, pairs: Floats, emissions: Floats) -> Parameters:
    start, pairs = (normalise(counts + TRANSITION_SMOOTHING) for counts in (start, pairs))
    return Parameters.of(start, pairs, emissions)


def _class_pairs(
    pairs: tuple[Ints, Ints, Floats], classes: Ints, count: int
) -> tuple[Floats, Floats]:
    """Start and transition counts, between the words that have a class below `count`."""
    lefts, rights, counts = pairs
    table = np.zeros((count + 2, count + 2))
    of_word = np.append(classes, count + 1)
    np.add.at(table, (of_word[lefts], of_word[rights]), counts)
    return table[-1, :count], table[:count, :count]


def _cluster_start(
    text: RawText, states: int, random: np.random.Generator
) -> tuple[Parameters, Callable[[Floats], Floats]]:
    """First parameters from word classes, and the M-step's `word_states`."""
    pairs, frequencies = adjacent_pairs(text), text.frequencies()
    graph = word_graph(text.words, *pairs)
    classes = cluster(graph, states, TEMPERATURES, FEATURE_WEIGHT, random)
    word_states = partial(_with_spelling_prior, features=graph.features)
    counts = np.zeros((len(classes), states))
    counts[np.arange(len(classes)), classes] = frequencies
    start = _parameters(*_class_pairs(pairs, classes, states), word_states(counts), frequencies)
    return start, word_states


def _with_spelling_prior(counts: Floats, features: Ints) -> Floats:
    """Draw a word to the states of the other words with its shape and, more, with its ending."""
    shares = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)).astype(np.float32)
    prior = np.tile(normalise(shares.sum(axis=0) + 1e-3).astype(np.float32), (len(counts), 1))
    for values in features.T[1:]:
        alike = np.stack([np.bincount(values, column) for column in shares.T], axis=1)
        prior *= PRIOR_WEIGHT
        prior += np.maximum(alike.astype(np.float32)[values] - shares, 0)
        prior /= prior.sum(axis=1, keepdims=True)
    weights = counts + PRIOR_WEIGHT * np.maximum(prior, 1e-12)
    weights **= SHARPENING
    return weights


def _by_spelling(dictionary: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    lexicon: dict[str, list[str]] = {}
    for word, spelling in zip(dictionary, spellings(list(dictionary)), strict=True):
        given = dictionary[word]
        tags = [given] if isinstance(given, str) else sorted(given)
        if not tags:
            raise TaggerError(f"the dictionary gives {word!r} no tags")
        # A straight quote is looked up as an opening or a closing one.
        for key in (OPENING_QUOTE, CLOSING_QUOTE) if word == '"' else (spelling,):
            lexicon[key] = sorted({*lexicon.get(key, []), *tags})
    if not lexicon:
        raise TaggerError("the dictionary is empty")
    return lexicon


def _dictionary_start(
    text: RawText, lexicon: Mapping[str, list[str]], names: list[str]
) -> tuple[Parameters, Callable[[Floats], Floats]]:
    """First parameters from the unambiguous words, and the M-step's `word_states`."""
    numbers = {name: number for number, name in enumerate(names)}
    types = np.bincount([numbers[tag] for tags in lexicon.values() for tag in tags])
    allowed: Flags = np.zeros((len(text.words), len(names)), bool)
    for index, word in enumerate(text.words):
        allowed[index, [numbers[tag] for tag in lexicon.get(word, [])]] = True
    missing = ~allowed.any(axis=1)
    allowed[missing] = types >= min(OPEN_CLASS_SHARE * len(lexicon), float(types.max()))
    only_tags = np.where(allowed.sum(axis=1) == 1, allowed.argmax(axis=1), len(names))
    counts = _class_pairs(adjacent_pairs(text), only_tags, len(names))
    first = _smoothed(*counts, allowed / np.maximum(allowed.sum(axis=0), 1))
    return first, lambda expected: (expected + ALLOWED_COUNT) * allowed


def _typical_words(text: RawText, labels: Ints, names: list[str]) -> dict[str, list[str]]:
    typical = {}
    for state in range(labels.max() + 1):
        counts = np.bincount(text.tokens[labels == state])
        shown = min(TYPICAL_WORDS, np.count_nonzero(counts))
        commonest = np.argsort(-counts, kind="stable")[:shown]
        if len(commonest):
            typical[names[state]] = [text.words[word] for word in commonest.tolist()]
    return typical
