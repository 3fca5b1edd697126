"""What fitting learns, before any cut. All of it is whole numbers, so parts add up exactly."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, Strings
from vocabtool.native.interning import Interner

EARLY_UNIT = 1 << 12  # the earliness of a text's first token, as a whole number
ENOUGH_PER_LABEL = 50  # texts
NO_ROWS = np.empty((0, 3), np.int64)
WAITING_ROWS = 1 << 20  # that `summed` collects before it adds them up


@dataclass(eq=False, kw_only=True)
class Statistics:
    texts: int
    tokens: int
    terms: Strings  # in order of first sight
    count: I64  # of each term's tokens
    df: I64  # of the texts that hold each term

    # Statistics that 0.1.0 saved lack these two.
    early: I64 | None = None  # each term's earliness, summed over its texts, in EARLY_UNITs
    lengths: I64 | None = None  # rows of: protected tokens, those and the scored ones, such texts

    # These two are there only after a fit with labels.
    label_names: Strings | None = None  # sorted
    label_df: I64 | None = None  # rows of: term, label, the texts that have both

    @classmethod
    def empty(cls) -> "Statistics":
        none = np.zeros(0, np.int64)
        terms = arrays.strings([])
        return cls(texts=0, tokens=0, terms=terms, count=none, df=none, early=none, lengths=NO_ROWS)

    @property
    def has_labels(self) -> bool:
        """Enough to go by: those of most texts, or many of each kind. Few do worse than none."""
        if self.label_names is None or self.label_df is None or len(self.label_names) < 2:
            return False
        labelled_share = self.label_df[:, 2].sum() / max(self.df.sum(), 1)
        texts_per_label = labelled_share * self.texts / len(self.label_names)
        return bool(labelled_share >= 0.5 or texts_per_label >= ENOUGH_PER_LABEL)

    @cached_property
    def index(self) -> Interner:
        return Interner.of(self.terms)

    def followed_by(self, later: "Statistics") -> "Statistics":
        """Of these texts and then the later ones."""
        # The cached index moves on to the result, so that many small parts cost little.
        index = self.index
        del self.index
        numbers = index.add(later.terms)

        def added(ours: I64, theirs: I64) -> I64:
            total = np.pad(ours, (0, len(index) - len(ours)))
            total[numbers] += theirs
            return total

        whole = Statistics(
            texts=self.texts + later.texts,
            tokens=self.tokens + later.tokens,
            terms=index.strings(),
            count=added(self.count, later.count),
            df=added(self.df, later.df),
            label_names=self.label_names,
            label_df=self.label_df,
        )
        if self.early is not None and later.early is not None:
            whole.early = added(self.early, later.early)
        if self.lengths is not None and later.lengths is not None:
            whole.lengths = summed([self.lengths, later.lengths])
        if later.label_names is not None and later.label_df is not None:
            whole.add_labels(later.label_names, _renumbered(later.label_df, 0, numbers))
        whole.index = index
        return whole

    def add_labels(self, names: Strings, table: I64) -> None:
        """Add rows like those of `label_df`, whose labels are positions in `names`."""
        parts = [(names, table)]
        if self.label_names is not None and self.label_df is not None:
            parts.append((self.label_names, self.label_df))
        united = arrays.strings(sorted({name for part, _ in parts for name in part.to_pylist()}))
        self.label_names = united
        self.label_df = summed(
            _renumbered(rows, 1, arrays.index_in(part, united)) for part, rows in parts
        )

    def __getstate__(self) -> dict[str, Any]:
        """Sent to another process without the index, which is quick to build there."""
        return {name: value for name, value in vars(self).items() if name != "index"}


def _renumbered(table: I64, column: int, numbers: I32 | I64) -> I64:
    table = table.copy()
    table[:, column] = numbers[table[:, column]]
    return table


def summed(tables: Iterable[Any], no_rows: Any = NO_ROWS) -> Any:
    """`grouped`, over the rows of all tables."""
    parts = [no_rows]
    waiting = 0
    for table in tables:
        parts.append(table)
        waiting += len(table)
        if waiting > max(WAITING_ROWS, len(parts[0])):  # memory stays near the size of the result
            parts = [grouped(np.concatenate(parts))]
            waiting = 0
    return grouped(np.concatenate(parts))


def grouped(table: Any) -> Any:
    """`groupby([0, 1]).sum()` of an array, whose first two columns hold whole numbers from 0."""
    if not len(table):
        return table
    keys = table[:, 0].astype(np.int64) << 32 | table[:, 1].astype(np.int64)
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    result = table[order[starts]]
    result[:, 2:] = np.add.reduceat(table[order, 2:], starts)
    return result
