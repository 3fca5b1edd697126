"""The entries nearest to a word, by an edit distance that knows OCR."""

from hashlib import sha256
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from vocabtool import progress
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64, Bools, Strings
from vocabtool.native.cache import cached
from vocabtool.native.threads import threaded
from vocabtool.native.utf8 import require_utf8
from vocabtool.spelling import trigrams
from vocabtool.spelling.distance import Comparison
from vocabtool.spelling.letters import LONGEST, Words, capitals_of, folded
from vocabtool.spelling.misreading_costs import UNIT, costs
from vocabtool.spelling.search import LENGTHS, Entries, Ranking, find_nearest
from vocabtool.spelling.trigrams import PADDING, Ballot, Postings, fill_postings
from vocabtool.words import Terms, cleaned, keys

CANDIDATES = 2000  # entries that are compared with one query, at most
MOST_BUCKET_BITS = 20
BATCH = 256  # queries that a thread takes at a time


class Index:
    def __init__(self, terms: Terms, folder: Path | None = None) -> None:
        """With a folder, the tri-grams are cached there."""
        self.terms = terms
        lower = keys(terms.keys) if terms.case_sensitive else terms.keys
        lengths = arrays.to_numpy(pc.utf8_length(lower)).clip(max=LONGEST).astype(np.uint8)
        # A word list may have both Welle and welle.
        rows = np.flatnonzero((lengths > 0) & _are_first(terms.keys))
        self.rows = rows[np.argsort(lengths[rows], kind="stable")]  # of `terms`, for each entry
        lengths = lengths[self.rows]
        words = Words.of(arrays.pick(lower, self.rows), capitals_of(terms.words)[self.rows])
        self._entries = Entries(
            words=words,
            lengths=lengths,
            first_of_length=arrays.offsets_of(np.bincount(lengths, minlength=LENGTHS)),
            postings=_postings(words, folder),
        )

    def nearest(self, words: Strings, top: int, candidates: int = CANDIDATES) -> tuple[I64, F64]:
        """The rows of each word's nearest entries, or -1, and the cost of reading each as the word.

        Both are [words, top], the best first.
        """
        require_utf8(words, lambda position: f"Word {position + 1:,} of those to look for")
        words = self._corrected(cleaned(words))
        found = np.full((len(words), top), -1, np.int32)
        found_costs = np.zeros((len(words), top), np.int32)
        cost_tables = costs()

        def search(start: int) -> int:
            batch = slice(start, start + BATCH)
            queries = words[batch]
            find_nearest(
                queries=Words.of(keys(queries), capitals_of(queries)),
                entries=self._entries,
                ballot=Ballot.blank(len(self.rows), candidates),
                comparison=Comparison.by(cost_tables),
                ranking=Ranking(top, found[batch], found_costs[batch]),
            )
            return len(queries)

        with progress.task("Searching", len(words)) as advance:
            for searched in threaded(search, range(0, len(words), BATCH)):
                advance(searched)
        row_of_entry = np.append(self.rows, -1)  # one place more answers for the entry -1
        return row_of_entry[found], found_costs / UNIT

    def _corrected(self, words: Strings) -> Strings:
        """A recorded misreading is looked for as its entry."""
        terms = self.terms
        word_keys = words if terms.case_sensitive else keys(words)
        misreadings = arrays.index_in(word_keys, terms.misreadings)
        at = np.flatnonzero(misreadings >= 0)
        entries = arrays.pick(terms.words, terms.misread[misreadings[at]])
        return arrays.replace(words, at, cleaned(entries))


def _are_first(values: Strings) -> Bools:
    """Which values equal no earlier one. That they ascend is much quicker to see."""
    if len(values) < 2 or arrays.to_numpy(pc.less(values[:-1], values[1:])).all():
        return np.ones(len(values), bool)
    return arrays.first_positions(values) == np.arange(len(values))


def _postings(words: Words, folder: Path | None) -> Postings:
    buckets = 1 << min(len(words.codes).bit_length() + 1, MOST_BUCKET_BITS)
    trigram_count = len(words.codes) + PADDING * len(words.capitals)

    def unpacked(numbers: I32) -> Postings:
        """Both arrays are parts of one, which is one file in the cache."""
        return Postings(folded(), offsets=numbers[: buckets + 1], entries=numbers[buckets + 1 :])

    def build() -> memoryview:
        numbers = np.zeros(buckets + 1 + trigram_count, np.int32)
        fill_postings(words, unpacked(numbers))
        return numbers.data.cast("B")

    if folder is None:
        return unpacked(np.frombuffer(build(), np.int32))
    recipe = [
        sha256(words.codes.data).digest(),
        sha256(words.borders.data).digest(),
        folded().tobytes(),
        str(buckets).encode(),
        Path(trigrams.__file__).read_bytes(),
    ]
    return unpacked(np.frombuffer(cached("trigrams", b"".join(recipe), build, folder), np.int32))
