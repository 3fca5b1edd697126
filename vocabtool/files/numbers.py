"""A table of measurements, with or without a header."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from vocabtool.errors import VocabtoolError, listed, quoted
from vocabtool.files import frames, headers, pandas_index, tables
from vocabtool.files.corpus_tables import TEXT_HEADERS
from vocabtool.files.formats.delimited import ONE_COLUMN, DelimitedFile, refuse_overlong
from vocabtool.files.formats.detect import Format, true_format
from vocabtool.files.formats.sheets import Grid
from vocabtool.files.headers import Expected
from vocabtool.files.tables import Table
from vocabtool.interface import option
from vocabtool.native.arrays import F64, Strings

LARGEST = 1e30  # sums of squares stay finite


@dataclass(frozen=True)
class Numbers:
    names: list[str]
    values: F64  # a row for each sample
    labels: Strings | None
    notes: list[str]


def number_table(
    path: Path, sheet: str | None, header: bool | None, encoding: str | None
) -> Table | None:
    """The file's table, or None if it holds texts."""
    expected = Expected(TEXT_HEADERS, "numbers", header)  # such a name shows that it holds texts
    file_format = true_format(path)
    if file_format in (Format.WORKBOOK, Format.PARQUET):
        found, _ = tables.choose_sheets(tables.read_tables(path, expected), expected, sheet)
        return found[0] if len(found) == 1 and not tables.is_expected(found[0], expected) else None
    if file_format not in (Format.TEXT, Format.DELIMITED):
        return None
    file = DelimitedFile(path, expected, encoding)
    is_mostly_numbers = _is_mostly_numbers(file)
    if file.header.is_expected or (file_format is Format.TEXT and not is_mostly_numbers):
        return None
    if file.separator == ONE_COLUMN and is_mostly_numbers:
        return _split_at_spaces(path, expected, encoding)
    return tables.from_delimited(file)


def _is_mostly_numbers(file: DelimitedFile) -> bool:
    parts = [part for line in file.head[-10:] for cell in line.cells for part in cell.split()]
    return bool(parts) and sum(map(headers.is_number, parts)) >= 0.6 * len(parts)


def _split_at_spaces(path: Path, expected: Expected, encoding: str | None) -> Table:
    lines = tables.from_delimited(DelimitedFile(path, Expected([], "words"), encoding))
    cells = lines.to_pandas()[0].str.strip().str.split(r"[ \t]+", expand=True)
    widths = cells.count(axis="columns")
    odd = widths[widths != widths.iloc[-1]]
    if len(odd):
        raise VocabtoolError(
            f"{path}, row {lines.row_numbers[odd.index[0]]:,}: it has {odd.iloc[0]} cells, "
            f"and the last row {widths.iloc[-1]}."
        )
    columns = [frames.series_as_text(column) for _, column in cells.items()]
    grid = Grid(
        name="", hidden=False, columns=columns, kinds=[None] * len(columns), rows=lines.row_numbers
    )
    return tables.from_grid(grid, str(path), expected)


def as_numbers(table: Table, label: str | None) -> Numbers:
    """The columns that are mostly numbers, apart from the one named `label`."""
    if table.overlong is not None:
        refuse_overlong(table.place, table.row_numbers[table.overlong])
    notes = []
    positions = table.names()
    if not table.has_header:
        positions = {f"column {at + 1}": at for at in positions.values()}
        notes.append("The table has no header, so its first row is a sample.")
    labels = None
    if label:
        name = headers.choose(label, positions, table.place, "column", "label")
        labels = table.columns[positions.pop(name)]

    index = pandas_index.position(table.header) if table.has_header else None
    cells = table.to_pandas().set_axis(table.row_numbers)
    features = {}
    for name, at in positions.items():
        values = _parsed(cells[at])
        if values.isna().any():
            cells[at] = cells[at].map(headers.ungrouped)
            values = _parsed(cells[at])
        is_measured = 2 * values.notna().sum() > (cells[at] != "").sum()
        if is_measured and at != index:
            _require_sound(cells[at], values, table.place, name)
            features[name] = values
    if not features:
        raise VocabtoolError(
            f"{table.place}: no column holds numbers. "
            f"To cluster texts, name their column with {option('column')}."
        )
    others = [name for name in positions if name not in features]
    if others:
        notes.append(f"Left out, as not being measurements: {listed(others)}.")
    return Numbers(list(features), np.column_stack(list(features.values())), labels, notes)


def _parsed(cells: pd.Series) -> pd.Series:
    """NaN where a cell is not a number."""
    values = pd.to_numeric(cells.str.replace(",", "."), errors="coerce").astype(float)
    return values.where(np.isfinite(values))


def _require_sound(cells: pd.Series, values: pd.Series, place: str, name: str) -> None:
    has_comma = cells.str.contains(",", regex=False)
    has_points = cells.str.contains(".", regex=False).any()
    like_thousands = cells[has_comma].str.contains(r"[1-9]\d*,\d{3}\s*$").all()
    is_ambiguous = has_points or (like_thousands and not has_comma.all())
    faults = {
        "not a number. Fill it in, or delete the row.": values.isna(),
        "and its comma could mark decimals or thousands. Write it without one.": (
            has_comma & is_ambiguous
        ),
        "and the limit is 1e30. Scale the column.": values.abs() > LARGEST,
    }
    for fault, is_faulty in faults.items():
        if is_faulty.any():
            row = is_faulty.idxmax()
            raise VocabtoolError(
                f"{place}, row {row:,}: {quoted(name)} is {quoted(cells[row])}, {fault}"
            )
