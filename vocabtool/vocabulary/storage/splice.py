"""Where a change puts each row, so that the table is sorted afterwards.

The rows that come in are inserted among the old ones by their keys, so the other cells of the old
rows need no parsing.
"""

import numpy as np

from vocabtool.files import frames, pandas_index
from vocabtool.native import arrays
from vocabtool.native.arrays import Bools, Strings
from vocabtool.vocabulary.storage.cells import Splice, SplicedColumn
from vocabtool.vocabulary.storage.change import NEW, Change, with_columns
from vocabtool.vocabulary.storage.keys import KeyIndex, row_keys
from vocabtool.vocabulary.storage.stored import Stored


def splice(stored: Stored, change: Change) -> Splice:
    after = with_columns(change.after, change.columns.names)
    new_keys = KeyIndex(row_keys(frames.series_as_text(after[stored.word_column]), stored.settings))
    if not new_keys.is_sorted:
        after = after.take(new_keys.order)

    old_names = stored.columns.names
    columns = []
    for name in change.columns.names:
        cells = frames.series_as_text(after[name])
        if name == stored.columns.counter:
            cells = _numbered(cells, after.index == NEW, stored.strings(name))
        source = old_names.index(name) if name in old_names else None
        header = name if source is None else stored.cells.header[source]
        column = SplicedColumn(
            header=header,
            source=source,
            holds=change.columns.holds(name),
            brought_type=change.columns.brought_types.get(name),
            cells=cells,
        )
        columns.append(column)

    places = stored.key_index.places(new_keys.sorted_keys)
    order = np.insert(stored.key_index.order, places, len(stored) + np.arange(len(after)))
    outgoing = change.before.index.to_numpy(np.int64)
    stays = np.ones(len(stored) + len(after), bool)
    stays[outgoing] = False
    return Splice(
        columns=columns,
        outgoing=outgoing,
        replaces=change.before.index.get_indexer(after.index),
        order=order[stays[order]],
        as_utf8=bool(stored.settings.encoding and not change.columns.settings.encoding),
    )


def _numbered(cells: Strings, is_added: Bools, old_cells: Strings) -> Strings:
    """pandas' running numbers go on in the added rows."""
    numbers = arrays.pick(old_cells, arrays.matches(old_cells, pandas_index.ROW_NUMBER))
    first = arrays.to_numpy(numbers.cast("int64")).max() + 1
    at = np.flatnonzero(is_added & ~arrays.filled(cells))
    following = arrays.to_arrow(np.arange(len(at)) + first).cast(arrays.TEXT)
    return arrays.replace(cells, at, following)
