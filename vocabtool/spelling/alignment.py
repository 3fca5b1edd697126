"""Which edits lead from an entry to a query: the way back through the rows of `distance`."""

from typing import NamedTuple

import numpy as np

from vocabtool.native.arrays import I32
from vocabtool.native.kernels import kernel
from vocabtool.native.primitives import helper
from vocabtool.spelling.distance import (
    FIRST_ROW,
    QUERY_LETTERS,
    QUERY_SYMBOLS,
    WIDTH,
    Comparison,
    distance,
    set_query,
    symbol_of,
)
from vocabtool.spelling.letters import Words
from vocabtool.spelling.misreading_costs import NEVER, NO_LETTER, Costs, merge, single, split

MOST_EDITS = 4  # that are listed for a pair; one with more is no evidence
NO_EDIT = -1


class Alignments(NamedTuple):
    """Each query with some entries."""

    top: int
    entries: I32  # [queries, top]; -1 for none
    costs: I32  # [queries, top]; NEVER for none
    edits: I32  # [queries, top, MOST_EDITS]; places in `Costs.edits`, and then NO_EDIT


def align(queries: Words, entries: Words, chosen: I32, costs: Costs) -> Alignments:
    """`chosen[queries, top]` has the entries for each query."""
    alignments = Alignments(
        top=chosen.shape[1],
        entries=chosen,
        costs=np.full(chosen.shape, NEVER, np.int32),
        edits=np.full((*chosen.shape, MOST_EDITS), NO_EDIT, np.int32),
    )
    fill_alignments(queries, entries, Comparison.by(costs), alignments)
    return alignments


@kernel
def fill_alignments(
    queries: Words, entries: Words, comparison: Comparison, alignments: Alignments
) -> int:
    for query in range(len(queries.borders) - 1):
        set_query(comparison, queries, query)
        for pair in range(query * alignments.top, (query + 1) * alignments.top):
            entry = alignments.entries[pair]
            if entry >= 0:
                alignments.costs[pair] = distance(comparison, queries, query, entries, entry, NEVER)
                list_edits(comparison, queries, query, entries, entry, alignments, pair)
    return 0


@helper
def list_edits(
    comparison: Comparison,
    queries: Words,
    query: int,
    entries: Words,
    entry: int,
    alignments: Alignments,
    pair: int,
) -> None:
    """From the last cell backwards, take the step that explains each cell's cost."""
    costs, memory = comparison
    start = entries.borders[entry]
    i = entries.borders[entry + 1] - start
    j = queries.borders[query + 1] - queries.borders[query]
    listed = 0
    while i + j > 0 and listed < MOST_EDITS:
        # Beyond a word's start, any letter will do: no step goes there.
        letter = entries.codes[start + max(i - 1, 0)]
        meant = symbol_of(costs, letter)
        meant_before = symbol_of(costs, entries.codes[start + max(i - 2, 0)])
        seen = memory[QUERY_SYMBOLS + max(j - 1, 0)]
        seen_before = memory[QUERY_SYMBOLS + max(j - 2, 0)]
        is_capital = i <= queries.capitals[query]

        if explains(comparison, i, j, 0, 1, single(0, NO_LETTER, seen)):
            edit = single(0, NO_LETTER, seen)
            j -= 1
        elif explains(comparison, i, j, 1, 0, single(is_capital, meant, NO_LETTER)):
            edit = single(is_capital, meant, NO_LETTER)
            i -= 1
        elif explains(comparison, i, j, 2, 1, merge(meant_before, meant, seen)):
            edit = merge(meant_before, meant, seen)
            i -= 2
            j -= 1
        elif explains(comparison, i, j, 1, 2, split(meant, seen_before, seen)):
            edit = split(meant, seen_before, seen)
            i -= 1
            j -= 2
        else:  # also a swap, which counts as two changes
            is_same = letter == memory[QUERY_LETTERS + j - 1]
            edit = NO_EDIT if is_same else single(is_capital, meant, seen)
            i -= 1
            j -= 1
        alignments.edits[pair * MOST_EDITS + listed] = edit
        listed += edit != NO_EDIT


@helper
def explains(comparison: Comparison, i: int, j: int, meant: int, seen: int, edit: int) -> bool:
    """Whether cell j of row i came by this edit, which takes so many letters of each word."""
    if i < meant or j < seen:
        return False
    cell = FIRST_ROW + i * WIDTH + j
    before = cell - meant * WIDTH - seen
    return comparison.memory[cell] == comparison.memory[before] + comparison.costs.edits[edit]
