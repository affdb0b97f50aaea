"""Part of a GitHub repository at one commit, kept in the data folder."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tagger.corpora.places import data_folder


def files(repository: str, commit: str, patterns: Sequence[str]) -> dict[str, Path]:
    """The files that match the patterns, by their names in the repository."""
    folder = data_folder() / "open_text" / repository / commit
    if not all(any(folder.glob(pattern)) for pattern in patterns):
        _download(repository, commit, patterns, folder)
    paths = (path for pattern in patterns for path in folder.glob(pattern))
    return dict(sorted((path.relative_to(folder).as_posix(), path) for path in paths))


def _download(repository: str, commit: str, patterns: Sequence[str], folder: Path) -> None:
    """A sparse checkout, because the whole of a textbook is hundreds of megabytes of pictures."""
    url = f"https://github.com/{repository}"
    steps = [
        ["init", "--quiet"],
        ["config", "core.autocrlf", "false"],
        ["remote", "add", "origin", url],
        ["sparse-checkout", "set", "--no-cone", *(f"/{pattern}" for pattern in patterns)],
        ["fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", commit],
        ["checkout", "--quiet", commit],
    ]
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        checkout = Path(name)
        try:
            for step in steps:
                subprocess.run(["git", *step], cwd=checkout, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise SystemExit(f"{error}\nPut the files of {url} at {commit} in {folder}") from None
        for path in [path for pattern in patterns for path in checkout.glob(pattern)]:
            target = folder / path.relative_to(checkout)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)
