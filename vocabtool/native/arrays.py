"""Arrow strings and NumPy arrays, each as the other.

`pa.array`, `pa.scalar` and `to_numpy` import pandas, which takes longer than shortening a small
corpus. These functions go through buffers instead.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Strings: TypeAlias = pa.LargeStringArray  # never with nulls: a blank is ""
Bools: TypeAlias = NDArray[np.bool_]
U8: TypeAlias = NDArray[np.uint8]
I32: TypeAlias = NDArray[np.int32]
I64: TypeAlias = NDArray[np.int64]
F64: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]

TEXT = pa.large_string()
NO_NULLS = None  # in place of the first buffer of an Arrow array


def empty(size: int, dtype: Any) -> NDArray[Any]:
    """`np.empty` from Arrow's pool, which reuses memory where NumPy would get fresh pages."""
    return np.frombuffer(pa.allocate_buffer(size * np.dtype(dtype).itemsize), dtype)


def grown(array: NDArray[Any], size: int) -> NDArray[Any]:
    """The array, or a copy padded with zeros, with room for `size` items."""
    if size <= len(array):
        return array
    larger = np.zeros(max(size, 2 * len(array)), array.dtype)
    larger[: len(array)] = array
    return larger


def from_buffers(data: Any, offsets: Integers) -> Strings:
    """String i is `data[offsets[i]:offsets[i + 1]]`. The bytes are not copied."""
    offsets = np.ascontiguousarray(offsets, np.int64)
    parts = [NO_NULLS, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(TEXT, len(offsets) - 1, parts)


def buffers(values: Strings) -> tuple[U8, I64]:
    """The bytes of these strings alone, and their offsets from 0."""
    if not len(values):
        return np.empty(0, np.uint8), np.zeros(1, np.int64)
    _, offset_buffer, data_buffer = values.buffers()
    # A slice shares both buffers with the array that it was cut from.
    offsets = np.frombuffer(offset_buffer, np.int64, len(values) + 1, offset=8 * values.offset)
    data = np.frombuffer(data_buffer or b"", np.uint8)[offsets[0] : offsets[-1]]
    if offsets[0]:
        offsets = offsets - offsets[0]
    return data, offsets


def offsets_of(sizes: Any) -> I64:
    """Where parts of these sizes start when they are laid end to end, and where the last ends."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def from_bytes(values: list[bytes]) -> Strings:
    lengths = np.fromiter(map(len, values), np.int64, len(values))
    return from_buffers(b"".join(values), offsets_of(lengths))


def is_utf8(data: bytes) -> bool:
    """Several times as fast as decoding it."""
    try:
        from_buffers(data, np.array([0, len(data)])).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def strings(values: Iterable[str]) -> Strings:
    return from_bytes([value.encode() for value in values])


def as_str(values: Strings) -> str:
    """All the strings in one."""
    return str(buffers(values)[0].data, "utf-8")


def code_points(text: str) -> Integers:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def from_code_points(codes: Integers) -> str:
    return str(np.ascontiguousarray(codes, "<u4").reshape(-1).data, "utf-32-le")


@cache
def scalar(text: str) -> pa.Scalar:
    return strings([text])[0]


def repeated(text: str, count: int) -> Strings:
    encoded = text.encode()
    return from_buffers(encoded * count, np.arange(count + 1) * len(encoded))


def to_arrow(values: NDArray[Any]) -> pa.Array:
    """Numbers or booleans."""
    if values.dtype == bool:
        data = np.packbits(values, bitorder="little")
    else:
        data = np.ascontiguousarray(values)
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [NO_NULLS, pa.py_buffer(data)])


def to_numpy(values: pa.Array) -> NDArray[Any]:
    """A read-only view of numbers or booleans without nulls."""
    if values.type == pa.bool_():
        return to_numpy(values.cast(pa.uint8())).view(bool)
    return np.from_dlpack(values)


def table(**columns: Any) -> pa.Table:
    """From Arrow or NumPy arrays."""
    values = [
        to_arrow(column) if isinstance(column, np.ndarray) else column
        for column in columns.values()
    ]
    return pa.Table.from_arrays(values, list(columns))


def concat(parts: Iterable[Strings]) -> Strings:
    parts = list(parts)
    if not parts:
        return strings([])
    return parts[0] if len(parts) == 1 else pa.concat_arrays(parts)


def pick(values: pa.Array, which: NDArray[Any]) -> pa.Array:
    """`values[which]`, for a mask or for positions."""
    if which.dtype == bool:
        return values.filter(to_arrow(which))
    return values.take(to_arrow(which))


def replace(values: Strings, positions: Integers, others: Strings) -> Strings:
    """A copy in which `values[positions] = others`."""
    if not len(positions):
        return values
    order = np.arange(len(values))
    order[positions] = len(values) + np.arange(len(positions))
    return pick(concat([values, others]), order)


def patch(
    values: Strings, mask: Bools, function: Callable[[str], str], source: Strings = None
) -> Strings:
    """Where the mask is set, put what a Python function makes of the values, or of `source`."""
    at = np.flatnonzero(mask)
    originals = pick(values if source is None else source, at)
    return replace(values, at, strings(map(function, originals.to_pylist())))


def spans(data: Any, starts: Integers, ends: Integers) -> Strings:
    """`data[start:end]` for ascending spans that do not overlap."""
    if not len(starts):
        return strings([])
    # Spans and the gaps between them alternate, so every second string is wanted.
    edges = np.empty(2 * len(starts), np.int64)
    edges[0::2] = starts
    edges[1::2] = ends
    return pick(from_buffers(data, edges), np.arange(0, len(edges), 2))


def sizes(values: Strings) -> I64:
    """Each string's length in bytes."""
    return np.diff(buffers(values)[1])


def filled(values: Strings) -> Bools:
    return sizes(values) > 0


def equal(values: Strings, others: Strings | str) -> Bools:
    return to_numpy(pc.equal(values, _operand(others)))


def matches(values: Strings, pattern: str) -> Bools:
    """Where an RE2 pattern is found."""
    return to_numpy(pc.match_substring_regex(values, pattern))


def holds_byte(values: Strings, wanted: bytes) -> Bools:
    """Which strings hold one of these bytes. Much faster than `matches` where few do."""
    data, offsets = buffers(values)
    hits = data == wanted[0]
    for byte in wanted[1:]:
        hits |= data == byte
    return holding(offsets, hits)


def holding(offsets: I64, hits: Bools) -> Bools:
    """Which strings hold one of the marked bytes."""
    found = np.zeros(len(offsets) - 1, bool)
    found[np.searchsorted(offsets, np.flatnonzero(hits), "right") - 1] = True
    return found


def among(values: Strings, others: Strings) -> Bools:
    if not len(others):
        return np.zeros(len(values), bool)
    return to_numpy(pc.is_in(values, value_set=others))


def index_in(values: Strings, others: Strings) -> I64:
    """Each value's first position among the others, or -1."""
    missing = to_arrow(np.array([-1], np.int32))[0]
    positions = pc.index_in(values, value_set=others)
    return to_numpy(pc.coalesce(positions, missing)).astype(np.int64)


def first_positions(values: Strings) -> I64:
    """For each value, the position of the first that equals it."""
    groups = to_numpy(values.dictionary_encode().indices)
    # Groups are numbered in order of first sight, so a new one raises the running maximum.
    is_new = np.diff(np.maximum.accumulate(groups), prepend=-1) > 0
    return np.flatnonzero(is_new)[groups]


def sort_order(values: Strings) -> I64:
    """The stable order by code point, which is the order of UTF-8 bytes."""
    return to_numpy(pc.sort_indices(values)).astype(np.int64)


def choose(mask: Bools, chosen: Strings | str, others: Strings | str) -> Strings:
    """`np.where` for strings."""
    return pc.if_else(to_arrow(mask), _operand(chosen), _operand(others))


def join(parts: Iterable[Strings | str], separator: str = "") -> Strings:
    """Join columns, and constant texts, row by row."""
    return pc.binary_join_element_wise(*map(_operand, parts), scalar(separator))


def _operand(value: Strings | str) -> Strings | pa.Scalar:
    return scalar(value) if isinstance(value, str) else value


def slices(values: Strings, size: int) -> Iterator[Strings]:
    """Consecutive parts of about `size` bytes. A longer string is not cut."""
    offsets = buffers(values)[1]
    weights = offsets + np.arange(len(offsets))  # so that a run of blanks has a size too
    cuts = np.searchsorted(weights, np.arange(0, weights[-1], size))
    for start, end in pairwise(sorted({*cuts.tolist(), len(values)})):
        yield values.slice(start, end - start)
