"""`annotate`: the one step that adds tags, features and lemmas to a table of tokens."""

from collections.abc import Collection, Iterable
from functools import cached_property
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
from tagger.text.strings import distinct_rows
from tagger.text.tokens import Column, Tokens
from tagger.text.word_types import Sentences
lazy from tagger.pipeline.lexicon import Lexicon, LexiconIndex, with_lemmas
lazy from tagger.tokenise.tokeniser import Tokeniser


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
        self.lexicon = with_lemmas(lexicon) if lexicon else {}
        self._index = LexiconIndex(self.lexicon, self.stages, self.tagset) if lexicon else None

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

    def with_lexicon(self, sentences: Sentences, fixed: Constraints | None) -> Constraints | None:
        return self._index.constraints(sentences, fixed) if self._index else fixed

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
                        row |= self.stages.constraint(
                            [name], layer, f"{batch.words.item(word)!r} has"
                        )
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
        vocabulary = self.stages.first.decoder.stage.tables.words.vocabulary
        lemmas = lemmatiser.lemmas(sentences, tags, stage.lemma_tags, vocabulary)
        if lemmatiser.auxiliaries and XPOS in stage.names:
            for word, lemma in lemmatiser.auxiliaries.lemmas(tokens, tags, stage.names[XPOS]):
                lemmas.ids[word] = len(lemmas.names)
                lemmas.names.append(lemma)
        if self._index:
            self._index.put_lemmas(sentences, stage, tags, lemmas)
        return lemmas


def _column(stage: NamedStage, layer: str, tags: Ints, fixed: Constraints | None) -> Column:
    """The model may never have seen a word's two given tags together, but both must stay."""
    names = stage.names[layer]
    if fixed is not None and layer in TAGSETS:
        kept = [names.index(min(row[layer])) if layer in row else FREE for row in fixed.rows]
        given = np.array([*kept, FREE])[fixed.choices]
        tags = np.where(given == FREE, tags, given)
    return Column(names, tags)
