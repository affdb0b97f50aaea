"""Pairing the words of two tokenisations of one text, by the rules of UD's scorer, `udeval`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Word(NamedTuple):
    start: int  # Of its token, in the text.
    end: int
    is_part: bool  # Of a multiword token.
    form: str


def align(gold: Sequence[Word], found: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """Words pair up by their spans; but where a multiword token is involved, by their forms."""
    g = f = 0
    while g < len(gold) and f < len(found):
        if gold[g].is_part or found[f].is_part:
            golds, founds = _stretch(gold, found, g, f)
            forms = [gold[g].form.lower() for g in golds], [found[f].form.lower() for f in founds]
            yield from ((golds[i], founds[j]) for i, j in _common_subsequence(*forms))
            g, f = golds.stop, founds.stop
        elif gold[g][:2] == found[f][:2]:
            yield g, f
            g, f = g + 1, f + 1
        elif gold[g].start <= found[f].start:
            g += 1
        else:
            f += 1


def _stretch(gold: Sequence[Word], found: Sequence[Word], g: int, f: int) -> tuple[range, range]:
    """The words of each side within a multiword token, and within any others that overlap it."""
    sides, places = (gold, found), [g, f]
    leader = 0 if gold[g].is_part else 1
    token, facing = sides[leader][places[leader]], sides[1 - leader][places[1 - leader]]
    if not facing.is_part and facing.start < token.start:
        places[1 - leader] += 1
    firsts, end = places.copy(), token.end
    while True:
        heads = {side: sides[side][at] for side, at in enumerate(places) if at < len(sides[side])}
        if not any(
            word.start < end if word.is_part else word.end <= end for word in heads.values()
        ):
            return range(firsts[0], places[0]), range(firsts[1], places[1])
        _, side = min((word.start, side) for side, word in heads.items())
        end = max(end, heads[side].end) if heads[side].is_part else end
        places[side] += 1


def _common_subsequence(left: list[str], right: list[str]) -> Iterator[tuple[int, int]]:
    """The places on each side of a longest one."""
    longest = [[0] * (len(right) + 1) for _ in range(len(left) + 1)]  # From each pair onward.
    for i in reversed(range(len(left))):
        for j in reversed(range(len(right))):
            paired = longest[i + 1][j + 1] + (left[i] == right[j])
            longest[i][j] = max(paired, longest[i + 1][j], longest[i][j + 1])
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] == right[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i][j] == longest[i + 1][j]:
            i += 1
        else:
            j += 1
