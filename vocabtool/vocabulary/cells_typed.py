"""A vocabulary's cells in Parquet or in a DataFrame. A column keeps its type while that can hold its new cells."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.files import lists
from vocabtool.files.cells import column_as_text, combined, is_list, is_text
from vocabtool.files.formats.parquet import open_parquet
from vocabtool.files.frames import as_series, series_as_array, series_as_text
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings
from vocabtool.native.threads import threaded
from vocabtool.vocabulary.cells import Cells, Layout

if TYPE_CHECKING:
    import pandas as pd

TYPES = {"text": arrays.TEXT, "list": pa.large_list(arrays.TEXT), "number": pa.int64()}


def typed(cells: Strings, kind: pa.DataType, blank_is_null: bool = False) -> pa.Array | None:
    """The cells as this type, unless they would then read differently."""
    try:
        if is_list(kind):
            return lists.real_lists(cells).cast(kind)
        if is_text(kind) and not blank_is_null:
            return cells.cast(kind)
        values = pc.if_else(
            arrays.to_arrow(arrays.filled(cells)), cells, pa.nulls(len(cells), arrays.TEXT)
        ).cast(kind)
    except pa.ArrowException:
        return None
    return values if arrays.equal(column_as_text(values)[0], cells).all() else None


def typed_or_text(cells: Strings, kind: str) -> pa.Array:
    values = typed(cells, TYPES[kind])
    return cells if values is None else values


def _spliced(layout: Layout, size: int, cells: Strings, old_cells: Strings) -> tuple[Strings, I64]:
    """A column's cells that are really new, and its order with every other cell taken from the old column."""
    at, old = layout.unchanged(cells, old_cells)
    is_new = np.ones(len(cells), bool)
    is_new[at] = False
    places = np.r_[np.arange(size), size + np.cumsum(is_new) - 1]
    places[size + at] = layout.positions[old]
    return arrays.pick(cells, is_new), places[layout.order]


class TableCells(Cells):
    """Columns of text, for reading only."""

    def __init__(self, columns: dict[str, Strings]) -> None:
        self.header, self._columns = list(columns), list(columns.values())

    def __len__(self) -> int:
        return len(self._columns[0]) if self._columns else 0

    def column(self, index: int, rows: I64 | None = None) -> Strings:
        return self._columns[index] if rows is None else arrays.pick(self._columns[index], rows)


class ParquetCells(Cells):
    def __init__(self, path: Path | None) -> None:
        """Without a path, a file that does not exist yet."""
        self._schema, self._size = pa.schema([]), 0
        if path:
            with open_parquet(path) as parquet:
                self._schema, self._size = parquet.schema_arrow, parquet.metadata.num_rows
        self.header = ["" if name == "__index_level_0__" else name for name in self._schema.names]

        @cache
        def read(index: int) -> pa.ChunkedArray:
            with open_parquet(path or Path()) as parquet:
                return parquet.reader.read_column(index)

        self._read = read

    def __len__(self) -> int:
        return self._size

    def column(self, index: int, rows: I64 | None = None) -> Strings:
        return column_as_text(
            self._read(index) if rows is None else arrays.pick(self._read(index), rows)
        )[0]

    def typed_lists(self) -> list[int]:
        return [index for index, field in enumerate(self._schema) if is_list(field.type)]

    def unnamed_index(self) -> int | None:
        return self.header.index("") if "" in self.header else None

    def written(self, layout: Layout, as_utf8: bool) -> Iterator[bytes | memoryview]:
        import pyarrow.parquet as pq

        def column(number: int) -> pa.Array:
            source, cells = layout.sources[number], layout.rows[number]
            if source is None:
                whole = arrays.concat([arrays.repeated("", len(self)), cells])
                return typed_or_text(arrays.pick(whole, layout.order), layout.kinds[number])
            old = self._read(source)
            cells, order = _spliced(layout, len(self), cells, self.column(source, layout.positions))
            if (new := typed(cells, old.type, old.null_count > 0)) is None:
                old, new = pa.chunked_array([self.column(source)]), cells
            return arrays.pick(combined(pa.chunked_array([*old.chunks, new])), order)

        names = [
            self._schema.names[s] if s is not None else n
            for n, s in zip(layout.header, layout.sources, strict=True)
        ]
        table = pa.Table.from_arrays(list(threaded(column, range(len(names)))), names)
        types_stay = all(
            field in zip(names, table.schema.types, strict=True) for field in self._fields()
        )
        sink = pa.BufferOutputStream()
        plain = [
            name for name in ("lower", "word") if name in names
        ]  # all distinct, so a dictionary only costs time
        pq.write_table(
            table.replace_schema_metadata(self._schema.metadata if types_stay else None),
            sink,
            use_dictionary=[path for path in _leaves(table.schema) if path not in plain],
        )
        yield memoryview(sink.getvalue())

    def _fields(self) -> Iterator[tuple[str, pa.DataType]]:
        return zip(self._schema.names, self._schema.types, strict=True)


def _leaves(schema: pa.Schema) -> list[str]:
    return [f"{field.name}.list.element" if is_list(field.type) else field.name for field in schema]


class FrameCells(Cells):
    def __init__(self, frame: "pd.DataFrame") -> None:
        if any(name is not None and name not in frame.columns for name in frame.index.names):
            frame = frame.reset_index()
        elif frame.index.name is None and frame.index.inferred_type == "string":
            frame = frame.reset_index(names="")
        self._frame, self.header = frame, [str(name) for name in frame.columns]

    def __len__(self) -> int:
        return len(self._frame)

    def column(self, index: int, rows: I64 | None = None) -> Strings:
        cells = series_as_text(self._frame.iloc[slice(None) if rows is None else rows, index])
        return lists.from_python_syntax(cells) if index in self.lists else cells

    def typed_lists(self) -> list[int]:
        return [index for index in range(len(self.header)) if is_list(self._type(index))]

    def _type(self, index: int) -> pa.DataType:
        series = self._frame.iloc[:, index]
        return series_as_array(
            series.iloc[:: len(series) // 1000 + 1] if series.dtype == object else series[:0]
        ).type

    def spliced(self, layout: Layout) -> "pd.DataFrame":
        import pandas as pd

        columns = {}
        for name, source, kind, cells in zip(
            layout.header, layout.sources, layout.kinds, layout.rows, strict=True
        ):
            if source is None or not len(self):
                whole = arrays.pick(
                    arrays.concat([arrays.repeated("", len(self)), cells]), layout.order
                )
                columns[name] = as_series(typed_or_text(whole, kind))
                continue
            old, own_type = self._frame.iloc[:, source], self._type(source)
            cells, order = _spliced(layout, len(self), cells, self.column(source, layout.positions))
            text_type = arrays.TEXT if is_text(own_type) else own_type
            if (
                new := typed(
                    cells,
                    TYPES["list"] if kind == "list" and own_type != pa.string() else text_type,
                )
            ) is None:
                old, new = as_series(self.column(source)), cells
            whole = pd.concat([old, _like(old, new)] if len(new) else [old])
            columns[self._frame.columns[source]] = whole.iloc[order].reset_index(drop=True)
        return pd.DataFrame(columns, copy=False)


def _like(old: "pd.Series", new: pa.Array) -> Any:
    """The new cells in the dtype of the old ones, where that is one of pandas' own and can hold them."""
    series = as_series(new)
    keeps = hasattr(old.dtype, "na_value") and old.dtype != "category"
    return series.astype(old.dtype) if keeps and not is_list(new.type) else series
