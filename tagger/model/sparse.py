"""Sparse tables with a look-up that is one read and no search.

The rows are slid along one array until their cells fall in each other's gaps, as in a parser's
tables. A cell says which row owns it.
"""

from typing import NamedTuple

import numpy as np

from tagger.arrays import Array, Floats, Ints, frozen, offsets
from tagger.kernels import helper, kernel

ROW = np.dtype([("base", "<u4"), ("backoff", "<f4")])
CELL = np.dtype([("owner", "<i4"), ("share", "<f4")])
EMPTY = 0  # The cell that every missing one reads as. Its share is 0.


class Sparse(NamedTuple):
    rows: Array
    cells: Array


@helper
def cell_at(table: Sparse, row: int, column: int) -> int:
    place = int(table.rows[np.uint64(row)]["base"]) + column
    return place if table.cells[np.uint64(place)]["owner"] == row else EMPTY


@helper
def share_at(table: Sparse, cell: int) -> float:
    return float(table.cells[np.uint64(cell)]["share"])


@helper
def smoothed(table: Sparse, row: int, cell: int, simpler: float) -> float:
    """The row's own share of a probability, plus what it leaves to a simpler estimate."""
    return share_at(table, cell) + float(table.rows[np.uint64(row)]["backoff"]) * simpler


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
