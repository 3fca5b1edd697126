"""Whether a TSV was written with quoting, or its quotes are text such as ditto and inch marks.

Both kinds are common, and only the file's lines can tell them apart. Each question below reads the
file until it has its answer.
"""

from collections.abc import Iterator

import pyarrow.compute as pc

from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.lines import lines
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings

_INSIDE = '(?:[^"]|"")*'  # of a quoted cell
_SOUND_CELL = r'(?:"(?:[^"\t]|"")*"|[^"\t][^\t]*|)'
_SOUND_LINE = rf"^{_SOUND_CELL}(?:\t{_SOUND_CELL})*\n$"  # it reads alike with and without quoting
_ALL_QUOTED = r'^"[^"\t]*"(?:\t"[^"\t]*")+\n$'
_HAS_QUOTED_TAB = rf'(?:^|\t)"{_INSIDE}\t{_INSIDE}"[\t\n]'
_OPENS = rf'(?:^|\t)"{_INSIDE}$'
_GOES_ON = rf"^{_INSIDE}$"
_CLOSES = rf'^{_INSIDE}"[\t\n]'
_OPENS_WITH_DITTO = r'(?:^|\t)"[\t\n][^"]*$'
_CLOSES_WITH_DITTO_OR_INCH = r'^[^"]*[\t\d]"[\t\n]'


def is_unquoted(file: TextFile, titles: int, has_long_cells: bool) -> bool:
    """`titles` counts the lines above the table. With `has_long_cells`, it may hold paragraphs."""
    if not _has_loose_quotes(file):
        return False
    header = next(_filled_lines(file, titles), arrays.strings([""]))[:1]
    tabs = _tabs(header)[0]
    if arrays.matches(header, _ALL_QUOTED)[0]:
        return False
    # In a single column, the lines of a paragraph have as many tabs as any row.
    tabs_tell = tabs > 0 or not has_long_cells
    if tabs_tell and all((_tabs(block) == tabs).all() for block in _filled_lines(file, titles)):
        return True
    return not _has_cell_that_needs_quotes(file, tabs)


def _has_loose_quotes(file: TextFile) -> bool:
    """Whether any cell starts with a quote that does not close just before the next tab."""
    if not any(b'"' in chunk for chunk in file.chunks()):
        return False
    return not all(arrays.matches(block, _SOUND_LINE).all() for block in _lines_with_quotes(file))


def _has_cell_that_needs_quotes(file: TextFile, tabs: int) -> bool:
    """Whether quotes enclose a tab or a line end anywhere, and are not two marks in two rows."""
    last_line = arrays.strings([])  # of the block before, where a cell may have opened
    for block in _lines_with_quotes(file):
        if (arrays.matches(block, _HAS_QUOTED_TAB) & (_tabs(block) > tabs)).any():
            return True
        ends = arrays.concat([last_line, arrays.pick(block, ~arrays.matches(block, _GOES_ON))])
        opening = ends[:-1]
        closing = ends[1:]
        spans_lines = arrays.matches(opening, _OPENS) & arrays.matches(closing, _CLOSES)
        are_full_rows = (_tabs(opening) == tabs) & (_tabs(closing) == tabs)
        are_marks = arrays.matches(closing, _CLOSES_WITH_DITTO_OR_INCH) & (
            are_full_rows | arrays.matches(opening, _OPENS_WITH_DITTO)
        )
        if (spans_lines & ~are_marks).any():
            return True
        last_line = ends[-1:]
    return False


def _lines_with_quotes(file: TextFile) -> Iterator[Strings]:
    for block in lines(file):
        yield arrays.pick(block, arrays.holds_byte(block, b'"'))


def _filled_lines(file: TextFile, skip: int) -> Iterator[Strings]:
    for block in lines(file):
        rest = block[skip:]
        skip = max(0, skip - len(block))
        filled = arrays.pick(rest, arrays.matches(rest, r"\S"))
        if len(filled):
            yield filled


def _tabs(block: Strings) -> I64:
    return arrays.to_numpy(pc.count_substring(block, "\t"))
