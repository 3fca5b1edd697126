"""The history: one Arrow file for each change, with the rows that went out, then those that came in.

The facts of the change are JSON in the file's metadata. The derived cells of added rows are left out.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa

from vocabtool.errors import VocabtoolError, require_version
from vocabtool.files.cells import combined
from vocabtool.native import arrays
from vocabtool.vocabulary.change import Change, stacked, word_column
from vocabtool.vocabulary.derive import derived_names
from vocabtool.vocabulary.settings import Settings

VERSION = 1
REPLACES, ORIGIN = "vocabtool replaces", "vocabtool origin"


@dataclass(frozen=True)
class Entry:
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
        counts = {
            "added": self.added,
            "updated": self.updated,
            "removed": self.removed,
            "rejected": len(self.reject),
        }
        done = (
            ", ".join(f"{count:,} {verb}" for verb, count in counts.items() if count)
            or "no row changed"
        )
        return f"{' '.join([self.command, *self.files])}{f' of change {self.undoes}' * bool(self.undoes)}: {done}"


def write_entry(file: IO[bytes], entry: Entry, change: Change) -> None:
    after, is_added = dict(change.after), change.replaces < 0
    for name in after.keys() & {*derived_names(change.settings)} - {
        word_column(change.settings, change.columns)
    }:
        after[name] = (
            arrays.repeated("", len(is_added))
            if is_added.all()
            else arrays.choose(is_added, "", after[name])
        )
    if change.origins is not None:
        after[ORIGIN] = change.origins
    rows = stacked([change.before, after], dict.fromkeys([*change.before, *after, ORIGIN]))
    replaces = arrays.to_arrow(
        np.r_[np.full(len(change.positions), -1), change.replaces].astype(np.int32)
    )
    facts = json.dumps({"version": VERSION, **asdict(entry)})
    table = pa.Table.from_arrays(
        [*rows.values(), replaces], [*rows, REPLACES], metadata={"vocabtool": facts}
    )
    with pa.ipc.new_file(
        file, table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")
    ) as writer:
        writer.write_table(table)


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, number: int) -> Path:
        return self.folder / f"{number:06}.arrow"

    def backup(self, number: int) -> Path:
        """The table as it was before this change."""
        return self.folder / f"{number:06}.backup"

    def numbers(self, suffix: str = ".arrow") -> list[int]:
        return sorted(
            int(path.stem) for path in self.folder.glob(f"*{suffix}") if path.stem.isdecimal()
        )

    def last_number(self) -> int:
        return max(self.numbers(), default=0)

    def entries(self) -> Iterator[Entry]:
        """The latest first."""
        for number in reversed(self.numbers()):
            with self._open(number) as reader:
                facts = json.loads(reader.schema.metadata[b"vocabtool"])
                require_version(self.path(number), facts.pop("version"), VERSION)
                entry = Entry(**facts)
            yield entry

    def standing(self) -> Iterator[Entry]:
        """The changes that an undo can take back, the latest first."""
        undone = set()
        for entry in self.entries():
            if entry.undoes:
                undone.add(entry.undoes)
            elif entry.number not in undone:
                yield entry

    def change(self, entry: Entry) -> Change:
        """As it was made, except for its positions."""
        with self._open(entry.number) as reader:
            table = reader.read_all()
        out = entry.updated + entry.removed
        before, after = (
            {name: combined(part[name]) for name in names if name in part.column_names}
            for part, names in [
                (table[:out], entry.columns_before or entry.columns_after),
                (table[out:], entry.columns_after),
            ]
        )
        return Change(
            entry.columns_after or entry.columns_before,
            Settings(**entry.settings_after),
            np.arange(out),
            before,
            after,
            arrays.to_numpy(combined(table[REPLACES][out:])).astype(np.int64),
            combined(table[ORIGIN][out:]),
            reject=entry.reject,
            unreject=entry.unreject,
        )

    @contextmanager
    def _open(self, number: int) -> Iterator[Any]:
        try:
            with pa.OSFile(str(self.path(number))) as file:
                yield pa.ipc.open_file(file)
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise VocabtoolError(
                f"{self.path(number)}: this history file is damaged. Delete it; the vocabulary is not affected."
            ) from error
