"""Cells as a file holds them, before anyone has looked for a header; and cells to be written as a workbook."""

import datetime
import math
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
import pyarrow as pa

from vocabtool.base import arrays
from vocabtool.base.arrays import I64, U8, Strings

UNSAVED = "\ufdd0unsaved formula"  # put into a workbook's XML for the reader, which would see a blank


class Kind(IntEnum):
    """What a cell was before it became text."""

    TEXT = 0
    WHOLE_NUMBER = 1
    LONG_NUMBER = 2  # a whole number of over 15 digits, which a spreadsheet rounds
    FRACTION = 3
    DATE = 4  # times and durations too
    BOOLEAN = 5
    ERROR = 6
    UNSAVED_FORMULA = 7  # its text is blank


@dataclass(frozen=True)
class Grid:
    """A workbook's sheet, without its empty rows."""

    name: str
    hidden: bool
    columns: list[Strings]  # from column A, all of one length
    kinds: list[U8 | None]  # for each column that is not all text, a `Kind` per row
    rows: I64  # each row's number, from 1


@dataclass(frozen=True)
class Sheet:
    """A sheet to write. Column names are the header; numbers become number cells, and all else text cells."""

    name: str
    table: pa.Table
    hidden: bool = False
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)  # a drop-down for each named column


class Oversized(Exception):
    """A workbook claims far more room than its content needs. The argument says how."""


def as_text(values: Sequence[object]) -> tuple[Strings, U8 | None]:
    """Cells of any type as text, and what they were."""
    if set(map(type, values)) <= {str} and UNSAVED not in values:
        return arrays.strings(values), None  # type: ignore[arg-type]
    texts, kinds = zip(*map(_cell, values), strict=True)
    return arrays.strings(texts), np.array(kinds, np.uint8)


def _cell(value: object) -> tuple[str, Kind]:
    if isinstance(value, str):
        return ("", Kind.UNSAVED_FORMULA) if value == UNSAVED else (value, Kind.TEXT)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return "", Kind.TEXT
    if isinstance(value, bool | np.bool_):
        return str(value).upper(), Kind.BOOLEAN
    if isinstance(value, numbers.Integral):
        return str(value), Kind.WHOLE_NUMBER
    if isinstance(value, float):
        if math.isnan(value):
            return "", Kind.TEXT
        if value.is_integer():
            return (str(int(value)), Kind.WHOLE_NUMBER) if abs(value) < 1e15 else (f"{value:.15g}", Kind.LONG_NUMBER)
        return f"{value:.15g}", Kind.FRACTION  # the digits that a spreadsheet shows: 0.1 + 0.2 is 0.3
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00"), Kind.DATE
    if isinstance(value, datetime.timedelta):
        return f"PT{value.total_seconds():.15g}S", Kind.DATE
    if type(value).__name__ == "CellError":
        return value.value, Kind.ERROR  # type: ignore[attr-defined]
    return str(value), Kind.TEXT
