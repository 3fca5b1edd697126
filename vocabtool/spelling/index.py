"""The words of a vocabulary that are nearest to a word, by an edit distance that knows OCR."""

from collections.abc import Callable
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from vocabtool import progress
from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64, U8, Bools, Strings
from vocabtool.native.cache import cached
from vocabtool.native.threads import threaded
from vocabtool.native.utf8 import require_utf8
from vocabtool.spelling import rarity
from vocabtool.spelling.distance import Comparison
from vocabtool.spelling.letter_model import LetterModel
from vocabtool.spelling.letters import LONGEST, Words, capitals_of, first_capitals, folded
from vocabtool.spelling.misreading_costs import UNIT, Costs, usual_costs
from vocabtool.spelling.search import LENGTHS, RARITY_UNIT, Entries, Ranking, find_nearest
from vocabtool.spelling.trigrams import PADDING, Ballot, Postings, fill_postings
from vocabtool.spelling.typography import plain_spellings
from vocabtool.words import Terms, cleaned, keys

CANDIDATES = 2000  # entries that are compared with one query, at most
MOST_BUCKET_BITS = 20
BATCH = 256  # queries that a thread takes at a time
LETTER_SAMPLE = 60_000  # entries that the letter model learns from, at most
TRUST_IN_RARITY = 0.5  # where it is guessed from the vocabulary alone


class Weights(NamedTuple):
    """What a search goes by."""

    costs: Costs
    rarities: U8  # as in `Entries`

    @classmethod
    def of(cls, costs: Costs, rarities: F64) -> "Weights":
        """From rarities in nats."""
        return cls(costs, _as_bytes(rarities - rarities.min(initial=np.inf)))


