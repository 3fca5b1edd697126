"""An old backup as a patch: what it takes to rebuild it from the file that followed it.

A patch is an Arrow file of pieces. Each is `size` bytes from `start` in the later file, or, where
`start` is OWN, its own `text`.
"""

from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.native.arrays import I64, index_in

OWN = -1  # as `index_in` answers for a line that is not found
WINDOW = 4096  # lines, few enough for a hash table that stays in the cache


def write_patch(file: IO[bytes], earlier: bytes, later: bytes) -> None:
    lines, offsets = _lines(earlier)
    later_lines, later_offsets = _lines(later)
    found = _find(lines, later_lines)
    is_own = found == OWN
    # A line joins the piece before it if both are its own, or if they are neighbours later too.
    joins = np.zeros(len(lines), bool)
    joins[1:] = np.where(is_own[:-1], is_own[1:], found[1:] == found[:-1] + 1)
    firsts = np.flatnonzero(~joins)
    bounds = np.append(offsets[firsts], len(earlier))
    pieces = pa.table(
        {
            "start": np.where(is_own[firsts], OWN, later_offsets[found[firsts]]),
            "size": np.diff(bounds),
            "text": pc.if_else(is_own[firsts], _cut(earlier, bounds), b""),
        }
    )
    options = pa.ipc.IpcWriteOptions(compression="zstd")
    with pa.ipc.new_file(file, pieces.schema, options=options) as writer:
        writer.write_table(pieces)


def patched(patch: bytes, later: bytes) -> bytes:
    """The earlier file."""
    pieces = pa.ipc.open_file(patch).read_all()
    pieces.validate(full=True)
    columns = (pieces[name].to_pylist() for name in ("start", "size", "text"))
    return b"".join(
        text if start == OWN else later[start : start + size]
        for start, size, text in zip(*columns, strict=True)
    )


def _find(lines: pa.Array, later_lines: pa.Array) -> I64:
    """Each line's position among the later ones, or OWN. Most follow soon after the last found."""
    found = np.empty(len(lines), np.int64)
    next_later = 0
    for start in range(0, len(lines), WINDOW):
        nearby = later_lines.slice(next_later, 2 * WINDOW)
        within = index_in(lines.slice(start, WINDOW), nearby)
        found[start : start + WINDOW] = np.where(within == OWN, OWN, next_later + within)
        next_later += int(within.max()) + 1

    missing = np.flatnonzero(found == OWN)
    if len(missing):
        is_spare = np.ones(len(later_lines), bool)
        is_spare[found[found != OWN]] = False
        spare = np.flatnonzero(is_spare)
        within = index_in(lines.take(missing), later_lines.take(spare))
        found[missing[within != OWN]] = spare[within[within != OWN]]
    return found


def _lines(content: bytes) -> tuple[pa.Array, I64]:
    """With their line ends; and where each starts."""
    ends = np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n")) + 1
    offsets = np.concatenate([[0], ends, [len(content)]], dtype=np.int64)
    return _cut(content, offsets), offsets


def _cut(content: bytes, offsets: I64) -> pa.Array:
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(content)]
    return pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers)
