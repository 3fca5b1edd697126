"""Which tokens stay, and the texts that they make."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from operator import add
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64, U8, Strings
from vocabtool.native.kernels import AHEAD, kernel, load_word, prefetch, store_word
from vocabtool.tfidf.options import Selection
from vocabtool.tfidf.scores import PROTECTED, Bags, Scores
from vocabtool.words import lowered

MapParts: TypeAlias = Callable[
    [Callable[[Scores], Any]], Iterable[Any]
]  # applies a function to each part of a corpus

BIN_BITS = 20


@dataclass
class Totals:
    """What shortening did."""

    tokens: int = 0
    empty_texts: int = 0
    lowest: float = math.inf
    highest: float = -math.inf

    def add(self, other: "Totals") -> None:
        self.tokens, self.empty_texts = (
            self.tokens + other.tokens,
            self.empty_texts + other.empty_texts,
        )
        self.lowest, self.highest = min(self.lowest, other.lowest), max(self.highest, other.highest)


def shortened(
    scores: Scores, selection: Selection, totals: Totals, as_lists: bool = False
) -> Iterator[pa.Array]:
    """Blocks of texts, or of lists of tokens. The selection is by threshold or by top."""
    forms = spellings(scores, selection.lowercase)
    protected = scores.verdicts.protected if scores.verdicts.protected.any() else None

    def shorten(bags: Bags) -> tuple[pa.Array, Totals]:
        stays = np.zeros(len(bags.terms) - PROTECTED, np.uint8)
        stays[0], passes = 1, stays[-PROTECTED:]
        texts = len(bags.offsets) - 1
        if selection.top is None:
            passes[:] = bags.scores > float(selection.threshold or 0)
        else:
            top = min(selection.top, len(bags.terms) + 1)
            mark_top(bags.offsets, texts, bags.scores, top, np.empty(top), passes)
        if protected is not None:
            passes |= protected.take(bags.terms)
        _, offsets, kept = bags.block
        kept = kept[: keep_tokens(offsets, texts, kept, bags.items, stays)]
        extremes = (
            float(bags.scores.min(initial=math.inf)),
            float(bags.scores.max(initial=-math.inf)),
        )
        if as_lists:
            result = pa.LargeListArray.from_arrays(
                arrays.to_arrow(offsets), arrays.pick(forms, kept)
            )
        else:
            result = _joined(forms, kept, offsets)
        return result, Totals(len(kept), int((np.diff(offsets) == 0).sum()), *extremes)

    for block, part in scores.map(shorten, "Shortening"):
        totals.add(part)
        yield block


def _joined(forms: Strings, kept: I32, offsets: I64) -> Strings:
    data, borders = arrays.buffers(forms)
    spans, ends = arrays.empty(2 * len(kept) + 2, np.int64), np.zeros(len(offsets), np.int64)
    text = arrays.empty(find_spellings(kept, len(kept), borders, spans) + 16, np.uint8)
    join_spellings(data, len(data), spans, offsets, len(offsets) - 1, text, ends)
    return arrays.from_buffers(text, ends)


def spellings(scores: Scores, lowercase: bool = False) -> Strings:
    """How each form is written in a shortened text: as it was, and a misreading as its entry."""
    tokens = scores.tokens
    at = np.flatnonzero(tokens.misread >= 0)
    forms = arrays.replace(
        tokens.forms, at, arrays.pick(scores.model.lookup.vocabulary.words, tokens.misread[at])
    )
    return lowered(forms) if lowercase else forms


def droppable(scores: Scores, bags: Bags) -> tuple[F64, I32]:
    """The scores and counts of the items that a threshold can drop."""
    if not scores.verdicts.protected.any():
        return bags.scores, bags.counts
    open_to_drop = ~scores.verdicts.protected.take(bags.terms)
    return bags.scores[open_to_drop], bags.counts[open_to_drop]


def protected_tokens(scores: Scores) -> int:
    return int(scores.tokens.statistics.count[scores.verdicts.protected].sum())


def threshold_for(share: Fraction, map_parts: MapParts) -> float:
    """The lowest threshold that keeps at most this share of all tokens; the highest score, if none does.

    One pass counts tokens by the leading bits of their scores. A second looks at the one bin that holds the answer.
    """
    bins, tokens, protected = reduce(
        lambda total, part: [*map(add, total, part)], map_parts(_histogram)
    )
    room = max(math.floor(share * tokens) - protected, 0)
    filled = np.flatnonzero(bins)[::-1]
    if not len(filled):
        return 0.0
    above = np.cumsum(bins[filled])
    position = min(int(np.searchsorted(above, room, "right")), len(filled) - 1)
    found = [pair for part in map_parts(partial(_scores_in_bin, filled[position])) for pair in part]
    values, counts = _totals(*map(np.concatenate, zip(*found, strict=True)))
    at_or_above = above[position] - np.cumsum(counts) + counts
    too_many = values[at_or_above > room]
    return float(too_many[-1]) if len(too_many) else min(0.0, math.ceil(values[0]) - 1.0)


def _bins(values: F64) -> I64:
    bits = (values + 0.0).view(np.int64)  # adding turns -0.0 into 0.0
    return ((bits ^ (bits >> 63 & (1 << 63) - 1)) >> 64 - BIN_BITS) + (1 << BIN_BITS - 1)


def _histogram(scores: Scores) -> tuple[F64, int, int]:
    def count(bags: Bags) -> tuple[int, Any]:
        values, counts = droppable(scores, bags)
        bins = _bins(values)
        first = int(bins.min(initial=1 << BIN_BITS))
        return first, np.bincount(bins - first, counts)

    total = np.zeros(1 << BIN_BITS)
    for first, counts in scores.map(count, "Finding the threshold"):
        total[first : first + len(counts)] += counts
    return total, scores.tokens.statistics.tokens, protected_tokens(scores)


def _scores_in_bin(wanted: int, scores: Scores) -> list[tuple[F64, F64]]:
    def collect(bags: Bags) -> tuple[F64, F64]:
        values, counts = droppable(scores, bags)
        inside = _bins(values) == wanted
        return _totals(values[inside], counts[inside])

    return list(scores.map(collect, "Finding the threshold"))


def _totals(values: F64, counts: Any) -> tuple[F64, F64]:
    distinct, inverse = np.unique(values, return_inverse=True)
    return distinct, np.bincount(inverse, counts).astype(float)


@kernel
def keep_tokens(offsets: I64, texts: int, forms: I32, items: I32, stays: U8) -> int:
    """Move the forms that stay to the front, and correct `offsets`. `stays` starts at the item PROTECTED."""
    token = kept = 0
    for text in range(texts):
        end = offsets[text + 1]
        while token < end:
            forms[kept] = forms[token]
            kept += stays[items[token] - PROTECTED]
            token += 1
        offsets[text + 1] = kept
    return kept


@kernel
def find_spellings(kept: I32, n: int, borders: I64, spans: I64) -> int:
    """Put the start and end of each form into `spans`. Returns their bytes, with one more for each."""
    size = 0
    for token in range(n):
        spans[2 * token], spans[2 * token + 1] = borders[kept[token]], borders[kept[token] + 1]
        size += spans[2 * token + 1] - spans[2 * token] + 1
    return size


@kernel
def join_spellings(
    data: U8, size: int, spans: I64, offsets: I64, texts: int, joined: U8, ends: I64
) -> int:
    """Copy each text's spans to `joined`, with spaces between them. It has 16 bytes to spare."""
    free, last = 0, offsets[texts] - 1
    for text in range(texts):
        for token in range(offsets[text], offsets[text + 1]):
            prefetch(data, spans[2 * min(token + AHEAD, last)])
            start, end = spans[2 * token], spans[2 * token + 1]
            if end - start <= 16 <= size - start:
                store_word(joined, free, load_word(data, start))
                store_word(joined, free + 8, load_word(data, start + 8))
            else:
                for at in range(end - start):
                    joined[free + at] = data[start + at]
            free += end - start + 1
            joined[free - 1] = 32
        free -= offsets[text] < offsets[text + 1]
        ends[text + 1] = free
    return 0


@kernel
def mark_top(offsets: I64, texts: int, scores: F64, top: int, heap: F64, passes: U8) -> int:
    """Mark each text's best `top` items, ties by position. `heap` holds the best scores so far, the least first."""
    for text in range(texts):
        first, end = offsets[text], offsets[text + 1]
        size = min(top, end - first)
        for place in range(size):
            heap[place] = -np.inf
        for item in range(first, end):
            if scores[item] > heap[0]:
                place = 0
                while 2 * place + 1 < size:
                    child = 2 * place + 1
                    child += child + 1 < size and heap[child + 1] < heap[child]
                    if heap[child] >= scores[item]:
                        break
                    heap[place], place = heap[child], child
                heap[place] = scores[item]
        ties = 0
        for place in range(size):
            ties += heap[place] == heap[0]
        for item in range(first, end):
            passes[item] = scores[item] > heap[0] or (scores[item] == heap[0] and ties > 0)
            ties -= scores[item] == heap[0]
    return 0
