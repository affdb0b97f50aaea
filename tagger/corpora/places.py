"""Where downloaded corpora, and the models trained on them, are kept."""

import os
from pathlib import Path


def data_folder() -> Path:
    return Path(os.environ.get("TAGGER_DATA") or _user_cache()).absolute()


def writable(part: str) -> Path:
    """A part of the data folder; or where that cannot be written, of the user's cache."""
    wanted = data_folder() / part
    nearest = next(folder for folder in (wanted, *wanted.parents) if os.path.exists(folder))
    return wanted if nearest.is_dir() and os.access(nearest, os.W_OK) else _user_cache() / part


def readable(part: str) -> list[Path]:
    """Where to look for a part of the data folder, in order."""
    return [*dict.fromkeys([data_folder() / part, writable(part)])]


def _user_cache() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("hmm-tagger")
