"""What makes two spellings the same word: `clean` and `key`, for one word and for a column."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pyarrow.compute as pc

from vocabtool.errors import VocabtoolError, quoted
from vocabtool.native.arrays import (
    I64,
    Bools,
    Strings,
    buffers,
    holding,
    matches,
    patch,
    pick,
    strings,
)
from vocabtool.native.threads import in_parts
from vocabtool.native.utf8 import require_utf8

INVISIBLE = "\u00ad\u200b\u2060\ufeff"  # soft hyphen, zero-width space, word joiner, BOM
_invisible = re.compile(f"[{INVISIBLE}]")

# Characters that cleaning leaves alone in any company, and that Arrow lower-cases as Python does.
# A string with any other takes the definition itself. The tests try every code point.
PLAIN = (
    "!-~\u00a1-\u00ac\u00ae-\u012f\u0131-\u024f\u1e00-\u1eff"  # Latin, without İ
    "\u0388-\u03a1\u03a4-\u03ce"  # Greek, without Σ
    "\u0400-\u0482\u048a-\u052f"  # Cyrillic
    "\u05d0-\u05ea\u0621-\u064a"  # Hebrew and Arabic
    "\u2010-\u2027"  # dashes and quotation marks
    "\u3041-\u3096\u30a1-\u30ff\u4e00-\u9fff\uac00-\ud7a3"  # kana, Han and Hangul
)
_NOT_PLAIN = f"[^ {PLAIN}]|^ | $|  "  # another character, or a space that cleaning removes


def clean(word: str) -> str:
    """The word without invisible characters, with single spaces, trimmed and in NFC."""
    return unicodedata.normalize("NFC", " ".join(_invisible.sub("", word).split()))


def key(word: str) -> str:
    """What identifies a word. Not `casefold`, which would make Maße and Masse one word."""
    return unicodedata.normalize("NFC", clean(word).lower())


def tidy(cell: str) -> str:
    """A cell that is not a word: trimmed, in NFC and with LF. Its inner white space stays."""
    return unicodedata.normalize("NFC", cell.replace("\r\n", "\n").replace("\r", "\n").strip())


def tidied(cells: Strings) -> Strings:
    """`tidy` of each."""
    return in_parts(partial(_vectorised, tidy, lambda plain: plain), cells)


def cleaned(words: Strings) -> Strings:
    """`clean` of each."""
    return in_parts(partial(_vectorised, clean, lambda plain: plain), words)


def keys(words: Strings) -> Strings:
    """`key` of each."""
    return in_parts(partial(_vectorised, key, pc.utf8_lower), words)


def lowered(words: Strings) -> Strings:
    """`str.lower` of each."""
    return in_parts(partial(_vectorised, str.lower, pc.utf8_lower), words)


def _vectorised(
    definition: Callable[[str], str], for_plain: Callable[[Strings], Strings], words: Strings
) -> Strings:
    """`for_plain` does it for all words at once, and the definition mends those not plain."""
    return patch(for_plain(words), _are_not_plain(words), definition, source=words)


def _are_not_plain(words: Strings) -> Bools:
    """Most Latin words are plain by their bytes alone, which is much faster to see."""
    data, offsets = buffers(words)
    doubtful = (data <= ord(" ")) | (data == 0x7F)  # spaces and control characters
    doubtful |= data == 0xC2  # starts U+0080 to U+00BF, with the no-break space and soft hyphen
    doubtful |= data >= 0xC9  # starts all from U+0240
    doubtful[:-1] |= (data[:-1] == 0xC4) & (data[1:] == 0xB0)  # İ
    if np.count_nonzero(doubtful) > len(words):  # another script, so the bytes do not help
        return matches(words, _NOT_PLAIN)
    found = holding(offsets, doubtful)
    found[found] = matches(pick(words, found), _NOT_PLAIN)
    return found


def is_turkish(language: str | None) -> bool:
    """By its code or English name, also with a region as in tr_TR."""
    return re.split("[-_]", (language or "").lower())[0] in ("tr", "tur", "turkish")


def with_turkish_i(words: Strings) -> Strings:
    """İ as i, and I as ı. `key` makes an i with a second dot of İ, so that becomes i too."""
    for written, small in [("İ", "i"), ("I\u0307", "i"), ("i\u0307", "i"), ("I", "ı")]:
        words = pc.replace_substring(words, written, small)
    return words


def stemmer(language: str) -> Callable[[Strings], Strings]:
    """The Snowball stemmer for keys in a language, given by its code or English name."""
    import Stemmer

    try:
        stem_words = Stemmer.Stemmer(language, 0).stemWords  # no cache: each key comes once
    except (KeyError, UnicodeError):
        known = ", ".join(Stemmer.algorithms())
        raise VocabtoolError(
            f"No stemmer for {quoted(language)}. Give a code such as de, or one of: {known}."
        ) from None
    return lambda words: strings(stem_words(words.to_pylist()))


def _no_rows() -> I64:
    return np.empty(0, np.int64)


@dataclass(frozen=True)
class Terms:
    """What the engines need of a vocabulary. Its text is valid UTF-8, as their kernels assume.

    Positions are rows of `words`. Of two rows with one key, the first counts.
    """

    words: Strings
    keys: Strings  # in a case-sensitive vocabulary, the cleaned words
    keep: I64 = field(default_factory=_no_rows)
    drop: I64 = field(default_factory=_no_rows)
    forms: Strings = field(default_factory=partial(strings, []))  # as keys
    form_of: I64 = field(default_factory=_no_rows)  # the entry that each form counts as
    misreadings: Strings = field(default_factory=partial(strings, []))  # as keys
    misread: I64 = field(default_factory=_no_rows)  # the entry that each misreading stands for
    case_sensitive: bool = False
    language: str | None = None
    compounds: bool = False  # whether words made of entries count as known, unless a call says
    rejected: Strings = field(default_factory=partial(strings, []))  # as keys

    def __post_init__(self) -> None:
        require_utf8(self.words, _entry_name)
        require_utf8(self.keys, _entry_name)
        require_utf8(self.forms, lambda at: f"A form of entry {self.form_of[at] + 1:,}")
        require_utf8(self.misreadings, lambda at: f"A misreading of entry {self.misread[at] + 1:,}")

    @classmethod
    def of(cls, words: Strings) -> "Terms":
        require_utf8(words, _entry_name)  # before their keys are made
        return cls(words, keys(words))


def _entry_name(row: int) -> str:
    return f"Entry {row + 1:,} of the vocabulary"


def match_keys(words: Strings, case_sensitive: bool) -> Strings:
    """What a vocabulary compares its words by."""
    return cleaned(words) if case_sensitive else keys(words)
