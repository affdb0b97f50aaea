"""Scores for induced states, whose names mean nothing. Each takes counts [gold tag, state]."""

import numpy as np

from tagger.runtime.arrays import Array


def many_to_one(table: Array) -> float:
    """Accuracy with each state read as its commonest gold tag."""
    return float(table.max(axis=0).sum() / table.sum())


def one_to_one(table: Array) -> float:
    """Accuracy under the best pairing of states with tags, found by the Hungarian method."""
    gains = table if len(table) <= table.shape[1] else table.T
    rows, columns = gains.shape
    row_prices, column_prices = np.zeros(rows), np.zeros(columns + 1)
    row_of = np.full(columns + 1, -1)  # The last column is where each search starts.
    for row in range(rows):
        row_of[-1], column = row, columns
        slack, came_from = np.full(columns + 1, np.inf), np.zeros(columns + 1, int)
        visited = np.zeros(columns + 1, bool)
        while row_of[column] >= 0:
            visited[column], current = True, row_of[column]
            reduced = np.append(-gains[current], np.inf) - row_prices[current] - column_prices
            nearer = ~visited & (reduced < slack)
            slack[nearer], came_from[nearer] = reduced[nearer], column
            column = int(np.where(visited, np.inf, slack).argmin())
            step = slack[column]
            row_prices[row_of[visited]] += step
            column_prices[visited] -= step
            slack[~visited] -= step
        while column != columns:
            row_of[column], column = row_of[came_from[column]], came_from[column]
    paired = np.flatnonzero(row_of[:-1] >= 0)
    return float(gains[row_of[paired], paired].sum() / table.sum())


def v_measure(table: Array) -> float:
    """The harmonic mean of homogeneity and completeness."""
    apart = _entropy(table.sum(axis=0)) + _entropy(table.sum(axis=1))
    return max(2 * (apart - _entropy(table)) / apart, 0.0) if apart else 1.0


def _entropy(counts: Array) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())
