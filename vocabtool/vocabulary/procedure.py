"""The six steps that extend a vocabulary, for a file and for a DataFrame alike.

They get only the stored rows that the input touches. `storage/` puts the result among the others.
"""

import pandas as pd

from vocabtool.vocabulary.deduplicate import POSITION, deduplicate
from vocabtool.vocabulary.rules import Rules
from vocabtool.vocabulary.storage.change import FILE, NEW, Change
from vocabtool.vocabulary.storage.stored import Stored


def extend(vocabulary: Stored, new: pd.DataFrame, rules: Rules) -> tuple[Change, pd.DataFrame]:
    """Add the cleaned rows `new`. Returns the change, and each new row's fate and reason."""
    word_column = vocabulary.word_column
    columns = [*rules.columns.names, FILE]

    # 1. Backup: the file, and the rows about to change. `Backup.save_file` keeps the file in the
    #    history before it is touched, unless it turns out that nothing changes.
    backup = vocabulary.back_up(rules.touched)

    # 2. Reindex: the stored rows, by their keys.
    old = rules.edited(backup.rows)  # only a merge has edits
    old = old.reindex(columns=columns, fill_value="")
    old[POSITION] = old.index
    old = old.set_index(vocabulary.keys_of(old[word_column]))
    old = rules.deriver.fill(old, word_column, rules.refill)

    # 3. Import: the new rows get every column, and their length, tri-grams and so on.
    new = new.reindex(columns=columns, fill_value="")
    new[POSITION] = NEW
    new = new.set_index(vocabulary.keys_of(new[word_column]))
    new = rules.deriver.fill(new, word_column)

    # 4. Concat
    rows = pd.concat([old, new])
    del old, new  # there may be millions, and each later step makes a copy

    # 5. Deduplicate: a key's first row stays, and takes in what the later ones bring.
    rows, fates = deduplicate(rows, rules.columns, rules.on_conflict)

    # 6. Sort
    rows = rows.sort_index(kind="stable")

    after = rows.drop(columns=POSITION).set_axis(rows[POSITION].to_numpy())
    return Change(backup=backup, after=after, columns=rules.columns), fates
