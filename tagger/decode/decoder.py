"""Decoding with one stage: the kernel that takes each sentence through the steps, and its caller.

It deals in the ids of words and the numbers of tags, and never in names.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagger.decode.coarse_pass import (
    NO_COARSE_MODEL,
    CoarseModel,
    CoarsePass,
    Protected,
    coarse_model,
    coarse_posteriors,
    keep_likely,
    new_coarse_pass,
    protect,
)
from tagger.decode.columns import Columns, Masks, look_up, new_columns, padded_width, widest_column
from tagger.decode.forward_backward import (
    POSTERIOR,
    Passes,
    Posteriors,
    add_posteriors,
    forward_backward,
)
from tagger.decode.lattice import Lattice, keep_all, new_lattice, put_first, set_links
from tagger.decode.unambiguous import leave_out_unambiguous, put_back_unambiguous
from tagger.decode.viterbi import trace_back, viterbi
from tagger.model.probabilities import prefetch_candidate
from tagger.model.stage import Stage
from tagger.model.states import state_count, tag_of
from tagger.model.tables import Tables
from tagger.runtime.arrays import FlagMatrix, Flags, Float32Matrix, Floats, Ints, frozen
from tagger.runtime.kernels import helper, kernel
from tagger.text.word_types import Sentences

LONGEST_LATTICE = 4_000  # Words. A longer "sentence" goes in pieces, to bound the memory.
USUAL_ROOM, LARGEST_KEPT_ROOM = 512, 4_096  # In words, for the lattice of a workspace.
CANDIDATES, LINKS, EDGES = 8, 32, 64  # For each of those. Memory that is not touched is free.
MOST_COARSE_STATES = (
    1_500  # With more, a table that is square in them would cost more than it saves.
)
SHORT_SENTENCE = 10  # It has few readings, and so can afford to keep the unlikely ones.
NO_ROOM = -1

_NO_INTS = np.zeros(0, np.int64)
UNMASKED = Masks(_NO_INTS, _NO_INTS, np.zeros((1, 1), bool), _NO_INTS)
UNPROTECTED = Protected(np.zeros(0, np.uint8), np.zeros(0, np.uint8))
_NO_POSTERIORS, _NO_WEIGHTS = np.zeros(0, POSTERIOR), np.zeros(0)


class Analysis(NamedTuple):
    """What is not wanted is empty."""

    tags: Ints  # [word] Along the best path.
    guessed: Flags  # [word] The model has not seen it.
    posteriors: Posteriors  # In order of word. A tag may have two rows, for its two states.
    log_weights: Floats  # Of all the paths together, for each sentence or piece of one.


class Workspace(NamedTuple):
    """For one thread at a time. After a call it holds the last sentence's lattice."""

    columns: Columns
    coarse: CoarsePass
    lattice: Lattice
    passes: Passes
    states: Ints  # [word] Along the best path.
    path: Ints  # The same, for only the words in the lattice.


def masked(
    coarse_tags: Ints | None = None, choices: Ints | None = None, allowed: FlagMatrix | None = None
) -> Masks:
    """Hold each word to its coarse tag, and to its choice among the rows of `allowed`.

    A second stage needs coarse tags. A row must allow some tag under those of its words.
    """
    coarse_tags = _NO_INTS if coarse_tags is None else coarse_tags
    if choices is None or allowed is None:
        return Masks(coarse_tags, _NO_INTS, UNMASKED.allowed, _NO_INTS)
    keys = np.array([hash(row.tobytes()) for row in allowed], np.int64)
    return Masks(coarse_tags, frozen(choices, np.int64), frozen(allowed, bool), keys)


