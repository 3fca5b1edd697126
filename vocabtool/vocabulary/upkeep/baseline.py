"""What the rows of a sheet are compared with: the export, or else their last merge.

The journal remembers the rows that merges of a workbook have taken, so an undo forgets them again.
A workbook is known by its path and its export. A copy under another name may be another editor's,
whose untouched cells must not take back the first one's edits. So may one under the same name.
"""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import numpy as np
import pandas as pd

from vocabtool.errors import VocabtoolError
from vocabtool.vocabulary.columns import ROW_ID
from vocabtool.vocabulary.intake.exported import Exported
from vocabtool.vocabulary.series import clean_words, records, text_series, tidy_cells
from vocabtool.vocabulary.storage.change import Change, with_columns
from vocabtool.vocabulary.storage.store import Store
from vocabtool.vocabulary.storage.stored import Stored

TYPED = "new "  # with its word, the id of a row that an editor has added


class Baseline:
    """`ids` and `rows` are by position: the exported rows, then those that merges have added."""

    def __init__(self, vocabulary: Stored, file: str, exported: Exported) -> None:
        word_column = vocabulary.word_column
        store = Store(vocabulary.place)
        names = list(dict.fromkeys([word_column, *exported.rows]))
        rows = as_read(with_columns(exported.rows, names), word_column)
        self._mark = _mark(Path(file), store.real.parent, rows.assign(**{ROW_ID: exported.ids}))
        earlier = (record for record in store.journal.undoable() if record.sheet == self._mark)
        self._merged: dict[str, dict[str, str]] = {}
        with suppress(VocabtoolError):  # a damaged old entry must not stop every merge
            self._merged = next((record.sheet_rows for record in earlier), {})
        self._exported_ids = self.ids = exported.ids
        self._exported_rows = self.rows = rows
        if self._merged:
            self._overlay_merged()

    def is_of_another_copy(self, sheet: pd.DataFrame, origins: pd.Series) -> bool:
        """Whether the sheet has edits of its own, and none of the several that were merged before.

        One editor hardly takes back everything at once and goes on. `origins` has the position in
        `rows` for those of the sheet's rows that have one.
        """
        if not self._merged:
            return False
        names = list(sheet.columns)
        merged = with_columns(self.rows, names).loc[origins].set_axis(origins.index)
        exported = with_columns(self._exported_rows, names).reindex(origins).set_axis(origins.index)
        now = sheet.loc[origins.index].fillna(merged)
        was_edited = (merged != exported) | exported.isna()
        goes_back = was_edited & (now == exported)
        lost_rows = ~np.isin(np.arange(len(self._exported_rows), len(self.rows)), origins)
        keeps_an_edit = (was_edited & (now == merged)).any(axis=None)
        has_news = len(sheet) > len(origins) or ((now != merged) & ~goes_back).any(axis=None)
        return has_news and not keeps_an_edit and goes_back.sum().sum() + lost_rows.sum() > 1

    def forget_merges(self) -> None:
        self._merged = {}
        self.ids = self._exported_ids
        self.rows = self._exported_rows

    def _overlay_merged(self) -> None:
        exported_ids = set(self.ids.tolist())
        added_ids = [row_id for row_id in self._merged if row_id not in exported_ids]
        self.ids = text_series([*self.ids.tolist(), *added_ids])
        merged = pd.DataFrame(self._merged.values(), list(self._merged))
        merged = merged.reindex(self.ids).reset_index(drop=True)
        names = list(dict.fromkeys([*self.rows, *merged]))
        rows = merged.reindex(columns=names).astype(object).fillna(self.rows).fillna("")
        self.rows = pd.DataFrame({name: text_series(rows[name]) for name in names})

    def remember(self, change: Change, ids: pd.Series, rows: pd.DataFrame) -> None:
        """Have the journal keep these rows of the sheet, which land with this change."""
        change.sheet = self._mark
        change.sheet_rows = dict(self._merged)
        for row_id, row in zip(ids.tolist(), records(rows), strict=True):
            change.sheet_rows[row_id] = {**self._merged.get(row_id, {}), **row}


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
