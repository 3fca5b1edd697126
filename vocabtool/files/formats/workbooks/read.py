"""Reading a workbook. calamine reads the cells, after the XML has been vetted for it."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import IO

import numpy as np

from vocabtool.errors import VocabtoolError
from vocabtool.files.cells import as_text
from vocabtool.files.formats.detect import ZIP, open_bytes
from vocabtool.files.formats.sheets import Grid
from vocabtool.files.formats.workbooks import bounds, vet_ods, vet_xlsx, zeros
from vocabtool.files.formats.workbooks.zeros import MarkedCell

# What unpacking and vetting raise for a broken file.
SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    RuntimeError,
    OverflowError,
)

# calamine reports these as an unknown format.
_ENCRYPTED = re.compile(
    re.escape("EncryptedPackage".encode("utf-16-le"))  # the stream that holds a locked XLSX
    + rb"|\x09\x08\x10\x00\x00\x06\x05\x00.{12}"  # or the first record of an XLS,
    + rb"(?:\x86\x00\x00\x00)?\x2f\x00",  # followed by FilePass
    re.DOTALL,
)


def read_workbook(path: Path) -> list[Grid]:
    """Every worksheet, hidden ones too."""
    with open_bytes(path) as file:
        data = file.read(bounds.MOST_FILE_BYTES + 1)
    try:
        bounds.require_modest_file(len(data))
        if data.startswith(ZIP):
            return _read_grids(_vetted(data, path), path, [])
        return _read_compound_file(data, path)
    except bounds.Oversized as error:
        raise VocabtoolError(
            f"{path}: the workbook is past the size limit: {error}. "
            "Delete stray cells (Ctrl+End finds the last one), or save the sheet as CSV."
        ) from None
    except VocabtoolError:  # a ValueError that knows its cause
        raise
    except SIGNS_OF_DAMAGE as error:
        raise _damaged(path) from error


def _read_compound_file(data: bytes, path: Path) -> list[Grid]:
    """XLS, which has no XML to vet."""
    try:
        return _read_grids(io.BytesIO(data), path, _marked_cells(data))
    except VocabtoolError:
        if _ENCRYPTED.search(data):
            raise _protected(path) from None
        raise


def _marked_cells(xls: bytes) -> list[MarkedCell]:
    try:
        return list(zeros.marked_xls_cells(xls))
    except Exception:  # xlrd raises all kinds. Whether the file is damaged is for calamine to say.
        return []


def _vetted(data: bytes, path: Path) -> IO[bytes]:
    """The workbook's XML alone, checked and mended, in a new archive."""
    parts = _xml_parts(data)
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise _protected(path)
    if b"spreadsheet" in parts.get("mimetype", b""):
        vet_ods.vet(parts)
    elif any(name.lower().endswith("workbook.xml") for name in parts):
        vet_xlsx.vet(parts)
    elif any(name.lower().endswith("workbook.bin") for name in parts):
        raise VocabtoolError(
            f"{path}: the file is a binary workbook (XLSB), which is not read. "
            "Open it in a spreadsheet and save it as XLSX or ODS."
        )
    else:
        raise VocabtoolError(
            f"{path}: the file is a document or a ZIP archive, not an ODS or XLSX workbook."
        )
    vetted = io.BytesIO()
    with zipfile.ZipFile(vetted, "w") as archive:
        for name in list(parts):
            archive.writestr(name, parts.pop(name))  # popped, so that it is in memory only once
    vetted.seek(0)
    return vetted


def _xml_parts(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [
            member
            for member in archive.infolist()
            if member.filename.lower().endswith((".xml", ".rels", "mimetype", "workbook.bin"))
        ]
        xml_bytes = sum(member.file_size for member in members)
        bounds.require_modest_xml(xml_bytes, file_bytes=len(data))
        # Reading by the declared size keeps an archive that lies about it from unpacking further.
        return {
            member.filename: archive.open(member).read(member.file_size + 1) for member in members
        }


def _read_grids(file: IO[bytes], path: Path, marked: list[MarkedCell]) -> list[Grid]:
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
                for name, row, column, text in marked:
                    if name == sheet.name:
                        rows[row][column] = text
                hidden = sheet.visible != calamine.SheetVisibleEnum.Visible
                grids.append(_grid(sheet.name, hidden, rows))
    except calamine.PasswordError:
        raise _protected(path) from None
    except (calamine.CalamineError, OSError) as error:
        raise _damaged(path) from error
    except BaseException as error:
        if type(error).__name__ == "PanicException":  # Rust's, whose class cannot be imported
            raise _damaged(path) from error
        raise
    return grids


def _grid(name: str, hidden: bool, rows: Sequence[Sequence[object]]) -> Grid:
    filled = [index for index, row in enumerate(rows) if row.count("") < len(row)]
    while len(filled) > 1 and filled[-1] > filled[-2] + 1 and _is_spaces(rows[filled[-1]]):
        filled.pop()  # a stray cell below the table
    columns = zip(*(rows[index] for index in filled), strict=True)
    converted = [zeros.unmarked(*as_text(column)) for column in columns]
    return Grid(
        name=name,
        hidden=hidden,
        columns=[texts for texts, _ in converted],
        kinds=[kinds for _, kinds in converted],
        rows=np.array(filled, np.int64) + 1,
    )


def _is_spaces(cells: Sequence[object]) -> bool:
    return all(isinstance(cell, str) and not cell.strip() for cell in cells)


def _damaged(path: Path) -> VocabtoolError:
    return VocabtoolError(
        f"{path}: the workbook is damaged or incomplete. Open it and save it again, or use a copy."
    )


def _protected(path: Path) -> VocabtoolError:
    return VocabtoolError(
        f"{path}: the workbook is protected by a password. Save a copy without one."
    )
