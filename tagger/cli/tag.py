"""The `tag` command."""

from collections.abc import Callable
from pathlib import Path

import click

from tagger.cli import common
from tagger.formats.registry import OUTPUT_FORMATS, ReadOptions, choose_writing
from tagger.layers import EXTRA_LAYERS, LAYERS, asked_for


def _layer_options[Command: Callable[..., None]](command: Command) -> Command:
    for layer in map(LAYERS.__getitem__, reversed(EXTRA_LAYERS)):
        command = click.option(f"--{layer.option}", is_flag=True, help=layer.help)(command)
    return command


@click.command()
@common.inputs_argument("[FILE]...", required=False)
@click.option("--text", metavar="STRING", help="Tag this, not a file.")
@common.model_options
@common.text_format_option
@common.columns_option
@common.markup_options
@click.option("--column", metavar="NAME", help="Tag this column of CSV, TSV or JSON Lines.")
@click.option("--keep", metavar="NAME,...", help="The other columns to copy. Default: all.")
@click.option(
    "--separator",
    type=click.Choice([",", ";", "|", "tab"]),
    help="Between a table's cells, where its rows do not show it.",
)
@click.option(
    "--quoting/--no-quoting",
    default=None,
    help="Whether a table's cells may be in quotation marks, as a spreadsheet writes them.",
)
@click.option(
    "-o", "--output", metavar="PATH", help="A file; or a folder, for a file to each input."
)
@click.option(
    "--to",
    type=click.Choice(OUTPUT_FORMATS),
    help="Default: by -o's extension; or else slash, if that has room for what is asked.",
)
@common.tagset_option
@_layer_options
@click.option("--confidence", is_flag=True, help="Add each tag's probability.")
@click.option(
    "--least-sure",
    type=click.IntRange(1),
    metavar="N",
    help="Write only the N sentences most worth correcting, for `tagger extend`.",
)
@click.option("--lexicon", type=common.PATH, help="Hold these words to the tags listed for them.")
@click.option("--keep-tags", is_flag=True, help="Keep the input's tags, and fill in the rest.")
@common.encoding_option
@common.jobs_option
@common.scheduler_option
def tag(
    inputs: tuple[str, ...],
    text: str | None,
    model_path: Path | None,
    lang: str | None,
    input_format: str | None,
    columns: str | None,
    skip: tuple[str, ...],
    only: tuple[str, ...],
    column: str | None,
    keep: str | None,
    separator: str | None,
    quoting: bool | None,
    output: str | None,
    to: str | None,
    tagset: str | None,
    confidence: bool,
    least_sure: int | None,
    lexicon: Path | None,
    keep_tags: bool,
    encoding: str | None,
    jobs: int | None,
    scheduler: str | None,
    **layer_options: bool,
) -> None:
    """Tag files, folders, --text or standard input."""
    from tagger.pipeline.paths import Destination, Inputs
    from tagger.pipeline.run import Run
    from tagger.pipeline.streaming import Job

    if text is not None:
        if inputs:
            raise click.UsageError("give files or --text, not both")
        text, jobs = common.as_typed(text, encoding), 1
    column, keep = (name and common.as_typed(name, encoding) for name in (column, keep))
    kept = None if keep is None else tuple(filter(None, keep.split(",")))
    separator = "\t" if separator == "tab" else separator
    reading = ReadOptions(
        input_format, encoding, columns, column, kept, separator, quoting, skip, only
    )
    paths = [*map(Path, inputs)]
    destination = Destination.of(output and common.with_home(output), paths)
    sources = Inputs(paths, reading, text, destination.folder)
    layers = asked_for(**layer_options)
    writing = choose_writing(
        to, destination.file, layers=layers, confidence=confidence, column=column, keep=kept
    )
    model, model_file = common.load(model_path, lang, tagset)
    if lexicon:
        from tagger.formats.lexicon import read_lexicon

        tags = [tag for tagset in model.tagsets for tag in model.with_tagset(tagset).tags]
        model = model.with_lexicon(read_lexicon(lexicon, encoding, tags))
    job = Job(model.annotator, writing, keep_tags)
    Run(job, sources, [model_file, lexicon], jobs).to(destination, scheduler, least_sure)
