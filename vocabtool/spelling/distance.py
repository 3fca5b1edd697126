"""The least cost of reading an entry as a query: an edit distance with the costs of OCR.

Cell j of row i is the cost of reading the entry's first i letters as the query's first j.
"""

from typing import NamedTuple

import numpy as np

from vocabtool.native.arrays import I32
from vocabtool.native.primitives import helper
from vocabtool.spelling.letters import ALPHABETS, LONGEST, Words
from vocabtool.spelling.misreading_costs import (
    CASE,
    NEVER,
    NO_LETTER,
    OTHER_LETTER,
    UNIT,
    Costs,
    merge,
    single,
    split,
)

CASE_COST = round(CASE * UNIT)

# Where the parts of `Comparison.memory` start. In one array, they share one register.
WIDTH = LONGEST + 1
QUERY_LETTERS = 0
QUERY_SYMBOLS = WIDTH
NO_ROW = 2 * WIDTH  # all NEVER: what a step over two letters finds above the first row
FIRST_ROW = 3 * WIDTH
PARTS = 3 + LONGEST + 1


class Comparison(NamedTuple):
    """All that one thread needs to compare entries with one query after another."""

    costs: Costs
    memory: I32  # [PARTS, WIDTH]; the query's letters, its symbols, and the rows

    @classmethod
    def by(cls, costs: Costs) -> "Comparison":
        return cls(costs, np.full((PARTS, WIDTH), NEVER, np.int32))


@helper
def set_query(comparison: Comparison, queries: Words, query: int) -> None:
    costs, memory = comparison
    start = queries.borders[query]
    memory[FIRST_ROW] = 0
    for j in range(queries.borders[query + 1] - start):
        letter = queries.codes[start + j]
        symbol = symbol_of(costs, letter)
        memory[QUERY_LETTERS + j] = letter
        memory[QUERY_SYMBOLS + j] = symbol
        added = costs.edits[single(0, NO_LETTER, symbol)]
        memory[FIRST_ROW + j + 1] = memory[FIRST_ROW + j] + added


@helper
def distance(
    comparison: Comparison, queries: Words, query: int, entries: Words, entry: int, limit: int
) -> int:
    """For the query that was set. NEVER, once it is sure to reach the limit."""
    costs, memory = comparison
    length = queries.borders[query + 1] - queries.borders[query]
    capitals = queries.capitals[query]
    start = entries.borders[entry]

    row = FIRST_ROW
    last_letter = -1
    last_symbol = OTHER_LETTER
    last_least = 0
    for i in range(entries.borders[entry + 1] - start):
        older_row = row - WIDTH
        last_row = row
        row += WIDTH
        letter = entries.codes[start + i]
        symbol = symbol_of(costs, letter)
        bare = costs.bare[letter] if letter < ALPHABETS else letter
        is_capital = i < capitals
        lost = costs.edits[single(is_capital, symbol, NO_LETTER)]
        cost = memory[last_row] + lost
        memory[row] = cost
        least = cost
        for j in range(length):
            seen = memory[QUERY_LETTERS + j]
            seen_symbol = memory[QUERY_SYMBOLS + j]
            changed = costs.edits[single(is_capital, symbol, seen_symbol)]
            if seen == letter:
                changed = 0
            elif seen < ALPHABETS and costs.bare[seen] == bare:
                changed = min(changed, costs.accent)
            added = costs.edits[single(0, NO_LETTER, seen_symbol)]
            merged = costs.edits[merge(last_symbol, symbol, seen_symbol)]

            cost = min(cost + added, memory[last_row + j] + changed)
            cost = min(cost, memory[last_row + j + 1] + lost)
            cost = min(cost, memory[older_row + j] + merged)
            if j > 0:
                parted = costs.edits[split(symbol, memory[QUERY_SYMBOLS + j - 1], seen_symbol)]
                cost = min(cost, memory[last_row + j - 1] + parted)
                if seen == last_letter and memory[QUERY_LETTERS + j - 1] == letter:
                    cost = min(cost, memory[older_row + j - 1] + costs.swap)
            memory[row + j + 1] = cost
            least = min(least, cost)
        if min(least, last_least) >= limit:  # every path goes through one of these two rows
            return NEVER
        last_letter = letter
        last_symbol = symbol
        last_least = least

    cost = memory[row + length]
    if cost > 0 and (capitals > 0) != (entries.capitals[entry] > 0):
        cost += CASE_COST
    return cost


@helper
def symbol_of(costs: Costs, letter: int) -> int:
    return costs.symbols[letter] if letter < ALPHABETS else OTHER_LETTER
