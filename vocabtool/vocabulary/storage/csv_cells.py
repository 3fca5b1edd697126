"""A table in CSV or TSV. Rows that do not change are written back as the bytes that they were."""

import re
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from vocabtool.errors import VocabtoolError, listed, quoted
from vocabtool.files import lists
from vocabtool.files.cells import combined
from vocabtool.files.formats import delimited
from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.delimited import ONE_COLUMN, DelimitedFile, Stretch
from vocabtool.files.headers import header_key, width
from vocabtool.interface import command
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings
from vocabtool.native.threads import threaded
from vocabtool.vocabulary import git
from vocabtool.vocabulary.columns import WORD_OR_KEY_HEADERS
from vocabtool.vocabulary.settings import CONFLICT_MARKER
from vocabtool.vocabulary.storage.cells import Cells, Splice, SplicedColumn

WRITE_ROWS = 1 << 14  # in a batch
SYNTAX_SAMPLE = 200  # cells that show how a list column is written
# A cell in quotes, or one that opens a quote and is more than a ditto mark
_LOOKS_QUOTED = r'(^|\t)"([^"\t]*"|([^"\t\r\n]|"")+)[\t\r\n]'


class CsvCells(Cells):
    def __init__(self, path: Path, file: DelimitedFile | None = None) -> None:
        """Without `file`, one that does not exist yet."""
        self._path = path
        self._stretches = list(file.stretches()) if file else []
        self._starts = arrays.offsets_of([len(stretch.rows) for stretch in self._stretches])
        self._text = file.text if file else TextFile(path)
        self._newline = file.newline if file else "\n"
        self._is_one_column = file is None or file.separator == ONE_COLUMN
        self._is_unquoted = file is not None and file.is_unquoted
        self._separator = delimited.usual_separator(path)
        if file and not self._is_one_column:
            self._separator = file.separator
        self._titles = list(file.lines_above) if file else []
        self._header_line = self._titles.pop() if file and file.header.exists else b""
        self.header = file.header.cells if file else []
        if self.header == [""]:  # a bare list of words
            self.header = ["word"]
        self.code_page = None if "utf" in self._text.encoding else self._text.encoding
        self._refuse_conflict_markers()

    def __len__(self) -> int:
        return int(self._starts[-1])

    def column(self, index: int, rows: I64 | None = None) -> Strings:
        cells = self._as_written(index, rows)
        return lists.from_python_syntax(cells) if index in self.lists else cells

    def _as_written(self, index: int, rows: I64 | None = None) -> Strings:
        if rows is None:
            return arrays.concat(threaded(lambda stretch: stretch.column(index), self._stretches))
        cuts = np.searchsorted(rows, self._starts)
        parts = []
        for number, stretch in enumerate(self._stretches):
            within = rows[cuts[number] : cuts[number + 1]] - self._starts[number]
            if len(within):
                parts.append(stretch.records.column(index, stretch.rows[within]))
        return arrays.concat(parts)

    def row_numbers(self, rows: I64) -> I64:
        return np.concatenate([stretch.row_numbers for stretch in self._stretches] or [rows])[rows]

    def require_sound(self) -> None:
        for stretch in self._stretches:
            delimited.refuse_overlong(self._path, stretch.row_numbers[stretch.overlong()])

    def _refuse_conflict_markers(self) -> None:
        """The store finds a whole conflict. This finds what is left of one."""
        for stretch in self._stretches:
            lines = stretch.records.lines()
            data, starts = arrays.buffers(lines)
            suspects = np.flatnonzero(data[starts[:-1]] == ord("<"))
            markers = suspects[arrays.matches(arrays.pick(lines, suspects), CONFLICT_MARKER)]
            markers = markers[stretch.records.widths[markers] == 1]  # a longer row is an entry
            if len(markers):
                raise VocabtoolError(
                    f"{self._path}, row {stretch.first_number + markers[0]:,}: this is a git "
                    f"conflict marker. Work by hand: {git.by_hand(self._path)}"
                )

    def written(self, splice: Splice) -> Iterator[bytes | memoryview]:
        names = [column.header for column in splice.columns]
        new_cells = [self._in_own_syntax(column, splice) for column in splice.columns]
        self.require_fitting(splice)
        sources = [column.source for column in splice.columns]
        header = self._header_line
        if not header and self._hides_first_word(splice):
            header = f"word{self._newline}".encode()
        must_quote = self._is_unquoted and not self._can_stay_unquoted(new_cells)
        if sources != list(range(len(self.header))) or (must_quote and b'"' in header):
            header = self._render([arrays.strings([name]) for name in names])[0].as_py().encode()

        parts = self._rendered_lines(sources) if must_quote else self._old_lines(sources)
        old_lines = pa.chunked_array(list(parts), arrays.TEXT)
        staying = splice.order[splice.order < len(self)]
        if (np.diff(staying) < 0).any():  # each batch would join most chunks again
            old_lines = pa.chunked_array([combined(old_lines)])
        starts = range(0, len(splice.order), WRITE_ROWS)
        batches = (splice.order[start : start + WRITE_ROWS] for start in starts)
        body = threaded(partial(self._batch, old_lines, new_cells), batches)
        chunks = chain([b"".join([*self._titles, header])], body)
        return chunks if splice.as_utf8 else self._text.encode(chunks)

    def _can_stay_unquoted(self, new_cells: list[Strings]) -> bool:
        """Whether the lines of a TSV without quoting will read the same among any other rows."""
        if self._is_one_column:
            return False
        if any(arrays.holds_byte(cells, b"\t\r\n").any() for cells in new_cells):
            return False
        for stretch in self._stretches:
            is_full = stretch.records.widths[stretch.rows] == len(self.header)
            if not is_full.all() or arrays.matches(_data_lines(stretch), _LOOKS_QUOTED).any():
                return False
        return True

    def _hides_first_word(self, splice: Splice) -> bool:
        """Whether a bare list would start with what reads as a header, or as another format."""
        if not len(splice.order) or len(self.header) != 1:
            return False
        first = splice.order[:1]
        if first[0] < len(self):
            word = self.column(0, first)[0].as_py()
        else:
            word = splice.columns[0].cells[int(first[0]) - len(self)].as_py()
        is_plain = re.fullmatch(r"\w[^=]*", word)
        return not is_plain or header_key(word) in WORD_OR_KEY_HEADERS

    def _old_lines(self, sources: list[int | None]) -> Iterator[Strings]:
        """Every old row under the new columns, with as many of its bytes as can stay."""
        old_sources = list(range(len(self.header)))
        if sources == old_sources:
            return threaded(_data_lines, self._stretches)
        if sources[: len(old_sources)] == old_sources and not self._is_one_column:
            return threaded(partial(self._widened_lines, len(sources)), self._stretches)
        return self._rendered_lines(sources)

    def _rendered_lines(self, sources: list[int | None]) -> Iterator[Strings]:
        blank = arrays.repeated("", len(self))
        columns = [blank if source is None else self._as_written(source) for source in sources]
        return iter([self._render(columns)])

    def _widened_lines(self, width: int, stretch: Stretch) -> Strings:
        return _gathered(stretch.records.widened(width, self._separator), stretch.rows)

    def _batch(
        self, old_lines: pa.ChunkedArray, new_cells: list[Strings], order: I64
    ) -> bytes | memoryview:
        """The bytes of these rows: old lines as they were, and new ones rendered between them."""
        is_old = order < len(self)
        lines = self._render([_gathered(cells, order[~is_old] - len(self)) for cells in new_cells])
        if is_old.any():
            old_then_new = arrays.concat([_gathered(old_lines, order[is_old]), lines])
            places = np.empty(len(order), np.int64)  # of each row in `old_then_new`
            places[is_old] = np.arange(is_old.sum())
            places[~is_old] = np.arange(is_old.sum(), len(order))
            lines = arrays.pick(old_then_new, places)
        return arrays.buffers(lines)[0].data

    def _render(self, columns: list[Strings]) -> Strings:
        return delimited.render(columns, self._separator, self._newline, self._quotes_all)

    def _in_own_syntax(self, column: SplicedColumn, splice: Splice) -> Strings:
        """New list cells follow the file, if that has them as pandas writes them."""
        if column.source is None or column.source not in self.lists:
            return column.cells
        step = len(self) // SYNTAX_SAMPLE + 1
        sample = self._as_written(column.source, np.arange(0, len(self), step))
        cells = column.cells
        if 2 * arrays.matches(sample, lists.PYTHON_LIST).sum() > arrays.filled(sample).sum():
            cells = lists.to_python_syntax(cells)
        at, old = splice.unchanged(column.cells, self.column(column.source, splice.outgoing))
        as_they_were = arrays.pick(self._as_written(column.source, splice.outgoing), old)
        return arrays.replace(cells, at, as_they_were)

    @cached_property
    def _quotes_all(self) -> bool:
        """Whether the header and the first row have every cell in quotes."""
        if not len(self) or width(self.header) < 2 or self._is_unquoted:
            return False
        stretch = next(stretch for stretch in self._stretches if len(stretch.rows))
        first_line = stretch.records.lines()[int(stretch.rows[0])].as_py()
        cell = '(?:"[^"]*")+'
        all_quoted = re.compile(rf"{cell}(?:[{self._separator}]{cell})*\s*")
        return all(map(all_quoted.fullmatch, [self._header_line.decode(), first_line]))

    def require_fitting(self, splice: Splice) -> None:
        code_page = self.code_page
        if code_page is None or splice.as_utf8:
            return
        names = arrays.strings(column.header for column in splice.columns)
        for cells in [names, *(column.cells for column in splice.columns)]:
            text = arrays.as_str(cells)
            lacking = set(text) - set(text.encode(code_page, "ignore").decode(code_page))
            if lacking:
                example = next(cell for cell in cells.to_pylist() if lacking & set(cell))
                raise VocabtoolError(
                    f"{self._path}: its encoding, {code_page}, has no {listed(sorted(lacking), 3)} "
                    f"for {quoted(example)}. "
                    f"Turn the file into UTF-8 with: {command('check', self._path, fix=True)}"
                )


def _data_lines(stretch: Stretch) -> Strings:
    return _gathered(stretch.records.lines(), stretch.rows)


def _gathered(cells: Strings | pa.ChunkedArray, rows: I64) -> Strings:
    """`cells[rows]`, without joining all chunks, and without a copy where the rows are a run."""
    if not len(rows):
        return arrays.strings([])
    first = int(rows.min())
    window = combined(cells[first : int(rows.max()) + 1])
    is_a_run = len(window) == len(rows) and (np.diff(rows) > 0).all()
    return window if is_a_run else arrays.pick(window, rows - first)
