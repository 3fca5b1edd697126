"""Who changed what, when and why: for the whole vocabulary, for one word, or in one change."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from vocabtool.errors import VocabtoolError, counted, quoted, require_whole
from vocabtool.files.formats.detect import PathLike
from vocabtool.interface import command, option
from vocabtool.reports import Report
from vocabtool.vocabulary.series import for_series, list_items, records, text_series
from vocabtool.vocabulary.storage.change import FILE, NEW, Change, with_columns
from vocabtool.vocabulary.storage.journal import Journal, Record
from vocabtool.vocabulary.storage.keys import row_keys
from vocabtool.vocabulary.storage.search import SEARCHED_LISTS, mentioning
from vocabtool.vocabulary.upkeep.differences import (
    HEADER,
    Differences,
    differing_cells,
    only_in,
    require_free,
)


@dataclass(frozen=True, kw_only=True)
class LogEntry:
    number: int
    time: str
    user: str  # blank, if it is not on record
    message: str
    command: str
    files: list[str]
    added: int
    updated: int
    removed: int
    undone: bool
    summary: str

    def lines(self) -> list[str]:
        minute = self.time[:16].replace("T", " ")
        undone = " (undone)" if self.undone else ""
        facts = [f"{self.number:>3}", minute, self.user, self.summary + undone]
        message = [f"     {line}" for line in self.message.splitlines()]
        return ["  ".join(filter(None, facts)), *message]


@dataclass(repr=False)
class LogReport(Report):
    vocabulary: str
    word: str | None
    entries: list[LogEntry]  # the latest first
    since: str | None = None

    def lines(self) -> Iterator[str]:
        for entry in self.entries:
            yield from entry.lines()
        if not self.entries:
            change = f"change to {quoted(self.word)}" if self.word else "change"
            since = f" since {self.since}" if self.since else ""
            yield f"{self.vocabulary}: no {change}{since} is on record here."


@dataclass(repr=False, kw_only=True)
class LoggedChange(Differences):
    vocabulary: str
    entry: LogEntry

    def heading(self) -> list[str]:
        return self.entry.lines()


class Event(NamedTuple):
    """What one change did to one word."""

    verb: str
    details: str
    file: str = ""  # that the row came from


def read(journal: Journal, place: str, word: str | None, since: str | date | None) -> LogReport:
    start = None if since is None else _moment(since)
    wanted = list(journal.records())
    undone = {record.undoes for record in wanted}
    if start is not None:
        wanted = [record for record in wanted if datetime.fromisoformat(record.time) >= start]
    if word is not None:
        wanted = list(mentioning(journal, wanted, word))
    entries = []
    for record in wanted:
        whole = _log_entry(record, is_undone=record.number in undone)
        if word is None:
            entries.append(whole)
        else:
            events = _events(journal.read_change(record), word)
            entries += [_narrowed(whole, event) for event in events]
    return LogReport(place, word, entries, None if since is None else str(since))


def _moment(since: str | date) -> datetime:
    """In local time, unless it names a zone. A day stands for its start."""
    try:
        return datetime.fromisoformat(str(since).strip()).astimezone()
    except (ValueError, OverflowError, OSError):
        raise VocabtoolError(
            f"{option('since')} cannot be {quoted(since)}. Write a date as year-month-day, "
            'such as 2026-03-01, or with a time, such as "2026-03-01 14:30".'
        ) from None


def read_one(journal: Journal, place: str, number: int, output: PathLike | None) -> LoggedChange:
    require_whole("change", number, 1)
    require_free(output, [place])
    undone = set()
    for record in journal.records():
        undone.add(record.undoes)
        if record.number == number:
            break
    else:
        raise VocabtoolError(
            f"{place}: no change {number} is on record here. "
            f"List them with: {command('log', place)}"
        )
    change = journal.read_change(record)
    columns = change.columns.adding(record.columns_before)
    unused_labels = len(change.before) + np.arange(len(change.after))
    labels = np.where(change.after.index == NEW, unused_labels, change.after.index)
    cells = differing_cells(change.before, change.after.set_axis(labels), columns)
    report = LoggedChange(
        vocabulary=place,
        entry=_log_entry(record, is_undone=number in undone),
        columns_added=only_in(record.columns_after, record.columns_before, columns),
        columns_removed=only_in(record.columns_before, record.columns_after, columns),
        cells=pd.concat([cells, _rejections(change)]),
    )
    if report.updated < record.updated:
        rows = counted(record.updated - report.updated, "row")
        report.notes.append(f"In {rows}, only derived cells or the way a list is written changed.")
    if output is not None:
        report.write(output)
    return report


def _rejections(change: Change) -> pd.DataFrame:
    """As rows of `differing_cells`, under labels that no entry has."""
    verbs = ["rejected" for _ in change.reject] + ["no longer rejected" for _ in change.unreject]
    rows = pd.DataFrame({"change": verbs, "word": change.reject + change.unreject})
    return with_columns(rows, HEADER).astype("str").set_axis(-1 - rows.index)


def _log_entry(record: Record, is_undone: bool) -> LogEntry:
    return LogEntry(
        number=record.number,
        time=record.time,
        user=record.user,
        message=record.message,
        command=record.command,
        files=record.files,
        added=record.added,
        updated=record.updated,
        removed=record.removed,
        undone=is_undone,
        summary=record.describe(),
    )


def _narrowed(whole: LogEntry, event: Event) -> LogEntry:
    files = [event.file] if event.file else whole.files
    return replace(
        whole,
        files=files,
        added=int(event.verb == "added"),
        updated=int(event.verb == "updated"),
        removed=int(event.verb == "removed"),
        summary=f"{' '.join([whole.command, *files])}: {event.verb} {event.details}".rstrip(),
    )


def _events(change: Change, word: str) -> Iterator[Event]:
    word_column = change.columns.word_column
    keys_of = for_series(partial(row_keys, settings=change.columns.settings))
    key = keys_of(text_series([word])).iloc[0]

    def have_it(rows: pd.DataFrame) -> np.ndarray:
        """As their word, a form or a misreading."""
        found = (keys_of(rows[word_column]) == key).to_numpy(copy=True)
        for column in rows.columns.intersection(SEARCHED_LISTS):
            items = list_items(rows[column].reset_index(drop=True))
            found[items.index[keys_of(items) == key]] = True
        return found

    had_it = change.before[have_it(change.before)]
    after = change.after[have_it(change.after) | change.after.index.isin(had_it.index)]
    for position, row in zip(after.index, records(after), strict=True):
        old = None if position == NEW else change.before.loc[position].to_dict()
        details = f"{quoted(row[word_column])}  {change.describe(row, old)}"
        yield Event("added" if old is None else "updated", details, row[FILE])
    for row in records(had_it[~had_it.index.isin(after.index)]):
        yield Event("removed", f"{quoted(row[word_column])}  {change.describe(row)}")
    for verb, words in [("rejected", change.reject), ("no longer rejected", change.unreject)]:
        if words and (keys_of(text_series(words)) == key).any():
            yield Event(verb, quoted(word))
