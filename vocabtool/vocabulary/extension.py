"""Around the six steps: which rows go into them, and the change that comes out."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from vocabtool import progress
from vocabtool.errors import VocabtoolError
from vocabtool.files import frames
from vocabtool.files.formats.hunspell import Dictionary
from vocabtool.files.tables import Table
from vocabtool.interface import command, option
from vocabtool.vocabulary import leftovers, procedure
from vocabtool.vocabulary.columns import Columns
from vocabtool.vocabulary.deduplicate import conflict_notes, united
from vocabtool.vocabulary.derive import Deriver, Function, built_in
from vocabtool.vocabulary.intake.admit import admit
from vocabtool.vocabulary.intake.capitals import capitals_notes
from vocabtool.vocabulary.intake.exported import Exported
from vocabtool.vocabulary.intake.gather import gather
from vocabtool.vocabulary.intake.guard import WordGuard
from vocabtool.vocabulary.intake.incoming import (
    FATE,
    KEY,
    REASON,
    Fate,
    account,
    cell_columns,
    hold,
)
from vocabtool.vocabulary.intake.inputs import Importing, OnConflict, read_input
from vocabtool.vocabulary.reports import ExtendReport
from vocabtool.vocabulary.rules import Rules
from vocabtool.vocabulary.series import clean_words, is_in, list_items, text_series
from vocabtool.vocabulary.storage.change import FILE, Change, with_columns
from vocabtool.vocabulary.storage.stored import Stored


def plan(
    vocabulary: Stored,
    given: list[Any],
    options: Importing,
    functions: Mapping[str, Function] | None,
    sets_language: bool,
) -> tuple[Change, ExtendReport, pd.DataFrame]:
    """From inputs to a change. Returns it, its report, and `incoming` with each row's fate."""
    inputs = [read_input(one, vocabulary, options) for one in given]
    if options.sheet is None and len(vocabulary):
        for tables in inputs:
            _refuse_own_export(vocabulary, tables)
    require_fitting_settings(vocabulary)
    if sets_language:
        leftovers.require_our_stems(vocabulary)
    notes: list[str] = []
    with progress.task("Extending"):
        incoming, columns = gather(inputs, vocabulary, options, notes)
        incoming = incoming.fillna(dict.fromkeys(cell_columns(incoming), ""))
        admitted = admit(incoming, WordGuard(vocabulary), options.allow_rejected, notes)
        change = run_steps(
            vocabulary,
            incoming,
            admitted,
            columns,
            on_conflict=options.on_conflict,
            notes=notes,
            functions=functions,
            fill_stems=sets_language,
        )
        notes += conflict_notes(incoming, options.on_conflict)
        notes += capitals_notes(vocabulary, incoming, admitted, change)
        for table in chain.from_iterable(inputs):
            if table.dictionary and not vocabulary.settings.key_column:
                _follow_dictionary(change, table.dictionary, vocabulary, admitted[KEY], notes)
    fates = account(incoming, vocabulary.word_column)
    return change, ExtendReport(**fates, notes=notes, is_new=vocabulary.is_new), incoming


def _follow_dictionary(
    change: Change,
    dictionary: Dictionary,
    vocabulary: Stored,
    admitted_keys: pd.Series,
    notes: list[str],
) -> None:
    """Reject the forms of its forbidden words too, and allow compounds if it does."""
    forbidden = clean_words(frames.as_series(dictionary.forbidden()))
    keys = vocabulary.keys_of(forbidden)
    is_entry = (vocabulary.find(keys) >= 0) | is_in(keys, admitted_keys)
    is_rejected = is_in(keys, vocabulary.keys_of(text_series(change.reject)))
    is_rejected |= vocabulary.has_rejected(keys)
    change.reject += forbidden[~is_entry & ~is_rejected & ~keys.duplicated()].tolist()

    settings = change.columns.settings
    if dictionary.allows_compounds and settings.compounds is None:
        change.columns = replace(change.columns, settings=replace(settings, compounds=True))
        notes.append(
            "The dictionary allows compounds, so words made of entries count as known. "
            f"{option('compounds', False)} turns that off."
        )


def _refuse_own_export(vocabulary: Stored, tables: list[Table]) -> None:
    """Extending from it would miss its corrections and its cleared cells."""
    exported = Exported.among(tables)
    if exported and exported.is_named_for(vocabulary) and exported.shares_words_with(vocabulary):
        file = tables[0].file
        raise VocabtoolError(
            f"{file}: it is an export of this vocabulary. "
            f"Take it back with: {command('merge', vocabulary.place, file)}"
        )


