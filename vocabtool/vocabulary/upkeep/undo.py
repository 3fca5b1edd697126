"""Takes the last change back: byte for byte if the file is as it left it, or else cell by cell."""

from dataclasses import dataclass, field, replace

import pandas as pd

from vocabtool.errors import VocabtoolError, counted, quoted
from vocabtool.interface import full_list
from vocabtool.reports import some
from vocabtool.vocabulary import git
from vocabtool.vocabulary.reports import ChangeReport
from vocabtool.vocabulary.series import records
from vocabtool.vocabulary.settings import Settings
from vocabtool.vocabulary.storage.change import NEW, Change, differ, with_columns
from vocabtool.vocabulary.storage.checksums import file_checksum
from vocabtool.vocabulary.storage.journal import Journal, Record
from vocabtool.vocabulary.storage.store import Store
from vocabtool.vocabulary.storage.stored import Stored

REPLACED = " replaced"  # the label of the row that went out for this one, or NEW


@dataclass(repr=False, kw_only=True)
class UndoReport(ChangeReport):
    number: int
    change: str
    exact: bool  # the file has its earlier bytes
    left: list[str] = field(default_factory=list)  # what has changed again since, and stays

    def headline(self) -> str:
        verb = "would take" if self.dry_run else "took"
        return f"{verb} back change {self.number} ({self.change})"

    def details(self) -> list[str]:
        return some(self.left, f"{full_list('left')} lists them all.")

    def closing(self) -> str:
        if self.exact:
            return "The file is as it was before."
        if self.left:
            return f"It was reverted cell by cell, but for {counted(len(self.left), 'later edit')}."
        return "It was reverted cell by cell."


def last_change(journal: Journal, place: object) -> Record:
    record = next(journal.undoable(), None)
    if record is None:
        raise VocabtoolError(
            f"{place}: there is no change to undo. The history is kept only where it was made."
        )
    return record


def plan(store: Store, vocabulary: Stored) -> tuple[Change, UndoReport]:
    record = last_change(store.journal, store.path)
    needs_backup = record.checksum_before not in (None, record.checksum_after)
    is_untouched = file_checksum(store.real) == record.checksum_after
    backup = None
    if is_untouched and needs_backup:
        backup = store.journal.file_before(record, store.real)
    exact = is_untouched and (backup is not None or not needs_backup)
    marked_files = record.git_conflict or {}
    if record.git_conflict is not None:  # markers come back only while git can merge them again
        paths = [store.real, *(store.folder / name for name in marked_files)]
        exact = exact and any(map(git.is_unmerged, paths))

    reversal = _Reversal(vocabulary, store.journal.read_change(record))
    change = reversal.change()
    change.undoes = record.number
    change.reject = record.unreject
    change.unreject = record.reject
    report = UndoReport(number=record.number, change=record.describe(), exact=exact)
    if exact:
        names = record.columns_before
        change.restore = backup
        change.delete = record.checksum_before is None
        change.side_files = {name: text.encode("latin-1") for name, text in marked_files.items()}
    else:
        names = _without_emptied_columns(vocabulary, change, record)
        report.left = reversal.left
    if record.git_conflict is not None and not exact:
        report.notes.append("That change merged a git conflict, so the other side's edits go.")
    if change.delete:
        report.notes.append("That change created the file, so the file goes.")
    settings = _earlier_settings(vocabulary.settings, record, exact)
    change.columns = replace(change.columns, names=names, settings=settings)
    return change, report


def _earlier_settings(now: Settings, record: Record, exact: bool) -> Settings:
    """Unless they have changed again since. Only a restored file gets its encoding back."""
    before = Settings.from_json(record.settings_before)
    after = Settings.from_json(record.settings_after)
    if replace(after, encoding=now.encoding) != now:
        return now
    return before if exact else replace(before, encoding=now.encoding)


def _without_emptied_columns(vocabulary: Stored, change: Change, record: Record) -> list[str]:
    """A column that the change added goes, if nothing is left in it."""
    added = (
        set(record.columns_after) - set(record.columns_before) if record.columns_before else set()
    )

    def has_content(name: str) -> bool:
        untouched = vocabulary.column(name).drop(change.before.index)
        return bool((untouched != "").any() or (change.after[name] != "").any())

    return [name for name in vocabulary.columns.names if name not in added or has_content(name)]


