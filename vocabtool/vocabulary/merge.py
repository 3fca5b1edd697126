"""Takes back an edited export, cell by cell: the sheet and the vocabulary are each compared with what was exported."""

from typing import NamedTuple

import numpy as np

from vocabtool.errors import VocabtoolError, counted, listed, quoted
from vocabtool.files import lists
from vocabtool.files.formats.sheets import Sheet
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Bools, Strings
from vocabtool.vocabulary import extend
from vocabtool.vocabulary.admit import Known, admit, hold_bad_flags
from vocabtool.vocabulary.change import (
    Change,
    Edits,
    Row,
    Rows,
    as_dicts,
    differ,
    from_dicts,
    picked,
    shaped,
)
from vocabtool.vocabulary.columns import ROW_ID
from vocabtool.vocabulary.contents import Contents
from vocabtool.vocabulary.deduplicate import Conflict, united
from vocabtool.vocabulary.derive import derived_names, generators
from vocabtool.vocabulary.export import Exported, hidden_sheet
from vocabtool.vocabulary.incoming import Fate, Incoming
from vocabtool.vocabulary.reports import MergeReport
from vocabtool.vocabulary.sources import Importing
from vocabtool.words import clean, cleaned, keys, tidied, tidy


class Merged(NamedTuple):
    row: int  # in the sheet
    target: int  # the entry that has its word now, or -1
    stored: Row
    result: Row


def plan(
    contents: Contents,
    incoming: Incoming,
    exported: Exported,
    options: Importing,
    remove_missing: bool,
) -> tuple[Change, MergeReport, list[Sheet]]:
    """The sheets are the held rows, as an export of their own."""
    if ROW_ID not in incoming.aside:
        raise VocabtoolError(
            f"{exported.table.file}: the column {quoted(ROW_ID)} is gone, so edits cannot be told from new rows. "
            "Restore it, or add the new words alone with vocabtool extend and --sheet."
        )
    old = _normal(
        shaped(exported.rows, {contents.word: None, **exported.rows, **incoming.rows}),
        contents.word,
    )
    origins, sheet_wins, edits = (
        _origins(incoming, exported, old[contents.word]),
        options.on_conflict == "replace",
        Edits(),
    )
    incoming.fates[~_edited_rows(incoming, old, origins) & incoming.open & (origins >= 0)] = (
        Fate.UNCHANGED
    )
    hold_bad_flags(incoming)
    missing = _missing(contents, incoming, old, origins, remove_missing, edits)
    at = np.flatnonzero(incoming.open & (origins >= 0))
    merged = _merge_rows(
        contents, incoming, at, picked(old, origins[at]), old[contents.word], sheet_wins
    )
    known = _accept(contents, incoming, merged, edits, options.allow_rejected)
    admitted = admit(incoming, known, options.allow_rejected)
    change = extend.plan(contents, incoming, admitted, replace_conflicts=sheet_wins, edits=edits)
    removed = cleaned(arrays.pick(contents.words, np.array(edits.removed, np.int64))).to_pylist()
    change.reject = [*change.reject, *removed]
    report = MergeReport(**incoming.counts(), missing=missing, removed=len(removed))
    held = origins[sorted(incoming.reasons)]
    ids = arrays.choose(
        held >= 0, arrays.pick(incoming.aside[ROW_ID], incoming.fates == Fate.HELD), ""
    )
    sheet = Sheet("held", incoming.held_sheet(report.held_rows).table.append_column(ROW_ID, ids))
    return (
        change,
        report,
        [
            sheet,
            hidden_sheet(
                contents, arrays.pick(ids, held >= 0), picked(exported.rows, held[held >= 0])
            ),
        ],
    )


def _normal(rows: Rows, word: str) -> Rows:
    """As they would be read from a sheet."""
    return {name: cleaned(cells) if name == word else tidied(cells) for name, cells in rows.items()}


def _origins(incoming: Incoming, exported: Exported, old_words: Strings) -> I64:
    """Each row's place in the export, or -1. Of rows with one id, the one with its word is the original."""
    origins = arrays.index_in(incoming.aside[ROW_ID], exported.ids)
    shared = np.flatnonzero((origins >= 0) & (np.bincount(origins + 1)[origins + 1] > 1))
    same = shared[
        arrays.equal(arrays.pick(incoming.words, shared), arrays.pick(old_words, origins[shared]))
    ]
    originals = same[np.unique(origins[same], return_index=True)[1]]
    origins[np.setdiff1d(shared, originals)] = -1
    return origins