def require_fitting_settings(vocabulary: Stored) -> None:
    has_word_columns = {"lower", "word", "trigrams"} <= set(vocabulary.columns.names)
    if vocabulary.settings.key_column and has_word_columns:
        raise VocabtoolError(
            f"{vocabulary.place}: it is a vocabulary of words, "
            f"and {option('key')} is for other tables."
        )
    if vocabulary.settings.case_sensitive and vocabulary.word_column == "lower":
        raise VocabtoolError(
            f'{vocabulary.place}: a case-sensitive vocabulary needs a column "word". Add one first.'
        )


def run_steps(
    vocabulary: Stored,
    incoming: pd.DataFrame,
    admitted: pd.DataFrame,
    columns: Columns,
    *,
    on_conflict: OnConflict,
    notes: list[str],
    functions: Mapping[str, Function] | None = None,
    fill_stems: bool = False,
    edits: Change | None = None,
) -> Change:
    """Run the six steps on the admitted rows, and write their fates into `incoming`.

    `functions` are the user's own for derived columns, and `edits` are those of a merge.
    """
    deriver = Deriver(vocabulary.settings, functions or {})
    gained = [name for name in built_in(columns.settings) if name not in vocabulary.columns.names]
    refill = [*deriver.given, *(name for name in gained if name in columns.names)]
    if fill_stems:
        refill.append("stem")
    if vocabulary.word_column == "lower" and not vocabulary.settings.key_column:
        admitted = _with_spellings_as_variants(admitted)
    optional = [] if vocabulary.settings.key_column else ["variants", *cell_columns(admitted)]
    rules = Rules(
        columns=columns.adding(optional),
        touched=_touched(vocabulary, admitted[KEY], refill, edits),
        on_conflict=on_conflict,
        deriver=deriver,
        refill=refill,
        edits=edits,
    )

    change, fates = procedure.extend(vocabulary, admitted, rules)

    _write_fates(incoming, fates.set_axis(admitted.index))
    change = replace(
        change.without_idle_rows(),
        columns=_columns_afterwards(columns, change, deriver),
        reject=incoming.loc[incoming[FATE] == Fate.REJECTED, vocabulary.word_column].tolist(),
        unreject=let_in_again(vocabulary, incoming, admitted),
    )
    change.after = change.after[[*change.columns.names, FILE]]
    notes += leftovers.notes_or_refusal(vocabulary, change)
    return change


def _write_fates(incoming: pd.DataFrame, fates: pd.DataFrame) -> None:
    hold(incoming, fates.loc[fates[FATE] == Fate.HELD, REASON])
    incoming.loc[fates.index, FATE] = fates[FATE]


def _columns_afterwards(columns: Columns, change: Change, deriver: Deriver) -> Columns:
    """A table gains a list column such as `variants` only when there is something to put in it."""
    optional = [name for name in change.columns.names if name not in columns.names]
    columns = columns.adding(name for name in optional if (change.after[name] != "").any())
    return replace(
        columns,
        settings=deriver.remembering_types(columns.settings),
        brought_types={**columns.brought_types, **deriver.types},
    )


def _touched(
    vocabulary: Stored, keys: pd.Series, refill: list[str], edits: Change | None
) -> np.ndarray:
    """The positions of the stored rows that may change."""
    found = vocabulary.find(keys)
    parts = [found[found >= 0]]
    parts += [np.flatnonzero(vocabulary.column(name) == "") for name in refill]
    if edits is not None:
        parts.append(edits.before.index)
    return np.concatenate(parts)


def _with_spellings_as_variants(rows: pd.DataFrame) -> pd.DataFrame:
    """A table without a word column has only `variants` to keep a word's capitals in."""
    rows = with_columns(rows, list(dict.fromkeys([*rows, "variants"])))
    spelled = rows[rows["lower"] != rows[KEY]]
    pairs = zip(spelled["variants"].tolist(), spelled["lower"].tolist(), strict=True)
    variants = text_series([united(cell, [word]) for cell, word in pairs], spelled.index)
    return rows.assign(lower=rows[KEY], variants=variants.reindex(rows.index).fillna(rows.variants))


def let_in_again(vocabulary: Stored, incoming: pd.DataFrame, admitted: pd.DataFrame) -> list[str]:
    """The rejected words that are entries or forms after all."""
    if not vocabulary.rejected:
        return []
    rejected = text_series(vocabulary.rejected)
    # A misreading went in under its entry's key, and stays rejected.
    keys = admitted[KEY].reindex(incoming.index).fillna(incoming[KEY])
    has_landed = incoming[FATE].isin([Fate.ADDED, Fate.UPDATED])
    landed = keys[has_landed]
    if "forms" in admitted:
        forms = list_items(admitted.loc[has_landed[admitted.index], "forms"])
        landed = pd.concat([landed, vocabulary.keys_of(forms)])
    return rejected[is_in(vocabulary.keys_of(rejected), landed)].tolist()
