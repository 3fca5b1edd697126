"""Rows that a spreadsheet or a wrong encoding has damaged, and what to tell the editor."""

from typing import Any

import pandas as pd

from vocabtool.errors import counted, listed, quoted
from vocabtool.files.cells import Kind
from vocabtool.files.formats.delimited import OVERLONG
from vocabtool.files.frames import as_series
from vocabtool.files.tables import Table
from vocabtool.spelling.damage import MOST_WORD_LENGTH
from vocabtool.vocabulary.series import damaged_characters, text_series

MOST_CELL_LENGTH = 1_000_000

RETYPE = "Format the cell as text and type it again."
UNSAVED = "a formula with no saved result. Open the file in a spreadsheet, recalculate and save it."
CONVERTED = {  # {} stands for the cell
    Kind.DATE: "a date or time ({}). " + RETYPE,
    Kind.BOOLEAN: "a truth value ({}). " + RETYPE,
    Kind.FRACTION: "a number with a fraction ({}). " + RETYPE,
    Kind.LONG_NUMBER: "a number of over 15 digits ({}), which a spreadsheet rounds. " + RETYPE,
    Kind.ERROR: "an error ({}). " + RETYPE,
    Kind.UNSAVED_FORMULA: UNSAVED,
}


def unusable_words(table: Table, position: int, words: pd.Series) -> pd.Series:
    """The reasons, by row, where a cleaned word is not one that somebody typed."""
    reasons = []
    kinds = table.kinds[position]
    if kinds is not None:
        for kind, what in CONVERTED.items():
            reasons.append(words[kinds == kind].map(f"the word is {what}".format))
    reasons.append(damaged_characters(words))
    too_long = words.str.len() > MOST_WORD_LENGTH
    reasons.append(_where(too_long, f"the word has over {MOST_WORD_LENGTH:,} characters."))
    if table.overlong is not None:
        reasons.append(_where(table.overlong, OVERLONG))
    reasons.append(_where(words == "", "the row has no word."))
    header = pd.Series({at: name for at, name in enumerate(table.header) if name.strip()})
    if len(header) > 1:  # in a single column, the header's name further down is a word
        is_header = (table.to_pandas()[header.index] == header).all(axis="columns")
        reasons.append(_where(is_header, "it repeats the header."))
    return pd.concat(reasons)


def unusable_cells(table: Table, positions: dict[str, int]) -> pd.Series:
    """The same for the other cells that would enter the vocabulary."""
    reasons = [text_series([])]
    for name, position in positions.items():
        its_cell = f"its cell in {quoted(name)}"
        kinds = table.kinds[position]
        if kinds is not None:
            reasons.append(_where(kinds == Kind.UNSAVED_FORMULA, f"{its_cell} is {UNSAVED}"))
        cells = table.columns[position]
        if cells.nbytes > MOST_CELL_LENGTH:  # a table may have thousands of small columns
            too_long = as_series(cells).str.len() > MOST_CELL_LENGTH
            reasons.append(
                _where(too_long, f"{its_cell} has over {MOST_CELL_LENGTH:,} characters.")
            )
    return pd.concat(reasons)


def number_notes(table: Table, position: int) -> list[str]:
    """A whole number is a word, but 0815 may have become 815."""
    kinds = table.kinds[position]
    if kinds is None:
        return []
    words = table.to_pandas()[position]
    numbers = words[(kinds == Kind.WHOLE_NUMBER) & (words != "")]
    if numbers.empty:
        return []
    how_many = counted(len(numbers), "word was a number", "words were numbers")
    return [f"{table.place}: {how_many}, so leading zeros may be lost: {listed(numbers[:3])}."]


def _where(mask: Any, reason: str) -> pd.Series:
    rows = pd.RangeIndex(len(mask))[mask]
    return text_series([reason] * len(rows), rows)
