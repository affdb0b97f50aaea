"""Corpora that have a name, such as `treebank:train`, `brown` or `UD_Wolof-WTB:dev`.

NLTK's are found, fetched and read here, and those of Universal Dependencies in `ud`.
"""

import logging
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from tagger.corpora import places, ud
from tagger.errors import InputError
from tagger.formats.mrg import TRACE

INDEX_URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/index.xml"
NLTK_CORPORA = """alpino brown cess_cat cess_esp conll2000 conll2002 conll2007 dependency_treebank
    floresta indian jeita knbc mac_morpho masc_tagged sinica_treebank""".split()
TREEBANK_SPLITS = {"train": range(1, 160), "dev": range(160, 180), "test": range(180, 200)}
CREDITS = {
    "treebank": "the Penn Treebank sample, by Marcus et al., © LDC; non-commercial use only",
    "brown": "the Brown Corpus, by Francis and Kučera; non-commercial use only",
}
# What NLTK calls the tag of these holds more than the part of speech.
PARTS_OF_SPEECH: dict[str, Callable[[str], str]] = {
    "floresta": lambda tag: tag.partition("+")[2] or tag,  # After the function.
    "jeita": lambda tag: "".join(tag.split("\t")[2:3]),  # After the reading and the lemma.
    "knbc": lambda tag: "".join(tag.split(" ")[2:3]),
}

log = logging.getLogger("tagger")


def corpus_files(name: str) -> list[Path] | None:
    """The files of the Penn sample, a UD treebank, or one of their splits. Otherwise None."""
    corpus, colon, split = name.partition(":")
    corpus = ud.EWT if corpus == "ewt" else corpus
    if corpus != "treebank" and not ud.NAME.fullmatch(corpus):
        return None
    if colon and split not in ud.SPLITS:
        raise InputError(f"the splits are {', '.join(ud.SPLITS)}", name)
    if corpus != "treebank":
        return ud.files(corpus, split or None)
    folder, splits = nltk_folder(corpus) / "combined", [split] if split else ud.SPLITS
    return [folder / f"wsj_{number:04}.mrg" for part in splits for number in TREEBANK_SPLITS[part]]


def nltk_sentences(name: str) -> Iterator[list[tuple[str, str]]]:
    """The sentences of one of NLTK's other tagged corpora, zipped or not."""
    if name not in NLTK_CORPORA:
        cause = "no such file or folder, nor a corpus such as treebank:train, brown or UD_Wolof-WTB"
        raise InputError(cause, name)
    import nltk.corpus

    place, part_of_speech = _find(name) or _download(name), PARTS_OF_SPEECH.get(name, str)
    try:
        for sentence in getattr(nltk.corpus, name).tagged_sents():
            # A few tokens in these corpora are broken, and have no tag or no word.
            pairs = [(word, part_of_speech(tag or "")) for word, tag in sentence]
            if pairs := [(word, tag) for word, tag in pairs if word and tag and tag != TRACE]:
                yield pairs
    except Exception as error:  # NLTK raises many kinds, the bare one among them.
        raise InputError(f"NLTK cannot read {place}: {_message(error)}", name) from None


def nltk_folder(name: str) -> Path:
    """Where one of NLTK's corpora is, unpacked."""
    homes = _data_homes()
    if name == "treebank" and (found := _find_in(homes, name)):
        return found  # We read its files ourselves, and importing NLTK takes a while.
    place = _find(name) or _download(name)
    return place if place.is_dir() else _unpacked(place)


def _data_homes() -> list[str]:
    chosen = filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep))
    return [*chosen, *map(str, places.readable("nltk_data"))]


def _find(name: str) -> Path | None:
    """A folder or a zip file. From now on NLTK looks in our data folder too."""
    import nltk.data

    nltk.data.path.extend(home for home in _data_homes() if home not in nltk.data.path)
    return _find_in(nltk.data.path, name) or _find_in(nltk.data.path, f"{name}.zip")


def _find_in(homes: list[str], name: str) -> Path | None:
    return next(filter(os.path.exists, (Path(home, "corpora", name) for home in homes)), None)


def _download(name: str) -> Path:
    from nltk.downloader import Downloader

    home = places.writable("nltk_data")
    try:
        downloader = Downloader(INDEX_URL, str(home))
        package = downloader.info(name)
        log.warning(f"Downloading {CREDITS.get(name) or f'{name}; licence: {package.license}'}")
        downloader.download(name, quiet=True, raise_on_error=True)
    except Exception as error:
        raise InputError(
            f"not found, and the download failed ({_message(error)}). Get {name}.zip from "
            f"https://www.nltk.org/nltk_data/ and unpack it in {home / 'corpora'}, "
            "or set NLTK_DATA to the folder that holds corpora/",
            name,
        ) from None
    return _find(name) or home / package.filename


def _unpacked(archive: Path) -> Path:
    """It is unpacked out of sight, so that half a corpus is never taken for the whole."""
    from tempfile import TemporaryDirectory
    from zipfile import BadZipFile, ZipFile

    target = places.writable("nltk_data") / "corpora" / archive.stem
    try:
        target.parent.mkdir(0o755, parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent) as scratch, ZipFile(archive) as opened:
            opened.extractall(scratch)
            Path(scratch, archive.stem).rename(target)
    except (OSError, BadZipFile) as error:
        if not target.is_dir():  # If it is, another process has just unpacked it.
            raise InputError(
                f"it cannot be unpacked ({error}); get it again", str(archive)
            ) from None
    return target


def _message(error: Exception) -> str:
    """On one line. Where NLTK refuses a file, only the part that says why and what to do."""
    text = " ".join(str(error).replace("*", "").split())
    refusal = re.search(r"(Refused|Found but could not read).*?(?= Searched in:)", text)
    return refusal[0] if refusal else text
