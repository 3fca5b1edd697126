"""Words as the spelling kernels take them, and tables of letters."""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, U8, Strings

LONGEST = 200  # characters of a word that are compared
ALPHABETS = 0x1000  # the tables cover the code points below this
LOOK_ALIKES = {"i": "l1jł", "o": "0ø", "s": "5"}


class Words(NamedTuple):
    """Word i is `codes[borders[i]:borders[i + 1]]`: in lower case, and at most LONGEST."""

    codes: I32  # [letters], as code points
    borders: I64  # [words + 1]
    capitals: U8  # [words]; how many of its first letters were written as capitals

    @classmethod
    def of(cls, keys: Strings, capitals: U8) -> "Words":
        if len(keys) and arrays.sizes(keys).max() > LONGEST:
            keys = pc.utf8_slice_codeunits(keys, 0, LONGEST)
        codes = arrays.code_points(arrays.as_str(keys)).view(np.int32)
        borders = arrays.offsets_of(arrays.to_numpy(pc.utf8_length(keys)))
        return cls(codes, borders, capitals)

    def lengths(self) -> I64:
        return np.diff(self.borders)

    def part(self, start: int, end: int) -> "Words":
        borders = self.borders[start : end + 1]
        codes = self.codes[borders[0] : borders[-1]]
        return Words(codes, borders - borders[0], self.capitals[start:end])


def first_capitals(words: Strings) -> U8:
    """1 for each word that starts with a capital."""
    first_letters = pc.utf8_slice_codeunits(words, 0, 1)
    return arrays.to_numpy(pc.utf8_is_upper(first_letters)).view(np.uint8)


def capitals_of(words: Strings) -> U8:
    """0, 1, or LONGEST for a word in capitals, of which OCR may have made some small."""
    is_in_capitals = arrays.matches(words, r"\p{Lu}.*\p{Lu}.*\p{Lu}")
    return np.where(is_in_capitals, LONGEST, first_capitals(words)).astype(np.uint8)


def commonest_letters(codes: I32, most: int) -> I64:
    """Code points below ALPHABETS."""
    counts = np.bincount(codes[codes < ALPHABETS], minlength=1)
    commonest = np.argsort(-counts, kind="stable")[:most]
    return commonest[counts[commonest] > 0]


@cache
def without_accents() -> I32:
    """The bare letter of each code point below ALPHABETS."""
    decomposed = [unicodedata.normalize("NFD", chr(code)) for code in range(ALPHABETS)]
    return np.array([ord(parts[0]) for parts in decomposed], np.int32)


@cache
def folded() -> I32:
    """As `without_accents`, with one letter for all that OCR mixes up."""
    fold = without_accents().copy()
    for letter, others in LOOK_ALIKES.items():
        fold[np.isin(fold, arrays.code_points(others))] = ord(letter)
    return fold
