"""What fitting learns, before any cut."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from vocabtool.base import arrays
from vocabtool.base.arrays import I64, Strings
from vocabtool.base.interning import Interner, grown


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

    def add(self, later: "Statistics") -> None:
        """Become the statistics of these texts followed by the later ones."""
        numbers = self.index.add(later.terms)
        self.terms, self.texts, self.tokens = self.index.strings(), self.texts + later.texts, self.tokens + later.tokens
        self.count, self.df = (grown(values, len(self.terms))[: len(self.terms)] for values in (self.count, self.df))
        self.count[numbers] += later.count
        self.df[numbers] += later.df

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "index"}
