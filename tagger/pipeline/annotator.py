"""`annotate`: the one step that gives the words of a batch their tags, features and lemmas."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from tagger.decode.columns import FREE, Constraints
from tagger.errors import TaggerError
from tagger.formats.batch import Batch, Column, Tagged
from tagger.layers import BLANK, DESCRIPTIONS, LEMMA, TAG, TAGSETS, XPOS
from tagger.pipeline.stages import Demand, Demands, NamedStage, Stages
from tagger.runtime.arrays import Flags, Floats, Ints
from tagger.storage.file import Model
from tagger.text.normalising import standard_characters
from tagger.text.strings import SEPARATOR, Strings, distinct_rows
lazy from tagger.tokenise.tokeniser import Tokeniser

# Each word's possible tags; or, as a mapping, each of those with its lemma or None.
type Lexicon = Mapping[str, Iterable[str] | Mapping[str, str | None]]
NAMES_SHOWN = 60


class _Decoded(NamedTuple):
    tags: Ints
    guessed: Flags
    confidence: Floats | None


class Annotator:
    """A model, with a choice of tag set and any lexicon. Threads can share it."""

    def __init__(
        self, model: Model, tagset: str | None = None, lexicon: Lexicon | None = None
    ) -> None:
        self.model, self.stages = model, Stages(model)
        self.layers, self.tagset = model.header.layers, tagset or model.header.tagsets[0]
        if self.tagset not in model.header.tagsets:
            has = " and ".join(model.header.tagsets)
            raise TaggerError(f"the model has no {self.tagset} tags, only {has}")
        self.stage = self.stages.having(self.tagset)
        self.names = self.stage.names[self.tagset]  # For each of the tags that `best_tags` gives.
        self.lexicon = {word: _with_lemmas(tags) for word, tags in (lexicon or {}).items()}
        rows: dict[frozenset[str], int] = {}
        self._lexicon_rows: dict[str, int] = {}
        self._lexicon_demands: list[Demand] = []
        for word, tags in self.lexicon.items():
            row = rows.setdefault(frozenset(tags), len(rows))
            if row == len(self._lexicon_demands):
                self._lexicon_demands.append(self.demand(tags, f"the lexicon gives {word!r}"))
            self._lexicon_rows[standard_characters(word)] = row

    def __reduce__(self) -> tuple[Any, ...]:
        return Annotator, (self.model, self.tagset, self.lexicon)

    @cached_property
    def tokeniser(self) -> Tokeniser:
        """The model's, which also keeps the lexicon's words whole."""
        return (
            self.model.tokeniser.keeping_whole(self.lexicon)
            if self.lexicon
            else self.model.tokeniser
        )

    def require(self, layers: Iterable[str]) -> None:
        for layer in layers:
            if layer not in self.layers:
                raise TaggerError(
                    f"the model has no {DESCRIPTIONS[layer]}; "
                    "train one on a corpus that has them, such as a treebank in CoNLL-U"
                )

    def annotate(
        self,
        batch: Batch,
        layers: Collection[str] = (),
        *,
        confidence: bool = False,
        keep_tags: bool = False,
        fixed: Demands | None = None,
    ) -> Tagged:
        """The result has the chosen tag set, and the other `layers` that are asked for.

        `keep_tags` holds words to the tags that the input gives them, and `fixed` to other ones.
        """
        self.require(layers)
        stages, wanted = self.stages, dict.fromkeys([self.tagset, *layers])
        text, bounds = batch.spelt.terminated(), batch.bounds
        fixed = self._given_demands(batch) if keep_tags else fixed
        demands = self.with_lexicon(text, fixed)
        stage, constraints = stages.first, stages.first_constraints(demands)
        tags, guessed, shares = self._decode(stage, text, bounds, constraints, confidence)
        if self.model.header.second and not wanted.keys() <= stage.names.keys():
            stage, constraints = stages.second, stages.second_constraints(demands, tags)
            in_doubt = confidence and self.stage is stage
            tags, _, finer_shares = self._decode(stage, text, bounds, constraints, in_doubt)
            shares = shares if finer_shares is None else shares * finer_shares
        found = {layer: _column(stage, layer, tags, fixed) for layer in wanted if layer != LEMMA}
        if LEMMA in wanted:
            found[LEMMA] = self._lemmas(batch, stage, tags)
        return Tagged(batch, found, self.tagset, guessed, shares)

    def best_tags(self, text: str, bounds: Ints, fixed: Demands | None = None) -> Ints:
        """`annotate` for the tags alone, as indices of `names`, with fewer calls on the way."""
        stages, demands = self.stages, self.with_lexicon(text, fixed) if self.lexicon else fixed
        tags = stages.first.decoder.best(text, bounds, stages.first_constraints(demands))
        if self.stage is stages.first:
            return tags
        return self.stage.decoder.best(text, bounds, stages.second_constraints(demands, tags))

    def demand(self, names: Collection[str], who: str, tagset: str | None = None) -> Demand:
        """That a word have one of these names, which the model must know."""
        tagset = tagset or self.tagset
        known = self.stages.having(tagset).names[tagset]
        for name in names:
            if name not in known:
                some = " ".join(sorted(set(known))[:NAMES_SHOWN])
                raise TaggerError(f"{who} the tag {name!r}, which the model lacks. It has {some}")
        if not names:
            raise TaggerError(f"{who} no tags")
        return {tagset: frozenset(names)}

    def with_lexicon(self, text: str, fixed: Demands | None) -> Demands | None:
        """A tag that is fixed for one token comes before the lexicon."""
        if not self.lexicon:
            return fixed
        words, rows = standard_characters(text).split(SEPARATOR)[:-1], self._lexicon_demands
        choices = np.fromiter(
            map(self._lexicon_rows.get, words, repeat(FREE)), np.int64, len(words)
        )
        if fixed is None:
            return Demands(choices, rows)
        choices = np.where(fixed.choices == FREE, choices, fixed.choices + len(rows))
        return Demands(choices, [*rows, *fixed.rows])

    def _decode(
        self, stage: NamedStage, text: str, bounds: Ints, constraints: Constraints, confidence: bool
    ) -> _Decoded:
        if not confidence:
            guessed = np.empty(bounds.item(-1), bool)
            return _Decoded(stage.decoder.best(text, bounds, constraints, guessed), guessed, None)
        tags, guessed, rows, _ = stage.decoder.analyse(text, bounds, constraints)
        labels = stage.labels_in(self.tagset)
        agrees = labels[rows["tag"]] == labels[tags][rows["token"]]
        shares = np.bincount(rows["token"], rows["probability"] * agrees, len(tags))
        return _Decoded(tags, guessed, np.minimum(shares, 1.0))

    def _given_demands(self, batch: Batch) -> Demands:
        given = {layer: batch.given.get(layer) for layer in self.model.header.tagsets}
        given = {self.tagset: batch.given[TAG]} if TAG in batch.given else given
        columns = {layer: column for layer, column in given.items() if column is not None}
        if not columns:
            cause = "--keep-tags needs input with tags: add --from slash, tsv, conllu or mrg"
            raise TaggerError(f"{batch.block.source}: {cause}")
        firsts, inverse = distinct_rows(list(columns.values()))
        numbers, rows = np.full(len(firsts), FREE), list[Demand]()
        for kind, word in enumerate(firsts.tolist()):
            demand: dict[str, Collection[str]] = {}
            for layer, column in columns.items():
                if (name := column.item(word)) not in ("", BLANK):
                    try:
                        demand |= self.demand([name], f"{batch.words.item(word)!r} has", layer)
                    except TaggerError as error:
                        raise batch.error(word, str(error)) from None
            if demand:
                numbers[kind] = len(rows)
                rows.append(demand)
        return Demands(numbers[inverse], rows)

    def _lemmas(self, batch: Batch, stage: NamedStage, tags: Ints) -> Column:
        lemmatiser, (firsts, choices) = self.model.lemmatiser, distinct_rows([batch.words], tags)
        words, listed = batch.words[firsts], dict[int, str]()
        lemmas = lemmatiser.lemmas(words, stage.lemma_tags[tags[firsts]])
        if self._listed_lemmas:
            names = map(stage.names[self.tagset].__getitem__, tags[firsts].tolist())
            pairs = zip(map(standard_characters, words.tolist()), names, strict=True)
            listed = {n: own for n, own in enumerate(map(self._listed_lemmas.get, pairs)) if own}
            lemmas = lemmas.replacing(np.array([*listed], np.int64), [*listed.values()])
        column = Column(lemmas, choices)
        if lemmatiser.auxiliaries and XPOS in stage.names:
            contracted = lemmatiser.auxiliaries.among(words)
            contracted[[*listed]] = False
            if contracted.any():
                places = np.flatnonzero(contracted[choices])
                found = lemmatiser.auxiliaries.lemmas(
                    places, batch.words, batch.bounds, tags, stage.names[XPOS]
                )
                column = _replacing(column, dict(found))
        return column

    @cached_property
    def _listed_lemmas(self) -> dict[tuple[str, str], str]:
        return {
            (standard_characters(word), tag): lemma
            for word, tags in self.lexicon.items()
            for tag, lemma in tags.items()
            if lemma
        }


def _with_lemmas(tags: Iterable[str] | Mapping[str, str | None]) -> dict[str, str | None]:
    if isinstance(tags, Mapping):
        return dict(tags)
    return dict.fromkeys([tags] if isinstance(tags, str) else tags)


def _replacing(column: Column, names: Mapping[int, str]) -> Column:
    """With these names for the words at these places."""
    new, choices = Strings.of([*names.values()]), column.choices.copy()
    choices[[*names]] = added = len(column.values) + np.arange(len(new))
    rows = np.append(np.arange(len(column.values)), np.zeros(len(new), np.int64))
    return Column(column.values[rows].merged(added, new), choices)


def _column(stage: NamedStage, layer: str, tags: Ints, fixed: Demands | None) -> Column:
    """The model may never have seen a word's two given tags together, but both must stay."""
    if fixed is not None and layer in TAGSETS:
        names = stage.names[layer]
        kept = [names.index(min(row[layer])) if layer in row else FREE for row in fixed.rows]
        own = np.array([*kept, FREE])[fixed.choices]
        tags = np.where(own == FREE, tags, own)
    return Column(stage.strings[layer], tags)
