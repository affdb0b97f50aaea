from pathlib import Path

import click

from tagger import limits
from tagger.cli import common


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
@common.html_option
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
    from tagger.runtime.guard import check_output

    model, model_file = common.load(model_path, lang, tagset)
    check_output(html, [model_file], prints=True)
    trellis = model.explain(common.as_typed(sentence, encoding), best)
    if not trellis.observations:
        raise click.UsageError("the sentence has no words")
    if html:
        common.save_page(trellis.html(), html)
    click.echo(repr(trellis))
