"""The entries nearest to a word: candidates by shared tri-grams, ranked by an edit distance that knows OCR."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.base import arrays, progress
from vocabtool.base.arrays import I32, I64, Strings
from vocabtool.base.cache import cached
from vocabtool.base.errors import VocabtoolError, counted, require_whole
from vocabtool.base.reports import NOT_JSON, Report
from vocabtool.base.threads import threaded
from vocabtool.files import output as outputs
from vocabtool.files.columnar import table_as_frame
from vocabtool.files.formats import PathLike
from vocabtool.files.sheets import Sheet
from vocabtool.vocabulary import suggest_kernels as kernels
from vocabtool.vocabulary.misreading_costs import CASE_COST, UNIT, costs, folded
from vocabtool.vocabulary.sources import word_list
from vocabtool.vocabulary.store import Store
from vocabtool.vocabulary.terms import is_table_file, read_terms, read_words
from vocabtool.words import Terms, cleaned, keys

if TYPE_CHECKING:
    import pandas as pd

LONGEST = 200  # characters of a word that are compared
MOST_TOP = 1000
CANDIDATES = 2000
POSTINGS = 60_000  # read for one query, the rarest tri-grams first
BATCH = 256


class Index:
    """Entries are numbered by length, so that those of about a query's length are one stretch of each list."""

    def __init__(self, terms: Terms, folder: Path | None = None) -> None:
        self.terms, lower = terms, keys(terms.keys) if terms.case_sensitive else terms.keys
        lengths = arrays.to_numpy(pc.utf8_length(lower)).clip(max=LONGEST).astype(np.uint8)
        is_first = lengths > 0
        if len(lower) > 1:  # a word list may have Welle and welle
            is_first &= _are_first(terms.keys)
        self.rows = np.flatnonzero(is_first)[np.argsort(lengths[is_first], kind="stable")]
        self._lengths = lengths[self.rows]
        self._first_of_length = arrays.offsets_of(np.bincount(self._lengths, minlength=2 * LONGEST))
        self._codes, self._borders = _code_points(arrays.pick(lower, self.rows))
        self._capitals = _capitals(terms.words)[self.rows]
        self._mask = (1 << min(20, len(self._codes).bit_length() + 1)) - 1
        recipe = (
            sha256(self._codes.data).digest()
            + sha256(self._borders.data).digest()
            + Path(kernels.__file__).read_bytes()
        )
        packed = cached("trigrams", recipe + folded().tobytes(), self._build, folder) if folder else self._build()
        numbers = np.frombuffer(packed, np.int32)
        self._offsets, self._postings = numbers[: self._mask + 2], numbers[self._mask + 2 :]

    def _build(self) -> memoryview:
        size = len(self._codes) + 2 * len(self.rows)
        numbers = np.zeros(self._mask + 2 + size, np.int32)
        kernels.fill_postings(
            self._codes, self._borders, len(self.rows), folded(), self._mask, numbers, numbers[self._mask + 2 :]
        )
        return numbers.data.cast("B")

    def nearest(self, words: Strings, top: int, candidates: int = CANDIDATES) -> tuple[I64, Any]:
        """For each word, the rows of its nearest entries or -1, and the cost of reading each as the word."""
        words = cleaned(words)
        misread = arrays.index_in(words if self.terms.case_sensitive else keys(words), self.terms.misreadings)
        at = np.flatnonzero(misread >= 0)
        words = arrays.replace(words, at, cleaned(arrays.pick(self.terms.words, self.terms.misread[misread[at]])))
        found, cost = np.full((len(words), top), -1, np.int32), np.zeros((len(words), top), np.int32)
        entries = (self._codes, self._borders, self._lengths, self._capitals, self._first_of_length)
        index = (self._offsets, self._postings, self._mask, folded())
        rules = (*costs(), CASE_COST, POSTINGS, candidates, top)

        def search(start: int) -> int:
            part, room = words[start : start + BATCH], len(self.rows) + 1
            query = (*_code_points(keys(part)), _capitals(part), len(part))
            counts, touched = np.zeros(room, np.uint8), np.empty(room, np.int32)
            scratch = np.empty(kernels.SCRATCH + candidates, np.int32)
            arguments: list[Any] = [
                *query,
                *entries,
                *index,
                *rules,
                counts,
                touched,
                scratch,
                found[start:],
                cost[start:],
            ]
            kernels.find_nearest(*arguments)
            return len(part)

        for _ in progress.tracked(threaded(search, range(0, len(words), BATCH)), "Searching", len(words), int):
            pass
        return np.append(self.rows, -1)[found], cost / UNIT


def _are_first(values: Strings) -> arrays.Bools:
    if arrays.to_numpy(pc.less(values[:-1], values[1:])).all():
        return np.ones(len(values), bool)
    return arrays.first_positions(values) == np.arange(len(values))


def _code_points(words: Strings) -> tuple[I32, I64]:
    if len(words) and arrays.sizes(words).max() > LONGEST:
        words = pc.utf8_slice_codeunits(words, 0, LONGEST)
    return arrays.code_points(arrays.as_str(words)).view(np.int32), arrays.offsets_of(
        arrays.to_numpy(pc.utf8_length(words))
    )


def _capitals(words: Strings) -> arrays.U8:
    return arrays.to_numpy(pc.utf8_is_upper(pc.utf8_slice_codeunits(words, 0, 1))).view(np.uint8)


def cache_folder(vocabulary: Any) -> Path | None:
    """A word list gets no folder beside it."""
    return Store(os.fspath(vocabulary)).folder / "cache" if is_table_file(vocabulary) else None


@dataclass(repr=False)
class SuggestReport(Report):
    words: int
    entries: int
    table: pa.Table = field(metadata=NOT_JSON)

    def lines(self) -> list[str]:
        return [f"{counted(self.words, 'word')} compared with {counted(self.entries, 'entry', 'entries')}"]

    def to_pandas(self) -> "pd.DataFrame":
        return table_as_frame(self.table)


def suggest(
    vocabulary: Any,
    words: str | Iterable[Any] = (),
    output: PathLike | None = None,
    *,
    source: PathLike | None = None,
    top: int = 5,
) -> SuggestReport:
    """The nearest entries to each word, and to those in the file `source`, as rows of query, rank, word and score.

    The score is 1 for the word itself, and falls with the cost of the misreading for each letter of the query.
    """
    require_whole("--top", top, 1)
    if top > MOST_TOP:
        raise VocabtoolError(f"--top cannot be {top:,}. The limit is {MOST_TOP:,}.")
    queries = arrays.concat(
        [word_list([words] if isinstance(words, str) else words), *([read_words(source)] if source else [])]
    )
    if output is not None:
        if not len(queries) and not source:
            raise VocabtoolError("There is no word to look for. Give some, or a file with --from.")
        outputs.require_table_name(output)
        outputs.refuse_overwriting(output, [source, vocabulary if isinstance(vocabulary, str | os.PathLike) else None])
    index = Index(read_terms(vocabulary), cache_folder(vocabulary))
    rows, cost = index.nearest(queries, top)
    query, rank = np.nonzero(rows >= 0)
    letters = arrays.to_numpy(pc.utf8_length(queries))[query]
    table = arrays.table(
        query=arrays.pick(queries, query),
        rank=rank + 1,
        word=arrays.pick(index.terms.words, rows[query, rank]),
        score=np.exp(-cost[query, rank] / (6.0 * letters)).round(4),
    )
    if output is not None:
        outputs.write_sheet(Path(output), Sheet("suggestions", table))
    return SuggestReport(len(queries), len(index.rows), table)
