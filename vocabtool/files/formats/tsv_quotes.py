"""Whether a TSV was written with quoting, or its quotes are text such as ditto and inch marks.

Both kinds are common, and only the file's lines can tell them apart. Each question below reads the
file until it has its answer.
"""

import re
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
_CLOSES_IN_FIRST_CELL = r'^[^"\t]+"[\t\n]'
_CELL = rf'(?:"{_INSIDE}"|[^"\t\n][^\t\n]*|)'
_WHOLE_ROW = re.compile(rf"(?:{_CELL}\t)*{_CELL}\n")
_UNFINISHED_ROW = re.compile(rf'(?:{_CELL}\t)*"{_INSIDE}')


def is_unquoted(file: TextFile, titles: int, has_long_cells: bool, is_ours: bool) -> bool:
    """`titles` counts the lines above the table. With `has_long_cells`, it may hold paragraphs.

    `is_ours` marks a vocabulary that we have changed. In it, we leave no quote open but a ditto.
    """
    if not _has_loose_quotes(file):
        return False
    if is_ours and _opens_more_than_dittos(file) and _is_soundly_quoted(file):
        return False
    header = next(_filled_lines(file, titles), arrays.strings([""]))[:1]
    tabs = _tabs(header)[0]
    if arrays.matches(header, _ALL_QUOTED)[0]:
        return False
    # In a single column, the lines of a paragraph have as many tabs as any row.
    tabs_tell = tabs > 0 or not has_long_cells
    if tabs_tell and all((_tabs(block) == tabs).all() for block in _filled_lines(file, titles)):
        return True
    if _has_cell_that_needs_quotes(file, tabs):
        return False
    return not (_closes_in_a_line_that_is_no_row(file, tabs) and _is_soundly_quoted(file))


def _has_loose_quotes(file: TextFile) -> bool:
    """Whether any cell starts with a quote that does not close just before the next tab."""
    if not any(b'"' in chunk for chunk in file.chunks()):
        return False
    return not all(arrays.matches(block, _SOUND_LINE).all() for block in _lines_with_quotes(file))


def _has_cell_that_needs_quotes(file: TextFile, tabs: int) -> bool:
    """Whether quotes enclose a tab or a line end anywhere, and are not two marks in two rows."""
    for block, (opening, closing) in zip(_lines_with_quotes(file), _spans(file), strict=True):
        if (arrays.matches(block, _HAS_QUOTED_TAB) & (_tabs(block) > tabs)).any():
            return True
        are_full_rows = (_tabs(opening) == tabs) & (_tabs(closing) == tabs)
        are_marks = arrays.matches(closing, _CLOSES_WITH_DITTO_OR_INCH) & (
            are_full_rows | arrays.matches(opening, _OPENS_WITH_DITTO)
        )
        if not are_marks.all():
            return True
    return False


def _opens_more_than_dittos(file: TextFile) -> bool:
    return not all(arrays.matches(opening, _OPENS_WITH_DITTO).all() for opening, _ in _spans(file))


def _closes_in_a_line_that_is_no_row(file: TextFile, tabs: int) -> bool:
    """Such a line is the end of a long cell, even if it seems to end in an inch mark."""
    for _, closing in _spans(file):
        is_no_row = _tabs(closing) != tabs
        if (is_no_row & arrays.matches(closing, _CLOSES_IN_FIRST_CELL)).any():
            return True
    return False


def _is_soundly_quoted(file: TextFile) -> bool:
    """Whether every cell that starts with a quote ends with one, in its line or a later one."""
    is_open = False
    for block in _lines_with_quotes(file):
        for line in block.to_pylist():
            row = f'"{line}' if is_open else line
            is_open = not _WHOLE_ROW.fullmatch(row)
            if is_open and not _UNFINISHED_ROW.fullmatch(row):
                return False
    return not is_open


def _spans(file: TextFile) -> Iterator[tuple[Strings, Strings]]:
    """Blocks of the lines that leave a quote open, and of the later ones that close it."""
    last_line = arrays.strings([])  # of the block before, where a cell may have opened
    for block in _lines_with_quotes(file):
        ends = arrays.concat([last_line, arrays.pick(block, ~arrays.matches(block, _GOES_ON))])
        opening = ends[:-1]
        closing = ends[1:]
        spans_lines = arrays.matches(opening, _OPENS) & arrays.matches(closing, _CLOSES)
        yield arrays.pick(opening, spans_lines), arrays.pick(closing, spans_lines)
        last_line = ends[-1:]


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
