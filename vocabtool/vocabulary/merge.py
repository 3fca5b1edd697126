"""Takes back an edited export, cell by cell: the sheet and the vocabulary are each compared with what was exported."""

import numpy as np

from vocabtool.base import arrays
from vocabtool.base.arrays import I64, Bools
from vocabtool.base.errors import VocabtoolError, counted, listed, quoted
from vocabtool.files import lists
from vocabtool.vocabulary import extend
from vocabtool.vocabulary.admit import admit
from vocabtool.vocabulary.change import Change, Rows, as_dicts, differ, picked, shaped
from vocabtool.vocabulary.contents import Contents
from vocabtool.vocabulary.deduplicate import Conflict, Row, united
from vocabtool.vocabulary.derive import derived_names, generators
from vocabtool.vocabulary.export import Exported
from vocabtool.vocabulary.incoming import ROW_ID, Fate, Incoming
from vocabtool.vocabulary.reports import MergeReport
from vocabtool.vocabulary.sources import Importing
from vocabtool.words import clean, cleaned, keys, tidied, tidy


def plan(
    contents: Contents, incoming: Incoming, exported: Exported, options: Importing, remove_missing: bool
) -> tuple[Change, MergeReport]:
    if ROW_ID not in incoming.aside:
        raise VocabtoolError(
            f"{exported.table.file}: the column {quoted(ROW_ID)} is gone, so edits cannot be told from new rows. "
            "Restore it, or add the new words alone with vocabtool extend and --sheet."
        )
    old = _normal(shaped(exported.rows, {contents.word: None, **exported.rows, **incoming.rows}), contents.word)
    origins = _origins(incoming, exported, old[contents.word])
    edited = _edited_rows(incoming, old, origins)
    incoming.fates[incoming.open & (origins >= 0) & ~edited] = Fate.UNCHANGED
    admitted = admit(incoming, contents, options.allow_rejected)
    at = np.flatnonzero(incoming.open & edited)
    edits = _merge_rows(contents, incoming, at, picked(old, origins[at]), options.on_conflict == "replace")
    missing = _missing(contents, incoming, old, origins, remove_missing, edits)
    change = extend.plan(contents, incoming, admitted, replace_conflicts=options.on_conflict == "replace", edits=edits)
    change.reject = [
        *change.reject,
        *cleaned(arrays.pick(contents.words, np.array(edits.removed, np.int64))).to_pylist(),
    ]
    return change, MergeReport(**incoming.counts(), missing=missing, removed=len(edits.removed))


def _normal(rows: Rows, word: str) -> Rows:
    """As they would be read from a sheet."""
    return {name: cleaned(cells) if name == word else tidied(cells) for name, cells in rows.items()}


def _origins(incoming: Incoming, exported: Exported, old_words: arrays.Strings) -> I64:
    """Each row's place in the export, or -1. Of rows with one id, the one with its word is the original."""
    origins = arrays.index_in(incoming.aside[ROW_ID], exported.ids)
    shared = np.flatnonzero((origins >= 0) & (np.bincount(origins + 1)[origins + 1] > 1))
    same = shared[arrays.equal(arrays.pick(incoming.words, shared), arrays.pick(old_words, origins[shared]))]
    originals = same[np.unique(origins[same], return_index=True)[1]]
    origins[np.setdiff1d(shared, originals)] = -1
    return origins


def _edited_rows(incoming: Incoming, old: Rows, origins: I64) -> Bools:
    at, edited = np.flatnonzero(origins >= 0), np.zeros(len(origins), bool)
    old = picked(old, origins[at])
    for name, cells in picked(incoming.rows, at).items():
        is_there = np.array([name in columns for columns in incoming.present])[incoming.table_of_row[at]]
        edited[at] |= is_there & ~arrays.equal(cells, old[name])
    if "lower" in incoming.aside and "lower" in old:
        typed = keys(arrays.pick(incoming.aside["lower"], at))
        stray = arrays.filled(typed) & ~arrays.equal(typed, keys(old["lower"]))
        for row in at[stray & arrays.equal(arrays.pick(incoming.words, at), old[incoming.word])].tolist():
            incoming.hold(
                row, f'"lower" was edited, but it is computed. To correct {incoming.quote(row)}, edit "word".'
            )
    return edited


