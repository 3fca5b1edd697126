"""What the six steps need to know beside the rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from vocabtool.vocabulary.columns import Columns
from vocabtool.vocabulary.derive import Deriver
from vocabtool.vocabulary.intake.inputs import OnConflict
from vocabtool.vocabulary.storage.change import Change


@dataclass(frozen=True, kw_only=True)
class Rules:
    columns: Columns  # of the vocabulary afterwards
    touched: np.ndarray  # the positions of the stored rows that may change
    on_conflict: OnConflict
    deriver: Deriver
    refill: list[str]  # the derived columns whose blanks are filled in stored rows too
    edits: Change | None  # what a merge does to the stored rows before its new rows come in

    def edited(self, rows: pd.DataFrame) -> pd.DataFrame:
        """These stored rows with the edits, if there are any."""
        if self.edits is None:
            return rows
        untouched = rows.drop(self.edits.before.index)
        return pd.concat([untouched, self.edits.after]).fillna("").sort_index()
