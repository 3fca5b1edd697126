"""The entries nearest to some words, as a table. `spelling/` finds them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError, require_whole
from vocabtool.interface import option
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings
from vocabtool.spelling.index import Index, Weights
from vocabtool.vocabulary.intake.inputs import word_list

MOST_TOP = 1000
SCORE_SCALE = 6.0  # the cost for each letter, in nats, at which a score has fallen to 1/e


def require_top(top: int) -> None:
    require_whole("top", top, 1)
    if top > MOST_TOP:
        raise VocabtoolError(f"{option('top')} cannot be {top:,}. The limit is {MOST_TOP:,}.")


def as_queries(words: str | Iterable[Any]) -> Strings:
    return word_list(words if isinstance(words, list | tuple) else [words]).columns[0]


def suggestions(index: Index, weights: Weights, words: Strings, top: int) -> pa.Table:
    """Rows of query, rank, word and score."""
    entries, costs = index.nearest(index.queries(words), top, weights)
    query, rank = np.nonzero(entries >= 0)
    letters = arrays.to_numpy(pc.utf8_length(words))[query]
    return arrays.table(
        query=arrays.pick(words, query),
        rank=rank + 1,
        word=index.written(entries[query, rank]),
        score=np.exp(-costs[query, rank] / (SCORE_SCALE * letters)).round(4),
    )
