"""The edited rows of a sheet that came back, merged cell by cell into their entries.

`was` is a row as it was exported, `edited_row` as the editor left it, and `stored` as it is now.
"""

from collections import defaultdict, deque
from typing import NamedTuple

import pandas as pd

from vocabtool.errors import quoted
from vocabtool.files import lists
from vocabtool.interface import command
from vocabtool.vocabulary.columns import Columns
from vocabtool.vocabulary.deduplicate import Conflict, Row, united
from vocabtool.vocabulary.derive import Deriver
from vocabtool.vocabulary.intake.guard import WordGuard
from vocabtool.vocabulary.intake.incoming import FATE, KEY, Fate, cell_columns, hold, is_open
from vocabtool.vocabulary.intake.inputs import OnConflict
from vocabtool.vocabulary.series import is_in, records, text_series
from vocabtool.vocabulary.storage.change import Change, with_columns
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.words import clean, tidy

NOWHERE = -1  # the position of a word that is not an entry


class Correction(NamedTuple):
    label: int  # of its row in `incoming`
    position: int  # of its entry
    target: int  # the position of the entry that has the row's word now, or NOWHERE
    key: str  # of the row's word
    stored: Row
    result: Row


def three_way(
    was: Row, edited_row: Row, stored: Row, columns: Columns, on_conflict: OnConflict
) -> Row:
    """The stored row with the sheet's edits. Raises `Conflict` where both changed a cell."""
    result, conflicts = merged_cells(was, edited_row, stored, columns, on_conflict)
    if conflicts:
        raise conflicts[0]
    return result


def merged_cells(
    was: Row, edited_row: Row, stored: Row, columns: Columns, on_conflict: OnConflict = "hold"
) -> tuple[Row, list[Conflict]]:
    """The stored row with the edits, and the cells that both changed, which stay as stored."""
    word_column = columns.word_column
    result = dict(stored)
    conflicts = []
    for name, edited in edited_row.items():
        now = clean(stored[name]) if name == word_column else tidy(stored[name])
        if edited in (was[name], now):
            continue
        if now == was[name]:
            result[name] = edited
        elif name in columns.lists or (on_conflict == "both" and columns.takes_several(name)):
            result[name] = _with_both_changes(was[name], edited, now)
        elif on_conflict == "replace":
            result[name] = edited
        elif columns.takes_several(name) and _share_an_item(was[name], edited, now):
            result[name] = _with_both_changes(was[name], edited, now)
        else:
            conflicts.append(Conflict(name, edited, now))
    variants = lists.split_cell(result.get("variants", ""))
    if result != stored and result[word_column] in variants:  # a variant has become the word
        result["variants"] = lists.join_cell(one for one in variants if one != result[word_column])
    return result, conflicts


def _share_an_item(was: str, edited: str, now: str) -> bool:
    """Whether both sides edited the cell as a list, as from `bay` to `bay|cove` and `bay|inlet`."""
    return bool(set(lists.split_cell(was)).intersection(*map(lists.split_cell, [edited, now])))


def _with_both_changes(was: str, edited: str, now: str) -> str:
    before = set(lists.split_cell(was))
    after = lists.split_cell(edited)
    deleted = before.difference(after)
    not_deleted = [item for item in lists.split_cell(now) if item not in deleted]
    added = [item for item in after if item not in before]
    return united(lists.join_cell(not_deleted), added, written=tidy)


def find_corrections(
    vocabulary: Stored,
    incoming: pd.DataFrame,
    was: pd.DataFrame,
    exported_keys: pd.Series,
    columns: Columns,
    on_conflict: OnConflict,
) -> list[Correction]:
    """Merge each edited row with its entry, or settle its fate. `was` has those rows' labels."""
    word_column = vocabulary.word_column
    sheet = incoming.loc[was.index]
    places = _places(vocabulary, was[word_column], sheet[KEY], exported_keys)
    involved = sorted({*places["position"], *places["target"]} - {NOWHERE})
    stored_rows = records(with_columns(vocabulary.rows(involved), columns.names))
    stored = dict(zip(involved, stored_rows, strict=True))
    repeated = set(vocabulary.find(vocabulary.keys[vocabulary.key_index.repeats]))

    corrections: dict[int, Correction] = {}
    reasons = {}
    landed_before = []
    edited_rows = records(sheet[cell_columns(sheet)])
    for place, old, edited in zip(places.itertuples(), records(was), edited_rows, strict=True):
        label = place.Index
        name = quoted(old[word_column])
        if place.may_have_landed and _says_the_same(stored[place.target], edited):
            landed_before.append(label)
        elif place.position in corrections:
            reasons[label] = f"{name} was edited in two rows. Keep one."
        elif place.position == NOWHERE:
            reasons[label] = f"{name} was edited here, and removed or renamed in the vocabulary."
        elif place.position in repeated:
            fix = command("check", fix=True)
            reasons[label] = f"{name} has several rows in the vocabulary. Run {fix}."
        else:
            entry = stored[place.position]
            try:
                result = three_way(old, edited, entry, columns, on_conflict)
            except Conflict as conflict:
                reason = conflict.reason(old[word_column], "the vocabulary")
                reasons[label] = f"{reason} Both changed since the export."
                continue
            corrections[place.position] = Correction(
                label, place.position, place.target, place.key, stored=entry, result=result
            )
    incoming.loc[landed_before, FATE] = Fate.UNCHANGED
    hold(incoming, text_series(reasons.values(), list(reasons)))
    return list(corrections.values())


