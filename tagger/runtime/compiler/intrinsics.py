"""What `prefetch`, `select` and `CFunction` of `kernels` are once compiled."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, typeof_impl

from tagger.runtime import kernels

READ, KEEP_CLOSE, DATA = 0, 3, 1  # The arguments of llvm.prefetch.
BYTE, INT = ir.IntType(8), ir.IntType(32)


def call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    shape = ir.FunctionType(result, [value.type for value in values])
    function = builder.module.globals.get(name) or ir.Function(builder.module, shape, name)
    return builder.call(function, values)


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), BYTE.as_pointer())
        call(
            builder, "llvm.prefetch.p0", ir.VoidType(), address, *map(INT, (READ, KEEP_CLOSE, DATA))
        )

    return types.void(array, types.int64), generate


def _select(typing: Any, test: Any, yes: Any, no: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    both = typing.unify_types(yes, no)
    return both(types.boolean, both, both), generate


def _as_object(_: Any, answer: Any) -> Any:
    """A Python number for a kernel's result, which is 0 if it has none."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        word = context.get_value_type(types.intp)
        if answer == types.none:
            return call(builder, "PyLong_FromLongLong", word, ir.IntType(64)(0))
        is_float = isinstance(answer, types.Float)
        value = context.cast(
            builder, arguments[0], answer, types.float64 if is_float else types.int64
        )
        return call(
            builder, "PyFloat_FromDouble" if is_float else "PyLong_FromLongLong", word, value
        )

    return types.intp(answer), generate


def _type_of_function(function: kernels.CFunction, _: Any) -> Any:
    return types.ExternalFunction(function.name, types.intp(*[types.intp] * function.arguments))


typeof_impl.register(kernels.CFunction)(_type_of_function)
prefetch, select, as_object = intrinsic(_prefetch), intrinsic(_select), intrinsic(_as_object)
OVERLOADS: dict[Callable[..., Any], Callable[..., Any]] = {
    kernels.prefetch: lambda *_: lambda array, index: prefetch(array, index),
    kernels.select: lambda *_: lambda test, yes, no: select(test, yes, no),
}
