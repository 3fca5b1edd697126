"""The one rule for the index that pandas writes beside a table's real columns."""

from collections.abc import Sequence
from typing import Literal

from vocabtool.native import arrays
from vocabtool.native.arrays import Strings
from vocabtool.words import keys

ROW_NUMBER = r"^\d{1,18}$"


def is_parquet_index(name: str) -> bool:
    """Parquet leaves no doubt: pandas gives an unnamed index a name of this form."""
    return name.startswith("__index_level_")


def position(header: Sequence[str]) -> int | None:
    """Where an index without a name would stand in this header."""
    if len(header) < 2:
        return None
    for at, name in enumerate(header):
        if is_parquet_index(name):
            return at
    return 0 if header[0].strip() in ("", "Unnamed: 0") else None


def content(
    cells: Strings, words: Strings | None, *, beyond_doubt: bool
) -> Literal["numbers", "keys"] | None:
    """What the column at that position holds, if it is an index: row numbers, or the words' keys.

    A column that is to be left out must be one `beyond_doubt`, since it could hold part numbers.
    """
    filled = arrays.pick(cells, arrays.filled(cells))
    if len(filled) and arrays.matches(filled, ROW_NUMBER).all():
        return "numbers" if not beyond_doubt or _count_the_rows(filled) else None
    if words is None:
        return None
    are_keys = arrays.equal(cells, keys(words))
    is_index = are_keys.all() if beyond_doubt else are_keys.mean() > 0.5
    return "keys" if is_index else None


def _count_the_rows(numbers: Strings) -> bool:
    """Filtering a DataFrame leaves gaps in its index, but no repeats."""
    largest = arrays.to_numpy(numbers.cast("int64")).max()
    return bool(len(numbers.unique()) == len(numbers) and largest < 10 * len(numbers))
