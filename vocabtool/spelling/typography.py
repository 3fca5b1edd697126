"""Print is not typing: the plain spelling of what a typesetter wrote."""

import re
import unicodedata

from vocabtool.native import arrays
from vocabtool.native.arrays import Strings

HYPHENS = "\u2010\u2011\u2e17"  # the hyphen, the non-breaking one, and Fraktur's double one
SMALL_E_ABOVE = "\u0364"  # the umlaut of old German print
DIAERESIS = "\u0308"
PLAIN_SPELLINGS = {
    **dict.fromkeys("‘’ʼ", "'"),
    **dict.fromkeys(HYPHENS, "-"),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆĲĳ"},
    "ſ": "s",
    "ꝛ": "r",
    SMALL_E_ABOVE: DIAERESIS,
    **dict.fromkeys("\ufe0e\ufe0f", ""),  # they ask for a sign as text, or as an emoji
}
_TABLE = str.maketrans(PLAIN_SPELLINGS)
_LEAST_FIRST_BYTE = min(PLAIN_SPELLINGS).encode()[0]
# OCR may read one mark twice, as the dots and as the small e.
_UMLAUT = re.compile(f"{DIAERESIS}*{SMALL_E_ABOVE}[{DIAERESIS}{SMALL_E_ABOVE}]*")


def plain(word: str) -> str:
    """The word as it would be typed, in NFC. Its capitals stay."""
    letters_and_marks = _UMLAUT.sub(SMALL_E_ABOVE, unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", letters_and_marks.translate(_TABLE))


def plain_spellings(words: Strings) -> Strings:
    """`plain` of each word in NFC. If all are plain already, it is the very same array."""
    data, _ = arrays.buffers(words)
    if data.max(initial=0) < _LEAST_FIRST_BYTE:  # as in most English and German
        return words
    return arrays.patch(words, arrays.matches(words, f"[{''.join(PLAIN_SPELLINGS)}]"), plain)
