"""Plain Python loops, compiled by numba once a job is large enough to repay starting it.

A `@kernel` is called from Python. A `@helper` is called from kernels and may not allocate, which
spares it reference counting; a `@routine` is a helper that may. The same source runs both ways, so
it reads array items through `int()` and `np.float64()`: then both ways do the same arithmetic.
Kernels do not check bounds. Their callers do.
"""

import threading
from collections.abc import Callable
from functools import cache, cached_property
from importlib import import_module
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

# Until the interpreter has spent as long as it takes to start numba, it is quicker not to. After
# that, the same goes for loading another kernel.
STARTING_MICROSECONDS, LOADING_MICROSECONDS = 300_000.0, 20_000.0

_interpreter_budget = STARTING_MICROSECONDS
_lock = threading.RLock()
_unregistered: list[tuple[Callable[..., Any], dict[str, Any]]] = []


def helper(function: Function) -> Function:
    _unregistered.append((function, {"_nrt": False, "forceinline": True}))
    return function


def routine(function: Function) -> Function:
    _unregistered.append((function, {}))
    return function


@helper
def prefetch(array: Any, index: Any) -> None:
    """Once compiled, start bringing `array.flat[index]` into the cache. Any index is harmless."""


@helper
def select(test: Any, yes: Result, no: Result) -> Result:
    """Once compiled, a choice without a branch, for a test that the processor cannot predict."""
    return yes if test else no


class Kernel(Generic[Parameters, Result]):
    """A function that is compiled, or loaded from numba's cache, when first called."""

    def __init__(
        self, function: Callable[Parameters, Result], one_signature: bool = False, **options: Any
    ) -> None:
        self.function = function
        self.compiled: Callable[Parameters, Result] = self._first_call
        self._one_signature, self._options, self.is_loaded = one_signature, options, False

    def __call__(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        return self.compiled(*args, **kwargs)

    def interpreted(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        with np.errstate(over="ignore"):  # Hashes wrap round on purpose.
            return self.function(*args, **kwargs)

    def sized(self, microseconds: float) -> Callable[Parameters, Result]:
        """The quicker way to run a job that would take the interpreter this long."""
        return self.compiled if self.is_worth_compiling(microseconds) else self.interpreted

    def is_worth_compiling(self, microseconds: float) -> bool:
        """If it is not, the job comes off the interpreter's budget."""
        global _interpreter_budget
        if self.is_loaded or microseconds > _interpreter_budget:
            return True
        _interpreter_budget -= microseconds
        return False

    def _first_call(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        from tagger.compiling.loading import load

        global _interpreter_budget
        with _lock:
            if not self.is_loaded:
                _interpreter_budget = min(_interpreter_budget, LOADING_MICROSECONDS)
                dispatcher = load(self.function, self._options, args, _unregistered)
                direct = dispatcher.get_overload(dispatcher.signatures[0])
                self.compiled = direct if self._one_signature else dispatcher
                self.is_loaded = True
        return self.compiled(*args, **kwargs)


class Pinned(Generic[Result]):
    """Arrays that many calls share. Handing each over again takes longer than a sentence does."""

    def __init__(self, contents: Result) -> None:
        self.contents = contents

    @cached_property
    def native(self) -> Any:
        """What a compiled kernel takes in its place. It shares the arrays."""
        return _pinning_kernel()(self.contents)


@cache
def _pinning_kernel() -> Kernel[[Any], Any]:
    from tagger.compiling.extensions import pin

    return Kernel(pin)


def start_numba() -> None:
    """In the background, for a job that is sure to need it and has a model to open first."""
    threading.Thread(target=import_module, args=["numba"]).start()


def kernel(function: Callable[Parameters, Result]) -> Kernel[Parameters, Result]:
    return Kernel(function)


def fixed_kernel(function: Callable[Parameters, Result]) -> Kernel[Parameters, Result]:
    """A kernel whose one caller always passes the same types, which are then not checked.

    The check would add much to the time that a short sentence takes.
    """
    return Kernel(function, one_signature=True)


def vector_kernel(function: Callable[Parameters, Result]) -> Kernel[Parameters, Result]:
    """A kernel whose sums may be regrouped, which lets them use SIMD. Infinities still work."""
    return Kernel(function, fastmath={"reassoc", "contract"})
