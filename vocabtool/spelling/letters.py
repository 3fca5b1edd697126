"""Words as the spelling kernels take them, and tables of letters."""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, U8, Strings

LONGEST = 200  # characters of a word that are compared
LATIN = 0x250  # the tables cover the code points below this
LOOK_ALIKES = {"i": "l1jł", "o": "0ø", "s": "5"}


class Words(NamedTuple):
    """Word i is `codes[borders[i]:borders[i + 1]]`: in lower case, and at most LONGEST."""

    codes: I32  # [letters], as code points
    borders: I64  # [words + 1]
    capitals: U8  # [words]; whether it was written with a capital first

    @classmethod
    def of(cls, keys: Strings, capitals: U8) -> "Words":
        if len(keys) and arrays.sizes(keys).max() > LONGEST:
            keys = pc.utf8_slice_codeunits(keys, 0, LONGEST)
        codes = arrays.code_points(arrays.as_str(keys)).view(np.int32)
        borders = arrays.offsets_of(arrays.to_numpy(pc.utf8_length(keys)))
        return cls(codes, borders, capitals)


def capitals_of(words: Strings) -> U8:
    first_letters = pc.utf8_slice_codeunits(words, 0, 1)
    return arrays.to_numpy(pc.utf8_is_upper(first_letters)).view(np.uint8)


@cache
def without_accents() -> I32:
    """The bare letter of each code point below LATIN."""
    decomposed = [unicodedata.normalize("NFD", chr(code)) for code in range(LATIN)]
    return np.array([ord(parts[0]) for parts in decomposed], np.int32)


@cache
def folded() -> I32:
    """As `without_accents`, with one letter for all that OCR mixes up."""
    fold = without_accents().copy()
    for letter, others in LOOK_ALIKES.items():
        fold[np.isin(fold, arrays.code_points(others))] = ord(letter)
    return fold
