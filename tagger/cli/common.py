"""The options that several commands take, and loading the model that they name."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

import tagger
from tagger.errors import InputError
from tagger.formats.registry import CORPUS_FORMATS, INPUT_FORMATS
from tagger.layers import TAGSETS
lazy from tagger.api.tagger import Tagger

# Windows's shells leave `~` and wildcards to the program. Click would expand them in --text too.
SHELL_EXPANDS = os.name != "nt"
_BY_EXTENSION = "Default: by file extension, or else"


class _Path(click.Path):
    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        return super().convert(with_home(value), param, ctx)


def with_home(name: str) -> str:
    return name if SHELL_EXPANDS or os.path.lexists(name) else os.path.expanduser(name)


def _matching(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    if SHELL_EXPANDS:
        return names
    from glob import glob

    def matches(name: str) -> list[str]:
        return [name] if os.path.lexists(name) else sorted(glob(name, recursive=True)) or [name]

    return tuple(match for name in names for match in matches(with_home(name)))


def _known_encoding(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except LookupError, ValueError:
        raise click.BadParameter(f"there is no encoding called {name!r}") from None
    return name


def inputs_argument[Command: Callable[..., Any]](
    metavar: str, required: bool = True
) -> Callable[[Command], Command]:
    return click.argument(
        "inputs", metavar=metavar, nargs=-1, required=required, callback=_matching
    )


def model_options[Command: Callable[..., Any]](command: Command) -> Command:
    model_help = "A model file. Default: the built-in English one."
    language_help = "A language's model in place of a file. See `tagger languages`."
    command = click.option("--lang", metavar="CODE", help=language_help)(command)
    return click.option("-m", "--model", "model_path", type=PATH, help=model_help)(command)


def markup_options[Command: Callable[..., Any]](command: Command) -> Command:
    def names(_: click.Context, __: click.Parameter, lists: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(" ".join(lists).replace(",", " ").split())

    for name, text in (("--only", "Read only these"), ("--skip", "Leave out these")):
        explained = f"{text} elements of XML or HTML."
        option = click.option(
            name, metavar="NAME,...", multiple=True, callback=names, help=explained
        )
        command = option(command)
    return command


PATH = _Path(path_type=Path, readable=False)
text_format_option = click.option(
    "--from", "input_format", type=click.Choice(INPUT_FORMATS), help=f"{_BY_EXTENSION} text."
)
corpus_format_option = click.option(
    "--from", "format", type=click.Choice(CORPUS_FORMATS), help=f"{_BY_EXTENSION} by content."
)
tagset_option = click.option(
    "--tagset",
    type=click.Choice(TAGSETS, case_sensitive=False),
    help="Language-specific (for English, Penn) tags, or Universal Dependencies ones.",
)
encoding_option = click.option(
    "--encoding",
    callback=_known_encoding,
    help="Of input files that have no byte-order mark. Default: what markup declares, or UTF-8.",
)
columns_option = click.option(
    "--columns",
    metavar="NAME,...",
    help="Those of a corpus that has no heading, such as word,lemma,tag. _ skips one.",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1), help="Threads. Default: one for each core."
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
seed_option = click.option("--seed", type=click.IntRange(0), default=0, show_default=True)


def say(message: str) -> None:
    with suppress(OSError):  # With nobody left to tell, the work is still worth finishing.
        click.echo(message, err=True)


def as_typed(argument: str, encoding: str | None) -> str:
    """Python has decoded it already, but for any bytes that the locale has no characters for."""
    with suppress(UnicodeError):
        return argument.encode(errors="surrogateescape").decode()
    encoding = encoding or "utf-8"
    try:
        return os.fsencode(argument).decode(encoding)
    except UnicodeError:
        raise InputError(f"the text is not {encoding}; name its encoding with --encoding") from None


def load(
    model_path: Path | None, lang: str | None, tagset: str | None = None
) -> tuple[Tagger, Path]:
    """The model that the options name, and its file, which is one more input."""
    if model_path and lang is not None:
        raise click.UsageError("give -m or --lang, not both")
    model = tagger.load(model_path, lang=lang, tagset=tagset)
    return model, Path(model.model.name)
