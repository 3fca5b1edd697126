"""`check --fix` while git's conflict markers are in a vocabulary or in the files beside it.

A file with markers is merged from git's three versions; one without is taken as it is. The change
starts from our side of the table, so the log shows what the other side brought.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from vocabtool.errors import VocabtoolError, counted, os_errors, quoted
from vocabtool.files.formats.decoding import is_in_a_code_page
from vocabtool.interface import command, full_list
from vocabtool.reports import some
from vocabtool.vocabulary import git
from vocabtool.vocabulary.git import BASE, OURS, THEIRS
from vocabtool.vocabulary.settings import (
    CONFLICT_MARKER,
    REJECTED,
    SETTINGS,
    Settings,
    load_rejected,
    render_rejected,
)
from vocabtool.vocabulary.storage.change import NEW, Change, with_columns
from vocabtool.vocabulary.storage.splice import splice
from vocabtool.vocabulary.storage.store import Store
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.vocabulary.upkeep import check, sides

STAGES = [BASE, OURS, THEIRS]
MERGED = "merged"  # the scratch folder for the result, beside one for each stage


@dataclass(repr=False, kw_only=True)
class GitMergeReport(check.CheckReport):
    merged: list[str] = field(default_factory=list)  # the files that were in conflict
    losses: list[sides.Loss] = field(default_factory=list)
    hand_edits: list[str] = field(default_factory=list)  # made among the markers, and left out
    tell_git: str = ""

    @property
    def ok(self) -> bool:
        return super().ok and not (self.losses or self.hand_edits or self.dry_run)

    def headline(self) -> str:
        left = len(self.losses) + len(self.hand_edits)
        outcome = f", but for {counted(left, 'edit')}" if left else ""
        return f"merged both sides of the git conflict{outcome}; {super().headline()}"

    def details(self) -> list[str]:
        lines = []
        if self.losses:
            lines.append(f"Left out. Put right what you need with {command('set')}:")
            lines += some(self.losses, f"{full_list('losses')} lists them all.")
        if self.hand_edits:
            lines.append("Done by hand among the markers, and left out. Do it again if need be:")
            lines += some(self.hand_edits, f"{full_list('hand_edits')} lists them all.")
        return [*lines, *super().details()]

    def closing(self) -> str:
        return f"When all is as you want it, tell git: {self.tell_git}"

    def lines(self) -> Iterator[str]:
        yield from super().lines()
        if not self.dry_run:
            yield super().closing()


def fix(store: Store, message: str | None, dry_run: bool) -> GitMergeReport:
    with os_errors(store.path, "merge it"), TemporaryDirectory() as scratch:
        conflict = _Conflict(store, Path(scratch))
        with conflict.naming_versions():
            return conflict.change("check", conflict.plan, message=message, dry_run=dry_run)


class _Conflict(Store):
    """A store that loads our side of the table. Each stage is laid out in a scratch folder."""

    def __init__(self, store: Store, scratch: Path) -> None:
        super().__init__(store.path, store.choices)
        self.scratch = scratch

    @contextmanager
    def naming_versions(self) -> Iterator[None]:
        """The scratch files mean nothing to the user."""
        try:
            yield
        except VocabtoolError as error:
            message = str(error)
            if str(self.scratch) not in message:
                raise
            pattern = re.escape(f"{self.scratch}{os.sep}") + r"\w+" + re.escape(os.sep)
            cause = re.sub(pattern, "", message).split(". ")[0].rstrip(".")
            raise VocabtoolError(
                f"{self.path}: one of git's versions cannot be merged: {cause}. Call the merge "
                f"off in git and mend that version, or work by hand: {git.by_hand(self.path)}"
            ) from None

    def load(self, *, create: bool = False) -> Stored:
        self._lay_out_versions()
        settings, self.lost_settings = sides.merge_settings(*map(self._settings, STAGES))
        self.merged_settings = settings.with_choices(self.choices)
        self.rejected = sides.merge_names(*map(self._rejected, STAGES))
        return self._table(OURS, self._rejected(OURS))

    def settings_on_disk(self) -> Settings:
        return self._settings(OURS)

    def _lay_out_versions(self) -> None:
        marked = self.files_with_markers()
        self.versions = {path: git.versions(path) for path in marked}
        if not all(self.versions.values()):
            raise git.marker_error(marked, self.path)
        self.hand_edits = [
            edit for path in marked for edit in _hand_edits(path, self.versions[path])
        ]
        if self.real not in marked and (binary := git.untouched_binary_conflict(self.real)):
            self.versions[self.real] = binary
        for path, contents in self.versions.items():
            for stage, content in contents.items():
                copied = self._path_of(path, stage)
                copied.parent.mkdir(exist_ok=True)
                if content or path == self.real:  # a missing file has the default settings
                    copied.write_bytes(content)
                if stage != BASE and git.first_marker(copied):
                    raise VocabtoolError(f"{copied}: it was committed with conflict markers.")

    def _path_of(self, path: Path, stage: int) -> Path:
        """A file that is not in conflict stands for all its versions."""
        return self.scratch / str(stage) / path.name if path in self.versions else path

    def _settings(self, stage: int) -> Settings:
        return Settings.load(self._path_of(self.folder / SETTINGS, stage).parent)

    def _rejected(self, stage: int) -> list[str]:
        return load_rejected(self._path_of(self.folder / REJECTED, stage).parent)

    def _table(self, stage: int, rejected: list[str]) -> Stored:
        path = self._path_of(self.real, stage)
        encoding = self._code_page(stage) if is_in_a_code_page(path) else None
        return self._read(path, replace(self.merged_settings, encoding=encoding), rejected)

    def _code_page(self, stage: int) -> str | None:
        """A side that has moved to UTF-8 has also taken the others' code page off the record."""
        known = [self._settings(one).encoding for one in (stage, *STAGES)]
        for content in git.committed_versions(self.folder / SETTINGS):
            with suppress(VocabtoolError):
                known.append(Settings.parse(content, self.folder / SETTINGS).encoding)
        return next(filter(None, known), None)

    def _read(self, path: Path, settings: Settings, rejected: list[str]) -> Stored:
        reader = copy(self)  # our history tells how a TSV's quotes are meant
        reader.path = self.path if path == self.real else path
        cells = reader._read_cells(settings) if path.stat().st_size else reader._new_cells()
        cells.require_sound()
        settings = replace(settings, encoding=cells.code_page)
        return Stored(str(self.path), cells, settings, rejected, self.real)

    def plan(self, ours: Stored) -> tuple[Change, GitMergeReport]:
        change = ours.replacing([], ours.rows([]))
        losses: list[sides.Loss] = []
        if self.real in self.versions:
            base = self._table(BASE, self.rejected)
            change, losses = sides.merge_tables(base, ours, self._table(THEIRS, self.rejected))
        # The other side may have letters that our code page lacks.
        change.columns = replace(change.columns, settings=replace(ours.settings, encoding=None))
        change, checked = self._with_repairs(ours, change)
        change.rewrite = True
        change.reject = sorted(set(self.rejected) - set(ours.rejected))
        change.unreject = sorted(set(ours.rejected) - set(self.rejected))
        results = {
            SETTINGS: change.columns.settings.render(),
            REJECTED: render_rejected(self.rejected),
        }
        beside = [path for path in self.versions if path != self.real]
        change.side_files = {path.name: results[path.name] for path in beside}
        change.git_conflict = {path.name: path.read_bytes().decode("latin-1") for path in beside}

        report = GitMergeReport(
            **vars(checked),
            merged=[path.name for path in self.versions],
            losses=[*self.lost_settings, *losses],
            hand_edits=self.hand_edits,
            tell_git=git.next_steps(self.real, self.folder),
        )
        if ours.settings.encoding:
            report.notes.append(f"The file's encoding was {ours.settings.encoding}, and is UTF-8.")
        return change, report

    def _with_repairs(self, ours: Stored, merge: Change) -> tuple[Change, check.CheckReport]:
        """Check the merged table. Returns the merge and its repairs as one change."""
        spliced = splice(ours, merge)
        path = self.scratch / MERGED / self.real.name
        path.parent.mkdir(exist_ok=True)
        with path.open("wb") as file:
            file.writelines(ours.cells.written(spliced))
        merged = self._read(path, merge.columns.settings, self.rejected)
        if merged.settings.key_column:  # there are no words to check
            return merge, check.CheckReport(entries=len(merged), fix=True, language=None)
        repair, report = check.plan(merged, fix=True)
        if repair is None:
            return merge, report

        replaced = np.append(spliced.outgoing, NEW)[spliced.replaces]
        origins = np.concatenate([np.arange(len(ours)), replaced])[spliced.order]  # in our table
        brought = np.setdiff1d(np.flatnonzero(spliced.order >= len(ours)), repair.before.index)
        parts = [merged.rows(brought), repair.after]
        after = pd.concat([with_columns(rows, repair.columns.names) for rows in parts])
        positions = np.union1d(spliced.outgoing, origins[repair.before.index])
        change = ours.replacing(positions[positions != NEW], after.set_axis(origins[after.index]))
        change.columns = repair.columns
        return change, report


def _hand_edits(path: Path, versions: dict[int, bytes]) -> list[str]:
    """The lines that git cannot have written, and those that it cannot have left out."""
    base, ours, theirs = (set(versions[stage].splitlines()) for stage in STAGES)
    lines = path.read_bytes().splitlines()
    present = set(lines)
    typed = present.difference(base, ours, theirs)
    deleted = [
        line
        for line in (ours - present) | (theirs - present)
        if line not in base or (line in ours and line in theirs)
    ]
    edits = []
    for verb, found in [("typed", filter(typed.__contains__, lines)), ("deleted", sorted(deleted))]:
        for line in found:
            text = line.decode(errors="backslashreplace")
            if text.strip() and not re.match(CONFLICT_MARKER, text):
                edits.append(f"{path.name}, {verb}: {quoted(text, limit=len(text))}")
    return edits
