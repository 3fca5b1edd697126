"""The backup, which is the first step of every change."""

import os
import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING

from vocabtool import interface
from vocabtool.files import system

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Backup:
    """What `undo` needs. No `Change` can be made without one.

    The store saves it before it touches the table, and only if something changes: a run that
    changes nothing writes nothing.
    """

    file: Path | None  # kept whole for the last five changes; None for a DataFrame or a new file
    rows: "pd.DataFrame"  # those that may change, by position; kept in the journal for good

    def save_file(
        self, target: Path, new_file: Callable[[str], AbstractContextManager[IO[bytes]]]
    ) -> None:
        """`new_file` opens a scratch file by name, and flushes it to disk at the end."""
        if self.file is None:
            return
        # The table is replaced and never written to, so the old file itself can be the backup.
        # But on Windows, a link to a file that Excel holds could not be taken back.
        if not interface.on_windows:
            with suppress(OSError):  # FAT and many network shares have no hard links
                os.link(self.file, target)
                return
        with new_file("backup") as copy, self.file.open("rb") as original:
            shutil.copyfileobj(original, copy)
        system.replace(Path(copy.name), target)
