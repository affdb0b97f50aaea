from pathlib import Path

import click

from tagger.cli import common
from tagger.layers import TAGSETS


@click.command()
@common.inputs_argument("CORPUS...")
@common.model_output_option
@common.model_options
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
    weight: float | None,
    new_tags: bool,
    input_format: str | None,
    columns: str | None,
    tagset: str | None,
    encoding: str | None,
) -> None:
    """Add tagged sentences to a model, keeping all its layers."""
    from tagger.corpora.folders import files_of
    from tagger.runtime.guard import check_output

    model, model_file = common.load(model_path, lang)
    check_output(output, files_of(*inputs, model_file))
    extended = model.extend(
        inputs,
        weight=weight,
        new_tags=new_tags,
        tagset=tagset,
        format=input_format,
        encoding=encoding,
        columns=columns,
        progress=True,
    )
    common.save(extended, output)
