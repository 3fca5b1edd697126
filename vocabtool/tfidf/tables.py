"""Scores as tables, a batch per block, and as a sparse matrix."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64, Bools
from vocabtool.tfidf.model import Model, at
from vocabtool.tfidf.ranks import Ranks
from vocabtool.tfidf.scores import Bags, Scores, means
from vocabtool.tfidf.select import as_written
from vocabtool.tfidf.spool import Block
from vocabtool.tfidf.top import are_among_best

Names: TypeAlias = Callable[[I64], pa.Array]  # what texts are called, by their positions

_NO_TEXTS = Bags(
    block=Block(first_text=0, offsets=np.zeros(1, np.int64), spellings=np.empty(0, np.int32)),
    offsets=np.zeros(1, np.int64),
    terms=np.empty(0, np.int32),
    counts=np.empty(0, np.int32),
    scores=np.empty(0),
    items=np.empty(0, np.int32),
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


def best_per_text(scores: Scores, names: Names, top: int) -> Iterator[pa.Table]:
    """Each text's keywords, the best first. The weight is the rank that a budget goes by."""
    ranks = Ranks(scores)

    def table(bags: Bags) -> pa.Table:
        weights = ranks.of_items(bags)
        best = np.flatnonzero(are_among_best(bags.offsets, weights, top))
        texts = bags.texts()[best]
        best = best[np.lexsort((-weights[best], texts))]
        return arrays.table(
            text=names(bags.block.first_text + texts),
            rank=np.arange(len(best)) - np.searchsorted(texts, texts) + 1,
            term=arrays.pick(scores.terms, bags.terms[best]),
            count=bags.counts[best].astype(np.int64),
            score=bags.scores[best],
            weight=weights[best],
        )

    return _batches(scores, table)


def per_token(scores: Scores, names: Names) -> Iterator[pa.Table]:
    """A token that is not scored has no score, and one that the term table lacks no number."""
    numbers = scores.model.table.index.find(scores.terms).astype(np.int64) + 1
    written = as_written(scores)

    def table(bags: Bags) -> pa.Table:
        first_text, offsets, spellings = bags.block
        texts = bags.block.texts()
        terms = scores.tokens.term_of_spelling[spellings]
        is_scored = bags.items >= 0
        return arrays.table(
            text=names(first_text + texts),
            position=np.arange(len(spellings)) - offsets[texts] + 1,
            token=arrays.pick(written, spellings),
            term=arrays.pick(scores.terms, terms),
            number=_or_null(is_scored & (numbers[terms] > 0), numbers[terms]),
            score=_or_null(is_scored, at(bags.scores, bags.items.clip(-1))),
        )

    return _batches(scores, table)


def per_term(model: Model, sums: F64 | None) -> pa.Table:
    """Without the sums of scores, which need the corpus itself, the means are missing."""
    table = model.table

    def mean(over: str) -> Any:
        if sums is None:
            return pa.nulls(len(table.terms), pa.float64())
        return at(means(model, sums, over), table.fitted)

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

    if scores.model.numbered is not scores.model:
        scores = Scores(scores.model.numbered, scores.tokens, scores.means)
    table = scores.model.table
    statistics = scores.tokens.statistics
    column_of_term = table.index.find(scores.terms)
    item_count = int(statistics.df[scores.verdicts.scored].sum())
    values = np.empty(item_count)
    columns = np.empty(item_count, np.int32)
    offsets = np.zeros(statistics.texts + 1, np.int64)

    def with_columns(bags: Bags) -> tuple[Bags, I32]:
        return bags, column_of_term.take(bags.terms)

    for bags, block_columns in scores.map(with_columns, "Scoring"):
        first_text = bags.block.first_text
        start = offsets[first_text]
        end = start + len(bags.terms)
        values[start:end] = bags.scores
        columns[start:end] = block_columns
        offsets[first_text : first_text + len(bags.offsets)] = start + bags.offsets
    result = csr_matrix((values, columns, offsets), shape=(statistics.texts, len(table.terms)))
    result.eliminate_zeros()
    return result


def _batches(scores: Scores, table: Callable[[Bags], pa.Table]) -> Iterator[pa.Table]:
    if not scores.tokens.spool.places:
        return iter([table(_NO_TEXTS)])  # the columns are still needed
    return scores.map(table, "Scoring")


def _or_null(present: Bools, values: Any) -> pa.Array:
    column = arrays.to_arrow(values)
    return pc.if_else(arrays.to_arrow(present), column, pa.nulls(len(column), column.type))
