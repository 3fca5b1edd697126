"""A vocabulary's cells in CSV or TSV. Rows that do not change are written back as the bytes that they were."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from vocabtool.errors import VocabtoolError, listed, quoted
from vocabtool.files import lists
from vocabtool.files.cells import combined
from vocabtool.files.formats import delimited
from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.delimited import ONE_COLUMN, DelimitedFile, Records
from vocabtool.files.headers import width
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings
from vocabtool.native.threads import threaded
from vocabtool.vocabulary.cells import Cells, Layout
from vocabtool.vocabulary.settings import CONFLICT_MARKER

WRITE_ROWS = 1 << 14


class TextCells(Cells):
    def __init__(self, path: Path) -> None:
        """A file that does not exist yet."""
        self.path, self.text, self.header = path, TextFile(path), []
        self.separator, self.newline, self.preamble, self.headless = (
            delimited.usual_separator(path),
            "\n",
            b"",
            False,
        )
        self._parts: list[tuple[Records, I64]] = []
        self._first = np.zeros(1, np.int64)
        self._header_line = b""

    @classmethod
    def read(cls, path: Path, wanted: Collection[str], encoding: str | None) -> "TextCells":
        cells, file = cls(path), DelimitedFile(path, wanted, encoding)
        cells.headless = not file.header_found and len(file.header) == 1
        cells._parts = list(file.records(with_header=cells.headless))
        cells._first = arrays.offsets_of([len(rows) for _, rows in cells._parts])
        cells.header = ["word"] if cells.headless else list(file.header)
        cells.text, cells.newline, cells.preamble = file.text, file.newline, file.preamble
        cells.separator = file.separator
        if not cells.headless:
            cells._header_line = (
                cells._parts[0][0]
                .lines()[file.header_row - cells._parts[0][0].first_row]
                .as_py()
                .encode()
            )
        cells._refuse_conflict_markers()
        return cells

    def __len__(self) -> int:
        return int(self._first[-1])

    def column(self, index: int, rows: I64 | None = None) -> Strings:
        return (
            lists.from_python_syntax(self._raw(index, rows))
            if index in self.lists
            else self._raw(index, rows)
        )

    def _raw(self, index: int, rows: I64 | None) -> Strings:
        if rows is None:
            return arrays.concat(threaded(lambda part: part[0].column(index, part[1]), self._parts))
        cuts = np.searchsorted(rows, self._first)
        return arrays.concat(
            records.column(index, own[rows[start:end] - first])
            for (records, own), first, start, end in zip(
                self._parts, self._first, cuts, cuts[1:], strict=False
            )
            if start < end
        )

    def row_numbers(self, rows: I64) -> I64:
        return np.concatenate([own + records.first_row for records, own in self._parts] or [rows])[
            rows
        ]

    def require_sound(self) -> None:
        for records, rows in self._parts:
            if records.widths.max() > len(self.header):
                for row in rows[records.overlong(len(self.header))[rows]][:1]:
                    raise VocabtoolError(
                        f"{self.path}, row {records.first_row + row:,}: it has more cells than the header. "
                        "Put quotes around the cell that holds the separator, or give the column a header."
                    )

    def _refuse_conflict_markers(self) -> None:
        for records, _ in self._parts:
            data, starts = arrays.buffers(records.lines())
            suspects = np.flatnonzero(data[starts[:-1]] == ord("<"))
            for row in suspects[
                arrays.matches(arrays.pick(records.lines(), suspects), CONFLICT_MARKER)
            ][:1]:
                raise VocabtoolError(
                    f"{self.path}, row {records.first_row + row:,}: this is a git conflict marker. Delete the lines "
                    f"that start with <<<<<<<, ======= and >>>>>>>, then run: vocabtool check {self.path} --fix"
                )

    def written(self, layout: Layout, as_utf8: bool) -> Iterator[bytes | memoryview]:
        separator = (
            self.separator if self.separator != ONE_COLUMN else delimited.usual_separator(self.path)
        )
        same_columns = layout.sources == list(range(len(self.header)))

        def render(columns: list[Strings]) -> Strings:
            return delimited.render(columns, separator, self.newline, self._quotes_all)

        top = self.preamble
        if not same_columns:
            header = delimited.render_header(
                layout.header, separator, self.newline, self._quotes_all
            )
            top = top.removesuffix(self._header_line) + header
        new = [
            self._in_own_syntax(source, cells, layout)
            for source, cells in zip(layout.sources, layout.rows, strict=True)
        ]
        if not as_utf8:
            self._require_encodable([arrays.strings(layout.header), *new])
        only_added = layout.sources[: len(self.header)] == list(range(len(self.header)))
        if same_columns or (only_added and self.separator != ONE_COLUMN):
            old = threaded(
                lambda part: self._lines(*part, None if same_columns else len(layout.header)),
                self._parts,
            )
        else:
            blank = arrays.repeated("", len(self))
            old = iter(
                [
                    render(
                        [
                            blank if source is None else self._raw(source, None)
                            for source in layout.sources
                        ]
                    )
                ]
            )
        old_lines = pa.chunked_array(list(old), arrays.TEXT)
        kept = layout.order[layout.order < len(self)]
        if (np.diff(kept) < 0).any():
            old_lines = pa.chunked_array([combined(old_lines)])

        def lines(start: int) -> memoryview:
            order = layout.order[start : start + WRITE_ROWS]
            is_old = order < len(self)
            fresh = render([_gathered(cells, order[~is_old] - len(self)) for cells in new])
            if is_old.any():
                places = np.where(is_old, np.cumsum(is_old), is_old.sum() + np.cumsum(~is_old)) - 1
                fresh = arrays.pick(
                    arrays.concat([_gathered(old_lines, order[is_old]), fresh]), places
                )
            return arrays.buffers(fresh)[0].data

        chunks: Iterator[bytes | memoryview] = chain(
            [top], threaded(lines, range(0, len(layout.order), WRITE_ROWS))
        )
        return chunks if as_utf8 else self.text.encode(chunks)

    def _lines(self, records: Records, rows: I64, widened_to: int | None) -> Strings:
        lines = records.widened(widened_to, self.separator) if widened_to else records.lines()
        return _gathered(lines, rows)

    def _in_own_syntax(self, source: int | None, cells: Strings, layout: Layout) -> Strings:
        if source is None or source not in self.lists:
            return cells
        written = self._raw(source, np.arange(0, len(self), len(self) // 200 + 1))
        if 2 * arrays.matches(written, lists.PYTHON_LIST).sum() <= arrays.filled(written).sum():
            return cells
        at, old = layout.unchanged(cells, self.column(source, layout.positions))
        return arrays.replace(
            lists.to_python_syntax(cells), at, arrays.pick(self._raw(source, layout.positions), old)
        )

    @cached_property
    def _quotes_all(self) -> bool:
        if not len(self) or self.headless or width(self.header) < 2:
            return False
        records, rows = next(part for part in self._parts if len(part[1]))
        lines = [self._header_line.decode(), records.lines()[int(rows[0])].as_py()]
        return all(
            re.fullmatch(rf'(?:"[^"]*")+(?:[{self.separator}](?:"[^"]*")+)*\s*', line)
            for line in lines
        )

    def _require_encodable(self, columns: list[Strings]) -> None:
        if self.text.encoding.startswith("utf"):
            return
        for cells in columns:
            text = arrays.as_str(cells)
            if lacking := set(text) - set(
                text.encode(self.text.encoding, "ignore").decode(self.text.encoding)
            ):
                example = next(cell for cell in cells.to_pylist() if lacking & set(cell))
                raise VocabtoolError(
                    f"{self.path}: its encoding, {self.text.encoding}, has no {listed(sorted(lacking), 3)} for "
                    f"{quoted(example)}. Turn the file into UTF-8 with: vocabtool check {self.path} --fix"
                )


def _gathered(cells: Strings | pa.ChunkedArray, rows: I64) -> Strings:
    """`cells[rows]`, without a copy where the rows follow each other, and without joining all chunks."""
    if not len(rows):
        return arrays.strings([])
    first, last = int(rows.min()), int(rows.max())
    window = combined(cells[first : last + 1])
    return (
        window
        if len(window) == len(rows) and (np.diff(rows) > 0).all()
        else arrays.pick(window, rows - first)
    )
