"""The door from Python to the decoding kernel. It deals in numbers, not in names."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from tagger.decode.cache import new_memo
from tagger.decode.columns import Constraints, widest_column
from tagger.decode.forward_backward import POSTERIOR, Posteriors
from tagger.decode.lattice import Lattice
from tagger.decode.sentences import NO_ROOM, Workspace, decode, new_workspace
from tagger.model.stage import Stage
from tagger.model.states import state_count
from tagger.runtime.arrays import FlagMatrix, Flags, Floats, Ints, frozen
from tagger.text.characters import code_points
from tagger.text.normalising import standard_characters

USUAL_CHARACTERS, USUAL_TOKENS = 2**19, 512  # A workspace starts with room for this much.
KEPT_CHARACTERS, KEPT_TOKENS = 2**22, 4096  # A larger one is not kept for the next call.
LONGEST_LATTICE = 4_000  # Tokens. A longer "sentence" goes in pieces, to bound the memory.
_NONE = np.zeros(0, np.int64)
UNCONSTRAINED = Constraints(_NONE, _NONE, np.zeros((1, 1), bool), _NONE)
UNWANTED = np.zeros(0, bool)
_NO_PROBABILITIES = np.zeros(0, POSTERIOR), np.zeros(0), 1.0


class Analysis(NamedTuple):
    tags: Ints
    guessed: Flags
    posteriors: Posteriors  # In order of token. A tag may have two rows, for its two states.
    log_weights: Floats  # Of all the paths together, for each sentence or piece of one.


def constrained(
    coarse_tags: Ints | None = None, choices: Ints | None = None, allowed: FlagMatrix | None = None
) -> Constraints:
    """Hold each token to its coarse tag of tags, and to its choice among the rows of `allowed`.

    A stage that has coarse tags needs them. A row must allow some tag in the coarse tag of its tokens.
    """
    held = UNCONSTRAINED._replace(
        coarse_tags=_NONE if coarse_tags is None else frozen(coarse_tags, np.int64)
    )
    if choices is None or allowed is None:
        return held
    keys = np.array([hash(row.tobytes()) for row in allowed], np.int64)
    return Constraints(held.coarse_tags, frozen(choices, np.int64), frozen(allowed, bool), keys)


class Decoder:
    """Methods take `text` from `join_tokens`, and the `bounds` of its sentences from `offsets`.

    The kernel trusts those two, and the constraints, to agree. Threads can share a decoder.
    """

    def __init__(self, stage: Stage) -> None:
        self.stage, self.power = stage, 1 / stage.settings.temperature
        self._idle: list[Workspace] = []

    def best(
        self,
        text: str,
        bounds: Ints,
        constraints: Constraints = UNCONSTRAINED,
        guessed: Flags = UNWANTED,
    ) -> Ints:
        """Viterbi's tags. It also fills in `guessed`, if that has an item for each token."""
        tags = np.empty(bounds.item(-1), np.int64)
        bounds = _in_pieces(bounds) if len(tags) > LONGEST_LATTICE else bounds
        workspace, _ = self._run(text, bounds, (constraints, tags, guessed, *_NO_PROBABILITIES))
        self._idle.append(workspace)
        return tags

    def analyse(
        self,
        text: str,
        bounds: Ints,
        constraints: Constraints = UNCONSTRAINED,
        *,
        tempered: bool = True,
    ) -> Analysis:
        """As `best`, with probabilities."""
        with self.lattice(text, _in_pieces(bounds), constraints, tempered) as (analysis, _):
            return analysis

    @contextmanager
    def lattice(
        self, text: str, bounds: Ints, constraints: Constraints, tempered: bool = True
    ) -> Iterator[tuple[Analysis, Lattice]]:
        """The analysis, and for the length of the block the last sentence's lattice."""
        most, tokens = self.stage.tables.words.pruning.most_tags, bounds.item(-1)
        widest = min(widest_column(most), state_count(len(self.stage.tags)))
        results = Analysis(
            np.empty(tokens, np.int64),
            np.empty(tokens, bool),
            np.empty(tokens * widest, POSTERIOR),
            np.empty(len(bounds) - 1),
        )
        power = self.power if tempered else 1.0
        workspace, rows = self._run(text, bounds, (constraints, *results, power))
        posteriors = results.posteriors[:rows]
        yield (
            results._replace(posteriors=posteriors[posteriors["probability"] > 0]),
            workspace.lattice,
        )
        self._idle.append(workspace)

    def _run(self, text: str, bounds: Ints, rest: tuple[Any, ...]) -> tuple[Workspace, int]:
        chars = code_points(text if text.isascii() else standard_characters(text))
        tables, workspace = self.stage.tables, self._workspace()
        while (rows := decode(tables, workspace, chars, bounds, *rest)) == NO_ROOM:
            characters = max(len(chars), USUAL_CHARACTERS)
            growth = 1 if 2 * characters > len(workspace.spellings.chars) else 2
            tokens = max(growth * len(workspace.columns.words), int(np.diff(bounds).max()))
            workspace = new_workspace(tables, workspace.memo, characters, tokens)
        return workspace, rows

    def _workspace(self) -> Workspace:
        try:
            workspace = self._idle.pop()
        except IndexError:
            memo = new_memo()
        else:
            memo, tokens = workspace.memo, len(workspace.columns.words)
            if tokens <= KEPT_TOKENS and len(workspace.spellings.chars) <= KEPT_CHARACTERS:
                return workspace
        return new_workspace(self.stage.tables, memo, USUAL_CHARACTERS, USUAL_TOKENS)


def _in_pieces(bounds: Ints) -> Ints:
    cuts = [
        np.arange(bounds[sentence] + LONGEST_LATTICE, bounds[sentence + 1], LONGEST_LATTICE)
        for sentence in np.flatnonzero(np.diff(bounds) > LONGEST_LATTICE)
    ]
    return np.sort(np.concatenate([bounds, *cuts])) if cuts else bounds
