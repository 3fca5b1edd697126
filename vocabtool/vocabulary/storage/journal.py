"""The history: an Arrow file for each change, with the rows that went out, then those that came in.

The facts of the change are JSON in the file's metadata. The derived cells of added rows are left
out, since they are most of the bytes and nothing needs them. Beside an entry lies the file as it
was before: whole for the last five changes, and as a patch for older ones.
"""

import io
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa

from vocabtool.errors import VocabtoolError, os_errors, require_version
from vocabtool.files import frames, system
from vocabtool.files.cells import combined
from vocabtool.native.arrays import Strings
from vocabtool.vocabulary.columns import Columns, roles
from vocabtool.vocabulary.settings import Settings
from vocabtool.vocabulary.storage.backup import Backup
from vocabtool.vocabulary.storage.change import FILE, NEW, Change, with_columns
from vocabtool.vocabulary.storage.checksums import BLANK_SEAL, LABEL, checksum, sealed
from vocabtool.vocabulary.storage.patch import patched, write_patch

VERSION = 2  # version 1 lacks the checksum, and the fields of `Record` that have a default
SIGNS_OF_DAMAGE = (OSError, ValueError, TypeError, KeyError, pa.ArrowException)
BACKUPS = 5
FACTS = b"vocabtool"
FACTS_CHECKSUM = b"facts checksum"  # so that they can be trusted without reading the rows
REPLACES = "vocabtool replaces"  # the number of the row that went out for this one, or -1
ORIGIN = "vocabtool origin"  # the file that it came from


@dataclass(frozen=True, kw_only=True)
class Record:
    """The facts of one change."""

    number: int
    time: str
    command: str
    files: list[str]
    added: int
    updated: int
    removed: int
    reject: list[str]
    unreject: list[str]
    undoes: int | None
    columns_before: list[str]
    columns_after: list[str]
    settings_before: dict[str, Any]
    settings_after: dict[str, Any]
    checksum_before: str | None  # None where there was no file
    checksum_after: str | None
    sheet: str | None = None  # these two are as in `Change`
    sheet_rows: dict[str, dict[str, str]] = field(default_factory=dict)
    git_conflict: dict[str, str] | None = None  # as in `Change`
    user: str = ""  # the system's name for who made it
    message: str = ""
    word: str = ""  # that `set` changed

    def columns(self) -> Columns:
        """Those that the change's rows go by."""
        names = self.columns_after or self.columns_before  # the file may have been deleted
        settings = Settings.from_json(self.settings_after)
        if self.undoes and not settings.key_column:  # its rows had the key that it took back
            settings = Settings.from_json(self.settings_before)
        return Columns(names, settings)

    def describe(self) -> str:
        title = " ".join([self.command, *self.files, self.word]).rstrip()
        if self.undoes:
            title += f" of change {self.undoes}"
        counts = {
            "added": self.added,
            "updated": self.updated,
            "removed": self.removed,
            "rejected": len(self.reject),
        }
        done = ", ".join(f"{count:,} {verb}" for verb, count in counts.items() if count)
        return f"{title}: {done or 'no row changed'}"


def write_record(file: IO[bytes], record: Record, change: Change, word_column: str) -> None:
    after = change.after.copy()
    is_added = after.index == NEW
    for name in set(change.columns.derived).intersection(after.columns) - {word_column}:
        after[name] = "" if is_added.all() else after[name].mask(is_added, "")
    names = list(dict.fromkeys([*change.before, *after, FILE]))
    parts = [frames.frame_as_table(with_columns(rows, names)) for rows in (change.before, after)]
    replaces = np.r_[np.full(len(change.before), -1), change.before.index.get_indexer(after.index)]
    table = pa.concat_tables(parts).rename_columns({FILE: ORIGIN})
    table = table.append_column(REPLACES, pa.array(replaces, pa.int32()))
    facts = json.dumps({"version": VERSION, **vars(record)})
    metadata = {FACTS: facts, FACTS_CHECKSUM: checksum([facts.encode()]), b"checksum": BLANK_SEAL}
    table = table.replace_schema_metadata(metadata)
    options = pa.ipc.IpcWriteOptions(compression="lz4")
    entry = io.BytesIO()
    with pa.ipc.new_file(entry, table.schema, options=options) as writer:
        writer.write_table(table)
    file.write(sealed(entry.getvalue()))


def _with_roles(record: Record) -> Record:
    """An entry of version 1 may say "Forms" for the column that goes by `forms`."""
    return replace(
        record,
        columns_before=_roles(record.columns_before, record),
        columns_after=_roles(record.columns_after, record),
    )


def _roles(names: Iterable[str], record: Record) -> list[str]:
    before = Settings.from_json(record.settings_before)
    return roles(names, before if before.key_column else Settings.from_json(record.settings_after))


