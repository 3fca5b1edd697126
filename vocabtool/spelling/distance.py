"""The least cost of reading an entry as a query: an edit distance with the costs of OCR.

Cell j of row i is the cost of reading the entry's first i letters as the query's first j. A step
takes up to two letters, so three rows are kept.
"""

from typing import NamedTuple

import numpy as np

from vocabtool.native.arrays import I32
from vocabtool.native.primitives import helper
from vocabtool.spelling.letters import LATIN, LONGEST, Words
from vocabtool.spelling.misreading_costs import (
    ACCENT_COST,
    NEVER,
    NO_LETTER,
    OTHER_LETTER,
    SWAP_COST,
    SYMBOLS,
    Costs,
)

# Where the parts of `Comparison.memory` start. In one array, they share one register.
WIDTH = LONGEST + 1
QUERY_LETTERS = 0
QUERY_SYMBOLS = WIDTH
FIRST_ROW = 2 * WIDTH
PARTS = 5


class Comparison(NamedTuple):
    """All that one thread needs to compare entries with one query after another."""

    costs: Costs
    memory: I32  # [PARTS, WIDTH]; the query's letters, its symbols, and three rows

    @classmethod
    def by(cls, costs: Costs) -> "Comparison":
        return cls(costs, np.empty((PARTS, WIDTH), np.int32))


@helper
def set_query(comparison: Comparison, queries: Words, query: int) -> None:
    costs, memory = comparison
    start = queries.borders[query]
    for j in range(queries.borders[query + 1] - start):
        letter = queries.codes[start + j]
        memory[QUERY_LETTERS + j] = letter
        memory[QUERY_SYMBOLS + j] = symbol_of(costs, letter)


@helper
def distance(comparison: Comparison, length: int, entries: Words, entry: int, limit: int) -> int:
    """For the query that was set, of this length. NEVER, once it is sure to reach the limit."""
    costs, memory = comparison
    older_row = FIRST_ROW
    last_row = FIRST_ROW + WIDTH
    row = FIRST_ROW + 2 * WIDTH
    memory[last_row] = 0
    for j in range(length):
        added = costs.single[pair(NO_LETTER, memory[QUERY_SYMBOLS + j])]
        memory[last_row + j + 1] = memory[last_row + j] + added
        memory[older_row + j] = NEVER

    last_letter = -1
    last_symbol = OTHER_LETTER
    last_least = 0
    for at in range(entries.borders[entry], entries.borders[entry + 1]):
        letter = entries.codes[at]
        symbol = symbol_of(costs, letter)
        bare = costs.bare[letter] if letter < LATIN else letter
        lost = costs.single[pair(symbol, NO_LETTER)]
        cost = memory[last_row] + lost
        memory[row] = cost
        least = cost
        for j in range(length):
            seen = memory[QUERY_LETTERS + j]
            seen_symbol = memory[QUERY_SYMBOLS + j]
            changed = costs.single[pair(symbol, seen_symbol)]
            if seen == letter:
                changed = 0
            elif seen < LATIN and costs.bare[seen] == bare:
                changed = min(changed, ACCENT_COST)
            added = costs.single[pair(NO_LETTER, seen_symbol)]
            merged = costs.merges[triple(last_symbol, symbol, seen_symbol)]

            cost = min(cost + added, memory[last_row + j] + changed)
            cost = min(cost, memory[last_row + j + 1] + lost)
            cost = min(cost, memory[older_row + j] + merged)
            if j > 0:
                split = costs.splits[triple(symbol, memory[QUERY_SYMBOLS + j - 1], seen_symbol)]
                cost = min(cost, memory[last_row + j - 1] + split)
                if seen == last_letter and memory[QUERY_LETTERS + j - 1] == letter:
                    cost = min(cost, memory[older_row + j - 1] + SWAP_COST)
            memory[row + j + 1] = cost
            least = min(least, cost)
        if min(least, last_least) >= limit:  # every path goes through one of these two rows
            return NEVER
        free_row = older_row
        older_row = last_row
        last_row = row
        row = free_row
        last_letter = letter
        last_symbol = symbol
        last_least = least
    return memory[last_row + length]


@helper
def symbol_of(costs: Costs, letter: int) -> int:
    return costs.symbols[letter] if letter < LATIN else OTHER_LETTER


@helper
def pair(a: int, b: int) -> int:
    """The flat index of [a, b]."""
    return a * SYMBOLS + b


@helper
def triple(a: int, b: int, c: int) -> int:
    """The flat index of [a, b, c]."""
    return pair(a, b) * SYMBOLS + c
