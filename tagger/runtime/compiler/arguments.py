"""The code that checks a kernel's arguments against their annotations, and unpacks them.

Doing that in Python would take longer than tagging a sentence does.
"""

from ctypes import Structure, c_char, c_int, c_ssize_t, c_uint64, sizeof
from typing import Any, get_type_hints

import numba
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array
from numba.np.numpy_support import as_dtype

from tagger.runtime.arrays import declared
from tagger.runtime.compiler.intrinsics import call

WORD = ir.IntType(8 * sizeof(c_ssize_t))
CONTIGUOUS = 1  # A flag of an array.
_HEAD: list[Any] = [
    ("references", c_char * (object.__basicsize__ - sizeof(c_ssize_t))),
    ("type", c_ssize_t),
]


# These two are part of NumPy 2's binary interface: see `ndarraytypes.h`.
class _Array(Structure):
    _fields_ = (
        *_HEAD, ("data", c_ssize_t), ("dimensions", c_int), ("shape", c_ssize_t),
        ("strides", c_ssize_t), ("base", c_ssize_t), ("dtype", c_ssize_t), ("flags", c_int),
    )  # fmt: skip


class _Dtype(Structure):
    _fields_ = (
        *_HEAD, ("scalar", c_ssize_t), ("kind", c_char), ("letters", c_char * 3),
        ("number", c_int), ("flags", c_uint64), ("itemsize", c_ssize_t),
    )  # fmt: skip


def unpacker(annotations: list[Any]) -> Any:
    """An intrinsic. For a wrong argument, it raises a TypeError and makes its caller return.

    It takes the tuple of arguments; and a pair of `ndarray` and a function that raises the error.
    """
    whole = types.Tuple([*map(_numba_type, annotations)])

    def unpack(_: Any, given: Any, pair: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            return _Reader(context, builder, *values).value(whole, values[0])

        return whole(types.intp, types.intp), generate

    return intrinsic(unpack)


def _numba_type(annotation: Any) -> Any:
    if annotation in (int, float, bool):
        return numba.typeof(annotation())
    if annotation is object:
        return types.uintp
    if array := declared(annotation):
        return types.Array(numba.from_dtype(array[0]), array[1], "C")
    fields = get_type_hints(annotation, include_extras=True).values()
    return types.BaseTuple.from_types([*map(_numba_type, fields)], annotation)


class _Reader:
    """Its methods take the address of a Python object."""

    def __init__(self, context: Any, builder: Any, given: Any, pair: Any) -> None:
        self.context, self.builder = context, builder
        self.ndarray = call(builder, "PyTuple_GetItem", WORD, pair, WORD(0))
        self.refusal = builder.append_basic_block()
        with builder.goto_block(self.refusal):
            call(builder, "PyErr_Clear", ir.VoidType())
            refuse = call(builder, "PyTuple_GetItem", WORD, pair, WORD(1))
            call(builder, "PyObject_CallObject", WORD, refuse, given)
            builder.ret(builder.function.return_value.type(0))

    def value(self, kind: Any, address: Any) -> Any:
        if isinstance(kind, types.Array):
            return self.array(kind, address)
        if isinstance(kind, types.BaseTuple):
            self.require(">=", call(self.builder, "PyTuple_Size", WORD, address), len(kind))
            first = self.builder.add(address, WORD(tuple.__basicsize__))
            slots = self.builder.inttoptr(first, WORD.as_pointer())
            items = [
                self.value(item, self.builder.load(self.builder.gep(slots, [WORD(place)])))
                for place, item in enumerate(kind)
            ]
            return self.context.make_tuple(self.builder, kind, items)
        if kind == types.uintp:
            return address
        if kind == types.boolean:
            truth = call(self.builder, "PyObject_IsTrue", ir.IntType(32), address)
            return self.builder.trunc(truth, ir.IntType(1))
        name = "PyFloat_AsDouble" if kind == types.float64 else "PyLong_AsLongLong"
        number = call(self.builder, name, self.context.get_value_type(kind), address)
        self.require("==", call(self.builder, "PyErr_Occurred", WORD), 0)
        return number

    def array(self, kind: Any, address: Any) -> Any:
        builder, dtype = self.builder, as_dtype(kind.dtype)
        self.require("==", self.field(address, _Array.type), self.ndarray)
        self.require("==", self.field(address, _Array.dimensions), kind.ndim)
        flags = self.field(address, _Array.flags)
        self.require("!=", builder.and_(flags, flags.type(CONTIGUOUS)), 0)
        descriptor = self.field(address, _Array.dtype)
        self.require("==", self.field(descriptor, _Dtype.kind), ord(dtype.kind))
        self.require("==", self.field(descriptor, _Dtype.itemsize), dtype.itemsize)
        sizes = builder.inttoptr(self.field(address, _Array.shape), WORD.as_pointer())
        shape = [builder.load(builder.gep(sizes, [WORD(axis)])) for axis in range(kind.ndim)]
        strides = [WORD(dtype.itemsize)]
        for size in shape[:0:-1]:
            strides.insert(0, builder.mul(strides[0], size))
        array = self.context.make_array(kind)(self.context, builder)
        data = builder.inttoptr(self.field(address, _Array.data), array.data.type)
        populate_array(array, data, shape, strides, strides[-1], meminfo=None)
        return array._getvalue()

    def field(self, address: Any, field: Any) -> Any:
        place = self.builder.add(address, WORD(field.offset))
        return self.builder.load(
            self.builder.inttoptr(place, ir.IntType(8 * field.size).as_pointer())
        )

    def require(self, relation: str, left: Any, right: Any) -> None:
        right = left.type(right) if isinstance(right, int) else right
        onward = self.builder.append_basic_block()
        self.builder.cbranch(self.builder.icmp_signed(relation, left, right), onward, self.refusal)
        self.builder.position_at_end(onward)
