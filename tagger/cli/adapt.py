from pathlib import Path

import click

from tagger.cli import common
from tagger.formats.registry import ReadOptions


@click.command()
@common.inputs_argument("RAW...")
@common.model_output_option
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
    from tagger.corpora.folders import files_of
    from tagger.corpora.reading import raw_sentences, read_corpus
    from tagger.runtime.guard import check_output

    model, model_file = common.load(model_path, lang)
    check_output(output, files_of(*inputs, dev, model_file))
    column = "upos" if model.tagset == "upos" else None  # A corpus's own default is XPOS.
    gold = read_corpus(dev, tagset=column, encoding=encoding, columns=columns) if dev else None
    reading = ReadOptions(input_format, encoding, None if dev else columns, skip=skip, only=only)
    adapted = model.adapt(
        raw_sentences(inputs, model.model.tokeniser, reading),
        dev=gold,
        seed=seed,
        report=common.report_iteration,
        jobs=jobs,
        scheduler=scheduler,
    )
    if adapted.model is model.model:
        common.say(
            f"Kept the original model: {'it scored best' if dev else 'it knows every word'}."
        )
    common.save(adapted, output)
