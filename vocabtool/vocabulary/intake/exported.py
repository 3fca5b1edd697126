"""The hidden sheet of an export: its cells as they were, so that `merge` can tell the edits."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from vocabtool.errors import require_version
from vocabtool.files import frames
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.tables import Table
from vocabtool.vocabulary.columns import role
from vocabtool.vocabulary.storage.change import with_columns
from vocabtool.vocabulary.storage.stored import Stored

VERSION = 1
STAMP = re.compile(r"vocabtool export (\d+) of (.*)")  # the header of the column of ids


@dataclass(frozen=True)
class Exported:
    """The hidden sheet of a workbook that came back."""

    table: Table
    vocabulary_name: str
    ids: pd.Series
    rows: pd.DataFrame

    @classmethod
    def among(cls, tables: list[Table]) -> "Exported | None":
        for table in tables:
            stamp = STAMP.fullmatch(table.header[0]) if table.sheet and table.header else None
            if stamp:
                require_version(table.file, int(stamp[1]), VERSION)
                cells = table.to_pandas()
                names = {at: role(name) for name, at in table.names().items() if at > 0}
                return cls(table, stamp[2], cells[0], cells[list(names)].rename(columns=names))
        return None

    def is_named_for(self, vocabulary: Stored) -> bool:
        return Path(self.vocabulary_name).stem == Path(vocabulary.place).stem

    def shares_words_with(self, vocabulary: Stored) -> bool:
        """Whether at least half of its words are entries."""
        words = with_columns(self.rows, [vocabulary.word_column])[vocabulary.word_column]
        return bool(2 * (vocabulary.find(vocabulary.keys_of(words)) >= 0).sum() >= len(words))


def hidden_sheet(vocabulary: Stored, ids: pd.Series, rows: pd.DataFrame) -> Sheet:
    name = Path(vocabulary.place).name.encode(errors="replace").decode()
    sheet = rows.copy()
    sheet.insert(0, f"vocabtool export {VERSION} of {name}", ids.array)
    return Sheet("vocabtool export", frames.frame_as_table(sheet), hidden=True)
