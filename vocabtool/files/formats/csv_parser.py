"""Where the cells are in the bytes of a CSV.

The parser is our own because no library gives all that a vocabulary needs: each record's bytes, one
column without the others, short and long rows, and an error for a stray quote. The tests hold it to
Python's `csv`. A mark is a separator or a line end.
"""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from vocabtool.native import arrays
from vocabtool.native.arrays import I64, U8, Bools, Integers, Strings

LF, CR, QUOTE = b'\n\r"'
# Without quoting, `"so called"` keeps its quotes. Only a writer that quotes makes `"3/4"" pipe"`.
_ESCAPED_CELL = r'^"[^"]*(?:""[^"]*)+"$'


class QuoteError(Exception):
    def __init__(self, position: int, fault: str) -> None:
        self.position = position  # of the opening quote
        self.fault = fault


class Records:
    """The whole records at the start of some UTF-8 bytes. With `final`, no more bytes follow.

    With `unquoted`, every mark counts, whatever quotes are around it.
    """

    def __init__(
        self, data: bytes, separator: str, final: bool = True, unquoted: bool = False
    ) -> None:
        self._separator = re.escape(separator.replace("\n", "\t"))  # for patterns
        self._is_unquoted = unquoted
        self._has_quotes = QUOTE in data
        self._data = arrays.empty(len(data), np.uint8)  # far cheaper to keep than `bytes`
        self._data[:] = np.frombuffer(data, np.uint8)
        marks = self._find_marks(ord(separator), CR in data, final)
        marked = self._data[marks]
        last_fields = np.flatnonzero((marked == LF) | (marked == CR))
        self._field_starts = _starts_after(marks)
        self._first_fields = _starts_after(last_fields)  # of each record

    def _find_marks(self, separator: int, has_cr: bool, final: bool) -> I64:
        data = self._data
        is_mark = (data == separator) | (data == LF)
        if has_cr:
            is_mark |= data == CR
        marks = np.flatnonzero(is_mark)
        if self._has_quotes and not self._is_unquoted:
            marks = marks[~_in_quotes(data, is_mark, marks, final)]
        if has_cr:
            # The LF of a CRLF ends the record, and a last CR may still get its LF.
            is_before_lf = data[np.minimum(marks + 1, len(data) - 1)] == LF
            is_undecided = (marks == len(data) - 1) & (not final)
            marks = marks[(data[marks] != CR) | ~(is_before_lf | is_undecided)]
        return marks

    def __len__(self) -> int:
        return len(self._first_fields) - 1

    @property
    def size(self) -> int:
        """How many bytes were used."""
        return int(self._field_starts[self._first_fields[-1]])

    @property
    def widths(self) -> Integers:
        return np.diff(self._first_fields)

    def lines(self) -> Strings:
        """Each record as it stands in the file, with its line end."""
        return arrays.from_buffers(self._data, self._field_starts[self._first_fields])

    def widened(self, width: int, separator: str) -> Strings:
        """`lines`, with blank cells added to those that have fewer than `width`."""
        starts = self._field_starts[self._first_fields]
        ends = self._field_ends(self._first_fields[1:] - 1)
        lacking = (width - self.widths).clip(0).astype(np.int64)
        cells = arrays.spans(self._data, starts[:-1], ends)
        blanks = pc.binary_repeat(arrays.scalar(separator), arrays.to_arrow(lacking))
        line_ends = arrays.spans(self._data, ends, starts[1:])
        return arrays.join([cells, blanks, line_ends])

    def empty(self) -> Bools:
        """Which records have nothing but blank cells."""
        starts = self._field_starts[self._first_fields[:-1]]
        ends = self._field_ends(self._first_fields[1:] - 1)
        empty = ends - starts < self.widths
        # Spaces, quotes and separators all sort before letters, so few lines need the pattern.
        is_doubtful = (self._data[starts] <= ord(";")) & (self._data[ends - 1] <= ord(";"))
        doubtful = np.flatnonzero(is_doubtful & ~empty)
        if len(doubtful):
            lines = arrays.pick(self.lines(), doubtful)
            empty[doubtful] = arrays.matches(lines, self._blank_cells())
        return empty

    def _blank_cells(self) -> str:
        """A pattern for them. `""` with no cell beside it was written to be a row."""
        cell = r"\s*" if self._is_unquoted else r'\s*(?:"")?\s*'
        return rf"^\s*$|^{cell}(?:{self._separator}{cell})+$"

    def column(self, index: int, rows: Integers | None = None) -> Strings:
        """One column's cells, of all records or some in ascending order. Short ones are blank."""
        first = self._first_fields[:-1]
        last = self._first_fields[1:] - 1
        if rows is not None:
            first = first[rows]
            last = last[rows]
        fields = np.minimum(first + index, last)
        ends = self._field_ends(fields)
        starts = np.where(first + index <= last, self._field_starts[fields], ends)
        if not self._has_quotes:
            return arrays.spans(self._data, starts, ends)
        is_quoted = (ends > starts) & (self._data[starts] == QUOTE)
        if self._is_unquoted:
            is_quoted &= arrays.matches(arrays.spans(self._data, starts, ends), _ESCAPED_CELL)
        cells = arrays.spans(self._data, starts + is_quoted, ends - is_quoted)
        escaped = np.flatnonzero(is_quoted & arrays.holds_byte(cells, b'"'))
        unescaped = pc.replace_substring(arrays.pick(cells, escaped), '""', '"')
        return arrays.replace(cells, escaped, unescaped)

    def overlong(self, width: int) -> Bools:
        """Which records have content beyond so many columns."""
        found = self.widths > width
        at = np.flatnonzero(found)
        if len(at):
            starts = self._field_starts[self._first_fields[at] + width]
            ends = self._field_starts[self._first_fields[at + 1]]
            beyond = arrays.spans(self._data, starts, ends)
            quote = "" if self._is_unquoted else '"'
            found[at] = arrays.matches(beyond, rf"[^\s{self._separator}{quote}]")
        return found

    def _field_ends(self, fields: Integers) -> Integers:
        ends = self._field_starts[fields + 1] - 1
        ends_in_cr = (ends > self._field_starts[fields]) & (self._data[ends - 1] == CR)
        return ends - ends_in_cr


