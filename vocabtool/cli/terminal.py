"""Summaries and progress bars, which go to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from vocabtool import progress, reports
from vocabtool.errors import VocabtoolError, os_errors
from vocabtool.reports import Report, printable


def say(line: str) -> None:
    with suppress(OSError):  # there is nowhere left to complain
        print(printable(line), file=sys.stderr, flush=True)


def show(report: Report, as_json: bool, data: Iterable[str] = ()) -> None:
    """Print a report. The lines in `data` are the command's result, and go to standard output."""
    try:
        with os_errors("standard output", "write to it"):
            _print_report(report, as_json, set(data))
    except (VocabtoolError, BrokenPipeError) as error:
        if not _has_written(report):
            raise
        # A script that saw a failure would take it that nothing had landed.
        if isinstance(error, VocabtoolError):
            say(f"{error} The work is done, and only its summary is lost.")


def show_listing(listing: Iterator[str], summary: Iterable[str]) -> None:
    """For a result that may have millions of lines, too many to print one by one."""
    with os_errors("standard output", "write to it"):
        while lines := list(islice(listing, 10_000)):
            shown = [line if line.isprintable() else printable(line) for line in lines]
            print("\n".join(shown), flush=True)
    for line in summary:
        say(line)


def _print_report(report: Report, as_json: bool, data: set[str]) -> None:
    if as_json:
        print(json.dumps(report.to_dict(), indent=2), flush=True)
        return
    for line in report.lines():
        if line in data:
            print(printable(line), flush=True)
        else:
            say(line)


def _has_written(report: Report) -> bool:
    changed_vocabulary = getattr(report, "changed", False) and not getattr(report, "dry_run", False)
    return changed_vocabulary or reports.files_have_landed


def data_target(output: str | Path | None, as_json: bool) -> str | Path:
    """Where a command's data goes: to the output, or else to `-`, which is standard output."""
    if output is not None and str(output) != "-":
        return output
    if as_json:
        raise VocabtoolError(
            "--json prints the summary on standard output, so the data needs a file. Add -o FILE."
        )
    if sys.stdout.isatty():  # a bar would draw over the data
        progress.display = None
    return Path("-")


@contextmanager
def progress_bars() -> Iterator[None]:
    """Show the library's long tasks as bars, if standard error is a terminal."""

    @cache
    def bars() -> Any:
        # rich is slow to load, so it waits for the first bar.
        from rich.console import Console
        from rich.progress import Progress

        return Progress(
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )

    @contextmanager
    def display(description: str, total: int | None) -> Iterator[progress.Advance]:
        task = bars().add_task(description, total=total)
        bars().start()
        try:
            yield lambda amount: bars().advance(task, amount)
        finally:
            bars().remove_task(task)
            if not bars().tasks:
                bars().stop()

    progress.display = display if sys.stderr.isatty() else None
    try:
        yield
    finally:
        progress.display = None
        if bars.cache_info().currsize:  # an interrupted task may have left its bar
            bars().stop()
