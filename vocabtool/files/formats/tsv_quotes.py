"""Whether a TSV was written with quoting, or its quotes are text such as ditto and inch marks.

Both kinds are common, and only the file's lines can tell them apart. Each question below reads the
file until it has its answer. A span is a line that leaves a quote open, and the later one that
closes it: either one cell of several lines, or two marks in two rows.
"""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError
from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.lines import lines
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Bools, Strings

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
_STARTS_WITH_DITTO = r'^"\t[^"]*$'
_HAS_DITTO = r'(?:^|\t)"[\t\n]'
_CLOSES_LIKE_A_ROW = r'^[^"]*\t(?:[^"]*\d)?"[\t\n]'
_HAS_TWO_DITTOS = r'^[^"]*\t"\t"(?:\t[^"]*|\n)$'
_ENDS_IN_FRACTION = r'^[^"]*\d/\d\d?"\n'
_ENDS_IN_SMALL_NUMBER = r'^(?:[^"]*[ x(])?\d\d?(?:[.,]\d+)?"\n'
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
    if tabs == 0 and has_long_cells:  # the lines of a paragraph have as many tabs as any row
        return not _has_paragraphs(file)
    if all((_tabs(block) == tabs).all() for block in _filled_lines(file, titles)):
        return True
    if _has_cell_that_needs_quotes(file, tabs):
        _refuse_dittos(file, tabs)
        return False
    return not (_has_span_that_is_no_two_rows(file, tabs) and _is_soundly_quoted(file))


def has_only_inch_marks(file: TextFile) -> bool:
    """Whether it has quotes, and none starts a cell. A writer that quotes leaves no such file."""
    has_quotes = False
    for block in _lines_with_quotes(file):
        if arrays.matches(block, r'(?:^|\t)"').any():
            return False
        has_quotes = has_quotes or len(block) > 0
    return has_quotes


def _has_loose_quotes(file: TextFile) -> bool:
    """Whether any cell starts with a quote that does not close just before the next tab."""
    if not any(b'"' in chunk for chunk in file.chunks()):
        return False
    return not all(arrays.matches(block, _SOUND_LINE).all() for block in _lines_with_quotes(file))


def _has_paragraphs(file: TextFile) -> bool:
    """Whether a single column of texts has any in quotes that span lines, or that hold a tab."""
    if _has_quoted_tab(file, tabs=0):
        return True
    doubtful = arrays.strings([])
    for opening, closing in _spans(file):
        is_inch = arrays.matches(closing, _ENDS_IN_FRACTION)
        may_be_inch = arrays.matches(closing, _ENDS_IN_SMALL_NUMBER)
        if not (is_inch | may_be_inch).all():
            return True
        doubtful = arrays.concat([doubtful, arrays.pick(opening, may_be_inch & ~is_inch)])[:1]
    if len(doubtful) and _is_soundly_quoted(file):
        raise VocabtoolError(
            f"{file.path}, line {_line_number(file, doubtful):,}: its quote could start a text of "
            "several lines, or what closes it could be an inch mark. If it is one text, name the "
            "file .csv. If each line is a text, name it .txt and delete any header."
        )
    return False


def _has_cell_that_needs_quotes(file: TextFile, tabs: int) -> bool:
    """Whether quotes enclose a tab or a line end anywhere, and are not two marks in two rows."""
    return _has_quoted_tab(file, tabs) or not all(
        _may_be_marks(opening, closing, tabs).all() for opening, closing in _spans(file)
    )


def _has_quoted_tab(file: TextFile, tabs: int) -> bool:
    return any(
        (arrays.matches(block, _HAS_QUOTED_TAB) & (_tabs(block) > tabs)).any()
        for block in _lines_with_quotes(file)
    )


def _may_be_marks(opening: Strings, closing: Strings, tabs: int) -> Bools:
    """Which spans could be two rows with a mark each."""
    may_open = _are_full_rows(opening, closing, tabs) | arrays.matches(opening, _OPENS_WITH_DITTO)
    both_start_with_ditto = arrays.matches(opening, _STARTS_WITH_DITTO) & arrays.matches(
        closing, _STARTS_WITH_DITTO
    )
    return both_start_with_ditto | (may_open & arrays.matches(closing, _CLOSES_WITH_DITTO_OR_INCH))


def _are_full_rows(opening: Strings, closing: Strings, tabs: int) -> Bools:
    return (_tabs(opening) == tabs) & (_tabs(closing) == tabs)


def _refuse_dittos(file: TextFile, tabs: int) -> None:
    """In a file with quoting, two ditto marks would join their rows or their cells."""
    if not any(arrays.matches(block, _HAS_DITTO).any() for block in _lines_with_quotes(file)):
        return
    for number, row in _rows_with_quotes(file):
        if len(row) == 1:
            is_doubtful = re.match(_HAS_TWO_DITTOS, row[0]) and row[0].count("\t") == tabs
        else:
            is_doubtful = (
                re.search(_OPENS_WITH_DITTO, row[0])
                and re.match(_CLOSES_LIKE_A_ROW, row[1])
                and row[0].count("\t") == row[1].count("\t")
            )
        if is_doubtful:
            raise VocabtoolError(
                f"{file.path}, line {number:,}: its quote could be a ditto mark, or open a cell "
                'as other quotes in the file do. Write each ditto mark as """", or delete the '
                "line break or tab at the start of that cell."
            )


def _rows_with_quotes(file: TextFile) -> Iterator[tuple[int, list[str]]]:
    """Read with quoting, each row's first line number, and those of its lines that have quotes."""
    row: list[str] = []
    for number, line in enumerate((line for block in lines(file) for line in block.to_pylist()), 1):
        if '"' not in line:
            continue
        if not row:
            first_number = number
        is_whole = _WHOLE_ROW.fullmatch(f'"{line}' if row else line)
        row.append(line)
        if is_whole:
            yield first_number, row
            row = []


def _opens_more_than_dittos(file: TextFile) -> bool:
    return not all(arrays.matches(opening, _OPENS_WITH_DITTO).all() for opening, _ in _spans(file))


def _has_span_that_is_no_two_rows(file: TextFile, tabs: int) -> bool:
    """Such a span is a long cell, even if it seems to end in an inch mark."""
    for opening, closing in _spans(file):
        are_rows = _are_full_rows(opening, closing, tabs)
        if (~are_rows & arrays.matches(closing, _CLOSES_IN_FIRST_CELL)).any():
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


def _line_number(file: TextFile, found: Strings) -> int:
    """Of the first line that reads as the first of `found`."""
    is_found = [arrays.equal(block, found[0].as_py()) for block in lines(file)]
    return int(np.concatenate(is_found).argmax()) + 1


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
