"""Words that a wrong encoding has damaged."""

from collections.abc import Iterator

import numpy as np

from vocabtool.errors import quoted
from vocabtool.native import arrays
from vocabtool.native.arrays import Strings

MOST_WORD_LENGTH = 1_000
CHARACTERS = {
    r"\x{fffd}": "a replacement character: a letter was lost in an earlier conversion",
    r"[\x00-\x1f\x7f-\x9f\x{fffe}\x{ffff}]": "a control character",
    "[ÃÂ][¡-¿€‚ƒ„†‡ˆ‰Š‹ŒŽ˜š›œžŸ–]|â€": "the marks of UTF-8 that was read in another encoding",
}


def damaged_characters(words: Strings) -> Iterator[tuple[int, str]]:
    """The position of each damaged word, and a message. The words must be cleaned."""
    suspects = np.flatnonzero(arrays.matches(words, "|".join(CHARACTERS)))
    if not len(suspects):
        return
    suspect_words = arrays.pick(words, suspects)
    for pattern, what in CHARACTERS.items():
        for row in suspects[arrays.matches(suspect_words, pattern)].tolist():
            yield row, f"{quoted(words[row].as_py())} holds {what}. Type it again."