def _edited_rows(incoming: Incoming, old: Rows, origins: I64) -> Bools:
    at, edited = np.flatnonzero(origins >= 0), np.zeros(len(origins), bool)
    old = picked(old, origins[at])
    for name, cells in incoming.rows.items():
        # A column that one of several sheets lacks has not been cleared.
        lacks = np.array([name not in columns for columns in incoming.present])[
            incoming.table_of_row[at]
        ]
        incoming.rows[name] = arrays.replace(cells, at[lacks], arrays.pick(old[name], lacks))
        edited[at] |= ~arrays.equal(arrays.pick(incoming.rows[name], at), old[name])
    if "lower" in incoming.aside and "lower" in old:
        typed = keys(arrays.pick(incoming.aside["lower"], at))
        stray = arrays.filled(typed) & ~arrays.equal(typed, keys(old["lower"]))
        for row in at[
            stray & arrays.equal(arrays.pick(incoming.words, at), old[incoming.word])
        ].tolist():
            incoming.hold(
                row,
                f'"lower" was edited, but it is computed. To correct {incoming.quote(row)}, edit "word".',
            )
    return edited


def _merge_rows(
    contents: Contents,
    incoming: Incoming,
    at: I64,
    old: Rows,
    exported_words: Strings,
    sheet_wins: bool,
) -> dict[int, Merged]:
    """The edited rows, by their entries' positions."""
    word, new_keys = contents.word, arrays.pick(incoming.identities, at)
    old_keys = contents.settings.identities(old[word])
    positions, targets = contents.find(old_keys), contents.find(new_keys)
    # The old word is gone or another row has taken it: this correction may have landed before.
    is_vacated = (positions < 0) | arrays.among(old_keys, new_keys) & (positions != targets)
    is_other_entry = arrays.among(new_keys, contents.settings.identities(exported_words))
    distinct = np.setdiff1d(np.r_[positions, targets], -1)
    stored = dict(
        zip(
            distinct.tolist(),
            as_dicts(shaped(contents.rows(distinct), incoming.columns)),
            strict=True,
        )
    )
    repeated = set(contents.find(arrays.pick(contents.identities, contents.repeats)).tolist())
    merged: dict[int, Merged] = {}
    for index, (was, sheet) in enumerate(
        zip(as_dicts(old), as_dicts(picked(incoming.rows, at)), strict=True)
    ):
        row, target = int(at[index]), int(targets[index])
        position = (
            target if positions[index] < 0 and not is_other_entry[index] else int(positions[index])
        )
        if (
            is_vacated[index]
            and target >= 0
            and all(tidy(stored[target][name]) == sheet[name] for name in sheet)
        ):
            incoming.fates[row] = Fate.UNCHANGED
        elif position < 0 or position in merged:
            incoming.hold(
                row,
                f"{quoted(was[word])} was edited here, and removed or renamed in the vocabulary.",
            )
        elif position in repeated:
            incoming.hold(
                row,
                f"{quoted(was[word])} has several rows in the vocabulary. Run vocabtool check --fix.",
            )
        else:
            try:
                result = _three_way(was, sheet, stored[position], contents, sheet_wins)
                merged[position] = Merged(row, target, stored[position], result)
            except Conflict as conflict:
                incoming.hold(
                    row,
                    conflict.reason(was[word], "the vocabulary")
                    + " Both changed since the export.",
                )
    return merged


