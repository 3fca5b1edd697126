"""The entries nearest to a word: candidates by shared tri-grams, ranked by an edit distance that knows OCR."""

from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow.compute as pc

from vocabtool import progress
from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, Strings
from vocabtool.native.cache import cached
from vocabtool.native.threads import threaded
from vocabtool.spelling import kernels
from vocabtool.spelling.misreading_costs import CASE_COST, UNIT, costs, folded
from vocabtool.words import Terms, cleaned, keys

if TYPE_CHECKING:
    pass

LONGEST = 200  # characters of a word that are compared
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
        packed = (
            cached("trigrams", recipe + folded().tobytes(), self._build, folder)
            if folder
            else self._build()
        )
        numbers = np.frombuffer(packed, np.int32)
        self._offsets, self._postings = numbers[: self._mask + 2], numbers[self._mask + 2 :]

    def _build(self) -> memoryview:
        size = len(self._codes) + 2 * len(self.rows)
        numbers = np.zeros(self._mask + 2 + size, np.int32)
        kernels.fill_postings(
            self._codes,
            self._borders,
            len(self.rows),
            folded(),
            self._mask,
            numbers,
            numbers[self._mask + 2 :],
        )
        return numbers.data.cast("B")

    def nearest(self, words: Strings, top: int, candidates: int = CANDIDATES) -> tuple[I64, Any]:
        """For each word, the rows of its nearest entries or -1, and the cost of reading each as the word."""
        words = cleaned(words)
        misread = arrays.index_in(
            words if self.terms.case_sensitive else keys(words), self.terms.misreadings
        )
        at = np.flatnonzero(misread >= 0)
        words = arrays.replace(
            words, at, cleaned(arrays.pick(self.terms.words, self.terms.misread[misread[at]]))
        )
        found, cost = (
            np.full((len(words), top), -1, np.int32),
            np.zeros((len(words), top), np.int32),
        )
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

        for _ in progress.tracked(
            threaded(search, range(0, len(words), BATCH)), "Searching", len(words), int
        ):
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
