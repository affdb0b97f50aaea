import json
from pathlib import Path
from typing import Any

import click

from tagger.cli import common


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
@common.json_option
@common.html_option
@common.seed_option
@common.encoding_option
def evaluate(
    inputs: tuple[str, ...],
    model_path: Path | None,
    lang: str | None,
    input_format: str | None,
    columns: str | None,
    tagset: str | None,
    folds: int | None,
    raw: bool,
    as_json: bool,
    html: Path | None,
    seed: int,
    encoding: str | None,
) -> None:
    """Measure a model on tagged text that it was not trained on."""
    from tagger.api import evaluating
    from tagger.corpora.folders import files_of
    from tagger.evaluation.figures import Evaluation
    from tagger.evaluation.raw import RawEvaluation
    from tagger.reports.html import evaluation_page
    from tagger.reports.summary import tag_set_warning
    from tagger.reports.text import evaluation_text
    from tagger.runtime.guard import check_output

    if folds and (model_path or lang or raw):
        raise click.UsageError(
            "--folds trains its own models on tokens; leave out -m, --lang and --raw"
        )
    reading: dict[str, Any] = {
        "tagset": tagset,
        "format": input_format,
        "encoding": encoding,
        "columns": columns,
    }
    result: Evaluation | RawEvaluation
    if folds:
        check_output(html, files_of(*inputs), prints=True)
        result = evaluating.cross_validate(inputs, folds, seed=seed, progress=True, **reading)
    else:
        model, model_file = common.load(model_path, lang)
        check_output(html, files_of(*inputs, model_file), prints=True)
        if raw:
            result = evaluating.evaluate_raw(model, *inputs, **reading)
        else:
            result = evaluating.evaluate(model, inputs, seed=seed, progress=True, **reading)
            if not tagset and result.tagset != model.tagset:
                common.say(f"The gold tag set differs from the default: scored {result.tagset}.")
    if html:
        common.save_page(evaluation_page(result, f"Evaluation on {', '.join(inputs)}"), html)
    click.echo(json.dumps(result.as_dict(), indent=2) if as_json else evaluation_text(result))
    if isinstance(result, Evaluation) and (warning := tag_set_warning(result)):
        common.say(warning)
