"""Entries that are not one plain token, such as O-Ring, ad hoc and C++.

Texts and entries are cut into atoms: tokens, and single signs. The entries' atoms form a trie.
Node a is the start of an entry with atom a. Every later node is reached by one edge, which packs

    | parent node: 32 bits | atom: 31 bits | white space before the atom: 1 bit |
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, U8, Bools, Integers, Strings
from vocabtool.native.interning import Interner
from vocabtool.native.kernels import kernel
from vocabtool.native.primitives import helper
from vocabtool.spelling.typography import PLAIN_SPELLINGS
from vocabtool.tfidf.tokenize import (
    MARK,
    OTHER,
    SIGN,
    SPACE,
    Spans,
    character_classes,
    class_at,
    find_spans,
)

MERGED = -1  # in place of the spelling of a span that was several
NO_NODE = -1  # as an Interner says of a spelling that is no atom
PARENT_SHIFT = 32

# What lies between two atoms. The first two are an edge's last bit.
TOUCHING = 0
SPACED = 1
PARTED = 2  # by a sign that no entry has


class Trie(NamedTuple):
    atoms: int  # how many there are; edge e leads to node atoms + e
    edges: I64  # [edges], ascending
    first_edge: I64  # [nodes + 1]; node n has the edges from first_edge[n] to first_edge[n + 1]
    is_entry: U8  # [nodes]; whether an entry ends here


class Phrases:
    def __init__(self, entries: Strings, plain_keys: Callable[[Strings], Strings]) -> None:
        """`plain_keys` gives what atoms are compared by."""
        self.classes = character_classes("words").copy()
        characters = arrays.code_points(arrays.as_str(entries))
        self.classes[characters[self.classes[characters] == OTHER]] = SIGN
        for printed, typed in PLAIN_SPELLINGS.items():
            is_sign = len(typed) == 1 and self.classes[ord(typed)] == SIGN
            if is_sign and self.classes[ord(printed)] == OTHER:
                self.classes[ord(printed)] = SIGN

        spans = find_spans(entries, self.classes)
        atom_keys = plain_keys(arrays.spans(spans.data, spans.starts, spans.ends))
        self.atoms = Interner()
        atoms = self.atoms.add(atom_keys).astype(np.int64)
        self._trie = _build_trie(spans, atoms, len(self.atoms))

        hyphens = _inner_hyphens(spans, atom_keys)
        self._hyphenated = np.unique(_pairs(atoms[hyphens - 1], atoms[hyphens + 1]))

    def are_hyphenated(self, before: I32, after: I32) -> Bools:
        """For pairs of atoms: whether some entry has them with a hyphen between."""
        return np.isin(_pairs(before, after), self._hyphenated)

    def merge(self, spans: Spans, spellings: I32, atom_of_spelling: I32) -> tuple[Spans, I32]:
        """Make each entry one span, whose spelling is MERGED, and drop the other signs.

        `spans` and `spellings` are overwritten.
        """
        left = merge_longest(spans, spellings, atom_of_spelling, self.classes, self._trie)
        return spans._replace(starts=spans.starts[:left], ends=spans.ends[:left]), spellings[:left]


def _inner_hyphens(spans: Spans, atom_keys: Strings) -> I64:
    """The spans that are a hyphen, and touch an atom of their entry on each side."""
    at = np.flatnonzero(arrays.equal(atom_keys, "-"))
    at = at[~np.isin(at, spans.offsets) & ~np.isin(at + 1, spans.offsets)]
    return at[(spans.ends[at - 1] == spans.starts[at]) & (spans.ends[at] == spans.starts[at + 1])]


def _pairs(first: Integers, second: Integers) -> I64:
    """One number for two atoms. It is negative if either is NO_NODE."""
    return (first.astype(np.int64) << PARENT_SHIFT) | second


def _build_trie(spans: Spans, atoms: I64, atom_count: int) -> Trie:
    """One level at a time, for all entries at once. `atoms` has the atom of each span."""
    gaps = np.where(spans.data[spans.starts - 1] == ord(" "), SPACED, TOUCHING)
    has_atoms = np.diff(spans.offsets) > 0
    # For each entry that is not finished: its current span, the end of its spans, and its node.
    at = spans.offsets[:-1][has_atoms]
    ends = spans.offsets[1:][has_atoms]
    nodes = atoms[at]

    node_count = atom_count
    levels = [np.empty(0, np.int64)]
    is_entry = np.zeros(atom_count + len(atoms), np.uint8)
    while len(at):
        goes_on = at + 1 < ends
        is_entry[nodes[~goes_on]] = True
        at = at[goes_on] + 1
        ends = ends[goes_on]
        taken = edge(nodes[goes_on], atoms[at], gaps[at])
        level, place_in_level = np.unique(taken, return_inverse=True)
        levels.append(level)
        nodes = node_count + place_in_level
        node_count += len(level)

    edges = np.concatenate(levels)  # ascending, since a level's parents follow the last one's
    first_edge = np.searchsorted(edges >> PARENT_SHIFT, np.arange(node_count + 1))
    return Trie(atom_count, edges, first_edge, is_entry[:node_count])


@helper
def edge(parent: Any, atom: Any, gap: Any) -> Any:
    """Of numbers in a kernel, and of arrays in NumPy."""
    return (parent << PARENT_SHIFT) | (atom << 1) | gap


@kernel
def merge_longest(
    spans: Spans, spellings: I32, atom_of_spelling: I32, classes: U8, trie: Trie
) -> int:
    """From left to right, take the longest entry that starts at each span.

    What is left of `spans` and `spellings[spans]` moves to the front, and its number is returned.
    `atom_of_spelling[spellings]` is NO_NODE for a spelling that is in no entry.
    """
    data, starts, ends, offsets = spans
    at = 0
    left = 0
    for text in range(len(offsets) - 1):
        end = offsets[text + 1]
        while at < end:
            last = end_of_entry(spans, at, end, spellings, atom_of_spelling, classes, trie)
            stays = last >= 0 or class_at(data, starts[at], classes)[0] != SIGN
            last = max(last, at)
            # Written in any case, to spare a branch: the next span overwrites one that goes.
            spellings[left] = MERGED if last > at else spellings[at]
            starts[left] = starts[at]
            ends[left] = ends[last]
            left += stays
            at = last + 1
        offsets[text + 1] = left
    return left


@helper
def end_of_entry(
    spans: Spans, at: int, end: int, spellings: I32, atom_of_spelling: I32, classes: U8, trie: Trie
) -> int:
    """The last span of the longest entry that starts with span `at` and is before `end`; or -1."""
    last = -1
    node = atom_of_spelling[spellings[at]]
    while node >= 0:
        if trie.is_entry[node]:
            last = at
        at += 1
        if at == end or trie.first_edge[node] == trie.first_edge[node + 1]:
            break
        atom = atom_of_spelling[spellings[at]]
        if atom < 0:
            break
        gap = gap_before(spans, at, classes)
        if gap == PARTED:
            break
        node = child(trie, node, edge(node, atom, gap))
    return last


@helper
def gap_before(spans: Spans, span: int, classes: U8) -> int:
    gap = TOUCHING
    at = spans.ends[span - 1]
    while at < spans.starts[span]:
        kind, width = class_at(spans.data, at, classes)
        if kind == OTHER or kind == MARK:  # noqa: SIM109
            return PARTED
        if kind == SPACE:
            gap = SPACED
        at += width
    return gap


@helper
def child(trie: Trie, node: int, wanted: int) -> int:
    """Where an edge leads, or NO_NODE: a binary search among a node's edges, which has some."""
    low = trie.first_edge[node]
    high = trie.first_edge[node + 1]
    while high - low > 1:
        middle = (low + high) >> 1
        if trie.edges[middle] <= wanted:
            low = middle
        else:
            high = middle
    return trie.atoms + low if trie.edges[low] == wanted else NO_NODE
