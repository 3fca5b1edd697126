"""The commands that work on a vocabulary."""

import sys
from pathlib import Path
from typing import Any

from click import argument, command

import vocabtool as vt
from vocabtool.cli import options as shared
from vocabtool.cli.options import FILE, flag, given, pairs, value
from vocabtool.cli.terminal import data_target, show


@command()
@shared.vocab
@argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
@shared.reading
@pairs("--set", "COL=VALUE", "Fill the input's blanks in a column.")
@shared.language
@flag("--case-sensitive", "Keep mW and MW apart, from now on.")
@value("--key", "COLUMN", "Extend any table, by this unique column.")
@shared.incoming
@shared.json
def extend(vocab: Path, files: tuple[Path, ...], json: bool, **options: Any) -> None:
    """Add the rows of spreadsheets and word lists.

    VOCAB is a CSV, TSV or Parquet file, and is created if need be. A FILE is ODS, XLSX, XLS, CSV, TSV, Parquet, a word
    list or a Hunspell dictionary.
    """
    report = vt.Vocabulary(vocab).extend(*files, **given(options))
    show(report, json)
    if report.refused:
        sys.exit(1)


@command()
@shared.vocab
@argument("words", metavar="WORD...", nargs=-1, required=True)
@shared.dry_run
@shared.json
def remove(vocab: Path, words: tuple[str, ...], dry_run: bool, json: bool) -> None:
    """Remove words, and remember them as rejected."""
    show(vt.Vocabulary(vocab).remove(words, dry_run=dry_run), json)


@command()
@shared.vocab
@flag("--fix", "Repair what needs no judgement.")
@shared.language
@shared.dry_run
@shared.json
def check(vocab: Path, json: bool, **options: Any) -> None:
    """Find duplicates, wrong cells and likely misreadings."""
    report = vt.Vocabulary(vocab).check(**options)
    show(report, json)
    if not report.ok:
        sys.exit(1)


@command()
@shared.vocab
@argument("out", type=FILE)
@shared.json
def export(vocab: Path, out: Path, json: bool) -> None:
    """Write a spreadsheet, a word list or a Hunspell dictionary.

    OUT ends in .ods, .xlsx, .csv, .tsv, .parquet, .txt or .dic.
    """
    show(vt.Vocabulary(vocab).export(data_target(out, json)), json)


@command()
@shared.vocab
@argument("sheet", type=FILE)
@flag("--remove-missing", "Remove the rows that the sheet has lost.")
@shared.incoming
@shared.json
def merge(vocab: Path, sheet: Path, json: bool, **options: Any) -> None:
    """Take back an edited export, keeping what others changed."""
    report = vt.Vocabulary(vocab).merge(sheet, **given(options))
    show(report, json)
    if report.refused:
        sys.exit(1)


@command()
@shared.vocab
@argument("word", required=False)
@shared.json
def log(vocab: Path, word: str | None, json: bool) -> None:
    """Show what changed, when and from which file."""
    report = vt.Vocabulary(vocab).log(word)
    show(report, json, report.lines())


@command()
@shared.vocab
@shared.dry_run
@shared.json
def undo(vocab: Path, dry_run: bool, json: bool) -> None:
    """Take the last change back."""
    show(vt.Vocabulary(vocab).undo(dry_run=dry_run), json)


@command()
@shared.vocab
@argument("words", metavar="[WORD]...", nargs=-1)
@value("--from", "FILE", "Take the words from a list or a table.", FILE, "source")
@value("--top", "K", "How many entries for each word. By default, 5.", int)
@shared.output
@shared.json
def suggest(
    vocab: Path, words: tuple[str, ...], output: str | None, json: bool, **options: Any
) -> None:
    """List the entries nearest to each word."""
    show(vt.suggest(vocab, words, data_target(output, json), **given(options)), json)


COMMANDS = [extend, remove, check, export, merge, log, undo, suggest]
