"""CSV and TSV: finding the separator, reading the rows in stretches, and writing them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError
from vocabtool.files.formats.csv_parser import QuoteError, Records
from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.detect import suffix
from vocabtool.files.headers import HEAD_ROWS, Expected, Line, expected_row, find_header, width
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Bools, Strings
from vocabtool.native.threads import threaded

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}  # the first wins a tie
ONE_COLUMN = "\n"  # as a separator, it leaves every line whole
SAMPLE_BYTES = 1 << 16
MOST_RECORD_BYTES = 1 << 30
MOST_COLUMNS = 16_384
OVERLONG = "it has more cells than the header. Put quotes around a cell with a separator."

_EXCEL_HINT = re.compile(rb'"?sep=([,;\t|])"?[,;\t]*(\r\n?|\n)', re.IGNORECASE)


@dataclass(frozen=True)
class Stretch:
    """The data rows in one part of a file."""

    records: Records
    rows: I64  # the records that are data
    first_number: int  # of the first record, in the file
    width: int  # of the header

    @property
    def row_numbers(self) -> I64:
        return self.rows + self.first_number

    def column(self, index: int) -> Strings:
        return self.records.column(index, self.rows)

    def filled_rows(self) -> I64:
        return self.rows[~self.records.empty()[self.rows]]

    def overlong(self) -> Bools:
        """The one rule for an overlong row: it has content beyond the header's last column."""
        return self.records.overlong(self.width)[self.rows]


def refuse_overlong(place: object, row_numbers: I64) -> None:
    """For readers that cannot hold a row back, and would lose its last cells."""
    if len(row_numbers):
        raise VocabtoolError(f"{place}, row {row_numbers[0]:,}: {OVERLONG}")


class DelimitedFile:
    """A text table. Opening it finds the separator and the header."""

    def __init__(self, path: Path, expected: Expected, encoding: str | None = None) -> None:
        self.path = path
        self.text = TextFile(path, encoding)
        chunks = self.text.chunks()
        start = next(chunks, b"")
        if not start.strip():
            raise VocabtoolError(f"{path}: the file is empty.")
        line_end = re.search(rb"\r\n?|\n", start)
        self.newline = line_end[0].decode() if line_end else "\n"

        hint = _EXCEL_HINT.match(start)
        self._hint = hint[0] if hint else b""
        self.lines_above = [self._hint] if hint else []  # all above the data, once it is read
        start = start[len(self._hint) :]
        sample = start[:SAMPLE_BYTES].decode(errors="ignore")
        self.separator = hint[1].decode() if hint else _choose_separator(sample, expected)

        self._first_number = 2 if hint else 1
        self.head = _head(sample, self.separator, self._first_number)
        self.header = find_header(self.head, expected)
        if len(self.header.cells) > MOST_COLUMNS:
            raise VocabtoolError(
                f"{path}: the table has over {MOST_COLUMNS:,} columns, which is the limit."
            )
        self._chunks = chain([start], chunks) if start else chunks

    def describe(self) -> str:
        if self.separator == ONE_COLUMN:
            return self.text.encoding
        return f"{self.text.encoding}, {SEPARATORS[self.separator]}"

    def stretches(self, keep_blank: bool = False) -> Iterator[Stretch]:
        """The whole file, once.

        With `keep_blank`, blank rows below the header are data, but for blank lines at the end.
        """
        stretches = self._below_header()
        if keep_blank:
            return _without_blank_end(stretches)
        return (replace(stretch, rows=stretch.filled_rows()) for stretch in stretches)

    def _below_header(self) -> Iterator[Stretch]:
        for number, records in self._parse():
            above = max(0, self.header.first_row - number)
            self.lines_above += [line.encode() for line in records.lines()[:above].to_pylist()]
            yield Stretch(records, np.arange(above, len(records)), number, len(self.header.cells))

    def _parse(self) -> Iterator[tuple[int, Records]]:
        """Runs of whole records, each with its first row's number.

        Most chunks start with a record. So each is parsed ahead on a thread, and parsed again only
        if the chunk before it ended within a record.
        """
        number = self._first_number
        waiting: list[bytes] = []
        size = 0  # of what is waiting
        needed = 0
        end_of_file = [(b"", None)]
        for chunk, records in chain(threaded(self._parse_ahead, self._chunks), end_of_file):
            is_last = not chunk
            waiting.append(chunk)
            size += len(chunk)
            if size > MOST_RECORD_BYTES:
                raise VocabtoolError(
                    f"{self.path}, row {number:,}: the row is over 1 GB long. Is a quote left open?"
                )
            if size == 0 or (size < needed and not is_last):
                continue
            data = b"".join(waiting)
            if is_last and not data.endswith((b"\n", b"\r")):
                data += self.newline.encode()
            if records is None or len(waiting) > 1:
                records = self._parse_or_refuse(data, number, is_last)
            if len(records):
                yield number, records
            number += len(records)
            size = len(data) - records.size
            waiting = [data[records.size :]] if size else []
            needed = 2 * size  # so that a very long record is not parsed again for each chunk

    def _parse_ahead(self, chunk: bytes) -> tuple[bytes, Records | None]:
        try:
            return chunk, Records(chunk, self.separator, final=False)
        except QuoteError:
            return chunk, None

    def _parse_or_refuse(self, data: bytes, number: int, is_last: bool) -> Records:
        try:
            return Records(data, self.separator, final=is_last)
        except QuoteError as error:
            before = Records(data[: error.position] + b".", self.separator, final=False)
            raise VocabtoolError(
                f"{self.path}: a quote opened in line {number + len(before):,} {error.fault}. "
                'Close it, or write a cell that starts with a quote as """like this"" one".'
            ) from None


