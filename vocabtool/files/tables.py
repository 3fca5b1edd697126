"""The one table reader: a workbook, CSV, Parquet file or word list becomes a `Table` of text.

It needs no pandas, so that `shorten` starts quickly. The header is found by `headers.find_header`,
and the sheets are chosen by `choose_sheets`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from vocabtool.errors import VocabtoolError, counted, quoted
from vocabtool.files import frames, headers, pandas_index
from vocabtool.files.cells import as_text, checked_text
from vocabtool.files.formats import hunspell, wordlists
from vocabtool.files.formats.decoding import TextFile
from vocabtool.files.formats.delimited import DelimitedFile
from vocabtool.files.formats.detect import Format, source_format, true_format
from vocabtool.files.formats.parquet import open_parquet
from vocabtool.files.formats.sheets import Grid
from vocabtool.files.headers import Expected, Line
from vocabtool.files.protection import has_vocabulary_folder
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, U8, Bools, Strings

if TYPE_CHECKING:
    import pandas as pd


@dataclass(kw_only=True)
class Table:
    """The filled rows below a header, as text."""

    file: str
    sheet: str = ""
    header: list[str]  # as written, and all blank if there is none; see `names`
    columns: list[Strings]
    kinds: list[U8 | None]  # for each column that was not all text, a `cells.Kind` for each row
    types: Sequence[pa.DataType] = ()  # of the columns, in Parquet and in a DataFrame
    row_numbers: I64  # in the file
    overlong: Bools | None = None  # the rows that have cells beyond the header's last
    titles: Sequence[Line] = ()  # the rows above the header
    how: str = ""  # the encoding and the separator, for the summary
    hidden: bool = False
    is_list: bool = False  # it has no columns to choose from
    counts_blanks: bool = False  # a blank row is a missing value, and not mere layout
    dictionary: hunspell.Dictionary | None = None  # which knows more about each row

    @property
    def place(self) -> str:
        return f"{self.file}, sheet {quoted(self.sheet)}" if self.sheet else self.file

    @property
    def has_header(self) -> bool:
        return headers.width(self.header) > 0

    def has_content(self, position: int) -> bool:
        return _has_content(self.columns[position])

    def names(self) -> dict[str, int]:
        """The position of each column that has a header or content."""
        names = headers.column_names(self.header, self.place)
        return {
            name: position
            for position, name in enumerate(names)
            if self.header[position].strip() or self.has_content(position)
        }

    def to_pandas(self) -> "pd.DataFrame":
        """Its columns are numbered from 0, since names may be blank or repeated."""
        return frames.as_frame(dict(enumerate(self.columns)))


def _has_content(cells: Strings) -> bool:
    # The first cells nearly always settle it.
    return any(arrays.matches(part, r"\S").any() for part in (cells[:100], cells))


def read_tables(path: Path, expected: Expected, encoding: str | None = None) -> list[Table]:
    """The tables in a file: one, or all of a workbook's sheets."""
    file_format = true_format(path)
    is_text = file_format not in (Format.WORKBOOK, Format.PARQUET)
    source = source_format(path) if is_text and expected.content == "words" else None
    if source:
        raise VocabtoolError(
            f"{path}: words are not read from {source} files. Save them as CSV or as a word list."
        )
    match file_format:
        case Format.WORKBOOK:
            from vocabtool.files.formats.workbooks import read_workbook

            return [from_grid(grid, str(path), expected) for grid in read_workbook(path)]
        case Format.PARQUET:
            with open_parquet(path) as parquet:
                return [from_typed(parquet.read(), str(path))]
        case Format.DELIMITED:
            is_ours = has_vocabulary_folder(path)
            return [from_delimited(DelimitedFile(path, expected, encoding, is_ours=is_ours))]
        case Format.HUNSPELL:
            return [_from_dictionary(path, encoding)]
        case _:
            return [_from_text_file(path, expected, encoding)]


