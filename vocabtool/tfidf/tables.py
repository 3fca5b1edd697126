"""Scores as tables, a batch per block, and as a sparse matrix."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I64, Bools
from vocabtool.tfidf.count import Block
from vocabtool.tfidf.model import Model, at
from vocabtool.tfidf.scores import Bags, Scores, means
from vocabtool.tfidf.select import spellings

Names: TypeAlias = Callable[[I64], pa.Array]  # what texts are called, by their positions

_NOTHING = Bags(
    Block(0, np.zeros(1, np.int64), np.empty(0, np.int32)),
    np.zeros(1, np.int64),
    np.empty(0, np.int32),
    np.empty(0, np.int32),
    np.empty(0),
    np.empty(0, np.int32),
)


def per_text(scores: Scores, names: Names) -> Iterator[pa.Table]:
    def table(bags: Bags) -> pa.Table:
        return arrays.table(
            text=names(bags.block.first_text + bags.texts()),
            term=arrays.pick(scores.terms, bags.terms),
            count=bags.counts.astype(np.int64),
            score=bags.scores,
        )

    return _batches(scores, table)


def per_token(scores: Scores, names: Names) -> Iterator[pa.Table]:
    """A token that is not scored has no number and no score."""
    numbers, written = (
        scores.model.table.index.find(scores.terms).astype(np.int64) + 1,
        spellings(scores),
    )

    def table(bags: Bags) -> pa.Table:
        first_text, offsets, forms = bags.block
        texts, terms = (
            np.repeat(np.arange(len(offsets) - 1), np.diff(offsets)),
            scores.tokens.term_of_form[forms],
        )
        return arrays.table(
            text=names(first_text + texts),
            position=np.arange(len(forms)) - offsets[texts] + 1,
            token=arrays.pick(written, forms),
            term=arrays.pick(scores.terms, terms),
            number=_where(bags.items >= 0, numbers[terms]),
            score=_where(bags.items >= 0, at(bags.scores, bags.items.clip(-1))),
        )

    return _batches(scores, table)


def per_term(model: Model, sums: F64 | None) -> pa.Table:
    """Without the sums of scores, which need the corpus itself, the means are missing."""
    table = model.table

    def mean(over: str) -> Any:
        return (
            pa.nulls(len(table.terms), pa.float64())
            if sums is None
            else at(means(model, sums, over), table.fitted)
        )

    return arrays.table(
        term=table.terms,
        number=np.arange(len(table.terms)) + 1,
        count=table.count,
        df=table.df,
        idf=model.idf(table.df),
        mean_all=mean("all"),
        mean_containing=mean("containing"),
    )


def matrix(scores: Scores) -> Any:
    """A SciPy CSR matrix with a row for each text and a column for each row of the term table."""
    from scipy.sparse import csr_matrix

    columns, statistics = scores.model.table.index.find(scores.terms), scores.tokens.statistics
    room = int(statistics.df[scores.verdicts.scored].sum())
    values, indices, offsets = (
        np.empty(room),
        np.empty(room, np.int32),
        np.zeros(statistics.texts + 1, np.int64),
    )
    for bags, block_columns in scores.map(lambda bags: (bags, columns.take(bags.terms)), "Scoring"):
        first = bags.block.first_text
        place = slice(offsets[first], offsets[first] + len(bags.terms))
        values[place], indices[place] = bags.scores, block_columns
        offsets[first : first + len(bags.offsets)] = place.start + bags.offsets
    result = csr_matrix(
        (values, indices, offsets), shape=(statistics.texts, len(scores.model.table.terms))
    )
    result.eliminate_zeros()
    return result


def _batches(scores: Scores, table: Callable[[Bags], pa.Table]) -> Iterator[pa.Table]:
    return scores.map(table, "Scoring") if scores.tokens.spool.places else iter([table(_NOTHING)])


def _where(present: Bools, values: Any) -> pa.Array:
    column = arrays.to_arrow(values)
    return pc.if_else(arrays.to_arrow(present), column, pa.nulls(len(column), column.type))
