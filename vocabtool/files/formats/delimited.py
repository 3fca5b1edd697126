"""CSV and TSV.

The parser is our own because no library gives all that a vocabulary needs: each record's bytes, one column
without the others, short and long rows, and an error for a stray quote. The tests hold it to Python's `csv`.
"""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NoReturn

import numpy as np
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError
from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.detect import suffix
from vocabtool.files.headers import HEAD_ROWS, Head, find_header, likely_header, width
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, U8, Bools, Integers, Strings
from vocabtool.native.threads import threaded

LF, CR, QUOTE = b'\n\r"'
SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
ONE_COLUMN = "\n"  # as a separator, it leaves every line whole
MOST_RECORD_BYTES = 1 << 30
MOST_COLUMNS = 16_384


class QuoteError(Exception):
    """The position of the opening quote, and what is wrong with it."""


class Records:
    """The whole records at the start of some UTF-8 bytes. With `final`, the bytes end in a line end."""

    def __init__(self, data: bytes, separator: str, final: bool = True) -> None:
        self.first_row, self._has_quotes = 1, QUOTE in data
        self._data = view = arrays.empty(len(data), np.uint8)  # far cheaper to keep than `bytes`
        view[:] = np.frombuffer(data, np.uint8)
        is_mark = (view == ord(separator)) | (view == LF)
        if CR in data:
            is_mark |= view == CR
        marks = np.flatnonzero(is_mark)
        if self._has_quotes:
            marks = marks[~_in_quotes(view, is_mark, marks, final)]
        if CR in data:  # the LF of a CRLF ends the record; a last CR may still get one
            following = view[np.minimum(marks + 1, len(view) - 1)]
            undecided = (marks == len(view) - 1) & (not final)
            marks = marks[(view[marks] != CR) | ~((following == LF) | undecided)]
        self._starts = np.concatenate(
            [[0], marks + 1], dtype=np.int32, casting="unsafe"
        )  # of each field
        ends_record = (view[marks] == LF) | (view[marks] == CR)
        self._first = np.concatenate(
            [[0], np.flatnonzero(ends_record) + 1], dtype=np.int32, casting="unsafe"
        )

    def __len__(self) -> int:
        return len(self._first) - 1

    @property
    def size(self) -> int:
        """How many bytes were used."""
        return int(self._starts[self._first[-1]])

    @property
    def widths(self) -> Integers:
        return np.diff(self._first)

    def lines(self) -> Strings:
        """Each record as it stands in the file, with its line end."""
        return arrays.from_buffers(self._data, self._starts[self._first])

    def widened(self, width: int, separator: str) -> Strings:
        """`lines`, with blank cells added to those that have fewer than `width`."""
        starts, ends = self._starts[self._first], self._field_ends(self._first[1:] - 1)
        blanks = pc.binary_repeat(
            arrays.scalar(separator),
            arrays.to_arrow((width - self.widths).clip(0).astype(np.int64)),
        )
        return arrays.join(
            [
                arrays.spans(self._data, starts[:-1], ends),
                blanks,
                arrays.spans(self._data, ends, starts[1:]),
            ]
        )

    def empty(self) -> Bools:
        """Which records have nothing but separators and spaces."""
        starts, ends = self._starts[self._first[:-1]], self._field_ends(self._first[1:] - 1)
        empty = ends - starts < self.widths
        doubtful = np.flatnonzero(
            ~empty & (self._data[starts] <= ord(";")) & (self._data[ends - 1] <= ord(";"))
        )
        if len(doubtful):
            empty[doubtful] = arrays.matches(
                arrays.pick(self.lines(), doubtful), r'^([\s,;]|""[,;\t])*$|^(""[,;\t])+""\s*$'
            )
        return empty

    def column(self, index: int, rows: Integers | None = None) -> Strings:
        """One column's cells, of all rows or of some in ascending order. Short rows have blanks."""
        first, last = self._first[:-1], self._first[1:] - 1
        if rows is not None:
            first, last = first[rows], last[rows]
        fields = np.minimum(first + index, last)
        ends = self._field_ends(fields)
        starts = np.where(first + index <= last, self._starts[fields], ends)
        if not self._has_quotes:
            return arrays.spans(self._data, starts, ends)
        is_quoted = (ends > starts) & (self._data[starts] == QUOTE)
        cells = arrays.spans(self._data, starts + is_quoted, ends - is_quoted)
        at = np.flatnonzero(is_quoted & arrays.holds_byte(cells, b'"'))
        return arrays.replace(cells, at, pc.replace_substring(arrays.pick(cells, at), '""', '"'))

    def overlong(self, columns: int) -> Bools:
        """Which records have content beyond so many columns."""
        found = self.widths > columns
        at = np.flatnonzero(found)
        beyond = arrays.spans(
            self._data, self._starts[self._first[at] + columns], self._starts[self._first[at + 1]]
        )
        found[at] = arrays.matches(beyond, r'[^\s,;|"]')
        return found

    def _field_ends(self, fields: Integers) -> Integers:
        ends = self._starts[fields + 1] - 1
        return ends - ((ends > self._starts[fields]) & (self._data[ends - 1] == CR))


