"""How a kernel's annotations are read, and how its arguments cross into machine code."""

from collections.abc import Iterable, Iterator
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


def as_words(owner: Any, values: Iterable[Any]) -> Iterator[int]:
    """Arguments as a C struct holds them: a word for an int, an address and a size for an array."""
    for (name, hint), value in zip(members(owner).items(), values, strict=True):
        if hint is int:
            yield value
        elif is_group(hint):
            yield from as_words(hint, value)
        elif value.dtype == element_type(hint) and value.flags.c_contiguous:
            yield value.ctypes.data
            yield value.size
        else:
            raise TypeError(f"{owner.__name__}: {name} must be contiguous {element_type(hint)}")
