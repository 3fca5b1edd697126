"""Arrow calls its strings UTF-8, but takes a Parquet file's or a buffer's word for it.

A kernel that decodes a broken character reads outside its arrays, so text is checked first.
"""

from collections.abc import Callable

import pyarrow as pa

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.native.arrays import Strings

SHOWN_BYTES = 15  # on each side of the first bad one


def require_utf8(values: Strings, place: Callable[[int], str]) -> None:
    """Refuse the first string that is not valid. `place` names it, given its position."""
    try:
        values.validate(full=True)
    except pa.ArrowInvalid:
        for position, value in enumerate(values.view(pa.large_binary())):
            try:
                value.as_py().decode()
            except UnicodeDecodeError as error:
                raise VocabtoolError(
                    f"{place(position)} is not valid UTF-8: {quoted(_surroundings(error))}. "
                    "Read its source with the right encoding, and save it again."
                ) from None
        raise


def _surroundings(error: UnicodeDecodeError) -> str:
    start = max(error.start - SHOWN_BYTES, 0)
    return error.object[start : error.end + SHOWN_BYTES].decode(errors="backslashreplace")
