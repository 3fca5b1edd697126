"""The rows of all inputs, cleaned and in the vocabulary's columns, and what becomes of each."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np

from vocabtool.errors import listed, quoted
from vocabtool.files import lists
from vocabtool.files.cells import Kind
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.tables import Table
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, U8, Bools, Strings
from vocabtool.reports import printable
from vocabtool.vocabulary import damage
from vocabtool.vocabulary.change import Rows, picked, stacked
from vocabtool.vocabulary.columns import DECISION, NEAREST, ROW_ID, STEERING
from vocabtool.vocabulary.contents import Contents
from vocabtool.vocabulary.matching import Matcher
from vocabtool.vocabulary.reports import HeldRow
from vocabtool.vocabulary.sources import Importing, Source, require_used
from vocabtool.words import cleaned, key, tidied


class Fate(IntEnum):
    OPEN = 0
    ADDED = 1
    UPDATED = 2
    UNCHANGED = 3
    HELD = 4
    REJECTED = 5
    UNDECIDED = 6


@dataclass
class Incoming:
    word: str  # the name of the word column
    columns: list[str]  # of the vocabulary afterwards
    rows: Rows  # without derived columns
    aside: Rows  # the columns that steer and do not enter
    identities: Strings
    tables: list[Table]
    present: list[set[str]]  # the columns that each table has
    table_of_row: I64
    numbers: I64  # each row's number in its file
    fates: U8
    notes: list[str]
    reasons: dict[int, str] = field(default_factory=dict)
    damaged: set[int] = field(default_factory=set)  # rows whose word is not what was typed

    @property
    def words(self) -> Strings:
        return self.rows[self.word]

    @property
    def open(self) -> Bools:
        return self.fates == Fate.OPEN

    def quote(self, row: int) -> str:
        return quoted(self.words[row].as_py())

    def hold(self, row: int, reason: str) -> None:
        """The first reason stands."""
        self.fates[row] = Fate.HELD
        self.reasons.setdefault(int(row), reason)

    def counts(self) -> dict[str, Any]:
        """For a report."""
        counts = np.bincount(self.fates, minlength=len(Fate)).tolist()
        if counts[Fate.OPEN]:
            raise AssertionError("a row is not accounted for")
        held = [
            HeldRow(
                table.file,
                table.sheet,
                int(self.numbers[row]),
                self.words[row].as_py(),
                self.reasons[row],
            )
            for row in sorted(self.reasons)
            for table in [self.tables[self.table_of_row[row]]]
        ]
        by_fate = {fate.name.lower(): counts[fate] for fate in Fate if fate}
        return {"read": len(self.fates), **by_fate, "held_rows": held, "notes": self.notes}

    def held_sheet(self, held: list[HeldRow]) -> Sheet:
        """To correct and extend from again. A damaged word is left out, so that it cannot slip in as text."""
        at = np.array(sorted(self.reasons), np.int64)
        rows = picked(
            self.rows
            | {name: self.aside[name] for name in (DECISION, NEAREST) if name in self.aside},
            at,
        )
        rows[self.word] = arrays.choose(np.isin(at, list(self.damaged)), "", rows[self.word])
        rows["vocabtool reason"] = arrays.strings(printable(row.reason) for row in held)
        rows["vocabtool place"] = arrays.strings(
            printable(row.place.encode(errors="replace").decode()) for row in held
        )
        return Sheet(
            "held",
            arrays.table(**{"word" if name == "lower" else name: rows[name] for name in rows}),
        )


def gather(
    sources: list[Source], contents: Contents, options: Importing, notes: list[str]
) -> Incoming:
    require_used(sources, options)
    matcher = Matcher(contents, options)
    parts = [_Part(source, matcher, notes) for source in sources]
    defaults = matcher.defaults()
    names = dict.fromkeys(
        [contents.word, *(name for part in parts for name in part.rows), *defaults]
    )
    rows = stacked((part.rows for part in parts), names)
    for name, value in defaults.items():
        rows[name] = arrays.choose(arrays.filled(rows[name]), rows[name], value)
    steering = {name for part in parts for name in part.aside}
    sizes = [len(part.table.rows) for part in parts]
    incoming = Incoming(
        word=contents.word,
        columns=matcher.columns,
        rows=rows,
        aside={name: arrays.concat(part.steering(name) for part in parts) for name in steering},
        identities=contents.settings.identities(rows[contents.word]),
        tables=[part.table for part in parts],
        present=[set(part.rows) for part in parts],
        table_of_row=np.repeat(np.arange(len(parts)), sizes),
        numbers=np.concatenate([np.empty(0, np.int64), *(part.table.rows for part in parts)]),
        fates=np.zeros(sum(sizes), np.uint8),
        notes=notes,
    )
    for part, first in zip(parts, arrays.offsets_of(sizes).tolist(), strict=False):
        for row, reason in damage.unusable_words(part.table, part.word, part.rows[contents.word]):
            incoming.hold(first + row, reason)
            incoming.damaged.add(first + row)
        for row, reason in damage.unusable_cells(part.table, part.entering):
            incoming.hold(first + row, reason)
    return incoming


class _Part:
    """One table's filled rows."""

    def __init__(self, source: Source, matcher: Matcher, notes: list[str]) -> None:
        contents, matched = matcher.contents, matcher.match(source)
        self.word, self.table = source.word, source.table
        self.entering = {
            name: index for name, index in matched.items() if name not in matcher.derived
        }
        words = cleaned(self.table.columns[self.word])
        if not (is_filled := _filled_rows(self.table, words)).all():
            self.table, words = self.table.picked(is_filled), arrays.pick(words, is_filled)
        self.rows = {contents.word: words}
        for name, index in self.entering.items():
            cells = tidied(self.table.columns[index])
            self.rows[name] = lists.from_python_syntax(cells) if name in contents.lists else cells

        steering = {
            key(name): index for name, index in source.others.items() if key(name) in STEERING
        }
        if ROW_ID in steering and "lower" in matched:
            steering["lower"] = matched["lower"]
        self.aside = {name: cleaned(self.table.columns[index]) for name, index in steering.items()}
        if ROW_ID not in steering and (
            dummies := [name for name in matched if name not in self.entering]
        ):
            notes.append(f"{self.table.place}: {listed(dummies)} will be computed afresh.")
        notes += damage.number_notes(self.table, self.word)

    def steering(self, name: str) -> Strings:
        """The rows of a table that is not a review sheet are to be added."""
        return self.aside.get(
            name, arrays.repeated("add" if name == DECISION else "", len(self.table.rows))
        )


def _filled_rows(table: Table, words: Strings) -> Bools:
    """An empty row in a file is no row. In a list or a DataFrame it may be a word that became NaN, so it counts."""
    is_filled = arrays.filled(words) | table.counts_blanks
    blank = np.flatnonzero(~is_filled)
    for cells, kinds in zip(table.columns, table.kinds, strict=True) if len(blank) else ():
        is_filled[blank] |= arrays.filled(cleaned(arrays.pick(cells, blank)))
        is_filled[blank] |= kinds is not None and kinds[blank] == Kind.UNSAVED_FORMULA
    return is_filled if table.overlong is None else is_filled | table.overlong
