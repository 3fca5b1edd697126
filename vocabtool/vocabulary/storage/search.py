"""Finds the changes that may concern a word, without making DataFrames of their rows."""

from collections.abc import Iterator, Sequence

import numpy as np

from vocabtool.files import lists
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings
from vocabtool.vocabulary.storage.journal import Journal, Record
from vocabtool.words import keys

SEARCHED_LISTS = ["forms", "misreadings"]  # a word's history includes its time in these
SEARCHED_AT_ONCE = 250  # changes


def mentioning(journal: Journal, changes: list[Record], word: str) -> Iterator[Record]:
    """Those whose rows or rejections have the word, in any capitals.

    Computing keys has a fixed cost, so the words of many changes are searched together.
    """
    key = keys(arrays.strings([word]))[0].as_py()
    for start in range(0, len(changes), SEARCHED_AT_ONCE):
        batch = changes[start : start + SEARCHED_AT_ONCE]
        word_cells, list_cells = zip(*(_searched(journal, record) for record in batch), strict=True)
        items, rows = lists.split(arrays.concat(list_cells))
        found = np.r_[
            _owners(word_cells)[arrays.equal(keys(arrays.concat(word_cells)), key)],
            _owners(list_cells)[rows[arrays.equal(keys(items), key)]],
        ]
        yield from (batch[position] for position in np.unique(found))


def _searched(journal: Journal, record: Record) -> tuple[Strings, Strings]:
    """A change's words, and its list cells."""
    word_column = record.columns().word_column
    cells = journal.read_cells(record, [word_column, *SEARCHED_LISTS])
    word_cells = [cells[word_column]] if word_column in cells else []
    if record.reject or record.unreject:
        word_cells.append(arrays.strings(record.reject + record.unreject))
    list_cells = [cells[name] for name in SEARCHED_LISTS if name in cells]
    return arrays.concat(word_cells), arrays.concat(list_cells)


def _owners(parts: Sequence[Strings]) -> np.ndarray:
    """For each cell of the joined parts, the position of its part."""
    return np.repeat(np.arange(len(parts)), [len(part) for part in parts])
