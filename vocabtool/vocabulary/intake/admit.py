"""Holds the rows that this vocabulary must not get, and follows a review sheet's decisions."""

import pandas as pd

from vocabtool.errors import quoted
from vocabtool.files import lists
from vocabtool.interface import command
from vocabtool.vocabulary.columns import DECISIONS, LISTED_UNDER, NEAREST, bad_flags
from vocabtool.vocabulary.intake.guard import WordGuard
from vocabtool.vocabulary.intake.incoming import (
    CHOICE,
    CHOSEN_ENTRY,
    FATE,
    KEY,
    REASON,
    Fate,
    cell_columns,
    hold,
    is_open,
)
from vocabtool.vocabulary.series import positions_in, text_series, word_keys
from vocabtool.vocabulary.storage.change import FILE, with_columns
from vocabtool.vocabulary.storage.stored import Stored


def admit(
    incoming: pd.DataFrame, guard: WordGuard, allow_rejected: bool, notes: list[str]
) -> pd.DataFrame:
    """Settle the fate of the rows that do not go in, and return those that do.

    A word that is to be a form or a misreading comes back as a row for its entry. Such rows come
    last, since their entry may be among the others.
    """
    vocabulary = guard.vocabulary
    rows = incoming[[*cell_columns(incoming), KEY, FILE]]
    if vocabulary.settings.key_column:
        return rows[is_open(incoming)]
    decisions = _decisions(incoming, vocabulary.word_column)
    to_add = decisions == "add"
    hold_bad_flags(incoming)
    if "forms" in vocabulary.settings.derived:
        reason = 'a function computes the column "forms". Choose another decision.'
        hold(incoming, pd.Series(reason, incoming.index[decisions == "form"]))
    guard.hold_unwelcome(incoming, to_add | (decisions == "form"), allow_rejected)
    if (decisions == "reject").any():
        _reject(incoming, decisions == "reject", guard)
    guard.hold_clashes(incoming, rows[to_add], rows[KEY][to_add & is_open(incoming)])
    added = rows[to_add & is_open(incoming)]

    to_list = rows[decisions.isin(LISTED_UNDER) & is_open(incoming)]
    if not to_list.empty:
        for_entries = _rows_for_entries(
            incoming, to_list, decisions[to_list.index], added, vocabulary
        )
        guard.hold_clashes(incoming, for_entries, added[KEY])
        for_entries = for_entries[is_open(incoming)[for_entries.index]]
        added = pd.concat([with_columns(added, list(for_entries)), for_entries])
    return guard.without_unwelcome_forms(added, allow_rejected, notes)


def hold_bad_flags(incoming: pd.DataFrame) -> None:
    if "shorten" in incoming:
        flags = bad_flags(incoming.loc[is_open(incoming), "shorten"])
        way_out = "Write keep or drop, or leave it blank."
        hold(incoming, flags.map(lambda flag: f"shorten is {quoted(flag)}. {way_out}"))


def _decisions(incoming: pd.DataFrame, word_column: str) -> pd.Series:
    """One of `DECISIONS` for each row that stays open."""
    if CHOICE not in incoming:
        return pd.Series("add", incoming.index)
    decisions = word_keys(incoming[CHOICE])
    incoming.loc[decisions == "", [FATE, REASON]] = [Fate.UNDECIDED, ""]
    unknown = decisions[is_open(incoming) & ~decisions.isin(DECISIONS)]
    way_out = "Choose add, reject, misreading or form."
    hold(incoming, unknown.map(lambda text: f"the decision is {quoted(text)}. {way_out}"))

    decided = incoming[is_open(incoming)]
    distinct = decisions[decided.index].groupby(decided[KEY]).transform("nunique")
    torn = decided.loc[distinct > 1, word_column]
    cause = "has different decisions in several rows. Keep one."
    hold(incoming, torn.map(lambda text: f"{quoted(text)} {cause}"))
    return decisions


def _reject(incoming: pd.DataFrame, to_reject: pd.Series, guard: WordGuard) -> None:
    vocabulary = guard.vocabulary
    rows = incoming[to_reject & is_open(incoming)]
    is_form = (guard.entries_with_form(rows[KEY]) != "") & ~vocabulary.has_rejected(rows[KEY])
    is_present = (vocabulary.find(rows[KEY]) >= 0) | is_form
    cause = f"is in the vocabulary. To take it out, use {command('remove')}."
    hold(
        incoming,
        rows.loc[is_present, vocabulary.word_column].map(lambda word: f"{quoted(word)} {cause}"),
    )
    keys = rows.loc[~is_present, KEY]
    is_news = ~keys.duplicated() & ~vocabulary.has_rejected(keys)
    incoming.loc[keys.index[is_news], FATE] = Fate.REJECTED
    incoming.loc[keys.index[~is_news], FATE] = Fate.UNCHANGED


def _rows_for_entries(
    incoming: pd.DataFrame,
    to_list: pd.DataFrame,
    decisions: pd.Series,
    added: pd.DataFrame,
    vocabulary: Stored,
) -> pd.DataFrame:
    """Each word as a row of its entry, with itself under `forms` or `misreadings`."""
    word_column = vocabulary.word_column
    words = to_list[word_column]
    chosen = with_columns(incoming.loc[to_list.index], [CHOSEN_ENTRY])[CHOSEN_ENTRY]
    keys = vocabulary.keys_of(chosen)
    # `reindex` gives a missing value for the position -1, which stands for "not found".
    stored = vocabulary.words.reindex(vocabulary.find(keys))
    coming = added[word_column].reset_index(drop=True).reindex(positions_in(keys, added[KEY]))
    entry_words = stored.set_axis(keys.index).fillna(coming.set_axis(keys.index))
    is_found = entry_words.notna() & (chosen != "")

    reasons = []
    lost = to_list.index[~is_found]
    for word, decision, name in zip(words[lost], decisions[lost], chosen[lost], strict=True):
        entry = f"{quoted(name)}, which is not an entry" if name else "no entry"
        reasons.append(
            f"{quoted(word)} is to be a {decision} of {entry}. Correct {quoted(NEAREST)}."
        )
    hold(incoming, text_series(reasons, lost))

    rows = to_list.copy()
    cells = words.map(lambda word: lists.join_cell([word]))
    for decision, column in LISTED_UNDER.items():
        rows[column] = cells.where(decisions == decision, "")
    rows[word_column] = entry_words
    rows[KEY] = keys
    return rows[is_found]
