"""A loaded vocabulary. It parses a column or some rows only when they are asked for."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from vocabtool.errors import VocabtoolError, listed, quoted
from vocabtool.files import frames, headers, lists, pandas_index
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Bools, Strings
from vocabtool.vocabulary.columns import WORD_HEADERS, Columns, roles
from vocabtool.vocabulary.settings import Settings
from vocabtool.vocabulary.storage.backup import Backup
from vocabtool.vocabulary.storage.cells import Cells
from vocabtool.vocabulary.storage.change import Change
from vocabtool.vocabulary.storage.keys import KeyIndex, row_keys
from vocabtool.vocabulary.storage.typed_cells import typed_or_text

if TYPE_CHECKING:
    import pandas as pd

INDEX_SAMPLE = 1000  # rows that show what an unnamed column holds


class Stored:
    """Its Series and DataFrames are text, and are indexed by the rows' positions from 0."""

    def __init__(
        self,
        place: str,
        cells: Cells,
        settings: Settings,
        rejected: Collection[str] = (),
        file: Path | None = None,
    ) -> None:
        self.place = place  # for messages
        self.cells = cells
        self.rejected = rejected
        self.file = file
        self.columns = _find_columns(cells, settings, place)
        self.settings = self.columns.settings
        self.word_column = self.columns.word_column
        list_names = self.columns.lists
        cells.lists = [at for at, name in enumerate(self.columns.names) if name in list_names]

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def is_new(self) -> bool:
        return not self.columns.names

    def require_words(self, command: str) -> None:
        if self.settings.key_column:
            raise VocabtoolError(
                f"{self.place}: this table has the key {quoted(self.settings.key_column)}, and "
                f"{command} needs a vocabulary of words. "
                "Only extend, show, set, export, diff, log and undo take such a table."
            )

    # For the editing code, in pandas

    def rows(self, positions: Any = None) -> "pd.DataFrame":
        """All, or those at some ascending positions."""
        positions = None if positions is None else np.asarray(positions, np.int64)
        names = self.columns.names or [self.word_column]
        return frames.as_frame({name: self.strings(name, positions) for name in names}, positions)

    def column(self, name: str, positions: Any = None) -> "pd.Series":
        positions = None if positions is None else np.asarray(positions, np.int64)
        return frames.as_series(self.strings(name, positions), positions)

    @property
    def words(self) -> "pd.Series":
        return self.column(self.word_column)

    @property
    def keys(self) -> "pd.Series":
        """Each row's key. It is computed, since a stored `lower` may be stale."""
        return frames.as_series(self.key_index.keys)

    def keys_of(self, words: "pd.Series") -> "pd.Series":
        """The keys that rows with these words have in this table."""
        return frames.as_series(row_keys(frames.series_as_text(words), self.settings), words.index)

    def find(self, keys: "pd.Series") -> "pd.Series":
        """The position of the first row with each key, or -1."""
        positions = self.key_index.find(frames.series_as_text(keys))
        return frames.as_series(arrays.to_arrow(positions), keys.index)

    def has_rejected(self, keys: "pd.Series") -> Bools:
        return self._are_rejected(frames.series_as_text(keys))

    def sample(self, size: int) -> I64:
        """All positions, or at most so many that are evenly spread."""
        return _spread(len(self), size)

    def back_up(self, positions: Any) -> Backup:
        """The file, and the rows at these positions, before a change to them."""
        is_wanted = np.zeros(len(self), bool)  # sorts them, and drops repeats
        is_wanted[np.asarray(positions, np.int64)] = True
        return Backup(self.file, self.rows(np.flatnonzero(is_wanted)))

    def replacing(self, positions: Any, after: "pd.DataFrame") -> Change:
        """The change that puts `after` in place of the rows at these positions."""
        change = Change(backup=self.back_up(positions), after=after, columns=self.columns)
        return change.without_idle_rows()

    # For the storage and the engines, in Arrow

    def strings(self, name: str, positions: I64 | None = None) -> Strings:
        """A column's cells; blank, if the table lacks it."""
        if name == self.word_column and positions is None:
            return self._words
        return self._parse(name, positions)

    def _parse(self, name: str, positions: I64 | None) -> Strings:
        if name not in self.columns.names:
            return arrays.repeated("", len(self if positions is None else positions))
        return self.cells.column(self.columns.names.index(name), positions)

    @cached_property
    def _words(self) -> Strings:
        return self._parse(self.word_column, None)

    @cached_property
    def key_index(self) -> KeyIndex:
        return KeyIndex(row_keys(self._words, self.settings))

    def position_of(self, word: Strings) -> int:
        """Of the row that has it as its entry, or else as a form; or -1."""
        key = row_keys(word, self.settings)
        position = int(self.key_index.find(key)[0])
        if position >= 0:
            return position
        form = self._form_index.find(key)[0]
        return int(self.forms[1][form]) if form >= 0 else -1

    @cached_property
    def forms(self) -> tuple[Strings, I64]:
        """The `list_items` of `forms`. In a table that is not a vocabulary they mean nothing."""
        if self.settings.key_column:
            return arrays.strings([]), np.empty(0, np.int64)
        return self.list_items("forms")

    @cached_property
    def _form_index(self) -> KeyIndex:
        return KeyIndex(row_keys(self.forms[0], self.settings))

    def table(self, *, typed: bool, order: I64 | None = None) -> pa.Table:
        """All rows. With `typed`, lists are real lists and numbers are numbers."""
        columns = [
            self.values(name) if typed else self.strings(name) for name in self.columns.names
        ]
        if order is not None:
            columns = [arrays.pick(column, order) for column in columns]
        return pa.Table.from_arrays(columns, self.columns.names)

    def values(self, name: str, positions: I64 | None = None) -> pa.Array | pa.ChunkedArray:
        """A column in its type. Words and keys are always text."""
        stored = None
        if name not in (self.word_column, "lower"):
            stored = self.cells.typed_column(self.columns.names.index(name), positions)
        if stored is not None:
            return stored
        return typed_or_text(self.strings(name, positions), self.columns.holds(name))

    def list_items(self, name: str) -> tuple[Strings, I64]:
        """All that a list column holds, and the position of each item's row."""
        if name not in self.columns.names or name not in self.columns.lists:
            return arrays.strings([]), np.empty(0, np.int64)
        return lists.split(self.strings(name))

    def variants(self) -> tuple[Strings, I64]:
        """Where case counts, a variant is a word of its own, and may have been rejected."""
        items, positions = self.list_items("variants")
        if not self.settings.case_sensitive:
            return items, positions
        stays = ~self._are_rejected(row_keys(items, self.settings))
        return arrays.pick(items, stays), positions[stays]

    def _are_rejected(self, keys: Strings) -> Bools:
        return arrays.among(keys, row_keys(arrays.strings(self.rejected), self.settings))


