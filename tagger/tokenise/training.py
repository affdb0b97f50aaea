"""Training a tokeniser: the pre-tokens of a corpus are aligned with its tokens, and counted."""

from collections import defaultdict
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

import numpy as np

from tagger.model.counts import Counts, TagCounter
from tagger.model.dictionary import NO_DICTIONARY, Dictionary
from tagger.model.settings import Settings
from tagger.model.stage import Stage
from tagger.runtime.arrays import Ints, offsets
from tagger.runtime.hashing import distinct
from tagger.runtime.kernels import kernel
from tagger.text.characters import code_points
from tagger.text.strings import SEPARATOR, Strings, interleave
from tagger.text.tokens import Tokens
from tagger.text.word_types import intern, spellings
from tagger.tokenise import kinds
from tagger.tokenise.boundary_classifier import THRESHOLDS, Thresholds
from tagger.tokenise.kinds import GIVEN, PHASES, PLACES, pretoken_tag, word_class
from tagger.tokenise.lines import mark_layout
from tagger.tokenise.model import (
    SETTINGS,
    UNPUNCTUATED_SETTINGS,
    UNPUNCTUATED_THRESHOLDS,
    TokeniserModel,
    model_of,
    no_model,
)
from tagger.tokenise.multiword import Expansion, folded
from tagger.tokenise.pretokens import Pretokens, find_pretokens, spell
from tagger.tokenise.punctuation import assign_roles
from tagger.tokenise.spacing import Sample, frame, sample_from, spaced_twice
from tagger.tokenise.tokeniser import Tokeniser
from tagger.tokenise.unpunctuated import Stops, phases_of, was_unpunctuated
from tagger.tokenise.word_lists import ListedWords, WordLists, english_lists
from tagger.tokenise.word_statistics import NO_STATISTICS, WordStatistics

# If this share of a corpus's words are multiword tokens, those are an open class, such as verbs
# with clitics. A dictionary then tells them from other unseen words. Otherwise it only costs time.
OPEN_SHARE = 0.005
_GAPS = Strings.of(["", " ", "\n", "\n\n"])  # [gap]


class BoundaryCounter:
    """Counts pre-tokens with their tags, and the words of multiword tokens."""

    def __init__(
        self,
        resumed: Tokeniser | None = None,
        settings: Settings = SETTINGS,
        thresholds: Thresholds = THRESHOLDS,
        lists: WordLists | None = None,
    ) -> None:
        """A `resumed` tokeniser gives its counts, and keeps its settings and thresholds.

        An unpunctuated corpus has fixed ones instead. The model gets `lists` if they are given,
        and otherwise those that suit its corpus.
        """
        self._pretokens, self._settings, self._thresholds = TagCounter(GIVEN), settings, thresholds
        self._expansions: defaultdict[Expansion, float] = defaultdict(float)
        self._lists, self._are_given = lists or english_lists(), lists is not None
        self._stops = Stops()
        if resumed and resumed.model.stage:
            stage, model = resumed.model.stage, resumed.model
            counts = stage.counts()
            self._pretokens.add_counts(counts)
            self._stops = Stops.in_counts(counts)
            self._expansions.update(model.expander.counts)
            self._lists = WordLists(self._lists.entries, model.lists.entries)
            if not was_unpunctuated(counts):
                self._settings, self._thresholds = stage.settings, model.classifier.thresholds

    def add(
        self, words: Strings, bounds: Ints, tags: Strings, tokens: Tokens | None, weight: float
    ) -> None:
        """`tags` are the coarsest that the corpus has. `tokens` is None if it has no spacing."""
        if not len(words):
            return
        self._stops = self._stops.adding(words, bounds, weight)
        is_unpunctuated = tokens is not None and tokens.flags is not None and self._stops.are_rare
        # Text with a space round every mark was probably put together from its tokens.
        if tokens is None or (tokens.spaced.all() and not (tokens.joined.any() or is_unpunctuated)):
            tokens, order = spaced_twice(intern(words, bounds).spellings(), bounds)
            tags, weight = tags[order], weight / 2
        aligned = align(tokens, self._lists.index)
        if len(aligned.labels):
            self._count_pretokens(aligned, tags, weight, is_unpunctuated)
            self._count_expansions(aligned, tokens.words, weight)

    def tokeniser(
        self, counts: Counts | None = None, dictionary: Dictionary = NO_DICTIONARY
    ) -> Tokeniser:
        """If no sentences were added, it learns from `counts`, which are those of a tagger."""
        if counts is not None and not self._pretokens:
            lists = self._lists if self._are_given else None
            return Tokeniser(lambda: _model_from(sample_from(counts), lists, self._thresholds))
        return Tokeniser(partial(self.model, dictionary))

    def model(self, dictionary: Dictionary = NO_DICTIONARY) -> TokeniserModel:
        if not self._pretokens:
            return no_model()
        counts = self._pretokens.counts()
        lists = self._lists if self._are_given else self._lists.for_corpus(counts)
        settings, thresholds = self._settings, self._thresholds
        if was_unpunctuated(counts):
            settings, thresholds = UNPUNCTUATED_SETTINGS, UNPUNCTUATED_THRESHOLDS
        is_open = len(self._expansions) >= OPEN_SHARE * len(counts.words)
        stage = Stage.of(counts, settings, dictionary if is_open else NO_DICTIONARY)
        return model_of(stage, self._expansions, lists, thresholds)

    def _count_pretokens(
        self, aligned: Aligned, tags: Strings, weight: float, has_phases: bool
    ) -> None:
        pretokens, (names, numbers) = aligned.pretokens, tags.distinct()
        classes = [*map(word_class, names.tolist())]
        places = np.minimum(aligned.places, len(PLACES) - 1)
        labels, class_ids = aligned.labels, numbers[aligned.words]
        phases = phases_of(labels, classes, class_ids) if has_phases else np.zeros_like(labels)
        columns = pretokens.gaps != kinds.NO_GAP, labels, places, phases, class_ids
        sizes = 2, kinds.LABELS, len(PLACES), len(PHASES), len(classes), kinds.KIND_COUNT
        firsts, inverse = distinct(
            pretokens.keys ^ np.ravel_multi_index((*columns, pretokens.kinds), sizes)
        )
        rows = zip(*(column[firsts].tolist() for column in columns), strict=True)
        entries = self._pretokens.entries(
            spellings(spell(pretokens, firsts).split(SEPARATOR)[:-1]),
            [
                pretoken_tag(spaced, label, place, phase, classes[tag])
                for spaced, label, place, phase, tag in rows
            ],
        )
        paragraphs = np.append(0, 1 + np.flatnonzero(pretokens.gaps == kinds.PARAGRAPH))
        self._pretokens.add_sentences(entries[inverse], paragraphs, weight)

    def _count_expansions(self, aligned: Aligned, words: Strings, weight: float) -> None:
        for token, first, last in aligned.multiword:
            expansion = tuple(map(folded, [token, *map(words.item, range(first, last))]))
            # Numbers are people's details as often as not, and never reach a model file.
            if all(expansion) and not any(map(str.isdigit, "".join(expansion))):
                self._expansions[expansion] += weight