class Decoder:
    """Threads can share one. The kernel trusts the masks to fit the sentences."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.power = stage, 1 / stage.settings.temperature
        self._idle: list[Workspace] = []

    def best(self, sentences: Sentences, masks: Masks = UNMASKED) -> Analysis:
        """The best path, with no probabilities."""
        count = len(sentences.ids)
        tags, guessed = np.empty(count, np.int64), np.empty(count, bool)
        analysis = Analysis(tags, guessed, _NO_POSTERIORS, _NO_WEIGHTS)
        self._idle.append(self._run(_in_pieces(sentences), masks, 1.0, analysis)[0])
        return analysis

    def analyse(
        self, sentences: Sentences, masks: Masks = UNMASKED, *, tempered: bool = True
    ) -> Analysis:
        """The same path, with probabilities from a lattice that the coarse pass has not pruned."""
        with self.lattice(_in_pieces(sentences), masks, tempered) as (analysis, _):
            return analysis._replace(
                posteriors=analysis.posteriors[analysis.posteriors["probability"] > 0]
            )

    def posteriors(
        self, sentences: Sentences, masks: Masks, protected: Protected = UNPROTECTED
    ) -> Posteriors:
        """Only probabilities, and only of the candidates that the coarse pass leaves."""
        analysis = self._room_for_probabilities(sentences, _NO_INTS)
        workspace, rows = self._run(sentences, masks, self.power, analysis, protected)
        self._idle.append(workspace)
        return analysis.posteriors[:rows]

    @contextmanager
    def lattice(
        self, sentences: Sentences, masks: Masks, tempered: bool = True
    ) -> Iterator[tuple[Analysis, Lattice]]:
        """As `analyse`, and for the length of the block the last sentence's lattice."""
        analysis = self._room_for_probabilities(sentences, np.empty(len(sentences.ids), np.int64))
        workspace, rows = self._run(sentences, masks, self.power if tempered else 1.0, analysis)
        yield analysis._replace(posteriors=analysis.posteriors[:rows]), workspace.lattice
        self._idle.append(workspace)

    @cached_property
    def _coarse_model(self) -> tuple[CoarseModel, float]:
        """With the ratio that it prunes at, which is 0 if there is no coarse pass."""
        pruning, states = self.stage.settings.pruning, state_count(len(self.stage.tags))
        if pruning.beam and self.stage.settings.coarse_ratio and states <= MOST_COARSE_STATES:
            return coarse_model(self.stage.tables), self.stage.settings.coarse_ratio
        return NO_COARSE_MODEL, 0.0

    def _room_for_probabilities(self, sentences: Sentences, tags: Ints) -> Analysis:
        most, count = self.stage.tables.words.pruning.most_tags, len(sentences.ids)
        widest = min(widest_column(most), state_count(len(self.stage.tags)))
        rows, log_weights = np.empty(count * widest, POSTERIOR), np.empty(len(sentences.bounds) - 1)
        return Analysis(tags, np.empty(len(tags), bool), rows, log_weights)

    def _run(
        self,
        sentences: Sentences,
        masks: Masks,
        power: float,
        analysis: Analysis,
        protected: Protected = UNPROTECTED,
    ) -> tuple[Workspace, int]:
        tables, ((weights, lexicalised), ratio) = self.stage.tables, self._coarse_model
        try:
            room = self._idle.pop()
        except IndexError:
            room = new_workspace(new_columns(tables, LONGEST_LATTICE, lexicalised), USUAL_ROOM)
        if len(room.states) > LARGEST_KEPT_ROOM:
            room = new_workspace(room.columns, USUAL_ROOM)
        while (
            rows := decode(
                tables, weights, ratio, power, room, sentences, masks, protected, analysis
            )
        ) == NO_ROOM:
            longest, columns = int(np.diff(sentences.bounds).max()), room.columns
            if longest + 2 > len(columns.positions):
                columns = new_columns(tables, longest, lexicalised)
            room = new_workspace(columns, max(2 * len(room.states), longest))
        return room, rows


def new_workspace(columns: Columns, tokens: int) -> Workspace:
    lattice = new_lattice(tokens, CANDIDATES * tokens, LINKS * tokens, EDGES * tokens)
    passes = Passes(*map(np.empty, map(len, (lattice.scores, lattice.scores, lattice.edges))))
    coarse = new_coarse_pass(tokens, CANDIDATES * tokens)
    states, path = np.zeros(tokens, np.int64), np.zeros(tokens + 1, np.int64)
    return Workspace(columns, coarse, lattice, passes, states, path)


