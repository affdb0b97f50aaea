"""A model for each language: trained on its treebank on first use, and then kept."""

import logging
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from tagger import __version__
from tagger.api.tagger import Tagger
from tagger.corpora import languages as known
from tagger.corpora import places, ud
from tagger.errors import ModelError
from tagger.runtime.progress import progress_bar
from tagger.storage.file import Model, built_in, open_model, save_model
lazy from tagger.corpora import dictionaries

ENGLISH = "en"
# Raise this when training improves within a version, so that kept models are trained again.
TRAINING_REVISION = 2

log = logging.getLogger("tagger")


def languages() -> list[dict[str, Any]]:
    """The languages of `lang=`, as `tagger languages --json` lists them.

    "licence" and "credit" are the treebank's. "dictionary" is the code of the ready-made one that
    the model uses, or None. "commercial" is whether the licences of both allow commercial use.
    """
    return [*map(_row, known.table())]


def _row(language: known.Language) -> dict[str, Any]:
    code = language.codes[0]
    dictionary = None if is_english(code) else dictionaries.ready_made_for(language.treebank)
    dictionary_licence = dictionary and dictionaries.licence_of(dictionary)
    return {
        "code": code,
        "name": language.name,
        "treebank": language.treebank,
        "licence": language.licence,
        "dictionary": dictionary,
        "dictionary_licence": dictionary_licence,
        "commercial": all(map(ud.allows_commerce, (language.licence, dictionary_licence or ""))),
        "here": is_here(code),
        "codes": list(language.codes),
        "credit": language.credit,
    }


def is_english(lang: str) -> bool:
    """Whether `lang` stands for the built-in model."""
    return not ud.NAME.fullmatch(lang) and ENGLISH in known.named(lang).codes


def is_here(lang: str) -> bool:
    """Whether using it would download nothing."""
    treebank = _treebank(lang)
    return is_english(lang) or bool(ud.local_files(treebank, "train") or _kept_models(treebank))


def load_language(lang: str, tagset: str | None) -> Tagger:
    """`lang` is a language's code or name, or the name of a UD treebank."""
    if is_english(lang):
        return Tagger(built_in(), tagset)
    treebank = _treebank(lang)
    for path in _kept_models(treebank):
        with suppress(ModelError, OSError):  # A damaged one is trained again.
            return Tagger(open_model(path), tagset)
    model = _trained(treebank)
    _keep(model, treebank)
    return Tagger(model, tagset)


def _treebank(lang: str) -> str:
    return lang if ud.NAME.fullmatch(lang) else known.named(lang).treebank


def _trained(treebank: str) -> Model:
    from tagger.training.sentences import batches_from
    from tagger.training.supervised import train

    if not ud.local_files(treebank, "train"):
        ud.download(treebank, "train")
    ud.require_text(treebank)
    log.warning(f"Training a model, for this first use, on {ud.described(treebank)}")
    if not (files := ud.local_files(treebank, "train")):
        log.warning(f"{treebank} has no training set, so all of it is used")
    if code := dictionaries.ready_made_for(treebank):
        log.warning(
            f"It also uses {dictionaries.described(code)}\n"
            "`tagger info` credits its sources. For a model without it: "
            f"tagger train {treebank}{':train' if files else ''} -o my.model"
        )
    batches = batches_from(files or ud.local_files(treebank, None))
    model = train(batches, None, None, progress=True, dictionary=code, jobs=None)
    about = model.header.about | {"treebank": treebank} | ud.terms(treebank)
    return model.replacing({}, about)


def _keep(model: Model, treebank: str) -> None:
    """Processes that race here write the same bytes, each of them atomically."""
    path = places.writable("models") / _file_name(treebank)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with progress_bar("Saving"):
            save_model(model, path)
        for stale in set(path.parent.glob(_any_file_name(treebank))) - {path}:
            stale.unlink(missing_ok=True)
    except OSError as error:
        log.warning(f"The model could not be kept ({error}); set TAGGER_DATA to a folder for it")


def _kept_models(treebank: str) -> list[Path]:
    """A model still serves once its treebank has been deleted."""
    has_files = ud.local_files(treebank, "train")
    pattern = _file_name(treebank) if has_files else _any_file_name(treebank)
    return [path for folder in places.readable("models") for path in sorted(folder.glob(pattern))]


def _file_name(treebank: str) -> str:
    """It changes with our training and with the treebank's files, so no stale model is found."""
    statuses = [path.stat() for path in ud.local_files(treebank, "train")]
    files = [(status.st_size, int(status.st_mtime)) for status in statuses]
    stamp = zlib.crc32(repr([TRAINING_REVISION, *files]).encode())
    return f"{treebank}-{__version__}-{stamp:08x}.model"


def _any_file_name(treebank: str) -> str:
    return f"{treebank}-{__version__}-*.model"
