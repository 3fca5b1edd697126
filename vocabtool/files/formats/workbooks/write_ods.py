"""Writing ODS. odfpy builds the document down to its header rows; `body` says why."""

import datetime
import io
import re
import threading
from collections.abc import Sequence
from functools import partial
from html import escape
from typing import IO
from zipfile import ZipFile, ZipInfo

import pyarrow as pa
from odf import config, number, office, style, table, text
from odf.element import Element, Text
from odf.namespaces import nsdict
from odf.opendocument import OpenDocument, OpenDocumentSpreadsheet

from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.formats.workbooks import body, values
from vocabtool.files.headers import column_letters
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings

CM_PER_CHARACTER = 0.19
PIXELS_PER_INCH = 96
FROZEN_HEADER = [  # a view's settings: name, type and value
    ("VerticalSplitMode", "short", "2"),  # frozen,
    ("VerticalSplitPosition", "int", "1"),  # under one row,
    ("ActiveSplitRange", "short", "2"),  # with the cursor in the lower part,
    ("PositionBottom", "int", "1"),  # which starts at the second row
]
_DAY = [number.Year, "-", number.Month, "-", number.Day]
_CLOCK = [number.Hours, ":", number.Minutes, ":", number.Seconds]
DATE_PARTS = {
    values.DATE: _DAY,
    values.DATE_AND_TIME: [*_DAY, " ", *_CLOCK],
    values.TIME: _CLOCK,
    values.DURATION: _CLOCK,
}

# odfpy keeps one list of namespaces for the whole process, adds to it with each element that it
# makes or loads, and declares them all in each file. So we build one document at a time, and
# replace those declarations.
_ONE_AT_A_TIME = threading.Lock()
_DECLARATIONS = re.compile(rb'( xmlns:\S+="[^"]*")+')
_PREFIXES = [
    "config",
    "fo",
    "meta",
    "number",
    "of",
    "office",
    "ooo",
    "style",
    "svg",
    "table",
    "text",
]
_DOCUMENT_DECLARATIONS = "".join(
    f' xmlns:{prefix}="{uri}"' for uri, prefix in list(nsdict.items()) if prefix in _PREFIXES
).encode()
_MANIFEST_DECLARATIONS = (
    b' xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0"'
    b' manifest:version="1.2"'  # which the standard demands, and odfpy leaves out
)


def write(archive: ZipFile, sheets: Sequence[Sheet]) -> None:
    without_bodies = io.BytesIO()
    with _ONE_AT_A_TIME:
        _document(sheets).save(without_bodies)
    with ZipFile(without_bodies) as built:
        parts = {name: built.read(name) for name in built.namelist()}
    archive.writestr(ZipInfo("mimetype"), parts.pop("mimetype"))  # it must be first, and not packed
    for name, xml in parts.items():
        is_manifest = name == "META-INF/manifest.xml"
        declarations = _MANIFEST_DECLARATIONS if is_manifest else _DOCUMENT_DECLARATIONS
        xml = _DECLARATIONS.sub(declarations, xml, count=1)
        with archive.open(name, "w") as part:
            if name == "content.xml":
                _write_with_bodies(part, xml, sheets)
            else:
                part.write(xml)


def _document(sheets: Sequence[Sheet]) -> OpenDocument:
    """In odfpy, `parent=` appends the new element to another."""
    document = OpenDocumentSpreadsheet()
    _add_styles(document)
    for code in sorted({code for sheet in sheets for code in values.format_codes(sheet)}):
        _add_format(document, code)
    _freeze_headers(document, sheets)
    _add_drop_downs(document, sheets)
    for sheet in sheets:
        _add_table(document, sheet)
    _add_filters(document, sheets)
    return document


def _add_styles(document: OpenDocument) -> None:
    styles = document.automaticstyles
    layout = style.PageLayout(name="page", parent=styles)
    style.PageLayoutProperties(writingmode="lr-tb", parent=layout)
    page = style.MasterPage(name="Default", pagelayoutname=layout, parent=document.masterstyles)
    # Left unsaid, LibreOffice saves them as shown but without a size, and then prints blank pages.
    style.Header(display="false", parent=page)
    style.Footer(display="false", parent=page)
    for name, display in [("shown", "true"), ("hidden", "false")]:
        sheet_style = style.Style(name=name, family="table", masterpagename=page, parent=styles)
        style.TableProperties(display=display, parent=sheet_style)

    as_text = number.TextStyle(name="as-text", parent=styles)  # what an editor types stays text
    number.TextContent(parent=as_text)
    style.Style(name="number", family="table-cell", parent=document.styles)
    style.Style(name="text", family="table-cell", datastylename=as_text, parent=styles)
    header = style.Style(name="header", family="table-cell", datastylename=as_text, parent=styles)
    style.TextProperties(fontweight="bold", parent=header)

    for width in range(body.NARROWEST, body.WIDEST + 1):  # odfpy writes only those in use
        column = style.Style(name=f"width{width}", family="table-column", parent=styles)
        style.TableColumnProperties(columnwidth=f"{width * CM_PER_CHARACTER:.2f}cm", parent=column)