def choose_sheets(
    tables: list[Table], expected: Expected, sheet: str | None
) -> tuple[list[Table], dict[str, str]]:
    """The one rule for sheets. Returns those to read, and why each other one is skipped.

    Unless the user names one, they are the visible sheets with an expected header. If there is
    none, they are all the visible ones: a single column beside a headed sheet is likely notes.
    """
    names = [table.sheet for table in tables]
    if sheet is not None and any(names):
        name = headers.choose(sheet, names, tables[0].file, "sheet", "sheet")
        tables = [tables[names.index(name)]]
    if len(tables) == 1:
        return [table for table in tables if table.columns], {}
    skipped = {}
    for table in tables:
        if table.hidden or not table.columns:
            skipped[table.sheet] = "hidden" if table.hidden else "empty"
    visible = [table for table in tables if table.sheet not in skipped]
    plain = [table.sheet for table in visible if not is_expected(table, expected)]
    if len(plain) < len(visible):
        skipped |= dict.fromkeys(
            plain, "no word column" if expected.content == "words" else "no texts"
        )
    return [table for table in visible if table.sheet not in skipped], skipped


def is_expected(table: Table, expected: Expected) -> bool:
    """Whether its header has one of the expected names."""
    return bool(headers.all_named(expected.names, table.header))


def from_delimited(file: DelimitedFile) -> Table:
    stretches = list(file.stretches())
    width = len(file.header.cells)
    return Table(
        file=str(file.path),
        header=file.header.cells,
        columns=[arrays.concat(part.column(at) for part in stretches) for at in range(width)],
        kinds=[None] * width,
        row_numbers=np.concatenate([np.empty(0, int), *(part.row_numbers for part in stretches)]),
        overlong=np.concatenate([np.empty(0, bool), *(part.overlong() for part in stretches)]),
        titles=file.header.titles,
        how=file.describe(),
    )


def from_grid(grid: Grid, file: str, expected: Expected) -> Table:
    header = headers.find_header(headers.first_lines(grid.rows, grid.columns), expected)
    start = int(np.searchsorted(grid.rows, header.first_row))
    return Table(
        file=file,
        sheet=grid.name,
        header=header.cells if grid.columns else [],
        columns=[column[start:] for column in grid.columns],
        kinds=[None if kinds is None else kinds[start:] for kinds in grid.kinds],
        row_numbers=grid.rows[start:],
        titles=header.titles,
        hidden=grid.hidden,
    )


def from_typed(table: pa.Table, file: str) -> Table:
    """From Parquet or a DataFrame."""
    names = table.column_names
    table = table.select(
        [at for at, name in enumerate(names) if not pandas_index.is_parquet_index(name)]
    )
    named = zip(table.column_names, table.columns, strict=True)
    converted = [checked_text(column, file, name) for name, column in named]
    return Table(
        file=file,
        header=table.column_names,
        columns=[cells for cells, _ in converted],
        kinds=[kinds for _, kinds in converted],
        types=table.schema.types,
        row_numbers=np.arange(table.num_rows) + 1,
        counts_blanks=True,
    )


def from_values(values: Sequence[object], file: str) -> Table:
    """From a Python list."""
    cells, kinds = as_text(values)
    return replace(_from_list(cells, file), kinds=[kinds], counts_blanks=True)


def _from_dictionary(path: Path, encoding: str | None) -> Table:
    """Without an .aff file, it is a list of words."""
    with_affixes = hunspell.read(path, encoding)
    if with_affixes is None:
        words, how = wordlists.read_dictionary(path, encoding)
        return replace(_from_list(words, str(path)), how=how)
    dictionary, encoding = with_affixes
    table = _from_list(dictionary.words, str(path))
    table = replace(table, how=f"{encoding}, {dictionary.describe()}", dictionary=dictionary)
    forms = arrays.choose(dictionary.rows == hunspell.Row.ENTRY, dictionary.forms, "")
    if not _has_content(forms):
        return table
    columns = [dictionary.words, forms]
    return replace(table, header=["word", "forms"], columns=columns, kinds=[None, None])


