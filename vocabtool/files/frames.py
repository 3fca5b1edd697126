"""pandas' columns as Arrow's, and back. pandas' `str` is Arrow's, so its text is not copied.

pandas is imported only when a function needs it, since `shorten` runs without it.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from vocabtool.files import lists
from vocabtool.files.cells import (
    as_text,
    broken_text,
    checked_text,
    column_as_text,
    combined,
    is_list,
)
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings

if TYPE_CHECKING:
    import pandas as pd


def as_series(column: pa.Array | pa.ChunkedArray, index: Any = None) -> "pd.Series":
    """Text becomes pandas' `str`, and lists become Python's."""
    import pandas as pd

    return pd.Series(_pandas_values(column), index=index, copy=False)


def as_frame(
    columns: Mapping[Any, pa.Array | pa.ChunkedArray], index: Any = None
) -> "pd.DataFrame":
    import pandas as pd

    values = {name: _pandas_values(column) for name, column in columns.items()}
    return pd.DataFrame(values, index=index, copy=False)


def table_as_frame(table: pa.Table) -> "pd.DataFrame":
    return as_frame(dict(zip(table.column_names, table.columns, strict=True)))


def as_typed_series(column: pa.Array | pa.ChunkedArray) -> "pd.Series":
    """`as_series`, but whole numbers and truth values stay such where some are missing."""
    import pandas as pd

    if column.null_count and pa.types.is_boolean(column.type):
        return column.to_pandas(types_mapper=lambda _: pd.BooleanDtype())
    if column.null_count and pa.types.is_integer(column.type):
        name = str(column.type).replace("u", "U").replace("int", "Int")  # as in UInt8
        return column.to_pandas(types_mapper=lambda _: pd.api.types.pandas_dtype(name))
    return as_series(column)


def _pandas_values(column: pa.Array | pa.ChunkedArray) -> Any:
    import pandas as pd

    if is_list(column.type):
        return pd.Series(lists.python_lists(combined(column)), dtype=object).to_numpy()
    if column.type == arrays.TEXT:
        return pd.arrays.ArrowStringArray(column, dtype=pd.StringDtype("pyarrow", float("nan")))
    return column.to_pandas().array


def with_named_index(frame: "pd.DataFrame") -> "pd.DataFrame":
    """An index that has a name of its own becomes a column."""
    is_named = any(name is not None and name not in frame.columns for name in frame.index.names)
    return frame.reset_index() if is_named else frame


def frame_as_table(frame: "pd.DataFrame") -> pa.Table:
    """A named index becomes a column. A column of mixed types becomes text."""
    frame = with_named_index(frame)
    columns = [series_as_array(series) for _, series in frame.items()]
    return pa.Table.from_arrays(columns, [str(name) for name in frame.columns])


def series_as_text(series: "pd.Series") -> Strings:
    return column_as_text(series_as_array(series))[0]


def series_as_array(series: "pd.Series") -> pa.Array | pa.ChunkedArray:
    if is_arrow_backed(series):  # `pa.array` would validate every byte again
        return series.array.__arrow_array__()
    try:
        return pa.array(series, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # of mixed types
        return as_text([_joined_if_list(value) for value in python_values(series)])[0]
    except UnicodeEncodeError as error:
        raise broken_text(error) from None


def is_arrow_backed(series: "pd.Series") -> bool:
    return getattr(series.dtype, "storage", None) == "pyarrow"


def python_values(series: "pd.Series") -> list[object]:
    """With None for each kind of missing value."""
    if is_arrow_backed(series):
        checked_text(series_as_array(series), "the Series", str(series.name))
    return series.astype(object).where(series.notna(), None).tolist()


def _joined_if_list(value: object) -> object:
    return lists.join_cell(map(str, value)) if isinstance(value, list | tuple) else value
