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
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

# Importing numba and loading a kernel takes about this long, so until then it is quicker not to.
INTERPRETER_BUDGET_MICROSECONDS = 300_000

_lock = threading.RLock()
_unregistered: list[tuple[Callable[..., Any], dict[str, Any]]] = []
_interpreted_microseconds = 0.0
_announced = False


def helper(function: Function) -> Function:
    _unregistered.append((function, {"_nrt": False, "forceinline": True}))
    return function


def routine(function: Function) -> Function:
    _unregistered.append((function, {}))
    return function


class Kernel(Generic[Parameters, Result]):
    """A function that is compiled, or loaded from numba's cache, when first called."""

    def __init__(
        self, function: Callable[Parameters, Result], one_signature: bool = False, **options: Any
    ) -> None:
        self.function = function
        self._one_signature, self._options = one_signature, options
        self._compiled: Callable[Parameters, Result] | None = None

    def __call__(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        return (self._compiled or self._compile(args))(*args, **kwargs)

    def interpreted(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        with np.errstate(over="ignore"):  # Hashes wrap round on purpose.
            return self.function(*args, **kwargs)

    def sized(self, microseconds: float) -> Callable[Parameters, Result]:
        """The quicker way to run a job that would take the interpreter this long."""
        global _interpreted_microseconds
        if self._compiled:
            return self._compiled
        if _interpreted_microseconds + microseconds > INTERPRETER_BUDGET_MICROSECONDS:
            return self
        _interpreted_microseconds += microseconds
        return self.interpreted

    def _compile(self, args: tuple[Any, ...]) -> Callable[Parameters, Result]:
        with _lock:
            if self._compiled is None:
                compiled = _load_or_compile(self.function, self._options, args)
                direct = compiled.get_overload(compiled.signatures[0])
                self._compiled = direct if self._one_signature else compiled
            return self._compiled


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
    from numba.core import event
    from numba.extending import register_jitable

    class Announcer(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            _announce()

        def on_end(self, _: Any) -> None:
            pass

    options: dict[str, Any] = {"error_model": "numpy"}  # No test for zero at each division.
    while _unregistered:
        callee, callee_options = _unregistered.pop()
        register_jitable(**options, **callee_options, no_cpython_wrapper=True)(callee)
    options |= own_options
    # Numba names the cache file after the function, and would miss a change in another file.
    function.__qualname__ = f"{function.__name__}_{_fingerprint(function.__module__):08x}"

    def prepared(cache: bool) -> Any:
        dispatcher = numba.njit(nogil=True, cache=cache, **options)(function)
        load_or_compile = dispatcher.compile

        def compile(signature: Any) -> Any:
            with event.install_listener("numba:compile", Announcer()):
                try:
                    return load_or_compile(signature)
                except Exception:  # Unpickling a damaged cache can raise anything.
                    dispatcher.recompile()  # Empties the cache.
                    return load_or_compile(signature)

        dispatcher.compile = compile  # Numba calls it for each new set of argument types.
        compile(tuple(numba.typeof(argument) for argument in args))
        return dispatcher

    try:
        return prepared(cache=True)
    except (RuntimeError, OSError):  # There is nowhere to write a cache.
        return prepared(cache=False)


def _fingerprint(module_name: str) -> int:
    """A checksum of the source of a module, and of every module of ours that it draws on."""
    names, pending = set(), [module_name]
    while pending:
        name = pending.pop()
        if name.startswith("tagger.") and name not in names:
            names.add(name)
            values = vars(sys.modules[name]).values()
            pending += [getattr(value, "__module__", None) or "" for value in values]
    sources = (Path(str(sys.modules[name].__file__)).read_bytes() for name in sorted(names))
    return zlib.crc32(b"".join(sources))


def _announce() -> None:
    global _announced
    if not _announced:
        _announced = True
        logging.getLogger("tagger").warning(
            "tagger: compiling for this machine, which can take half a minute. "
            "The result is kept for next time, where a cache folder can be written."
        )