class Index:
    """Its entries are the vocabulary's words and their forms, numbered by length."""

    def __init__(self, terms: Terms, folder: Path | None = None) -> None:
        """With a folder, what is slow to make is cached there."""
        self.terms = terms
        self._folder = folder
        spellings = arrays.concat([terms.keys, terms.forms])
        lower = plain_spellings(keys(spellings) if terms.case_sensitive else spellings)
        lengths = arrays.to_numpy(pc.utf8_length(lower)).clip(max=LONGEST).astype(np.uint8)
        # A word list may have both Welle and welle.
        chosen = np.flatnonzero((lengths > 0) & _are_first(spellings))
        self._sources = chosen[np.argsort(lengths[chosen], kind="stable")]  # among `spellings`
        self._lengths = lengths[self._sources]
        self.keys = arrays.pick(lower, self._sources)
        self.rows = np.r_[: len(terms.keys), terms.form_of][self._sources]  # of `terms`
        self.words = Words.of(self.keys, first_capitals(terms.words)[self.rows])

    def __len__(self) -> int:
        return len(self.rows)

    def written(self, entries: I32 | I64) -> Strings:
        """A form is known by its key alone, and starts with a capital if its word does."""
        words = arrays.pick(self.terms.words, self.rows[entries])
        form_numbers = self._sources[entries] - len(self.terms.keys)
        at = np.flatnonzero(form_numbers >= 0)
        forms = arrays.pick(self.terms.forms, form_numbers[at])
        if not self.terms.case_sensitive:
            forms = arrays.choose(
                self.words.capitals[entries][at] > 0, pc.utf8_capitalize(forms), forms
            )
        return arrays.replace(words, at, forms)

    def find(self, words: Strings) -> I64:
        """The entry that each word is, whatever its capitals and typography; or -1."""
        wanted = plain_spellings(keys(words))
        # This way round, the few words are hashed and not the many entries.
        first_word = arrays.index_in(self.keys, wanted)
        present = np.flatnonzero(first_word >= 0)[::-1]  # written backwards, the first wins
        entries = np.full(len(words), -1)
        entries[first_word[present]] = present
        return entries[arrays.first_positions(wanted)]

    def queries(self, words: Strings) -> Words:
        """A recorded misreading is looked for as its entry."""
        require_utf8(words, lambda position: f"Word {position + 1:,} of those to look for")
        terms = self.terms
        words = cleaned(words)
        misreadings = arrays.index_in(
            words if terms.case_sensitive else keys(words), terms.misreadings
        )
        at = np.flatnonzero(misreadings >= 0)
        entries = arrays.pick(terms.words, terms.misread[misreadings[at]])
        words = arrays.replace(words, at, cleaned(entries))
        return Words.of(plain_spellings(keys(words)), capitals_of(words))

    def nearest(
        self, queries: Words, top: int, weights: Weights, candidates: int = CANDIDATES
    ) -> tuple[I32, F64]:
        """The entries that each query most likely stands for, or -1, and the cost of each in nats.

        Both are [queries, top], the best first. A cost counts an entry's rarity as far as that
        exceeds the best one's.
        """
        count = len(queries.capitals)
        found = np.full((count, top), -1, np.int32)
        found_costs = np.zeros((count, top), np.int32)
        entries = Entries(
            words=self.words,
            lengths=self._lengths,
            first_of_length=np.searchsorted(self._lengths, np.arange(LENGTHS + 1, dtype=np.uint8)),
            postings=self._postings,
            rarities=weights.rarities,
        )

        def search(start: int) -> int:
            batch = slice(start, start + BATCH)
            find_nearest(
                queries=queries.part(batch.start, batch.stop),
                entries=entries,
                ballot=Ballot.blank(len(self), candidates),
                comparison=Comparison.by(weights.costs),
                ranking=Ranking(top, found[batch], found_costs[batch]),
            )
            return len(found[batch])

        with progress.task("Searching", count) as advance:
            for searched in threaded(search, range(0, count, BATCH)):
                advance(searched)
        misread = np.flatnonzero(found_costs[:, 0] > 0)
        best_rarities = weights.rarities[found[misread, :1]].astype(np.int32)
        found_costs[misread] -= RARITY_UNIT * best_rarities
        return found, found_costs / UNIT

    def usual_weights(self) -> Weights:
        """For words from a corpus of which nothing is known."""

        def build() -> memoryview:
            return _as_bytes(TRUST_IN_RARITY * self.rarities(self.letter_model)).data

        return Weights(usual_costs(), np.frombuffer(self._cached("rarities", build), np.uint8))

    def rarities(self, letter_model: LetterModel) -> F64:
        """Of each entry, in nats."""

        def build() -> memoryview:
            return rarity.family_sizes(self.words, arrays.sort_order(self.keys)).data.cast("B")

        families = np.frombuffer(self._cached("families", build), np.int32)
        return rarity.rarities(self.words, families, letter_model)

    @cached_property
    def letter_model(self) -> LetterModel:
        return self.letter_model_of(np.arange(len(self)))

    def letter_model_of(self, entries: I64) -> LetterModel:
        sample = entries[:: len(entries) // LETTER_SAMPLE + 1]
        return LetterModel(Words.of(arrays.pick(self.keys, sample), self.words.capitals[sample]))

    @cached_property
    def _postings(self) -> Postings:
        buckets = 1 << min(len(self.words.codes).bit_length() + 1, MOST_BUCKET_BITS)
        trigram_count = len(self.words.codes) + PADDING * len(self)

        def unpacked(numbers: I32) -> Postings:
            """Both arrays are parts of one, which is one file in the cache."""
            return Postings(folded(), numbers[: buckets + 1], numbers[buckets + 1 :])

        def build() -> memoryview:
            numbers = np.zeros(buckets + 1 + trigram_count, np.int32)
            fill_postings(self.words, unpacked(numbers))
            return numbers.data.cast("B")

        return unpacked(np.frombuffer(self._cached("trigrams", build), np.int32))

    def _cached(self, name: str, build: Callable[[], memoryview]) -> memoryview:
        if self._folder is None:
            return build()
        return cached(name, self._recipe, build, self._folder)

    @cached_property
    def _recipe(self) -> bytes:
        """All that the cached arrays depend on: the entries, and the code of this folder."""
        digest = sha256(self.words.codes.data)
        digest.update(self.words.borders.data)
        digest.update(folded().data)
        for source in sorted(Path(__file__).parent.glob("*.py")):
            digest.update(source.read_bytes())
        return digest.digest()


def _as_bytes(rarities: F64) -> U8:
    return (rarities * (UNIT / RARITY_UNIT)).clip(max=np.iinfo(np.uint8).max).astype(np.uint8)


def _are_first(values: Strings) -> Bools:
    """Which values equal no earlier one. That they ascend is much quicker to see."""
    if len(values) < 2 or arrays.to_numpy(pc.less(values[:-1], values[1:])).all():
        return np.ones(len(values), bool)
    return arrays.first_positions(values) == np.arange(len(values))
