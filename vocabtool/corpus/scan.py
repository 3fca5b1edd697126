"""`scan`: the words of a corpus that the vocabulary lacks, as a sheet for an editor to review."""

from __future__ import annotations  # help() then shows the types by their short names

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from vocabtool.corpus.model import AnyTexts
from vocabtool.corpus.opening import opened
from vocabtool.corpus.parameters import Paths, Words, documented, given_options
from vocabtool.corpus.reports import CorpusReport, corpus_facts
from vocabtool.corpus.review import COLUMN_NOTES, missing_terms, review_table
from vocabtool.errors import VocabtoolError, counted, require_whole
from vocabtool.files.apostrophes import write_for_editors
from vocabtool.files.corpora.corpus import Split
from vocabtool.files.formats.detect import PathLike
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.frames import table_as_frame
from vocabtool.files.output import STANDARD_STREAM, require_table_name
from vocabtool.interface import command, option
from vocabtool.native import arrays
from vocabtool.reports import NOT_JSON, percent
from vocabtool.spelling.index import Index
from vocabtool.tfidf.formulas import FormulaName, NormName, TokenizerName
from vocabtool.tfidf.options import Amount, Idf, Tf, Unknown
from vocabtool.vocabulary.columns import DECISION, DECISIONS
from vocabtool.vocabulary.terms import cache_folder, is_table_file

if TYPE_CHECKING:
    import pandas as pd


@dataclass(repr=False, kw_only=True)
class ScanReport(CorpusReport):
    missing: int  # distinct words that could be listed
    rows: int
    decided: int  # rows whose decision is filled in
    coverage_if_accepted: float
    table: pa.Table = field(metadata=NOT_JSON)

    def to_pandas(self) -> pd.DataFrame:
        """The sheet. Fill in its decisions, and `extend` takes it."""
        return table_as_frame(self.table)

    def _formula_lines(self) -> Iterator[str]:
        """Editors read this summary. The attribute `formula` still names it."""
        return iter([])

    def _result_line(self) -> str:
        decided = f", and decides {self.decided:,}" if self.decided else ""
        return (
            f"{counted(self.missing, 'word is', 'words are')} missing; "
            f"the sheet lists {self.rows:,}{decided}. "
            f"With all of those accepted, coverage would be {percent(self.coverage_if_accepted)}."
        )

    def _repr_html_(self) -> str:
        return super()._repr_html_() + self.to_pandas().head(20).to_html(classes="tex2jax_ignore")


@documented
def scan(
    corpus: Paths | AnyTexts,
    vocabulary: Words | None,
    output: PathLike | None = None,
    *,
    limit: int = 2000,
    decide: bool = False,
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
) -> ScanReport:
    """List the words that the vocabulary lacks and has not rejected, the most worthwhile first.

    Returns a report with the coverage as it is, and as it would be. Its `to_pandas()` is the sheet.

    Args:
        corpus: Files or folders, a DataFrame, or texts as for `Tfidf.fit`.
        vocabulary: A `Vocabulary`, a file, a DataFrame or a list of words. None is refused.
        output: The review sheet to write, for `Vocabulary.extend`. Its ending picks the format.
        limit: The most rows to list.
        decide: Fill in the decisions that are sure, with their confidence. Nothing changes until
            the sheet is given to `Vocabulary.extend`.
        unknown: Has no effect: a scan always scores the words outside the vocabulary.
        stats: A file from `fit`, whose options hold where you give none. The counts are always
            those of the corpus.
    """
    options = given_options(locals()) | {"unknown": "score"}
    require_whole("limit", limit, 1)
    if vocabulary is None:
        raise VocabtoolError(
            f"scan compares a corpus with a vocabulary. Name one with {option('vocabulary')}."
        )
    if output is not None:
        require_table_name(output)
    if isinstance(corpus, Iterator):
        corpus = list(corpus)  # it is read again for the contexts

    with opened(corpus, options, [output]) as (scorer, texts):
        model = scorer.fitted_on(texts).model
        scores = texts.scores(model)
        missing = missing_terms(scores)
        index = Index(model.lookup.vocabulary, cache_folder(vocabulary))
        review = review_table(scores, texts, missing, index, limit, decide)
        facts = corpus_facts(model, texts)

    gain = review.listed_tokens / max(model.statistics.tokens, 1)
    report = ScanReport(
        **facts,
        missing=review.missing_words,
        rows=len(review.table),
        decided=int(arrays.filled(review.table[DECISION].combine_chunks()).sum()),
        coverage_if_accepted=min(facts["coverage"] + gain, 1),
        table=review.table,
    )
    if output is not None:
        _write_review(output, report, vocabulary)
    return report


def _write_review(output: PathLike, report: ScanReport, vocabulary: Any) -> None:
    sheet = Sheet("review", report.table, choices={DECISION: DECISIONS}, notes=COLUMN_NOTES)
    report.notes += write_for_editors(output, [sheet])
    if is_table_file(vocabulary) and Path(output) != STANDARD_STREAM:
        extend = command("extend", Path(vocabulary), output)
        choices = "add, form, misreading or reject"
        step = "Check the decisions" if report.decided else f"Choose {choices}"
        report.notes.append(f"{step} in the sheet, then run: {extend}")
