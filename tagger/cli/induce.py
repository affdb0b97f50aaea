from pathlib import Path

import click

from tagger import limits
from tagger.cli import common
from tagger.formats.registry import ReadOptions


@click.command()
@common.inputs_argument("RAW...")
@common.model_output_option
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
    from tagger.api.training import induce
    from tagger.corpora.folders import files_of
    from tagger.corpora.reading import raw_sentences
    from tagger.formats.lexicon import read_lexicon
    from tagger.reports.text import typical_words_text
    from tagger.runtime.guard import check_output
    from tagger.tokenise.tokeniser import Tokeniser
    from tagger.tokenise.training import tokeniser_for

    if (states is None) == (dictionary is None):
        raise click.UsageError("give either --states or --dictionary")
    check_output(output, files_of(*inputs, dictionary), prints=bool(states))
    listed = read_lexicon(dictionary, encoding) if dictionary else None
    # Raw text has to be cut as the dictionary's words are.
    tokeniser = tokeniser_for(listed) if listed else Tokeniser()
    model = induce(
        raw_sentences(
            inputs, tokeniser, ReadOptions(input_format, encoding, columns, skip=skip, only=only)
        ),
        states,
        dictionary=listed,
        seed=seed,
        report=common.report_iteration,
        jobs=jobs,
        scheduler=scheduler,
    )
    common.save(model, output)
    if states:
        click.echo(typical_words_text(model.info()["typical_words"]))
