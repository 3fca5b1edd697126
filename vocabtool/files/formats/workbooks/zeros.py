"""The zeros that a sheet shows around a number: 0815 for 815, and 1.0570 for 1.057.

calamine gives only the value. So such a cell becomes a marked text in the XML, and `unmarked` takes
the mark off afterwards. A number only ever gains zeros: it is not rounded, and it takes no unit,
no separator of thousands and no decimal comma.
"""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pyarrow.compute as pc

from vocabtool.files.cells import Kind
from vocabtool.native import arrays
from vocabtool.native.arrays import U8, Strings

MARK = "\ufdd0number "
_MARK_BYTES = MARK.encode()


class Digits(NamedTuple):
    """How many a number shows at least, before and after its point."""

    whole: int
    decimals: int


NO_ZEROS = Digits(1, 0)
MOST_ZEROS = 30  # as in Excel


def unmarked(texts: Strings, kinds: U8 | None) -> tuple[Strings, U8 | None]:
    """A column as calamine read it, with each marked text as the number that it stands for."""
    is_marked = arrays.to_numpy(pc.starts_with(texts, MARK))
    if not is_marked.any():
        return texts, kinds
    if kinds is None:
        kinds = np.full(len(texts), Kind.TEXT, np.uint8)
    kinds[is_marked] = Kind.PADDED_NUMBER
    return arrays.choose(is_marked, pc.utf8_slice_codeunits(texts, len(MARK)), texts), kinds


def _padded(value: bytes, digits: Digits) -> bytes | None:
    """The marked text of a number, unless it gains no zero."""
    try:
        plain = b"%.15g" % float(value)
    except ValueError:
        return None
    if b"e-" in plain:
        plain = np.format_float_positional(float(plain)).encode()
    whole, _, decimals = plain.removeprefix(b"-").partition(b".")
    if not (whole + decimals).isdigit():  # too long a number, or none
        return None
    if len(whole) >= digits.whole and len(decimals) >= digits.decimals:
        return None
    text = whole.zfill(min(digits.whole, MOST_ZEROS))
    if decimals or digits.decimals:
        text += b"." + decimals.ljust(min(digits.decimals, MOST_ZEROS), b"0")
    sign = b"-" if plain.startswith(b"-") else b""
    return _MARK_BYTES + sign + text


# An ODS holds what each cell shows, beside its value.

_NUMBER_CELL = re.compile(
    rb'office:value="(?P<value>[^"<>]*)"'
    rb"(?P<rest>[^<>]*(?<!/)>\s*"
    rb"(?:<office:annotation\b(?:(?!</?table:).)*?</office:annotation>\s*)?"  # a comment
    rb"<text:p>(?!(?P=value)(?<!0)<|[1-9]\d*<)"  # most cells plainly have no zeros to add
    rb"(?:<text:s\b[^<>]*>)*(?P<shown>[^<]{1,80}))",
    re.DOTALL,
)
# A number among currencies, units and brackets. A unit may have digits of its own: 5.0 m2.
_SHOWN_NUMBER = re.compile(rb"[.,]?\d(?:[^A-Za-z%/]*\d)?")
_POWER_OR_FRACTION = re.compile(rb"\d(?:[Ee][+-]?|/)\d")
_DECIMALS = re.compile(rb"[.,](\d+)$")
_NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789"))


def mark_ods(content: bytes) -> bytes:
    return _NUMBER_CELL.sub(_marked_ods_cell, content)


def _marked_ods_cell(cell: re.Match[bytes]) -> bytes:
    value, rest, shown = cell.groups()
    if shown == value and shown.endswith(b".0"):  # pandas writes this, and a spreadsheet shows 1
        return cell[0]
    start_of_tag = cell.string.rfind(b"<", 0, cell.start())
    is_percentage = b'value-type="percentage"' in cell.string[start_of_tag : cell.end()]
    if is_percentage or _POWER_OR_FRACTION.search(shown):
        return cell[0]
    text = _padded(value, _shown_digits(shown, value))
    return b'office:string-value="%s"%s' % (text, rest) if text else cell[0]


