"""Cells of any type as text, and what they were before."""

import datetime
import math
import numbers
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.files import lists
from vocabtool.native import arrays
from vocabtool.native.arrays import U8, Strings

UNSAVED = (
    "\ufdd0unsaved formula"  # put into a workbook's XML for the reader, which would see a blank
)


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
            return (
                (str(int(value)), Kind.WHOLE_NUMBER)
                if abs(value) < 1e15
                else (f"{value:.15g}", Kind.LONG_NUMBER)
            )
        return (
            f"{value:.15g}",
            Kind.FRACTION,
        )  # the digits that a spreadsheet shows: 0.1 + 0.2 is 0.3
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00"), Kind.DATE
    if isinstance(value, datetime.timedelta):
        return f"PT{value.total_seconds():.15g}S", Kind.DATE
    if type(value).__name__ == "CellError":
        return value.value, Kind.ERROR  # type: ignore[attr-defined]
    return str(value), Kind.TEXT


def is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind))


def is_text(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (pa.string(), arrays.TEXT, pa.string_view(), pa.null())


def combined(column: pa.ChunkedArray | pa.Array) -> pa.Array:
    if not isinstance(column, pa.ChunkedArray):
        return column
    chunks = [chunk for chunk in column.chunks if len(chunk)] or [pa.nulls(0, column.type)]
    return chunks[0] if len(chunks) == 1 else pa.concat_arrays(chunks)


def column_as_text(column: pa.ChunkedArray | pa.Array) -> tuple[Strings, U8 | None]:
    """Any column as text, with blanks for missing values; and the cells' kinds, where they were something else."""
    if is_list(column.type):
        return lists.joined(combined(column)), None
    if pa.types.is_integer(column.type):
        return plain_text(column), np.full(len(column), Kind.WHOLE_NUMBER, np.uint8)
    if not is_text(column.type):
        return as_text(column.to_pylist())
    texts = combined(column.cast(arrays.TEXT))
    return pc.coalesce(texts, arrays.scalar("")) if texts.null_count else texts, None


def plain_text(column: pa.ChunkedArray | pa.Array) -> Strings:
    """A column as text for output. Numbers keep every digit."""
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        column = column.cast(arrays.TEXT)
    return column_as_text(column)[0]


def broken_text(error: UnicodeEncodeError) -> VocabtoolError:
    around = (
        error.object[max(0, error.start - 20) : error.end + 20]
        .encode(errors="backslashreplace")
        .decode()
    )
    return VocabtoolError(
        f"The text {quoted(around)} holds half of a surrogate pair. Decode its source properly."
    )
