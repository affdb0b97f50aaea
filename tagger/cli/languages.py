import json

import click

from tagger.cli import common


@click.command()
@common.json_option
def languages(as_json: bool) -> None:
    """List the languages of --lang, with their treebanks and licences."""
    from tagger.api.languages import languages
    from tagger.reports.text import languages_text
    from tagger.runtime.guard import check_output

    check_output(None, (), prints=True)
    rows = languages()
    click.echo(json.dumps(rows, indent=2) if as_json else languages_text(rows))
