"""`set`: adds one word, or changes its cells.

The rows as they are to be become `incoming`, so they meet the guards that any input meets.
"""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vocabtool.errors import VocabtoolError, listed, nearest, quoted
from vocabtool.files import headers, lists
from vocabtool.interface import command, option
from vocabtool.vocabulary import extension
from vocabtool.vocabulary.columns import LIST_COLUMNS, Columns, is_sheet_only, role
from vocabtool.vocabulary.deduplicate import Row, united
from vocabtool.vocabulary.derive import Function
from vocabtool.vocabulary.intake.admit import admit
from vocabtool.vocabulary.intake.gather import gather
from vocabtool.vocabulary.intake.guard import WordGuard
from vocabtool.vocabulary.intake.incoming import FATE, KEY, Fate, held_rows
from vocabtool.vocabulary.intake.inputs import Importing, read_input, word_list
from vocabtool.vocabulary.reports import SHOWN_CHANGES, ChangeReport
from vocabtool.vocabulary.series import for_series, records, text_series
from vocabtool.vocabulary.storage.change import FILE, Change, with_columns
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.vocabulary.upkeep.corrections import derived_anew
from vocabtool.words import clean, tidy

ALWAYS_WELCOME = ["shorten", *LIST_COLUMNS]  # they cannot be typing errors


@dataclass(repr=False, kw_only=True)
class SetReport(ChangeReport):
    word: str  # as the entry is written afterwards
    added: int = 0
    updated: int = 0  # rows, of which a duplicate has several

    def headline(self) -> str:
        if self.added:
            return f"{quoted(self.word)} added as a new entry"
        if self.updated > 1:
            return f"{quoted(self.word)} updated in {self.updated:,} rows"
        return f"{quoted(self.word)} {'updated' if self.updated else 'unchanged'}"


@dataclass(frozen=True)
class Edits:
    """By column: cells to put in place, and list items to take out and to add, in that order."""

    cells: dict[str, str] = field(default_factory=dict)
    remove: dict[str, str] = field(default_factory=dict)
    add: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, *, cells: Any, remove: Any, add: Any) -> "Edits":
        """From a caller's mappings."""
        return cls(cells=_as_cells(cells), remove=_as_cells(remove), add=_as_cells(add))

    @property
    def names(self) -> list[str]:
        return list({**self.cells, **self.remove, **self.add})

    def brings_text(self, name: str) -> bool:
        return bool(self.cells.get(name, "").strip() or self.add.get(name, "").strip())

    def applied_to(self, row: Row) -> Row:
        row = {**row, **self.cells}
        for name, unwanted in self.remove.items():
            row[name] = _without(row[name], lists.split_cell(unwanted))
        for name, wanted in self.add.items():
            row[name] = united(row[name], lists.split_cell(wanted), written=tidy)
        return row


def as_cell(value: Any) -> str:
    """A number as text, a list joined, and None as a blank."""
    items = word_list([value]).columns[0].to_pylist()
    return items[0] if isinstance(value, str) else lists.join_cell(items)


def _as_cells(values: Mapping[str, Any] | None) -> dict[str, str]:
    if not isinstance(values, Mapping | None):
        raise VocabtoolError(f"{quoted(values)} names no column. Write it as {{column: value}}.")
    return {as_cell(name): as_cell(value) for name, value in (values or {}).items()}


def require_file(path: Path) -> None:
    """One word is no reason for a new vocabulary: the name is more likely mistyped."""
    if not os.path.lexists(path):
        raise VocabtoolError(
            f"{path}: there is no such file. Check the name, or start a new vocabulary with "
            f"{command('extend')}."
        )


def _without(cell: str, unwanted: list[str]) -> str:
    items = lists.split_cell(cell)
    staying = [item for item in items if clean(item) not in map(clean, unwanted)]
    return cell if staying == items else lists.join_cell(staying)


