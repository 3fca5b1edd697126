"""What rows are unique on and sorted by, and finding rows by it."""

from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Bools, Strings
from vocabtool.vocabulary.settings import Settings
from vocabtool.words import cleaned, keys


def row_keys(words: Strings, settings: Settings) -> Strings:
    """Usually the words' keys."""
    if settings.key_column:
        return cleaned(words)
    if settings.case_sensitive:  # mW and MW differ, and still sort side by side
        return arrays.join([keys(words), cleaned(words)], "\0")
    return keys(words)


class KeyIndex:
    """The row keys of a table. It is usually sorted, and then nothing needs sorting or hashing."""

    def __init__(self, keys: Strings) -> None:
        self.keys = keys

    @cached_property
    def is_sorted(self) -> bool:
        if len(self.keys) < 2:
            return True
        return bool(arrays.to_numpy(pc.less_equal(self.keys[:-1], self.keys[1:])).all())

    @cached_property
    def order(self) -> I64:
        """The positions of the rows in sorted order."""
        return np.arange(len(self.keys)) if self.is_sorted else arrays.sort_order(self.keys)

    @property
    def ranks(self) -> I64:
        """Each row's place in that order."""
        return self.order if self.is_sorted else np.argsort(self.order)

    @cached_property
    def sorted_keys(self) -> Strings:
        return self.keys if self.is_sorted else arrays.pick(self.keys, self.order)

    def places(self, wanted: Strings) -> I64:
        """How many rows sort before each key."""
        if not len(self.keys) or not len(wanted):
            return np.zeros(len(wanted), np.int64)
        return arrays.to_numpy(pc.search_sorted(self.sorted_keys, wanted)).astype(np.int64)

    def find(self, wanted: Strings) -> I64:
        """The position of the first row with each key, or -1."""
        if not len(self.keys):
            return np.full(len(wanted), -1)
        if len(wanted) > len(self.keys) // 4:  # hashing all rows is faster than so many searches
            return arrays.index_in(wanted, self.keys)
        places = self.places(wanted).clip(max=len(self.keys) - 1)
        is_found = arrays.equal(arrays.pick(self.sorted_keys, places), wanted)
        return np.where(is_found, self.order[places], -1)

    @cached_property
    def repeats(self) -> Bools:
        """Which rows have the key of an earlier row. Blank ones do not count."""
        found = np.zeros(len(self.keys), bool)
        if len(self.keys) > 1:
            follows_its_like = arrays.equal(self.sorted_keys[1:], self.sorted_keys[:-1])
            found[self.order[1:][follows_its_like]] = True
        return found & arrays.filled(self.keys)
