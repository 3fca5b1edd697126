"""The first pass: texts become numbered spellings, and their terms are counted.

All that is slow (cleaning, lower-casing, stemming, the vocabulary) is done once for each distinct
spelling.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, Strings, grown
from vocabtool.native.interning import Interner
from vocabtool.native.kernels import kernel
from vocabtool.native.primitives import AHEAD, prefetch
from vocabtool.native.threads import threaded
from vocabtool.native.utf8 import require_utf8
from vocabtool.tfidf.division import rejoined
from vocabtool.tfidf.formulas import earliness
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.phrases import MERGED, Phrases
from vocabtool.tfidf.spool import Block, Spool
from vocabtool.tfidf.statistics import EARLY_UNIT, Statistics, summed
from vocabtool.tfidf.tokenize import Spans, find_tokens

# The columns of a term's tallies, side by side so that one cache miss fetches all.
COUNT = 0
DF = 1
LAST_TEXT = 2  # the number, from 1, of the last text that had the term
EARLY = 3
TALLY_WIDTH = 4

# By position, as whole numbers. The last is 0, and stands for all later ones.
EARLINESS = (EARLY_UNIT * earliness(np.arange(4 * EARLY_UNIT))).astype(np.int32)

ODD_SPACING = r"[\t-\r\x1c-\x1f\x85]|[^\PZ ]|  "  # any white space but single plain spaces


@dataclass(frozen=True)
class Tokens:
    """A corpus as numbers."""

    spool: Spool
    statistics: Statistics  # of these texts alone
    spellings: Strings
    term_of_spelling: I32  # -1 for a spelling that was only ever part of a phrase
    misread: I32  # for each spelling, the vocabulary row that it is a misreading of, or -1

    def spelling_counts(self) -> I64:
        """The tokens of each spelling."""
        counts = np.zeros(len(self.spellings), np.int64)
        for spellings in self.spool.map(lambda block: block.spellings, "Counting spellings"):
            np.add.at(counts, spellings, 1)
        return counts


class _Input(NamedTuple):
    first_text: int
    texts: pa.Array  # strings, or lists of tokens


class _Found(NamedTuple):
    first_text: int
    spans: Spans
    were_lists: bool


class _Numbered(NamedTuple):
    block: Block
    new_spellings: Strings  # which no earlier block had


def read_tokens(blocks: Iterable[pa.Array], lookup: Lookup, *, keep_tokens: bool = True) -> Tokens:
    """The engine's one door for texts. A block holds texts, or lists of tokens.

    Three stages overlap: finding on all cores, numbering on one thread, and counting on this one.
    """
    spellings = _Spellings(lookup)
    counter = _Counter(lookup)
    spool = Spool()
    found = threaded(
        partial(_find, lookup), _with_positions(blocks), size=lambda given: given.texts.nbytes
    )
    numbered = threaded(spellings.number, found, serial=True, size=lambda one: len(one.spans.data))
    for block, new_spellings in numbered:
        counter.add_spellings(new_spellings)
        counter.count(block)
        if keep_tokens:
            spool.append(block)
    return counter.finish(spool, spellings.interner.strings())


def _with_positions(blocks: Iterable[pa.Array]) -> Iterator[_Input]:
    first_text = 0
    for texts in blocks:
        yield _Input(first_text, texts)
        first_text += len(texts)


def _find(lookup: Lookup, given: _Input) -> _Found:
    """Check the bytes, and find the tokens."""
    first_text, texts = given

    def name(text: int) -> str:
        return f"Text {first_text + text + 1:,} of the corpus"

    if texts.type == arrays.TEXT:
        require_utf8(texts, name)
        spans = find_tokens(rejoined(texts, lookup), lookup.tokenizer, lookup.classes)
        return _Found(first_text, spans, were_lists=False)

    tokens = texts.flatten()
    offsets = arrays.to_numpy(texts.offsets)
    offsets = offsets - offsets[0]
    require_utf8(tokens, lambda token: name(int(np.searchsorted(offsets, token, "right")) - 1))
    data, borders = arrays.buffers(tokens)
    return _Found(first_text, Spans(data, borders[:-1], borders[1:], offsets), were_lists=True)


class _Spellings:
    """Numbers the spellings of one block after another."""

    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup
        self.interner = Interner()
        self.atom_of_spelling = np.empty(0, np.int32)

    def number(self, found: _Found) -> _Numbered:
        spans = found.spans
        first_new = len(self.interner)
        spellings = self.interner.add_spans(spans.data, spans.starts, spans.ends)
        phrases = self.lookup.phrases
        if phrases and not found.were_lists:
            new_atoms = self.lookup.atoms(self.interner.strings(first_new))
            self.atom_of_spelling = _placed(self.atom_of_spelling, first_new, new_atoms)
            spans, spellings = self._merge(phrases, spans, spellings)
        block = Block(found.first_text, spans.offsets, spellings)
        return _Numbered(block, self.interner.strings(first_new))

    def _merge(self, phrases: Phrases, spans: Spans, spellings: I32) -> tuple[Spans, I32]:
        """Make each phrase one token, whose spelling has single spaces."""
        spans, spellings = phrases.merge(spans, spellings, self.atom_of_spelling)
        merged = np.flatnonzero(spellings == MERGED)
        written = arrays.spans(spans.data, spans.starts[merged], spans.ends[merged])
        oddly_spaced = arrays.matches(written, ODD_SPACING)
        written = arrays.patch(written, oddly_spaced, lambda text: " ".join(text.split()))
        spellings[merged] = self.interner.add(written)
        return spans, spellings


class _Counter:
    """Counts the terms of one block after another. Its arrays have room to spare."""

    def __init__(self, lookup: Lookup) -> None:
        self.lookup = lookup
        self.terms = Interner()
        self.term_of_spelling = np.empty(0, np.int32)
        self.misread = np.empty(0, np.int32)
        self.tallies = np.empty(0, np.int64)
        self.seen_terms = np.empty(0, np.int32)  # a term that is only in phrases is never seen
        self.seen_count = 0
        self.spelling_count = 0
        self.text_count = 0
        self.token_count = 0
        self.text_lengths: list[I64] = []  # for each block, a table like `Statistics.lengths`

    def add_spellings(self, spellings: Strings) -> None:
        terms, misread = self.lookup.terms(self.lookup.keys(spellings))
        self.term_of_spelling = _placed(
            self.term_of_spelling, self.spelling_count, self.terms.add(terms)
        )
        self.misread = _placed(self.misread, self.spelling_count, misread)
        self.spelling_count += len(spellings)
        self.tallies = grown(self.tallies, TALLY_WIDTH * len(self.terms))
        self.seen_terms = grown(self.seen_terms, len(self.terms))

    def count(self, block: Block) -> None:
        self.seen_count = tally(
            block, self.term_of_spelling, EARLINESS, self.tallies, self.seen_terms, self.seen_count
        )
        lengths, texts = np.unique(np.diff(block.offsets), return_counts=True)
        self.text_lengths.append(np.column_stack([np.zeros_like(lengths), lengths, texts]))
        self.text_count += len(block.offsets) - 1
        self.token_count += len(block.spellings)

    def finish(self, spool: Spool, spellings: Strings) -> Tokens:
        """Keep the terms that were seen, and number them in that order."""
        seen = self.seen_terms[: self.seen_count].astype(np.int64)
        new_number = np.full(len(self.terms), -1, np.int32)
        new_number[seen] = np.arange(len(seen))
        terms = self.terms.strings()
        if not np.array_equal(new_number, np.arange(len(terms))):  # without phrases, no copy
            terms = arrays.pick(terms, seen)
        statistics = Statistics(
            texts=self.text_count,
            tokens=self.token_count,
            terms=terms,
            count=self.tallies[TALLY_WIDTH * seen + COUNT],
            df=self.tallies[TALLY_WIDTH * seen + DF],
            early=self.tallies[TALLY_WIDTH * seen + EARLY],
            lengths=summed(self.text_lengths),  # as if every token were scored
        )
        return Tokens(
            spool=spool,
            statistics=statistics,
            spellings=spellings,
            term_of_spelling=new_number[self.term_of_spelling[: self.spelling_count]],
            misread=self.misread[: self.spelling_count],
        )


def _placed(array: I32, start: int, values: I32) -> I32:
    """The array, or a larger copy, with these values from `start`."""
    array = grown(array, start + len(values))
    array[start : start + len(values)] = values
    return array


@kernel
def tally(
    block: Block, term_of_spelling: I32, early: I32, tallies: I64, seen_terms: I32, seen_count: int
) -> int:
    """Count a block's tokens, by `term_of_spelling[spellings]`, into `tallies[terms, TALLY_WIDTH]`.

    `seen_terms[terms]` lists `seen_count` terms in order of first sight. Returns the new count.
    `early` is `EARLINESS`.
    """
    first_text, offsets, spellings = block
    last_token = len(spellings) - 1
    for text in range(len(offsets) - 1):
        text_number = first_text + text + 1
        for token in range(offsets[text], offsets[text + 1]):
            # Two cache misses depend on each other, so the first is started twice as early.
            prefetch(term_of_spelling, spellings[min(token + 2 * AHEAD, last_token)])
            coming_term = term_of_spelling[spellings[min(token + AHEAD, last_token)]]
            prefetch(tallies, TALLY_WIDTH * coming_term + DF)

            term = term_of_spelling[spellings[token]]
            row = TALLY_WIDTH * term
            if tallies[row + COUNT] == 0:
                seen_terms[seen_count] = term
                seen_count += 1
            tallies[row + COUNT] += 1
            is_first = tallies[row + LAST_TEXT] != text_number
            tallies[row + DF] += is_first
            tallies[row + EARLY] += is_first * early[min(token - offsets[text], len(early) - 1)]
            tallies[row + LAST_TEXT] = text_number
    return seen_count
