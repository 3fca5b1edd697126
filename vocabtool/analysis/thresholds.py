"""`thresholds`: what each threshold would keep."""

from __future__ import annotations  # help() then shows the types by their short names

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vocabtool.analysis import thresholds_page
from vocabtool.analysis.curve import TABLE_SHARES, Curve, grid
from vocabtool.corpus.model import AnyTexts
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
from vocabtool.files.corpora.corpus import Split
from vocabtool.files.formats.detect import PathLike
from vocabtool.reports import aligned, percent
from vocabtool.tfidf.formulas import FormulaName, NormName, TokenizerName
from vocabtool.tfidf.options import Amount, Idf, Tf, Unknown

if TYPE_CHECKING:
    import pandas as pd


@dataclass(repr=False, kw_only=True)
class ThresholdsReport(CorpusReport):
    thresholds: list[dict[str, Any]]  # threshold, share_kept, tokens_kept, terms_kept, empty_texts

    def to_pandas(self) -> pd.DataFrame:
        """A row for each threshold."""
        import pandas as pd

        return pd.DataFrame(self.thresholds)

    def table(self) -> list[str]:
        """The lines of the summary that are its result."""
        header = ["threshold", "share kept", "tokens kept", "terms kept", "texts left empty"]
        rows = [
            [
                exact_digits(row["threshold"]),
                percent(row["share_kept"]),
                f"{row['tokens_kept']:,}",
                f"{row['terms_kept']:,}",
                f"{row['empty_texts']:,}",
            ]
            for row in self.thresholds
        ]
        return aligned([header, *rows])

    def lines(self) -> Iterator[str]:
        yield from super().lines()
        yield from self.table()


@documented
def thresholds(
    corpus: Paths | AnyTexts,
    *,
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
    encoding: str | None = None,
) -> ThresholdsReport:
    """Show what `shorten` would keep at each of a range of thresholds.

    Returns a report. Its `to_pandas()` has a row for each threshold, with the tokens and terms
    that are kept, and the texts that are left empty.

    Args:
        corpus: Files or folders, a DataFrame, or texts as for `Tfidf.fit`.
        html: A page to write, on which to try the thresholds on the texts. It works offline.
    """
    options = given_options(locals(), [*CORPUS_OPTIONS, "average"])
    require_average(average)
    with opened(corpus, options, [html]) as (scorer, texts):
        scorer = scorer.ready_for(texts)
        scores = texts.scores(scorer.model, scorer.averages(average))
        curve = Curve.of(scores)
        facts = corpus_facts(scorer.model, texts)
        report = ThresholdsReport(**facts, thresholds=_rows(curve, texts.statistics.tokens))
        if html is not None:
            thresholds_page.write(
                Path(html),
                summary=CorpusReport(**facts),
                curve=curve,
                scores=scores,
                texts=texts,
                options=options,
            )
            report.notes.append(f"Open {html} in a browser to try the thresholds on your texts.")
    return report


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
