"""How a kernel's annotations are read, and how its arguments cross into machine code."""

from collections.abc import Iterable
from functools import cache
from typing import Any, get_args, get_type_hints

import numpy as np


@cache
def members(owner: Any) -> dict[str, Any]:
    """The annotations of a kernel's parameters, or of a group's fields."""
    hints = get_type_hints(owner)
    hints.pop("return", None)
    return hints


def is_group(hint: Any) -> bool:
    return hasattr(hint, "_fields")


@cache
def element_type(hint: Any) -> np.dtype[Any]:
    """As int32 is of `I32`."""
    while get_args(hint):
        hint = get_args(hint)[-1]
    return np.dtype(hint)


def as_words(owner: Any, values: Iterable[Any]) -> list[int]:
    """Arguments as a C struct holds them: a word for an int, an address and a size for an array."""
    words: list[int] = []
    for (name, hint, dtype), value in zip(_layout(owner), values, strict=True):
        if hint is int:
            words.append(value)
        elif dtype is None:
            words += as_words(hint, value)
        elif value.dtype == dtype and value.flags.c_contiguous:
            words += (value.ctypes.data, value.size)
        else:
            raise TypeError(f"{owner.__name__}: {name} must be contiguous {dtype}")
    return words


@cache
def _layout(owner: Any) -> list[tuple[str, Any, np.dtype[Any] | None]]:
    """Each member's name and annotation, and an array's type of element."""
    return [
        (name, hint, None if hint is int or is_group(hint) else element_type(hint))
        for name, hint in members(owner).items()
    ]
