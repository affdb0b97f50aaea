"""An HMM's counts, as the model file holds them."""

import json

import numpy as np

from tagger.model.counts import Counts, Windows
from tagger.model.states import Tag
from tagger.runtime.arrays import Ints
from tagger.storage.packing import (
    Members,
    archive,
    by_planes,
    compressed,
    decompressed,
    from_planes,
    members_of,
)

STEP_BITS = 26  # A pair of entries is one number, stored as the step from the pair before.


def pack_counts(counts: Counts, level: int) -> bytes:
    windows = counts.windows
    steps = np.diff(windows.previous << STEP_BITS | windows.current, prepend=0)
    members = {
        "words": json.dumps(counts.words).encode(),
        "entry_words": by_planes(counts.entry_words.astype("<u4")),
        "entry_tags": by_planes(counts.entry_tags.astype("<u4")),
        "extra": by_planes(counts.extra.astype("<f4")),
        "listed": counts.closed.tobytes(),
        "earlier_tags": by_planes(windows.earlier_tags.astype("<u4")),
        "pair_steps": by_planes(steps.astype("<i8")),
        "window_counts": windows.counts.astype("<f4").tobytes(),
        "waiting": np.packbits(windows.waiting).tobytes(),
    }
    return compressed(archive(members), level)


def unpack_counts(packed: bytes, tags: list[Tag], given: int) -> Counts:
    members = members_of(decompressed(packed))
    weights = np.frombuffer(members["window_counts"], "<f4").astype(float)
    pairs = np.cumsum(from_planes(members["pair_steps"], "<i8"))
    bits = np.frombuffer(
        members.get("waiting") or bytes(len(pairs)), np.uint8
    )  # Format 1 has none.
    waiting = np.unpackbits(bits, count=len(pairs)).astype(np.int64)
    counts = Counts(
        json.loads(members["words"]),
        tags,
        given,
        _numbers(members, "entry_words"),
        _numbers(members, "entry_tags"),
        Windows(
            *np.divmod(pairs, 2**STEP_BITS), _numbers(members, "earlier_tags"), waiting, weights
        ),
        from_planes(members["extra"], "<f4").astype(float),
        np.frombuffer(members["listed"], "u1") > 0,
    )
    if not _are_sound(counts):
        raise ValueError("its counts are wrong")
    return counts


def _numbers(members: Members, name: str) -> Ints:
    return from_planes(members[name], "<u4").astype(np.int64)


def _are_sound(counts: Counts) -> bool:
    words, windows, entries = counts.words, counts.windows, len(counts.entry_words)
    steps = np.diff(counts.entry_words[1:], prepend=-1, append=len(words))
    return bool(
        all(isinstance(word, str) for word in words)
        and len(counts.closed) == len(words) == counts.entry_words[0]
        and len(counts.entry_tags) == len(counts.extra) == entries
        and steps[0] == steps[-1] == steps.max() == 1
        and steps.min() >= 0
        and counts.entry_tags[1:].max() < counts.entry_tags[0] == len(counts.tags)
        and windows.earlier_tags.max() <= len(counts.tags)
        and windows.previous.min() >= 0
        and max(windows.previous.max(), windows.current.max()) < entries
        and len({*map(len, windows)}) == 1
        and 0 < windows.counts.min() <= windows.counts.max() < np.inf
        and 0 <= counts.extra.min() <= counts.extra.max() < np.inf
    )
