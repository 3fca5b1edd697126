"""Which cells are written as numbers, dates and truth values. All others are written as text."""

import datetime
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from vocabtool.files.cells import NUMBER_KINDS, WITH_KINDS, Kind, column_as_text, plain_text
from vocabtool.files.formats.sheets import Sheet
from vocabtool.native import arrays
from vocabtool.native.arrays import U8, Bools, Strings

DATE = "yyyy-mm-dd"
DATE_AND_TIME = "yyyy-mm-dd hh:mm:ss"
TIME = "hh:mm:ss"
DURATION = "[hh]:mm:ss"
TRUTH = "General"

FORMATTED_KINDS = [Kind.PADDED_NUMBER, Kind.DATE, Kind.BOOLEAN]
FIRST_DATE = "1900-03-01"  # before it, spreadsheets do not agree on the days
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?P<time>T[\d:.]+)?")  # without a time zone
_NO_NUMBER = r"^-?(nan|inf|\d{16,})$"  # a spreadsheet lacks these, or would round them


class Formatted(NamedTuple):
    """A value that needs a format to read as its text does."""

    value: float | bool | datetime.datetime | datetime.time | datetime.timedelta
    code: str  # as in XLSX: one of those above, or zeros such as 0.00


class Column(NamedTuple):
    texts: Strings
    kinds: U8

    @property
    def is_number(self) -> Bools:
        return np.isin(self.kinds, NUMBER_KINDS)

    def formatted(self) -> dict[int, tuple[str, Formatted]]:
        """By row, with its text."""
        rows = np.flatnonzero(np.isin(self.kinds, FORMATTED_KINDS))
        texts = arrays.pick(self.texts, rows).to_pylist()
        found = {}
        for row, text, kind in zip(rows.tolist(), texts, self.kinds[rows].tolist(), strict=True):
            cell = _formatted(text, kind)
            if cell:
                found[row] = (text, cell)
        return found


def is_numeric(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_integer(column.type) or pa.types.is_floating(column.type))


def _may_be_formatted(column: pa.ChunkedArray) -> bool:
    return bool(column.type in (WITH_KINDS, pa.bool_()) or pa.types.is_temporal(column.type))


def classified(column: pa.ChunkedArray) -> Column:
    if is_numeric(column):
        texts = plain_text(column)
        is_text = arrays.matches(texts, _NO_NUMBER)
        if is_text.any():  # NaN is a missing value
            texts = arrays.choose(arrays.equal(texts, "nan"), "", texts)
        return Column(texts, np.where(is_text, Kind.TEXT, Kind.FRACTION).astype(np.uint8))
    texts, kinds = column_as_text(column)
    if kinds is None:
        kinds = np.full(len(texts), Kind.TEXT, np.uint8)
    return Column(texts, kinds)


def format_codes(sheet: Sheet) -> list[str]:
    """Those that its cells need."""
    codes = set()
    for column in filter(_may_be_formatted, sheet.table.columns):
        codes |= {cell.code for _, cell in classified(column).formatted().values()}
    return sorted(codes)


def with_formatted(
    xml: Strings, column: Column, render: Callable[[str, Formatted], str]
) -> Strings:
    """Each row's XML, in which that of the formatted cells is replaced."""
    cells = column.formatted()
    rendered = arrays.strings(render(text, cell) for text, cell in cells.values())
    return arrays.replace(xml, np.array(list(cells), np.int64), rendered)


def _formatted(text: str, kind: int) -> Formatted | None:
    if kind == Kind.BOOLEAN:
        return Formatted(text == "TRUE", TRUTH)
    if kind == Kind.PADDED_NUMBER:
        whole, point, decimals = text.removeprefix("-").partition(".")
        zeros = "0" * len(whole) if whole.startswith("0") else "0"
        return Formatted(float(text), zeros + point + "0" * len(decimals))
    if re.fullmatch(r"PT[\d.]+S", text):
        return Formatted(datetime.timedelta(seconds=float(text[2:-1])), DURATION)
    if re.fullmatch(r"\d\d:[\d:.]+", text):
        return Formatted(datetime.time.fromisoformat(text), TIME)
    date = _DATE.fullmatch(text)
    if not date or text < FIRST_DATE:
        return None
    return Formatted(datetime.datetime.fromisoformat(text), DATE_AND_TIME if date["time"] else DATE)
