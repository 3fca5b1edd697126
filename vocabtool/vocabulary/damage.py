"""Words that a spreadsheet or a wrong encoding has damaged, and what to tell the editor."""

from collections.abc import Iterator

import numpy as np

from vocabtool.base import arrays
from vocabtool.base.arrays import U8, Strings
from vocabtool.base.errors import quoted
from vocabtool.files.sheets import Kind

MOST_WORD_LENGTH, MOST_CELL_LENGTH = 1_000, 1_000_000

RETYPE = "Format the cell as text and type it again."
UNSAVED = "a formula with no saved result. Open the file in a spreadsheet, recalculate and save it."
CONVERTED = {
    Kind.DATE: f"a date or time ({{}}). {RETYPE}",
    Kind.BOOLEAN: f"a truth value ({{}}). {RETYPE}",
    Kind.FRACTION: f"a number with a fraction ({{}}). {RETYPE}",
    Kind.LONG_NUMBER: f"a number of over 15 digits ({{}}), which a spreadsheet rounds. {RETYPE}",
    Kind.ERROR: f"an error ({{}}). {RETYPE}",
    Kind.UNSAVED_FORMULA: UNSAVED,
}
CHARACTERS = {
    r"\x{fffd}": "a replacement character: a letter was lost in an earlier conversion",
    r"[\x00-\x1f\x7f-\x9f\x{fffe}\x{ffff}]": "a control character",
    "[ÃÂ][¡-¿€‚ƒ„†‡ˆ‰Š‹ŒŽ˜š›œžŸ–]|â€": "the marks of UTF-8 that was read in another encoding",
}


def converted_words(words: Strings, kinds: U8 | None) -> Iterator[tuple[int, str]]:
    if kinds is not None:
        for row in np.flatnonzero(kinds > Kind.WHOLE_NUMBER).tolist():
            yield row, "the word is " + CONVERTED[kinds[row]].format(words[row].as_py())


def damaged_characters(words: Strings) -> Iterator[tuple[int, str]]:
    """Of cleaned words."""
    suspects = np.flatnonzero(arrays.matches(words, "|".join(CHARACTERS)))
    for pattern, what in CHARACTERS.items() if len(suspects) else ():
        for row in suspects[arrays.matches(arrays.pick(words, suspects), pattern)].tolist():
            yield row, f"{quoted(words[row].as_py())} holds {what}. Type it again."


def too_long(cells: Strings, limit: int) -> list[int]:
    return [row for row in np.flatnonzero(arrays.sizes(cells) > limit).tolist() if len(cells[row].as_py()) > limit]
