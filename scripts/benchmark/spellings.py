"""Test sets as they are written, and respelt as people type them."""

import random
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import tagger
from scripts.benchmark import data
from scripts.benchmark.languages import release_2_5
from scripts.benchmark.measuring import is_trial, print_table
from tagger.corpora.dictionaries import ready_made_for

ACCENTS = dict.fromkeys(range(0x300, 0x303))  # Grave, acute and circumflex.
FORM, MISC = 1, 9


def without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).translate(ACCENTS))


def marked(letters: str, marks: str, most: int, word: str) -> str:
    """With one of the `marks` on each of up to `most` of its `letters`, chosen at random."""
    places = [found.start() for found in re.finditer(f"[{letters}]", word)]
    chosen = random.Random(word).sample(places, min(most, len(places)))
    typed = (char + marks[ord(char) % len(marks)] * (n in chosen) for n, char in enumerate(word))
    return unicodedata.normalize("NFC", "".join(typed))


def replaced(old: str, new: str) -> Callable[[str], str]:
    return lambda word: word.translate(str.maketrans(old, new))


RESPELLINGS: list[tuple[str, str, Callable[[str], str]]] = [
    ("Greek-GDT", "in capitals", lambda word: without_accents(word).upper()),
    ("Persian-Seraji", "with Arabic ي and ك", replaced("یک", "يك")),
    ("Romanian-RRT", "with cedillas", replaced("șțȘȚ", "şţŞŢ")),
    ("Russian-GSD", "with stress marks", partial(marked, "аеиоуыэюя", "\u0301", 1)),
    ("Hebrew-HTB", "with vowel points", partial(marked, "א-ת", "\u05b0\u05b4\u05b6\u05b8", 99)),
    ("Latin-Perseus", "with macrons", partial(marked, "aeiou", "\u0304", 1)),
    ("German-GSD", "with ss for ß", lambda word: word.replace("ß", "ss")),
]


def respelt(path: Path, respell: Callable[[str], str]) -> Path:
    """Without its comments of text, so that its raw text is made of the new forms."""
    lines = (line for line in path.read_text("utf-8").split("\n") if not line.startswith("# text"))
    rows = [line.split("\t") for line in lines]
    for row in rows:
        if len(row) > MISC:
            row[FORM] = respell(row[FORM])
    (copy := data.scratch("respelt.conllu")).write_text("\n".join(map("\t".join, rows)), "utf-8")
    return copy


def rows() -> Iterator[list[str]]:
    for name, how, respell in RESPELLINGS[-1:] if is_trial() else RESPELLINGS:
        train = release_2_5(name, "train") or data.ud_file(name, "dev")
        test = release_2_5(name, "test") or data.ud_file(name, "test")
        if not (train and test):
            continue
        plain, listed = (tagger.train(train, dictionary=d) for d in (None, ready_made_for(name)))
        files = test, respelt(test, respell)
        scores = [
            [tagger.evaluate(m, file, tagset="upos") for file in files] for m in (plain, listed)
        ]
        pairs = [[score.accuracy for score in pair] for pair in scores]
        pairs.append([tagger.evaluate_raw(listed, file, tagset="upos").tag_f1 for file in files])
        pairs.append([score.lemma_accuracy or 0.0 for score in scores[1]])
        yield [f"{name} {how}", *(f"{100 * old:.1f} → {100 * new:.1f}" for old, new in pairs)]


def run() -> None:
    heading = ["UPOS", "With a dictionary", "The same, from raw text", "Lemmas, with a dictionary"]
    print_table(["As written → respelt", *heading], rows())
