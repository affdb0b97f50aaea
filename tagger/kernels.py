"""Plain Python loops, compiled by numba once a job is large enough to repay starting it.

A `@kernel` is called from Python. A `@helper` is called from kernels and may not allocate, which
spares it reference counting; a `@routine` is a helper that may. The same source runs both ways, so
it reads array items through `int()` and `np.float64()`: then both ways do the same arithmetic.
Kernels do not check bounds. Their callers do.
"""

import logging
import sys
import threading
import zlib
from collections.abc import Callable
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

OPTIONS = {"error_model": "numpy"}  # No test for zero at each division.
HELPER_OPTIONS = {"_nrt": False, "forceinline": True}

# Until the interpreter has spent as long as it takes to start numba, it is quicker not to. After
# that, the same goes for loading another kernel.
STARTING_MICROSECONDS, LOADING_MICROSECONDS = 300_000.0, 20_000.0

_interpreter_budget = STARTING_MICROSECONDS
_lock = threading.RLock()
_unregistered: list[tuple[Callable[..., Any], dict[str, Any]]] = []


def helper(function: Function) -> Function:
    _unregistered.append((function, HELPER_OPTIONS))
    return function


def routine(function: Function) -> Function:
    _unregistered.append((function, {}))
    return function


def prefetch(array: Any, index: Any) -> None:
    """Once compiled, start bringing `array[index]` into the cache. Any index is harmless."""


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
        self._one_signature, self._options, self._is_loaded = one_signature, options, False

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
        if self._is_loaded or microseconds > _interpreter_budget:
            return True
        _interpreter_budget -= microseconds
        return False

    def _first_call(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        global _interpreter_budget
        with _lock:
            if not self._is_loaded:
                _interpreter_budget = min(_interpreter_budget, LOADING_MICROSECONDS)
                dispatcher = _load_or_compile(self.function, self._options, args)
                direct = dispatcher.get_overload(dispatcher.signatures[0])
                self.compiled = direct if self._one_signature else dispatcher
                self._is_loaded = True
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
    from tagger.extensions import pin

    return Kernel(pin)


def start_numba() -> None:
    """In the background, for a job that is sure to need it and has a model to open first."""
    threading.Thread(target=import_module, args=["numba"]).start()


def kernel(function: Callable[Parameters, Result]) -> Kernel[Parameters, Result]:
    return Kernel(function)


def fixed_kernel(function: Callable[Parameters, Result]) -> Kernel[Parameters, Result]:
    """A kernel whose one caller always passes the same types, which are then not checked.

    For a model's nested tuples, that check takes longer than tagging a sentence does.
    """
    return Kernel(function, one_signature=True)


def vector_kernel(function: Callable[Parameters, Result]) -> Kernel[Parameters, Result]:
    """A kernel whose sums may be regrouped, which lets them use SIMD. Infinities still work."""
    return Kernel(function, fastmath={"reassoc", "contract"})


def _load_or_compile(function: Any, own_options: dict[str, Any], args: tuple[Any, ...]) -> Any:
    import numba
    from numba.core.runtime import rtsys

    # Numba names the cache file after the function, and would miss a change in another file.
    function.__qualname__ = f"{function.__name__}_{_fingerprint(function.__module__):08x}"

    def prepared(cached: bool) -> Any:
        dispatcher = numba.njit(nogil=True, cache=cached, **OPTIONS, **own_options)(function)
        store = dispatcher._cache

        def load(signature: Any, context: Any) -> Any:
            # Numba's own first imports its whole compiler, and SciPy, which takes 0.3 s.
            rtsys.initialize(context)
            try:
                found = store._load_overload(signature, context) if cached else None
            except Exception:  # Unpickling a damaged cache can raise anything.
                found = None
                store.flush()
            if found is None:
                _prepare_to_compile()
            return found

        store.load_overload = load  # Numba calls it for each new set of argument types.
        dispatcher.compile(tuple(numba.typeof(argument) for argument in args))
        return dispatcher

    try:
        return prepared(cached=True)
    except (RuntimeError, OSError):  # There is nowhere to write a cache.
        return prepared(cached=False)


def _prepare_to_compile() -> None:
    from numba.extending import register_jitable

    _start_compiler()
    while _unregistered:
        callee, options = _unregistered.pop()
        register_jitable(**OPTIONS, **options, no_cpython_wrapper=True)(callee)


@cache
def _start_compiler() -> None:
    from tagger.extensions import stand_in_for

    stand_in_for(prefetch, select, HELPER_OPTIONS)
    logging.getLogger("tagger").warning(
        "tagger: compiling for this machine, which can take half a minute. "
        "The result is kept for next time, where a cache folder can be written."
    )


def _fingerprint(module_name: str) -> int:
    """A checksum of the source of a module, and of every module of ours that it draws on."""
    names, pending = set(), [module_name]
    while pending:
        name = pending.pop()
        if name.startswith("tagger.") and name not in names:
            names.add(name)
            values = vars(sys.modules[name]).values()
            pending += [getattr(value, "__module__", None) or "" for value in values]
    paths = [Path(str(sys.modules[name].__file__)) for name in sorted(names)]
    paths.append(Path(__file__).with_name("extensions.py"))
    return zlib.crc32(b"".join(map(Path.read_bytes, paths)))
