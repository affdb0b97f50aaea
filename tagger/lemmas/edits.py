"""Edit scripts, which turn a word into its lemma: "in lower case, with *y* for *ies*"."""

from functools import cache
from typing import NamedTuple

from tagger.text.characters import TO_LOWER, TO_UPPER
from tagger.text.strings import common_substring

KEEP_CASE, LOWER_CASE, TITLE_CASE = 0, 1, 2
LONGEST_WORD = 100  # The lemma of a longer word is the word itself.


class Edit(NamedTuple):
    """After the change of case, a beginning and an ending are replaced."""

    case: int = KEEP_CASE
    old_start: str = ""
    new_start: str = ""
    old_end: str = ""
    new_end: str = ""


def edit_between(word: str, lemma: str) -> Edit:
    """The script that keeps the longest common substring, in whichever case makes that longest."""
    if word == lemma or max(len(word), len(lemma)) > LONGEST_WORD:
        return Edit()
    lower_of, upper_of = _case_tables()
    options = {word: KEEP_CASE}
    if not lemma.startswith(word[0]) or not word[1:].islower():
        lower = word.translate(lower_of)
        options.setdefault(lower, LOWER_CASE)
        options.setdefault(word[0].translate(upper_of) + lower[1:], TITLE_CASE)
    found = [(common_substring(text, lemma), text, case) for text, case in options.items()]
    (start, place, size), text, case = max(found, key=lambda option: (option[0][2], -option[2]))
    return Edit(case, text[:start], lemma[:place], text[start + size :], lemma[place + size :])


@cache
def _case_tables() -> tuple[list[int], list[int]]:
    """The case mappings that kernels use, which keep a word's length."""
    return TO_LOWER.tolist(), TO_UPPER.tolist()
