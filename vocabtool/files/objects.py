"""Python objects that must not pass for data: those that we do not know, and spent iterators."""

import datetime
import inspect
import numbers
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any
from uuid import UUID

import numpy as np

from vocabtool.errors import VocabtoolError

# Their text is their value. That of any other object is only a picture of it.
VALUES = (
    str,
    bytes,
    numbers.Number,
    datetime.date,
    datetime.time,
    datetime.timedelta,
    np.generic,
    UUID,
    type(None),
)
CONTAINERS = (list, tuple, set, frozenset, dict, np.ndarray)
PANDAS_VALUES = ("NAType", "NaTType", "Period", "Interval")  # by name, to spare the import


def require_values(kinds: Iterable[type], what: str, way_out: str = "Give a str") -> None:
    for kind in kinds:
        if not issubclass(kind, VALUES) and kind.__name__ not in PANDAS_VALUES:
            raise VocabtoolError(f"{what} cannot be a {kind.__name__}. {way_out}.")


def require_known_cells(cells: Any, what: str) -> None:
    """Of a pandas Series, whose cells may also be lists and records."""
    if cells.dtype == object:
        kinds = [kind for kind in set(map(type, cells)) if not issubclass(kind, CONTAINERS)]
        require_values(kinds, what, "Make it text")


def unspent(values: Any) -> Any:
    """The same values. An iterator that has none left is refused.

    Only a generator can tell that it has not been started, and so is merely empty.
    """
    if not isinstance(values, Iterator):
        return values
    if inspect.isgenerator(values) and inspect.getgeneratorstate(values) == inspect.GEN_CREATED:
        return values
    first = list(islice(values, 1))
    if not first:
        raise VocabtoolError(
            f"The {type(values).__name__} has nothing left: it can be read only once. "
            "Make it anew, or give a list."
        )
    return chain(first, values)
