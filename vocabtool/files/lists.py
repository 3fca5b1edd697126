r"""Lists in text cells: items joined by `|`, with `\` before a `|` or `\` within an item."""

import ast
import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.native import arrays
from vocabtool.native.arrays import I64, Strings

PYTHON_LIST = r"""^\[(['"].*['"])?\]$"""  # as pandas writes a list into a CSV: ['wel', 'ell']
_PYTHON_LIST_WITHOUT_ESCAPES = r"""^\[('[^'|\\]+'(, '[^'|\\]+')*)?\]$"""
_ITEM = re.compile(r"(?:\\.|[^|])+", re.DOTALL)


def split_cell(cell: str) -> list[str]:
    if "\\" not in cell:  # the short way, for a listing of many cells
        return [item for item in cell.split("|") if item]
    return [re.sub(r"\\([|\\])", r"\1", item) for item in _ITEM.findall(cell)]


def join_cell(items: Iterable[str]) -> str:
    return "|".join(item.replace("\\", "\\\\").replace("|", "\\|") for item in items)


def append_cell(cell: str, more: str) -> str:
    """One cell with the items of both. It starts with the first one's text."""
    if not cell or not more:
        return cell or more
    final_backslashes = len(cell) - len(cell.rstrip("\\"))
    if final_backslashes % 2:  # the last would escape the separator
        cell += "\\"
    return f"{cell}|{more}"


def joined(lists: pa.Array) -> Strings:
    """`join_cell` of each list."""
    items = lists.flatten().cast(arrays.TEXT)
    if items.null_count:
        items = items.fill_null("")
    if arrays.holds_byte(items, b"|\\").any():
        items = pc.replace_substring(items, "\\", "\\\\")
        items = pc.replace_substring(items, "|", "\\|")
    lengths = pc.list_value_length(lists)
    if lengths.null_count:
        lengths = lengths.fill_null(0)
    offsets = arrays.offsets_of(arrays.to_numpy(lengths))
    return pc.binary_join(as_lists(items, offsets), arrays.scalar("|"))


def split(cells: Strings) -> tuple[Strings, I64]:
    """`split_cell` of each: all items in order, and the row of each."""
    has_escapes = arrays.holds_byte(cells, b"\\")
    simple = np.flatnonzero(arrays.filled(cells) & ~has_escapes)
    lists = pc.split_pattern(arrays.pick(cells, simple), "|")
    items = lists.flatten()
    rows = np.repeat(simple, arrays.to_numpy(pc.list_value_length(lists)))
    if has_escapes.any():
        escaped = [split_cell(cell) for cell in arrays.pick(cells, has_escapes).to_pylist()]
        items = arrays.concat([items, arrays.strings(item for one in escaped for item in one)])
        rows = np.append(rows, np.repeat(np.flatnonzero(has_escapes), [*map(len, escaped)]))
        order = np.argsort(rows, kind="stable")
        items = arrays.pick(items, order)
        rows = rows[order]
    filled = arrays.filled(items)
    if filled.all():
        return items, rows
    return arrays.pick(items, filled), rows[filled]


def as_lists(items: Strings, offsets: I64) -> pa.LargeListArray:
    """List i is `items[offsets[i]:offsets[i + 1]]`."""
    return pa.LargeListArray.from_arrays(arrays.to_arrow(offsets), items)


def real_lists(cells: Strings) -> pa.LargeListArray:
    items, rows = split(cells)
    return as_lists(items, arrays.offsets_of(np.bincount(rows, minlength=len(cells))))


def python_lists(lists: pa.Array) -> list[list[object]]:
    """`to_pylist`, but equal items share one object, which matters for millions of tri-grams."""
    items = lists.flatten()
    if items.type != arrays.TEXT or lists.null_count or items.null_count:
        return lists.to_pylist()
    encoded = items.dictionary_encode()
    distinct = np.array(encoded.dictionary.to_pylist(), object)
    shared = distinct[arrays.to_numpy(encoded.indices)].tolist()
    borders = arrays.offsets_of(arrays.to_numpy(pc.list_value_length(lists))).tolist()
    return [shared[start:end] for start, end in pairwise(borders)]


def from_python_syntax(cells: Strings) -> Strings:
    """Cells such as ['wel', 'ell'] in our syntax. Others stay as they are."""
    if not arrays.holds_byte(cells, b"[").any():
        return cells
    is_simple = arrays.matches(cells, _PYTHON_LIST_WITHOUT_ESCAPES)
    inner = pc.utf8_slice_codeunits(cells, 2, -2)
    converted = arrays.choose(is_simple, pc.replace_substring(inner, "', '", "|"), cells)
    needs_parsing = ~is_simple & arrays.matches(cells, PYTHON_LIST)
    return arrays.patch(converted, needs_parsing, _parsed)


def _parsed(cell: str) -> str:
    try:
        return join_cell(map(str, ast.literal_eval(cell)))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return cell


def to_python_syntax(cells: Strings) -> Strings:
    return arrays.strings(repr(split_cell(cell)) for cell in cells.to_pylist())