def _in_pieces(sentences: Sentences) -> Sentences:
    bounds = sentences.bounds
    if len(sentences.ids) <= LONGEST_LATTICE:
        return sentences
    cuts = [
        np.arange(bounds[sentence] + LONGEST_LATTICE, bounds[sentence + 1], LONGEST_LATTICE)
        for sentence in np.flatnonzero(np.diff(bounds) > LONGEST_LATTICE)
    ]
    return sentences._replace(bounds=np.sort(np.concatenate([bounds, *cuts])))


@kernel
def decode(
    tables: Tables,
    weights: Float32Matrix,
    ratio: float,
    power: float,
    workspace: Workspace,
    sentences: Sentences,
    masks: Masks,
    protected: Protected,
    analysis: Analysis,
) -> int:
    """Fill in what is not empty of `analysis`. Returns how many posteriors there are, or NO_ROOM.

    A sentence goes through the lattice once for its best path, and once more for probabilities.
    Only the first of the two that is wanted has its candidates pruned by the coarse pass.

    Args:
        tables: The stage's.
        weights: [state, next state] Those of its `CoarseModel`.
        ratio: The coarse pass keeps posteriors within this ratio of a word's best. 0 turns it off.
        power: For the weights of paths, when they are summed.
        workspace: If it is too small, the caller must try again with a larger one.
        sentences: The words, as ids.
        masks: The tags that each word may take.
        protected: What the coarse pass must keep.
        analysis: Room for the results.
    """
    columns, coarse, lattice, passes, all_states, path = workspace
    wants_path, wants_probabilities = len(analysis.tags) > 0, len(analysis.log_weights) > 0
    rows, bounds = 0, sentences.bounds
    for sentence in range(len(bounds) - 1):
        first, length = bounds[sentence], bounds[sentence + 1] - bounds[sentence]
        if length > min(len(all_states), len(columns.positions) - 2):
            return NO_ROOM
        look_up(tables, sentences, masks, first, length, columns)
        if _total_width(columns, length) >= len(lattice.candidates):
            return NO_ROOM
        for column in columns.positions[1 : length + 1]:
            for likeliest in range(2):
                prefetch_candidate(tables.contexts, columns.candidates[column["first"] + likeliest])
        states, beam, least = all_states[:length], tables.words.pruning.beam, ratio
        if length <= SHORT_SENTENCE:
            beam, least = beam * beam, ratio / 10 if wants_path else ratio
        for summing in range(1 - wants_path, 1 + wants_probabilities):
            after_path = summing and wants_path
            if ratio and not after_path:
                coarse_posteriors(weights, columns, length, coarse)
                protect(protected, columns, first, length, coarse)
                keep_likely(columns, length, coarse, least, lattice)
            else:
                keep_all(columns, length, lattice)
            if after_path:
                put_first(lattice, states)
            kept = length if summing else leave_out_unambiguous(lattice, length, states)
            if not (
                set_links(tables.contexts, weights, kept, lattice, summing > 0)
                and viterbi(tables.contexts, kept, beam, lattice, summing > 0)
            ):
                return NO_ROOM
            if summing:
                analysis.log_weights[sentence] = forward_backward(lattice, length, power, passes)
                rows += add_posteriors(lattice, first, length, passes, analysis.posteriors[rows:])
            else:
                trace_back(lattice, path[:kept])
                put_back_unambiguous(path, states)
        for word in range(length if wants_path else 0):
            analysis.tags[first + word] = tag_of(states[word])
            analysis.guessed[first + word] = columns.positions[word + 1]["guessed"]
    return rows


@helper
def _total_width(columns: Columns, length: int) -> int:
    total = 0
    for column in columns.positions[: length + 2]:
        total += padded_width(column["width"])
    return total