def _accept(
    contents: Contents,
    incoming: Incoming,
    merged: dict[int, Merged],
    edits: Edits,
    allow_rejected: bool,
) -> Known:
    """Put into `edits` the rows that can all land together. One that is held may take away what another relied on."""
    while True:
        merged = _without_collisions(merged, incoming)
        edits.rows = {position: one.result for position, one in merged.items()}
        known, at = Known(contents, edits), np.array([one.row for one in merged.values()], np.int64)
        known.hold_unwelcome(incoming, np.isin(np.arange(len(incoming.fates)), at), allow_rejected)
        known.hold_clashes(
            incoming,
            from_dicts([*edits.rows.values()], [contents.word, "misreadings"]),
            at,
            arrays.strings([]),
        )
        if incoming.open[at].all():
            break
        merged = {
            position: one
            for position, one in merged.items()
            if incoming.fates[one.row] == Fate.OPEN
        }
    for one in merged.values():
        incoming.fates[one.row] = Fate.UNCHANGED if one.result == one.stored else Fate.UPDATED
    _derive_anew(
        contents,
        [
            one.result
            for one in merged.values()
            if one.result[contents.word] != one.stored[contents.word]
        ],
    )
    return known


def _three_way(was: Row, sheet: Row, stored: Row, contents: Contents, sheet_wins: bool) -> Row:
    result = dict(stored)
    for name, edited in sheet.items():
        now = (clean if name == contents.word else tidy)(stored[name])
        if edited in (was[name], now):
            continue
        if now != was[name] and name in contents.lists:
            before, after = lists.split_cell(was[name]), lists.split_cell(edited)
            left = lists.join_cell(
                item for item in lists.split_cell(now) if item in after or item not in before
            )
            edited = united(left, [item for item in after if item not in before])
        elif now != was[name] and not sheet_wins:
            raise Conflict(name, edited, now)
        result[name] = edited
    if result[contents.word] in lists.split_cell(result.get("variants", "")) and result != stored:
        result["variants"] = lists.join_cell(
            v for v in lists.split_cell(result["variants"]) if v != result[contents.word]
        )
    return result


def _without_collisions(merged: dict[int, Merged], incoming: Incoming) -> dict[int, Merged]:
    """A word can be corrected to one that is free, or that another correction sets free."""
    accepted = {position: edit for position, edit in merged.items() if edit.target == position}
    waiting = [position for position in merged if position not in accepted]
    free, taken = {-1}, set()
    while ready := [position for position in waiting if merged[position].target in free]:
        for position in ready:
            identity = incoming.identities[merged[position].row].as_py()
            if identity not in taken:
                accepted[position] = merged[position]
                free.add(position)
                taken.add(identity)
        waiting = sorted(set(waiting) - set(ready))
    for position in merged.keys() - accepted.keys():
        row = merged[position].row
        incoming.hold(
            row,
            f"the word was corrected to {incoming.quote(row)}, which is an entry already. Keep one row.",
        )
    return accepted


def _derive_anew(contents: Contents, renamed: list[Row]) -> None:
    words = arrays.strings(row[contents.word] for row in renamed)
    computed = {
        name: generate(words, keys(words)).to_pylist()
        for name, generate in generators(contents.settings).items()
    }
    for number, row in enumerate(renamed):
        for name in row.keys() & set(derived_names(contents.settings)):
            row[name] = computed[name][number] if name in computed else ""


def _missing(
    contents: Contents, incoming: Incoming, old: Rows, origins: I64, remove: bool, edits: Edits
) -> list[str]:
    """The exported words that are still entries, and that the sheet has lost."""
    lost = picked(old, np.delete(np.arange(len(old[contents.word])), origins[origins >= 0]))
    identities = contents.settings.identities(lost[contents.word])
    positions = contents.find(identities)
    at = np.flatnonzero((positions >= 0) & ~arrays.among(identities, incoming.identities))
    positions, first = np.unique(positions[at], return_index=True)
    lost = picked(lost, at[first])
    words = lost[contents.word].to_pylist()
    if words and not remove:
        incoming.notes.append(
            f"{counted(len(words), 'exported row is', 'exported rows are')} missing from the sheet: {listed(words)}. "
            "To remove them from the vocabulary too, use --remove-missing."
        )
    elif words:
        own = [
            name
            for name in contents.columns
            if name == contents.word or name not in derived_names(contents.settings)
        ]
        changed = differ(
            _normal(shaped(contents.rows(positions), own), contents.word), shaped(lost, own)
        )
        edits.removed = positions[~changed].tolist()
        if changed.any():
            kept = arrays.pick(lost[contents.word], changed).to_pylist()
            incoming.notes.append(
                f"Missing from the sheet, but kept, since they changed after the export: {listed(kept)}."
            )
    return words
