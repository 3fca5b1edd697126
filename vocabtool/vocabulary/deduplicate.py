"""The fifth step. On a duplicate key the first row stays, and takes in what the later ones bring."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from vocabtool.errors import quoted
from vocabtool.files import lists
from vocabtool.files.frames import as_series, series_as_text
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, U8, Bools
from vocabtool.vocabulary.change import Row, Rows, as_dicts, from_dicts, picked
from vocabtool.vocabulary.incoming import Fate
from vocabtool.words import clean

if TYPE_CHECKING:
    import pandas as pd


class Conflict(Exception):
    """The column, the value that came in, and the one that was there."""

    def reason(self, word: str, other_place: str) -> str:
        column, new, old = self.args
        return f"{quoted(word)} has {column} {quoted(new)} here and {quoted(old)} in {other_place}."


@dataclass(frozen=True)
class Merging:
    word: str
    columns: list[str]  # all but the word and the derived ones
    lists: Collection[str]
    keeps_variants: bool
    replace: bool = False

    def merged(self, first: Row, later: Row) -> Row:
        """The first row with its blanks filled and its lists united. A differing value raises `Conflict`."""
        row, spelling = dict(first), clean(first[self.word])
        for name in self.columns:
            old, new = first[name], later[name]
            if name == "variants" and self.keeps_variants:
                items = [*lists.split_cell(new), later[self.word]]
                row[name] = united(old, [item for item in items if clean(item) != spelling])
            elif not new.strip() or new == old:
                continue
            elif name in self.lists:
                row[name] = united(old, lists.split_cell(new))
            elif old.strip() and _comparable(name, old) == _comparable(name, new):
                continue
            elif old.strip() and not self.replace:
                raise Conflict(name, new, old)
            else:
                row[name] = new
        return row


def _comparable(column: str, cell: str) -> str:
    return clean(cell).lower() if column == "shorten" else clean(cell)


def united(cell: str, items: list[str]) -> str:
    """A list cell with those of the items that it lacks. If it lacks none, it keeps its text."""
    present = lists.split_cell(cell)
    known = {"", *map(clean, present)}
    lacking = [item for item in dict.fromkeys(map(clean, items)) if item not in known]
    return lists.join_cell([*present, *lacking]) if lacking else cell


@dataclass
class Outcome:
    """For each row of the concatenated frame."""

    fates: U8
    conflicts: dict[int, str]


def deduplicate(
    frame: "pd.DataFrame", stored: int, merging: Merging
) -> tuple["pd.DataFrame", Outcome]:
    """The first `stored` rows are the vocabulary's. They all stay, even if they repeat each other."""
    first = arrays.first_positions(series_as_text(frame.index))
    is_later = (first != np.arange(len(frame))) & (np.arange(len(frame)) >= stored)
    outcome = Outcome(np.where(is_later, Fate.UNCHANGED, Fate.ADDED).astype(np.uint8), {})
    if not is_later.any():
        return frame, outcome
    cells = {name: series_as_text(frame[name]) for name in [merging.word, *merging.columns]}
    later = _in_groups_with_news(cells, first, is_later)
    groups: dict[int, list[tuple[int, Row]]] = defaultdict(list)
    for position, keeper, row in zip(
        later.tolist(), first[later].tolist(), as_dicts(picked(cells, later)), strict=True
    ):
        groups[keeper].append((position, row))
    keepers = np.array(list(groups), np.int64)
    merged = [
        _merge_group(row, group, keeper < stored, merging, outcome)
        for (keeper, group), row in zip(
            groups.items(), as_dicts(picked(cells, keepers)), strict=True
        )
    ]
    changed = {
        name: arrays.replace(cells[name], keepers, new)
        for name, new in from_dicts(merged, merging.columns).items()
    }
    return frame.assign(**{name: as_series(column).array for name, column in changed.items()})[
        ~is_later
    ], outcome


def _in_groups_with_news(cells: Rows, first: I64, is_later: Bools) -> I64:
    """Only these rows need a closer look: most duplicates bring nothing."""
    later = np.flatnonzero(is_later)
    brings = np.zeros(len(later), bool)
    for new, old in zip(
        picked(cells, later).values(), picked(cells, first[later]).values(), strict=True
    ):
        brings |= arrays.filled(new) & ~arrays.equal(new, old)
    return later[np.isin(first[later], first[later[brings]])]


def _merge_group(
    first: Row, group: list[tuple[int, Row]], is_stored: bool, merging: Merging, outcome: Outcome
) -> Row:
    row, updates = first, []
    for position, later in group:
        try:
            before, row = row, merging.merged(row, later)
            updates += [position] * (row != before)
        except Conflict as conflict:
            in_vocabulary = is_stored and first[conflict.args[0]] == conflict.args[2]
            reason = conflict.reason(
                later[merging.word], "the vocabulary" if in_vocabulary else "an earlier row"
            )
            outcome.conflicts[position] = reason
    if row != first:  # with `replace`, a value may have gone and come back
        outcome.fates[updates] = Fate.UPDATED
    return row