def _without_blank_end(stretches: Iterator[Stretch]) -> Iterator[Stretch]:
    """A row of blank cells is a row anywhere, but a blank line only if a row follows."""
    blank_lines: list[Stretch] = []
    for stretch in stretches:
        is_row = ~stretch.records.empty() | (stretch.records.widths > 1)
        rows = np.flatnonzero(is_row[stretch.rows])
        end = rows[-1] + 1 if len(rows) else 0
        if end:
            yield from blank_lines
            yield replace(stretch, rows=stretch.rows[:end])
            blank_lines = []
        if end < len(stretch.rows):
            blank_lines.append(replace(stretch, rows=stretch.rows[end:]))


def _head(sample: str, separator: str, first_number: int = 1) -> list[Line]:
    delimiter = separator.replace(ONE_COLUMN, "\x1f")  # `csv` takes no line end for one
    rows = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter)
    lines = (Line(number, cells) for number, cells in enumerate(rows, first_number) if width(cells))
    return list(islice(lines, HEAD_ROWS))


def _choose_separator(sample: str, expected: Expected) -> str:
    """The one that gives the widest expected header; without such a header, the commonest."""

    def merit(separator: str) -> tuple[int, float]:
        head = _head(sample, separator)
        position = expected_row(head, expected.names)
        header_width = 0 if position is None else len(head[position].cells)
        share_split = sum(len(line.cells) > 1 for line in head) / max(len(head), 1)
        if header_width > 1:
            return header_width, share_split
        # Spreadsheets do not quote the commas of a single column, so a few do not make a table.
        if separator in ",|" and (share_split < 0.75 or header_width == 1):
            return 0, 0
        return 0, share_split

    merits = {separator: merit(separator) for separator in SEPARATORS}
    best = max(merits, key=lambda separator: merits[separator])
    return best if any(merits[best]) else ONE_COLUMN


def usual_separator(path: Path) -> str:
    return "\t" if suffix(path) in (".tsv", ".tab") else ","


def render(
    columns: Sequence[Strings], separator: str, newline: str = "\n", quote_all: bool = False
) -> Strings:
    """Each row as a record with its line end."""
    is_lone = len(columns) == 1
    # A lone cell is quoted for any separator: a reader has no second column to tell which is meant.
    special = b'"\r\n' + (",;\t" if is_lone else separator).encode()
    rendered = []
    for cells in columns:
        needs_quotes = arrays.holds_byte(cells, special) | quote_all
        if is_lone:
            needs_quotes |= ~arrays.filled(cells)  # or it would be an empty line
        at = np.flatnonzero(needs_quotes)
        escaped = pc.replace_substring(arrays.pick(cells, at), '"', '""')
        rendered.append(arrays.replace(cells, at, arrays.join(['"', escaped, '"'])))
    rendered[-1] = arrays.join([rendered[-1], newline])
    return arrays.join(rendered, separator)


def render_header(
    names: Sequence[str], separator: str, newline: str = "\n", quote_all: bool = False
) -> bytes:
    columns = [arrays.strings([name]) for name in names]
    return render(columns, separator, newline, quote_all)[0].as_py().encode()
