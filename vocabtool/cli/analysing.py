"""The commands that work on a corpus. Their options reach the library through `chosen`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from typer import Context

import vocabtool as vt
from vocabtool.cli import options as shared
from vocabtool.cli.options import choice, chosen, file, flag, value
from vocabtool.cli.terminal import data_target, show


def scan(
    context: Context,
    corpus: shared.Corpus,
    limit: Annotated[int | None, value("N", "The most rows to list. By default, 2000.")] = None,
    decide: Annotated[bool, flag("--decide", "Fill in the decisions that are sure.")] = False,
    output: shared.Output = None,
    vocabulary: shared.Vocabulary = None,
    stem: shared.Stem = False,
    compounds: shared.Compounds = None,
    language: shared.Language = None,
    formula: shared.Formula = None,
    tokenizer: shared.Tokenizer = None,
    tf: shared.Tf = None,
    idf: shared.Idf = None,
    norm: shared.Norm = None,
    min_length: shared.MinLength = None,
    min_df: shared.MinDf = None,
    max_df: shared.MaxDf = None,
    stop_words: shared.StopWords = None,
    split: shared.Split = None,
    column: shared.Column = None,
    sheet: shared.Sheet = None,
    header: shared.Header = None,
    encoding: shared.Encoding = None,
    json: shared.Json = False,
) -> None:
    """List the words that the vocabulary lacks, for review."""
    options = chosen(context, but=["vocabulary"])
    report = vt.scan(corpus, vocabulary, data_target(output, json), **options)
    show(report, json)


def shorten(
    context: Context,
    corpus: shared.Corpus,
    keep: Annotated[
        str | None, value("SHARE", "Keep this share of all tokens, such as 30%: each text's best.")
    ] = None,
    max_tokens: Annotated[int | None, value("N", "Keep each text's N best tokens.")] = None,
    threshold: Annotated[
        str | None, value("T", "Keep the tokens that score above T; or find a T that keeps 30%.")
    ] = None,
    top: Annotated[int | None, value("K", "Keep each text's K highest-scoring terms.")] = None,
    label: shared.Label = None,
    lowercase: Annotated[bool, flag("--lowercase", "Write the tokens in lower case.")] = False,
    output: shared.Output = None,
    vocabulary: shared.Vocabulary = None,
    stem: shared.Stem = False,
    compounds: shared.Compounds = None,
    language: shared.Language = None,
    formula: shared.Formula = None,
    tokenizer: shared.Tokenizer = None,
    tf: shared.Tf = None,
    idf: shared.Idf = None,
    norm: shared.Norm = None,
    min_length: shared.MinLength = None,
    min_df: shared.MinDf = None,
    max_df: shared.MaxDf = None,
    stop_words: shared.StopWords = None,
    split: shared.Split = None,
    column: shared.Column = None,
    sheet: shared.Sheet = None,
    header: shared.Header = None,
    encoding: shared.Encoding = None,
    unknown: shared.Unknown = None,
    max_terms: shared.MaxTerms = None,
    stats: shared.Stats = None,
    average: shared.Average = None,
    scheduler: shared.Scheduler = None,
    json: shared.Json = False,
) -> None:
    """Shorten texts to the words that say most.

    CORPUS is a text file with a text in each line, several files or a folder with a text in each
    file, a table with a text in each row, or - for standard input. The output has the same shape,
    or is an array of term numbers if its name ends in .npy.
    """
    report = vt.shorten(corpus, data_target(output, json), **chosen(context))
    show(report, json)


def score(
    context: Context,
    corpus: shared.Corpus,
    per: Annotated[
        Literal["text", "token", "term", "label"] | None,
        choice("A row for each term of each text (the default) or label, or each token or term."),
    ] = None,
    top: Annotated[int | None, value("K", "Only the K keywords of each text or label.")] = None,
    label: shared.Label = None,
    output: shared.Output = None,
    vocabulary: shared.Vocabulary = None,
    stem: shared.Stem = False,
    compounds: shared.Compounds = None,
    language: shared.Language = None,
    formula: shared.Formula = None,
    tokenizer: shared.Tokenizer = None,
    tf: shared.Tf = None,
    idf: shared.Idf = None,
    norm: shared.Norm = None,
    min_length: shared.MinLength = None,
    min_df: shared.MinDf = None,
    max_df: shared.MaxDf = None,
    stop_words: shared.StopWords = None,
    split: shared.Split = None,
    column: shared.Column = None,
    sheet: shared.Sheet = None,
    header: shared.Header = None,
    encoding: shared.Encoding = None,
    unknown: shared.Unknown = None,
    max_terms: shared.MaxTerms = None,
    stats: shared.Stats = None,
    average: shared.Average = None,
    json: shared.Json = False,
) -> None:
    """Write the TF-IDF scores as a table."""
    report = vt.score(corpus, data_target(output, json), **chosen(context))
    show(report, json)


def thresholds(
    context: Context,
    corpus: shared.Corpus,
    label: shared.Label = None,
    html: shared.Html = None,
    vocabulary: shared.Vocabulary = None,
    stem: shared.Stem = False,
    compounds: shared.Compounds = None,
    language: shared.Language = None,
    formula: shared.Formula = None,
    tokenizer: shared.Tokenizer = None,
    tf: shared.Tf = None,
    idf: shared.Idf = None,
    norm: shared.Norm = None,
    min_length: shared.MinLength = None,
    min_df: shared.MinDf = None,
    max_df: shared.MaxDf = None,
    stop_words: shared.StopWords = None,
    split: shared.Split = None,
    column: shared.Column = None,
    sheet: shared.Sheet = None,
    header: shared.Header = None,
    encoding: shared.Encoding = None,
    unknown: shared.Unknown = None,
    max_terms: shared.MaxTerms = None,
    stats: shared.Stats = None,
    average: shared.Average = None,
    json: shared.Json = False,
) -> None:
    """Show what each budget and threshold would keep."""
    report = vt.thresholds(corpus, **chosen(context))
    show(report, json, data=report.table())


def fit(
    context: Context,
    corpus: shared.Corpus,
    output: Annotated[Path, file("STATS", "The file to save.", "--output", "-o")],
    label: shared.Label = None,
    vocabulary: shared.Vocabulary = None,
    stem: shared.Stem = False,
    compounds: shared.Compounds = None,
    language: shared.Language = None,
    formula: shared.Formula = None,
    tokenizer: shared.Tokenizer = None,
    tf: shared.Tf = None,
    idf: shared.Idf = None,
    norm: shared.Norm = None,
    min_length: shared.MinLength = None,
    min_df: shared.MinDf = None,
    max_df: shared.MaxDf = None,
    stop_words: shared.StopWords = None,
    split: shared.Split = None,
    column: shared.Column = None,
    sheet: shared.Sheet = None,
    header: shared.Header = None,
    encoding: shared.Encoding = None,
    unknown: shared.Unknown = None,
    max_terms: shared.MaxTerms = None,
    stats: shared.Stats = None,
    scheduler: shared.Scheduler = None,
    json: shared.Json = False,
) -> None:
    """Save a corpus's statistics, for --stats on other texts."""
    report = vt.fit(corpus, data_target(output, json), **chosen(context))
    show(report, json)


