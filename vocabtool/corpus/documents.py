"""The texts that a vectorizer is given, as the strings that scikit-learn's code expects."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from vocabtool.corpus.opening import as_texts
from vocabtool.corpus.texts import TOKEN_LISTS
from vocabtool.errors import VocabtoolError
from vocabtool.files.cells import is_list
from vocabtool.files.interchange import as_arrow, speaks_arrow


def require_documents(given: Any) -> None:
    if given is None:
        raise VocabtoolError("raw_documents is None. Give the texts: a list, a Series or a Path.")


def without_none(given: Any) -> Any:
    """For a `Tfidf`, which would take None in a list for an empty text."""
    if isinstance(given, list | tuple):
        for number, text in enumerate(given, 1):
            if text is None:
                raise _no_text(number, text)
    return given


def are_token_lists(given: Any) -> bool:
    """By the first text of a list or a column. A stream would lose it, so it is not asked."""
    is_held = isinstance(given, Sequence) or hasattr(given, "dtype")
    is_held |= isinstance(given, pa.Array | pa.ChunkedArray)
    if not is_held or is_table(given):
        return False
    if speaks_arrow(given):
        column = as_arrow(given)
        return isinstance(column, pa.ChunkedArray) and is_list(column.type)
    return isinstance(next(iter(given), None), TOKEN_LISTS)


def is_table(given: Any) -> bool:
    is_lazy_frame = hasattr(type(given), "collect_schema")
    return is_lazy_frame or len(getattr(given, "shape", ())) > 1


def as_strings(given: Any) -> Iterator[str | bytes]:
    """A missing value is an empty text. Outside a column, None is taken for a mistake."""
    if isinstance(given, os.PathLike) or speaks_arrow(given) or is_table(given):
        for block in as_texts(given).blocks():
            yield from block.to_pylist()
        return
    if not isinstance(given, Iterable):
        kind = type(given).__name__
        raise VocabtoolError(f"Texts cannot come from a {kind}. Give a Series or a list.")
    number = 0
    for number, text in enumerate(given, 1):
        if isinstance(text, str | bytes):
            yield text
        elif _is_missing(text, in_column=hasattr(given, "dtype")):
            yield ""
        else:
            raise _no_text(number, text)
    if not number and isinstance(given, Iterator):
        raise VocabtoolError("The generator has no texts left. Give a new one, or a list.")


def _no_text(number: int, text: Any) -> VocabtoolError:
    kind = "None" if text is None else f"of the type {type(text).__name__}"
    return VocabtoolError(f'Text {number:,} is {kind}. Give a str, or "" for no text.')


def _is_missing(text: Any, in_column: bool) -> bool:
    import pandas as pd

    if text is None:
        return in_column
    return text is pd.NA or (isinstance(text, float) and bool(np.isnan(text)))
