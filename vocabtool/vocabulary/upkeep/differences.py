"""How two sets of rows differ, cell by cell. `diff` and `log` list it, and write it as a sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vocabtool.errors import listed
from vocabtool.files import frames, lists, output
from vocabtool.files.apostrophes import write_for_editors
from vocabtool.files.formats.detect import PathLike
from vocabtool.files.formats.sheets import Sheet
from vocabtool.reports import NOT_JSON, Report
from vocabtool.vocabulary.columns import Columns
from vocabtool.vocabulary.series import (
    as_cells,
    is_in,
    list_cells,
    list_items,
    records,
    text_series,
    word_keys,
)
from vocabtool.vocabulary.storage.change import with_columns

HEADER = ["change", "word", "column", "old", "new", "items_added", "items_removed"]
SIGNS = {"added": "+", "removed": "-", "updated": "~"}
PRINTED = 1000  # lines of the listing, where Python prints a report


@dataclass(repr=False, kw_only=True)
class Differences(Report):
    """The counts are of entries."""

    added: int = 0
    removed: int = 0
    updated: int = 0
    columns_added: list[str] = field(default_factory=list)
    columns_removed: list[str] = field(default_factory=list)
    output: str | None = None
    notes: list[str] = field(default_factory=list)
    cells: pd.DataFrame = field(metadata=NOT_JSON)  # as `differing_cells` gives them

    def __post_init__(self) -> None:
        changes = self.cells["change"][~self.cells.index.duplicated()]
        self.added = int((changes == "added").sum())
        self.removed = int((changes == "removed").sum())
        self.updated = int((changes == "updated").sum())

    def to_pandas(self) -> pd.DataFrame:
        """A row for each cell: change, word, column, old, new, items_added and items_removed."""
        return self.cells.reset_index(drop=True)

    @property
    def differences(self) -> list[dict[str, str]]:
        return records(self.cells)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"differences": self.differences}

    def heading(self) -> list[str]:
        raise NotImplementedError

    def summary(self) -> list[str]:
        lines = self.heading()
        if self.columns_added:
            lines.append(f"Columns added: {listed(self.columns_added)}.")
        if self.columns_removed:
            lines.append(f"Columns removed: {listed(self.columns_removed)}.")
        if self.output:
            lines.append(f"The differences are in {self.output}.")
        return lines + self.notes

    def listing(self) -> Iterator[str]:
        """A line for each entry that comes or goes, and for each cell that is updated."""
        columns = [self.cells[name].tolist() for name in HEADER]
        rows = zip(self.cells.index.tolist(), *columns, strict=True)
        for (_, change, word), cells in groupby(rows, itemgetter(0, 1, 2)):
            if change not in SIGNS:
                yield f"{change}: {word}"
            elif change == "updated":
                yield from (f"~ {word}  {_updated_cell(*cell[3:])}" for cell in cells)
            else:
                filled = [f'{name}: "{old or new}"' for *_, name, old, new, _, _ in cells if name]
                yield f"{SIGNS[change]} {word}  {', '.join(filled)}".rstrip()

    def lines(self) -> list[str]:
        listing = [] if self.output else list(islice(self.listing(), PRINTED + 1))
        if len(listing) > PRINTED:
            listing[-1] = "… and more. to_pandas() has them all."
        return listing + self.summary()

    def write(self, path: PathLike) -> None:
        """`require_free` has passed this path."""
        sheet = Sheet("differences", frames.frame_as_table(self.to_pandas()))
        self.notes += write_for_editors(path, [sheet])
        self.output = "standard output" if Path(path) == output.STANDARD_STREAM else str(path)


def require_free(path: PathLike | None, inputs: Sequence[PathLike]) -> None:
    """Before the work: refuse a place that the sheet cannot go to."""
    if path is not None:
        output.require_table_name(path)
        output.refuse_overwriting(path, inputs)


def _updated_cell(column: str, old: str, new: str, items_added: str, items_removed: str) -> str:
    """Nothing is cut short, since the difference may be at the end."""
    if not items_added and not items_removed:
        return f'{column}: "{old}" → "{new}"'
    added = [f'+ "{item}"' for item in lists.split_cell(items_added)]
    removed = [f'- "{item}"' for item in lists.split_cell(items_removed)]
    return f"{column}: {' '.join(added + removed)}"


def only_in(names: list[str], others: list[str], columns: Columns) -> list[str]:
    """The editor's own columns among `names` that `others` lacks."""
    return [name for name in columns.own if name in names and name not in others]


def differing_cells(old: pd.DataFrame, new: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """The columns of `HEADER`, sorted by word. The cells of one entry share a label.

    Rows of `old` and `new` with the same label are one entry. A column that one side lacks is
    blank there. An entry that comes or goes with nothing but its word has a row without a column.
    """
    word_column = columns.word_column
    names = [word_column, *columns.own]
    labels = old.index.union(new.index)
    is_added = ~labels.isin(old.index)
    is_removed = ~labels.isin(new.index)
    stays = ~is_added & ~is_removed
    # From here on, both sides have a row for each entry, and an entry's label is its position.
    old = with_columns(old, names).reindex(labels, fill_value="").reset_index(drop=True)
    new = with_columns(new, names).reindex(labels, fill_value="").reset_index(drop=True)
    old = old.astype("str")
    new = new.astype("str")

    parts = []
    is_listed = np.zeros(len(labels), bool)
    for name in names:
        differs = (old[name] != new[name]).to_numpy()
        if name == word_column:
            differs = differs & stays
        cells = pd.DataFrame({"old": old[name][differs], "new": new[name][differs]})
        if name in columns.lists:
            cells = _with_items(cells, stays[differs])
            has_items = (cells["items_added"] != "") | (cells["items_removed"] != "")
            cells = cells[has_items | ~stays[differs]]  # the order of items is no difference
        elif columns.takes_several(name):
            is_list = cells["old"].str.contains("|", regex=False)
            is_list |= cells["new"].str.contains("|", regex=False)
            cells = _with_items(cells, stays[differs] & is_list.to_numpy())
        is_listed[cells.index] = True
        parts.append(cells.assign(column=name))
    parts.append(pd.DataFrame(index=np.flatnonzero(~stays & ~is_listed)))
    cells = pd.concat([with_columns(part, HEADER[2:]).astype("str") for part in parts])

    words = new[word_column].mask(is_removed, old[word_column])
    ranks = word_keys(words).argsort(kind="stable").to_numpy().argsort()
    cells = cells.iloc[ranks[cells.index].argsort(kind="stable")]
    changes = text_series(["updated", "added", "removed"]).take(is_added + 2 * is_removed)
    cells.insert(0, "change", changes.array.take(cells.index))
    cells.insert(1, "word", words.array.take(cells.index))
    return cells


def _with_items(cells: pd.DataFrame, wanted: np.ndarray) -> pd.DataFrame:
    """With the items that come and go, in the rows that are wanted."""
    old = list_items(cells["old"][wanted])
    new = list_items(cells["new"][wanted])
    # With its entry's label in front, an item is looked for in that entry alone.
    old_marked = as_cells(old.index.to_series()) + " " + old
    new_marked = as_cells(new.index.to_series()) + " " + new
    added = list_cells(new[~is_in(new_marked, old_marked).to_numpy()])
    removed = list_cells(old[~is_in(old_marked, new_marked).to_numpy()])
    return cells.assign(
        items_added=added.reindex(cells.index, fill_value=""),
        items_removed=removed.reindex(cells.index, fill_value=""),
    )
