"""The errors that a user can cause, and mend."""

from tagger import limits


class TaggerError(ValueError):
    """The root of them all. Its message is complete without a traceback."""


class InputError(TaggerError):
    """Text, a corpus or a lexicon that cannot be read."""

    def __init__(self, cause: str, source: str | None = None, line: int | None = None) -> None:
        place = f"{source}, line {line}" if line else source
        super().__init__(f"{place}: {cause}" if place else cause)


class OverlongChunkError(InputError):
    """`start` is its offset in the text that was being tokenised."""

    def __init__(self, start: int) -> None:
        super().__init__(
            f"more than {limits.TOKEN_CHARACTERS:,} characters without white space; is this text?"
        )
        self.start = start


class ModelError(TaggerError):
    """A model file, or a set of parameters, that is not a model."""


class ImpossibleSequenceError(TaggerError):
    """Observations that no path through an HMM can emit."""


def describe(error: BaseException) -> str:
    """One of ours, or one from the system, as a user should read it."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "there is not enough memory" if isinstance(error, MemoryError) else str(error)
