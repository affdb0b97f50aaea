"""The `tagger` command, and how failures and notices reach the user."""

import logging
import sys
from functools import partial
from typing import Any

import click

from tagger import __version__
from tagger.cli import learn, report, tag
from tagger.cli.common import say
from tagger.cli.process import run_as_process
from tagger.errors import TaggerError, describe

INTERRUPTED = 130
COMMANDS = [
    tag.tag,
    learn.train,
    learn.extend,
    learn.adapt,
    learn.induce,
    report.evaluate,
    report.explain,
    report.info,
    report.languages,
]


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


class _Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        options["windows_expand_args"] = False  # `common` expands the names of files, and no more.
        try:
            return super().main(*args, **options)
        except OSError as error:  # From printing --help.
            sys.exit(f"Error: {describe(error)}")

    def invoke(self, ctx: click.Context) -> Any:
        log, notices = logging.getLogger("tagger"), _Notices()
        log.addHandler(notices)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # As from `| head`. Click leaves quietly.
        except (TaggerError, OSError, MemoryError) as error:
            raise click.ClickException(describe(error)) from None
        except KeyboardInterrupt:
            say("Interrupted.")
            ctx.exit(INTERRUPTED)
        finally:
            log.removeHandler(notices)


@click.group(
    cls=_Commands, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__)
def main() -> None:
    """A hidden-Markov tagger: parts of speech, features and lemmas.

    \b
    tagger tag --text "Time flies like an arrow"
    tagger tag --lang de roman.txt -o roman.conllu
    tagger train treebank:train -o wsj.model
    tagger evaluate treebank:test -m wsj.model
    """


def run() -> None:
    run_as_process(partial(main, prog_name="tagger"))
