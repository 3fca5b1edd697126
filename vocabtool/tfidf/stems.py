"""The entry that a word counts as, because the two have one stem."""

from typing import NamedTuple

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, U8, Strings
from vocabtool.native.interning import Interner
from vocabtool.native.kernels import kernel
from vocabtool.native.primitives import helper
from vocabtool.tfidf.tokenize import FIRST_OF_TWO, LEAST_LATER_BYTE
from vocabtool.words import lowered, stemmer


class Keys(NamedTuple):
    """Key i is `data[borders[i]:borders[i + 1]]`."""

    data: U8  # [bytes], valid UTF-8
    borders: I64  # [keys + 1]


class RowsByStem(NamedTuple):
    """The entries with stem s are `rows[offsets[s]:offsets[s + 1]]`, in the order of their keys."""

    rows: I64  # [entries that can be found]
    offsets: I64  # [stems + 1]


class StemIndex:
    def __init__(self, entry_keys: Strings, rows: I64, language: str) -> None:
        """Only the entries in `rows` can be found."""
        self._entry_keys = entry_keys
        self._language = language
        self._stems = Interner(len(rows))
        rows = rows[arrays.sort_order(arrays.pick(entry_keys, rows))]
        stems = self._stems.add(self._stemmed(arrays.pick(entry_keys, rows)))
        self._rows_by_stem = RowsByStem(
            rows=rows[np.argsort(stems, kind="stable")],
            offsets=arrays.offsets_of(np.bincount(stems)),
        )

    def nearest(self, keys: Strings) -> I32:
        """For each key, the row of an entry with its stem, or -1.

        Of several, it is the one with the longest common prefix, then the first in order.
        """
        rows = np.full(len(keys), -1, np.int32)
        choose_by_prefix(
            keys=Keys(*arrays.buffers(keys)),
            stems=self._stems.find(self._stemmed(keys)),
            entries=Keys(*arrays.buffers(self._entry_keys)),
            by_stem=self._rows_by_stem,
            chosen=rows,
        )
        return rows

    def _stemmed(self, keys: Strings) -> Strings:
        return stemmer(self._language)(lowered(keys))


@kernel
def choose_by_prefix(
    keys: Keys, stems: I32, entries: Keys, by_stem: RowsByStem, chosen: I32
) -> int:
    """Put the best row into `chosen[keys]`, wherever `stems[keys]` is not -1."""
    for key in range(len(stems)):
        stem = stems[key]
        if stem < 0:
            continue
        longest = -1
        for candidate in range(by_stem.offsets[stem], by_stem.offsets[stem + 1]):
            row = by_stem.rows[candidate]
            common = common_prefix(keys, key, entries, row)
            if common > longest:
                longest = common
                chosen[key] = row
    return 0


@helper
def common_prefix(keys: Keys, key: int, entries: Keys, row: int) -> int:
    """In bytes, of whole characters."""
    key_start = keys.borders[key]
    entry_start = entries.borders[row]
    most = min(keys.borders[key + 1] - key_start, entries.borders[row + 1] - entry_start)
    common = 0
    while common < most and keys.data[key_start + common] == entries.data[entry_start + common]:
        common += 1
    while common < most and LEAST_LATER_BYTE <= keys.data[key_start + common] < FIRST_OF_TWO:
        common -= 1  # back to the start of the character that differs
    return common
