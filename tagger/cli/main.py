"""The `tagger` command, and how failures reach the user."""

import gc
import io
import os
import signal
import sys
from typing import Any

import click

from tagger import __version__
from tagger.cli import adapt, evaluate, explain, induce, info, tag, train
from tagger.cli.common import describe
from tagger.errors import TaggerError

INTERRUPTED = 130


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # As from `| head`. Click leaves quietly.
        except (TaggerError, OSError, MemoryError) as error:
            raise click.ClickException(describe(error)) from None
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """A hidden-Markov part-of-speech tagger.

    \b
    tagger tag --text "Time flies like an arrow"
    tagger train treebank:train -o wsj.model
    tagger evaluate treebank:test -m wsj.model
    """


for _command in (
    tag.tag,
    train.train,
    adapt.adapt,
    induce.induce,
    evaluate.evaluate,
    explain.explain,
    info.info,
):
    main.add_command(_command)


def run() -> None:
    """Set up the process, which a library must not do, and run the command."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # --jobs decides how many cores are used.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that partial files are removed.
    sys.setswitchinterval(0.0002)  # A thread needs the GIL only briefly, between two kernels.
    gc.set_threshold(200_000)  # Importing numba makes many objects and no garbage.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        main(prog_name="tagger")
    finally:
        gc.freeze()  # Spares the exit a last search through them.
