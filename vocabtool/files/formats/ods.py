"""OpenDocument spreadsheets: vetting one for the reader, and writing one."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from vocabtool.files.cells import UNSAVED
from vocabtool.files.formats import sheet_xml
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.headers import column_letters
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings

UNWRITABLE = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"
MEDIA_TYPE = "application/vnd.oasis.opendocument.spreadsheet"
NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}"'
    for prefix, name in {
        **{
            prefix: f"{prefix}:1.0"
            for prefix in ("office", "table", "text", "style", "config", "manifest")
        },
        **{"fo": "xsl-fo-compatible:1.0", "number": "datastyle:1.0", "of": "of:1.2"},
    }.items()
)

_SHAPE = re.compile(rb"<(draw:(?!g\b|a\b)[\w-]+)(?:\s[^<>]*)?(?<!/)>.*?(?:</\1>|\Z)", re.DOTALL)
_UNTYPED_CELL = re.compile(
    rb"<table:table-cell(?![^<>]*?office:value-type)(?=[^<>]*?(?:table:formula|(?<!/)>\s*<text:p\b))"
    rb"((?:\s[^<>]*?)?)(/>|>(?:\s*<text:p\b)?)"
)
_REPEATS = re.compile(rb"""-repeated\s*=\s*["']\s*\+?(\d+)""")
_SPACES = re.compile(rb"""text:c\s*=\s*["']\s*\+?(\d+)""")


def vet(parts: dict[str, bytes]) -> None:
    """Remove text boxes, which the reader would join to a cell; show it untyped cells; refuse a huge extent."""
    content = _UNTYPED_CELL.sub(_typed, _SHAPE.sub(b"", parts["content.xml"]))
    if not content.rstrip().endswith(b"</office:document-content>"):
        raise ValueError("content.xml is cut off")
    cells = text_bytes = 0
    for table in re.split(rb"<table:table[\s>]", content)[1:]:
        row_number = height = width = 0
        for row in re.split(rb"<table:table-row(?=[\s/>])", table)[1:]:
            row_repeats, row_width, row_bytes = _measure(row)
            row_number += row_repeats
            if row_width:
                height, width = row_number, max(width, row_width)
                text_bytes += row_repeats * row_bytes
        cells += height * width
    sheet_xml.require_modest(cells, text_bytes, len(content))
    parts["content.xml"] = content


def _typed(cell: re.Match[bytes]) -> bytes:
    attributes, end = cell.groups()
    if end.endswith(b"text:p"):
        return b'<table:table-cell office:value-type="string"' + attributes + end
    marker = f' office:value-type="string" office:string-value="{UNSAVED}"'.encode()
    return b"<table:table-cell" + marker + attributes + end


def _measure(row: bytes) -> tuple[int, int, int]:
    """How often a row repeats, its width up to its last value, and a bound on its text."""
    last_value = max(row.rfind(b"office:value"), row.rfind(b"-value="), row.rfind(b"table:formula"))
    last_tag_end = row.find(b">", last_value) if last_value >= 0 else 0
    width = row.count(b"<table:table-cell", 0, last_tag_end) + row.count(
        b"<table:covered-", 0, last_tag_end
    )
    repeats, size, most = 1, len(row), 1
    for found in _REPEATS.finditer(row):
        count = int(found[1][:18])
        if row.endswith(b"rows", 0, found.start()):
            repeats = count
        elif found.start() < last_tag_end:
            width, most = width + count - 1, max(most, count)
            start, end = row.rfind(b"<", 0, found.start()), row.find(b"table-cell", found.end())
            size += count * (end - start) * (b"value" in row[start:end])
    return repeats, width, size + most * sum(int(spaces[:18]) for spaces in _SPACES.findall(row))


def write(archive: zipfile.ZipFile, sheets: Sequence[Sheet]) -> None:
    archive.writestr("mimetype", MEDIA_TYPE, zipfile.ZIP_STORED)
    entries = {
        "/": MEDIA_TYPE,
        "content.xml": "text/xml",
        "settings.xml": "text/xml",
        "styles.xml": "text/xml",
    }
    manifest = "".join(
        f'<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{kind}"/>'
        for path, kind in entries.items()
    )
    manifest = (
        f'<manifest:manifest {NAMESPACES} manifest:version="1.2">{manifest}</manifest:manifest>'
    )
    sheet_xml.write_part(archive, "META-INF/manifest.xml", [manifest])
    for name, pieces in {
        "styles": [],
        "settings": _settings(sheets),
        "content": _content(sheets),
    }.items():
        sheet_xml.write_part(archive, f"{name}.xml", _document(name, pieces))


def _document(name: str, pieces: Any) -> Iterator[str | bytes]:
    office = 'xmlns:ooo="http://openoffice.org/2004/office" office:version="1.2"'
    yield f"<office:document-{name} {NAMESPACES} {office}>"
    yield from pieces
    yield f"</office:document-{name}>"


