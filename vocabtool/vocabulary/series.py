"""What the editing code does with a Series of text. Every result keeps the index."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from vocabtool import words
from vocabtool.files import frames, lists
from vocabtool.files.cells import as_text
from vocabtool.native import arrays
from vocabtool.spelling import damage, trigram_cells

if TYPE_CHECKING:
    import pandas as pd


def for_series(function: Callable[[pa.Array], pa.Array]) -> Callable[["pd.Series"], "pd.Series"]:
    """The fast functions take Arrow's strings, which is what a Series of text holds."""
    return lambda cells: frames.as_series(function(frames.series_as_text(cells)), cells.index)


clean_words = for_series(words.cleaned)  # as `words.map(clean)`, but many times as fast
word_keys = for_series(words.keys)
tidy_cells = for_series(words.tidied)
trigrams_of = for_series(trigram_cells.all_trigrams)
from_python_lists = for_series(lists.from_python_syntax)
as_cells = for_series(lambda cells: cells)  # numbers as text, lists joined, and blanks for missing


def text_series(values: Iterable[str], index: Any = None) -> "pd.Series":
    """With the dtype for text, even if it is empty."""
    return frames.as_series(as_text(list(values))[0], index)


def list_items(cells: "pd.Series") -> "pd.Series":
    """`explode` for list cells: every item, under the label of its row."""
    items, rows = lists.split(frames.series_as_text(cells))
    return frames.as_series(items, cells.index[rows])


def list_cells(items: "pd.Series") -> "pd.Series":
    """The reverse of `list_items`: a cell for each label, in the order of the labels."""
    items = items.sort_index(kind="stable")
    labels, lengths = np.unique(items.index, return_counts=True)
    grouped = lists.as_lists(frames.series_as_text(items), arrays.offsets_of(lengths))
    return frames.as_series(lists.joined(grouped), labels)


def without_items(cells: "pd.Series", is_unwanted: np.ndarray) -> "pd.Series":
    """List cells less some of their `list_items`. The other cells keep their text."""
    items = list_items(cells)
    labels = items.index[is_unwanted].unique()
    left = list_cells(items[~is_unwanted & items.index.isin(labels)])
    return cells.mask(cells.index.isin(labels), left.reindex(cells.index, fill_value=""))


def damaged_characters(cleaned: "pd.Series") -> "pd.Series":
    """What is wrong with each word that a wrong encoding has damaged. A label may come twice."""
    found = list(damage.damaged_characters(frames.series_as_text(cleaned)))
    labels = cleaned.index[[row for row, _ in found]]
    return text_series([problem for _, problem in found], labels)


def first_positions(values: "pd.Series | pd.Index") -> np.ndarray:
    """For each value, the position of the first that equals it."""
    codes, _ = values.factorize()
    # Values are numbered in order of first sight, so a first sight raises the running maximum.
    is_first = np.diff(np.maximum.accumulate(codes), prepend=-1) > 0
    return np.flatnonzero(is_first)[codes]


def positions_in(values: "pd.Series", others: "pd.Series") -> "pd.Series":
    """Each value's first position among the others, or -1."""
    import pandas as pd

    first = first_positions(pd.concat([others, values]))[len(others) :]
    return pd.Series(np.where(first < len(others), first, -1), values.index)


def is_in(values: "pd.Series", others: "pd.Series") -> "pd.Series":
    """`isin`, which would take seconds for a million others."""
    return values.isin(others) if len(others) < 1000 else positions_in(values, others) >= 0


def records(rows: "pd.DataFrame") -> list[dict[str, str]]:
    """`to_dict("records")`, which would fetch each cell on its own and take five times as long."""
    names = rows.columns.tolist()
    columns = [cells.tolist() for _, cells in rows.items()]
    return [dict(zip(names, cells, strict=True)) for cells in zip(*columns, strict=True)]
