"""Loops that numba compiles once, and that later runs load without importing numba.

Importing numba and reading its own cache takes most of a second. Here a kernel is compiled as a C function, its
machine code is cached, and llvmlite alone loads it. The call releases the GIL.

A kernel's annotations are its signature: `int`, `float` or an array type from `arrays`; it returns an `int`.
Inside, an array is a bare pointer: it can be indexed from 0, and has no length, slices or bounds check. A kernel
allocates nothing, raises nothing, and calls only the primitives below and `@helper`s.
"""

import ctypes
import threading
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast, get_args

import numpy as np

from vocabtool import progress
from vocabtool.native.arrays import U8
from vocabtool.native.cache import cached

Function = TypeVar("Function", bound=Callable[..., Any])

AHEAD = 32  # items by which a loop prefetches
HELPERS: list[Callable[..., Any]] = []
_loading = threading.Lock()
_engines: list[object] = []  # an engine owns the memory that its code runs in


def load_word(data: U8, at: int) -> int:
    """Primitive: the eight bytes from `at`, as a little-endian signed number."""
    raise TypeError("only a kernel can call this")


def store_word(data: U8, at: int, word: int) -> None:
    """Primitive: the reverse of `load_word`."""
    raise TypeError("only a kernel can call this")


def prefetch(array: Any, at: int) -> None:
    """Primitive: start to bring `array[at]` into the processor's cache."""
    raise TypeError("only a kernel can call this")


def helper(function: Function) -> Function:
    """Mark a function that kernels call."""
    HELPERS.append(function)
    function.is_helper = True  # type: ignore[attr-defined]
    return function


def kernel(function: Function) -> Function:
    loaded: list[Callable[..., int]] = []

    @wraps(function)
    def call(*arguments: Any) -> int:
        if not loaded:
            with _loading:
                if not loaded:
                    loaded.append(_load(function))
        return loaded[0](*arguments)

    return cast(Function, call)


def parameters(function: Callable[..., Any]) -> list[tuple[np.dtype[Any], bool]]:
    """Each parameter's number type, and whether it is an array of them."""
    hints = [hint for name, hint in function.__annotations__.items() if name != "return"]
    return [(np.dtype(_element_type(hint)), bool(get_args(hint))) for hint in hints]


def _element_type(hint: Any) -> Any:
    return _element_type(get_args(hint)[-1]) if get_args(hint) else hint


def _load(function: Callable[..., Any]) -> Callable[..., int]:
    import llvmlite
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    processor, features = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    relocation = (
        "static" if target.name.startswith("x86") else "default"
    )  # as numba's own JIT chooses
    machine = target.create_target_machine(
        processor, features, 3, relocation, "jitdefault", jit=True
    )

    def build() -> bytes:
        with progress.task("Compiling, once per installation"):
            from vocabtool.native.compiler import machine_code

            return machine_code(function, machine)

    used = [
        function,
        *(value for value in function.__globals__.values() if hasattr(value, "is_helper")),
    ]
    sources = [
        *sorted({part.__code__.co_filename for part in used}),
        __file__,
        Path(__file__).with_name("compiler.py"),
    ]
    recipe = f"{llvmlite.__version__} {target.triple} {processor} {features}".encode()
    code = cached(
        function.__name__, recipe + b"".join(Path(source).read_bytes() for source in sources), build
    )

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(bytes(code)))
    engine.finalize_object()
    _engines.append(engine)
    types = [
        np.ctypeslib.ndpointer(dtype, flags="C") if is_array else np.ctypeslib.as_ctypes_type(dtype)
        for dtype, is_array in parameters(function)
    ]
    return ctypes.CFUNCTYPE(ctypes.c_int64, *types)(engine.get_function_address(function.__name__))
