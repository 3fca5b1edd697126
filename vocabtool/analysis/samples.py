"""What is clustered: the rows of a table of numbers, or texts as TF-IDF vectors."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from vocabtool.corpus import commands
from vocabtool.corpus.reports import CorpusReport, facts
from vocabtool.corpus.texts import FileTexts, are_paths
from vocabtool.errors import VocabtoolError, counted, listed
from vocabtool.files import headers
from vocabtool.files.corpus_tables import TEXT_HEADERS
from vocabtool.files.formats.detect import PathLike
from vocabtool.files.frames import frame_as_table, series_as_text
from vocabtool.files.numbers import as_numbers, number_table
from vocabtool.files.output import refuse_overwriting
from vocabtool.files.tables import Table, from_typed
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings
from vocabtool.words import cleaned

MOST_TERMS = 50_000


@dataclass(frozen=True)
class Samples:
    values: Any  # dense for numbers, sparse for texts
    features: list[str]
    names: pa.Array
    labels: Strings | None  # blank where a sample has none
    summary: list[str]
    are_texts: bool
    index: Any = None  # of a Series or a DataFrame


def read_samples(
    data: Any, label: Any, targets: Sequence[PathLike | None], options: dict[str, Any]
) -> Samples:
    """`label` is a column's name or number, or a value for each sample."""
    options = {
        name: value for name, value in options.items() if value is not None and value is not False
    }
    data = (
        data[0]
        if are_paths(data, True) and isinstance(data, list | tuple) and len(data) == 1
        else data
    )
    column = str(label) if isinstance(label, str | int) else None
    if hasattr(data, "tocsr"):
        samples = _from_matrix(data)
    elif not options.keys() & {"column", "split"} and (table := _number_table(data, options)):
        samples = _from_table(table, data, column, targets, options)
    else:
        samples = _from_texts(data, column, targets, options)
    index = data.index if hasattr(data, "iloc") else None
    labels = (
        samples.labels
        if label is None or column
        else _given_labels(label, index, len(samples.names))
    )
    return replace(samples, labels=None if labels is None else cleaned(labels), index=index)


def _given_labels(values: Any, index: Any, size: int) -> Strings:
    import pandas as pd

    labels = pd.Series(values)
    if (
        hasattr(values, "iloc")
        and index is not None
        and labels.index.is_unique
        and index.isin(labels.index).all()
    ):
        labels = labels.loc[index]
    if len(labels) != size:
        raise VocabtoolError(
            f"There are {size:,} samples and {len(labels):,} labels. Give one for each."
        )
    return series_as_text(labels)


def _from_matrix(matrix: Any) -> Samples:
    rows, columns = matrix.shape
    features, summary = (
        [f"column {index}" for index in range(columns)],
        f"{rows:,} rows of a sparse matrix, taken as texts",
    )
    return Samples(
        matrix.tocsr(), features, arrays.to_arrow(np.arange(rows)), None, [summary], True
    )


def _number_table(data: Any, options: dict[str, Any]) -> Table | None:
    if isinstance(data, str | os.PathLike):
        return (
            number_table(Path(data), options.get("sheet"), options.get("encoding"))
            if Path(data).is_file()
            else None
        )
    is_rows = (
        isinstance(data, list)
        and data
        and isinstance(data[0], list | tuple)
        and data[0]
        and not isinstance(data[0][0], str)
    )
    if getattr(data, "ndim", 1) != 2 and not is_rows:
        return None
    import pandas as pd

    frame = pd.DataFrame(data).reset_index(drop=True)
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(bool).columns, int))
    if any(headers.named(name, [*map(str, frame.columns)]) for name in TEXT_HEADERS):
        return None
    return from_typed(
        frame_as_table(
            frame if hasattr(data, "columns") else frame.rename(columns=lambda n: f"column {n + 1}")
        ),
        "the table",
    )


def _from_table(
    table: Table,
    data: Any,
    label: str | None,
    targets: Sequence[PathLike | None],
    options: dict[str, Any],
) -> Samples:
    if for_texts := sorted(options.keys() - {"sheet", "encoding"}):
        raise VocabtoolError(
            f"{table.place}: it is a table of numbers, and {listed(for_texts)} is for texts. Name their --column."
        )
    is_file = isinstance(data, str | os.PathLike)
    for target in targets:
        refuse_overwriting(target, [data] * is_file)
    numbers = as_numbers(table, label)
    size = len(numbers.values)
    summary = [
        f"{counted(size, 'sample')} of {counted(len(numbers.names), 'feature')} in {table.place}",
        *numbers.notes,
    ]
    return Samples(
        numbers.values,
        numbers.names,
        arrays.to_arrow(np.arange(size) + is_file),
        numbers.labels,
        summary,
        False,
    )


def _from_texts(
    data: Any, label: str | None, targets: Sequence[PathLike | None], options: dict[str, Any]
) -> Samples:
    with commands.opened(data, targets, {"max_terms": MOST_TERMS} | options) as (tfidf, texts):
        matrix, labels = tfidf.transform(commands.counted(tfidf, texts, options)), None
        if label and isinstance(texts, FileTexts):
            labels = texts.corpus.labels(label)
        elif label:
            labels = series_as_text(
                data[
                    headers.choose(
                        label, list(getattr(data, "columns", [])), "the texts", "column", "label"
                    )
                ]
            )
        summary = [*CorpusReport(**facts(tfidf.model, texts)).lines()]
        names = texts.names(np.arange(matrix.shape[0]))
    if "max_terms" not in options and matrix.shape[1] == MOST_TERMS:
        summary.append(f"The {MOST_TERMS:,} commonest terms are used. --max-terms changes that.")
    if not matrix.nnz:
        raise VocabtoolError(
            "No word of these texts has a score, so there is nothing to cluster. Loosen the options."
        )
    return Samples(matrix, tfidf.model.table.terms.to_pylist(), names, labels, summary, True)
