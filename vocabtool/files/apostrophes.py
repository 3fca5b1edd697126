"""Held and review sheets in CSV, which cannot mark a cell as text.

A cell that a spreadsheet would compute or convert gets an apostrophe in front, and loses it when
the sheet comes back. That happens in every format, since a CSV may be saved as a workbook. So in
every format, a cell that merely looks protected gets one more.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from vocabtool.files import output
from vocabtool.files.cells import plain_text
from vocabtool.files.formats.detect import Format, PathLike, named_format
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.tables import Table
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings

OUR_HEADERS = {"vocabtool reason", "vocabtool decision"}  # of a held sheet, and of a review sheet

_MONTH = "(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_AT_RISK = "|".join(
    [
        r"\s*[=+\-@].*",  # a formula
        r"[\t\r].*",
        r"[\s$€£(.,]*\d[\d\s.,:/%$€£)+\-et]*([ap]m)?",  # 0815, 1.0570, 1e5, 1/2, 12:30
        rf"(\d+[ ./-]*{_MONTH}[ ./-]*\d*|{_MONTH}[ ./-]*\d[\d ,./-]*)",  # 1-Mar, SEPT2
        "true|false|wahr|falsch",
    ]
)
AT_RISK = rf"(?is)^'*({_AT_RISK})$"
SAFE_NUMBER = r"^'*(0|[1-9]\d{0,10})$"  # a spreadsheet writes it back as it was


def write_for_editors(path: PathLike, sheets: list[Sheet]) -> list[str]:
    """Write a held or review sheet, and any that go with it. Returns notes on copies kept."""
    return output.write_sheet(Path(path), *for_editors(path, sheets), for_people=True)


def for_editors(path: PathLike, sheets: list[Sheet]) -> list[Sheet]:
    """The sheets with the apostrophes that the format of `path` needs."""
    is_csv = named_format(Path(path)) in (Format.DELIMITED, Format.TEXT)
    protect = _protected if is_csv else _protected_lookalikes
    first, *others = sheets
    table = _with_texts(first.table, protect)
    first = replace(first, table=table, quote_all=is_csv and _may_split_into_formulas(table))
    return [first, *others]


def as_it_was(table: Table) -> Table:
    """A held or review sheet without our apostrophes. Any other table is left as it is."""
    if OUR_HEADERS.isdisjoint(table.header):
        return table
    header = _unprotected(arrays.strings(table.header)).to_pylist()
    return replace(table, header=header, columns=[_unprotected(cells) for cells in table.columns])


def _with_texts(table: pa.Table, change: Callable[[Strings], Strings]) -> pa.Table:
    columns = []
    for column in table.columns:
        is_text = column.type in (arrays.TEXT, "string")
        columns.append(change(plain_text(column)) if is_text else column)
    names = change(arrays.strings(table.column_names)).to_pylist()
    return pa.Table.from_arrays(columns, names)


def _may_split_into_formulas(table: pa.Table) -> bool:
    """A spreadsheet may take any of these for a separator, unless it stands in quotes."""
    columns = [arrays.strings(table.column_names), *map(plain_text, table.columns)]
    return any(arrays.matches(cells, r"[,;\t]\s*[=+\-@]").any() for cells in columns)


def _is_at_risk(cells: Strings) -> arrays.Bools:
    """With or without apostrophes in front."""
    return arrays.matches(cells, AT_RISK) & ~arrays.matches(cells, SAFE_NUMBER)


def _looks_protected(cells: Strings) -> arrays.Bools:
    return _is_at_risk(cells) & arrays.matches(cells, "^'")


def _protected(cells: Strings) -> Strings:
    return arrays.patch(cells, _is_at_risk(cells), lambda cell: f"'{cell}")


def _protected_lookalikes(cells: Strings) -> Strings:
    return arrays.patch(cells, _looks_protected(cells), lambda cell: f"'{cell}")


def _unprotected(cells: Strings) -> Strings:
    return arrays.patch(cells, _looks_protected(cells), lambda cell: cell[1:])
