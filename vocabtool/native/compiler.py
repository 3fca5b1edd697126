"""Turns a kernel into machine code that needs nothing of numba to run. Imported only when the cache lacks one."""

from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, register_jitable, type_callable

from vocabtool.native import kernels

# No reference counting and no ZeroDivisionError: both would call into numba's run-time library.
OPTIONS = {"_nrt": False, "error_model": "numpy"}
WORD, INT = ir.IntType(64), ir.IntType(32)


def machine_code(function: Callable[..., Any], machine: Any) -> bytes:
    """An object file whose entry point has the function's name."""
    while kernels.HELPERS:
        register_jitable(forceinline=True, **OPTIONS)(kernels.HELPERS.pop())
    arguments = [
        types.CPointer(numba.from_dtype(dtype)) if is_array else numba.from_dtype(dtype)
        for dtype, is_array in kernels.parameters(function)
    ]
    compiled = numba.cfunc(types.int64(*arguments), forceinline=True, **OPTIONS)(function)
    module = llvm.parse_assembly(compiled.inspect_llvm())
    module.get_function(compiled.native_name).name = function.__name__
    # LLVM would end the process on loading code that refers to a missing symbol.
    missing = [
        part.name
        for part in module.functions
        if part.is_declaration and not part.name.startswith("llvm.")
    ]
    if missing:
        raise TypeError(f"the kernel {function.__name__} needs numba at run time: {missing}")
    return machine.emit_object(module)


def _primitive(stub: Callable[..., Any], result: Any, emit: Callable[..., Any]) -> None:
    """Teach numba a function of (pointer, index, ...). `emit` gets the builder, the address and the rest."""
    has_value = stub.__code__.co_argcount == 3
    typer = (lambda data, at, word: result) if has_value else (lambda data, at: result)
    type_callable(stub)(lambda context: typer)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        typed = zip(values[1:], signature.args[1:], strict=True)
        at, *rest = (context.cast(builder, value, kind, types.int64) for value, kind in typed)
        emitted = emit(builder, builder.gep(values[0], [at]), *rest)
        return context.get_dummy_value() if result is types.none else emitted

    lower_builtin(stub, types.CPointer, types.VarArg(types.Any))(lower)


def _load_word(builder: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, WORD.as_pointer()), align=1)


def _store_word(builder: Any, address: Any, word: Any) -> None:
    builder.store(word, builder.bitcast(address, WORD.as_pointer()), align=1)


def _prefetch(builder: Any, address: Any) -> None:
    signature = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, INT, INT, INT])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    for_reading, keep_close, data_cache = INT(0), INT(3), INT(1)
    builder.call(
        function, [builder.bitcast(address, cgutils.voidptr_t), for_reading, keep_close, data_cache]
    )


_primitive(kernels.load_word, types.int64, _load_word)
_primitive(kernels.store_word, types.none, _store_word)
_primitive(kernels.prefetch, types.none, _prefetch)
