"""Names the rows that met an entry with other capitals. `Arm` may not be the same word as `arm`."""

import pandas as pd

from vocabtool.errors import counted, quoted
from vocabtool.interface import option
from vocabtool.vocabulary.intake.incoming import FATE, KEY, Fate
from vocabtool.vocabulary.series import clean_words, positions_in
from vocabtool.vocabulary.storage.change import Change, with_columns
from vocabtool.vocabulary.storage.stored import Stored

SHOWN = 5


def capitals_notes(
    vocabulary: Stored, incoming: pd.DataFrame, admitted: pd.DataFrame, change: Change
) -> list[str]:
    """For the rows that brought cells to such an entry, or were held for them."""
    word_column = vocabulary.word_column
    own = [name for name in change.columns.own if name in admitted and name != "variants"]
    settings = vocabulary.settings
    if not own or settings.case_sensitive or settings.key_column or word_column == "lower":
        return []
    rows = admitted[incoming.loc[admitted.index, FATE].isin([Fate.UPDATED, Fate.HELD])]
    if rows.empty:
        return []

    # What each row met: the stored entry, or else the first row with its key.
    positions = vocabulary.find(rows[KEY])
    stored = vocabulary.rows(sorted(set(positions[positions >= 0])))
    met = admitted.iloc[positions_in(rows[KEY], admitted[KEY])].set_axis(rows.index)
    met = met[[word_column, *own]].copy()
    is_stored = positions >= 0
    met[is_stored] = with_columns(stored, list(met)).loc[positions[is_stored]].to_numpy()

    brings_cells = ((rows[own] != "") & (rows[own] != met[own])).any(axis="columns")
    rows = rows[brings_cells & (rows[word_column] != clean_words(met[word_column]))]
    is_held = incoming.loc[rows.index, FATE] == Fate.HELD

    notes = []
    for chosen, what in [(rows[~is_held], "filled cells of"), (rows[is_held], "clashed with")]:
        if chosen.empty:
            continue
        first = chosen[word_column][:SHOWN]
        pairs = zip(first, met.loc[first.index, word_column], strict=True)
        examples = ", ".join(f"{quoted(word)} into {quoted(entry)}" for word, entry in pairs)
        more = ", …" if len(chosen) > SHOWN else ""
        notes.append(
            f"{counted(len(chosen), 'row')} {what} an entry with other capitals: {examples}{more}."
        )
    if notes:
        first_step = "undo this and " if not is_held.all() else ""
        way_out = f"{first_step}extend with {option('case_sensitive', True)}"
        notes.append(f"If those are different words, {way_out}.")
    return notes
