"""From a kernel's source to an object file that needs nothing of numba's to run."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, get_type_hints

import llvmlite.binding as llvm
import numba
from numba.extending import overload, register_jitable

from tagger.runtime import kernels, machine_code
from tagger.runtime.compiler import arguments, intrinsics

# No kernel allocates, so there are no references to count; and none tests for division by zero.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cpython_wrapper": True}
# What only the code that raises an exception calls. That happens only when bounds are checked.
RAISING = ("numba_", "NRT_")

_release_gil = kernels.CFunction("PyEval_SaveThread", 0)
_acquire_gil = kernels.CFunction("PyEval_RestoreThread", 1)
_has_failed = kernels.CFunction("PyErr_Occurred", 0)

# numba's first pass would unroll a loop of unknown length, which then vectorises badly.
llvm.set_option("", "-unroll-runtime=false")


def object_code(name: str) -> bytes:
    """Compile the kernel `module:name`, with the helpers that it calls."""
    module_name, _, attribute = name.partition(":")
    function = getattr(import_module(module_name), attribute).function
    _register(function)
    while kernels.HELPERS:
        _register(kernels.HELPERS.pop())
    entry = _entry(function)
    module = llvm.parse_assembly(entry.inspect_llvm())
    for item in (*module.functions, *module.global_variables):
        if item.name == entry.native_name:
            item.name = machine_code.entry_symbol(name)
        elif not item.is_declaration and not item.name.startswith("llvm."):
            item.linkage = "internal"
    machine = machine_code.target_machine()
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.slp_vectorization = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    for item in module.functions:
        if item.is_declaration and item.name.startswith(RAISING):
            item.name = f"{machine_code.ABORT}.{item.name}"
    return bytes(machine.emit_object(module))


def _register(function: Callable[..., Any]) -> None:
    if function in intrinsics.OVERLOADS:
        overload(function, OPTIONS, strict=False)(intrinsics.OVERLOADS[function])
    else:
        register_jitable(**OPTIONS, forceinline=True, no_cfunc_wrapper=True)(function)


def _entry(function: Callable[..., Any]) -> Any:
    """A C function such as those of Python's extension modules. See `Kernel`."""
    hints = get_type_hints(function, include_extras=True)
    del hints["return"]
    unpack = arguments.unpacker(list(hints.values()))
    holds_gil = object in hints.values()

    def entry(context: int, given: int) -> Any:
        values = unpack(given, context)
        thread = 0 if holds_gil else _release_gil()
        answer = function(*values)
        if not holds_gil:
            _acquire_gil(thread)
        return 0 if holds_gil and _has_failed() else intrinsics.as_object(answer)

    return numba.cfunc(numba.intp(numba.intp, numba.intp), _nrt=False, error_model="numpy")(entry)
