"""Writing a workbook. What its format cannot hold is refused before a byte is written."""

import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO

import numpy as np

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.files.cells import plain_text
from vocabtool.files.formats.detect import suffix
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.formats.workbooks import values
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
MOST_CELL_LENGTH = 32_767  # in UTF-16 units, so that an emoji counts twice
NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"  # XLSX has escapes for these


def write_workbook(file: IO[bytes], path: Path, sheets: Sequence[Sheet]) -> None:
    """Write ODS or XLSX, by the ending of `path`."""
    for sheet in sheets:
        table = sheet.table
        require_room(path, table.num_rows, table.num_columns)
        _require_writable(path, "the header", arrays.strings(table.column_names))
        for name, column in zip(table.column_names, table.columns, strict=True):
            if not values.is_numeric(column):
                _require_writable(path, f"column {quoted(name)}", plain_text(column))
    # odfpy and openpyxl are slow to load, so each waits until it is needed.
    if suffix(path) == ".ods":
        from vocabtool.files.formats.workbooks.write_ods import write
    else:
        from vocabtool.files.formats.workbooks.write_xlsx import write
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        write(archive, sheets)


def require_room(path: Path, rows: int, columns: int) -> None:
    """`rows` counts those under the header."""
    if rows >= MOST_ROWS:
        limit = f"{MOST_ROWS:,} rows, header included"
    elif columns > MOST_COLUMNS:
        limit = f"{MOST_COLUMNS:,} columns"
    else:
        return
    raise VocabtoolError(
        f"{path}: a spreadsheet holds at most {limit}. Write CSV or Parquet instead."
    )


def _require_writable(path: Path, place: str, cells: Strings) -> None:
    # A text has at least as many UTF-8 bytes as UTF-16 units, so few cells need a closer look.
    for row in np.flatnonzero(arrays.sizes(cells) > MOST_CELL_LENGTH).tolist():
        text = cells[row].as_py()
        if len(text.encode("utf-16-le")) > 2 * MOST_CELL_LENGTH:
            raise VocabtoolError(
                f"{path}: the cell {quoted(text, 30)} in {place} has over {MOST_CELL_LENGTH:,} "
                "characters, too many for a sheet. Write CSV instead."
            )
    if suffix(path) != ".ods":
        return
    unwritable = arrays.matches(cells, NOT_IN_XML)
    if unwritable.any():
        text = cells[int(unwritable.argmax())].as_py()
        raise VocabtoolError(
            f"{path}: the cell {quoted(text, 30)} in {place} has a control character, "
            "which ODS cannot hold. Write XLSX or CSV."
        )
