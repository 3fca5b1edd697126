"""A table in Parquet or in a DataFrame. Its columns keep their types.

A cell that a type cannot hold is refused in a file, and turns the column to text in a DataFrame.
"""

import ast
import datetime
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.files import headers, lists
from vocabtool.files.cells import (
    blanks_as_missing,
    checked_text,
    column_as_text,
    combined,
    is_binary,
    is_list,
    is_plain_list,
    is_text,
    plain_text,
)
from vocabtool.files.formats.parquet import open_parquet
from vocabtool.files.frames import as_series, as_typed_series, series_as_array, with_named_index
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings
from vocabtool.native.threads import threaded
from vocabtool.vocabulary.columns import WORD_HEADERS
from vocabtool.vocabulary.derive import Holds
from vocabtool.vocabulary.storage.cells import Cells, Splice, SplicedColumn

if TYPE_CHECKING:
    import pandas as pd

TEXT_LIST = pa.large_list(arrays.TEXT)
TYPES = {  # the first that fits
    "text": [arrays.TEXT],
    "list": [TEXT_LIST],
    "number": [pa.int64(), pa.float64()],
    "truth value": [pa.bool_()],
}
TYPE_SAMPLE = 1000  # values that show the type of a column of Python objects


def typed(cells: Strings, arrow_type: pa.DataType, blank_is_null: bool = False) -> pa.Array | None:
    """The cells as this type, unless they would then read differently."""
    try:
        if is_plain_list(arrow_type):
            return lists.real_lists(cells).cast(arrow_type)
        if is_text(arrow_type) and not blank_is_null:
            return cells.cast(arrow_type)
        if not arrays.filled(cells).any():
            return pa.nulls(len(cells), arrow_type)
        values = blanks_as_missing(cells).cast(arrow_type)
    except pa.ArrowException:
        return None
    return values if arrays.equal(column_as_text(values)[0], cells).all() else None


def _same_values(cells: Strings, arrow_type: pa.DataType) -> pa.Array | None:
    """As `typed`, but a value may be spelled otherwise: 1.50 for 1.5, though not 0815 for 815."""
    try:
        if pa.types.is_nested(arrow_type) or pa.types.is_time(arrow_type):
            parse = (
                datetime.time.fromisoformat if pa.types.is_time(arrow_type) else ast.literal_eval
            )
            return pa.array(
                [parse(cell) if cell else None for cell in cells.to_pylist()], arrow_type
            )
        if pa.types.is_duration(arrow_type):
            return pa.array(
                [_duration(cell) if cell else None for cell in cells.to_pylist()], arrow_type
            )
        is_number = pa.types.is_integer(arrow_type) or pa.types.is_floating(arrow_type)
        if not is_number and not pa.types.is_decimal(arrow_type):
            return blanks_as_missing(cells).cast(arrow_type)
        numbers = _without_final_zeros(cells)
        values = blanks_as_missing(numbers).cast(arrow_type)
    except (pa.ArrowException, ValueError, SyntaxError, TypeError, OverflowError):
        return None
    return values if arrays.equal(_without_final_zeros(plain_text(values)), numbers).all() else None


def _without_final_zeros(numbers: Strings) -> Strings:
    return pc.replace_substring_regex(numbers, r"\.0*$|(\.\d*[1-9])0+$", r"\1")


def typed_or_text(cells: Strings, holds: Holds) -> pa.Array:
    for arrow_type in TYPES[holds]:
        values = typed(cells, arrow_type)
        if values is not None:
            return values
    return cells


def _fitted(cells: Strings, arrow_type: pa.DataType) -> pa.Array | None:
    values = typed(cells, arrow_type, blank_is_null=pa.types.is_dictionary(arrow_type))
    return _same_values(cells, arrow_type) if values is None else values


def _is_more_than_text(arrow_type: pa.DataType) -> bool:
    if is_list(arrow_type):
        return not is_text(arrow_type.value_type)
    return pa.types.is_dictionary(arrow_type) or not is_text(arrow_type)


