"""What changed, when and from which file: for the whole vocabulary, or for one word."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from vocabtool.errors import quoted
from vocabtool.reports import Report
from vocabtool.vocabulary.series import for_series, list_items, records, text_series
from vocabtool.vocabulary.storage.change import FILE, NEW, Change
from vocabtool.vocabulary.storage.journal import Journal, Record
from vocabtool.vocabulary.storage.keys import row_keys

if TYPE_CHECKING:
    import pandas as pd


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


@dataclass(repr=False)
class LogReport(Report):
    vocabulary: str
    word: str | None
    entries: list[LogEntry]  # the latest first

    def lines(self) -> Iterator[str]:
        for entry in self.entries:
            minute = entry.time[:16].replace("T", " ")
            undone = " (undone)" if entry.undone else ""
            facts = [f"{entry.number:>3}", minute, entry.user, entry.summary + undone]
            yield "  ".join(filter(None, facts))
            for line in entry.message.splitlines():
                yield f"     {line}"
        if not self.entries:
            change = f"change to {quoted(self.word)}" if self.word else "change"
            yield f"{self.vocabulary}: no {change} is on record here."


class Event(NamedTuple):
    """What one change did to one word."""

    verb: str
    details: str
    file: str = ""  # that the row came from


def read(journal: Journal, place: str, word: str | None) -> LogReport:
    entries = []
    undone: set[int | None] = set()
    for record in journal.records():
        undone.add(record.undoes)
        whole = _log_entry(record, is_undone=record.number in undone)
        if word is None:
            entries.append(whole)
        else:
            events = _events(journal.read_change(record), word)
            entries += [_narrowed(whole, event) for event in events]
    return LogReport(place, word, entries)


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

    def have_it(rows: "pd.DataFrame") -> np.ndarray:
        """As their word, a form or a misreading."""
        found = (keys_of(rows[word_column]) == key).to_numpy(copy=True)
        for column in rows.columns.intersection(["forms", "misreadings"]):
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
