"""The compiled search against the definition of its distance."""

import random
import unicodedata
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import read

from vocabtool.native import arrays
from vocabtool.spelling import misreading_costs as costs
from vocabtool.spelling.index import Index
from vocabtool.spelling.letters import LONGEST
from vocabtool.words import Terms

ROWS = [line.split("\t") for line in read(costs.TABLE).splitlines()[1:]]
LEARNT = {(meant, seen): float(cost) for meant, seen, cost in ROWS}
IMPOSSIBLE = 1e6
UNLISTED = {  # by the letters that a step takes of the entry and of the query
    (1, 1): costs.CHANGED,
    (1, 0): costs.LOST,
    (0, 1): costs.ADDED,
    (2, 1): IMPOSSIBLE,
    (1, 2): IMPOSSIBLE,
    (2, 2): IMPOSSIBLE,
}
WORDS = st.text("rnmilaäжč", min_size=1, max_size=7)


def bare(letter):
    return unicodedata.normalize("NFD", letter)[0]


def step_cost(meant, seen):
    if meant == seen:
        return 0
    if len(meant) == 2 and meant == seen[::-1]:
        return costs.SWAP_COST / costs.UNIT
    cost = LEARNT.get((meant, seen), UNLISTED[len(meant), len(seen)])
    if len(meant) == len(seen) == 1 and bare(meant) == bare(seen):
        return min(cost, costs.ACCENT_COST / costs.UNIT)
    return cost


@cache
def distance(meant, seen):
    paths = [
        step_cost(meant[:a], seen[:b]) + distance(meant[a:], seen[b:])
        for a, b in UNLISTED
        if a <= len(meant) and b <= len(seen)
    ]
    return min(paths, default=0)


def nearest(entries, queries, top, **options):
    index = Index(Terms.of(arrays.strings(entries)))
    return index.nearest(arrays.strings(queries), top, **options)


@given(st.lists(WORDS, max_size=25), st.lists(WORDS, min_size=1, max_size=3), st.integers(1, 4))
def test_a_small_vocabulary_is_ranked_as_by_brute_force(entries, queries, top):
    for query, rows, found in zip(queries, *nearest(entries, queries, top), strict=True):
        least = sorted(distance(entry, query) for entry in set(entries))[:top]
        expected = pytest.approx(least, abs=0.08)
        assert found[rows >= 0] == expected
        assert [distance(entries[row], query) for row in rows if row >= 0] == expected


@pytest.mark.parametrize("letter", ["a", "ж", "😀"])
def test_words_up_to_the_longest_and_beyond(letter):
    """One tri-gram, many times over, also fills the byte that counts an entry's votes."""
    entries = [letter * length for length in (1, LONGEST - 1, LONGEST)]
    rows, found = nearest(entries, [*entries, letter * 5000, ""], top=1)
    assert rows[:, 0].tolist() == [0, 1, 2, 2, -1]
    assert not found.any()


def test_with_more_entries_than_candidates_each_finds_itself():
    rng = random.Random(1)
    words = ["".join(rng.choices("abcdefgh", k=rng.randint(1, 14))) for _ in range(5000)]
    entries = list(dict.fromkeys(words))
    rows, _ = nearest(entries, entries[:600], top=3, candidates=50)
    assert rows[:, 0].tolist() == list(range(600))