def tokeniser_for(words: Collection[str]) -> Tokeniser:
    """One that splits text into the words of a dictionary, as far as a list of them shows how."""
    # A list of words does not show how common each is, and so does not show its language.
    return Tokeniser(partial(_model_from, frame(words), english_lists())).keeping_whole(words)


def _model_from(
    sample: Sample, lists: WordLists | None, thresholds: Thresholds = THRESHOLDS
) -> TokeniserModel:
    counter = BoundaryCounter(thresholds=thresholds, lists=lists)
    counter.add(sample.words, sample.bounds, sample.tags, None, sample.weight)
    return counter.model()


class Aligned(NamedTuple):
    pretokens: Pretokens
    labels: Ints  # [pre-token]
    places: Ints  # [pre-token] How many of its token's pre-tokens come before it.
    words: Ints  # [pre-token] The word whose tag it takes.
    multiword: list[tuple[str, int, int]]  # Such tokens, each with the bounds of its words.


def align(tokens: Tokens, listed: ListedWords) -> Aligned:
    """Tokens that meet inside a pre-token count as the words of one token."""
    pretokens, word_ends = _running_text(tokens, listed)
    done = np.searchsorted(word_ends, pretokens.ends, "right")  # [pre-token] Words that have ended.
    ends_paragraph = pretokens.gaps == kinds.PARAGRAPH
    ends_word = word_ends[done - 1] == pretokens.ends
    ends_token = ends_word | ends_paragraph
    labels = np.where(ends_token, kinds.TOKEN, kinds.NOTHING)
    labels[ends_paragraph | (ends_word & np.isin(done, tokens.bounds))] = kinds.SENTENCE

    begins = np.append(True, ends_token)[:-1]
    firsts, lasts = np.flatnonzero(begins), np.flatnonzero(ends_token)
    word_bounds = np.append(0, done[lasts])
    # The rules are sure of addresses and numbers, even where the corpus splits one.
    addresses = np.diff(offsets(pretokens.kinds == kinds.ADDRESS)[np.append(0, lasts + 1)])
    is_number = (firsts == lasts) & np.isin(
        pretokens.kinds[lasts], [kinds.SMALL_NUMBER, kinds.NUMBER]
    )
    several = np.flatnonzero((np.diff(word_bounds) > 1) & (addresses == 0) & ~is_number)
    labels[lasts[several]] += kinds.SEVERAL
    texts = Strings(
        pretokens.chars, pretokens.starts[firsts[several]], pretokens.ends[lasts[several]]
    )
    bounds = word_bounds[several].tolist(), word_bounds[several + 1].tolist()

    owners = np.cumsum(begins) - 1
    places = np.arange(len(owners)) - firsts[owners]
    words = np.where(ends_token & ~begins, done - 1, word_bounds[owners])
    words = np.clip(words, 0, len(word_ends) - 1)
    return Aligned(pretokens, labels, places, words, [*zip(texts.tolist(), *bounds, strict=True)])


def _running_text(tokens: Tokens, listed: ListedWords) -> tuple[Pretokens, Ints]:
    """Also returns where each word's token ends."""
    spans, is_last = tokens.surface, np.append(~tokens.joined[1:], True)
    written = Strings(spans.chars, spans.starts, np.where(is_last, spans.ends, spans.starts))
    gaps = np.where(tokens.spaced & is_last, kinds.SPACE, kinds.NO_GAP)
    gaps[tokens.paragraphs - 1] = kinds.PARAGRAPH
    after = _GAPS[gaps]
    pretokens = find_pretokens(code_points(interleave([written, after])))
    _refine(pretokens, NO_STATISTICS, listed)
    ends = np.cumsum(written.lengths + after.lengths) - after.lengths
    return pretokens, ends[is_last][np.cumsum(is_last) - is_last]


@kernel
def _refine(pretokens: Pretokens, statistics: WordStatistics, listed: ListedWords) -> None:
    """The gaps and the kinds, as the first pass refines them."""
    mark_layout(pretokens, statistics)
    assign_roles(pretokens, listed)
