"""Entries that are not one plain token, such as O-Ring, ad hoc and C++.

Texts and entries are cut into atoms: tokens, and single signs. The entries' atoms form a trie. Nodes below the
number of atoms are the first atom of an entry; each later node is an edge, labelled with an atom and with whether
white space comes before it.
"""

import numpy as np

from vocabtool.native import arrays
from vocabtool.native.arrays import I32, I64, U8, Strings
from vocabtool.native.interning import Interner
from vocabtool.native.kernels import kernel
from vocabtool.tfidf.tokenize import ATOM, OTHER, SPACE, Spans, character, classes, find_spans
from vocabtool.words import match_keys

MERGED = -1


class Phrases:
    def __init__(self, entries: Strings, case_sensitive: bool) -> None:
        self.table = classes("words").copy()
        signs = arrays.code_points(arrays.as_str(entries))
        self.table[signs[self.table[signs] == OTHER]] = ATOM
        spans = find_spans(entries, self.table)
        self.atoms = Interner()
        atoms = self.atoms.add(
            match_keys(arrays.spans(spans.data, spans.starts, spans.ends), case_sensitive)
        )
        labels = 2 * atoms.astype(np.int64) + (spans.data[spans.starts - 1] == ord(" "))

        at, ends = spans.offsets[:-1], spans.offsets[1:]
        at, ends = at[at < ends], ends[at < ends]
        nodes, node_count = atoms[at].astype(np.int64), len(self.atoms)
        levels, last_nodes = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        while len(at):
            goes_on = at + 1 < ends
            last_nodes.append(nodes[~goes_on])
            at, ends = at[goes_on] + 1, ends[goes_on]
            edges, nodes = np.unique(nodes[goes_on] << 32 | labels[at], return_inverse=True)
            levels.append(edges)
            nodes, node_count = nodes + node_count, node_count + len(edges)
        self._edges = np.concatenate(
            levels
        )  # sorted, since each level's parents follow the last one's
        self._children = np.searchsorted(self._edges >> 32, np.arange(node_count + 1))
        self._is_entry = np.zeros(node_count, np.uint8)
        self._is_entry[np.concatenate(last_nodes)] = 1

    def merge(self, spans: Spans, forms: I32, atom_of_form: I32) -> tuple[Spans, I32]:
        """Make each entry one span, whose form is MERGED, and drop the other signs. The arguments are overwritten."""
        trie = (len(self.atoms), self._edges, self._children, self._is_entry)
        place = (spans.data, spans.starts, spans.ends, spans.offsets, len(spans.offsets) - 1)
        count = merge_longest(*place, self.table, forms, atom_of_form, *trie)
        return Spans(spans.data, spans.starts[:count], spans.ends[:count], spans.offsets), forms[
            :count
        ]


@kernel
def merge_longest(
    data: U8, starts: I64, ends: I64, offsets: I64, texts: int, table: U8, forms: I32, atom_of_form: I32,
    atoms: int, edges: I64, children: I64, is_entry: U8,
) -> int:  # fmt: skip
    """From left to right, take the longest entry that starts at each atom. Returns the spans that are left."""
    at = left = 0
    for text in range(texts):
        end = offsets[text + 1]
        while at < end:
            node, last, ahead = atom_of_form[forms[at]] + 0, -1, at
            while node >= 0:
                if is_entry[node]:
                    last = ahead
                ahead += 1
                low, high = children[node], children[node + 1]
                if ahead == end or low == high or atom_of_form[forms[ahead]] < 0:
                    break
                gap, spaced, kind = ends[ahead - 1], 0, SPACE
                while gap < starts[ahead] and kind != OTHER:
                    code, width = character(data, gap)
                    gap, kind = gap + width, table[code] + 0
                    spaced |= kind == SPACE
                wanted = node << 32 | 2 * atom_of_form[forms[ahead]] + spaced
                while high - low > 1:
                    middle = (low + high) >> 1
                    low, high = (middle, high) if edges[middle] <= wanted else (low, middle)
                node = atoms + low if kind != OTHER and edges[low] == wanted else -1
            stays = last >= 0 or table[character(data, starts[at])[0]] != ATOM
            last = max(last, at)
            forms[left], starts[left], ends[left] = (
                MERGED if last > at else forms[at],
                starts[at],
                ends[last],
            )
            left += stays
            at = last + 1
        offsets[text + 1] = left
    return left
