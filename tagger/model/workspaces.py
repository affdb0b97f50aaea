"""What a decoding kernel works with: a model's tables, and a memo that is its own for the call."""

from typing import Any, NamedTuple, TypeAlias, TypeVar

from tagger.kernels import Kernel, Pinned
from tagger.model.candidates import Lexicon
from tagger.model.contexts import Contexts
from tagger.model.memo import Memo, new_memo

Result = TypeVar("Result")


class Tables(NamedTuple):
    lexicon: Lexicon
    contexts: Contexts
    beam: float


Workspace: TypeAlias = Pinned[tuple[Tables, Memo]]


class Workspaces:
    """As many as there have been threads decoding at once."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._idle: list[Workspace] = []

    def run(self, kernel: Kernel[..., Result], microseconds: float, *args: Any) -> Result:
        """`microseconds` is how long the interpreter would take."""
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = Pinned((self.tables, new_memo()))
        if kernel.is_worth_compiling(microseconds):
            result = kernel.compiled(workspace.native, *args)
        else:
            result = kernel.interpreted(workspace, *args)
        self._idle.append(workspace)  # Not after an interrupt, which may leave a memo half written.
        return result
