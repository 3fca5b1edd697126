"""The summaries of work on a corpus."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from vocabtool.corpus.texts import Texts
from vocabtool.errors import counted, listed, quoted
from vocabtool.interface import Verbatim, option
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings
from vocabtool.reports import SHOWN, Report, percent
from vocabtool.tfidf.factors import factor_names
from vocabtool.tfidf.model import Model
from vocabtool.tfidf.statistics import ENOUGH_PER_LABEL, Statistics

LONGEST_WORD = 200  # in a report


@dataclass(repr=False, kw_only=True)
class CorpusReport(Report):
    texts: int
    source: str
    formula: str
    tokens_in: int
    terms: int
    # The share of the tokens that the vocabulary has, or else the fitted statistics.
    coverage: float | None
    unknown_words: list[dict[str, Any]]  # the commonest, each with its word and count
    rank: str | None = None  # its factors, where it was used
    notes: list[str] = field(default_factory=list)

    def lines(self) -> Iterator[str]:
        yield f"{counted(self.texts, 'text')}, {self.source}"
        yield from self._formula_lines()
        yield self._result_line()
        if self.coverage is not None:
            yield self._coverage_line(self.coverage)
        yield from self.notes

    def _formula_lines(self) -> Iterator[str]:
        yield f"Formula {self.formula}"
        if self.rank:
            yield f"Rank {self.rank}"

    def _result_line(self) -> str:
        return f"{counted(self.tokens_in, 'token')}, {counted(self.terms, 'distinct term')}"

    def _coverage_line(self, coverage: float) -> str:
        line = f"Coverage: {percent(coverage)} of the tokens."
        if self.unknown_words:
            words = [f"{quoted(row['word'], 30)} {row['count']:,}" for row in self.unknown_words]
            line += f" Commonest unknown words: {', '.join(words)}"
        return line


@dataclass(repr=False, kw_only=True)
class ShortenReport(CorpusReport):
    tokens_out: int
    empty_texts: int
    max_tokens: int | None
    threshold: float | None
    top: int | None
    average: str | None

    def _result_line(self) -> str:
        if self.max_tokens:
            rule = option("max_tokens", self.max_tokens)
        elif self.top:
            rule = option("top", self.top)
        else:
            rule = option("threshold", Verbatim(exact_digits(self.threshold or 0)))
        if self.average:
            rule += f" {option('average', self.average)}"
        share = percent(self.tokens_out, self.tokens_in)
        return (
            f"{counted(self.tokens_in, 'token')} in, {self.tokens_out:,} out ({share}) "
            f"with {rule}; {counted(self.empty_texts, 'text')} left empty"
        )


def exact_digits(value: float) -> str:
    """With every digit, so that it reads back as the same number."""
    return repr(float(value)).removesuffix(".0")


def corpus_facts(model: Model, texts: Texts, *, ranked: bool = False) -> dict[str, Any]:
    """The fields of `CorpusReport`, for texts that have been read, and maybe `ranked`."""
    statistics = texts.statistics
    are_fitted_texts = statistics is model.statistics
    coverage = None
    unknown_words = []
    if model.lookup.has_vocabulary or not are_fitted_texts:
        unknown_counts = np.where(texts.verdicts(model).known, 0, statistics.count)
        coverage = 1 - int(unknown_counts.sum()) / max(statistics.tokens, 1)
        unknown_words = _commonest(statistics.terms, unknown_counts)
    return {
        "texts": statistics.texts,
        "source": texts.describe(),
        "formula": model.options.describe(),
        "tokens_in": statistics.tokens,
        "terms": len(statistics.terms),
        "coverage": coverage,
        "unknown_words": unknown_words,
        "rank": _describe_rank(model.statistics) if ranked else None,
        "notes": list(_notes(model, are_fitted_texts, ranked)),
    }


def _describe_rank(statistics: Statistics) -> str:
    description = " · ".join(["score", *factor_names(statistics)])
    if statistics.has_labels:
        description += f", from {counted(len(statistics.label_names or []), 'label')}"
    return description


def _commonest(terms: Strings, counts: I64) -> list[dict[str, Any]]:
    """The few terms with the highest counts above 0, ties in order of first sight."""
    least = 1
    if len(counts) > SHOWN:  # millions of terms need not be sorted for ten
        least = max(least, np.partition(counts, -SHOWN)[-SHOWN])
    candidates = np.flatnonzero(counts >= least)
    commonest = candidates[np.argsort(-counts[candidates], kind="stable")[:SHOWN]]
    words = arrays.pick(terms, commonest).to_pylist()
    return [
        {"word": word[:LONGEST_WORD], "count": count}
        for word, count in zip(words, counts[commonest].tolist(), strict=True)
    ]


def _notes(model: Model, are_fitted_texts: bool, ranked: bool) -> Iterator[str]:
    lookup = model.lookup
    if not are_fitted_texts:
        yield f"The statistics are those of {counted(model.statistics.texts, 'fitted text')}."
    if ranked and model.statistics.early is None:
        yield "They hold no positions, so the rank lacks the factor lead. Fit anew to get it."
    if ranked and model.statistics.label_names is not None and not model.statistics.has_labels:
        yield (
            "The rank leaves the labels out. It needs two or more kinds, "
            f"on most texts or on {ENOUGH_PER_LABEL} texts of each."
        )
    if lookup.unmatchable:
        yield (
            f"{counted(lookup.unmatchable, 'entry', 'entries')} of the vocabulary cannot match, "
            f"since the {lookup.tokenizer} tokenizer splits or skips them."
        )
    if lookup.split_stop_words:
        words = listed(lookup.split_stop_words, 5)
        yield f"These stop words are several tokens, and cannot match: {words}."
