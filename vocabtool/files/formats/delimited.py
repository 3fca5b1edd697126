"""CSV and TSV: finding the separator, reading the rows in stretches, and writing them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError
from vocabtool.files.formats import tsv_quotes
from vocabtool.files.formats.csv_parser import QuoteError, Records, first_records
from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.detect import Format, named_format, suffix
from vocabtool.files.headers import HEAD_ROWS, Expected, Line, expected_row, find_header, width
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Bools, Strings
from vocabtool.native.threads import threaded

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}  # the first wins a tie
ONE_COLUMN = "\n"  # as a separator, it leaves every line whole
SAMPLE_BYTES = 1 << 16
MOST_SAMPLE_BYTES = 1 << 24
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

    def __init__(
        self,
        path: Path,
        expected: Expected,
        encoding: str | None = None,
        *,
        separator: str | None = None,
        skip_lines: int = 0,
        is_ours: bool = False,
    ) -> None:
        """The first `skip_lines` lines are no rows, as Excel's "sep=;" is none.

        `is_ours` marks a vocabulary that we have written, which tells how its quotes are meant.
        """
        self.path = path
        self._is_ours = is_ours
        self._given_encoding = encoding
        self.text = TextFile(path, encoding)
        chunks = self.text.chunks()
        start = next(chunks, b"")
        if not start.strip():
            raise VocabtoolError(f"{path}: the file is empty.")
        line_end = re.search(rb"\r\n?|\n", start)
        self.newline = line_end[0].decode() if line_end else "\n"

        hint = _EXCEL_HINT.match(start)
        if hint:
            separator = hint[1].decode()
            skip_lines = 1
        # All above the data, once it is read
        self.lines_above = start.splitlines(keepends=True)[:skip_lines] if skip_lines else []
        self._hinted_separator = separator
        self._first_number = len(self.lines_above) + 1
        self._expected = expected
        start = self._read_top(start.removeprefix(b"".join(self.lines_above)), chunks)
        if len(self.header.cells) > MOST_COLUMNS:
            raise VocabtoolError(
                f"{path}: the table has over {MOST_COLUMNS:,} columns, which is the limit."
            )
        self._chunks = chain([start], chunks) if start else chunks

    def _read_top(self, start: bytes, chunks: Iterator[bytes]) -> bytes:
        """Set `separator`, `head` and `header`. Returns `start` with the chunks that this took."""
        size = SAMPLE_BYTES
        while True:
            while len(start) <= size and (chunk := next(chunks, b"")):
                start += chunk
            sample = start[:size].decode(errors="ignore")
            self.separator = self._hinted_separator or _choose_separator(sample, self._expected)
            self.head = _head(sample, self.separator, self._first_number)
            # A text file's first line may be a whole book, and is no row unless it has tabs.
            is_table = self.separator == "\t" or named_format(self.path) is not Format.TEXT
            is_cut = is_table and len(start) > size and _ends_in_long_row(self.head)
            if not is_cut or size >= MOST_SAMPLE_BYTES:
                break
            size *= 4
        if '"' in sample and self.is_unquoted:
            self.head = _head(sample, self.separator, self._first_number, unquoted=True)
        self.header = find_header(self.head, self._expected)
        if is_cut and self.header.exists and self.header.first_row > self.head[-1].number:
            raise VocabtoolError(
                f"{self.path}: the header is over 16 MB long. Is a quote left open?"
            )
        return start

    @cached_property
    def is_unquoted(self) -> bool:
        """Whether it is a TSV whose quotes are text."""
        is_lone_tsv = self.separator == ONE_COLUMN and usual_separator(self.path) == "\t"
        if self.separator != "\t" and not is_lone_tsv:
            return False
        position = expected_row(self.head, self._expected.names) or 0
        return tsv_quotes.is_unquoted(
            TextFile(self.path, self._given_encoding),
            titles=self.head[position].number - 1 if self.head else 0,
            has_long_cells=self._expected.content == "texts",
            is_ours=self._is_ours,
        )

    def came_unquoted(self) -> bool:
        """Whether it is a TSV of several columns that shows this by its quotes."""
        if self.separator != "\t":
            return False
        text = TextFile(self.path, self._given_encoding)
        return self.is_unquoted or tsv_quotes.has_only_inch_marks(text)

    def describe(self) -> str:
        parts = [self.text.encoding]
        if self.separator != ONE_COLUMN:
            parts.append(SEPARATORS[self.separator])
        if self.is_unquoted:
            parts.append("quotes read as text")
        return ", ".join(parts)

    def stretches(self, keep_blank: bool = False) -> Iterator[Stretch]:
        """The whole file, once.

        With `keep_blank`, blank rows below the header are data, but for blank lines at the end.
        """
        stretches = self._below_header()
        if keep_blank:
            return _without_blank_end(_without_doubled_line_ends(stretches))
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
        parse_ahead = partial(self._parse_ahead, self.is_unquoted)
        for chunk, records in chain(threaded(parse_ahead, self._chunks), end_of_file):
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

    def _parse_ahead(self, unquoted: bool, chunk: bytes) -> tuple[bytes, Records | None]:
        try:
            return chunk, Records(chunk, self.separator, final=False, unquoted=unquoted)
        except QuoteError:
            return chunk, None

    def _parse_or_refuse(self, data: bytes, number: int, is_last: bool) -> Records:
        try:
            return Records(data, self.separator, final=is_last, unquoted=self.is_unquoted)
        except QuoteError as error:
            before = Records(data[: error.position] + b".", self.separator, final=False)
            raise VocabtoolError(
                f"{self.path}: a quote opened in line {number + len(before):,} {error.fault}. "
                'Close it, or write a cell that starts with a quote as """like this"" one".'
            ) from None


