"""A model's tables seen through one tag set: the door from Python to the kernels."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tagger.arrays import Flags, Floats, Ints, frozen
from tagger.errors import TaggerError
from tagger.kernels import Kernel, Pinned
from tagger.model.decoding import Analysis, Tables, Workspace, analyse, best_tags
from tagger.model.file import Header
from tagger.model.lookup import FREE, Constraints
from tagger.model.memo import new_memo
from tagger.text.characters import utf_32
from tagger.text.spelling import standard_characters
from tagger.text.strings import SEPARATOR

Result = TypeVar("Result")

INTERPRETED_MICROSECONDS = 30  # For a character.
UNCONSTRAINED = Constraints(frozen([], np.int64), frozen([[False]]))
UNWANTED = np.zeros(0, bool)


class Tagging(NamedTuple):
    tags: Ints  # Into the header's tags.
    guessed: Flags
    confidence: Floats | None = None


class Decoder:
    """Methods take `text` from `join_tokens`, the `bounds` of its sentences, and any fixed tags.

    Kernels trust `bounds` to be as `offsets` makes them.
    """

    def __init__(
        self,
        header: Header,
        tables: Tables,
        idle: list[Workspace],
        tagset: str | None = None,
        lexicon: Mapping[str, Iterable[str]] | None = None,
    ) -> None:
        """`idle` holds the workspaces that no thread is using. A model's decoders share it."""
        self.header, self.tables, self._idle = header, tables, idle
        self.tagset = tagset or header.tagsets[0]
        if self.tagset not in header.tagsets:
            has = " and ".join(header.tagsets)
            raise TaggerError(f"the model has no {self.tagset} tags, only {has}")
        self.columns: dict[str, list[str]] = dict(
            zip(header.tagsets, map(list, zip(*header.tags, strict=True)), strict=True)
        )
        self.names: list[str] = self.columns[self.tagset]  # [tag]
        self.name_array = np.array(self.names, object)
        self.labels = sorted(set(self.names))  # Each name once.
        self.label_of = np.searchsorted(np.array(self.labels, object), self.name_array)  # [tag]
        self.power = 1 / header.settings.temperature
        self.lexicon = {
            word: [tags] if isinstance(tags, str) else list(tags)
            for word, tags in (lexicon or {}).items()
        }
        rows: dict[frozenset[str], int] = {}
        self._lexicon_rows: dict[str, int] = {}
        masks: list[Flags] = []
        for word, tags in self.lexicon.items():
            row = rows.setdefault(frozenset(tags), len(rows))
            if row == len(masks):
                masks.append(self.mask(tags, f"the lexicon gives {word!r}"))
            self._lexicon_rows[standard_characters(word)] = row
        self._lexicon_masks = frozen(masks)

    def mask(self, names: Sequence[str], who: str, tagset: str | None = None) -> Flags:
        """Which tags have one of these names."""
        column = self.columns[tagset or self.tagset]
        for name in names:
            if name not in column:
                known = " ".join(sorted(set(column))[:60])
                raise TaggerError(f"{who} the tag {name!r}, which the model lacks. It has {known}")
        if not names:
            raise TaggerError(f"{who} no tags")
        return np.array([name in names for name in column])

    def best(
        self, text: str, bounds: Ints, fixed: Constraints | None = None, guessed: Flags = UNWANTED
    ) -> Ints:
        """The tags. It also fills in `guessed`, if given one with an item for each token."""
        tags = np.empty(bounds.item(-1), np.int64)
        self._run(best_tags, text, bounds, fixed, (tags, guessed))
        return tags

    def analyse(
        self, text: str, bounds: Ints, fixed: Constraints | None = None, *, tempered: bool = True
    ) -> Analysis:
        return self._run(analyse, text, bounds, fixed, (self.power if tempered else 1.0,))

    def tag(self, text: str, bounds: Ints, fixed: Constraints | None, confidence: bool) -> Tagging:
        if not confidence:
            guessed = np.empty(bounds.item(-1), bool)
            return Tagging(self.best(text, bounds, fixed, guessed), guessed)
        tags, guessed, rows, _, _ = self.analyse(text, bounds, fixed)
        agrees = self.label_of[rows["tag"]] == self.label_of[tags][rows["token"]]
        shares = np.bincount(rows["token"], rows["probability"] * agrees, len(tags))
        return Tagging(tags, guessed, np.minimum(shares, 1.0))

    def _run(
        self,
        kernel: Kernel[..., Result],
        text: str,
        bounds: Ints,
        fixed: Constraints | None,
        rest: tuple[Any, ...],
    ) -> Result:
        """For one sentence every call here counts, so the usual case makes few."""
        text = text if text.isascii() else standard_characters(text)
        if self._lexicon_rows:
            constraints = self._with_lexicon(text, fixed)
        else:
            constraints = UNCONSTRAINED if fixed is None else Constraints(*map(frozen, fixed))
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = Pinned((self.tables, new_memo()))
        if kernel.is_loaded or kernel.is_worth_compiling(INTERPRETED_MICROSECONDS * len(text)):
            result = kernel.compiled(workspace.native, utf_32(text), bounds, constraints, *rest)
        else:
            result = kernel.interpreted(workspace, utf_32(text), bounds, constraints, *rest)
        self._idle.append(workspace)  # Not after an interrupt, which may leave a memo half written.
        return result

    def _with_lexicon(self, text: str, fixed: Constraints | None) -> Constraints:
        words = text.split(SEPARATOR)[:-1]
        choices = np.fromiter(
            map(self._lexicon_rows.get, words, repeat(FREE)), np.int64, len(words)
        )
        masks = self._lexicon_masks
        if fixed is not None:  # A tag fixed for this one token comes before the lexicon.
            choices = np.where(fixed.choices == FREE, choices, fixed.choices + len(masks))
            masks = frozen(np.concatenate([masks, fixed.allowed]))
        return Constraints(frozen(choices), masks)
