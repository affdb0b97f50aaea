"""`annotate`: the one step that adds tags, features and lemmas to a table of tokens."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from tagger.decode.columns import FREE
from tagger.decode.decoder import Analysis
from tagger.errors import TaggerError
from tagger.formats.batch import Batch
from tagger.layers import BLANK, DESCRIPTIONS, LEMMA, TAG, TAGSETS, XPOS
from tagger.pipeline.stages import Constraint, Constraints, NamedStage, Stages
from tagger.runtime.arrays import Floats, Ints
from tagger.storage.file import Model
from tagger.text.normalising import standard_characters
from tagger.text.strings import distinct_rows
from tagger.text.tokens import Column, Tokens
from tagger.text.word_types import Sentences
lazy from tagger.tokenise.tokeniser import Tokeniser

# Each word's possible tags; or, as a mapping, each of those with its lemma or None.
type Lexicon = Mapping[str, Iterable[str] | Mapping[str, str | None]]
NAMES_SHOWN = 60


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
        self._lexicon_constraints: list[Constraint] = []
        for word, tags in self.lexicon.items():
            row = rows.setdefault(frozenset(tags), len(rows))
            if row == len(self._lexicon_constraints):
                constraint = self.constraint(tags, f"the lexicon gives {word!r}")
                self._lexicon_constraints.append(constraint)
            self._lexicon_rows[standard_characters(word)] = row

    def __reduce__(self) -> tuple[Any, ...]:
        return Annotator, (self.model, self.tagset, self.lexicon)

    @cached_property
    def tokeniser(self) -> Tokeniser:
        """The model's, which also keeps the lexicon's words whole."""
        tokeniser = self.model.tokeniser
        return tokeniser.keeping_whole(self.lexicon) if self.lexicon else tokeniser

    def require(self, layers: Iterable[str]) -> None:
        for layer in layers:
            if layer not in self.layers:
                raise TaggerError(
                    f"the model has no {DESCRIPTIONS[layer]}; "
                    "train one on a corpus that has them, such as a treebank in CoNLL-U"
                )

    def annotate[Table: Tokens](
        self,
        tokens: Table,
        layers: Collection[str] = (),
        *,
        confidence: bool = False,
        fixed: Constraints | None = None,
    ) -> Table:
        """Fill in the table's columns: the chosen tag set, and any other `layers`. Returns it."""
        self.require(layers)
        stages, sentences, last = self.stages, tokens.sentences, self.stage
        for layer in layers:
            last = last if layer in last.names else stages.having(layer)
        scored = dict.fromkeys([stages.first, self.stage]) if confidence else ()
        analyses = stages.decode(sentences, self.with_lexicon(sentences, fixed), last, scored)
        tokens.layers, tokens.tagset, tokens.guessed = {}, self.tagset, analyses[0].guessed
        for layer in (self.tagset, *layers):
            if layer == LEMMA:
                tokens.layers[layer] = self._lemmas(tokens, last, analyses[-1].tags)
            else:
                tokens.layers[layer] = _column(last, layer, analyses[-1].tags, fixed)
        tokens.confidence = None
        if confidence:
            tokens.confidence = np.prod([*map(self._confidence, scored, analyses, strict=False)], 0)
        return tokens

    def best_tags(self, sentences: Sentences, fixed: Constraints | None = None) -> Ints:
        """The tags alone, as indices of `names`."""
        constraints = self.with_lexicon(sentences, fixed) if self.lexicon else fixed
        return self.stages.decode(sentences, constraints, self.stage)[-1].tags

    def constraint(self, names: Collection[str], who: str, tagset: str | None = None) -> Constraint:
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

    def with_lexicon(self, sentences: Sentences, fixed: Constraints | None) -> Constraints | None:
        """A tag that is fixed for one word comes before the lexicon."""
        if not self.lexicon:
            return fixed
        words, rows = sentences.strings("standard").tolist(), self._lexicon_constraints
        by_type = np.fromiter(map(self._lexicon_rows.get, words, repeat(FREE)), np.int64)
        choices = by_type[sentences.ids]
        if fixed is None:
            return Constraints(choices, rows)
        choices = np.where(fixed.choices == FREE, choices, fixed.choices + len(rows))
        return Constraints(choices, [*rows, *fixed.rows])

    def given_tags(self, batch: Batch) -> Constraints:
        """That words keep the tags that the input gives them."""
        given = {layer: batch.given.get(layer) for layer in self.model.header.tagsets}
        given = {self.tagset: batch.given[TAG]} if TAG in batch.given else given
        columns = {layer: column for layer, column in given.items() if column is not None}
        if not columns:
            cause = "--keep-tags needs input with tags: add --from slash, tsv, conllu or mrg"
            raise TaggerError(f"{batch.block.source}: {cause}")
        firsts, inverse = distinct_rows(list(columns.values()))
        numbers, rows = np.full(len(firsts), FREE), list[Constraint]()
        for kind, word in enumerate(firsts.tolist()):
            row: dict[str, Collection[str]] = {}
            for layer, column in columns.items():
                if (name := column.item(word)) not in ("", BLANK):
                    try:
                        row |= self.constraint([name], f"{batch.words.item(word)!r} has", layer)
                    except TaggerError as error:
                        raise batch.error(word, str(error)) from None
            if row:
                numbers[kind] = len(rows)
                rows.append(row)
        return Constraints(numbers[inverse], rows)

    def _confidence(self, stage: NamedStage, analysis: Analysis) -> Floats:
        """[word] The posterior of the name that its tag has."""
        tags, rows, labels = analysis.tags, analysis.posteriors, stage.labels_in(self.tagset)
        agrees = labels[rows["tag"]] == labels[tags][rows["token"]]
        return np.minimum(np.bincount(rows["token"], rows["probability"] * agrees, len(tags)), 1.0)

    def _lemmas(self, tokens: Tokens, stage: NamedStage, tags: Ints) -> Column:
        lemmatiser, sentences = self.model.lemmatiser, tokens.sentences
        lemmas = lemmatiser.lemmas(sentences, tags, stage.lemma_tags)
        if lemmatiser.auxiliaries and XPOS in stage.names:
            for word, lemma in lemmatiser.auxiliaries.lemmas(tokens, tags, stage.names[XPOS]):
                lemmas.ids[word] = len(lemmas.names)
                lemmas.names.append(lemma)
        if self._listed_lemmas:
            _, words = np.unique(lemmas.ids, return_index=True)
            forms = sentences.strings("standard")[sentences.ids[words]].tolist()
            names = Column(stage.names[self.tagset], tags[words]).tolist()
            for number, *pair in zip(lemmas.ids[words].tolist(), forms, names, strict=True):
                lemmas.names[number] = self._listed_lemmas.get(tuple(pair), lemmas.names[number])
        return lemmas

    @cached_property
    def _listed_lemmas(self) -> dict[tuple[str, ...], str]:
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


def _column(stage: NamedStage, layer: str, tags: Ints, fixed: Constraints | None) -> Column:
    """The model may never have seen a word's two given tags together, but both must stay."""
    names = stage.names[layer]
    if fixed is not None and layer in TAGSETS:
        kept = [names.index(min(row[layer])) if layer in row else FREE for row in fixed.rows]
        given = np.array([*kept, FREE])[fixed.choices]
        tags = np.where(given == FREE, tags, given)
    return Column(names, tags)
