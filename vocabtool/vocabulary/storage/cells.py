"""What every form of a table offers: its cells as text, and itself with a change spliced in."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings
from vocabtool.vocabulary.derive import Holds


@dataclass(frozen=True, kw_only=True)
class SplicedColumn:
    header: str
    source: int | None  # its index in the old table, if it was there
    holds: Holds
    brought_type: pa.DataType | None  # of the values that come in, if they had one
    cells: Strings  # of the rows that come in


@dataclass(frozen=True, kw_only=True)
class Splice:
    """A changed table, in terms of the old one's rows and columns.

    If the old rows a, c, d lose d and gain b, `outgoing` is [2] and `order` is [0, 3, 1].
    """

    columns: list[SplicedColumn]
    outgoing: I64  # the positions of the rows that go out, ascending
    replaces: I64  # for each row that comes in, its index in `outgoing`, or -1
    order: I64  # all rows afterwards: an old position, or the old length plus an incoming index
    as_utf8: bool  # the file gives up its code page

    def unchanged(self, cells: Strings, outgoing_cells: Strings) -> tuple[I64, I64]:
        """Where an incoming cell reads as the one that it replaces: the index of each."""
        at = np.flatnonzero(self.replaces >= 0)
        old_cells = arrays.pick(outgoing_cells, self.replaces[at])
        at = at[arrays.equal(arrays.pick(cells, at), old_cells)]
        return at, self.replaces[at]


class Cells:
    header: list[str]
    lists: Collection[int] = ()  # the columns to read as lists, whatever their syntax
    code_page: str | None = None  # the encoding, unless it can hold all of Unicode

    def __len__(self) -> int:
        raise NotImplementedError

    def column(self, index: int, rows: I64 | None = None) -> Strings:
        """Of all rows, or of some in ascending order."""
        raise NotImplementedError

    def typed_lists(self) -> list[int]:
        """The columns that the format itself knows to be lists."""
        return []

    def typed_values(self) -> list[int]:
        """The columns whose type holds neither text nor a list."""
        return []

    def typed_column(self, index: int, rows: I64 | None = None) -> pa.ChunkedArray | None:
        """The values as a file stores them, unless they are text or lists of it."""
        return None

    def as_read_back(self, index: int, cells: Strings) -> Strings:
        """As these cells will read once they are in this column: 1.50 may become 1.5."""
        return cells

    def row_numbers(self, rows: I64) -> I64:
        """As someone who opens the file would count."""
        return rows + 1

    def require_sound(self) -> None:
        """Refuse a table that cannot be changed without a loss."""

    def require_fitting(self, splice: Splice) -> None:
        """Refuse what `written` would: a cell that the file's code page or types cannot hold."""

    def written(self, splice: Splice) -> Iterator[bytes | memoryview]:
        """The file after a change."""
        raise NotImplementedError
