"""What the XML of ODS and XLSX have in common."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from html import escape

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.files.cells import plain_text
from vocabtool.files.formats.sheets import Oversized, Sheet
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings
from vocabtool.native.threads import threaded

DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
FREE_CELLS, FREE_TEXT_BYTES = 6_500_000, 200 << 20
BATCH_ROWS = 10_000


def require_modest(cells: int, text_bytes: int, xml_bytes: int) -> None:
    """The reader builds a full rectangle and copies repeated text, and it ends the process if memory runs out."""
    if cells > FREE_CELLS + xml_bytes // 8:
        raise Oversized(f"its filled cells lie so far apart that they span {cells:,} cells")
    if text_bytes > FREE_TEXT_BYTES + xml_bytes:
        raise Oversized(f"its repeated cells unpack to {text_bytes >> 20:,} MB")


def escaped(cells: Strings) -> Strings:
    if arrays.holds_byte(cells, b"&<>").any():
        for character in "&<>":
            cells = pc.replace_substring(cells, character, escape(character))
    return cells


def is_numeric(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_integer(column.type) or pa.types.is_floating(column.type))


def widths(sheet: Sheet) -> list[int]:
    """For each column, a width in characters that shows its header and nearly all of its cells."""
    step = max(1, sheet.table.num_rows // 1000)
    sample = arrays.pick(sheet.table, np.arange(0, sheet.table.num_rows, step))
    result = []
    for name, column in zip(sample.column_names, sample.columns, strict=True):
        lengths = sorted(
            map(len, [*plain_text(column).to_pylist(), *sheet.choices.get(name, [""])])
        )
        result.append(min(max(lengths[len(lengths) * 98 // 100] + 2, len(name) + 4, 8), 70))
    return result


def header_cells(sheet: Sheet) -> list[Strings]:
    return [arrays.strings([name]) for name in sheet.table.column_names]


def body(
    sheet: Sheet, rows: Callable[[list[tuple[Strings, bool]], int], Strings]
) -> Iterator[bytes]:
    """The XML of the data rows. `rows` gets each column's texts and whether they are numbers, and the first row."""

    def render(start: int) -> bytes:
        columns = sheet.table.slice(start, BATCH_ROWS).columns
        texts = [(plain_text(column), is_numeric(column)) for column in columns]
        return arrays.buffers(rows(texts, start + 2))[0].tobytes()

    return threaded(render, range(0, sheet.table.num_rows, BATCH_ROWS))


def write_part(archive: zipfile.ZipFile, name: str, pieces: Iterable[str | bytes]) -> None:
    with archive.open(name, "w") as part:
        part.write(DECLARATION.encode())
        for piece in pieces:
            part.write(piece.encode() if isinstance(piece, str) else piece)
