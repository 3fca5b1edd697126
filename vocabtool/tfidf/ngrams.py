"""Counts word n-grams in each text, as scikit-learn's default analyzer makes them."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, Strings
from vocabtool.native.interning import Interner
from vocabtool.native.threads import threaded
from vocabtool.tfidf.count import read_tokens
from vocabtool.tfidf.lookup import Lookup
from vocabtool.tfidf.options import Options
from vocabtool.tfidf.spool import Block

NUMBER_BITS = 32
DROPPED = -1


class Rows(NamedTuple):
    """Consecutive texts as rows of a sparse matrix."""

    sizes: I64  # [texts]; the distinct n-grams of each
    numbers: I32  # [sum of sizes]; these n-grams, ascending in each text
    counts: I32  # [sum of sizes]


class _Stream(NamedTuple):
    """Words or n-grams as they occur. Text t has those from `offsets[t]` to `offsets[t + 1]`."""

    offsets: I64
    numbers: I32


def count_ngrams(
    blocks: Iterable[Strings], lengths: range, stop_words: Strings
) -> tuple[Strings, Rows]:
    """The n-grams of these lengths in order of first sight, and their counts in each text.

    Stop words go first, so an n-gram joins the words on both sides of one.
    """
    tokens = read_tokens(blocks, Lookup(None, Options(formula="sklearn")))
    words = tokens.statistics.terms
    word_of_spelling = tokens.term_of_spelling
    if len(stop_words):
        stays = ~arrays.among(words, stop_words)
        new_number = np.where(stays, np.cumsum(stays) - 1, DROPPED).astype(np.int32)
        words = arrays.pick(words, stays)
        word_of_spelling = new_number[word_of_spelling]

    streams = tokens.spool.map(partial(_words_of, word_of_spelling), "Counting n-grams")
    if lengths == range(1, 2):
        return words, _stacked(threaded(_counted, streams))
    ngrams = Interner()
    written = threaded(partial(_write_ngrams, words, lengths), streams)
    numbered = (_Stream(offsets, ngrams.add(found)) for offsets, found in written)
    rows = _stacked(threaded(_counted, numbered))
    return ngrams.strings(), rows


def _words_of(word_of_spelling: I32, block: Block) -> _Stream:
    words = word_of_spelling[block.spellings]
    stays = words != DROPPED
    if stays.all():
        return _Stream(block.offsets, words)
    return _Stream(arrays.offsets_of(stays)[block.offsets], words[stays])


def _write_ngrams(words: Strings, lengths: range, stream: _Stream) -> tuple[I64, Strings]:
    """Each text's n-grams, the shorter ones first, and where each text's start."""
    written = arrays.pick(words, stream.numbers)
    text_sizes = np.diff(stream.offsets)
    lengths = range(lengths.start, min(lengths.stop, text_sizes.max() + 1))
    if not lengths:
        return np.zeros_like(stream.offsets), arrays.strings([])

    # One from every word on, also across the end of a text. Those are not picked below.
    by_length = []
    for length in lengths:
        count = len(written) - length + 1
        parts = [written.slice(place, count) for place in range(length)]
        by_length.append(written if length == 1 else arrays.join(parts, " "))
    length_starts = arrays.offsets_of([len(part) for part in by_length])[:-1]

    # A run is the n-grams of one length in one text. Both tables are [texts, lengths].
    run_starts = stream.offsets[:-1, None] + length_starts
    run_sizes = (text_sizes[:, None] - np.array(lengths) + 1).clip(0)
    run_offsets = arrays.offsets_of(run_sizes.ravel())
    shifts = np.repeat(run_starts.ravel() - run_offsets[:-1], run_sizes.ravel())
    in_order = arrays.pick(arrays.concat(by_length), shifts + np.arange(len(shifts)))
    return run_offsets[:: len(lengths)], in_order


def _counted(stream: _Stream) -> Rows:
    # With its text in the high bits, one sort brings the repeats of an n-gram together.
    text_keys = np.arange(len(stream.offsets), dtype=np.int64) << NUMBER_BITS
    keys = np.repeat(text_keys[:-1], np.diff(stream.offsets))
    keys |= stream.numbers
    keys.sort()
    is_first = np.ones(len(keys), bool)
    is_first[1:] = keys[1:] != keys[:-1]
    firsts = np.flatnonzero(is_first)
    return Rows(
        sizes=np.diff(np.searchsorted(firsts, stream.offsets)),
        numbers=keys[firsts].astype(np.int32),  # the low bits
        counts=np.diff(firsts, append=len(keys)).astype(np.int32),
    )


def _stacked(parts: Iterator[Rows]) -> Rows:
    sizes, numbers, counts = zip(*parts, strict=True)
    return Rows(np.concatenate(sizes), np.concatenate(numbers), np.concatenate(counts))
