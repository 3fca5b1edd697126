"""A vocabulary on disk, and the one way in which it changes."""

import getpass
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from vocabtool import interface, progress
from vocabtool.errors import VocabtoolError, os_errors
from vocabtool.files.formats.decoding import is_in_a_code_page, without_encoding_option
from vocabtool.files.formats.delimited import DelimitedFile
from vocabtool.files.formats.detect import Format, PathLike, named_format, true_format
from vocabtool.files.headers import Expected
from vocabtool.files.protection import is_read_only, real_path, vocabulary_folder
from vocabtool.vocabulary import git
from vocabtool.vocabulary.columns import WORD_OR_KEY_HEADERS
from vocabtool.vocabulary.reports import ChangeReport
from vocabtool.vocabulary.settings import (
    REJECTED,
    SETTINGS,
    VERSION,
    Settings,
    load_rejected,
    render_rejected,
)
from vocabtool.vocabulary.storage.cells import Cells
from vocabtool.vocabulary.storage.change import Change
from vocabtool.vocabulary.storage.checksums import checksum, file_checksum
from vocabtool.vocabulary.storage.csv_cells import CsvCells
from vocabtool.vocabulary.storage.journal import Journal, Record, write_record
from vocabtool.vocabulary.storage.splice import splice
from vocabtool.vocabulary.storage.staging import DELETE, GITIGNORE, TABLE, UNFINISHED, Staging
from vocabtool.vocabulary.storage.stored import Stored
from vocabtool.vocabulary.storage.typed_cells import ParquetCells

Result = TypeVar("Result", bound=ChangeReport)

ATTEMPTS = 4  # to plan a change while others keep changing the file
DRY_RUN_LINES = 1000  # of each kind