def _duration(cell: str) -> datetime.timedelta:
    """As `as_text` writes it: PT90S."""
    if not (cell.startswith("PT") and cell.endswith("S")):
        raise ValueError("not a duration")
    return datetime.timedelta(seconds=float(cell[2:-1]))


def _is_one_value(arrow_type: pa.DataType) -> bool:
    if pa.types.is_dictionary(arrow_type):
        arrow_type = arrow_type.value_type
    return not (is_text(arrow_type) or is_plain_list(arrow_type) or pa.types.is_null(arrow_type))


def _new_column(table: Cells, column: SplicedColumn, splice: Splice) -> pa.Array:
    """It is blank in the old rows."""
    cells = arrays.concat([arrays.repeated("", len(table)), column.cells])
    cells = arrays.pick(cells, splice.order)
    brought = column.brought_type
    if brought is not None and pa.types.is_dictionary(brought):  # the cells do not tell its order
        brought = pa.dictionary(pa.int32(), brought.value_type)
    values = None
    if brought is not None and _can_keep(brought, column.holds):
        values = _fitted(cells, brought)
    return typed_or_text(cells, column.holds) if values is None else values


def _can_keep(brought: pa.DataType, holds: Holds) -> bool:
    """A column of lists, such as `forms`, stays one whatever comes in."""
    if holds == "list":
        return is_list(brought) and _is_more_than_text(brought)
    return is_list(brought) or _is_more_than_text(brought)


def _changed_cells(
    table: Cells, source: int, cells: Strings, splice: Splice
) -> tuple[Strings, I64]:
    """Those of a column's incoming cells that differ, and the order of the old cells and these.

    A cell that reads as before is taken from the old column, and so keeps its exact value.
    """
    same, outgoing = splice.unchanged(cells, table.column(source, splice.outgoing))
    differs = np.ones(len(cells), bool)
    differs[same] = False
    places = len(table) + np.cumsum(differs) - 1
    places[same] = splice.outgoing[outgoing]
    order = np.r_[np.arange(len(table)), places][splice.order]
    return arrays.pick(cells, differs), order


