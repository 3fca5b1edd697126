"""What it costs to read some letters as others: minus the logarithm of how often OCR does.

`misreading_costs.tsv` has the common cases. `benchmarks/fit_costs.py` learns it from Tesseract's output.
"""

import unicodedata
from functools import cache
from pathlib import Path

import numpy as np

from vocabtool.native.arrays import I32
from vocabtool.spelling.kernels import FOLDED, NEVER, SYMBOLS

UNIT = 100  # to a nat
LETTERS = "abcdefghijklmnopqrstuvwxyzäöüßé0123456789"
CHANGED, LOST, ADDED = 9.0, 7.0, 8.5  # for what the table does not list
CASE_COST = 2 * UNIT  # for a first letter in the other case
LOOK_ALIKES = {"i": "l1jł", "o": "0ø", "s": "5"}  # one letter each, to the index
TABLE = Path(__file__).with_name("misreading_costs.tsv")


@cache
def _without_accents() -> I32:
    return np.array(
        [ord(unicodedata.normalize("NFD", chr(code))[0]) for code in range(FOLDED)], np.int32
    )


@cache
def folded() -> I32:
    fold = _without_accents().copy()
    for letter, others in LOOK_ALIKES.items():
        fold[np.isin(fold, [*map(ord, others)])] = ord(letter)
    return fold


@cache
def costs() -> tuple[I32, I32, I32, I32, I32]:
    """The tables that `suggest_kernels.distance` takes."""
    symbols = np.zeros(FOLDED, np.int32)
    symbols[[*map(ord, LETTERS)]] = np.arange(len(LETTERS)) + 1
    single = np.full((SYMBOLS, SYMBOLS), CHANGED * UNIT, np.int32)
    single[:, -1], single[-1, :] = LOST * UNIT, ADDED * UNIT
    merges, splits = (np.full((SYMBOLS,) * 3, NEVER, np.int32) for _ in range(2))
    for line in TABLE.read_text(encoding="utf-8").splitlines()[1:]:
        meant, seen, cost = line.split("\t")
        place = [
            number
            for text in (meant, seen)
            for number in [LETTERS.index(letter) + 1 for letter in text] or [-1]
        ]
        (merges if len(meant) == 2 else splits if len(seen) == 2 else single)[tuple(place)] = (
            float(cost) * UNIT
        )
    return symbols, _without_accents(), single, merges, splits
