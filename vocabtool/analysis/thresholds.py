"""`thresholds`: what each budget and each threshold would keep."""

from __future__ import annotations  # help() then shows the types by their short names

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from vocabtool.analysis import thresholds_page
from vocabtool.analysis.budgets import budget_rows
from vocabtool.analysis.curve import TABLE_SHARES, Curve, grid
from vocabtool.corpus.labels import Labels
from vocabtool.corpus.model import AnyLabels, AnyTexts
from vocabtool.corpus.opening import opened
from vocabtool.corpus.parameters import (
    CORPUS_OPTIONS,
    Average,
    Paths,
    Words,
    documented,
    given_options,
)
from vocabtool.corpus.reports import CorpusReport, corpus_facts, exact_digits
from vocabtool.corpus.scorer import require_average
from vocabtool.errors import VocabtoolError, needs_extra, require_choice
from vocabtool.files.corpora.corpus import Split
from vocabtool.files.formats.detect import PathLike
from vocabtool.interface import option
from vocabtool.reports import aligned, percent
from vocabtool.tfidf.budget import Lengths
from vocabtool.tfidf.formulas import FormulaName, NormName, TokenizerName
from vocabtool.tfidf.options import Amount, Idf, Tf, Unknown
from vocabtool.tfidf.scores import Scores

if TYPE_CHECKING:
    import pandas as pd


COUNT_HEADERS = {
    "tokens_kept": "tokens kept",
    "terms_kept": "terms kept",
    "empty_texts": "texts left empty",
}


@dataclass(repr=False, kw_only=True)
class ThresholdsReport(CorpusReport):
    # Each row also has share_kept, tokens_kept, terms_kept, empty_texts and, with labels, accuracy.
    budgets: list[dict[str, Any]]  # keep, max_tokens
    thresholds: list[dict[str, Any]]  # threshold
    accuracy: float | None = None  # with every token

    def to_pandas(self, table: Literal["thresholds", "budgets"] = "thresholds") -> pd.DataFrame:
        """A row for each threshold, or for each budget."""
        import pandas as pd

        require_choice("table", table, ["thresholds", "budgets"])
        return pd.DataFrame(getattr(self, table))

    def table(self) -> list[str]:
        """The lines of the summary that are its result."""
        header = ["share kept", *COUNT_HEADERS.values()]
        if self.accuracy is not None:
            header.append("accuracy")
        budgets = [[row["keep"], str(row["max_tokens"]), *_cells(row)] for row in self.budgets]
        thresholds = [[exact_digits(row["threshold"]), *_cells(row)] for row in self.thresholds]
        return [
            *aligned([["keep", "max tokens", *header], *budgets]),
            "",
            *aligned([["threshold", *header], *thresholds]),
        ]

    def lines(self) -> Iterator[str]:
        yield from super().lines()
        yield from self.table()


def _cells(row: dict[str, Any]) -> list[str]:
    counts = [f"{row[name]:,}" for name in COUNT_HEADERS]
    accuracy = [f"{row['accuracy']:.1%}"] if "accuracy" in row else []
    return [percent(row["share_kept"]), *counts, *accuracy]


@documented
def thresholds(
    corpus: Paths | AnyTexts,
    *,
    label: str | int | AnyLabels | None = None,
    html: PathLike | None = None,
    average: Average | None = None,
    vocabulary: Words | None = None,
    formula: FormulaName | None = None,
    tokenizer: TokenizerName | None = None,
    tf: Tf | None = None,
    idf: Idf | None = None,
    norm: NormName | None = None,
    unknown: Unknown | None = None,
    stem: bool | None = None,
    compounds: bool | None = None,
    language: str | None = None,
    min_length: int | None = None,
    min_df: Amount | None = None,
    max_df: Amount | None = None,
    max_terms: int | None = None,
    stop_words: Words | None = None,
    stats: PathLike | None = None,
    split: Split | None = None,
    column: str | int | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> ThresholdsReport:
    """Show what `shorten` would keep with each of a range of budgets and of thresholds.

    Returns a report. Its `to_pandas("budgets")` and `to_pandas()` have a row for each, with the
    tokens and terms that are kept, and the texts that are left empty.

    Args:
        corpus: Files or folders, a DataFrame, or texts as for `Tfidf.fit`.
        label: The labels' column, "folder", or a label for each text. They weigh the terms, and
            with the extra "cluster" each row gets a classifier's accuracy on held-out texts.
        html: A page to write, on which to try the thresholds on the texts. It works offline.
    """
    options = given_options(locals(), [*CORPUS_OPTIONS, "average"])
    require_average(average)
    with opened(corpus, options, [html]) as (scorer, texts):
        scorer = scorer.ready_for(texts, label)
        scores = texts.scores(scorer.model, scorer.averages(average))
        curve = Curve.of(scores)
        fitted = scorer.lengths_for(texts)
        at_hand = fitted
        if texts is not scorer.fitted_texts:
            at_hand = Lengths.of(texts.measure(scorer.model), texts.statistics.tokens)
        report = ThresholdsReport(
            **corpus_facts(scorer.model, texts, ranked=True),
            budgets=budget_rows(scores, at_hand, fitted),
            thresholds=_rows(curve, texts.statistics.tokens),
        )
        labels = scorer.fitted_labels or scorer.labels_of(texts, label)
        if labels is not None:
            labels.require_groups()
            _add_accuracies(report, scores, labels)
        if html is not None:
            thresholds_page.write(
                Path(html),
                summary=CorpusReport(**corpus_facts(scorer.model, texts)),
                curve=curve,
                scores=scores,
                texts=texts,
                options=options,
            )
            report.notes.append(f"Open {html} in a browser to try the thresholds on your texts.")
    return report


def _add_accuracies(report: ThresholdsReport, scores: Scores, labels: Labels) -> None:
    try:
        with needs_extra("cluster"):
            from vocabtool.analysis.accuracy import held_out_accuracies
    except VocabtoolError as lacking:
        report.notes.append(f"No accuracy is shown. {lacking}")
        return
    budgets = [row["max_tokens"] for row in report.budgets]
    limits = [row["threshold"] for row in report.thresholds]
    found = held_out_accuracies(scores, labels, budgets, limits)
    if found is None:
        report.notes.append("No accuracy is shown, since too few texts have labels.")
        return
    report.accuracy = found.every_token
    rows = [*report.budgets, *report.thresholds]
    for row, accuracy in zip(rows, [*found.by_budget, *found.by_threshold], strict=True):
        row["accuracy"] = accuracy
    report.notes.append(
        f"The accuracy is a linear SVM's on {found.tested:,} held-out texts. "
        f"With every token it is {found.every_token:.1%}."
    )
    fitted = scores.model.statistics
    if fitted.has_labels and fitted is not scores.tokens.statistics:
        report.notes.append(
            "If the statistics were fitted with these very texts' labels, the budgets' accuracy is "
            f"too high. Then leave out {option('stats')}."
        )


def _rows(curve: Curve, all_tokens: int) -> list[dict[str, Any]]:
    return [
        {
            "threshold": float(grid()[step]),
            "share_kept": int(curve.tokens[step]) / max(all_tokens, 1),
            "tokens_kept": int(curve.tokens[step]),
            "terms_kept": int(curve.terms[step]),
            "empty_texts": int(curve.empty_texts[step]),
        }
        for step in curve.steps(TABLE_SHARES)
    ]