class ParquetCells(Cells):
    """Each column is read when it is first needed."""

    def __init__(self, path: Path, is_new: bool = False) -> None:
        self._path = path
        self._schema = pa.schema([])
        self._size = 0
        self._columns: dict[int, pa.ChunkedArray] = {}
        if not is_new:
            with open_parquet(path) as parquet:
                self._schema = parquet.schema_arrow
                self._size = parquet.metadata.num_rows
        self.header = self._schema.names

    def __len__(self) -> int:
        return self._size

    def values(self, index: int, rows: I64 | None = None) -> pa.ChunkedArray:
        if index not in self._columns:
            with open_parquet(self._path) as parquet:
                self._columns[index] = parquet.reader.read_column(index)
        return self._columns[index] if rows is None else arrays.pick(self._columns[index], rows)

    def column(self, index: int, rows: I64 | None = None) -> Strings:
        values = self.values(index, rows)
        if is_binary(values.type) and not self._holds_words(index):
            return column_as_text(values)[0]  # it need not be text, and is only carried along
        return checked_text(values, self._path, self.header[index])[0]

    def _holds_words(self, index: int) -> bool:
        is_alone = len(self.header) == 1
        return is_alone or bool(headers.all_named([*WORD_HEADERS, "lower"], [self.header[index]]))

    def typed_lists(self) -> list[int]:
        return [index for index, field in enumerate(self._schema) if is_plain_list(field.type)]

    def typed_values(self) -> list[int]:
        return [index for index, field in enumerate(self._schema) if _is_one_value(field.type)]

    def typed_column(self, index: int, rows: I64 | None = None) -> pa.ChunkedArray | None:
        is_typed = _is_more_than_text(self._schema.field(index).type)
        return self.values(index, rows) if is_typed else None

    def as_read_back(self, index: int, cells: Strings) -> Strings:
        values = _same_values(cells, self._schema.field(index).type)
        return cells if values is None else column_as_text(values)[0]

    def require_fitting(self, splice: Splice) -> None:
        for column in splice.columns:
            self._spliced(column, splice)

    def written(self, splice: Splice) -> Iterator[bytes | memoryview]:
        import pyarrow.parquet as pq

        names = [column.header for column in splice.columns]
        values = threaded(lambda column: self._spliced(column, splice), splice.columns)
        spliced = list(values)
        fields = map(self._field, splice.columns, spliced)
        table = pa.Table.from_arrays(spliced, schema=pa.schema(fields))
        types = dict(zip(names, table.schema.types, strict=True))
        if all(types.get(field.name) == field.type for field in self._schema):
            table = table.replace_schema_metadata(self._schema.metadata)  # pandas' index and dtypes
        repetitive = [
            f"{field.name}.list.element" if is_list(field.type) else field.name
            for field in table.schema
            if field.name not in ("lower", "word")  # for distinct cells, a dictionary only costs
        ]
        sink = pa.BufferOutputStream()
        pq.write_table(table, sink, use_dictionary=repetitive)
        yield memoryview(sink.getvalue())

    def _field(self, column: SplicedColumn, values: pa.Array) -> pa.Field:
        """With the old field's metadata, and required as long as no value is missing."""
        if column.source is None:
            return pa.field(column.header, values.type)
        old = self._schema.field(column.source)
        nullable = old.nullable or values.null_count > 0
        return pa.field(column.header, values.type, nullable, old.metadata)

    def _spliced(self, column: SplicedColumn, splice: Splice) -> pa.Array:
        if column.source is None:
            return _new_column(self, column, splice)
        cells, order = _changed_cells(self, column.source, column.cells, splice)
        old = self.values(column.source)
        new = typed(cells, old.type, blank_is_null=old.null_count > 0)
        if new is None and (self._holds_words(column.source) or old.null_count == len(old)):
            # Words are text, and the type of an empty column is an accident.
            return arrays.pick(arrays.concat([self.column(column.source), cells]), order)
        if new is None:
            new = _same_values(cells, old.type)
        if new is None:
            raise self._misfit(column.header, cells, old.type)
        return arrays.pick(combined(pa.chunked_array([*old.chunks, new])), order)

    def _misfit(self, name: str, cells: Strings, arrow_type: pa.DataType) -> VocabtoolError:
        while len(cells) > 1:  # halved until one is left
            half = cells[: len(cells) // 2]
            cells = half if _same_values(half, arrow_type) is None else cells[len(half) :]
        return VocabtoolError(
            f"{self._path}: the column {quoted(name)} has the type {arrow_type}, which cannot hold "
            f"{quoted(cells[0].as_py())}. Correct that cell, or make it a column of text in pandas."
        )


class FrameCells(Cells):
    def __init__(self, frame: "pd.DataFrame") -> None:
        frame = with_named_index(frame)
        if frame.index.name is None and frame.index.inferred_type == "string":
            frame = frame.reset_index(names="")
        self._frame = frame
        self.header = [str(name) for name in frame.columns]

    def __len__(self) -> int:
        return len(self._frame)

    def column(self, index: int, rows: I64 | None = None) -> Strings:
        values = series_as_array(self._frame.iloc[slice(None) if rows is None else rows, index])
        cells, _ = checked_text(values, "the DataFrame", self.header[index])
        return lists.from_python_syntax(cells) if index in self.lists else cells

    def typed_lists(self) -> list[int]:
        return [index for index in range(len(self.header)) if is_plain_list(self._type(index))]

    def typed_values(self) -> list[int]:
        return [index for index in range(len(self.header)) if _is_one_value(self._type(index))]

    def _type(self, index: int) -> pa.DataType:
        series = self._frame.iloc[:, index]
        if series.dtype != object:
            return series_as_array(series[:0]).type
        return series_as_array(series.iloc[:: len(series) // TYPE_SAMPLE + 1]).type

    def spliced(self, splice: Splice) -> "pd.DataFrame":
        """A new frame with the change."""
        import pandas as pd

        columns = {}
        for column in splice.columns:
            if column.source is None or self._has_no_type(column.source):
                columns[column.header] = as_typed_series(_new_column(self, column, splice))
            else:
                label = self._frame.columns[column.source]
                columns[label] = self._spliced(column.source, column, splice)
        return pd.DataFrame(columns, copy=False)

    def _has_no_type(self, index: int) -> bool:
        """Arrow's null, or what pandas gives an empty column that was given no type."""
        dtype = self._frame.dtypes.iloc[index]
        is_null = getattr(dtype, "pyarrow_dtype", None) == pa.null()
        return is_null or (not len(self) and dtype in (object, float))

    def _spliced(self, source: int, column: SplicedColumn, splice: Splice) -> "pd.Series":
        cells, order = _changed_cells(self, source, column.cells, splice)
        whole = self._with_cells(source, cells, column.holds)
        return whole.iloc[order].reset_index(drop=True)

    def _with_cells(self, source: int, cells: Strings, holds: Holds) -> "pd.Series":
        """A column, followed by these cells."""
        old = self._frame.iloc[:, source]
        if not len(cells):
            return old
        arrow_type = self._type(source)
        if pa.types.is_dictionary(arrow_type):
            new = _fitted(cells, arrow_type.value_type)
            if new is not None and is_text(arrow_type):  # a blank is no category
                new = blanks_as_missing(cells)
        elif is_text(arrow_type):
            new = cells
        elif holds == "list" and (not is_list(arrow_type) or arrow_type.value_type == pa.null()):
            new = typed(cells, TEXT_LIST)
        else:
            new = _fitted(cells, arrow_type)
        if new is None and holds == "list":  # such as an empty list, whose items have no type
            new = typed(cells, TEXT_LIST)
        if new is None and pa.types.is_integer(arrow_type):  # as pandas does for a fraction
            numbers = typed(arrays.concat([self.column(source), cells]), pa.float64())
            if numbers is not None:
                return as_series(numbers)
        if new is None:  # the whole column becomes text
            return as_series(arrays.concat([self.column(source), cells]))
        return _appended(old, new)


def _appended(old: "pd.Series", new: pa.Array) -> "pd.Series":
    """In the old dtype, or in its twin that can hold missing values."""
    import pandas as pd

    if isinstance(old.dtype, pd.ArrowDtype):
        return _appended_in_arrow(old, new)
    values = as_typed_series(new)
    if isinstance(old.dtype, pd.CategoricalDtype):
        old = old.cat.add_categories(values[~values.isin(old.cat.categories)].dropna().unique())
    can_hold_missing = hasattr(old.dtype, "na_value") and not hasattr(old, "sparse")
    if can_hold_missing and not is_list(new.type):
        values = values.astype(old.dtype)
    return pd.concat([old, values]) if len(old) else values


def _appended_in_arrow(old: "pd.Series", new: pa.Array) -> "pd.Series":
    import pandas as pd

    column = combined(series_as_array(old))
    arrow_type = column.type
    if pa.types.is_dictionary(arrow_type):
        old_values = column.dictionary_decode()
        values = pa.concat_arrays([old_values, new.cast(old_values.type)])
        categories = pa.concat_arrays([column.dictionary, values]).unique().drop_null()
        codes = pc.index_in(values, categories)
        if len(categories) <= np.iinfo(arrow_type.index_type.to_pandas_dtype()).max:
            codes = codes.cast(arrow_type.index_type)
        whole = pa.DictionaryArray.from_arrays(codes, categories, ordered=arrow_type.ordered)
    elif is_list(new.type) and new.type != arrow_type:
        return pd.concat([old.astype(object), as_series(new)])
    else:
        whole = pa.concat_arrays([column, new.cast(arrow_type)])
    return pd.Series(pd.arrays.ArrowExtensionArray(whole))
