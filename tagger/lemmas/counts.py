"""All that is learnt about lemmas: how often each word with each tag took each edit script."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tagger.layers import BLANK, FEATS, LEMMA, TAG, UPOS, XPOS
from tagger.lemmas.auxiliaries import Weights
from tagger.lemmas.edits import Edit, edit_between
from tagger.model.counts import Numbering
from tagger.runtime.arrays import Flags, Floats, Ints
from tagger.text.normalising import EMAIL, URL, standard_characters
from tagger.text.strings import Strings, distinct_rows
from tagger.text.word_types import spellings

LemmaTag = tuple[str, str]  # A word class, and all else that is known of the word.
type Row = tuple[str, LemmaTag, Edit]
TYPO = "Typo=Yes"  # A feature of Universal Dependencies.
_PRIVATE = re.compile(r"\d|@|://|www\.")


def lemma_tag(names: Mapping[str, str]) -> LemmaTag:
    """From a word's name in each layer."""
    tags = [names[layer] for layer in (UPOS, XPOS, TAG) if layer in names]
    return tags[0], " ".join([*tags[1:], names.get(FEATS, BLANK)])


@dataclass(frozen=True)
class LemmaCounts:
    tags: list[LemmaTag]
    edits: list[Edit]
    # These have an item for each row.
    words: list[str]  # Look-up spellings, so no address or number is among them.
    row_tags: Ints
    row_edits: Ints
    counts: Floats  # A row from a word list has 0, as it says nothing of how common a script is.
    listed: dict[str, list[str]]  # More lemmas from a dictionary, by word class.
    auxiliaries: Weights

    def typos(self) -> Flags:
        """[row] Whether the corpus marks its word as misspelt."""
        return np.array([TYPO in details for _, details in self.tags])[self.row_tags]

    def regular(self) -> Flags:
        """[row] Whether it shows how words inflect, as a typo does not."""
        return (self.counts > 0) & ~self.typos()


class LemmaCounter:
    """Gathers `LemmaCounts`, starting from any that are `resumed`."""

    def __init__(self, resumed: LemmaCounts | None = None) -> None:
        self._rows: Counter[Row] = Counter()
        # By the names of their layers: words as written, each with its cell in those layers.
        self._waiting = defaultdict[tuple[str, ...], Counter[tuple[str, ...]]](Counter)
        self.listed = dict(resumed.listed) if resumed else {}
        self.auxiliaries = resumed.auxiliaries if resumed else {}
        if resumed:
            tags = map(resumed.tags.__getitem__, resumed.row_tags.tolist())
            edits = map(resumed.edits.__getitem__, resumed.row_edits.tolist())
            rows = zip(resumed.words, tags, edits, strict=True)
            self._rows.update(dict(zip(rows, resumed.counts.tolist(), strict=True)))

    def __bool__(self) -> bool:
        return any(word != BLANK for word, _, _ in self.rows)

    def add(self, words: Strings, given: Mapping[str, Strings], weight: float) -> None:
        """`given` has the lemmas of the words, and their other layers."""
        firsts, inverse = distinct_rows([words, *given.values()])
        rows = zip(*(column[firsts].tolist() for column in (words, *given.values())), strict=True)
        times = (weight * np.bincount(inverse)).tolist()
        self._waiting[*given].update(dict(zip(rows, times, strict=True)))

    @property
    def rows(self) -> Counter[Row]:
        """Edit scripts are slow to find, so that waits until each distinct word needs just one."""
        for names, waiting in self._waiting.items():
            spelt = spellings([row[0] for row in waiting])
            for ((word, *cells), times), spelling in zip(waiting.items(), spelt, strict=True):
                layers, standard = dict(zip(names, cells, strict=True)), standard_characters(word)
                if not any(map(str.isalnum, word)):  # Look-up spellings merge different marks.
                    spelling = standard
                if spelling and (layers[LEMMA] not in ("", BLANK) or word == BLANK):
                    edit = _safe_edit(standard, spelling, layers[LEMMA])
                    self._rows[spelling, lemma_tag(layers), edit] += times
        self._waiting.clear()
        return self._rows

    def counts(self) -> LemmaCounts:
        rows = sorted(self.rows)
        words, tags, edits = (list(column) for column in zip(*rows, strict=True))
        tag_numbers, edit_numbers = Numbering[LemmaTag](), Numbering[Edit]()
        tag_numbers.of(sorted(set(tags)))
        edit_numbers.of(sorted(set(edits)))
        return LemmaCounts(
            list(tag_numbers),
            list(edit_numbers),
            words,
            tag_numbers.of(tags),
            edit_numbers.of(edits),
            np.array([*map(self._rows.__getitem__, rows)], float),
            self.listed,
            self.auxiliaries,
        )


def _safe_edit(word: str, spelling: str, lemma: str) -> Edit:
    """A script that holds no part of an address or a number, and so never changes digits."""
    if spelling in (URL, EMAIL) or len(spelling) != len(word):
        return Edit()
    edit = edit_between(word, standard_characters(lemma) or word)
    return Edit() if _PRIVATE.search("".join(edit[1:])) else edit
