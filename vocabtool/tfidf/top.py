"""The best few terms or tokens of each text."""

import numpy as np

from vocabtool.native.arrays import F64, I64, U8, Bools
from vocabtool.native.kernels import kernel
from vocabtool.native.primitives import helper


def are_among_best(offsets: I64, values: F64, top: int) -> Bools:
    """Whether each value is among the `top` highest of its text. Of equal ones, the first win."""
    passes = np.ones(len(values), np.uint8)
    longest = int(np.diff(offsets).max(initial=0))
    if top < longest:
        mark_top(offsets, values, int(top), np.empty(longest), passes)
    return passes.view(bool)


@kernel
def mark_top(offsets: I64, values: F64, top: int, work: F64, passes: U8) -> int:
    """In each text of more than `top` values, leave `passes[values]` set for the best alone.

    `offsets[texts + 1]` cuts the values into texts. `work` has room for the longest.
    """
    for text in range(len(offsets) - 1):
        first = offsets[text]
        end = offsets[text + 1]
        if end - first <= top:
            continue
        for at in range(first, end):
            work[at - first] = values[at]
        least, ties = nth_highest(work, end - first, top)
        for at in range(first, end):
            is_tie = values[at] == least
            passes[at] = (values[at] > least) | (is_tie & (ties > 0))
            ties -= is_tie
    return 0


@helper
def nth_highest(work: F64, size: int, n: int) -> tuple[float, int]:
    """Of `work[:size]`, which it overwrites; and how many of the n highest have that value.

    This is quickselect: each round keeps the values on the right side of a pivot.
    """
    while True:
        pivot = work[size * 5 // 13]  # off the middle, where a symmetric text has its extreme
        higher = 0
        equal = 0
        for at in range(size):
            higher += work[at] > pivot
            equal += work[at] == pivot
        if higher < n <= higher + equal or not equal:  # NaN equals nothing, and must end it too
            return pivot, n - higher

        is_higher = n <= higher
        if not is_higher:
            n -= higher + equal
        kept = 0
        for at in range(size):
            value = work[at]
            work[kept] = value  # to spare a branch; the next overwrites one that goes
            kept += (value != pivot) & ((value > pivot) == is_higher)
        size = kept
