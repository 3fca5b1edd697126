"""Typed tables, which are Parquet files and DataFrames, and their columns as text."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pyarrow as pa

from vocabtool.files import lists
from vocabtool.files.cells import as_text, broken_text, column_as_text, combined, is_list
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings

if TYPE_CHECKING:
    import pandas as pd


def frame_as_table(frame: "pd.DataFrame") -> pa.Table:
    """A named index becomes a column. A column of mixed types becomes text."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    names = [str(name) for name in frame.columns]
    return pa.Table.from_arrays(
        [series_as_array(frame.iloc[:, index]) for index in range(len(names))], names
    )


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
        return pd.Series(
            pd.arrays.ArrowStringArray(column, dtype=pd.StringDtype("pyarrow", float("nan")))
        )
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
    return [
        lists.join_cell(map(str, value)) if isinstance(value, list | tuple) else value
        for value in values
    ]
