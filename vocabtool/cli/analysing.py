"""The commands that work on a corpus."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import vocabtool as vt
from vocabtool.cli.options import MODEL, READING, TERMS, CorpusFiles, Json, Output, given, takes
from vocabtool.cli.terminal import data_target, show


@takes("vocabulary", *TERMS, "split", *READING)
def scan(
    corpus: CorpusFiles,
    output: Output = None,
    limit: Annotated[int, Option(metavar="N", help="The most rows to list.")] = 2000,
    json: Json = False,
    **options: Any,
) -> None:
    """Make a review sheet of the words that the vocabulary lacks."""
    vocabulary = options.pop("vocabulary")
    show(vt.scan(corpus, vocabulary, data_target(output, json), limit=limit, **given(options)), json)


@takes("average", *MODEL, "scheduler")
def shorten(
    corpus: CorpusFiles,
    threshold: Annotated[float | None, Option(metavar="T", help="Keep the tokens that score above T.")] = None,
    keep: Annotated[
        str | None, Option(metavar="SHARE", help="Keep at most this share of all tokens, such as 30%.")
    ] = None,
    top: Annotated[int | None, Option(metavar="K", help="Keep each text's K best terms.")] = None,
    lowercase: Annotated[bool, Option("--lowercase", help="Write the tokens in lower case.")] = False,
    output: Output = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Shorten texts to the words with the highest TF-IDF scores."""
    target = data_target(output, json)
    show(
        vt.shorten(corpus, target, threshold=threshold, keep=keep, top=top, lowercase=lowercase, **given(options)), json
    )


@takes("average", *MODEL)
def score(
    corpus: CorpusFiles,
    per: Annotated[
        str, Option(metavar="text|token|term", help="A row for each term of each text, token, or term.")
    ] = "text",
    output: Output = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Write the TF-IDF scores as a table."""
    show(vt.score(corpus, data_target(output, json), per=per, **given(options)), json)


@takes("html", "average", *MODEL)
def thresholds(corpus: CorpusFiles, json: Json = False, **options: Any) -> None:
    """Show what each threshold would keep."""
    report = vt.thresholds(corpus, **given(options))
    show(report, json, report.table())


@takes(*MODEL, "scheduler")
def fit(
    corpus: CorpusFiles,
    output: Annotated[Path, Option("-o", "--output", metavar="STATS", help="The file to save.")],
    json: Json = False,
    **options: Any,
) -> None:
    """Save a corpus's statistics, to score other texts with --stats."""
    show(vt.fit(corpus, data_target(output, json), **given(options)), json)


def formulas(json: Json = False) -> None:
    """Show the TF-IDF formulas."""
    table = vt.formulas()
    show(table, json, table.lines())


@takes("html", *MODEL)
def cluster(
    data: Annotated[list[Path], Argument(metavar="DATA...", help="A corpus, or a table of numbers.")],
    label: Annotated[
        str | None, Option(metavar="COLUMN", help='The labels: a name, a number from 1, or "folder".')
    ] = None,
    k: Annotated[str, Option("--k", "-k", metavar="RANGE", help="The numbers of clusters to try.")] = "2-10",
    components: Annotated[int | None, Option(metavar="N", help="Reduce to N dimensions; texts get 100.")] = None,
    standardize: Annotated[
        bool, Option("--standardize", "--standardise", help="Give each feature the same spread.")
    ] = False,
    seed: Annotated[int, Option(metavar="N", help="The seed for random choices.")] = 0,
    output: Output = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Find clusters in texts or numbers, and compare them with labels."""
    target = output and data_target(output, json)
    report = vt.cluster(
        data, target, label=label, k=k, components=components, standardize=standardize, seed=seed, **given(options)
    )
    show(report, json, () if str(target) == "-" else [line for line in report.lines() if line not in report.summary])


COMMANDS: list[Callable[..., None]] = [scan, shorten, score, thresholds, fit, formulas, cluster]
