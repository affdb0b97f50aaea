"""The tables that users write, as arrays or as dictionaries, checked and made into matrices."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from tagger.errors import ModelError
from tagger.hmm.alphabet import Alphabet
from tagger.hmm.parameters import Parameters
from tagger.runtime.arrays import Floats

ROW_TOLERANCE = 1e-6


def read(
    start: Any,
    transitions: Any,
    emissions: Any,
    states: Iterable[Hashable] | None,
    symbols: Iterable[Hashable] | None,
) -> tuple[Parameters, Alphabet, Alphabet]:
    """The parameters, the states and the symbols."""
    states = _keys([start, transitions, emissions]) if states is None else list(states)
    transitions = _in_order("transitions", transitions, states, {})
    emissions = _in_order("emissions", emissions, states, {})
    symbols = _keys(_rows(emissions)) if symbols is None else list(symbols)
    start = distributions("start", _in_order("start", start, states, 0), (None,))
    size = len(start)
    transitions = _matrix("transitions", transitions, states, states, (size, size))
    emissions = _matrix("emissions", emissions, states, symbols, (size, None))
    return (
        Parameters.of(start, transitions, emissions.T),
        Alphabet("state", states or None, size),
        Alphabet("symbol", symbols or None, emissions.shape[1]),
    )


def distributions(
    name: str, values: Any, shape: tuple[int | None, ...], row_labels: Sequence[Any] = ()
) -> Floats:
    """Check that `values` has this shape, None being any size, and that its rows sum to 1."""
    try:
        array = np.ma.array(values, dtype=np.float64, copy=True).filled(np.nan).view(np.ndarray)
    except TypeError, ValueError:
        cause = "must be numbers, in rows of equal length or in a dictionary for each row"
        raise ModelError(f"{name} {cause}") from None
    fits = all(want in (None, size) for want, size in zip(shape, array.shape, strict=False))
    if array.ndim != len(shape) or not fits or not array.size:
        wanted = ", ".join("any" if size is None else str(size) for size in shape)
        raise ModelError(f"{name} has shape {array.shape}, but must have shape ({wanted})")
    for number, row in enumerate(np.atleast_2d(array)):
        label = f" ({row_labels[number]!r})" if number < len(row_labels) else ""
        place = f"{name} row {number}{label}" if array.ndim == 2 else name
        if not (row >= 0).all():
            raise ModelError(f"{place} holds {row[~(row >= 0)][0]}, which is not a probability")
        if not abs(row.sum() - 1) <= ROW_TOLERANCE:
            raise ModelError(f"{place} sums to {row.sum():.8g}, not 1")
    return np.asarray(array)


def _matrix(
    name: str, table: Any, states: list[Any], columns: list[Any], shape: tuple[int, int | None]
) -> Floats:
    rows = [_in_order(f"a row of {name}", row, columns, 0) for row in _rows(table)]
    return distributions(name, rows or table, shape, states)


def _rows(table: Any) -> Sequence[Any]:
    """Those of a table whose rows might be dictionaries."""
    return table if isinstance(table, list | tuple) else ()


def _keys(tables: Iterable[Any]) -> list[Any]:
    """Those of the tables that are dictionaries, in order of appearance."""
    return [*dict.fromkeys(key for table in tables if isinstance(table, Mapping) for key in table)]


def _in_order(name: str, table: Any, labels: list[Any], absent: Any) -> Any:
    """A dictionary's values in the order of `labels`. Any other table is in that order already."""
    if not isinstance(table, Mapping):
        return table
    known = set(labels)
    for key in table:
        if key not in known:
            raise ModelError(f"{name} has the key {key!r}, which is not one of {labels!r:.200}")
    return [table.get(label, absent) for label in labels]
