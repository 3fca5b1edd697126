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
    count: I64
    df: I64

    @classmethod
    def empty(cls) -> "Statistics":
        return cls(0, 0, arrays.strings([]), np.zeros(0, np.int64), np.zeros(0, np.int64))

    @cached_property
    def index(self) -> Interner:
        return Interner.of(self.terms)

    def followed_by(self, later: "Statistics") -> "Statistics":
        """Of these texts and then the later ones. The index moves on, so that many small parts cost little."""
        index = vars(self).pop("index", None) or Interner.of(self.terms)
        numbers = index.add(later.terms)
        count, df = (
            np.pad(values, (0, len(index) - len(values))) for values in (self.count, self.df)
        )
        count[numbers] += later.count
        df[numbers] += later.df
        whole = Statistics(
            self.texts + later.texts, self.tokens + later.tokens, index.strings(), count, df
        )
        vars(whole)["index"] = index
        return whole

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "index"}