def _in_quotes(view: U8, is_mark: Bools, marks: I64, final: bool) -> Bools:
    """Which separators and line ends are inside a quoted cell.

    Only a run of quotes of odd length changes anything. After a mark it opens a cell or closes one; elsewhere it
    closes one or is plain text (3/4"), so that what follows is outside either way.
    """
    quotes = np.flatnonzero(view == QUOTE)
    apart = np.diff(quotes) > 1
    starts, ends = quotes[np.r_[True, apart]], quotes[np.r_[apart, True]] + 1
    odd, after_mark = (ends - starts) & 1 == 1, (starts == 0) | is_mark[starts - 1]
    toggles = np.cumsum(odd & after_mark)
    inside = np.r_[False, (toggles - np.maximum.accumulate(toggles * (odd & ~after_mark))) & 1 == 1]
    opens = ~inside[:-1] & after_mark
    closes = ~inside[1:] & (inside[:-1] | opens)
    stray = np.flatnonzero(closes & (ends < len(view)) & ~is_mark[np.minimum(ends, len(view) - 1)])
    if len(stray):
        raise QuoteError(
            starts[: stray[0] + 1][opens[: stray[0] + 1]][-1],
            "does not close at the end of its cell",
        )
    if final and inside[-1]:
        raise QuoteError(starts[opens][-1], "is never closed")
    return inside[np.searchsorted(starts, marks)]


class DelimitedFile:
    """A text table. Opening it finds the separator and the header, by the names that the header may hold."""

    def __init__(self, path: Path, wanted: Collection[str], encoding: str | None = None) -> None:
        self.path, self.text = path, TextFile(path, encoding)
        self._chunks = self.text.chunks()
        start = next(self._chunks, b"")
        if not start.strip():
            raise VocabtoolError(f"{path}: the file is empty.")
        line_end = re.search(rb"\r\n?|\n", start)
        self.newline = line_end[0].decode() if line_end else "\n"
        hint = re.match(rb'"?sep=([,;\t|])"?[,;\t]*(\r\n?|\n)', start, re.IGNORECASE)
        self.preamble = hint[0] if hint else b""  # all that stands above the first data row
        start = start[len(self.preamble) :]
        sample = start[: 1 << 16].decode(errors="ignore")
        self.separator = hint[1].decode() if hint else _choose_separator(sample, wanted)
        self.head = head = _head(sample, self.separator)
        position = find_header(head, wanted)
        self.header_found = position is not None
        position = likely_header(head) if position is None else position
        self.titles = head[:position]
        number, self.header = head[position] if head else (0, [""])
        if len(self.header) > MOST_COLUMNS:
            raise VocabtoolError(
                f"{path}: the table has over {MOST_COLUMNS:,} columns, which is the limit."
            )
        self.header_row = number + bool(hint)
        self._chunks = chain(filter(None, [start]), self._chunks)

    def describe(self) -> str:
        return ", ".join(filter(None, [self.text.encoding, SEPARATORS.get(self.separator)]))

    def records(self, with_header: bool = False) -> Iterator[tuple[Records, I64]]:
        """The file in stretches, once, each with the positions of its data rows."""
        for records in self._split(2 if self.preamble else 1):
            above = max(0, self.header_row - with_header - records.first_row + 1)
            self.preamble += arrays.buffers(records.lines()[:above])[0].tobytes()
            yield records, np.flatnonzero(~records.empty()[above:]) + above

    def _split(self, row: int) -> Iterator[Records]:
        """Most chunks start with a record. So each is parsed ahead on a thread, and again only if it did not."""

        def parsed_alone(chunk: bytes) -> tuple[bytes, Records | None]:
            with suppress(QuoteError):
                return chunk, Records(chunk, self.separator, final=False)
            return chunk, None

        waiting: list[bytes] = []
        size = needed = 0
        for chunk, records in chain(threaded(parsed_alone, self._chunks), [(b"", None)]):
            waiting.append(chunk)
            size += len(chunk)
            if size > MOST_RECORD_BYTES:
                raise VocabtoolError(
                    f"{self.path}, row {row:,}: the row is over 1 GB long. Is a quote left open?"
                )
            if not size or (chunk and size < needed):
                continue
            data = b"".join(waiting)
            if not chunk and not data.endswith((b"\n", b"\r")):
                data += self.newline.encode()
            try:
                if records is None or len(waiting) > 1:
                    records = Records(data, self.separator, final=not chunk)
            except QuoteError as error:
                self._refuse_quote(data, row, *error.args)
            records.first_row = row
            if len(records):
                yield records
            row += len(records)
            waiting = [data[records.size :]] if records.size < len(data) else []
            size = len(data) - records.size
            needed = 2 * size  # so that a very long record is not parsed again for each chunk

    def _refuse_quote(self, data: bytes, row: int, position: int, fault: str) -> NoReturn:
        row += len(Records(data[:position] + b".", self.separator, final=False))
        raise VocabtoolError(
            f"{self.path}: a quote opened in line {row:,} {fault}. "
            'Close it, or write a cell that starts with a quote as """like this"" one".'
        ) from None


