"""How much room a workbook may claim.

calamine builds a full rectangle of cells, copies repeated text, and ends the process if memory
runs out. So a small file that claims much room is refused before calamine sees it.
"""

MOST_FILE_BYTES = 300 << 20
MOST_XML_BYTES = 2 << 30
MOST_PACKING = 100  # real workbooks unpack to at most about 50 times their size

# Any workbook may claim this much, however small it is.
FREE_XML_BYTES = 150 << 20
FREE_TEXT_BYTES = 200 << 20
FREE_CELLS = 6_500_000


class Oversized(Exception):
    """A workbook claims far more room than its content needs. The argument says how."""


def require_modest_file(file_bytes: int) -> None:
    if file_bytes > MOST_FILE_BYTES:
        raise Oversized(f"it is larger than {MOST_FILE_BYTES >> 20} MB")


def require_modest_xml(xml_bytes: int, file_bytes: int) -> None:
    plausible = max(FREE_XML_BYTES, MOST_PACKING * file_bytes)
    if xml_bytes > min(plausible, MOST_XML_BYTES):
        raise Oversized(f"it unpacks to {xml_bytes >> 20:,} MB")


def is_sparse(cells: int, xml_bytes: int) -> bool:
    """Whether most of a sheet's rectangle must be empty, so that some cell lies far out."""
    return cells > 10_000 + xml_bytes // 8


def require_modest_cells(cells: int, text_bytes: int, xml_bytes: int) -> None:
    if cells > FREE_CELLS + xml_bytes // 8:
        raise Oversized(f"its filled cells lie so far apart that they span {cells:,} cells")
    if text_bytes > FREE_TEXT_BYTES + xml_bytes:
        raise Oversized(f"its repeated cells unpack to {text_bytes >> 20:,} MB")
