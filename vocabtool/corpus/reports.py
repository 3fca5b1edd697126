"""The summaries of work on a corpus."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from vocabtool.corpus.texts import Texts
from vocabtool.errors import counted, listed, quoted
from vocabtool.native import arrays
from vocabtool.reports import SHOWN, Report, percent
from vocabtool.tfidf.model import Model


@dataclass(repr=False, kw_only=True)
class CorpusReport(Report):
    texts: int
    source: str
    formula: str
    tokens_in: int
    terms: int
    coverage: (
        float | None
    )  # the share of tokens in the vocabulary, or else in the fitted statistics
    unknown_words: list[dict[str, Any]]  # the commonest
    notes: list[str] = field(default_factory=list)

    def lines(self) -> Iterator[str]:
        yield f"{counted(self.texts, 'text')}, {self.source}"
        yield f"Formula {self.formula}"
        yield from self.results()
        if self.coverage is not None:
            unknown = ", ".join(
                f"{quoted(row['word'], 30)} {row['count']:,}" for row in self.unknown_words
            )
            yield (
                f"Coverage: {percent(self.coverage)} of the tokens."
                + f" Commonest unknown words: {unknown}" * bool(unknown)
            )
        yield from self.notes

    def results(self) -> list[str]:
        return [f"{counted(self.tokens_in, 'token')}, {counted(self.terms, 'distinct term')}"]


@dataclass(repr=False, kw_only=True)
class ShortenReport(CorpusReport):
    tokens_out: int
    empty_texts: int
    threshold: float | None
    top: int | None
    average: str | None

    def results(self) -> list[str]:
        rule = f"--top {self.top}" if self.top else f"--threshold {number(self.threshold or 0)}"
        rule += f" --average {self.average}" * bool(self.average)
        share = percent(self.tokens_out, self.tokens_in)
        return [
            f"{counted(self.tokens_in, 'token')} in, {self.tokens_out:,} out ({share}) "
            f"with {rule}; {counted(self.empty_texts, 'text')} left empty"
        ]


def number(value: float) -> str:
    """With every digit, so that it reads back as the same number."""
    return repr(float(value)).removesuffix(".0")


def facts(model: Model, texts: Texts) -> dict[str, Any]:
    """The fields of `CorpusReport`."""
    own, lookup, notes = texts.statistics, model.lookup, []
    coverage, unknown = None, []
    if lookup.has_vocabulary or own is not model.statistics:
        counts = np.where(texts.known(model), 0, own.count)
        coverage = 1 - int(counts.sum()) / own.tokens if own.tokens else 1.0
        least = max(np.partition(counts, -SHOWN)[-SHOWN] if len(counts) > SHOWN else 1, 1)
        at = np.flatnonzero(counts >= least)
        at = at[np.argsort(-counts[at], kind="stable")[:SHOWN]]
        words = arrays.pick(own.terms, at).to_pylist()
        unknown = [
            {"word": word[:200], "count": count}
            for word, count in zip(words, counts[at].tolist(), strict=True)
        ]
    if own is not model.statistics:
        notes.append(
            f"The statistics are those of {counted(model.statistics.texts, 'fitted text')}."
        )
    if lookup.unmatchable:
        entries = counted(lookup.unmatchable, "entry", "entries")
        notes.append(
            f"{entries} of the vocabulary cannot match, since the {lookup.tokenizer} tokenizer splits or skips them."
        )
    if lookup.split_stop_words:
        notes.append(
            f"These stop words are several tokens, and cannot match: {listed(lookup.split_stop_words, 5)}."
        )
    return {
        "texts": own.texts,
        "source": texts.describe(),
        "formula": model.options.describe(),
        "tokens_in": own.tokens,
        "terms": len(own.terms),
        "coverage": coverage,
        "unknown_words": unknown,
        "notes": notes,
    }
