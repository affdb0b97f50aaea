"""All that an HMM has learnt from its data. Every table can be rebuilt from this."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count as count_from
from typing import NamedTuple

import numpy as np

from tagger import limits
from tagger.errors import InputError
from tagger.model.states import CLEARS, Tag, effect_of, waiting_along
from tagger.model.vocabulary import word_keys
from tagger.runtime.arrays import Flags, Floats, Ints, sum_by_index, sum_by_key

BOUNDARY = 0  # The entry that stands before and after each sentence.
ENTRY_BITS, TAG_BITS = 24, 14  # So that a window fits in one 63-bit number.
UNMERGED_WINDOWS = 1_000_000


class Windows(NamedTuple):
    """Each distinct pair of adjacent entries, with the tag before them."""

    previous: Ints
    current: Ints
    earlier_tags: Ints
    waiting: Ints  # The bit of memory, between the two entries.
    counts: Floats

    def keys(self) -> Ints:
        pairs = self.previous.astype(np.int64) << ENTRY_BITS | self.current
        return np.asarray((pairs << TAG_BITS | self.earlier_tags) << 1 | self.waiting)

    @classmethod
    def of_keys(cls, keys: Ints, counts: Floats) -> Windows:
        pairs, tags = np.divmod(keys >> 1, 2**TAG_BITS)
        return cls(*np.divmod(pairs, 2**ENTRY_BITS), tags, keys & 1, counts)

    def renumbered(self, entries: Ints, tags: Ints) -> Windows:
        """Windows that become alike are added up."""
        previous, current, earlier_tags, waiting, counts = self
        own = Windows(entries[previous], entries[current], tags[earlier_tags], waiting, counts)
        return Windows.of_keys(*sum_by_key(own.keys(), counts))


@dataclass(frozen=True)
class Counts:
    """An *entry* is a word with a tag. Entries are in order of word, and words by set of spelling variants.

    The boundary entry has the word `len(words)` and the tag `len(tags)`.
    """

    words: list[str]  # Look-up spellings.
    tags: list[Tag]  # In order of coarse tag.
    given: int  # So many names at the start of a tag are known before decoding: its *coarse tag*.
    entry_words: Ints
    entry_tags: Ints
    windows: Windows
    extra: Floats  # [entry] Counts that come with no context, as from a dictionary.
    closed: Flags  # [word] It takes only the tags that it has entries for.

    def seen(self) -> Floats:
        """[entry] How often it was counted in a sentence."""
        return sum_by_index(self.windows.current, self.windows.counts, len(self.entry_words))


class TagCounter:
    """Gathers counts. Its memory follows the number of distinct windows, not of tokens."""

    def __init__(self, given: int = 0) -> None:
        self.given = given
        self.closed: set[str] = set()
        self._entries: dict[tuple[str, Tag], int] = {("", ()): BOUNDARY}
        self._tags: dict[Tag, int] = {(): 0}
        self._entry_tags, self._effects = [0], [CLEARS]
        self._windows: list[tuple[Ints, Floats]] = []
        self._extra: list[tuple[Ints, Floats]] = []

    def __bool__(self) -> bool:
        return bool(self._windows)

    @classmethod
    def resuming(cls, counts: Counts) -> TagCounter:
        counter = cls(counts.given)
        counter.add_counts(counts)
        return counter

    def add_counts(
        self, counts: Counts, weight: float = 1.0, tags: Sequence[Tag] | None = None
    ) -> None:
        """Add other counts, with their tags renamed to `tags` if those are given."""
        tags = counts.tags if tags is None else tags
        words = [counts.words[word] for word in counts.entry_words[1:].tolist()]
        entries = self.entries(words, [tags[tag] for tag in counts.entry_tags[1:].tolist()])
        numbers = np.array([*map(self._tag_number, tags), 0])
        windows = counts.windows.renumbered(np.append(BOUNDARY, entries), numbers)
        self._windows.append((windows.keys(), weight * windows.counts))
        self.add_extra(entries, weight * counts.extra[1:])
        self.closed.update(counts.words[word] for word in np.flatnonzero(counts.closed).tolist())

    def entries(self, words: Iterable[str], tags: Iterable[Tag]) -> Ints:
        """The number of each pair of a look-up spelling and a tag."""
        pairs = list(zip(words, tags, strict=True))
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self._entries]
        self._entry_tags += [self._tag_number(tag) for _, tag in new]
        self._effects += [effect_of(*pair) for pair in new]
        self._entries.update(zip(new, count_from(len(self._entries))))
        if len(self._entries) > 2**ENTRY_BITS:
            raise InputError(f"more than {2**ENTRY_BITS:,} different pairs of word and tag")
        return np.fromiter(map(self._entries.__getitem__, pairs), np.int64, len(pairs))

    def add_sentences(self, entries: Ints, bounds: Ints, weight: float = 1.0) -> None:
        """Count sentences, none of them empty."""
        padded = np.concatenate([[BOUNDARY], np.insert(entries, bounds, BOUNDARY)])
        previous = padded[1:-1]
        earlier = np.where(previous == BOUNDARY, 0, np.array(self._entry_tags)[padded[:-2]])
        waiting = waiting_along(np.array(self._effects)[previous])
        windows = Windows(previous, padded[2:], earlier, waiting, np.zeros(0))
        keys, counts = np.unique(windows.keys(), return_counts=True)
        self._windows.append((keys, counts * float(weight)))
        sizes = [len(keys) for keys, _ in self._windows]
        if sum(sizes) > 2 * sizes[0] + UNMERGED_WINDOWS:
            self._merge()

    def add_extra(self, entries: Ints, counts: Floats) -> None:
        """Count entries with no context."""
        self._extra.append((entries, counts))

    def close_words(self, tag_counts: Mapping[str, Mapping[Tag, float]]) -> None:
        """Hold each word to the tags that it was counted with and these, which get these counts."""
        rows = [(word, *pair) for word, tags in tag_counts.items() for pair in tags.items()]
        entries = self.entries([row[0] for row in rows], [row[1] for row in rows])
        self.add_extra(entries, np.array([row[2] for row in rows]))
        self.closed.update(tag_counts)

    def counts(self) -> Counts:
        """They do not depend on the order in which things were counted."""
        if not self._windows:
            raise InputError("there are no tagged sentences to learn from")
        windows = Windows.of_keys(*self._merge())
        extra = np.zeros(len(self._entries))
        for entries, amounts in self._extra:
            np.add.at(extra, entries, amounts)
        totals = sum_by_index(windows.current, windows.counts, len(extra)) + extra
        kept = 1 + np.flatnonzero(totals[1:])
        tags, tag_numbers = self._ordered_tags(totals)
        pairs = list(self._entries)
        words, entry_words = _ordered_words([pairs[own][0] for own in kept.tolist()], totals[kept])
        entry_tags = tag_numbers[self._entry_tags]
        by_word = np.lexsort((entry_tags[kept], entry_words))
        order, numbers = np.append(BOUNDARY, kept[by_word]), np.zeros(len(extra), np.int64)
        numbers[order] = np.arange(len(order))
        return Counts(
            words,
            tags,
            self.given,
            np.append(len(words), entry_words[by_word]),
            entry_tags[order],
            windows.renumbered(numbers, tag_numbers),
            extra[order],
            np.array([word in self.closed for word in words]),
        )

    def _ordered_tags(self, totals: Floats) -> tuple[list[Tag], Ints]:
        """The commonest of a coarse tag first, so that the cells that are read most lie together."""
        uses = sum_by_index(np.array(self._entry_tags), totals, len(self._tags)).tolist()
        tags = sorted(
            (tag for tag, number in self._tags.items() if tag and uses[number]),
            key=lambda tag: (tag[: self.given], -uses[self._tags[tag]], tag),
        )
        numbers = dict(zip([*tags, ()], count_from()))
        return tags, np.array([numbers.get(tag, len(tags)) for tag in self._tags])

    def _tag_number(self, tag: Tag) -> int:
        number = self._tags.setdefault(tag, len(self._tags))
        if number > limits.TAGS:
            raise InputError(
                f"more than {limits.TAGS:,} different tags, such as {' '.join(tag)!r}; "
                "are the words and tags the right way round?"
            )
        return number

    def _merge(self) -> tuple[Ints, Floats]:
        self._windows = [sum_by_key(*map(np.concatenate, zip(*self._windows, strict=True)))]
        return self._windows[0]


def _ordered_words(entry_words: Sequence[str], totals: Floats) -> tuple[list[str], Ints]:
    """The distinct words, frequent sets of spelling variants first, and the number of each entry's word."""
    words = sorted(set(entry_words))
    numbers = dict(zip(words, count_from()))
    owners = np.array([numbers[word] for word in entry_words])
    frequencies = np.bincount(owners, totals)
    _, firsts, variant_sets = np.unique(word_keys(words).folded, True, True)
    order = np.lexsort(
        (-frequencies, firsts[variant_sets], -np.bincount(variant_sets, frequencies)[variant_sets])
    )
    return [words[word] for word in order.tolist()], np.argsort(order)[owners]
