"""What it costs to read some letters as others: minus the logarithm of how often OCR does.

An edit takes one letter to one or none, none to one, two to one, or one to two. Each has a place in
one flat table, which `single`, `merge` and `split` give.

`misreading_costs.tsv` has the usual ones. `benchmarks/fit_costs.py` learns it from Tesseract's
output.
"""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import F64, I32, I64
from vocabtool.native.primitives import helper
from vocabtool.spelling.letters import ALPHABETS, without_accents

TABLE = Path(__file__).with_name("misreading_costs.tsv")
LETTERS = "abcdefghijklmnopqrstuvwxyzäöüßé0123456789"  # that the table has

# In nats, for any letter.
CHANGED = 7.5
LOST = 7.0
ADDED = 8.5
ACCENT = 4.5  # for a wrong one
SWAP = 7.0  # for two letters in the wrong order
CASE = 2.0  # for a first letter in the other case
# What old print adds to the table: the long s, and letters whose thin strokes have broken.
OLD_PRINT = [
    ("s", "f", 4.0),
    ("h", "li", 5.0),
    ("h", "ii", 6.0),
    ("w", "vv", 6.0),
    ("d", "cl", 6.0),
]
# The table is from small, blurred print, which loses thin letters more often than real scans do.
LOST_BEYOND_TABLE = 1.0

# The kernels count in whole units.
UNIT = 100  # to a nat
NEVER = 1 << 24  # more than any word costs, and far from overflowing in a sum

# The letters of an alphabet have costs of their own, as the symbols from 1 up.
SYMBOLS = 64
OTHER_LETTER = 0
NO_LETTER = SYMBOLS - 1
MOST_LETTERS = SYMBOLS - 2

FIRST_MERGE = 2 * SYMBOLS**2
FIRST_SPLIT = FIRST_MERGE + SYMBOLS**3
EDITS = FIRST_SPLIT + SYMBOLS**3


class Costs(NamedTuple):
    symbols: I32  # [ALPHABETS]; the symbol of a code point
    bare: I32  # [ALPHABETS]; a code point without its accent
    edits: I32  # [EDITS]
    accent: int  # at most, also for letters outside the alphabet
    swap: int

    @classmethod
    def of(cls, symbols: I32, chances: F64, surcharge: float = 0) -> "Costs":
        """From the chance of each edit. The surcharge is for the two kinds that have none."""
        edits = np.full(EDITS, NEVER, np.int32)
        possible = np.flatnonzero(chances)
        # Only a word itself is free.
        edits[possible] = (-np.log(chances[possible]) * UNIT).clip(min=1)
        return cls(
            symbols=symbols,
            bare=without_accents(),
            edits=edits,
            accent=round((ACCENT + surcharge) * UNIT),
            swap=round((SWAP + surcharge) * UNIT),
        )


@helper
def single(is_capital: Any, meant: Any, seen: Any) -> Any:
    """Either symbol may be NO_LETTER. A capital has another shape, and so other confusions."""
    return (is_capital * SYMBOLS + meant) * SYMBOLS + seen


@helper
def merge(first: Any, second: Any, seen: Any) -> Any:
    return FIRST_MERGE + (first * SYMBOLS + second) * SYMBOLS + seen


@helper
def split(meant: Any, first: Any, second: Any) -> Any:
    return FIRST_SPLIT + (meant * SYMBOLS + first) * SYMBOLS + second


def symbols_for(alphabet: I64) -> I32:
    """The symbol of each code point."""
    symbols = np.full(ALPHABETS, OTHER_LETTER, np.int32)
    symbols[alphabet] = np.arange(1, len(alphabet) + 1)
    return symbols


@cache
def usual_costs() -> Costs:
    alphabet = arrays.code_points(LETTERS).astype(np.int64)
    return Costs.of(symbols_for(alphabet), usual_chances(alphabet))


def usual_chances(alphabet: I64) -> F64:
    """Of each edit, where nothing is known of the print."""
    symbols = {chr(code): symbol for symbol, code in enumerate(alphabet.tolist(), 1)}
    symbols[""] = NO_LETTER
    chances = np.zeros(EDITS)
    small_letters, capitals = chances[:FIRST_MERGE].reshape(2, SYMBOLS, SYMBOLS)
    small_letters[:] = np.exp(-CHANGED)
    small_letters[:, NO_LETTER] = np.exp(-LOST)
    small_letters[NO_LETTER, :] = np.exp(-ADDED)
    bare = without_accents()[alphabet]
    meant_at, seen_at = np.nonzero(bare[:, None] == bare)
    small_letters[meant_at + 1, seen_at + 1] = np.exp(-ACCENT)

    for meant, seen, cost in _usual_edits():
        if not symbols.keys() >= set(meant + seen):
            continue
        if len(meant) == 2:
            edit = merge(symbols[meant[0]], symbols[meant[1]], symbols[seen])
        elif len(seen) == 2:
            edit = split(symbols[meant], symbols[seen[0]], symbols[seen[1]])
        else:
            edit = single(False, symbols[meant], symbols[seen])
        chances[edit] += np.exp(-cost)
    capitals[:] = small_letters
    return chances


def _usual_edits() -> list[tuple[str, str, float]]:
    edits = list(OLD_PRINT)
    for line in TABLE.read_text(encoding="utf-8").splitlines()[1:]:
        meant, seen, cost = line.split("\t")
        is_loss = len(seen) < len(meant) and seen in meant
        edits.append((meant, seen, float(cost) + (LOST_BEYOND_TABLE if is_loss else 0)))
    return edits
