"""Tables for a terminal."""

import unicodedata
from collections.abc import Sequence


def printable(text: str) -> str:
    """Control characters in a user's text are shown, not obeyed."""
    return "".join(repr(c)[1:-1] if unicodedata.category(c) == "Cc" else c for c in text)


def width(text: str) -> int:
    """In terminal cells."""
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def table(rows: Sequence[Sequence[object]], numbers: range = range(0)) -> str:
    """`numbers` are the columns to align on the right."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - width(cell))
        return padding + cell if column in numbers else cell + padding

    return "\n".join(
        "  ".join(map(padded, range(len(row)), row, strict=True)).rstrip() for row in cells
    )


def percent(share: float) -> str:
    """Never rounded to certainty or to nothing."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 - 1e-9 else f"{share:.1%}"