def _places(
    vocabulary: Stored, old_words: pd.Series, new_keys: pd.Series, exported_keys: pd.Series
) -> pd.DataFrame:
    """For each edited row, the `position`, `target` and `key` of its `Correction`."""
    old_keys = vocabulary.keys_of(old_words)
    positions = vocabulary.find(old_keys)
    targets = vocabulary.find(new_keys)
    is_gone = positions == NOWHERE
    is_taken_over = is_in(old_keys, new_keys) & (positions != targets)  # by another edited row
    is_taken_over &= ~_waits_for_a_rename(positions, targets)
    # Without its old entry, a row belongs to the one with its new word, unless that went out too.
    follows_new_word = is_gone & ~is_in(new_keys, exported_keys)
    return pd.DataFrame(
        {
            "position": positions.mask(follows_new_word, targets),
            "target": targets,
            "key": new_keys,
            "may_have_landed": (is_gone | is_taken_over) & (targets != NOWHERE),
        }
    )


def _waits_for_a_rename(positions: pd.Series, targets: pd.Series) -> pd.Series:
    """Which rows want the word of an entry that the sheet is yet to rename, as down a chain."""
    wanting = defaultdict(list)
    for position, target in zip(positions.tolist(), targets.tolist(), strict=True):
        if position != NOWHERE:
            wanting[target].append(position)
    renamed = wanting.pop(NOWHERE, [])
    for position in renamed:  # the list grows as the chain is followed
        renamed += wanting.pop(position, [])
    return positions.isin(renamed)


def _says_the_same(stored: Row, edited: Row) -> bool:
    return all(tidy(stored[name]) == cell for name, cell in edited.items())


def accept(
    vocabulary: Stored,
    incoming: pd.DataFrame,
    corrections: list[Correction],
    removed: list[int],
    columns: Columns,
    allow_rejected: bool,
) -> tuple[Change, WordGuard]:
    """The edits that can all land together, and the guard for the rows that follow them.

    It writes the fates of the corrected rows into `incoming`.

    A row that is held may take away what another relied on, so this goes on until none is.
    """
    while True:
        corrections = _without_collisions(corrections, incoming, vocabulary.word_column)
        labels = [one.label for one in corrections]
        positions = [one.position for one in corrections]
        results = [one.result for one in corrections]
        after = pd.DataFrame(
            {name: text_series(row[name] for row in results) for name in columns.names}
        ).set_axis(pd.Index(positions, int))
        edits = Change(backup=vocabulary.back_up(positions + removed), after=after, columns=columns)
        guard = WordGuard(vocabulary, edits)
        is_edited = pd.Series(incoming.index.isin(labels), incoming.index)
        guard.hold_unwelcome(incoming, is_edited, allow_rejected)
        guard.hold_clashes(incoming, after.set_axis(pd.Index(labels, int)), text_series([]))
        still_open = is_open(incoming)[labels]
        if still_open.all():
            break
        corrections = [one for one, stays in zip(corrections, still_open, strict=True) if stays]
    incoming.loc[labels, FATE] = Fate.UNCHANGED
    incoming.loc[[one.label for one in corrections if one.result != one.stored], FATE] = (
        Fate.UPDATED
    )
    edits.after = derived_anew(edits.after, edits.before, columns)
    return edits, guard


def _without_collisions(
    corrections: list[Correction], incoming: pd.DataFrame, word_column: str
) -> list[Correction]:
    """A word can be corrected to one that is free, or that another correction sets free."""
    accepted = [one for one in corrections if one.target == one.position]
    waiting_for = defaultdict(list)
    for one in corrections:
        if one.target != one.position:
            waiting_for[one.target].append(one)
    set_free = deque([NOWHERE])
    taken = set()
    while set_free:
        for one in waiting_for[set_free.popleft()]:
            if one.key not in taken:
                accepted.append(one)
                taken.add(one.key)
                set_free.append(one.position)
    refused = sorted({one.label for one in corrections} - {one.label for one in accepted})
    cause = "the word was corrected to {}, which is an entry already. Keep one row."
    hold(incoming, incoming.loc[refused, word_column].map(lambda text: cause.format(quoted(text))))
    return accepted


def derived_anew(after: pd.DataFrame, before: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """A renamed row loses its derived cells, and gets those that we can compute."""
    word_column = columns.word_column
    is_renamed = after[word_column] != before.loc[after.index, word_column]
    if not is_renamed.any():
        return after
    renamed = with_columns(after.loc[is_renamed, columns.editable], columns.names)
    if word_column == "lower":
        renamed[word_column] = Deriver(columns.settings).compute(word_column, renamed[word_column])
    return pd.concat([after[~is_renamed], Deriver(columns.settings).fill(renamed, word_column)])
