"""What `prefetch`, `select` and `Pinned` of `kernels` are once compiled."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.experimental import structref
from numba.extending import intrinsic

READ, KEEP_CLOSE, DATA = 0, 3, 1  # The arguments of llvm.prefetch.


class _PinType(types.StructRef):  # type: ignore[misc]
    pass


class _Pin(structref.StructRefProxy):  # type: ignore[misc]
    pass


structref.register(_PinType)
structref.define_proxy(_Pin, _PinType, ["contents"])


def pin(contents: Any) -> Any:
    return _Pin(contents)


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        shape = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (READ, KEEP_CLOSE, DATA))])

    return types.void(array, types.int64), generate


def _select(typing: Any, test: Any, yes: Any, no: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    both = typing.unify_types(yes, no)
    return both(types.boolean, both, both), generate


_ask, _choose = intrinsic(_prefetch), intrinsic(_select)
STAND_INS = {
    "tagger.kernels.prefetch": lambda *_: lambda array, index: _ask(array, index),
    "tagger.kernels.select": lambda *_: lambda test, yes, no: _choose(test, yes, no),
}
