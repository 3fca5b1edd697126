"""`incoming` is one DataFrame with a row for each row of the inputs.

Beside the vocabulary's columns it has those below. Their names start with a space, which no cleaned
header does. Every row starts as OPEN, and ends with one of the other fates.

It is the ledger of a call: each step that is handed it writes the fates that it settles, in place.
"""

from enum import StrEnum
from typing import Any

import pandas as pd

from vocabtool.files import frames
from vocabtool.files.formats.sheets import Sheet
from vocabtool.reports import printable
from vocabtool.vocabulary.columns import DECISION, NEAREST, ROW_ID
from vocabtool.vocabulary.intake.held import REASON_HEADER
from vocabtool.vocabulary.reports import HeldRow
from vocabtool.vocabulary.series import text_series
from vocabtool.vocabulary.storage.change import FILE

SHEET = " sheet"  # with FILE and ROW, where the row came from
ROW = " row"
KEY = " key"  # of its word
FATE = " fate"
REASON = " reason"  # why it is held
DAMAGED = " damaged"  # its word is not what was typed

CHOICE = " decision"  # of an editor, in a review sheet
CHOSEN_ENTRY = " nearest"  # that the word is a form or a misreading of
EXPORT_ID = " id"  # of the exported row that this one comes from
EXPORT_LOWER = " lower"  # as it came back in an export
STEERING = {DECISION: CHOICE, NEAREST: CHOSEN_ENTRY, ROW_ID: EXPORT_ID}  # by a sheet's headers


class Fate(StrEnum):
    OPEN = "open"
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    HELD = "held"
    REJECTED = "rejected"
    UNDECIDED = "undecided"


def same_fate(fate: Fate, index: pd.Index) -> pd.DataFrame:
    """The columns FATE and REASON for these rows."""
    fates = pd.Series(fate, index, pd.CategoricalDtype(list(Fate)))
    return pd.DataFrame({FATE: fates, REASON: ""})


def cell_columns(incoming: pd.DataFrame) -> list[str]:
    """Those that enter the vocabulary."""
    return [name for name in incoming.columns if not name.startswith(" ")]


def is_open(incoming: pd.DataFrame) -> pd.Series:
    return incoming[FATE] == Fate.OPEN


def hold(incoming: pd.DataFrame, reasons: pd.Series) -> None:
    """Hold the rows that these reasons are labelled with. A row's first reason stands."""
    if reasons.empty:
        return
    reasons = reasons[~reasons.index.duplicated()]
    reasons = reasons[incoming.loc[reasons.index, FATE] != Fate.HELD]
    incoming.loc[reasons.index, FATE] = Fate.HELD
    incoming.loc[reasons.index, REASON] = reasons


def held_rows(incoming: pd.DataFrame, word_column: str) -> list[HeldRow]:
    held = incoming.loc[incoming[FATE] == Fate.HELD, [FILE, SHEET, ROW, word_column, REASON]]
    return [HeldRow(*row) for row in held.itertuples(index=False)]


def account(incoming: pd.DataFrame, word_column: str) -> dict[str, Any]:
    """The fields of a report."""
    counts = incoming[FATE].value_counts()
    if counts[Fate.OPEN]:
        raise AssertionError("a row is not accounted for")
    by_fate = {fate.value: int(counts[fate]) for fate in Fate if fate != Fate.OPEN}
    return {"read": len(incoming), **by_fate, "held_rows": held_rows(incoming, word_column)}


def held_sheet(incoming: pd.DataFrame, word_column: str, ids: pd.Series | None = None) -> Sheet:
    """To correct and bring in again. `ids` tie the rows of a merge to their export."""
    held = incoming[incoming[FATE] == Fate.HELD]
    sheet = held[cell_columns(held)].copy()
    sheet[word_column] = sheet[word_column].mask(
        held[DAMAGED], ""
    )  # or it could slip in as text the next time
    for header in (DECISION, NEAREST):
        if STEERING[header] in held:
            sheet[header] = held[STEERING[header]]
    places = [row.place for row in held_rows(held, word_column)]
    reasons = text_series(map(printable, held[REASON]), held.index)
    sheet.insert(list(sheet).index(word_column) + 1, REASON_HEADER, reasons)
    sheet["vocabtool place"] = text_series(map(printable, places), held.index)
    if ids is not None:
        sheet[ROW_ID] = ids.reindex(held.index, fill_value="")
    return Sheet("held", frames.frame_as_table(sheet.rename(columns={"lower": "word"})))
