"""Excel's Office Open XML workbooks: vetting one for the reader, and writing one."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from functools import reduce
from html import escape

import numpy as np

from vocabtool.files.cells import UNSAVED
from vocabtool.files.formats import sheet_xml
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.headers import column_letters
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
RELATION = f"{SCHEMAS}/officeDocument/2006/relationships"
TEXT_STYLE, HEADER_STYLE = 1, 2
STYLES = (
    f'<styleSheet {MAIN}><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2">'
    '<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="3">'
    '<xf numFmtId="0" fontId="0" xfId="0"/><xf numFmtId="49" fontId="0" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="49" fontId="1" xfId="0" applyNumberFormat="1" applyFont="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
_NEEDS_ESCAPE = "[\x00-\x08\x0b-\x1f\ufffe\uffff]|_x[0-9A-Fa-f]{4}_"

_PREFIX = re.compile(rb"(</?)\w+:(?=(?:c|f|v|row|si|sheetData)[\s/>])")
_FILLED_CELL = re.compile(rb"""<c(?=\s)[^<>]*?\sr\s*=\s*["']([A-Za-z]+)(\d+)[^<>]*(?<!/)>""")
_UNPLACED_CELL = re.compile(rb"<c(?=[\s/>])(?![^<>]*\sr\s*=)")
_FORMULA = re.compile(
    rb"<c((?:\s[^<>]*)?)(?<!/)>\s*<f\b[^<>]*(?:/>|>[^<]*</f>)\s*(<v\s*/>|<v>0?</v>)?\s*</c>"
)


def vet(parts: dict[str, bytes]) -> None:
    """Mark formulas that have no saved result, and refuse a huge extent."""
    # Programs that do not calculate write 0 as each result, and ask the next one to calculate.
    uncalculated = any(
        re.search(rb'fullCalcOnLoad="(1|true)"', xml)
        for name, xml in parts.items()
        if "book" in name
    )
    shared = next(
        (xml for name, xml in parts.items() if name.lower().endswith("sharedstrings.xml")), b""
    )
    shared_sizes = [len(item) for item in re.split(rb"<(?:\w+:)?si[\s/>]", shared)[1:]]
    cells = text_bytes = 0
    for name, xml in parts.items():
        if b"sheetData" not in xml or xml is shared:
            continue
        if b"<sheetData" not in xml:
            xml = _PREFIX.sub(rb"\1", xml)
        if not re.search(rb"</sheetData>|<sheetData\s*/>|<sheetDataSet", xml):
            raise ValueError(f"{name} is cut off")
        parts[name] = xml = (
            _FORMULA.sub(lambda cell: _marked(cell, uncalculated), xml) if b"<f" in xml else xml
        )
        cells += _extent(xml)
        if xml.count(b"</v>") * max(shared_sizes, default=0) > sheet_xml.FREE_TEXT_BYTES:
            used = map(int, re.findall(rb"""t=["']s["'][^<>]*>\s*<v>(\d{1,9})<""", xml))
            text_bytes += sum(shared_sizes[index] for index in used if index < len(shared_sizes))
    sheet_xml.require_modest(cells, text_bytes, sum(map(len, parts.values())))


def _marked(cell: re.Match[bytes], uncalculated: bool) -> bytes:
    attributes, value = cell.groups()
    is_result = not uncalculated if value == b"<v>0</v>" else value and b'"str"' in attributes
    if is_result:
        return cell[0]
    return (
        b"<c" + re.sub(rb'\st="\w+"', b"", attributes) + f' t="str"><v>{UNSAVED}</v></c>'.encode()
    )


def _extent(xml: bytes) -> int:
    """A bound on the cells from A1 to the last filled row and column."""
    placed = _FILLED_CELL.findall(xml)
    letters = {column.upper() for column, _ in placed}
    width = max(
        (
            reduce(lambda total, letter: 26 * total + letter - 64, column[:9], 0)
            for column in letters
        ),
        default=0,
    )
    height = max((int(row[:18]) for row in {row for _, row in placed}), default=0)
    if _UNPLACED_CELL.search(xml):  # such a cell follows the one before it
        rows = xml.split(b"<row")
        numbers = [
            int(number) for number in re.findall(rb"""<row[^<>]*?\sr\s*=\s*["'](\d{1,18})""", xml)
        ]
        height = max([height, *numbers]) + len(rows) - len(numbers)
        width += max(len(_UNPLACED_CELL.findall(row)) for row in rows)
    return height * width


