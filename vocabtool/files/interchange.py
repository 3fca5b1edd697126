"""Tables and columns of Polars, Arrow and whatever else has Arrow's interface: in, and back out.

Polars is never imported: whoever hands us its objects has loaded it.
"""

import sys
from typing import Any, Protocol

import pyarrow as pa

from vocabtool.errors import VocabtoolError
from vocabtool.files.cells import combined, is_list
from vocabtool.files.objects import unspent


class Frame(Protocol):
    """A table of pandas, Polars or Arrow."""

    @property
    def columns(self) -> Any: ...


def speaks_arrow(given: Any) -> bool:
    """pandas does too, but its index would be lost."""
    kind = type(given)
    has_interface = hasattr(kind, "__arrow_c_stream__") or hasattr(kind, "__arrow_c_array__")
    return _is_polars(given) or (has_interface and not hasattr(kind, "iloc"))


def _is_polars(given: Any) -> bool:
    polars = sys.modules.get("polars")
    if polars is None:
        return False
    return isinstance(given, polars.DataFrame | polars.LazyFrame | polars.Series)


def as_arrow(given: Any) -> pa.Table | pa.ChunkedArray:
    """Of an object that `speaks_arrow`. A lazy frame is computed, and a stream is read."""
    if _is_polars(given):
        given = _from_polars(given)
    if isinstance(given, pa.RecordBatchReader):
        return pa.Table.from_batches(unspent(given), given.schema)
    if isinstance(given, pa.Table):
        return given
    if hasattr(given, "__arrow_c_array__"):
        given = [pa.array(given)]
    column = pa.chunked_array(given)
    if pa.types.is_struct(column.type):  # which is how the interface hands over a table
        return pa.Table.from_arrays(column.flatten(), [field.name for field in column.type])
    return column


def _from_polars(given: Any) -> Any:
    polars = sys.modules["polars"]
    if isinstance(given, polars.LazyFrame):
        given = given.collect()
    types = [given.dtype] if isinstance(given, polars.Series) else given.dtypes
    if polars.Object in types:  # Arrow would get their addresses
        raise VocabtoolError("A Polars column holds Python objects. Make it text, or drop it.")
    return given.to_arrow()  # unlike its stream, this has no types that an older Arrow lacks


def as_pandas(given: Any) -> Any:
    """A DataFrame or a Series with the same types. What does not speak Arrow stays as it is."""
    if not speaks_arrow(given):
        return given
    import pandas as pd

    data = as_arrow(given)
    if isinstance(data, pa.Table):
        return data.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
    return pd.Series(pd.arrays.ArrowExtensionArray(data), copy=False)


def column_like(given: Any, column: pa.ChunkedArray, name: str | None = None) -> Any:
    """Texts or lists of tokens, as the kind of column that `given` is or has."""
    if _is_polars(given):
        return sys.modules["polars"].Series(given.name if name is None else name, column)
    if isinstance(given, pa.Array | pa.ChunkedArray) and _holds_short_text(given.type):
        column = column.cast(given.type)
    return combined(column) if isinstance(given, pa.Array) else column


def _holds_short_text(arrow_type: pa.DataType) -> bool:
    """Arrow's usual type for text, where ours is the large one."""
    return (arrow_type.value_type if is_list(arrow_type) else arrow_type) == pa.string()


def table_like(given: Any, table: pa.Table) -> Any:
    """A Polars DataFrame for one of Polars' frames, and otherwise Arrow's table."""
    if not _is_polars(given):
        return table
    polars = sys.modules["polars"]
    frame = polars.DataFrame(table)
    for name, dtype in given.collect_schema().items():
        if isinstance(dtype, polars.Enum):  # Arrow's type does not tell it from a Categorical
            texts = frame[name].cast(polars.String)
            categories = dict.fromkeys([*dtype.categories, *texts.drop_nulls()])
            frame = frame.with_columns(texts.cast(polars.Enum(list(categories))))
    return frame
