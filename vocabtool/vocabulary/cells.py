"""What every form of a vocabulary offers: its cells as text, and itself with a change spliced in."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings


@dataclass(frozen=True)
class Layout:
    """A changed table, in terms of the old one's rows and columns."""

    header: list[str]
    sources: list[int | None]  # each column's index in the old table
    kinds: list[str]  # of each column: text, list or number
    rows: list[Strings]  # the rows that come in, by column
    positions: I64  # the rows that go out
    replaces: I64  # for each row that comes in, its index in `positions`, or -1
    order: I64  # the rows afterwards: an old position, or the old length plus an index in `rows`

    def unchanged(self, cells: Strings, old_cells: Strings) -> tuple[I64, I64]:
        """Where a column's incoming cell reads as the one that it replaces: the index of each."""
        at = np.flatnonzero(self.replaces >= 0)
        at = at[arrays.equal(arrays.pick(cells, at), arrays.pick(old_cells, self.replaces[at]))]
        return at, self.replaces[at]


class Cells:
    header: list[str]
    lists: Collection[int] = ()  # the columns that hold lists

    def __len__(self) -> int:
        raise NotImplementedError

    def column(self, index: int, rows: I64 | None = None) -> Strings:
        """Of all rows, or of some in ascending order."""
        raise NotImplementedError

    def typed_lists(self) -> list[int]:
        """The columns that the format itself knows to be lists."""
        return []

    def unnamed_index(self) -> int | None:
        """The column in which pandas would have saved an index without a name."""
        return 0 if self.header and self.header[0].strip() in ("", "Unnamed: 0") else None

    def row_numbers(self, rows: I64) -> I64:
        """As someone who opens the file would count."""
        return rows + 1

    def require_sound(self) -> None:
        """Refuse a table that cannot be changed without a loss."""

    def written(self, layout: Layout, as_utf8: bool) -> Iterator[bytes | memoryview]:
        raise NotImplementedError
