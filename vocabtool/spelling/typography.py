"""Print is not typing: the plain spelling of what a typesetter wrote."""

import unicodedata

from vocabtool.native import arrays
from vocabtool.native.arrays import Strings

SMALL_E_ABOVE = "\u0364"  # the umlaut of old German print
PLAIN_SPELLINGS = {
    **dict.fromkeys("‘’ʼ", "'"),
    **dict.fromkeys("\u2010\u2011", "-"),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆſ"},
    SMALL_E_ABOVE: "\u0308",
}
_TABLE = str.maketrans(PLAIN_SPELLINGS)


def plain(word: str) -> str:
    return unicodedata.normalize("NFC", word.translate(_TABLE))


def plain_spellings(words: Strings) -> Strings:
    """`plain` of each."""
    return arrays.patch(words, arrays.matches(words, f"[{''.join(PLAIN_SPELLINGS)}]"), plain)
