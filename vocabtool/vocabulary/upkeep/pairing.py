"""Finds the baseline's row behind each row of a sheet: by its id, or else by its word."""

from difflib import get_close_matches

import pandas as pd

from vocabtool.vocabulary.intake.incoming import EXPORT_ID, KEY, cell_columns
from vocabtool.vocabulary.series import positions_in, text_series
from vocabtool.vocabulary.storage.change import with_columns
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.vocabulary.upkeep.baseline import ADDED, REMOVED, REPEATED, Baseline

ALIKE = 0.75  # the share of their letters that a typo and its correction have in common
COMPARISONS = 100_000  # beyond so many, a sheet has been refilled and not corrected


def pair(vocabulary: Stored, incoming: pd.DataFrame, baseline: Baseline) -> pd.Series:
    """The position in the baseline, for each of the sheet's rows that has one."""
    words = baseline.rows[vocabulary.word_column]
    origins = _by_id(incoming, baseline.ids, words, vocabulary.word_column)
    was_removed = baseline.marked(REMOVED)
    lacks_id = baseline.ids.str.startswith((ADDED, REPEATED)) | was_removed
    keys = vocabulary.keys_of(words[lacks_id].drop(origins, errors="ignore"))
    if keys.empty:
        return origins
    found = positions_in(incoming[KEY].drop(origins.index), keys)
    found = found[found >= 0].drop_duplicates()
    origins = pd.concat([origins, pd.Series(keys.index[found], found.index)])

    is_added = baseline.ids.str.startswith(ADDED) & ~was_removed
    lost = keys[is_added[keys.index]].drop(origins, errors="ignore")
    new = incoming[KEY].drop(origins.index)
    corrected = _by_likeness(new[vocabulary.find(new) < 0], lost[vocabulary.find(lost) >= 0])
    names = [name for name in cell_columns(incoming) if name != vocabulary.word_column]
    corrected = _with_cells_kept(corrected, incoming[names], with_columns(baseline.rows, names))
    return pd.concat([origins, corrected]).sort_index()


def _by_id(
    incoming: pd.DataFrame, ids: pd.Series, exported_words: pd.Series, word_column: str
) -> pd.Series:
    """The exported row behind each row that has one.

    Of several rows with one id, the first that still has its word is the original. The others are
    copies that an editor has made into new rows.
    """
    origins = positions_in(incoming[EXPORT_ID], ids)
    origins = origins[origins >= 0]
    shared = origins[origins.duplicated(keep=False)]
    has_its_word = incoming.loc[shared.index, word_column] == exported_words[shared].array
    originals = shared[has_its_word].drop_duplicates()
    return origins.drop(shared.index.difference(originals.index))


def _by_likeness(new_keys: pd.Series, lost_keys: pd.Series) -> pd.Series:
    """A typed word that is gone has been corrected, if just one new word is much like it."""
    found: dict[int, int] = {}
    if len(new_keys) * len(lost_keys) <= COMPARISONS:
        candidates = new_keys.tolist()
        for position, key in zip(lost_keys.index, lost_keys.tolist(), strict=True):
            alike = get_close_matches(key, candidates, n=2, cutoff=ALIKE)
            if len(alike) == 1:
                found[position] = new_keys.index[candidates.index(alike[0])]
    origins = pd.Series(list(found), pd.Index(list(found.values()), int), dtype=int)
    return origins[~origins.index.duplicated(keep=False)]


def _with_cells_kept(origins: pd.Series, sheet: pd.DataFrame, merged: pd.DataFrame) -> pd.Series:
    """A similar word with other cells is another entry, as "DIN 913" is after "DIN 912"."""
    was = merged.loc[origins].set_axis(origins.index)
    now = sheet.loc[origins.index].fillna(was)
    is_kept = (was == "") | (now == was)
    return origins[is_kept.all(axis="columns")]


def renamed(
    new_keys: pd.Series, lost_keys: pd.Series, now: pd.DataFrame, before: pd.DataFrame
) -> pd.Series:
    """The lost row behind each new one that has just its cells, or its cells and a like word."""
    new_cells = _telling_cells(now.loc[new_keys.index])
    lost_cells = _telling_cells(before.loc[lost_keys.index])
    found = positions_in(new_cells, lost_cells)
    found = found[found >= 0]
    origins = pd.Series(lost_cells.index[found], found.index)
    alike = _by_likeness(new_keys.drop(origins.index), lost_keys.drop(origins))
    return pd.concat([origins, _with_cells_kept(alike, now, before)])


def _telling_cells(rows: pd.DataFrame) -> pd.Series:
    """Each row's cells as one text, for the rows that have some and that no other is like."""
    joined = text_series([""] * len(rows), rows.index)
    for _, cells in rows.items():
        joined += cells + "\t"
    return joined[(joined.str.strip() != "") & ~joined.duplicated(keep=False)]