def formulas(json: shared.Json = False) -> None:
    """Show the TF-IDF formulas."""
    report = vt.formulas()
    show(report, json, data=report.lines())


def cluster(
    context: Context,
    data: Annotated[list[Path], shared.input_files("DATA")],
    label: shared.Label = None,
    k: Annotated[
        str | None, value("RANGE", "The numbers of clusters to try. By default, 2-10.", "--k", "-k")
    ] = None,
    components: Annotated[int | None, value("N", "Reduce to N dimensions. Texts get 100.")] = None,
    standardize: Annotated[
        bool, flag("--standardize", "Give each feature the same spread.", "--standardise")
    ] = False,
    seed: Annotated[int | None, value("N", "The seed for random choices. By default, 0.")] = None,
    output: shared.Output = None,
    html: shared.Html = None,
    vocabulary: shared.Vocabulary = None,
    stem: shared.Stem = False,
    compounds: shared.Compounds = None,
    language: shared.Language = None,
    formula: shared.Formula = None,
    tokenizer: shared.Tokenizer = None,
    tf: shared.Tf = None,
    idf: shared.Idf = None,
    norm: shared.Norm = None,
    min_length: shared.MinLength = None,
    min_df: shared.MinDf = None,
    max_df: shared.MaxDf = None,
    stop_words: shared.StopWords = None,
    split: shared.Split = None,
    column: shared.Column = None,
    sheet: shared.Sheet = None,
    header: shared.Header = None,
    encoding: shared.Encoding = None,
    unknown: shared.Unknown = None,
    max_terms: shared.MaxTerms = None,
    stats: shared.Stats = None,
    json: shared.Json = False,
) -> None:
    """Cluster texts or numbers, and compare with labels."""
    target = data_target(output, json) if output else None
    report = vt.cluster(data, target, **chosen(context))
    if output == "-":  # standard output has the samples' clusters
        show(report, json)
    else:
        tables = list(report.lines())[len(report.summary) :]
        show(report, json, data=tables)


COMMANDS: list[Callable[..., None]] = [scan, shorten, score, thresholds, fit, formulas, cluster]
