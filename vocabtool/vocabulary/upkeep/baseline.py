"""What the rows of a sheet are compared with: the export, or else their last merge.

The journal remembers the rows that merges of a workbook have taken, so an undo forgets them again.
A workbook is known by its path and its export. A copy under another name may be another editor's,
whose untouched cells must not take back the first one's edits. So may one under the same name:
where a sheet has edits, but none of those that it had at its last merge, the rows that would take
something back are in doubt. They stay so until they land, or show their merged edits again.
"""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from vocabtool.errors import VocabtoolError
from vocabtool.vocabulary.columns import ROW_ID
from vocabtool.vocabulary.intake.exported import Exported
from vocabtool.vocabulary.series import clean_words, records, text_series, tidy_cells
from vocabtool.vocabulary.storage.change import Change, with_columns
from vocabtool.vocabulary.storage.store import Store
from vocabtool.vocabulary.storage.stored import Stored

# A row that an editor has typed has no id in the sheet. Here it has one that starts with:
ADDED = "new "  # if it became an entry
REPEATED = "also "  # if its word was an entry already

# Beside its cells, a remembered row may have these marks.
REMOVED = " removed"  # it was deleted from the sheet, and its entry with it
DOUBTED = " doubted"


class Revisions(NamedTuple):
    """The baseline's rows, by position, in which a sheet departs from what was merged before."""

    positions: pd.Index
    in_doubt: pd.Index  # some of those


class Baseline:
    """`ids` and `rows` are by position: the exported rows, then the typed ones of past merges."""

    def __init__(self, vocabulary: Stored, file: str, exported: Exported) -> None:
        self._word_column = word_column = vocabulary.word_column
        store = Store(vocabulary.place)
        names = list(dict.fromkeys([word_column, *exported.rows]))
        rows = as_read(with_columns(exported.rows, names), word_column)
        self._mark = _mark(Path(file), store.real.parent, rows.assign(**{ROW_ID: exported.ids}))
        earlier = (record for record in store.journal.undoable() if record.sheet == self._mark)
        self._merged: dict[str, dict[str, str]] = {}
        with suppress(VocabtoolError):  # a damaged old entry must not stop every merge
            self._merged = next((record.sheet_rows for record in earlier), {})
        self.ids = exported.ids
        self._exported_rows = self.rows = rows
        if self._merged:
            self._overlay_merged()

    def _overlay_merged(self) -> None:
        exported_ids = set(self.ids.tolist())
        typed_ids = [row_id for row_id in self._merged if row_id not in exported_ids]
        self.ids = text_series([*self.ids.tolist(), *typed_ids])
        merged = pd.DataFrame(self._merged.values(), list(self._merged))
        merged = merged.drop(columns=[REMOVED, DOUBTED], errors="ignore")
        merged = merged.reindex(self.ids).reset_index(drop=True)
        names = list(dict.fromkeys([*self.rows, *merged]))
        rows = merged.reindex(columns=names).astype(object).fillna(self.rows).fillna("")
        self.rows = pd.DataFrame({name: text_series(rows[name]) for name in names})

    def marked(self, mark: str) -> pd.Series:
        return self.ids.isin([row_id for row_id, row in self._merged.items() if mark in row])

    def revisions(self, sheet: pd.DataFrame, origins: pd.Series) -> Revisions:
        """`origins` has the position in `rows` for those of the sheet's rows that have one."""
        positions = self.rows.index
        if not self._merged:
            return Revisions(positions[:0], positions[:0])
        names = list(sheet.columns)
        merged = with_columns(self.rows, names)
        exported = with_columns(self._exported_rows, names).reindex(positions, fill_value="")
        now = sheet.loc[origins.index].set_axis(origins.to_numpy()).reindex(positions)
        now = now.fillna(merged)
        is_there = pd.Series(positions.isin(origins), positions)
        is_typed = positions >= len(self._exported_rows)
        was_removed = self.marked(REMOVED)
        was_doubted = self.marked(DOUBTED)

        was_edited = merged != exported
        keeps_a_cell = (was_edited & (now == merged)).any(axis="columns")
        changes_a_cell = (was_edited & (now != merged)).any(axis="columns")
        resets_a_cell = (was_edited & (now == exported)).any(axis="columns")
        is_respelled = is_typed & (now[self._word_column] != merged[self._word_column])
        is_restored = was_removed & is_there
        is_lost = ~was_removed & ~is_there & was_edited.any(axis="columns")
        takes_back = resets_a_cell | is_respelled | is_restored | is_lost
        keeps_an_edit = (was_removed & ~is_there) | (~was_removed & is_there & keeps_a_cell)

        is_as_exported = (
            len(sheet) == len(origins)
            and (is_there != is_typed).all()
            and (now == exported)[is_there].all(axis=None)
        )
        is_the_same_copy = is_as_exported or (keeps_an_edit & ~was_doubted & ~is_respelled).any()
        in_doubt = takes_back & was_doubted if is_the_same_copy else takes_back
        return Revisions(positions[takes_back | changes_a_cell], positions[in_doubt])

    def new_ids(self, kind: str, words: pd.Series) -> pd.Series:
        """For typed rows. The number sets a word apart from an earlier row that began with it."""
        return f"{kind}{len(self._merged)} " + words

    def remember(
        self,
        change: Change,
        ids: pd.Series,
        rows: pd.DataFrame,
        *,
        removed: pd.Index,
        in_doubt: pd.Index,
    ) -> None:
        """Have the journal keep these rows of the sheet, which land with this change."""
        remembered = {row_id: dict(row) for row_id, row in self._merged.items()}
        for row in remembered.values():
            row.pop(DOUBTED, None)
        for row_id, row in zip(ids.tolist(), records(rows), strict=True):
            remembered.setdefault(row_id, {}).update(row)
            remembered[row_id].pop(REMOVED, None)
        for mark, positions in [(REMOVED, removed), (DOUBTED, in_doubt)]:
            for row_id in self.ids[positions].tolist():
                remembered.setdefault(row_id, {})[mark] = ""
        change.sheet = self._mark
        change.sheet_rows = remembered


def as_read(rows: pd.DataFrame, word_column: str) -> pd.DataFrame:
    """As they would come back from a sheet in which nothing was edited."""
    cells = {
        name: (clean_words if name == word_column else tidy_cells)(rows[name]) for name in rows
    }
    return pd.DataFrame(cells)


def _mark(workbook: Path, folder: Path, exported_rows: pd.DataFrame) -> str:
    path = os.path.realpath(workbook)
    if Path(path).is_relative_to(folder):  # the folder may be moved with both in it
        path = os.path.relpath(path, folder)
    digest = sha256(os.fsencode(path))
    for name in exported_rows:
        digest.update("\0".join(exported_rows[name].tolist()).encode())
    return digest.hexdigest()
