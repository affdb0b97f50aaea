"""The ways to get a `Tagger`: opening one, training one, and inducing one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tagger.api.tagger import Tagger
from tagger.errors import TaggerError
from tagger.formats.registry import ReadOptions
from tagger.model.settings import Settings
from tagger.runtime.files import PathLike
from tagger.storage.file import built_in, open_model
lazy from tagger.corpora.dictionaries import Dictionaries
lazy from tagger.training.raw import Report


def load(
    path: PathLike | None = None, *, tagset: str | None = None, lang: str | None = None
) -> Tagger:
    """A saved model, a language's, or by default the English one inside the package.

    Args:
        path: A model file.
        tagset: "xpos" or "upos". The default is XPOS if the model has it.
        lang: An ISO code such as "de" or "rus", or a UD treebank's name. The first use of a
            language fetches its treebank and trains on it.
    """
    if lang is None:
        return Tagger(built_in() if path is None else open_model(path), tagset)
    if path is not None:
        raise TaggerError("give a model file or a language, not both")
    from tagger.api.languages import load_language

    return load_language(lang, tagset)


def train(
    *corpora: PathLike | Iterable[Any],
    format: str | None = None,
    tagset: str | None = None,
    encoding: str | None = None,
    columns: str | Sequence[str] | None = None,
    dictionary: Dictionaries | None = None,
    settings: Settings | None = None,
    progress: bool = False,
) -> Tagger:
    """A new tagger with all that the corpora teach: tags, features, lemmas and tokenisation.

    Args:
        corpora: Files, folders or names such as "ewt:train"; or lists of those, or of sentences.
        format: That of the files, if their names and contents do not show it.
        tagset: "xpos", "upos" or "both". The default is whichever are filled in.
        encoding: That of the files.
        columns: Theirs, if they have no heading, as in "word,lemma,tag".
        dictionary: Words from outside the corpus, as evidence for tags, features and lemmas: a
            language's code for its ready-made one, a file, `{form: lemma}`, or a list of those.
        settings: Smoothing and pruning, if not the defaults.
        progress: Whether to show a bar on a terminal.
    """
    from tagger.training.sentences import batches_from
    from tagger.training.supervised import train

    reading = ReadOptions(format, encoding, columns)
    batches = batches_from(*corpora, tagset=tagset, reading=reading)
    return Tagger(train(batches, tagset, settings, progress, dictionary, encoding))


def induce(
    raw_sentences: Iterable[Iterable[str]],
    states: int | None = None,
    *,
    dictionary: Mapping[str, Iterable[str]] | None = None,
    seed: int = 0,
    report: Report | None = None,
    jobs: int | None = 1,
    scheduler: Any = None,
) -> Tagger:
    """A tagger from untagged sentences.

    Args:
        raw_sentences: Each one's tokens.
        states: How many numbered tags to find; or else give a
        dictionary: `{word: its possible tags}`.
        seed: For the word classes.
        report: A function to tell of each iteration.
        jobs: Threads, or None for one a core.
        scheduler: A Dask cluster to work on: its address, or a `Client`.
    """
    from tagger.training.induce import induce

    return Tagger(induce(raw_sentences, states, dictionary, seed, report, jobs, scheduler))
