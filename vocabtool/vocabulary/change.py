"""A planned change: some rows go out and others come in. All cells are text, and lists are joined by `|`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import numpy as np

from vocabtool.errors import quoted
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Bools, Integers, Strings
from vocabtool.vocabulary.derive import derived_names
from vocabtool.vocabulary.settings import Settings

Row: TypeAlias = dict[str, str]
Rows: TypeAlias = dict[str, Strings]


def size(rows: Rows) -> int:
    return len(next(iter(rows.values()), ()))


def picked(rows: Rows, which: Integers | Bools) -> Rows:
    return {name: arrays.pick(cells, which) for name, cells in rows.items()}


def shaped(rows: Rows, names: Iterable[str]) -> Rows:
    """With exactly these columns; new ones are blank."""
    return {name: rows[name] if name in rows else arrays.repeated("", size(rows)) for name in names}


def stacked(parts: Iterable[Rows], names: Iterable[str]) -> Rows:
    names = list(names)
    parts = [shaped(part, names) for part in parts]
    return {name: arrays.concat(part[name] for part in parts) for name in names}


def differ(rows: Rows, others: Rows) -> Bools:
    """Row by row. A missing column is blank."""
    names, result = {**rows, **others}, np.zeros(size(rows), bool)
    for cells, other_cells in zip(
        shaped(rows, names).values(), shaped(others, names).values(), strict=True
    ):
        result |= ~arrays.equal(cells, other_cells)
    return result


def as_dicts(rows: Rows) -> list[dict[str, str]]:
    return [
        dict(zip(rows, cells, strict=True))
        for cells in zip(*(c.to_pylist() for c in rows.values()), strict=True)
    ]


def from_dicts(rows: list[dict[str, str]], names: Iterable[str]) -> Rows:
    return {name: arrays.strings(row.get(name, "") for row in rows) for name in names}


@dataclass
class Edits:
    """What a merge does to stored rows, by their positions, before the input comes in."""

    rows: dict[int, Row] = field(default_factory=dict)
    removed: list[int] = field(default_factory=list)


def word_column(settings: Settings, columns: Iterable[str]) -> str:
    return settings.key or ("word" if "word" in columns else "lower")


@dataclass
class Change:
    columns: list[str]  # of the table afterwards
    settings: Settings  # afterwards
    positions: I64  # in the table, of the rows that go out; ascending
    before: Rows  # those rows
    after: Rows  # the rows that come in
    replaces: I64  # for each of those, the row of `before` that it stands for, or -1
    origins: Strings | None = None  # for each of those, the file that it came from
    identities: Strings | None = None  # of those rows, if they are known and sorted
    reject: list[str] = field(default_factory=list)
    unreject: list[str] = field(default_factory=list)
    rewrite: bool = False  # write the table even if no row changes
    restore: Path | None = None  # a backup whose bytes are the table afterwards
    delete: bool = False
    undoes: int | None = None

    def without_idle_rows(self) -> "Change":
        """Leave alone the rows that would come back as they were."""
        at = np.flatnonzero(self.replaces >= 0)
        idle = at[~differ(picked(self.after, at), picked(self.before, self.replaces[at]))]
        if len(idle):
            comes, goes = np.ones(len(self.replaces), bool), np.ones(len(self.positions), bool)
            comes[idle] = goes[self.replaces[idle]] = False
            self.replaces = np.append(np.cumsum(goes) - 1, -1)[self.replaces[comes]]
            self.positions, self.before, self.after = (
                self.positions[goes],
                picked(self.before, goes),
                picked(self.after, comes),
            )
            self.origins, self.identities = (
                None if cells is None else arrays.pick(cells, comes)
                for cells in (self.origins, self.identities)
            )
        return self

    def removed(self) -> I64:
        """The rows of `before` that nothing stands for."""
        return np.delete(np.arange(len(self.positions)), self.replaces[self.replaces >= 0])

    def __len__(self) -> int:
        return len(self.replaces) + len(self.removed()) + len(self.reject) + len(self.unreject)

    def lines(self, limit: int) -> Iterator[str]:
        """The first few differences of each kind."""
        word = word_column(self.settings, self.columns)
        changed, added = (
            np.flatnonzero(mask)[:limit] for mask in (self.replaces >= 0, self.replaces < 0)
        )
        for row in as_dicts(picked(self.after, added)):
            yield f"+ {row[word]}  {self.describe({}, row)}".rstrip()
        old_rows = as_dicts(picked(self.before, self.replaces[changed]))
        for old, row in zip(old_rows, as_dicts(picked(self.after, changed)), strict=True):
            yield f"~ {old[word]}  {self.describe(old, row)}"
        yield from (
            f"- {row[word]}" for row in as_dicts(picked(self.before, self.removed()[:limit]))
        )
        yield from (f"rejected: {text}" for text in self.reject[:limit])
        yield from (f"no longer rejected: {text}" for text in self.unreject[:limit])

    def describe(self, old: dict[str, str], new: dict[str, str]) -> str:
        """What differs between two states of a row. Derived cells are named only if nothing else does."""
        names = [name for name in {**old, **new} if old.get(name, "") != new.get(name, "")]
        own = [name for name in names if name not in derived_names(self.settings)]
        if not old:
            return ", ".join(
                f"{n}: {quoted(new[n])}"
                for n in own
                if n != word_column(self.settings, self.columns)
            )
        return ", ".join(
            f"{name}: {quoted(old.get(name, ''))} → {quoted(new.get(name, ''))}"
            for name in own or names
        )
