"""The fifth step. A key's first row stays, and takes in what the later ones bring.

`drop_duplicates` would lose a later row's other spelling, its new cells and its conflicts.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import pandas as pd

from vocabtool.errors import quoted
from vocabtool.files import lists
from vocabtool.interface import option
from vocabtool.vocabulary.columns import Columns
from vocabtool.vocabulary.intake.incoming import FATE, REASON, Fate, same_fate
from vocabtool.vocabulary.intake.inputs import OnConflict
from vocabtool.vocabulary.series import (
    clean_words,
    first_positions,
    list_cells,
    list_items,
    records,
    text_series,
)
from vocabtool.vocabulary.storage.change import FILE, NEW
from vocabtool.words import clean, tidy

Row: TypeAlias = dict[str, str]

POSITION = " position"  # of a row in the vocabulary, or NEW
VERSUS = " here and "  # between the two values in a conflict's reason


class Conflict(Exception):
    """Two rows have different values in one cell."""

    def __init__(self, column: str, new: str, old: str) -> None:
        self.column = column
        self.new = new
        self.old = old

    def reason(self, word: str, other_place: str) -> str:
        return (
            f"{quoted(word)} has {self.column} {quoted(self.new)}{VERSUS}"
            f"{quoted(self.old)} in {other_place}."
        )


def conflict_notes(incoming: pd.DataFrame, on_conflict: OnConflict) -> list[str]:
    """The way out for rows that a differing cell holds, said once for all of them."""
    if on_conflict != "hold":
        return []
    reasons = incoming.loc[incoming[FATE] == Fate.HELD, REASON]
    if not any(VERSUS in reason for reason in reasons):
        return []
    return [
        f"Where a cell differs, correct it, keep both values with {option('on_conflict', 'both')}, "
        f"or overwrite the earlier one with {option('on_conflict', 'replace')}."
    ]


def deduplicate(
    both: pd.DataFrame, columns: Columns, on_conflict: OnConflict
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns the rows that stay, and the fate and reason of each new row, in order.

    `both` has the stored rows, then the new ones. Stored rows all stay, even if they are alike.
    """
    rows = both.reset_index(drop=True)
    first = first_positions(both.index)  # for each row, the first one with its key
    is_new = rows[POSITION] == NEW
    is_duplicate = is_new & (first != rows.index)
    fates = same_fate(Fate.ADDED, rows.index[is_new])
    if not is_duplicate.any():
        return both, fates
    fates.loc[is_duplicate[is_new], FATE] = Fate.UNCHANGED

    # Most duplicates bring nothing. Only the keys with news are merged row by row.
    # A million rows may each bring a form, so those are united apart, and all at once.
    has_forms = "forms" in columns.own and "forms" in columns.lists
    if has_forms:
        columns = replace(columns, names=[name for name in columns.names if name != "forms"])
    cells = rows[[columns.word_column, *columns.own]]
    later = cells[is_duplicate]
    their_first = pd.Series(first)[later.index]
    earlier = cells.take(their_first).set_axis(later.index)
    has_news = ((later != "") & (later != earlier)).any(axis="columns")
    to_merge = their_first[their_first.isin(their_first[has_news])]
    staying = rows[~is_duplicate]
    if not to_merge.empty:
        merged, merged_fates = _merge(rows, to_merge, columns, on_conflict)
        staying = _with_cells(staying, merged)
        fates.update(merged_fates)
    if has_forms:
        taken = their_first[fates.loc[their_first.index, FATE] != Fate.HELD]
        gained, with_news = _united_forms(rows, taken, files=staying[FILE])
        staying = _with_cells(staying, gained)
        fates.loc[with_news, FATE] = Fate.UPDATED
    return staying.set_axis(both.index[~is_duplicate.to_numpy()]), fates


