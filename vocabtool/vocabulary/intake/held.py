"""A held sheet comes back with the options of its input, though its layout is our own."""

from pathlib import Path

from vocabtool.files.formats.decoding import is_in_a_code_page
from vocabtool.files.formats.detect import open_bytes
from vocabtool.files.tables import Table

REASON_HEADER = "vocabtool reason"
HEADER_BYTES = 1 << 12


def is_held_sheet(tables: list[Table]) -> bool:
    """Also if its header has been read as a title, or as data."""
    for table in tables:
        first_cells = [cell for column in table.columns for cell in column[:1].to_pylist()]
        titles = [cell for title in table.titles for cell in title.cells]
        if REASON_HEADER in [*table.header, *first_cells, *titles]:
            return True
    return False


def is_held_text_in_utf8(path: Path) -> bool:
    """As we wrote it. A spreadsheet may have saved it in a code page since."""
    with open_bytes(path) as file:
        start = file.read(HEADER_BYTES)
    return REASON_HEADER.encode() in start.partition(b"\n")[0] and not is_in_a_code_page(path)
