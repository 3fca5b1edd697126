"""Takes the last change back: byte for byte if the file is as it left it, and otherwise cell by cell."""

from dataclasses import dataclass, field, replace

import numpy as np

from vocabtool.errors import VocabtoolError, counted, quoted
from vocabtool.native import arrays
from vocabtool.native.arrays import I64
from vocabtool.reports import some
from vocabtool.vocabulary.change import Change, Rows, differ, picked, shaped, stacked
from vocabtool.vocabulary.contents import Contents
from vocabtool.vocabulary.derive import derived_names
from vocabtool.vocabulary.journal import Entry
from vocabtool.vocabulary.reports import ChangeReport
from vocabtool.vocabulary.settings import Settings
from vocabtool.vocabulary.store import Store, file_checksum


@dataclass(repr=False, kw_only=True)
class UndoReport(ChangeReport):
    number: int
    change: str
    exact: bool  # the file has its earlier bytes
    left: list[str] = field(default_factory=list)  # what has changed again since, and stays

    def headline(self) -> str:
        return f"took back change {self.number} ({self.change})"

    def details(self) -> list[str]:
        return some(self.left, "--json lists them all.")

    def closing(self) -> str:
        if self.exact:
            return "The file is as it was before."
        return (
            "It was reverted cell by cell"
            + f", but for {counted(len(self.left), 'later edit')}" * bool(self.left)
            + "."
        )


def last_change(store: Store) -> Entry:
    if (entry := next(store.journal.standing(), None)) is None:
        raise VocabtoolError(
            f"{store.path}: there is no change to undo. The history is kept only where it was made."
        )
    return entry


def plan(store: Store, contents: Contents) -> tuple[Change, UndoReport]:
    entry = last_change(store)
    done, backup = store.journal.change(entry), store.journal.backup(entry.number)
    untouched = file_checksum(store.real) == entry.checksum_after
    exact = untouched and entry.checksum_before in (
        None,
        entry.checksum_after,
        file_checksum(backup),
    )
    report = UndoReport(number=entry.number, change=entry.describe(), exact=exact)
    change = _reverted(contents, done, report.left)
    change.undoes = entry.number
    change.reject, change.unreject = entry.unreject, entry.reject
    before, after = Settings(**entry.settings_before), Settings(**entry.settings_after)
    if replace(contents.settings, encoding=None) == replace(after, encoding=None):
        change.settings = before if exact else replace(before, encoding=contents.settings.encoding)
    if exact:
        report.left, change.columns, change.delete = (
            [],
            entry.columns_before,
            entry.checksum_before is None,
        )
        change.restore = (
            backup if entry.checksum_before not in (None, entry.checksum_after) else None
        )
        report.notes += ["That change created the file, so the file goes."] * change.delete
    elif entry.columns_before:
        added = [name for name in entry.columns_after if name not in entry.columns_before]
        change.columns = [
            name
            for name in change.columns
            if name not in added or _has_content(contents, change, name)
        ]
    return change, report


def _has_content(contents: Contents, change: Change, name: str) -> bool:
    stays = np.delete(arrays.filled(contents.column(name)), change.positions)
    return bool(stays.any() or arrays.filled(change.after[name]).any())


def _reverted(contents: Contents, done: Change, left: list[str]) -> Change:
    word, names, identities = contents.word, contents.columns, contents.settings.identities
    old, new = shaped(done.before, names), shaped(done.after, names)
    found = contents.find(identities(new[word]))
    left += [
        f"{quoted(text)} was renamed or removed later."
        for text in arrays.pick(new[word], found < 0).to_pylist()
    ]
    positions, at = np.unique(found, return_index=True)
    positions, at = positions[positions >= 0], at[positions >= 0]
    now, new, replaces = contents.rows(positions), picked(new, at), done.replaces[at]

    own = [name for name in names if name == word or name not in derived_names(done.settings)]
    edited = (replaces < 0) & differ(shaped(now, own), shaped(new, own))
    left += [
        f"{quoted(text)} stays, since it was edited later."
        for text in arrays.pick(now[word], edited).to_pylist()
    ]
    updated = np.flatnonzero(replaces >= 0)
    was = picked(old, replaces[updated])
    blocked = ~np.isin(contents.find(identities(was[word])), np.r_[-1, positions])
    left += [
        f"{quoted(text)} is an entry again, so its correction stays."
        for text in arrays.pick(was[word], blocked).to_pylist()
    ]
    stays, updated = np.r_[np.flatnonzero(edited), updated[blocked]], updated[~blocked]
    cells = _reverted_cells(
        picked(was, ~blocked), picked(new, updated), picked(now, updated), word, left
    )
    returning = _returning(contents, picked(old, done.removed()), positions, left)
    after = stacked([cells, picked(now, stays), returning], names)
    return contents.change(
        positions, after, np.r_[updated, stays, np.full(len(returning[word]), -1)].astype(np.int64)
    )


def _reverted_cells(was: Rows, made: Rows, now: Rows, word: str, left: list[str]) -> Rows:
    result = {}
    for name in now:
        changed, intact = ~arrays.equal(was[name], made[name]), arrays.equal(now[name], made[name])
        result[name] = arrays.choose(changed & intact, was[name], now[name])
        for row in np.flatnonzero(changed & ~intact & ~arrays.equal(now[name], was[name])).tolist():
            left.append(
                f"{quoted(now[word][row].as_py())} keeps {name} {quoted(now[name][row].as_py())}, set later."
            )
    return result


def _returning(contents: Contents, removed: Rows, changed: I64, left: list[str]) -> Rows:
    """The removed rows come back, unless another change has brought their word back."""
    words = removed[contents.word]
    is_back = ~np.isin(contents.find(contents.settings.identities(words)), np.r_[-1, changed])
    left += [
        f"{quoted(text)} is an entry again, and stays as it is."
        for text in arrays.pick(words, is_back).to_pylist()
    ]
    return picked(removed, ~is_back)
