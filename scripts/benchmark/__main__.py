"""Measure tagger and its peers in one run: python -m scripts.benchmark [SECTION...]

Prints Markdown tables. docs/benchmarks.md says what it needs.
"""

import os
import time
from functools import partial
from pathlib import Path

import click

# Before NumPy is imported, here or in a child: rows that say "one thread" must mean it.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", RAYON_NUM_THREADS="1")

from scripts.benchmark import (
    builds,
    correcting,
    dictionaries,
    english,
    first_run,
    first_use,
    formats,
    general_hmm,
    headline,
    languages,
    layers,
    measuring,
    methods,
    scale,
    speed,
    spellings,
    untagged,
)

SECTIONS = {
    "first-run": first_run.run,
    "first-use": first_use.run,
    "headline": headline.run,
    "speed": speed.run,
    "english": english.run,
    "languages": languages.run,
    "dictionaries": dictionaries.run,
    "spellings": spellings.run,
    "layers": layers.run,
    "formats": formats.run,
    "methods": methods.run,
    "untagged": untagged.run,
    "correcting": correcting.run,
    "hmm": general_hmm.run,
    "scale": scale.run,
}


@click.command(help=__doc__)
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option(
    "--chart", type=click.Path(path_type=Path), help="With `methods`: draw it to this file."
)
@click.option(
    "--against", metavar="REVISION", help="Time `headline` against this git revision, not peers."
)
@click.option("--trial", is_flag=True, help="Tiny inputs, to check the code. Ignore the figures.")
def main(sections: tuple[str, ...], chart: Path | None, against: str | None, trial: bool) -> None:
    if trial:
        os.environ[measuring.TRIAL] = "1"
    builds.write_bytecode(builds.CHECKOUT)
    runs = SECTIONS | {
        "methods": partial(methods.run, chart),
        "headline": partial(headline.run, against),
    }
    for name in sections or (["headline"] if against else SECTIONS):
        print(f"## {name}\n", flush=True)
        start = time.perf_counter()
        runs[name]()
        print(f"This section took {time.perf_counter() - start:.0f} s.\n", flush=True)


if __name__ == "__main__":
    main()
