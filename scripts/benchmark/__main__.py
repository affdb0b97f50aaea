"""Measure tagger and its peers in one run: python -m scripts.benchmark [SECTION...]

Prints Markdown tables. It needs the extra "benchmark", NLTK's tagger and Punkt data, and spaCy's
en_core_web_sm. Corpora that are not named ones are used if they are under TAGGER_DATA/ud.
"""

import os
from pathlib import Path

import click

# Before NumPy is imported, here or in a child: rows that say "one thread" must mean it.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", RAYON_NUM_THREADS="1")

from scripts.benchmark import english, general_hmm, methods, scale, speed, untagged

SECTIONS = {
    "methods": methods.run,
    "english": english.run,
    "untagged": untagged.run,
    "speed": speed.run,
    "hmm": general_hmm.run,
    "scale": scale.run,
}


@click.command(help=__doc__)
@click.argument("sections", nargs=-1, type=click.Choice(list(SECTIONS)))
@click.option(
    "--chart", type=click.Path(path_type=Path), help="With `methods`: draw it to this file."
)
def main(sections: tuple[str, ...], chart: Path | None) -> None:
    for name in sections or SECTIONS:
        print(f"## {name}\n", flush=True)
        if name == "methods":
            methods.run(chart)
        else:
            SECTIONS[name]()


if __name__ == "__main__":
    main()