class Store:
    def __init__(self, path: PathLike, choices: Settings | None = None) -> None:
        """`choices` are the settings that the user has chosen for this call."""
        self.path = Path(path)
        self.choices = choices or Settings()
        self.real = real_path(self.path)  # a symbolic link stays one
        self.folder = vocabulary_folder(self.path)
        self.journal = Journal(self.folder / "history")
        self._staging = Staging(self.real, self.journal)

    def for_copy(self, path: PathLike) -> "Store":
        """Reads a copy of this vocabulary as it would read the vocabulary. Not for changes."""
        copy = Store(path, self.choices)
        copy.folder = self.folder
        copy.journal = self.journal
        return copy

    def settings(self) -> Settings:
        return self.settings_on_disk().with_choices(self.choices)

    def load(self, *, create: bool = False) -> Stored:
        """With `create`, a file that is absent or empty is a new vocabulary."""
        with os_errors(self.path, "read it"), progress.task("Reading the vocabulary"):
            self._staging.settle()
            self._refuse_conflict_markers()
            exists = self.path.exists()
            is_empty = not exists or (self.path.is_file() and not self.path.stat().st_size)
            settings = self.settings()
            cells = self._new_cells() if create and is_empty else self._read_cells(settings)
        settings = replace(settings, encoding=cells.code_page)
        file = self.real if exists else None
        return Stored(str(self.path), cells, settings, load_rejected(self.folder), file)

    def files_with_markers(self) -> dict[Path, str]:
        """Those that a git conflict has marked, each with the place of its first marker."""
        places = {self.real: f"{self.path}, row"}
        for name in (REJECTED, SETTINGS):
            places[self.folder / name] = f"{self.folder / name}, line"
        with os_errors(self.path, "read it"):
            numbers = {path: git.first_marker(path) for path in places}
        return {path: f"{places[path]} {number:,}" for path, number in numbers.items() if number}

    def _refuse_conflict_markers(self) -> None:
        marked = self.files_with_markers()
        if marked:
            raise git.marker_error(marked, self.path)

    def settings_on_disk(self) -> Settings:
        return Settings.load(self.folder)

    def history(self) -> Journal:
        """It may be empty, if the vocabulary is there."""
        with os_errors(self.path, "read it"):
            self._staging.settle()
            if not self.journal.last_number():
                self.path.stat()
        return self.journal

    def state(self) -> tuple[object, ...]:
        """It differs after any change, by us or by another program."""
        if not self.real.exists():
            return (self.journal.last_number(),)
        status = self.real.stat()
        return self.journal.last_number(), status.st_ino, status.st_size, status.st_mtime_ns

    def _new_cells(self) -> Cells:
        file_format = named_format(self.path)
        self._require_table(file_format)
        if not self.real.parent.is_dir():
            raise VocabtoolError(
                f"{self.path}: there is no folder {self.path.parent}. Create it first."
            )
        if file_format is Format.PARQUET:
            return ParquetCells(self.path, is_new=True)
        return CsvCells(self.path)

    def _read_cells(self, settings: Settings) -> Cells:
        file_format = true_format(self.path)
        self._require_table(file_format)
        if file_format is Format.PARQUET:
            return ParquetCells(self.path)
        names = [settings.key_column] if settings.key_column else WORD_OR_KEY_HEADERS
        expected = Expected(names, "words")
        # The code page on record holds until someone saves the file as Unicode.
        encoding = settings.encoding if settings.encoding and is_in_a_code_page(self.path) else None
        way_out = f"Check its letters and save it as UTF-8, or {self._how_to_record_encoding()}"
        with without_encoding_option(way_out):
            file = DelimitedFile(self.path, expected, encoding)
            if file.is_unquoted and self._has_written_table():
                file = DelimitedFile(self.path, expected, encoding, is_ours=True)
            return CsvCells(self.path, file)

    def _has_written_table(self) -> bool:
        """An undo brings back the file as another program wrote it."""
        with suppress(VocabtoolError):  # a damaged history must not lock the vocabulary
            if self.journal.last_number():
                standing = self.journal.undoable()
                return any(record.checksum_before != record.checksum_after for record in standing)
        return (self.folder / SETTINGS).exists()  # a clone from git has no history

    def _how_to_record_encoding(self, after_change: bool = False) -> str:
        path = self.folder / SETTINGS
        entry = '"encoding": "NAME"'
        step = f'create {path} with the line {{"version": {VERSION}, {entry}}}'
        if after_change or path.exists():
            step = f"set {entry} in {path}"
        return f"record its encoding: {step}, where NAME is one such as cp1252 or cp1250."

    def _name_guessed_encoding(self, stored: Stored, report: ChangeReport) -> None:
        """A wrong guess would garble the new words, and the change puts it on record."""
        encoding = stored.settings.encoding
        if encoding and encoding != self.settings_on_disk().encoding:
            way_out = self._how_to_record_encoding(after_change=not report.dry_run)
            if not report.dry_run:
                way_out = f"run {interface.command('undo', self.path)}, and {way_out}"
            report.notes.append(
                f"The vocabulary's encoding is guessed to be {encoding}. If it is not, {way_out}"
            )

    def _require_table(self, file_format: Format) -> None:
        is_packed = self.path.name.lower().endswith(".gz")
        if file_format in (Format.DELIMITED, Format.PARQUET) and not is_packed:
            return
        cause = "a vocabulary is a .csv, .tsv or .parquet file"
        if file_format is Format.WORKBOOK:
            cause = (
                "a workbook cannot be the vocabulary, since rewriting it would lose its formatting"
            )
        csv = self.path.with_name(self.path.name.partition(".")[0] + ".csv")
        command = interface.command("extend", "words.csv" if csv == self.path else csv, self.path)
        raise VocabtoolError(f"{self.path}: {cause}. Turn it into one with: {command}")

    def change(
        self,
        command: str,
        plan: Callable[[Stored], tuple[Change | None, Result]],
        *,
        files: Sequence[PathLike] = (),
        message: str | None = None,
        dry_run: bool = False,
        create: bool = False,
    ) -> Result:
        """Load the table, plan a change, and land that.

        `command`, `files` and `message` are for the log.
        The first plan is made without the lock, so that a call that changes nothing writes nothing.
        If another writer was faster, it is made again.
        """
        with os_errors(self.path, "change it"), ExitStack() as lock:
            self._staging.settle()
            for attempt in range(ATTEMPTS):
                state = self.state()
                stored = self.load(create=create)
                stored.cells.require_sound()
                change, report = plan(stored)
                report.vocabulary = str(self.path)
                report.dry_run = dry_run
                if change is None or not self._has_effect(stored, change):
                    return report
                report.changed = True
                if not change.undoes:
                    self._name_guessed_encoding(stored, report)
                if dry_run:
                    _preview(stored, change, report)
                    return report
                self._require_writable()
                if attempt == 0:
                    lock.enter_context(self._staging.locked())
                if self.state() == state:
                    with progress.task("Writing"):
                        self._stage(stored, change, command, files, message)
                if self.state() == state:  # other programs do not take our lock
                    self._staging.land()
                    self._finish(report)
                    return report
                self._staging.finish_or_discard()
        raise VocabtoolError(
            f"{self.path}: another program keeps changing it. "
            "Run the command again when that is done."
        )

    def _finish(self, report: ChangeReport) -> None:
        """The change has landed, so nothing that fails here is an error."""
        try:
            with os_errors(self.folder, "update it"):
                self._staging.finish_or_discard()
        except VocabtoolError as error:
            report.notes.append(f"{error} The change has landed; the next command catches up.")

    def _has_effect(self, stored: Stored, change: Change) -> bool:
        on_disk = self.settings_on_disk()
        # Having noticed the encoding is not worth a change of its own.
        sets_something = replace(change.columns.settings, encoding=on_disk.encoding) != on_disk
        return bool(_writes_table(stored, change) or sets_something or len(change) or change.undoes)

    def _require_writable(self) -> None:
        name = self.real.name
        for marker in (f".~lock.{name}#", f"~${name}"):  # LibreOffice's, and Excel's
            if self.real.with_name(marker).exists():
                raise VocabtoolError(
                    f"{self.path}: it is open in a spreadsheet, and saving it there would wipe out "
                    "this change. Close it first. "
                    f"If it is not open, delete {self.path.with_name(marker)}."
                )
        for path, what in [(self.real, "it"), (self.real.parent, "its folder")]:
            if path.exists() and is_read_only(path):
                raise VocabtoolError(
                    f"{self.path}: {what} is read-only. Allow writing, or work on a copy."
                )

    def _stage(
        self,
        stored: Stored,
        change: Change,
        command: str,
        files: Sequence[PathLike],
        message: str | None,
    ) -> None:
        """The backup, the new table, its settings, and the journal record."""
        staging = self._staging
        number = self.journal.last_number() + 1
        writes_table = _writes_table(stored, change)
        staging.folder.mkdir()  # while it is there, a backup without a record is thrown away
        if writes_table:
            change.backup.save_file(self.journal.backup_path(number), staging.open)
        with ThreadPoolExecutor(1) as meanwhile:
            before = meanwhile.submit(file_checksum, self.real)
            after = self._stage_table(stored, change) if writes_table else before.result()

        on_disk = self.settings_on_disk()
        if change.columns.settings != on_disk or not (self.folder / SETTINGS).exists():
            staging.write(SETTINGS, change.columns.settings.render())
        if change.reject or change.unreject:
            still_rejected = set(stored.rejected) - set(change.unreject)
            staging.write(REJECTED, render_rejected([*still_rejected, *change.reject]))
        for name, content in change.side_files.items():
            staging.write(name, content)
        if not (self.folder / GITIGNORE).exists():
            staging.write(GITIGNORE, b"history/\ncache/\n")

        record = Record(
            number=number,
            time=datetime.now().astimezone().isoformat(timespec="seconds"),
            command=command,
            files=[os.fspath(file) for file in files],
            **change.counts(),
            reject=change.reject,
            unreject=change.unreject,
            undoes=change.undoes,
            columns_before=stored.columns.names,
            columns_after=change.columns.names,
            settings_before=on_disk.to_json(),
            settings_after=change.columns.settings.to_json(),
            checksum_before=before.result(),
            checksum_after=after,
            sheet=change.sheet,
            sheet_rows=change.sheet_rows,
            git_conflict=change.git_conflict,
            user=_user_name(),
            message="" if message is None else str(message).strip(),
            word=change.after[stored.word_column].iloc[0]
            if command == "set" and len(change.after)
            else "",
        )
        with staging.open(UNFINISHED) as file:
            write_record(file, record, change, stored.word_column)

    def _stage_table(self, stored: Stored, change: Change) -> str | None:
        """Returns its checksum."""
        if change.delete:
            self._staging.write(DELETE, b"")
            return None
        chunks: Iterable[bytes | memoryview]
        if change.restore is not None:
            chunks = [change.restore]
        else:
            chunks = stored.cells.written(splice(stored, change))
        with self._staging.open(TABLE) as file:
            return checksum(chunks, copy_to=file)


def _user_name() -> str:
    """Blank where the system has none, as for a bare user id in a container."""
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):  # which one depends on Python and the system
        return ""


def _writes_table(stored: Stored, change: Change) -> bool:
    rows_change = len(change.before) or len(change.after)
    columns_change = change.columns.names != stored.columns.names
    return bool(rows_change or columns_change or change.rewrite or _replaces_file(change))


def _replaces_file(change: Change) -> bool:
    return change.restore is not None or change.delete


def _preview(stored: Stored, change: Change, report: ChangeReport) -> None:
    report.changes = list(change.lines(stored.word_column, DRY_RUN_LINES))
    report.change_count = len(change)
    if _writes_table(stored, change) and not _replaces_file(change):
        stored.cells.require_fitting(splice(stored, change))
