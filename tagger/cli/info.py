import json
from pathlib import Path

import click

from tagger.cli import common


@click.command()
@common.model_options
@common.json_option
def info(model_path: Path | None, lang: str | None, as_json: bool) -> None:
    """Describe a model: its tags, its size and its data."""
    from tagger.reports.text import info_text
    from tagger.runtime.guard import check_output

    model, model_file = common.load(model_path, lang)
    check_output(None, [model_file], prints=True)
    facts = model.info()
    click.echo(json.dumps(facts, indent=2) if as_json else info_text(facts))