def _without_doubled_line_ends(stretches: Iterator[Stretch]) -> Iterator[Stretch]:
    """Python's `csv` on Windows often ends a row with CR CR LF, which parses as two line ends."""
    follows_cr = False  # the first record of the stretch
    for stretch in stretches:
        data, offsets = arrays.buffers(stretch.records.lines())
        ends_in_cr = data[offsets[1:] - 1] == ord("\r")
        is_bare_crlf = (data[offsets[:-1]] == ord("\r")) & (np.diff(offsets) == 2)
        is_doubled = is_bare_crlf & np.r_[follows_cr, ends_in_cr[:-1]]
        yield replace(stretch, rows=stretch.rows[~is_doubled[stretch.rows]])
        follows_cr = ends_in_cr[-1]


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


def _ends_in_long_row(head: Sequence[Line]) -> bool:
    """Whether the last row, which the sample cuts, is so much of it that it may be the header."""
    sizes = [len(",".join(line.cells)) for line in head]
    return 0 < len(head) < HEAD_ROWS and 2 * sizes[-1] > sum(sizes)


def _head(sample: str, separator: str, first_number: int = 1, unquoted: bool = False) -> list[Line]:
    rows = first_records(sample, separator, unquoted)
    lines = (Line(number, cells) for number, cells in enumerate(rows, first_number) if width(cells))
    return list(islice(lines, HEAD_ROWS))


def _choose_separator(sample: str, expected: Expected) -> str:
    """The one that gives the widest expected header; without such a header, the commonest."""

    def merit(separator: str) -> tuple[int, float]:
        head = _head(sample, separator)
        if separator == "\t":  # an open quote must not hide that every line has tabs
            by_line = _head(sample, separator, unquoted=True)
            if len(by_line) > len(head) and all(len(line.cells) > 1 for line in by_line):
                head = by_line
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
            needs_quotes |= arrays.matches(cells, "^<{7} ")  # or a git conflict marker
        at = np.flatnonzero(needs_quotes)
        escaped = pc.replace_substring(arrays.pick(cells, at), '"', '""')
        rendered.append(arrays.replace(cells, at, arrays.join(['"', escaped, '"'])))
    rendered[-1] = arrays.join([rendered[-1], newline])
    return arrays.join(rendered, separator)


def render_unquoted(columns: Sequence[Strings]) -> bytes:
    """The rows of a TSV without quoting, whose cells hold no tab or line end."""
    data, _ = arrays.buffers(arrays.join([arrays.join(columns, "\t"), "\n"]))
    return data.tobytes()


def render_header(
    names: Sequence[str], separator: str, newline: str = "\n", quote_all: bool = False
) -> bytes:
    columns = [arrays.strings([name]) for name in names]
    return render(columns, separator, newline, quote_all)[0].as_py().encode()
