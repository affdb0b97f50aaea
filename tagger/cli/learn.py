"""The commands that write a model: `train`, `extend`, `adapt` and `induce`."""

import os
from pathlib import Path
from typing import Any

import click

import tagger
from tagger import limits
from tagger.cli import common
from tagger.formats.registry import ReadOptions
from tagger.layers import DESCRIPTIONS, TAGSETS
lazy from tagger.api.tagger import Tagger
lazy from tagger.corpora.folders import files_of
lazy from tagger.corpora.reading import raw_sentences
lazy from tagger.reports.text import typical_words_text
lazy from tagger.runtime.guard import check_output
lazy from tagger.tokenise.tokeniser import Tokeniser
lazy from tagger.tokenise.training import tokeniser_for
lazy from tagger.training.raw import Iteration

output_option = click.option(
    "-o", "--output", type=common.PATH, required=True, help="The model file to write."
)
dictionary_option = click.option(
    "--dictionary",
    metavar="CODE|FILE",
    multiple=True,
    callback=lambda _, __, names: tuple(map(common.with_home, names)),
    help="Words from outside the corpus: a language's ready-made list, such as ru, or a file. "
    "Repeat it for several.",
)


@click.command()
@common.inputs_argument("CORPUS...")
@output_option
@dictionary_option
@common.corpus_format_option
@common.columns_option
@click.option(
    "--tagset",
    type=click.Choice(["xpos", "upos", "both"], case_sensitive=False),
    help="The tag sets to learn. Default: those that are filled in.",
)
@common.encoding_option
def train(
    inputs: tuple[str, ...], output: Path, dictionary: tuple[str, ...], **reading: Any
) -> None:
    """Train a model on tagged text, with any features and lemmas that it has.

    A CORPUS is a file, a folder, or a name such as treebank:train, ewt:train or brown.
    """
    check_output(output, files_of(*inputs, *filter(os.path.isfile, dictionary)))
    _save(tagger.train(*inputs, dictionary=dictionary, progress=True, **reading), output)


@click.command()
@common.inputs_argument("[CORPUS]...", required=False)
@output_option
@common.model_options
@dictionary_option
@click.option(
    "--weight",
    type=float,
    help="What a new sentence counts for, against an old one. Default: 4 for a few, 1 for many.",
)
@click.option("--new-tags", is_flag=True, help="Allow tags that the model lacks.")
@common.corpus_format_option
@common.columns_option
@click.option(
    "--tagset",
    type=click.Choice(TAGSETS, case_sensitive=False),
    help="The tag set to learn from them. Default: those that they have.",
)
@common.encoding_option
def extend(
    inputs: tuple[str, ...],
    output: Path,
    model_path: Path | None,
    lang: str | None,
    dictionary: tuple[str, ...],
    **options: Any,
) -> None:
    """Add tagged sentences or a dictionary to a model, keeping all its layers."""
    if not (inputs or dictionary):
        raise click.UsageError("give a CORPUS, a --dictionary, or both")
    model, model_file = common.load(model_path, lang)
    check_output(output, files_of(*inputs, *filter(os.path.isfile, dictionary), model_file))
    _save(model.extend(inputs, dictionary=dictionary, progress=True, **options), output)


@click.command()
@common.inputs_argument("RAW...")
@output_option
@common.model_options
@common.text_format_option
@common.columns_option
@common.markup_options
@click.option(
    "--dev", metavar="CORPUS", help="Keep the iteration that scores best on this tagged text."
)
@common.seed_option
@common.encoding_option
@common.jobs_option
@common.scheduler_option
def adapt(
    inputs: tuple[str, ...],
    output: Path,
    model_path: Path | None,
    lang: str | None,
    input_format: str | None,
    columns: str | None,
    skip: tuple[str, ...],
    only: tuple[str, ...],
    dev: str | None,
    seed: int,
    encoding: str | None,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Teach a model the new words of untagged text."""
    model, model_file = common.load(model_path, lang)
    check_output(output, files_of(*inputs, dev, model_file))
    column = "upos" if model.tagset == "upos" else None  # A corpus is read as XPOS by default.
    gold = (
        tagger.read_corpus(dev, tagset=column, encoding=encoding, columns=columns) if dev else None
    )
    reading = ReadOptions(input_format, encoding, None if dev else columns, skip=skip, only=only)
    adapted = model.adapt(
        raw_sentences(inputs, model.model.tokeniser, reading),
        dev=gold,
        seed=seed,
        report=_report_iteration,
        jobs=jobs,
        scheduler=scheduler,
    )
    if adapted.model is model.model:
        common.say(
            f"Kept the original model: {'it scored best' if dev else 'it knows every word'}."
        )
    _save(adapted, output)


@click.command()
@common.inputs_argument("RAW...")
@output_option
@click.option(
    "--states", type=click.IntRange(2, limits.INDUCED_STATES), help="Find this many word classes."
)
@click.option(
    "--dictionary", type=common.PATH, help="A word a line, then its possible tags, with tabs."
)
@common.text_format_option
@common.columns_option
@common.markup_options
@common.seed_option
@common.encoding_option
@common.jobs_option
@common.scheduler_option
def induce(
    inputs: tuple[str, ...],
    output: Path,
    states: int | None,
    dictionary: Path | None,
    input_format: str | None,
    columns: str | None,
    skip: tuple[str, ...],
    only: tuple[str, ...],
    seed: int,
    encoding: str | None,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Make a model from untagged text, alone or with a dictionary."""
    if (states is None) == (dictionary is None):
        raise click.UsageError("give either --states or --dictionary")
    check_output(output, files_of(*inputs, dictionary), prints=bool(states))
    listed = tagger.read_lexicon(dictionary, encoding) if dictionary else None
    # Raw text has to be tokenised as the dictionary's words are.
    tokeniser = tokeniser_for(listed) if listed else Tokeniser()
    model = tagger.induce(
        raw_sentences(
            inputs, tokeniser, ReadOptions(input_format, encoding, columns, skip=skip, only=only)
        ),
        states,
        dictionary=listed,
        seed=seed,
        report=_report_iteration,
        jobs=jobs,
        scheduler=scheduler,
    )
    _save(model, output)
    if states:
        click.echo(typical_words_text(model.info()["typical_words"]))


def _save(model: Tagger, output: Path) -> None:
    model.save(output)
    info = model.info()
    tags = " and ".join(f"{len(names)} {name.upper()}" for name, names in info["tagsets"].items())
    layers = "".join(f", {DESCRIPTIONS[name]}" for name in model.layers if name not in TAGSETS)
    sizes = f"{info['words']:,} words, from {info['tokens']:,} tokens"
    common.say(f"Wrote {output}: {tags} tags{layers}, {sizes}.")
    for about in info.get("dictionaries", ()):
        terms = f"; licence: {about['licence']}" if "licence" in about else ""
        common.say(f"Dictionary: {about['source']}{terms}")


def _report_iteration(iteration: Iteration) -> None:
    number, likelihood, accuracy = iteration
    figures = [] if likelihood is None else [f"log-likelihood {likelihood:,.1f}"]
    figures += [] if accuracy is None else [f"dev accuracy {accuracy:.2%}"]
    common.say(f"{f'Iteration {number}' if number else 'Original model'}: {', '.join(figures)}")
