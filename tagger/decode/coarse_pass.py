"""Coarse-to-fine decoding (Charniak and Johnson, 2005): what is kept out of the lattice.

The coarse model is a first-order HMM. Its forward-backward pass is cheap, and shows most of a
word's candidates to be hopeless. That leaves most words unambiguous, and the second-order model
need only be run round the others.

The commonest words are lexicalised: each of their candidates is a state by itself. Without that,
their rarer uses would be pruned, such as *for* as a conjunction or *do* as an imperative.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from tagger.decode.columns import BLOCK, Columns
from tagger.decode.lattice import Lattice, close_columns
from tagger.model.candidates import CANDIDATE, Candidates
from tagger.model.probabilities import LINK, Contexts, Links, bigram, emission, locate
from tagger.model.states import has_capital, tag_of
from tagger.model.tables import Tables
from tagger.model.vocabulary import NO_WORD_TAG
from tagger.runtime.arrays import Array, Bytes, Float32Matrix, Float32s, Floats, Indices
from tagger.runtime.hashing import distinct
from tagger.runtime.kernels import helper, kernel, signed
from tagger.runtime.sparse import smoothed

# Common words get coarse states until there are this many. A larger table is slow to make and read.
COARSE_STATES = 600
# Added to each message, so that a word always has a best candidate, however unlikely its context.
FAINTEST = np.float32(1e-18)
_1, _2, _3 = map(np.uint64, (1, 2, 3))  # An unsigned index is not tested for being negative.


class CoarseModel(NamedTuple):
    """Its states are the HMM's, and then the commonest words' candidates."""

    weights: Float32Matrix  # [state, next state] A step's weight, but for the next one's P(w | c).
    # [word-tag pair, whether it has a capital] Its state; or 0 for the HMM's, as in the last row.
    lexicalised: Annotated[Array, np.uint16, 2]


NO_COARSE_MODEL = CoarseModel(np.zeros((0, 0), np.float32), np.zeros((1, 2), np.uint16))


def coarse_model(tables: Tables) -> CoarseModel:
    plain = np.zeros(len(tables.contexts.unigrams), CANDIDATE)
    plain["state"] = np.arange(len(plain))
    # The candidates of the commonest words come first.
    common = tables.candidates[: 2 * COARSE_STATES]
    common = common[common["word_tag"] != NO_WORD_TAG]
    keys = 2 * common["word_tag"].astype(np.int64) + has_capital(common["state"])
    firsts = distinct(keys)[0][: max(COARSE_STATES - len(plain), 0)]
    lexicalised = np.zeros((keys.max(initial=0) // 2 + 2, 2), np.uint16)
    lexicalised.flat[keys[firsts]] = len(plain) + np.arange(len(firsts))
    states = np.concatenate([plain, common[firsts]])
    weights = np.empty((len(states), len(states)), np.float32)
    _fill_weights(tables.contexts, states, np.zeros(1, LINK), weights)
    return CoarseModel(weights, lexicalised)


@kernel
def _fill_weights(
    contexts: Contexts, states: Candidates, links: Links, weights: Float32Matrix
) -> None:
    """P(c | v b), times P(w | v b c) / P(w | c). Between plain states, that is just P(c | b)."""
    plain, link = len(contexts.unigrams), links[0]
    for row, earlier in enumerate(states):
        for column, later in enumerate(states):
            b, c = earlier["state"], later["state"]
            weight = bigram(contexts, b, c) if max(row, column) < plain else weights[b, c]
            weights[row, column] = smoothed(contexts.after_word, earlier["word_tag"], c, weight)
            if column >= plain:
                locate(contexts, weights, link, earlier, later)
                weights[row, column] *= emission(contexts, link, later) / later["emission"]


class CoarsePass(NamedTuple):
    """Room for it. The candidates of position `p` have the places from `bounds[p]`."""

    bounds: Indices
    states: Indices
    emissions: Float32s
    alpha: Float32s  # These two leave out the candidate's emission, so that they are alike.
    beta: Float32s
    best_of_class: Floats


class Protected(NamedTuple):
    """Classes of tags of which a word keeps its best candidate, however unlikely that looks."""

    classes: Bytes  # [tag] From 0 to 7.
    wanted: Bytes  # [word] A bit for each class. Empty if no word has any.


def new_coarse_pass(tokens: int, candidates: int) -> CoarsePass:
    places = np.empty(tokens + 3, np.uint32), np.empty(candidates, np.uint32)
    emissions, alpha, beta = np.empty((3, candidates), np.float32)
    return CoarsePass(*places, emissions, alpha, beta, np.empty(8))


@helper
def coarse_posteriors(
    weights: Float32Matrix, columns: Columns, length: int, room: CoarsePass
) -> None:
    """Leave α and β, so that α · emission · β is in proportion to each candidate's posterior."""
    bounds, size = room.bounds, 0
    for position in range(length + 2):
        column, bounds[position] = columns.positions[position], size
        for block in range(0, column["width"], BLOCK):
            for lane in range(BLOCK):
                stored, place = np.uint64(column["first"] + block + lane), np.uint64(size + lane)
                room.states[place] = columns.coarse_states[stored]
                room.emissions[place] = columns.candidates[stored]["emission"]
            size += BLOCK
    bounds[length + 2] = size
    room.alpha[:BLOCK], room.beta[size - BLOCK : size] = 1, 1
    # The two passes take turns, since each must wait for its last step.
    for step in range(length):
        _pass_message(weights, room, room.alpha, step, step + 1)
        _pass_message(weights, room, room.beta, length + 1 - step, length - step)


