"""Typed tables, which are Parquet files and DataFrames, and their columns as text."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.base import arrays
from vocabtool.base.arrays import U8, Strings
from vocabtool.base.errors import VocabtoolError, os_errors, quoted
from vocabtool.files import lists
from vocabtool.files.sheets import Kind, as_text

if TYPE_CHECKING:
    import pandas as pd


@contextmanager
def open_parquet(path: Path) -> Iterator[Any]:
    import pyarrow.parquet as pq

    with os_errors(path, "read it"), path.open("rb") as file:
        try:
            yield pq.ParquetFile(file)
        except pa.ArrowException as error:
            raise VocabtoolError(f"{path}: the Parquet file is damaged or incomplete. Write it again.") from error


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


def frame_as_table(frame: "pd.DataFrame") -> pa.Table:
    """A named index becomes a column. A column of mixed types becomes text."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    names = [str(name) for name in frame.columns]
    return pa.Table.from_arrays([series_as_array(frame.iloc[:, index]) for index in range(len(names))], names)


def is_arrow_backed(series: "pd.Series") -> bool:
    return getattr(series.dtype, "storage", None) == "pyarrow"


def series_as_array(series: "pd.Series") -> pa.Array | pa.ChunkedArray:
    if is_arrow_backed(series):  # `pa.array` would validate every byte again
        return series.array.__arrow_array__()
    try:
        try:
            return pa.array(series, from_pandas=True)
        except (pa.ArrowException, OverflowError):
            return as_text(python_values(series))[0]
    except UnicodeEncodeError as error:
        raise broken_text(error) from None


def as_series(column: pa.Array | pa.ChunkedArray) -> "pd.Series":
    """Text becomes pandas' `str`, and lists become Python's."""
    import pandas as pd

    if is_list(column.type):
        return pd.Series(lists.python_lists(combined(column)), dtype=object)
    if column.type == arrays.TEXT:
        return pd.Series(pd.arrays.ArrowStringArray(column, dtype=pd.StringDtype("pyarrow", float("nan"))))
    return column.to_pandas()


def as_frame(columns: Mapping[str, pa.Array | pa.ChunkedArray]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame({name: as_series(column) for name, column in columns.items()}, copy=False)


def table_as_frame(table: pa.Table) -> "pd.DataFrame":
    return as_frame(dict(zip(table.column_names, table.columns, strict=True)))


def series_as_text(series: "pd.Series") -> Strings:
    return column_as_text(series_as_array(series))[0]


def python_values(series: "pd.Series") -> list[object]:
    values = series.astype(object).where(series.notna(), None).tolist()
    return [lists.join_cell(map(str, value)) if isinstance(value, list | tuple) else value for value in values]


def broken_text(error: UnicodeEncodeError) -> VocabtoolError:
    around = error.object[max(0, error.start - 20) : error.end + 20].encode(errors="backslashreplace").decode()
    return VocabtoolError(f"The text {quoted(around)} holds half of a surrogate pair. Decode its source properly.")