def _style_name(code: str) -> str:
    return f"format-{code.encode().hex()}"


def _add_format(document: OpenDocument, code: str) -> None:
    """As a common style, since odfpy drops an automatic one that it does not see in use."""
    name = _style_name(code)
    place = {"name": f"{name}-data", "parent": document.styles}
    if code == values.TRUTH:
        data_style = number.BooleanStyle(**place)
        number.Boolean(parent=data_style)
    elif code.startswith("0"):
        whole, _, decimals = code.partition(".")
        data_style = number.NumberStyle(**place)
        number.Number(minintegerdigits=len(whole), decimalplaces=len(decimals), parent=data_style)
    else:
        if code.startswith(values.DATE):
            data_style = number.DateStyle(**place)
        else:
            wraps_at_midnight = str(code == values.TIME).lower()
            data_style = number.TimeStyle(truncateonoverflow=wraps_at_midnight, **place)
        for part in DATE_PARTS[code]:
            if isinstance(part, str):
                number.Text(text=part, parent=data_style)
            else:
                part(style="long", parent=data_style)
    style.Style(name=name, family="table-cell", datastylename=data_style, parent=document.styles)


def _freeze_headers(document: OpenDocument, sheets: Sequence[Sheet]) -> None:
    settings = config.ConfigItemSet(name="ooo:view-settings", parent=document.settings)
    views = config.ConfigItemMapIndexed(name="Views", parent=settings)
    view = config.ConfigItemMapEntry(parent=views)
    config.ConfigItem(name="ViewId", type="string", text="view1", parent=view)
    tables = config.ConfigItemMapNamed(name="Tables", parent=view)
    for sheet in sheets:
        entry = config.ConfigItemMapEntry(name=sheet.name, parent=tables)
        for name, kind, value in FROZEN_HEADER:
            config.ConfigItem(name=name, type=kind, text=value, parent=entry)


def _add_drop_downs(document: OpenDocument, sheets: Sequence[Sheet]) -> None:
    """A cell asks for a drop-down by the name of its column."""
    columns = {name: choices for sheet in sheets for name, choices in sheet.choices.items()}
    if not columns:
        return
    drop_downs = table.ContentValidations(parent=document.spreadsheet)
    for name, choices in columns.items():
        listed = ";".join(f'"{choice}"' for choice in choices)
        drop_down = table.ContentValidation(
            name=name,
            condition=f"of:cell-content-is-in-list({listed})",
            allowemptycell="true",
            displaylist="unsorted",
            parent=drop_downs,
        )
        table.ErrorMessage(messagetype="stop", display="true", parent=drop_down)


def _add_table(document: OpenDocument, sheet: Sheet) -> None:
    visibility = "hidden" if sheet.hidden else "shown"
    element = table.Table(name=sheet.name, stylename=visibility, parent=document.spreadsheet)
    widths = body.widths(sheet)
    for column, width in zip(sheet.table.columns, widths, strict=True):
        table.TableColumn(
            stylename=f"width{width}",
            defaultcellstylename="number" if values.is_numeric(column) else "text",
            parent=element,
        )
    header = table.TableRow(parent=element)
    names = sheet.table.column_names
    for name, xml in zip(names, _text_xml(arrays.strings(names)).to_pylist(), strict=True):
        cell = table.TableCell(valuetype="string", stylename="header", parent=header)
        if name in sheet.notes:  # it has to come before the cell's text
            _add_note(cell, sheet.notes[name], left=sum(widths[: names.index(name)]))
        text.P(parent=cell).appendChild(_ReadyXml(xml))


