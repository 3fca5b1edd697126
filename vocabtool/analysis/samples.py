"""What is clustered: the rows of a table of numbers, or texts as TF-IDF vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from vocabtool.corpus.labels import given_labels, is_column, label_cells
from vocabtool.corpus.opening import is_path, names_files, opened
from vocabtool.corpus.reports import CorpusReport, corpus_facts
from vocabtool.errors import VocabtoolError, counted, listed
from vocabtool.files import headers, interchange
from vocabtool.files.corpus_tables import TEXT_HEADERS
from vocabtool.files.formats.detect import PathLike
from vocabtool.files.frames import frame_as_table
from vocabtool.files.numbers import as_numbers, number_table
from vocabtool.files.output import refuse_overwriting
from vocabtool.files.tables import Table, from_typed
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings
from vocabtool.tfidf import tables
from vocabtool.words import cleaned

Outputs: TypeAlias = Sequence[PathLike | None]  # which must not replace an input

MOST_TERMS = 50_000


@dataclass(frozen=True, kw_only=True)
class Samples:
    values: Any  # a row for each sample: dense for numbers, sparse for texts
    features: list[str]  # the name of each column
    names: pa.Array  # of each row
    labels: Strings | None = None  # blank where a sample has none
    summary: list[str]
    are_texts: bool
    index: Any = None  # of a Series or a DataFrame


def read_samples(data: Any, label: Any, options: dict[str, Any], outputs: Outputs) -> Samples:
    """`label` is a column's name or number, or a value for each sample."""
    if isinstance(data, list | tuple) and len(data) == 1 and names_files(data):
        data = data[0]
    index = data.index if hasattr(data, "iloc") else None
    data = interchange.as_pandas(data)
    label_column = str(label) if is_column(label) else None
    if hasattr(data, "tocsr"):
        samples = _from_matrix(data)
    elif table := _number_table(data, options):
        samples = _from_table(table, data, label_column, options, outputs)
    else:
        samples = _from_texts(data, label_column, options, outputs)

    labels = samples.labels
    if label is not None and not label_column:
        labels = given_labels(label, index, len(samples.names))
    if labels is not None:
        labels = cleaned(labels)
    return replace(samples, labels=labels, index=index)


def _from_matrix(matrix: Any) -> Samples:
    rows, columns = matrix.shape
    return Samples(
        values=matrix.tocsr(),
        features=[f"column {index}" for index in range(columns)],
        names=arrays.to_arrow(np.arange(rows)),
        summary=[f"{rows:,} rows of a sparse matrix, taken as texts"],
        are_texts=True,
    )


def _number_table(data: Any, options: dict[str, Any]) -> Table | None:
    """None if the data is texts."""
    if "column" in options or "split" in options:
        return None
    if is_path(data):
        if not Path(data).is_file():
            return None
        return number_table(
            Path(data), options.get("sheet"), options.get("header"), options.get("encoding")
        )
    if getattr(data, "ndim", 1) != 2 and not _is_list_of_number_rows(data):
        return None
    import pandas as pd

    frame = pd.DataFrame(data).reset_index(drop=True)
    names = [str(name) for name in frame.columns]
    if any(headers.named(text_header, names) for text_header in TEXT_HEADERS):
        return None
    truth_columns = [name for name, dtype in frame.dtypes.items() if dtype.kind == "b"]
    frame = frame.astype(dict.fromkeys(truth_columns, "Int8"))
    if not hasattr(data, "columns"):
        frame = frame.rename(columns=lambda position: f"column {position + 1}")
    return from_typed(frame_as_table(frame), "the table")


def _is_list_of_number_rows(data: Any) -> bool:
    """The first cell tells it from a list of tokenised texts."""
    if not isinstance(data, list) or not data:
        return False
    first = data[0]
    return isinstance(first, list | tuple) and len(first) > 0 and not isinstance(first[0], str)


def _from_table(
    table: Table, data: Any, label_column: str | None, options: dict[str, Any], outputs: Outputs
) -> Samples:
    for_texts = sorted(options.keys() - {"sheet", "header", "encoding"})
    if for_texts:
        raise VocabtoolError(
            f"{table.place}: it is a table of numbers, and {listed(for_texts)} is for texts. "
            f"Name their {option('column')}."
        )
    for output in outputs:
        refuse_overwriting(output, [data] if is_path(data) else [])
    numbers = as_numbers(table, label_column)
    size = len(numbers.values)
    first_name = 1 if is_path(data) else 0  # as for texts
    features = counted(len(numbers.names), "feature")
    return Samples(
        values=numbers.values,
        features=numbers.names,
        names=arrays.to_arrow(first_name + np.arange(size)),
        labels=numbers.labels,
        summary=[f"{counted(size, 'sample')} of {features} in {table.place}", *numbers.notes],
        are_texts=False,
    )


def _from_texts(
    data: Any, label_column: str | None, options: dict[str, Any], outputs: Outputs
) -> Samples:
    with opened(data, {"max_terms": MOST_TERMS} | options, outputs) as (scorer, texts):
        model = scorer.ready_for(texts).model
        matrix = tables.matrix(texts.scores(model))
        labels = label_cells(label_column, texts) if label_column else None
        summary = list(CorpusReport(**corpus_facts(model, texts)).lines())
        names = texts.names(np.arange(matrix.shape[0]))
    if "max_terms" not in options and matrix.shape[1] == MOST_TERMS:
        summary.append(
            f"The {MOST_TERMS:,} commonest terms are used. {option('max_terms')} changes that."
        )
    if not matrix.nnz:
        raise VocabtoolError(
            "No word of these texts has a score, so there is nothing to cluster. "
            "Loosen the options."
        )
    return Samples(
        values=matrix,
        features=model.table.terms.to_pylist(),
        names=names,
        labels=labels,
        summary=summary,
        are_texts=True,
    )
