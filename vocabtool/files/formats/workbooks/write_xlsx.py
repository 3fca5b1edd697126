"""Writing XLSX. openpyxl builds the workbook down to its header rows; `body` says why."""

import io
import re
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import IO
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.styles.numbers import FORMAT_TEXT
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.formats.workbooks import body, values
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings

HEADER_FONT = Font(name="Calibri", size=11, bold=True)
NO_TIME = datetime(1980, 1, 1)  # as in the archive, so that the same table gives the same bytes

# XLSX spells a control character as _x0002_, so a text that looks like that needs an escape too.
_CONTROL = "[\x00-\x08\x0b-\x1f\ufffe\uffff]"
_NEEDS_ESCAPE = f"{_CONTROL}|_x[0-9A-Fa-f]{{4}}_"
_TO_ESCAPE = re.compile(f"{_CONTROL}|_(?=x[0-9A-Fa-f]{{4}})")


def write(archive: ZipFile, sheets: Sequence[Sheet]) -> None:
    workbook = _workbook(sheets)
    codes = [code for sheet in sheets for code in values.format_codes(sheet)]
    formats = {code: _style_number(workbook.worksheets[0], code) for code in codes}
    without_bodies = io.BytesIO()
    with ZipFile(without_bodies, "w") as built:
        ExcelWriter(workbook, built).save()  # Workbook.save would put in the time
    worksheets = {worksheet.path.lstrip("/"): worksheet for worksheet in workbook}
    sheets_by_part = dict(zip(worksheets, sheets, strict=True))
    with ZipFile(without_bodies) as built:
        for name in built.namelist():
            with archive.open(name, "w") as part:
                if name in worksheets:
                    sheet = sheets_by_part[name]
                    _write_with_body(part, built.read(name), worksheets[name], sheet, formats)
                else:
                    part.write(built.read(name))


def _workbook(sheets: Sequence[Sheet]) -> Workbook:
    workbook = Workbook()
    workbook.remove(workbook.active)
    workbook.properties.created = NO_TIME
    workbook.properties.modified = NO_TIME
    workbook.properties.creator = "vocabtool"
    # Asking for a calculation would make `vet_xlsx` doubt the formulas that an editor adds.
    workbook.calculation.fullCalcOnLoad = None
    for sheet in sheets:
        worksheet = workbook.create_sheet(sheet.name)
        worksheet.sheet_state = "hidden" if sheet.hidden else "visible"
        worksheet.freeze_panes = "A2"
        worksheet.auto_filter.ref = _area(sheet)  # openpyxl adds the name _FilterDatabase for it
        _add_header(worksheet, sheet)
        _format_columns(worksheet, sheet)
        _add_drop_downs(worksheet, sheet)
    return workbook


def _area(sheet: Sheet) -> str:
    return f"A1:{get_column_letter(sheet.table.num_columns)}{sheet.table.num_rows + 1}"


def _add_header(worksheet: Worksheet, sheet: Sheet) -> None:
    for number, name in enumerate(sheet.table.column_names, 1):
        cell = worksheet.cell(row=1, column=number, value=_hex_escaped(name))
        cell.data_type = "s"  # openpyxl takes =Summe for a formula, and #N/A for an error
        cell.number_format = FORMAT_TEXT
        cell.font = HEADER_FONT
        if name in sheet.notes:
            note = sheet.notes[name]
            height = body.note_height(note)
            cell.comment = Comment(note, "vocabtool", height=height, width=body.NOTE_WIDTH)


def _format_columns(worksheet: Worksheet, sheet: Sheet) -> None:
    for index, width in enumerate(body.widths(sheet)):
        column = worksheet.column_dimensions[get_column_letter(index + 1)]
        column.width = width
        if not values.is_numeric(sheet.table.column(index)):
            column.number_format = FORMAT_TEXT  # so that what an editor types stays text too


def _add_drop_downs(worksheet: Worksheet, sheet: Sheet) -> None:
    last_row = max(sheet.table.num_rows + 1, body.FIRST_ROW)
    for name, choices in sheet.choices.items():
        letters = get_column_letter(sheet.table.column_names.index(name) + 1)
        drop_down = DataValidation(
            type="list",
            formula1='"' + ",".join(choices) + '"',
            sqref=f"{letters}{body.FIRST_ROW}:{letters}{last_row}",
            allow_blank=True,
            showErrorMessage=True,
        )
        worksheet.add_data_validation(drop_down)


def _write_with_body(
    part: IO[bytes], xml: bytes, worksheet: Worksheet, sheet: Sheet, formats: dict[str, int]
) -> None:
    # openpyxl has seen one row, and some readers stop where the dimension ends.
    dimension = f'<dimension ref="{_area(sheet)}"'.encode()
    xml = re.sub(rb'<dimension ref="[^"]*"', dimension, xml, count=1)
    # It also lets readers drop a header that is all white space.
    xml = xml.replace(b"<t>", b'<t xml:space="preserve">')
    styles = {letters: column.style_id for letters, column in worksheet.column_dimensions.items()}
    end_of_header = xml.index(b"</sheetData>")
    part.write(xml[:end_of_header])
    part.writelines(body.rendered(sheet, partial(_rows_xml, styles=styles, formats=formats)))
    part.write(xml[end_of_header:])


def _style_number(worksheet: Worksheet, code: str) -> int:
    """Asking a cell for it adds the style to the workbook."""
    cell = Cell(worksheet)
    cell.number_format = code
    return int(cell.style_id)


def _rows_xml(
    batch: pa.Table, first_row: int, styles: dict[str, int], formats: dict[str, int]
) -> Strings:
    """The numbers of the styles are in `styles` by column, in order, and in `formats` by code."""
    row_numbers = arrays.to_arrow(np.arange(batch.num_rows) + first_row).cast(arrays.TEXT)
    columns_xml = []
    for column, (letters, style) in zip(batch.columns, styles.items(), strict=True):
        classified = values.classified(column)
        texts = classified.texts
        is_number = classified.is_number
        before_text = f'" s="{style}" t="inlineStr"><is><t xml:space="preserve">'
        rest = arrays.join([before_text, _text_xml(texts), "</t></is></c>"])
        if is_number.any():
            rest = arrays.choose(is_number, arrays.join(['"><v>', texts, "</v></c>"]), rest)
        rest = values.with_formatted(rest, classified, partial(_formatted_xml, formats=formats))
        cells = arrays.join([f'<c r="{letters}', row_numbers, rest])
        columns_xml.append(arrays.choose(arrays.filled(texts), cells, ""))
    return arrays.join(['<row r="', row_numbers, '">', *columns_xml, "</row>"])


def _formatted_xml(text: str, cell: values.Formatted, formats: dict[str, int]) -> str:
    """What follows the cell's place."""
    if isinstance(cell.value, bool):
        return f'" t="b"><v>{cell.value:d}</v></c>'
    number = cell.value if isinstance(cell.value, float) else to_excel(cell.value)
    return f'" s="{formats[cell.code]}"><v>{number}</v></c>'


def _text_xml(texts: Strings) -> Strings:
    return arrays.patch(body.escaped(texts), arrays.matches(texts, _NEEDS_ESCAPE), _hex_escaped)


def _hex_escaped(text: str) -> str:
    if not re.search(_NEEDS_ESCAPE, text):
        return text
    return _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