def _add_note(cell: Element, note: str, left: int) -> None:
    """`left` is where the cell starts, in characters."""
    box = office.Annotation(
        x=f"{left * CM_PER_CHARACTER + 1:.2f}cm",  # without a place, LibreOffice ignores the size
        y="1cm",
        width=f"{body.NOTE_WIDTH / PIXELS_PER_INCH:.2f}in",
        height=f"{body.note_height(note) / PIXELS_PER_INCH:.2f}in",
        parent=cell,
    )
    for line in note.splitlines():
        text.P(text=line, parent=box)


class _ReadyXml(Text):  # type: ignore[misc]
    """Text that is XML already. odfpy's own would lose white space and some control characters."""

    def toXml(self, level: int, file: IO[str]) -> None:
        file.write(self.data)


def _add_filters(document: OpenDocument, sheets: Sequence[Sheet]) -> None:
    filters = table.DatabaseRanges(parent=document.spreadsheet)
    for index, sheet in enumerate(sheets):
        corner = f"{column_letters(sheet.table.num_columns - 1)}{sheet.table.num_rows + 1}"
        table.DatabaseRange(
            name=f"__Anonymous_Sheet_DB__{index}",  # LibreOffice's name for a sheet's own filter
            targetrangeaddress=f"'{sheet.name}'.A1:'{sheet.name}'.{corner}",
            displayfilterbuttons="true",
            parent=filters,
        )


def _write_with_bodies(part: IO[bytes], xml: bytes, sheets: Sequence[Sheet]) -> None:
    *up_to_headers, rest = re.split(rb"(?=</table:table>)", xml)
    for up_to_header, sheet in zip(up_to_headers, sheets, strict=True):
        part.write(up_to_header)
        part.writelines(body.rendered(sheet, partial(_rows_xml, sheet=sheet)))
    part.write(rest)


def _rows_xml(batch: pa.Table, first_row: int, sheet: Sheet) -> Strings:
    """ODS does not number its rows, so `first_row` plays no part."""
    columns_xml = []
    for name, column in zip(batch.column_names, batch.columns, strict=True):
        start = "<table:table-cell"
        if name in sheet.choices:
            start += f' table:content-validation-name="{escape(name)}"'
        classified = values.classified(column)
        texts = classified.texts
        is_number = classified.is_number
        before_text = f'{start} office:value-type="string"><text:p>'
        cells = arrays.join([before_text, _text_xml(texts), "</text:p></table:table-cell>"])
        if is_number.any():
            # In a column of text, the column's style would make text of a number that is edited.
            own_style = "" if values.is_numeric(column) else ' table:style-name="number"'
            before_number = f'{start}{own_style} office:value-type="float" office:value="'
            cells = arrays.choose(is_number, arrays.join([before_number, texts, '"/>']), cells)
        cells = values.with_formatted(cells, classified, _formatted_xml)
        columns_xml.append(arrays.choose(arrays.filled(texts), cells, f"{start}/>"))
    return arrays.join(["<table:table-row>", *columns_xml, "</table:table-row>"])


def _formatted_xml(shown: str, cell: values.Formatted) -> str:
    match cell.value:
        case bool():
            value = f'"boolean" office:boolean-value="{shown.lower()}"'
        case float():
            value = f'"float" office:value="{cell.value:.15g}"'
        case datetime.datetime():
            value = f'"date" office:date-value="{shown}"'
        case datetime.time():
            hours, minutes, seconds = shown.split(":")
            value = f'"time" office:time-value="PT{hours}H{minutes}M{seconds}S"'
        case datetime.timedelta():
            all_minutes, rest = divmod(cell.value.total_seconds(), 60)
            duration = f"PT{all_minutes // 60:02.0f}H{all_minutes % 60:02.0f}M{rest:09.6f}S"
            value = f'"time" office:time-value="{duration}"'
    return (
        f'<table:table-cell table:style-name="{_style_name(cell.code)}" office:value-type={value}>'
        f"<text:p>{shown}</text:p></table:table-cell>"
    )


def _text_xml(texts: Strings) -> Strings:
    would_collapse = arrays.matches(texts, r"[\t\r\n]|^ | $|  ")
    return arrays.patch(body.escaped(texts), would_collapse, _white_space_as_tags)


def _white_space_as_tags(xml: str) -> str:
    xml = xml.replace("\t", "<text:tab/>")
    xml = re.sub(r"\r\n?|\n", "</text:p><text:p>", xml)
    # A space counts as it is, unless it comes first, last, after a tag or after another space.
    return re.sub(r"(?<![^ >]) | $", "<text:s/>", xml)
