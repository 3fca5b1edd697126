"""Tables with a text in each row. They are read once for their texts, and again to write them with other texts."""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError, counted, listed, quoted
from vocabtool.files import headers
from vocabtool.files.cells import Kind, broken_text, column_as_text, is_list, is_text
from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.delimited import DelimitedFile, Records
from vocabtool.files.formats.detect import Format, named_format
from vocabtool.files.formats.lines import lines
from vocabtool.files.formats.parquet import open_parquet
from vocabtool.files.output import json_lines, write_batches
from vocabtool.files.tables import Table, choose_sheets, read_tables
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, U8, Strings

TEXT_HEADERS = ["text", "txt", "content", "body", "inhalt"]


class Portions:
    """Hands out the texts of some blocks in portions of any size."""

    def __init__(self, blocks: Iterator[Strings]) -> None:
        self._blocks, self._rest = blocks, arrays.strings([])

    def __call__(self, count: int) -> Strings:
        return arrays.concat(self.parts(count))

    def parts(self, count: int) -> Iterator[Strings]:
        while count:
            rest = self._rest if len(self._rest) else next(self._blocks, None)
            if rest is None:
                raise VocabtoolError(
                    "The corpus changed while it was being read. Run the command again."
                )
            part, self._rest = rest[:count], rest[count:]
            count -= len(part)
            yield part


def text_column(names: Collection[str], column: str | None, place: object) -> str:
    """The chosen column; else the one with a usual header; else the only one."""
    if column is not None:
        return headers.choose(column, names, place, "column", "column")
    usual = (
        headers.named(name, names) for name in [*TEXT_HEADERS, *(names if len(names) == 1 else [])]
    )
    if (found := next((name for name in usual if name is not None), None)) is None:
        raise VocabtoolError(
            f"{place}: no text column among {listed(names)}. Choose one with --column."
        )
    return found


class Rows:
    """The base of the formats."""

    names: list[str]
    column: str
    how = ""
    has_header = True
    separator = ""  # to keep, when the table is written under the same ending

    def __init__(
        self, path: Path, column: str | None, sheet: str | None, encoding: str | None
    ) -> None:
        self.path, self.encoding = path, encoding
        self.wanted = TEXT_HEADERS if column is None or column.isdecimal() else [column]
        self.column = text_column(self._open(column, sheet), column, path)

    def _open(self, column: str | None, sheet: str | None) -> list[str]:
        """Set `names`, and return those that can be chosen."""
        raise NotImplementedError

    def batches(self, names: list[str]) -> Iterator[pa.Table]:
        """At least one."""
        raise NotImplementedError

    def cells(self, name: str) -> Iterator[Strings]:
        for batch in self.batches([name]):
            if is_list(batch[name].type):
                raise VocabtoolError(
                    f"{self.path}: {quoted(name)} holds lists. Read it with pandas, and use Tfidf."
                )
            yield column_as_text(batch[name])[0]

    def write(self, file: IO[bytes], name: Path, take: Portions) -> None:
        def replaced(batch: pa.Table) -> pa.Table:
            index = batch.column_names.index(self.column)
            kind = pa.string() if batch[index].type == pa.string() else arrays.TEXT
            changed = batch.set_column(index, self.column, take(len(batch)).cast(kind))
            return changed.replace_schema_metadata(
                batch.schema.metadata if is_text(batch[index].type) else None
            )

        same_kind = (
            name.suffix.lower() == self.path.suffix.lower() or named_format(name) is Format.TEXT
        )
        batches = map(replaced, self.batches(self.names))
        write_batches(file, name, batches, "texts", self.separator * same_kind, self.has_header)


class DelimitedRows(Rows):
    def _open(self, column: str | None, sheet: str | None) -> list[str]:
        file = DelimitedFile(self.path, self.wanted, self.encoding)
        first = file.header
        self.has_header = file.header_found or not headers.is_data(
            first, file.head[len(file.titles) + 1 :]
        )
        self.names = (
            list(first)
            if self.has_header
            else ["text"]
            if len(first) == 1
            else [*map(headers.unnamed, range(len(first)))]
        )
        self._layout = _layout(self.has_header, file.titles)
        headers.column_names(self.names, self.path)  # refuses a repeated header
        self.separator = file.separator.strip("\n")
        return self.names

    def batches(self, names: list[str]) -> Iterator[pa.Table]:
        file = DelimitedFile(self.path, self.wanted, self.encoding)
        positions = (
            range(len(names)) if names is self.names else [self.names.index(name) for name in names]
        )
        yield pa.Table.from_arrays([arrays.strings([]) for _ in names], names)
        for records, rows in file.records(with_header=not self.has_header):
            self._refuse_overlong(records, rows)
            yield pa.Table.from_arrays(
                [records.column(position, rows) for position in positions], names
            )
        self.how = file.describe() + self._layout

    def _refuse_overlong(self, records: Records, rows: I64) -> None:
        for row in rows[records.overlong(len(self.names))[rows]][:1]:
            raise VocabtoolError(
                f"{self.path}, row {records.first_row + row:,}: it has more cells than the header. "
                "Put quotes around a text that holds the separator."
            )


