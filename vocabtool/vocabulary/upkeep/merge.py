"""Takes back an edited export: the sheet and the vocabulary are each compared with a baseline.

Edited rows go through `corrections`, and new ones through the six steps.
"""

import pandas as pd

from vocabtool.errors import VocabtoolError, counted, listed, quoted
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.tables import Table
from vocabtool.interface import command, option
from vocabtool.vocabulary import extension
from vocabtool.vocabulary.columns import ROW_ID
from vocabtool.vocabulary.intake.admit import admit, hold_bad_flags
from vocabtool.vocabulary.intake.exported import Exported, hidden_sheet
from vocabtool.vocabulary.intake.gather import gather
from vocabtool.vocabulary.intake.incoming import (
    EXPORT_ID,
    EXPORT_LOWER,
    FATE,
    KEY,
    Fate,
    account,
    cell_columns,
    held_sheet,
    hold,
    is_open,
)
from vocabtool.vocabulary.intake.inputs import Importing
from vocabtool.vocabulary.reports import MergeReport
from vocabtool.vocabulary.series import clean_words, is_in, positions_in, word_keys
from vocabtool.vocabulary.storage.change import Change, differ, with_columns
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.vocabulary.upkeep import corrections
from vocabtool.vocabulary.upkeep.baseline import TYPED, Baseline, as_read


def plan(
    vocabulary: Stored, file: str, tables: list[Table], options: Importing, remove_missing: bool
) -> tuple[Change, MergeReport, list[Sheet]]:
    """Returns the change, its report, and the held rows as an export of their own."""
    word_column = vocabulary.word_column
    exported = _require_export(vocabulary, file, tables)
    notes: list[str] = []
    visible = [table for table in tables if table is not exported.table]
    incoming, columns = gather([visible], vocabulary, options, notes)
    if EXPORT_ID not in incoming:
        raise VocabtoolError(
            f"{file}: the column {quoted(ROW_ID)} is gone, so edits cannot be told from new rows. "
            "Restore it, or add the new words alone with "
            f"{command('extend')} and {option('sheet')}."
        )

    # Pair the sheet's rows with the exported ones.
    names = cell_columns(incoming)
    baseline = Baseline(vocabulary, file, exported)
    origins = _paired(vocabulary, incoming, baseline)
    if baseline.is_of_another_copy(incoming[names], origins):
        baseline.forget_merges()
        origins = _paired(vocabulary, incoming, baseline)
        notes.append(
            f"{file} has none of the edits that were merged under its name, so it counts as a "
            "colleague's copy, and those edits stay. To take them back, edit a new export."
        )
    went_out = with_columns(baseline.rows, list(dict.fromkeys([*baseline.rows, *names])))
    exported_keys = vocabulary.keys_of(went_out[word_column])
    was = went_out.loc[origins].set_axis(origins.index)
    # A column that one of several sheets lacks has not been cleared.
    incoming = incoming.fillna(was[names]).fillna(dict.fromkeys(names, ""))
    _hold_edited_keys(incoming, was, word_column)
    is_edited = differ(incoming.loc[was.index, names], was[names])
    incoming.loc[was.index[~is_edited & is_open(incoming)[was.index]], FATE] = Fate.UNCHANGED
    hold_bad_flags(incoming)
    as_typed = incoming[names].copy()
    if EXPORT_LOWER in incoming:
        as_typed["lower"] = incoming[EXPORT_LOWER].fillna("")

    missing = _missing(vocabulary, went_out.drop(origins), incoming[KEY])
    removed = _to_remove(vocabulary, missing, remove_missing, notes)

    edited = was[is_open(incoming)[was.index]]
    found = corrections.find_corrections(
        vocabulary, incoming, edited, exported_keys, columns, options.on_conflict
    )
    edits, guard = corrections.accept(
        vocabulary, incoming, found, removed, columns, options.allow_rejected
    )
    new = admit(incoming, guard, options.allow_rejected)
    change = extension.run_steps(
        vocabulary,
        incoming,
        new,
        columns,
        on_conflict=options.on_conflict,
        notes=notes,
        edits=edits,
    )
    change.reject += clean_words(vocabulary.words[removed]).tolist()

    row_ids = baseline.ids[origins].set_axis(origins.index)
    landed = edited.index[incoming.loc[edited.index, FATE] != Fate.HELD]
    added = as_typed.loc[incoming[FATE] == Fate.ADDED, word_column]
    landed_ids = pd.concat([row_ids[landed], TYPED + added])
    baseline.remember(change, landed_ids, as_typed.loc[landed_ids.index])

    report = MergeReport(
        **account(incoming, word_column),
        notes=notes,
        missing=missing[word_column].tolist(),
        removed=len(removed),
    )
    held = origins[incoming.loc[origins.index, FATE] == Fate.HELD]
    ids = row_ids[held.index]
    sheets = [
        held_sheet(incoming, word_column, ids),
        hidden_sheet(vocabulary, ids, baseline.rows.loc[held]),
    ]
    return change, report, sheets