def plan(
    vocabulary: Stored,
    word: str,
    edits: Edits,
    options: Importing,
    functions: Mapping[str, Function],
) -> tuple[Change | None, SetReport]:
    extension.require_fitting_settings(vocabulary)
    word_column = vocabulary.word_column
    word = clean(word)
    edits = _by_column(vocabulary, edits, options.add_columns)
    new_word = clean(edits.cells.get(word_column, word))
    if not word or not new_word:
        raise VocabtoolError(f"{vocabulary.place}: the word is blank. Type one.")
    positions = _rows_of(vocabulary, word)
    taken = np.setdiff1d(_rows_of(vocabulary, new_word), positions)
    if len(positions) and len(taken):
        raise VocabtoolError(
            f"{vocabulary.place}: {quoted(word)} cannot become {quoted(new_word)}, which is an "
            "entry already. Set that entry's cells, or choose another word."
        )

    if len(positions):
        change, report = _change(vocabulary, word, positions, edits, options, functions)
        report.notes += _notes_on_entry(vocabulary, word, positions, edits)
        # A form that was left out must not leave its new column behind.
        return (change if len(change) or options.add_columns else None), report
    if len(taken):  # as when a renaming is run twice
        change, report = _change(vocabulary, new_word, taken, edits, options, functions)
        if len(change):
            raise _no_entry(vocabulary, word)
        report.notes.append(f"{quoted(word)} is no entry, and {quoted(new_word)} is one already.")
        return None, report
    _require_new_entry_is_meant(vocabulary, word, edits)
    return _change(vocabulary, word, positions, edits, options, functions)


def _rows_of(vocabulary: Stored, word: str) -> np.ndarray:
    return np.flatnonzero(vocabulary.keys == vocabulary.keys_of(text_series([word])).iloc[0])


def _no_entry(vocabulary: Stored, word: str) -> VocabtoolError:
    return VocabtoolError(
        f"{vocabulary.place} has no entry {quoted(word)}. "
        f"Look for it with: {command('show', vocabulary.place, word)}"
    )


def _require_new_entry_is_meant(vocabulary: Stored, word: str, edits: Edits) -> None:
    """Renaming, clearing and taking out are meant for an entry that is there."""
    only_clears = edits.names and not any(map(edits.brings_text, edits.names))
    if vocabulary.word_column in edits.cells or edits.remove or only_clears:
        raise _no_entry(vocabulary, word)
    assignment = re.match(r"(.+?)[+-]?=", word)
    if assignment and headers.named(assignment[1], vocabulary.columns.names):
        raise VocabtoolError(
            f"{vocabulary.place}: {quoted(word)} stands where the word belongs. "
            "Put the word before it."
        )


def _by_column(vocabulary: Stored, edits: Edits, add_columns: bool) -> Edits:
    """Under the vocabulary's names for the columns."""
    columns = vocabulary.columns
    renamed = Edits()
    for given, result in [
        (edits.cells, renamed.cells),
        (edits.remove, renamed.remove),
        (edits.add, renamed.add),
    ]:
        for name, text in given.items():
            column = _column(vocabulary, name, add_columns)
            if column in result:
                raise VocabtoolError(
                    f"{vocabulary.place}: the column {quoted(column)} is named twice. Keep one."
                )
            result[column] = text
    for name in [*renamed.remove, *renamed.add]:
        if not columns.takes_several(name):
            raise VocabtoolError(
                f"{vocabulary.place}: {quoted(name)} holds one value, not a list. "
                "Set the whole cell."
            )
    return renamed


def _column(vocabulary: Stored, name: str, add_columns: bool) -> str:
    columns = vocabulary.columns
    is_keyed = vocabulary.settings.key_column is not None
    word_header = vocabulary.cells.header[columns.names.index(columns.word_column)]
    if headers.named(name, [word_header] if is_keyed else [word_header, "word"]):
        return columns.word_column
    name = clean(name) if is_keyed else role(clean(name))
    if headers.named(name, columns.derived):
        raise VocabtoolError(
            f"{vocabulary.place}: {quoted(name)} is computed from the word, so it cannot be set. "
            'To correct the word, set "word".'
        )
    known = headers.named(name, columns.own if is_keyed else [*columns.own, *ALWAYS_WELCOME])
    if known:
        return known
    if not name or is_sheet_only(name):
        raise VocabtoolError(
            f"{vocabulary.place}: a column cannot be named {quoted(name)}. Choose another name."
        )
    if add_columns:
        return name
    close = nearest(name, columns.editable if is_keyed else [*columns.editable, *ALWAYS_WELCOME])
    hint = f"The nearest is {quoted(close)}" if close else f"It has {listed(columns.editable)}"
    raise VocabtoolError(
        f"{vocabulary.place} has no column {quoted(name)}. {hint}. "
        f"To add the new column, use {option('add_columns', True)}."
    )


