"""The commands that work on a vocabulary."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

import vocabtool as vt
from vocabtool.cli.options import INCOMING, READING, Json, Output, VocabularyFile, given, takes
from vocabtool.cli.terminal import data_target, show


@takes(*READING, "set", "language", *INCOMING)
def extend(
    vocab: VocabularyFile,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="ODS, XLSX, XLS, CSV, TSV, Parquet, TXT or DIC.")],
    case_sensitive: Annotated[bool, Option("--case-sensitive", help="Keep mW and MW apart, from now on.")] = False,
    key: Annotated[str | None, Option(metavar="COLUMN", help="Extend any table, by this unique column.")] = None,
    json: Json = False,
    **options: Any,
) -> None:
    """Add the rows of spreadsheets and word lists to a vocabulary, which is created if need be."""
    report = vt.Vocabulary(vocab).extend(*files, case_sensitive=case_sensitive, key=key, **given(options))
    show(report, json)
    raise Exit(int(report.refused))


@takes("dry_run")
def remove(
    vocab: VocabularyFile, words: Annotated[list[str], Argument(metavar="WORD...")], json: Json = False, **options: Any
) -> None:
    """Remove words, and remember them as rejected."""
    show(vt.Vocabulary(vocab).remove(words, **given(options)), json)


@takes("language", "dry_run")
def check(
    vocab: VocabularyFile,
    fix: Annotated[bool, Option("--fix", help="Repair what needs no judgement.")] = False,
    json: Json = False,
    **options: Any,
) -> None:
    """Find duplicates, wrong cells, invisible characters and likely misreadings."""
    report = vt.Vocabulary(vocab).check(fix=fix, **given(options))
    show(report, json)
    raise Exit(int(not report.ok))


def export(
    vocab: VocabularyFile,
    out: Annotated[Path, Argument(metavar="OUT", help="Ends in .ods, .xlsx, .csv, .tsv, .parquet, .txt or .dic.")],
    json: Json = False,
) -> None:
    """Write the vocabulary as a spreadsheet, a word list or a Hunspell dictionary."""
    show(vt.Vocabulary(vocab).export(data_target(out, json)), json)


@takes(*INCOMING)
def merge(
    vocab: VocabularyFile,
    sheet: Annotated[Path, Argument(metavar="SHEET", help="An edited ODS or XLSX export.")],
    remove_missing: Annotated[
        bool, Option("--remove-missing", help="Remove the rows that the sheet has lost.")
    ] = False,
    json: Json = False,
    **options: Any,
) -> None:
    """Take back an edited export, keeping what others have changed since."""
    report = vt.Vocabulary(vocab).merge(sheet, remove_missing=remove_missing, **given(options))
    show(report, json)
    raise Exit(int(report.refused))


def log(
    vocab: VocabularyFile, word: Annotated[str | None, Argument(metavar="[WORD]")] = None, json: Json = False
) -> None:
    """Show what changed, when and from which file; also for one word."""
    report = vt.Vocabulary(vocab).log(word)
    show(report, json, report.lines())


@takes("dry_run")
def undo(vocab: VocabularyFile, json: Json = False, **options: Any) -> None:
    """Take the last change back."""
    show(vt.Vocabulary(vocab).undo(**given(options)), json)


def suggest(
    vocab: Annotated[Path, Argument(metavar="VOCAB", help="A vocabulary or a word list.")],
    words: Annotated[list[str] | None, Argument(metavar="[WORD]...")] = None,
    source: Annotated[
        Path | None, Option("--from", metavar="FILE", help="Take the words from a list or a table.")
    ] = None,
    top: Annotated[int, Option(metavar="K", help="How many entries for each word.")] = 5,
    output: Output = None,
    json: Json = False,
) -> None:
    """List the entries nearest to each word."""
    show(vt.suggest(vocab, words or [], data_target(output, json), source=source, top=top), json)


COMMANDS: list[Callable[..., None]] = [extend, remove, check, export, merge, log, undo, suggest]
