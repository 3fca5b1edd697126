"""A label for each text: from a column of the corpus, or from values given beside it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from vocabtool.corpus.texts import FileTexts, Texts
from vocabtool.errors import VocabtoolError, counted
from vocabtool.files import headers, interchange
from vocabtool.files.corpora.reading import read_labels
from vocabtool.files.frames import series_as_text
from vocabtool.files.objects import unspent
from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings
from vocabtool.words import cleaned

FEW_TEXTS = 30  # among so few, nearly every one may have a label of its own


@dataclass(frozen=True)
class Labels:
    names: list[str]
    codes: I64  # each text's position in `names`, or -1 if it has no label

    @classmethod
    def of(cls, cells: Strings) -> Self:
        """A blank cell is no label. Numbers come first among the names, in their order."""
        cells = cleaned(cells)
        names = sorted(set(cells.unique().to_pylist()) - {""}, key=_numbers_first)
        return cls(names, arrays.index_in(cells, arrays.strings(names)))

    @classmethod
    def of_texts(cls, label: Any, texts: Texts) -> Self:
        return cls.of(label_cells(label, texts))

    @property
    def are_ids(self) -> bool:
        labelled = np.count_nonzero(self.codes >= 0)
        return bool(labelled > FEW_TEXTS and len(self.names) > 0.9 * labelled)

    def require_groups(self, least: int = 2) -> None:
        """Refuse labels that do not sort the texts into groups."""
        if len(self.names) < least or self.are_ids:
            raise VocabtoolError(
                f"The labels have {counted(len(self.names), 'different value')} "
                f"for {counted(len(self.codes), 'text')}. "
                "Give labels that sort the texts into two or more groups."
            )


def _numbers_first(name: str) -> tuple[bool, int, str]:
    """A sort key that puts 9 before 10, and both before any word."""
    if name.isdecimal():
        return False, len(name), name
    return True, 0, name


def is_column(label: Any) -> bool:
    """Whether it names or numbers a column, rather than holding a value for each text."""
    return isinstance(label, str | int)


def label_cells(label: Any, texts: Texts) -> Strings:
    """For texts that have been read."""
    if not is_column(label):
        return given_labels(label, texts.index, texts.statistics.texts)
    if isinstance(texts, FileTexts):
        return read_labels(texts.corpus, str(label))
    if texts.table is None:
        raise VocabtoolError("These texts have no columns. Give a label for each text.")
    name = headers.choose(str(label), list(texts.table.columns), "the texts", "column", "label")
    return series_as_text(texts.table[name])


def given_labels(values: Any, index: Any, size: int) -> Strings:
    """A Series is aligned by its index with the data's, where it can be. All else goes by order."""
    import pandas as pd

    if hasattr(values, "dask"):
        values = values.compute()
    has_index = hasattr(values, "iloc") and index is not None
    values = interchange.as_pandas(values)
    if getattr(values, "ndim", 1) != 1:
        raise VocabtoolError("The labels are a table. Give one label for each text.")
    labels = pd.Series(unspent(values))
    if has_index and labels.index.is_unique and index.isin(labels.index).all():
        labels = labels.loc[index]
    if len(labels) != size:
        raise VocabtoolError(
            f"There are {size:,} rows and {len(labels):,} labels. Give one for each."
        )
    return series_as_text(labels)
