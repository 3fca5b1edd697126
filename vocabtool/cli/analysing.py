"""The commands that work on a corpus."""

from pathlib import Path
from typing import Any

from click import argument, command

import vocabtool as vt
from vocabtool.cli import options as shared
from vocabtool.cli.options import FILE, choice, flag, given, value
from vocabtool.cli.terminal import data_target, show

Paths = tuple[Path, ...]


@command()
@shared.corpus
@value("--limit", "N", "The most rows to list. By default, 2000.", int)
@shared.output
@shared.terms
@shared.json
def scan(
    corpus: Paths, vocabulary: Path | None, output: str | None, json: bool, **options: Any
) -> None:
    """List the words that the vocabulary lacks, for review."""
    show(vt.scan(corpus, vocabulary, data_target(output, json), **given(options)), json)


@command()
@shared.corpus
@value("--threshold", "T", "Keep the tokens that score above T.", float)
@value("--keep", "SHARE", "Keep at most this share of all tokens, such as 30%.")
@value("--top", "K", "Keep each text's K best terms.", int)
@flag("--lowercase", "Write the tokens in lower case.")
@shared.output
@shared.model
@shared.average
@shared.scheduler
@shared.json
def shorten(corpus: Paths, output: str | None, json: bool, **options: Any) -> None:
    """Shorten texts to the words with the highest scores.

    CORPUS is a text file with a text in each line, several files or a folder with a text in each file, a table with a
    text in each row, or - for standard input. The output has the same shape.
    """
    show(vt.shorten(corpus, data_target(output, json), **given(options)), json)


@command()
@shared.corpus
@choice(
    "--per",
    "text token term",
    "A row for each term of each text (the default), each token, or each term.",
)
@shared.output
@shared.model
@shared.average
@shared.json
def score(corpus: Paths, output: str | None, json: bool, **options: Any) -> None:
    """Write the TF-IDF scores as a table."""
    show(vt.score(corpus, data_target(output, json), **given(options)), json)


@command()
@shared.corpus
@shared.html
@shared.model
@shared.average
@shared.json
def thresholds(corpus: Paths, json: bool, **options: Any) -> None:
    """Show what each threshold would keep."""
    report = vt.thresholds(corpus, **given(options))
    show(report, json, report.table())


@command()
@shared.corpus
@value("--output", "STATS", "The file to save.", FILE, "-o", required=True)
@shared.model
@shared.scheduler
@shared.json
def fit(corpus: Paths, output: Path, json: bool, **options: Any) -> None:
    """Save a corpus's statistics, for --stats on other texts."""
    show(vt.fit(corpus, data_target(output, json), **given(options)), json)


@command()
@shared.json
def formulas(json: bool) -> None:
    """Show the TF-IDF formulas."""
    table = vt.formulas()
    show(table, json, table.lines())


@command()
@argument("data", type=FILE, nargs=-1, required=True)
@value("--label", "COLUMN", 'The labels: a name, a number from 1, or "folder".')
@value("--k", "RANGE", "The numbers of clusters to try. By default, 2-10.", str, "-k")
@value("--components", "N", "Reduce to N dimensions. Texts get 100.", int)
@flag("--standardize", "Give each feature the same spread.", "--standardise")
@value("--seed", "N", "The seed for random choices. By default, 0.", int)
@shared.output
@shared.html
@shared.model
@shared.json
def cluster(data: Paths, output: str | None, json: bool, **options: Any) -> None:
    """Cluster texts or numbers, and compare with labels."""
    report = vt.cluster(data, output and data_target(output, json), **given(options))
    show(report, json, () if str(output) == "-" else list(report.lines())[len(report.summary) :])


COMMANDS = [scan, shorten, score, thresholds, fit, formulas, cluster]
