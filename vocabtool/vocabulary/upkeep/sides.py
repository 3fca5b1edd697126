"""Merges two versions of a vocabulary that grew from one base.

`ours` is the side whose value stays where both changed a cell, and `theirs` is the other. Rows are
labelled by their keys, and a renamed row by the key that it had in the base.
"""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace

import pandas as pd

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.vocabulary.columns import Columns
from vocabtool.vocabulary.derive import Deriver
from vocabtool.vocabulary.series import is_in, positions_in, records, text_series, tidy_cells
from vocabtool.vocabulary.settings import Settings
from vocabtool.vocabulary.storage.change import NEW, Change, with_columns
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.vocabulary.upkeep import corrections, pairing


@dataclass(frozen=True)
class Loss:
    """A value that one side gave to a cell or a setting, and that the merge does not have."""

    word: str  # blank for a setting
    column: str
    kept: str | None  # None if the other side removed the entry or the column
    lost: str

    def __str__(self) -> str:
        place = f"{quoted(self.word)}, {self.column}" if self.word else f"setting {self.column}"
        lost = quoted(self.lost, limit=len(self.lost))
        if self.kept is None:
            return f"{place}: one side removed or renamed it, so this edit is left out: {lost}."
        kept = quoted(self.kept, limit=len(self.kept))
        return f"{place}: both sides changed it. {kept} stays, and {lost} is left out."


def merge_names(base: Collection[str], ours: Collection[str], theirs: Collection[str]) -> list[str]:
    """Columns or rejected words, with what either side added and without what either removed."""
    removed = set(base) - set(ours).intersection(theirs)
    return [name for name in dict.fromkeys([*ours, *theirs]) if name not in removed]


def merge_settings(base: Settings, ours: Settings, theirs: Settings) -> tuple[Settings, list[Loss]]:
    merged = asdict(ours)
    losses = []
    for name, their_value in asdict(theirs).items():
        was = getattr(base, name)
        if isinstance(was, list):
            merged[name] = merge_names(was, merged[name], their_value)
        elif merged[name] == was:
            merged[name] = their_value
        elif their_value not in (was, merged[name]):
            losses.append(Loss("", name, kept=str(merged[name]), lost=str(their_value)))
    return Settings(**merged), losses


def merge_tables(base: Stored, ours: Stored, theirs: Stored) -> tuple[Change, list[Loss]]:
    """The change that brings their edits into our table. `base.rejected` is the merged list."""
    word_column = ours.word_column
    if any(version.word_column != word_column for version in (base, theirs) if not version.is_new):
        raise VocabtoolError(
            f'{ours.place}: only some of git\'s versions have the column "word", so their rows '
            "cannot be paired. Call the merge off in git, and give both sides that column."
        )
    all_columns = ours.columns.adding([*theirs.columns.names, *base.columns.names])
    all_columns = replace(
        all_columns, typed_lists=[*ours.columns.typed_lists, *theirs.columns.typed_lists]
    )
    kept_names = merge_names(base.columns.names, ours.columns.names, theirs.columns.names)
    columns = replace(all_columns, names=kept_names)
    was = _Version(base, all_columns)
    our = _Version(ours, all_columns)
    their = _Version(theirs, all_columns)
    renames = pd.concat([our.renames(was), their.renames(was)], ignore_index=True)
    our.follow(renames)
    their.follow(renames)
    losses = []
    for side, other in [(our, their), (their, our)]:
        losses += _removed_edits(was, side, other, columns)

    # Only the rows that they changed need a look.
    their_rows = their.rows[their.edited(was).any(axis="columns") | (their.find_in(was) < 0)]
    in_base = their.find_in(was)[their_rows.index]
    in_ours = their.find_in(our)[their_rows.index]
    added = their_rows[(in_base < 0) & (in_ours < 0)]
    is_shared = in_ours >= 0
    positions = in_ours[is_shared].to_numpy()
    updated, clashes = _merged_rows(
        was.at(in_base[is_shared])[kept_names].set_axis(positions),
        our.rows.loc[positions, kept_names],
        their_rows.loc[is_shared, kept_names].set_axis(positions),
        columns,
    )
    removed = our.rows.index[(our.find_in(was) >= 0) & (our.find_in(their) < 0)]

    after = pd.concat([updated, added[kept_names].set_axis([NEW] * len(added))])
    if columns.counter and columns.counter in after:  # our rows keep their running numbers
        numbers = ours.column(columns.counter).reindex(after.index, fill_value="")
        after[columns.counter] = numbers.array
    after = Deriver(ours.settings).fill(after, word_column)
    change = ours.replacing([*positions, *removed], after)
    change.columns = columns
    return change, [*clashes, *losses]


