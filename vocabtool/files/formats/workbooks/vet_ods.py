"""Checks and mends the XML of an ODS before calamine reads it.

It searches the bytes, because parsing them would take far longer than calamine's whole reading.
"""

import re

from vocabtool.files.cells import UNSAVED
from vocabtool.files.formats.workbooks import bounds, zeros

# A drawing with all that it holds. Groups and links are left, since they only wrap drawings.
_SHAPE = re.compile(rb"<(draw:(?!g\b|a\b)[\w-]+)(?:\s[^<>]*)?(?<!/)>.*?(?:</\1>|\Z)", re.DOTALL)
_UNTYPED_CELL = re.compile(
    rb"<table:table-cell(?![^<>]*?office:value-type)"  # a cell without a type,
    rb"(?=[^<>]*?(?:table:formula|(?<!/)>\s*<text:p\b))"  # but with a formula or a text
    rb"(?P<attributes>(?:\s[^<>]*?)?)"
    rb"(?P<end>/>|>(?:\s*<text:p\b)?)"
)
_CELL_OF_SPACES = re.compile(
    rb"""<table:table-cell(?=[^<>]*?office:value-type=["']string)"""
    rb"""(?![^<>]*?string-value=["'] *[^"' ])(?P<attributes>[^<>]*)(?<!/)>"""
    rb"(?:\s|\xc2\xa0|</?text:(?:p|s|tab|span|line-break)\b[^<>]*>)*+</table:table-cell>"
)
_CELL_REPEATS = re.compile(rb"""\stable:number-columns-repeated\s*=\s*["'][^"']*["']""")
_TABLE = re.compile(rb"<table:table[\s>]")
_ROW = re.compile(rb"<table:table-row(?=[\s/>])")
_REPEATS = re.compile(rb"""-repeated\s*=\s*["']\s*\+?(\d{1,18})""")  # of rows or of cells
_SPACES = re.compile(rb"""text:c\s*=\s*["']\s*\+?(\d{1,18})""")


def vet(parts: dict[str, bytes]) -> None:
    """Change the archive's parts in place, or refuse them."""
    # calamine would join a text box to its cell, and take a cell without a type for a blank.
    content = _SHAPE.sub(b"", parts["content.xml"])
    content = _UNTYPED_CELL.sub(_typed, content)
    if not content.rstrip().endswith(b"</office:document-content>"):
        raise ValueError("content.xml is cut off")
    cells, text_bytes = _claimed_room(content)
    if bounds.is_sparse(cells, len(content)):
        # Nobody sees a cell of spaces, but a stray one would stretch the sheet.
        content = _CELL_OF_SPACES.sub(_emptied, content)
        cells, text_bytes = _claimed_room(content)
    bounds.require_modest_cells(cells, text_bytes, xml_bytes=len(content))
    parts["content.xml"] = zeros.mark_ods(content)


def _typed(cell: re.Match[bytes]) -> bytes:
    start = b'<table:table-cell office:value-type="string"'
    if not cell["end"].endswith(b"text:p"):  # a formula, without a result
        start += f' office:string-value="{UNSAVED}"'.encode()
    return start + cell["attributes"] + cell["end"]


def _emptied(cell: re.Match[bytes]) -> bytes:
    return b"<table:table-cell" + b"".join(_CELL_REPEATS.findall(cell["attributes"])) + b"/>"


def _claimed_room(content: bytes) -> tuple[int, int]:
    """The cells that the sheets span, and a bound on the bytes of their text."""
    cells = 0
    text_bytes = 0
    for table in _TABLE.split(content)[1:]:
        row_number = 0
        height = 0
        width = 0
        for row in _ROW.split(table)[1:]:
            row_repeats, row_width, row_bytes = _measure(row)
            row_number += row_repeats
            if row_width:
                height = row_number
                width = max(width, row_width)
                text_bytes += row_repeats * row_bytes
        cells += height * width
    return cells, text_bytes


def _measure(row: bytes) -> tuple[int, int, int]:
    """How often a row repeats, its width up to its last value, and a bound on its text's bytes."""
    last_value = max(row.rfind(b"office:value"), row.rfind(b"-value="), row.rfind(b"table:formula"))
    filled_end = row.find(b">", last_value) if last_value >= 0 else 0
    width = row.count(b"<table:table-cell", 0, filled_end)
    width += row.count(b"<table:covered-", 0, filled_end)
    text_bytes = len(row)
    row_repeats = 1
    most_cell_repeats = 1
    for found in _REPEATS.finditer(row):
        repeats = int(found[1])
        if row.endswith(b"rows", 0, found.start()):
            row_repeats = repeats
        elif found.start() < filled_end:
            width += repeats - 1
            most_cell_repeats = max(most_cell_repeats, repeats)
            cell_start = row.rfind(b"<", 0, found.start())
            cell_end = row.find(b"table-cell", found.end())
            if b"value" in row[cell_start:cell_end]:
                text_bytes += repeats * (cell_end - cell_start)
    spaces = sum(map(int, _SPACES.findall(row)))
    return row_repeats, width, text_bytes + most_cell_repeats * spaces
