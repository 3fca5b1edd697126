"""Lists in text cells: items joined by `|`, with `\\` before a `|` or `\\` that belongs to an item."""

import ast
import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings

_ITEM = re.compile(r"(?:\\.|[^|])+", re.DOTALL)


def split_cell(cell: str) -> list[str]:
    return [re.sub(r"\\([|\\])", r"\1", item) for item in _ITEM.findall(cell)]


def join_cell(items: Iterable[str]) -> str:
    return "|".join(item.replace("\\", "\\\\").replace("|", "\\|") for item in items)


def as_lists(items: Strings, offsets: I64) -> pa.LargeListArray:
    return pa.LargeListArray.from_arrays(arrays.to_arrow(offsets), items)


def joined(lists: pa.Array) -> Strings:
    """`join_cell` of each list."""
    items = lists.flatten().cast(arrays.TEXT)
    if items.null_count:
        items = items.fill_null("")
    if arrays.holds_byte(items, b"|\\").any():
        items = pc.replace_substring(pc.replace_substring(items, "\\", "\\\\"), "|", "\\|")
    lengths = pc.list_value_length(lists)
    offsets = arrays.offsets_of(
        arrays.to_numpy(lengths.fill_null(0) if lengths.null_count else lengths)
    )
    return pc.binary_join(as_lists(items, offsets), arrays.scalar("|"))


def split(cells: Strings) -> tuple[Strings, I64]:
    """`split_cell` of each: all items, and the row of each, in order."""
    has_escapes = arrays.holds_byte(cells, b"\\")
    simple = np.flatnonzero(arrays.filled(cells) & ~has_escapes)
    lists = pc.split_pattern(arrays.pick(cells, simple), "|")
    items, rows = lists.flatten(), np.repeat(simple, arrays.to_numpy(pc.list_value_length(lists)))
    if has_escapes.any():
        others = [
            (row, item)
            for row in np.flatnonzero(has_escapes).tolist()
            for item in split_cell(cells[row].as_py())
        ]
        items = arrays.concat([items, arrays.strings(item for _, item in others)])
        rows = np.concatenate([rows, [row for row, _ in others]]).astype(np.int64)
        order = np.argsort(rows, kind="stable")
        items, rows = arrays.pick(items, order), rows[order]
    filled = arrays.filled(items)
    return (items, rows) if filled.all() else (arrays.pick(items, filled), rows[filled])


def real_lists(cells: Strings) -> pa.LargeListArray:
    items, rows = split(cells)
    return as_lists(items, arrays.offsets_of(np.bincount(rows, minlength=len(cells))))


def python_lists(lists: pa.Array) -> list[list[object]]:
    """Equal items share one object, which matters for millions of tri-grams."""
    if (
        not pa.types.is_large_string(lists.type.value_type)
        or lists.null_count
        or lists.flatten().null_count
    ):
        return lists.to_pylist()
    encoded = lists.flatten().dictionary_encode()
    items = np.array(encoded.dictionary.to_pylist(), object)[
        arrays.to_numpy(encoded.indices)
    ].tolist()
    borders = arrays.offsets_of(arrays.to_numpy(pc.list_value_length(lists))).tolist()
    return [items[start:end] for start, end in pairwise(borders)]


PYTHON_LIST = r"""^\[(['"].*['"])?\]$"""


def from_python_syntax(cells: Strings) -> Strings:
    """Cells such as ['wel', 'ell'], which pandas writes, in our syntax. Others stay as they are."""
    if not arrays.holds_byte(cells, b"[").any():
        return cells
    simple = arrays.matches(cells, r"""^\[('[^'|\\]+'(, '[^'|\\]+')*)?\]$""")
    converted = arrays.choose(
        simple, pc.replace_substring(pc.utf8_slice_codeunits(cells, 2, -2), "', '", "|"), cells
    )
    return arrays.patch(converted, ~simple & arrays.matches(cells, PYTHON_LIST), _from_python)


def _from_python(cell: str) -> str:
    try:
        return join_cell(map(str, ast.literal_eval(cell)))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return cell


def to_python_syntax(cells: Strings) -> Strings:
    return arrays.strings(repr(split_cell(cell)) for cell in cells.to_pylist())
