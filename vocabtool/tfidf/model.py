"""Options, a vocabulary and fitted statistics: together they say which terms are scored, and with what idf."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64, Bools, Integers, Strings
from vocabtool.native.interning import Interner
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.options import Options, arity
from vocabtool.tfidf.statistics import Statistics


@dataclass(frozen=True)
class Verdicts:
    """What a model says of some terms."""

    fitted: I32  # the position in the statistics, or -1
    known: Bools  # an entry; without a vocabulary, a fitted term
    scored: Bools
    protected: Bools  # survives any threshold, scored or not
    idf: F64


@dataclass(frozen=True)
class TermTable:
    """The scored terms. Row i has the number i + 1, and is column i of a matrix."""

    terms: Strings
    fitted: I32
    count: I64
    df: I64

    @cached_property
    def index(self) -> Interner:
        return Interner.of(self.terms)


class Model:
    def __init__(self, options: Options, lookup: Lookup, statistics: Statistics) -> None:
        self.options, self.lookup, self.statistics = options, lookup, statistics

    def judge(self, terms: Strings) -> Verdicts:
        fitted = self._positions(terms)
        known, scored, protected = self._classify(terms, fitted)
        if self.options.max_terms is not None:
            scored &= self.table.index.find(terms) >= 0
        idf = np.zeros(len(terms))
        idf[scored] = self.idf(at(self.statistics.df, fitted[scored]))
        return Verdicts(fitted, known, scored, protected, idf)

    @cached_property
    def table(self) -> TermTable:
        """By falling count, ties in order of first sight. Entries that the corpus never had come last."""
        terms, fitted = self.statistics.terms, self._positions(self.statistics.terms)
        if self.lookup.has_vocabulary:
            entries = self.lookup.distinct_entries()
            unseen = arrays.pick(entries, self._positions(entries) < 0)
            terms, fitted = (
                arrays.concat([terms, unseen]),
                np.r_[fitted, np.full(len(unseen), -1, np.int32)],
            )
        rows = np.flatnonzero(self._classify(terms, fitted)[1])
        rows = rows[np.argsort(-at(self.statistics.count, fitted[rows]), kind="stable")][
            : self.options.max_terms
        ]
        count, df = (
            at(values, fitted[rows]) for values in (self.statistics.count, self.statistics.df)
        )
        return TermTable(arrays.pick(terms, rows), fitted[rows], count, df)

    def idf(self, df: I64) -> F64:
        if not self.statistics.texts:
            return np.zeros(len(df))
        values = self._apply("idf", df.astype(float), float(self.statistics.texts))
        if not np.isfinite(
            values
        ).all():  # an entry that the corpus never had, and a formula that divides by df
            values = self._apply(
                "idf",
                np.where(np.isfinite(values), df, df.clip(1)).astype(float),
                self.statistics.texts,
            )
        return _finite("idf", values)

    def tf(self, counts: I32, lengths: I64, repeats: I64) -> F64:
        """The counts of several texts, with each text's length and its number of counts."""
        length = (
            np.repeat(lengths.astype(float), repeats)
            if arity(self.options.part("tf").function) > 1
            else None
        )
        mean_length = (
            self.statistics.tokens / self.statistics.texts if self.statistics.tokens else 1.0
        )
        return _finite("tf", self._apply("tf", counts.astype(float), length, mean_length))

    def _apply(self, part: str, *arguments: Any) -> F64:
        function = self.options.part(part).function
        with np.errstate(all="ignore"):
            return np.broadcast_to(
                np.asarray(function(*arguments[: arity(function)]), float), len(arguments[0])
            )

    def _positions(self, terms: Strings) -> I32:
        if terms is self.statistics.terms:
            return np.arange(len(terms), dtype=np.int32)
        return self.statistics.index.find(terms)

    def _classify(self, terms: Strings, fitted: I32) -> tuple[Bools, Bools, Bools]:
        """Which terms are known, which are scored before --max-terms, and which are protected."""
        options, vocabulary = self.options, self.lookup.vocabulary
        entries = self.lookup.entries(terms)
        known = entries >= 0 if self.lookup.has_vocabulary else fitted >= 0
        stopped = self.lookup.are_stop_words(terms) | np.isin(entries, vocabulary.drop)
        df, (least, most) = at(self.statistics.df, fitted), options.df_range(self.statistics.texts)
        passes = ~stopped & (least <= df) & (df <= most)
        if options.min_length > 1:
            passes &= arrays.to_numpy(pc.utf8_length(terms)) >= options.min_length
        scored = passes & (known | (fitted >= 0) & (options.unknown == "score"))
        protected = np.isin(entries, vocabulary.keep) & ~stopped | passes & ~known & (
            options.unknown == "keep"
        )
        return known, scored, protected


def at(values: Any, positions: Integers) -> Any:
    """`values[positions]`, and 0 where the position is -1."""
    return (
        np.where(positions >= 0, values[positions], 0)
        if len(values)
        else np.zeros(len(positions), values.dtype)
    )


def _finite(part: str, values: F64) -> F64:
    if not np.isfinite(values).all():
        raise VocabtoolError(
            f"The {part} function gave a value that is not a finite number. Check its divisions."
        )
    return values
