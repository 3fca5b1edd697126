"""Compares two versions of a vocabulary: it reads both alike, and pairs their rows."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from vocabtool import progress
from vocabtool.errors import VocabtoolError, os_errors, quoted
from vocabtool.files import frames
from vocabtool.files.formats.decoding import without_encoding_option
from vocabtool.files.formats.detect import Format, PathLike, suffix, true_format
from vocabtool.vocabulary.columns import Columns, is_sheet_only
from vocabtool.vocabulary.intake.exported import Exported
from vocabtool.vocabulary.intake.inputs import Importing, read_input, word_tables
from vocabtool.vocabulary.series import from_python_lists
from vocabtool.vocabulary.settings import SETTINGS, Settings
from vocabtool.vocabulary.storage.store import Store
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.vocabulary.storage.typed_cells import FrameCells
from vocabtool.vocabulary.upkeep.differences import (
    Differences,
    differing_cells,
    only_in,
    require_free,
)


@dataclass(repr=False, kw_only=True)
class DiffReport(Differences):
    old: str
    new: str

    @property
    def same(self) -> bool:
        return self.cells.empty

    def to_dict(self) -> dict[str, object]:
        return {"old": self.old, "new": self.new, "same": self.same} | super().to_dict()

    def heading(self) -> list[str]:
        if self.same:
            return [f"{self.old} and {self.new} have the same entries."]
        counts = f"{self.added:,} added, {self.removed:,} removed, {self.updated:,} updated"
        return [f"From {self.old} to {self.new}: {counts}"]


def diff(
    old: PathLike, new: PathLike, output: PathLike | None = None, *, key: str | None = None
) -> DiffReport:
    """List the entries that were added, removed and updated, cell by cell.

    Args:
        old, new: vocabularies, copies or exports. One without settings goes by the other's.
        output: write the differences to this sheet.
        key: the unique column, for tables that are not vocabularies and have no settings.

    Returns:
        A report with `to_pandas()`. Its `same` says whether no entry differs.
    """
    require_free(output, [old, new])
    old_store = Store(old, Settings(key_column=key))
    new_store = Store(new, Settings(key_column=key))
    notes: list[str] = []
    with progress.task("Comparing"):
        before = _load(old_store, new_store, notes)
        after = _load(new_store, old_store, notes)
        columns = _columns_of_both(before, after)
        old_rows, new_rows = _paired(_rows(before, columns), _rows(after, columns), after)
        cells = differing_cells(old_rows, new_rows, columns)
    report = DiffReport(
        old=before.place,
        new=after.place,
        columns_added=only_in(after.columns.names, before.columns.names, columns),
        columns_removed=only_in(before.columns.names, after.columns.names, columns),
        notes=notes,
        cells=cells,
    )
    if output is not None:
        report.write(output)
    return report


def _load(store: Store, other: Store, notes: list[str]) -> Stored:
    if not _has_settings(store) and _has_settings(other):
        store = other.for_copy(store.path)
    with os_errors(store.path, "read it"):
        file_format = true_format(store.path)
    # A copy such as words.csv.bak would pass for a word list, and all its rows would differ.
    if file_format is Format.TEXT and suffix(store.path) != ".txt":
        raise VocabtoolError(
            f"{store.path}: the ending names no format. "
            "Save it under a name that ends as the vocabulary's does, such as old.csv."
        )
    is_table = file_format in (Format.DELIMITED, Format.PARQUET)
    if not is_table or store.path.suffix.lower() == ".gz":
        return _load_export(store.path, store.settings(), notes)
    stored = store.load(create=True)  # a file of no bytes has no entries
    stored.cells.require_sound()
    return stored


def _has_settings(store: Store) -> bool:
    return os.path.isfile(store.folder / SETTINGS)  # noqa: PTH113 (this one never raises)


def _load_export(path: Path, settings: Settings, notes: list[str]) -> Stored:
    """A file that cannot be a vocabulary is read as `extend` would read it."""
    options = Importing(column=settings.key_column)
    with without_encoding_option("Save it as UTF-8."):
        tables = read_input(path, None, options)
    if Exported.among(tables):  # the sheet that it hides is not worth a note
        tables = [table for table in tables if not table.hidden]
    sheets = []
    for source in word_tables(tables, None, options, notes):
        positions = {settings.key_column or "word": source.word_position, **source.others}
        cells = {
            name: source.table.columns[position]
            for name, position in positions.items()
            if not is_sheet_only(name)
        }
        sheets.append(frames.as_frame(cells))
    return Stored(str(path), FrameCells(pd.concat(sheets, ignore_index=True)), settings)


def _columns_of_both(old: Stored, new: Stored) -> Columns:
    """What is derived on one side, or a list, counts as that on both."""
    if old.settings.key_column != new.settings.key_column:
        keyed, other = (old, new) if old.settings.key_column else (new, old)
        raise VocabtoolError(
            f"{keyed.place} has the key {quoted(keyed.word_column)}, and {other.place} goes by "
            f"{quoted(other.word_column)}, so their rows cannot be paired. "
            "Compare two versions of one table."
        )
    names = dict.fromkeys([new.word_column, *new.columns.own, *old.columns.own])
    settings = replace(
        new.settings,
        derived=[*old.columns.derived, *new.columns.derived],
        lists=[*old.columns.lists, *new.columns.lists],
    )
    return Columns(list(names), settings)


def _rows(stored: Stored, columns: Columns) -> pd.DataFrame:
    """The words, then the editor's own cells. Derived cells are not even parsed."""
    cells = {columns.word_column: stored.words}
    for name in columns.own:
        cells[name] = stored.column(name)
        if name in columns.lists:
            cells[name] = from_python_lists(cells[name])
    return pd.DataFrame(cells)


