"""Words that a spreadsheet or a wrong encoding has damaged, and what to tell the editor."""

from collections.abc import Iterator

import numpy as np

from vocabtool.errors import counted, listed, quoted
from vocabtool.files.cells import Kind
from vocabtool.files.tables import Table
from vocabtool.native import arrays
from vocabtool.native.arrays import Bools, Strings
from vocabtool.spelling.damage import MOST_WORD_LENGTH
from vocabtool.spelling.damage import damaged_characters as damaged_characters

MOST_CELL_LENGTH = 1_000_000

RETYPE = "Format the cell as text and type it again."
UNSAVED = "a formula with no saved result. Open the file in a spreadsheet, recalculate and save it."
CONVERTED = {
    Kind.DATE: f"a date or time ({{}}). {RETYPE}",
    Kind.BOOLEAN: f"a truth value ({{}}). {RETYPE}",
    Kind.FRACTION: f"a number with a fraction ({{}}). {RETYPE}",
    Kind.LONG_NUMBER: f"a number of over 15 digits ({{}}), which a spreadsheet rounds. {RETYPE}",
    Kind.ERROR: f"an error ({{}}). {RETYPE}",
    Kind.UNSAVED_FORMULA: UNSAVED,
}


def unusable_words(table: Table, column: int, words: Strings) -> Iterator[tuple[int, str]]:
    """The rows whose cleaned word is not one that somebody typed, and why."""
    if (kinds := table.kinds[column]) is not None:
        for row in np.flatnonzero(kinds > Kind.WHOLE_NUMBER).tolist():
            yield row, "the word is " + CONVERTED[kinds[row]].format(words[row].as_py())
    yield from damaged_characters(words)
    yield from _each(
        _too_long(words, MOST_WORD_LENGTH), f"the word has over {MOST_WORD_LENGTH:,} characters."
    )
    if table.overlong is not None:
        yield from _each(
            table.overlong,
            "it has more cells than the header. Put quotes around a cell with a separator.",
        )
    yield from _each(~arrays.filled(words), "the row has no word.")
    named = [
        (name, cells)
        for name, cells in zip(table.header, table.columns, strict=True)
        if name.strip()
    ]
    if len(named) > 1:  # in a single column, a header's name further down is a word
        yield from _each(
            np.all([arrays.equal(cells, name) for name, cells in named], axis=0),
            "it repeats the header.",
        )


def unusable_cells(table: Table, columns: dict[str, int]) -> Iterator[tuple[int, str]]:
    for name, index in columns.items():
        if (kinds := table.kinds[index]) is not None:
            yield from _each(
                kinds == Kind.UNSAVED_FORMULA, f"its cell in {quoted(name)} is {UNSAVED}"
            )
        too_long = _too_long(table.columns[index], MOST_CELL_LENGTH)
        yield from _each(
            too_long, f"its cell in {quoted(name)} has over {MOST_CELL_LENGTH:,} characters."
        )


def number_notes(table: Table, column: int) -> list[str]:
    kinds, cells = table.kinds[column], table.columns[column]
    if kinds is None or not len(
        at := np.flatnonzero((kinds == Kind.WHOLE_NUMBER) & arrays.filled(cells))
    ):
        return []
    words, examples = (
        counted(len(at), "word was a number", "words were numbers"),
        arrays.pick(cells, at[:3]).to_pylist(),
    )
    return [f"{table.place}: {words}, so leading zeros may be lost: {listed(examples)}."]


def _too_long(cells: Strings, limit: int) -> Bools:
    found = arrays.sizes(cells) > limit
    found[found] = [len(cell) > limit for cell in arrays.pick(cells, found).to_pylist()]
    return found


def _each(rows: Bools, reason: str) -> Iterator[tuple[int, str]]:
    return ((row, reason) for row in np.flatnonzero(rows).tolist())