def _change(
    vocabulary: Stored,
    word: str,
    positions: np.ndarray,
    edits: Edits,
    options: Importing,
    functions: Mapping[str, Function],
) -> tuple[Change, SetReport]:
    """For the rows at these positions, or for a new one if there are none."""
    word_column = vocabulary.word_column
    backup = vocabulary.back_up(positions)
    old_rows = backup.rows if len(positions) else pd.DataFrame({word_column: [word]})
    incoming, columns = _as_input(vocabulary, old_rows, edits, options.add_columns)
    names = [name for name in edits.names if name in columns.names]

    def with_cells_of(rows: pd.DataFrame) -> Change:
        after = with_columns(backup.rows, columns.names)
        if len(positions):
            after = after.assign(**{name: rows[name].array for name in names})
        return Change(backup=backup, after=after, columns=columns)

    notes: list[str] = []
    guard = WordGuard(vocabulary, with_cells_of(incoming))
    admitted = admit(incoming, guard, options.allow_rejected, notes)
    held = held_rows(incoming, word_column)
    if held:
        raise VocabtoolError(f"{vocabulary.place}: {held[0].reason}")

    if not len(positions) and not vocabulary.settings.key_column:
        owner = guard.entries_with_form(incoming[KEY]).iloc[0]
        if owner:
            notes.append(f"{quoted(word)} is a form of {quoted(owner)} too, which is unchanged.")

    edited = with_cells_of(admitted)  # which lacks the forms that may not enter
    edited.after = derived_anew(edited.after, edited.before, columns)
    if word_column in edits.cells and "variants" in columns.lists:
        _drop_variant(edited.after, clean(edits.cells[word_column]), columns)
    new_rows = admitted[:0] if len(positions) else admitted
    change = extension.run_steps(
        vocabulary,
        incoming,
        new_rows,
        columns,
        on_conflict="hold",
        notes=notes,
        functions=functions,
        edits=edited,
    )
    updated = len(change.updated.index.intersection(positions.tolist()))
    if updated:
        incoming[FATE] = Fate.UPDATED
        change.unreject = extension.let_in_again(vocabulary, incoming, admitted)
    report = SetReport(
        word=incoming[word_column].iloc[0],
        added=len(new_rows),
        updated=updated,
        changes=list(change.lines(word_column, SHOWN_CHANGES)),
        change_count=len(change),
        notes=notes,
    )
    return change, report


def _as_input(
    vocabulary: Stored, rows: pd.DataFrame, edits: Edits, add_columns: bool
) -> tuple[pd.DataFrame, Columns]:
    """`gather` for the words and the edited cells of these rows."""
    word_column = vocabulary.word_column
    names = list(dict.fromkeys([word_column, *edits.names]))
    edited = pd.DataFrame([edits.applied_to(row) for row in records(with_columns(rows, names))])
    # Clearing a cell is no reason to add its column.
    wanted = [n for n in names if n in vocabulary.columns.names or edits.brings_text(n)]
    options = Importing(column=1, add_columns=True)
    tables = read_input(edited if add_columns else edited[wanted], vocabulary, options)
    incoming, columns = gather([tables], vocabulary, options, notes=[])
    incoming[FILE] = ""  # or the log would name a source that the editor never gave
    for name in set(edits.cells).intersection(columns.typed_values) - {word_column}:
        # Otherwise 1.50 would differ from the stored 1.5 each time.
        as_read_back = partial(vocabulary.cells.as_read_back, columns.names.index(name))
        incoming[name] = for_series(as_read_back)(incoming[name])
    return incoming, columns


def _drop_variant(rows: pd.DataFrame, word: str, columns: Columns) -> None:
    """A variant that has become the word is none any more."""
    if "variants" in rows and columns.word_column != "lower":
        rows["variants"] = rows["variants"].map(lambda cell: _without(cell, [word]))


def _notes_on_entry(
    vocabulary: Stored, word: str, positions: np.ndarray, edits: Edits
) -> list[str]:
    notes = []
    spellings = [clean(text) for text in vocabulary.words[positions]]
    is_renamed = vocabulary.word_column in edits.cells
    if word not in spellings and not is_renamed and vocabulary.word_column == "word":
        notes.append(
            f"{quoted(word)} is the entry {quoted(spellings[0])}, since capitals do not count. "
            f"To keep such words apart, extend with {option('case_sensitive', True)}."
        )
    for name, unwanted in edits.remove.items():
        cells = vocabulary.column(name, positions)
        present = {clean(item) for cell in cells for item in lists.split_cell(cell)}
        absent = [item for item in lists.split_cell(unwanted) if clean(item) not in present]
        if absent:
            notes.append(f"{quoted(name)} has no item {listed(absent)} to take out.")
    if len(positions) > 1 and not vocabulary.settings.key_column:
        notes.append(
            f"It has {len(positions):,} rows. Once they agree, join them with: "
            f"{command('check', vocabulary.place, fix=True)}"
        )
    return notes