def _paired(
    old: pd.DataFrame, new: pd.DataFrame, vocabulary: Stored
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows that differ, with one label for the two versions of an entry.

    Among duplicates, rows that are alike pair first, then those of one spelling, then the rest.
    """
    old_lines = _as_lines(old)
    new_lines = _as_lines(new)
    alike = _partners(old_lines, new_lines)
    # Sorted, so that the order of duplicates in a file does not decide how they pair.
    old = old.loc[old_lines.drop(alike.to_numpy()).sort_values().index].reset_index(drop=True)
    new = new.loc[new_lines.drop(alike.index).sort_values().index].reset_index(drop=True)

    old_words = old.iloc[:, 0]
    new_words = new.iloc[:, 0]
    by_word = _partners(old_words, new_words)
    by_key = _partners(
        vocabulary.keys_of(old_words.drop(by_word.to_numpy())),
        vocabulary.keys_of(new_words.drop(by_word.index)),
    )
    labels = new.index.to_series() + len(old)  # those of rows without a partner are unused
    labels.loc[by_word.index] = by_word
    labels.loc[by_key.index] = by_key
    return old, new.set_axis(labels.to_numpy())


def _as_lines(rows: pd.DataFrame) -> pd.Series:
    """All cells of a row in one text."""
    lines, *others = (cells for _, cells in rows.items())
    for cells in others:
        lines = lines + "\0" + cells
    return lines


def _partners(old: pd.Series, new: pd.Series) -> pd.Series:
    """By the label of a new value, that of an equal old one. No value has two partners."""
    codes, _ = pd.concat([old, new]).factorize()

    def numbered(codes: np.ndarray) -> pd.Index:
        """A value's second occurrence gets another number than its first, and so on."""
        occurrences = pd.Series(codes).groupby(codes, sort=False).cumcount().to_numpy()
        return pd.Index(codes + occurrences * (len(old) + len(new)))

    positions = numbered(codes[: len(old)]).get_indexer(numbered(codes[len(old) :]))
    is_found = positions >= 0
    return pd.Series(old.index[positions[is_found]], new.index[is_found])
