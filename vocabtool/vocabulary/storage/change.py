"""A planned change: some rows go out and others come in. All cells are text."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from vocabtool.errors import listed, quoted
from vocabtool.files import lists
from vocabtool.vocabulary.columns import Columns
from vocabtool.vocabulary.storage.backup import Backup

if TYPE_CHECKING:
    import pandas as pd

NEW = -1  # the position of a row that replaces none

# Columns that only the code sees start with a space. A cleaned header cannot, so none can clash.
FILE = " file"  # that a row came from


def with_columns(rows: "pd.DataFrame", names: list[str]) -> "pd.DataFrame":
    """With exactly these columns. Those that it lacked are blank."""
    return rows.reindex(columns=names, fill_value="")


def differ(rows: "pd.DataFrame", others: "pd.DataFrame") -> "pd.Series":
    """Which of two frames' rows differ, label by label. A column that one lacks is blank."""
    names = [name for name in dict.fromkeys([*rows, *others]) if name != FILE]
    return (with_columns(rows, names) != with_columns(others, names)).any(axis="columns")


@dataclass(kw_only=True)
class Change:
    backup: Backup  # its rows are those that go out
    after: "pd.DataFrame"  # the rows that come in, by the position of the one replaced, or NEW
    columns: Columns  # afterwards, with the settings
    reject: list[str] = field(default_factory=list)
    unreject: list[str] = field(default_factory=list)
    rewrite: bool = False  # write the table even if no row changes
    restore: bytes | None = None  # the table afterwards, as a backup has it
    delete: bool = False
    undoes: int | None = None  # the number of the change that this takes back
    sheet: str | None = None  # of a merge: a mark for the workbook
    sheet_rows: dict[str, dict[str, str]] = field(default_factory=dict)  # see upkeep/baseline.py
    side_files: dict[str, bytes] = field(default_factory=dict)  # whole, for the vocabulary's folder
    # Of the change that settles one: the side files with their markers, a character for each byte
    git_conflict: dict[str, str] | None = None

    @property
    def before(self) -> "pd.DataFrame":
        return self.backup.rows

    @property
    def added(self) -> "pd.DataFrame":
        return self.after[self.after.index == NEW]

    @property
    def updated(self) -> "pd.DataFrame":
        return self.after[self.after.index != NEW]

    @property
    def removed(self) -> "pd.DataFrame":
        return self.before[~self.before.index.isin(self.after.index)]

    def counts(self) -> dict[str, int]:
        added = int((self.after.index == NEW).sum())
        updated = len(self.after) - added
        return {"added": added, "updated": updated, "removed": len(self.before) - updated}

    def __len__(self) -> int:
        return sum(self.counts().values()) + len(self.reject) + len(self.unreject)

    def without_idle_rows(self) -> "Change":
        """Leave alone the rows that would come back as they were."""
        updated = self.updated
        idle = updated.index[~differ(updated, self.before.loc[updated.index])]
        if idle.empty:
            return self
        backup = replace(self.backup, rows=self.before.drop(idle))
        return replace(self, backup=backup, after=self.after[~self.after.index.isin(idle)])

    def lines(self, word_column: str, limit: int) -> Iterator[str]:
        """The first few differences of each kind."""
        for row in self.added[:limit].to_dict("records"):
            yield f"+ {row[word_column]}  {self.describe(row)}".rstrip()
        for position, row in self.updated[:limit].to_dict("index").items():
            old = self.before.loc[position].to_dict()
            yield f"~ {old[word_column]}  {self.describe(row, old)}"
        yield from (f"- {text}" for text in self.removed[word_column][:limit])
        yield from (f"rejected: {text}" for text in self.reject[:limit])
        yield from (f"no longer rejected: {text}" for text in self.unreject[:limit])

    def describe(self, row: Mapping[str, str], old: Mapping[str, str] | None = None) -> str:
        """A row's cells, or how they differ from its old ones."""
        columns = replace(self.columns, names=[*dict.fromkeys([*(old or ()), *row])], counter=None)
        if old is None:
            filled = [name for name in columns.own if row[name] and name != FILE]
            return ", ".join(f"{name}: {quoted(row[name])}" for name in filled)
        changed = [n for n in columns.names if old.get(n, "") != row.get(n, "") and n != FILE]
        # Derived cells are named only if nothing else has changed.
        telling = [name for name in changed if name not in columns.derived] or changed
        return ", ".join(
            f"{name}: {_difference(name, old.get(name, ''), row.get(name, ''))}" for name in telling
        )


def _difference(column: str, old: str, new: str) -> str:
    """Cells of forms are too long to show, so it names those that come and go."""
    parts = []
    if column == "forms":
        before = set(lists.split_cell(old))
        after = set(lists.split_cell(new))
        for sign, forms in [("+", after - before), ("-", before - after)]:
            if forms:
                parts.append(f"{sign} {listed(sorted(forms))}")
    return " ".join(parts) or f"{quoted(old)} → {quoted(new)}"
