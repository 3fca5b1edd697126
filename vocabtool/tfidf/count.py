"""The first pass: texts become numbered forms, and their terms are counted.

A form is a token as it is written. All that is slow (cleaning, lower-casing, stemming, the vocabulary) is done
once for each distinct form. The numbers go to a temporary file, so that memory holds only the distinct forms.
"""

import tempfile
import threading
import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from vocabtool.errors import os_errors
from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, Strings
from vocabtool.native.interning import Interner, grown
from vocabtool.native.kernels import AHEAD, kernel, prefetch
from vocabtool.native.threads import threaded
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.phrases import MERGED
from vocabtool.tfidf.statistics import Statistics
from vocabtool.tfidf.tokenize import Spans, find_tokens

MEMORY_BYTES = 2 << 20
COUNT, DF, LAST_TEXT, TALLY_WIDTH = 0, 1, 2, 3


class Block(NamedTuple):
    first_text: int
    offsets: I64  # of each text's tokens
    forms: I32


class Place(NamedTuple):
    """Where a block is in the spool."""

    position: int
    first_text: int
    borders: int
    tokens: int


class Spool:
    """Blocks, in memory while they are few."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self.places: list[Place] = []

    def append(self, block: Block) -> None:
        with os_errors(
            tempfile.gettempdir(), "write to this folder for temporary files (TMPDIR names another)"
        ):
            self.places.append(
                Place(self._file.tell(), block.first_text, len(block.offsets), len(block.forms))
            )
            self._file.write(block.offsets.data)
            self._file.write(block.forms.data)
            self._file.flush()

    def read(self, place: Place) -> Block:
        position, first_text, borders, tokens = place
        block = Block(first_text, np.empty(borders, np.int64), arrays.empty(tokens, np.int32))
        with self._lock:
            self._file.seek(position)
            self._file.readinto(block.offsets.data)
            self._file.readinto(block.forms.data)
        return block


@dataclass(frozen=True)
class Tokens:
    """A corpus as numbers."""

    spool: Spool
    statistics: Statistics  # of these texts alone
    forms: Strings
    term_of_form: I32  # -1 for a form that was only ever part of a phrase
    misread: I32  # for each form, the vocabulary row that it is a misreading of, or -1


def read_tokens(blocks: Iterable[pa.Array], lookup: Lookup, *, keep_tokens: bool = True) -> Tokens:
    """A block holds texts, or lists of tokens. Three stages overlap: finding, numbering and counting."""
    forms, counter, spool = _Forms(lookup), _Counter(lookup), Spool()

    def find(block: pa.Array) -> tuple[Spans, bool]:
        if block.type == arrays.TEXT:
            return find_tokens(block, lookup.tokenizer, lookup.table), True
        data, borders = arrays.buffers(block.flatten())
        offsets = arrays.to_numpy(block.offsets)
        return Spans(data, borders[:-1], borders[1:], offsets - offsets[0]), False

    for numbered in threaded(
        lambda found: forms.number(*found), threaded(find, blocks), serial=True
    ):
        block = counter.count(*numbered)
        if keep_tokens:
            spool.append(block)
    return counter.finish(spool, forms.interner.strings())


class _Forms:
    def __init__(self, lookup: Lookup) -> None:
        self.lookup, self.interner = lookup, Interner()
        self.atom_of_form = np.empty(0, np.int32)

    def number(self, spans: Spans, is_text: bool) -> tuple[I64, I32, Strings]:
        """The offsets of the texts, each token's form, and the forms that are new."""
        before = len(self.interner)
        forms = self.interner.add_spans(spans.data, spans.starts, spans.ends)
        if (phrases := self.lookup.phrases) and is_text:
            atoms = phrases.atoms.find(self.lookup.keys(self.interner.strings(before)))
            self.atom_of_form = _extended(self.atom_of_form, before, atoms)
            spans, forms = phrases.merge(spans, forms, self.atom_of_form)
            at = np.flatnonzero(forms == MERGED)
            written = arrays.spans(spans.data, spans.starts[at], spans.ends[at])
            oddly_spaced = arrays.matches(written, r"[\t-\r\x1c-\x1f\x85]|[^\PZ ]|  ")
            forms[at] = self.interner.add(
                arrays.patch(written, oddly_spaced, lambda text: " ".join(text.split()))
            )
        return spans.offsets, forms, self.interner.strings(before)


class _Counter:
    def __init__(self, lookup: Lookup) -> None:
        self.lookup, self.terms = lookup, Interner()
        self.term_of_form, self.misread, self.first_seen = (np.empty(0, np.int32) for _ in range(3))
        self.tallies = np.empty(0, np.int64)
        self.texts = self.tokens = self.forms = self.seen = 0

    def count(self, offsets: I64, forms: I32, new_forms: Strings) -> Block:
        terms, misread = self.lookup.terms(self.lookup.keys(new_forms))
        self.term_of_form = _extended(self.term_of_form, self.forms, self.terms.add(terms))
        self.misread = _extended(
            self.misread, self.forms, np.full(len(terms), -1) if misread is None else misread
        )
        self.tallies = grown(self.tallies, TALLY_WIDTH * len(self.terms))
        self.first_seen = grown(self.first_seen, len(self.terms) + 1)
        block, texts = Block(self.texts, offsets, forms), len(offsets) - 1
        self.seen = tally(
            *block, texts, self.term_of_form, self.tallies, self.first_seen, self.seen
        )
        self.texts, self.tokens, self.forms = (
            self.texts + texts,
            self.tokens + len(forms),
            self.forms + len(new_forms),
        )
        return block

    def finish(self, spool: Spool, forms: Strings) -> Tokens:
        order = self.first_seen[: self.seen].astype(np.int64)
        count, df = (self.tallies[TALLY_WIDTH * order + column] for column in (COUNT, DF))
        renumbered = np.full(len(self.terms), -1, np.int32)
        renumbered[order] = np.arange(self.seen)
        terms = self.terms.strings()
        in_order = np.array_equal(renumbered, np.arange(len(terms)))
        statistics = Statistics(
            self.texts, self.tokens, terms if in_order else arrays.pick(terms, order), count, df
        )
        return Tokens(
            spool,
            statistics,
            forms,
            renumbered[self.term_of_form[: self.forms]],
            self.misread[: self.forms],
        )


def _extended(array: I32, used: int, values: arrays.Integers) -> I32:
    array = grown(array, used + len(values))
    array[used : used + len(values)] = values
    return array


@kernel
def tally(
    first_text: int,
    offsets: I64,
    forms: I32,
    texts: int,
    term_of_form: I32,
    tallies: I64,
    first_seen: I32,
    seen: int,
) -> int:
    """Add to each term's row of `tallies`, and list new terms in `first_seen`. Returns how many that now holds."""
    last = offsets[texts] - 1
    for text in range(texts):
        tag = first_text + text + 1
        for token in range(offsets[text], offsets[text + 1]):
            prefetch(term_of_form, forms[min(token + 2 * AHEAD, last)])
            prefetch(tallies, TALLY_WIDTH * term_of_form[forms[min(token + AHEAD, last)]] + DF)
            term = term_of_form[forms[token]]
            row = TALLY_WIDTH * term
            if tallies[row + COUNT] == 0:
                first_seen[seen] = term
                seen += 1
            tallies[row + COUNT] += 1
            tallies[row + DF] += tallies[row + LAST_TEXT] != tag
            tallies[row + LAST_TEXT] = tag
    return seen
