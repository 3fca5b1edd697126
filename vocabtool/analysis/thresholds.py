"""What each threshold would keep, from one pass over the scores."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from vocabtool.corpus import commands
from vocabtool.corpus.reports import CorpusReport, facts, number
from vocabtool.files.formats.detect import PathLike
from vocabtool.native.arrays import F64, I64
from vocabtool.reports import aligned, percent
from vocabtool.tfidf.scores import PROTECTED, Bags, Scores
from vocabtool.tfidf.select import droppable, protected_tokens

if TYPE_CHECKING:
    import pandas as pd

SHARES = [
    0.9,
    0.8,
    0.7,
    0.6,
    0.5,
    0.4,
    0.3,
    0.2,
    0.1,
    0.05,
    0.01,
]  # of the tokens that any threshold can keep


@cache
def grid() -> F64:
    """The thresholds that are tried: every number of three significant digits, so that each is easy to type."""
    positive = np.array(
        [float(f"{digits}e{power}") for power in range(-8, 5) for digits in range(100, 1000)]
    )
    return np.r_[-positive[::-1], 0.0, positive]


def levels(scores: F64) -> I64:
    """A score stays at the thresholds `grid()[:level]`."""
    return np.searchsorted(grid(), scores)


@dataclass(frozen=True)
class Curve:
    """A value for each threshold of the grid."""

    tokens: I64
    terms: I64
    empty_texts: I64
    term_levels: I64  # of each term's best score

    @classmethod
    def of(cls, scores: Scores) -> "Curve":
        size, statistics, protected = (
            len(grid()),
            scores.tokens.statistics,
            scores.verdicts.protected,
        )
        always = np.append(protected, False)[scores.tokens.term_of_form]

        def collect(bags: Bags) -> tuple[Any, ...]:
            values, counts = droppable(scores, bags)
            filled = np.flatnonzero(np.diff(bags.offsets))
            texts = np.zeros(len(bags.offsets) - 1, np.int64)
            texts[filled] = levels(np.maximum.reduceat(bags.scores, bags.offsets[filled]))
            if protected.any():
                safe = np.flatnonzero(
                    always.take(bags.block.forms) & ((bags.items >= 0) | (bags.items == PROTECTED))
                )
                texts[np.searchsorted(bags.block.offsets, safe, "right") - 1] = size
            return (
                np.bincount(levels(values), counts, size + 1),
                np.bincount(texts, minlength=size + 1),
                bags,
            )

        tokens, texts, best = (
            np.zeros(size + 1),
            np.zeros(size + 1, np.int64),
            np.full(len(scores.terms), -np.inf),
        )
        for block_tokens, block_texts, bags in scores.map(collect, "Trying thresholds"):
            tokens, texts = tokens + block_tokens, texts + block_texts
            np.maximum.at(best, bags.terms, bags.scores)
        tokens[size] += protected_tokens(scores)
        term_levels = np.where(protected, size, levels(best))
        terms = np.bincount(term_levels, minlength=size + 1)
        return cls(
            _above(tokens.astype(np.int64)),
            _above(terms),
            statistics.texts - _above(texts),
            term_levels,
        )

    def steps(self, shares: Any) -> I64:
        """Places in the grid: one that drops no score, and the lowest that keeps at most each share of the rest."""
        zero, most, least = len(grid()) // 2, self.tokens[0], self.tokens[-1]
        first = min(zero, int(np.flatnonzero(self.tokens == most)[-1]))
        return np.unique(
            np.r_[
                first,
                np.searchsorted(-self.tokens, -(least + np.asarray(shares) * (most - least))).clip(
                    first, len(grid()) - 1
                ),
            ]
        )


def _above(counts: I64) -> I64:
    return np.cumsum(counts[::-1])[::-1][1:]


@dataclass(repr=False, kw_only=True)
class ThresholdsReport(CorpusReport):
    thresholds: list[dict[str, Any]]

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.thresholds)

    def table(self) -> list[str]:
        rows = [
            [
                number(row["threshold"]),
                percent(row["share_kept"]),
                *(f"{row[name]:,}" for name in ("tokens_kept", "terms_kept", "empty_texts")),
            ]
            for row in self.thresholds
        ]
        return aligned(
            [["threshold", "share kept", "tokens kept", "terms kept", "texts left empty"], *rows]
        )

    def lines(self) -> Any:
        return [*super().lines(), *self.table()]


def thresholds(
    corpus: Any, *, html: PathLike | None = None, average: str | None = None, **options: Any
) -> ThresholdsReport:
    """For a range of thresholds: the tokens and terms kept, and the texts left empty. `html` writes a page to try them.

    The corpus is files, or texts from Python. The options are those of `shorten`.
    """
    commands.require_average(average)
    with commands.opened(corpus, [html], options) as (tfidf, texts):
        scores = commands.counted(tfidf, texts, options).scores(
            tfidf.model, tfidf.averages(average)
        )
        curve, total = Curve.of(scores), max(texts.statistics.tokens, 1)
        rows = [
            {"threshold": float(grid()[step]), "share_kept": int(curve.tokens[step]) / total}
            | {
                "tokens_kept": int(curve.tokens[step]),
                "terms_kept": int(curve.terms[step]),
                "empty_texts": int(curve.empty_texts[step]),
            }
            for step in curve.steps(SHARES).tolist()
        ]
        report = ThresholdsReport(**facts(tfidf.model, texts), thresholds=rows)
        if html is not None:
            from vocabtool.analysis import thresholds_page

            thresholds_page.write(
                Path(html), report, curve, scores, texts, options | {"average": average}
            )
            report.notes.append(f"Open {html} in a browser to try the thresholds on your texts.")
    return report
