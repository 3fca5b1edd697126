"""Builds kernels with numba. Imported only when the cache lacks one, or to check bounds.

numba's own arrays need its run-time library and let negative indices wrap. A kernel's arrays have
a type of their own instead, so the checked and the fast code differ in nothing but the checks.
"""

import operator
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    register_jitable,
    register_model,
    type_callable,
)

from vocabtool.native import primitives
from vocabtool.native.arguments import element_type, is_group, members

# No reference counting and no ZeroDivisionError: both would call into numba's run-time library.
OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True}
INT32 = ir.IntType(32)
INT64 = ir.IntType(64)


def machine_code(function: Callable[..., Any], machine: Any) -> bytes:
    """An object file that needs nothing of numba. Its entry point has the function's name."""
    compiled = numba.cfunc("int64(int64)", **OPTIONS)(_entry_point(function, checked=False))
    module = llvm.parse_assembly(compiled.inspect_llvm())
    module.get_function(compiled.native_name).name = function.__name__
    # LLVM would end the process on loading code that refers to a missing symbol.
    declared = [part.name for part in module.functions if part.is_declaration]
    missing = [name for name in declared if not name.startswith("llvm.")]
    if missing:
        raise TypeError(f"the kernel {function.__name__} needs numba at run time: {missing}")
    return machine.emit_object(module)


def checked_function(function: Callable[..., Any]) -> Callable[[int], int]:
    """An ordinary numba function, which raises IndexError for an access outside an array."""
    return numba.njit("int64(int64)", nogil=True, **OPTIONS)(_entry_point(function, checked=True))


def _entry_point(function: Callable[..., Any], checked: bool) -> Callable[[int], int]:
    """A function of one address, at which it finds what `arguments.as_words` made."""
    while primitives.new_helpers:
        register_jitable(**OPTIONS)(primitives.new_helpers.pop())
    body = register_jitable(**OPTIONS)(function)
    arguments = types.Tuple([_numba_type(hint, checked) for hint in members(function).values()])

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        struct = context.get_value_type(arguments)
        return builder.load(builder.inttoptr(values[0], struct.as_pointer()))

    arguments_at = intrinsic(lambda context, address: (arguments(types.int64), emit))
    return lambda address: body(*arguments_at(address))


def _numba_type(hint: Any, checked: bool) -> Any:
    if hint is int:
        return types.int64
    if is_group(hint):
        fields = [_numba_type(field, checked) for field in members(hint).values()]
        return types.BaseTuple.from_types(fields, hint)
    return FlatArray(numba.from_dtype(element_type(hint)), checked)


class FlatArray(types.Type):  # type: ignore[misc]
    """The type of an array in a kernel."""

    def __init__(self, stored: Any, checked: bool) -> None:
        self.stored = stored
        self.loaded = types.int64 if isinstance(stored, types.Integer) else stored
        self.checked = checked
        super().__init__(f"FlatArray({stored}, checked={checked})")


class FlatArrayModel(models.StructModel):  # type: ignore[misc]
    """Its two words in memory."""

    def __init__(self, manager: Any, kind: FlatArray) -> None:
        fields = [("address", types.CPointer(kind.stored)), ("size", types.int64)]
        super().__init__(manager, kind, fields)


register_model(FlatArray)(FlatArrayModel)


class Access:
    """Emits the code for one operation on (array, index, ...)."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context = context
        self.builder = builder
        self.kinds = signature.args
        self.values = values
        self.array = self.kinds[0]

    def get_item(self) -> Any:
        item = self.builder.load(self._checked_address(1))
        return self.context.cast(self.builder, item, self.array.stored, self.array.loaded)

    def set_item(self) -> None:
        self.builder.store(self._argument(2, self.array.stored), self._checked_address(1))

    def load_word(self) -> Any:
        return self.builder.load(self._word_address(), align=1)

    def store_word(self) -> None:
        self.builder.store(self._argument(2, types.int64), self._word_address(), align=1)

    def prefetch(self) -> None:
        signature = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, INT32, INT32, INT32])
        module = self.builder.module
        function = cgutils.get_or_insert_function(module, signature, "llvm.prefetch.p0")
        address = self.builder.bitcast(self._address(), cgutils.voidptr_t)
        for_reading = INT32(0)
        keep_close = INT32(3)
        data_cache = INT32(1)
        self.builder.call(function, [address, for_reading, keep_close, data_cache])

    def size(self) -> Any:
        return self.builder.extract_value(self.values[0], 1)

    def _argument(self, position: int, wanted: Any) -> Any:
        return self.context.cast(self.builder, self.values[position], self.kinds[position], wanted)

    def _address(self) -> Any:
        first = self.builder.extract_value(self.values[0], 0)
        return self.builder.gep(first, [self._argument(1, types.int64)])

    def _word_address(self) -> Any:
        return self.builder.bitcast(self._checked_address(primitives.WORD), INT64.as_pointer())

    def _checked_address(self, items: int) -> Any:
        """The address at which this many items are about to be read or written."""
        if self.array.checked:
            builder = self.builder
            at = self._argument(1, types.int64)
            before = builder.icmp_signed("<", at, INT64(0))
            beyond = builder.icmp_signed(">", at, builder.sub(self.size(), INT64(items)))
            with builder.if_then(builder.or_(before, beyond), likely=False):
                place = self.context.fndesc.qualname
                message = f"{place}: an index is outside an array of {self.array.stored}"
                self.context.call_conv.return_user_exc(builder, IndexError, (message,))
        return self._address()


def _define(
    function: Callable[..., Any], result: Callable[[FlatArray], Any], emit: Callable[[Access], Any]
) -> None:
    """Teach numba a function whose first argument is a FlatArray: its result's type, its code."""

    def typer(array: Any, at: Any = None, value: Any = None) -> Any:
        return result(array) if isinstance(array, FlatArray) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        emitted = emit(Access(context, builder, signature, values))
        return context.get_dummy_value() if emitted is None else emitted

    type_callable(function)(lambda context: typer)
    lower_builtin(function, FlatArray, types.VarArg(types.Any))(lower)


_define(len, lambda array: types.int64, Access.size)
_define(operator.getitem, lambda array: array.loaded, Access.get_item)
_define(operator.setitem, lambda array: types.none, Access.set_item)
_define(primitives.load_word, lambda array: types.int64, Access.load_word)
_define(primitives.store_word, lambda array: types.none, Access.store_word)
_define(primitives.prefetch, lambda array: types.none, Access.prefetch)