@helper
def _pass_message(
    weights: Float32Matrix, room: CoarsePass, messages: Float32s, source: int, target: int
) -> None:
    """messages[j] = Σᵢ messages[i] · emission[i] · weights[i, j], scaled so as not to vanish."""
    bounds, states = room.bounds, room.states
    first, end = bounds[np.uint64(source)], bounds[np.uint64(source + 1)]
    for block in range(bounds[np.uint64(target)], bounds[np.uint64(target + 1)], BLOCK):
        j = np.uint64(block)
        s0, s1, s2, s3 = states[j], states[j + _1], states[j + _2], states[j + _3]
        total = m0 = m1 = m2 = m3 = np.float32(0)
        for sources in range(first, end, BLOCK):
            for lane in range(BLOCK):
                i = np.uint64(sources + lane)
                weight, state = messages[i] * room.emissions[i], states[i]
                total += weight
                m0 += weight * _weight(weights, state, s0, source < target)
                m1 += weight * _weight(weights, state, s1, source < target)
                m2 += weight * _weight(weights, state, s2, source < target)
                m3 += weight * _weight(weights, state, s3, source < target)
        scale = np.float32(1) / total
        messages[j], messages[j + _1] = m0 * scale + FAINTEST, m1 * scale + FAINTEST
        messages[j + _2], messages[j + _3] = m2 * scale + FAINTEST, m3 * scale + FAINTEST


@helper
def _weight(weights: Float32Matrix, source: int, target: int, is_forward: bool) -> Any:
    return weights[source, target] if is_forward else weights[target, source]


@helper
def protect(
    protected: Protected, columns: Columns, first: int, length: int, room: CoarsePass
) -> None:
    """Raise each protected candidate's posterior to its word's best. `first` is the first word."""
    for word in range(length if len(protected.wanted) else 0):
        wanted = protected.wanted[first + word]
        if not wanted:
            continue
        places, best = range(room.bounds[word + 1], room.bounds[word + 2]), 0.0
        room.best_of_class[:] = 0
        for place in places:
            tag_class = _class_of(protected, columns, word, room, place)
            posterior = _posterior(room, place)
            room.best_of_class[tag_class] = max(room.best_of_class[tag_class], posterior)
            best = max(best, posterior)
        for place in places:
            tag_class = _class_of(protected, columns, word, room, place)
            posterior = _posterior(room, place)
            if wanted >> tag_class & 1 and 0 < posterior == room.best_of_class[tag_class]:
                room.alpha[place], room.beta[place], room.emissions[place] = 1, 1, best


@helper
def _class_of(
    protected: Protected, columns: Columns, word: int, room: CoarsePass, place: int
) -> int:
    stored = signed(columns.positions[word + 1]["first"]) + place - signed(room.bounds[word + 1])
    return signed(protected.classes[tag_of(columns.candidates[stored]["state"])])


@helper
def keep_likely(
    columns: Columns, length: int, room: CoarsePass, ratio: float, lattice: Lattice
) -> None:
    """Give the lattice each word's candidates whose posteriors are within `ratio` of its best."""
    kept, size = lattice.candidates, 1
    kept[0], lattice.column_bounds[0] = columns.candidates[0], 0
    for position in range(1, length + 1):
        first, end = room.bounds[position], room.bounds[position + 1]
        best, lattice.column_bounds[position] = 0.0, size
        for block in range(first, end, BLOCK):
            for lane in range(BLOCK):
                best = max(best, _posterior(room, block + lane))
        shift = signed(columns.positions[position]["first"]) - signed(first)
        for block in range(first, end, BLOCK):
            for lane in range(BLOCK):
                kept[np.uint64(size)] = columns.candidates[np.uint64(shift + block + lane)]
                size += _posterior(room, block + lane) > ratio * best
        if size == lattice.column_bounds[position]:  # Only if a model's numbers overflowed.
            kept[size] = columns.candidates[shift + signed(first)]
            size += 1
    close_columns(lattice, length, size)


@helper
def _posterior(room: CoarsePass, place: int) -> float:
    i = np.uint64(place)
    return float(np.float64(room.alpha[i]) * room.emissions[i] * room.beta[i])
