"""A workbook's cells: a `Grid` is what was read, and a `Sheet` is what is to be written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from vocabtool.native.arrays import I64, U8, Strings


@dataclass(frozen=True)
class Grid:
    """A sheet as its file holds it, less the empty rows. Nobody has looked for a header yet."""

    name: str
    hidden: bool
    columns: list[Strings]  # from column A, all of one length
    kinds: list[U8 | None]  # for each column that is not all text, a `Kind` per row
    rows: I64  # each row's number, from 1


@dataclass(frozen=True)
class Sheet:
    """A sheet to write, with the column names as its header.

    Numbers become number cells, and all else becomes text cells. Each column that is named in
    `choices` gets a drop-down. Each that is named in `notes` gets a comment on its header, which
    only a workbook can hold.
    """

    name: str
    table: pa.Table
    hidden: bool = False
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    notes: Mapping[str, str] = field(default_factory=dict)
    quote_all: bool = False  # as CSV
