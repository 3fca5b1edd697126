"""Workbooks in and out. calamine reads the cells, after `ods` or `xlsx` has vetted the XML."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import IO

import numpy as np

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.files.cells import as_text, plain_text
from vocabtool.files.formats import ods, xlsx
from vocabtool.files.formats.detect import ZIP, open_bytes, suffix
from vocabtool.files.formats.sheets import Grid, Oversized, Sheet
from vocabtool.native import arrays

MOST_ROWS, MOST_COLUMNS, MOST_CELL_LENGTH = 1_048_576, 16_384, 32_767
MOST_FILE_BYTES = 300 << 20
MOST_XML_BYTES = 2 << 30
FREE_XML_BYTES, MOST_PACKING = (
    150 << 20,
    100,
)  # real workbooks unpack to at most about 50 times their size


def read_workbook(path: Path) -> list[Grid]:
    with open_bytes(path) as file:
        data = file.read(MOST_FILE_BYTES + 1)
    try:
        if len(data) > MOST_FILE_BYTES:
            raise Oversized("it is larger than 300 MB")
        return _read_grids(_vetted(data, path) if data.startswith(ZIP) else io.BytesIO(data), path)
    except Oversized as error:
        raise VocabtoolError(
            f"{path}: the workbook is past the size limit: {error}. "
            "Delete stray cells (Ctrl+End finds the last one), or save the sheet as CSV."
        ) from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        ValueError,
        RuntimeError,
        OverflowError,
    ) as error:
        raise _damaged(path) from error


def _damaged(path: Path) -> VocabtoolError:
    return VocabtoolError(
        f"{path}: the workbook is damaged or incomplete. Open it and save it again, or use a copy."
    )


def _protected(path: Path) -> VocabtoolError:
    return VocabtoolError(
        f"{path}: the workbook is protected by a password. Save a copy without one."
    )


def _vetted(data: bytes, path: Path) -> IO[bytes]:
    """The workbook's XML alone, checked and mended, in a new archive."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [
            part
            for part in archive.infolist()
            if part.filename.lower().endswith((".xml", ".rels", "mimetype"))
        ]
        size = sum(member.file_size for member in members)
        if size > min(MOST_XML_BYTES, max(FREE_XML_BYTES, MOST_PACKING * len(data))):
            raise Oversized(f"it unpacks to {size >> 20:,} MB")
        # Reading by the declared size keeps an archive that lies about it from unpacking further.
        parts = {
            member.filename: archive.open(member).read(member.file_size + 1) for member in members
        }
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise _protected(path)
    if b"spreadsheet" in parts.get("mimetype", b""):
        ods.vet(parts)
    elif any(name.lower().endswith("workbook.xml") for name in parts):
        xlsx.vet(parts)
    else:
        raise VocabtoolError(
            f"{path}: the file is a document or a ZIP archive, not an ODS or XLSX workbook."
        )
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w") as archive:
        for name in list(parts):
            archive.writestr(name, parts.pop(name))
    result.seek(0)
    return result


def _read_grids(file: IO[bytes], path: Path) -> list[Grid]:
    import python_calamine as calamine

    grids = []
    try:
        with file, calamine.CalamineWorkbook.from_filelike(file) as workbook:
            file.close()  # calamine has its own copy
            for index, sheet in enumerate(workbook.sheets_metadata):
                if sheet.typ != calamine.SheetTypeEnum.WorkSheet:
                    continue
                cells = workbook.get_sheet_by_index(index, load_merged_cells=False)
                rows = cells.to_python(skip_empty_area=False, preserve_errors=True)
                grids.append(
                    _grid(sheet.name, sheet.visible != calamine.SheetVisibleEnum.Visible, rows)
                )
    except calamine.PasswordError:
        raise _protected(path) from None
    except BaseException as error:
        if (
            isinstance(error, calamine.CalamineError | OSError)
            or type(error).__name__ == "PanicException"
        ):
            raise _damaged(path) from error
        raise
    return grids


def _grid(name: str, hidden: bool, rows: Sequence[Sequence[object]]) -> Grid:
    at = [index for index, row in enumerate(rows) if row.count("") < len(row)]
    converted = [as_text(column) for column in zip(*(rows[index] for index in at), strict=True)]
    columns, kinds = [text for text, _ in converted], [kind for _, kind in converted]
    return Grid(name, hidden, columns, kinds, np.array(at, np.int64) + 1)


def write_workbook(file: IO[bytes], path: Path, sheets: Sequence[Sheet]) -> None:
    """Write ODS or XLSX, by the ending of `path`. What the format cannot hold is refused before a byte is written."""
    for sheet in sheets:
        require_room(path, sheet.table.num_rows, sheet.table.num_columns)
        for name, column in zip(sheet.table.column_names, sheet.table.columns, strict=True):
            if column.type in (arrays.TEXT, "string"):
                _require_writable(path, name, plain_text(column))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        (ods if suffix(path) == ".ods" else xlsx).write(archive, sheets)


def require_room(path: Path, rows: int, columns: int) -> None:
    if rows >= MOST_ROWS or columns > MOST_COLUMNS:
        limit = (
            f"{MOST_ROWS:,} rows, header included"
            if rows >= MOST_ROWS
            else f"{MOST_COLUMNS:,} columns"
        )
        raise VocabtoolError(
            f"{path}: a spreadsheet holds at most {limit}. Write CSV or Parquet instead."
        )


def _require_writable(path: Path, name: str, cells: arrays.Strings) -> None:
    def refuse(row: int, cause: str) -> VocabtoolError:
        return VocabtoolError(
            f"{path}: the cell {quoted(cells[row].as_py(), 30)} in column {quoted(name)} {cause}"
        )

    for row in np.flatnonzero(arrays.sizes(cells) > MOST_CELL_LENGTH).tolist():
        if len(cells[row].as_py().encode("utf-16-le")) > 2 * MOST_CELL_LENGTH:
            raise refuse(
                row,
                f"has over {MOST_CELL_LENGTH:,} characters, too many for a sheet. Write CSV instead.",
            )
    if suffix(path) == ".ods" and (illegal := arrays.matches(cells, ods.UNWRITABLE)).any():
        raise refuse(
            int(illegal.argmax()),
            "has a control character, which ODS cannot hold. Write XLSX or CSV.",
        )