def _not_undone(latest_first: Iterable[Record]) -> Iterator[Record]:
    undone = set()
    for record in latest_first:
        if record.undoes:
            undone.add(record.undoes)
        elif record.number not in undone:
            yield record


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, number: int) -> Path:
        return self.folder / f"{number:06}.arrow"

    def backup_path(self, number: int) -> Path:
        """Of the table as it was before this change."""
        return self.folder / f"{number:06}.backup"

    def patch_path(self, number: int) -> Path:
        return self.folder / f"{number:06}.patch"

    def last_number(self) -> int:
        return max(self._numbers(".arrow"), default=0)

    def records(self) -> Iterator[Record]:
        """The latest first."""
        for number in reversed(self._numbers(".arrow")):
            with self._reporting_damage(number):
                facts = json.loads(self._facts(number))
                require_version(self.path(number), facts.pop("version"), VERSION)
                record = _with_roles(Record(**facts))
            yield record

    def undoable(self) -> Iterator[Record]:
        """The changes that an undo can take back, the latest first."""
        return _not_undone(self.records())

    def read_change(self, record: Record) -> Change:
        """As it was made, except that the rows that went out are numbered from 0."""
        with self._reporting_damage(record.number):
            rows = frames.table_as_frame(self._rows(record)).rename(columns={ORIGIN: FILE})
        gone = record.updated + record.removed
        columns = record.columns()
        before = with_columns(rows[:gone], record.columns_before or columns.names)
        after = with_columns(rows[gone:], [*columns.names, FILE])
        return Change(
            backup=Backup(self.backup_path(record.number), before),
            after=after.set_axis(rows[REPLACES][gone:].to_numpy(int)),
            columns=columns,
            reject=record.reject,
            unreject=record.unreject,
        )

    def read_cells(self, record: Record, names: list[str]) -> dict[str, Strings]:
        """Some columns of all the rows that went out or came in. Far quicker than `read_change`."""
        with self._reporting_damage(record.number):
            table = self._rows(record)
            return {name: combined(table[name]) for name in table.column_names if name in names}

    def _rows(self, record: Record) -> pa.Table:
        entry = self._verified(record.number)
        # Most entries have a few rows, for which threads cost more than they save.
        options = pa.ipc.IpcReadOptions(use_threads=False)
        table = pa.ipc.open_file(entry, options=options).read_all()
        table.validate(full=True)  # version 1 has nothing else to vouch for it
        return table.rename_columns(_roles(table.column_names, record))

    def file_before(self, record: Record, table: Path) -> bytes | None:
        """Its bytes before this change, if they are kept. `table` is as the change left it."""
        backup = self.backup_path(record.number)
        try:
            if backup.exists():
                content = backup.read_bytes()
            else:
                content = patched(self.patch_path(record.number).read_bytes(), table.read_bytes())
        except SIGNS_OF_DAMAGE:
            return None
        return content if checksum([content]) == record.checksum_before else None

    def prune_backups(self) -> None:
        """Keep the latest, and those that the next few undos would restore.

        Those that further undos would restore become patches. A backup stays whole if that fails.
        """
        numbers = self._numbers(".backup")
        if len(numbers) < 2:
            return
        with suppress(VocabtoolError, OSError, MemoryError):  # none must fail a landed change
            records = list(takewhile(lambda record: record.number >= numbers[0], self.records()))
            undoable = {record.number: record for record in _not_undone(records)}
            kept_whole = list(islice(undoable, BACKUPS))
            for number in numbers[:-1]:
                if number in kept_whole:
                    continue
                if number in undoable:
                    self._write_patch(undoable[number], records)
                self.backup_path(number).unlink()
            if records and records[0].undoes:
                self.patch_path(records[0].undoes).unlink(missing_ok=True)

    def _write_patch(self, record: Record, records: list[Record]) -> None:
        """The file that a change left is a later change's backup, unless someone edited it."""
        later = b""
        for other in records:
            path = self.backup_path(other.number)
            if other.checksum_before == record.checksum_after and path.exists():
                later = path.read_bytes()
                break
        backup = self.backup_path(record.number)
        patch = self.patch_path(record.number)
        patch.unlink(missing_ok=True)
        with patch.open("wb") as file:
            system.copy_mode(backup, patch)  # a private file's history is private too
            write_patch(file, backup.read_bytes(), later)
            file.flush()
            os.fsync(file.fileno())

    def _numbers(self, suffix: str) -> list[int]:
        names = (path.stem for path in self.folder.glob(f"*{suffix}"))
        return sorted(int(name) for name in names if name.isdecimal())

    def _facts(self, number: int) -> bytes:
        with os_errors(self.path(number), "read it"):
            file = self.path(number).open("rb")
        with file:
            metadata = pa.ipc.open_file(file).schema.metadata
        facts: bytes = metadata[FACTS]
        if metadata.get(FACTS_CHECKSUM) != checksum([facts]).encode():
            self._verified(number)  # it is damaged, or of version 1
        return facts

    def _verified(self, number: int) -> bytes:
        with os_errors(self.path(number), "read it"):
            entry = self.path(number).read_bytes()
        # The label is there twice, so one flipped bit cannot make an entry pass for version 1.
        if LABEL in entry and sealed(entry) != entry:
            raise ValueError("the checksum differs")
        return entry

    @contextmanager
    def _reporting_damage(self, number: int) -> Iterator[None]:
        try:
            yield
        except VocabtoolError:  # a ValueError that knows its cause
            raise
        except SIGNS_OF_DAMAGE as error:
            raise VocabtoolError(
                f"{self.path(number)}: this history file is damaged. "
                "Delete it; the vocabulary is not affected."
            ) from error
