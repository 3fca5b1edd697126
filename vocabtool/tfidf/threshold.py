"""From a share of the corpus to the one threshold that keeps it."""

import math
from fractions import Fraction
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from vocabtool.native.arrays import F64, I32, I64
from vocabtool.tfidf.scores import Bags, MapParts, Scores

# A score's bin is its leading bits: the sign, the 11 of the exponent and 8 of the fraction.
BIN_BITS = 20
BINS = 1 << BIN_BITS
ALL_BUT_SIGN = (1 << 63) - 1


def droppable(scores: Scores, bags: Bags) -> tuple[F64, I32]:
    """The scores and counts of the items that a threshold can drop."""
    if not scores.verdicts.protected.any():
        return bags.scores, bags.counts
    unprotected = ~scores.verdicts.protected.take(bags.terms)
    return bags.scores[unprotected], bags.counts[unprotected]


def protected_tokens(scores: Scores) -> int:
    return int(scores.tokens.statistics.count[scores.verdicts.protected].sum())


class _Histogram(NamedTuple):
    bins: F64  # [BINS]; the tokens that a threshold can drop, by their scores
    tokens: int
    protected: int

    def plus(self, other: "_Histogram") -> "_Histogram":
        return _Histogram(
            self.bins + other.bins, self.tokens + other.tokens, self.protected + other.protected
        )


def threshold_for(share: Fraction, map_parts: MapParts) -> float:
    """The lowest threshold that keeps at most this share of all tokens, or else the highest score.

    One pass counts the tokens in each bin. A second looks into the one bin that holds the answer.
    """
    histogram = reduce(_Histogram.plus, map_parts(_histogram))
    room = max(math.floor(share * histogram.tokens) - histogram.protected, 0)
    falling_bins = np.flatnonzero(histogram.bins)[::-1]
    if not len(falling_bins):
        return 0.0
    down_to_bin = np.cumsum(histogram.bins[falling_bins])
    # The first bin that does not fit, or the last of all.
    position = min(int(np.searchsorted(down_to_bin, room, "right")), len(falling_bins) - 1)

    parts = map_parts(partial(_scores_in_bin, falling_bins[position]))
    blocks = [block for part in parts for block in part]
    values, counts = _tokens_by_score(
        np.concatenate([values for values, _ in blocks]),
        np.concatenate([counts for _, counts in blocks]),
    )
    lower_in_bin = np.cumsum(counts) - counts
    at_or_above = down_to_bin[position] - lower_in_bin
    too_low = values[at_or_above > room]
    if len(too_low):
        return float(too_low[-1])
    return min(0.0, math.ceil(values[0]) - 1.0)  # all stay: a round number below every score


def _bins(values: F64) -> I64:
    """From 0 to BINS, in the order of the values."""
    bits = (values + 0.0).view(np.int64)  # a copy, in which -0.0 is 0.0
    # Negative floats sort backwards as integers, so flip them. The shift spreads the sign bit.
    bits ^= (bits >> 63) & ALL_BUT_SIGN
    bits >>= 64 - BIN_BITS
    bits += BINS // 2
    return bits


def _histogram(scores: Scores) -> _Histogram:
    def count(bags: Bags) -> tuple[int, Any]:
        """From the block's lowest bin on, since a block uses few."""
        values, counts = droppable(scores, bags)
        bins = _bins(values)
        lowest = int(bins.min(initial=BINS))
        return lowest, np.bincount(bins - lowest, counts)

    total = np.zeros(BINS)
    for lowest, counts in scores.map(count, "Finding the threshold"):
        total[lowest : lowest + len(counts)] += counts
    return _Histogram(total, scores.tokens.statistics.tokens, protected_tokens(scores))


def _scores_in_bin(wanted: int, scores: Scores) -> list[tuple[F64, F64]]:
    def collect(bags: Bags) -> tuple[F64, F64]:
        values, counts = droppable(scores, bags)
        inside = _bins(values) == wanted
        return _tokens_by_score(values[inside], counts[inside])

    return list(scores.map(collect, "Finding the threshold"))


def _tokens_by_score(values: F64, counts: Any) -> tuple[F64, F64]:
    """The distinct values in ascending order, and the sum of the counts of each."""
    distinct, inverse = np.unique(values, return_inverse=True)
    return distinct, np.bincount(inverse, counts).astype(float)
