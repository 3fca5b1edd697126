"""Takes back an edited export: the sheet and the vocabulary are each compared with a baseline.

Edited rows go through `corrections`, and new ones through the six steps.
"""

import pandas as pd

from vocabtool.errors import VocabtoolError, counted, listed, quoted
from vocabtool.files import headers
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.tables import Table
from vocabtool.interface import command, option
from vocabtool.vocabulary import extension
from vocabtool.vocabulary.columns import ROW_ID
from vocabtool.vocabulary.deduplicate import conflict_notes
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
from vocabtool.vocabulary.series import clean_words, is_in, text_series, word_keys
from vocabtool.vocabulary.storage.change import Change, differ, with_columns
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.vocabulary.upkeep import corrections
from vocabtool.vocabulary.upkeep.baseline import ADDED, REMOVED, REPEATED, Baseline, as_read
from vocabtool.vocabulary.upkeep.pairing import pair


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
    paired = pair(vocabulary, incoming, baseline)
    _note_lost_columns(vocabulary, list(baseline.rows), names, options, notes)
    revisions = baseline.revisions(incoming[names], paired)
    in_doubt = revisions.in_doubt[:0] if options.on_conflict == "replace" else revisions.in_doubt
    _hold_doubted(incoming, paired[paired.isin(in_doubt)], baseline.rows[word_column])
    was_removed = baseline.marked(REMOVED)
    restored = paired[was_removed[paired].to_numpy()]  # they come in as new rows do
    origins = paired.drop(restored.index)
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

    has_own_entry = ~was_removed & ~baseline.ids.str.startswith(REPEATED)
    lost = went_out[has_own_entry].drop(paired, errors="ignore")
    spared = _missing(vocabulary, lost[lost.index.isin(in_doubt)], incoming[KEY])
    _note_spared(spared[word_column], notes)
    missing = _missing(vocabulary, lost.drop(in_doubt, errors="ignore"), incoming[KEY])
    removed = _to_remove(vocabulary, missing, remove_missing, notes)

    edited = was[is_open(incoming)[was.index]]
    found = corrections.find_corrections(
        vocabulary, incoming, edited, exported_keys, columns, options.on_conflict
    )
    edits, guard = corrections.accept(
        vocabulary, incoming, found, removed, columns, options.allow_rejected
    )
    guard.restored = restored.index
    new = admit(incoming, guard, options.allow_rejected, notes)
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

    # Remember the sheet as it is, but for the rows that are held.
    row_ids = baseline.ids[paired].set_axis(paired.index)
    landed = edited.index.union(restored.index)
    landed = landed[incoming.loc[landed, FATE] != Fate.HELD]
    typed_ids = _typed_ids(vocabulary, incoming.drop(paired.index), baseline)
    landed_ids = pd.concat([row_ids[landed], typed_ids])
    gone = lost.index[is_in(exported_keys[lost.index], vocabulary.keys[removed])]
    baseline.remember(
        change, landed_ids, as_typed.loc[landed_ids.index], removed=gone, in_doubt=in_doubt
    )
    revised = landed[paired[landed].isin(revisions.positions)]
    revised = revised[incoming.loc[revised, FATE] != Fate.UNCHANGED]
    _note_revised(file, baseline.rows.loc[paired[revised], word_column], notes)
    if len(landed) and not len(change):
        notes.append(
            f"The edits to {listed(incoming.loc[landed, word_column])} are in the vocabulary "
            "already, so this merge is not on record. To take them back, edit a new export."
        )

    notes += conflict_notes(incoming, options.on_conflict)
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
        "Corrections need an export to ODS or XLSX. To add its words as they are, "
        f"beside the old ones, run: {command('extend', vocabulary.place, file)}"
    )


def _hold_doubted(incoming: pd.DataFrame, origins: pd.Series, merged_words: pd.Series) -> None:
    reasons = [
        f"this takes back an edit to {quoted(word)} that was merged under the file's name, and the "
        "sheet may be a colleague's copy. If it is, merge it under another name. "
        f"If not, use {option('on_conflict', 'replace')}."
        for word in merged_words[origins].tolist()
    ]
    hold(incoming, text_series(reasons, origins.index))


def _note_lost_columns(
    vocabulary: Stored,
    exported: list[str],
    in_sheet: list[str],
    options: Importing,
    notes: list[str],
) -> None:
    lost = [name for name in vocabulary.columns.own if name in exported and name not in in_sheet]
    lost = [name for name in lost if not headers.named(name, options.ignore)]
    if lost:
        columns = "column" if len(lost) == 1 else "columns"
        notes.append(
            f"The sheet has lost the {columns} {listed(lost)}. Those cells stay as they are."
        )


def _note_spared(words: pd.Series, notes: list[str]) -> None:
    if len(words):
        notes.append(
            "Missing from the sheet, but kept, since it may be a colleague's copy: "
            f"{listed(words)}. If it is not, use {option('remove_missing', True)} with "
            f"{option('on_conflict', 'replace')}."
        )


def _note_revised(file: str, words: pd.Series, notes: list[str]) -> None:
    """Nothing tells an editor's second thoughts from a colleague's work on the same cells."""
    if len(words):
        notes.append(
            f"This revises what was merged from {file} before: {listed(words)}. "
            "If it is another editor's copy, undo this, and merge it under another name."
        )


def _typed_ids(vocabulary: Stored, typed: pd.DataFrame, baseline: Baseline) -> pd.Series:
    """Ids for the rows that are new in the sheet, and that have an entry after this merge."""
    typed = typed[typed[FATE] != Fate.HELD].drop_duplicates(KEY)
    words = typed[vocabulary.word_column]
    added = baseline.new_ids(ADDED, words[typed[FATE] == Fate.ADDED])
    is_repeated = (typed[FATE] != Fate.ADDED) & (vocabulary.find(typed[KEY]) >= 0)
    return pd.concat([added, baseline.new_ids(REPEATED, words[is_repeated])])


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