def _merge_rows(contents: Contents, incoming: Incoming, at: I64, old: Rows, sheet_wins: bool) -> extend.Edits:
    word, targets = contents.word, contents.find(arrays.pick(incoming.identities, at))
    positions = contents.find(contents.settings.identities(old[word]))
    positions = np.where(positions >= 0, positions, targets)  # the same correction may have landed before
    for row in at[positions < 0].tolist():
        incoming.hold(row, f"{incoming.quote(row)} was edited here, and removed or renamed in the vocabulary.")
    found = positions >= 0
    at, old, positions, targets = at[found], picked(old, found), positions[found], targets[found]
    distinct = np.unique(positions)
    stored = dict(zip(distinct.tolist(), as_dicts(shaped(contents.rows(distinct), incoming.columns)), strict=True))
    repeated = set(contents.find(arrays.pick(contents.identities, contents.repeats)).tolist())
    merged: dict[int, tuple[int, int, Row]] = {}  # by position: the sheet's row, the entry with its word, the result
    for row, position, target, was, sheet in zip(
        at.tolist(),
        positions.tolist(),
        targets.tolist(),
        as_dicts(old),
        as_dicts(picked(incoming.rows, at)),
        strict=True,
    ):
        sheet = {name: sheet[name] for name in incoming.present[incoming.table_of_row[row]]}
        if position in merged or position in repeated:
            incoming.hold(row, f"{quoted(was[word])} has several rows. Run vocabtool check --fix, or keep one.")
            continue
        try:
            merged[position] = row, target, _three_way(was, sheet, stored[position], contents, sheet_wins)
        except Conflict as conflict:
            incoming.hold(row, conflict.reason(was[word], "the vocabulary") + " Both changed since the export.")
    edits = extend.Edits()
    for position, (row, _, result) in _without_collisions(merged, incoming).items():
        incoming.fates[row] = Fate.UNCHANGED if result == stored[position] else Fate.UPDATED
        edits.rows[position] = result
    _derive_anew(contents, [row for position, row in edits.rows.items() if row[word] != stored[position][word]])
    return edits


def _three_way(was: Row, sheet: Row, stored: Row, contents: Contents, sheet_wins: bool) -> Row:
    result = dict(stored)
    for name, edited in sheet.items():
        now = (clean if name == contents.word else tidy)(stored[name])
        if edited in (was[name], now):
            continue
        if now != was[name] and name in contents.lists:
            before, after = lists.split_cell(was[name]), lists.split_cell(edited)
            left = lists.join_cell(item for item in lists.split_cell(now) if item in after or item not in before)
            edited = united(left, [item for item in after if item not in before])
        elif now != was[name] and not sheet_wins:
            raise Conflict(name, edited, now)
        result[name] = edited
    if result[contents.word] in lists.split_cell(result.get("variants", "")) and result != stored:
        result["variants"] = lists.join_cell(
            v for v in lists.split_cell(result["variants"]) if v != result[contents.word]
        )
    return result


def _without_collisions(merged: dict[int, tuple[int, int, Row]], incoming: Incoming) -> dict[int, tuple[int, int, Row]]:
    """A word can be corrected to one that is free, or that another correction sets free."""
    accepted = {position: edit for position, edit in merged.items() if edit[1] == position}
    waiting = [position for position in merged if position not in accepted]
    free, taken = {-1}, set()
    while ready := [position for position in waiting if merged[position][1] in free]:
        for position in ready:
            identity = incoming.identities[merged[position][0]].as_py()
            if identity not in taken:
                accepted[position] = merged[position]
                free.add(position)
                taken.add(identity)
        waiting = sorted(set(waiting) - set(ready))
    for position in merged.keys() - accepted.keys():
        row = merged[position][0]
        incoming.hold(row, f"the word was corrected to {incoming.quote(row)}, which is an entry already. Keep one row.")
    return accepted


def _derive_anew(contents: Contents, renamed: list[Row]) -> None:
    words = arrays.strings(row[contents.word] for row in renamed)
    computed = {
        name: generate(words, keys(words)).to_pylist() for name, generate in generators(contents.settings).items()
    }
    for number, row in enumerate(renamed):
        for name in row.keys() & set(derived_names(contents.settings)):
            row[name] = computed[name][number] if name in computed else ""


def _missing(
    contents: Contents, incoming: Incoming, old: Rows, origins: I64, remove: bool, edits: extend.Edits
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
            name for name in contents.columns if name == contents.word or name not in derived_names(contents.settings)
        ]
        changed = differ(_normal(shaped(contents.rows(positions), own), contents.word), shaped(lost, own))
        edits.removed = positions[~changed].tolist()
        if changed.any():
            kept = arrays.pick(lost[contents.word], changed).to_pylist()
            incoming.notes.append(
                f"Missing from the sheet, but kept, since they changed after the export: {listed(kept)}."
            )
    return words