def first_records(text: str, separator: str, unquoted: bool = False) -> Iterator[list[str]]:
    """The cells of a file's start, one record at a time. It may be cut, so no quote is an error."""
    other = rf"[^{re.escape(separator)}\r\n]"
    inside = r'[^"]*(?:""[^"]*)*'
    in_quotes = "(?!)()" if unquoted else f'"({inside})"?'  # "(?!)" matches nothing
    cell_and_mark = re.compile(rf"(?:{in_quotes})?({other}*)(\r\n|.|$)", re.DOTALL)
    cells = []
    for found in cell_and_mark.finditer(text):
        quoted, plain, mark = found.groups("")
        cells.append(quoted.replace('""', '"') + plain)
        if mark != separator or mark == "\n":
            yield cells
            cells = []


def _starts_after(ends: I64) -> Integers:
    return np.concatenate([[0], ends + 1], dtype=np.int32, casting="unsafe")


def _in_quotes(data: U8, is_mark: Bools, marks: I64, final: bool) -> Bools:
    """Which marks are inside a quoted cell.

    Only a run of quotes of odd length changes anything. After a mark it opens a cell or closes one.
    Elsewhere it closes one or is plain text (3/4"), so that what follows is outside either way.
    """
    quotes = np.flatnonzero(data == QUOTE)
    is_apart = np.diff(quotes) > 1
    run_starts = quotes[np.r_[True, is_apart]]
    run_ends = quotes[np.r_[is_apart, True]] + 1
    is_odd = (run_ends - run_starts) % 2 == 1
    follows_mark = (run_starts == 0) | is_mark[run_starts - 1]

    toggles = np.cumsum(is_odd & follows_mark)
    toggles_at_last_reset = np.maximum.accumulate(np.where(is_odd & ~follows_mark, toggles, 0))
    inside = np.r_[False, (toggles - toggles_at_last_reset) % 2 == 1]  # before each run, and after
    opens = ~inside[:-1] & follows_mark
    closes = ~inside[1:] & (inside[:-1] | opens)

    has_text_behind = (run_ends < len(data)) & ~is_mark[np.minimum(run_ends, len(data) - 1)]
    stray = np.flatnonzero(closes & has_text_behind)
    if len(stray):
        opening = np.flatnonzero(opens[: stray[0] + 1])[-1]
        raise QuoteError(run_starts[opening], "does not close at the end of its cell")
    if final and inside[-1]:
        raise QuoteError(run_starts[opens][-1], "is never closed")
    return inside[np.searchsorted(run_starts, marks)]
