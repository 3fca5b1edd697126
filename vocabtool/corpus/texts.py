"""Texts from Python or from files: their blocks for the engine, and results back in their shape."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from vocabtool import progress
from vocabtool.errors import VocabtoolError
from vocabtool.files import interchange, lists
from vocabtool.files.cells import as_text, broken_text, column_as_text, is_list, is_text
from vocabtool.files.corpora.corpus import Corpus
from vocabtool.files.corpora.naming import TextNames
from vocabtool.files.corpora.reading import BLOCK_BYTES, expected_bytes, read_blocks
from vocabtool.files.formats.lines import MOST_TEXT_BYTES
from vocabtool.files.frames import as_series, is_arrow_backed, series_as_array
from vocabtool.files.objects import require_values, unspent
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I64, Strings
from vocabtool.tfidf.budget import measure_lengths
from vocabtool.tfidf.count import Tokens, read_tokens
from vocabtool.tfidf.labels import count_by_label
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.model import Model, Verdicts
from vocabtool.tfidf.options import Selection
from vocabtool.tfidf.scores import MapParts, Scores
from vocabtool.tfidf.select import Shape, Totals, shortened
from vocabtool.tfidf.statistics import Statistics, summed

TOKEN_LISTS = (list, tuple, np.ndarray)  # the types of a text that is already tokenised
TEXT_WAY_OUT = "Give a str, or a list of tokens"


class Texts:
    """The base. `count` reads the texts; all else works on the numbers that this leaves."""

    tokens: Tokens
    statistics: Statistics
    are_lists = False  # already tokenised
    index: Any = None  # of a pandas Series
    table: Any = None  # the DataFrame, if they are a column of one
    _last_scores: Scores | None = None

    def blocks(self) -> Iterator[pa.Array]:
        raise NotImplementedError

    def expected_bytes(self) -> int | None:
        """For the progress bar."""
        return None

    def describe(self) -> str:
        return "from Python"

    def names(self, positions: I64) -> pa.Array:
        """What the texts at these positions are called in a table."""
        return arrays.to_arrow(positions)

    def shaped(self, blocks: Iterable[pa.Array]) -> Any:
        """A result for each text, in the form in which the texts came."""
        return [text for block in blocks for text in block.to_pylist()]

    def count(self, lookup: Lookup, keep_tokens: bool = True) -> Statistics:
        """The first pass. Without `keep_tokens`, there can be no second."""
        total = self.expected_bytes() if progress.display else None
        blocks = progress.tracked(self.blocks(), "Reading the texts", total, _text_bytes)
        self.tokens = read_tokens(blocks, lookup, keep_tokens=keep_tokens)
        self.statistics = self.tokens.statistics
        return self.statistics

    def scores(self, model: Model, means: F64 | None = None) -> Scores:
        """The last are kept, since making them judges every term."""
        scores = self._last_scores
        if scores is None or scores.model is not model or scores.means is not means:
            scores = Scores(model, self.tokens, means)
            self._last_scores = scores
        return scores

    def verdicts(self, model: Model) -> Verdicts:
        """On each term of these texts."""
        if self._last_scores and self._last_scores.model is model:
            return self._last_scores.verdicts
        return model.judge(self.statistics.terms)

    def measure(self, model: Model) -> I64:
        """The table `Statistics.lengths` under this model. The first pass has it if none is cut."""
        verdicts = self.verdicts(model)
        counted = self.statistics.lengths
        if counted is not None and verdicts.scored.all() and not verdicts.protected.any():
            return counted
        return summed(self.map_parts(model)(measure_lengths))

    def count_by_label(self, model: Model, labels: I64) -> I64:
        """The table `Statistics.label_df`, from a label's number for each text."""
        return count_by_label(self.scores(model), labels)

    def map_parts(self, model: Model, means: F64 | None = None) -> MapParts:
        """In one process, all texts are one part."""
        return lambda function: [function(self.scores(model, means))]

    def shortened(
        self,
        model: Model,
        means: F64 | None,
        selection: Selection,
        totals: Totals,
        as_numbers: bool = False,
    ) -> Iterator[pa.Array]:
        shape: Shape = "tokens" if self.are_lists else "string"
        scores = self.scores(model, means)
        return shortened(scores, selection, totals, "numbers" if as_numbers else shape)


def _text_bytes(block: pa.Array) -> int:
    return block.nbytes - 8 * len(block)  # each text has an offset of 8 bytes


class FileTexts(Texts):
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus

    def blocks(self) -> Iterator[pa.Array]:
        return read_blocks(self.corpus)

    def expected_bytes(self) -> int | None:
        return expected_bytes(self.corpus)

    def describe(self) -> str:
        return self.corpus.describe()

    def names(self, positions: I64) -> pa.Array:
        return self._names.at(positions)

    @cached_property
    def _names(self) -> TextNames:
        return TextNames(self.corpus)


