"""A vocabulary on disk, and the one way in which it changes.

Every new file is first written to `history/staged` and flushed, the journal entry last. Moving the table into
place is the moment at which the change lands. Whoever finds the folder later moves the rest, if the entry is there
and the table is gone, and otherwise throws it all away.
"""

import os
import shutil
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path
from typing import IO, TypeVar

from vocabtool import progress
from vocabtool.errors import VocabtoolError, os_errors
from vocabtool.files.formats.detect import Format, PathLike, named_format, true_format
from vocabtool.vocabulary.cells import Cells
from vocabtool.vocabulary.cells_text import TextCells
from vocabtool.vocabulary.cells_typed import ParquetCells
from vocabtool.vocabulary.change import Change
from vocabtool.vocabulary.contents import WORD_HEADERS, Contents
from vocabtool.vocabulary.journal import Entry, Journal, write_entry
from vocabtool.vocabulary.reports import ChangeReport
from vocabtool.vocabulary.settings import (
    REJECTED,
    SETTINGS,
    Settings,
    load_rejected,
    render_rejected,
)

Result = TypeVar("Result", bound=ChangeReport)

BACKUPS = 5
LOCK_SECONDS = 600
ATTEMPTS = 4
TABLE, DELETE, ENTRY = "table", "delete", "entry"


class ChangedMeanwhile(Exception):
    pass


