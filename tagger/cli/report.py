"""The commands that print a report: `evaluate`, `explain`, `info` and `languages`."""

import json
from pathlib import Path
from typing import Any

import click

import tagger
from tagger import limits
from tagger.cli import common
lazy from tagger.corpora.folders import files_of
lazy from tagger.evaluation.figures import Evaluation
lazy from tagger.evaluation.untokenised import RawEvaluation
lazy from tagger.pipeline.outputs import output_file
lazy from tagger.reports.html import evaluation_page
lazy from tagger.reports.summary import tag_set_warning
lazy from tagger.reports.text import evaluation_text, info_text, languages_text
lazy from tagger.runtime.guard import check_output

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
html_option = click.option(
    "--html", type=common.PATH, metavar="FILE", help="Also write a page with pictures."
)


@click.command()
@common.inputs_argument("CORPUS...")
@common.model_options
@common.corpus_format_option
@common.columns_option
@common.tagset_option
@click.option(
    "--folds",
    type=click.IntRange(2),
    metavar="K",
    help="Cross-validate: train K models on the corpus.",
)
@click.option(
    "--raw", is_flag=True, help="Start from untokenised text, and score spans. Needs CoNLL-U."
)
@json_option
@html_option
@common.seed_option
@common.encoding_option
def evaluate(
    inputs: tuple[str, ...],
    model_path: Path | None,
    lang: str | None,
    folds: int | None,
    raw: bool,
    as_json: bool,
    html: Path | None,
    seed: int,
    **reading: Any,
) -> None:
    """Measure a model on tagged text that it was not trained on."""
    if folds and (model_path or lang or raw):
        raise click.UsageError(
            "--folds trains new models on tokens; leave out -m, --lang and --raw"
        )
    result: Evaluation | RawEvaluation
    if folds:
        check_output(html, files_of(*inputs), prints=True)
        result = tagger.cross_validate(inputs, folds, seed=seed, progress=True, **reading)
    else:
        model, model_file = common.load(model_path, lang)
        check_output(html, files_of(*inputs, model_file), prints=True)
        if raw:
            result = tagger.evaluate_raw(model, *inputs, **reading)
        else:
            result = tagger.evaluate(model, inputs, seed=seed, progress=True, **reading)
            if not reading["tagset"] and result.tagset != model.tagset:
                common.say(f"The gold tag set differs from the default: scored {result.tagset}.")
    if html:
        _save_page(evaluation_page(result, f"Evaluation on {', '.join(inputs)}"), html)
    click.echo(json.dumps(result.as_dict(), indent=2) if as_json else evaluation_text(result))
    if isinstance(result, Evaluation) and (warning := tag_set_warning(result)):
        common.say(warning)


@click.command()
@click.argument("sentence")
@common.model_options
@common.tagset_option
@click.option(
    "--best",
    type=click.IntRange(1, limits.N_BEST),
    default=5,
    show_default=True,
    help="How many readings.",
)
@html_option
@common.encoding_option
def explain(
    sentence: str,
    model_path: Path | None,
    lang: str | None,
    tagset: str | None,
    best: int,
    html: Path | None,
    encoding: str | None,
) -> None:
    """Show the competing readings of a sentence."""
    model, model_file = common.load(model_path, lang, tagset)
    check_output(html, [model_file], prints=True)
    trellis = model.explain(common.as_typed(sentence, encoding), best)
    if not trellis.observations:
        raise click.UsageError("the sentence has no words")
    if html:
        _save_page(trellis.html(), html)
    click.echo(repr(trellis))


@click.command()
@common.model_options
@json_option
def info(model_path: Path | None, lang: str | None, as_json: bool) -> None:
    """Describe a model: its tags, its size and its data."""
    model, model_file = common.load(model_path, lang)
    check_output(None, [model_file], prints=True)
    facts = model.info()
    click.echo(json.dumps(facts, indent=2) if as_json else info_text(facts))


@click.command()
@json_option
def languages(as_json: bool) -> None:
    """List the languages of --lang, with their treebanks, dictionaries and licences."""
    check_output(None, (), prints=True)
    rows = tagger.languages()
    click.echo(json.dumps(rows, indent=2) if as_json else languages_text(rows))


def _save_page(page: str, output: Path) -> None:
    with output_file(output) as stream:
        stream.write(page.encode(errors="backslashreplace"))
