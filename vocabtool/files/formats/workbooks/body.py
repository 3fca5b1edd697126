"""A sheet's body, the rows under its header, as both writers need it.

odfpy and openpyxl make an object of each cell, which is too slow and too large for a long table.
So they build a workbook that has only the headers. We copy that, and stream the bodies into it,
rendered by Arrow a column at a time.
"""

import textwrap
from collections.abc import Callable, Iterator
from html import escape

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.files.cells import plain_text
from vocabtool.files.formats.sheets import Sheet
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings
from vocabtool.native.threads import threaded

BATCH_ROWS = 10_000
FIRST_ROW = 2  # as a spreadsheet numbers it

# Column widths, in characters
NARROWEST = 8
WIDEST = 70
MARGIN = 2
FILTER_BUTTON = 4

# The box of a note, in pixels, with room for a font of 10 points
NOTE_WIDTH = 400
NOTE_LINE_HEIGHT = 18
NOTE_LINE_LENGTH = 50  # in characters


def rendered(sheet: Sheet, rows_xml: Callable[[pa.Table, int], Strings]) -> Iterator[bytes]:
    """The body's XML, in batches. `rows_xml` gets a batch and the number of its first row."""

    def render(start: int) -> bytes:
        rows = rows_xml(sheet.table.slice(start, BATCH_ROWS), FIRST_ROW + start)
        data, _ = arrays.buffers(rows)
        return data.tobytes()

    return threaded(render, range(0, sheet.table.num_rows, BATCH_ROWS))


def escaped(texts: Strings) -> Strings:
    if arrays.holds_byte(texts, b"&<>").any():
        for character in "&<>":
            texts = pc.replace_substring(texts, character, escape(character))
    return texts


def widths(sheet: Sheet) -> list[int]:
    """For each column, a width in characters that shows its header and nearly all of its cells."""
    step = max(1, sheet.table.num_rows // 1000)
    sample = arrays.pick(sheet.table, np.arange(0, sheet.table.num_rows, step))
    result = []
    for name, column in zip(sample.column_names, sample.columns, strict=True):
        texts = [*plain_text(column).to_pylist(), *sheet.choices.get(name, [""])]
        lengths = sorted(map(len, texts))
        nearly_longest = lengths[len(lengths) * 98 // 100]
        wanted = max(nearly_longest + MARGIN, len(name) + FILTER_BUTTON, NARROWEST)
        result.append(min(wanted, WIDEST))
    return result


def note_height(note: str) -> int:
    """In pixels. A spreadsheet cuts off what the box has no room for."""
    wrapped = [textwrap.wrap(line, NOTE_LINE_LENGTH) or [""] for line in note.splitlines()]
    return (sum(map(len, wrapped)) + 1) * NOTE_LINE_HEIGHT
