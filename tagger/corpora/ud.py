"""The treebanks of Universal Dependencies, under the names of their repositories."""

import logging
import re
import sys
from contextlib import ExitStack
from fnmatch import fnmatch
from pathlib import Path

from tagger.corpora import languages, places
from tagger.errors import InputError
from tagger.runtime.files import writing

NAME = re.compile(r"UD_[A-Za-z_]+-[A-Za-z0-9_]+")
SPLITS = ("train", "dev", "test")
RELEASE = "2.17"
ARCHIVE_URL = "https://github.com/UniversalDependencies/{treebank}/archive/refs/tags/r{release}.zip"
# The built-in model is trained and scored on these exact files.
EWT = "UD_English-EWT"
EWT_URL = (
    "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/"
    "15d613d8447b3478787d4c278730a1e48a945efb/"
)
EWT_SHA256 = {
    "train": "3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b",
    "dev": "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
    "test": "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd",
}

log = logging.getLogger("tagger")


def files(treebank: str, split: str | None) -> list[Path]:
    """Those of one split, or of all. They are fetched if they are not here."""
    if treebank == EWT and not split:  # Its splits come one by one.
        return [path for part in SPLITS for path in files(EWT, part)]
    if not local_files(treebank, split):
        download(treebank, split)
        log.warning(f"Downloaded {described(treebank)}")
    require_text(treebank)
    if not (found := local_files(treebank, split)):
        has = [part for part in SPLITS if local_files(treebank, part)]
        raise InputError(f"it has no {split} split, only {' and '.join(has)}", treebank)
    return found


def local_files(treebank: str, split: str | None) -> list[Path]:
    """A large training set comes in parts, such as `de_hdt-ud-train-a-1.conllu`."""
    if split is None:
        return [path for part in SPLITS for path in local_files(treebank, part)]
    found = (sorted(folder.glob(_pattern(split))) for folder in places.readable(f"ud/{treebank}"))
    return next(filter(None, found), [])


def download(treebank: str, split: str | None) -> None:
    """Fetch the splits that are not here. `split` is the one that is needed, for the message."""
    from tempfile import TemporaryDirectory
    from zipfile import BadZipFile

    log.warning(f"Downloading {treebank} from Universal Dependencies")
    if treebank == EWT and split:
        return _download_ewt(split)
    url = ARCHIVE_URL.format(treebank=treebank, release=RELEASE)
    try:
        with TemporaryDirectory() as scratch:
            _unpack(_retrieve(url, None, Path(scratch, "treebank.zip")), treebank)
    except (OSError, BadZipFile) as error:
        wanted = _pattern(split) if split else ".conllu"
        raise _failure(treebank, error, f"Get {url} and put its {wanted} files") from None


def terms(treebank: str) -> dict[str, str]:
    """Its credit and its licence: from its README, or else from the table of languages."""
    metadata = _metadata(treebank)
    row = next((language for language in languages.table() if language.treebank == treebank), None)
    people = [
        person.partition(",")[0].strip() for person in metadata.get("Contributors", "").split(";")
    ]
    credit = f"{people[0]} et al." if len(people) > 2 else " and ".join(people)
    return {
        "credit": credit or (row.credit if row else "its contributors"),
        "licence": metadata.get("License") or (row.licence if row else "see its LICENSE.txt"),
    }


def described(treebank: str) -> str:
    return credited(treebank, *terms(treebank).values())


def credited(name: str, credit: str, licence: str) -> str:
    warning = "" if allows_commerce(licence) else " (non-commercial use only)"
    return f"{name}, by {credit}; licence: {licence}{warning}"


def allows_commerce(licence: str) -> bool:
    return "-NC" not in licence


def require_text(treebank: str) -> None:
    if _metadata(treebank).get("Includes text") == "no":
        raise InputError(
            "its words are left out, for copyright reasons. Restore them as its README says, "
            "and name the files that result",
            treebank,
        )


def _pattern(split: str) -> str:
    return f"*-ud-{split}*.conllu"


def _metadata(treebank: str) -> dict[str, str]:
    """The lines such as "License: CC BY 4.0" that UD requires at the end of a README."""
    for folder in places.readable(f"ud/{treebank}"):
        for readme in sorted(folder.glob("README.*")):
            block = readme.read_text("utf-8", "replace").rpartition("Machine-readable metadata")[2]
            return dict(re.findall(r"(?m)^(\w[\w ]*): *(.*\S)", block))
    return {}


def _unpack(archive: Path, treebank: str) -> None:
    """A split's parts become one file, so that an interrupted download leaves no half of one."""
    import shutil
    from zipfile import BadZipFile, ZipFile

    folder = places.writable(f"ud/{treebank}")
    with ZipFile(archive) as opened, ExitStack() as outputs:
        members = {Path(name).name: name for name in opened.namelist() if name.count("/") == 1}
        notices = [name for name in members if name.startswith(("README.", "LICENSE."))]
        wanted = {name: [name] for name in notices if not (folder / name).exists()}
        if not any(fnmatch(name, _pattern("")) for name in members):
            raise BadZipFile("it holds no treebank")
        for split in SPLITS:
            parts = sorted(name for name in members if fnmatch(name, _pattern(split)))
            if parts and not local_files(treebank, split):
                wanted[f"{parts[0].partition('-ud-')[0]}-ud-{split}.conllu"] = parts
        folder.mkdir(parents=True, exist_ok=True)
        for name, parts in wanted.items():
            output = outputs.enter_context(writing(folder / name))
            for part in parts:
                with opened.open(members[part]) as source:
                    shutil.copyfileobj(source, output)


def _download_ewt(split: str) -> None:
    path = places.writable(f"ud/{EWT}") / f"en_ewt-ud-{split}.conllu"
    try:
        _retrieve(EWT_URL + path.name, EWT_SHA256[split], path)
    except (OSError, ValueError) as error:
        raise _failure(EWT, error, f"Get {EWT_URL}{path.name} and put it") from None


def _retrieve(url: str, checksum: str | None, path: Path) -> Path:
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    shows_bar = bool(sys.stderr and sys.stderr.isatty())
    return Path(pooch.retrieve(url, checksum, path.name, path.parent, progressbar=shows_bar))


def _failure(treebank: str, error: Exception, advice: str) -> InputError:
    if (response := getattr(error, "response", None)) is not None:
        reason = f"the server answers {response.status_code}; is the name right?"
    elif hasattr(error, "request"):
        reason = "no connection"
    else:
        reason = "wrong checksum" if isinstance(error, ValueError) else str(error)
    return InputError(
        f"not found, and the download failed ({reason}). {advice} in "
        f"{places.writable(f'ud/{treebank}')}, or set TAGGER_DATA to the folder that holds ud/",
        treebank,
    )
