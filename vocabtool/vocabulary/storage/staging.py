"""New files land together or not at all, even if the process is killed.

Every new file is first written to `history/staged` and flushed, the journal record last. Moving the
table into place is the moment at which the change lands. Whoever finds the folder later moves the
rest if the record is there and the table is gone, and otherwise throws it all away.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

from vocabtool.files import system
from vocabtool.vocabulary.settings import REJECTED, SETTINGS
from vocabtool.vocabulary.storage.journal import Journal

LOCK_SECONDS = 600
TABLE, GITIGNORE = "table", ".gitignore"
DELETE = "delete"  # an empty file that stands for a table to be deleted
UNFINISHED, ENTRY = "unfinished", "entry"  # the journal record, before and after all is staged


class Staging:
    def __init__(self, table: Path, journal: Journal) -> None:
        self.table = table
        self.journal = journal
        self.folder = journal.folder / "staged"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Only one process stages at a time. What is staged before or after is settled."""
        from filelock import FileLock, Timeout

        self.journal.folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.journal.folder / "lock", timeout=LOCK_SECONDS)
        try:
            lock.acquire()
        except Timeout as error:
            raise OSError("another vocabtool has been changing it for ten minutes") from error
        try:
            self.finish_or_discard()
            try:
                yield
            finally:
                with suppress(OSError):  # what is left is settled by whoever comes next
                    self.finish_or_discard()
        finally:
            with suppress(OSError):
                lock.release()

    def settle(self) -> None:
        """Wait for a change that is landing, or finish one that was cut off."""
        if (self.folder / ENTRY).exists():
            with suppress(OSError), self.locked():  # someone who may only read goes on
                pass

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        """A new file with the table's mode and owner: a private file's history is private too."""
        self.folder.mkdir(exist_ok=True)
        with (self.folder / name).open("wb") as file:
            if self.table.exists():
                status = self.table.stat()
                # Not every system has owners, and only root may give a file away.
                with suppress(OSError, AttributeError):
                    os.chown(file.name, -1, status.st_gid)
                    os.chown(file.name, status.st_uid, -1)
                system.copy_mode(self.table, self.folder / name)
            yield file
            file.flush()
            os.fsync(file.fileno())

    def write(self, name: str, content: bytes) -> None:
        with self.open(name) as file:
            file.write(content)

    def land(self) -> None:
        """From here on, `finish_or_discard` finishes."""
        system.replace(self.folder / UNFINISHED, self.folder / ENTRY)
        _flush_folder(self.folder)
        if (self.folder / DELETE).exists():
            system.patiently(self.table.unlink, self.table)
        elif (self.folder / TABLE).exists():
            system.replace(self.folder / TABLE, self.table)
        _flush_folder(self.table.parent)

    def finish_or_discard(self) -> None:
        if not self.folder.exists():
            return
        names = {path.name for path in self.folder.iterdir()}
        number = self.journal.last_number() + 1
        table_is_pending = TABLE in names or (DELETE in names and self.table.exists())
        if ENTRY in names and not table_is_pending:
            for name in names & {SETTINGS, REJECTED, GITIGNORE}:
                system.replace(self.folder / name, self.journal.folder.parent / name)
            system.replace(self.folder / ENTRY, self.journal.path(number))
            self.journal.prune_backups()
        else:
            for path in (self.folder / ENTRY, self.journal.backup_path(number)):
                system.patiently(partial(path.unlink, missing_ok=True), path)
        system.patiently(partial(shutil.rmtree, self.folder), self.folder)


def _flush_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder, and has no need to
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
