"""Learning from a corpus how its text is cut."""

from collections import defaultdict
from collections.abc import Collection
from functools import partial

import numpy as np

from tagger.cutting import kinds
from tagger.cutting.aligning import Aligned, align
from tagger.cutting.atoms import spell
from tagger.cutting.knowledge import SETTINGS, Knowledge, knowledge_of, no_knowledge
from tagger.cutting.multiword import Expander, Expansion, folded
from tagger.cutting.odds import LEANINGS, Leanings
from tagger.cutting.retelling import Retold, frame, retell
from tagger.cutting.spacing import spaced_twice
from tagger.cutting.states import GIVEN, PLACES, atom_tag, word_class
from tagger.cutting.tokeniser import Tokeniser
from tagger.model.counts import Counts, Tally
from tagger.model.settings import Settings
from tagger.model.stage import Stage
from tagger.runtime.arrays import Ints
from tagger.runtime.hashing import distinct
from tagger.text.spelling import respelt, spellings
from tagger.text.strings import SEPARATOR, Strings
from tagger.text.tokens import Tokens


class CuttingTally:
    """Counts atoms with their tags, and the words of multiword tokens."""

    def __init__(
        self,
        resumed: Tokeniser | None = None,
        settings: Settings = SETTINGS,
        leanings: Leanings = LEANINGS,
        contractions: Collection[str] = (),
    ) -> None:
        """A `resumed` tokeniser gives its counts, and keeps all its other arguments."""
        self._atoms, self._settings, self._leanings = Tally(GIVEN), settings, leanings
        self._expansions: defaultdict[Expansion, float] = defaultdict(float)
        self._contractions = contractions
        if resumed and resumed.knowledge.stage:
            stage, knowledge = resumed.knowledge.stage, resumed.knowledge
            self._atoms.add_counts(stage.counts())
            self._expansions.update(knowledge.expander.counts)
            self._contractions = knowledge.expander.contractions
            self._settings, self._leanings = stage.settings, knowledge.odds.leanings

    def add(
        self, words: Strings, bounds: Ints, tags: Strings, tokens: Tokens | None, weight: float
    ) -> None:
        """`tags` are the coarsest that the corpus has. `tokens` is None if it has no spacing."""
        if not len(words):
            return
        if tokens is None or (tokens.spaced.all() and not tokens.joined.any()):
            tokens, order = spaced_twice(respelt(words.terminated(), bounds), bounds)
            tags, weight = tags[order], weight / 2
        aligned = align(tokens)
        if len(aligned.endings):
            self._count_atoms(aligned, tags, weight)
            self._count_expansions(aligned, tokens.words, weight)

    def tokeniser(self, counts: Counts | None = None) -> Tokeniser:
        """If no sentences were added, it learns from `counts`, which are those of a tagger."""
        if counts is not None and not self._atoms:
            return Tokeniser(lambda: _knowledge_from(retell(counts)))
        return Tokeniser(self.knowledge)

    def knowledge(self) -> Knowledge:
        if not self._atoms:
            return no_knowledge()
        stage = Stage.of(self._atoms.counts(), self._settings)
        return knowledge_of(stage, Expander(self._expansions, self._contractions), self._leanings)

    def _count_atoms(self, aligned: Aligned, tags: Strings, weight: float) -> None:
        atoms, (names, numbers) = aligned.atoms, tags.distinct()
        classes = [*map(word_class, names.tolist())]
        places = np.minimum(aligned.places, len(PLACES) - 1)
        columns = atoms.gaps != kinds.NO_GAP, aligned.endings, places, numbers[aligned.words]
        sizes = 2, kinds.ENDINGS, len(PLACES), len(classes), kinds.KIND_COUNT
        firsts, inverse = distinct(
            atoms.keys ^ np.ravel_multi_index((*columns, atoms.kinds), sizes)
        )
        rows = zip(*(column[firsts].tolist() for column in columns), strict=True)
        entries = self._atoms.entries(
            spellings(spell(atoms, firsts).split(SEPARATOR)[:-1]),
            [atom_tag(spaced, ending, place, classes[tag]) for spaced, ending, place, tag in rows],
        )
        paragraphs = np.append(0, 1 + np.flatnonzero(atoms.gaps == kinds.PARAGRAPH))
        self._atoms.add_sentences(entries[inverse], paragraphs, weight)

    def _count_expansions(self, aligned: Aligned, words: Strings, weight: float) -> None:
        for token, first, last in aligned.multiword:
            expansion = tuple(map(folded, [token, *map(words.item, range(first, last))]))
            # Numbers are people's details as often as not, and never reach a model file.
            if all(expansion) and not any(map(str.isdigit, "".join(expansion))):
                self._expansions[expansion] += weight


def tokeniser_for(words: Collection[str]) -> Tokeniser:
    """One that cuts text into the words of a dictionary, as far as a list of them shows how."""
    return Tokeniser(partial(_knowledge_from, frame(words))).keeping_whole(words)


def _knowledge_from(retold: Retold) -> Knowledge:
    tally = CuttingTally()
    tally.add(retold.words, retold.bounds, retold.tags, None, retold.weight)
    return tally.knowledge()