class _Reversal:
    """Takes a change back where its cells are intact. `left` gets a note on each of the others."""

    def __init__(self, vocabulary: Stored, done: Change) -> None:
        self.vocabulary = vocabulary
        self.done = done
        self.left: list[str] = []
        self.names = vocabulary.columns.names

        made = with_columns(done.after, self.names)
        positions = self._find(made)
        is_there = (positions >= 0) & ~positions.duplicated()
        self._note_lost_rows(done.after[~is_there.to_numpy()])
        # These three are indexed by where the rows that the change made are now.
        made = made.assign(**{REPLACED: made.index}).set_axis(positions.to_numpy())
        self.made = made[is_there.to_numpy()].sort_index()
        self.replaced = self.made.pop(REPLACED)
        self.now = vocabulary.rows(self.made.index)

    def change(self) -> Change:
        parts = [self._added_rows_that_stay(), self._updated_rows(), self._returning_rows()]
        return self.vocabulary.replacing(self.now.index, pd.concat(parts))

    def _added_rows_that_stay(self) -> pd.DataFrame:
        columns = replace(self.vocabulary.columns, settings=self.done.columns.settings)
        is_edited = differ(self.now[columns.editable], self.made[columns.editable])
        staying = self.now[(self.replaced == NEW) & is_edited]
        self._note(staying, "stays, since it was edited later.")
        return staying

    def _updated_rows(self) -> pd.DataFrame:
        replaced = self.replaced[self.replaced != NEW]
        was = with_columns(self.done.before.loc[replaced], self.names).set_axis(replaced.index)
        blocked = was[self._is_entry_again(was)]
        self._note_earlier(
            self.done.before.loc[replaced[blocked.index]],
            "is an entry again, so its correction stays.",
        )

        was = was.drop(blocked.index)
        self._note_lost_columns(replaced[was.index])
        made = self.made.loc[was.index]
        now = self.now.loc[was.index]
        is_changed = was != made
        is_intact = now == made
        is_set_later = is_changed & ~is_intact & (now != was)
        for name in self.names:
            rows = now[is_set_later[name]]
            words = rows[self.vocabulary.word_column]
            for word, cell, old in zip(words, rows[name], was.loc[rows.index, name], strict=True):
                self.left.append(
                    f"{quoted(word)} keeps {name} {quoted(cell)}, set later. It was {_whole(old)}."
                )
        return pd.concat([now.mask(is_changed & is_intact, was), self.now.loc[blocked.index]])

    def _returning_rows(self) -> pd.DataFrame:
        removed = with_columns(self.done.removed, self.names)
        is_back = self._is_entry_again(removed)
        self._note_earlier(self.done.removed[is_back], "is an entry again, and stays as it is.")
        self._note_without_columns(self.done.removed[~is_back])
        return removed[~is_back].rename(index=lambda _: NEW)

    def _is_entry_again(self, rows: pd.DataFrame) -> pd.Series:
        """Whether a later change has brought their word back."""
        positions = self._find(rows)
        return (positions >= 0) & ~positions.isin(self.now.index)

    def _find(self, rows: pd.DataFrame) -> pd.Series:
        return self.vocabulary.find(self.vocabulary.keys_of(rows[self.vocabulary.word_column]))

    def _note(self, rows: pd.DataFrame, text: str) -> None:
        self.left += [f"{quoted(word)} {text}" for word in rows[self.vocabulary.word_column]]

    def _note_lost_rows(self, made: pd.DataFrame) -> None:
        text = "was renamed or removed later."
        added = made[made.index == NEW]
        self.left += [f"{quoted(word)} {text}" for word in added[self.done.columns.word_column]]
        self._note_earlier(self.done.before.loc[made.index[made.index != NEW]], text)

    def _note_lost_columns(self, labels: pd.Series) -> None:
        """The cells that the change overwrote in the rows that went out under these labels."""
        was = self.done.before.loc[labels]
        made = with_columns(self.done.after.loc[labels], list(was))
        is_kept = was == made
        is_kept[self.done.columns.word_column] = False
        self._note_without_columns(was.mask(is_kept, ""))

    def _note_without_columns(self, earlier: pd.DataFrame) -> None:
        gone = [name for name in self._own_columns(earlier) if name not in self.names]
        rows = earlier[(earlier[gone] != "").any(axis="columns")]
        text = "has cells whose columns were renamed or removed later."
        self._note_earlier(rows[[self.done.columns.word_column, *gone]], text)

    def _note_earlier(self, earlier: pd.DataFrame, text: str) -> None:
        """With the values of these rows, which do not come back."""
        names = self._own_columns(earlier)
        for row in records(earlier):
            note = f"{quoted(row[self.done.columns.word_column])} {text}"
            cells = [f"{name} {_whole(row[name])}" for name in names if row[name]]
            if cells:
                note += f" It had {', '.join(cells)}."
            self.left.append(note)

    def _own_columns(self, earlier: pd.DataFrame) -> list[str]:
        columns = self.done.columns
        return [name for name in earlier if name not in (columns.word_column, *columns.derived)]


def _whole(cell: str) -> str:
    """In quotes and uncut, since it may be nowhere else."""
    return quoted(cell, limit=len(cell))