def write(archive: zipfile.ZipFile, sheets: Sequence[Sheet]) -> None:
    paths = [f"worksheets/sheet{number}.xml" for number in range(1, len(sheets) + 1)]
    parts = {**dict.fromkeys(paths, "worksheet"), "styles.xml": "styles"}
    overrides = "".join(
        f'<Override PartName="/xl/{path}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for path, kind in {"workbook.xml": "sheet.main", **parts}.items()
    )
    content_types = (
        f'<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/>'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f"{overrides}</Types>"
    )
    listing = "".join(
        f'<sheet name="{escape(sheet.name)}" sheetId="{number}" r:id="rId{number}" '
        f'state="{"hidden" if sheet.hidden else "visible"}"/>'
        for number, sheet in enumerate(sheets, 1)
    )
    for name, xml in {
        "[Content_Types].xml": content_types,
        "_rels/.rels": _relationships({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": (
            f'<workbook {MAIN} xmlns:r="{RELATION}"><bookViews><workbookView/></bookViews>'
            f"<sheets>{listing}</sheets></workbook>"
        ),
        "xl/_rels/workbook.xml.rels": _relationships(parts),
        "xl/styles.xml": STYLES,
    }.items():
        sheet_xml.write_part(archive, name, [xml])
    for path, sheet in zip(paths, sheets, strict=True):
        sheet_xml.write_part(archive, f"xl/{path}", _worksheet(sheet))


def _relationships(targets: dict[str, str]) -> str:
    items = "".join(
        f'<Relationship Id="rId{number}" Type="{RELATION}/{kind}" Target="{target}"/>'
        for number, (target, kind) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{items}</Relationships>'


def _worksheet(sheet: Sheet) -> Iterator[str | bytes]:
    last_row = sheet.table.num_rows + 1
    area = f"A1:{column_letters(sheet.table.num_columns - 1)}{last_row}"
    yield (
        f'<worksheet {MAIN}><dimension ref="{area}"/><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>'
    )
    for number, (column, width) in enumerate(
        zip(sheet.table.columns, sheet_xml.widths(sheet), strict=True), 1
    ):
        style = 0 if sheet_xml.is_numeric(column) else TEXT_STYLE
        yield f'<col min="{number}" max="{number}" width="{width}" style="{style}" customWidth="1"/>'
    yield "</cols><sheetData>"
    yield _rows([(name, False) for name in sheet_xml.header_cells(sheet)], 1)[0].as_py()
    yield from sheet_xml.body(sheet, _rows)
    yield f'</sheetData><autoFilter ref="{area}"/>'
    if sheet.choices:
        yield "<dataValidations>"
        for name, choices in sheet.choices.items():
            letters = column_letters(sheet.table.column_names.index(name))
            yield (
                f'<dataValidation type="list" allowBlank="1" showErrorMessage="1" sqref="{letters}2:{letters}'
                f'{max(last_row, 2)}"><formula1>"{escape(",".join(choices))}"</formula1></dataValidation>'
            )
        yield "</dataValidations>"
    yield "</worksheet>"


def _rows(columns: list[tuple[Strings, bool]], first_row: int) -> Strings:
    numbers = arrays.to_arrow(np.arange(len(columns[0][0])) + first_row).cast(arrays.TEXT)
    style = HEADER_STYLE if first_row == 1 else TEXT_STYLE
    parts = []
    for index, (texts, numeric) in enumerate(columns):
        if numeric:
            content = ['"><v>', texts, "</v></c>"]
        else:
            safe = arrays.patch(
                sheet_xml.escaped(texts), arrays.matches(texts, _NEEDS_ESCAPE), _hex_escaped
            )
            content = [
                f'" s="{style}" t="inlineStr"><is><t xml:space="preserve">',
                safe,
                "</t></is></c>",
            ]
        cells = arrays.join([f'<c r="{column_letters(index)}', numbers, *content])
        parts.append(arrays.choose(arrays.filled(texts), cells, ""))
    return arrays.join(['<row r="', numbers, '">', *parts, "</row>"])


def _hex_escaped(text: str) -> str:
    """Excel writes control characters as _x0002_, so text that looks like that needs its underscore escaped."""
    unsafe = "[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})"
    return re.sub(unsafe, lambda found: f"_x{ord(found[0]):04X}_", text)
