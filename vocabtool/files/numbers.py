"""A table of numbers, with or without a header."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError, listed, quoted
from vocabtool.files import headers
from vocabtool.files.corpus_tables import TEXT_HEADERS
from vocabtool.files.formats.delimited import ONE_COLUMN, DelimitedFile
from vocabtool.files.formats.detect import Format, true_format
from vocabtool.files.tables import Table, choose_sheets, from_delimited, read_tables
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, Strings

NUMBER = r"^\s*[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*$"


@dataclass(frozen=True)
class Numbers:
    names: list[str]
    values: F64  # a row for each sample
    labels: Strings | None
    notes: list[str]


def number_table(path: Path, sheet: str | None, encoding: str | None) -> Table | None:
    """None if the file holds texts."""
    kind = true_format(path)
    if kind in (Format.TEXT, Format.DELIMITED):
        file = DelimitedFile(path, TEXT_HEADERS, encoding)
        if file.header_found or (kind is Format.TEXT and not _is_mostly_numbers(file)):
            return None
        table = from_delimited(file)
        return (
            _split_at_spaces(table)
            if file.separator == ONE_COLUMN and _is_mostly_numbers(file)
            else table
        )
    if kind not in (Format.WORKBOOK, Format.PARQUET):
        return None
    tables = [
        table
        for table in choose_sheets(read_tables(path, TEXT_HEADERS), sheet)
        if table.columns and (sheet or not table.hidden)
    ]
    if len(tables) != 1 or any(headers.named(name, tables[0].header) for name in TEXT_HEADERS):
        return None
    return tables[0]


def _is_mostly_numbers(file: DelimitedFile) -> bool:
    cells = [part for _, row in file.head[-10:] for cell in row for part in cell.split()]
    return bool(cells) and arrays.matches(arrays.strings(cells), NUMBER).mean() >= 0.6


def _split_at_spaces(table: Table) -> Table:
    rows = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(table.columns[0]))
    widths = arrays.to_numpy(pc.list_value_length(rows))
    for row in np.flatnonzero(widths != widths[-1])[:1]:
        raise VocabtoolError(
            f"{table.place}, row {table.rows[row]:,}: it has {widths[row]} cells, and the last row {widths[-1]}."
        )
    columns = [
        arrays.pick(rows.flatten(), np.arange(index, widths.sum(), widths[0]))
        for index in range(widths[0])
    ]
    header = [column[0].as_py() for column in columns]
    return replace(
        table,
        header=header,
        columns=[column[1:] for column in columns],
        rows=table.rows[1:],
        overlong=None,
    )


def as_numbers(table: Table, label: str | None) -> Numbers:
    if table.overlong is not None and table.overlong.any():
        raise VocabtoolError(
            f"{table.place}, row {table.rows[table.overlong.argmax()]:,}: it has more cells than the first row."
        )
    are_numbers = [arrays.matches(cells, NUMBER) for cells in table.columns]
    numeric = [
        index
        for index, found in enumerate(are_numbers)
        if 2 * found.sum() > arrays.filled(table.columns[index]).sum()
    ]
    notes, header = [], arrays.strings(table.header[index] for index in numeric)
    if (
        numeric
        and arrays.matches(header, NUMBER).all()
        and not headers.counts_up(header.to_pylist())
        and not table.counts_blanks
    ):
        columns = [
            arrays.concat([arrays.strings([first]), cells])
            for first, cells in zip(table.header, table.columns, strict=True)
        ]
        names = [
            f"column {index + 1}" * (index in numeric or bool(first.strip()))
            for index, first in enumerate(table.header)
        ]
        table = replace(
            table, header=names, columns=columns, rows=np.r_[table.rows[:1] - 1, table.rows]
        )
        notes.append("The table has no header, so its first row is a sample.")
    positions = table.names()
    labels = (
        table.columns[
            positions.pop(headers.choose(label, positions, table.place, "column", "label"))
        ]
        if label
        else None
    )
    is_index = not table.header[0].strip() and len(positions) > 1
    features = {
        name: index
        for name, index in positions.items()
        if index in numeric and not (is_index and index == 0)
    }
    if not features:
        raise VocabtoolError(
            f"{table.place}: no column holds numbers. To cluster texts, name their column with --column."
        )
    if others := [name for name in positions if name not in features]:
        notes.append(f"Left out, as not being measurements: {listed(others)}.")
    values = np.column_stack(
        [_parsed(table, name, table.columns[index]) for name, index in features.items()]
    )
    return Numbers(list(features), values, labels, notes)


def _parsed(table: Table, name: str, cells: Strings) -> F64:
    def refuse(row: int, cause: str) -> VocabtoolError:
        return VocabtoolError(
            f"{table.place}, row {table.rows[row]:,}: {quoted(name)} is {quoted(cells[row].as_py())}, {cause}"
        )

    if not (sound := arrays.matches(cells, NUMBER)).all():
        raise refuse(int(sound.argmin()), "not a number. Fill it in, or delete the row.")
    commas = arrays.holds_byte(cells, b",")
    if commas.any() and (
        arrays.holds_byte(cells, b".").any()
        or (arrays.matches(cells, r"[1-9]\d*,\d{3}\s*$")[commas].all() and not commas.all())
    ):
        raise refuse(
            int(commas.argmax()),
            "and its comma could mark decimals or thousands. Write it without one.",
        )
    values = arrays.to_numpy(
        pc.replace_substring(pc.utf8_trim(pc.utf8_trim_whitespace(cells), "+"), ",", ".").cast(
            pa.float64()
        )
    )
    if (np.abs(values) > 1e30).any():
        raise refuse(int(np.abs(values).argmax()), "and the limit is 1e30. Scale the column.")
    return values
