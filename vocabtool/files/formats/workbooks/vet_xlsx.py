"""Checks and mends the XML of an XLSX before calamine reads it.

It searches the bytes, because parsing them would take far longer than calamine's whole reading.
In a sheet's XML, <c> is a cell, <f> its formula and <v> its value; `r` is a place, `t` a type.
"""

import re
from html import unescape

from vocabtool.files.cells import UNSAVED
from vocabtool.files.formats.workbooks import bounds, zeros

_PREFIX = re.compile(rb"(</?)\w+:(?=(?:c|f|v|row|si|sheetData)[\s/>])")  # as in <x:c>
_END_OF_CELLS = re.compile(rb"</sheetData>|<sheetData\s*/>|<sheetDataSet")
_FILLED_CELL = re.compile(rb"""<c(?=\s)[^<>]*?\sr\s*=\s*["']([A-Za-z]+)(\d+)[^<>]*(?<!/)>""")
_UNPLACED_CELL = re.compile(rb"<c(?=[\s/>])(?![^<>]*\sr\s*=)")
_ROW_NUMBER = re.compile(rb"""<row[^<>]*?\sr\s*=\s*["'](\d{1,18})""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_USE_OF_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]*>\s*<v>(\d{1,9})<""")
_DOUBTFUL_FORMULA = re.compile(
    rb"<c(?P<attributes>(?:\s[^<>]*)?)(?<!/)>\s*"
    rb"<f\b[^<>]*(?:/>|>[^<]*</f>)\s*"
    rb"(?P<value><v\s*/>|<v>0?</v>)?\s*</c>"  # a result that is missing, empty or 0
)
_TEXT_CELL = re.compile(
    rb"""<c(?P<attributes>\s[^<>]*?\bt=["'](?P<type>s|str|inlineStr)["'][^<>]*)(?<!/)>"""
    rb"(?P<content>(?:[^<]|<(?!/?c\b))*+)</c>"
)
_TAG_OR_FORMULA = re.compile(rb"<f\b[^<>]*>[^<]*|<[^<>]*>")
_ASKS_TO_CALCULATE = re.compile(rb'fullCalcOnLoad="(1|true)"')


def vet(parts: dict[str, bytes]) -> None:
    """Change the archive's parts in place, or refuse them."""
    # Programs that do not calculate write 0 as each result, and ask the next one to calculate.
    books = [xml for name, xml in parts.items() if "book" in name]
    zeros_are_results = not any(map(_ASKS_TO_CALCULATE.search, books))
    shared_name = next((name for name in parts if name.lower().endswith("sharedstrings.xml")), "")
    shared_xml = parts.get(shared_name, b"")
    shared_sizes = [len(text) for text in _SHARED_TEXT.split(shared_xml)[1:]]
    styles_name = next((name for name in parts if name.lower().endswith("/styles.xml")), "")
    padding_styles = zeros.padding_styles(parts.get(styles_name, b""))
    cells = 0
    text_bytes = 0
    for name, xml in parts.items():
        if b"sheetData" not in xml or name == shared_name:
            continue
        if b"<sheetData" not in xml:
            xml = _PREFIX.sub(rb"\1", xml)
        if not _END_OF_CELLS.search(xml):
            raise ValueError(f"{name} is cut off")
        if b"<f" in xml:
            xml = _DOUBTFUL_FORMULA.sub(lambda cell: _marked(cell, zeros_are_results), xml)
        extent = _extent(xml)
        if bounds.is_sparse(extent, len(xml)):
            xml = _without_cells_of_spaces(xml, shared_xml)
            extent = _extent(xml)
        parts[name] = zeros.mark_xlsx(xml, padding_styles)
        cells += extent
        text_bytes += _shared_bytes(xml, shared_sizes)
    bounds.require_modest_cells(cells, text_bytes, xml_bytes=sum(map(len, parts.values())))


def _marked(cell: re.Match[bytes], zeros_are_results: bool) -> bytes:
    """Mark a formula that has no saved result, which calamine would take for a blank or a 0."""
    if cell["value"] == b"<v>0</v>":
        has_result = zeros_are_results
    else:  # an empty value is a result only if the formula gives text
        has_result = bool(cell["value"]) and b'"str"' in cell["attributes"]
    if has_result:
        return cell[0]
    untyped = re.sub(rb'\st="\w+"', b"", cell["attributes"])
    return b"<c" + untyped + f' t="str"><v>{UNSAVED}</v></c>'.encode()


def _without_cells_of_spaces(xml: bytes, shared_xml: bytes) -> bytes:
    """Nobody sees such a cell, but a stray one would stretch the sheet."""
    shared = _SHARED_TEXT.split(shared_xml)[1:]
    shared_spaces = {b"%d" % index for index, text in enumerate(shared) if _is_spaces(text)}

    def emptied(cell: re.Match[bytes]) -> bytes:
        if cell["type"] == b"s":
            is_spaces = _TAG_OR_FORMULA.sub(b"", cell["content"]).strip() in shared_spaces
        else:
            is_spaces = _is_spaces(cell["content"])
        return b"<c" + cell["attributes"] + b"/>" if is_spaces else cell[0]

    return _TEXT_CELL.sub(emptied, xml)


def _is_spaces(xml: bytes) -> bool:
    return not unescape(_TAG_OR_FORMULA.sub(b"", xml).decode(errors="replace")).strip()


def _extent(xml: bytes) -> int:
    """A bound on the cells from A1 to the last filled row and column."""
    places = _FILLED_CELL.findall(xml)
    columns = {column for column, _ in places}
    rows = {row for _, row in places}
    width = max(map(_column_number, columns), default=0)
    height = max((int(row[:18]) for row in rows), default=0)
    if _UNPLACED_CELL.search(xml):  # a cell or a row without a place follows the one before it
        row_xmls = xml.split(b"<row")
        numbers = [int(number) for number in _ROW_NUMBER.findall(xml)]
        unplaced_rows = len(row_xmls) - len(numbers)
        height = max([height, *numbers]) + unplaced_rows
        width += max(len(_UNPLACED_CELL.findall(row)) for row in row_xmls)
    return height * width


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters[:9].upper():
        number = 26 * number + letter - ord("A") + 1
    return number


def _shared_bytes(xml: bytes, shared_sizes: list[int]) -> int:
    """The size of the shared texts, once for each cell that uses one; 0 if it cannot be large."""
    at_most = xml.count(b"</v>") * max(shared_sizes, default=0)
    if at_most <= bounds.FREE_TEXT_BYTES:
        return 0
    used = map(int, _USE_OF_SHARED_TEXT.findall(xml))
    return sum(shared_sizes[index] for index in used if index < len(shared_sizes))