def _head(sample: str, separator: str) -> Head:
    reader = csv.reader(
        io.StringIO(sample, newline=""), delimiter=separator.replace(ONE_COLUMN, "\x1f")
    )
    return list(
        islice(
            ((number, cells) for number, cells in enumerate(reader, 1) if width(cells)), HEAD_ROWS
        )
    )


def _choose_separator(sample: str, wanted: Collection[str]) -> str:
    """The one that gives the widest header with a wanted name; without such a header, the commonest."""

    def merit(separator: str) -> tuple[int, float]:
        head = _head(sample, separator)
        position = find_header(head, wanted)
        header_width = 0 if position is None else len(head[position][1])
        share = sum(len(cells) > 1 for _, cells in head) / max(len(head), 1)
        # Spreadsheets do not quote the commas of a single column, so some commas do not make a table.
        if separator in ",|" and header_width < 2 and (share < 0.75 or header_width == 1):
            share = 0
        return header_width if header_width > 1 else 0, share

    merits = {separator: merit(separator) for separator in "\t;,|"}
    best = max(merits, key=lambda separator: merits[separator])
    return best if any(merits[best]) else ONE_COLUMN


def usual_separator(path: Path) -> str:
    return "\t" if suffix(path) in (".tsv", ".tab") else ","


def render(
    columns: Sequence[Strings], separator: str, newline: str = "\n", quote_all: bool = False
) -> Strings:
    """Each row as a record with its line end."""
    # A lone cell is quoted for any separator, since a reader has no second column to tell which one is meant.
    special = b'"\r\n' + (separator if len(columns) > 1 else ",;\t").encode()
    parts: list[Strings | str] = []
    for cells in columns:
        needs_quotes = arrays.holds_byte(cells, special) | quote_all
        at = np.flatnonzero(
            needs_quotes | ~arrays.filled(cells) if len(columns) == 1 else needs_quotes
        )
        in_quotes = arrays.join(['"', pc.replace_substring(arrays.pick(cells, at), '"', '""'), '"'])
        parts.append(arrays.replace(cells, at, in_quotes))
    return arrays.join([*parts[:-1], arrays.join([parts[-1], newline])], separator)


def render_header(
    names: Sequence[str], separator: str, newline: str = "\n", quote_all: bool = False
) -> bytes:
    return (
        render([arrays.strings([name]) for name in names], separator, newline, quote_all)[0]
        .as_py()
        .encode()
    )
