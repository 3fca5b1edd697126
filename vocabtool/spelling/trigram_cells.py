"""The cells of the column `trigrams`, for many keys at once."""

import numpy as np
import pyarrow.compute as pc

from vocabtool.files import lists
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings
from vocabtool.native.threads import in_parts

END, BAR = ord("\n"), ord("|")  # a key holds no line end, so one can mark where each ends
PART_BYTES = 1 << 17  # so that the scratch arrays fit the processor's cache


def trigrams(key: str) -> str:
    """As a list cell: wel|ell|lle for welle."""
    return lists.join_cell(key[at : at + 3] for at in range(len(key) - 2))


def all_trigrams(keys: Strings) -> Strings:
    """`trigrams` of each."""
    return in_parts(_of_part, keys, PART_BYTES)


def _of_part(keys: Strings) -> Strings:
    # Slide a window of four letters over all keys: a tri-gram, and the place for what follows it.
    letters = arrays.code_points(arrays.as_str(arrays.join([keys, "\n"])) + "\n\n\n\n")
    is_end = letters == END
    is_within_a_key = ~(is_end[:-3] | is_end[1:-2] | is_end[2:-1])
    windows = np.lib.stride_tricks.sliding_window_view(letters, 4)[np.flatnonzero(is_within_a_key)]
    windows[:, 3] = np.where(windows[:, 3] == END, END, BAR)

    # That gives a line for each key of three letters or more. The others get a blank.
    data = np.frombuffer(arrays.from_code_points(windows).encode(), np.uint8)
    ends = np.flatnonzero(data == END)
    lines = arrays.spans(data, np.r_[0, ends + 1][:-1], ends)
    has_line = arrays.to_numpy(pc.utf8_length(keys)) >= 3
    blank_and_lines = arrays.concat([arrays.strings([""]), lines])
    cells = arrays.pick(blank_and_lines, np.where(has_line, np.cumsum(has_line), 0))

    needs_escapes = arrays.holds_byte(keys, b"|\\")
    return arrays.patch(cells, needs_escapes, trigrams, keys)
