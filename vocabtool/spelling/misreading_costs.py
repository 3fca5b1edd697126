"""What it costs to read some letters as others: minus the logarithm of how often OCR does.

`misreading_costs.tsv` has the common cases. `benchmarks/fit_costs.py` learns it from Tesseract's
output.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import I32
from vocabtool.spelling.letters import LATIN, without_accents

TABLE = Path(__file__).with_name("misreading_costs.tsv")

# In nats, for a letter that the table does not list.
CHANGED = 9.0
LOST = 7.0
ADDED = 8.5

# The kernels count in whole units.
UNIT = 100  # to a nat
ACCENT_COST = 450  # at most, for a wrong accent
SWAP_COST = 700  # for two letters in the wrong order
CASE_COST = 200  # for a first letter in the other case
NEVER = 1 << 24  # more than any word costs, and far from overflowing in a sum

# These letters have costs of their own, as the symbols from 1 up.
LETTERS = "abcdefghijklmnopqrstuvwxyzäöüßé0123456789"
SYMBOLS = 48
OTHER_LETTER = 0
NO_LETTER = SYMBOLS - 1


class Costs(NamedTuple):
    symbols: I32  # [LATIN]; the symbol of a code point
    bare: I32  # [LATIN]; a code point without its accent
    single: I32  # [SYMBOLS, SYMBOLS]; at [a, b], of reading a as b. Either may be NO_LETTER.
    merges: I32  # [SYMBOLS, SYMBOLS, SYMBOLS]; at [a, b, c], of reading ab as c
    splits: I32  # [SYMBOLS, SYMBOLS, SYMBOLS]; at [a, b, c], of reading a as bc


@cache
def costs() -> Costs:
    symbols = np.full(LATIN, OTHER_LETTER, np.int32)
    symbols[arrays.code_points(LETTERS)] = _symbols_of(LETTERS)
    single = np.full((SYMBOLS, SYMBOLS), CHANGED * UNIT, np.int32)
    single[:, NO_LETTER] = LOST * UNIT
    single[NO_LETTER, :] = ADDED * UNIT
    merges = np.full((SYMBOLS, SYMBOLS, SYMBOLS), NEVER, np.int32)
    splits = merges.copy()
    for line in TABLE.read_text(encoding="utf-8").splitlines()[1:]:
        meant, seen, cost = line.split("\t")
        table: I32
        if len(meant) == 2:
            table = merges
        elif len(seen) == 2:
            table = splits
        else:
            table = single
        table[(*_symbols_of(meant), *_symbols_of(seen))] = float(cost) * UNIT
    return Costs(symbols, without_accents(), single, merges, splits)


def _symbols_of(letters: str) -> list[int]:
    if not letters:
        return [NO_LETTER]
    return [LETTERS.index(letter) + 1 for letter in letters]
