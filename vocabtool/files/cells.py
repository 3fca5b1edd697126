"""Cells of any type as text, and what they were before."""

import datetime
import math
import numbers
from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.files import lists
from vocabtool.native import arrays
from vocabtool.native.arrays import U8, Strings
from vocabtool.native.utf8 import require_utf8

# Put into a workbook's XML for the reader, which would otherwise see a blank.
UNSAVED = "\ufdd0unsaved formula"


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
    PADDED_NUMBER = 8  # its text has the zeros that its sheet shows: 0815, 1.0570


NUMBER_KINDS = [Kind.WHOLE_NUMBER, Kind.LONG_NUMBER, Kind.FRACTION, Kind.PADDED_NUMBER]
# A column on its way from one workbook to another, where each cell has a type of its own
WITH_KINDS = pa.struct([("vocabtool text", arrays.TEXT), ("vocabtool kind", pa.uint8())])


def with_kinds(cells: Strings, kinds: U8) -> pa.Array:
    if not kinds.any():
        return cells
    return pa.StructArray.from_arrays([cells, arrays.to_arrow(kinds)], fields=list(WITH_KINDS))


def as_text(values: Sequence[Any]) -> tuple[Strings, U8 | None]:
    """Python values as text; and their kinds, unless all were text."""
    try:
        if set(map(type, values)) <= {str} and UNSAVED not in values:
            return arrays.strings(values), None
        texts, kinds = zip(*map(_cell, values), strict=True)
        return arrays.strings(texts), np.array(kinds, np.uint8)
    except UnicodeEncodeError as error:
        raise broken_text(error) from None


def _cell(value: Any) -> tuple[str, Kind]:
    if isinstance(value, str):
        return ("", Kind.UNSAVED_FORMULA) if value == UNSAVED else (value, Kind.TEXT)
    if isinstance(value, float):
        return _float_cell(value)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return "", Kind.TEXT
    if isinstance(value, bool | np.bool_):
        return str(value).upper(), Kind.BOOLEAN
    if isinstance(value, numbers.Integral):
        return str(value), Kind.WHOLE_NUMBER
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00"), Kind.DATE
    if isinstance(value, datetime.timedelta):
        return f"PT{value.total_seconds():.15g}S", Kind.DATE
    if type(value).__name__ == "CellError":  # calamine's, which is imported only for workbooks
        return value.value, Kind.ERROR
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace"), Kind.TEXT
    return str(value), Kind.TEXT


def _float_cell(value: float) -> tuple[str, Kind]:
    """With the 15 digits that a spreadsheet shows: 0.1 + 0.2 is 0.3."""
    if math.isnan(value):
        return "", Kind.TEXT
    if not value.is_integer():
        return f"{value:.15g}", Kind.FRACTION
    if abs(value) >= 1e15:
        return f"{value:.15g}", Kind.LONG_NUMBER
    return str(int(value)), Kind.WHOLE_NUMBER


def column_as_text(column: pa.ChunkedArray | pa.Array) -> tuple[Strings, U8 | None]:
    """`as_text` for an Arrow column. A missing value is blank, and a list is joined."""
    if column.type == WITH_KINDS:
        cells, kinds = combined(column).flatten()
        return cells, arrays.to_numpy(kinds)
    if is_plain_list(column.type):
        return lists.joined(combined(column)), None
    if pa.types.is_integer(column.type):
        return plain_text(column), np.full(len(column), Kind.WHOLE_NUMBER, np.uint8)
    if not is_text(column.type):
        return as_text(column.to_pylist())
    texts = combined(column.cast(arrays.TEXT))
    if texts.null_count:
        texts = pc.coalesce(texts, arrays.scalar(""))
    return texts, None


def plain_text(column: pa.ChunkedArray | pa.Array) -> Strings:
    """A column as text for output. Numbers keep every digit."""
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        column = column.cast(arrays.TEXT)
    return column_as_text(column)[0]


def blanks_as_missing(cells: Strings) -> pa.Array:
    """So that they can be cast to another type."""
    missing = pa.nulls(len(cells), arrays.TEXT)
    return pc.if_else(arrays.to_arrow(arrays.filled(cells)), cells, missing)


def is_list(arrow_type: pa.DataType) -> bool:
    return bool(pa.types.is_list(arrow_type) or pa.types.is_large_list(arrow_type))


def is_plain_list(arrow_type: pa.DataType) -> bool:
    """Whether it is a list whose items can be joined as text."""
    if not is_list(arrow_type):
        return False
    items = arrow_type.value_type
    return not (pa.types.is_nested(items) or is_binary(items))


def is_binary(arrow_type: pa.DataType) -> bool:
    if pa.types.is_dictionary(arrow_type):
        arrow_type = arrow_type.value_type
    is_fixed = pa.types.is_fixed_size_binary(arrow_type)
    return is_fixed or arrow_type in (pa.binary(), pa.large_binary(), pa.binary_view())


def is_text(arrow_type: pa.DataType) -> bool:
    if pa.types.is_dictionary(arrow_type):
        arrow_type = arrow_type.value_type
    return arrow_type in (pa.string(), arrays.TEXT, pa.string_view(), pa.null())


def combined(column: pa.ChunkedArray | pa.Array) -> pa.Array:
    """The column in one piece. Unlike `combine_chunks`, this copies only where there are two."""
    if not isinstance(column, pa.ChunkedArray):
        return column
    chunks = [chunk for chunk in column.chunks if len(chunk)] or [pa.nulls(0, column.type)]
    return chunks[0] if len(chunks) == 1 else pa.concat_arrays(chunks)


def checked_text(
    column: pa.ChunkedArray | pa.Array, place: object, name: str
) -> tuple[Strings, U8 | None]:
    """`column_as_text` for a user's Parquet file or DataFrame, whose bytes nobody has checked."""
    if is_binary(column.type):  # some programs do not mark their text as such
        column = combined(column.cast(pa.large_binary())).view(arrays.TEXT)
    cells, kinds = column_as_text(column)
    require_utf8(cells, lambda _: f"{place}: a cell in the column {quoted(name)}")
    return cells, kinds


def broken_text(error: UnicodeEncodeError) -> VocabtoolError:
    around = error.object[max(0, error.start - 20) : error.end + 20]
    shown = around.encode(errors="backslashreplace").decode()
    return VocabtoolError(
        f"The text {quoted(shown)} holds half of a surrogate pair. Decode its source properly."
    )
