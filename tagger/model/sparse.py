"""Sparse tables with a look-up that is one read and no search.

The rows are slid along one array until their cells fall in each other's gaps, as in a parser's
tables. A cell says which row owns it.
"""

from typing import Any, NamedTuple

import numpy as np

from tagger.arrays import Array, Flags, Floats, Ints, frozen, offsets
from tagger.kernels import helper, kernel, prefetch, select
from tagger.text.hashing import MULTIPLIER

ROW = np.dtype([("base", "<u4"), ("backoff", "<f4")])
CELL = np.dtype([("owner", "<i4"), ("share", "<f4")])
EMPTY = 0  # The cell that every missing one reads as. Its share is 0.
HASHED_LOAD = 0.5
_HALF, _CHECK = np.uint64(32), np.uint64(2**31 - 1)


class Sparse(NamedTuple):
    rows: Array
    cells: Array


@helper
def cell_at(table: Sparse, row: int, column: int) -> int:
    return cell_from(table, row, int(table.rows[np.uint64(row)]["base"]), column)


@helper
def expect_cell(table: Sparse, row: int, column: int) -> None:
    prefetch(table.cells, int(table.rows[np.uint64(row)]["base"]) + column)


@helper
def cell_from(table: Sparse, row: int, base: int, column: int) -> int:
    return select(table.cells[np.uint64(base + column)]["owner"] == row, base + column, EMPTY)


@helper
def share_at(cells: Array, cell: int) -> Any:
    return cells[np.uint64(cell)]["share"]


@helper
def hashed_home(cells: Array, row: int, column: int) -> tuple[int, int]:
    """For a table too wide to slide. A cell is in one of two places, and holds part of its hash."""
    home, check = _hashed(np.uint64(row), np.uint64(column), np.uint64(len(cells) - 2))
    return select(min(row, column) != EMPTY, int(home), EMPTY), int(check)


@helper
def hashed_cell(cells: Array, place: int, check: int) -> int:
    first = select(cells[np.uint64(place)]["owner"] == check, place, EMPTY)
    return select(cells[np.uint64(place + 1)]["owner"] == check, place + 1, first)


@helper
def _hashed(row: Any, column: Any, size: Any) -> tuple[Any, Any]:
    """For unsigned numbers, or arrays of them."""
    key = (row << _HALF | column) * MULTIPLIER
    key = (key ^ key >> _HALF) * MULTIPLIER
    return np.int64((key >> _HALF) * size >> _HALF) + 1, np.int64(key & _CHECK)


def pack_hashed(rows: Ints, columns: Ints, shares: Floats, worths: Floats) -> tuple[Array, Flags]:
    """The cells, and which were kept. Where two places are not enough, the worthier stay."""
    cells = np.zeros(int(len(rows) / HASHED_LOAD) + 3, CELL)
    cells["owner"] = -1
    places, checks = _hashed(
        rows.astype(np.uint64), columns.astype(np.uint64), np.uint64(len(cells) - 2)
    )
    places = _settle(places, np.argsort(-worths, kind="stable"), len(cells))
    kept = places >= 0
    cells["owner"][places[kept]], cells["share"][places[kept]] = checks[kept], shares[kept]
    return cells, kept


def pack(
    rows: Ints, columns: Ints, shares: Floats, backoffs: Floats, width: int
) -> tuple[Sparse, Ints]:
    """A table of these cells, which are in order of row, and where each went."""
    sizes = np.bincount(rows, minlength=len(backoffs))
    bases = _slide(
        offsets(sizes), columns.astype(np.int64), np.argsort(-sizes, kind="stable"), width
    )
    places = bases[rows] + columns
    table = Sparse(np.empty(len(backoffs), ROW), np.zeros(bases.max() + width, CELL))
    table.rows["base"], table.rows["backoff"] = bases, backoffs
    table.cells["owner"] = -1
    table.cells["owner"][places], table.cells["share"][places] = rows, shares
    return Sparse(*map(frozen, table)), places


def is_sound(table: Sparse, rows: int, width: int) -> bool:
    return len(table.rows) == rows and int(table.rows["base"].max()) + width <= len(table.cells)


@kernel
def _slide(bounds: Ints, columns: Ints, order: Ints, width: int) -> Ints:
    """First fit, fullest rows first. A row does not retry where the last of its size failed."""
    bases = np.zeros(len(order), np.int64)
    taken = np.zeros(len(columns) + 4 * width, np.bool_)
    taken[EMPTY] = True
    base, size = 0, -1
    for row in order:
        first, end = bounds[row], bounds[row + 1]
        if first == end:
            break
        base = max(base - width // 8, 0) if end - first == size else 0
        size, cell = end - first, first
        while cell < end:
            if base + width > len(taken):
                taken = np.concatenate((taken, np.zeros(len(taken), np.bool_)))
            if taken[base + columns[cell]]:
                base, cell = base + 1, first
            else:
                cell += 1
        for cell in range(first, end):
            taken[base + columns[cell]] = True
        bases[row] = base
    return bases


@kernel
def _settle(homes: Ints, order: Ints, size: int) -> Ints:
    """Each item's place, or -1. A run of items at home moves up one to make room, if it can."""
    places, holders = np.full(len(homes), -1), np.full(size + 1, -1)
    for item in order:
        home = end = homes[item]
        if holders[home] >= 0:
            home = end = home + 1
            while holders[end] >= 0 and homes[holders[end]] == end:
                end += 1
        if holders[end] < 0:
            for place in range(end, home, -1):
                holders[place] = holders[place - 1]
                places[holders[place]] = place
            holders[home], places[item] = item, home
    return places
