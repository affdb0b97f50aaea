from pathlib import Path

import click

from tagger.cli import common


@click.command()
@common.inputs_argument("CORPUS...")
@common.model_output_option
@common.corpus_format_option
@common.columns_option
@click.option(
    "--tagset",
    type=click.Choice(["xpos", "upos", "both"], case_sensitive=False),
    help="The tag sets to learn. Default: those that are filled in.",
)
@common.encoding_option
def train(
    inputs: tuple[str, ...],
    output: Path,
    input_format: str | None,
    columns: str | None,
    tagset: str | None,
    encoding: str | None,
) -> None:
    """Train a model on tagged text, with any features and lemmas that it has.

    A CORPUS is a file, a folder, or a name such as treebank:train, ewt:train or brown.
    """
    from tagger.api.training import train
    from tagger.corpora.folders import files_of
    from tagger.runtime.guard import check_output

    check_output(output, files_of(*inputs))
    model = train(
        *inputs,
        format=input_format,
        tagset=tagset,
        encoding=encoding,
        columns=columns,
        progress=True,
    )
    common.save(model, output)
