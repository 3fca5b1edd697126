"""What changed, when and from which file: for the whole vocabulary, or for one word."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vocabtool.errors import quoted
from vocabtool.files import lists
from vocabtool.native import arrays
from vocabtool.native.arrays import Bools
from vocabtool.reports import Report
from vocabtool.vocabulary.change import Change, Rows, as_dicts, picked, word_column
from vocabtool.vocabulary.journal import Journal


@dataclass(frozen=True)
class LogEntry:
    number: int
    time: str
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
            yield f"{entry.number:>3}  {entry.time[:16].replace('T', ' ')}  {entry.summary}{' (undone)' * entry.undone}"
        if not self.entries:
            yield f"{self.vocabulary}: no change {f'to {quoted(self.word)} ' if self.word else ''}is on record here."


def read(journal: Journal, place: str, word: str | None) -> LogReport:
    report, undone = LogReport(place, word, []), set()
    for entry in journal.entries():
        undone.add(entry.undoes)
        facts = (entry.number, entry.time, entry.command)
        if word is None:
            counts = (entry.added, entry.updated, entry.removed)
            report.entries.append(
                LogEntry(*facts, entry.files, *counts, entry.number in undone, entry.describe())
            )
            continue
        for verb, origin, text in _events(journal.change(entry), word):
            files = [origin] if origin else entry.files
            summary = f"{' '.join([entry.command, *files])}: {verb} {text}".rstrip()
            one_of = (int(verb == "added"), int(verb == "updated"), int(verb == "removed"))
            report.entries.append(LogEntry(*facts, files, *one_of, entry.number in undone, summary))
    return report


def _events(change: Change, word: str) -> Iterator[tuple[str, str, str]]:
    """What happened to the word, the file that it came from, and the details."""
    name, identities = word_column(change.settings, change.columns), change.settings.identities
    wanted = identities(arrays.strings([word]))

    def have_it(rows: Rows) -> Bools:
        found = arrays.among(identities(rows[name]), wanted).copy()
        forms, places = lists.split(rows.get("misreadings", arrays.strings([])))
        found[places[arrays.among(identities(forms), wanted)]] = True
        return found

    was, is_now = have_it(change.before), have_it(change.after)
    for row in np.flatnonzero(is_now | np.append(was, False)[change.replaces]).tolist():
        new, replaces = (
            as_dicts(picked(change.after, np.array([row])))[0],
            change.replaces[row : row + 1],
        )
        old = as_dicts(picked(change.before, replaces))[0] if replaces[0] >= 0 else {}
        origin = change.origins[row].as_py() if change.origins is not None else ""
        yield (
            "updated" if old else "added",
            origin,
            f"{quoted(new[name])}  {change.describe(old, new)}",
        )
    for old in as_dicts(picked(change.before, change.removed()[was[change.removed()]])):
        yield "removed", "", f"{quoted(old[name])}  {change.describe({}, old)}"
    for verb, words in [("rejected", change.reject), ("no longer rejected", change.unreject)]:
        if arrays.among(identities(arrays.strings(words)), wanted).any():
            yield verb, "", quoted(word)
