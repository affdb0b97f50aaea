"""Sparse tables with a look-up that is one read and no search.

This is row displacement (Tarjan and Yao, 1979), as in a parser's tables: the rows are slid along
one array until their cells fall in each other's gaps, and each cell says which row it belongs to.
A table that is too wide for that is hashed.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from tagger.runtime.arrays import Array, Flags, Floats, Ints, frozen, offsets
from tagger.runtime.hashing import MULTIPLIER
from tagger.runtime.kernels import helper, kernel, prefetch, select

ROW = np.dtype([("base", "<u4"), ("backoff", "<f4")])
CELL = np.dtype([("owner", "<i4"), ("share", "<f4")])
EMPTY = 0  # The cell that every missing one reads as. Its share is 0.
HASHED_LOAD = 0.5
_HALF, _CHECK = np.uint64(32), np.uint64(2**31 - 1)


Cells = Annotated[Array, CELL]


class Sparse(NamedTuple):
    """P(column | row) = the cell's share + the row's backoff · (a simpler estimate)"""

    rows: Annotated[Array, ROW]
    cells: Cells


@helper
def smoothed(table: Sparse, row: int, column: int, simpler: Any) -> Any:
    """P(column | row), given the simpler estimate that it backs off to."""
    share = share_at(table.cells, cell_at(table, row, column))
    return share + table.rows[np.uint32(row)]["backoff"] * simpler


@helper
def cell_at(table: Sparse, row: int, column: int) -> Any:
    """The number of the cell, or EMPTY."""
    # An unsigned index skips the test for a negative one.
    cell = np.uint32(table.rows[np.uint32(row)]["base"] + column)
    return select(table.cells[cell]["owner"] == np.int32(row), cell, np.uint32(EMPTY))


def cells_at(table: Sparse, rows: Ints, columns: Ints) -> Ints:
    """`cell_at` for arrays."""
    cells = table.rows["base"][rows] + columns
    return np.where(table.cells["owner"][cells] == rows, cells, EMPTY)


@helper
def share_at(cells: Cells, cell: int) -> Any:
    return cells[np.uint32(cell)]["share"]


@helper
def prefetch_cell(table: Sparse, row: int, column: int) -> None:
    prefetch(table.cells, table.rows[np.uint32(row)]["base"] + column)


@helper
def hashed_share(cells: Cells, row: int, column: int) -> Any:
    """The share in a hashed table. A cell is in one of two slots, and holds part of its hash."""
    home, check = _home_and_check(cells, row, column)
    cell = select(cells[np.uint32(home)]["owner"] == check, home, EMPTY)
    return share_at(cells, select(cells[np.uint32(home + 1)]["owner"] == check, home + 1, cell))


@helper
def prefetch_hashed(cells: Cells, row: int, column: int) -> None:
    prefetch(cells, _home_and_check(cells, row, column)[0])


@helper
def _home_and_check(cells: Cells, row: int, column: int) -> tuple[int, int]:
    home, check = _hashed(np.uint64(row), np.uint64(column), np.uint64(len(cells) - 2))
    return select(min(row, column) != EMPTY, home, EMPTY), check


@helper
def _hashed(row: Any, column: Any, size: Any) -> tuple[Any, Any]:
    """The first slot and the check bits of a cell. It takes unsigned numbers, or arrays of them."""
    key = (row << _HALF | column) * MULTIPLIER
    key = (key ^ key >> _HALF) * MULTIPLIER
    return np.int64((key >> _HALF) * size >> _HALF) + 1, np.int64(key & _CHECK)


def pack_hashed(
    rows: Ints, columns: Ints, shares: Floats, priorities: Floats
) -> tuple[Array, Flags]:
    """A hashed table of these cells, and which of them it holds.

    Where cells compete for their two slots, those with the lowest `priorities` are dropped.
    """
    cells = np.zeros(int(len(rows) / HASHED_LOAD) + 3, CELL)
    cells["owner"] = -1
    homes, checks = _hashed(
        rows.astype(np.uint64), columns.astype(np.uint64), np.uint64(len(cells) - 2)
    )
    places = np.full(len(homes), -1)
    _assign_slots(
        homes, np.argsort(-priorities, kind="stable"), places, np.full(len(cells) + 1, -1)
    )
    kept = places >= 0
    cells["owner"][places[kept]], cells["share"][places[kept]] = checks[kept], shares[kept]
    return cells, kept


def pack(
    rows: Ints, columns: Ints, shares: Floats, backoffs: Floats, width: int
) -> tuple[Sparse, Ints]:
    """A table by row displacement, and the place of each cell in it.

    Args:
        rows, columns, shares: [cell] In order of row.
        backoffs: [row]
        width: The number of columns.
    """
    sizes = np.bincount(rows, minlength=len(backoffs))
    bounds, order = offsets(sizes), np.argsort(-sizes, kind="stable")
    room = 4 * len(rows) + 4 * width
    bases, columns = np.zeros(len(sizes), np.int64), frozen(columns, np.int64)
    while not _displace(bounds, columns, order, width, bases, np.zeros(room, bool)):
        room *= 4
    places = bases[rows] + columns
    table = Sparse(np.empty(len(backoffs), ROW), np.zeros(bases.max() + width, CELL))
    table.rows["base"], table.rows["backoff"] = bases, backoffs
    table.cells["owner"] = -1
    table.cells["owner"][places], table.cells["share"][places] = rows, shares
    return Sparse(*map(frozen, table)), places


def is_sound(table: Sparse, rows: int, width: int) -> bool:
    """Whether every look-up in a table of this shape stays in bounds."""
    return len(table.rows) == rows and int(table.rows["base"].max()) + width <= len(table.cells)


@kernel
def _displace(
    bounds: Ints, columns: Ints, order: Ints, width: int, bases: Ints, taken: Flags
) -> bool:
    """Fill in `bases` by first fit decreasing. Return False if `taken` is too short.

    To save time, a row's search starts near where the last row of its size went.
    """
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
                return False
            if taken[base + columns[cell]]:
                base, cell = base + 1, first
            else:
                cell += 1
        for cell in range(first, end):
            taken[base + columns[cell]] = True
        bases[row] = base
    return True


@kernel
def _assign_slots(homes: Ints, order: Ints, places: Ints, holders: Ints) -> None:
    """Fill in each item's slot, which is its home or the next; it stays -1 if neither is free.

    To make room, a run of items that are in their homes moves up by one slot, if it can.
    """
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
