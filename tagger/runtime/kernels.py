"""Hot loops: plain Python that is compiled when the package is built.

A `@kernel` is called from Python, and a `@helper` from kernels. The rules:

- A kernel's annotations are its exact argument types: `int`, `float`, `bool`, the arrays of
  `arrays`, or named tuples of those. It returns a number or nothing.
- Nothing allocates or raises. The caller passes the arrays to fill.
- Bounds are not checked, so the caller checks them.
- Other threads run meanwhile, unless a kernel takes an `object`, which it sees as an address.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, cast, get_type_hints

import numpy as np

from tagger.runtime import machine_code
from tagger.runtime.arrays import declared

KERNELS: list[str] = []  # Those that have been imported, as `module:name`.
HELPERS: list[Callable[..., Any]] = []


class Kernel:
    """Its code is loaded on the first call. From then on it is called as a built-in function is."""

    # `__call__` is set on each instance, so that no Python code stands between caller and kernel.
    __slots__ = ("__call__", "function", "name")
    __call__: Callable[..., Any]

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.name = function, f"{function.__module__}:{function.__name__}"
        self.__call__ = self._load_and_run
        KERNELS.append(self.name)

    def _load_and_run(self, *arguments: Any) -> Any:
        self.__call__ = machine_code.load(self.name, (np.ndarray, self._refuse), KERNELS)
        return self.__call__(*arguments)

    def _refuse(self, *arguments: Any) -> None:
        misfits = "; ".join(_misfits(self.function, arguments))
        raise TypeError(f"wrong arguments for {self.name}: {misfits}")


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    return cast(Function, Kernel(function))


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    HELPERS.append(function)
    return function


@helper
def prefetch(array: Any, index: Any) -> None:
    """Start bringing `array.flat[index]` into the processor's cache. Any index is harmless."""


@helper
def select[Result](test: Any, yes: Result, no: Result) -> Result:
    """A choice without a branch, for a test that the processor cannot predict."""
    return yes if test else no


@helper
def signed(number: Any) -> int:
    """numba makes a float of a variable that is sometimes signed and sometimes not."""
    return int(np.int64(number))


@dataclass(frozen=True)
class CFunction:
    """A function of Python's C interface, for kernels. It takes and gives machine words."""

    name: str
    arguments: int

    def __call__(self, *words: Any) -> int:
        raise NotImplementedError(f"only a kernel can call {self.name}")


def _misfits(annotated: Any, values: Any) -> Iterator[str]:
    hints = get_type_hints(annotated, include_extras=True)
    for (name, annotation), value in zip(hints.items(), values, strict=False):
        if wanted := declared(annotation):
            is_plain = type(value) is np.ndarray and value.flags.c_contiguous
            if not is_plain or (value.dtype, value.ndim) != wanted:
                yield f"{name} is not a contiguous {wanted[1]}-dimensional array of {wanted[0]}"
        elif isinstance(value, tuple):
            yield from (f"{name}.{misfit}" for misfit in _misfits(annotation, value))
