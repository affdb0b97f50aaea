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
from tagger.storage.file import Model, built_in, open_model, save_model

ENGLISH = "en"

log = logging.getLogger("tagger")


def languages() -> list[dict[str, Any]]:
    """What `tagger languages` lists."""
    return [
        {
            "code": language.codes[0],
            "name": language.name,
            "treebank": language.treebank,
            "licence": language.licence,
            "commercial": ud.allows_commerce(language.licence),
            "here": is_here(language.codes[0]),
            "codes": list(language.codes),
            "credit": language.credit,
        }
        for language in known.table()
    ]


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
    from tagger.corpora.dictionaries import read_dictionary, ready_made_for
    from tagger.training.sentences import batches_from
    from tagger.training.supervised import train

    if not ud.local_files(treebank, "train"):
        ud.download(treebank, "train")
    ud.require_text(treebank)
    log.warning(f"Training a model, for this first use, on {ud.described(treebank)}")
    if not (files := ud.local_files(treebank, "train")):
        log.warning(f"{treebank} has no training set, so all of it is used")
    entries = read_dictionary(code) if (code := ready_made_for(treebank)) else None
    if entries:
        source, credit, licence = (entries.about[fact] for fact in ("source", "credit", "licence"))
        log.warning(f"Its dictionary is {ud.credited(source, credit, licence)}")
    batches = batches_from(files or ud.local_files(treebank, None))
    model = train(batches, None, None, progress=True, dictionary=entries)
    about = model.header.about | {"treebank": treebank} | ud.terms(treebank)
    return model.replacing({}, about)


def _keep(model: Model, treebank: str) -> None:
    """Processes that race here write the same bytes, each of them atomically."""
    path = places.writable("models") / _file_name(treebank)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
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
    """It changes with our version and with the training files, so a stale model is not found."""
    statuses = [path.stat() for path in ud.local_files(treebank, "train")]
    stamp = zlib.crc32(
        repr([(status.st_size, int(status.st_mtime)) for status in statuses]).encode()
    )
    return f"{treebank}-{__version__}-{stamp:08x}.model"


def _any_file_name(treebank: str) -> str:
    return f"{treebank}-{__version__}-*.model"
