"""The lists of English words in data/english_words.txt."""

import os
from functools import cache


@cache
def english_words() -> dict[str, tuple[str, ...]]:
    """Each list, by its name. A + in an entry is given as a space."""
    path = os.path.join(os.path.dirname(__file__), os.pardir, "data", "english_words.txt")
    with open(path, encoding="utf-8") as file:
        text = "".join(line for line in file if not line.startswith("#"))
    lists = (section.partition("]") for section in text.split("[")[1:])
    return {
        name: tuple(entry.replace("+", " ") for entry in entries.split())
        for name, _, entries in lists
    }