def _spread(length: int, size: int) -> I64:
    return np.arange(0, length, max((length - 1) // size + 1, 1))


def _find_columns(cells: Cells, settings: Settings, place: str) -> Columns:
    header = ["" if pandas_index.is_parquet_index(name) else name for name in cells.header]
    names = headers.column_names(header, place)
    if names and not settings.key_column:
        names = _with_roles(names, settings, place)
    counter = None
    at = pandas_index.position(cells.header)
    if at is not None and len(cells):
        rows = _spread(len(cells), INDEX_SAMPLE)
        lacks_keys = "word" in names and "lower" not in names
        words = cells.column(names.index("word"), rows) if lacks_keys else None
        match pandas_index.content(cells.column(at, rows), words, beyond_doubt=False):
            case "numbers":
                counter = names[at]
            case "keys":
                names[at] = "lower"
    if names and settings.key_column:
        key_column = headers.choose(settings.key_column, names, place, "column", "key")
        settings = replace(settings, key_column=key_column)
    return Columns(
        names,
        settings,
        counter,
        typed_lists=[names[index] for index in cells.typed_lists()],
        typed_values=[names[index] for index in cells.typed_values()],
    )


def _with_roles(names: list[str], settings: Settings, place: str) -> list[str]:
    names = roles(names, settings)
    candidates = headers.all_named(WORD_HEADERS, names)
    if candidates:
        names[names.index(candidates[0])] = "word"
    elif len(names) == 1 and names != ["lower"]:
        names = ["word"]
    elif "lower" not in names:
        raise VocabtoolError(
            f'{place}: no word column among {listed(names)}. Head one of them "word"; or, to '
            f"extend a table that is not a vocabulary, name its key column with {option('key')}."
        )
    headers.require_distinct(names, place)
    return names
