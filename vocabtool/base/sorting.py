"""The order of strings."""

from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from vocabtool.base import arrays
from vocabtool.base.arrays import I64, Strings
from vocabtool.base.threads import threaded

PART_ROWS = 1 << 14


def sort_order(values: Strings) -> I64:
    """The stable order by code point, which is the order of UTF-8 bytes.

    Many strings are first dealt out by their first two bytes, into parts that fit the processor's cache.
    """
    data, offsets = arrays.buffers(values)
    if len(values) <= 2 * PART_ROWS or not len(data):
        return _order(values)
    first, second = (data.take(offsets[:-1] + at, mode="clip") * (np.diff(offsets) > at) for at in (0, 1))
    starts = first.astype(np.uint16) << 8 | second
    order, ends = np.argsort(starts, kind="stable"), np.cumsum(np.bincount(starts))
    cuts = np.unique(np.r_[0, ends[np.searchsorted(ends, np.arange(PART_ROWS, len(values), PART_ROWS))], len(values)])
    parts = (order[start:end] for start, end in pairwise(cuts))
    return np.concatenate(list(threaded(lambda part: part[_order(arrays.pick(values, part))], parts)))


def _order(values: Strings) -> I64:
    return arrays.to_numpy(pc.sort_indices(values)).astype(np.int64)