def _with_cells(rows: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """As `rows.loc[cells.index, cells.columns] = cells`, which takes seconds in a wide table."""
    others = rows.loc[cells.index, rows.columns.difference(cells.columns)]
    changed = pd.concat([cells, others], axis="columns")
    return pd.concat([rows.drop(cells.index), changed]).sort_index()


def _united_forms(
    rows: pd.DataFrame, their_first: pd.Series, files: pd.Series
) -> tuple[pd.DataFrame, pd.Index]:
    """`united` for all forms. Returns the first rows that gain some, and the rows that bring them.

    `files` has the file that each first row came from, or was changed by.
    """
    coming = clean_words(list_items(rows.loc[their_first.index, "forms"]))
    coming = coming[coming != ""]
    entries = their_first[coming.index]
    present = clean_words(list_items(rows.loc[entries.unique(), "forms"]))
    pairs = pd.concat([present, coming.set_axis(entries.to_numpy())]).reset_index()
    is_news = ~pairs.duplicated().to_numpy()[len(present) :]
    more = list_cells(coming[is_news].set_axis(entries[is_news].to_numpy()))

    old = rows.loc[more.index, "forms"]
    forms = text_series(map(lists.append_cell, old.tolist(), more.tolist()), more.index)
    earliest = entries[is_news].drop_duplicates()  # for each entry, the first row with news
    their_files = rows.loc[earliest.index, FILE].set_axis(earliest.to_numpy())
    files = files[more.index].mask(files[more.index] == "", their_files)
    return pd.DataFrame({"forms": forms, FILE: files}), coming.index[is_news].unique()


def _merge(
    rows: pd.DataFrame,
    their_first: pd.Series,
    columns: Columns,
    on_conflict: OnConflict,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The first rows after taking in their duplicates, and the fates of those with an effect."""
    cells = rows[[columns.word_column, *columns.own, FILE]]
    groups = defaultdict(list)
    duplicates = records(cells.loc[their_first.index])
    for (label, first), row in zip(their_first.items(), duplicates, strict=True):
        groups[first].append((label, row))
    firsts = list(groups)
    is_stored = (rows.loc[firsts, POSITION] != NEW).tolist()

    merger = Merger(columns, on_conflict)
    results = []
    fates: dict[int, tuple[str, str]] = {}
    for original, group, stored in zip(
        records(cells.loc[firsts]), groups.values(), is_stored, strict=True
    ):
        result = original
        updates = {}
        for label, later in group:
            try:
                merged = merger.merged(result, later)
            except Conflict as conflict:
                was_stored = stored and original[conflict.column] == conflict.old
                other_place = "the vocabulary" if was_stored else "an earlier row"
                fates[label] = (Fate.HELD, conflict.reason(later[columns.word_column], other_place))
                continue
            if merged != result:
                updates[label] = later[FILE]
            result = merged
        if result != original:  # with "replace", a value may have gone and come back
            fates |= dict.fromkeys(updates, (Fate.UPDATED, ""))
            result[FILE] = result[FILE] or next(iter(updates.values()))
        results.append(result)
    return (
        pd.DataFrame(results, firsts),
        pd.DataFrame(list(fates.values()), list(fates), [FATE, REASON]),
    )


class Merger:
    """Merges two rows that have the same key."""

    def __init__(self, columns: Columns, on_conflict: OnConflict = "hold") -> None:
        self._word = columns.word_column
        self._own = columns.own
        self._lists = columns.lists
        self._keeps_variants = not columns.settings.key_column
        self._takes_several = columns.takes_several
        self._on_conflict = on_conflict

    def merged(self, first: Row, later: Row) -> Row:
        """The first row, with its blanks filled and its lists united. Raises `Conflict`."""
        row = dict(first)
        for name in self._own:
            old = first[name]
            new = later[name]
            if name == "variants" and self._keeps_variants:
                spellings = [*lists.split_cell(new), later[self._word]]
                word = clean(first[self._word])
                row[name] = united(old, [other for other in spellings if clean(other) != word])
            elif not new.strip() or new == old:
                continue
            elif name in self._lists:
                row[name] = united(old, lists.split_cell(new))
            elif not old.strip():
                row[name] = new
            elif _comparable(name, old) != _comparable(name, new):
                row[name] = self._settled(name, old, new)
        return row

    def _settled(self, name: str, old: str, new: str) -> str:
        """What becomes of a cell for which the rows have different values."""
        if self._on_conflict == "replace":
            return new
        if self._takes_several(name):
            with_both = united(old, lists.split_cell(new), written=tidy)
            if self._on_conflict == "both" or with_both == old:  # `bay|cove` has `bay` already
                return with_both
        raise Conflict(name, new, old)


def _comparable(column: str, cell: str) -> str:
    return clean(cell).lower() if column == "shorten" else clean(cell)


def united(cell: str, items: list[str], written: Callable[[str], str] = clean) -> str:
    """A list cell, followed by those of the items that it lacks.

    They are cleaned as words are. With `written=tidy`, a note keeps its lines.
    """
    known = {"", *map(clean, lists.split_cell(cell))}
    lacking = []
    for item in items:
        word = clean(item)
        if word not in known:
            known.add(word)
            lacking.append(written(item))
    return lists.append_cell(cell, lists.join_cell(lacking))