class ParquetRows(Rows):
    def _open(self, column: str | None, sheet: str | None) -> list[str]:
        with open_parquet(self.path) as parquet:
            self.names = parquet.schema_arrow.names
        return [name for name in self.names if not name.startswith("__index_level_")]

    def batches(self, names: list[str]) -> Iterator[pa.Table]:
        with open_parquet(self.path) as parquet:
            schema = pa.schema(
                [parquet.schema_arrow.field(name) for name in names], parquet.schema_arrow.metadata
            )
            yield pa.Table.from_batches([], schema)
            for group in range(parquet.num_row_groups):
                size = parquet.metadata.row_group(group)
                rows = max(
                    64, min(1 << 16, (8 << 20) * size.num_rows // max(size.total_byte_size, 1))
                )
                for batch in parquet.iter_batches(rows, [group], names):
                    yield pa.Table.from_batches([batch]).replace_schema_metadata(schema.metadata)


class SheetRows(Rows):
    def _open(self, column: str | None, sheet: str | None) -> list[str]:
        tables = choose_sheets(read_tables(self.path, self.wanted), sheet)
        tables = [table for table in tables if table.columns and (sheet or not table.hidden)]
        tables = [
            table
            for table in tables
            if any(headers.named(name, table.header) for name in self.wanted)
        ] or tables
        if len(tables) != 1:
            cause = (
                f"the sheets {listed(table.sheet for table in tables)} could each hold the texts"
            )
            raise VocabtoolError(
                f"{self.path}: {cause}. Choose one with --sheet."
                if tables
                else f"{self.path}: it is empty."
            )
        table = _with_header(tables[0], self.wanted)
        positions = {
            name if index or table.header[0].strip() else "": index
            for name, index in table.names().items()
        }
        positions = (
            positions
            if len(positions) > 1 or any(table.header)
            else {"text": min(positions.values(), default=0)}
        )
        self.names, self.how = (
            list(positions),
            f"sheet {quoted(table.sheet)}{_layout(any(table.header), table.titles)}",
        )
        self._columns = {
            name: (table.columns[index], table.kinds[index]) for name, index in positions.items()
        }
        return self.names

    def batches(self, names: list[str]) -> Iterator[pa.Table]:
        typed = names is self.names
        yield pa.Table.from_arrays(
            [_numbers(*self._columns[n]) if typed else self._columns[n][0] for n in names], names
        )


def _with_header(table: Table, wanted: list[str]) -> Table:
    """A sheet's single column may be headed by any name, and several columns must be."""
    rows = list(
        enumerate(
            zip(*(cells[: headers.HEAD_ROWS].to_pylist() for cells in table.columns), strict=True)
        )
    )
    if not any(table.header):
        if rows and not headers.is_data(["".join(rows[0][1])], rows[1:]):
            return replace(table.picked(table.rows > table.rows[0]), header=list(rows[0][1]))
    elif not any(headers.named(name, table.header) for name in wanted) and headers.is_data(
        table.header, rows
    ):
        raise VocabtoolError(
            f"{table.place}: its first row looks like data. Put a header above it."
        )
    return table


def _layout(has_header: bool, titles: headers.Head) -> str:
    return ", no header" * (
        not has_header
    ) + f", skipped {counted(len(titles), 'title row')}" * bool(titles)


def _numbers(cells: Strings, kinds: U8 | None) -> pa.Array:
    """A column that held only numbers gets them back."""
    filled = arrays.filled(cells)
    if kinds is None or not np.isin(kinds[filled], [Kind.WHOLE_NUMBER, Kind.FRACTION]).all():
        return cells
    present = pc.if_else(arrays.to_arrow(filled), cells, pa.nulls(len(cells), arrays.TEXT))
    return present.cast(pa.float64() if (kinds == Kind.FRACTION).any() else pa.int64())


class JsonRows(Rows):
    def _open(self, column: str | None, sheet: str | None) -> list[str]:
        self.names = []
        for _ in islice(self._records(), 1):
            pass
        return self.names or self.wanted[:1]

    def _records(self) -> Iterator[list[dict[str, Any]]]:
        number = 0
        for block in lines(TextFile(self.path, self.encoding)):
            records = []
            for number, line in enumerate(block.to_pylist(), number + 1):  # noqa: B020
                try:
                    record = json.loads(line, strict=False) if line.strip() else None
                except (ValueError, RecursionError):
                    record = line
                if isinstance(record, dict):
                    records.append(record)
                elif line.strip():
                    raise VocabtoolError(
                        f"{self.path}, line {number:,}: it is not a JSON object. Write one a line."
                    )
            self.names = list(
                dict.fromkeys([*self.names, *(name for record in records for name in record)])
            )
            yield records

    def batches(self, names: list[str]) -> Iterator[pa.Table]:
        names = names or [self.column]
        yield pa.Table.from_arrays([arrays.strings([]) for _ in names], names)
        for records in self._records():
            try:
                columns = [
                    arrays.strings(_json_text(record.get(name)) for record in records)
                    for name in names
                ]
            except UnicodeEncodeError as error:
                raise VocabtoolError(f"{self.path}: {broken_text(error)}") from None
            yield pa.Table.from_arrays(columns, names)

    def write(self, file: IO[bytes], name: Path, take: Portions) -> None:
        if named_format(name) not in (Format.JSON_LINES, Format.TEXT):
            return super().write(file, name, take)
        for records in self._records():
            texts = take(len(records)).to_pylist()
            file.write(
                json_lines(
                    record | {self.column: text}
                    for record, text in zip(records, texts, strict=True)
                )
            )


def _json_text(value: object) -> str:
    return (
        value
        if isinstance(value, str)
        else ""
        if value is None
        else json.dumps(value, ensure_ascii=False)
    )


ROWS: dict[Format, type[Rows]] = {
    Format.DELIMITED: DelimitedRows,
    Format.PARQUET: ParquetRows,
    Format.WORKBOOK: SheetRows,
    Format.JSON_LINES: JsonRows,
}
