"""What a kernel can call besides Python's operators. `compiler` gives these their meaning."""

from collections.abc import Callable
from typing import Any, TypeVar

from vocabtool.native.arrays import U8

Function = TypeVar("Function", bound=Callable[..., Any])

WORD = 8  # bytes
AHEAD = 32  # items by which a loop prefetches

new_helpers: list[Callable[..., Any]] = []  # which the compiler has not yet shown to numba


def load_word(data: U8, at: int) -> int:
    """Primitive: the eight bytes from `at`, as a little-endian signed number."""
    raise TypeError("only a kernel can call this")


def store_word(data: U8, at: int, word: int) -> None:
    """Primitive: the reverse of `load_word`."""
    raise TypeError("only a kernel can call this")


def prefetch(array: Any, at: int) -> None:
    """Primitive: start to bring `array[at]` into the processor's cache. Any `at` is harmless."""
    raise TypeError("only a kernel can call this")


def helper(function: Function) -> Function:
    """Mark a function that kernels call. It is inlined, so the call costs nothing."""
    new_helpers.append(function)
    return function
