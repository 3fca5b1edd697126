"""Around the six steps: which rows go into them, and the change that comes out."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from vocabtool.vocabulary import foreign, procedure
from vocabtool.vocabulary.columns import Columns
from vocabtool.vocabulary.deduplicate import united
from vocabtool.vocabulary.derive import Deriver, Function
from vocabtool.vocabulary.intake.incoming import FATE, KEY, REASON, Fate, cell_columns
from vocabtool.vocabulary.intake.inputs import OnConflict
from vocabtool.vocabulary.rules import Rules
from vocabtool.vocabulary.series import is_in, text_series
from vocabtool.vocabulary.storage.change import Change, with_columns
from vocabtool.vocabulary.storage.stored import Stored


def plan(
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
    refill = [*deriver.given, "stem"] if fill_stems else list(deriver.given)
    optional = []
    if not vocabulary.settings.key_column:
        optional = [n for n in ["variants", *cell_columns(admitted)] if n not in columns.names]
        if vocabulary.word == "lower":
            admitted = _with_spellings_as_variants(admitted)
    rules = Rules(
        columns=columns.adding(optional),
        touched=_touched(vocabulary, admitted[KEY], refill, edits),
        on_conflict=on_conflict,
        deriver=deriver,
        refill=refill,
        edits=edits,
    )

    change, fates = procedure.extend(vocabulary, admitted, rules)

    fates = fates.set_axis(admitted.index)
    for name in (FATE, REASON):
        incoming[name] = fates[name].reindex(incoming.index).fillna(incoming[name])
    # A table gains an optional column only when there is something to put in it.
    unused = [name for name in optional if (change.after[name] == "").all()]
    list_names = sorted({*columns.settings.lists, *deriver.gave_lists})
    change.after = change.after.drop(columns=unused)
    change.columns = replace(
        columns.adding(name for name in optional if name not in unused),
        settings=replace(columns.settings, lists=list_names),
    )
    change.reject = incoming.loc[incoming[FATE] == Fate.REJECTED, vocabulary.word].tolist()
    change.unreject = _let_in_again(vocabulary, admitted[KEY], fates[FATE])
    change = change.without_idle_rows()
    notes += foreign.inspect(vocabulary, change)
    return change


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


def _let_in_again(vocabulary: Stored, keys: pd.Series, fates: pd.Series) -> list[str]:
    """The rejected words that are entries after all."""
    if not vocabulary.rejected:
        return []
    rejected = text_series(vocabulary.rejected)
    landed = keys[fates.isin([Fate.ADDED, Fate.UPDATED])]
    return rejected[is_in(vocabulary.keys_of(rejected), landed)].tolist()
