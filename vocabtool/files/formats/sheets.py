"""Cells as a file holds them, before anyone has looked for a header; and cells to be written as a workbook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from vocabtool.native.arrays import I64, U8, Strings


@dataclass(frozen=True)
class Grid:
    """A workbook's sheet, without its empty rows."""

    name: str
    hidden: bool
    columns: list[Strings]  # from column A, all of one length
    kinds: list[U8 | None]  # for each column that is not all text, a `Kind` per row
    rows: I64  # each row's number, from 1


@dataclass(frozen=True)
class Sheet:
    """A sheet to write. Column names are the header; numbers become number cells, and all else text cells."""

    name: str
    table: pa.Table
    hidden: bool = False
    choices: Mapping[str, Sequence[str]] = field(
        default_factory=dict
    )  # a drop-down for each named column


class Oversized(Exception):
    """A workbook claims far more room than its content needs. The argument says how."""
