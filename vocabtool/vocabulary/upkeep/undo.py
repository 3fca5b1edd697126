"""Takes the last change back: byte for byte if the file is as it left it, or else cell by cell."""

from dataclasses import dataclass, field, replace

import pandas as pd

from vocabtool.errors import VocabtoolError, counted, quoted
from vocabtool.interface import full_list
from vocabtool.reports import some
from vocabtool.vocabulary.reports import ChangeReport
from vocabtool.vocabulary.settings import Settings
from vocabtool.vocabulary.storage.change import NEW, Change, differ, with_columns
from vocabtool.vocabulary.storage.journal import Entry
from vocabtool.vocabulary.storage.store import Store, file_checksum
from vocabtool.vocabulary.storage.stored import Stored


@dataclass(repr=False, kw_only=True)
class UndoReport(ChangeReport):
    number: int
    change: str
    exact: bool  # the file has its earlier bytes
    left: list[str] = field(default_factory=list)  # what has changed again since, and stays

    def headline(self) -> str:
        return f"took back change {self.number} ({self.change})"

    def details(self) -> list[str]:
        return some(self.left, f"{full_list('left')} lists them all.")

    def closing(self) -> str:
        if self.exact:
            return "The file is as it was before."
        if self.left:
            return f"It was reverted cell by cell, but for {counted(len(self.left), 'later edit')}."
        return "It was reverted cell by cell."


def last_change(store: Store) -> Entry:
    entry = next(store.journal.undoable(), None)
    if entry is None:
        raise VocabtoolError(
            f"{store.path}: there is no change to undo. The history is kept only where it was made."
        )
    return entry


def plan(store: Store, vocabulary: Stored) -> tuple[Change, UndoReport]:
    entry = last_change(store)
    backup = store.journal.backup_path(entry.number)
    needs_backup = entry.checksum_before not in (None, entry.checksum_after)
    is_untouched = file_checksum(store.real) == entry.checksum_after
    exact = is_untouched and (not needs_backup or file_checksum(backup) == entry.checksum_before)

    change, left = _reverted(vocabulary, store.journal.change(entry))
    change.undoes = entry.number
    change.reject = entry.unreject
    change.unreject = entry.reject
    report = UndoReport(number=entry.number, change=entry.describe(), exact=exact)
    if exact:
        names = entry.columns_before
        change.restore = backup if needs_backup else None
        change.delete = entry.checksum_before is None
    else:
        names = _without_emptied_columns(vocabulary, change, entry)
        report.left = left
    if change.delete:
        report.notes.append("That change created the file, so the file goes.")
    settings = _earlier_settings(vocabulary.settings, entry, exact)
    change.columns = replace(change.columns, names=names, settings=settings)
    return change, report


def _earlier_settings(now: Settings, entry: Entry, exact: bool) -> Settings:
    """Unless they have changed again since. Only a restored file gets its encoding back."""
    before = Settings.from_json(entry.settings_before)
    after = Settings.from_json(entry.settings_after)
    if replace(after, encoding=now.encoding) != now:
        return now
    return before if exact else replace(before, encoding=now.encoding)


def _without_emptied_columns(vocabulary: Stored, change: Change, entry: Entry) -> list[str]:
    """A column that the change added goes, if nothing is left in it."""
    added = set(entry.columns_after) - set(entry.columns_before) if entry.columns_before else set()

    def has_content(name: str) -> bool:
        untouched = vocabulary.column(name).drop(change.before.index)
        return bool((untouched != "").any() or (change.after[name] != "").any())

    return [name for name in vocabulary.columns.names if name not in added or has_content(name)]


def _reverted(vocabulary: Stored, done: Change) -> tuple[Change, list[str]]:
    """The change that takes `done` back where its cells are intact, and notes on the others."""
    word = vocabulary.word
    names = vocabulary.columns.names
    left: list[str] = []

    def note(rows: pd.DataFrame, text: str) -> None:
        left.extend(f"{quoted(one)} {text}" for one in rows[word])

    # The rows that the change made, by where they are now.
    made = with_columns(done.after, names)
    positions = vocabulary.find(vocabulary.keys_of(made[word]))
    note(made[positions < 0], "was renamed or removed later.")
    is_there = ((positions >= 0) & ~positions.duplicated()).to_numpy()
    replaced = pd.Series(made.index, positions.to_numpy())[is_there].sort_index()
    made = made.set_axis(positions.to_numpy())[is_there].sort_index()
    now = vocabulary.rows(made.index)

    def is_taken(rows: pd.DataFrame) -> pd.Series:
        """Whether a later change has brought their word back."""
        found = vocabulary.find(vocabulary.keys_of(rows[word]))
        return (found >= 0) & ~found.isin(now.index)

    # Added rows go, unless they were edited.
    editable = replace(vocabulary.columns, settings=done.columns.settings).editable
    edited = now[(replaced == NEW) & differ(now[editable], made[editable])]
    note(edited, "stays, since it was edited later.")

    # Updated rows get their cells back.
    replaced = replaced[replaced != NEW]
    was = with_columns(done.before.loc[replaced], names).set_axis(replaced.index)
    blocked = was[is_taken(was)]
    note(blocked, "is an entry again, so its correction stays.")
    was = was.drop(blocked.index)
    reverted = _reverted_cells(was, made.loc[was.index], now.loc[was.index], word, left)

    # Removed rows come back.
    removed = with_columns(done.removed, names)
    is_back = is_taken(removed)
    note(removed[is_back], "is an entry again, and stays as it is.")
    returning = removed[~is_back].rename(index=lambda _: NEW)

    after = pd.concat([reverted, edited, now.loc[blocked.index], returning])
    return vocabulary.change(now.index, after), left


def _reverted_cells(
    was: pd.DataFrame, made: pd.DataFrame, now: pd.DataFrame, word: str, left: list[str]
) -> pd.DataFrame:
    is_changed = was != made
    is_intact = now == made
    set_later = is_changed & ~is_intact & (now != was)
    for name in now:
        rows = now[set_later[name]]
        for text, cell in zip(rows[word], rows[name], strict=True):
            left.append(f"{quoted(text)} keeps {name} {quoted(cell)}, set later.")
    return now.mask(is_changed & is_intact, was)
