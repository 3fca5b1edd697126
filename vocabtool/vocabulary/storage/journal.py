"""The history: an Arrow file for each change, with the rows that went out, then those that came in.

The facts of the change are JSON in the file's metadata. The derived cells of added rows are left
out, since they are most of the bytes and nothing needs them.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa

from vocabtool.errors import VocabtoolError, require_version
from vocabtool.files import frames
from vocabtool.vocabulary.columns import Columns
from vocabtool.vocabulary.settings import Settings
from vocabtool.vocabulary.storage.backup import Backup
from vocabtool.vocabulary.storage.change import FILE, NEW, Change, with_columns

VERSION = 1
BACKUPS = 5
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

    def describe(self) -> str:
        title = " ".join([self.command, *self.files])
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
    facts = json.dumps({"version": VERSION, **asdict(record)})
    table = table.replace_schema_metadata({"vocabtool": facts})
    options = pa.ipc.IpcWriteOptions(compression="lz4")
    with pa.ipc.new_file(file, table.schema, options=options) as writer:
        writer.write_table(table)


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, number: int) -> Path:
        return self.folder / f"{number:06}.arrow"

    def backup_path(self, number: int) -> Path:
        """Of the table as it was before this change."""
        return self.folder / f"{number:06}.backup"

    def last_number(self) -> int:
        return max(self._numbers(".arrow"), default=0)

    def records(self) -> Iterator[Record]:
        """The latest first."""
        for number in reversed(self._numbers(".arrow")):
            with self._open(number) as reader:
                facts = json.loads(reader.schema.metadata[b"vocabtool"])
                require_version(self.path(number), facts.pop("version"), VERSION)
                record = Record(**facts)
            yield record

    def undoable(self) -> Iterator[Record]:
        """The changes that an undo can take back, the latest first."""
        undone = set()
        for record in self.records():
            if record.undoes:
                undone.add(record.undoes)
            elif record.number not in undone:
                yield record

    def read_change(self, record: Record) -> Change:
        """As it was made, except that the rows that went out are numbered from 0."""
        with self._open(record.number) as reader:
            rows = frames.table_as_frame(reader.read_all()).rename(columns={ORIGIN: FILE})
        gone = record.updated + record.removed
        names = record.columns_after or record.columns_before  # the file may have been deleted
        settings = Settings.from_json(record.settings_after)
        if record.undoes and not settings.key_column:  # its rows had the key that it took back
            settings = Settings.from_json(record.settings_before)
        columns = Columns(names, settings)
        before = with_columns(rows[:gone], record.columns_before or columns.names)
        after = with_columns(rows[gone:], [*columns.names, FILE])
        return Change(
            backup=Backup(self.backup_path(record.number), before),
            after=after.set_axis(rows[REPLACES][gone:].to_numpy(int)),
            columns=columns,
            reject=record.reject,
            unreject=record.unreject,
        )

    def prune_backups(self) -> None:
        """Keep the latest, and those that the next few undos would restore."""
        with suppress(VocabtoolError, OSError):  # a damaged history must not fail a landed change
            needed = [record.number for record in islice(self.undoable(), BACKUPS)]
            for number in self._numbers(".backup")[:-1]:
                if number not in needed:
                    self.backup_path(number).unlink()

    def _numbers(self, suffix: str) -> list[int]:
        names = (path.stem for path in self.folder.glob(f"*{suffix}"))
        return sorted(int(name) for name in names if name.isdecimal())

    @contextmanager
    def _open(self, number: int) -> Iterator[Any]:
        try:
            with pa.OSFile(str(self.path(number))) as file:
                yield pa.ipc.open_file(file)
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise VocabtoolError(
                f"{self.path(number)}: this history file is damaged. "
                "Delete it; the vocabulary is not affected."
            ) from error
