"""What fitting learns, before any cut."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings
from vocabtool.native.interning import Interner


@dataclass(eq=False)
class Statistics:
    texts: int
    tokens: int
    terms: Strings  # in order of first sight
    count: I64  # of each term's tokens
    df: I64  # of the texts that hold each term

    @classmethod
    def empty(cls) -> "Statistics":
        return cls(0, 0, arrays.strings([]), np.zeros(0, np.int64), np.zeros(0, np.int64))

    @cached_property
    def index(self) -> Interner:
        return Interner.of(self.terms)

    def followed_by(self, later: "Statistics") -> "Statistics":
        """Of these texts and then the later ones."""
        # The cached index moves on to the result, so that many small parts cost little.
        index = self.index
        del self.index
        numbers = index.add(later.terms)
        new_terms = len(index) - len(self.terms)
        count = np.pad(self.count, (0, new_terms))
        count[numbers] += later.count
        df = np.pad(self.df, (0, new_terms))
        df[numbers] += later.df
        whole = Statistics(
            texts=self.texts + later.texts,
            tokens=self.tokens + later.tokens,
            terms=index.strings(),
            count=count,
            df=df,
        )
        whole.index = index
        return whole

    def __getstate__(self) -> dict[str, Any]:
        """Sent to another process without the index, which is quick to build there."""
        return {name: value for name, value in vars(self).items() if name != "index"}
