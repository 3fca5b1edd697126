"""The keys that a vocabulary lists, each with its kind and the row that it stands for."""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from vocabtool.native import arrays
from vocabtool.native.arrays import I32, U8, Strings
from vocabtool.words import Terms

ENTRY = 0
FORM = 1
MISREADING = 2
UNLISTED = 3


class Listing(NamedTuple):
    """Where a key is listed twice, the first counts."""

    keys: Strings
    rows: I32
    kinds: U8

    @classmethod
    def of(cls, vocabulary: Terms) -> "Listing":
        """The entries, then the forms, then the misreadings."""
        keys = [vocabulary.keys, vocabulary.forms, vocabulary.misreadings]
        rows = [np.arange(len(vocabulary.keys)), vocabulary.form_of, vocabulary.misread]
        kinds = np.array([ENTRY, FORM, MISREADING], np.uint8)
        return cls(
            keys=arrays.concat(keys),
            rows=np.concatenate(rows, dtype=np.int32),
            kinds=np.repeat(kinds, [len(part) for part in keys]),
        )

    def with_twins(self, twins: Strings) -> "Listing":
        """Also list another spelling of each key. It comes last, so every exact key wins."""
        if twins is self.keys:
            return self
        differs = ~arrays.equal(twins, self.keys)
        return Listing(
            keys=arrays.concat([self.keys, arrays.pick(twins, differs)]),
            rows=np.concatenate([self.rows, self.rows[differs]]),
            kinds=np.concatenate([self.kinds, self.kinds[differs]]),
        )

    def with_dotless_twins(self) -> "Listing":
        """For Turkish. Forms and misreadings come as keys, in which an i may have been an I."""
        as_names = pc.replace_substring_regex(self.keys, "^i", "ı")
        listing = self.with_twins(arrays.choose(self.kinds == ENTRY, self.keys, as_names))
        as_capitals = pc.replace_substring(listing.keys, "i", "ı")
        is_misreading = listing.kinds == MISREADING
        return listing.with_twins(arrays.choose(is_misreading, as_capitals, listing.keys))
