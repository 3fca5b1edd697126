"""From files to files: the twins of the commands shorten, score and fit."""

from __future__ import annotations  # help() then shows the types by their short names

from pathlib import Path
from typing import Any

from vocabtool.corpus import saved
from vocabtool.corpus.opening import is_path, opened
from vocabtool.corpus.parameters import Average, Paths, Per, Words, documented, given_options
from vocabtool.corpus.reports import CorpusReport, ShortenReport, corpus_facts
from vocabtool.corpus.scorer import require_average, require_table
from vocabtool.corpus.shortening import Shortening
from vocabtool.corpus.texts import FileTexts
from vocabtool.errors import VocabtoolError
from vocabtool.files.corpora.corpus import Split
from vocabtool.files.corpora.writing import write_texts
from vocabtool.files.formats.detect import PathLike, suffix
from vocabtool.files.formats.npy import write_array
from vocabtool.files.output import output_file, require_table_name, write_table
from vocabtool.interface import option
from vocabtool.tfidf.formulas import FormulaName, NormName, TokenizerName
from vocabtool.tfidf.options import Amount, Idf, Selection, Share, Tf, Unknown


@documented
def shorten(
    corpus: Paths,
    output: PathLike,
    *,
    keep: Share | None = None,
    max_tokens: int | None = None,
    threshold: float | str | None = None,
    top: int | None = None,
    label: str | int | None = None,
    average: Average | None = None,
    lowercase: bool = False,
    scheduler: Any = None,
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
) -> ShortenReport:
    """Shorten the texts of files to their best tokens. Give `keep`, or one of the three after it.

    Returns a report with the tokens in and out, the budget or threshold, and the coverage. For
    texts in memory, see `Tfidf.shorten`.

    Args:
        corpus: A text file, a table or a folder, or a list of them. "-" is standard input.
        output: Where the texts go, in the corpus's own shape. "-" is standard output. A .npy file
            gets the array of `Tfidf.sequences`.
    """
    options = given_options(locals())
    selection = Selection(keep, max_tokens, threshold, top, lowercase)
    require_average(average)
    if label is not None and (stats or not selection.is_budget):
        raise VocabtoolError(
            f"{option('label')} would do nothing here. Labels are learnt in fitting, not with "
            f"{option('stats')}, and count for {option('keep')} and {option('max_tokens')} alone."
        )
    with opened(_as_paths(corpus), options, [output], scheduler) as (scorer, texts):
        assert isinstance(texts, FileTexts)
        scorer = scorer.ready_for(texts, label)
        is_array = suffix(Path(output)) == ".npy"
        shortening = Shortening(scorer, texts, selection, average, as_numbers=is_array)
        if is_array:
            rows, width = shortening.array_shape()
            with output_file(Path(output)) as file:
                write_array(file, (rows, width), shortening.padded(width))
        else:
            blocks = shortening.blocks()
            write_texts(output, texts.corpus, blocks)
            next(blocks, None)  # the writer stops at the last text; this lets the pass end
        return shortening.report()


@documented
def score(
    corpus: Paths,
    output: PathLike,
    *,
    per: Per = "text",
    top: int | None = None,
    label: str | int | None = None,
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
) -> CorpusReport:
    """Write the TF-IDF scores of the texts of files as a table.

    Returns a report with the texts, tokens and terms, and the coverage. For a DataFrame, see
    `Tfidf.score`.

    Args:
        corpus: A text file, a table or a folder, or a list of them. "-" is standard input.
        output: The table to write. Its ending picks the format, and "-" is standard output.
        top: List only so many keywords of each text or label, the best first.
    """
    options = given_options(locals())
    require_table(per, top)
    if per == "label" and label is None:
        raise VocabtoolError(
            f"{option('per', per)} needs the labels' column. Add {option('label')}."
        )
    require_average(average)
    require_table_name(output)
    with opened(_as_paths(corpus), options, [output]) as (scorer, texts):
        scorer = scorer.ready_for(texts, label)
        unread_label = label if scorer.fitted_labels is None else None
        tables = scorer.score_tables(texts, per, average, top, unread_label)
        write_table(Path(output), tables, "scores")
        ranked = top is not None or per == "label"
        return CorpusReport(**corpus_facts(scorer.model, texts, ranked=ranked))


@documented
def fit(
    corpus: Paths,
    output: PathLike,
    *,
    label: str | int | None = None,
    scheduler: Any = None,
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
) -> CorpusReport:
    """Save the statistics of the texts of files, with the options and the vocabulary.

    Returns a report with the texts, tokens and terms, and the coverage.

    Args:
        corpus: A text file, a table or a folder, or a list of them. "-" is standard input.
        output: The file to save, for `stats` and `Tfidf.load`.
        stats: Saved statistics, to which the corpus's are added. Their vocabulary and options
            hold where you give none.
    """
    options = given_options(locals())
    with opened(_as_paths(corpus), options, [output], scheduler) as (scorer, texts):
        scorer = scorer.also_fitted_on(texts, label) if stats else scorer.fitted_on(texts, label)
        saved.write(Path(output), scorer.measured_model)
        return CorpusReport(**corpus_facts(scorer.model, texts, ranked=label is not None))


def _as_paths(corpus: Any) -> list[Path]:
    paths = [corpus] if is_path(corpus) else corpus
    if not isinstance(paths, list | tuple) or not all(map(is_path, paths)):
        raise VocabtoolError(
            "This call reads files. For texts in memory, use the methods of Tfidf."
        )
    if not paths:
        raise VocabtoolError("No corpus was given. Name a file or a folder.")
    return [Path(path) for path in paths]