def _from_text_file(path: Path, expected: Expected, encoding: str | None) -> Table:
    """A table with tabs, a frequency list, or a word list."""
    file = TextFile(path, encoding)
    lines = wordlists.read_list(file)
    if not _has_content(lines):
        raise VocabtoolError(f"{path}: the file is empty.")
    if lines[0].as_py() == wordlists.ONLY_WORDS:
        table = _rows(_from_list(lines, str(path)), np.arange(len(lines)) > 0)
        return replace(table, how=f"{file.encoding}, word list")

    words, comments = wordlists.without_comments(lines)
    as_columns = _from_columns(path, expected, encoding, lines, words)
    return as_columns or _from_words(file, expected, lines, words, comments)


def _from_columns(
    path: Path, expected: Expected, encoding: str | None, lines: Strings, words: Strings
) -> Table | None:
    """The text file as a table, if it is one. `words` are its `lines` without comments."""
    leading = wordlists.preamble(lines)
    separator = wordlists.declared_separator(leading)
    has_tabs = arrays.holds_byte(words, b"\t").any()
    if not separator and (not has_tabs or wordlists.split_counts(words)):
        return None
    file = DelimitedFile(
        path, expected, encoding, separator=separator or "\t", skip_lines=len(leading)
    )
    has_word_header = file.header.is_expected and len(file.header.cells) > 1
    if not (separator or has_word_header or wordlists.has_columns(words)):
        return None
    table = from_delimited(file)
    comments = sum(1 for line in leading if line.strip())
    if not has_word_header:  # below one, "# of pins" is a word like any other
        is_comment = arrays.matches(table.columns[0], "^# ")
        for column in table.columns[1:]:
            is_comment = is_comment & ~arrays.filled(column)
        comments += int(is_comment.sum())
        table = _rows(table, ~is_comment)
    return replace(table, how=_with_comments(table.how, comments))


def _from_words(
    file: TextFile, expected: Expected, lines: Strings, words: Strings, comments: int
) -> Table:
    """A word list or a frequency list."""
    table = _from_list(words, str(file.path))
    first = None  # the header's line
    if expected.header:
        first = int(arrays.matches(lines, r"\S").argmax())
    elif expected.header is None:
        first = _header_of_counts(file.path, words, expected)
    if first is not None:
        table = _rows(replace(table, header=[words[first].as_py()]), np.arange(len(words)) > first)
    with_counts = wordlists.split_counts(table.columns[0])
    kind = "frequency list" if with_counts else "word list"
    if with_counts:
        names = headers.all_named(expected.names, table.header[0].split()[:1])
        table = replace(
            table,
            header=[names[0] if names else "word", "count"],
            columns=list(with_counts),
            kinds=[None, None],
            is_list=False,
        )
    return replace(table, how=_with_comments(f"{file.encoding}, {kind}", comments))


def _header_of_counts(path: Path, words: Strings, expected: Expected) -> int | None:
    """The position of a line such as "word count" above a frequency list."""
    first = wordlists.line_above_counts(words)
    if first is None:
        return None
    line = words[first].as_py()
    if not headers.all_named([*expected.names, *wordlists.COUNT_NAMES], line.split()):
        raise VocabtoolError(
            f"{path}, line {first + 1}: {quoted(line)} has no count, and the lines below look "
            'like a frequency list. If it is their header, write it as "word count". '
            'If each line is a word, save them as a CSV with the header "word".'
        )
    return first


def _with_comments(how: str, comments: int) -> str:
    return f"{how}, skipped {counted(comments, 'comment')}" if comments else how


def _rows(table: Table, wanted: Bools) -> Table:
    """Of a table from a text file."""
    return replace(
        table,
        columns=[arrays.pick(column, wanted) for column in table.columns],
        row_numbers=table.row_numbers[wanted],
        overlong=None if table.overlong is None else table.overlong[wanted],
    )


def _from_list(words: Strings, file: str) -> Table:
    numbers = np.arange(len(words)) + 1
    return Table(
        file=file, header=[""], columns=[words], kinds=[None], row_numbers=numbers, is_list=True
    )
