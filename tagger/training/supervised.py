"""Counting a tagged corpus, and making a model of the counts."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from tagger.corpora.dictionaries import Dictionaries, read_dictionary, sources_of
from tagger.errors import InputError, TaggerError
from tagger.formats.batch import Batch
from tagger.layers import BLANK, FEATS, LEMMA, TAG, TAGSETS, UPOS, XPOS
from tagger.lemmas.counts import LemmaCounter
from tagger.lemmas.lemmatiser import Lemmatiser
from tagger.model.counts import BOUNDARY, Counts, TagCounter
from tagger.model.dictionary import NO_DICTIONARY, StoredDictionary, has_words
from tagger.model.dictionary_building import build_dictionary
from tagger.model.settings import FINE_SETTINGS, Settings
from tagger.model.stage import Stage
from tagger.model.states import Tag
from tagger.runtime.arrays import Ints
from tagger.runtime.progress import progress_bar
from tagger.runtime.threads import run_in_order
from tagger.storage.file import DICTIONARY, FIRST, LEMMAS, SECOND, TOKENISER, Header, Model
from tagger.tagsets import UPOS as UPOS_NAMES
from tagger.text.automaton import LONGEST_WORD
from tagger.text.strings import Strings, distinct_rows
from tagger.tokenise.training import BoundaryCounter
from tagger.training.layering import Counted, arranged, without_blank_tags
from tagger.training.sentences import MIXED_TAGS
from tagger.training.stand_ins import with_stand_ins, without_stand_ins

# If a smaller share of words has features, a batch with none is not taken to be unannotated.
SPARSE_FEATURES = 0.1
SLOWEST_FIRST = LEMMAS, SECOND, TOKENISER, FIRST  # So that the threads finish at about one time.


def train(
    batches: Iterable[Batch],
    tagset: str | None,
    settings: Settings | None,
    progress: bool = False,
    dictionary: Dictionaries | None = None,
    encoding: str | None = None,
    jobs: int | None = 1,
) -> Model:
    """A model of every layer that the batches have. See `tagger.train` and `Learner.model`."""
    learner = Learner(tagset)
    with progress_bar("Counting", " tokens", show=progress) as advance:
        for batch in batches:
            learner.add(batch)
            advance(len(batch.words))
    # Only now, so that a fault in the corpus is reported without the wait.
    learner.add_dictionaries(dictionary, encoding, progress)
    about = {"method": "supervised"}
    return learner.model(settings or Settings(), FINE_SETTINGS, about, progress, jobs)


class Learner:
    """A counter for each part of a model. `tagset` says what single tags are."""

    def __init__(self, tagset: str | None = None) -> None:
        self.tagset = tagset
        self.tags, self.details = TagCounter(), TagCounter()
        self.layers: tuple[str, ...] = ()  # The layers that `tags` counts,
        self.detailed: tuple[str, ...] = ()  # and those that `details` does.
        self.featureless = TagCounter()  # It stands in for `details` where a batch has no features.
        self.lemmas, self.boundaries = LemmaCounter(), BoundaryCounter()
        self._lemmatiser: Lemmatiser | None = None  # A resumed model's, until lemmas are added.
        self.dictionary: StoredDictionary | None = None
        self._sources: list[dict[str, str]] = []  # The dictionary's, with their credits.

    @classmethod
    def resuming(cls, model: Model) -> Learner:
        learner, header = cls(), model.header
        learner.layers, learner.detailed = header.first, header.first + header.second
        learner.tags.add_counts(without_stand_ins(model.first.counts()))
        if header.second:
            learner.details.add_counts(without_blank_tags(model.second.counts()))
        if header.has_lemmas:
            learner._lemmatiser = model.lemmatiser
            learner.lemmas = LemmaCounter(model.lemmatiser.counts)
        learner.boundaries = BoundaryCounter(model.tokeniser)
        learner.dictionary, learner._sources = (
            model.dictionary,
            header.about.get("dictionaries", []),
        )
        return learner

    def add_dictionaries(
        self, dictionaries: Dictionaries | None, encoding: str | None = None, progress: bool = False
    ) -> None:
        for source in sources_of(dictionaries):
            with progress_bar("Dictionary", " steps", 2, show=progress) as advance:
                entries = read_dictionary(source, encoding)
                advance(1)
                self.dictionary = build_dictionary(*entries[:3], self.dictionary)
            if not has_words(self.dictionary.tables):
                cause = f"it lists no words of at most {LONGEST_WORD} characters"
                raise InputError(cause, entries.about["source"])
            self._lemmatiser = None
            if entries.about not in self._sources:
                self._sources = [*self._sources, entries.about]

    def add(self, batch: Batch, weight: float = 1.0) -> None:
        """Count every layer of a batch, each token as `weight` tokens."""
        given, bounds = self._given(batch), np.unique(batch.bounds)
        words = batch.sentences.spellings()
        count(self.tags, words, bounds, [given[layer] for layer in self.layers], weight)
        if self.detailed != self.layers and all(map(given.__contains__, self.detailed)):
            is_blank = FEATS in self.detailed and given[FEATS].equal_to(BLANK).all()
            columns = [given[layer] for layer in self.detailed]
            count(self.featureless if is_blank else self.details, words, bounds, columns, weight)
        if LEMMA in given:
            self.lemmas.add(batch.words, given, weight)
            self._lemmatiser = None
        coarsest = given.get(UPOS) or given[self.layers[0]]
        self.boundaries.add(batch.words, bounds, coarsest, batch, weight)

    def model(
        self,
        settings: Settings,
        fine: Settings,
        about: dict[str, Any],
        progress: bool = False,
        jobs: int | None = 1,
    ) -> Model:
        """`settings` are the first stage's, and `fine` the second's.

        No part depends on another, so `jobs` threads can train them side by side.
        """
        with progress_bar("Sorting the counts", show=progress):
            first, second = arranged(*self._counted())
            first = first._replace(counts=with_stand_ins(first.counts))
        dictionary = self.dictionary.tables if self.dictionary else NO_DICTIONARY

        def trained(part: str) -> Any:
            if part == FIRST:
                return Stage.of(first.counts, settings, dictionary)
            if part == SECOND:
                return second and Stage.of(second.counts, fine, dictionary)
            if part == LEMMAS:
                if self._lemmatiser or not self.lemmas:
                    return self._lemmatiser
                return Lemmatiser(self.lemmas.counts(), dictionary)
            tokeniser = self.boundaries.tokeniser(first.counts, dictionary)
            if progress:  # It is otherwise trained when first needed, with no bar to show that.
                _ = tokeniser.model
            return tokeniser

        parts: dict[str, Any] = {}
        with progress_bar("Training", " parts", len(SLOWEST_FIRST), show=progress) as advance:

            def train_part(part: str) -> None:
                if result := trained(part):
                    parts[part] = result
                advance(1)

            run_in_order(train_part, SLOWEST_FIRST, lambda _: None, jobs)
        added = second.layers[len(first.layers) :] if second else ()
        about = described(first.counts, about)
        if self.dictionary:
            parts[DICTIONARY], about["dictionaries"] = self.dictionary, self._sources
        return Model(
            Header(first.layers, added, LEMMAS in parts, about, DICTIONARY in parts), parts
        )

    def _given(self, batch: Batch) -> dict[str, Strings]:
        """The batch's layers, under the names that the first batch gave them."""
        given = dict(batch.given)
        tagsets = tuple(layer for layer in (*TAGSETS, TAG) if layer in given)
        if not self.layers:
            self.layers, self.detailed = tagsets, (*tagsets, FEATS)
        known = [layer for layer in self.detailed if layer != FEATS]
        if len(known) != len(tagsets):
            raise InputError(MIXED_TAGS, batch.block.source)
        if len(known) == 1 and known[0] != tagsets[0]:
            if TAG not in (known[0], tagsets[0]):
                cause = f"it has only {tagsets[0]} tags, and the corpus before it only {known[0]}"
                raise InputError(cause, batch.block.source)
            given[known[0]] = given.pop(tagsets[0])
        return given

    def _counted(self) -> tuple[Counted, Counted | None]:
        counts = self.tags.counts()
        names = {TAG: tagsets_of(counts.tags, self.tagset)[0]} if TAG in self.layers else {}
        layers = tuple(names.get(layer, layer) for layer in self.layers)
        detailed = tuple(names.get(layer, layer) for layer in self.detailed)
        if not self.details:
            return Counted(layers, counts), None
        details = Counted(detailed, self.details.counts())
        if self.featureless and has_sparse_features(details):
            self.details.add_counts(self.featureless.counts())
            details = Counted(detailed, self.details.counts())
        return Counted(layers, counts), details