class _Version:
    """A table's rows by position, with the columns of all three versions."""

    def __init__(self, stored: Stored, columns: Columns) -> None:
        self.stored = stored
        self.columns = columns
        self.rows = with_columns(stored.rows(), columns.names)
        if columns.counter:  # running numbers say nothing of a word
            self.rows[columns.counter] = ""
        self.labels = stored.keys
        repeated = self.labels[stored.key_index.repeats | (self.labels == "")]
        if len(repeated):  # the second row of a word is paired with the second
            numbers = repeated.groupby(repeated).cumcount().astype(str)
            self.labels[repeated.index] = repeated + "\n" + numbers
        self._found: dict[_Version, pd.Series] = {}

    def find_in(self, other: "_Version") -> pd.Series:
        """Each row's position in the other version, or -1."""
        if other not in self._found:
            self._found[other] = positions_in(self.labels, other.labels)
        return self._found[other]

    def at(self, positions: pd.Series) -> pd.DataFrame:
        """A blank row for -1."""
        return self.rows.reindex(positions, fill_value="").set_axis(positions.index)

    def edited(self, base: "_Version") -> pd.DataFrame:
        """Which cells differ from the base's. A column that is gone has no edits."""
        names = self.stored.columns.names
        return self.rows[names] != base.at(self.find_in(base))[names]

    def renames(self, base: "_Version") -> pd.DataFrame:
        """The `old` and `new` labels of the words that are gone, unrejected, and in a new row."""
        in_base = self.find_in(base)
        gone = base.labels.drop(in_base[in_base >= 0])
        gone = gone[~base.stored.has_rejected(gone)]
        new = self.labels[in_base < 0]
        own = [name for name in self.stored.columns.own if name in base.stored.columns.names]
        if gone.empty:  # saves comparing the cells of all new rows
            new = new[:0]
        origins = pairing.renamed(new, gone, self.rows[own], base.rows[own])
        return pd.DataFrame({"old": gone[origins].array, "new": new[origins.index].array})

    def follow(self, renames: pd.DataFrame) -> None:
        """Give renamed rows their old labels. Both sides may have made the same rename."""
        if renames.empty:
            return
        positions = positions_in(renames["new"], self.labels)
        applies = (positions >= 0) & ~is_in(renames["old"], self.labels)
        own = renames.assign(position=positions)[applies]
        own = own.drop_duplicates("old").drop_duplicates("new")
        self.labels[own["position"].to_numpy()] = own["old"].array
        self._found.clear()


def _removed_edits(base: _Version, side: _Version, other: _Version, kept: Columns) -> list[Loss]:
    """One side's edits to the entries and columns that the other removed."""
    is_removed = (side.find_in(base) >= 0) & (side.find_in(other) < 0)
    names = [name for name in side.stored.columns.editable if name != kept.counter]
    if not is_removed.any() and set(names) <= set(kept.names):
        return []
    edited = side.edited(base)
    losses = []
    for name in names:
        is_lost = edited[name] & is_removed if name in kept.names else edited[name]
        words = side.rows.loc[is_lost, kept.word_column]
        for word, cell in zip(words.tolist(), side.rows.loc[is_lost, name].tolist(), strict=True):
            losses.append(Loss(word, name, kept=None, lost=cell))
    return losses


def _merged_rows(
    was: pd.DataFrame, ours: pd.DataFrame, theirs: pd.DataFrame, columns: Columns
) -> tuple[pd.DataFrame, list[Loss]]:
    """All three have the same labels. A row with a cell that both changed merges as in a sheet."""
    merged = ours.mask(ours == was, theirs)
    editable = columns.editable
    both_changed = ((merged != theirs) & (theirs != was))[editable].any(axis="columns")
    if not both_changed.any():
        return merged, []
    as_in_a_sheet = [
        records(rows.loc[both_changed, editable].apply(tidy_cells)) for rows in (was, theirs)
    ]
    stored_rows = records(merged.loc[both_changed, editable])
    results = []
    losses = []
    for old, edited, stored in zip(*as_in_a_sheet, stored_rows, strict=True):
        result, conflicts = corrections.merged_cells(old, edited, stored, columns)
        results.append(result)
        word = result[columns.word_column]
        losses += [Loss(word, one.column, kept=one.old, lost=one.new) for one in conflicts]
    for name in editable:
        merged.loc[both_changed, name] = text_series(row[name] for row in results).array
    return merged, losses
