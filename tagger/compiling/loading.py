"""A kernel from numba's cache, or else from its compiler."""

import logging
import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numba
from numba.core.runtime import rtsys
from numba.extending import overload, register_jitable

from tagger.compiling import extensions

Options: TypeAlias = dict[str, Any]
Callees: TypeAlias = list[tuple[Callable[..., Any], Options]]
OPTIONS = {"error_model": "numpy", "nogil": True}  # The first skips the test for division by zero.


def load(function: Any, options: Options, args: tuple[Any, ...], callees: Callees) -> Any:
    """A dispatcher that is ready for `args`. Compiling registers the `callees`, and empties it."""
    # Numba names the cache file after the function, and would miss a change in another file.
    function.__qualname__ = f"{function.__name__}_{_fingerprint(function.__module__):08x}"

    def prepared(cached: bool) -> Any:
        dispatcher = numba.njit(cache=cached, **OPTIONS | options)(function)
        store = dispatcher._cache

        def load_overload(signature: Any, context: Any) -> Any:
            """Numba's own first imports its whole compiler, and SciPy, which takes 0.3 s."""
            rtsys.initialize(context)
            try:
                found = store._load_overload(signature, context) if cached else None
            except Exception:  # Unpickling a damaged cache can raise anything.
                found = None
                store.flush()
            if found is None:
                _announce()
                _register(callees)
            return found

        store.load_overload = load_overload  # Numba calls it for each new set of argument types.
        dispatcher.compile(tuple(numba.typeof(argument) for argument in args))
        return dispatcher

    try:
        return prepared(cached=True)
    except (RuntimeError, OSError):  # There is nowhere to write a cache.
        return prepared(cached=False)


def _register(callees: Callees) -> None:
    while callees:
        callee, options = callees.pop()
        if stand_in := extensions.STAND_INS.get(f"{callee.__module__}.{callee.__name__}"):
            overload(callee, options, strict=False)(stand_in)
        else:
            register_jitable(**OPTIONS, **options, no_cpython_wrapper=True)(callee)


@cache
def _announce() -> None:
    logging.getLogger("tagger").warning(
        "tagger: compiling for this machine, which can take half a minute. "
        "The result is kept for next time, where a cache folder can be written."
    )


def _fingerprint(module_name: str) -> int:
    """A checksum of the source of a module, and of every module of ours that it draws on."""
    names, pending = set(), [module_name, extensions.__name__, __name__]
    while pending:
        name = pending.pop()
        if name.startswith("tagger.") and name not in names:
            names.add(name)
            values = vars(sys.modules[name]).values()
            pending += [getattr(value, "__module__", None) or "" for value in values]
    sources = (Path(str(sys.modules[name].__file__)).read_bytes() for name in sorted(names))
    return zlib.crc32(b"".join(sources))
