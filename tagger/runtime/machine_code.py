"""Finding a kernel's machine code, checking it and loading it; or, failing that, having it made.

The build puts it in the package. A file is named for all that went into it, so edited source or
an older processor finds no file, and it begins with a checksum of the code.
"""

import ctypes
import hashlib
import logging
import os
import re
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

lazy from platformdirs import user_cache_path

lazy from tagger.runtime.compiling import compile_kernels
lazy from tagger.runtime.files import write_bytes
lazy from tagger.runtime.threads import interrupted

PACKAGE = Path(__file__).parents[1]
PACKAGED = PACKAGE / "runtime" / "compiled"
ABORT = "tagger_abort"  # Begins the name of each function that only a failed bounds check calls.
# What every x86 processor since about 2015 has. Newer instructions would gain only 6%.
X86_64_V3 = ("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave")
CHECKSUM_BYTES = 32
_ROOT = os.fspath(PACKAGE.parent)
_COMPILER = "tagger.runtime.compiler.translation"
_IMPORT = re.compile(r"\nfrom (tagger[\w.]*) import (\([^)]*\)|.*)")

_lock = threading.RLock()
if hasattr(os, "register_at_fork"):  # A child must not inherit a lock that it can never get.
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )
_made: dict[str, bytes] = {}


class _Definition(ctypes.Structure):
    """Python's `PyMethodDef`."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("code", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


_TAKES_A_TUPLE = 1  # METH_VARARGS
_loaded: dict[str, _Definition] = {}
_new_function = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.POINTER(_Definition), ctypes.py_object, ctypes.c_void_p
)(("PyCFunction_NewEx", ctypes.pythonapi))


def load(name: str, context: object, others: Iterable[str]) -> Callable[..., Any]:
    """The kernel `module:name`. If it must be compiled, so are the `others` that must be too.

    It is a built-in function, whose machine code gets `context` before its arguments.
    """
    with _lock:
        llvm, engine = _llvm(), _engine()
        if name not in _loaded:
            code = find(name) or _compile_now([other for other in others if not find(other)])[name]
            for symbol in re.findall(rf"{ABORT}\.\w+".encode(), code):
                llvm.add_symbol(symbol.decode(), llvm.address_of_symbol("abort"))
            engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            engine.finalize_object()
            address = engine.get_function_address(entry_symbol(name))
            _loaded[name] = _Definition(name.encode(), address, _TAKES_A_TUPLE, None)
            # It must outlive its functions, even while the interpreter shuts down.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(_loaded[name]))
        return _new_function(_loaded[name], context, None)  # type: ignore[no-any-return]


def entry_symbol(name: str) -> str:
    """What the linker calls the kernel `module:name`."""
    return name.replace(":", ".")


def find(name: str) -> bytes | None:
    """A kernel's machine code, if there is any that is up to date and undamaged."""
    folders: list[Callable[[], Path]] = [lambda: PACKAGED, _cache_folder]
    for folder in folders:
        with suppress(OSError):
            data = (folder() / file_name(name)).read_bytes()
            if data == with_checksum(data[CHECKSUM_BYTES:]):
                return data[CHECKSUM_BYTES:]
    return _made.get(name)


def all_kernels() -> list[str]:
    """Each kernel of the package, as `module:name`. Nothing is imported to find them."""
    return [
        f"{'.'.join(path.relative_to(_ROOT).with_suffix('').parts)}:{name}"
        for path in sorted(PACKAGE.rglob("*.py"))
        for name in re.findall(r"^@kernel\ndef (\w+)", path.read_text("utf-8"), re.MULTILINE)
    ]


def write_all(folder: Path) -> None:
    """Leave in `folder` the machine code of every kernel, and no other."""
    found = {name: find(name) for name in all_kernels()}
    made = compile_kernels([name for name in found if not found[name]], processor())
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("*.bin"):
        old.unlink()
    for name, code in found.items():
        path = folder / file_name(name)
        path.write_bytes(with_checksum(code or made[name]))


def with_checksum(code: bytes) -> bytes:
    return hashlib.sha256(code).digest() + code


def file_name(name: str) -> str:
    """It holds a hash of the processor, and of the source that the kernel and compiler import."""
    sources, pending = {}, [name.partition(":")[0], _COMPILER]
    while pending:
        if (module := pending.pop()) not in sources:
            sources[module], imported = _source(module)
            pending += imported
    checked = bool(os.environ.get("NUMBA_BOUNDSCHECK"))
    target = _llvm().get_process_triple(), processor(), tuple.__basicsize__, checked
    digest = hashlib.sha256(repr((target, sorted(sources.items()))).encode()).hexdigest()
    return f"{entry_symbol(name)}-{digest[:16]}.bin"


@cache
def processor() -> str:
    llvm = _llvm()
    if not llvm.get_process_triple().startswith("x86_64"):
        return "generic"
    features = llvm.get_host_cpu_features()
    return "x86-64-v3" if all(map(features.get, X86_64_V3)) else "x86-64"


def target_machine() -> Any:
    llvm = _llvm()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(processor(), "", 3, relocation, "jitdefault", jit=True)


@cache
def _llvm() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm


@cache
def _engine() -> Any:
    """LLVM's linker and loader. It frees every kernel's code when it is itself freed."""
    llvm = _llvm()
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())


@cache
def _source(module: str) -> tuple[str, list[str]]:
    """A checksum of a module of ours, and the names of what it imports from the package."""
    try:
        with open(f"{_path(module)}.py", "rb") as file:
            source, imported = file.read(), list[str]()
    except FileNotFoundError:
        return "", []
    for home, names in _IMPORT.findall(source.decode()):
        if os.path.isdir(_path(home)):
            imported += [f"{home}.{name}" for name in re.findall(r"\w+", names)]
        else:
            imported.append(home)
    return hashlib.sha256(source).hexdigest(), imported


@cache
def _path(module: str) -> str:
    return os.path.join(_ROOT, *module.split("."))


def _cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("hmm-tagger")) / "kernels"


def _compile_now(names: Sequence[str]) -> dict[str, bytes]:
    if interrupted.is_set():
        raise KeyboardInterrupt
    logging.getLogger("tagger").warning(
        "tagger: the installed machine code does not fit or is damaged; compiling, "
        "which can take half a minute. The result is kept, where a cache folder can be written."
    )
    _made.update(compile_kernels(names, processor()))
    with suppress(OSError):
        _cache_folder().mkdir(parents=True, exist_ok=True)
        for name in names:
            write_bytes(_cache_folder() / file_name(name), with_checksum(_made[name]))
    return _made
