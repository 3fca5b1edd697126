"""Whole tables of text, from any format that an editor may bring."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.files import headers
from vocabtool.files.cells import as_text, broken_text, column_as_text
from vocabtool.files.formats import wordlists
from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.delimited import DelimitedFile
from vocabtool.files.formats.detect import Format, true_format
from vocabtool.files.formats.parquet import open_parquet
from vocabtool.files.formats.sheets import Grid
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, U8, Bools, Strings


@dataclass
class Table:
    """The filled rows and columns below a header. A single column may have none: then its name is blank."""

    file: str
    sheet: str
    header: list[str]  # as written; see `names`
    columns: list[Strings]
    kinds: list[U8 | None]
    rows: I64  # each row's number in the file
    how: str = ""  # the encoding and separator, for the summary
    titles: headers.Head = field(default_factory=list)  # the rows above the header
    overlong: Bools | None = None  # rows with content beyond the header's last column
    hidden: bool = False
    is_list: bool = False  # it cannot have a header
    counts_blanks: bool = False  # a blank row is a missing value, and not mere layout

    @property
    def place(self) -> str:
        return f"{self.file}, sheet {quoted(self.sheet)}" if self.sheet else self.file

    def picked(self, rows: Bools) -> "Table":
        return replace(
            self,
            columns=[arrays.pick(cells, rows) for cells in self.columns],
            kinds=[None if kinds is None else kinds[rows] for kinds in self.kinds],
            rows=self.rows[rows],
            overlong=None if self.overlong is None else self.overlong[rows],
        )

    def names(self) -> dict[str, int]:
        """The position of each column that has a header or content."""
        names = headers.column_names(self.header, self.place)
        used = [
            bool(cell.strip()) or has_content(column)
            for cell, column in zip(self.header, self.columns, strict=True)
        ]
        return {name: index for index, name in enumerate(names) if used[index]}


def has_content(column: Strings) -> bool:
    return bool(arrays.matches(column[:100], r"\S").any() or arrays.matches(column, r"\S").any())


def read_tables(path: Path, wanted: Collection[str], encoding: str | None = None) -> list[Table]:
    """The tables in a file: one, or a workbook's sheets. A header is known by having one of the wanted names."""
    match true_format(path):
        case Format.WORKBOOK:
            from vocabtool.files.formats.workbooks import read_workbook

            return [_from_grid(grid, str(path), wanted) for grid in read_workbook(path)]
        case Format.PARQUET:
            with open_parquet(path) as parquet:
                return [from_typed(parquet.read(), str(path))]
        case Format.DELIMITED:
            return [from_delimited(DelimitedFile(path, wanted, encoding))]
        case Format.HUNSPELL:
            file = TextFile(path, encoding or wordlists.hunspell_encoding(path))
            return [_from_words(file, wordlists.read_hunspell(file), "Hunspell dictionary")]
        case Format.JSON_LINES:
            raise VocabtoolError(
                f"{path}: words are not read from JSON Lines. Save them as CSV or as a word list."
            )
    delimited = DelimitedFile(path, wanted, encoding)
    if delimited.header_found and len(delimited.header) > 1 and delimited.separator == "\t":
        return [from_delimited(delimited)]
    file = TextFile(path, encoding)
    return [_from_words(file, wordlists.read_list(file), "word list")]


def choose_sheets(tables: list[Table], sheet: str | None) -> list[Table]:
    """All of them; or, in a workbook, the one with this name or number."""
    names = [table.sheet for table in tables]
    if sheet is None or not any(names):
        return tables
    return [tables[names.index(headers.choose(sheet, names, tables[0].file, "sheet", "sheet"))]]


def from_typed(table: pa.Table, file: str) -> Table:
    names = [name for name in table.column_names if not name.startswith("__index_level_")]
    converted = [column_as_text(column) for name, column in _named_columns(table) if name in names]
    columns, kinds = [text for text, _ in converted], [kind for _, kind in converted]
    return Table(file, "", names, columns, kinds, np.arange(table.num_rows) + 1, counts_blanks=True)


def from_values(values: Sequence[object], file: str) -> Table:
    try:
        cells, kinds = as_text(values)
    except UnicodeEncodeError as error:
        raise broken_text(error) from None
    return Table(
        file,
        "",
        [""],
        [cells],
        [kinds],
        np.arange(len(cells)) + 1,
        is_list=True,
        counts_blanks=True,
    )


def _named_columns(table: pa.Table) -> Iterator[tuple[str, pa.ChunkedArray]]:
    return zip(table.column_names, table.columns, strict=True)


def _from_words(file: TextFile, words: Strings, what: str) -> Table:
    return Table(
        str(file.path),
        "",
        [""],
        [words],
        [None],
        np.arange(len(words)) + 1,
        f"{file.encoding}, {what}",
        is_list=True,
    )


def from_delimited(file: DelimitedFile) -> Table:
    width = len(file.header)
    headless = not file.header_found and headers.width(file.header) == 1
    parts = [
        (
            [records.column(index, rows) for index in range(width)],
            rows + records.first_row,
            records.overlong(width)[rows],
        )
        for records, rows in file.records(with_header=headless)
    ]
    return Table(
        str(file.path),
        "",
        [""] * width if headless else list(file.header),
        [arrays.concat(columns[index] for columns, _, _ in parts) for index in range(width)],
        [None] * width,
        np.concatenate([rows for _, rows, _ in parts] or [np.empty(0, np.int64)]),
        file.describe(),
        file.titles,
        np.concatenate([overlong for _, _, overlong in parts] or [np.empty(0, bool)]),
    )


def _from_grid(grid: Grid, file: str, wanted: Collection[str]) -> Table:
    first_rows = zip(
        *(column[: headers.HEAD_ROWS].to_pylist() for column in grid.columns), strict=True
    )
    head = list(zip(grid.rows[: headers.HEAD_ROWS].tolist(), first_rows, strict=True))
    position = headers.find_header(head, wanted)
    if position is None and sum(map(has_content, grid.columns)) > 1:
        position = headers.likely_header(head)
    start = 0 if position is None else position + 1
    return Table(
        file,
        grid.name,
        [""] * len(grid.columns) if position is None else list(head[position][1]),
        [column[start:] for column in grid.columns],
        [None if kinds is None else kinds[start:] for kinds in grid.kinds],
        grid.rows[start:],
        titles=head[: position or 0],
        hidden=grid.hidden,
    )