def _settings(sheets: Sequence[Sheet]) -> Iterator[str]:
    """Freezes each sheet's first row."""
    frozen = "".join(
        f'<config:config-item config:name="{name}" config:type="{kind}">{value}</config:config-item>'
        for name, kind, value in [
            ("VerticalSplitMode", "short", 2),
            ("VerticalSplitPosition", "int", 1),
            ("ActiveSplitRange", "short", 2),
            ("PositionBottom", "int", 1),
        ]
    )
    yield (
        '<office:settings><config:config-item-set config:name="ooo:view-settings">'
        '<config:config-item-map-indexed config:name="Views"><config:config-item-map-entry>'
        '<config:config-item config:name="ViewId" config:type="string">view1</config:config-item>'
        '<config:config-item-map-named config:name="Tables">'
    )
    for sheet in sheets:
        yield f'<config:config-item-map-entry config:name="{escape(sheet.name)}">'
        yield f"{frozen}</config:config-item-map-entry>"
    yield (
        "</config:config-item-map-named></config:config-item-map-entry></config:config-item-map-indexed>"
        "</config:config-item-set></office:settings>"
    )


def _content(sheets: Sequence[Sheet]) -> Iterator[str | bytes]:
    widths = [sheet_xml.widths(sheet) for sheet in sheets]
    yield (
        '<office:automatic-styles><number:text-style style:name="as-text"><number:text-content/></number:text-style>'
        '<style:style style:name="text" style:family="table-cell" style:data-style-name="as-text"/>'
        '<style:style style:name="number" style:family="table-cell"/>'
        '<style:style style:name="header" style:family="table-cell" style:data-style-name="as-text">'
        '<style:text-properties fo:font-weight="bold"/></style:style>'
    )
    for name, display in [("shown", "true"), ("hidden", "false")]:
        yield f'<style:style style:name="{name}" style:family="table">'
        yield f'<style:table-properties table:display="{display}"/></style:style>'
    for width in sorted({width for sheet_widths in widths for width in sheet_widths}):
        yield f'<style:style style:name="w{width}" style:family="table-column">'
        yield f'<style:table-column-properties style:column-width="{width * 0.19:.2f}cm"/></style:style>'
    yield "</office:automatic-styles><office:body><office:spreadsheet>"
    lists = {name: choices for sheet in sheets for name, choices in sheet.choices.items()}
    if lists:
        yield f"<table:content-validations>{''.join(map(_drop_down, lists.items()))}</table:content-validations>"
    for sheet, sheet_widths in zip(sheets, widths, strict=True):
        yield from _table(sheet, sheet_widths)
    yield "<table:database-ranges>"
    for number, sheet in enumerate(sheets):
        corner = f"{column_letters(sheet.table.num_columns - 1)}{sheet.table.num_rows + 1}"
        yield (
            f'<table:database-range table:name="__Anonymous_Sheet_DB__{number}" table:display-filter-buttons="true" '
            f"""table:target-range-address="'{escape(sheet.name)}'.A1:'{escape(sheet.name)}'.{corner}"/>"""
        )
    yield "</table:database-ranges></office:spreadsheet></office:body>"


def _drop_down(named_choices: tuple[str, Sequence[str]]) -> str:
    name, choices = named_choices
    condition = "of:cell-content-is-in-list(" + ";".join(f'"{choice}"' for choice in choices) + ")"
    return (
        f'<table:content-validation table:name="{escape(name)}" table:condition="{escape(condition)}" '
        'table:allow-empty-cell="true" table:display-list="unsorted">'
        '<table:error-message table:message-type="stop" table:display="true"/></table:content-validation>'
    )


def _table(sheet: Sheet, widths: list[int]) -> Iterator[str | bytes]:
    yield f'<table:table table:name="{escape(sheet.name)}" table:style-name="{"hidden" if sheet.hidden else "shown"}">'
    for column, width in zip(sheet.table.columns, widths, strict=True):
        style = "number" if sheet_xml.is_numeric(column) else "text"
        yield f'<table:table-column table:style-name="w{width}" table:default-cell-style-name="{style}"/>'
    header = [
        _cells(name, False, ' table:style-name="header"') for name in sheet_xml.header_cells(sheet)
    ]
    yield _rows(header)[0].as_py()
    extras = [
        f' table:content-validation-name="{escape(name)}"' if name in sheet.choices else ""
        for name in sheet.table.column_names
    ]
    yield from sheet_xml.body(
        sheet,
        lambda columns, _: _rows(
            [_cells(*column, extra) for column, extra in zip(columns, extras, strict=True)]
        ),
    )
    yield "</table:table>"


def _rows(cells: list[Strings]) -> Strings:
    return arrays.join(["<table:table-row>", *cells, "</table:table-row>"])


def _cells(texts: Strings, numeric: bool, attributes: str) -> Strings:
    start = f"<table:table-cell{attributes}"
    if numeric:
        cells = arrays.join([f'{start} office:value-type="float" office:value="', texts, '"/>'])
    else:
        content = arrays.patch(
            sheet_xml.escaped(texts), arrays.matches(texts, r"[\t\r\n]|^ | $|  "), _spelled_out
        )
        cells = arrays.join(
            [
                f'{start} office:value-type="string"><text:p>',
                content,
                "</text:p></table:table-cell>",
            ]
        )
    return arrays.choose(arrays.filled(texts), cells, f"{start}/>")


def _spelled_out(text: str) -> str:
    """XML would collapse this white space."""
    text = re.sub(r"\r\n?|\n", "</text:p><text:p>", text.replace("\t", "<text:tab/>"))
    return re.sub(r"(?<![^ >]) | $", "<text:s/>", text)
