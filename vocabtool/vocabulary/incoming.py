"""The rows of all inputs, cleaned and in the vocabulary's columns, and what becomes of each."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np

from vocabtool.base import arrays
from vocabtool.base.arrays import I64, U8, Bools, Strings
from vocabtool.base.errors import VocabtoolError, counted, listed, nearest, quoted
from vocabtool.base.reports import printable, shell_words
from vocabtool.files import headers, lists
from vocabtool.files.sheets import Kind, Sheet
from vocabtool.files.tables import Table, has_content
from vocabtool.vocabulary import damage
from vocabtool.vocabulary.change import Rows, picked, stacked
from vocabtool.vocabulary.contents import Contents, are_row_numbers, role
from vocabtool.vocabulary.derive import NEW_COLUMNS, derived_names
from vocabtool.vocabulary.reports import HeldRow
from vocabtool.vocabulary.sources import Importing, Source, is_ours, require_used
from vocabtool.words import clean, cleaned, key, keys, tidied, tidy

DECISION, NEAREST, ROW_ID = "vocabtool decision", "vocabtool nearest", "vocabtool id"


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
            HeldRow(table.file, table.sheet, int(self.numbers[row]), self.words[row].as_py(), self.reasons[row])
            for row in sorted(self.reasons)
            for table in [self.tables[self.table_of_row[row]]]
        ]
        by_fate = {fate.name.lower(): counts[fate] for fate in Fate if fate}
        return {"read": len(self.fates), **by_fate, "held_rows": held, "notes": self.notes}

    def held_sheet(self, held: list[HeldRow]) -> Sheet:
        """To correct and extend from again. A damaged word is left out, so that it cannot slip in as text."""
        at = np.array(sorted(self.reasons), np.int64)
        rows = picked(self.rows | {name: self.aside[name] for name in (DECISION, NEAREST) if name in self.aside}, at)
        rows[self.word] = arrays.choose(np.isin(at, list(self.damaged)), "", rows[self.word])
        rows["vocabtool reason"] = arrays.strings(printable(row.reason) for row in held)
        rows["vocabtool place"] = arrays.strings(printable(row.place.encode(errors="replace").decode()) for row in held)
        return Sheet("held", arrays.table(**{"word" if name == "lower" else name: rows[name] for name in rows}))


def gather(sources: list[Source], contents: Contents, options: Importing, notes: list[str]) -> Incoming:
    require_used(sources, options)
    matcher = _Matcher(contents, options)
    parts = [_Part(source, matcher, notes) for source in sources]
    defaults = matcher.defaults()
    names = dict.fromkeys([contents.word, *(name for part in parts for name in part.rows), *defaults])
    rows = stacked((part.rows for part in parts), names)
    for name, value in defaults.items():
        rows[name] = arrays.choose(arrays.filled(rows[name]), rows[name], value)
    aside = {
        name: arrays.concat(
            part.aside.get(name, arrays.repeated("add" * (name == DECISION), len(part))) for part in parts
        )
        for name in {name for part in parts for name in part.aside}
    }
    sizes = [len(part) for part in parts]
    incoming = Incoming(
        contents.word, matcher.columns, rows, aside, contents.settings.identities(rows[contents.word]),
        [source.table for source in sources], [set(part.rows) for part in parts],
        np.repeat(np.arange(len(parts)), sizes), np.concatenate([part.numbers for part in parts] or [np.empty(0, np.int64)]),
        np.zeros(sum(sizes), np.uint8), notes,
    )  # fmt: skip
    for part, first in zip(parts, arrays.offsets_of(sizes).tolist(), strict=False):
        for row, reason in [*part.damaged, *part.faults]:
            incoming.hold(first + row, reason)
        incoming.damaged.update(first + row for row, _ in part.damaged)
    return incoming


class _Matcher:
    """The completeness check: every column of an input is one of the vocabulary's, or is let in on purpose."""

    def __init__(self, contents: Contents, options: Importing) -> None:
        self.contents, self.options, settings = contents, options, contents.settings
        self.derived = derived_names(settings)
        self.columns = list(contents.columns or ([settings.key] if settings.key else NEW_COLUMNS))
        self.columns += [name for name in self.derived if name not in (*self.columns, *NEW_COLUMNS)]

    def known(self, name: str) -> str | None:
        name = name if self.contents.settings.key else role(name)
        return headers.named(name, [*self.columns, *self.derived])

    def add(self, name: str) -> str:
        self.columns.append(name if self.contents.settings.key else role(name))
        return self.columns[-1]

    def match(self, source: Source) -> dict[str, int]:
        """The position of each column that enters or is derived, by the vocabulary's name for it."""
        matched, unknown, table = {}, [], source.table
        for name, index in source.others.items():
            if is_ours(name) or self._is_index(source, index):
                continue
            column = self.known(name)
            if column == "word" == self.contents.word or column == self.contents.settings.key is not None:
                raise VocabtoolError(
                    f"{table.place}: the words come from another column, so {quoted(name)} has no place. "
                    f"Use {shell_words('--ignore', name)}, or {shell_words('--rename', name + '=NEW')}."
                )
            if column is None and (
                self.contents.is_new or self.options.add_columns or headers.named(name, self.options.set)
            ):
                column = self.add(name)
            if column in matched:
                raise VocabtoolError(f"{table.place}: two columns stand for {quoted(column)}. Rename one of them.")
            if column is not None:
                matched[column] = index
            elif has_content(table.columns[index]):
                unknown.append(name)
        if unknown:
            raise self._unknown(table, unknown)
        return matched

    def _is_index(self, source: Source, index: int) -> bool:
        """The unnamed first column that pandas writes."""
        if index or source.table.header[0].strip() not in ("", "Unnamed: 0") or not len(source.table.rows):
            return False
        cells, words = source.table.columns[0], source.table.columns[source.word]
        return are_row_numbers(arrays.pick(cells, arrays.filled(cells))) or bool(arrays.equal(cells, keys(words)).all())

    def _unknown(self, table: Table, names: list[str]) -> VocabtoolError:
        own = [name for name in self.columns if name not in (*self.derived, self.contents.word)]
        close = nearest(names[0], own or self.columns)
        return VocabtoolError(
            f"{table.place}: {self.contents.place} has no column {listed(names)}. The nearest is {quoted(close)}. "
            f"Use --add-columns, {shell_words('--ignore', names[0])} or {shell_words('--rename', f'{names[0]}={close}')}."
        )

    def defaults(self) -> dict[str, str]:
        defaults = {}
        for name, value in self.options.set.items():
            column = self.known(name)
            if not clean(name) or is_ours(name) or column in (*self.derived, self.contents.word):
                raise VocabtoolError(f"--set cannot fill {quoted(name)}. Name a column of your own.")
            defaults[column or self.add(clean(name))] = tidy(str(value))
        return defaults


