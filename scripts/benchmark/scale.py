"""Time and peak memory of each command, at a usual size and at ten times that."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from scripts.benchmark import data
from scripts.benchmark.measuring import TAGGER, print_table, process


def rows(folder: Path) -> Iterator[list[str]]:
    def text(megabytes: int) -> Path:
        path = folder / f"{megabytes}.txt"
        return path if path.exists() else data.write_prose(path, megabytes)

    def corpus(megabytes: int) -> Path:
        path = folder / f"{megabytes}.tsv"
        if not path.exists():
            process(*TAGGER, "tag", text(megabytes), "-o", path)
        return path

    model = folder / "new.model"
    jobs = [
        ("tag", text, 200, []),
        ("train", corpus, 2, ["-o", model]),
        ("evaluate", corpus, 2, []),
        ("induce", text, 10, ["--states", 45, "-o", model]),
        ("adapt", text, 10, ["-o", model]),
    ]
    for command, source, megabytes, options in jobs:
        process(*TAGGER, command, source(1), *options)  # Compile.
        costs = [
            process(*TAGGER, command, source(size), *options)
            for size in (megabytes, 10 * megabytes)
        ]
        cells = [f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB" for cost in costs]
        yield [f"`{command}`", f"{megabytes} MB", *cells]
    for name, path in (("Brown", "brown"), ("Korean GSD dev", data.ud_file("Korean-GSD", "dev"))):
        if path:
            training = process(*TAGGER, "train", path, "-o", model)
            tagging = process(*TAGGER, "evaluate", path, "-m", model)
            for command, cost in (("train", training), ("evaluate", tagging)):
                yield [f"`{command}`", name, f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB", ""]


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_table(["Command", "Text", "Cost", "At ten times the size"], rows(Path(folder)))
