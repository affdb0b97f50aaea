"""The first use of `--lang`, after the download, at the sizes of the largest treebanks.

Nothing is downloaded. Each treebank is made up: the sentences of a small Russian one are repeated,
with many of their open-class words replaced by others from the language's dictionary.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import cycle
from os.path import commonprefix
from pathlib import Path

from scripts.benchmark import data
from scripts.benchmark.languages import release_2_5
from scripts.benchmark.measuring import TAGGER, is_trial, print_table, process, sized
from tagger.corpora import languages, ud
from tagger.corpora.dictionaries import read_dictionary

# Polish and Finnish have the largest dictionaries, and Russian the largest treebank.
SIZES = (("ru", 200_000), ("pl", 200_000), ("fi", 200_000), ("ru", 2_000_000))
OPEN_CLASSES = ("ADJ", "NOUN", "PROPN", "VERB")
REPLACED = 0.7  # Of the open-class words.
# Large treebanks have more bundles of features, so one new word in so many has a made-up feature.
MARKED_EVERY, MARKS = 20, 2
FORM, LEMMA, UPOS, FEATS, MISC = 1, 2, 3, 5, 9

type Sentence = list[list[str]]  # The cells of each word's row.


def suffix_edit(form: str, lemma: str) -> tuple[str, str]:
    """The ending that the form loses, and the one that its lemma gains."""
    stem = len(commonprefix([form, lemma]))  # noqa: RUF071
    return form[stem:], lemma[stem:]


def sentences_of(files: list[Path]) -> list[Sentence]:
    blocks = "".join(file.read_text("utf-8") for file in files).strip().split("\n\n")
    rows = ([line.split("\t") for line in block.split("\n")] for block in blocks)
    return [[row for row in sentence if row[0].isdigit()] for sentence in rows]


def made_up(sentences: list[Sentence], code: str, words: int) -> Iterator[Sentence]:
    """A word gives way to one with the same edit; or, in another language, an edit of its rank."""
    draw, entries = random.Random(0), read_dictionary(code)
    by_edit = defaultdict[tuple[str, str], list[tuple[str, str]]](list)
    for entry in draw.sample([*zip(entries.forms, entries.lemmas, strict=True)], sized(500_000)):
        by_edit[suffix_edit(*entry)].append(entry)
    edit_of = {
        (row[FORM], row[LEMMA]): suffix_edit(row[FORM].lower(), row[LEMMA].lower())
        for sentence in sentences
        for row in sentence
        if row[UPOS] in OPEN_CLASSES
    }
    ranked = zip(
        Counter(edit_of.values()).most_common(),
        cycle(sorted(by_edit.values(), key=len, reverse=True)),
        strict=False,
    )
    choices = {edit: by_edit.get(edit, others) for (edit, _), others in ranked}

    def replaced(row: list[str]) -> list[str]:
        if row[UPOS] not in OPEN_CLASSES or draw.random() > REPLACED:
            return row
        listed, new = choices[edit_of[row[FORM], row[LEMMA]]], row.copy()
        rank = int((len(listed) + 1) ** draw.random() ** 0.5) - 1  # A few words are common.
        form, new[LEMMA] = listed[rank]
        new[FORM] = form.capitalize() if row[FORM].istitle() else form
        if rank % MARKED_EVERY == 1 and row[FEATS] != "_":
            new[FEATS] += f"|Xtra={rank // MARKED_EVERY % MARKS}"
        return new

    for sentence in cycle(sentences):
        yield [*map(replaced, sentence)]
        if (words := words - len(sentence)) <= 0:
            return


def write_treebank(sentences: Iterator[Sentence], path: Path) -> tuple[int, int]:
    """Returns how many distinct forms it has, and how many bundles of UPOS and features."""
    forms, bundles = set[str](), set[tuple[str, str]]()
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as stream:
        for rows in sentences:
            text = "".join(row[FORM] + " " * ("SpaceAfter=No" not in row[MISC]) for row in rows)
            print(f"# text = {text.strip()}", *map("\t".join, rows), "", sep="\n", file=stream)
            forms.update(row[FORM] for row in rows)
            bundles.update((row[UPOS], row[FEATS]) for row in rows)
    return len(forms), len(bundles)


def rows(sentences: list[Sentence]) -> Iterator[list[object]]:
    for code, words in SIZES[:1] if is_trial() else SIZES:
        folder, language = data.scratch(f"{code}-{words}"), languages.named(code)
        path = folder / "ud" / language.treebank / f"{code}-ud-train.conllu"
        sizes = sized(words), *write_treebank(made_up(sentences, code, sized(words)), path)
        command = "tag", "--lang", code, "--lemmas", "--feats", "--text", "Да."
        first, second = (process(*TAGGER, *command, env={"TAGGER_DATA": str(folder)}) for _ in "12")
        model = sum(path.stat().st_size for path in folder.glob("models/*"))
        counts = (f"{size:,}" for size in sizes)
        yield [language.name, *counts, first, second, f"{model / 1e6:.0f} MB"]


def run() -> None:
    if files := [file for split in ud.SPLITS if (file := release_2_5("Russian-Taiga", split))]:
        heading = ["Dictionary", "Words", "Forms", "Bundles", "First use", "Second use", "Model"]
        print_table(heading, rows(sentences_of(files)))
