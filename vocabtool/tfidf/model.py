"""Options, a vocabulary and fitted statistics: which terms are scored, and with what idf."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64, Bools, Integers, Strings
from vocabtool.native.interning import Interner
from vocabtool.tfidf.factors import TermFactors, term_factors
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.options import Options, arity
from vocabtool.tfidf.statistics import Statistics


@dataclass(frozen=True)
class Verdicts:
    """What a model says of some terms."""

    fitted: I32  # the position in the statistics, or -1
    known: Bools  # an entry or a compound; without a vocabulary, a fitted term
    scored: Bools
    protected: Bools  # survives any threshold or budget, scored or not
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
    def __init__(
        self, options: Options, lookup: Lookup, statistics: Statistics, only_table: bool = False
    ) -> None:
        """With `only_table`, no term is scored that the `table` lacks."""
        self.options = options
        self.lookup = lookup
        self.statistics = statistics
        self.only_table = only_table or options.max_terms is not None

    @property
    def numbered(self) -> "Model":
        """For matrices and sequences, which have no place for a word that is new to the model."""
        scores_new_words = self.options.unknown == "score" or self.lookup.counts_compounds
        return self._only_table if scores_new_words and not self.only_table else self

    @cached_property
    def _only_table(self) -> "Model":
        model = Model(self.options, self.lookup, self.statistics, only_table=True)
        model.table = self.table
        return model

    def judge(self, terms: Strings) -> Verdicts:
        return self._on_fitted_terms if terms is self.statistics.terms else self._judge(terms)

    @cached_property
    def _on_fitted_terms(self) -> Verdicts:
        return self._judge(self.statistics.terms)

    def _judge(self, terms: Strings) -> Verdicts:
        fitted = self._positions(terms)
        known, scored, protected = self._classify(terms, fitted)
        if self.only_table:
            scored &= self.table.index.find(terms) >= 0
        idf = np.zeros(len(terms))
        idf[scored] = self.idf(at(self.statistics.df, fitted[scored]))
        return Verdicts(fitted, known, scored, protected, idf)

    @cached_property
    def table(self) -> TermTable:
        """By falling count, ties in order of first sight. Entries in no text come last."""
        terms = self.statistics.terms
        fitted = self._positions(terms)
        if self.lookup.has_vocabulary:
            entries = self.lookup.distinct_entries()
            unseen = arrays.pick(entries, self._positions(entries) < 0)
            terms = arrays.concat([terms, unseen])
            fitted = np.concatenate([fitted, np.full(len(unseen), -1, np.int32)])
        _, scored, _ = self._classify(terms, fitted)
        rows = np.flatnonzero(scored)
        by_count = np.argsort(-at(self.statistics.count, fitted[rows]), kind="stable")
        rows = rows[by_count[: self.options.max_terms]]
        fitted = fitted[rows]
        return TermTable(
            terms=arrays.pick(terms, rows),
            fitted=fitted,
            count=at(self.statistics.count, fitted),
            df=at(self.statistics.df, fitted),
        )

    @cached_property
    def factors(self) -> TermFactors:
        return term_factors(self.statistics)

    def __getstate__(self) -> dict[str, Any]:
        """Sent to another process without what is cached."""
        names = ("options", "lookup", "statistics", "only_table")
        return {name: getattr(self, name) for name in names}

    def idf(self, df: I64) -> F64:
        texts = float(self.statistics.texts)
        if not texts:
            return np.zeros(len(df))
        values = self._apply("idf", df.astype(float), texts)
        finite = np.isfinite(values)
        if not finite.all():
            # Where a formula divides by df, an entry that is in no text counts as being in one.
            values = self._apply("idf", np.where(finite, df, df.clip(1)).astype(float), texts)
        return _finite("idf", values)

    def tf(self, counts: I32, lengths: I64, repeats: I64) -> F64:
        """The counts of several texts, with each text's length and its number of counts."""
        length = None
        if self._arities["tf"] > 1:
            length = np.repeat(lengths.astype(float), repeats)
        mean_length = 1.0
        if self.statistics.tokens:
            mean_length = self.statistics.tokens / self.statistics.texts
        return _finite("tf", self._apply("tf", counts.astype(float), length, mean_length))

    @cached_property
    def _arities(self) -> dict[str, int]:
        return {part: arity(self.options.part(part).function) for part in ("tf", "idf")}

    def _apply(self, part: str, *arguments: Any) -> F64:
        """Call the tf or idf function with as many of the arguments as it takes."""
        function = self.options.part(part).function
        with np.errstate(all="ignore"):
            values = np.asarray(function(*arguments[: self._arities[part]]), float)
        return np.broadcast_to(values, len(arguments[0]))  # it may have returned one number

    def _positions(self, terms: Strings) -> I32:
        """In the statistics, or -1."""
        if terms is self.statistics.terms:
            return np.arange(len(terms), dtype=np.int32)
        return self.statistics.index.find(terms)

    def _classify(self, terms: Strings, fitted: I32) -> tuple[Bools, Bools, Bools]:
        """Which terms are known, which are scored but for `max_terms`, and which are protected."""
        options = self.options
        vocabulary = self.lookup.vocabulary
        entries = self.lookup.entries(terms)
        known = entries >= 0 if self.lookup.has_vocabulary else fitted >= 0
        if self.lookup.counts_compounds:
            known[~known] = self.lookup.compounds.are_compounds(arrays.pick(terms, ~known))
        stopped = self.lookup.are_stop_words(terms) | np.isin(entries, vocabulary.drop)

        df = at(self.statistics.df, fitted)
        least_df, most_df = options.df_range(self.statistics.texts)
        passes = ~stopped & (least_df <= df) & (df <= most_df)
        if options.min_length > 1:
            passes &= arrays.to_numpy(pc.utf8_length(terms)) >= options.min_length

        scored = passes & known
        protected = np.isin(entries, vocabulary.keep) & ~stopped
        if options.unknown == "score":
            scored = passes
        elif options.unknown == "keep":
            protected |= passes & ~known
        return known, scored, protected


def at(values: Any, positions: Integers) -> Any:
    """`values[positions]`, and 0 where the position is -1."""
    if not len(values):
        return np.zeros(len(positions), values.dtype)
    return np.where(positions >= 0, values[positions], 0)


def _finite(part: str, values: F64) -> F64:
    if not np.isfinite(values).all():
        raise VocabtoolError(
            f"The {part} function gave a value that is not a finite number. Check its divisions."
        )
    return values
