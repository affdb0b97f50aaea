"""All that an HMM has learnt from its data. Every table can be rebuilt from this."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from tagger import limits
from tagger.errors import InputError
from tagger.model.states import CLEARS, Tag, effect_of, waiting_along
from tagger.model.vocabulary import word_keys
from tagger.runtime.arrays import Flags, Floats, Ints, sum_by_index, sum_by_key
from tagger.runtime.hashing import distinct

BOUNDARY = 0  # The entry that stands before and after each sentence.
ENTRY_BITS, TAG_BITS = 24, 14  # With these, a window fits in one 63-bit number.
TAG_MASK = 2**TAG_BITS - 1
UNMERGED_WINDOWS = 1_000_000


class Numbering[Item](dict[Item, int]):
    """It numbers items from 0, in the order in which it meets them."""

    def of(self, items: Iterable[Item]) -> Ints:
        next_numbers = iter(self.__len__, None)  # This keeps the whole loop in C.
        return np.fromiter(map(self.setdefault, items, next_numbers, strict=False), np.int64)

    def since(self, number: int) -> list[Item]:
        """The items from this number on."""
        return [*islice(reversed(self), len(self) - number)][::-1]


class Windows(NamedTuple):
    """What training counts: each distinct pair of adjacent entries, with the tag before them."""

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
        pairs, tags = keys >> (TAG_BITS + 1), keys >> 1 & TAG_MASK
        return cls(pairs >> ENTRY_BITS, pairs & (2**ENTRY_BITS - 1), tags, keys & 1, counts)

    def renumbered_keys(self, entries: Ints, tags: Ints) -> Ints:
        """With these new numbers for the entries and the tags. Some keys may become equal."""
        previous, current, earlier_tags, *rest = self
        return Windows(entries[previous], entries[current], tags[earlier_tags], *rest).keys()


@dataclass(frozen=True)
class Counts:
    """An *entry* is a word with a tag. Entries are in order of word, and spelling variants adjoin.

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
        self._words, self._tags = Numbering({"": 0}), Numbering[Tag]({(): 0})
        self._entries = Numbering({0: BOUNDARY})  # By their keys, `word << TAG_BITS | tag`.
        self._windows: list[tuple[Ints, Floats]] = []  # Keys and counts.
        self._extra: list[tuple[Ints, Floats]] = []  # Entries and counts.
        self._word_list: list[str] = []  # These three catch up in `_tags_and_effects`.
        self._entry_tags, self._effects = np.array([0]), np.array([CLEARS])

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
        tag_numbers = self._tag_numbers([*(counts.tags if tags is None else tags), ()])
        word_numbers = self._words.of([*counts.words, ""])
        entries = self._numbered(word_numbers[counts.entry_words], tag_numbers[counts.entry_tags])
        keys = counts.windows.renumbered_keys(entries, tag_numbers)
        self._windows.append((keys, weight * counts.windows.counts))
        self.add_extra(entries[1:], weight * counts.extra[1:])
        self.closed.update(compress(counts.words, counts.closed))

    def entries(self, words: Iterable[str], tags: Iterable[Tag]) -> Ints:
        """The number of each pair of a look-up spelling and a tag."""
        return self._numbered(self._words.of(words), self._tag_numbers(tags))

    def add_sentences(self, entries: Ints, bounds: Ints, weight: float = 1.0) -> None:
        """Count the sentences `entries[bounds[i]:bounds[i + 1]]`, none of which is empty."""
        entry_tags, effects = self._tags_and_effects()
        padded = np.concatenate([[BOUNDARY], np.insert(entries, bounds, BOUNDARY)])
        previous = padded[1:-1]
        earlier = np.where(previous == BOUNDARY, 0, entry_tags[padded[:-2]])
        windows = Windows(
            previous, padded[2:], earlier, waiting_along(effects[previous]), np.zeros(0)
        )
        keys, counts = np.unique(windows.keys(), return_counts=True)
        self._windows.append((keys, counts * float(weight)))
        sizes = [len(keys) for keys, _ in self._windows]
        if sum(sizes) > 2 * sizes[0] + UNMERGED_WINDOWS:
            self._windows = [sum_by_key(*self._all_windows())]

    def add_extra(self, entries: Ints, counts: Floats) -> None:
        """Count entries with no context."""
        self._extra.append((entries, counts))

    def close_words(self, tag_counts: Mapping[str, Mapping[Tag, float]]) -> None:
        """Add these counts with no context, and hold each word to the tags that it then has."""
        rows = [(word, *pair) for word, tags in tag_counts.items() for pair in tags.items()]
        entries = self.entries([row[0] for row in rows], [row[1] for row in rows])
        self.add_extra(entries, np.array([row[2] for row in rows]))
        self.closed.update(tag_counts)

    def counts(self, tags: list[Tag] | None = None) -> Counts:
        """The result does not depend on the order in which things were counted.

        `tags` is an order for all the tags that were counted, in place of the usual one.
        """
        if not self._windows:
            raise InputError("there are no tagged sentences to learn from")
        windows, extra = Windows.of_keys(*self._all_windows()), np.zeros(len(self._entries))
        for entries, amounts in self._extra:
            np.add.at(extra, entries, amounts)
        totals = sum_by_index(windows.current, windows.counts, len(extra)) + extra
        (entry_words, entry_tags), kept = self._columns(), 1 + np.flatnonzero(totals[1:])
        tags = tags or self._ordered_tags(sum_by_index(entry_tags, totals, len(self._tags)))
        words = self._ordered_words(sum_by_index(entry_words[kept], totals[kept], len(self._words)))
        tag_numbers = _places(self._tags.of(tags), len(self._tags))
        entry_words = _places(self._words.of(words), len(self._words))[entry_words]
        entry_tags, entry_words[BOUNDARY] = tag_numbers[entry_tags], len(words)
        order = np.append(BOUNDARY, kept[np.lexsort((entry_tags[kept], entry_words[kept]))])
        keys = windows.renumbered_keys(_places(order, len(extra)), tag_numbers)
        return Counts(
            words,
            tags,
            self.given,
            entry_words[order],
            entry_tags[order],
            Windows.of_keys(*sum_by_key(keys, windows.counts)),
            extra[order],
            np.fromiter(map(self.closed.__contains__, words), bool),
        )

    def _ordered_tags(self, uses: Floats) -> list[Tag]:
        """A coarse tag's commonest come first, so that the cells that are read most adjoin."""
        used = [tag for tag, number in self._tags.items() if tag and uses[number]]
        return sorted(used, key=lambda tag: (tag[: self.given], -uses[self._tags[tag]], tag))

    def _ordered_words(self, uses: Floats) -> list[str]:
        """Spelling variants lie side by side, and the most frequent come first."""
        words = sorted(compress(self._words, uses))
        frequencies, (_, variants) = uses[self._words.of(words)], distinct(word_keys(words).folded)
        order = np.lexsort((-frequencies, variants, -np.bincount(variants, frequencies)[variants]))
        return [words[word] for word in order.tolist()]

    def _tag_numbers(self, tags: Iterable[Tag]) -> Ints:
        numbers = self._tags.of(tags)
        if len(self._tags) > limits.TAGS + 1:
            example = " ".join([*self._tags][limits.TAGS + 1])
            raise InputError(
                f"more than {limits.TAGS:,} different tags, such as {example!r}; "
                "are the words and tags the right way round?"
            )
        return numbers

    def _numbered(self, words: Ints, tags: Ints) -> Ints:
        entries = self._entries.of((words << TAG_BITS | tags).tolist())
        if len(self._entries) > 2**ENTRY_BITS:
            raise InputError(f"more than {2**ENTRY_BITS:,} different pairs of word and tag")
        return entries

    def _columns(self) -> tuple[Ints, Ints]:
        """The word and the tag of each entry."""
        keys = np.fromiter(self._entries, np.int64)
        return keys >> TAG_BITS, keys & TAG_MASK

    def _tags_and_effects(self) -> tuple[Ints, Ints]:
        """[entry] Only the new entries are looked at, since this is done for every batch."""
        words, tags = self._word_list, [*self._tags]
        words += self._words.since(len(words))
        keys = np.array(self._entries.since(len(self._effects)), np.int64)
        pairs = zip((keys >> TAG_BITS).tolist(), (keys & TAG_MASK).tolist(), strict=True)
        effects = np.array([effect_of(words[word], tags[tag]) for word, tag in pairs], np.int64)
        self._entry_tags = np.append(self._entry_tags, keys & TAG_MASK)
        self._effects = np.append(self._effects, effects)
        return self._entry_tags, self._effects

    def _all_windows(self) -> tuple[Ints, Floats]:
        keys, counts = zip(*self._windows, strict=True)
        return np.concatenate(keys), np.concatenate(counts)


def _places(order: Ints, size: int) -> Ints:
    """Where each number below `size` is in `order`, or `len(order)` if it is not there."""
    places = np.full(size, len(order))
    places[order] = np.arange(len(order))
    return places
