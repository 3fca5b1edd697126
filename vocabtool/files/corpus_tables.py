"""Tables with a text in each row, which may be larger than memory.

Each is read in batches: once for its texts, and again to write it with other texts.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa

from vocabtool.errors import VocabtoolError, counted, listed, quoted
from vocabtool.files import headers, pandas_index, tables
from vocabtool.files.cells import (
    NUMBER_KINDS,
    Kind,
    blanks_as_missing,
    broken_text,
    checked_text,
    column_as_text,
    is_binary,
    is_list,
    is_text,
    with_kinds,
)
from vocabtool.files.formats import json_records, json_types
from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.delimited import (
    ONE_COLUMN,
    DelimitedFile,
    refuse_overlong,
    render_unquoted,
)
from vocabtool.files.formats.detect import Format, named_format
from vocabtool.files.formats.lines import lines
from vocabtool.files.formats.parquet import open_parquet
from vocabtool.files.headers import Expected, Line
from vocabtool.files.output import require_table_name, write_batches
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, U8, Strings

TEXT_HEADERS = ["text", "txt", "content", "body", "inhalt"]
PARQUET_BATCH_BYTES = 8 << 20


class Portions:
    """Hands out the texts of some blocks in portions of any size."""

    def __init__(self, blocks: Iterator[Strings]) -> None:
        self._blocks = blocks
        self._rest = arrays.strings([])

    def __call__(self, count: int) -> Strings:
        """The next texts."""
        return arrays.concat(self.parts(count))

    def parts(self, count: int) -> Iterator[Strings]:
        """The next texts, in as many pieces as they came in."""
        while count:
            block = self._rest if len(self._rest) else next(self._blocks, None)
            if block is None:
                raise VocabtoolError(
                    "The corpus changed while it was being read. Run the command again."
                )
            part = block[:count]
            self._rest = block[count:]
            count -= len(part)
            yield part


def text_column(names: Collection[str], column: str | None, place: object) -> str:
    """The chosen column; else the one with a usual header; else the only one."""
    if column is not None:
        return headers.choose(column, names, place, "column", "column")
    usual = headers.all_named(TEXT_HEADERS, names)
    if not usual and len(names) != 1:
        raise VocabtoolError(
            f"{place}: no text column among {listed(names)}. Choose one with {option('column')}."
        )
    return (usual or list(names))[0]


class TextTable:
    """The base of the formats."""

    names: list[str]  # of all columns
    column: str  # the one with the texts
    how = ""  # for the summary
    has_header = True
    separator = ""  # to keep, when the table is written under the same ending

    def __init__(
        self,
        path: Path,
        column: str | None,
        sheet: str | None,
        header: bool | None,
        encoding: str | None,
    ) -> None:
        self.path = path
        self.encoding = encoding
        names = TEXT_HEADERS if column is None or column.isdecimal() else [column]
        self.expected = Expected(names, "texts", header)
        # A name shows which row is the header, and no choice at all leaves a single column.
        self._may_be_headless = column is not None and column.isdecimal()
        self.column = text_column(self._open(sheet), column, path)

    def _open(self, sheet: str | None) -> list[str]:
        """Set `names`, and return those that can be chosen."""
        raise NotImplementedError

    def _require_evident(self, titles: Sequence[Line], cells: list[str], below: list[Line]) -> None:
        if self._may_be_headless:
            headers.require_evident(self.path, titles, cells, below, self.expected)

    def batches(self, name: str | None = None) -> Iterator[pa.Table]:
        """At least one, with the named column or with all."""
        raise NotImplementedError

    def cells(self, name: str) -> Iterator[Strings]:
        for batch in self.batches(name):
            if is_list(batch[name].type):
                raise VocabtoolError(
                    f"{self.path}: {quoted(name)} holds lists. Read it with pandas, and use Tfidf."
                )
            if is_binary(batch[name].type):
                yield checked_text(batch[name], self.path, name)[0]
            else:
                yield column_as_text(batch[name])[0]

    def write(self, file: IO[bytes], name: Path, take: Portions) -> None:
        """The table with other texts, in the format that `name` asks for."""
        separator = self.separator if self._keeps_separator(name) else ""
        originals = self._batches_for(named_format(name))
        batches = (self._with_texts(batch, take(len(batch))) for batch in originals)
        write_batches(file, name, batches, "texts", separator, self.has_header)

    def _keeps_separator(self, name: Path) -> bool:
        has_same_ending = name.suffix.lower() == self.path.suffix.lower()
        return has_same_ending or named_format(name) is Format.TEXT

    def _batches_for(self, target: Format) -> Iterator[pa.Table]:
        """All columns, as they are best kept in that format."""
        return self.batches()

    def _with_texts(self, batch: pa.Table, texts: Strings) -> pa.Table:
        index = batch.column_names.index(self.column)
        old_type = batch[index].type
        if old_type == pa.string():
            texts = texts.cast(old_type)
        # pandas' metadata names each column's type, so it is wrong once a type changes.
        metadata = batch.schema.metadata if is_text(old_type) else None
        return batch.set_column(index, self.column, texts).replace_schema_metadata(metadata)


class DelimitedTable(TextTable):
    def _open(self, sheet: str | None) -> list[str]:
        file = DelimitedFile(self.path, self.expected, self.encoding)
        below = [line for line in file.head if line.number >= file.header.first_row]
        self._require_evident(file.header.titles, file.header.cells, below)
        self.has_header = file.header.exists
        self.separator = "" if file.separator == ONE_COLUMN else file.separator
        self.names = headers.column_names(file.header.cells, self.path)
        if self.has_header:
            self.names = file.header.cells  # they are written back as they were
        elif len(self.names) == 1:
            self.names = ["text"]
        return self.names

    def batches(self, name: str | None = None) -> Iterator[pa.Table]:
        file = DelimitedFile(self.path, self.expected, self.encoding)
        positions = range(len(self.names)) if name is None else [self.names.index(name)]
        names = [self.names[at] for at in positions]
        yield _no_rows(names)
        for stretch in file.stretches(keep_blank=True):
            refuse_overlong(self.path, stretch.row_numbers[stretch.overlong()])
            yield pa.Table.from_arrays([stretch.column(at) for at in positions], names)
        self.how = file.describe() + _describe_top(self.has_header, len(file.header.titles))

    def write(self, file: IO[bytes], name: Path, take: Portions) -> None:
        """A TSV that came without quoting stays so, for the programs that read it so."""
        source = DelimitedFile(self.path, self.expected, self.encoding)
        is_text_table = named_format(name) in (Format.DELIMITED, Format.TEXT)
        if not (is_text_table and self._keeps_separator(name) and source.came_unquoted()):
            return super().write(file, name, take)
        require_table_name(name)
        if self.has_header:
            file.write(render_unquoted([arrays.strings([cell]) for cell in self.names]))
        for batch in self.batches():
            columns = self._with_texts(batch, take(len(batch))).columns
            file.write(render_unquoted([arrays.concat(column.chunks) for column in columns]))


class ParquetTable(TextTable):
    def _open(self, sheet: str | None) -> list[str]:
        with open_parquet(self.path) as parquet:
            self.names = parquet.schema_arrow.names
        return [name for name in self.names if not pandas_index.is_parquet_index(name)]

    def batches(self, name: str | None = None) -> Iterator[pa.Table]:
        names = self.names if name is None else [name]
        with open_parquet(self.path) as parquet:
            metadata = parquet.schema_arrow.metadata
            fields = [parquet.schema_arrow.field(name) for name in names]
            yield pa.Table.from_batches([], pa.schema(fields, metadata))
            for number in range(parquet.num_row_groups):
                group = parquet.metadata.row_group(number)
                rows = PARQUET_BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1)
                for batch in parquet.iter_batches(min(max(rows, 64), 1 << 16), [number], names):
                    yield pa.Table.from_batches([batch]).replace_schema_metadata(metadata)


class SheetTable(TextTable):
    def _open(self, sheet: str | None) -> list[str]:
        from vocabtool.files.formats.workbooks import read_workbook  # most runs need not load it

        grids = {grid.name: grid for grid in read_workbook(self.path)}
        sheets = [tables.from_grid(grid, str(self.path), self.expected) for grid in grids.values()]
        sheets, _ = tables.choose_sheets(sheets, self.expected, sheet)
        if not sheets:
            raise VocabtoolError(f"{self.path}: it is empty.")
        if len(sheets) > 1:
            raise VocabtoolError(
                f"{self.path}: the sheets {listed(table.sheet for table in sheets)} could each "
                f"hold the texts. Choose one with {option('sheet')}."
            )
        table = self._table = sheets[0]
        below = headers.first_lines(table.row_numbers, table.columns)
        self._require_evident(table.titles, table.header, below)
        self._rows = _with_blank_rows(table.row_numbers, grids[table.sheet].rows)
        self._positions = table.names()
        if not table.has_header and len(self._positions) > 1:
            if self.expected.header is None:  # the output will gain one
                raise VocabtoolError(
                    f"{table.place}: its first row looks like data. "
                    f"Put a header above it, or add {option('header', False)}."
                )
        elif not table.has_header:
            self._positions = {"text": min(self._positions.values(), default=0)}
        elif not table.header[0].strip():  # it is written back without a name
            self._positions = {name if at else "": at for name, at in self._positions.items()}
        self.names = list(self._positions)
        top = _describe_top(table.has_header, len(table.titles))
        self.how = f"sheet {quoted(table.sheet)}{top}"
        return self.names

    def batches(self, name: str | None = None) -> Iterator[pa.Table]:
        names = self.names if name is None else [name]
        yield pa.Table.from_arrays([self._column(name)[0] for name in names], names)

    def _batches_for(self, target: Format) -> Iterator[pa.Table]:
        if target in (Format.DELIMITED, Format.TEXT):
            yield from self.batches()
            return
        convert = with_kinds if target is Format.WORKBOOK else _typed
        yield pa.Table.from_arrays(
            [convert(*self._column(name)) for name in self.names], self.names
        )

    def _column(self, name: str) -> tuple[Strings, U8]:
        cells = self._table.columns[self._positions[name]]
        kinds = self._table.kinds[self._positions[name]]
        if kinds is None:
            kinds = np.full(len(cells), Kind.TEXT, np.uint8)
        cells = arrays.concat([cells, arrays.strings([""])])
        kinds = np.append(kinds, np.uint8(Kind.TEXT))
        return arrays.pick(cells, self._rows), kinds[self._rows]


def _with_blank_rows(data_rows: I64, filled_rows: I64) -> I64:
    """For each row below the header, its index in `data_rows`; for a blank one, their number."""
    if not len(data_rows):
        return data_rows
    above = filled_rows[filled_rows < data_rows[0]]
    first = above[-1] + 1 if len(above) else data_rows[0]
    indices = np.full(data_rows[-1] - first + 1, len(data_rows))
    indices[data_rows - first] = np.arange(len(data_rows))
    return indices


def _typed(cells: Strings, kinds: U8) -> pa.Array:
    """A column that held only numbers, only dates or only truth values gets them back."""
    found = set(np.unique(kinds[arrays.filled(cells)]).tolist())
    has_leading_zeros = arrays.matches(cells, r"^-?0\d").any()
    candidates = []
    if found == {Kind.WHOLE_NUMBER}:
        candidates = [pa.int64()]
    elif found == {Kind.DATE}:
        candidates = [pa.date32(), pa.timestamp("us")]
    elif found == {Kind.BOOLEAN}:
        candidates = [pa.bool_()]
    elif found and found <= set(NUMBER_KINDS) and not has_leading_zeros:
        candidates = [pa.float64()]
    for arrow_type in candidates:
        with suppress(pa.ArrowInvalid):
            return blanks_as_missing(cells).cast(arrow_type)
    return cells


class JsonTable(TextTable):
    def _open(self, sheet: str | None) -> list[str]:
        self.names = []
        next(self._records(), None)  # the first block gives the names
        return self.names or [self.expected.names[0]]

    def _records(self) -> Iterator[list[tuple[str, dict[str, Any]]]]:
        """Each with its line, in blocks. `names` grows as later records bring other fields."""
        first_number = 1
        for block in lines(TextFile(self.path, self.encoding)):
            numbered = enumerate(block.to_pylist(), first_number)
            records = [(line, self._record(line, at)) for at, line in numbered if line.strip()]
            fields = (name for _, record in records for name in record)
            self.names = list(dict.fromkeys([*self.names, *fields]))
            first_number += len(block)
            yield records

    def _record(self, line: str, number: int) -> dict[str, Any]:
        try:
            record = json.loads(line, strict=False)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise VocabtoolError(
                f"{self.path}, line {number:,}: it is not a JSON object. Write one a line."
            )
        return record

    def batches(self, name: str | None = None) -> Iterator[pa.Table]:
        names = (self.names or [self.column]) if name is None else [name]
        return self._batches(names, types={})

    def _batches_for(self, target: Format) -> Iterator[pa.Table]:
        types = self._types(target) if target in (Format.PARQUET, Format.WORKBOOK) else {}
        return self._batches(self.names or [self.column], types)

    def _types(self, target: Format) -> dict[str, pa.DataType]:
        """Of the other fields, where one type holds all values and that format has it."""
        shapes: dict[str, json_types.Shape] = defaultdict(json_types.Shape)
        for records in self._records():
            for _, record in records:
                for name, value in record.items():
                    shapes[name].add(value)
        types = {}
        for name, shape in shapes.items():
            arrow_type = shape.arrow_type()
            if name == self.column or arrow_type is None:
                continue
            if target is Format.PARQUET or not pa.types.is_nested(arrow_type):
                types[name] = arrow_type
        return types

    def _batches(self, names: list[str], types: dict[str, pa.DataType]) -> Iterator[pa.Table]:
        """A field without a type becomes text, as it is written."""
        untyped = [name for name in names if name not in types]
        yield pa.Table.from_arrays(
            [pa.nulls(0, types.get(name, arrays.TEXT)) for name in names], names
        )
        for records in self._records():
            texts = [_texts(line, record, untyped) for line, record in records]
            columns = {}
            try:
                for name in untyped:
                    columns[name] = arrays.strings(fields.get(name, "") for fields in texts)
                for name, arrow_type in types.items():
                    values = [record.get(name) for _, record in records]
                    columns[name] = json_types.typed_column(values, arrow_type)
            except UnicodeEncodeError as error:
                raise VocabtoolError(f"{self.path}: {broken_text(error)}") from None
            yield pa.Table.from_arrays([columns[name] for name in names], names)

    def write(self, file: IO[bytes], name: Path, take: Portions) -> None:
        if named_format(name) not in (Format.JSON_LINES, Format.TEXT):
            return super().write(file, name, take)
        first_number = 1
        for block in lines(TextFile(self.path, self.encoding)):
            written = block.to_pylist()  # a blank line is no text, but keeps its place
            filled = [at for at, line in enumerate(written) if line.strip()]
            for at, text in zip(filled, take(len(filled)).to_pylist(), strict=True):
                self._record(written[at], first_number + at)  # the file may have changed
                written[at] = json_records.with_text(written[at], self.column, text)
            first_number += len(block)
            file.write(json_records.joined(written))


def _texts(line: str, record: dict[str, Any], names: list[str]) -> dict[str, str]:
    """The line is parsed again only for a field that is no string."""
    for name in names:
        if not isinstance(record.get(name, ""), str):
            return json_records.field_texts(line)
    return record


def _no_rows(names: list[str]) -> pa.Table:
    return pa.Table.from_arrays([arrays.strings([]) for _ in names], names)


def _describe_top(has_header: bool, titles: int) -> str:
    """What the summary adds about a table's first rows."""
    text = "" if has_header else ", no header"
    return f"{text}, skipped {counted(titles, 'title row')}" if titles else text


TEXT_TABLES: dict[Format, type[TextTable]] = {
    Format.DELIMITED: DelimitedTable,
    Format.PARQUET: ParquetTable,
    Format.WORKBOOK: SheetTable,
    Format.JSON_LINES: JsonTable,
}
