"""All that a model has learnt from its data. Every table can be rebuilt from this."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count as count_from
from typing import NamedTuple, TypeAlias

import numpy as np

from tagger import limits
from tagger.arrays import Flags, Floats, Ints, sum_by_index, sum_by_key
from tagger.errors import InputError
from tagger.model.vocabulary import word_keys

Tag: TypeAlias = tuple[str, ...]  # One name for each of the model's tag sets.
BOUNDARY = 0  # The entry that stands before and after each sentence.
ENTRY_BITS, TAG_BITS = 26, 11  # So that a window fits in one 63-bit number.


class Windows(NamedTuple):
    """Each distinct pair of adjacent entries, with the tag before them."""

    earlier_tags: Ints
    previous: Ints
    current: Ints
    counts: Floats


@dataclass(frozen=True)
class Counts:
    """An *entry* is a word with a tag. Entries are in order of word, and words by family.

    The boundary entry has the word `len(words)` and the tag `len(tags)`.
    """

    words: list[str]  # Look-up spellings.
    tags: list[Tag]
    entry_words: Ints
    entry_tags: Ints
    windows: Windows
    extra: Floats  # [entry] Counts that come with no context, as from a dictionary.
    listed: Flags  # [word] It takes only the tags that it has entries for.

    def seen(self) -> Floats:
        """[entry] How often it was counted in a sentence."""
        return sum_by_index(self.windows.current, self.windows.counts, len(self.entry_words))


def pack_windows(earlier_tags: Ints, previous: Ints, current: Ints) -> Ints:
    return (previous.astype(np.int64) << ENTRY_BITS | current) << TAG_BITS | earlier_tags


def unpack_windows(keys: Ints, counts: Floats) -> Windows:
    pairs = keys >> TAG_BITS
    return Windows(keys % 2**TAG_BITS, pairs >> ENTRY_BITS, pairs % 2**ENTRY_BITS, counts)


class Tally:
    """Gathers counts. Its memory follows the number of distinct windows, not of tokens."""

    def __init__(self) -> None:
        self._entries: dict[tuple[str, Tag], int] = {("", ()): BOUNDARY}
        self._tags: dict[Tag, int] = {(): 0}
        self._entry_tags = [0]
        self._windows: list[tuple[Ints, Floats]] = []
        self._extra: list[tuple[Ints, Floats]] = []
        self.listed: set[str] = set()

    @classmethod
    def resuming(cls, counts: Counts) -> "Tally":
        tally = cls()
        words = [counts.words[word] for word in counts.entry_words[1:].tolist()]
        entries = tally.entries(words, [counts.tags[tag] for tag in counts.entry_tags[1:].tolist()])
        own_tags = np.array([*map(tally._tag_number, counts.tags), 0])
        earlier, previous, current, weights = counts.windows
        tally._windows.append((pack_windows(own_tags[earlier], previous, current), weights))
        tally.add_extra(entries, counts.extra[1:])
        tally.listed = {counts.words[word] for word in np.flatnonzero(counts.listed).tolist()}
        return tally

    def entries(self, words: Iterable[str], tags: Iterable[Tag]) -> Ints:
        """The number of each pair of a look-up spelling and a tag."""
        pairs = list(zip(words, tags, strict=True))
        new = [pair for pair in dict.fromkeys(pairs) if pair not in self._entries]
        self._entry_tags += [self._tag_number(tag) for _, tag in new]
        self._entries.update(zip(new, count_from(len(self._entries))))
        if len(self._entries) > 2**ENTRY_BITS:
            raise InputError(f"more than {2**ENTRY_BITS:,} different pairs of word and tag")
        return np.fromiter(map(self._entries.__getitem__, pairs), np.int64, len(pairs))

    def add_sentences(self, entries: Ints, bounds: Ints, weight: float = 1.0) -> None:
        """Count sentences, none of them empty."""
        padded = np.concatenate([[BOUNDARY], np.insert(entries, bounds, BOUNDARY)])
        previous = padded[1:-1]
        earlier = np.where(previous == BOUNDARY, 0, np.array(self._entry_tags)[padded[:-2]])
        keys, counts = np.unique(pack_windows(earlier, previous, padded[2:]), return_counts=True)
        self._windows.append((keys, counts * float(weight)))
        if sum(len(keys) for keys, _ in self._windows) > 2 * len(self._windows[0][0]) + 1_000_000:
            self._merge()

    def add_extra(self, entries: Ints, counts: Floats) -> None:
        """Count entries with no context."""
        self._extra.append((entries, counts))

    def list_words(self, profiles: Mapping[str, Mapping[Tag, float]]) -> None:
        """Hold each word to the tags that it was counted with and these, which get these counts."""
        rows = [(word, *pair) for word, tags in profiles.items() for pair in tags.items()]
        entries = self.entries([row[0] for row in rows], [row[1] for row in rows])
        self.add_extra(entries, np.array([row[2] for row in rows]))
        self.listed.update(profiles)

    def counts(self) -> Counts:
        if not self._windows:
            raise InputError("there are no tagged sentences to learn from")
        earlier, previous, current, weights = unpack_windows(*self._merge())
        pairs = list(self._entries)[1:]
        extra = np.zeros(len(self._entries))
        for entries, amounts in self._extra:
            np.add.at(extra, entries, amounts)
        totals = (np.bincount(current, weights, len(extra)) + extra)[1:]
        uses = dict(
            zip(self._tags, np.bincount(self._entry_tags[1:], totals).tolist(), strict=False)
        )
        # The commonest first, so that the cells of a table's row that are read most lie together.
        tags = sorted(filter(None, self._tags), key=lambda tag: (-uses.get(tag, 0), tag))
        tag_numbers = np.array([tags.index(tag) if tag else len(tags) for tag in self._tags])
        words, entry_words = _ordered_words([word for word, _ in pairs], totals)
        entry_tags = tag_numbers[self._entry_tags]
        order = np.concatenate([[BOUNDARY], 1 + np.lexsort((entry_tags[1:], entry_words))])
        renumbered = np.argsort(order)
        keys = pack_windows(tag_numbers[earlier], renumbered[previous], renumbered[current])
        by_key = np.argsort(keys)
        return Counts(
            words,
            tags,
            np.concatenate([[len(words)], entry_words])[order],
            entry_tags[order],
            unpack_windows(keys[by_key], weights[by_key]),
            extra[order],
            np.array([word in self.listed for word in words]),
        )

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
    """The distinct words, frequent families first, and the number of each entry's word."""
    words = sorted(set(entry_words))
    numbers = dict(zip(words, count_from()))
    owners = np.array([numbers[word] for word in entry_words])
    frequencies = np.bincount(owners, totals)
    _, firsts, families = np.unique(word_keys(words).folded, True, True)
    order = np.lexsort(
        (-frequencies, firsts[families], -np.bincount(families, frequencies)[families])
    )
    return [words[word] for word in order.tolist()], np.argsort(order)[owners]