def _require_export(vocabulary: Stored, file: str, tables: list[Table]) -> Exported:
    exported = Exported.among(tables)
    if exported is None:
        cause = "lacks the hidden sheet of an export"
    elif exported.is_named_for(vocabulary) or exported.shares_words_with(vocabulary):
        return exported
    else:
        cause = f"is an export of {exported.vocabulary_name}"
    raise VocabtoolError(
        f"{file}: it {cause}, so it cannot be merged. "
        f"Add its words with: {command('extend', vocabulary.place, file)}"
    )


def _paired(vocabulary: Stored, incoming: pd.DataFrame, baseline: Baseline) -> pd.Series:
    """The baseline's row behind each of the sheet's rows that has one."""
    words = baseline.rows[vocabulary.word_column]
    origins = _origins(incoming, baseline.ids, words, vocabulary.word_column)
    typed_words = words[baseline.ids.str.startswith(TYPED)]
    return _with_typed_rows(origins, incoming[KEY], vocabulary.keys_of(typed_words))


def _origins(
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


def _with_typed_rows(origins: pd.Series, sheet_keys: pd.Series, typed_keys: pd.Series) -> pd.Series:
    """A row that an earlier merge added has no id of its own in the sheet, and goes by its word."""
    typed = typed_keys.drop(origins, errors="ignore")
    if typed.empty:
        return origins
    found = positions_in(sheet_keys.drop(origins.index), typed)
    found = found[found >= 0].drop_duplicates()
    return pd.concat([origins, pd.Series(typed.index[found], found.index)]).sort_index()


def _hold_edited_keys(incoming: pd.DataFrame, was: pd.DataFrame, word_column: str) -> None:
    """An editor who corrects `lower` and not `word` would lose that correction."""
    if EXPORT_LOWER not in incoming or "lower" not in was:
        return
    rows = incoming.loc[was.index, [word_column, EXPORT_LOWER]]
    typed = word_keys(rows[EXPORT_LOWER])
    is_stray = (
        (typed != "") & (typed != word_keys(was["lower"])) & (rows[word_column] == was[word_column])
    )
    cause = '"lower" was edited, but it is computed. To correct {}, edit "word".'
    hold(incoming, rows.loc[is_stray, word_column].map(lambda text: cause.format(quoted(text))))


def _missing(vocabulary: Stored, unmatched: pd.DataFrame, sheet_keys: pd.Series) -> pd.DataFrame:
    """The exported rows that the sheet has lost and that are still entries, by their positions."""
    keys = vocabulary.keys_of(unmatched[vocabulary.word_column])
    positions = vocabulary.find(keys)
    is_missing = (positions >= 0) & ~positions.duplicated() & ~is_in(keys, sheet_keys)
    return unmatched[is_missing].set_axis(positions[is_missing].to_numpy()).sort_index()


def _to_remove(
    vocabulary: Stored, missing: pd.DataFrame, remove_missing: bool, notes: list[str]
) -> list[int]:
    """The positions of the missing rows that go."""
    words = missing[vocabulary.word_column]
    if missing.empty:
        return []
    if not remove_missing:
        how_many = counted(len(words), "exported row is", "exported rows are")
        notes.append(
            f"{how_many} missing from the sheet: {listed(words)}. "
            f"To remove them from the vocabulary too, use {option('remove_missing', True)}."
        )
        return []
    editable = vocabulary.columns.editable
    now = as_read(vocabulary.rows(missing.index)[editable], vocabulary.word_column)
    has_changed = differ(now, with_columns(missing, editable))
    if has_changed.any():
        notes.append(
            "Missing from the sheet, but kept, since they changed after the export: "
            f"{listed(words[has_changed])}."
        )
    return missing.index[~has_changed].tolist()