class PythonTexts(Texts):
    """Any iterable of texts or of lists of tokens. A missing value is an empty text."""

    def __init__(self, values: Any) -> None:
        is_column = isinstance(values, Iterable) and getattr(values, "ndim", 1) == 1
        if not is_column or isinstance(values, str | bytes | Mapping):
            kind = type(values).__name__
            way_out = "Give a Series, a list or a generator"
            if isinstance(values, str):
                way_out = "Put one text in a list, and a file's name in a Path"
            raise VocabtoolError(f"Texts cannot come from a {kind}. {way_out}.")
        self.values: Any = unspent(values)
        if hasattr(values, "iloc"):
            self.index = self.values.index
        self._has_strings = False

    def blocks(self) -> Iterator[pa.Array]:
        column = self.values
        if self.index is not None and is_arrow_backed(column):
            column = series_as_array(column)
        if not isinstance(column, pa.Array | pa.ChunkedArray):
            return self._from_objects(iter(column))
        chunks = getattr(column, "chunks", [column])
        if is_text(column.type):
            return _cut(column_as_text(chunk)[0] for chunk in chunks)
        return self._from_objects(value for chunk in chunks for value in chunk.to_pylist())

    def _from_objects(self, values: Iterator[Any]) -> Iterator[pa.Array]:
        batch_size = 1
        while batch := list(islice(values, batch_size)):
            try:
                block = self._block(batch)
            except UnicodeEncodeError as error:
                raise broken_text(error) from None
            # Batches grow fourfold, until texts like the last ones would fill a block.
            fitting = batch_size * BLOCK_BYTES // (block.nbytes + 1)
            batch_size = max(1, min(4 * batch_size, fitting))
            if block.type == arrays.TEXT:
                yield from _cut([block])
            else:
                yield block

    def _block(self, batch: list[Any]) -> pa.Array:
        kinds = set(map(type, batch))
        single_kinds = [kind for kind in kinds if not issubclass(kind, TOKEN_LISTS)]
        require_values(single_kinds, "A text", TEXT_WAY_OUT)
        if any(issubclass(kind, bytes) for kind in single_kinds):  # of an unknown encoding
            raise VocabtoolError(f"A text cannot be a bytes. {TEXT_WAY_OUT}.")
        has_lists = len(single_kinds) < len(kinds)
        if has_lists:
            self.are_lists = True
        # An empty string, like a missing value, can stand among lists.
        if str in kinds and any(text for text in batch if isinstance(text, str)):
            self._has_strings = True
        if self.are_lists and self._has_strings:
            raise VocabtoolError(
                "Some texts are strings and others are lists of tokens. Give one kind."
            )
        return _token_lists(batch) if has_lists else as_text(batch)[0]

    def shaped(self, blocks: Iterable[pa.Array]) -> Any:
        if self.index is None:
            return super().shaped(blocks)
        series = as_series(self._as_column(blocks))
        return series.set_axis(self.index).rename(self.values.name)

    def _as_column(self, blocks: Iterable[pa.Array]) -> pa.ChunkedArray:
        kind = pa.large_list(arrays.TEXT) if self.are_lists else arrays.TEXT
        return pa.chunked_array(list(blocks), kind)


class ArrowTexts(PythonTexts):
    """A column of Polars or Arrow. `given` is that column, or a table that has it under `name`."""

    def __init__(self, column: pa.ChunkedArray, given: Any, name: str | None = None) -> None:
        super().__init__(column)
        self.are_lists = is_list(column.type)
        self._given = given
        self._name = name

    def shaped(self, blocks: Iterable[pa.Array]) -> Any:
        return interchange.column_like(self._given, self._as_column(blocks), self._name)


def _token_lists(batch: list[Any]) -> pa.Array:
    """Tokenised texts as an array of lists, without the empty tokens."""
    texts = [text if isinstance(text, TOKEN_LISTS) else () for text in batch]
    values = [token for text in texts for token in text]
    require_values(set(map(type, values)), "A token")
    tokens = as_text(values)[0]
    offsets = arrays.offsets_of([len(text) for text in texts])
    is_filled = arrays.filled(tokens)
    filled_before = arrays.offsets_of(is_filled)
    return lists.as_lists(arrays.pick(tokens, is_filled), filled_before[offsets])


def _cut(columns: Iterable[Strings]) -> Iterator[Strings]:
    for column in columns:
        for block in arrays.slices(column, BLOCK_BYTES * 3 // 2):
            if block.nbytes > MOST_TEXT_BYTES + 2 * BLOCK_BYTES:
                raise VocabtoolError("A text is over 1 GB long, which is the limit. Split it.")
            yield block
