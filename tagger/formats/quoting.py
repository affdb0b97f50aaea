"""The cells of a table: their quotes, their names, JSON's values, and a guard against formulas."""

import json
import re
from collections import Counter
from functools import lru_cache
from json.encoder import encode_basestring as string
from typing import Any

from tagger.formats.fields import among, holding, rewritten, starting_with
from tagger.text.strings import Strings

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
# What a spreadsheet would work out or run: not a mere sign, emoticon, negative number or name.
_FORMULA = re.compile(
    r"""'*+\s*+(?:
        = .*? [\w"]
      | [-+@] [-+\s]*+ (?:
            .*? \w \s*+ \(                             # A function,
          | [^|]*+ \| .* !                             # another program,
          | [("{'] .*? \w                              # brackets or a string,
          | [\d.]++ \s*+ [-+*/^&=<>] \s*+ [-+\w("$]    # a sum,
          | (?: \w++ ! )? \$? [A-Za-z]{1,3} \$? \d+ \b # or a cell.
        )
    )""",
    re.VERBOSE | re.DOTALL,
)
_FORMULA_STARTS = "=+-@'"


class Number(str):
    """One of JSON's, as it was written: 1.10 is not 1.1, and a long one is not rounded."""


parse_json = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=Number).decode


def as_json(value: Any) -> str:
    if isinstance(value, str):
        return value if isinstance(value, Number) else string(value)
    if isinstance(value, dict):
        return "{" + ", ".join([f"{string(k)}: {as_json(v)}" for k, v in value.items()]) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_json, value)) + "]"
    return json.dumps(value)


def as_cell(value: Any) -> str:
    """For a format that holds only text."""
    return value if isinstance(value, str) else "" if value is None else as_json(value)


def as_text(cell: str) -> str:
    """An apostrophe before a formula makes it text. One more goes before such a text."""
    return "'" + cell if _FORMULA.match(cell) else cell


def quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def read_cell(cell: str) -> str:
    """The opposite of `Dialect.cell`, without stray spaces."""
    if (cell := cell.strip())[:1] not in ('"', "'"):
        return cell
    cell = unquoted(cell).strip()
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


@lru_cache(maxsize=64)
def distinct_names(
    names: tuple[str, ...], ours: tuple[str, ...] = (), joiner: str = "."
) -> list[str]:
    """A name of ours gets `record_` before it, and one that is taken a number after it."""
    written, used, repeats, distinct = set(names), set(ours), Counter[str](), []
    for name in names:
        new = stem = f"record_{name}" if name in ours else name
        while new in used or (new != name and new in written):
            repeats[stem] += 1
            new = f"{stem}{joiner}{repeats[stem]}"
        used.add(new)
        distinct.append(new)
    return distinct


class Dialect:
    """Cells as RFC 4180 has them, between commas or tabs."""

    def __init__(self, separator: str) -> None:
        self.separator, self._special = separator, separator + '"\r\n'
        self._needs_quotes = re.compile(f"[{self._special}]").search

    def cell(self, text: str) -> str:
        text = as_text(text)
        return quoted(text) if self._needs_quotes(text) else text

    def cells(self, texts: Strings) -> Strings:
        special = holding(texts, among(texts.chars, self._special))
        return rewritten(texts, special | starting_with(texts, _FORMULA_STARTS), self.cell)
