"""What a new user meets: a real `pip install` into a fresh environment, and the commands after it.

That environment has NLTK but no SciPy, which is when NLTK starts most quickly.
"""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from scripts.benchmark import data
from scripts.benchmark.builds import CHECKOUT
from scripts.benchmark.measuring import best_of, print_table, process, timer, versus
from scripts.benchmark.peers import NLTK_FILE
from tagger.corpora.named import nltk_folder
from tagger.corpora.places import data_folder

SENTENCE = "Time flies like an arrow"
NLTK_SENTENCE = f"import nltk; nltk.pos_tag(nltk.word_tokenize({SENTENCE!r}))"


def checkout() -> Path:
    """A copy of the project's tracked files, so with no machine code in it."""
    listing = subprocess.check_output(["git", "ls-files", "-z"], cwd=CHECKOUT, text=True)
    for name in filter(None, listing.split("\0")):
        (copy := data.scratch("checkout") / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(CHECKOUT / name, copy)
    return data.scratch("checkout")


def rows() -> Iterator[list[str]]:
    cache, programs = data.scratch("cache"), data.scratch("environment") / "bin"
    bare = {"PYTHONPATH": "", "PYTHONSAFEPATH": "1", "TAGGER_DATA": str(data_folder())}
    bare |= {"XDG_CACHE_HOME": str(cache), "NUMBA_CACHE_DIR": str(cache)}
    tagger, python, model = programs / "tagger", programs / "python", data.scratch("penn.model")
    novel = nltk_folder("gutenberg") / "austen-emma.txt"
    nltk_folder("treebank")  # Any download is not to be timed.

    def once(*command: object) -> float:
        return process(*command, env=bare).seconds

    once(sys.executable, "-m", "venv", programs.parent)
    installing = once(python, "-m", "pip", "install", checkout())
    ours = once(tagger, "tag", novel)
    yield versus("The first novel, *Emma*", ours, "NLTK", once(python, "-c", NLTK_FILE, novel))
    learning = (
        once(tagger, "train", "treebank:train", "-o", model)
        + once(tagger, "evaluate", "treebank:test", "-m", model)
        + once(tagger, "induce", "treebank", "--states", 45, "-o", model)
    )
    yield [
        "Then `train`, `evaluate` and `induce` on the Penn sample",
        f"{learning:.1f} s",
        *[""] * 3,
    ]
    ours, theirs = best_of(
        5,
        timer(tagger, "tag", "--text", SENTENCE, env=bare),
        timer(python, "-c", NLTK_SENTENCE, env=bare),
    )
    yield versus("One sentence", ours, "NLTK", theirs)
    yield ["`pip install`, with empty caches, and that", f"{installing + ours:.0f} s", *[""] * 3]
    yield ["Kernels compiled after the install", str(len([*cache.glob("kernels/*")])), *[""] * 3]


def run() -> None:
    print_table(["Whole process", "Ours", "Against", "Theirs", "Speed-up"], rows())
