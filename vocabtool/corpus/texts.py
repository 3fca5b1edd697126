"""Texts from Python or from files: their blocks for the engine, and results back in their shape."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from vocabtool import progress
from vocabtool.errors import VocabtoolError
from vocabtool.files import lists
from vocabtool.files.cells import as_text, broken_text, column_as_text, is_text
from vocabtool.files.corpora import BLOCK_BYTES, Corpus
from vocabtool.files.formats.lines import MOST_TEXT_BYTES
from vocabtool.files.frames import as_series, is_arrow_backed, series_as_array
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I64, Bools
from vocabtool.tfidf.count import Tokens, read_tokens
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.model import Model
from vocabtool.tfidf.options import Selection
from vocabtool.tfidf.scores import Scores
from vocabtool.tfidf.select import MapParts, Totals, shortened
from vocabtool.tfidf.statistics import Statistics


class Texts:
    """The base. `count` reads the texts; all else works on the numbers that this leaves."""

    tokens: Tokens
    statistics: Statistics
    are_lists = False  # already tokenised
    _scores: tuple[Model, F64 | None, Scores] | None = None

    def blocks(self) -> Iterator[pa.Array]:
        raise NotImplementedError

    def size(self) -> int | None:
        return None

    def describe(self) -> str:
        return "from Python"

    def names(self, positions: I64) -> pa.Array:
        return arrays.to_arrow(positions)

    def shaped(self, blocks: Iterable[pa.Array]) -> Any:
        return [text for block in blocks for text in block.to_pylist()]

    def count(self, lookup: Lookup, keep_tokens: bool = True) -> Statistics:
        blocks = progress.tracked(
            self.blocks(),
            "Reading the texts",
            self.size() if progress.display else None,
            lambda block: block.nbytes - 8 * len(block),
        )
        self.tokens = read_tokens(blocks, lookup, keep_tokens=keep_tokens)
        self.statistics = self.tokens.statistics
        return self.statistics

    def scores(self, model: Model, means: F64 | None = None) -> Scores:
        if not (self._scores and self._scores[0] is model and self._scores[1] is means):
            self._scores = model, means, Scores(model, self.tokens, means)
        return self._scores[2]

    def known(self, model: Model) -> Bools:
        """Of each term of these texts."""
        judged = (
            self._scores[2].verdicts
            if self._scores and self._scores[0] is model
            else model.judge(self.statistics.terms)
        )
        return judged.known

    def map_parts(self, model: Model, means: F64 | None = None) -> MapParts:
        return lambda function: [function(self.scores(model, means))]

    def shortened(
        self, model: Model, means: F64 | None, selection: Selection, totals: Totals
    ) -> Iterator[pa.Array]:
        return shortened(self.scores(model, means), selection, totals, self.are_lists)


class FileTexts(Texts):
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus

    def blocks(self) -> Iterator[pa.Array]:
        return self.corpus.blocks()

    def size(self) -> int | None:
        return self.corpus.size()

    def describe(self) -> str:
        return self.corpus.describe()

    def names(self, positions: I64) -> pa.Array:
        return self.corpus.names(positions)


class PythonTexts(Texts):
    """Any iterable of texts or of lists of tokens. A missing value is an empty text."""

    def __init__(self, values: Any) -> None:
        if (
            isinstance(values, str | bytes | Mapping)
            or not isinstance(values, Iterable)
            or getattr(values, "ndim", 1) != 1
        ):
            advice = {
                "str": "Put one text in a list, and a file's name in a Path",
                "DataFrame": "Give one column",
            }
            way_out = advice.get(type(values).__name__, "Give a Series, a list or a generator")
            raise VocabtoolError(f"Texts cannot come from a {type(values).__name__}. {way_out}.")
        self.values: Any = values
        self.index = getattr(values, "index", None) if hasattr(values, "iloc") else None
        self._kinds: set[bool] = set()

    def blocks(self) -> Iterator[pa.Array]:
        column = self.values
        if self.index is not None and is_arrow_backed(column):
            column = series_as_array(column)
        if isinstance(column, pa.Array | pa.ChunkedArray):
            chunks = getattr(column, "chunks", [column])
            if is_text(column.type):
                return _cut(column_as_text(chunk)[0] for chunk in chunks)
            column = (value for chunk in chunks for value in chunk.to_pylist())
        return self._from_objects(iter(column))

    def _from_objects(self, values: Iterator[Any]) -> Iterator[pa.Array]:
        count = 1
        while batch := list(islice(values, count)):
            try:
                block = self._block(batch)
            except UnicodeEncodeError as error:
                raise broken_text(error) from None
            count = max(1, min(4 * count, count * BLOCK_BYTES // (block.nbytes + 1)))
            yield from _cut([block]) if block.type == arrays.TEXT else [block]

    def _block(self, batch: list[Any]) -> pa.Array:
        kinds = set(map(type, batch))
        for kind in kinds - {str}:
            if issubclass(kind, bytes | Mapping | set | Iterator | os.PathLike):
                raise VocabtoolError(
                    f"A text cannot be a {kind.__name__}. Give a str, or a list of tokens."
                )
        has_lists = any(issubclass(kind, list | tuple | np.ndarray) for kind in kinds)
        self.are_lists |= has_lists
        self._kinds |= {True} if has_lists else set()
        self._kinds |= (
            {False}
            if str in kinds and any(text for text in batch if isinstance(text, str))
            else set()
        )
        if len(self._kinds) > 1:
            raise VocabtoolError(
                "Some texts are strings and others are lists of tokens. Give one kind."
            )
        if not has_lists:
            return as_text(batch)[0]
        batch = [
            tokens if isinstance(tokens, list | tuple | np.ndarray) else () for tokens in batch
        ]
        tokens = as_text([token for text in batch for token in text])[0]
        filled = arrays.filled(tokens)
        return lists.as_lists(
            arrays.pick(tokens, filled),
            arrays.offsets_of(filled)[arrays.offsets_of([*map(len, batch)])],
        )

    def shaped(self, blocks: Iterable[pa.Array]) -> Any:
        if self.index is None:
            return super().shaped(blocks)
        column = pa.chunked_array(
            list(blocks), pa.large_list(arrays.TEXT) if self.are_lists else arrays.TEXT
        )
        return as_series(column).set_axis(self.index).rename(self.values.name)


def _cut(columns: Iterable[arrays.Strings]) -> Iterator[arrays.Strings]:
    for column in columns:
        for block in arrays.slices(column, BLOCK_BYTES * 3 // 2):
            if block.nbytes > MOST_TEXT_BYTES + 2 * BLOCK_BYTES:
                raise VocabtoolError("A text is over 1 GB long, which is the limit. Split it.")
            yield block


def are_paths(given: Any, names_count: bool) -> bool:
    """With `names_count`, a str is a file's name; in a list, only if every one of them exists."""
    if not isinstance(given, list | tuple) or not given:
        return isinstance(given, os.PathLike) or (names_count and isinstance(given, str))
    exists = os.path.exists  # unlike Path's, it takes any text
    return all(
        isinstance(one, os.PathLike) or (names_count and isinstance(one, str) and exists(one))
        for one in given
    )
