"""The commands that work on a vocabulary. Their options reach the library through `chosen`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Exit

import vocabtool as vt
from vocabtool.cli import options as shared
from vocabtool.cli.options import argument, chosen, file, flag, pairs, value
from vocabtool.cli.terminal import data_target, show, show_listing

if TYPE_CHECKING:
    from vocabtool.vocabulary.upkeep.differences import Differences


def extend(
    context: Context,
    vocab: shared.Vocab,
    files: Annotated[list[Path], shared.input_files("FILE")],
    column: shared.Column = None,
    sheet: shared.Sheet = None,
    header: shared.Header = None,
    encoding: shared.Encoding = None,
    set: Annotated[
        list[str] | None, pairs("COL=VALUE", "Fill the input's blanks in a column.")
    ] = None,
    language: shared.Language = None,
    case_sensitive: Annotated[
        bool, flag("--case-sensitive", "Keep mW and MW apart, from now on.")
    ] = False,
    compounds: Annotated[
        bool | None,
        flag("--compounds/--no-compounds", "Count words made of entries as known, from now on."),
    ] = None,
    key: Annotated[str | None, value("COLUMN", "Extend any table, by this unique column.")] = None,
    on_conflict: shared.OnConflict = None,
    add_columns: shared.AddColumns = False,
    ignore: shared.Ignore = None,
    rename: shared.Rename = None,
    allow_rejected: shared.AllowRejected = False,
    held: shared.Held = None,
    strict: shared.Strict = False,
    message: shared.Message = None,
    dry_run: shared.DryRun = False,
    json: shared.Json = False,
) -> None:
    """Add the rows of spreadsheets and word lists.

    VOCAB is a CSV, TSV or Parquet file, and is created if need be. A FILE is ODS, XLSX, XLS, CSV,
    TSV, Parquet, a word list or a Hunspell dictionary.
    """
    report = vt.Vocabulary(vocab).extend(*files, **chosen(context))
    show(report, json)
    if report.refused:
        raise Exit(1)


def remove(
    context: Context,
    vocab: shared.Vocab,
    words: Annotated[list[str], argument("WORD")],
    message: shared.Message = None,
    dry_run: shared.DryRun = False,
    json: shared.Json = False,
) -> None:
    """Remove words, and remember them as rejected."""
    report = vt.Vocabulary(vocab).remove(words, **chosen(context))
    show(report, json)


def check(
    context: Context,
    vocab: shared.Vocab,
    fix: Annotated[bool, flag("--fix", "Repair what is clear, and merge a git conflict.")] = False,
    language: shared.Language = None,
    message: shared.Message = None,
    dry_run: shared.DryRun = False,
    json: shared.Json = False,
) -> None:
    """Find duplicates, wrong cells and likely misreadings."""
    report = vt.Vocabulary(vocab).check(**chosen(context))
    show(report, json)
    if not report.ok:
        raise Exit(1)


def export(
    vocab: shared.Vocab,
    out: Annotated[Path, argument("OUT", Path)],
    json: shared.Json = False,
) -> None:
    """Write a spreadsheet, a word list or a Hunspell dictionary.

    OUT ends in .ods, .xlsx, .csv, .tsv, .parquet, .txt or .dic.
    """
    report = vt.Vocabulary(vocab).export(data_target(out, json))
    show(report, json)


def merge(
    context: Context,
    vocab: shared.Vocab,
    sheet: Annotated[Path, argument("SHEET", Path)],
    remove_missing: Annotated[
        bool, flag("--remove-missing", "Remove the rows that the sheet has lost.")
    ] = False,
    on_conflict: shared.OnConflict = None,
    add_columns: shared.AddColumns = False,
    ignore: shared.Ignore = None,
    rename: shared.Rename = None,
    allow_rejected: shared.AllowRejected = False,
    held: shared.Held = None,
    strict: shared.Strict = False,
    message: shared.Message = None,
    dry_run: shared.DryRun = False,
    json: shared.Json = False,
) -> None:
    """Take back an edited export, keeping what others changed."""
    report = vt.Vocabulary(vocab).merge(sheet, **chosen(context))
    show(report, json)
    if report.refused:
        raise Exit(1)


def diff(
    context: Context,
    old: Annotated[Path, argument("OLD", Path)],
    new: Annotated[Path, argument("NEW", Path)],
    key: Annotated[
        str | None, value("COLUMN", "The unique column of two tables that have no settings.")
    ] = None,
    output: shared.Output = None,
    json: shared.Json = False,
) -> None:
    """List the entries that were added, removed and updated.

    OLD and NEW are vocabularies, copies or exports. It exits with 1 if any entry differs.
    """
    report = vt.diff(old, new, _sheet_target(output, json), **chosen(context))
    _show_differences(report, json)
    if not report.same:
        raise Exit(1)


def log(
    context: Context,
    vocab: shared.Vocab,
    word: Annotated[str | None, argument("WORD")] = None,
    since: Annotated[
        str | None, value("DATE", "Only the changes from this day on, such as 2026-03-01.")
    ] = None,
    change: Annotated[int | None, value("N", "Show this change, cell by cell.")] = None,
    output: shared.Output = None,
    json: shared.Json = False,
) -> None:
    """Show who changed what, when and why."""
    options: dict[str, Any] = chosen(context) | {"output": _sheet_target(output, json)}
    report: Any = vt.Vocabulary(vocab).log(word, **options)
    if change is None:
        show(report, json, data=report.lines())
    else:
        _show_differences(report, json)


def _sheet_target(output: str | None, as_json: bool) -> str | Path | None:
    return None if output is None else data_target(output, as_json)


def _show_differences(report: "Differences", as_json: bool) -> None:
    if as_json or report.output:
        show(report, as_json)
    else:
        show_listing(report.listing(), report.summary())


def undo(
    context: Context,
    vocab: shared.Vocab,
    message: shared.Message = None,
    dry_run: shared.DryRun = False,
    json: shared.Json = False,
) -> None:
    """Take the last change back."""
    report = vt.Vocabulary(vocab).undo(**chosen(context))
    show(report, json)


def suggest(
    context: Context,
    vocab: shared.Vocab,
    words: Annotated[list[str] | None, argument("WORD")] = None,
    source: Annotated[
        Path | None, file("FILE", "Take the words from a list or a table.", "--from")
    ] = None,
    header: shared.Header = None,
    top: Annotated[int | None, value("K", "How many entries for each word. By default, 5.")] = None,
    corpus: Annotated[
        list[Path] | None,
        file("CORPUS", "Rank by the words and confusions of these texts. Can be repeated."),
    ] = None,
    column: Annotated[str | None, value("NAME", "The corpus's column of texts.")] = None,
    sheet: shared.Sheet = None,
    encoding: shared.Encoding = None,
    output: shared.Output = None,
    json: shared.Json = False,
) -> None:
    """List the entries nearest to each word."""
    report = vt.suggest(vocab, words or [], data_target(output, json), **chosen(context))
    show(report, json)


COMMANDS: list[Callable[..., None]] = [
    extend,
    remove,
    check,
    export,
    merge,
    diff,
    log,
    undo,
    suggest,
]