def count(
    counter: TagCounter, words: Strings, bounds: Ints, tags: Sequence[Strings], weight: float
) -> None:
    """Count sentences of look-up spellings, with a column of names for each layer of their tags."""
    firsts, inverse = distinct_rows([words, *tags])
    names = zip(*(column[firsts].tolist() for column in tags), strict=True)
    counter.add_sentences(counter.entries(words[firsts].tolist(), names)[inverse], bounds, weight)


def has_sparse_features(details: Counted) -> bool:
    counts, place = details.counts, details.layers.index(FEATS)
    has_any = np.array([*(tag[place] != BLANK for tag in counts.tags), False])[counts.entry_tags]
    return bool(counts.seen()[has_any].sum() < SPARSE_FEATURES * details.tokens)


def described(counts: Counts, about: dict[str, Any]) -> dict[str, Any]:
    """`about`, with the sizes of what was counted."""
    seen = counts.seen()
    sizes = {"sentences": round(seen[BOUNDARY]), "tokens": round(seen[1:].sum())}
    return sizes | about | {"words": len(counts.words)}


def tagsets_of(tags: list[Tag], tagset: str | None = None) -> tuple[str, ...]:
    """Which CoNLL-U column single tags belong in."""
    if tagset not in (None, *TAGSETS):
        raise TaggerError(f"single tags are xpos or upos, not {tagset!r}")
    return (tagset or (UPOS if all(name in UPOS_NAMES for (name,) in tags) else XPOS),)