class _Part:
    """One table's filled rows."""

    def __init__(self, source: Source, matcher: _Matcher, notes: list[str]) -> None:
        table, contents = source.table, matcher.contents
        matched = matcher.match(source)
        entering = {name: index for name, index in matched.items() if name not in matcher.derived}
        steering = {
            key(name): index for name, index in source.others.items() if key(name) in (DECISION, NEAREST, ROW_ID)
        }
        steering |= {"lower": matched["lower"]} if ROW_ID in steering and "lower" in matched else {}
        words = cleaned(table.columns[source.word])
        at = _filled_rows(table, words)

        def kept(cells: Any) -> Any:
            return (
                cells
                if cells is None or len(at) == len(words)
                else cells[at]
                if isinstance(cells, np.ndarray)
                else arrays.pick(cells, at)
            )

        self.numbers = kept(table.rows)
        self.rows = {contents.word: kept(words)} | {
            name: tidied(kept(table.columns[index])) for name, index in entering.items()
        }
        for name in self.rows.keys() & set(contents.lists):
            self.rows[name] = lists.from_python_syntax(self.rows[name])
        self.aside = {name: cleaned(kept(table.columns[index])) for name, index in steering.items()}
        own_words, kinds = self.rows[contents.word], kept(table.kinds[source.word])
        self.damaged = [*damage.converted_words(own_words, kinds), *damage.damaged_characters(own_words)]
        self.damaged += [
            (row, f"the word has over {damage.MOST_WORD_LENGTH:,} characters, which is the limit.")
            for row in damage.too_long(own_words, damage.MOST_WORD_LENGTH)
        ]
        self.faults = [(row, "the row has no word.") for row in np.flatnonzero(~arrays.filled(own_words)).tolist()]
        self._find_faults(
            source, kept(table.overlong), {name: kept(table.kinds[index]) for name, index in entering.items()}, kept
        )
        if kinds is not None and len(numbers := np.flatnonzero(kinds == Kind.WHOLE_NUMBER)):
            notes.append(
                f"{table.place}: {counted(len(numbers), 'word was a number', 'words were numbers')}, so leading zeros "
                f"may be lost: {listed(arrays.pick(own_words, numbers[:3]).to_pylist())}."
            )
        if ROW_ID not in steering and (dummies := [name for name in matched if name not in entering]):
            notes.append(f"{table.place}: {listed(dummies)} will be computed afresh.")

    def __len__(self) -> int:
        return len(self.numbers)

    def _find_faults(self, source: Source, overlong: Bools | None, kinds: dict[str, U8 | None], kept: Any) -> None:
        def add(rows: Any, reason: str) -> None:
            self.faults += [(int(row), reason) for row in rows]

        if overlong is not None:
            add(
                np.flatnonzero(overlong),
                "it has more cells than the header. Put quotes around a cell with a separator.",
            )
        for name, cell_kinds in kinds.items():
            if cell_kinds is not None:
                add(
                    np.flatnonzero(cell_kinds == Kind.UNSAVED_FORMULA),
                    f"its cell in {quoted(name)} is {damage.UNSAVED}",
                )
            limit = damage.MOST_CELL_LENGTH
            add(damage.too_long(self.rows[name], limit), f"its cell in {quoted(name)} has over {limit:,} characters.")
        table = source.table
        if source.others and table.header[source.word].strip():
            repeats = np.ones(len(self), bool)
            for index in [source.word, *source.others.values()]:
                repeats &= arrays.equal(kept(table.columns[index]), table.header[index])
            add(np.flatnonzero(repeats), "it repeats the header.")


def _filled_rows(table: Table, words: Strings) -> I64:
    """An empty row in a file is no row. In a list or a DataFrame it may be a word that became NaN, so it counts."""
    is_filled = arrays.filled(words) | table.counts_blanks
    blank = np.flatnonzero(~is_filled)
    for cells, kinds in zip(table.columns, table.kinds, strict=True) if len(blank) else ():
        is_filled[blank] |= arrays.filled(cleaned(arrays.pick(cells, blank)))
        is_filled[blank] |= kinds is not None and kinds[blank] == Kind.UNSAVED_FORMULA
    return np.flatnonzero(is_filled if table.overlong is None else is_filled | table.overlong)