def _shown_digits(shown: bytes, value: bytes) -> Digits:
    try:
        size = abs(float(value))
    except ValueError:
        return NO_ZEROS
    readings = [_digits_if_of_size(number, size) for number in _SHOWN_NUMBER.findall(shown)]
    return max(readings, key=sum, default=NO_ZEROS)


def _digits_if_of_size(number: bytes, size: float) -> Digits:
    """The size also tells whether 1,200 has decimals."""
    digits = number.translate(None, _NOT_DIGITS)
    last_group = _DECIMALS.search(number)
    decimals = len(last_group[1]) if last_group else 0
    for places in (decimals, 0):
        if abs(int(digits) - size * 10**places) <= 0.5:
            return Digits(len(digits) - places, places)
    return NO_ZEROS


# An XLSX holds a format code, such as #,##0.00, for each style.

_BUILT_IN_CODES = dict.fromkeys(["2", "4", "7", "8", "39", "40", "43", "44"], "0.00")
# Quoted and escaped text, spacers, colours and currencies
_DECORATION = re.compile(r'"[^"]*"|[\\_*].|\[[^\]<>=]*\]')
# Dates, powers, percentages, fractions, conditions, and numbers in thousands
_SHOWS_ANOTHER_NUMBER = re.compile(r"[A-Za-z%/@\[]|,(?![#0?])")
_NUMBER_TYPE = re.compile(rb"""\st=["']n["']""")


def padding_styles(styles_xml: bytes) -> dict[bytes, Digits]:
    """The styles that add zeros, by their number."""
    try:
        root = ElementTree.fromstring(styles_xml)
    except (ElementTree.ParseError, LookupError):  # the cells can be read without them
        return {}
    codes = dict(_BUILT_IN_CODES)
    for entry in root.iterfind("{*}numFmts/{*}numFmt"):
        codes[entry.get("numFmtId", "")] = entry.get("formatCode", "")
    styles = {}
    for number, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        digits = _code_digits(codes.get(style.get("numFmtId", "0"), ""))
        if digits != NO_ZEROS:
            styles[b"%d" % number] = digits
    return styles


def _code_digits(code: str) -> Digits:
    for_positives = _DECORATION.sub("", code).partition(";")[0]
    if _SHOWS_ANOTHER_NUMBER.search(for_positives):
        return NO_ZEROS
    whole, _, decimals = for_positives.partition(".")
    return Digits(max(whole.count("0"), 1), decimals.count("0"))


def mark_xlsx(xml: bytes, styles: dict[bytes, Digits]) -> bytes:
    if not styles:
        return xml

    def marked(cell: re.Match[bytes]) -> bytes:
        attributes, style, value = cell.groups()
        text = _padded(value, styles[style])
        if not text:
            return cell[0]
        return b'<c%s t="str"><v>%s</v>' % (_NUMBER_TYPE.sub(b"", attributes), text)

    number_cell = (
        rb"""<c((?=[^<>]*?\ss=["'](%s)["'])(?![^<>]*?\st=["'][^n])\s[^<>]*)(?<!/)>\s*"""
        rb"(?:<f\b[^<>]*(?:/>|>[^<]*</f>)\s*)?"
        rb"<v>([^<]+)</v>"
    )
    return re.sub(number_cell % b"|".join(styles), marked, xml)


# An XLS has the same format codes. xlrd reads them, and calamine the values.


class MarkedCell(NamedTuple):
    sheet: str
    row: int
    column: int
    text: str


def marked_xls_cells(data: bytes) -> Iterator[MarkedCell]:
    """Each number that gains zeros."""
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,  # some programs write a container that Excel still opens
        logfile=io.StringIO(),
    )
    codes = {number: found.format_str or "" for number, found in book.format_map.items()}
    styles = [_code_digits(codes.get(style.format_key, "")) for style in book.xf_list]
    for sheet in book:
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.ctype != xlrd.XL_CELL_NUMBER or styles[cell.xf_index] == NO_ZEROS:
                    continue
                if text := _padded(repr(cell.value).encode(), styles[cell.xf_index]):
                    yield MarkedCell(sheet.name, row, column, text.decode())