class Store:
    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self.real = Path(os.path.realpath(path))  # a symbolic link stays one
        self.folder = self.real.with_name(f"{self.real.name}.vocabtool")
        self.journal = Journal(self.folder / "history")
        self._staged = self.journal.folder / "staged"

    def settle(self) -> None:
        """Wait for a change that is landing, or finish one that was cut off."""
        if (self._staged / ENTRY).exists():
            with suppress(OSError), self._lock():  # someone who may only read goes on
                pass

    def require_history(self) -> None:
        """An empty one will do, if the vocabulary is there."""
        with os_errors(self.path, "read it"):
            self.settle()
            if not self.journal.last_number():
                self.path.stat()

    def load(
        self,
        adjust: Callable[[Settings], Settings] = lambda settings: settings,
        *,
        create: bool = False,
    ) -> Contents:
        with os_errors(self.path, "read it"):
            self.settle()
            is_new = create and (
                not self.path.exists() or (self.path.is_file() and not self.path.stat().st_size)
            )
            settings = adjust(Settings.load(self.folder))
            cells = self._new_cells() if is_new else self._read_cells(settings)
        code_page = (
            cells.text.encoding
            if isinstance(cells, TextCells) and "utf" not in cells.text.encoding
            else None
        )
        return Contents(
            str(self.path), cells, replace(settings, encoding=code_page), load_rejected(self.folder)
        )

    def _new_cells(self) -> Cells:
        self._require_table(named_format(self.path))
        if not self.real.parent.is_dir():
            raise VocabtoolError(
                f"{self.path}: there is no folder {self.path.parent}. Create it first."
            )
        return (
            ParquetCells(None)
            if named_format(self.path) is Format.PARQUET
            else TextCells(self.path)
        )

    def _read_cells(self, settings: Settings) -> Cells:
        if self._require_table(true_format(self.path)) is Format.PARQUET:
            return ParquetCells(self.path)
        wanted = [settings.key] if settings.key else [*WORD_HEADERS, "lower"]
        cells = TextCells.read(self.path, wanted, None)
        if settings.encoding and cells.text.encoding not in (
            settings.encoding,
            "utf-8",
            "utf-16-le",
            "utf-16-be",
        ):
            return TextCells.read(self.path, wanted, settings.encoding)
        return cells

    def _require_table(self, kind: Format) -> Format:
        if kind in (Format.DELIMITED, Format.PARQUET) and not self.path.name.lower().endswith(
            ".gz"
        ):
            return kind
        cause = "a workbook cannot be the vocabulary, since rewriting it would lose its formatting"
        cause = (
            cause if kind is Format.WORKBOOK else "a vocabulary is a .csv, .tsv or .parquet file"
        )
        name = self.path.with_name(self.path.name.partition(".")[0] + ".csv")
        command = f"vocabtool extend {'words.csv' if name == self.path else name} {self.path}"
        raise VocabtoolError(f"{self.path}: {cause}. Turn it into one with: {command}")

    def change(
        self,
        command: str,
        files: Sequence[str],
        load: Callable[[], Contents],
        plan: Callable[[Contents], tuple[Change | None, Result]],
        dry_run: bool,
    ) -> Result:
        """Plan without the lock, so that a call that changes nothing writes nothing; again, if another was faster."""

        with os_errors(self.path, "change it"), ExitStack() as stack:
            self.settle()
            locked = False
            for _ in range(ATTEMPTS):
                seen, contents = self.state(), load()
                contents.cells.require_sound()
                change, report = plan(contents)
                report.vocabulary, report.dry_run = str(self.path), dry_run
                if change is None or not (parts := self._parts_to_write(contents, change)):
                    return report
                report.changed = True
                if dry_run:
                    report.changes, report.change_count = list(change.lines(1000)), len(change)
                    if TABLE in parts and contents.settings.encoding and not change.restore:
                        contents.written(change)  # it may refuse
                    return report
                self._require_writable()
                if not locked:
                    locked = stack.enter_context(self._lock())
                try:
                    with progress.task("Writing"):
                        self._land(command, files, contents, change, parts, seen)
                    return report
                except ChangedMeanwhile:
                    self._finish_or_discard()
        raise VocabtoolError(
            f"{self.path}: another program keeps changing it. Run the command again when that is done."
        )

    def _parts_to_write(self, contents: Contents, change: Change) -> list[str]:
        rows_change = (
            len(change.positions) or len(change.replaces) or change.columns != contents.columns
        )
        table = bool(rows_change or change.rewrite or change.restore or change.delete)
        stored = Settings.load(self.folder)
        settings = replace(change.settings, encoding=stored.encoding) != stored
        rejected = bool(change.reject or change.unreject)
        if not (table or settings or rejected or change.undoes):
            return []
        settings = change.settings != stored or not (self.folder / SETTINGS).exists()
        return [ENTRY, *[TABLE] * table, *[SETTINGS] * settings, *[REJECTED] * rejected]

    def state(self) -> tuple[object, ...]:
        status = self.real.stat() if self.real.exists() else None
        return status and (
            status.st_ino,
            status.st_size,
            status.st_mtime_ns,
        ), self.journal.last_number()

    def _require_writable(self) -> None:
        name = self.real.name
        for marker in (f".~lock.{name}#", f"~${name}"):
            if self.real.with_name(marker).exists():
                raise VocabtoolError(
                    f"{self.path}: it is open in a spreadsheet, and saving it there would wipe out this change. "
                    f"Close it first. If it is not open, delete {self.path.with_name(marker)}."
                )
        for path, what in [(self.real, "it"), (self.real.parent, "its folder")]:
            if path.exists() and not (
                os.access(path, os.W_OK) and (path.stat().st_mode & 0o222 or os.name == "nt")
            ):
                raise VocabtoolError(
                    f"{self.path}: {what} is read-only. Allow writing, or work on a copy."
                )

    @contextmanager
    def _lock(self) -> Iterator[bool]:
        """SQLite's lock works on every system, ends with its process, and costs next to no time to import."""
        self.journal.folder.mkdir(parents=True, exist_ok=True)
        deadline = time.monotonic() + LOCK_SECONDS
        lock = self.journal.folder / "lock"
        if not lock.exists():  # closing the file would drop the lock of another thread
            lock.touch()  # fails with the system's own reason, which SQLite would not tell
        with closing(sqlite3.connect(lock, timeout=0.2)) as database:
            while True:
                try:
                    database.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
                    break
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                        raise OSError(str(error)) from error
                    if time.monotonic() > deadline:
                        raise OSError(
                            "another vocabtool has been changing it for ten minutes"
                        ) from error
            self._finish_or_discard()
            try:
                yield True
            finally:
                self._finish_or_discard()

    def _land(
        self,
        command: str,
        files: Sequence[str],
        contents: Contents,
        change: Change,
        parts: list[str],
        seen: object,
    ) -> None:
        if self.state() != seen:
            raise ChangedMeanwhile
        self._staged.mkdir()
        with ThreadPoolExecutor(1) as pool:
            old_checksum = pool.submit(file_checksum, self.real)
            new_checksum = (
                self._stage_table(contents, change) if TABLE in parts else old_checksum.result()
            )
        if SETTINGS in parts:
            self._stage(SETTINGS, change.settings.render())
        if REJECTED in parts:
            self._stage(
                REJECTED,
                render_rejected([*{*contents.rejected} - {*change.unreject}, *change.reject]),
            )
        if not (self.folder / ".gitignore").exists():
            self._stage(".gitignore", b"history/\ncache/\n")
        number, added, removed = (
            self.journal.last_number() + 1,
            int((change.replaces < 0).sum()),
            len(change.removed()),
        )
        entry = Entry(
            number,
            datetime.now().astimezone().isoformat(timespec="seconds"),
            command,
            list(files),
            added,
            len(change.replaces) - added,
            removed,
            change.reject,
            change.unreject,
            change.undoes,
            contents.columns,
            change.columns,
            asdict(Settings.load(self.folder)),
            asdict(change.settings),
            old_checksum.result(),
            new_checksum,
        )
        with self._staging("unfinished") as file:
            write_entry(file, entry, change)
        if TABLE in parts and self.real.exists():
            try:
                os.link(
                    self.real, self.journal.backup(number)
                )  # the old file itself becomes the backup
            except OSError:
                with self._staging("backup") as file, self.real.open("rb") as old:
                    shutil.copyfileobj(old, file)
                (self._staged / "backup").replace(self.journal.backup(number))
        if self.state() != seen:
            raise ChangedMeanwhile
        (self._staged / "unfinished").replace(self._staged / ENTRY)
        _flush_folder(self._staged)
        if change.delete:
            self.real.unlink()
        elif TABLE in parts:
            (self._staged / TABLE).replace(self.real)
        _flush_folder(self.real.parent)

    def _stage_table(self, contents: Contents, change: Change) -> str | None:
        if change.delete:
            self._stage(DELETE, b"")
            return None
        chunks = _read(change.restore) if change.restore else contents.written(change)
        with self._staging(TABLE) as file:
            return _checksum(chunk for chunk in chunks if file.write(chunk))

    def _stage(self, name: str, content: bytes) -> None:
        with self._staging(name) as file:
            file.write(content)

    @contextmanager
    def _staging(self, name: str) -> Iterator[IO[bytes]]:
        """A new file with the vocabulary's mode and owner: the history of a private file is private too."""
        with (self._staged / name).open("wb") as file:
            if self.real.exists():
                with suppress(
                    OSError, AttributeError
                ):  # not every system has owners, and only root may give one
                    os.chown(file.name, -1, self.real.stat().st_gid)
                    os.chown(file.name, self.real.stat().st_uid, -1)
                shutil.copymode(self.real, file.name)
            yield file
            file.flush()
            os.fsync(file.fileno())

    def _finish_or_discard(self) -> None:
        if not self._staged.exists():
            return
        names, number = (
            {path.name for path in self._staged.iterdir()},
            self.journal.last_number() + 1,
        )
        if ENTRY in names and TABLE not in names and not (DELETE in names and self.real.exists()):
            for name in names & {SETTINGS, REJECTED, ".gitignore"}:
                (self._staged / name).replace(self.folder / name)
            (self._staged / ENTRY).replace(self.journal.path(number))
            self._prune_backups()
        else:
            (self._staged / ENTRY).unlink(missing_ok=True)
            self.journal.backup(number).unlink(missing_ok=True)
        shutil.rmtree(self._staged)

    def _prune_backups(self) -> None:
        """Keep the latest, and those that the next few undos would restore."""
        with suppress(
            VocabtoolError, OSError
        ):  # a damaged history must not fail a change that has landed
            needed = [
                entry.number
                for entry, _ in zip(self.journal.standing(), range(BACKUPS), strict=False)
            ]
            for number in self.journal.numbers(".backup")[:-1]:
                if number not in needed:
                    self.journal.backup(number).unlink()


def _read(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(lambda: file.read(1 << 20), b"")


def file_checksum(path: Path) -> str | None:
    return _checksum(_read(path)) if path.exists() else None


def _checksum(chunks: Iterable[bytes | memoryview]) -> str:
    """The size and the CRC-32. It has to notice accidents only."""
    size = crc = 0
    for chunk in chunks:
        size, crc = size + len(chunk), zlib.crc32(chunk, crc)
    return f"{size}:{crc:08x}"


def _flush_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder, and has no need to
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
