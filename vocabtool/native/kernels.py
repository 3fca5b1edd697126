"""Loops that numba compiles once, and that later runs load without importing numba.

Importing numba and reading its own cache takes most of a second. Here a kernel is compiled as a C
function, its machine code is cached, and llvmlite alone loads it. The call releases the GIL.

The rules for a kernel:

- Its annotations are its signature. A parameter is an `int`, an array type from `arrays`, or a
  group: a NamedTuple of these. It returns an `int`.
- Inside, an array is flat, whatever its shape outside. It has `len` and indices from 0, but no
  slices and no negative indices. Every integer that is read from it has 64 bits and a sign.
- It allocates nothing, raises nothing, and calls only `@helper`s and the `primitives`. Its
  helpers, groups and constants come from its own folder or from this one.
- Its docstring, or that of a group, gives each array's shape, as in `offsets[texts + 1]`.

Indices are not checked, unless the environment has VOCABTOOL_CHECK_BOUNDS=1. Then each process
compiles the kernels anew, and an access outside an array raises IndexError.
"""

import ctypes
import inspect
import os
import threading
from collections.abc import Callable
from functools import cache, wraps
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeAlias, cast

from vocabtool import progress
from vocabtool.native.arguments import as_words
from vocabtool.native.cache import cached
from vocabtool.native.primitives import Function

Compiled: TypeAlias = Callable[[int], int]  # takes the address of the packed arguments

CHECK_BOUNDS = os.environ.get("VOCABTOOL_CHECK_BOUNDS") == "1"

_loading = threading.Lock()
_engines: list[object] = []  # an engine owns the memory that its code runs in


def kernel(function: Function) -> Function:
    """Run a function as machine code, which is loaded at the first call."""
    signature = inspect.signature(function)
    compiled: Compiled | None = None

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> int:
        nonlocal compiled
        if compiled is None:
            with _loading:
                compiled = compiled or _load(function)
        values = signature.bind(*arguments, **keywords).args if keywords else arguments
        words = as_words(function, values)
        packed = (ctypes.c_int64 * len(words))(*words)
        return compiled(ctypes.addressof(packed))

    return cast(Function, call)


def _load(function: Callable[..., Any]) -> Compiled:
    if CHECK_BOUNDS:
        from vocabtool.native.compiler import checked_function

        return checked_function(function)

    import llvmlite.binding as llvm

    machine, machine_name = _this_machine()

    def build() -> bytes:
        with progress.task("Compiling, once per installation"):
            from vocabtool.native.compiler import machine_code

            return machine_code(function, machine)

    own_folder = Path(function.__code__.co_filename).parent
    sources = _source_digest(own_folder) + _source_digest(Path(__file__).parent)
    recipe = f"{function.__module__} {machine_name} {sources}"
    code = cached(function.__name__, recipe.encode(), build)

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(bytes(code)))
    engine.finalize_object()
    _engines.append(engine)
    prototype = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)
    return prototype(engine.get_function_address(function.__name__))


def _this_machine() -> tuple[Any, str]:
    """LLVM's target for this processor, and a text that differs wherever its code would."""
    import llvmlite
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    processor = llvm.get_host_cpu_name()
    features = llvm.get_host_cpu_features().flatten()
    machine = target.create_target_machine(
        cpu=processor,
        features=features,
        opt=3,
        reloc="static" if target.name.startswith("x86") else "default",  # as numba's JIT chooses
        codemodel="jitdefault",
        jit=True,
    )
    return machine, f"{llvmlite.__version__} {target.triple} {processor} {features}"


@cache
def _source_digest(folder: Path) -> str:
    digest = sha256()
    for path in sorted(folder.glob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
